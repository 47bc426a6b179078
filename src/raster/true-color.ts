import { TRANSPARENT } from '../model/colors.js';
import type { Box } from './box.js';
import { FULL_LIGHT, lightTable } from './light.js';
import { isTranslucent, type Layer } from './scene.js';

/**
 * Lays a layer over an RGBA canvas. The image has `samples` × `samples` pixels for each of the canvas's, and its corner
 * lies on one of those. Transparent samples lower a pixel's alpha and add no colour, so edges get no halo.
 */
export function overlay(canvas: Uint8Array, box: Box, layer: Layer, palette: Uint8Array, samples: number): void {
  const { left, top, width, height, colors, lights } = layer.image;
  const opacity = (isTranslucent(layer) ? 128 : 255) / (samples * samples);
  const lit = lightTable();
  const endX = Math.min(width, (box.left + box.width) * samples - left);
  const endY = Math.min(height, (box.top + box.height) * samples - top);
  for (let y = 0; y < endY; y += samples) {
    let to = (((top + y) / samples - box.top) * box.width + left / samples - box.left) * 4;
    for (let x = 0; x < endX; x += samples, to += 4) {
      let red = 0;
      let green = 0;
      let blue = 0;
      let covered = 0;
      for (let row = 0, start = y * width + x; row < samples; row++, start += width) {
        for (let at = start; at < start + samples; at++) {
          const color = colors[at];
          if (color === TRANSPARENT) continue;
          const light = (lights ? lights[at] : FULL_LIGHT) << 8;
          red += lit[light | palette[color * 4]];
          green += lit[light | palette[color * 4 + 1]];
          blue += lit[light | palette[color * 4 + 2]];
          covered++;
        }
      }
      if (covered === 0) continue;

      const alpha = covered * opacity;
      const beneath = canvas[to + 3] * (1 - alpha / 255);
      const share = alpha / (alpha + beneath);
      canvas[to] = mix(canvas[to], red / covered, share);
      canvas[to + 1] = mix(canvas[to + 1], green / covered, share);
      canvas[to + 2] = mix(canvas[to + 2], blue / covered, share);
      canvas[to + 3] = alpha + beneath + 0.5;
    }
  }
}

function mix(beneath: number, over: number, share: number): number {
  return beneath + (over - beneath) * share + 0.5;
}
