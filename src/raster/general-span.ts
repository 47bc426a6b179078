import { BYTE_KEYS, type Image } from './image.js';
import { SCRATCH } from './scratch.js';
import { along, crossing, reciprocalOf, stepBetween } from './side.js';
import type { Sample, Stroke } from './trace.js';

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

/** The one loop for clipping, for huge images and for all that the game never does. It keeps `spans.ts` free of that. */
export function fillGeneral(image: Image, y: number, rows: number, paint: Paint): void {
  const { left, right } = SCRATCH;
  const { colors, keys, keyMask, keySlack, lights, origins } = image;
  const { texels, stride, transparent, shade, light, stroke } = paint;
  let sample: Sample | undefined;
  for (let n = 0, l = left.next, r = right.next; n < rows; n++, l++, r++) {
    // Steps come from the span's whole width, even where the image clips it.
    const from = crossing(left, l);
    const to = crossing(right, r);
    if (to <= from) continue;
    const perPixel = reciprocalOf(to - from);
    const firstKey = along(left.key, left.keyStep, l);
    const firstU = along(left.u, left.uStep, l);
    const firstV = along(left.v, left.vStep, l);
    const firstRow = along(left.row, left.rowStep, l);
    const keyStep = stepBetween(firstKey, along(right.key, right.keyStep, r), perPixel);
    const uStep = stepBetween(firstU, along(right.u, right.uStep, r), perPixel);
    const vStep = stepBetween(firstV, along(right.v, right.vStep, r), perPixel);
    const rowStep = stepBetween(firstRow, along(right.row, right.rowStep, r), perPixel);

    const origin = (y + n - image.top) * image.width - image.left + from;
    const end = Math.min(to, image.left + image.width - 1) - from;
    for (let i = Math.max(image.left - from, 0); i < end; i++) {
      const at = origin + i;
      const key = (along(firstKey, keyStep, i) >> 16) & keyMask;
      if (keys[at] > key + keySlack) continue;
      const texel = (along(firstV, vStep, i) >> 16) * stride + (along(firstU, uStep, i) >> 16);
      const color = texels[texel];
      if (color === transparent) continue;

      const row = along(firstRow, rowStep, i) >> 16;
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
