import { join, posix } from 'node:path';
import type { AssetStore } from '../../assets/store.js';
import type { Kind } from '../../assets/subject.js';
import { attempt, TaRasterError } from '../../diagnostics/error.js';
import { type PngText, SOFTWARE } from '../../formats/png.js';
import { diskKey, fileStem, stemBesideManifest } from '../../host/file-names.js';
import type { Inputs } from '../../host/inputs.js';
import { namesIn, readIfPresent } from '../../host/read.js';
import { removeFile } from '../../host/write.js';
import { endingOf, type Format } from '../../render/output.js';
import type { Plan } from './plan.js';
import { atlasPath, hasAtlas, isOfOtherKind, markOf } from './save.js';

/** Why a picture may not be removed. */
export type Obstacle =
  /** ta-raster did not write it as the picture of a subject. */
  | 'foreign'
  /** Someone copied or renamed it. */
  | 'renamed'
  /** Its subject is still there, though this run does not draw it. */
  | 'exists'
  | 'input'
  /** Its subject may be in a file that could not be read. */
  | 'unread';

/** A PNG or button that no subject of the run answers for. */
export interface Obsolete {
  name: string;
  kind: Kind;
  lookName: string | undefined;
  /** Relative to the folder of pictures, with forward slashes. */
  file: string;
  obstacle: Obstacle | undefined;
}

export function findObsolete(root: string, plan: Plan, store: AssetStore, inputs: Inputs): Obsolete[] {
  if (!plan.answersForObsolete) return [];
  // Asked first: listing the lower layers reads files that have no bearing on the source's subjects.
  const allRead = store.unreadFiles.length === 0;

  return plan.folders.filter(canPrune).flatMap(({ lookName, folder, kind, format }) => {
    const entries = new Set(namesIn(join(root, folder)));
    const ending = endingOf(format);
    let subjects: Set<string> | undefined;

    function obstacleTo(file: string, { subject, software }: PngText): Obstacle | undefined {
      if (software !== SOFTWARE || subject === undefined) return 'foreign';
      const name = subject.slice(`${kind}/`.length);
      if (!isNamedAfter(name, ending, posix.basename(file), entries)) return 'renamed';
      subjects ??= new Set(store.list({ kind, allLayers: true }));
      if (subjects.has(name)) return 'exists';
      if (inputs.at(join(root, file)) !== undefined) return 'input';
      return allRead ? undefined : 'unread';
    }

    return [...entries].flatMap((entry) => {
      const file = posix.join(folder, entry);
      // No picture of ours is hidden, while macOS leaves a "._" file beside each that it copies.
      if (entry.startsWith('.') || !entry.toLowerCase().endsWith(ending) || plan.files.has(diskKey(file))) return [];
      const bytes = attempt(() => readIfPresent(join(root, file)));
      if (!bytes) return [];
      const mark = bytes instanceof TaRasterError ? {} : markOf(bytes);
      if (isOfOtherKind(mark.subject, kind)) return [];
      return { name: entry.slice(0, -ending.length), kind, lookName, file, obstacle: obstacleTo(file, mark) };
    });
  });
}

/** Only these formats record that we wrote a file. */
export const canPrune = ({ format }: { format: Format }): boolean => format === 'png' || format === 'gaf';

/** Whether we would write this subject's picture to this entry. Another letter case counts unless ours is there too. */
function isNamedAfter(subjectName: string, ending: string, entry: string, siblings: Set<string>): boolean {
  const stem = fileStem(subjectName);
  return [stem + ending, stemBesideManifest(stem) + ending].some(
    (ours) => entry === ours || (diskKey(entry) === diskKey(ours) && !siblings.has(ours)),
  );
}

/** Removes a picture, and its atlas if it is a sheet. `removed` gets each file as it goes, since the next may fail. */
export function removePicture(root: string, file: string, removed: string[]): void {
  for (const each of hasAtlas(join(root, file)) ? [atlasPath(file), file] : [file]) {
    removeFile(join(root, each));
    removed.push(each);
  }
}
