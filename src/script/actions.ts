// The engine's side of a script: the callbacks that it calls as a unit is created, and for each action.
import { ACTIONS } from '../formats/value-types.js';
import type { Traits } from '../model/traits.js';
import type { Machine } from './machine.js';
import { Port } from './ports.js';

export { ACTIONS };
export type Action = (typeof ACTIONS)[number];

/** Nearly every unit has finished opening by this tick. It is the default still, and actions start after it. */
export const SETTLED_TICK = 150;

const WEAPONS = ['Primary', 'Secondary', 'Tertiary'];

// The game takes these from the unit's weapons and from the map. A picture has neither.
const RELOAD_MILLISECONDS = 1500;
const METAL_UNDERFOOT = 1000;
const ON_LAND = 4;
const WIND = { heading: 0, speed: 16000 };

type Verb = 'Aim' | 'AimFrom' | 'Fire' | 'Query';

/** `AimPrimary` and the like for weapon 0, 1 or 2; in a script that lacks it, Spring's `AimWeapon1`. */
function weaponCallback(machine: Machine, verb: Verb, weapon: number): string {
  const name = verb + WEAPONS[weapon];
  return machine.has(name) ? name : `${verb}Weapon${weapon + 1}`;
}

/** What the engine calls as a unit comes into being, short of activating it. The queries can change statics. */
export function create(machine: Machine, traits: Traits): void {
  machine.runNow('Create');
  for (let weapon = 0; weapon < WEAPONS.length; weapon++) {
    const queryMuzzle = weaponCallback(machine, 'Query', weapon);
    machine.query(queryMuzzle, 0);
    if (machine.query(weaponCallback(machine, 'AimFrom', weapon), -1) === -1) machine.query(queryMuzzle, 0);
  }
  machine.queue('SetMaxReloadTime', RELOAD_MILLISECONDS);
  if (traits.extractsMetal) machine.queue('SetSpeed', METAL_UNDERFOOT);
}

/** What the engine calls after the first tick. */
export function describeSurroundings(machine: Machine, traits: Traits): void {
  if (!traits.structure) machine.runNow('setSFXoccupy', ON_LAND);
  if (!traits.windGenerator) return;
  machine.queue('SetDirection', WIND.heading);
  machine.queue('SetSpeed', WIND.speed);
}

/** What an action needs of its runner. */
export interface ActionHost {
  machine: Machine;
  traits: Traits;
  /** Where to aim and build, in game units from the unit's nose. */
  target: typeof TARGET;
  switchTo(on: boolean): void;
  askForPad(): void;
  warnOfTimeout(problem: string): void;
}

/**
 * Where an action goes on. The game makes a weapon's calls at the start of a tick, before the threads run, and those of
 * an order at its end, after the pieces have moved. `answer` is a tick's end at which the script is waited for.
 */
export type Moment = 'tick-start' | 'tick-end' | 'answer';

/** The engine's side of an action. It begins at the end of a tick. */
export type ActionSteps<Result = void> = Generator<Moment, Result, void>;

export const TARGET = { heading: 0x2000, pitch: 0x0800 };
export const TARGET_AHEAD = { heading: 0, pitch: 0x0800 };
const PRIMARY = 0;
const TICKS_BETWEEN_SHOTS = 45;
const PATIENCE_TICKS = 600;
const RECOIL = -800;

/** An action never ends, so `StopMoving`, `TargetCleared` and `StopBuilding` are never called. */
export function* runAction(action: Action, host: ActionHost): ActionSteps {
  if (action === 'activate' || action === 'deactivate') host.switchTo(action === 'activate');
  else if (action === 'move') move(host);
  else if (action === 'aim') yield* aim(host);
  else if (action === 'fire') yield* fire(host);
  else yield* host.traits.structure ? buildInYard(host) : buildOnSite(host);
}

function move({ machine, traits, switchTo }: ActionHost): void {
  if (traits.canFly) switchTo(true);
  machine.ports.moving = true;
  machine.runNow('StartMoving');
  machine.runNow('MoveRate1');
}

/** Gives whether the weapon got ready. */
function* aim(host: ActionHost): ActionSteps<boolean> {
  const { machine, target } = host;
  const callback = weaponCallback(machine, 'Aim', PRIMARY);
  yield 'tick-start';
  machine.query(weaponCallback(machine, 'AimFrom', PRIMARY), -1);
  if (!machine.has(callback)) return true;
  const reply = machine.queue(callback, target.heading, target.pitch);
  if (yield* waitFor(() => reply.value !== 0)) return true;
  host.warnOfTimeout(
    `${callback}() did not report the weapon ready within ${PATIENCE_TICKS} ticks, so it holds its fire. Some units aim only once activated; check that it returns 1.`,
  );
  return false;
}

/** Each aim starts as long before its shot is due as the last aim took, so that the shots keep their beat. */
function* fire(host: ActionHost): ActionSteps {
  const { machine } = host;
  for (let due = machine.now; ; ) {
    const aimStart = machine.now;
    if (!(yield* aim(host))) continue;
    const lead = Math.min(machine.now - aimStart, TICKS_BETWEEN_SHOTS - 1);
    while (machine.now < due) yield 'tick-end';
    yield 'tick-start';
    fireWeapon(host);
    due = machine.now + TICKS_BETWEEN_SHOTS;
    while (machine.now < due - lead) yield 'tick-end';
  }
}

/** The game asks for the muzzle twice, which a script that changes barrels there can tell. Only a turret rocks its unit. */
function fireWeapon({ machine, target }: ActionHost): void {
  const named = (verb: Verb): string => weaponCallback(machine, verb, PRIMARY);
  machine.query(named('AimFrom'), -1);
  machine.query(named('Query'), 0);
  machine.query(named('Query'), 0);
  machine.queue(named('Fire'));
  if (!machine.has(named('Aim')) && !machine.has(named('AimFrom'))) return;
  const radians = (target.heading * Math.PI) / 0x8000;
  machine.queue('RockUnit', Math.round(RECOIL * Math.cos(radians)), Math.round(RECOIL * Math.sin(radians)));
}

function* buildOnSite(host: ActionHost): ActionSteps {
  const { machine, target } = host;
  machine.queue('StartBuilding', target.heading);
  if (!(yield* awaitBuildStance(host)) || !machine.has('QueryNanoPiece')) return;
  for (;;) {
    machine.query('QueryNanoPiece', 0);
    yield 'tick-end';
  }
}

function* buildInYard(host: ActionHost): ActionSteps {
  host.switchTo(true);
  if (!(yield* awaitBuildStance(host))) return;
  host.askForPad();
  host.machine.queue('StartBuilding');
}

/** A script with neither of a builder's callbacks never meant to build, which is no fault. */
function* awaitBuildStance({ machine, warnOfTimeout }: ActionHost): ActionSteps<boolean> {
  if (yield* waitFor(() => machine.ports.get(Port.InBuildStance) === 1)) return true;
  if (machine.has('StartBuilding') || machine.has('QueryBuildInfo')) {
    warnOfTimeout(
      `the script did not set INBUILDSTANCE within ${PATIENCE_TICKS} ticks, so the unit never starts to build. A factory sets it in Activate(), a mobile builder in StartBuilding().`,
    );
  }
  return false;
}

function* waitFor(isReady: () => boolean): ActionSteps<boolean> {
  for (let waited = 0; waited < PATIENCE_TICKS && !isReady(); waited++) yield 'answer';
  return isReady();
}
