// A folder of pictures: saving a plan's jobs into it, and finding and removing what is obsolete.

import { join, posix } from 'node:path';
import type { Kind } from '../../assets/kinds.js';
import type { AssetStore } from '../../assets/store.js';
import { attempt, TaRasterError } from '../../diagnostics/error.js';
import { diskKey, fileStem, stemBesideManifest } from '../../host/file-names.js';
import type { Inputs } from '../../host/inputs.js';
import { entryAt, namesIn, readIfPresent, readPlainFile } from '../../host/io.js';
import { type Failure, failureOf, type Job, type OpenSource } from '../../host/jobs.js';
import { isWithin, pathIn } from '../../host/places.js';
import { refuseRemovingMost, remove, type SaveOptions, type Saving } from '../../host/save.js';
import { type RunControl, runJobs } from '../../host/workers.js';
import { makeFolder, removeTemporaries } from '../../host/write.js';
import { formatOf } from '../../output/formats.js';
import { type Mark, markOf } from '../../output/seal.js';
import { foldersUnder, type Plan } from './plan.js';
import { atlasPath, type FolderOptions, isOfOtherKind, isOldAtlas, outputsOf, SAVE } from './save.js';

/** Why a picture may not be removed. */
export type Reprieve =
  /** ta-raster did not write it as the picture of a subject. */
  | 'foreign'
  | 'changed'
  /** It is from before seals, so it may have been changed. */
  | 'unsealed'
  /** Someone copied or renamed it. */
  | 'renamed'
  /** Its subject is still there, though this run does not draw it. */
  | 'exists'
  | 'input'
  /** Its subject may be in a file that could not be read. */
  | 'unread';

/** A picture that no subject of the run answers for. */
export interface Obsolete {
  name: string;
  kind: Kind;
  lookName: string | undefined;
  /** Relative to the folder of pictures, with forward slashes. */
  file: string;
  reprieve: Reprieve | undefined;
}

interface Search {
  store: AssetStore;
  inputs: Inputs;
  /** Whether a picture with our mark and its subject's name counts as ours, though it has no seal. */
  trustsMark: boolean;
}

export function findObsolete(root: string, plan: Plan, { store, inputs, trustsMark }: Search): Obsolete[] {
  if (!plan.answersForObsolete) return [];
  // Asked first: listing the lower layers reads files that have no bearing on the source's subjects.
  const allRead = store.unreadFiles.length === 0;

  return plan.folders.flatMap(({ lookName, folder, kind, format }) => {
    const entries = new Set(namesIn(join(root, folder)));
    const { ending } = formatOf(format);
    let subjects: Set<string> | undefined;

    function reprieveOf(file: string, { state, subject }: Mark): Reprieve | undefined {
      const path = join(root, file);
      if (state === 'foreign' || !subject || !entryAt(path)?.isFile() || !isWithin(path, root)) return 'foreign';
      const name = subject.slice(`${kind}/`.length);
      if (!isNamedAfter(name, ending, posix.basename(file), entries)) return 'renamed';
      subjects ??= new Set(store.list({ kind, allLayers: true }));
      if (subjects.has(name)) return 'exists';
      if (inputs.at(path) !== undefined) return 'input';
      if (state === 'changed' || (state === 'unsealed' && !trustsMark)) return state;
      return allRead ? undefined : 'unread';
    }

    return [...entries].flatMap((entry) => {
      const file = posix.join(folder, entry);
      // No picture of ours is hidden, while macOS leaves a "._" file beside each that it copies.
      if (entry.startsWith('.') || !entry.toLowerCase().endsWith(ending) || plan.files.has(diskKey(file))) return [];
      const bytes = attempt(() => readIfPresent(join(root, file)));
      if (!bytes) return [];
      const mark: Mark = bytes instanceof TaRasterError ? { state: 'foreign' } : markOf(bytes);
      if (isOfOtherKind(mark.subject, kind)) return [];
      return { name: entry.slice(0, -ending.length), kind, lookName, file, reprieve: reprieveOf(file, mark) };
    });
  });
}

/** Whether we would write this subject's picture to this entry. Another letter case counts unless ours is there too. */
function isNamedAfter(subjectName: string, ending: string, entry: string, siblings: Set<string>): boolean {
  const stem = fileStem(subjectName);
  return [stem + ending, stemBesideManifest(stem) + ending].some(
    (ours) => entry === ours || (diskKey(entry) === diskKey(ours) && !siblings.has(ours)),
  );
}

export interface FolderUpdate extends Omit<FolderOptions, keyof SaveOptions> {
  jobs: Job[];
  /** What the caller will remove afterwards, but for the reprieved. */
  obsolete: Obsolete[];
  inputs: Inputs;
  saving: Saving;
}

/** Draws jobs into a plan's folders, unless that would overwrite an input, or go with the removal of most pictures. */
export async function saveJobs(source: OpenSource, plan: Plan, update: FolderUpdate, control: RunControl) {
  const {
    jobs,
    obsolete,
    inputs,
    saving: { changes, ...saveOptions },
    ...rest
  } = update;
  const options = { ...rest, ...saveOptions };
  inputs.refuse(outputsOf(options.folder, jobs));
  refuseEmptying(options.folder, plan, obsolete, options);
  const folders = options.dryRun ? [] : foldersUnder(options.folder, plan);
  if (!options.areGoldens) folders.forEach(makeFolder);
  folders.forEach(removeTemporaries);
  const done = await runJobs(source, { task: SAVE, options, jobs, folders }, control);
  for (const { outcome } of done.results) changes.push(...(outcome?.changes ?? []));
  return done;
}

/** Stops a run that would remove most of the pictures in one of its folders. */
function refuseEmptying(root: string, plan: Plan, obsolete: Obsolete[], options: SaveOptions): void {
  for (const { lookName, folder } of plan.folders) {
    const doomed = obsolete.filter((each) => each.lookName === lookName && !each.reprieve).map(({ name }) => name);
    const staying = namesIn(join(root, folder)).filter((name) => plan.files.has(diskKey(posix.join(folder, name))));
    refuseRemovingMost(doomed, doomed.length + staying.length, `pictures in ${join(root, folder)}`, options);
  }
}

/** Removes a picture, and its atlas if that is as we wrote it. `removed` has their paths, given like `file`. */
export function removePicture(root: string, file: string, saving: Saving): { removed: string[]; failure?: Failure } {
  const path = join(root, file);
  const changes = attempt(() => {
    const atlas = readPlainFile(atlasPath(path));
    const isOurs = atlas && (markOf(atlas).state === 'sealed' ? describes(atlas, file) : isOldAtlas(atlas, path));
    return (isOurs ? [atlasPath(path), path] : [path]).map((each) => remove(each, saving));
  });
  if (changes instanceof TaRasterError) return { removed: [], failure: failureOf(changes) };
  saving.changes.push(...changes);
  return { removed: changes.map((change) => pathIn(root, change.file)) };
}

const describes = (atlas: Buffer, file: string): boolean =>
  atlas.includes(`"image": ${JSON.stringify(posix.basename(file))}`);
