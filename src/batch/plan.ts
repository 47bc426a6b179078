import { join, posix } from 'node:path';
import type { AssetStore } from '../assets/store.js';
import { KINDS, type Kind, type LoadedSubject } from '../assets/subject.js';
import { attempt, TaRasterError, usageError } from '../diagnostics/error.js';
import { diskKey, fileStem, lookFolder, stemBesideManifest } from '../node/file-names.js';
import type { Job } from '../node/jobs.js';
import { namesIn } from '../node/write.js';
import { loadBackground } from '../render/background.js';
import type { FullLook } from '../render/look.js';
import { checkOutput, type Format } from '../render/output.js';
import { checkSubject } from '../render/render.js';
import { resolveLook } from '../render/settings.js';

/** A look of the config file, or the one nameless look of a run without any. */
export interface NamedLook {
  name: string | undefined;
  /** Subjects that are drawn alike should get the same object, which is then checked once. */
  lookFor(subjectName: string): FullLook;
}

/** Counted from 1. */
export interface Shard {
  index: number;
  count: number;
}

interface PlanRequest {
  names: string[];
  kind?: Kind;
  allLayers?: boolean;
  looks: NamedLook[];
  format: Format;
  shard?: Shard;
  /** Throws for a look that the command cannot use, though it could be drawn. */
  checkLook?(look: FullLook): void;
}

export interface Plan {
  /** This shard's, by subject and then by look. */
  jobs: Job[];
  /** The kind that was chosen for globs, or for no names. */
  kind: Kind;
  /** Each look's folder inside the folder of pictures; empty for the nameless look. */
  folders: { lookName: string | undefined; folder: string }[];
  /** The `diskKey` of every shard's files. */
  files: Set<string>;
  /** Only a run without names can call a file obsolete, and only its first shard does. */
  answersForObsolete: boolean;
}

/** Says which pictures a run makes, and refuses any that cannot be made as asked, in whichever shard. */
export function planJobs(store: AssetStore, request: PlanRequest): Plan {
  const { names, looks, format, shard = { index: 1, count: 1 } } = request;
  const { subjects, kind } = store.select(names, { kind: request.kind, allLayers: request.allLayers });
  const folders = looks.map(({ name }) => ({ lookName: name, folder: name === undefined ? '' : lookFolder(name) }));
  const all = subjects.flatMap((subject) =>
    folders.map(({ lookName, folder }, at): Job => {
      const look = looks[at].lookFor(subject.name);
      const stem = fileStem(subject.name);
      const path = folder ? `${folder}/${stem}` : look.sheet ? stemBesideManifest(stem) : stem;
      return { name: subject.name, kind: subject.kind, lookName, look, file: `${path}.${format}` };
    }),
  );
  checkLooks(store, all, request);
  return {
    jobs: all.filter((_, at) => Math.floor(at / looks.length) % shard.count === shard.index - 1),
    kind,
    folders,
    files: distinctFiles(all),
    answersForObsolete: names.length === 0 && shard.index === 1,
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

/** Each distinct look is checked once for each kind, on the first subject that loads. */
function checkLooks(store: AssetStore, jobs: Job[], request: PlanRequest): void {
  const checked = new Map(KINDS.map((kind) => [kind, new Set<FullLook>()]));
  const variesBySubject = new Set(jobs.map(({ look }) => look)).size > request.looks.length;
  for (const { name, kind, lookName, look } of jobs) {
    if (checked.get(kind)?.has(look)) continue;
    const subject = loadIfSound(store, name, kind);
    if (subject) checked.get(kind)?.add(look);
    const error = attempt(() => checkLook(store, look, request, subject));
    if (!error) continue;
    const place = [lookName !== undefined && `look "${lookName}"`, variesBySubject && name].filter(Boolean).join(', ');
    throw place ? new TaRasterError(error.code, `${place}: ${error.message}`, { file: error.file }) : error;
  }
}

function loadIfSound(store: AssetStore, name: string, kind: Kind): LoadedSubject | undefined {
  try {
    return store.load(name, { kind });
  } catch {
    // Its own job will report this, without stopping the others.
    return undefined;
  }
}

function checkLook(store: AssetStore, look: FullLook, request: PlanRequest, subject?: LoadedSubject): undefined {
  checkOutput(look, request.format);
  request.checkLook?.(look);
  const settings = resolveLook(look);
  if (subject) checkSubject(subject, settings);
  // A mistyped product, pose or background would otherwise fail each subject in turn.
  if (settings.product) store.select([settings.product], { kind: 'unit' });
  if (settings.given.pose) store.poses.read(settings.given.pose);
  if (settings.background) loadBackground(settings.background, store);
}

/**
 * The plan's files that a folder holds in another letter case, each with its spelling there. Some disks ignore case,
 * so all are treated as if they did. A file that is spelt as we would spell it wins.
 */
export function spellingsIn(root: string, plan: Plan): Map<string, string> {
  const files = plan.folders.flatMap(({ folder }) =>
    namesIn(join(root, folder)).map((name) => posix.join(folder, name)),
  );
  const present = new Set(files);
  const byKey = new Map(files.map((file) => [diskKey(file), file]));
  const spellings = new Map<string, string>();
  for (const { file } of plan.jobs) {
    const spelling = present.has(file) ? undefined : byKey.get(diskKey(file));
    if (spelling !== undefined) spellings.set(file, spelling);
  }
  return spellings;
}
