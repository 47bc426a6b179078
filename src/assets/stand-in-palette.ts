import { isPictureColor } from '../formats/quantize.js';

const RAMP = 16;

/** Hue in degrees and saturation of each ramp from 0x10 on. The game's rules need green at 0xa0 and amber at 0xd1. */
const RAMPS: readonly (readonly [hue: number, saturation: number])[] = [
  [355, 0.35],
  [35, 0.14],
  [30, 0.42],
  [75, 0.3],
  [0, 0],
  [215, 0.16],
  [175, 0.45],
  [205, 0.7],
  [280, 0.55],
  [115, 0.7],
  [58, 0.85],
  [6, 0.9],
  [45, 1],
  [228, 0.85],
];
const AMBER_RAMP = 0xd0;

/** 256 × RGB made by formula, for a source that has no palette: ramps of 16 from light to dark. */
export function standInPalette(): Uint8Array {
  const rgb = new Uint8Array(768);
  RAMPS.forEach(([hue, saturation], ramp) => {
    const first = (ramp + 1) * RAMP;
    // Amber must be at its fullest in the ramp's second entry, and the greys reach nearer to white than the hues.
    const lightest = first === AMBER_RAMP ? 0.54 : 0.92 - 0.14 * saturation;
    for (let step = 0; step < RAMP; step++) {
      rgb.set(fromHsl(hue, saturation, lightest - ((lightest - 0.06) * step) / (RAMP - 1)), (first + step) * 3);
    }
  });
  // The entries left over at both ends fill the gaps between the ramps' hues.
  for (let step = 0; step < 6; step++) {
    rgb.set(fromHsl(24, 0.9, 0.7 - step * 0.1), (10 + step) * 3);
    rgb.set(fromHsl(150, 0.25, 0.7 - step * 0.11), (240 + step) * 3);
  }
  rgb.fill(255, 255 * 3);
  return withSystemColors(rgb);
}

/**
 * Fills the entries that Windows keeps for itself, 1..9 and 246..254, with its primaries: bits 0, 1 and 2 of the index
 * give red, green and blue, at half strength in the low entries. So index 1 is dark red.
 */
export function withSystemColors(rgb: Uint8Array): Uint8Array {
  return rgb.map((value, at) => {
    const index = Math.floor(at / 3);
    if (isPictureColor(index)) return value;
    if (index >= 8 && index <= 248) return 96 + (index % 5) * 24;
    return ((index >> (at % 3)) & 1) * (index < 8 ? 128 : 255);
  });
}

function fromHsl(hue: number, saturation: number, lightness: number): number[] {
  const reach = saturation * Math.min(lightness, 1 - lightness);
  return [0, 8, 4].map((phase) => {
    const k = (phase + hue / 30) % 12;
    return Math.round(255 * (lightness - reach * Math.max(-1, Math.min(k - 3, 9 - k, 1))));
  });
}
