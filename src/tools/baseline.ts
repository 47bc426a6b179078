// What the user has chosen to live with: the findings of a baseline, rules that are off, and --allow-missing.

import { basename } from 'node:path';
import { nameKey } from '../assets/names.js';
import type { SubjectName } from '../assets/select.js';
import type { AssetStore } from '../assets/store.js';
import { attempt, fileError, orNothing, TaRasterError } from '../diagnostics/error.js';
import { applyRules, type Finding, type Rules } from '../diagnostics/finding.js';
import { jsonDocument } from '../diagnostics/printer.js';
import { SEVERITIES } from '../diagnostics/rules.js';
import { JsonFile } from '../formats/json.js';
import { decodeText } from '../formats/text.js';
import { readFile } from '../host/io.js';
import { loadSubject } from '../host/jobs.js';
import { isUnder, pathIn } from '../host/places.js';
import type { Owner } from '../host/save.js';
import { groupBy } from '../model/group-by.js';
import { isSameText } from '../output/seal.js';

/** What tells a fault from others, and stays when a file is edited elsewhere: no message, line or face number. */
interface Identity {
  rule: string;
  /** From the top of its folder or archive. */
  file?: string;
  piece?: string;
  texture?: string;
  name?: string;
}

interface Entry extends Identity {
  severity: Finding['severity'];
  /** How many findings have this identity; one if absent. */
  count?: number;
}

const rankOf = ({ severity }: Pick<Finding, 'severity'>): number => SEVERITIES.toReversed().indexOf(severity);
const keyOf = ({ rule, file, piece, texture, name }: Identity): string =>
  JSON.stringify([rule, file, piece, texture, name]);
const placeKeyOf = (identity: Identity): string => keyOf({ ...identity, name: undefined });
const total = (entries: Entry[] = []): number => entries.reduce((sum, { count = 1 }) => sum + count, 0);

/** Deleting a list's last line leaves a comma after the line before. */
const tidied = (bytes: Uint8Array): Uint8Array =>
  Buffer.from(decodeText(bytes, 'utf-8').text.replace(/,(?=\s*\n\s*\])/g, ''));

export class Baseline {
  static readonly EMPTY = new Baseline([], []);

  private constructor(
    private readonly findings: Entry[],
    /** The warnings of drawing that lint does not give, or gives as one. */
    private readonly drawing: Entry[],
  ) {}

  static read(file: string): Baseline {
    const bytes = attempt(() => readFile(file));
    if (bytes instanceof TaRasterError) {
      if (bytes.code !== 'not-found') throw bytes;
      throw fileError('not-found', file, 'there is no such baseline. "ta-raster lint --update" records one.');
    }
    return Baseline.parse(bytes, file);
  }

  /** A seal would clash in every merge. A baseline is ours while it is, to the letter, what we would write for it. */
  static ownerOf(existing: Uint8Array): Owner {
    const baseline = orNothing(() => Baseline.parse(existing, ''));
    if (!baseline) return 'foreign';
    return isSameText(tidied(existing), Buffer.from(baseline.text)) ? 'ours' : 'changed';
  }

  private static parse(bytes: Uint8Array, file: string): Baseline {
    const advice = 'If a merge damaged it, run "ta-raster lint --update --force". Otherwise name another file.';
    const json = attempt(() => Object(new JsonFile(tidied(bytes), file).value) as Record<string, unknown>);
    if (json instanceof TaRasterError) throw new TaRasterError('malformed', `${json.message} ${advice}`, { file });
    if (Number(json.formatVersion) > 1)
      throw fileError('unsupported', file, 'a later ta-raster wrote this baseline. Upgrade to read it.');
    if (areEntries(json.baseline) && areEntries(json.drawing)) return new Baseline(json.baseline, json.drawing);
    throw fileError('malformed', file, `this is no baseline of ta-raster's. ${advice}`);
  }

