// Which subjects a config file's looks and overrides mean.

import type { Kind } from '../../assets/kinds.js';
import type { Selection, SubjectName } from '../../assets/select.js';
import type { AssetStore } from '../../assets/store.js';
import { attempt, TaRasterError } from '../../diagnostics/error.js';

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
  for (const selection of selections)
    selection.subjects = [
      ...new Map(selection.subjects.map((each) => [`${each.kind}/${each.path ?? each.name}`, each])).values(),
    ];
  return kinds.map((kind) => selections[distinct.indexOf(kind)]);
}

/** The subject that an override's `draw` names: one of the owner's kind, or else whichever has that name. */
export function findStandIn(store: AssetStore, owner: SubjectName, name: string | undefined): SubjectName | undefined {
  if (name === undefined) return undefined;
  const ofOwnKind = attempt(() => store.one(name, owner.kind));
  const found = ofOwnKind instanceof TaRasterError ? attempt(() => store.one(name)) : ofOwnKind;
  if (!(found instanceof TaRasterError)) return found;
  const message = `An override has "draw": "${name}" for ${owner.name}. ${found.message}`;
  throw new TaRasterError(found.code, message, { file: found.file });
}
