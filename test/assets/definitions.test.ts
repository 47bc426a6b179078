import { basename } from 'node:path';
import { describe, expect, test } from 'vitest';
import { writeGaf } from '../../scripts/writers/gaf.js';
import { writeHpi } from '../../scripts/writers/hpi.js';
import { FEATURE_TRAITS } from '../../src/model/traits.js';
import { statsOf } from '../../src/web/gallery/stats.js';
import { errorOf, fbi, model, openFiles, PALETTE, rootOf, rulesOf, script, tdf, unit } from './fixtures.js';

const HULL = {
  ...PALETTE,
  'objects3d/hull.3do': model('hull'),
  'objects3d/tank.3do': model('tank'),
  'scripts/tank.cob': script(),
};
const loadTank = (text: string | Uint8Array) => openFiles({ ...HULL, 'units/tank.fbi': text }).load('tank');

describe('units', () => {
  test('give their keys in lower case, with the values as text', () => {
    const { definition } = loadTank(fbi({ BuildCostMetal: '0120', TEDClass: 'Tank' }));
    expect(Object.fromEntries(definition)).toMatchObject({ buildcostmetal: '0120', tedclass: 'Tank' });
    expect(openFiles(HULL).load('hull').definition.size).toBe(0);
  });

  test('go by UnitName, or else by the file, from any folder that holds unit files', () => {
    const store = openFiles({
      ...HULL,
      'ZUnits/a.fbi': fbi({ UnitName: 'Tank' }),
      'units/b.fbi': fbi({}),
      'units/old/c.fbi': fbi({}),
      'maps/d.fbi': fbi({}),
    });
    expect(store.list()).toEqual(['b', 'tank']);
    expect(rootOf(store, 'tank')).toBe('tank');
  });

  test('ObjectName loses its extension, and all past 31 characters', () => {
    expect(loadTank(fbi({ ObjectName: 'HULL.s3o' })).model.root.name).toBe('hull');
    const long = 'x'.repeat(31);
    const store = openFiles({
      'units/a.fbi': fbi({ ObjectName: `${long}yz` }),
      [`objects3d/${long}.3do`]: model('cut'),
    });
    expect(rootOf(store, 'a')).toBe('cut');
  });

  test('labels and traits follow the game', () => {
    const fields = {
      Name: 'Tank',
      Description: 'Slow',
      Side: 'ARM',
      BMcode: 256,
      ZBuffer: 2,
      CanHover: 1,
      Digger: 3,
      ExtractsMetal: 0.003,
    };
    expect(loadTank(fbi(fields))).toMatchObject({
      title: 'Tank',
      description: 'Slow',
      side: 'ARM',
      traits: {
        structure: true,
        keyPlane: false,
        floats: true,
        digger: true,
        extractsMetal: true,
        windGenerator: false,
      },
    });
    expect(loadTank(fbi({ BMcode: 1, ZBuffer: 1 })).traits).toMatchObject({ structure: false, keyPlane: true });
  });

  const RIVALS = ['units/tank.fbi', 'units/a.fbi', 'unitsE/a.fbi', 'extra/tank.fbi', 'extra/a.fbi'];
  test.each(
    RIVALS.slice(0, -1)
      .map((_, rank) => RIVALS.slice(rank))
      .map((rivals) => ({ rivals })),
  )('of one name, the first of $rivals wins', ({ rivals }) => {
    const files = {
      ...HULL,
      ...Object.fromEntries(rivals.map((path) => [path, fbi({ UnitName: 'TANK', Name: path })])),
    };
    const listed = openFiles(files);
    listed.list();
    for (const store of [openFiles(files), listed]) {
      const tank = store.load('tank');
      expect(tank.title).toBe(rivals[0]);
      expect(rulesOf(tank)).toEqual(rivals.slice(1).map(() => 'duplicate-unit'));
    }
  });

  test('in a large layer the same file wins, and its rivals show once the layer is listed', () => {
    const others = Array.from({ length: 200 }, (_, n) => [
      `units/u${n}.fbi`,
      fbi({ UnitName: n < 2 ? 'tank' : `x${n}` }),
    ]);
    const files = { ...HULL, ...Object.fromEntries(others), 'units/tank.fbi': fbi({ Name: 'Own' }) };
    const store = openFiles({ 'a.hpi': writeHpi(files) });
    expect([store.load('tank'), store.warnings]).toMatchObject([{ title: 'Own', warnings: [] }, []]);
    expect(store.select(['x7']).subjects).toEqual([{ name: 'x7', kind: 'unit' }]);
    expect(store.list()).toHaveLength(199);
    expect(store.load('tank')).toMatchObject({ title: 'Own', warnings: [] });
    expect(rulesOf(store)).toEqual(['duplicate-unit', 'duplicate-unit']);
  });

  test('a higher layer wins whatever its file is called, with no warning', () => {
    const store = openFiles({ 'x/y.fbi': fbi({ UnitName: 'tank', Name: 'Mod' }) }, { ...PALETTE, ...unit('tank') });
    expect(store.load('tank')).toMatchObject({ title: 'Mod', warnings: [] });
  });

  test('a missing model names the definition and a near model', () => {
    expect(errorOf(() => loadTank(fbi({ ObjectName: 'hul' })))).toMatchObject({
      code: 'not-found',
      message: expect.stringMatching(/tank\.fbi: the model objects3d\/hul\.3do is not found\. Did you mean hull\?/),
    });
  });

  test('a missing or damaged script costs only the pose', () => {
    const store = openFiles({ ...PALETTE, ...unit('a'), ...unit('b'), 'scripts/a.cob': '', 'scripts/b.cob': 'junk' });
    expect(store.load('a')).toMatchObject({
      script: undefined,
      warnings: [{ rule: 'missing-script', severity: 'error' }],
    });
    expect(store.load('b')).toMatchObject({ script: undefined, warnings: [{ rule: 'damaged-script' }] });
  });

  test('faults of the text warn only if they may change what is shown', () => {
    expect(rulesOf(loadTank('[UNITINFO]{Side=ARM;;\nSoundCategory=5;}'))).toEqual([]);
    expect(rulesOf(loadTank('[UNITINFO]{Version=1\nSoundCategory=5;}'))).toEqual(['lost-key']);
    expect(rulesOf(loadTank('[UNITINFO]{Side=ARM;;\nZBuffer=1;}'))).toEqual(['lost-key']);
    expect(rulesOf(loadTank('[UNITINFO]{BMcode=1\nMaxDamage=5;}'))).toEqual(['lost-key']);
    expect(rulesOf(loadTank('[UNITINFO]{Side=ARM;'))).toEqual(['text-syntax']);
    expect(rulesOf(loadTank(Buffer.from(`\ufeff${fbi({})}`, 'utf16le')))).toEqual(['text-encoding']);
  });

  test('a file that defines no unit is reported, and its name does not fall to the model', () => {
    const store = openFiles({ ...HULL, 'units/tank.fbi': '[OTHER]{}' });
    expect(store.list({ kind: 'model' })).toEqual(['hull', 'tank']);
    expect(store.unreadFiles.length === 0).toBe(true);
    expect(store.list({ kind: 'unit' })).toEqual([]);
    expect([rulesOf(store), store.unreadFiles.length === 0]).toEqual([['unreadable-definition'], false]);
    expect(() => store.load('tank')).toThrow(/no \[UNITINFO\] section/);
  });

  test('a file whose fault comes before its section tells the fault', () => {
    expect(() => openFiles({ ...HULL, 'units/tank.fbi': 'garbage' }).load('tank')).toThrow('defines no unit: line 1');
  });

  test('every definition is there for lint, with all its findings', () => {
    const store = openFiles({
      ...HULL,
      'units/a.fbi': fbi({ UnitName: 'tank' }),
      'units/tank.fbi': '[UNITINFO]{Corpse=heap;;\nMaxDamage=5;}',
    });
    const [loser, winner] = store.definitionFiles('unit');
    expect(loser).toMatchObject({
      findings: [{ rule: 'duplicate-unit' }],
      definitions: [{ name: 'tank', lostTo: winner.file }],
    });
    expect(winner).toMatchObject({
      findings: [{ rule: 'lost-key' }],
      definitions: [{ name: 'tank', lostTo: undefined }],
    });
    expect(winner.definitions[0].section.fields.get('corpse')).toBe('heap');
  });
});

