// The sprites that the game takes from its own files for effects, fog and the minimap, in shapes that tell them apart.

import { type Bitmap, BLUE, CYAN, GAF_KEY, PURPLE, RED, WHITE, YELLOW } from './art.js';

const count = <T>(length: number, make: (at: number) => T): T[] => Array.from({ length }, (_, at) => make(at));

/** A square without its top left corner, whose origin is off its middle. */
const chipped = (color: number, side: number): Bitmap => ({
  width: side,
  height: side,
  origin: [(side >> 1) - 1, side >> 1],
  paint: (x, y) => (x + y < side >> 2 ? GAF_KEY : color),
});

/** Each frame is darker than the last, and larger. */
export const swelling = (color: number, frames: number, side: number): Bitmap[] =>
  count(frames, (at) => chipped(color + at, side + 2 * at));

const TEAM_COLORS = [BLUE, RED, WHITE, CYAN, PURPLE, YELLOW, 0x34, 0x18, 0xc5, 0x45];

/** The corners of a fog tile that `sum` names, out to a distance that depends on the variant. */
function fogEdge(sum: number, variant: number, paint: (distance: number) => number): Bitmap {
  // The two diagonals stand for the frames that overhang their tile, and for those that are packed.
  const margin = sum === 9 ? 4 : 0;
  const reach = 14 + 2 * variant;
  const corners = [0, 1, 2, 3].filter((n) => sum & (1 << n));
  const distanceAt = (x: number, y: number): number =>
    corners.reduce((least, n) => Math.min(least, Math.abs(x - 31 * (n & 1)) + Math.abs(y - 31 * (n >> 1))), 99);
  return {
    width: 32 + 2 * margin,
    height: 32 + 2 * margin,
    origin: [margin, margin],
    paint(x, y) {
      const inside = reach - distanceAt(x - margin, y - margin);
      return inside > 0 ? paint(inside) : GAF_KEY;
    },
  };
}

const fogEntries = (variant: number): [string, Bitmap[]][] => [
  [`Black${variant}`, count(14, (at) => fogEdge(at + 1, variant, (inside) => (inside > 2 ? 0 : PURPLE)))],
  [`Gray${variant}`, count(14, (at) => ({ ...fogEdge(at + 1, variant, () => WHITE), packed: at + 1 === 6 }))],
];

/** A diamond of squares. Its origin is left of its middle, so a mirrored one shows. */
const sightMask = (radius: number): Bitmap => ({
  width: 2 * radius + 2,
  height: 2 * radius + 1,
  origin: [radius, radius],
  paint: (x, y) => (Math.abs(x - radius - 0.5) + Math.abs(y - radius) < radius + 1 ? WHITE : GAF_KEY),
});

/** The entries of each file in anims/. */
export const ANIMS: Record<string, Record<string, Bitmap[]>> = {
  fx: {
    shadow: [{ width: 10, height: 6, origin: [4, 2], paint: (x, y) => (x + y < 2 ? GAF_KEY : 10) }],
    cannonshell: swelling(YELLOW, 3, 8),
    plasmasm: swelling(RED, 3, 8),
    plasmamd: swelling(BLUE, 3, 8),
    ultrashell: swelling(PURPLE, 3, 8),
    flamestream: swelling(RED, 5, 8),
    'smoke 1': swelling(WHITE, 8, 10),
    'smoke 2': swelling(PURPLE, 6, 10),
    explosion: swelling(YELLOW, 3, 16),
    radlogo: TEAM_COLORS.map((color) => chipped(color, 5)),
    nuclogo: TEAM_COLORS.map((color) => chipped(color, 8)),
  },
  fog: Object.fromEntries([1, 2, 3, 4].flatMap(fogEntries)),
  vismasks: { vismask: [1, 2, 3].map(sightMask) },
};

/** The interface colour that is no colour of the palette, and whose nearest depends on how distance is measured. */
export const OFF_PALETTE = 0x60;

/** The entries of GUIPAL.PAL that are not the palette's own. The rest are, so that few cases depend on how they are looked up. */
export const INTERFACE_COLORS: Record<number, readonly number[]> = {
  14: [255, 255, 85],
  [OFF_PALETTE]: [255, 85, 160],
};
