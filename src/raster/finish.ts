// Packs what lies around a lit drawing as the records of kernel/finish.ts, and makes its picture.

import type { Vector } from '../model/vector.js';
import { difference, dot, scaled } from '../model/vector.js';
import type { Address } from './memory.js';
import { allocate, copyIn, copyOut, floats, kernel, Packer } from './memory.js';
import type { Drawn, Lens, PackedSolid } from './world.js';
import { drawSolid } from './world.js';

/** What lies around the unit. Pictures are premultiplied RGBA. */
export interface Surround {
  behind: Uint8Array | undefined;
  above: Uint8Array | undefined;
  /** For each pixel, the one whose reflection the waves throw there. Without them nothing is reflected. */
  ripples: Uint8Array | undefined;
  /** What is left of the floor's colour in full shadow. Undefined for no shadow. */
  shadow: Vector | undefined;
  /** The row at which the floor ends. */
  horizon: number;
  /** A colour from 0 to 1, and how much of it lies between the unit and the camera. */
  haze: Vector;
  haziness: number;
  opacity: number;
  /** See `Finish` in the kernel. */
  sharpness: number;
  contrast: number;
  rim: number;
}

/** A soft spot of light or foam, in game pixels. */
export interface Glow {
  position: Vector;
  radius: number;
  /** What it adds at its middle, and how much of what is behind it it hides there. */
  color: Vector;
  cover: number;
  /** It lies on the floor, and so is seen foreshortened. */
  isFlat?: boolean;
}

const FINISH_BYTES = 112;
const GLOW_BYTES = 48;

/** Where a point lands in the picture, how much nearer than the lens's centre it looks, and its depth. */
export function seenThrough(
  { axes, center, perspective, scale, x, y }: Lens,
  point: Vector,
): { x: number; y: number; scale: number; depth: number } {
  const offset = difference(point, center);
  const toward = dot(offset, axes.toViewer);
  const nearness = 1 / Math.max(0.05, 1 - toward * perspective);
  return {
    x: x + dot(offset, axes.right) * scale * nearness,
    y: y - dot(offset, axes.up) * scale * nearness,
    scale: scale * nearness,
    depth: toward * nearness,
  };
}

/** Inside the solid's `scope`. `painted` says whether the unit has any pixel. */
export function finishPicture(
  solid: PackedSolid,
  drawn: Drawn,
  lens: Lens,
  surround: Surround,
  glows: readonly Glow[],
): { rgba: Uint8Array; painted: boolean } {
  const { width, height, samples } = drawn;
  const { behind, above, ripples, shadow, haziness } = surround;
  const area = width * height;
  const mirror = ripples && drawSolid(solid, lens, width, height, height > 200 ? 1 : Math.min(2, samples), true);
  const shelter = shadow && solid.isLit && solid.floor !== undefined ? shelterGrid(solid, drawn) : undefined;
  const [red, green, blue] = shadow ?? [1, 1, 1];

  const finish = new Packer(allocate(FINISH_BYTES));
  finish.vector(1 - red, 1 - green, 1 - blue, 1 - green).vector(...scaled(surround.haze, haziness));
  finish
    .word(width)
    .word(height)
    .word(allocate(area * 16))
    .word(drawn.pixels);
  finish.word(mirror?.pixels ?? 0).word(ripples ? copyIn(ripples) : 0);
  finish.word(behind ? copyIn(behind) : 0).word(above ? copyIn(above) : 0);
  finish
    .word(shelter?.grid ?? 0)
    .word(shelter?.columns ?? 0)
    .float(shelter?.scale ?? 0);
  finish.float(surround.horizon).float(haziness).float(surround.opacity);
  finish.float(surround.sharpness).float(surround.contrast).float(surround.rim);

  const painted = kernel.layUnit(finish.start) !== 0;
  kernel.layGlows(finish.start, packGlows(glows, lens), glows.length);
  const rgba = allocate(area * 4);
  kernel.readCanvas(finish.start, rgba);
  return { rgba: copyOut(rgba, area * 4), painted };
}

/** A spot smaller than this many pixels would flicker, so it is drawn this large, and fainter. */
const LEAST_RADIUS = 1;

function packGlows(glows: readonly Glow[], lens: Lens): Address {
  const packer = new Packer(allocate(glows.length * GLOW_BYTES));
  for (const { position, radius, color, cover, isFlat } of glows) {
    const { x, y, scale, depth } = seenThrough(lens, position);
    const across = radius * scale;
    const down = isFlat ? across * Math.max(0.3, lens.axes.toViewer[1]) : across;
    const [radiusX, radiusY] = [Math.max(LEAST_RADIUS, across), Math.max(LEAST_RADIUS, down)];
    const strength = Math.sqrt((across * down) / (radiusX * radiusY));
    packer.vector(color[0] * strength, color[1] * strength, color[2] * strength, cover * strength);
    packer
      .float(x)
      .float(y)
      .float(radiusX)
      .float(radiusY)
      .float(depth + (isFlat ? 0 : radius))
      .skip(3);
  }
  return packer.start;
}

/** The floor's share of the sky changes slowly, so it is found at this many points down the picture. */
const SHELTER_ROWS = 36;

/** The sky is only a few lights, each with an edge to its shadow. A blur hides those. */
function shelterGrid(
  solid: PackedSolid,
  { view, width, height, samples }: Drawn,
): { grid: Address; columns: number; scale: number } {
  const scale = Math.min(1, SHELTER_ROWS / height);
  const [columns, rows] = [Math.floor(width * scale) + 2, Math.floor(height * scale) + 2];
  const grid = allocate(columns * rows * 4);
  kernel.shelterFloor(solid.address, view, columns, rows, samples / scale, grid);
  const values = floats.subarray(grid >> 2, (grid >> 2) + columns * rows);
  for (let row = 0; row < rows; row++) blurLine(values, row * columns, 1, columns);
  for (let column = 0; column < columns; column++) blurLine(values, column, columns, rows);
  return { grid, columns, scale };
}

function blurLine(values: Float32Array, first: number, stride: number, count: number): void {
  let before = values[first];
  for (let step = 0, at = first; step < count; step++, at += stride) {
    const own = values[at];
    values[at] = (before + own + (step < count - 1 ? values[at + stride] : own)) / 3;
    before = own;
  }
}
