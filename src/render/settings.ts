import type { Finding } from '../diagnostics/finding.js';
import { checkLimit } from '../diagnostics/limits.js';
import type { Orientation, Pose } from '../model/pose.js';
import { type Action, SETTLED_TICK } from '../script/actions.js';
import type { Grid } from '../thumbnail/fit.js';
import type { FullLook } from './look.js';
import { checkOptionRules } from './option-rules.js';
import type { Background } from './option-types.js';
import { type GivenOptions, readOptions } from './options.js';

/** A look that has been checked, with every default filled in. */
export interface Settings {
  given: GivenOptions;
  orientation: Orientation;
  team: number;
  structure: boolean | undefined;
  shading: boolean;
  antialias: boolean;
  /** Ticks since creation, at the first frame. */
  tick: number;
  action: Action | undefined;
  script: boolean;
  /** Percent built at the first frame and at the last. */
  built: readonly [number, number];
  product: string | undefined;
  submerged: number;
  cloaked: boolean;
  shadow: boolean;
  altitude: number;
  background: Background | undefined;
  zoom: number;
  thumbnail: ThumbnailSettings | undefined;
  frames: number;
  step: number;
  directions: number;
  sheet: boolean;
  /** From `bindSettings`, for a look that edits the pose or loops. */
  bound?: { editPose: ((pose: Pose) => Pose) | undefined; warnings: Finding[] };
}

export interface ThumbnailSettings extends Grid {
  scale: number | undefined;
  view: 'game' | 'portrait';
}

const FINISHED = [100, 100] as const;

export function resolveLook(look: FullLook): Settings {
  const given = readOptions(look);
  checkOptionRules(given);
  const { action, directions = 1, step = 1 } = given;
  // Until `bindSettings` has its length, a loop counts as the shortest animation.
  const frames = given.frames === 'loop' ? 2 : (given.frames ?? 1);
  const tick = given.tick ?? (action && given.frames !== undefined ? 0 : SETTLED_TICK);
  const settings: Settings = {
    given,
    orientation: { heading: given.heading ?? 0x8000, pitch: given.pitch ?? 0, bank: given.bank ?? 0 },
    team: given.team ?? 0,
    structure: given.structure,
    shading: given.shading ?? true,
    antialias: given.antialias ?? true,
    tick: action ? SETTLED_TICK + tick : tick,
    action,
    script: given.script ?? true,
    built: given.built ?? FINISHED,
    product: given.product,
    submerged: given.submerged ?? 0,
    cloaked: given.cloaked ?? false,
    shadow: given.shadow ?? false,
    altitude: given.altitude ?? 0,
    background: given.background,
    zoom: given.zoom ?? 1,
    thumbnail: thumbnailSettings(given),
    frames,
    step,
    directions,
    sheet: given.sheet ?? false,
  };
  checkLimit('frames', frames * directions, undefined, ['frames', 'directions']);
  checkLimit('ticks', tick + (frames - 1) * step);
  return settings;
}

export function samplesOf({ samples, antialias }: GivenOptions): number {
  return samples ?? (antialias === false ? 1 : 4);
}

function thumbnailSettings(given: GivenOptions): ThumbnailSettings | undefined {
  const { size, scale, view = 'game' } = given;
  if (!size) return undefined;
  const thumbnail = { width: size[0], height: size[1], samples: samplesOf(given), scale, view };
  checkLimit('sampleSide', Math.max(...size) * thumbnail.samples, undefined, ['size', 'samples']);
  return thumbnail;
}
