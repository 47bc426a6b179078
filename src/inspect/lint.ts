import type { Layer } from '../assets/layers.js';
import type { SelectOptions, SubjectName } from '../assets/select.js';
import type { AssetStore } from '../assets/store.js';
import { KINDS, type Kind } from '../assets/subject.js';
import type { Finding } from '../diagnostics/finding.js';
import { duplicateFindings } from './lint/definitions.js';
import { Linter } from './lint/linter.js';
import { nestingFindings, paletteFindings } from './lint/source.js';

export interface LintReport {
  /** The gravest first. */
  findings: Finding[];
  /** A model that another subject uses is checked as a part of it, and is not listed. */
  subjects: SubjectName[];
}

/** These are about our pictures, or about definitions that may be none of those asked for. */
const NOT_OF_THE_SOURCE = ['guessed-palette', 'stand-in-palette', 'unreadable-definition', 'text-syntax'];

/** All that is wrong with one subject. What stops it from loading is a finding too. */
export function lintSubject(store: AssetStore, subject: SubjectName): Finding[] {
  const linter = new Linter(store);
  linter.checkSubject(subject);
  return linter.findings();
}

/** Checks the named subjects, or without names all that the source holds; and the layers that they are read from. */
export function lintSource(store: AssetStore, names: readonly string[], options: SelectOptions = {}): LintReport {
  const linter = new Linter(store);
  const layers = options.allLayers ? store.layers : store.layers.slice(0, 1);
  const subjects = names.length > 0 ? store.select(names, options).subjects : [];
  for (const subject of subjects) linter.checkSubject(subject);
  if (names.length === 0) {
    for (const kind of options.kind ? [options.kind] : KINDS) {
      for (const subject of checkKind(linter, store, kind, options.allLayers)) subjects.push(subject);
    }
    const hasTextures = !options.kind && checkTextures(linter, store, layers);
    const unread = !options.kind && store.warnings.some(({ rule }) => !rule.endsWith('-palette'));
    // With nothing to check, selecting says what is amiss. To pass would hide a wrong path in CI.
    if (subjects.length === 0 && !hasTextures && !unread && linter.findings().length === 0) store.select([], options);
  }
  linter.add(store.warnings.filter(({ rule }) => !NOT_OF_THE_SOURCE.includes(rule)));
  linter.add([...paletteFindings(store), ...layers.flatMap(nestingFindings)]);
  return { findings: linter.findings(), subjects };
}

function checkKind(linter: Linter, store: AssetStore, kind: Kind, allLayers: boolean | undefined): SubjectName[] {
  if (kind !== 'model') {
    for (const file of store.definitionFiles(kind, { allLayers })) {
      linter.add(file.findings);
      if (kind !== 'unit') linter.add(duplicateFindings(kind, file));
    }
  }
  const isChecked = (subject: SubjectName): boolean =>
    kind === 'model' && linter.models.has(store.files.holder(store.blueprint(subject).model)?.shown ?? '');
  const all = store.list({ kind, allLayers }).map((name) => ({ name, kind }));
  const subjects = all.filter((subject) => !isChecked(subject));
  for (const subject of subjects) linter.checkSubject(subject);
  return subjects;
}

/** Covers the textures that no model uses as well. Gives whether these layers have any. */
function checkTextures(linter: Linter, store: AssetStore, layers: readonly Layer[]): boolean {
  const { textures } = store;
  const own = new Set(textures.files().flatMap(({ layer, shown }) => (layers.includes(layer) ? shown : [])));
  if (own.size === 0) return false;
  linter.add(textures.faults().filter(({ file = '' }) => own.has(file)));
  for (const name of textures.names().sort()) {
    if (textures.holders(name).some(({ shown }) => own.has(shown))) linter.checkTextureName(name);
  }
  return true;
}
