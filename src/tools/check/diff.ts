import { basename, join, posix } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { TaRasterError } from '../../diagnostics/error.js';
import { tracked } from '../../diagnostics/progress.js';
import { diskKey } from '../../host/file-names.js';
import { namesIn, readFile } from '../../host/io.js';
import { isFolder, realPath } from '../../host/places.js';
import type { RunControl } from '../../host/workers.js';
import { judge, picturesOf, readSide } from './judge.js';
import { type CheckResult, type Compared, type Evidence, pictureResult } from './result.js';

/** Each file is read once, since it may be a pipe. If either cannot be, nothing was compared, and this throws. */
export function diffFiles(expected: string, actual: string, maxPixels: number): Compared {
  const [a, b] = [expected, actual].map((file) => readSide(file, readFile(file)));
  for (const side of [a, b]) if (side instanceof TaRasterError) throw side;
  const evidence = judge(a, b, { mode: 'foreign', maxPixels });
  return { results: [resultOf(basename(expected), evidence)], evidenceOf: () => evidence };
}

export async function diffFolders(
  expected: string,
  actual: string,
  maxPixels: number,
  control: RunControl,
): Promise<Compared> {
  const pairs = new Map(pairPictures(expected, actual).map((pair) => [pair.file, pair]));
  if (pairs.size === 0)
    throw new TaRasterError(
      'not-found',
      `Neither ${expected} nor ${actual} holds a PNG, so nothing was compared. Check the paths.`,
    );
  const judged = (file: string): Evidence => judgePair(expected, actual, pairs.get(file) as Pair, maxPixels);
  const results: CheckResult[] = [];
  for (const file of tracked('pictures', [...pairs.keys()])) {
    results.push(resultOf(file, judged(file)));
    await nextTurn();
    control.signal?.throwIfAborted();
  }
  return { results, evidenceOf: ({ file }) => judged(file) };
}

function resultOf(file: string, evidence: Evidence): CheckResult {
  return { name: file.replace(/\.png$/i, ''), look: null, file, ...pictureResult(evidence) };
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

function judgePair(expectedRoot: string, actualRoot: string, pair: Pair, maxPixels: number): Evidence {
  const expected = pair.expected === undefined ? undefined : readSide(join(expectedRoot, pair.expected));
  const actual = pair.actual === undefined ? undefined : readSide(join(actualRoot, pair.actual));
  if (expected && actual) return judge(expected, actual, { mode: 'foreign', maxPixels });
  const [root, other] = expected ? [expectedRoot, actualRoot] : [actualRoot, expectedRoot];
  const message = `${join(root, pair.file)} has no counterpart in ${other}.`;
  return { ...picturesOf(expected, actual), status: expected ? 'obsolete' : 'new', message };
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
