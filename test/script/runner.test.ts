import { describe, expect, test } from 'vitest';
import * as bos from '../../scripts/writers/cob.js';
import { ACTIONS } from '../../src/script/actions.js';
import { changeTicks, gauge, logDigit, play, poseAt, type Setup, showValues } from '../support/scripted.js';

const { assign, calc, forever, get, PORT, returns, set, sleep } = bos;
const FACTORY: Setup = { action: 'build', traits: { structure: true } };

/** Functions that each log their position in the list, from 1. */
const logging = (...names: string[]) => Object.fromEntries(names.map((name, i) => [name, [logDigit(i + 1)]]));
const showsArguments = (name: string) => ({ [name]: (a: bos.Local, b: bos.Local) => [showValues(a, b), returns(1)] });

describe('creation', () => {
  test('queries each weapon at once, and queues the rest', () => {
    const names = ['Create', 'QueryPrimary', 'AimFromPrimary', 'QueryTertiary', 'SetMaxReloadTime', 'SetSpeed'];
    const traits = { extractsMetal: true, activateWhenBuilt: true };
    const runner = play(logging(...names, 'Activate'), { traits });
    expect(gauge(runner)[0]).toBe(123244);
    expect(runner.activated).toBe(true);
    expect(gauge(runner, 1)[0]).toBe(123244567);
  });

  test('does not query the muzzle again when AimFrom names a piece', () => {
    expect(gauge(play({ ...logging('QuerySecondary'), AimFromSecondary: (piece) => [assign(piece, 0)] }))[0]).toBe(1);
  });

  test('a query that blocks stays alive', () => {
    expect(changeTicks(play({ AimFromPrimary: [sleep(100), logDigit(1)] }), 9)).toEqual([3]);
  });

  test.each<[string, Setup['traits'], number, number]>([
    ['SetMaxReloadTime', {}, 1, 1500],
    ['SetSpeed', { extractsMetal: true }, 1, 1000],
    ['SetSpeed', { windGenerator: true }, 2, 16000],
    ['setSFXoccupy', {}, 1, 4],
  ])('%s, for %j, runs at tick %i with %i', (name, traits, tick, value) => {
    const runner = play(showsArguments(name), { traits });
    expect([gauge(runner, tick - 1)[0], gauge(runner, tick)[0]]).toEqual([0, value]);
  });

  test('the wind comes once, its direction first', () => {
    expect(gauge(play(logging('SetDirection', 'SetSpeed'), { traits: { windGenerator: true } }), 400)[0]).toBe(12);
  });

  test('calls nothing else, and no name in another case', () => {
    const names = ['create', 'setSFXoccupy', 'SetSpeed', 'SetDirection', 'Activate', 'MotionControl', 'SmokeUnit'];
    expect(gauge(play(logging(...names), { traits: { structure: true } }), 200)[0]).toBe(0);
  });
});

