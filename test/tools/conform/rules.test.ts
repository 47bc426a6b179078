import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { rgbaOf } from '../../../src/formats/picture.js';
import { encodePng } from '../../../src/formats/png.js';
import { sha256 } from '../../../src/host/io.js';
import { compare, decodePng, openAssets, render } from '../../../src/index.js';
import { GROUND } from '../../../src/tools/conform/art.js';
import { exportSuite } from '../../../src/tools/conform/export.js';
import { scoreFolder, scoreRules } from '../../../src/tools/conform/score.js';
import { RULES, Suite } from '../../../src/tools/conform/suite.js';
import { judgeCase } from '../../../src/tools/conform/verdict.js';
import { zoomed } from '../../../src/views/sheet.js';
import { tempFolder } from '../../support/files.js';
import { openExport } from './exported.js';
import { drawLiterally } from './literal-renderer.js';

let suite: Suite;
let folder: string;
let game: ReturnType<typeof openExport>;
let unbroken: ReturnType<typeof drawUnbroken>;
let allFaults: string[];
beforeAll(() => {
  suite = new Suite();
  folder = mkdtempSync(join(tmpdir(), 'ta-raster-'));
  exportSuite(suite, folder, { changes: [] });
  game = openExport(folder);
  unbroken = drawUnbroken();
  allFaults = [...new Set<string>(unbroken.flatMap(({ asked }) => [...asked]))];
});
afterAll(() => rmSync(folder, { recursive: true, force: true }));

test('a literal renderer that reads only the export passes every rule', () => {
  const pictures = game.cases.map(({ name }, at) => [`${name}.png`, encodePng(unbroken[at].picture)]);
  const rules = scoreFolder(suite, tempFolder(Object.fromEntries(pictures)));
  expect(rules.filter(({ status }) => status !== 'pass').map(({ rule, message }) => `${rule}: ${message}`)).toEqual([]);
});

/** Each case as the unbroken renderer draws it, and the faults that it asked about on the way. */
function drawUnbroken() {
  return game.cases.map((each, at) => {
    const asked = new Set<string>();
    const picture = drawLiterally(game, each, (fault) => !asked.add(fault));
    return { asked, picture, verdict: judgeCase(suite, suite.cases[at], picture) };
  });
}

/** A case is drawn again only if it came to the place where the fault is, and judged again only if it changed. */
function score(fault: string) {
  function judge(each) {
    const at = suite.cases.indexOf(each);
    const { asked, picture, verdict } = unbroken[at];
    if (!asked.has(fault)) return verdict;
    const broken = drawLiterally(game, game.cases[at], (name) => name === fault);
    const framing = ({ width, height, hotspot }) => [width, height, hotspot.x, hotspot.y].join();
    const isSame = framing(broken) === framing(picture) && Buffer.compare(broken.pixels, picture.pixels) === 0;
    return isSame ? verdict : judgeCase(suite, each, broken);
  }
  return scoreRules(suite.cases, judge);
}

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
  'heading/backward': 'This is what turning the other way gives.',
  'heading/ignored': 'This is what ignoring the angle gives.',
  'texture-mapping/corner': 'This is what starting the texture at another corner gives.',
  'shading/textures-only': 'This is what leaving a flat face unshaded gives.',
  'silhouette-shadow/slanted': "This is what a structure's slanted shadow gives.",
};

