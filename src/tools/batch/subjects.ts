// Which subjects a config file's looks and overrides mean.

import type { Kind } from '../../assets/kinds.js';
import { type Selection, type SubjectName, subjectKey } from '../../assets/select.js';
import type { AssetStore } from '../../assets/store.js';
import { attempt, orNothing, TaRasterError } from '../../diagnostics/error.js';
import type { FullLook } from '../../look/look.js';
import type { Format } from '../../output/formats.js';

/** Reads the keys of a subject's definition. Only an override with `where` needs them. */
export type KeysOf = () => ReadonlyMap<string, string> | undefined;

export function keysIn(store: AssetStore, subject: SubjectName): KeysOf {
  let keys: ReturnType<KeysOf>;
  return () => {
    keys ??= store.soundBlueprint(subject)?.fields;
    return keys;
  };
}

/**
 * What the names select for each of the looks' kinds. Where the kinds differ, a name goes to the looks of its own kind,
 * and is refused only if it suits none.
 */
export function selectKinds(
  store: AssetStore,
  names: string[],
  kinds: (Kind | undefined)[],
  allLayers: boolean | undefined,
): Selection[] {
  const distinct = [...new Set(kinds)];
  if (distinct.length === 1) return Array(kinds.length).fill(store.select(names, { kind: kinds[0], allLayers }));

  const usual = store.list({ kind: 'unit', allLayers }).length > 0 ? 'unit' : 'model';
  const selections = distinct.map((kind): Selection => ({ kind: kind ?? usual, subjects: [] }));
  for (const patterns of names.length > 0 ? names.map((name) => [name]) : [[]]) {
    const found = distinct.map((kind) => attempt(() => store.select(patterns, { kind, allLayers }).subjects));
    if (found.every((each) => each instanceof TaRasterError)) throw found[0];
    for (const [at, subjects] of found.entries()) {
      if (subjects instanceof TaRasterError) continue;
      // A look without a kind takes a plain name of any kind, but not of one that has looks of its own.
      const own = subjects.filter(({ kind }) => kind === selections[at].kind || !kinds.includes(kind));
      selections[at].subjects = selections[at].subjects.concat(own);
    }
  }
  for (const selection of selections) selection.subjects = distinctSubjects(selection.subjects);
  return kinds.map((kind) => selections[distinct.indexOf(kind)]);
}

/** The subject that an override's `draw` names: one of the owner's kind, or else whichever has that name. */
export function findStandIn(store: AssetStore, owner: SubjectName, name: string | undefined): SubjectName | undefined {
  if (name === undefined) return undefined;
  const found = orNothing(() => store.one(name, owner.kind)) ?? attempt(() => store.one(name));
  if (!(found instanceof TaRasterError)) return found;
  const message = `An override has "draw": "${name}" for ${owner.name}. ${found.message}`;
  throw new TaRasterError(found.code, message, { file: found.file });
}

/** A look of the config file, or the one nameless look of a run without any. */
export interface NamedLook {
  name: string | undefined;
  kind: Kind | undefined;
  format: Format;
  /** Subjects that are drawn alike should get the same object, which is then checked once. `kind` is that of what is drawn. */
  lookFor(subjectName: string, keysOf?: KeysOf, kind?: Kind): FullLook;
  /** The name of the subject to draw in this one's place, if any. */
  drawFor(subjectName: string, keysOf?: KeysOf): string | undefined;
}

/** The same look, with each of its options' objects changed once. */
export function adapted(named: NamedLook, change: (look: FullLook) => FullLook): NamedLook {
  const made = new Map<FullLook, FullLook>();
  const lookFor: NamedLook['lookFor'] = (...subject) => {
    const look = named.lookFor(...subject);
    if (!made.has(look)) made.set(look, change(look));
    return made.get(look) as FullLook;
  };
  return { ...named, lookFor };
}

const distinctSubjects = (subjects: SubjectName[]): SubjectName[] => [
  ...new Map(subjects.map((each) => [subjectKey(each), each])).values(),
];
