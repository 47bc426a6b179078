import { expect, test } from 'vitest';
import { type Look, openAssets, render } from '../../src/index.js';
import { block, gameOf, inMemory, listOf, sprite } from '../support/battlefield.js';

const start = (number: number, x: number) => `specialwhat=StartPos${number}; XPos=${x}; ZPos=100;`;
const schema = (at: number, type: string, ...starts: string[]) =>
  `[Schema ${at}]{ Type=${type}; ${listOf('specials', ...starts)} }`;

const FILES = gameOf(
  {
    features: [
      ['ore', 4, 14],
      ['rock', 10, 14],
      ['vent', 16, 14],
      ['painted', 22, 14],
    ],
  },
  sprite('ore', 'metal=80; indestructible=1;', [block(50)]),
  sprite('rock', 'metal=80;', [block(50)]),
  sprite('vent', 'indestructible=1;', [block(50)]),
  { 'features/painted.tdf': '[painted]{ metal=200; indestructible=1; footprintx=1; footprintz=1; }' },
  {
    'maps/meadow.ota': `[GlobalHeader]{
      ${schema(0, 'Easy', start(1, 40))}
      ${schema(1, 'Network 1', start(1, 100), start(2, 160))}
      ${schema(2, 'Network 2', start(1, 220), start(2, 280), start(3, 340), start(3, 400))} }`,
  },
);

/** Those of some points at which the marks change the preview, which is drawn at the map's own size. */
function marked(look: Look, xs: number[], y: number) {
  const map = openAssets(inMemory(FILES)).load('meadow');
  const [plain, withMarks] = [false, true].map((starts) => render(map, { ...look, size: '480x384', starts }));
  return xs.filter((x) => plain.pixels[(y * 480 + x) * 4 + 2] !== withMarks.pixels[(y * 480 + x) * 4 + 2]);
}

test('the starts are those of the largest skirmish, each once, unless a schema is named', () => {
  const places = [40, 100, 160, 220, 280, 340, 400];
  expect(marked({}, places, 100)).toEqual([220, 280, 340]);
  expect(marked({ schema: 0 }, places, 100)).toEqual([40]);
});

test('metal is marked where it cannot be reclaimed, even if its feature has no picture', () => {
  expect(marked({}, [72, 168, 264, 360], 232)).toEqual([72, 360]);
});
