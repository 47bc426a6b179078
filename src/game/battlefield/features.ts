// Features: which of them keep their place on a map, and how one without a model is drawn.

import { checkLimit } from '../../diagnostics/limits.js';
import type { Point } from '../../formats/picture.js';
import { type TdfKeys, tdfFlag, tdfInteger } from '../../formats/tdf.js';
import { type Tnt, VOID_CELL } from '../../formats/tnt.js';
import { runningFrame } from '../../model/texture.js';
import type { Box } from '../../raster/box.js';
import type { Sequence, SpriteLayer } from './drawing.js';
import { layersOf } from './drawing.js';
import { type Ground, middleOf, type Stance } from './ground.js';

export interface FeatureTraits {
  hasModel: boolean;
  footprintX: number;
  footprintZ: number;
  /** A tall feature is drawn among the units, and a low one beneath them all. */
  tall: boolean;
  indestructible: boolean;
  /** Most features stay under fog, but this one shows only while it is in sight. */
  hidesInFog: boolean;
  /** A vent, which steams. */
  geothermal: boolean;
  height: number;
}

/** The game knows these by name. */
const WALLS = /^(dragonsteeth|fortification)(_core)?$/;

export function featureTraitsOf(name: string, feature: TdfKeys, hasModel: boolean): FeatureTraits {
  return {
    hasModel,
    footprintX: Math.max(tdfInteger(feature, 'footprintx'), 0),
    footprintZ: Math.max(tdfInteger(feature, 'footprintz'), 0),
    // The game keeps a byte of it, so 260 is low.
    tall: (tdfInteger(feature, 'height') & 255) >= 10,
    indestructible: tdfFlag(feature, 'indestructible'),
    hidesInFog: tdfFlag(feature, 'nodrawundergray') || WALLS.test(name),
    geothermal: tdfFlag(feature, 'geothermal'),
    height: tdfInteger(feature, 'height') & 255,
  };
}

/** A feature at its anchor, the top left cell of its footprint. */
export interface PlacedFeature<Type extends FeatureTraits = FeatureTraits> {
  type: Type;
  i: number;
  j: number;
  /** A wreck's. Any other model stands level in the middle of its footprint. */
  stance?: Partial<Stance>;
  /** The player who left it there, and who therefore sees it under fog. */
  team?: number;
}

const MOST_MODELS = 2048;
const VOID = -1;

export type Refusal = 'edge' | 'void' | 'indestructible' | 'crowded';

/** Places features one after another. Gives those that are left, row by row, and the reason for each refusal. */
export function placeFeatures<Feature extends PlacedFeature>(
  wanted: readonly Feature[],
  ground: Ground,
  tnt: Tnt | undefined,
  file: string,
): { standing: Feature[]; refused: Map<Feature, Refusal> } {
  const refused = new Map<Feature, Refusal>();
  const fitting = wanted.filter((feature) => {
    const { i, j, type } = feature;
    if (ground.holds(i, j) && ground.holds(i, j, type.footprintX, type.footprintZ)) return true;
    refused.set(feature, 'edge');
    return false;
  });
  const area = fitting.reduce((sum, { type }) => sum + type.footprintX * type.footprintZ, 0);
  const grid = tnt ? { left: 0, top: 0, width: tnt.width, height: tnt.height } : cellsAround(fitting);
  checkLimit('featureCells', Math.max(area, grid.width * grid.height), file);

  // Each cell has `VOID`, 0, or its holder's position in `fitting` plus one. A removed holder's cells count as empty.
  const holders = new Int32Array(grid.width * grid.height);
  for (let cell = 0; tnt && cell < holders.length; cell++) if (tnt.codes[cell] === VOID_CELL) holders[cell] = VOID;
  const stands = new Uint8Array(fitting.length + 1);
  const anchorOf = ({ i, j }: Feature): number => (j - grid.top) * grid.width + i - grid.left;
  let models = 0;

  /** What was removed on the way stays removed, even if a later cell refuses. */
  function clearFootprint(feature: Feature): Refusal | undefined {
    const { footprintX, footprintZ } = feature.type;
    for (let cell = 0; cell < footprintX * footprintZ; cell++) {
      const holder = holders[anchorOf(feature) + Math.floor(cell / footprintX) * grid.width + (cell % footprintX)];
      if (holder === VOID) return 'void';
      if (!stands[holder]) continue;
      const { type } = fitting[holder - 1];
      if (type.indestructible) return 'indestructible';
      stands[holder] = 0;
      if (type.hasModel) models--;
    }
    return feature.type.hasModel && models >= MOST_MODELS ? 'crowded' : undefined;
  }

  for (const [at, feature] of fitting.entries()) {
    const refusal = clearFootprint(feature);
    if (refusal) {
      refused.set(feature, refusal);
      continue;
    }
    const { footprintX, footprintZ, hasModel } = feature.type;
    const anchor = anchorOf(feature);
    holders[anchor] = at + 1;
    for (let row = 0; footprintX > 0 && row < footprintZ; row++) {
      holders.fill(at + 1, anchor + row * grid.width, anchor + row * grid.width + footprintX);
    }
    stands[at + 1] = 1;
    if (hasModel) models++;
  }
  // The game finds a feature by its anchor, which one with no footprint may have taken.
  const standing = fitting.filter((feature, at) => stands[at + 1] && holders[anchorOf(feature)] === at + 1);
  return { standing: standing.sort((a, b) => a.j - b.j || a.i - b.i), refused };
}

function cellsAround(features: readonly PlacedFeature[]): Box {
  let [left, top, right, bottom] = [0, 0, 0, 0];
  for (const { i, j, type } of features) {
    [left, top] = [Math.min(left, i), Math.min(top, j)];
    [right, bottom] = [Math.max(right, i + type.footprintX + 1), Math.max(bottom, j + type.footprintZ + 1)];
  }
  return { left, top, width: right - left, height: bottom - top };
}

/** A model faces up the screen and ignores the slope, unless it is a wreck. */
export function modelStance(ground: Ground, { type, i, j, stance }: PlacedFeature): Stance {
  const [middleX, middleZ] = middleOf(type, i, j);
  const { x = middleX, z = middleZ, y = ground.at(x, z), heading = 0, pitch = 0, bank = 0 } = stance ?? {};
  return { x, y, z, heading, pitch, bank };
}

/** The map pixel on which a sprite's origin lies. Its height is that of its anchor, however large it is. */
export function penOf(ground: Ground, { type, i, j }: PlacedFeature): Point {
  const [x, z] = middleOf(type, i, j);
  const sum = ground.corner(i, j) + ground.corner(i + 1, j) + ground.corner(i, j + 1) + ground.corner(i + 1, j + 1);
  return { x, y: z - (sum >> 3) };
}

/** The GAF entries of a feature. One that is not found is just not drawn. */
export interface FeatureSprite {
  shadow: Sequence | undefined;
  body: Sequence | undefined;
  animating: boolean;
}

/** The shadow, then the body. */
export function spriteLayers({ shadow, body, animating }: FeatureSprite, tick: number): SpriteLayer[] {
  return [shadow, body].flatMap((sequence, at) => {
    const frame = sequence && (animating ? runningFrame(sequence, tick) : 0);
    return sequence && frame !== undefined ? layersOf(sequence.frames[frame], sequence.blended, at === 0) : [];
  });
}
