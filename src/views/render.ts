// From a subject and a look to pictures: choose the view, let it make its request, and let it draw.

import type { Kind } from '../assets/kinds.js';
import { storeOf } from '../assets/store.js';
import type { Subject } from '../assets/subject.js';
import { asModel } from '../assets/subject.js';
import { attempt, TaRasterError, usageError } from '../diagnostics/error.js';
import { checkLimit } from '../diagnostics/limits.js';
import { option } from '../diagnostics/option-names.js';
import { tracked } from '../diagnostics/progress.js';
import type { Picture } from '../formats/picture.js';
import { CLASHES, isNeutral, isShowcase } from '../look/clashes.js';
import type { FullLook } from '../look/look.js';
import { LOOK_KEYS, type LookOptions, type OptionName, readOptions } from '../look/options.js';
import { costlyOptions, withAdvice } from '../look/refusal.js';
import { timelineOf } from '../look/request.js';
import { battlefieldView } from './battlefield/view.js';
import { effectsView } from './effects.js';
import { exactView } from './exact.js';
import { menuView } from './menu.js';
import { gridOf, type SheetGrid, sheetOf, zoomed } from './sheet.js';
import { lineupRequest, showcaseView } from './showcase/view.js';
import { spriteView } from './sprite.js';
import { thumbnailView } from './thumbnail/view.js';
import type { Borrowed, Rendering, View } from './view.js';

/** The first that suits a subject's kind and a look's options draws it. */
const VIEWS = {
  showcase: showcaseView,
  effects: effectsView,
  thumbnail: thumbnailView,
  exact: exactView,
  sprite: spriteView,
  battlefield: battlefieldView,
  menu: menuView,
};

export type Request = ReturnType<(typeof VIEWS)[keyof typeof VIEWS]['request']>;

export const ALL_VIEWS: readonly View<Request>[] = Object.values(VIEWS);

export const OF_EVERY_VIEW: readonly OptionName[] = ['tick', 'frames', 'step', 'sheet', 'background', 'dither'];

function viewFor(kind: Kind, options: LookOptions): View<Request> {
  const suits = ({ kinds, chosenBy }: View<Request>): unknown =>
    kinds.includes(kind) && (!chosenBy || chosenBy.holds(options));
  return ALL_VIEWS.find(suits) as View<Request>;
}

/** Reads a look, and refuses it if no subject of this kind can be drawn in it. */
export function checkLook(kind: Kind, look: FullLook): LookOptions {
  const options = readOptions(look);
  const view = viewFor(kind, options);
  for (const name of Object.keys(options) as OptionName[]) {
    const refusal = !isNeutral(options, name) && refusalOf(name, view, kind, options);
    if (refusal) throw new TaRasterError('usage', refusal.message, { options: refusal.options });
  }
  view.checkLimits?.(options);
  const { tick, frames, step } = timelineOf(options, options.action ? 0 : undefined);
  checkLimit('frames', frames * (options.directions ?? 1), undefined, ['frames', 'directions']);
  const tooLate = attempt(() => checkLimit('ticks', tick + (frames - 1) * step));
  if (tooLate) throw withAdvice(tooLate, costlyOptions(options));
  return options;
}

/** Not yet an error, since the explorer asks about every option for every picture, and a stack trace is slow. */
type Refusal = { message: string; options: OptionName[] };

function refusalOf(name: OptionName, view: View<Request>, kind: Kind, options: LookOptions): Refusal | undefined {
  const refusal = (problem: string, because: readonly OptionName[] = []): Refusal => ({
    message: `${option(name)} ${problem}`,
    options: [name, ...because],
  });

  if (!view.takes.includes(name) && !OF_EVERY_VIEW.includes(name) && !view.ignores?.includes(name)) {
    const owners = ALL_VIEWS.filter(({ takes }) => takes.includes(name));
    const near = owners.findLast(({ kinds }) => kinds.includes(kind));
    if (!near) return refusal(`is not for a ${kind}, but for a ${listOfKinds(owners)}.`);
    const advice = near.chosenBy?.advice() ?? `Drop it, or ${option(options.view ? 'view' : 'size')}.`;
    return refusal(`is for ${near.title}, and this is ${view.title}. ${advice}`, ['view', 'size']);
  }
  const applies = ({ refuses, holds }: (typeof CLASHES)[number]): unknown =>
    refuses.includes(name) && holds(options, kind);
  const clash = CLASHES.find(applies) ?? view.clashes?.find(applies);
  return clash && refusal(clash.problem(kind), clash.because);
}

function listOfKinds(views: readonly View<Request>[]): string {
  const kinds = [...new Set(views.flatMap((view) => view.kinds))];
  return kinds.length === 1 ? kinds[0] : `${kinds.slice(0, -1).join(', ')} or ${kinds.at(-1)}`;
}

