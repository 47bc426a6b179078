import fc from 'fast-check';
import { expect, test } from 'vitest';
import { platform } from '#platform';
import { COLOR_TYPE, joinChunks } from '../../../src/formats/png.js';
import { DECODERS } from '../../../src/web/explorer/standalone/decoders.js';

const LAYOUTS = [
  ...[1, 2, 4, 8, 16].map((depth) => ({ type: COLOR_TYPE.grey, channels: 1, depth })),
  ...[8, 16].flatMap((depth) => [
    { type: COLOR_TYPE.greyAlpha, channels: 2, depth },
    { type: COLOR_TYPE.rgb, channels: 3, depth },
    { type: COLOR_TYPE.rgba, channels: 4, depth },
  ]),
];

/** Each pass's first column and row, and its steps. */
const ADAM7 = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
];

test("the page's decoder gives the bytes of Node's, for every true-colour PNG", () => {
  const side = fc.integer({ min: 1, max: 11 });
  const noise = fc.uint8Array({ minLength: 97, maxLength: 97 });
  const property = fc.property(
    fc.constantFrom(...LAYOUTS),
    side,
    side,
    fc.boolean(),
    noise,
    (layout, width, height, isInterlaced, bytes) => {
      const { type, channels, depth } = layout;
      let at = 0;
      const next = () => bytes[at++ % bytes.length];
      const rows = (isInterlaced ? ADAM7 : [[0, 0, 1, 1]]).flatMap(([left, top, across, down]) => {
        const length = Math.ceil((Math.ceil((width - left) / across) * channels * depth) / 8);
        const count = left < width ? Math.ceil((height - top) / down) : 0;
        return Array.from({ length: count }, () => [next() % 5, ...Array.from({ length }, next)]).flat();
      });
      const png = joinChunks([
        { type: 'IHDR', data: Uint8Array.of(0, 0, 0, width, 0, 0, 0, height, depth, type, 0, 0, Number(isInterlaced)) },
        ...(channels % 2 === 1 ? [{ type: 'tRNS', data: new Uint8Array(2 * channels) }] : []),
        { type: 'IDAT', data: platform.deflate(Uint8Array.from(rows), 'stored') },
      ]);
      expect([...DECODERS.decodeTrueColor(png, 'a.png')]).toEqual([...platform.decodeTrueColor(png, 'a.png')]);
    },
  );
  fc.assert(property, { seed: 1997, numRuns: 300 });
});
