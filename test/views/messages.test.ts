// What drawing says of a pose, a texture or a size, and when it says nothing.

import { describe, expect, test } from 'vitest';
import { type Block, degrees, dontCache, forever, hide, spin, turn, waitForTurn } from '../../scripts/writers/cob.js';
import { writeGaf } from '../../scripts/writers/gaf.js';
import { render, renderFrames } from '../../src/library.js';
import type { FullLook } from '../../src/look/look.js';
import { errorOf, frame, open } from '../assets/fixtures.js';
import { type Files, game, script, unit } from '../support/faulty-game.js';
import { indicesIn } from '../support/subjects.js';

const ant = (changes: Files = {}) => open(game(changes)).load('ant');
const creating = (...Create: Block) => script({ pieces: ['deck'], functions: { Create } });

describe('a piece in motion at the default tick', () => {
  const slowTurn = (to: number) => [turn('deck', 'y', degrees(to), degrees(10)), waitForTurn('deck', 'y')];
  const notes = (changes: Files, look = {}) =>
    render(ant(changes), look).warnings.filter(({ rule }) => rule === 'unsettled-pose');

  test('gets a note with the first tick at which it is at rest', () => {
    const files = creating(slowTurn(90));
    expect(notes(files)).toMatchObject([
      { severity: 'note', piece: 'deck', message: expect.stringContaining('tick: 274') },
    ]);
    expect(render(ant(files)).pixels).toEqual(render(ant(files), { tick: 150 }).pixels);
  });

  test('gets one without a tick if it takes minutes', () => {
    expect(notes(creating(turn('deck', 'y', degrees(90), 30)))).toMatchObject([
      { message: expect.stringContaining('`tick`') },
    ]);
  });

  test('gets none if it spins, swings or is hidden, or if the tick was chosen', () => {
    const loops = [[spin('deck', 'y', 900)], [forever([slowTurn(90), slowTurn(0)])], [hide('deck'), slowTurn(90)]];
    expect(loops.flatMap((code) => notes(creating(code)))).toEqual([]);
    expect(notes(creating(slowTurn(90)), { tick: 150 })).toEqual([]);
  });
});

describe('a frame without pixels', () => {
  const EMPTY = { width: 0, height: 0, pixels: new Uint8Array() };
  const steel = (...frames: (typeof EMPTY)[]) => ({
    'textures/main.gaf': writeGaf([{ name: 'steel', frames: frames.map((each) => ({ ...each, delay: 10 })) }]),
  });
  const shows = (files: Files, tick: number, size?: number) =>
    [...indicesIn(render(ant(files), { tick, size, ...(size ? { samples: 1 } : {}) }))].filter((index) => index !== 1);

  test("leaves its entry's other frames good", () => {
    const files = steel(EMPTY, frame(40));
    expect([shows(files, 10), ant(files).warnings]).toEqual([[40], []]);
  });

  test('paints nothing', () => {
    const files = { ...steel(frame(40), EMPTY), ...creating(dontCache('deck')) };
    expect([shows(files, 5), shows(files, 15), shows(steel(EMPTY), 5), shows(steel(EMPTY), 5, 32)]).toEqual([
      [40],
      [],
      [],
      [],
    ]);
  });
});

test('a model that is not found because its key was lost gives the cause', () => {
  const files = { ...unit('Side=ARM;;\nObjectName=hull;'), 'objects3d/ant.3do': undefined };
  expect(errorOf(() => ant(files)).message).toMatch(
    /ant\.3do is not found.* line 7: the key "ObjectName" is lost.*stray text ";"/,
  );
});

test('so does a weapon that lost its model', () => {
  const store = open(game({ 'weapons/w.tdf': '[dart]{ ID=1;;\nmodel=ant; }' }));
  expect(errorOf(() => store.load('dart')).message).toMatch(/has no model.* line 2: the key "model" is lost/);
});

test.each<[FullLook, string, string[]]>([
  [{ zoom: 16, frames: 4000 }, 'picturePixels', ['zoom', 'frames']],
  [{ zoom: 1, frames: 1000, sheet: true }, 'pictureSide', ['frames']],
  [{ size: 2048, directions: 32 }, 'picturePixels', ['size', 'directions']],
  [{ size: 2048, samples: 8 }, 'sampleSide', ['size', 'samples']],
  [{ frames: 4000, step: 30 }, 'ticks', ['frames', 'step']],
])('the refusal of %j names the options to lower', (look, limit, options) => {
  const error = errorOf(() => renderFrames(ant(), look as Parameters<typeof renderFrames>[1]));
  expect(error).toMatchObject({ code: 'limit', limit, options });
  for (const key of options) expect(error.message).toContain(key);
});
