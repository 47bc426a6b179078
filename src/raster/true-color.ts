import { TRANSPARENT } from '../model/colors.js';
import type { Box } from './box.js';
import { lightTable } from './light.js';
import { isTranslucent, type Layer } from './scene.js';

const HALF = 128 / 255;

/**
 * Lays a layer, or a shadow and the body over it, on an RGBA canvas. Their images share one box, whose corner lies on a
 * pixel of the canvas, and have `samples` × `samples` for each. They are stacked before they are averaged, and
 * transparent samples add no colour, so an edge gets neither a halo nor a seam.
 */
export function overlay(
  canvas: Uint8Array,
  box: Box,
  layers: readonly Layer[],
  palette: Uint8Array,
  samples: number,
): void {
  const { left, top, width, height } = layers[0].image;
  const endX = Math.min(width, (box.left + box.width) * samples - left);
  const endY = Math.min(height, (box.top + box.height) * samples - top);
  // Red, green, blue and coverage of a row of pixels, each already multiplied by its alpha.
  const sums = new Float64Array((endX / samples) * 4);
  for (let y = 0; y < endY; y += samples) {
    sums.fill(0);
    for (let i = 0; i < layers.length; i++) addRow(sums, layers[i], layers.at(i + 1), palette, samples, y);
    layRow(canvas, (((top + y) / samples - box.top) * box.width + left / samples - box.left) * 4, sums);
  }
}

/** Adds a layer's samples to a row of pixels, which starts at the image's row `y`. */
function addRow(
  sums: Float64Array,
  layer: Layer,
  above: Layer | undefined,
  palette: Uint8Array,
  samples: number,
  y: number,
): void {
  const { width, colors, lights } = layer.image;
  const lit = lights && lightTable();
  const cover = above?.image.colors;
  // A sample counts double in the open, once under a cloak, and not at all under a solid body.
  const whenCovered = above && isTranslucent(above) ? 1 : 0;
  const weight = (isTranslucent(layer) ? HALF : 1) / (2 * samples * samples);
  for (let pixel = 0, corner = y * width; pixel < sums.length; pixel += 4, corner += samples) {
    let red = 0;
    let green = 0;
    let blue = 0;
    let count = 0;
    for (let row = 0, start = corner; row < samples; row++, start += width) {
      for (let at = start; at < start + samples; at++) {
        const entry = colors[at] << 2;
        if (entry === TRANSPARENT << 2) continue;
        const times = cover && cover[at] !== TRANSPARENT ? whenCovered : 2;
        const light = lights ? lights[at] << 8 : 0;
        red += times * (lit ? lit[light | palette[entry]] : palette[entry]);
        green += times * (lit ? lit[light | palette[entry + 1]] : palette[entry + 1]);
        blue += times * (lit ? lit[light | palette[entry + 2]] : palette[entry + 2]);
        count += times;
      }
    }
    if (count === 0) continue;
    sums[pixel] += red * weight;
    sums[pixel + 1] += green * weight;
    sums[pixel + 2] += blue * weight;
    sums[pixel + 3] += count * weight;
  }
}

function layRow(canvas: Uint8Array, start: number, sums: Float64Array): void {
  for (let at = 0, to = start; at < sums.length; at += 4, to += 4) {
    if (sums[at + 3] === 0) continue;
    const beneath = (canvas[to + 3] / 255) * (1 - sums[at + 3]);
    const alpha = sums[at + 3] + beneath;
    canvas[to] = (sums[at] + canvas[to] * beneath) / alpha + 0.5;
    canvas[to + 1] = (sums[at + 1] + canvas[to + 1] * beneath) / alpha + 0.5;
    canvas[to + 2] = (sums[at + 2] + canvas[to + 2] * beneath) / alpha + 0.5;
    canvas[to + 3] = alpha * 255 + 0.5;
  }
}
