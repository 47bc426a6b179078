import { expect, test } from 'vitest';
import type { SelectOptions } from '../../src/assets/select.js';
import { errorOf, model, openFiles, PALETTE, tdf, unit } from './fixtures.js';

const MOD = {
  ...unit('armtank'),
  ...unit('armscout'),
  'objects3d/heap.3do': model('heap'),
  'objects3d/a[1].3do': model('odd'),
  'features/a.tdf': tdf('heap', { object: 'heap' }),
  'weapons/a.tdf': tdf('heap', { model: 'heap' }) + tdf('rocket', { model: 'heap' }),
};
const openMod = () => openFiles(MOD, { ...PALETTE, ...unit('corbot') });
const selected = (names: string[], options?: SelectOptions) =>
  openMod()
    .select(names, options)
    .subjects.map(({ kind, name }) => `${kind}/${name}`);

test.each<[string[], SelectOptions, string[]]>([
  [[], {}, ['unit/armscout', 'unit/armtank']],
  [[], { allLayers: true }, ['unit/armscout', 'unit/armtank', 'unit/corbot']],
  [[], { kind: 'weapon' }, ['weapon/heap', 'weapon/rocket']],
  [['ARMTANK', 'arm*', 'armtank'], {}, ['unit/armscout', 'unit/armtank']],
  [['*{TANK,bot}'], { allLayers: true }, ['unit/armtank', 'unit/corbot']],
  [['corbot'], {}, ['unit/corbot']],
  [['rocket', 'heap'], {}, ['feature/heap', 'weapon/rocket']],
  [['heap'], { kind: 'model' }, ['model/heap']],
  [['ArmTank.3DO'], {}, ['model/armtank']],
  [['h*.3do'], { kind: 'model' }, ['model/heap']],
  [['a[1]'], {}, ['model/a[1]']],
])('%j with %j selects %j', (names, options, subjects) => {
  expect(selected(names, options)).toEqual(subjects);
});

test.each<[string[], SelectOptions, RegExp]>([
  [['armtnak'], {}, /Did you mean armtank\?/],
  [['rocket'], { kind: 'unit' }, /kind: 'weapon'/],
  [['rock*'], {}, /kind: 'weapon'/],
  [['arm*', 'cor*'], {}, /"cor\*".*`allLayers`/],
  [['zzz*'], {}, /no unit of it matches "zzz\*"/],
  [['../units/armtank'], {}, /is named/],
])('%j with %j is refused', (names, options, message) => {
  expect(errorOf(() => selected(names, options))).toMatchObject({
    code: 'not-found',
    message: expect.stringMatching(message),
  });
});

test('a source without units gives its models', () => {
  expect(openFiles({ 'a.3do': model('a') }, unit('tank')).select([])).toEqual({
    kind: 'model',
    subjects: [{ name: 'a', kind: 'model' }],
  });
});

test('a source without units or models names every kind that it has', () => {
  const store = openFiles({ 'maps/isle.tnt': 'x', 'scenes/raid.json': '{}' });
  expect(errorOf(() => store.select([])).message).toMatch(/kind: 'map'.*kind: 'scene'/);
});

test('a source with nothing to draw says what would help', () => {
  expect(() => openFiles({ 'textures/a.gaf': '' }, unit('tank')).select([])).toThrow(/`allLayers`/);
  expect(() => openFiles({ 'mod.sd7': 'x' }).select([])).toThrow(/Unpack it/);
  expect(() => openFiles({}).select([])).toThrow(/no units or models\. Name a game/);
  expect(openFiles({}).list()).toEqual([]);
});

test("unused models are the source's own that nothing drawn has", () => {
  const store = openMod();
  expect(store.unusedModels(['armtank', 'heap'].map((name) => store.load(name).file))).toEqual(['a[1]', 'armscout']);
});
