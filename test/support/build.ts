import { cpSync, existsSync, mkdtempSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { inject } from 'vitest';
import { projectPath } from './files.js';

/** A new folder with the bundled package, which lasts for the run. A test may add to it or damage it. */
export async function copyOfBundle() {
  const bundled = await sharedBundle();
  const folder = mkdtempSync(`${bundled}-copy-`);
  cpSync(bundled, folder, { recursive: true });
  return folder;
}

const imported = new Map<string, Promise<unknown>>();

/**
 * What a module exports, whose text imports from src/. It is bundled into a copy of the package, since only there does
 * our code find its worker and its pages' scripts and styles.
 */
export function importBesideBundle<Module>(contents: string) {
  async function load() {
    const outfile = join(await copyOfBundle(), 'for-tests.js');
    const stdin = { contents, resolveDir: projectPath('src') };
    await build({ stdin, outfile, bundle: true, format: 'esm', platform: 'node', packages: 'external' });
    return import(pathToFileURL(outfile).href);
  }
  if (!imported.has(contents)) imported.set(contents, load());
  return imported.get(contents) as Promise<Module>;
}

/** Not to be changed. The first test file that asks makes it, so a run that needs no bundle pays nothing. */
export async function sharedBundle() {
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
