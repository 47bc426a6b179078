import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { openAssets, render } from '../../src/index.js';
import { LANDS } from '../../src/model/traits.js';
import { explain } from '../../src/views/explain.js';
import { borrowedBy, lineupFor, renderLook, renderRequest, requestFor } from '../../src/views/render.js';
import { inMemory } from '../support/battlefield.js';
import { corpusPath, corpusTest } from '../support/corpus.js';
import { projectPath } from '../support/files.js';

const VIEW = { view: 'showcase' };
const sampleFile = (path) => readFileSync(projectPath('sample', path));
const unit = (name, model, keys) => ({
  [`units/${name}.fbi`]: `[UNITINFO]{ UnitName=${name}; ObjectName=${model}; BMcode=1; ${keys} }`,
});
const over = (...files) => openAssets(inMemory(Object.assign({}, ...files)), { game: [projectPath('sample')] });
const sample = openAssets(projectPath('sample'));

/** The names of the subjects that have pixels, with the columns that each spans. */
function shownIn({ pictures: [{ width, height }], trace }) {
  const originAt = trace(0);
  const spans = {};
  for (let x = 0; x < width; x++) {
    for (let y = 0; y < height; y++) {
      const name = originAt(x, y)?.[0]?.owner?.name;
      if (name) spans[name] = [spans[name]?.[0] ?? x, x];
    }
  }
  return spans;
}

const countOf = ({ pixels }, holds) =>
  pixels.filter((_, at) => at % 4 === 0 && holds(...pixels.subarray(at, at + 3))).length;

describe('the land and the team', () => {
  test("follow from a unit's side and tier, whatever else is in its mod", () => {
    const keys = ['arm', 'core'].flatMap((side) =>
      ['BuildCostMetal=100;', 'BuildCostMetal=100; Category=TANK LEVEL2;', 'BuildCostMetal=9000;'].map(
        (tier) => `Side=${side}; ${tier}`,
      ),
    );
    const all = over(...keys.map((each, at) => unit(`u${at}`, 'tank', each)));
    const lands = keys.map((_, at) => requestFor(all.load(`u${at}`), VIEW).land);
    expect(lands.toSorted()).toEqual(LANDS.toSorted());
    expect(requestFor(over(unit('u4', 'tank', keys[4])).load('u4'), VIEW).land).toBe(lands[4]);
  });

  test('a side has the colour of its place, unless a team is given', () => {
    const teamOf = (name, look) => requestFor(sample.load(name), { ...VIEW, ...look }).appearance.team;
    expect([teamOf('walker'), teamOf('tank'), teamOf('tank', { team: 0 })]).toEqual([0, 1, 0]);
  });

  test('the land is also the coast behind a sea', () => {
    const [snow, red] = ['snow', 'red'].map((land) => renderLook(sample.load('boat'), { ...VIEW, land }));
    expect([snow.setting, snow.land]).toEqual(['sea', 'snow']);
    expect(snow.pictures[0].pixels.subarray(0, 96 * 4 * 24)).not.toEqual(
      red.pictures[0].pixels.subarray(0, 96 * 4 * 24),
    );
  });
});

test.each(['Weapon1=laser;', 'Upright=1;', 'CanHover=1;'])('%s is among the facts that a review compares', (key) => {
  const factsWith = (keys) => borrowedBy(over(unit('u', 'tank', keys)).load('u'), VIEW).map(({ facts }) => facts);
  expect(factsWith(key)).not.toEqual(factsWith(''));
});

