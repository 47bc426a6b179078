import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { describePixel } from '../../src/analysis/inspect/pixel.js';
import { paint } from '../../src/game/battlefield/frame.js';
import { openAssets, render, renderFrames } from '../../src/index.js';
import { FieldFrames } from '../../src/views/battlefield/frames.js';
import { explain } from '../../src/views/explain.js';
import { requestFor } from '../../src/views/render.js';
import { inMemory } from '../support/battlefield.js';
import { corpusPath, corpusTest } from '../support/corpus.js';
import { projectPath } from '../support/files.js';

const MORE = {
  'weapons/more.tdf': '[lens]{ rendertype=2; } [ghost]{ rendertype=4; color=255; } [dud]{ rendertype=4; color=9; }',
  'features/more.tdf':
    '[wall]{ object=rock; footprintx=2; footprintz=2; nodrawundergray=1; } [hole]{ object=rock; geothermal=1; }',
};
const assets = openAssets(inMemory(MORE), { game: [projectPath('sample')] });
const PLAIN = { ground: { color: 88, height: 20 }, rect: [0, 0, 640, 480] };
const SEA = { ...PLAIN, ground: { color: 120, height: 0, sea: 30 } };

const fieldOf = (scene, look = {}) => new FieldFrames(requestFor(assets.loadScene({ ...PLAIN, ...scene }), look));
const thingsOf = (scene, look) =>
  fieldOf(scene, look)
    .frame(0)
    .drawings.map((drawing) => drawing.thing());
const namesOf = (scene, look) => [...new Set(thingsOf(scene, look).map(({ type, name }) => name ?? type))];
const draw = (scene, look) => render(assets.loadScene({ ...PLAIN, ...scene }), look);
const tank = (more) => ({ name: 'tank', x: 100, z: 200, ...more });
const here = { x: 100, y: 30, z: 200 };

test('the passes come in the order of the game', () => {
  const kinds = ['grey-puff', 'thrust', 'spray', 'burning', 'steam', 'wake'];
  const scene = {
    units: [{ name: 'aircraft', x: 100, z: 200, flying: true }, tank({ health: 50 })],
    features: [{ name: 'bush', cell: [3, 3] }],
    particles: kinds.map((kind) => ({ kind, ...here })),
    projectiles: [{ weapon: 'cannon', ...here }],
    explosions: [{ ...here, art: 'explosion', flash: 0 }],
    debris: [{ unit: 'tank', piece: 'turret', ...here }],
    fog: {},
  };
  const order = thingsOf(scene).map(({ type, name }) => (['particle', 'unit'].includes(type) ? name : type));
  expect([...new Set(order)]).toEqual([
    ...['wake', 'feature', 'steam', 'tank', 'burning', 'spray', 'projectile', 'debris', 'flash', 'explosion'],
    ...['thrust', 'aircraft', 'bar', 'grey-puff', 'fog'],
  ]);
});

describe('a frame is the same', () => {
  const battle = () => assets.load('battle');

  test('alone, in an animation, and after a later one', () => {
    const frames = renderFrames(battle(), { tick: 94, frames: 4, step: 8 });
    const subject = battle();
    for (const at of [3, 1]) expect(render(subject, { tick: 94 + 8 * at }).pixels).toEqual(frames[at].pixels);
    expect(frames[0].pixels).not.toEqual(frames[1].pixels);
  });

  test('when what stands still is drawn only once, while lights run and a product pulses', () => {
    const frames = renderFrames(assets.load('landing'), { frames: 6, step: 5 });
    for (const at of [2, 5])
      expect(render(assets.load('landing'), { tick: 150 + 5 * at }).pixels).toEqual(frames[at].pixels);
  });

  test('in parts, also under fog and through lenses that overlap', () => {
    const lenses = [0, 4, 8].map((offset) => ({ weapon: 'lens', x: 96 + offset, y: 20, z: 206 }));
    const scene = { units: [tank()], projectiles: lenses, rect: [60, 160, 400, 80], fog: {} };
    const whole = draw(scene).pixels;
    const frame = fieldOf(scene).frame(0);
    const column = new Uint8Array(80);
    for (let x = 0; x < 400; x++) {
      paint(frame, { left: 60 + x, top: 160, width: 1, height: 80 }, column);
      expect([...column]).toEqual(Array.from(column, (_, y) => whole[y * 400 + x]));
    }
    expect(whole).not.toEqual(draw({ ...scene, projectiles: [] }).pixels);
  });
});

