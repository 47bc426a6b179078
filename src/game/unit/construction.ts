import { TRANSPARENT } from '../../model/colors.js';
import { visiblePieces } from '../../model/pose.js';
import { outlineFaces, type Projection } from '../../raster/draw.js';
import { BYTE_KEYS, type Image, recolor } from '../../raster/image.js';
import type { DrawCall, Unit } from './draw-call.js';

const KEEP = -1;
const ERASE = TRANSPARENT;
const BAND_KEYS = 4;
/** After this many ticks both pulses are back where they began. */
export const PULSE_TICKS = 320;

/** A band sweeps up or down the model. What lies under it, in it and over it each get a colour, or `KEEP`. */
interface Sweep {
  level: number;
  under: number;
  band: number;
  over: number;
}

/** The look of an unfinished unit: recoloured by height in the pulsing greens of the nanolathe, and outlined. */
export function applyConstruction(image: Image, unit: Unit, projection: Projection, { tick, site }: DrawCall): void {
  const id = site?.id ?? 0;
  const slow = pulse(id ^ 5, tick, 33);
  const fast = pulse(id ^ 9, tick, 57);
  const { level, under, band, over } = sweepAt(Math.trunc(unit.fractionLeft * 255), slow, fast);
  if (under !== KEEP) recolor(image, 0, level - BAND_KEYS - 1, under, 'construction');
  recolor(image, level - BAND_KEYS, level - 1, band, 'construction');
  if (over !== KEEP) recolor(image, level, BYTE_KEYS, over, 'construction');
  outlineFaces(image, projection, visiblePieces, fast);
}

/** Runs up and down the palette's green ramp, 0xa0..0xaf. */
function pulse(phase: number, tick: number, stepsPerSecond: number): number {
  const step = phase + Math.trunc((tick * stepsPerSecond) / 30);
  return step & 16 ? 0xaf - (step & 15) : 0xa0 + (step & 15);
}

/** `left` runs from 255, just begun, to 0. */
function sweepAt(left: number, slow: number, fast: number): Sweep {
  if (left > 235) return { level: Math.trunc(((left - 235) * 255) / 20), under: ERASE, band: slow, over: ERASE };
  if (left > 200) return { level: Math.trunc(((left - 200) * 255) / 35), under: ERASE, band: slow, over: ERASE };
  if (left > 115) return { level: 3 * (200 - left), under: slow, band: fast, over: ERASE };
  if (left > 30) return { level: 3 * (115 - left), under: KEEP, band: fast, over: slow };
  return { level: Math.trunc((left * 255) / 30), under: KEEP, band: slow, over: KEEP };
}