describe('features', () => {
  test('the first definition wins, even one that is a sprite', () => {
    const store = openFiles({
      ...HULL,
      'features/a/deep/x.tdf': tdf('Heap', { object: 'hull', description: 'Wreck' }) + tdf('tree', { seqname: 'tree' }),
      'features/b.tdf': tdf('HEAP', { object: 'tank' }) + tdf('tree', { object: 'tank' }),
    });
    expect(store.list({ kind: 'feature' })).toEqual(['heap']);
    expect(store.load('heap')).toMatchObject({
      title: 'Wreck',
      traits: FEATURE_TRAITS,
      model: { root: { name: 'hull' } },
    });
    expect(() => store.load('tree')).toThrow(/has no model/);
    const lost = [...store.definitionFiles('feature')].map(({ definitions }) =>
      definitions.map(({ lostTo }) => lostTo && basename(lostTo.shown)),
    );
    expect(lost).toEqual([
      [undefined, undefined],
      ['x.tdf', 'x.tdf'],
    ]);
  });

  test('a truncated file keeps what was read, and is not taken as readable', () => {
    const store = openFiles({ ...HULL, 'features/a.tdf': `${tdf('heap', { object: 'hull' })}[wre` });
    expect(store.list({ kind: 'feature' })).toEqual(['heap']);
    expect([rulesOf(store), store.unreadFiles.length === 0]).toEqual([['text-syntax'], false]);
  });
});

