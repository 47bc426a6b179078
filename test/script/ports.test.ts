import { expect, test } from 'vitest';
import { degrees, get, moveNow, PORT, pixels, set, turnNow } from '../../scripts/writers/cob.js';
import { evaluate, gauge, logDigit, play, showValues } from '../support/scripted.js';

test('answers for a healthy, finished unit alone on flat land', () => {
  const answers: Record<number, number> = { 2: 2, 3: 2, 4: 100, 69: 1, 70: 200, 71: 1, 72: -1, 73: -1 };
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

test('piece ports give the posed origin, with Z as on the map', () => {
  expect(evaluate(get(PORT.pieceXZ, 1))).toBe(pixels(3) - 5);
  expect(evaluate(get(PORT.pieceXZ, 1), [turnNow('base', 'y', degrees(90))])).toBe(pixels(-5) - 3);
  expect(evaluate(get(PORT.pieceY, 1), [moveNow('base', 'y', 7)])).toBe(pixels(2) + 7);
  expect([evaluate(get(PORT.pieceXZ, 4)), evaluate(get(PORT.pieceY, -1))]).toEqual([0, 0]);
});

test.each([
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
