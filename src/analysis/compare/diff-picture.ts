import type { Picture } from '../../formats/picture.js';
import type { Comparison } from './compare.js';
import { colorAt, DIFFERENCE } from './differences.js';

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
  const pixels = new Uint8Array(width * height).fill(GROUND);
  const greys = greysOf(expected.picture);
  for (let y = 0, from = 0; y < expected.picture.height; y++) {
    const start = (expected.y + y) * width + expected.x;
    for (let x = 0; x < expected.picture.width; x++) pixels[start + x] = greys[from++];
  }
  for (let at = 0; at < mask.length; at++) if (mask[at] !== 0) pixels[at] = FIRST_HIGHLIGHT + mask[at];
  const spot = expected.picture.hotspot;
  const hotspot = spot && { x: spot.x + expected.x, y: spot.y + expected.y };
  return { format: 'indexed', width, height, hotspot, pixels, palette: PALETTE.slice(), warnings: [] };
}

function greysOf(picture: Picture): Uint8Array {
  const colors = picture.format === 'indexed' ? picture.palette : picture.pixels;
  const greys = new Uint8Array(colors.length / 4).map((_, at) => dimmed(colorAt(colors, at)) >>> 24);
  return picture.format === 'indexed' ? picture.pixels.map((index) => greys[index]) : greys;
}

export function dimmed(color: number): number {
  const brightness = (2 * (color >>> 24) + 5 * ((color >>> 16) & 255) + ((color >>> 8) & 255)) / 8;
  const paint = DARKEST_PAINT + brightness * 0.4;
  const grey = Math.round(GROUND + ((paint - GROUND) * (color & 255)) / 255);
  return grey * 0x01010100 + 0xff;
}
