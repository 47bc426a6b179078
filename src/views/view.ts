import type { GameFile } from '../assets/game-files.js';
import type { Kind } from '../assets/kinds.js';
import type { EffectAssets, Subject } from '../assets/subject.js';
import type { Finding } from '../diagnostics/finding.js';
import type { Picture } from '../formats/picture.js';
import type { Clash } from '../look/clashes.js';
import type { LookOptions, OptionName } from '../look/options.js';
import type { BaseRequest } from '../look/request.js';
import type { LandName, Setting } from '../model/traits.js';
import type { Origin } from '../raster/image.js';
import type { Canvas } from './canvas.js';

/** One way of drawing. Each has a row in `VIEWS`. */
export interface View<Request extends BaseRequest> {
  /** As in "the showcase view". */
  title: string;
  kinds: readonly Kind[];
  /** Whether these options ask for it, and what to tell a user whose options do not. */
  chosenBy?: { holds(options: LookOptions): unknown; advice(): string };
  /** The options that it owns, besides those of every view. Any other is refused. */
  takes: readonly OptionName[];
  /** A config file may set these for all its looks, so they are let by. They have no effect. */
  ignores?: readonly OptionName[];
  clashes?: readonly Clash[];
  /** Refuses options that are too large for it, whatever the subject. */
  checkLimits?(options: LookOptions): void;
  /** What a look draws from besides the subject, found without drawing. */
  borrows?(subject: Request['subject'], options: LookOptions): Borrowed | undefined;
  request(subject: Request['subject'], options: LookOptions): Request;
  /** A view whose pictures are large draws each only when it is asked for. */
  draw(request: Request): Rendering<Iterable<Picture>>;
}

export interface Borrowed {
  subjects: readonly Subject[];
  sources: readonly GameFile[];
  effects?: EffectAssets;
  /** Plain data that differs if any choice does that was made from those files. */
  facts?: unknown;
}

export const borrowedEffects = (effects: EffectAssets): Borrowed => ({
  subjects: effects.parts,
  sources: effects.sources,
  effects,
});

/** The pictures of one request: each frame of each direction in turn. */
export interface Rendering<Pictures = Picture[]> {
  pictures: Pictures;
  canvas: Canvas;
  /** They are complete once all pictures are drawn. */
  warnings: Finding[];
  /** Draws one picture again, to learn what drew each of its pixels. */
  trace(picture: number): Tracer;
  /** With a size: the largest scale at which the subject fits. */
  fitScale?: number;
  /** The showcase view's, as `auto` chose it. */
  setting?: Setting | 'none';
  land?: LandName;
}

/** Counts from the picture's corner. With `middleOnly`, a pixel of many samples is its middle one, if that is painted. */
export type Tracer = (x: number, y: number, middleOnly?: boolean) => Origin;
