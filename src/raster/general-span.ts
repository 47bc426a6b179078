import { BYTE_KEYS, type Image } from './image.js';
import { SPAN } from './records.js';
import { SCRATCH } from './scratch.js';
import type { Sample, Stroke } from './trace.js';

export interface Paint {
  /** A flat face is a texture of one texel. */
  texels: Uint8Array;
  stride: number;
  /** The texel that draws nothing, or −1. */
  transparent: number;
  shade: Uint8Array | undefined;
}

/** The one loop for huge images and for all that the game never does, which keeps `spans.ts` free of that. */
export function fillGeneral(image: Image, spansEnd: number, paint: Paint, light: number, stroke: Stroke): void {
  const { spans } = SCRATCH;
  const { colors, keys, keyMask, keySlack, lights, origins } = image;
  const { texels, stride, transparent, shade } = paint;
  let sample: Sample | undefined;
  for (let span = 0; span < spansEnd; span += SPAN) {
    for (let i = 0, at = spans[span], length = spans[span + 1]; i < length; i++, at++) {
      const key = ((spans[span + 2] + Math.imul(i, spans[span + 3])) >> 16) & keyMask;
      if (keys[at] - keySlack > key) continue;
      const u = (spans[span + 4] + Math.imul(i, spans[span + 5])) >> 16;
      const v = (spans[span + 6] + Math.imul(i, spans[span + 7])) >> 16;
      const texel = v * stride + u;
      const color = texels[texel];
      if (color === transparent) continue;

      const row = shade ? (spans[span + 8] + Math.imul(i, spans[span + 9])) >> 16 : 0;
      keys[at] = key;
      colors[at] = shade ? shade[row * 256 + color] : color;
      if (lights) lights[at] = light;
      if (!origins) continue;

      // Only the game's own keys mean anything to a reader. Without them, an enlarged texel is one record.
      const shownKey = keyMask === BYTE_KEYS ? key : undefined;
      const shadeRow = shade && row;
      if (sample?.texel !== texel || sample.shadeRow !== shadeRow || sample.key !== shownKey) {
        sample = { stroke, texel, color, shadeRow, key: shownKey };
      }
      origins[at] = sample;
    }
  }
}
