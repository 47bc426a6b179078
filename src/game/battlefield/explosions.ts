// How explosions, their flashes and debris are drawn. Fog may cover them, but none is tested for sight.

import type { SpritePart } from '../../formats/gaf.js';
import type { Face, Mesh, MeshPiece } from '../../model/mesh.js';
import { restPose, ZERO } from '../../model/pose.js';
import { runningFrame } from '../../model/texture.js';
import type { Vector } from '../../model/vector.js';
import { byAxis, cross, difference, normalized, sum } from '../../model/vector.js';
import type { Drawing } from './drawing.js';
import { filterLayer, layersOf, looseModelDrawing, penAt, solidPart, spriteDrawing } from './drawing.js';
import type { Stage } from './stage.js';
import { Chance, effectThing, isInView } from './stage.js';

export interface Explosion {
  position: Vector;
  /** A sprite, as in `fx/explode2`. */
  art: string | undefined;
  /** One of the sets of flashes. */
  flash: number | undefined;
  /** It is 1 in its first picture. */
  age: number;
}

/** One piece of a model, or one shard of a piece, on its own. */
export interface Debris {
  model: { name: string; file: string; mesh: Mesh };
  piece: number;
  team: number;
  position: Vector;
  /** About X, Y and Z. */
  turn: Vector;
  age: number;
}

/** The game keeps shards in one list with its explosions. */
export type Blast = Explosion | Debris;

export const isShard = (blast: Blast): blast is Debris => 'model' in blast;

export function flashDrawings(stage: Stage, blasts: readonly Blast[]): Drawing[] {
  return blasts.flatMap((blast) => {
    if (isShard(blast)) return [];
    const { position, art, flash, age } = blast;
    const frame = flash === undefined || !isInView(stage, position) ? undefined : flashSets()[flash][age >> 1];
    if (!frame) return [];
    const thing = effectThing('flash', art ?? `set ${flash}`, position);
    return spriteDrawing([filterLayer(frame, stage.art.light)], penAt(position), thing);
  });
}

export function blastDrawings(stage: Stage, blasts: readonly Blast[]): Drawing[] {
  return blasts.flatMap((blast) => (isShard(blast) ? debrisDrawing(stage, blast) : artDrawing(stage, blast)));
}

function artDrawing(stage: Stage, { position, art, age }: Explosion): Drawing[] {
  if (art === undefined || !isInView(stage, position)) return [];
  const frames = stage.frames(art);
  const frame = runningFrame({ frames, loops: false }, age);
  if (frame === undefined) return [];
  return [spriteDrawing(layersOf(frames[frame], false), penAt(position), effectThing('explosion', art, position))];
}

export function debrisDrawing(stage: Stage, { model, piece, team, position, turn }: Debris): Drawing[] {
  if (!isInView(stage, position)) return [];
  const { name, firstVertex, vertexCount } = model.mesh.pieces[piece];
  const pose = [{ ...restPose(model.mesh)[piece], visible: true }];
  const steps = [{ firstVertex, endVertex: firstVertex + vertexCount, turn, move: ZERO }];
  const thing = effectThing('debris', `${name} of ${model.name}`, position);
  return [looseModelDrawing({ ...model, team, pose, steps, turn: ZERO }, position, stage, thing)];
}

const FLASH_SETS = [
  { frames: 12, side: 64, shrinking: 4 },
  { frames: 15, side: 128, shrinking: 7 },
  { frames: 15, side: 200, shrinking: 11 },
];

/** No flash shows from this age on. */
export const FLASH_TICKS = 30;

let flashes: SpritePart[][] | undefined;

/** The game makes these as it starts, all from one stream. Each pixel holds a row of the table of light. */
export function flashSets(): SpritePart[][] {
  const chance = new Chance(1);
  flashes ??= FLASH_SETS.map(({ frames, side, shrinking }) =>
    Array.from({ length: frames }, (_, frame) => flashFrame(side - frame * shrinking, chance)),
  );
  return flashes;
}

function flashFrame(side: number, chance: Chance): SpritePart {
  const half = side >> 1;
  const { pixels, coverage } = solidPart(0, side);
  for (let y = 0, at = 0; y < side; y++) {
    for (let x = 0; x < side; x++, at++) {
      const distance = Math.sqrt((half - x) * (half - x) + (half - y) * (half - y) * 1.33);
      const dimness = Math.trunc(((chance.below(10) + distance) / half) * 32);
      if (dimness > 32) coverage[at] = 0;
      else pixels[at] = Math.min(31, 32 - dimness);
    }
  }
  return { width: side, height: side, originX: half, originY: half, pixels, coverage, blended: false };
}

const SHARD_FACES = [
  [0, 1, 2, 3],
  [2, 1, 6, 5],
  [0, 3, 4, 7],
  [1, 0, 7, 6],
  [3, 2, 5, 4],
  [4, 5, 6, 7],
];

export const canShatter = ({ fill, corners }: Face): boolean => fill === 'texture' && corners.length === 4;

/** The slab, one pixel thick, that a quad with these corners breaks off as; and where its middle was. */
export function shardOf(mesh: Mesh, piece: number, face: Face, corners: Vector[]): { mesh: Mesh; middle: Vector } {
  const inward = inwardNormal(face, corners);
  const thickness = byAxis((axis) => Math.trunc(65535 * inward[axis]) || 0);
  const points = [...corners, ...corners.map((corner) => sum(corner, thickness)).reverse()];
  const total = points.reduce(sum);
  const middle = byAxis((axis) => Math.trunc(total[axis] / points.length));
  const slab: MeshPiece = {
    ...mesh.pieces[piece],
    ...{ parent: -1, attached: true, offset: ZERO, firstVertex: 0, vertexCount: 8, subtreeEnd: 8 },
    faces: SHARD_FACES.map((each) => ({ ...face, corners: each })),
  };
  const vertices = Int32Array.from(points.flatMap((point) => difference(point, middle)));
  return { mesh: { ...mesh, pieces: [slab], vertices }, middle };
}

/** As the game's shading finds it: in single precision, and straight up if a corner repeats. */
function inwardNormal(face: Face, [first, middle, last]: Vector[]): Vector {
  if (new Set(face.corners.slice(0, 3)).size < 3) return [0, 1, 0];
  const single = (vector: Vector): Vector => byAxis((axis) => Math.fround(vector[axis]));
  return single(normalized(single(cross(single(difference(first, middle)), single(difference(last, middle))))));
}
