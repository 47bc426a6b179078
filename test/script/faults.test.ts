import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import * as bos from '../../scripts/writers/cob.js';
import { BARE_MODEL_TRAITS } from '../../src/model/traits.js';
import { ACTIONS } from '../../src/script/actions.js';
import { Budget } from '../../src/script/faults.js';
import { ScriptRunner } from '../../src/script/runner.js';
import { gauge, logDigit, meshOf, play, poseAt, showValues, triangle } from '../support/scripted.js';

const { assign, calc, call, forever, instruction, push, raw, sleep, start } = bos;
const times = (count: number, code: bos.Code) => Array.from({ length: count }, () => code);
const countTo = (count: number) => [
  assign('n', 0),
  bos.whilst(calc('n', '<', count), [assign('n', calc('n', '+', 1))]),
];

/** Calls the code twice. The log has a 1 for each start, a 2 for each finish, and a 3 once the caller is through. */
function runTwice(code: bos.Block) {
  const runner = play({ Create: [call('Bad'), call('Bad'), logDigit(3)], Bad: [logDigit(1), code, logDigit(2)] });
  return { log: gauge(runner, 20)[0], warnings: runner.warnings };
}

const ENDS = 113;
const GOES_ON = 12123;

test.each<[string, bos.Block, number, string, string?]>([
  ['an unknown opcode', [raw(0x100ee000)], ENDS, 'unknown instruction 0x100ee000'],
  ['a word without the instruction bit', [raw(0x00021001, 5)], ENDS, 'unknown instruction 0x00021001'],
  ['division by zero', [assign('n', calc(1, '/', 0))], GOES_ON, 'divides by zero', 'error'],
  ['a quotient that overflows', [assign('n', calc(-(2 ** 31), '/', -1))], GOES_ON, 'by -1', 'error'],
  ['78 cells', times(78, push(1)), GOES_ON, 'more than 32'],
  ['local 32', [assign({ cell: 32 }, 1)], GOES_ON, 'more than 32'],
  ['256 cells', [times(256, push(1)), times(2, instruction(0x24))], GOES_ON, 'more than 32'],
  ['257 cells', [times(257, push(1)), times(9, instruction(0x24))], ENDS, 'more than 32'],
  ['an empty stack', [instruction(0x24)], GOES_ON, 'empty stack'],
  ['a huge argument count', [instruction(0x63, [], [0, 0x7fffffff])], GOES_ON, 'empty stack'],
  ['a bad piece', [instruction(0x06, [], [4]), instruction(0x0f, [0], [-1])], GOES_ON, 'piece 4'],
  ['a wait for a bad piece', [instruction(0x12, [], [-1, 0])], GOES_ON, 'piece -1'],
  ['a wait for a bad axis', [instruction(0x11, [], [0, 3])], GOES_ON, 'axis 3'],
  ['a bad cell', [assign({ cell: 256 }, { cell: -1 })], GOES_ON, 'local variable -1'],
  ['a bad static', [raw(0x10021004, 2, 0x10023004, -1)], GOES_ON, 'static variable 2'],
  ['a start of a bad function', [instruction(0x61, [], [2, 0])], GOES_ON, 'function 2'],
  ['a call of a bad function', [instruction(0x62, [], [-1, 0])], 1, 'function -1'],
  ['a push of no kind', [raw(0x10021003, 0)], ENDS, '0x10021003'],
  ['a store to a constant', [raw(0x10023001, 0)], ENDS, '0x10023001'],
  ['a jump past the code', [instruction(0x64, [], [0x7fffffff])], ENDS, 'outside the code'],
  ['a jump before the code', [instruction(0x64, [], [-1])], ENDS, 'outside the code'],
  ['a loop that never blocks', [forever([])], ENDS, '100,000 instructions', 'error'],
])('%s warns once, and the unit goes on', (_, code, log, words, severity = 'warning') => {
  const result = runTwice(code);
  expect(result).toMatchObject({ log, warnings: [{ rule: 'script-fault', severity, file: 'unit.cob' }] });
  expect(result.warnings[0].message).toMatch(/^unit\.cob: Bad\(\) /);
  expect(result.warnings[0].message).toContain(words);
});

test('32 cells and a long loop are no faults', () => {
  expect(runTwice([times(32, push(1)), times(32, instruction(0x24)), countTo(11_000)])).toEqual({
    log: GOES_ON,
    warnings: [],
  });
});

test('what cannot be computed or read is 0', () => {
  for (const value of [calc(9, '/', 0), calc(-(2 ** 31), '/', -1), raw(), { cell: 256 }, raw(0x10021004, 9)]) {
    expect(gauge(play({ Create: [assign({ cell: 256 }, 4), showValues(5), showValues(value)] }))[0]).toBe(0);
  }
});

test('a bad piece or axis takes its values and moves nothing', () => {
  const bad = [instruction(0x01, [300, 9], [7, 0]), instruction(0x0b, [9], [0, 3])];
  const pose = poseAt(play({ Create: [push(77), bad, showValues(raw())] }), 5);
  expect(pose).toEqual(play({ Create: [showValues(77)] }).pose());
});