describe('what a scene lists', () => {
  test('a lens outside the view ends the projectiles, and a shell may have only a shadow or nothing', () => {
    const shots = (...names) => names.map((weapon) => ({ weapon, ...here, x: weapon === 'lens' ? -50 : 100 }));
    expect(namesOf({ projectiles: shots('cannon', 'lens', 'plasma') })).toEqual(['cannon']);
    const bare = draw({}).pixels;
    expect(draw({ projectiles: shots('ghost') }).pixels).toEqual(bare);
    expect(draw({ projectiles: shots('dud') }).pixels).not.toEqual(bare);
  });

  test("a weapon's explosion is a splash on water", () => {
    const explosions = [{ weapon: 'missile', ...here }];
    expect([namesOf({ explosions }), namesOf({ ...SEA, explosions })]).toEqual([['fx/explode2'], ['fx/h2oboom2']]);
  });

  test('a tree burns, smokes only with effects, and leaves its stump', () => {
    const features = [{ name: 'pine', cell: [8, 12], burning: 100 }];
    expect(draw({ features, tick: 99 }).pixels).toEqual(draw({ features: [{ name: 'pine', cell: [8, 12] }] }).pixels);
    expect([namesOf({ features }), namesOf({ features, effects: true })]).toEqual([['pine'], ['pine', 'burning']]);
    expect(namesOf({ features, tick: 220 })).toEqual(['stump']);
  });

  test('each pixel is put down to its effect', () => {
    const scene = {
      ...PLAIN,
      particles: [{ kind: 'spray', ...here }],
      fog: { lit: ['#'.repeat(8), ...Array(9).fill('########....')] },
    };
    const { at } = explain(assets.loadScene(scene), {});
    expect(at(100, 185).things).toMatchObject([{ type: 'particle', name: 'spray' }]);
    expect(at(400, 185).things).toEqual([{ type: 'fog' }, { type: 'ground' }]);
    expect(describePixel(at(100, 185)).join()).toContain('spray');
  });

  test('a name that leads nowhere, and a missing file, each give one warning', () => {
    const projectiles = [{ weapon: 'nothing', ...here }];
    expect(draw({ projectiles }).warnings.map(({ rule }) => rule)).toEqual(['missing-weapon']);
    const bare = openAssets(
      inMemory({
        'palettes/palette.pal': readFileSync(projectPath('sample/palettes/PALETTE.PAL')),
        'objects3d/a.3do': readFileSync(projectPath('sample/objects3d/rock.3do')),
      }),
    );
    const explosions = ['explosion', 'nuke1'].map((art) => ({ art, ...here }));
    expect(render(bare.loadScene({ ...PLAIN, explosions })).warnings).toMatchObject([
      { rule: 'missing-sprite', file: 'anims/fx.gaf' },
    ]);
  });

  test.each([
    [{ units: [tank({ target: 1 })] }, 'units[0].target'],
    [{ units: [tank({ target: 0 })] }, 'units[0].target'],
    [{ emitters: [{ kind: 'wake', from: [0, 0, 0] }] }, 'emitters[0]'],
    [{ fog: { lit: ['#x'] } }, 'fog.lit[0]'],
  ])('a bad scene names its line and key', (scene, key) => {
    const source = openAssets(inMemory({ 'scenes/bad.json': `\n\n${JSON.stringify({ ...PLAIN, ...scene })}` }), {
      game: [projectPath('sample')],
    });
    expect(() => source.load('bad')).toThrow(key);
    expect(() => source.load('bad')).toThrow('line 3');
  });

  test('a battle that is too long is refused before it is run', () => {
    const units = Array.from({ length: 100 }, (_, at) => tank({ x: at, action: 'fire' }));
    expect(() => draw({ units, effects: true, tick: 100_000 })).toThrow(
      expect.objectContaining({ limit: 'battleTicks' }),
    );
  });
});

