import { isPictureColor, nearestColorFinder } from '../formats/nearest-color.js';
import { type Colors, TRANSPARENT } from '../model/colors.js';
import type { Box } from './box.js';
import { forSharedRows, type Image } from './image.js';
import { lightTable } from './light.js';
import { isTranslucent, type Layer } from './scene.js';

/** Puts a layer on a screen of palette indices, as the game does. */
export function blit(screen: Uint8Array, box: Box, layer: Layer, tables: Colors): void {
  const { colors, keys } = layer.image;
  const blend = isTranslucent(layer) ? tables.blend : undefined;
  const direct = layer.kind === 'direct';
  forSharedRows(layer.image, box, (from, to, length) => {
    for (const end = from + length; from < end; from++, to++) {
      const color = colors[from];
      if (direct ? keys[from] === 0 : color === TRANSPARENT) continue;
      screen[to] = blend ? blend[(color << 8) | screen[to]] : color;
    }
  });
}

/** The same as a blit of a solid layer onto a blank screen, but row by row. */
export function copyOnto(screen: Uint8Array, box: Box, image: Image): void {
  forSharedRows(image, box, (from, to, length) => screen.set(image.colors.subarray(from, from + length), to));
}

/** Replaces a lit image's colours by the palette entries nearest to how they look, for a screen of indices. */
export function bakeLights({ colors, lights }: Image, palette: Uint8Array): void {
  if (!lights) return;
  const nearest = nearestColorFinder(palette, isPictureColor);
  const lit = lightTable();
  colors.forEach((color, at) => {
    if (color === TRANSPARENT) return;
    const row = lights[at] << 8;
    colors[at] = nearest(
      lit[row | palette[color * 4]],
      lit[row | palette[color * 4 + 1]],
      lit[row | palette[color * 4 + 2]],
    );
  });
}
