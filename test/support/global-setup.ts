import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { TestProject } from 'vitest/node';
import { buildKernel } from '../../scripts/kernel.js';

/** Gives each run a folder of its own, inside the checkout so that what is built there finds its dependencies. */
export default async function setup(project: TestProject) {
  await buildKernel();
  const builds = join(project.config.root, '.build');
  mkdirSync(builds, { recursive: true });
  const folder = mkdtempSync(join(builds, 'run-'));
  const clear = () => rmSync(folder, { recursive: true, force: true });
  project.provide('runFolder', folder);
  project.onTestsRerun(clear);
  return clear;
}

declare module 'vitest' {
  interface ProvidedContext {
    runFolder: string;
  }
}
