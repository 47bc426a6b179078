import { join, posix } from 'node:path';
import { KINDS, type Kind } from '../../assets/kinds.js';
import { matcherOf } from '../../assets/names.js';
import { inNameOrder, subjectKey } from '../../assets/select.js';
import type { AssetStore } from '../../assets/store.js';
import { attempt, orNothing, TaRasterError, usageError } from '../../diagnostics/error.js';
import type { Finding } from '../../diagnostics/finding.js';
import { diskKey, fileStem, lookFolder, stemBesideManifest } from '../../host/file-names.js';
import { namesIn } from '../../host/io.js';
import type { Job, OpenSource } from '../../host/jobs.js';
import { withStore } from '../../host/store.js';
import type { FullLook } from '../../look/look.js';
import { filesOfLook } from '../../look/options.js';
import { groupBy } from '../../model/group-by.js';
import { type Format, formatOf } from '../../output/formats.js';
import { checkOutput } from '../../output/output.js';
import { unreadIn } from '../skipped.js';
import { isOwnFile, isUnitButton, placesOf } from './button-art.js';
import { findStandIn, keysIn, type NamedLook, selectKinds } from './subjects.js';

/** Counted from 1. */
export interface Shard {
  index: number;
  count: number;
}

export const shardOf = <T>(all: T[], { index, count }: Shard = { index: 1, count: 1 }): T[] =>
  all.filter((_, at) => at % count === index - 1);

export interface PlanRequest {
  names: string[];
  allLayers?: boolean;
  looks: NamedLook[];
  shard?: Shard;
  /** Throws for a look that the command cannot use, though it could be drawn. */
  checkLook?(look: FullLook): void;
}

export interface Plan {
  /** This shard's, by subject and then by look. */
  jobs: Job[];
  /** The kind that was chosen for globs, or for no names. Where looks differ in it, the first one's. */
  kind: Kind;
  /** Each look's folder inside the folder of pictures; empty for the nameless look. */
  folders: { lookName: string | undefined; folder: string; kind: Kind; format: Format }[];
  /** The `diskKey` of every shard's files. */
  files: Set<string>;
  /** Only a run without names can call a file obsolete, and only its first shard does. */
  answersForObsolete: boolean;
  /** The files that may hold more subjects, and could not be read. Only the first shard has them. */
  unread: Finding[];
}

/** Says which pictures a run makes, and refuses any that cannot be made as asked, in whichever shard. */
export function planJobs(store: AssetStore, request: PlanRequest): Plan {
  const { names, looks, allLayers, shard = { index: 1, count: 1 } } = request;
  const selections = selectKinds(
    store,
    names,
    looks.map(({ kind }) => kind),
    allLayers,
  );
  const unread = shard.index === 1 ? unreadIn(store, request) : [];
  const folders = looks.map(({ name, format }, at) => ({
    lookName: name,
    folder: name === undefined ? '' : lookFolder(name),
    kind: selections[at].kind,
    format,
  }));
  const wanted = selections.flatMap(({ subjects }, at) => subjects.map((subject) => ({ subject, at })));
  const bySubject = inNameOrder(groupBy(wanted, ({ subject }) => subjectKey(subject))).map((own) => {
    const keysOf = keysIn(store, own[0].subject);
    return own.map(({ subject, at }): Job => {
      const { lookName, folder, format } = folders[at];
      const draw = findStandIn(store, subject, looks[at].drawFor(subject.name, keysOf));
      const look = looks[at].lookFor(subject.name, keysOf, (draw ?? subject).kind);
      const stem = fileStem(subject.name);
      const path = folder ? `${folder}/${stem}` : look.sheet ? stemBesideManifest(stem) : stem;
      return { lookName, look, format, draw, file: path + formatOf(format).ending, ...subject };
    });
  });
  const all = bySubject.flat();
  checkLooks(store, all, request);
  if (shard.count > 1) refuseShards(store, all);
  return {
    jobs: shardOf(bySubject, shard).flat(),
    kind: folders[0].kind,
    folders,
    files: distinctFiles(all),
    answersForObsolete: names.length === 0 && shard.index === 1,
    unread,
  };
}

