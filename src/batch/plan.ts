import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Library } from '../assets/assets.js';
import type { Kind } from '../assets/subject.js';
import { readPng } from '../formats/png.js';
import { attempt, TaRasterError, usageError } from '../problems/error.js';
import { withFile } from '../problems/io.js';
import type { FullLook } from '../render/look.js';
import { readOptions } from '../render/options.js';
import { checkOutput, type Format } from '../render/output.js';
import { diskKey, fileStem, lookFolder, stemBesideManifest } from './file-names.js';
import type { Job } from './job.js';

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

export interface PlanRequest {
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
export function planJobs(library: Library, request: PlanRequest): Plan {
  const { names, looks, format, shard = { index: 1, count: 1 } } = request;
  const { subjects, kind } = library.select(names, { kind: request.kind, allLayers: request.allLayers });
  const folders = looks.map(({ name }) => ({ lookName: name, folder: name === undefined ? '' : lookFolder(name) }));
  const stemOf = stemsIn(library);
  const all = subjects.flatMap((subject) =>
    folders.map(({ lookName, folder }, at): Job => {
      const look = looks[at].lookFor(subject.name);
      const stem = stemOf(subject);
      const path = folder ? `${folder}/${stem}` : look.sheet ? stemBesideManifest(stem) : stem;
      return { name: subject.name, kind: subject.kind, lookName, look, file: `${path}.${format}` };
    }),
  );
  checkLooks(library, all, request);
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

/** Twins are sought in every layer, so that a file's name does not depend on what else was selected. */
export function stemsIn(library: Library): (subject: { name: string; kind: Kind }) => string {
  const counts: Partial<Record<Kind, Map<string, number>>> = {};
  return ({ name, kind }) =>
    fileStem(name, () => {
      counts[kind] ??= countKeys(library.list({ kind, allLayers: true }));
      return (counts[kind].get(diskKey(name)) ?? 0) > 1;
    });
}

function countKeys(names: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const key of names.map(diskKey)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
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

function checkLooks(library: Library, jobs: Job[], request: PlanRequest): void {
  const firstUsers = new Map<FullLook, Job>();
  for (const job of jobs) if (!firstUsers.has(job.look)) firstUsers.set(job.look, job);
  const variesBySubject = firstUsers.size > request.looks.length;
  for (const [look, { name, lookName }] of firstUsers) {
    const error = attempt(() => checkLook(library, look, request));
    if (!error) continue;
    const place = [lookName !== undefined && `look "${lookName}"`, variesBySubject && name].filter(Boolean).join(', ');
    throw place ? new TaRasterError(error.code, `${place}: ${error.message}`, { file: error.file }) : error;
  }
}

// A mistyped background or product would otherwise fail each subject in turn.
function checkLook(library: Library, look: FullLook, request: PlanRequest): undefined {
  checkOutput(look, request.format);
  request.checkLook?.(look);
  const { background, product } = readOptions(look);
  if (product) library.select([product], { kind: 'unit' });
  if (background && 'file' in background) {
    const { file } = background;
    readPng(
      withFile('read', file, () => readFileSync(file)),
      file,
    );
  }
}
