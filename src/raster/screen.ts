import type { Colors } from '../model/colors.js';
import { TRANSPARENT } from '../model/colors.js';
import type { Box } from './box.js';
import {
  COVERAGE_KEYS,
  createImage,
  type Image,
  imageOver,
  imageRecord,
  NO_KEYS,
  type SavedImage,
  saveImage,
} from './image.js';
import {
  type Address,
  allocateZeros,
  bytes,
  copyIn,
  copyOut,
  kernel,
  makeResident,
  record,
  residentAt,
  residentTable,
} from './memory.js';

/**
 * One image on its way to the screen. A shadow or cloak is mixed with what lies beneath it. Its holes are where it has
 * the transparent index, but for an image with `COVERAGE_KEYS`, in which that is a colour like any other.
 */
export interface ScreenImage<Pixels extends Image | SavedImage = Image> {
  image: Pixels;
  kind: 'solid' | 'shadow' | 'cloak' | 'filter';
  /** A filter has no colours of its own: it turns the screen's into `table[its index * 256 + the screen's]`. */
  table?: Uint8Array;
}

export const isTranslucent = ({ kind }: Pick<ScreenImage, 'kind'>): boolean => kind !== 'solid';

export const saveScreenImage = ({ image, kind, table }: ScreenImage): ScreenImage<SavedImage> => ({
  image: saveImage(image),
  kind,
  table,
});

/** Puts an image on a screen of palette indices, as the game does. */
export function blit(screen: Image, source: ScreenImage, colors: Colors): void {
  const { image } = source;
  const blend = isTranslucent(source) ? residentTable(source.table ?? colors.blend) : 0;
  kernel.blit(imageRecord(image), imageRecord(screen), image.keyMask === COVERAGE_KEYS, blend);
}

/** The palette indices of some images over a background, or over nothing. Inside a `scope`. */
export function stackInIndices(
  images: readonly ScreenImage[],
  box: Box,
  colors: Colors,
  behind?: Uint8Array,
): Uint8Array {
  const screen = behind ? imageOver(box, copyIn(behind)) : createImage(box, NO_KEYS);
  for (const each of images) blit(screen, each, colors);
  return copyOut(screen.colors, box.width * box.height);
}

/** The same in RGBA, from images that have `samples` × `samples` for each pixel. */
export function stackInTrueColor(
  images: readonly ScreenImage[],
  box: Box,
  colors: Colors,
  samples: number,
  behind?: Uint8Array,
): Uint8Array {
  const size = box.width * box.height * 4;
  const screen = imageOver(box, behind ? copyIn(behind) : allocateZeros(size));
  // Images that are averaged share their box, and must be stacked sample by sample.
  const stacks = samples > 1 ? [images] : images.map((each) => [each]);
  for (const stack of stacks) downsample(screen, stack, colors, samples);
  return copyOut(screen.colors, size);
}

/**
 * Lays an image, or a shadow and the body over it, on a screen whose colours are RGBA. Their images share one box,
 * whose corner lies on a pixel of the screen, and have `samples` × `samples` for each.
 */
function downsample(screen: Image, images: readonly ScreenImage[], colors: Colors, samples: number): void {
  const upper = images[images.length - 1];
  const lower = images.length > 1 ? imageRecord(images[0].image) : 0;
  const stack = record(samples, summablePalette(colors), Number(isTranslucent(upper)));
  kernel.downsample(imageRecord(screen), imageRecord(upper.image), lower, stack);
}

/** `Stack.palette` of kernel/true-color.ts. */
function summablePalette(colors: Colors): Address {
  let at = residentAt(colors);
  if (at === undefined) {
    at = makeResident(colors, 256 * 8);
    const entries = new Uint16Array(bytes.buffer, at, 256 * 4);
    entries.set(colors.palette.map((channel, i) => (i % 4 === 3 ? 1 : channel)));
    entries.fill(0, TRANSPARENT * 4, TRANSPARENT * 4 + 4);
  }
  return at;
}
