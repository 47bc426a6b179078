import { readdirSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { posix, sep } from 'node:path';
import { expect, test } from 'vitest';
import { projectPath } from './support/files.js';

/** From the top down. A folder imports only from those before it. Not every one need exist. */
const CORE = 'diagnostics formats model script raster game assets look views output analysis gltf'.split(' ');
const ON_NODE = 'host tools web cli'.split(' ');
const FOLDERS = [...CORE, ...ON_NODE];
const ENTRY_POINTS = ['library.ts', 'browser.ts', 'index.ts', 'vitest.ts'];

const sources = new Map(
  readdirSync(projectPath('src'), { recursive: true, encoding: 'utf8' })
    .filter((file) => /\.tsx?$/.test(file))
    .map((file) => [file.replaceAll(sep, '/'), readFileSync(projectPath('src', file), 'utf8')]),
);
const folderOf = (file: string) => file.split('/')[0];
const rankOf = (file: string) => [...FOLDERS, ...ENTRY_POINTS].indexOf(folderOf(file));

/** All that each file imports, types included: files of src/ by their paths, and packages by their names. */
const imports = new Map(
  [...sources].map(([file, text]) => [
    file,
    [...text.matchAll(/(?:\bfrom |\bimport |\bimport\()'([^']+)'/g)].map(([, name]) => {
      if (!name.startsWith('.')) return name;
      const stem = posix.join(posix.dirname(file), name).replace(/\.js$/, '');
      return [`${stem}.ts`, `${stem}.tsx`].find((path) => sources.has(path)) ?? stem;
    }),
  ]),
);
const importsWhere = (isWrong: (file: string, name: string) => boolean) =>
  [...imports].flatMap(([file, names]) =>
    names.filter((name) => isWrong(file, name)).map((name) => `${file}: ${name}`),
  );

test('src/ holds only these folders and the entry points', () => {
  const others = readdirSync(projectPath('src')).filter((name) => !FOLDERS.includes(name));
  expect(others.sort()).toEqual(ENTRY_POINTS.toSorted());
});

test('a folder imports only from those before it', () => {
  expect(imports.get('views/render.ts')).toContain('diagnostics/error.ts');
  const isUpward = (file: string, name: string) => sources.has(name) && rankOf(name) > rankOf(file);
  expect(
    importsWhere((file, name) => (name.startsWith('..') && name !== '../package.json') || isUpward(file, name)),
  ).toEqual([]);
});

test('no imports form a circle, even of types alone', () => {
  const circles: string[] = [];
  const seen = new Set<string>();
  function visit(file: string, path: string[]) {
    if (path.includes(file)) circles.push([...path.slice(path.indexOf(file)), file].join(' > '));
    if (seen.has(file)) return;
    seen.add(file);
    for (const name of new Set(imports.get(file))) visit(name, [...path, file]);
  }
  for (const file of sources.keys()) visit(file, []);
  expect(circles).toEqual([]);
});

test('nothing above host/ uses Node', () => {
  const isCore = (file: string) => CORE.includes(folderOf(file)) || file === 'browser.ts' || file === 'library.ts';
  const isOfNode = (name: string) => isBuiltin(name) || (sources.has(name) && !isCore(name));
  expect(importsWhere((file, name) => isCore(file) && isOfNode(name))).toEqual([]);
  const globals = /\b(Buffer|process|NodeJS)\.\w|: Buffer\b|\brequire\('|\b__(dir|file)name\b/;
  expect([...sources].filter(([file, text]) => isCore(file) && globals.test(text)).map(([file]) => file)).toEqual([]);
});

test("the tsconfig without Node's types leaves out no folder of the core", () => {
  const { exclude } = JSON.parse(readFileSync(projectPath('tsconfig.core.json'), 'utf8'));
  expect(exclude).toEqual(['raster/kernel', ...ON_NODE, 'index.ts', 'vitest.ts'].map((name) => `src/${name}`));
});

test('only cli/ prints or exits', () => {
  const prints = ([, text]: [string, string]) => /\bconsole\.|process\.(stdout|stderr|exit)/.test(text);
  expect(new Set([...sources].filter(prints).map(([file]) => folderOf(file)))).toEqual(new Set(['cli']));
});

test('the library exports no more than it promises to keep', async () => {
  const names = ['TaRasterError', 'compare', 'encodePng', 'openAssets', 'parse3do', 'render', 'renderFrames'];
  expect(Object.keys(await import('../src/browser.js')).sort()).toEqual(names);
  expect(Object.keys(await import('../src/index.js')).sort()).toEqual([...names, 'decodePng', 'readGltf'].sort());
});