/** A look without what this kind would refuse or ignore, and the reason against each option that it cannot have. */
export function applicable<Wanted extends FullLook>(
  kind: Kind,
  wanted: Wanted,
): { look: Wanted; reasons: Partial<Record<OptionName, string>> } {
  const look = { ...wanted };
  const options = readOptions(look);
  const view = viewFor(kind, options);
  const reasons: Partial<Record<OptionName, string>> = {};
  for (const name of LOOK_KEYS) {
    const isIgnored = view.ignores?.includes(name);
    const reason = isIgnored ? `It has no effect on ${view.title}.` : refusalOf(name, view, kind, options)?.message;
    if (reason === undefined) continue;
    reasons[name] = reason;
    delete look[name];
    delete options[name];
  }
  return { look, reasons };
}

export function requestFor<Of extends Subject>(subject: Of, look: FullLook): Extract<Request, { subject: Of }>;
export function requestFor(subject: Subject, look: FullLook): Request {
  const options = checkLook(subject.kind, look);
  return viewFor(subject.kind, options).request(subject, options);
}

/** Several subjects side by side in one picture. */
export function lineupFor(subjects: readonly Subject[], look: FullLook): Request {
  const models = subjects.map((subject) => asModel(subject, 'stand beside others'));
  const [options] = models.map(({ kind }) => checkLook(kind, look));
  if (!isShowcase(options))
    throw usageError(
      `Only the showcase view draws several subjects in one picture. Add ${option('view', 'showcase')}.`,
    );
  checkLimit('lineup', subjects.length);
  return lineupRequest(models, options);
}

/** What a look draws from besides the subject, such as a factory's product. A look that fails borrows nothing. */
export function borrowedBy(subject: Subject, look: FullLook): Borrowed[] {
  const borrowed = attempt(() => {
    const options = readOptions(look);
    const { product } = options;
    const ofView = viewFor(subject.kind, options).borrows?.(subject, options);
    const made = product && { subjects: [storeOf(subject).load(product, { kind: 'unit' })], sources: [] };
    return [made || [], ofView ?? []].flat();
  });
  return borrowed instanceof TaRasterError ? [] : borrowed;
}

export interface Rendered<Pictures = Picture[]> extends Rendering<Pictures> {
  /** With `sheet`, the grid of the one picture. */
  sheet?: SheetGrid;
}

type Limit = 'picturePixels' | 'animationPixels';

/** Each picture has the warnings, and its subject's name. */
export function renderRequest(request: Request): Rendered {
  const rendered = renderThrough(request, 'picturePixels', (pictures) => [...pictures]);
  for (const picture of rendered.pictures) picture.warnings = rendered.warnings.concat(request.warnings);
  return rendered;
}

/**
 * Hands the pictures to `use` one by one, so that a long animation is never held whole, and gives what that makes of
 * them in their place. `limit` is for them all.
 */
export function renderThrough<Made>(
  request: Request,
  limit: Limit,
  use: (pictures: Iterable<Picture>, sheet: SheetGrid | undefined) => Made,
): Rendered<Made> {
  const rendered = attempt(() => {
    const view: View<Request> = VIEWS[request.view];
    const rendering = view.draw(request);
    const { timeline, subject } = request;
    const cells = request.sheet && [...finished(rendering.pictures, request, 'picturePixels')];
    const sheet = cells && gridOf(cells, timeline.frames, request.sheet === 'wrapped');
    const pictures = sheet
      ? use([labelled(sheetOf(cells, sheet, subject.file), subject)], sheet)
      : use(finished(rendering.pictures, request, limit), undefined);
    const { canvas, warnings, trace, fitScale, setting, land } = rendering;
    return { pictures, canvas, warnings, trace, fitScale, setting, land, sheet };
  });
  if (rendered instanceof TaRasterError) throw withAdvice(rendered, request.costly);
  return rendered;
}

function* finished(pictures: Iterable<Picture>, request: Request, limit: Limit): Generator<Picture> {
  const { zoom, timeline, directions, subject } = request;
  // A view that draws on demand reports its own progress.
  for (const picture of Array.isArray(pictures) && pictures.length > 1 ? tracked('frames', pictures) : pictures) {
    checkLimit(limit, picture.width * picture.height * zoom * zoom * timeline.frames * directions, subject.file);
    yield labelled(zoomed(picture, zoom), subject);
  }
}

function labelled(picture: Picture, { kind, name }: Subject): Picture {
  picture.subject = `${kind}/${name}`;
  return picture;
}

export const renderLook = (subject: Subject, look: FullLook): Rendered => renderRequest(requestFor(subject, look));