describe('what units start', () => {
  test.each([
    ['a factory sprays', { units: [{ name: 'factory', x: 200, z: 200, action: 'build' }] }, 'spray'],
    ['a ship leaves a wake', { ...SEA, units: [{ name: 'boat', x: 200, z: 200, action: 'move' }] }, 'wake'],
    [
      'an aircraft has thrust',
      { units: [{ name: 'aircraft', x: 200, z: 200, flying: true, action: 'move' }] },
      'thrust',
    ],
    ['a damaged unit smokes', { units: [tank({ health: 20 })] }, 'black-puff'],
    ['a vent steams', { features: [{ name: 'vent', cell: [9, 9] }] }, 'steam'],
  ])('%s, but only with effects', (_, scene, kind) => {
    expect(namesOf(scene, { effects: true })).toContain(kind);
    expect(namesOf(scene)).not.toContain(kind);
    expect(namesOf({ ...scene, effects: true }, { effects: false })).not.toContain(kind);
  });

  test('vents steam in the order in which they were placed', () => {
    const features = [20, 10].map((row) => ({ name: 'hole', cell: [8, row] }));
    const puffs = thingsOf({ features, effects: true, tick: 0 }).filter(({ name }) => name === 'steam');
    expect(puffs.map(({ z }) => z)).toEqual([320, 160]);
  });

  test('a weapon fires from its muzzle at its own reload time, and explodes at its target', () => {
    const scene = { effects: true, units: [tank({ heading: 270, action: 'fire', target: [400, 20, 200] })] };
    const field = fieldOf(scene, { tick: 0, frames: 120 });
    const frames = Array.from({ length: 120 }, (_, at) => field.frame(at).drawings.map((each) => each.thing()));
    const isLeaving = ({ type, x }) => type === 'projectile' && x < 100 + 51 + 9;
    const shots = frames.flatMap((things, tick) =>
      things.some(isLeaving) && !frames[tick - 1].some(isLeaving) ? tick : [],
    );
    expect(shots.slice(1).map((tick, at) => tick - shots[at])).toEqual([33, 33, 33]);
    expect(frames[shots[0]].find(isLeaving).x).toBeGreaterThan(150);
    expect(frames.flat().find(({ type }) => type === 'explosion')).toMatchObject({ x: 400, y: 20, z: 200 });
  });

  test('a unit that dies gives way to an explosion, debris and its wreck, and is no longer fired at', () => {
    const units = [tank({ action: 'die', start: 40 }), { name: 'tower', x: 400, z: 200, action: 'fire', target: 0 }];
    const typesAt = (tick) =>
      new Set(
        thingsOf({ units, effects: true, tick }).map(({ type, name }) =>
          type === 'unit' || type === 'feature' ? name : type,
        ),
      );
    expect(typesAt(40)).toContain('tank');
    expect([...typesAt(44)]).toEqual(expect.arrayContaining(['wreck', 'explosion', 'flash', 'debris']));
    expect(typesAt(44)).not.toContain('tank');
    expect(typesAt(1200)).toEqual(new Set(['wreck', 'tower']));
  });

  test('a lone unit has its usual pixels under its effects, and ends as its wreck', () => {
    const [unit, look] = [assets.load('factory'), { action: 'build', background: 88 }];
    const [plain, lively] = [render(unit, look), render(unit, { ...look, effects: true })];
    const changed = lively.pixels.filter((index, at) => index !== plain.pixels[at]);
    expect(changed.length).toBeGreaterThan(20);
    expect(changed.every((index) => index >= 0xa1 && index <= 0xa7)).toBe(true);
    expect(render(assets.load('tank'), { action: 'die', tick: 1200 }).pixels).toEqual(
      render(assets.load('wreck')).pixels,
    );
  });
});

describe('a path', () => {
  const stances = (scene, frames) => {
    const field = fieldOf(scene, { tick: 0, frames });
    return Array.from({ length: frames }, (_, at) => field.units(at)[0].stance);
  };

  test("is followed at the unit's speed and turn rate, to its end", () => {
    const way = stances(
      {
        units: [
          tank({
            path: [
              [220, 200],
              [220, 260],
              [215, 255],
            ],
          }),
        ],
      },
      400,
    );
    expect([way[0].heading, way[50].x]).toEqual([0xc000, expect.closeTo(160, 2)]);
    for (const [at, { x, z, heading }] of way.slice(1).entries()) {
      expect(Math.hypot(x - way[at].x, z - way[at].z)).toBeLessThan(1.201);
      expect(Math.abs(((heading - way[at].heading) << 16) >> 16)).toBeLessThanOrEqual(500);
    }
    expect(way.at(-1)).toMatchObject({ x: 215, z: 255 });
  });

  test('leans a unit on slopes, and has its script walk until it arrives', () => {
    const way = stances({ ground: undefined, map: 'cove', units: [tank({ x: 400, z: 350, path: [[640, 250]] })] }, 200);
    expect(new Set(way.map(({ pitch }) => pitch)).size).toBeGreaterThan(3);
    const units = [{ name: 'walker', x: 100, z: 200, path: [[200, 200]] }];
    expect(draw({ units, tick: 300 }).pixels).toEqual(draw({ units, tick: 307 }).pixels);
    const passing = { ...stances({ units }, 31)[30], name: 'walker', heading: 270, pitch: 0, bank: 0 };
    expect(draw({ units, tick: 30 }).pixels).toEqual(
      draw({ units: [{ ...passing, action: 'move' }], tick: 30 }).pixels,
    );
  });

  test('is refused to a structure', () => {
    expect(draw({ units: [{ name: 'tower', x: 100, z: 200, path: [[200, 200]] }] }).warnings).toMatchObject([
      { rule: 'bad-placement' },
    ]);
  });
});

