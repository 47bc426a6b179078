import { cpSync, existsSync, mkdtempSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { inject } from 'vitest';

/** A new folder with the bundled package, which lasts for the run. A test may add to it or damage it. */
export async function copyOfBundle() {
  const bundled = await sharedBundle();
  const folder = mkdtempSync(`${bundled}-copy-`);
  cpSync(bundled, folder, { recursive: true });
  return folder;
}

/** The first test file that asks makes it, so a run that needs no bundle pays nothing. */
async function sharedBundle() {
  const folder = join(inject('runFolder'), 'dist');
  if (existsSync(folder)) return folder;
  const { bundle } = await import('../../scripts/bundle.js');
  const draft = `${folder}-${process.env.VITEST_POOL_ID}`;
  await bundle(draft);
  try {
    renameSync(draft, folder);
  } catch (error) {
    // Another worker may have finished first.
    if (!existsSync(folder)) throw error;
  }
  return folder;
}
