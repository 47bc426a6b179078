import { expect, test } from 'vitest';
import * as bos from '../../scripts/writers/cob.js';
import { changeTicks, logDigit, play, poseAt } from '../support/scripted.js';

const { move, moveNow, sleep, spin, stopSpin, turn, turnNow } = bos;

function track(field: 'move' | 'turn', ticks: number, Create: bos.Block) {
  const runner = play({ Create });
  return Array.from({ length: ticks }, (_, tick) => poseAt(runner, tick + 1)[0][field][1]);
}

test('turn, wait, hide, sleep and show, from compiled words', () => {
  const words = `10021001 238E 10021001 FFFFC000 10002000 0 1 10011000 0 1
    10006000 0 10021001 64 10013000 10005000 0 10021001 0 10065000`;
  const runner = play({ Create: [bos.raw(...words.split(/\s+/).map((word) => Number.parseInt(word, 16)))] });
  const states = Array.from({ length: 61 }, (_, tick) => poseAt(runner, tick)[0]);
  expect([0, 1, 54, 55].map((tick) => states[tick].turn[1])).toEqual([0, 65233, 49174, 49152]);
  expect([...states.keys()].filter((tick) => !states[tick].visible)).toEqual([56, 57, 58]);
});

test('a move steps evenly and stops on its target', () => {
  const positions = track('move', 15, [move('base', 'y', -229376, 491520)]);
  expect([positions[0], ...positions.slice(12)]).toEqual([-16384, -212992, -229376, -229376]);
});

test.each<[string, bos.Block, number[]]>([
  ['never overshoots', [move('base', 'y', 25, 329)], [10, 20, 25, 25]],
  ['stands still at a speed under 30', [move('base', 'y', 25, 29)], [0, 0]],
  ['jumps at a negative speed', [move('base', 'y', 999, -30)], [999, 999]],
  ['is stopped by move-now', [move('base', 'y', 99, 300), sleep(67), moveNow('base', 'y', -5)], [10, -5, -5]],
  ['can start again after resting', [move('base', 'y', 1, 30), sleep(100), move('base', 'y', 9, 30)], [1, 1, 2, 3]],
  ['steps once a tick if ordered twice', [move('base', 'y', 9, 30), move('base', 'y', 9, 60)], [2, 4]],
])('a move %s', (_, code, positions) => {
  expect(track('move', positions.length, code)).toEqual(positions);
});

test.each<[string, bos.Block, number[]]>([
  ['a spin gathers speed', [spin('base', 'y', 10000, 3000)], [100, 300, 600, 933, 1266]],
  ['a spin without acceleration is at full speed', [spin('base', 'y', -300, 29)], [65526, 65516]],
  ['an acceleration away from the goal reaches it at once', [spin('base', 'y', -3000, 30)], [65436, 65336]],
  ['stop-spin brakes', [spin('base', 'y', 3000), stopSpin('base', 'y', 1200)], [60, 80, 80]],
  ['stop-spin stops a backward spin at once', [spin('base', 'y', -3000), stopSpin('base', 'y', 30)], [0, 0]],
  ['stop-spin without braking stops at once', [spin('base', 'y', 300), sleep(67), stopSpin('base', 'y')], [10, 10]],
  ['a turn goes up through zero', [turnNow('base', 'y', -15), turn('base', 'y', 10, 300)], [65531, 5, 10, 10]],
  ['a half turn to a larger angle goes up', [turn('base', 'y', -32768, 300)], [10]],
  ['a half turn to a smaller angle goes down', [turnNow('base', 'y', 32768), turn('base', 'y', 0, 300)], [32758]],
  ['a turn at a negative speed goes the long way', [turn('base', 'y', 100, -300)], [65526]],
  ['a turn to where it is ends a spin', [spin('base', 'y', 300, 30), turn('base', 'y', 65536, 300)], [0, 0]],
  ['turn-now ends a spin', [spin('base', 'y', 300, 30), turnNow('base', 'y', 65543)], [7, 7]],
  ['move-now leaves a spin running', [spin('base', 'y', 300), moveNow('base', 'y', 1)], [10, 20]],
])('%s', (_, code, angles) => {
  expect(track('turn', angles.length, code)).toEqual(angles);
});

test('a wait for a motion too slow to start ends at the next pass', () => {
  const Create = [move('base', 'x', 99, 29), bos.waitForMove('base', 'x'), logDigit(1)];
  expect(changeTicks(play({ Create }), 5)).toEqual([1]);
});

test('a wait on a spinning axis lasts until the spin stops', () => {
  const runner = play({
    Create: [spin('base', 'z', 300), bos.start('Brake'), bos.waitForTurn('base', 'z'), logDigit(1)],
    Brake: [sleep(1000), stopSpin('base', 'z')],
  });
  expect(changeTicks(runner, 40)).toEqual([31]);
});