describe('a unit at work', () => {
  const isGreen = (red, green, blue) => green > 200 && red < 150 && blue < 150;

  test('a factory sprays a half-built unit of its menu', () => {
    const look = { ...VIEW, land: 'snow', size: 192 };
    const [busy, idle] = [true, false].map((effects) => renderLook(sample.load('factory'), { ...look, effects }));
    expect(Object.keys(shownIn(busy)).length).toBe(2);
    expect(Object.keys(shownIn(idle))).toEqual(['factory']);
    expect(countOf(busy.pictures[0], isGreen)).toBeGreaterThan(countOf(idle.pictures[0], isGreen) + 100);
  });

  test('its product and how much of it is built can be given', () => {
    const look = { ...VIEW, land: 'snow', product: 'walker', effects: false };
    const [begun, done] = [10, 100].map((built) => renderLook(sample.load('factory'), { ...look, built }));
    expect(Object.keys(shownIn(done))).toContain('walker');
    expect(countOf(begun.pictures[0], isGreen)).toBeGreaterThan(countOf(done.pictures[0], isGreen) + 30);
  });

  test.each(['boat', 'aircraft'])('the %s has a trail, which does not change the framing', (name) => {
    const [lively, plain] = [true, false].map((effects) => renderLook(sample.load(name), { ...VIEW, effects }));
    expect(lively.pictures[0].pixels).not.toEqual(plain.pictures[0].pixels);
    expect([lively.fitScale, lively.canvas.hotspot]).toEqual([plain.fitScale, plain.canvas.hotspot]);
  });

  describe('a gun', () => {
    const isFlame = (red, green, blue) => red > 240 && green < 215 && blue < 110;
    const tank = (name, keys) => ({
      ...unit(name, 'tank', keys),
      [`scripts/${name}.cob`]: sampleFile('scripts/tank.cob'),
    });
    const source = over(tank('armed', 'Weapon1=laser;'), tank('unarmed', 'Weapon1=NoWeapon;'));
    function flameOf(name, look) {
      const [lively, plain] = [true, false].map(
        (effects) => renderLook(source.load(name), { ...VIEW, size: 192, land: 'snow', effects, ...look }).pictures[0],
      );
      return countOf(lively, isFlame) - countOf(plain, isFlame);
    }

    test('fires in a still, if the unit has a weapon', () => {
      expect(flameOf('armed')).toBeGreaterThan(20);
      expect(flameOf('unarmed')).toBe(0);
    });

    test('holds its fire in an animation, and under water', () => {
      expect(flameOf('armed', { frames: 2 })).toBe(0);
      expect(flameOf('armed', { setting: 'underwater' })).toBe(0);
    });
  });

  corpusTest('a silo does not fire sideways, and a commander stands where a builder sprays', () => {
    const source = openAssets(corpusPath('game'));
    const hasEffects = (name) => {
      const [lively, plain] = [true, false].map((effects) => render(source.load(name), { ...VIEW, effects }).pixels);
      return lively.some((value, at) => value !== plain[at]);
    };
    expect(['armamd', 'armcom', 'cordecom', 'armcv', 'armemg'].filter(hasEffects)).toEqual(['armcv', 'armemg']);
  });

  test('a portrait is the same view with no setting and no effects', () => {
    const factory = sample.load('factory');
    expect(render(factory, { view: 'portrait' }).pixels).toEqual(
      render(factory, { ...VIEW, setting: 'none', effects: false }).pixels,
    );
  });
});

describe('what belongs to another', () => {
  const rig = unit('rig', 'tower', 'BMcode=0; MinWaterDepth=9; YardMap=ww; WaterLine=2;');

  test("an upgrade stands on its building, in that building's setting", () => {
    const upgrade = over(rig, unit('rig_upgrade', 'radar', 'Name=Rig Upgrade;')).load('rig_upgrade');
    const drawn = renderLook(upgrade, VIEW);
    expect([drawn.setting, Object.keys(shownIn(drawn)).sort()]).toEqual(['sea', ['rig', 'rig_upgrade']]);
    expect(borrowedBy(upgrade, VIEW).flatMap(({ subjects }) => subjects.map(({ name }) => name))).toContain('rig');
  });

  test('an upgrade whose building is in no layer has a warning', () => {
    const rulesOf = (...files) =>
      render(over(...files, unit('rig_upgrade', 'radar', 'Name=Rig Upgrade;')).load('rig_upgrade'), VIEW).warnings.map(
        ({ rule }) => rule,
      );
    expect(rulesOf()).toContain('missing-building');
    expect(rulesOf(rig)).not.toContain('missing-building');
  });

  test("a ship's wreck lies on the sea bed, and a tank's on its land", () => {
    const files = { 'features/hulk.tdf': '[hulk]{ object=boat; }', 'scripts/ship.cob': sampleFile('scripts/boat.cob') };
    const source = over(files, unit('ship', 'boat', 'Floater=1; Corpse=hulk;'));
    expect(renderLook(source.load('hulk'), VIEW).setting).toBe('underwater');
    const [wreck, tank] = ['wreck', 'tank'].map((name) => renderLook(sample.load(name), VIEW));
    expect([wreck.setting, wreck.land]).toEqual(['land', tank.land]);
  });

  corpusTest("a real upgrade is found by its building's menu", () => {
    const source = openAssets(corpusPath('miscast'), { game: [corpusPath('escalation'), corpusPath('game')] });
    expect(explain(source.load('armhlt_upgrade'), VIEW).at(48, 40).samples).toMatchObject([{ subject: 'armhlt' }]);
  });
});

test('several stand side by side, in order and at one scale', () => {
  const spansOf = (...names) =>
    shownIn(
      renderRequest(
        lineupFor(
          names.map((name) => sample.load(name)),
          { ...VIEW, size: '400x200', scale: 1 },
        ),
      ),
    );
  const { scout, boat, aircraft } = spansOf('scout', 'boat', 'aircraft');
  expect([scout[1] < boat[0], boat[1] < aircraft[0]]).toEqual([true, true]);
  const [left, right] = spansOf('tower', 'scout').scout;
  expect(Math.abs(right - left - (scout[1] - scout[0]))).toBeLessThanOrEqual(1);
  expect(() => lineupFor([sample.load('scout'), sample.load('cove')], VIEW)).toThrow(
    expect.objectContaining({ code: 'usage' }),
  );
});
