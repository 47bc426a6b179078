import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import { nameKey } from '../../../assets/names.js';
import { isOptionName } from '../../../look/options.js';
import { isBattlefield, type ListEntry, type LookText, NEUTRAL, neutralIn } from '../protocol.js';

const FIELDS = [
  'name',
  'kind',
  'piece',
  'play',
  'loop',
  'format',
  'at',
  'panel',
  'list',
  'only',
  'search',
  'game',
] as const;

/** All that the page shows, as the address holds it. An empty field is unset. */
export type View = Record<(typeof FIELDS)[number], string> & { look: LookText };

/** Its `look` is laid over the view's, and an empty or neutral value there takes an option away. */
type Change = Partial<View>;

export function viewAt(url: string): View {
  const parameters = new URLSearchParams(url.replace(/^[^?]*/, ''));
  const fields = Object.fromEntries(FIELDS.map((field) => [field, parameters.get(field) ?? '']));
  const look = Object.fromEntries([...parameters].filter(([key]) => isOptionName(key)));
  return { ...fields, name: nameKey(fields.name), kind: nameKey(fields.kind), look } as View;
}

export function subjectAt(url: string): string {
  const { kind, name } = viewAt(url);
  return `${kind}/${name}`;
}

function addressOf({ name, kind, look, ...rest }: View): string {
  return urlOf(location.pathname, { name, kind, ...look, ...rest });
}

export function urlOf(path: string, parameters: Record<string, string | number | undefined>): string {
  const given = Object.entries(parameters).filter(([, value]) => value !== undefined && value !== '');
  const query = new URLSearchParams(given.map(([key, value]) => [key, String(value)])).toString();
  return query ? `${path}?${query}` : path;
}

function changed(view: View, change: Change): View {
  const next = { ...view, ...change, look: { ...view.look, ...change.look } };
  // With no zoom the picture is fitted to its frame, so a zoom of 1 says something.
  const neutral = { ...neutralIn(next.look, next.kind), zoom: '' };
  const isSet = ([key, value]: [string, string]): boolean => value !== '' && value !== neutral[key as keyof LookText];
  return { ...next, look: Object.fromEntries(Object.entries(next.look).filter(isSet)) };
}

/** What is set for one subject's pieces, pad or terrain, and would mean nothing to the next. */
const OF_ONE_SUBJECT = ['hide', 'show', 'product', 'rect', 'schema'] as const;

/** The change of look that gives this one, whatever was set before. */
export function replacing(before: LookText, look: LookText): LookText {
  return { ...Object.fromEntries(Object.keys(before).map((key) => [key, ''])), ...look };
}

/** Goes to another subject's starting look, and takes along what the user has changed in this one's. */
export function choosing(view: View, from: ListEntry | undefined, to: ListEntry): Change {
  const subject = { name: to.name, kind: to.kind, piece: '', at: '' };
  if (isBattlefield(view.kind) !== isBattlefield(to.kind))
    return { ...subject, play: '', look: replacing(view.look, to.look) };
  return { ...subject, look: changesFor(view, from, to) };
}

function changesFor({ look }: View, from: ListEntry | undefined, to: ListEntry): LookText {
  const start = from?.look ?? to.look;
  const keys = Object.keys({ ...start, ...to.look }) as (keyof LookText)[];
  const untouched = keys.filter((key) => (look[key] ?? NEUTRAL[key]) === (start[key] ?? NEUTRAL[key]));
  // With a product, Built is the product's.
  const left = [...untouched, ...OF_ONE_SUBJECT, ...(look.product ? (['built'] as const) : [])];
  return Object.fromEntries(left.map((key) => [key, to.look[key] ?? '']));
}

/** The current look, as any listed subject has it. */
export function lookOfAnother(view: View, from: ListEntry | undefined, to: ListEntry): LookText {
  return to === from ? view.look : changed(view, { kind: to.kind, look: changesFor(view, from, to) }).look;
}

/** The page always writes a kind. An address without one gets its subject, and the rest of its look, from the list. */
export function completion(view: View, subjects: ListEntry[], listed = ''): Change | undefined {
  const { name } = view;
  const named = subjects.filter((entry) => name === '' || entry.name === name);
  const list = view.list || listed;
  const entry = named.find(({ kind }) => kind === list) ?? named.at(0);
  if (entry) return { name: entry.name, kind: entry.kind, list, look: { ...entry.look, ...view.look } };
  return name === '' ? undefined : { name, kind: 'unit' };
}

/** Changes to the same fields that come closer than this, as in a drag, are one step of the history. */
const GESTURE_MS = 600;
/** Browsers ignore a page that writes its address too often. */
const WRITE_MS = 350;

/** With `amend`, the change is no step of its own. One that `repeats`, as a held key does, is part of the last step. */
export type ChangeView = (
  change: Change | ((view: View) => Change),
  options?: { amend?: boolean; repeats?: boolean },
) => void;

/** The view, kept in step with the address and the browser's history. */
export function useView(): [View, ChangeView] {
  const [view, setView] = useState(() => viewAt(location.search));
  const keeper = useMemo(() => new AddressKeeper(view, setView), []);
  useLayoutEffect(() => {
    addEventListener('popstate', keeper.follow);
    return () => removeEventListener('popstate', keeper.follow);
  }, []);
  return [view, keeper.change];
}

class AddressKeeper {
  private gesture = { fields: '', time: 0 };
  private timer: number | undefined;

  constructor(
    private view: View,
    private readonly show: (view: View) => void,
  ) {}

  readonly change: ChangeView = (given, options) => {
    const change = typeof given === 'function' ? given(this.view) : given;
    const next = changed(this.view, change);
    if (addressOf(next) === addressOf(this.view)) return;
    const fields = Object.keys({ ...change, ...change.look }).join();
    const isGesture = !change.name && fields === this.gesture.fields && Date.now() - this.gesture.time < GESTURE_MS;
    this.gesture = { fields, time: Date.now() };
    if (options?.amend) history.replaceState(null, '', addressOf(next));
    else if (isGesture || options?.repeats) this.timer ??= window.setTimeout(() => this.write(), WRITE_MS);
    else {
      if (this.timer !== undefined) this.write();
      history.pushState(null, '', addressOf(next));
    }
    this.view = next;
    this.show(next);
  };

  readonly follow = (): void => {
    this.gesture = { fields: '', time: 0 };
    this.view = viewAt(location.search);
    this.show(this.view);
  };

  private write(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    history.replaceState(null, '', addressOf(this.view));
  }
}

export type AngleName = 'heading' | 'pitch' | 'bank';

/** In whole degrees: a heading from 0 to 359, the others from −180 to 179. */
export function degreesOf(look: LookText, name: AngleName, turn = 0): number {
  const text = look[name] ?? (NEUTRAL[name] as string);
  const degrees = (/^0x/i.test(text) ? (Number(text) * 360) / 0x10000 : Number(text)) || 0;
  const least = name === 'heading' ? 0 : -180;
  return ((((Math.round(degrees) + turn - least) % 360) + 360) % 360) + least;
}
