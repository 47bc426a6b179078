import type { Ink } from './palette.js';

/** One texel of a texture that is painted to fit its face. */
export interface Texel {
  x: number;
  y: number;
  width: number;
  height: number;
  frame: number;
}

/** Gives a colour, or how many levels to add to the material's own. */
export type Pattern = (texel: Texel) => Ink | number;

/** A repeatable pseudo-random number from 0 up to 1. */
export function noise(...seeds: number[]): number {
  let hash = 0x2f6b4a1d;
  for (const seed of seeds) {
    hash = Math.imul(hash ^ Math.round(seed * 16), 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  return (Math.imul(hash, 0x85ebca6b) >>> 8) / 0x1000000;
}

/** The texel with its face laid on the long side, for patterns that run lengthwise. */
const lengthwise = (texel: Texel): Texel =>
  texel.width >= texel.height ? texel : { ...texel, x: texel.y, y: texel.x, width: texel.height, height: texel.width };

const fromEnd = (at: number, length: number): number => Math.min(at, length - 1 - at);
const fromEdge = ({ x, y, width, height }: Texel): number => Math.min(fromEnd(x, width), fromEnd(y, height));
const fromMiddle = (at: number, length: number): number => Math.abs(at - (length - 1) / 2);

/** Cuts a length into equal cells of about the given size. Gives the place in the cell, its length and its number. */
function cell(at: number, length: number, size: number): [at: number, length: number, number: number] {
  const count = Math.max(1, Math.round(length / size));
  const number = Math.floor((at * count) / length);
  const start = Math.ceil((number * length) / count);
  return [at - start, Math.ceil(((number + 1) * length) / count) - start, number];
}

/** Repeats a pattern in a grid, as if each cell were a face. */
const tiled =
  (size: number, pattern: Pattern): Pattern =>
  (texel) => {
    const [x, width] = cell(texel.x, texel.width, size);
    const [y, height] = cell(texel.y, texel.height, size);
    return pattern({ ...texel, x, y, width, height });
  };

/** A raised rim, lit from the top left, around a pattern. */
const bevelled =
  (pattern: Pattern): Pattern =>
  (texel) => {
    const { x, y, width, height } = texel;
    if (y === height - 1 || x === width - 1) return -2;
    if (y === 0 || x === 0) return 1.5;
    return pattern({ ...texel, x: x - 1, y: y - 1, width: width - 2, height: height - 2 });
  };

export const grain: Pattern = ({ x, y, width, height }) => (noise(x, y, width) - 0.5) * 0.9 + 0.4 - (0.9 * y) / height;

function riveted(texel: Texel): Ink | number {
  const { x, y, width, height } = texel;
  const isRivet = Math.min(width, height) >= 7 && fromEnd(x, width) === 1 && fromEnd(y, height) === 1;
  return isRivet ? -3 : grain(texel);
}

export const panels: Pattern = tiled(15, bevelled(riveted));

export const panel: Pattern = bevelled(grain);

export const ribs: Pattern = (texel) => [1, 0, 0, -2][lengthwise(texel).x % 4];

export const louvres: Pattern = bevelled(({ y }) => [-7, 1, -2][y % 3]);

export const trackLinks: Pattern = ({ x, y, width }) => {
  const stagger = fromMiddle(x, width) < width / 5 ? 1 : 0;
  return [3, 0, -3][(y + stagger) % 3] - (fromEnd(x, width) === 0 ? 1 : 0);
};

export const roadWheels: Pattern = ({ x, y, width, height }) => {
  if (height < 6) return -1;
  const [across, span] = cell(x, width, height + 1);
  const [dx, dy] = [fromMiddle(across, span), fromMiddle(y, height)];
  const radius = Math.sqrt(dx * dx + dy * dy) / (height / 2);
  if (radius > 1) return -2;
  if (radius < 0.3) return 11;
  return radius > 0.65 ? 9 : 5;
};

export const hazardStripes: Pattern = ({ x, y }) => ((x + y) % 6 < 3 ? 0 : ['gray', 2]);

export const reflection: Pattern = (texel) => {
  const { x, y, width, height } = texel;
  const diagonal = (x + y) / (width + height);
  if (fromEdge(texel) === 0 && Math.min(width, height) > 4) return -5;
  return diagonal > 0.25 && diagonal < 0.4 ? 4 : 2 - (4 * y) / height;
};

export const panes: Pattern = tiled(8, (texel) => (fromEdge(texel) === 0 ? ['steel', 4] : reflection(texel)));

export const windows: Pattern = ({ x, y, width, height }) => {
  const isPane = fromEnd(y, height) > 0 && fromEnd(x, width) > 0 && cell(x, width, 5)[0] > 0;
  return isPane ? ['cyan', y === 1 ? 15 : 13] : 0;
};

export const slabs: Pattern = tiled(16, ({ x, y, width }) => (x === 0 || y === 0 ? -1 : noise(x, y, width) - 0.4));

export const solarCells: Pattern = (texel) => {
  const { x, y, width, height } = texel;
  if (fromEdge(texel) === 0) return ['steel', 13];
  const isWire = cell(x, width, 5)[0] === 0 || cell(y, height, 5)[0] === 0;
  return (isWire ? 4 : 0) + 2 - (4 * (x + y)) / (width + height);
};

export const rocketTubes: Pattern = tiled(4, (texel) =>
  fromEdge(texel) === 0 ? -2 : ['red', texel.y === 1 ? 14 : 11],
);

export const chevron: Pattern = bevelled((texel) => {
  const { x, y, width, height } = texel;
  const belowTip = y + fromMiddle(x, width) - height / 2 - width / 4;
  return fromEnd(x, width) > 0 && belowTip >= -2 && belowTip < 1 ? ['gray', 15] : grain(texel);
});

export const landingMarks: Pattern = (texel) => {
  const { x, y, width, height } = texel;
  if (fromEdge(texel) < 3) return (x + y) % 8 < 4 ? ['amber', 13] : ['gray', 2];
  const [dx, dy] = [fromMiddle(x, width), fromMiddle(y, height)];
  const isRing = Math.abs(Math.sqrt(dx * dx + dy * dy) - width / 3) < 1 && Math.min(dx, dy) > 2;
  return isRing ? ['amber', 11] : panels(texel);
};

/** Blotches a few texels across, with a little grit. */
const blotch = ({ x, y, width }: Texel): number =>
  (noise(x >> 2, y >> 2, width) + noise((x + 2) >> 2, (y + 2) >> 2, 1) + noise(x >> 1, y >> 1) + noise(x, y) / 2) / 3.5;

export const mottle: Pattern = (texel) => blotch(texel) * 4 - 2;

export const burns: Pattern = (texel) => {
  const soot = blotch(texel);
  if (soot > 0.72) return ['rust', 8];
  return soot > 0.6 ? -1.5 : panels(texel);
};

export const glow: Pattern = (texel) => Math.min(fromEdge(texel), 2) * 1.5 - 1;

export const facet: Pattern = ({ x, y, height }) => (x === 0 ? 3 : 2 - (4 * y) / height);

/** A pulse that runs along a row of lamps, one lamp a frame. */
export const chasingLamps: Pattern = (texel) => {
  const { x, frame } = lengthwise(texel);
  return x % 4 === 3 ? ['gray', 2] : [2, -7, -6, -3][((x >> 2) + 4 - frame) % 4];
};

export const flicker: Pattern = (texel) => {
  const { x, y, width, frame } = lengthwise(texel);
  return 2 - (5 * x) / width + 2 * noise(x >> 1, y, frame);
};
