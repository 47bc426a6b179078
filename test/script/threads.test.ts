import { expect, test } from 'vitest';
import * as bos from '../../scripts/writers/cob.js';
import { changeTicks, gauge, logDigit, play, showValues } from '../support/scripted.js';

const { call, setSignalMask, signal, sleep, start } = bos;
const Idle = [bos.forever([sleep(9000)])];
const fillSlots = Array.from({ length: 7 }, () => start('Idle'));

test.each([
  [-50, 1],
  [0, 1],
  [66, 1],
  [67, 2],
  [150, 4],
  [1000, 30],
])('a sleep of %i ms lasts %i ticks', (milliseconds, ticks) => {
  expect(changeTicks(play({ Create: [sleep(milliseconds), logDigit(1)] }), 40)).toEqual([ticks]);
});

test('the parent of a started thread carries on, and a higher slot runs in the same pass', () => {
  expect(gauge(play({ Create: [start('Child'), logDigit(1)], Child: [logDigit(2)] }))[0]).toBe(12);
});

test('a thread takes the lowest free slot, where it waits for the next pass', () => {
  const runner = play({ Create: [start('Child')], Child: [start('Grandchild')], Grandchild: [logDigit(1)] });
  expect(changeTicks(runner, 3)).toEqual([1]);
});

test('arguments arrive in order, and the other cells are zero', () => {
  const runner = play({
    Create: [call('Show', 7, 8, 9), call('Show', 4, 5)],
    Show: (a, b, c) => [showValues(a, b, c)],
  });
  expect(gauge(runner)).toEqual([7, 8, 9]);
  expect(gauge(runner, 1)).toEqual([4, 5, 0]);
});

test('a caller goes on in the pass after its callee returns', () => {
  const runner = play({ Create: [call('Child'), logDigit(2)], Child: [sleep(100), logDigit(1)] });
  expect(changeTicks(runner, 9)).toEqual([3, 4]);
});

test('with all eight slots taken, a start leaves its arguments on the stack and a callback is lost', () => {
  const runner = play({
    Create: [fillSlots, start('Idle', 6), showValues(bos.raw()), Idle],
    SetMaxReloadTime: [showValues(1)],
    Idle,
  });
  expect(gauge(runner, 5)[0]).toBe(6);
  expect(runner.warnings).toEqual([]);
});

test('a call that finds no slot never returns, even once slots are free', () => {
  const runner = play({ Create: [fillSlots, call('Idle'), logDigit(1)], Idle: [] });
  expect(changeTicks(runner, 20)).toEqual([]);
});

test('a callback has mask 1, and a signal ends its sender too', () => {
  expect(gauge(play({ Create: [signal(2), logDigit(1), signal(1), logDigit(2)] }), 5)[0]).toBe(1);
});

test("a child takes its parent's mask, and set-signal-mask replaces a mask", () => {
  const runner = play({
    Create: [setSignalMask(4), start('Log', 1), setSignalMask(2), start('Log', 2), signal(5), logDigit(3)],
    Log: (digit) => [logDigit(digit)],
  });
  expect(gauge(runner)[0]).toBe(32);
});

test('a signal that ends a callee wakes its caller, unless it ends both', () => {
  const after = (mask: number) =>
    play({
      Create: [start('Kill'), call('Child'), logDigit(1)],
      Child: [setSignalMask(2), Idle],
      Kill: [sleep(100), signal(mask)],
    });
  expect(changeTicks(after(2), 9)).toEqual([4]);
  expect(changeTicks(after(3), 9)).toEqual([]);
});

test('an immediate callback makes a pass in which no time goes by, unless it is absent', () => {
  const Create = [sleep(0), sleep(0), logDigit(1), sleep(100), logDigit(2)];
  expect(changeTicks(play({ Create }), 9)).toEqual([2, 5]);
  expect(changeTicks(play({ Create, setSFXoccupy: [] }), 9)).toEqual([1, 4]);
});
