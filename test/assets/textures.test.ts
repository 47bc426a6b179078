import { describe, expect, test } from 'vitest';
import { write3do } from '../../scripts/writers/3do.js';
import { writeGaf } from '../../scripts/writers/gaf.js';
import { writeHpi } from '../../scripts/writers/hpi.js';
import { suggester } from '../../src/diagnostics/suggestions.js';
import { type Files, frame, gaf, model, openFiles, PALETTE, rulesOf, SQUARE, texelOf, textureOf } from './fixtures.js';

const frames = (count: number) => Array.from({ length: count }, (_, color) => color);
const loadWith = (files: Files, ...textures: string[]) =>
  openFiles({ ...PALETTE, 'objects3d/a.3do': model('hull', ...textures), ...files }).load('a');

describe('the search', () => {
  test('takes a higher layer first, and logos.gaf last of all', () => {
    const store = openFiles(
      { 'textures/LOGOS.gaf': gaf({ a: 1, b: 1, c: 1 }), 'textures/z.gaf': gaf({ a: 2 }) },
      { 'textures/a.gaf': gaf({ a: 3, b: 3 }), 'textures/logos.gaf': gaf({ d: 4 }) },
    );
    expect(['a', 'b', 'c', 'd'].map((name) => texelOf(store, name))).toEqual([2, 3, 1, undefined]);
    expect(store.textures.names().sort()).toEqual(['a', 'b', 'c']);
  });

  test("takes an archive's files in stored order, and a file's first entry", () => {
    const store = openFiles({
      'a.hpi': writeHpi({ 'textures/z.gaf': gaf({ Moss: 1, moss: 2 }), 'textures/a.gaf': gaf({ moss: 3 }) }),
    });
    expect(texelOf(store, 'moss')).toBe(1);
    expect(store.textures.holders('moss')).toHaveLength(3);
  });

  test('does not look in subfolders or anims', () => {
    expect(openFiles({ 'textures/old/a.gaf': gaf({ a: 1 }), 'anims/a.gaf': gaf({ a: 1 }) }).textures.names()).toEqual(
      [],
    );
  });

  test('finds team textures only among the ten-frame entries of logos.gaf', () => {
    const store = openFiles({
      'textures/logos.gaf': gaf({ a: frames(10), b: frames(9), c: 1 }),
      'textures/x.gaf': gaf({ d: frames(10) }),
    });
    expect(['a', 'b', 'c', 'd'].map((name) => textureOf(store, name)?.kind)).toEqual([
      'team',
      'animated',
      'static',
      'animated',
    ]);
    expect(textureOf(store, 'a')?.frames[0].pixels.constructor).toBe(Uint8Array);
  });
});

describe('warnings', () => {
  test('a missing texture warns once, with model, piece and a near name', () => {
    const { warnings, mesh } = loadWith({ 'textures/a.gaf': gaf({ metal: 1 }) }, 'metal', 'Metl', 'METL');
    expect(warnings).toMatchObject([{ rule: 'missing-texture', piece: 'hull', face: 1 }]);
    expect(warnings[0].message).toMatch(
      /a\.3do: piece hull: texture Metl is not found.*amber.*0xd1.*Did you mean metal\?/,
    );
    expect(warnings[0].message).not.toContain('--game');
    expect(mesh.pieces[0].faces.map(({ fill }) => fill)).toEqual(['texture', 'missing-texture', 'missing-texture']);
  });

  test('with no palette, --game is what is missing', () => {
    expect(
      openFiles({ 'a.3do': model('a', 'metal') })
        .load('a')
        .warnings.at(-1)?.message,
    ).toMatch(/metal.*`game`/);
  });

  test('an entry with no frames is missing, though a later file has the name', () => {
    const { warnings } = loadWith(
      { 'textures/a.gaf': gaf({ metal: [] }), 'textures/b.gaf': gaf({ metal: 1 }) },
      'metal',
    );
    expect(warnings).toMatchObject([{ rule: 'missing-texture', message: expect.stringContaining('no frames') }]);
  });

  test('a damaged entry costs only its own texture', () => {
    const files = { 'textures/a.gaf': gaf({ good: 1, bad: 2 }).subarray(0, -1) };
    expect(rulesOf(loadWith(files, 'good'))).toEqual([]);
    expect(rulesOf(loadWith(files, 'good', 'bad'))).toEqual(['damaged-texture']);
  });

  test('a damaged file warns once, and only where the search reaches it', () => {
    const files = { 'textures/a.gaf': gaf({ a: 1 }), 'textures/b.gaf': 'x', 'textures/c.gaf': gaf({ c: 1, d: 1 }) };
    expect(rulesOf(loadWith(files, 'a'))).toEqual([]);
    expect(rulesOf(loadWith(files, 'c', 'd'))).toEqual(['damaged-texture']);
    expect(openFiles(files).textures.faults()).toHaveLength(1);
  });

  test('a packed texture warns where it is used', () => {
    const files = { 'textures/a.gaf': writeGaf([{ name: 'a', frames: [{ ...frame(3), storage: 'rle' }] }]) };
    expect([rulesOf(loadWith(files)), rulesOf(loadWith(files, 'a'))]).toEqual([[], ['packed-texture']]);
  });

  test('bad indices warn, but not a selection index on a piece with no faces', () => {
    const faces = [
      [0, 1, 2],
      [0, 1, 4],
      [0, 1, 9],
    ].map((corners) => ({ corners, color: 5 }));
    const bytes = write3do({
      name: 'hull',
      vertices: SQUARE,
      faces,
      selection: 3,
      children: [{ name: 'flare', selection: 0 }],
    });
    expect(loadWith({ 'objects3d/a.3do': bytes }).warnings).toMatchObject([
      { rule: 'selection-out-of-range', piece: 'hull', face: 0 },
      { rule: 'bad-vertex-index', piece: 'hull', face: 1, message: expect.stringContaining('face 1 and 1 more') },
    ]);
  });

  test('near names are still found among very many', () => {
    const suggest = suggester(() => [...frames(10_000).map((n) => `unit${n}`), 'metalplate']);
    expect(suggest('metalplat')).toBe(' Did you mean metalplate?');
  });
});
