import { join, resolve } from 'node:path';
import { test } from 'vitest';

const root = process.env.TA_RASTER_CORPUS;

/** A path inside the corpus of real game files, which is read in place and never copied. */
export const corpusPath = (...parts: string[]) => join(resolve(root ?? '.'), ...parts);

/** A test that needs the corpus. Without it, the test shows as skipped and says why. */
export function corpusTest(name: string, body: () => unknown, timeout?: number) {
  test(
    name,
    async ({ skip }) => {
      skip(!root, 'TA_RASTER_CORPUS does not name a folder of real game files');
      await body();
    },
    timeout,
  );
}
