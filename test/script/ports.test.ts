import { expect, test } from 'vitest';
import type { PieceSpec } from '../../scripts/writers/3do.js';
import { degrees, get, moveNow, PORT, pixels, set, turnNow } from '../../scripts/writers/cob.js';
import { BARE_MODEL_TRAITS } from '../../src/model/traits.js';
import { ScriptRunner } from '../../src/script/runner.js';
import { evaluate, gauge, logDigit, meshOf, play, scriptOf, showValues, triangle } from '../support/scripted.js';

test('answers for a healthy, finished unit alone on flat land', () => {
  const answers: Record<number, number> = { 2: 2, 3: 2, 4: 100, 16: pixels(80), 69: 1, 70: 200, 71: 1, 72: -1, 73: -1 };
  for (const port of [
    -1, 0, 1, 2, 3, 4, 5, 6, 9, 10, 11, 16, 17, 18, 19, 20, 21, 29, 32, 69, 70, 71, 72, 73, 74, 75, 9999,
  ]) {
    expect(evaluate(get(port)), `port ${port}`).toBe(answers[port] ?? 0);
  }
});

test.each([
  [[5, 6, 18, 19], 0, 1],
  [[1, 20], 1, 1],
  [[9, 17, 21], 0, 0],
  [[4], 100, 100],
])('ports %j read %i after a write of 2, and %i after 3', (ports, afterTwo, afterThree) => {
  for (const port of ports) {
    expect([2, 3].map((value) => evaluate(get(port), [set(port, value)]))).toEqual([afterTwo, afterThree]);
  }
});

test('only a change of activation queues a callback', () => {
  const runner = play({
    Create: [[0, 1, 5, 0, 0].map((value) => set(PORT.activation, value)), logDigit(1)],
    Activate: [logDigit(2)],
    Deactivate: [logDigit(3)],
  });
  expect(gauge(runner, 5)[0]).toBe(123);
});

const packed = (x: number, z: number) => pixels(x) + z;

test('piece ports give the posed origin on the map, whose Z runs the other way', () => {
  expect(evaluate(get(PORT.pieceXZ, 1))).toBe(packed(2051, 2043));
  expect(evaluate(get(PORT.pieceXZ, 1), [turnNow('base', 'y', degrees(90))])).toBe(packed(2043, 2045));
  expect(evaluate(get(PORT.pieceY, 1), [moveNow('base', 'y', 7)])).toBe(pixels(82) + 7);
  expect([evaluate(get(PORT.pieceXZ, 4)), evaluate(get(PORT.pieceY, -1))]).toEqual([packed(2048, 2048), pixels(80)]);
});

test("a model's height takes no level for lower than its origin, and knows no script", () => {
  const heightOf = (root: PieceSpec) => {
    const functions = { Create: [moveNow('base', 'y', pixels(9)), moveNow('base', 'x', get(11, 1))] };
    const script = scriptOf({ pieces: ['base'], functions });
    return new ScriptRunner({ mesh: meshOf(root), script, traits: BARE_MODEL_TRAITS }).pose()[0].move[0];
  };
  const sunken = triangle('keel', { offset: [0, -20, 0] });
  const mast: PieceSpec = { name: 'mast', offset: [0, 4, 0], vertices: [[0, 7, 0]] };
  expect(heightOf(triangle('base', { offset: [0, 1, 0], children: [mast, sunken] }))).toBe(pixels(12));
  expect(heightOf({ name: 'base', offset: [0, 5, 0], children: [sunken] })).toBe(pixels(5));
  expect(heightOf({ name: 'base', offset: [0, 5, 0] })).toBe(0);
});

test.each([
  [100, 100],
  [80.5, 80],
  [39.5, 40],
  [0.01, 1],
])('with %f%% left to build, the script reads %i', (percentLeft, answer) => {
  expect(gauge(play({ Create: [showValues(get(PORT.buildPercentLeft))] }, { percentLeft }))[0]).toBe(answer);
});

test.each([
  [9, 1, 0, packed(2048, 2048)],
  [9, 0x10001, 0, packed(2048, 2048)],
  [9, 2, 0, 0],
  [10, 1, 0, pixels(80)],
  [10, 2, 0, 0],
  [11, 1, 0, pixels(2)],
  [11, 2, 0, 0],
  [16, packed(4079, 4079), 0, pixels(80)],
  [16, packed(4080, 9), 0, pixels(-1)],
  [16, packed(9, 4080), 0, pixels(-1)],
  [16, packed(9, -1), 0, pixels(-1)],
  [16, packed(-1, 9), 0, pixels(-1)],
  [12, pixels(3) - 3, 0, 0x6000],
  [13, pixels(3) - 4, 0, pixels(5)],
  [13, pixels(-3) + 4, 0, pixels(5)],
  [14, -1, 0, 0xc000],
  [14, 1, 2, 4836],
  [15, 2, 2, 2],
  [133, -9, 0, 9],
  [72, 1, 0, 0],
  [72, 2, 0, -1],
  [73, 1, 0, 0],
  [73, 2, 0, -1],
  [74, 1, 0, 1],
  [74, 2, 0, 0],
  [75, 1, 0, 1],
  [75, 2, 0, 0],
])('port %i of %i and %i is %i', (port, u, v, answer) => {
  expect(evaluate(get(port, u, v))).toBe(answer);
});

test("port 73 of the unit's own id follows its construction", () => {
  expect(gauge(play({ Create: [showValues(get(73, get(71)))] }, { percentLeft: 40 }))[0]).toBe(40);
});

test('Spring has the same ports of other units, and its own port 75', () => {
  const runner = play({ Create: [showValues(get(70), get(74, 1), get(75))] }, { engine: 'spring' });
  expect(gauge(runner)).toEqual([200, 1, 65536]);
});
