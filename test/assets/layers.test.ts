import { basename, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { writeHpi } from '../../scripts/writers/hpi.js';
import { tempFolder } from '../support/files.js';
import {
  errorOf,
  type Files,
  gaf,
  model,
  open,
  openFiles,
  PALETTE,
  palette,
  rootOf,
  tdf,
  texelOf,
  unit,
} from './fixtures.js';

/** In the order in which they win. An underscore sorts after the letters once names are upper-cased. */
const HOLDERS = ['loose', 'rev31.gp3', 'z.ccx', 'b.UFO', 'C.ufo', '_.ufo', 'a.hpi'];

function gameOf(holders: string[], contents: (holder: string) => Files) {
  const held = holders.map((holder) =>
    holder === 'loose' ? contents(holder) : { [holder]: writeHpi(contents(holder)) },
  );
  return openFiles(Object.assign({}, ...held));
}

describe.each(HOLDERS.map((winner, rank) => ({ winner, rank })))(
  '$winner wins over all after it',
  ({ winner, rank }) => {
    const holders = HOLDERS.slice(rank);

    test('for a path', () => {
      const store = gameOf(holders, (holder) => ({ 'objects3d/a.3do': model(holder) }));
      expect(rootOf(store, 'a')).toBe(winner);
      const hidden = store.files.find('Objects3D\\A.3do')?.hides.map(({ mount }) => basename(mount.name));
      expect(hidden).toEqual(holders.slice(1));
    });

    test('for a texture name', () => {
      const store = gameOf(holders, (holder) => {
        const place = HOLDERS.indexOf(holder);
        return { [`textures/${9 - place}.gaf`]: gaf({ moss: 100 + place }) };
      });
      expect(texelOf(store, 'MOSS')).toBe(100 + rank);
      expect(store.textures.holders('moss').map(({ path }) => path)).toEqual(
        holders.map((_, i) => `textures/${9 - rank - i}.gaf`),
      );
    });
  },
);

test('an archive in a higher layer wins over a loose file beneath, and an earlier --game over a later', () => {
  const layer = (name: string, ...models: string[]) =>
    Object.fromEntries(models.map((each) => [`objects3d/${each}.3do`, model(name)]));
  const store = openFiles(
    { 'a.hpi': writeHpi(layer('top', 'a')) },
    layer('middle', 'a', 'b'),
    layer('bottom', 'b', 'c'),
  );
  expect(['a', 'b', 'c'].map((name) => rootOf(store, name))).toEqual(['top', 'middle', 'bottom']);
  expect(store.layers.map(({ isBase }) => isBase)).toEqual([false, true, true]);
  expect(store.files.find('objects3d/b.3do')?.layer).toBe(store.layers[1]);
});

test('an empty file masks the one beneath', () => {
  const masks = { 'units/tank.fbi': '', 'objects3d/scout.3do': '', 'textures/a.gaf': '' };
  const store = openFiles(masks, {
    ...PALETTE,
    ...unit('tank'),
    ...unit('scout'),
    'textures/A.GAF': gaf({ moss: 7 }),
  });
  expect(store.list({ allLayers: true })).toEqual(['scout']);
  expect(store.list({ kind: 'model', allLayers: true })).toEqual(['tank']);
  expect(texelOf(store, 'moss')).toBeUndefined();
  expect(errorOf(() => store.load('scout'))).toMatchObject({
    code: 'not-found',
    message: expect.stringContaining('masked'),
  });
  expect(store.warnings).toEqual([]);
});

test('an empty model that masks nothing is listed, and said to be empty', () => {
  const store = openFiles({ 'objects3d/a.3do': '' });
  expect(store.list()).toEqual(['a']);
  expect(() => store.load('a')).toThrow(/a\.3do: the file is empty/);
});

test('a renamed weapons folder hides the same file beneath', () => {
  const store = openFiles(
    { 'WeaponE/guns.tdf': tdf('new', { model: 'a' }) },
    { 'weapons/GUNS.TDF': tdf('old', { model: 'a' }) },
  );
  expect(store.list({ kind: 'weapon', allLayers: true })).toEqual(['new']);
});

test('the files that subjects need include the palette, and end with their textures in search order', () => {
  const store = openFiles(
    { ...unit('tank'), 'objects3d/tank.3do': model('tank', 'badge', 'moss', 'rust') },
    {
      ...PALETTE,
      'palettes/PALETTE.SHD': new Uint8Array(8192),
      'textures/logos.gaf': gaf({ badge: 1 }),
      'textures/z.gaf': gaf({ rust: 2 }),
      'a.hpi': writeHpi({ 'textures/a.gaf': gaf({ moss: 3 }), 'textures/b.gaf': gaf({ unused: 4 }) }),
    },
  );
  const needed = store.filesNeeded([store.load('tank')]);
  expect(needed.filter(({ layer }) => layer.isBase).map(({ path }) => path)).toEqual([
    'palettes/palette.pal',
    'palettes/palette.shd',
    'textures/z.gaf',
    'textures/a.gaf',
    'textures/logos.gaf',
  ]);
  expect(needed.filter(({ layer }) => !layer.isBase)).toHaveLength(3);
});

test('the paths to watch are the layers and the palette', () => {
  const folder = tempFolder({
    'mod.ufo': writeHpi(unit('tank')),
    'base/palettes/palette.pal': palette(),
    'my.pal': palette(),
  });
  const paths = ['mod.ufo', 'base', 'my.pal'].map((name) => join(folder, name));
  expect(open(paths[0], { game: [paths[1]], palette: paths[2] }).diskPaths).toEqual(paths);
});