describe('actions', () => {
  test('activate starts after tick 150', () => {
    expect(changeTicks(play(logging('Activate', 'Deactivate'), { action: 'activate' }), 300)).toEqual([151]);
  });

  test('deactivate activates at creation', () => {
    const runner = play(logging('Activate', 'Deactivate'), { action: 'deactivate' });
    expect(changeTicks(runner, 300)).toEqual([1, 151]);
    expect([gauge(runner)[0], runner.activated]).toEqual([12, false]);
  });

  test.each([
    [false, 23],
    [true, 123],
  ])('move, with canFly %s, never stops', (canFly, log) => {
    const functions = logging('Activate', 'StartMoving', 'MoveRate1', 'StopMoving');
    const runner = play(functions, { action: 'move', traits: { canFly } });
    expect([149, 150, 999].map((tick) => gauge(runner, tick)[0])).toEqual([0, log, log]);
  });

  test("move sets Spring's current speed", () => {
    expect(gauge(play({ StartMoving: [showValues(get(29))] }, { action: 'move' }), 150)[0]).toBe(65536);
  });

  test.each<[Setup['action'], string, number[]]>([
    ['aim', 'AimPrimary', [0x2000, 0x800, 0]],
    ['aim', 'AimWeapon1', [0x2000, 0x800, 0]],
    ['build', 'StartBuilding', [0x2000, 0, 0]],
  ])('%s calls %s with %j', (action, name, values) => {
    expect(gauge(play(showsArguments(name), { action }), 151)).toEqual(values);
  });

  test('aim neither fires nor clears its target', () => {
    const functions = { ...logging('FirePrimary', 'TargetCleared', 'AimWeapon1'), AimPrimary: [returns(1)] };
    const runner = play(functions, { action: 'aim' });
    expect([gauge(runner, 999)[0], runner.warnings]).toEqual([0, []]);
  });

  const FIRING = {
    ...logging('QueryPrimary', 'FirePrimary', 'RockUnit'),
    SetMaxReloadTime: [assign('log', 0), showValues(0)],
  };

  test("a shot has the game's calls, each in the tick that it belongs to", () => {
    const aiming = { AimFromPrimary: [logDigit(8)], AimPrimary: [logDigit(9), returns(1)] };
    const runner = play({ ...FIRING, ...aiming }, { action: 'fire' });
    expect([150, 151, 152].map((tick) => gauge(runner, tick)[0])).toEqual([0, 89, 8981123]);
  });

  test('a weapon that does not aim fires at once, and does not rock its unit', () => {
    const runner = play(FIRING, { action: 'fire' });
    expect([150, 151, 196].map((tick) => gauge(runner, tick)[0])).toEqual([0, 112, 112112]);
  });

  test('a unit rocks away from its target', () => {
    const runner = play({ ...showsArguments('RockUnit'), AimPrimary: [returns(1)] }, { action: 'fire' });
    expect(gauge(runner, 152)).toEqual([-566, -566, 0]);
  });

  test('a mobile builder is asked for its nozzle after every tick of its work', () => {
    const functions = { StartBuilding: [sleep(100), set(PORT.inBuildStance, 1)], ...logging('QueryNanoPiece') };
    const runner = play(functions, { action: 'build' });
    expect(changeTicks(runner, 157)).toEqual([154, 155, 156, 157]);
    expect(runner.isWaiting).toBe(false);
  });

  test.each<[string, bos.ScriptSpec['functions'], number]>([
    ['no aim', {}, 151],
    ['a quick aim', { AimPrimary: [returns(1)] }, 152],
    ['a long aim', { AimPrimary: [sleep(1000), returns(1)] }, 182],
    ['a long first aim', { AimPrimary: [bos.when(bos.not('n'), [sleep(2000)]), assign('n', 1), returns(1)] }, 212],
  ])('with %s, shots are 45 ticks apart', (_, aiming, first) => {
    const runner = play({ ...aiming, ...logging('FireWeapon1') }, { action: 'fire' });
    expect(changeTicks(runner, first + 100)).toEqual([first, first + 45, first + 90]);
  });

  test('a factory opens, names its pad and then builds', () => {
    const runner = play(
      {
        Activate: [logDigit(1), sleep(1000), set(PORT.inBuildStance, 1)],
        QueryBuildInfo: (piece) => [logDigit(calc(piece, '+', 3)), assign(piece, 0), returns(2)],
        StartBuilding: [logDigit(3)],
      },
      { ...FACTORY, pieces: ['arm', 'base', 'flare', 'gauge'] },
    );
    expect(changeTicks(runner, 999)).toEqual([151, 181, 182]);
    expect([runner.padPiece(), gauge(runner)[0], runner.warnings]).toEqual([1, 123, []]);
  });

  test.each<[string, bos.ScriptSpec['functions'], Setup]>([
    ['an aim that returns 0', { AimPrimary: [] }, { action: 'aim' }],
    ['an aim whose child returns 1', { AimPrimary: [bos.call('Yes')], Yes: [returns(1)] }, { action: 'fire' }],
    ['a builder that never gets ready', { StartBuilding: [] }, { action: 'build' }],
    ['a factory that never opens', logging('StartBuilding'), FACTORY],
  ])('gives up on %s after 600 ticks', (_, functions, setup) => {
    const runner = play({ ...functions, ...logging('FirePrimary') }, setup);
    runner.advanceTo(749);
    expect(runner.warnings).toEqual([]);
    runner.advanceTo(750);
    expect(runner.warnings).toMatchObject([{ rule: 'script-timeout', severity: 'warning', file: 'unit.cob' }]);
    expect([gauge(runner, 3000)[0], runner.warnings.length]).toEqual([0, 1]);
  });

  test.each(ACTIONS)('%s is no fault in a script without its callbacks', (action) => {
    for (const structure of [false, true]) {
      const runner = play({ Activate: [] }, { action, traits: { structure } });
      runner.advanceTo(1000);
      expect(runner.warnings).toEqual([]);
    }
  });
});

