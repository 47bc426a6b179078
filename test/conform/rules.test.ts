import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { exportSuite } from '../../src/conform/export.js';
import { scoreFolder, scoreRules } from '../../src/conform/score.js';
import { RULES, Suite } from '../../src/conform/suite.js';
import { judgeCase } from '../../src/conform/verdict.js';
import { rgbaOf } from '../../src/formats/picture.js';
import { encodePng } from '../../src/formats/png.js';
import { compare, decodePng, openAssets, render } from '../../src/index.js';
import { sha256 } from '../../src/node/write.js';
import { zoomed } from '../../src/render/compose.js';
import { tempFolder } from '../support/files.js';
import { openExport } from './exported.js';
import { literalRenderer } from './literal-renderer.js';

let suite: Suite;
let folder: string;
let game: ReturnType<typeof openExport>;
beforeAll(() => {
  suite = new Suite();
  folder = mkdtempSync(join(tmpdir(), 'ta-raster-'));
  exportSuite(suite, folder);
  game = openExport(folder);
});
afterAll(() => rmSync(folder, { recursive: true, force: true }));

test('a literal renderer that reads only the export passes every rule', () => {
  const draw = literalRenderer(game);
  const pictures = game.cases.map((each) => [`${each.name}.png`, encodePng(draw(each))]);
  const rules = scoreFolder(suite, tempFolder(Object.fromEntries(pictures)), []);
  expect(rules.filter(({ status }) => status !== 'pass').map(({ rule, message }) => `${rule}: ${message}`)).toEqual([]);
});

/** A case is drawn again only if, unbroken, it came to the place where the fault is. */
const unbroken = new Map();

function score(fault: string) {
  const verdictOf = (each, is) =>
    judgeCase(suite, each, literalRenderer(game, is)(game.cases[suite.cases.indexOf(each)]));
  function judge(each) {
    const asked = new Set();
    if (!unbroken.has(each)) unbroken.set(each, { asked, verdict: verdictOf(each, (name) => !asked.add(name)) });
    const known = unbroken.get(each);
    return known.asked.has(fault) ? verdictOf(each, (name) => name === fault) : known.verdict;
  }
  return scoreRules(suite.cases, judge, []);
}

/** The rules that the renderer can break in several ways. Each of the others has one. */
const VARIANTS = {
  'half-turn': ['mirror', 'none'],
  'front-faces': ['both', 'back'],
  'selection-face': ['drawn', 'zero'],
  rounding: ['nearest', 'truncated', 'unnegated'],
  'edge-rounding': ['down', 'nearest'],
  'rotation-rounding': ['floats', 'truncated'],
};

const RECOGNIZED = {
  'edge-inclusion': 'This is what including the right edge gives.',
  'half-turn/mirror': 'This is the mirror image, left for right.',
  'half-turn/none': 'This is the expected picture, turned half round.',
  'front-faces/both': 'This is what drawing both sides of a face gives.',
  'front-faces/back': 'This is what drawing the anticlockwise faces gives.',
  'selection-face/drawn': 'This is what drawing the selection face gives.',
  projection: 'This is what halving the height toward zero gives.',
  'rounding/nearest': 'This is what rounding to nearest gives.',
  'rounding/truncated': 'This is what truncating toward zero gives.',
  'rounding/unnegated': 'This is what flooring Z before it is negated gives.',
  'edge-rounding/down': "This is what rounding an edge's x down gives.",
  'edge-rounding/nearest': "This is what rounding an edge's x to nearest gives.",
  'whole-polygons': 'This is what splitting quads into triangles gives.',
  'quad-mapping': 'what splitting quads into triangles gives.',
  'crossed-faces': 'This is what culling by area or normal gives.',
  'key-ties': 'This is what letting the earlier face win gives.',
  'piece-order': 'This is what drawing the pieces first to last gives.',
  heading: 'This is what turning the other way gives.',
  'silhouette-shadow': "This is what a structure's slanted shadow gives.",
};