  /** Today's findings, with the warnings that drawing would add to them. */
  static of(store: AssetStore, findings: Finding[], whileDrawing: Finding[]): Baseline {
    const entries = entriesOf(store, findings);
    const covered = new Baseline(entries, []).knownWhileDrawing(store, whileDrawing, whileDrawing);
    const others = whileDrawing.filter((finding) => !covered.has(finding));
    return new Baseline(entries, entriesOf(store, others));
  }

  /** With the entries of an earlier baseline that this one lacks. */
  over(earlier: Baseline): Baseline {
    const merged = (old: Entry[], fresh: Entry[]): Entry[] => {
      const mostLast = [...old, ...fresh].sort((a, b) => total([a]) - total([b]));
      return [...new Map(mostLast.map((entry) => [keyOf(entry), entry])).values()];
    };
    return new Baseline(merged(earlier.findings, this.findings), merged(earlier.drawing, this.drawing));
  }

  /** Sorted, and with an entry to a line, so that branches merge well. */
  get text(): string {
    const lines = (entries: Entry[]): string =>
      entries
        .map((entry) => `\n    ${JSON.stringify(entry)}`)
        .sort()
        .join(',');
    const lists = `"baseline": [${lines(this.findings)}\n  ],\n  "drawing": [${lines(this.drawing)}\n  ]`;
    return jsonDocument({}).replace(/\n}/, () => `,\n  ${lists}\n}`);
  }

  /** Those of lint's findings that are recorded. If an identity has more than it had, any may be the new one. */
  known(store: AssetStore, findings: Finding[]): Set<Finding> {
    if (this.findings.length === 0) return new Set();
    const recorded = groupBy(this.findings, keyOf);
    const today = groupBy(entriesOf(store, findings), keyOf);
    const isKnown = (finding: Finding, key: string): boolean =>
      total(today.get(key)) <= total(recorded.get(key)) &&
      (recorded.get(key) ?? []).some((entry) => rankOf(entry) >= rankOf(finding));
    return new Set(findings.filter((one) => identitiesOf(store, one).every((each) => isKnown(one, keyOf(each)))));
  }

  /** All that it records, as plain data for `isRecorded`. */
  get keys(): Set<string> {
    const entries = [...this.findings, ...this.drawing];
    return new Set(entries.flatMap((entry) => [keyOf(entry), keyOf({ rule: entry.rule, name: entry.name })]));
  }

  /** How many of lint's recorded findings are no longer found. */
  fixed(store: AssetStore, findings: Finding[]): number {
    if (this.findings.length === 0) return 0;
    const today = groupBy(entriesOf(store, findings), keyOf);
    return this.findings.reduce((sum, entry) => sum + Math.max(0, total([entry]) - total(today.get(keyOf(entry)))), 0);
  }

  /**
   * As `known`, for warnings that repeat from picture to picture. One that comes from a worker has lost its names, so
   * it takes those of its twin among the `loading` warnings, or else goes by its place alone.
   */
  knownWhileDrawing(store: AssetStore, warnings: Finding[], loading: Finding[]): Set<Finding> {
    const lists = [this.findings, this.drawing];
    const { keys } = this;
    const recordedByPlace = lists.map((entries) => groupBy(entries, placeKeyOf));
    const twins = new Map(loading.map((finding) => [finding.message, finding]));
    const isKnown = ({ message }: Finding): boolean => {
      const twin = twins.get(message);
      return twin !== undefined && isRecorded(keys, store, twin);
    };
    const others = warnings.filter(({ message }) => !twins.has(message));
    const byPlace = [...groupBy(others, (warning) => placeKeyOf(identitiesOf(store, warning)[0]))];
    const asBefore = byPlace.flatMap(([key, alike]) => {
      const count = new Set(alike.map(({ message }) => message)).size;
      return recordedByPlace.some((entries) => count <= total(entries.get(key))) ? alike : [];
    });
    return new Set([...warnings.filter(isKnown), ...asBefore]);
  }
}

