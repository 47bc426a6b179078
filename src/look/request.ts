// What every view's request starts from: a look that has been checked, with its defaults filled in and its files read.

import { storeOf } from '../assets/store.js';
import type { Subject } from '../assets/subject.js';
import type { Finding } from '../diagnostics/finding.js';
import { checkLimit } from '../diagnostics/limits.js';
import { SETTLED_TICK } from '../script/actions.js';
import { type BackgroundTile, loadBackground } from './background.js';
import type { LookOptions } from './options.js';
import { type CostlyOption, costlyOptions } from './refusal.js';

/** The ticks at which a subject is drawn. */
export interface Timeline {
  /** Since creation, at the first frame. */
  tick: number;
  frames: number;
  step: number;
}

export interface BaseRequest<Of extends Subject = Subject> {
  subject: Of;
  timeline: Timeline;
  /** Each has every frame. Only a model has more than one. */
  directions: number;
  zoom: number;
  /** A row for each direction, or with `wrapped` as many cells in a row as fit. */
  sheet: 'rows' | 'wrapped' | undefined;
  background: BackgroundTile | undefined;
  /** What a refusal for size may ask the user to lower. */
  costly: CostlyOption[];
  /** What was found in making the request. */
  warnings: Finding[];
}

/** A thumbnail's or preview's size, and its pixels for each of the game's, if that is not to fit. */
export interface Size {
  width: number;
  height: number;
  scale: number | undefined;
}

export function baseRequest<Of extends Subject>(
  subject: Of,
  options: LookOptions,
  timeline: Timeline,
): BaseRequest<Of> {
  const { directions = 1, zoom = 1, background } = options;
  checkLimit('frames', timeline.frames * directions, subject.file, ['frames', 'directions']);
  // Nobody chose the length of a loop, so it is no reason to refuse its sheet.
  const sheet = options.frames === 'loop' ? 'wrapped' : 'rows';
  return {
    subject,
    timeline,
    directions,
    zoom,
    sheet: options.sheet ? sheet : undefined,
    background: background && loadBackground(background, subject.colors, storeOf(subject).pictures),
    costly: costlyOptions(options),
    warnings: [],
  };
}

/** Each view works a loop's frames out itself, and starts from one. */
export function timelineOf({ tick, frames = 1, step = 1 }: LookOptions, usualTick = SETTLED_TICK): Timeline {
  return { tick: tick ?? usualTick, frames: frames === 'loop' ? 1 : frames, step };
}

export function sizeOf({ size, scale }: LookOptions): Size | undefined {
  return size && { width: size[0], height: size[1], scale };
}

export function isAnimated({ frames = 1, directions = 1 }: LookOptions): boolean {
  return frames === 'loop' || frames * directions > 1;
}

export const lastTickOf = ({ tick, frames, step }: Timeline): number => tick + (frames - 1) * step;