describe('one broken rule fails, and every other passes or is blocked by it', () => {
  const faults = RULES.flatMap(({ name }) => VARIANTS[name]?.map((variant) => `${name}/${variant}`) ?? name);

  test.each(faults)('%s', (fault) => {
    const [broken] = fault.split('/');
    const rules = score(fault);
    const failed = rules.filter(({ status }) => status === 'fail');
    expect(failed.map(({ rule }) => rule)).toEqual([broken]);
    for (const { rule, status, blockedBy } of rules.filter(({ rule }) => rule !== broken))
      expect({ rule, status, blockedBy }).toEqual(
        status === 'pass' ? { rule, status, blockedBy: [] } : { rule, status: 'blocked', blockedBy: [broken] },
      );
    expect(failed[0].message).toContain(RECOGNIZED[fault] ?? ' differ');
  });
});

test('a case needs only rules before its own, and each by a name that exists', () => {
  const names = RULES.map(({ name }) => name);
  for (const [at, { name, needs = [], cases }] of RULES.entries())
    for (const need of [...needs, ...cases.flatMap((each) => each.needs ?? [])])
      expect(names.slice(0, at), name).toContain(need);
  expect(new Set(game.cases.map(({ name }) => name)).size).toBe(game.cases.length);
});

test('the library draws each expected picture from game/, with the script and with the slots in its place', () => {
  const assets = openAssets(join(folder, 'game'));
  for (const { name, kind, subject, look, slots } of game.cases) {
    expect([look.heading, look.pitch, look.bank].join()).toMatch(/^(0x[\da-f]{4},?){3}$/);
    const expected = decodePng(readFileSync(join(folder, 'expected', `${name}.png`)));
    const posed = slots && !look.product && !name.endsWith('activated') ? [{ script: false, pose: { slots } }] : [];
    for (const more of [{}, ...posed])
      expect(compare(expected, render(assets.load(subject, { kind }), { ...look, ...more })).same, name).toBe(true);
  }
  assets.close();
});

describe('the form of a picture', () => {
  function scoreAs(change, cases = suite.cases) {
    const judge = (each) => judgeCase(suite, each, decodePng(encodePng(change(suite.expected(each)))));
    return scoreRules(cases, judge, []).filter(({ status }) => status !== 'pass');
  }
  const asRgba = (picture, pixels = rgbaOf(picture), { width, height } = picture) => ({
    format: 'rgba',
    width,
    height,
    pixels,
    warnings: [],
  });
  const withAlpha = (picture, alpha) => ({ ...picture, subject: undefined, palette: picture.palette.with(7, alpha) });

  test.each([
    ['RGBA', (picture) => asRgba(picture)],
    [
      'RGBA with rows to spare',
      (picture) =>
        asRgba(picture, Uint8Array.from([...new Uint8Array(picture.width * 12), ...rgbaOf(picture)]), {
          ...picture,
          height: picture.height + 3,
        }),
    ],
    ['opaque true colour', (picture) => asRgba(withAlpha(picture, 255))],
    ['indices with no transparency', (picture) => withAlpha(picture, 255)],
    ['indices with 1 always transparent', (picture) => withAlpha(picture, 0)],
  ])('does not matter: %s', (_, change) => {
    expect(scoreAs(change).map(({ rule }) => rule)).toEqual([]);
  });

  test.each([
    ['edge-inclusion', '2 times too large', (picture) => zoomed(picture, 2)],
    [
      'edge-inclusion',
      'not in game/palettes',
      (picture) => ({ ...picture, palette: picture.palette.map((value, at) => (at % 4 ? value : value ^ 1)) }),
    ],
    ['image-bounds', 'Its hotspot is 0,0', (picture) => ({ ...picture, hotspot: { x: 0, y: 0 } })],
  ])('fails %s with "%s"', (rule, words, change) => {
    expect(
      scoreAs(
        change,
        suite.cases.filter((each) => each.rule === rule),
      )[0],
    ).toMatchObject({ rule, status: 'fail', message: expect.stringContaining(words) });
  });
});

test('the names of rules and cases, and the pictures, stay as they were released', async () => {
  const lines = suite.cases.map(
    (each) => `${each.rule} ${each.name} ${sha256(suite.expected(each).pixels).slice(0, 12)}\n`,
  );
  await expect(lines.join('')).toMatchFileSnapshot('released.txt');
});
