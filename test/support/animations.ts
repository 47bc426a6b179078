import fc from 'fast-check';
import { type Picture, rgbaOf } from '../../src/formats/picture.js';
import { sketch, testPalette } from './pictures.js';

const opaque = () => testPalette().map((byte, at) => (at % 4 === 3 ? 255 : byte));
const reversed = () => testPalette().map((byte, at) => (at % 4 === 3 ? byte : 255 - byte));
const PALETTES = [testPalette(), opaque(), reversed()];
const [WIDTH, HEIGHT] = [5, 4];

const dot = fc.tuple(fc.nat(WIDTH * HEIGHT - 1), fc.constantFrom(1, 1, 0, 20, 30, 246));
const step = fc.record({ dots: fc.array(dot, { maxLength: 6 }), changesPalette: fc.nat(9).map((n) => n === 5) });

/** Each frame differs from the last in a few pixels, and now and then in its palette. */
export const anyFrames = fc.tuple(fc.nat(2), fc.array(step, { minLength: 1, maxLength: 6 })).map(([first, steps]) => {
  const pixels = new Uint8Array(WIDTH * HEIGHT).fill(1);
  let palette = first;
  return steps.map(({ dots, changesPalette }): Picture => {
    for (const [at, index] of dots) pixels[at] = index;
    if (changesPalette) palette = (palette + 1) % PALETTES.length;
    return sketch(['2'], { width: WIDTH, height: HEIGHT, pixels: pixels.slice(), palette: PALETTES[palette] });
  });
});

export const visibleColors = (picture: Picture) =>
  [...rgbaOf(picture)].map((byte, at, colors) => (colors[at | 3] === 0 ? 0 : byte));

/** Opaque noise, and the same with two opposite corners changed. */
export function busyScene() {
  let seed = 1;
  const pixels = Uint8Array.from({ length: 150 * 150 }, () => {
    seed = (seed * 48_271) % 2_147_483_647;
    return (seed >> 8) % 200;
  });
  const still = sketch(['2'], { width: 150, height: 150, pixels, palette: opaque() });
  return [still, { ...still, pixels: pixels.with(0, 201).with(-1, 201) }];
}
