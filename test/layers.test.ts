import { readdirSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { posix, sep } from 'node:path';
import { expect, test } from 'vitest';
import { projectPath } from './support/files.js';

const FOLDERS = [
  'diagnostics',
  'formats',
  'model',
  'script',
  'raster',
  'game',
  'thumbnail',
  'assets',
  'render',
  'compare',
  'inspect',
  'node',
  'batch',
  'vendor',
  'check',
  'web',
  'cli',
];

const sources = new Map(
  readdirSync(projectPath('src'), { recursive: true, encoding: 'utf8' })
    .filter((file) => /\.tsx?$/.test(file))
    .map((file) => [file.replaceAll(sep, '/'), readFileSync(projectPath('src', file), 'utf8')]),
);
const folderOf = (file: string) => file.split('/')[0];

/** What a file imports: files of src/ by their paths without extension, and packages by their names. */
function importsOf(file: string, pattern = /(?:\bfrom |\bimport |\bimport\()'([^']+)'/g) {
  const text = sources.get(file) ?? sources.get(`${file}.ts`) ?? '';
  return [...text.matchAll(pattern)].map(([, name]) =>
    name.startsWith('.') ? posix.join(posix.dirname(file), name).replace(/\.js$/, '') : name,
  );
}

test('src/ holds these folders and the two entry points', () => {
  expect(readdirSync(projectPath('src')).sort()).toEqual([...FOLDERS, 'index.ts', 'vitest.ts'].sort());
});

test('a folder imports only from those before it', () => {
  const upward = [...sources.keys()]
    .filter((file) => file.includes('/'))
    .flatMap((file) =>
      importsOf(file)
        .filter(
          (name) =>
            name === 'index' ||
            name.startsWith('..') ||
            FOLDERS.indexOf(folderOf(name)) > FOLDERS.indexOf(folderOf(file)),
        )
        .map((name) => `${file} imports ${name}`),
    );
  expect(upward).toEqual([]);
});

test('model/, script/ and raster/ run nothing from Node, even through other folders', () => {
  const reached = new Set([...sources.keys()].filter((file) => ['model', 'script', 'raster'].includes(folderOf(file))));
  for (const file of reached)
    for (const name of importsOf(file, /^import (?!type)[^;]*'([^']+)';/gm)) reached.add(name);
  expect(reached).toContain('diagnostics/limits');
  expect([...reached].filter(isBuiltin)).toEqual([]);
});

test('only cli/ prints or exits', () => {
  const prints = ([, text]: [string, string]) => /\bconsole\.|process\.(stdout|stderr|exit)/.test(text);
  expect(new Set([...sources].filter(prints).map(([file]) => folderOf(file)))).toEqual(new Set(['cli']));
});

test('the library exports no more than it promises to keep', async () => {
  const names = [
    'TaRasterError',
    'compare',
    'decodePng',
    'encodePng',
    'openAssets',
    'parse3do',
    'render',
    'renderFrames',
  ];
  expect(Object.keys(await import('../src/index.js')).sort()).toEqual(names);
});
