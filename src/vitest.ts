import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isCI } from 'std-env';
import { expect } from 'vitest';
import { type CompareOptions, checkMaxPixels, compare, type Verdict } from './analysis/compare/compare.js';
import { attempt, TaRasterError, usageError } from './diagnostics/error.js';
import { checkPicture, type Picture } from './formats/picture.js';
import { readPlainFile } from './host/io.js';
import { readGolden } from './host/read-picture.js';
import { isKept, type Owner, ownerBySeal, remove, save } from './host/save.js';
import { sealedStill } from './output/formats.js';
import { markOf } from './output/seal.js';
// The bare import stays in the declarations, where vitest's types must be loaded before they are extended.
import 'vitest';

// The type parameters of vitest's own Assertion differ between its versions. It extends Chai's, which has none.
declare global {
  namespace Chai {
    interface Assertion {
      /**
       * Compares a picture with the PNG at `path`, which is relative to the test file. Like a snapshot, a missing
       * golden is written, and `vitest -u` rewrites one that fails; in CI nothing is. A picture that fails is kept
       * beside its golden as `<name>.actual.png`.
       */
      toMatchGolden(path: string | URL, options?: CompareOptions): void;
    }
  }
}

/** What we use of vitest's matcher state. Older versions have only the private update flag, and no `task`. */
interface TestState {
  isNot: boolean;
  testPath?: string;
  snapshotState?: { snapshotUpdateState?: string; _updateSnapshot?: string };
  task?: { context: { annotate(message: string): unknown } };
}

expect.extend({
  toMatchGolden(picture: Picture, path: string | URL, options?: CompareOptions) {
    const failure = matchGolden(this as unknown as TestState, picture, path, options?.maxPixels ?? 0);
    return { pass: failure === undefined, message: () => failure ?? '' };
  },
});

/** Returns the failure's message, if it is one. */
function matchGolden(state: TestState, picture: Picture, path: string | URL, maxPixels: number): string | undefined {
  if (state.isNot) throw usageError('toMatchGolden cannot follow .not. To expect a difference, use compare().');
  checkPicture(picture);
  checkMaxPixels(maxPixels);
  const golden = goldenPath(path, state.testPath);
  const kept = `${golden.replace(/\.png$/i, '')}.actual.png`;
  const isNew = !existsSync(golden);
  const verdict = isNew ? failed(`${golden}: there is no such golden yet.`) : judge(golden, picture, maxPixels);
  const contents = sealedStill(picture);
  if (!verdict.same && !mayWrite(state, isNew)) {
    const changes = attempt(() => save([{ file: kept, contents }], {}));
    const accept = isCI ? 'run vitest -u on your own machine: CI never writes a golden' : 'run vitest -u';
    const review =
      changes instanceof TaRasterError
        ? changes.message
        : changes.some(isKept)
          ? notOurs(kept)
          : `The new picture is ${kept}.`;
    return `${verdict.message}\n${review}\nTo accept it, ${accept}.`;
  }
  if (!verdict.same) {
    const ownerOf = (existing: Uint8Array): Owner => {
      const mark = markOf(existing);
      return mark.state === 'unsealed' && mark.subject === picture.subject ? 'ours' : ownerBySeal(mark);
    };
    if (save([{ file: golden, contents, ownerOf }], {}).some(isKept)) return `${verdict.message}\n${notOurs(golden)}`;
  } else if (verdict.pixels > 0) state.task?.context.annotate(verdict.message);
  const failedBefore = readPlainFile(kept);
  if (failedBefore && markOf(failedBefore).state === 'sealed') remove(kept, {});
  return undefined;
}

const notOurs = (file: string): string =>
  `${file} is kept, since it is not as ta-raster wrote it. To have the new picture there, remove it.`;

function goldenPath(path: string | URL, testPath: string | undefined): string {
  const name = path instanceof URL ? path.href : path;
  if (typeof name !== 'string' || name === '' || (path instanceof URL && path.protocol !== 'file:')) {
    throw usageError("toMatchGolden takes the golden's path or file URL, as in toMatchGolden('golden/armcom.png').");
  }
  return name.startsWith('file:') ? fileURLToPath(name) : resolve(testPath ? dirname(testPath) : '.', name);
}

function judge(golden: string, picture: Picture, maxPixels: number): Verdict {
  const expected = attempt(() => readGolden(golden));
  if (expected instanceof TaRasterError) return failed(expected.message);
  const verdict = compare(expected, picture, { maxPixels });
  return { ...verdict, message: `${golden}: ${verdict.message}` };
}

const failed = (message: string): Verdict => ({ same: false, pixels: 0, message });

function mayWrite({ snapshotState }: TestState, isNew: boolean): boolean {
  const update = snapshotState?.snapshotUpdateState ?? snapshotState?._updateSnapshot;
  return !isCI && (update === 'all' || (update === 'new' && isNew));
}
