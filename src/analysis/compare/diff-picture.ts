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

/** The comparison's whole area, opaque: the expected picture in dim greys, and each differing pixel in a strong colour. */
export function diffPicture({ alignment, mask }: Comparison): Picture {
  const { width, height, expected } = alignment;
  const pixels = new Uint8Array(width * height * 4);
  const view = new DataView(pixels.buffer);
  const ground = dimmed(0);
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at++) {
      const pixel = pixelAt(expected, x, y);
      if (mask[at] !== 0) view.setUint32(at * 4, HIGHLIGHTS[mask[at]]);
      else view.setUint32(at * 4, pixel < 0 ? ground : dimmed(pixelColor(expected.picture, pixel)));
    }
  }
  const spot = expected.picture.hotspot;
  const hotspot = spot && { x: spot.x + expected.x, y: spot.y + expected.y };
  return { format: 'rgba', width, height, hotspot, pixels, warnings: [] };
}

export function dimmed(color: number): number {
  const brightness = (2 * (color >>> 24) + 5 * ((color >>> 16) & 255) + ((color >>> 8) & 255)) / 8;
  const paint = DARKEST_PAINT + brightness * 0.4;
  const grey = Math.round(GROUND + ((paint - GROUND) * (color & 255)) / 255);
  return grey * 0x01010100 + 0xff;
}
