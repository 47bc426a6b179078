import type { Picture, Point } from '../formats/picture.js';
import { type Colors, TRANSPARENT } from '../model/colors.js';
import type { Box } from '../raster/box.js';
import type { Layer } from '../raster/scene.js';
import { bakeLights, blit, copyOnto } from '../raster/screen.js';
import { overlay } from '../raster/true-color.js';
import type { Backdrop } from './background.js';

/** What all pictures of one call share. */
export interface Canvas {
  box: Box;
  hotspot: Point;
  format: Picture['format'];
  /** Pixels of a layer on each side of a pixel of the canvas. */
  samples: number;
  colors: Colors;
  backdrop: Backdrop | undefined;
}

/** Stacks layers into a picture. It may take over a layer's pixels. */
export function compose(layers: readonly Layer[], canvas: Canvas): Picture {
  const { box, colors, backdrop } = canvas;
  const { width, height } = box;
  const hotspot = { ...canvas.hotspot };
  if (canvas.format === 'rgba') {
    const pixels = backdrop ? backdrop.rgba(width, height) : new Uint8Array(width * height * 4);
    // Layers that are averaged share their box, and must be stacked sample by sample.
    const stacks = canvas.samples > 1 ? [layers] : layers.map((layer) => [layer]);
    for (const stack of stacks) overlay(pixels, box, stack, colors.palette, canvas.samples);
    return { format: 'rgba', width, height, hotspot, pixels, warnings: [] };
  }

  const palette = colors.palette.slice();
  // Over a background nothing is transparent, and index 1 is the dark red that the game's screen would show.
  if (backdrop) palette[TRANSPARENT * 4 + 3] = 255;
  return { format: 'indexed', width, height, hotspot, pixels: screenOf(layers, canvas), palette, warnings: [] };
}

function screenOf(layers: readonly Layer[], { box, colors, backdrop }: Canvas): Uint8Array {
  for (const layer of layers) bakeLights(layer.image, colors.palette);
  const [{ image }] = layers;
  const fillsCanvas =
    image.left === box.left && image.top === box.top && image.width === box.width && image.height === box.height;
  if (!backdrop && layers.length === 1 && fillsCanvas && image.scratchAt < 0) return image.colors;

  const screen = backdrop
    ? backdrop.indexed(box.width, box.height)
    : new Uint8Array(box.width * box.height).fill(TRANSPARENT);
  for (const layer of layers) {
    if (layer === layers[0] && !backdrop) copyOnto(screen, box, image);
    else blit(screen, box, layer, colors);
  }
  return screen;
}
