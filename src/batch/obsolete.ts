import { rmSync } from 'node:fs';
import { join, posix } from 'node:path';
import { readPngText, SOFTWARE } from '../formats/png.js';
import { attempt, TaRasterError } from '../problems/error.js';
import { withFile } from '../problems/io.js';
import { atlasPath, hasAtlas } from './atlas-file.js';
import { diskKey } from './file-names.js';
import type { Plan } from './plan.js';
import { isOfOtherKind } from './save.js';
import { namesIn, readIfPresent } from './write-whole.js';

/** A PNG that no subject answers for. */
export interface Obsolete {
  name: string;
  lookName: string | undefined;
  /** Relative to the folder of pictures, with forward slashes. */
  file: string;
  /** Whether ta-raster wrote it. No other file may be removed. */
  ours: boolean;
}

export function findObsolete(root: string, plan: Plan): Obsolete[] {
  if (!plan.answersForObsolete) return [];
  return plan.folders.flatMap(({ lookName, folder }) =>
    namesIn(join(root, folder)).flatMap((entry) => {
      const file = posix.join(folder, entry);
      // No picture of ours is hidden, while macOS leaves a "._" file beside each that it copies.
      if (!/^[^.].*\.png$/is.test(entry) || plan.files.has(diskKey(file))) return [];
      const bytes = attempt(() => readIfPresent(join(root, file)));
      if (!bytes) return [];
      const { subject, software } = bytes instanceof TaRasterError ? NO_TEXT : readPngText(bytes);
      if (isOfOtherKind(subject, plan.kind)) return [];
      return { name: entry.slice(0, -'.png'.length), lookName, file, ours: software === SOFTWARE };
    }),
  );
}

const NO_TEXT: ReturnType<typeof readPngText> = {};

/** Removes a picture, and its atlas if it is a sheet. */
export function removePicture(path: string): void {
  for (const file of hasAtlas(path) ? [atlasPath(path), path] : [path])
    withFile('remove', file, () => rmSync(file, { force: true }));
}