function isRecorded(keys: ReadonlySet<string>, store: AssetStore, finding: Finding): boolean {
  return identitiesOf(store, finding).every((identity) => keys.has(keyOf(identity)));
}

/** Without the game, lint names all that it may hold in one finding. */
export function isMissingModelRecorded(keys: ReadonlySet<string>, model: string): boolean {
  const name = nameKey(model);
  return (
    keys.has(keyOf({ rule: 'missing-model', name })) || keys.has(keyOf({ rule: 'no-base-game', name: `model ${name}` }))
  );
}

/** What drawing these subjects warns of in any look, each thing once. */
export function loadingWarnings(store: AssetStore, subjects: SubjectName[]): Finding[] {
  const found = subjects.flatMap((each) => orNothing(() => loadSubject(store, each))?.warnings ?? []);
  return distinct([...found, ...store.warnings]);
}

function areEntries(list: unknown): list is Entry[] {
  const isEntry = (entry: Partial<Entry> | null): boolean =>
    typeof entry?.rule === 'string' && rankOf(entry as Entry) >= 0 && Number.isInteger(entry.count ?? 1);
  return Array.isArray(list) && list.every(isEntry);
}

function entriesOf(store: AssetStore, findings: Finding[]): Entry[] {
  const all = findings.flatMap((finding) =>
    identitiesOf(store, finding).map((identity): Entry => ({ ...identity, severity: finding.severity })),
  );
  return [...groupBy(all, keyOf).values()].map((alike) => {
    const [worst] = alike.sort((a, b) => rankOf(b) - rankOf(a));
    return alike.length > 1 && worst.texture === undefined ? { ...worst, count: alike.length } : worst;
  });
}

/** A finding about several names has an identity for each, so that it stays known when one of them is fixed. */
function identitiesOf(store: AssetStore, { rule, file, piece, texture, names, keys }: Finding): Identity[] {
  // Lint reports a texture's own fault at the first model that shows it, which may be another tomorrow.
  if (texture !== undefined && rule !== 'missing-texture') return [{ rule, texture: nameKey(texture) }];
  const place = { rule, file: file && pathInMount(store, file) };
  const about = names ?? keys ?? [];
  return about.length > 0
    ? about.map((name) => ({ ...place, name: nameKey(name) }))
    : [{ ...place, piece: piece && nameKey(piece) }];
}

/** The same wherever the mod is checked out, and whether it is packed or loose. A whole folder has none. */
export function pathInMount({ layers }: AssetStore, file: string): string | undefined {
  const mounts = layers.flatMap(({ form, mounts }) => (form === 'models' ? [] : mounts));
  const paths = mounts.flatMap(({ name, nestedIn = name, format }) =>
    [name, nestedIn]
      .filter((top) => isUnder(file, top))
      .map((top) => pathIn(top, file) || (format === 'folder' ? '' : basename(file))),
  );
  const [nearest = basename(file)] = paths.sort((a, b) => a.length - b.length);
  return nameKey(nearest) || undefined;
}

/** Plain data, since it may go to a worker. */
export interface Acceptance {
  allowMissing?: boolean;
  rules?: Rules;
  /** The `keys` of the baseline. */
  recorded?: ReadonlySet<string>;
}

export const isOff = ({ rules }: Acceptance, rule: Finding['rule']): boolean =>
  applyRules([{ rule, severity: 'warning', message: '' }], rules).length === 0;

export function isAccepted(acceptance: Acceptance, store: AssetStore, finding: Finding): boolean {
  const { allowMissing, recorded } = acceptance;
  return !!allowMissing || isOff(acceptance, finding.rule) || (!!recorded && isRecorded(recorded, store, finding));
}

export const howToAccept = (rule: Finding['rule']): string =>
  `To accept it, add --allow-missing, or turn off the rule ${rule}.`;

/** Each message once. */
export const distinct = (findings: Finding[]): Finding[] => [
  ...new Map(findings.map((one) => [one.message, one])).values(),
];
