import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { writeGaf } from '../../scripts/writers/gaf.js';
import { describeMenu } from '../../src/analysis/inspect/menu.js';
import type { Look } from '../../src/look/look.js';
import { explain } from '../../src/views/explain.js';
import { renderLook } from '../../src/views/render.js';
import { errorOf, type Files, open, openFiles, PALETTE, rulesOf, unit } from '../assets/fixtures.js';
import { corpusPath, corpusTest } from '../support/corpus.js';
import { buttonArt, download, flatFrame, gui, SIDE_DATA, SLOT } from '../support/menus.js';

const PANEL = 30;
/** Row 12 takes away 100, and row 11 gives 7. */
const SHADE = Uint8Array.from({ length: 8192 }, (_, at) =>
  at >> 8 === 12 ? (at & 255) - 100 : at >> 8 === 11 ? 7 : 0,
);
const GREYS = Uint8Array.from({ length: 1024 }, (_, at) => (at % 4 === 3 ? 0 : at >> 2));

const common = (...entries: Parameters<typeof writeGaf>[0]) => ({
  'anims/commongui.gaf': writeGaf([...entries, { name: 'PANEL', frames: [flatFrame(PANEL, 16, 32)] }]),
});
const states = (name: string, color: number, width = SLOT, height = width) => ({
  name,
  frames: [0, 1, 2].map((state) => flatFrame(color + state, width, height)),
});

function menuOf(files: Files) {
  const game = { ...PALETTE, 'palettes/PALETTE.PAL': GREYS, 'palettes/PALETTE.SHD': SHADE, ...SIDE_DATA, ...common() };
  const menu = openFiles({ ...game, ...unit('lab'), ...unit('ant'), ...unit('bee'), ...files }).load('lab', {
    kind: 'menu',
  });
  const draw = (look: Look = {}) => renderLook(menu, look).pictures[0];
  const at = (x: number, y: number) => draw().pixels[y * draw().width + x];
  /** The middle of each of the first page's first slots. */
  const slots = (count: number) => Array.from({ length: count }, (_, i) => at((i % 2) * SLOT + 4, (i >> 1) * SLOT + 4));
  return { menu, draw, at, slots };
}

describe('art', () => {
  test("comes from the page's GAF, then from commongui.gaf, and never from a _gadget.gaf", () => {
    const { slots, menu } = menuOf({
      'guis/lab1.gui': gui('ANT', 'BEE'),
      'anims/lab1.gaf': buttonArt({ ant: 40 }),
      'anims/bee_gadget.gaf': buttonArt({ BEE: 70 }),
      ...common(states('ANT', 50), states('Bee', 60)),
    });
    expect(slots(3)).toEqual([40, 60, PANEL]);
    expect(describeMenu(menu, {}).pages[0].buttons.map(({ gaf, entry }) => [gaf, entry])).toEqual([
      ['anims/lab1.gaf', 'ant'],
      ['anims/commongui.gaf', 'Bee'],
    ]);
  });

  test('of a download comes only from its _gadget.gaf, or else is a box', () => {
    const { slots, at, menu } = menuOf({
      'guis/lab1.gui': gui('IGPATCH', 'IGPATCH', 'IGPATCH'),
      'download/a.tdf': download(['lab', 1, 0, 'ANT'], ['lab', 1, 1, 'BEE'], ['lab', 1, 2, 'GONE']),
      'anims/ant_gadget.gaf': buttonArt({ ANT: 70 }),
      'anims/lab1.gaf': buttonArt({ ANT: 40, BEE: 50 }),
    });
    expect(slots(3)).toEqual([70, 84, 83]);
    expect([at(12, 1), at(9, 4), at(14, 4), at(12, 6), at(4, 9), at(7, 12)]).toEqual([82, 82, 0, 0, 0, 83]);
    expect(rulesOf(menu)).toEqual(['missing-button']);
  });

  test('that is missing gives way to the nearest plain button', () => {
    const frames = [2, 7, 12].flatMap((side) => [0, 1, 2, 3].map((state) => flatFrame(side * 10 + state, side)));
    const { at } = menuOf({ 'guis/lab1.gui': gui('ANT'), ...common({ name: 'BUTTONS0', frames }) });
    expect([at(6, 6), at(7, 7)]).toEqual([70, PANEL]);
  });

  test('has its corner at the button, whatever its origin, and keeps its own size and holes', () => {
    const frame = { ...flatFrame(40, 12), originX: 6, originY: 6 };
    frame.pixels[0] = 9;
    const { at } = menuOf({ 'guis/lab1.gui': gui('ANT'), ...common({ name: 'ANT', frames: [frame] }) });
    expect([at(0, 0), at(1, 0), at(11, 11), at(12, 12)]).toEqual([PANEL, 40, 40, PANEL]);
  });

  test('that is damaged is said to be so', () => {
    expect(rulesOf(menuOf({ 'guis/lab1.gui': gui('ANT'), 'anims/lab1.gaf': 'cut' }).menu)).toEqual(['damaged-menu']);
  });
});

