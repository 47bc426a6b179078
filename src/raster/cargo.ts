import { TRANSPARENT } from '../model/colors.js';
import type { Vector } from '../model/mesh.js';
import { checkPictureSize } from '../problems/limits.js';
import { type Box, union } from './box.js';
import { createImage, forSharedRows, type Image, shifted } from './image.js';

/** Merges a carried unit's image into its carrier's by their keys. Returns the carrier's, grown if need be. */
export function addCargo(carrier: Image, cargoAtOrigin: Image, [x, y, z]: Vector, file: string): Image {
  const lift = y >> 16;
  const cargo = shifted(cargoAtOrigin, x >> 16, (-z >> 16) - (lift >> 1));
  const box = union(carrier, cargo);
  checkPictureSize(box.width, box.height, file);
  const image = box.width === carrier.width && box.height === carrier.height ? carrier : grown(carrier, box);
  forSharedRows(cargo, image, (from, to, length) => {
    for (const end = from + length; from < end; from++, to++) {
      // The sum is compared whole, though only its low byte is kept.
      const key = cargo.keys[from] + lift;
      if (cargo.colors[from] === TRANSPARENT || image.keys[to] > key) continue;
      image.colors[to] = cargo.colors[from];
      image.keys[to] = key & image.keyMask;
      if (image.origins) image.origins[to] = cargo.origins?.[from];
    }
  });
  return image;
}

function grown(small: Image, box: Box): Image {
  const image = createImage(box, small.keyMask, small.origins !== undefined);
  forSharedRows(small, image, (from, to, length) => {
    for (const end = from + length; from < end; from++, to++) {
      image.colors[to] = small.colors[from];
      // The game copies keys with its blit for colours, which skips the transparent index.
      if (small.keys[from] !== TRANSPARENT) image.keys[to] = small.keys[from];
      if (image.origins) image.origins[to] = small.origins?.[from];
    }
  });
  return image;
}
