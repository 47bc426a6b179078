// What was asked for and not looked at. It fails the run unless the user has accepted it.

import { findModel, modelName } from '../assets/catalog.js';
import type { GameFile } from '../assets/game-files.js';
import { hasModel, type Kind } from '../assets/kinds.js';
import { isGlob } from '../assets/select.js';
import type { AssetStore } from '../assets/store.js';
import { isUnsupported } from '../assets/unsupported.js';
import { orNothing } from '../diagnostics/error.js';
import { type Finding, findingOf } from '../diagnostics/finding.js';
import type { Printer } from '../diagnostics/printer.js';
import { counted, someOf } from '../diagnostics/words.js';
import type { Job, OpenSource } from '../host/jobs.js';
import { isUnder, pathIn } from '../host/places.js';
import { withStore } from '../host/store.js';
import { type Acceptance, howToAccept, isAccepted, isMissingModelRecorded, isOff } from './baseline.js';

export interface Skipped {
  /** A subject's, or that of a file that may hold subjects. */
  name: string;
  message: string;
  accepted: boolean;
}

export interface Range {
  names: readonly string[];
  allLayers?: boolean;
}

/** The files that may hold subjects in range, and could not be read. Ask once the subjects have been listed. */
export function unreadIn(store: AssetStore, { names, allLayers }: Range): Finding[] {
  if (names.length > 0 && !names.some(isGlob)) return [];
  const unsupported = store.warnings.filter(({ rule }) => rule === 'unsupported-file');
  const byFile = new Map([...store.unread, ...unsupported].reverse().map((finding) => [finding.file, finding]));
  return [...byFile.values()].reverse().filter(({ file = '' }) => allLayers || isOfSource(store, file));
}

export function skippedFiles(store: AssetStore, range: Range, acceptance: Acceptance): Skipped[] {
  return unreadIn(store, range).map((finding) => skippedFor(store, finding, acceptance));
}

export function skippedFor(store: AssetStore, finding: Finding, acceptance: Acceptance): Skipped {
  const { file = '', message, rule } = finding;
  const accepted = isAccepted(acceptance, store, finding);
  const name = file.replace(/.*[\\/]/s, '');
  return { name, message: accepted ? message : `${message} ${howToAccept(rule)}`, accepted };
}

/** A layer may lie inside another, so a file is the nearest one's. */
export function isOfSource({ layers }: AssetStore, file: string): boolean {
  const distances = layers.map(({ name }) => (isUnder(file, name) ? pathIn(name, file).length : Infinity));
  return distances[0] < Infinity && distances[0] === Math.min(...distances);
}

/** Why a job is left out, if its model is missing or in a format that we do not read, and the user has accepted that. */
export function acceptedLack(store: AssetStore, job: Job, acceptance: Acceptance): string | undefined {
  const { allowMissing, recorded, rules = {} } = acceptance;
  if (!allowMissing && !recorded && Object.keys(rules).length === 0) return undefined;
  const blueprint = !job.draw && hasModel(job.kind) && store.soundBlueprint(job);
  if (!blueprint) return undefined;
  const file = findModel(store.files, blueprint.model);
  if (isUnsupported(file?.path ?? blueprint.model)) {
    const message = 'Its model is in a format that is not read.';
    const finding = {
      rule: 'unsupported-file',
      severity: 'warning',
      message,
      file: (file ?? blueprint.definition)?.shown,
    } as const;
    return isAccepted(acceptance, store, finding) ? message : undefined;
  }
  const isKnown =
    allowMissing ||
    isOff(acceptance, 'missing-model') ||
    (recorded && isMissingModelRecorded(recorded, modelName(blueprint.model)));
  return !file && isKnown ? 'Its model is known to be missing.' : undefined;
}

/** The jobs to leave out, each with its reason. A run that would look at nothing must not pass, so it leaves out none. */
export function skippedJobs(jobs: readonly Job[], reasonFor: (job: Job) => string | undefined): Map<Job, Skipped> {
  const skipped = new Map<Job, Skipped>();
  for (const job of jobs) {
    const message = reasonFor(job);
    if (message !== undefined) skipped.set(job, { name: job.name, message, accepted: true });
  }
  return skipped.size < jobs.length ? skipped : new Map();
}

const MOST_SHOWN = 10;

/** Says what fails the run, and gives their number. */
export function printSkipped(printer: Printer, skipped: readonly Skipped[]): number {
  const failing = skipped.filter(({ accepted }) => !accepted);
  for (const { name, message } of failing.slice(0, MOST_SHOWN)) printer.error(`Skipped ${name}: ${message}`);
  const others = failing.slice(MOST_SHOWN).map(({ name }) => name);
  if (others.length > 0) printer.error(`Also skipped: ${someOf(others)}.`);
  return failing.length;
}

/**
 * A mod can change the game's subjects without defining any, and a run takes only the source's own. That is a warning
 * if it has none of their kind, since the run then says nothing of what the mod does.
 */
export function unseenOfGame(
  { path, ready, options, store }: OpenSource,
  { names, allLayers }: Range,
  kinds: readonly (Kind | undefined)[],
): Finding[] {
  // A glTF file stands for its one model, and not for a mod.
  if (names.length > 0 || allLayers || typeof ready !== 'string' || !replacesArt(store)) return [];
  // What is wrong with the game's files is no finding of this run, so they are read apart.
  return withStore(ready, options, (apart) =>
    [...new Set(kinds.map((kind) => kind ?? 'unit'))].filter(hasModel).flatMap((kind) => {
      const own = new Set(apart.list({ kind }));
      const isReached = (name: string): boolean | undefined =>
        orNothing(() => apart.load(name, { kind }))?.sources.some((file) => isOwnArt(apart, file));
      const unseen = apart.list({ kind, allLayers: true }).filter((name) => !own.has(name) && isReached(name));
      if (unseen.length === 0) return [];
      const which = `${counted(unseen.length, kind)} of the game (${someOf(unseen)})`;
      const problem = `it replaces files of ${which}, which this run did not look at. Add --all-layers.`;
      return findingOf('unseen-subjects', path, problem, own.size > 0 ? { severity: 'note' } : {});
    }),
  );
}

/** A palette shows in the source's own subjects as well as in any. */
const isOwnArt = ({ layers }: AssetStore, { layer, path }: GameFile): boolean =>
  layer === layers[0] && !path.startsWith('palettes/');

/** Spares most mods the loading of the whole game. */
function replacesArt({ layers, files, textures }: AssetStore): boolean {
  const [source] = layers;
  if (source.form === 'models' || !layers.some(({ isBase }) => isBase)) return false;
  const isOwn = ({ layer }: GameFile): boolean => layer === source;
  const isShared = (holders: GameFile[]): boolean => holders.some(isOwn) && !holders.every(isOwn);
  const all = [...files.list('objects3d', '3do'), ...files.list('scripts', 'cob'), ...textures.files()];
  return (
    all.some((file) => isShared([file, ...file.hides])) ||
    (textures.files().some(isOwn) && textures.names().some((name) => isShared(textures.holders(name))))
  );
}