describe('fog', () => {
  const enemy = (x, more) => tank({ x, team: 1, ...more });
  const placesOf = (scene) =>
    thingsOf({ fog: {}, ...scene }).flatMap(({ type, x, cell }) => (type === 'fog' ? [] : (cell?.[0] ?? x)));

  test("hides what is out of the viewer's sight, but for most features", () => {
    expect(placesOf({ units: [tank(), enemy(300), enemy(310, { cloaked: true }), enemy(600)] })).toEqual([100, 300]);
    const features = [
      ['wall', 10],
      ['wall', 34],
      ['rock', 37],
    ].map(([name, i]) => ({ name, cell: [i, 2] }));
    expect(placesOf({ units: [tank()], features })).toEqual([10, 37, 100]);
    expect(placesOf({ units: [tank()], projectiles: [{ weapon: 'cannon', ...here, x: 600 }] })).toEqual([100]);
  });

  test('is black where nothing is explored, and stays lifted where a unit has been', () => {
    const scene = { ground: undefined, map: 'cove', rect: [0, 150, 832, 1], fog: { explored: [] } };
    const units = [{ name: 'scout', x: 40, z: 200, path: [[800, 200]] }];
    const [early, late] = [0, 300].map((tick) => draw({ ...scene, units, tick }).pixels);
    const { colors } = assets.load('cove');
    expect([early[600], late[10]]).toEqual([0, colors.grey[early[10]]]);
  });

  test('is a chequer of black with the dithered option', () => {
    const { pixels } = draw({ rect: [1, 0, 2, 2], fog: { dithered: true } });
    expect([...pixels]).toEqual([88, 0, 0, 88]);
  });

  test('leaves a unit on radar on the minimap', () => {
    const scene = { ground: undefined, rect: undefined, map: 'cove', fog: {} };
    const marks = (name) =>
      thingsOf({ ...scene, units: [{ name, x: 60, z: 60 }, enemy(780)] }, { minimap: true }).filter(
        ({ type }) => type === 'unit',
      ).length;
    expect([marks('tank'), marks('radar')]).toEqual([1, 2]);
    expect(() => draw({}, { minimap: true })).toThrow(expect.objectContaining({ code: 'usage' }));
  });
});

corpusTest('every weapon of the corpus fires and lands', () => {
  const folder = corpusPath('effects', 'weapons');
  const text = readdirSync(folder)
    .map((name) => readFileSync(`${folder}/${name}`, 'latin1'))
    .join('\n');
  const names = [...text.replace(/\/\*.*?\*\//gs, '').matchAll(/^\[(\w+)\]/gm)]
    .map(([, name]) => name.toLowerCase())
    .filter((name) => name !== 'noweapon');
  expect(names.length).toBeGreaterThan(100);
  const gunners = names.flatMap((name) => [
    [`units/${name}.fbi`, `[UNITINFO]{ UnitName=${name}; ObjectName=tank; BMcode=1; ZBuffer=1; Weapon1=${name}; }`],
    [`scripts/${name}.cob`, readFileSync(projectPath('sample/scripts/tank.cob'))],
  ]);
  const source = openAssets(inMemory(Object.fromEntries(gunners)), {
    game: [corpusPath('effects'), corpusPath('game'), projectPath('sample')],
  });
  const silent = names.filter((name) => {
    const scene = source.loadScene({ ...PLAIN, effects: true, units: [{ name, x: 100, z: 200, action: 'fire' }] });
    const field = new FieldFrames(requestFor(scene, { tick: 10, frames: 40, step: 6 }));
    const lands = (at) => {
      const frame = field.frame(at);
      paint(frame, frame.view, new Uint8Array(640 * 480));
      return frame.drawings.some(({ thing }) => thing().type === 'flash' || thing().name === 'grey-puff');
    };
    return Array.from({ length: 40 }).findLastIndex((_, at) => lands(at)) < 0;
  });
  expect(silent).toEqual([]);
});

corpusTest('every unit of the corpus builds, moves and dies', () => {
  const source = openAssets(corpusPath('escalation'), { game: [corpusPath('effects'), corpusPath('game')] });
  const names = source.list({ allLayers: true });
  const exploded = names.filter((name) => {
    const unit = source.load(name);
    for (const action of ['build', 'move']) render(unit, { action, effects: true, tick: 60 });
    return render(unit, { action: 'die', tick: 3 }).width > 16;
  });
  expect(exploded.length).toBeGreaterThan(names.length * 0.9);
});
