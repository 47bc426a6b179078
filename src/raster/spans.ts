// The inner loops: one for each kind of fill, so that none decides anything per pixel but the key test.
// A face is drawn where its key is at least the stored one, so the later face wins a tie.
// Each `| 0` tells the compiler that a value is a 32-bit integer, which saves it a check in every pixel.

import type { Image } from './image.js';
import { SCRATCH, type Scratch } from './scratch.js';
import { along, crossing, reciprocalOf, stepBetween } from './side.js';

/** Each fills a band that needs no clipping, in an image that lies in the scratch planes. */
interface SpanLoops {
  fillFlat(image: Image, y: number, rows: number, color: number): void;
  fillFlatShaded(image: Image, y: number, rows: number, color: number, shade: Uint8Array): void;
  fillTextured(image: Image, y: number, rows: number, texels: Uint8Array, stride: number): void;
  fillTexturedShaded(
    image: Image,
    y: number,
    rows: number,
    texels: Uint8Array,
    stride: number,
    shade: Uint8Array,
  ): void;
}

export const { fillFlat, fillFlatShaded, fillTextured, fillTexturedShaded } = loopsOver(SCRATCH);

/** The position in the scratch planes of a row's pixel at x = 0. */
function rowOrigin({ scratchAt, left, top, width }: Image, y: number): number {
  return (scratchAt + Math.imul(y - top, width) - left) | 0;
}

function loopsOver(scratch: Scratch): SpanLoops {
  return {
    fillFlat(image, y, rows, color) {
      const { colors, keys, left, right } = scratch;
      const width = image.width | 0;
      const mask = image.keyMask | 0;
      const slack = image.keySlack | 0;
      let origin = rowOrigin(image, y);
      for (let l = left.next, r = right.next, n = rows | 0; n > 0; n--, l++, r++, origin = (origin + width) | 0) {
        const from = crossing(left, l);
        const to = crossing(right, r);
        if (to <= from) continue;
        const perPixel = reciprocalOf(to - from);
        let key = along(left.key, left.keyStep, l);
        const keyStep = stepBetween(key, along(right.key, right.keyStep, r), perPixel);
        for (let at = (origin + from) | 0, end = (origin + to) | 0; at < end; at = (at + 1) | 0) {
          const height = (key >> 16) & mask;
          if (keys[at] <= ((height + slack) | 0)) {
            keys[at] = height;
            colors[at] = color;
          }
          key = (key + keyStep) | 0;
        }
      }
    },

    fillFlatShaded(image, y, rows, color, shade) {
      const { colors, keys, left, right } = scratch;
      const width = image.width | 0;
      const mask = image.keyMask | 0;
      const slack = image.keySlack | 0;
      let origin = rowOrigin(image, y);
      for (let l = left.next, r = right.next, n = rows | 0; n > 0; n--, l++, r++, origin = (origin + width) | 0) {
        const from = crossing(left, l);
        const to = crossing(right, r);
        if (to <= from) continue;
        const perPixel = reciprocalOf(to - from);
        let key = along(left.key, left.keyStep, l);
        let row = along(left.row, left.rowStep, l);
        const keyStep = stepBetween(key, along(right.key, right.keyStep, r), perPixel);
        const rowStep = stepBetween(row, along(right.row, right.rowStep, r), perPixel);
        for (let at = (origin + from) | 0, end = (origin + to) | 0; at < end; at = (at + 1) | 0) {
          const height = (key >> 16) & mask;
          if (keys[at] <= ((height + slack) | 0)) {
            keys[at] = height;
            colors[at] = shade[((row >> 16) << 8) | color];
          }
          key = (key + keyStep) | 0;
          row = (row + rowStep) | 0;
        }
      }
    },

    fillTextured(image, y, rows, texels, stride) {
      const { colors, keys, left, right } = scratch;
      const width = image.width | 0;
      const mask = image.keyMask | 0;
      const slack = image.keySlack | 0;
      const across = stride | 0;
      let origin = rowOrigin(image, y);
      for (let l = left.next, r = right.next, n = rows | 0; n > 0; n--, l++, r++, origin = (origin + width) | 0) {
        const from = crossing(left, l);
        const to = crossing(right, r);
        if (to <= from) continue;
        const perPixel = reciprocalOf(to - from);
        let key = along(left.key, left.keyStep, l);
        let u = along(left.u, left.uStep, l);
        let v = along(left.v, left.vStep, l);
        const keyStep = stepBetween(key, along(right.key, right.keyStep, r), perPixel);
        const uStep = stepBetween(u, along(right.u, right.uStep, r), perPixel);
        const vStep = stepBetween(v, along(right.v, right.vStep, r), perPixel);
        for (let at = (origin + from) | 0, end = (origin + to) | 0; at < end; at = (at + 1) | 0) {
          const height = (key >> 16) & mask;
          if (keys[at] <= ((height + slack) | 0)) {
            keys[at] = height;
            colors[at] = texels[(Math.imul(v >> 16, across) + (u >> 16)) | 0];
          }
          key = (key + keyStep) | 0;
          u = (u + uStep) | 0;
          v = (v + vStep) | 0;
        }
      }
    },

    fillTexturedShaded(image, y, rows, texels, stride, shade) {
      const { colors, keys, left, right } = scratch;
      const width = image.width | 0;
      const mask = image.keyMask | 0;
      const slack = image.keySlack | 0;
      const across = stride | 0;
      let origin = rowOrigin(image, y);
      for (let l = left.next, r = right.next, n = rows | 0; n > 0; n--, l++, r++, origin = (origin + width) | 0) {
        const from = crossing(left, l);
        const to = crossing(right, r);
        if (to <= from) continue;
        const perPixel = reciprocalOf(to - from);
        let key = along(left.key, left.keyStep, l);
        let u = along(left.u, left.uStep, l);
        let v = along(left.v, left.vStep, l);
        let row = along(left.row, left.rowStep, l);
        const keyStep = stepBetween(key, along(right.key, right.keyStep, r), perPixel);
        const uStep = stepBetween(u, along(right.u, right.uStep, r), perPixel);
        const vStep = stepBetween(v, along(right.v, right.vStep, r), perPixel);
        const rowStep = stepBetween(row, along(right.row, right.rowStep, r), perPixel);
        for (let at = (origin + from) | 0, end = (origin + to) | 0; at < end; at = (at + 1) | 0) {
          const height = (key >> 16) & mask;
          if (keys[at] <= ((height + slack) | 0)) {
            keys[at] = height;
            colors[at] = shade[((row >> 16) << 8) | texels[(Math.imul(v >> 16, across) + (u >> 16)) | 0]];
          }
          key = (key + keyStep) | 0;
          u = (u + uStep) | 0;
          v = (v + vStep) | 0;
          row = (row + rowStep) | 0;
        }
      }
    },
  };
}
