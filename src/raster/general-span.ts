import { type Image, NO_KEYS } from './image.js';
import { type Scanner, SPAN } from './scan.js';
import type { Stroke } from './trace.js';

export interface Paint {
  /** A flat face is a texture of one texel. */
  texels: Uint8Array;
  stride: number;
  /** The texel that draws nothing, or −1. */
  transparent: number;
  shade: Uint8Array | undefined;
  /** For `Image.lights`. */
  light: number;
  /** For `Image.origins`. */
  stroke: Stroke;
}

/** The one loop for all that the game itself never does, which keeps the loops of `spans.ts` free of it. */
export function fillGeneral(image: Image, { spans, spansEnd }: Scanner, paint: Paint): void {
  const { colors, keys, keyMask, keySlack, lights, origins } = image;
  const { texels, stride, transparent, shade, light, stroke } = paint;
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
      if (origins)
        origins[at] = { stroke, texel, color, shadeRow: shade && row, key: keyMask === NO_KEYS ? undefined : key };
    }
  }
}
