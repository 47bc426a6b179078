import type { Orientation } from '../model/pose.js';
import { usageError } from '../problems/error.js';
import { checkLimit } from '../problems/limits.js';
import { type Action, SETTLED_TICK } from '../script/actions.js';
import type { FullLook } from './look.js';
import type { Background } from './option-types.js';
import { type GivenOptions, readOptions } from './options.js';

/** A look that has been checked, with every default filled in. */
export interface Settings {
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
}

export interface ThumbnailSettings {
  width: number;
  height: number;
  samples: number;
  scale: number | undefined;
  view: 'game' | 'portrait';
}

const FINISHED = [100, 100] as const;

export function resolveLook(look: FullLook): Settings {
  const given = readOptions(look);
  const { action, frames = 1, directions = 1, step = 1 } = given;
  const tick = given.tick ?? (action && given.frames !== undefined ? 0 : SETTLED_TICK);
  const settings: Settings = {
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
  const conflict = conflictIn(settings, given) ?? thumbnailConflictIn(settings, given);
  if (conflict) throw usageError(conflict);
  checkLimit('frames', frames * directions);
  checkLimit('ticks', tick + (frames - 1) * step);
  return settings;
}

export function isUnfinished({ built }: Settings): boolean {
  return built[0] < 100 || built[1] < 100;
}

export function samplesOf({ samples, antialias }: GivenOptions): number {
  return samples ?? (antialias === false ? 1 : 4);
}

function thumbnailSettings(given: GivenOptions): ThumbnailSettings | undefined {
  const { size, scale, view = 'game' } = given;
  if (!size) return undefined;
  const thumbnail = { width: size[0], height: size[1], samples: samplesOf(given), scale, view };
  checkLimit('sampleSide', Math.max(...size) * thumbnail.samples);
  return thumbnail;
}

// An option at its neutral value conflicts with nothing, so that a later layer of a config file can cancel it.
function conflictIn(settings: Settings, given: GivenOptions): string | undefined {
  const { built, frames, directions } = settings;
  if (settings.action && !settings.script) return '--action runs the script, so it cannot go with --no-script.';
  if (settings.product && !settings.script)
    return "--product needs the script to find the factory's pad. Drop --no-script.";
  if (settings.altitude > 0 && !settings.shadow) return '--altitude lifts a unit above its shadow. Add --shadow.';
  if (built[0] !== built[1] && frames < 2) return '--built FROM..TO spreads over an animation. Add --frames.';
  if (settings.step > 1 && given.frames === undefined && directions < 2)
    return '--step needs --frames or --directions.';
  return undefined;
}

function thumbnailConflictIn(settings: Settings, given: GivenOptions): string | undefined {
  const { thumbnail } = settings;
  if (!thumbnail) {
    const stray =
      (given.samples && '--samples') || (given.scale && '--scale') || (given.view === 'portrait' && '--view');
    return stray ? `${stray} is for thumbnails. Add --size.` : undefined;
  }
  const exactOnly =
    (settings.zoom > 1 && '--zoom') ||
    (isUnfinished(settings) && '--built') ||
    (settings.submerged > 0 && '--submerged') ||
    (settings.product && '--product');
  if (exactOnly) return `${exactOnly} is for exact pictures, so it cannot go with --size.`;
  if (thumbnail.view === 'portrait' && settings.shadow)
    return 'A portrait has no shadow. Drop --shadow or --view portrait.';
  if (thumbnail.samples > 1 && !settings.antialias)
    return '--no-antialias means one sample a pixel. Drop it or --samples.';
  return undefined;
}
