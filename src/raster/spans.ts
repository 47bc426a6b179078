// The inner loops: one for each kind of fill, so that none decides anything per pixel but the key test.
// A face is drawn where its key is at least the stored one, so the later face wins a tie.
// Each `| 0` tells the compiler that a value is a 32-bit integer, which saves it a check in every pixel.

import type { Image } from './image.js';
import { SPAN } from './records.js';
import type { Scanner } from './scan.js';

export function fillFlat(
  { colors, keys, keyMask, keySlack }: Image,
  { spans, spansEnd }: Scanner,
  color: number,
): void {
  for (let span = 0; span < spansEnd; span += SPAN) {
    let key = spans[span + 2];
    const keyStep = spans[span + 3];
    for (let at = spans[span], end = at + spans[span + 1]; at < end; at++) {
      const height = (key >> 16) & keyMask;
      if (keys[at] - keySlack <= height) {
        keys[at] = height;
        colors[at] = color;
      }
      key = (key + keyStep) | 0;
    }
  }
}

export function fillFlatShaded(
  { colors, keys, keyMask, keySlack }: Image,
  { spans, spansEnd }: Scanner,
  color: number,
  shade: Uint8Array,
): void {
  for (let span = 0; span < spansEnd; span += SPAN) {
    let key = spans[span + 2];
    let row = spans[span + 8];
    const keyStep = spans[span + 3];
    const rowStep = spans[span + 9];
    for (let at = spans[span], end = at + spans[span + 1]; at < end; at++) {
      const height = (key >> 16) & keyMask;
      if (keys[at] - keySlack <= height) {
        keys[at] = height;
        colors[at] = shade[((row >> 16) << 8) | color];
      }
      key = (key + keyStep) | 0;
      row = (row + rowStep) | 0;
    }
  }
}

export function fillTextured(
  { colors, keys, keyMask, keySlack }: Image,
  { spans, spansEnd }: Scanner,
  texels: Uint8Array,
  stride: number,
): void {
  const across = stride | 0;
  for (let span = 0; span < spansEnd; span += SPAN) {
    let key = spans[span + 2];
    let u = spans[span + 4];
    let v = spans[span + 6];
    const keyStep = spans[span + 3];
    const uStep = spans[span + 5];
    const vStep = spans[span + 7];
    for (let at = spans[span], end = at + spans[span + 1]; at < end; at++) {
      const height = (key >> 16) & keyMask;
      if (keys[at] - keySlack <= height) {
        keys[at] = height;
        colors[at] = texels[(Math.imul(v >> 16, across) + (u >> 16)) | 0];
      }
      key = (key + keyStep) | 0;
      u = (u + uStep) | 0;
      v = (v + vStep) | 0;
    }
  }
}

export function fillTexturedShaded(
  { colors, keys, keyMask, keySlack }: Image,
  { spans, spansEnd }: Scanner,
  texels: Uint8Array,
  stride: number,
  shade: Uint8Array,
): void {
  const across = stride | 0;
  for (let span = 0; span < spansEnd; span += SPAN) {
    let key = spans[span + 2];
    let u = spans[span + 4];
    let v = spans[span + 6];
    let row = spans[span + 8];
    const keyStep = spans[span + 3];
    const uStep = spans[span + 5];
    const vStep = spans[span + 7];
    const rowStep = spans[span + 9];
    for (let at = spans[span], end = at + spans[span + 1]; at < end; at++) {
      const height = (key >> 16) & keyMask;
      if (keys[at] - keySlack <= height) {
        keys[at] = height;
        colors[at] = shade[((row >> 16) << 8) | texels[(Math.imul(v >> 16, across) + (u >> 16)) | 0]];
      }
      key = (key + keyStep) | 0;
      u = (u + uStep) | 0;
      v = (v + vStep) | 0;
      row = (row + rowStep) | 0;
    }
  }
}
