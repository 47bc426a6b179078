import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { copyOfBundle } from './support/build.js';
import { projectPath } from './support/files.js';

test('each bundle carries the licences of the packages in it, and of no others', async () => {
  const folder = await copyOfBundle();
  const read = (file: string) => readFileSync(join(folder, file), 'utf8');
  const packagesIn = (file: string) => [...read(file).matchAll(/This file contains (\S+)/g)].map(([, name]) => name);
  expect(packagesIn('pages/gallery.js')).toEqual(['preact']);
  expect(packagesIn('main.cjs')).toEqual(expect.arrayContaining(['@exodus/bytes', 'commander', 'yoctocolors']));
  expect(packagesIn('cli.cjs')).toEqual([]);
  expect(packagesIn('browser.js')).toEqual(expect.arrayContaining(['@exodus/bytes', 'fflate', 'gifenc']));
  expect(read('pages/gallery.js')).toContain(readFileSync(projectPath('node_modules/preact/LICENSE'), 'utf8').trim());
});