/** The paths of a plan's folders under a folder of pictures. */
export function foldersUnder(root: string, plan: Plan): string[] {
  return plan.folders.map(({ folder }) => join(root, folder));
}

function distinctFiles(jobs: Job[]): Set<string> {
  const owners = new Map<string, Job>();
  for (const job of jobs) {
    const key = diskKey(job.file);
    const other = owners.get(key);
    if (other) {
      const both = `The ${other.kind} ${other.name} and the ${job.kind} ${job.name}`;
      throw usageError(`${both} would share ${job.file}. Draw each --kind into a folder of its own.`);
    }
    owners.set(key, job);
  }
  return new Set(owners.keys());
}

/** Each distinct look is checked once for each kind. */
function checkLooks(store: AssetStore, jobs: Job[], request: PlanRequest): void {
  const checked = new Map(KINDS.map((kind) => [kind, new Set<FullLook>()]));
  const variesBySubject = new Set(jobs.map(({ look }) => look)).size > request.looks.length;
  for (const job of jobs) {
    const { name, lookName, look } = job;
    const { kind } = job.draw ?? job;
    if (checked.get(kind)?.has(look)) continue;
    checked.get(kind)?.add(look);
    const error = attempt(() => checkJob(store, job, request));
    if (!error) continue;
    const place = [lookName !== undefined && `look "${lookName}"`, variesBySubject && name].filter(Boolean).join(', ');
    throw place ? new TaRasterError(error.code, `${place}: ${error.message}`, { file: error.file }) : error;
  }
}

function checkJob(store: AssetStore, job: Job, request: PlanRequest): undefined {
  const { look, format, draw } = job;
  checkOutput((draw ?? job).kind, look, format);
  request.checkLook?.(look);
  // A mistyped product, pose or picture would otherwise fail each subject in turn.
  if (look.product) store.select([look.product], { kind: 'unit' });
  checkFilesOf(store, look);
}

export function checkFilesOf(store: AssetStore, { pose, ...unposed }: FullLook): void {
  if (pose) store.readPose(pose);
  for (const file of filesOfLook(unposed)) store.pictures.read(file, 'the picture');
}

function refuseShards(store: AssetStore, jobs: readonly Job[]): void {
  const isShared = (job: Job): boolean | undefined =>
    isUnitButton(job, job.format) &&
    orNothing(() => placesOf(store, job.name))?.some(({ path }) => !isOwnFile(job.name, path));
  if (jobs.some(isShared))
    throw usageError(
      "--shard cannot go with --format gaf here, since the units share their menus' files. Drop --shard.",
    );
}

/**
 * Gives a job's file as a folder spells it, which may be in another letter case. Some disks ignore case, so all are
 * treated as if they did. A file that is spelt as we would spell it wins.
 */
export function spellingIn(root: string, plan: Plan): (job: Job) => string {
  const files = plan.folders.flatMap(({ folder }) =>
    namesIn(join(root, folder)).map((name) => posix.join(folder, name)),
  );
  const present = new Set(files);
  const byKey = new Map(files.map((file) => [diskKey(file), file]));
  return ({ file }) => (present.has(file) ? file : (byKey.get(diskKey(file)) ?? file));
}

/** The patterns that pick no subject of any kind or layer. `known` are the names that the run has met. */
export function idlePatterns({ ready, options }: OpenSource, patterns: string[], known: string[]): string[] {
  const idleAmong = (names: string[]): string[] => patterns.filter((pattern) => !names.some(matcherOf(pattern)));
  if (idleAmong(known).length === 0) return [];
  // Listing a kind reads its files, whose faults are no findings of this run.
  const all = withStore(ready, options, (apart) => KINDS.flatMap((kind) => apart.list({ kind, allLayers: true })));
  return idleAmong([...known, ...all]);
}
