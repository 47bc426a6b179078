import { expect, test } from 'vitest';
import * as bos from '../../scripts/writers/cob.js';
import { evaluate, gauge, logDigit, play, showValues } from '../support/scripted.js';

const { assign, calc, instruction, push, raw } = bos;

test.each([
  [0x31, [0x7fffffff, 1], -0x80000000],
  [0x32, [3, 5], -2],
  [0x33, [0x7fffffff, 0x7fffffff], 1],
  [0x34, [-7, 2], -3],
  [0x35, [6, 3], 2],
  [0x36, [6, 3], 7],
  [0x37, [6, 3], 5],
  [0x38, [5], -6],
  [0x59, [6, 3], 5],
  [0x5a, [0], 1],
  [0x5a, [-4], 0],
])('instruction %i of %j gives %i', (kk, operands, result) => {
  expect(evaluate(instruction(kk, operands))).toBe(result);
});

test.each([
  ['<', [1, 0, 0, 0]],
  ['<=', [1, 1, 0, 1]],
  ['>', [0, 0, 1, 0]],
  ['>=', [0, 1, 1, 1]],
  ['==', [0, 1, 0, 1]],
  ['!=', [1, 0, 1, 0]],
  ['&&', [1, 1, 0, 0]],
  ['||', [1, 1, 1, 0]],
] as const)('%s is signed, and gives 1 or 0', (operator, results) => {
  const [xs, ys] = [
    [-4, 2, 2, 0],
    [2, 2, 0, 0],
  ];
  expect(xs.map((x, i) => evaluate(calc(x, operator, ys[i])))).toEqual(results);
});

test('rand starts from the same seed in every unit, and draws nothing for a range under 2', () => {
  const draw = bos.rand(1, 100);
  expect(gauge(play({ Create: [showValues(draw, draw, draw)] }))).toEqual([8, 50, 74]);
  expect(gauge(play({ Create: [showValues(bos.rand(5, 5), bos.rand(9, 2), draw)] }))).toEqual([5, 9, 8]);
});

test('locals, statics, loops and branches', () => {
  const runner = play({
    Create: (i) => [
      bos.whilst(calc(i, '<', 4), [
        assign(i, calc(i, '+', 1)),
        bos.when(calc(i, '&', 1), [logDigit(i)], [logDigit(9)]),
      ]),
    ],
  });
  expect(gauge(runner)[0]).toBe(1939);
});

test('allocating a local does not clear its cell', () => {
  expect(evaluate({ cell: 0 }, [push(42), instruction(0x24), instruction(0x22)])).toBe(42);
});

test('bits outside the opcode and the place are ignored', () => {
  expect(evaluate(raw(0x7ff21ff9, 12))).toBe(12);
});

test('text that never runs is not decoded', () => {
  expect(evaluate(1, [bos.when(0, [raw(0x6c697542, 0x79622064)])])).toBe(1);
});

test.each<[string, bos.Block, object]>([
  ['hide', [bos.hide('base')], { visible: false }],
  ['show', [bos.hide('base'), bos.show('base')], {}],
  ['dont-cache', [bos.dontCache('base')], { cached: false }],
  ['cache', [bos.dontCache('base'), bos.cache('base')], {}],
  ['dont-shade', [bos.dontShade('base')], { shaded: false }],
  ['shade', [bos.dontShade('base'), bos.shade('base')], {}],
  ['explode', [bos.explode('base', 1)], { visible: false }],
  ['explode with a bitmap only', [bos.explode('base', 33)], {}],
])('%s changes its own flag, of its own piece alone', (_, Create, change) => {
  const [base, ...others] = play({}).pose();
  expect(play({ Create }).pose()).toEqual([{ ...base, ...change }, ...others]);
});

test.each([
  ['09', 0x10009000, [0], 2, 0],
  ['dont-shadow', 0x1000a000, [0], 0, 0],
  ['emit-sfx', 0x1000f000, [0], 1, 0],
  ['discard', 0x10024000, [], 1, 0],
  ['is cargo', 0x10044000, [], 1, 1],
  ["carrier's id", 0x10045000, [], 0, 1],
  ['63', 0x10063000, [0, 2], 2, 0],
  ['attach-unit', 0x10083000, [], 3, 0],
  ['drop-unit', 0x10084000, [], 1, 0],
  ['play-sound', 0x10072000, [3], 1, 1],
  ['mission command', 0x10073000, [0, 3], 3, 1],
  ['39', 0x10039000, [], 2, 1],
  ['3A', 0x1003a000, [], 2, 1],
  ['3B', 0x1003b000, [], 2, 1],
  ['scale', 0x100a0000, [0], 2, 0],
  ['scale-now', 0x100a1000, [0], 1, 0],
  ['wait-for-scale', 0x100a2000, [0], 0, 0],
  ['a Lua call', 0x10062002, [0, 2], 2, 0],
  ['the other Lua call', 0x10062004, [0, 1], 1, 0],
])('%s only keeps the stack straight', (_, word, inline, takes, zeros) => {
  const code = [push(77), Array.from({ length: takes }, () => push(5)), raw(word, ...inline)];
  expect(evaluate(zeros ? instruction(0x31) : raw(), code)).toBe(77);
  expect(play({ Create: code }).pose()).toEqual(play({}).pose());
});

test("Spring's modulo has the sign of the dividend, and gives 0 for 0", () => {
  const modulo = (x: number, y: number) => evaluate(raw(0x10034001), [push(x), push(y)]);
  expect([modulo(7, 3), modulo(-7, 3), modulo(7, 0)]).toEqual([1, -1, 0]);
});
