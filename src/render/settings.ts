import type { Finding } from '../diagnostics/finding.js';
import { checkLimit } from '../diagnostics/limits.js';
import type { Orientation, Pose } from '../model/pose.js';
import type { Setting } from '../model/traits.js';
import { type Action, SETTLED_TICK } from '../script/actions.js';
import type { Grid } from '../thumbnail/fit.js';
import type { Shot } from '../thumbnail/showcase/framing.js';
import { DEFAULT_FOV, DEFAULT_SUN, type Showcase } from '../thumbnail/showcase/picture.js';
import type { FullLook } from './look.js';
import { checkOptionRules } from './option-rules.js';
import type { Background, PictureSource } from './option-types.js';
import { type GivenOptions, readOptions } from './options.js';
import { namingOptions } from './refusal.js';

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
  /** The tick after which the action starts, if that is not the usual one. */
  actionStart?: number;
  /** Whether an action aims and builds straight ahead. */
  aimsAhead: boolean;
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
  /** At most one of these two. */
  thumbnail: ThumbnailSettings | undefined;
  showcase: ShowcaseSettings | undefined;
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

export interface ShowcaseSettings extends Shot, Pick<Showcase, 'samples' | 'sun' | 'neutralTeam'> {
  setting: Setting | 'auto' | 'none';
  ground: PictureSource | undefined;
  backdrop: PictureSource | undefined;
  overlay: PictureSource | undefined;
  shadow: boolean;
}

/** The size of the game's unit pictures. */
const SHOWCASE_SIZE = [96, 96];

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
    team: given.team === 'none' ? 0 : (given.team ?? 0),
    structure: given.structure,
    shading: given.shading ?? true,
    antialias: given.antialias ?? true,
    tick: action ? SETTLED_TICK + tick : tick,
    action,
    aimsAhead: false,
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
    showcase: showcaseSettings(given),
    frames,
    step,
    directions,
    sheet: given.sheet ?? false,
  };
  checkLimit('frames', frames * directions, undefined, ['frames', 'directions']);
  namingOptions(given, () => checkLimit('ticks', tick + (frames - 1) * step));
  return settings;
}

export function samplesOf({ samples, antialias, view }: GivenOptions): number {
  return samples ?? (antialias === false ? 1 : view === 'showcase' ? 3 : 4);
}

function thumbnailSettings(given: GivenOptions): ThumbnailSettings | undefined {
  const { size, scale, view = 'game' } = given;
  if (!size || view === 'showcase') return undefined;
  const thumbnail = { width: size[0], height: size[1], samples: samplesOf(given), scale, view };
  checkLimit('sampleSide', Math.max(...size) * thumbnail.samples, undefined, ['size', 'samples']);
  return thumbnail;
}

function showcaseSettings(given: GivenOptions): ShowcaseSettings | undefined {
  if (given.view !== 'showcase') return undefined;
  const { scale, margin, ground, backdrop, overlay, setting = 'auto', shadow = false } = given;
  const { elevation, fov = DEFAULT_FOV, sun = DEFAULT_SUN } = given;
  const [width, height] = given.size ?? SHOWCASE_SIZE;
  const samples = samplesOf(given);
  checkLimit('showcaseSide', Math.max(width, height), undefined, ['size']);
  checkLimit('sampleSide', Math.max(width, height) * samples, undefined, ['size', 'samples']);
  const neutralTeam = given.team === 'none';
  return {
    width,
    height,
    samples,
    scale,
    margin,
    elevation,
    fov,
    sun,
    setting,
    ground,
    backdrop,
    overlay,
    shadow,
    neutralTeam,
  };
}
