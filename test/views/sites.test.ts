// Where the scripts of a scene's units find themselves.
import { expect, test, vi } from 'vitest';
import { calc, get, hide, pixels, type Value, when } from '../../scripts/writers/cob.js';
import type { Scene } from '../../src/formats/scene.js';
import { ScriptRunner } from '../../src/script/runner.js';
import { factory, meadow, slab, unit } from '../support/battlefield.js';

const PROBE = 50;
const OWN_XZ = get(9, get(71));
const OWN_Y = get(10, get(71));
const packed = (x: number, z: number) => pixels(x) + z;

/** For each unit, whether its script reads these answers. One that does not hides itself. The map rises to the east. */
function reads(scene: Scene, ...answers: [Value, number][]) {
  const Create = answers.map(([value, answer]) => when(calc(value, '!=', answer), [hide('base')]));
  const probe = unit('probe', 'CruiseAlt=60; Upright=1;', slab(PROBE), { pieces: ['base'], functions: { Create } });
  const { draw, describe } = meadow({ heightAt: (i) => 2 * i }, probe, factory('yard', ''));
  const at = draw(scene);
  return describe(scene).units.map(({ x, y, z }) => at(x, z - (y >> 1)) === PROBE);
}

const WEST = { name: 'probe', x: 104, z: 100 };
const EAST = { name: 'probe', x: 320, z: 200 };

test('each unit on a map reads its own place, and the ground around it', () => {
  const scene = { units: [WEST, EAST] };
  expect(reads(scene, [OWN_XZ, packed(104, 100)], [get(7, 0), packed(104, 100)])).toEqual([true, false]);
  expect(reads(scene, [OWN_Y, pixels(40)], [get(8, 0), pixels(40)])).toEqual([false, true]);
  expect(reads(scene, [get(16, calc(OWN_XZ, '+', pixels(32))), pixels(44)])).toEqual([false, true]);
});

test('the ground ends where the map does', () => {
  const [inside, outside] = [495, 496].map((x) => get(16, packed(x, 0)));
  expect(reads({ units: [WEST] }, [inside, pixels(61)], [outside, pixels(-1)])).toEqual([true]);
});

test('an aircraft reads its height in flight', () => {
  expect(reads({ units: [{ ...WEST, flying: true }] }, [OWN_Y, pixels(60 + 32)])).toEqual([true]);
});

test("a product reads its factory's place", () => {
  const units = [160, 256].map((x) => ({ name: 'yard', x, z: 160, product: 'probe' }));
  expect(reads({ units }, [OWN_XZ, packed(160, 160)])).toEqual([true, false]);
});

test('no unit on a plain is near an edge', () => {
  const scene = { ground: { height: 7 }, units: [{ name: 'probe', x: 0, z: 0 }] };
  expect(reads(scene, [OWN_XZ, packed(2048, 2048)], [OWN_Y, pixels(7)], [get(16, OWN_XZ), pixels(7)])).toEqual([true]);
});

test('units that never ask share one run of their script', () => {
  const advanceTo = vi.spyOn(ScriptRunner.prototype, 'advanceTo');
  const runsFor = (...units: (typeof WEST)[]) => {
    advanceTo.mockClear();
    reads({ units }, [get(9, 2), 0]);
    return new Set(advanceTo.mock.contexts).size;
  };
  expect(runsFor(WEST, EAST)).toBe(runsFor(WEST));
  advanceTo.mockRestore();
});
