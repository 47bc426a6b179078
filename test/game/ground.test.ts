import { describe, expect, test } from 'vitest';
import { Ground } from '../../src/game/battlefield/ground.js';
import { listOf, type MapSpec, meadow, modelFeature, otaOf, slab, tntOf, unit } from '../support/battlefield.js';

const SLOPE = { width: 16, height: 16, heightAt: (i: number, j: number) => 100 + 5 * i - 3 * j };
const signed = (angle: number) => (angle << 16) >> 16;

function stance(map: MapSpec, keys: string, placed: object, model = slab(70, 24)) {
  const [found] = meadow(map, unit('u', keys, model)).describe({
    units: [{ name: 'u', x: 100, z: 100, ...placed }],
  }).units;
  return { ...found, pitch: signed(found.pitch), bank: signed(found.bank) };
}

test('the ground mixes its corners, rounding toward zero, and is −1 in the last row and column of cells', () => {
  const ground = new Ground(tntOf({ width: 2, height: 2, heightAt: (i, j) => [80, 71, 90, 60][j * 2 + i] }));
  expect(ground.at(5, 11)).toBe(80);
  expect([ground.at(16, 0), ground.at(0, 16), ground.at(-0.5, 0)]).toEqual([-1, -1, -1]);
});

describe('a structure', () => {
  const keys = 'BMcode=0; FootprintX=3; FootprintZ=3; WaterLine=7;';

  test('snaps to the grid', () => {
    expect(stance({ width: 96, height: 144 }, keys, { x: 1280, z: 2000 })).toMatchObject({ x: 1288, z: 2008 });
  });

  // It takes cells 5 to 7 each way.
  test.each([
    ['', 100 + 25 - 24],
    ['YardMap=o;', 100 + 25 - 24],
    ['YardMap=wwG www w;', 100 + 35 - 18],
    ['YardMap=ww x w ww o;', 100 + 25 - 24],
    ['YardMap=CY.w;', 50 - 7],
  ])('with %j stands on the lowest corner of its land cells, or floats', (yard, y) => {
    expect(stance({ ...SLOPE, sea: 50 }, keys + yard, {})).toMatchObject({ y, pitch: 0, bank: 0 });
  });

  test('wraps to a byte when its waterline is deeper than the sea, and is at 0 on the edge', () => {
    expect(stance({ ...SLOPE, sea: 2 }, `${keys} YardMap=w;`, {}).y).toBe(251);
    expect([24, 40, 216, 232].map((x) => stance(SLOPE, keys, { x }).y)).toEqual([0, 81, 136, 0]);
  });
});

describe('a mobile unit', () => {
  test('rests on its plate', () => {
    expect(stance(SLOPE, '', { heading: 0 })).toMatchObject({ y: 111, pitch: -1933, bank: 3159 });
    expect(stance(SLOPE, '', { heading: 90 })).toMatchObject({ y: 111, pitch: 3159, bank: 1933 });
  });

  test.each([
    ['Upright=1;', 113],
    ['Upright=1; CanHover=1; WaterLine=3;', 127],
    ['Floater=1; WaterLine=259;', 127],
    ['CanHover=1;', 130],
  ])('with %j stands level at %i, where the sea is at 130', (keys, y) => {
    expect(stance({ ...SLOPE, sea: 130 }, keys, {})).toMatchObject({ y, pitch: 0, bank: 0 });
  });

  test('without a plate, or with a corner off the map, stands level on the ground', () => {
    expect(stance(SLOPE, '', {}, slab(70, 24, 2, { selection: -1 }))).toMatchObject({ y: 113, pitch: 0, bank: 0 });
    expect(stance(SLOPE, '', { x: 16, z: 32 })).toMatchObject({ y: 99, pitch: 0, bank: 0 });
    expect(stance(SLOPE, '', { x: -50 }).y).toBe(0);
  });

  test('takes what a scene gives, and finds the rest', () => {
    expect(stance(SLOPE, '', { heading: 0, y: 7.5, bank: 0 })).toMatchObject({ y: 7.5, pitch: -1933, bank: 0 });
  });

  test('flies above the highest corner of the squares around it, or the sea, and below 512', () => {
    const hill = (column: number) => ({
      width: 64,
      heightAt: (i: number, j: number) => (i === column && j === 3 ? 90 : 10),
    });
    const height = (map: MapSpec, altitude = 60) => stance(map, `CruiseAlt=${altitude};`, { x: 260, flying: true }).y;
    expect([7, 8, 32, 33].map((column) => height(hill(column)))).toEqual([70, 150, 150, 70]);
    expect(height({ ...hill(8), sea: 100 })).toBe(160);
    expect(height(hill(8), 500)).toBe(511);
  });
});

describe("a mission's unit", () => {
  const mission = (keys: string, ...units: string[]) =>
    meadow(SLOPE, unit('u', keys, slab(70, 24)), modelFeature('wall', '', slab(80)), {
      'maps/meadow.ota': otaOf(listOf('unitsE', ...units.map((each) => `Unitname=U; XPos=100; ZPos=100; ${each}`))),
    });

  test('keeps the tilt of the heading that it was born with, unless it hovers', () => {
    const tilt = (keys: string, angle: number) => {
      const [{ heading, pitch, bank }] = mission(keys, `Angle=${angle};`).describe().units;
      return [heading, signed(pitch), signed(bank)];
    };
    expect(tilt('', 90)).toEqual([0x4000, -1933, 3159]);
    expect(tilt('BuildAngle=16384;', -1)).toEqual([65_536 - 182, 3159, 1933]);
    expect(tilt('CanHover=1;', 90)).toEqual([0x4000, 3159, 1933]);
  });

  test('keeps its YPos only where the ground has no say', () => {
    const { units } = mission('', 'YPos=33;', 'YPos=33; XPos=4;').describe();
    expect(units.map(({ y }) => y)).toEqual([111, 33]);
  });

  test("has its player's colour, and an id by player, before the scene's own units", () => {
    const field = mission(
      '',
      'Player=3; XPos=60;',
      'Player=0;',
      'Player=11;',
      'Player=11;',
      'Unitname=nobody;',
      'Unitname=NOBODY;',
    );
    const { units, warnings } = field.describe({ units: [{ name: 'u', x: 70, z: 70 }] });
    expect(units.map(({ id, team, x }) => [id, team, x])).toEqual([
      [0, 0, 100],
      [1, 0, 70],
      [2, 2, 60],
    ]);
    expect(warnings.map(({ rule }) => rule)).toEqual(['bad-placement', 'missing-unit']);
    expect(field.describe({ mission: false })).toMatchObject({ units: [], warnings: [] });
    expect(field.describe({ mission: false }, { mission: true }).units).toHaveLength(2);
  });

  test('gives way to its corpse if it is a feature', () => {
    const field = mission('IsFeature=1; Corpse=Wall; Upright=1;', '');
    expect(field.describe()).toMatchObject({ units: [], features: [{ name: 'wall', count: 1 }] });
    // The wreck keeps the unit's place, which is off the grid: 113 high, and so 56 rows up.
    const at = field.draw({ rect: [0, 0, 200, 200] });
    expect([91, 92, 107, 108].map((x) => at(x, 43) === 80)).toEqual([false, true, true, false]);
  });
});