describe('construction', () => {
  const functions = { Create: [forever([showValues(get(PORT.buildPercentLeft)), sleep(0)])] };

  test('the script sees what is left, and the unit is activated once that is 0', () => {
    const runner = play(functions, { percentLeft: 40, traits: { activateWhenBuilt: true } });
    expect([gauge(runner)[0], runner.activated]).toEqual([40, false]);
    runner.percentLeft = 0.25;
    expect([gauge(runner, 1)[0], runner.activated]).toEqual([1, false]);
    runner.percentLeft = 0;
    expect([gauge(runner, 2)[0], runner.activated]).toEqual([0, true]);
  });

  test('no action activates an unfinished unit', () => {
    const runner = play(logging('Activate'), { percentLeft: 40, action: 'activate' });
    expect([gauge(runner, 200)[0], runner.activated]).toEqual([0, false]);
  });

  test('finishing does not activate other units', () => {
    const runner = play(functions, { percentLeft: 40 });
    runner.percentLeft = 0;
    expect(runner.activated).toBe(false);
  });
});

describe('the same tick gives the same pose', () => {
  const wander = [bos.turn('arm', 'y', bos.rand(0, 65535), 9000), sleep(bos.rand(0, 300))];
  const functions = {
    Create: [forever(wander)],
    Activate: [wander, set(PORT.inBuildStance, 1)],
    AimPrimary: [wander, returns(1)],
    FirePrimary: wander,
    QueryBuildInfo: (piece: bos.Local) => [assign(piece, 1), wander],
  };

  test.each(ACTIONS)('for %s, tick by tick and asking for the pad', (action) => {
    const animation = play(functions, { ...FACTORY, action });
    const frames = Array.from({ length: 260 }, (_, tick) => [poseAt(animation, tick), animation.padPiece()]);
    for (const tick of [0, 1, 150, 151, 200, 259]) {
      expect(frames[tick]).toEqual([poseAt(play(functions, { ...FACTORY, action }), tick), 1]);
    }
  });
});

test('there is no pad without an answer that names a piece', () => {
  expect(play({}).padPiece()).toBeUndefined();
  expect(play({ QueryBuildInfo: (piece) => [assign(piece, 4)] }).padPiece()).toBeUndefined();
});

test('a fault in naming the pad is told', () => {
  const runner = play({ QueryBuildInfo: (piece) => [assign(piece, calc(1, '/', 0))] });
  expect(runner.padPiece()).toBe(0);
  expect(runner.warnings).toMatchObject([{ message: expect.stringContaining('QueryBuildInfo() divides') }]);
});

test.each([undefined, ...ACTIONS])(
  'passing over idle ticks gives what each in turn gives, with action %s',
  (action) => {
    const naps = (digit: number, milliseconds: number) => [
      sleep(milliseconds),
      logDigit(digit),
      sleep(34),
      logDigit(9),
    ];
    const functions = {
      Create: naps(1, 4900),
      setSFXoccupy: naps(2, 5100),
      Activate: naps(3, 700),
      StartMoving: naps(4, 0),
    };
    const stepped = play(functions, { action });
    const logs = Array.from({ length: 200 }, (_, tick) => gauge(stepped, tick)[0]);
    expect(new Set(logs).size).toBeGreaterThan(4);
    expect(logs.map((_, tick) => gauge(play(functions, { action }), tick)[0])).toEqual(logs);
  },
);
