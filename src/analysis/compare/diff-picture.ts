import type { Picture } from '../../formats/picture.js';
import type { Comparison } from './compare.js';
import { DIFFERENCE, pixelAt, pixelColor } from './differences.js';

/** As 0xRRGGBBAA: green, red, magenta, cyan and yellow. Nothing else in a diff picture has a hue. */
const HIGHLIGHTS: Record<number, number> = {
  [DIFFERENCE.extra]: 0x00ff00ff,
  [DIFFERENCE.missing]: 0xff0000ff,
  [DIFFERENCE.color]: 0xff00ffff,
  [DIFFERENCE.index]: 0x00ffffff,
  [DIFFERENCE.palette]: 0xffff00ff,
};

/** The grey of what is transparent, and that of black paint. White paint stays well below the highlights. */
const GROUND = 20;
const DARKEST_PAINT = 52;

/** The highlights come after the greys. An index is its own grey, so none is the transparent one. */
const FIRST_HIGHLIGHT = 250;
const PALETTE = new Uint8Array(1024);
for (let index = 0; index < 256; index++)
  new DataView(PALETTE.buffer).setUint32(index * 4, HIGHLIGHTS[index - FIRST_HIGHLIGHT] ?? index * 0x01010100 + 0xff);

/** The comparison's whole area, opaque: the expected picture in dim greys, and each differing pixel in a strong colour. */
export function diffPicture({ alignment, mask }: Comparison): Picture {
  const { width, height, expected } = alignment;
  const pixels = new Uint8Array(width * height);
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at++) {
      const pixel = pixelAt(expected, x, y);
      if (mask[at] !== 0) pixels[at] = FIRST_HIGHLIGHT + mask[at];
      else pixels[at] = pixel < 0 ? GROUND : dimmed(pixelColor(expected.picture, pixel)) >>> 24;
    }
  }
  const spot = expected.picture.hotspot;
  const hotspot = spot && { x: spot.x + expected.x, y: spot.y + expected.y };
  return { format: 'indexed', width, height, hotspot, pixels, palette: PALETTE.slice(), warnings: [] };
}

export function dimmed(color: number): number {
  const brightness = (2 * (color >>> 24) + 5 * ((color >>> 16) & 255) + ((color >>> 8) & 255)) / 8;
  const paint = DARKEST_PAINT + brightness * 0.4;
  const grey = Math.round(GROUND + ((paint - GROUND) * (color & 255)) / 255);
  return grey * 0x01010100 + 0xff;
}