describe('one broken rule fails, and every other passes or is blocked by it', () => {
  const ruleOf = (fault: string) => fault.split('/')[0];

  test('the renderer has faults for every rule, and for nothing else', () => {
    expect(new Set(allFaults.map(ruleOf))).toEqual(new Set(RULES.map(({ name }) => name)));
    expect(allFaults).toEqual(expect.arrayContaining(Object.keys(RECOGNIZED)));
  });

  test.each(RULES.map(({ name }) => name))('%s', (broken) => {
    const failedCases = new Set();
    for (const fault of allFaults.filter((each) => ruleOf(each) === broken)) {
      const rules = score(fault);
      const isExplained = ({ status, blockedBy }) => status === 'blocked' && blockedBy.join() === broken;
      const rest = rules.filter((rule) => rule.status !== 'pass' && !isExplained(rule));
      expect(
        rest.map(({ rule, status }) => `${rule} ${status}`),
        fault,
      ).toEqual([`${broken} fail`]);
      expect(rules.filter(({ status, blockedBy }) => status === 'pass' && blockedBy.length > 0)).toEqual([]);
      const differing = new Set(
        rules.flatMap(({ cases }) => cases.flatMap((each) => (each.status === 'blocked' ? each.name : []))),
      );
      const unlisted = suite.cases.filter(({ name, needs }) => differing.has(name) && !needs.includes(broken));
      expect(unlisted.map(({ name }) => name).join(), `${fault}: cases that do not list it as a need`).toBe('');
      expect(rest[0].message, fault).toContain(RECOGNIZED[fault] ?? ' differ');
      for (const { name, status } of rest[0].cases) if (status === 'fail') failedCases.add(name);
    }
    const idle = suite.cases.filter(({ rule, name }) => rule === broken && !failedCases.has(name));
    expect(idle.map(({ name }) => name).join(), 'cases that no fault of their rule fails').toBe('');
  });
});

test('a case needs only rules before its own, and each by a name that exists', () => {
  const names = RULES.map(({ name }) => name);
  for (const [at, { name, needs = [], cases }] of RULES.entries())
    for (const need of [...needs, ...cases.flatMap((each) => each.needs ?? [])])
      expect(names.slice(0, at), name).toContain(need);
  expect(new Set(game.cases.map(({ name }) => name)).size).toBe(game.cases.length);
});

test('no case needs a disputed rule, which could otherwise fail a renderer through it', () => {
  const disputed = RULES.filter(({ known }) => known === 'disputed').map(({ name }) => name);
  expect(suite.cases.filter(({ needs }) => needs.some((need) => disputed.includes(need)))).toEqual([]);
});

test('the library draws each expected picture from game/, with the script and with the slots in its place', () => {
  const assets = openAssets(join(folder, 'game'));
  for (const { name, kind, subject, look, slots } of game.cases) {
    expect([look.heading, look.pitch, look.bank].join()).toMatch(/^(0x[\da-f]{4},?){3}$/);
    const expected = decodePng(readFileSync(join(folder, 'expected', `${name}.png`)));
    const posed =
      slots && !look.product && !look.action && !name.endsWith('activated') ? [{ script: false, pose: { slots } }] : [];
    for (const more of [{}, ...posed])
      expect(compare(expected, render(assets.load(subject, { kind }), { ...look, ...more })).same, name).toBe(true);
  }
  assets.close();
});

describe('the form of a picture', () => {
  function scoreAs(change, cases = suite.cases) {
    const judge = (each) => judgeCase(suite, each, decodePng(encodePng(change(suite.expected(each)))));
    return scoreRules(cases, judge).filter(({ status }) => status !== 'pass');
  }
  const asRgba = (picture, pixels = rgbaOf(picture), { width, height } = picture) => ({
    format: 'rgba',
    width,
    height,
    pixels,
    warnings: [],
  });
  const upsideDown = ({ width, height, pixels }) =>
    pixels.map((_, at) => pixels[(height - 1 - Math.floor(at / width)) * width + (at % width)]);
  const withAlpha = (picture, alpha) => ({ ...picture, subject: undefined, palette: picture.palette.with(7, alpha) });

  test.each([
    ['RGBA', (picture) => asRgba(picture)],
    [
      'RGBA with rows to spare',
      (picture) =>
        asRgba(picture, Buffer.concat([new Uint8Array(picture.width * 12), rgbaOf(picture)]), {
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
    ['half-turn', 'top for bottom', (picture) => ({ ...picture, pixels: upsideDown(picture) })],
    ['edge-inclusion', 'Nothing is drawn', (picture) => ({ ...picture, pixels: picture.pixels.map(() => 1) })],
    // A hole, where index 1 should be a colour.
    [
      'direct-pieces',
      '64 pixels differ',
      (picture) => ({ ...picture, pixels: picture.pixels.map((index) => (index === 1 ? GROUND : index)) }),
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