test('a product that is no unit shows its third frame, shaded by row 12, or row 11 from index 128 on', () => {
  const files = { 'guis/lab1.gui': gui('CAT', 'DOG', { name: 'ANT', commonattribs: 4, grayedout: 1 }) };
  const { slots } = menuOf({ ...files, 'anims/lab1.gaf': buttonArt({ CAT: 120, DOG: 140, ANT: 40 }) });
  expect(slots(3)).toEqual([22, 7, 40]);
});

test('the Build tab is pressed, and orders follow the unit file', () => {
  const controls = ['ARMBUILD', 'ARMORDERS', 'ARMMOVE', 'ARMSTOP', 'ARMLOAD', 'ARMBLAST'];
  const files = {
    'guis/lab1.gui': gui(...controls.map((name) => ({ name }))),
    'anims/lab1.gaf': buttonArt(Object.fromEntries(controls.map((name) => [name, 110]))),
  };
  expect(menuOf({ ...files, ...unit('lab', { CanMove: 1 }) }).slots(6)).toEqual([111, 110, 110, 12, PANEL, 12]);
  expect(
    menuOf({ ...files, ...unit('lab', { CanLoad: 1 }) })
      .slots(6)
      .slice(4),
  ).toEqual([110, PANEL]);
});

test('a panel lies at minus its origin, and without one the page is tiled', () => {
  const page = { 'guis/lab1.gui': gui() };
  const panel = writeGaf([{ name: 'panel', frames: [{ ...flatFrame(77, 4), originX: -2, originY: -3 }] }]);
  const { at } = menuOf({ ...page, 'anims/lab1.gaf': panel });
  expect([at(1, 3), at(2, 3), at(5, 6), at(5, 7)]).toEqual([0, 77, 77, 0]);
  const frames = Array.from({ length: 9 }, (_, tile) => flatFrame(100 + tile, 4));
  const tiled = menuOf({ ...page, 'anims/commongui.gaf': writeGaf([{ name: 'BackTile', frames }]) });
  expect([tiled.at(0, 0), tiled.at(9, 0), tiled.at(15, 9), tiled.at(9, 9), tiled.at(0, 31)]).toEqual([
    100, 101, 105, 104, 106,
  ]);
});

describe('pages', () => {
  const files = {
    ...unit('lab', { Side: 'Core' }),
    'guis/lab1.gui': gui('ANT'),
    'guis/cordl.gui': gui('IGPATCH'),
    'download/bee.tdf': download(['LAB', 2, 0, 'BEE']),
    'anims/lab1.gaf': buttonArt({ ANT: 40 }),
    'anims/bee_gadget.gaf': buttonArt({ BEE: 70 }),
  };

  test("stand side by side, with the side's template for those that downloads add", () => {
    const { draw, at, menu } = menuOf(files);
    expect([draw().width, at(4, 4), at(20, 4), draw({ page: 2 }).width, draw({ page: 2 }).pixels[0]]).toEqual([
      32, 40, 70, 16, 70,
    ]);
    expect(explain(menu, {}).at(20, 4).things).toEqual([
      { type: 'button', name: 'BEE', page: 2, gadget: 4, gaf: 'anims/bee_gadget.gaf' },
    ]);
    expect(errorOf(() => draw({ page: 3 })).code).toBe('not-found');
  });

  test('are blank without that template', () => {
    expect(rulesOf(menuOf({ ...files, 'guis/cordl.gui': '' }).menu)).toEqual(['missing-page']);
  });
});

test('a layer lists the menus of which it holds a part', () => {
  const base = {
    ...unit('lab'),
    ...unit('yard'),
    ...unit('ant'),
    'guis/lab1.gui': gui('ANT'),
    'guis/yard1.gui': gui('ANT'),
  };
  const listOf = (mod: Files) => openFiles({ ...unit('bee'), ...mod }, base).list({ kind: 'menu' });
  expect(listOf({})).toEqual([]);
  expect(listOf({ 'anims/yard1.gaf': buttonArt({ ANT: 1 }) })).toEqual(['yard']);
  expect(listOf({ 'download/bee.tdf': download(['lab', 1, 0, 'bee']) })).toEqual(['lab']);
});

corpusTest('every slot of the real menus is as expected', () => {
  const store = open(corpusPath('menus'), { game: [corpusPath('game')] });
  const rows = store.list({ kind: 'menu' }).flatMap((builder) =>
    describeMenu(store.load(builder, { kind: 'menu' }), {}).pages.flatMap(({ page, gui, buttons }) => {
      const slots = buttons.map((button) => Object.values(button).map((value) => value ?? '-'));
      const head = ['menus', builder.toUpperCase(), page, gui];
      return (slots.length > 0 ? slots : [Array(11).fill('-')]).map((slot) => [...head, ...slot].join('\t'));
    }),
  );
  expect(rows).toEqual(readFileSync(corpusPath('expected-menus.tsv'), 'utf8').trim().split(/\r?\n/).slice(1));
});
