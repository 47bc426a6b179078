import { readFileSync } from 'node:fs';
import { basename, join, posix } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { attempt, TaRasterError } from '../../diagnostics/error.js';
import { tracked } from '../../diagnostics/progress.js';
import { readPngBands } from '../../formats/png-parts.js';
import { diskKey } from '../../host/file-names.js';
import { readGolden } from '../../host/goldens.js';
import { withFile } from '../../host/io.js';
import { isFolder, realPath } from '../../host/places.js';
import { namesIn } from '../../host/read.js';
import type { RunControl } from '../../host/workers.js';
import { judgeLarge, readLarge } from './large.js';
import { type CheckResult, type Judgement, judge, type PictureOrError, pictureOf, pictureResult } from './result.js';

export interface Diff {
  results: CheckResult[];
  evidenceOf(result: CheckResult): Judgement;
}

/** Each file is read once, since it may be a pipe. If either cannot be, nothing was compared, and this throws. */
export function diffFiles(expected: string, actual: string, maxPixels: number): Diff {
  const [a, b] = [expected, actual].map((file) => ({ file, bytes: withFile('read', file, () => readFileSync(file)) }));
  const pictures = [a, b].map(({ file, bytes }) => attempt(() => readGolden(file, bytes)));
  const unreadable = pictures.find((picture) => picture instanceof TaRasterError && !isTooLarge(picture));
  if (unreadable) throw unreadable;
  const options = { mode: 'foreign', maxPixels } as const;
  const judgement = pictures.some(isTooLarge)
    ? judgeLarge(readPngBands(a.bytes, a.file), readPngBands(b.bytes, b.file), options)
    : judge(pictures[0], pictures[1], options);
  return { results: [resultOf(basename(expected), judgement)], evidenceOf: () => judgement };
}

const isTooLarge = (read: PictureOrError): boolean => read instanceof TaRasterError && read.code === 'limit';

export async function diffFolders(
  expected: string,
  actual: string,
  maxPixels: number,
  control: RunControl,
): Promise<Diff> {
  const pairs = new Map(pairPictures(expected, actual).map((pair) => [pair.file, pair]));
  if (pairs.size === 0)
    throw new TaRasterError(
      'not-found',
      `Neither ${expected} nor ${actual} holds a PNG, so nothing was compared. Check the paths.`,
    );
  const judged = (file: string): Judgement => judgePair(expected, actual, pairs.get(file) as Pair, maxPixels);
  const results: CheckResult[] = [];
  for (const file of tracked('pictures', [...pairs.keys()])) {
    results.push(resultOf(file, judged(file)));
    await nextTurn();
    control.signal?.throwIfAborted();
  }
  return { results, evidenceOf: ({ file }) => judged(file) };
}

function resultOf(file: string, judgement: Judgement): CheckResult {
  return { name: file.replace(/\.png$/i, ''), look: null, file, ...pictureResult(judgement) };
}

/** A picture's path in each of two folders, with forward slashes. One may be absent. */
interface Pair {
  /** The first folder's path, or else the second's. */
  file: string;
  expected?: string;
  actual?: string;
}

/** Pairs the PNGs of two folders and their subfolders by name, in any letter case. */
function pairPictures(expectedRoot: string, actualRoot: string): Pair[] {
  const expected = picturesUnder(expectedRoot, actualRoot);
  const unpaired = new Set(picturesUnder(actualRoot, expectedRoot));
  // Names that agree to the letter go first, since a folder may hold both "a.png" and "A.png".
  const pairs = expected.map(
    (file): Pair => ({ file, expected: file, actual: unpaired.delete(file) ? file : undefined }),
  );
  const byKey = new Map([...unpaired].map((file) => [diskKey(file), file]));
  for (const pair of pairs) {
    const twin = pair.actual === undefined ? byKey.get(diskKey(pair.file)) : undefined;
    if (twin !== undefined && unpaired.delete(twin)) pair.actual = twin;
  }
  const all = [...pairs, ...[...unpaired].map((file) => ({ file, actual: file }))];
  return all.sort((a, b) => (a.file.toLowerCase() < b.file.toLowerCase() ? -1 : 1));
}

function judgePair(expectedRoot: string, actualRoot: string, pair: Pair, maxPixels: number): Judgement {
  const read = (root: string, file: string): PictureOrError => attempt(() => readGolden(join(root, file)));
  const { file, expected, actual } = pair;
  if (expected === undefined) {
    const message = `${join(actualRoot, file)} has no counterpart in ${expectedRoot}.`;
    return { status: 'new', message, actual: pictureOf(read(actualRoot, file)) };
  }
  if (actual === undefined) {
    const message = `${join(expectedRoot, file)} has no counterpart in ${actualRoot}.`;
    return { status: 'obsolete', message, expected: pictureOf(read(expectedRoot, file)) };
  }
  const options = { mode: 'foreign', maxPixels } as const;
  const pictures = [read(expectedRoot, expected), read(actualRoot, actual)] as const;
  if (!pictures.some(isTooLarge)) return judge(...pictures, options);
  return judgeLarge(readLarge(join(expectedRoot, expected)), readLarge(join(actualRoot, actual)), options);
}

/** Leaves out what is hidden, links that lead back up, and the `other` folder if it lies inside. */
function picturesUnder(root: string, other: string): string[] {
  function walk(folder: string, barred: string[]): string[] {
    const here = [...barred, realPath(join(root, folder))];
    return namesIn(join(root, folder)).flatMap((name) => {
      const file = posix.join(folder, name);
      if (name.startsWith('.')) return [];
      const path = join(root, file);
      if (!isFolder(path)) return /\.png$/i.test(name) ? file : [];
      return here.includes(realPath(path)) ? [] : walk(file, here);
    });
  }
  return walk('', [realPath(other)]);
}
