// The inner loops: one for each kind of fill, so that none decides anything per pixel but the key test.
// A face is drawn where its key is at least the stored one, so the later face wins a tie.
// Each `| 0` tells the compiler that a value is a 32-bit integer, which saves it a check in every pixel.

import type { Image } from './image.js';
import { SPAN, SPAN_TABLE_MASK } from './records.js';
import { SCRATCH, type Scratch } from './scratch.js';

/** Each fills the spans of the last polygon, in an image that lies in the scratch planes. */
interface SpanLoops {
  fillFlat(image: Image, spansEnd: number, color: number): void;
  fillFlatShaded(image: Image, spansEnd: number, color: number, shade: Uint8Array): void;
  fillTextured(image: Image, spansEnd: number, texels: Uint8Array, stride: number): void;
  fillTexturedShaded(image: Image, spansEnd: number, texels: Uint8Array, stride: number, shade: Uint8Array): void;
}

export const { fillFlat, fillFlatShaded, fillTextured, fillTexturedShaded } = loopsOver(SCRATCH);

function loopsOver(scratch: Scratch): SpanLoops {
  return {
    fillFlat(image, spansEnd, color) {
      const { colors, keys, spans } = scratch;
      const start = image.scratchAt | 0;
      const mask = image.keyMask | 0;
      const slack = image.keySlack | 0;
      for (let span = 0; span < spansEnd; span = (span + SPAN) & SPAN_TABLE_MASK) {
        let key = spans[span + 2];
        const keyStep = spans[span + 3];
        for (let at = (start + spans[span]) | 0, end = (at + spans[span + 1]) | 0; at < end; at = (at + 1) | 0) {
          const height = (key >> 16) & mask;
          if (keys[at] <= ((height + slack) | 0)) {
            keys[at] = height;
            colors[at] = color;
          }
          key = (key + keyStep) | 0;
        }
      }
    },

    fillFlatShaded(image, spansEnd, color, shade) {
      const { colors, keys, spans } = scratch;
      const start = image.scratchAt | 0;
      const mask = image.keyMask | 0;
      const slack = image.keySlack | 0;
      for (let span = 0; span < spansEnd; span = (span + SPAN) & SPAN_TABLE_MASK) {
        let key = spans[span + 2];
        let row = spans[span + 8];
        const keyStep = spans[span + 3];
        const rowStep = spans[span + 9];
        for (let at = (start + spans[span]) | 0, end = (at + spans[span + 1]) | 0; at < end; at = (at + 1) | 0) {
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

    fillTextured(image, spansEnd, texels, stride) {
      const { colors, keys, spans } = scratch;
      const start = image.scratchAt | 0;
      const mask = image.keyMask | 0;
      const slack = image.keySlack | 0;
      const across = stride | 0;
      for (let span = 0; span < spansEnd; span = (span + SPAN) & SPAN_TABLE_MASK) {
        let key = spans[span + 2];
        let u = spans[span + 4];
        let v = spans[span + 6];
        const keyStep = spans[span + 3];
        const uStep = spans[span + 5];
        const vStep = spans[span + 7];
        for (let at = (start + spans[span]) | 0, end = (at + spans[span + 1]) | 0; at < end; at = (at + 1) | 0) {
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

    fillTexturedShaded(image, spansEnd, texels, stride, shade) {
      const { colors, keys, spans } = scratch;
      const start = image.scratchAt | 0;
      const mask = image.keyMask | 0;
      const slack = image.keySlack | 0;
      const across = stride | 0;
      for (let span = 0; span < spansEnd; span = (span + SPAN) & SPAN_TABLE_MASK) {
        let key = spans[span + 2];
        let u = spans[span + 4];
        let v = spans[span + 6];
        let row = spans[span + 8];
        const keyStep = spans[span + 3];
        const uStep = spans[span + 5];
        const vStep = spans[span + 7];
        const rowStep = spans[span + 9];
        for (let at = (start + spans[span]) | 0, end = (at + spans[span + 1]) | 0; at < end; at = (at + 1) | 0) {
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
