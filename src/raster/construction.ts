import { TRANSPARENT } from '../model/colors.js';
import { forEachFace } from './faces.js';
import { visiblePieces } from './figure.js';
import { type Image, noteEffect } from './image.js';
import type { Corners } from './records.js';
import { scan } from './scan.js';
import type { Unit } from './scene.js';
import { SCRATCH } from './scratch.js';
import { along, crossing, type Side } from './side.js';

const KEEP = -1;
const ERASE = TRANSPARENT;
const BAND_KEYS = 4;

/** A band sweeps up or down the model. What lies under it, in it and over it each get a colour, or `KEEP`. */
interface Sweep {
  level: number;
  under: number;
  band: number;
  over: number;
}

/** The look of an unfinished unit: recoloured by height in the pulsing greens of the nanolathe, and outlined. */
export function applyConstruction(image: Image, unit: Unit, corners: Corners, tick: number): void {
  // The phases are the unit's id xor 5 and xor 9, and our unit has id 0.
  const slow = pulse(5, tick, 33);
  const fast = pulse(9, tick, 57);
  recolor(image, sweepAt(Math.trunc(unit.fractionLeft * 255), slow, fast));
  outline(image, unit, corners, fast);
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

function recolor(image: Image, { level, under, band, over }: Sweep): void {
  const { colors, keys } = image;
  for (let at = 0; at < colors.length; at++) {
    const color = keys[at] >= level ? over : keys[at] >= level - BAND_KEYS ? band : under;
    if (color === KEEP || colors[at] === TRANSPARENT) continue;
    colors[at] = color;
    noteEffect(image, at, 'construction');
  }
}

/** Plots both ends of every span of every face, filled or not. The right one lies just past what a fill covers. */
function outline(image: Image, unit: Unit, corners: Corners, color: number): void {
  const { colors, keys, keyMask, origins } = image;
  const { left, right } = SCRATCH;
  forEachFace(unit, visiblePieces, (face, piece) => {
    function plot(side: Side, n: number, y: number): void {
      const at = (y - image.top) * image.width + crossing(side, n) - image.left;
      const key = (along(side.key, side.keyStep, n) >> 16) & keyMask;
      if (keys[at] > key) return;
      keys[at] = key;
      colors[at] = color;
      if (!origins) return;
      const stroke = { figure: unit, piece, face, frame: undefined };
      origins[at] = [{ stroke, texel: 0, color, shadeRow: undefined, key }, 'outline'];
    }

    scan(image, corners, face.corners, 0, 0, (y, rows) => {
      for (let n = 0; n < rows; n++) {
        if (crossing(right, right.next + n) <= crossing(left, left.next + n)) continue;
        plot(left, left.next + n, y + n);
        plot(right, right.next + n, y + n);
      }
    });
  });
}