describe('weapons', () => {
  const weapon = (name: string, fields = {}) => tdf(name, { model: 'hull', ...fields });

  test('a later section replaces one with its ID, but never from a lower layer', () => {
    const store = openFiles(
      {
        ...HULL,
        'weapons/a.tdf': weapon('old', { ID: 1 }) + weapon('free') + weapon('loose'),
        'weapons/b.tdf': weapon('new', { ID: 1 }),
      },
      { 'weapons/c.tdf': weapon('stock', { ID: 1 }) + weapon('other', { ID: 2 }) + tdf('laser', { ID: 3 }) },
    );
    expect(store.list({ kind: 'weapon', allLayers: true })).toEqual(['free', 'loose', 'new', 'other']);
  });

  test('a projectile has its traits, and the shadow sprite if a layer has it', () => {
    const files = { ...HULL, 'weapons/a.tdf': weapon('rocket', { name: 'Rocket', rendertype: 1, propeller: 1 }) };
    const frames = [{ width: 2, height: 1, originX: 1, originY: -2, key: 9, pixels: Uint8Array.of(9, 0) }];
    const rocket = openFiles(files, { 'anims/FX.GAF': writeGaf([{ name: 'Shadow', frames }]) }).load('rocket');
    expect(rocket).toMatchObject({ kind: 'weapon', title: 'Rocket', projectile: { renderType: 1, propeller: true } });
    expect(rocket.projectile?.shadow).toEqual({
      width: 2,
      height: 1,
      originX: 1,
      originY: -2,
      pixels: Uint8Array.of(1, 0),
    });
    expect(openFiles(files).load('rocket').projectile?.shadow).toBeUndefined();

    const damaged = openFiles({ ...files, 'anims/fx.gaf': 'x' });
    expect([damaged.load('rocket').projectile?.shadow, rulesOf(damaged)]).toEqual([undefined, ['unreadable-file']]);
  });
});

test('a value that lacks its ";" warns its own subject, and shows as the number that the game reads', () => {
  const store = openFiles({
    ...PALETTE,
    ...unit('tank'),
    'units/tank.fbi': '[UNITINFO]\n{\nBuildCostMetal=420\nWeapon1=missile;\n}',
    'features/f.tdf': '[wreck]{ object=tank;\nmetal=30\ndamage=5; } [heap]{ object=tank; metal=3; damage=1; }',
  });
  expect(['tank', 'wreck', 'heap'].map((name) => rulesOf(store.load(name)))).toEqual([['lost-key'], ['lost-key'], []]);
  const definition = Object.fromEntries(store.load('tank').definition);
  expect(statsOf('unit', definition, () => undefined)).toEqual([['Metal cost', '420']]);
});