test('arguments that the stack lacks are the first ones', () => {
  const runner = play({ Create: [instruction(0x61, [8], [1, 2])], Show: (a, b) => [showValues(a, b)] });
  expect(gauge(runner)).toEqual([0, 8, 0]);
});

test.each([
  ['a jump to the very end of the code', [0x10064000, 2], 0],
  ['an instruction cut off by the end of the code', [0x10006000], 0],
  ['an entry point outside the code', [0x10006000, 0], 9],
])('%s ends the thread', (_, words, entry) => {
  const functions = [{ name: 'Create', start: entry }];
  const script = { file: 'unit.cob', functions, pieceNames: ['base'], staticCount: 0, code: Int32Array.from(words) };
  const runner = new ScriptRunner({ mesh: meshOf(triangle('base')), script, traits: BARE_MODEL_TRAITS });
  expect(runner.pose()[0].visible).toBe(true);
  expect(runner.warnings).toMatchObject([{ message: expect.stringContaining('outside the code') }]);
});

test.each<[string, bos.Block]>([
  ['threads that stay just under the limit', [forever([countTo(11_000), sleep(0)])]],
  ['runaway threads that restart for ever', [start('Burn'), forever([])]],
  ['asking for piece origins without end', [start('Burn'), forever([assign('n', bos.get(bos.PORT.pieceY, 1))])]],
])('the budget halts %s', (_, Burn) => {
  // Nearly all of the budget is gone from the start, which keeps the test short.
  const earn = vi.spyOn(Budget.prototype, 'earn').mockImplementationOnce(function (this: Budget) {
    this.spend(22_000_000);
  });
  onTestFinished(() => earn.mockRestore());
  const runner = play({ Create: [bos.spin('base', 'y', 30), times(4, start('Burn'))], Burn });
  const pose = poseAt(runner, 1000);
  expect(runner.warnings.at(-1)?.message).toMatch(/Burn\(\) .* budget of work, at tick \d+/);
  expect(poseAt(runner, 5000)).toEqual(pose);
});

test('the budget lasts an hour at 40,000 instructions a tick, and stays spent once it is', () => {
  const budget = new Budget();
  for (let tick = 0; tick < 108_000; tick++) {
    budget.earn(1);
    budget.spend(40_000);
  }
  expect(budget.spent).toBe(false);
  budget.spend(25_000_001);
  budget.earn(1);
  expect(budget.spent).toBe(true);
});

test('any words give a pose, under any action', () => {
  const opcode = fc.tuple(fc.nat(0xa2), fc.nat(4)).map(([kk, m]) => [0x10000000 | (kk << 12) | m]);
  const operand = fc.oneof(fc.integer({ min: -1, max: 4 }), fc.integer());
  const words = fc.array(
    fc.oneof(
      opcode,
      fc.array(operand, { maxLength: 2 }),
      operand.map((value) => [0x10021001, value]),
    ),
  );
  const property = fc.property(words, words, fc.constantFrom(...ACTIONS), (first, second, action) => {
    const runner = play({ Create: [raw(...first.flat())], AimPrimary: [raw(...second.flat())] }, { action });
    const angles = poseAt(runner, 200).flatMap(({ turn }) => turn);
    expect(angles.filter((angle) => angle === (angle & 0xffff))).toHaveLength(12);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

describe('a fault that may come from the stand-in world', () => {
  const ground = calc(bos.get(16, 0), '-', bos.pixels(80));
  const crash = assign('log', calc(1, '/', 'n'));
  const severities = (...args: Parameters<typeof play>) => {
    const runner = play(...args);
    runner.advanceTo(5);
    return runner.warnings.map(({ severity }) => severity);
  };

  test('is a note that says so', () => {
    expect(play({ Create: [bos.whilst(calc(9, '>', ground), [])] }).warnings).toMatchObject([
      { severity: 'note', message: expect.stringMatching(/stand-in world.* port 16/) },
    ]);
  });

  test('is followed into a child and through a static', () => {
    const Bad = (value: bos.Value) => [bos.returns(calc(1, '/', value))];
    expect(severities({ Create: [start('Bad', ground)], Bad })).toEqual(['note']);
    expect(severities({ Create: [start('Bad'), assign('n', ground)], Bad: [crash] })).toEqual(['note']);
  });

  test('does not hide a sure one, and is not one that follows from health', () => {
    expect(
      severities({ Create: [start('Bad'), bos.returns(calc(1, '/', ground))], Bad: [bos.returns(calc(1, '/', 0))] }),
    ).toEqual(['note', 'error']);
    expect(severities({ Create: [assign('n', calc(bos.get(4), '-', 100)), crash] })).toEqual(['error']);
  });

  test("TA's crash and its 32 cells are not Spring's", () => {
    expect(severities({ Create: [crash, times(78, push(1))] }, { engine: 'spring' })).toEqual(['warning']);
  });
});
