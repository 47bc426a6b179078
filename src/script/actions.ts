// The engine's side of a script: the callbacks that it calls as a unit is created, and for each action.
import { ACTIONS, type ALL_ACTIONS } from '../formats/value-types.js';
import type { Traits } from '../model/traits.js';
import type { Machine } from './machine.js';
import { Port } from './ports.js';

export { ACTIONS };
export type Action = (typeof ALL_ACTIONS)[number];

/** Nearly every unit has finished opening by this tick. It is the default still, and actions start after it. */
export const SETTLED_TICK = 150;

const WEAPONS = ['Primary', 'Secondary', 'Tertiary'];

// The game takes these from the unit's weapons and from the map. A picture has neither.
const RELOAD_MILLISECONDS = 1500;
const METAL_UNDERFOOT = 1000;
const WIND = { heading: 0, speed: 16000 };

/** What a script is told only where its effects are drawn, since they may change its pose. */
export interface Condition {
  /** A percentage, by which it may start to smoke. */
  health: number;
  /** The argument of `setSFXoccupy`, by which it may leave a wake. */
  occupancy: number;
}

const ON_LAND = 4;

/** `depth` is how far the unit's origin is under the sea's level. */
export function occupancyAt(depth: number, waterLine: number, top: number): number {
  if (depth < 0) return ON_LAND;
  if (depth > top) return 3;
  return depth === waterLine ? 2 : depth < 5 ? 1 : ON_LAND;
}

type Verb = 'Aim' | 'AimFrom' | 'Fire' | 'Query';

/** `AimPrimary` and the like for weapon 0, 1 or 2; in a script that lacks it, Spring's `AimWeapon1`. */
function weaponCallback(machine: Machine, verb: Verb, weapon: number): string {
  const name = verb + WEAPONS[weapon];
  return machine.has(name) ? name : `${verb}Weapon${weapon + 1}`;
}

/** The slot of the piece from which the first weapon fires next, if it is a turret. A silo has no piece to aim from. */
export function askForMuzzle(machine: Machine): number {
  const named = (verb: Verb): string => weaponCallback(machine, verb, 0);
  return machine.has(named('AimFrom')) && machine.has(named('Fire')) ? machine.query(named('Query'), -1) : -1;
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
export function describeSurroundings(machine: Machine, traits: Traits, occupancy = ON_LAND): void {
  if (!traits.structure) machine.runNow('setSFXoccupy', occupancy);
  if (!traits.windGenerator) return;
  machine.queue('SetDirection', WIND.heading);
  machine.queue('SetSpeed', WIND.speed);
}

/** In game units from the unit's nose. */
export interface Aim {
  heading: number;
  pitch: number;
}

/** What a battle adds to an action. Its ticks count from the start of the battle. */
export interface Orders {
  /** The tick at which the action begins. */
  start: number;
  /** The tick at which it reaches the end of its path, if it has one. */
  arrival: number | undefined;
  /** The weapons that aim and fire, each with its number from 0. */
  weapons: readonly { number: number; reloadTicks: number }[];
  /** Where a weapon, or the nanolathe, is to point. Undefined once the target is gone. */
  aimAt(tick: number, weapon: number): Aim | undefined;
}

/** What an action needs of its runner. */
export interface ActionHost {
  machine: Machine;
  traits: Traits;
  weapons: Orders['weapons'];
  aimNow(weapon: number): Aim | undefined;
  switchTo(on: boolean): void;
  /** Gives the pad's slot. */
  askForPad(): number;
  warnOfTimeout(problem: string): void;
}

/**
 * Where an action goes on. The game makes a weapon's calls at the start of a tick, before the threads run, and those of
 * an order at its end, after the pieces have moved.
 */
export type Moment = 'tick-start' | 'tick-end' | Wait;

/** Any tick's end up to `until`. The ticks in which no thread runs may be passed over. */
interface Wait {
  until: number;
  /** Whether it is the script that is waited for. */
  forAnswer: boolean;
}

/** The engine's side of an action. It begins at the end of a tick. */
export type ActionSteps<Result = void> = Generator<Moment, Result, void>;

export const TARGET: Aim = { heading: 0x2000, pitch: 0x0800 };
/** For a unit whose weapons are not known. */
export const USUAL_WEAPONS: Orders['weapons'] = [{ number: 0, reloadTicks: 45 }];
const TICKS_BETWEEN_AIMS = 15;
/** The hardest blow after which the stock scripts leave something behind. Under half of it, no piece flies. */
const SEVERITY = 50;
const PATIENCE_TICKS = 600;
const RECOIL = -800;

/** An action goes on for ever, unless orders end it. */
export function* runAction(action: Action, host: ActionHost): ActionSteps {
  const { machine, traits, weapons } = host;
  // An aircraft works and fights in the air. Only where effects are drawn is it told to take off for that.
  if (traits.canFly && machine.events && (action === 'build' || action === 'fire')) host.switchTo(true);
  if (action === 'activate' || action === 'deactivate') host.switchTo(action === 'activate');
  else if (action === 'move') move(host);
  else if (action === 'aim') yield* aim(host, weapons[0]?.number ?? 0);
  else if (action === 'fire') yield* together(weapons.map((weapon) => fire(host, weapon)));
  else if (action === 'build') yield* traits.structure ? buildInYard(host) : buildOnSite(host);
  else {
    yield 'tick-end';
    machine.query('Killed', SEVERITY);
  }
}

/** A unit's part in a battle: it follows its path, and does its action when that is due. */
export function runOrders(action: Action, { start, arrival }: Orders, host: ActionHost): ActionSteps {
  const { machine } = host;
  const beginning = machine.now;
  function* travel(end: number): ActionSteps {
    move(host);
    yield* waitUntil(machine, beginning + end);
    machine.ports.moving = false;
    machine.runNow('StopMoving');
  }
  function* act(): ActionSteps {
    yield* waitUntil(machine, beginning + start);
    yield* action === 'aim' ? track(host) : runAction(action, host);
  }
  if (arrival === undefined) return act();
  return action === 'move' ? travel(arrival) : together([travel(arrival), act()]);
}

function together(all: readonly ActionSteps[]): ActionSteps {
  return all.length === 1 ? all[0] : inTurns(all);
}

function* inTurns(all: readonly ActionSteps[]): ActionSteps {
  const awaited = new Map<ActionSteps, Moment>(all.map((steps) => [steps, 'tick-end']));
  function resume(steps: ActionSteps): void {
    const { done, value } = steps.next();
    if (done) awaited.delete(steps);
    else awaited.set(steps, value);
  }
  while (awaited.size > 0) {
    for (const steps of awaited.keys()) resume(steps);
    yield 'tick-start';
    for (const steps of awaited.keys()) while (awaited.get(steps) === 'tick-start') resume(steps);
    yield 'tick-end';
  }
}

function move({ machine, traits, switchTo }: ActionHost): void {
  if (traits.canFly) switchTo(true);
  machine.ports.moving = true;
  machine.runNow('StartMoving');
  machine.runNow('MoveRate1');
}

/** Gives whether the weapon got ready. */
function* aim(host: ActionHost, weapon: number): ActionSteps<boolean> {
  const { machine } = host;
  const callback = weaponCallback(machine, 'Aim', weapon);
  yield 'tick-start';
  const target = host.aimNow(weapon);
  if (!target) return false;
  machine.query(weaponCallback(machine, 'AimFrom', weapon), -1);
  if (!machine.has(callback)) return true;
  const reply = machine.queue(callback, target.heading, target.pitch);
  if (yield* waitFor(machine, () => reply.value !== 0)) return true;
  host.warnOfTimeout(
    `${callback}() did not report the weapon ready within ${PATIENCE_TICKS} ticks, so it holds its fire. Some units aim only once activated; check that it returns 1.`,
  );
  return false;
}

/** Keeps a weapon on its target, which a script would otherwise soon turn away from. */
function* track(host: ActionHost): ActionSteps {
  const weapon = host.weapons[0]?.number ?? 0;
  while (yield* aim(host, weapon)) yield* waitUntil(host.machine, host.machine.now + TICKS_BETWEEN_AIMS);
}

/** Each aim starts as long before its shot is due as the last aim took, so that the shots keep their beat. */
function* fire(host: ActionHost, { number, reloadTicks }: Orders['weapons'][number]): ActionSteps {
  const { machine } = host;
  for (let due = machine.now; host.aimNow(number); ) {
    const aimStart = machine.now;
    if (!(yield* aim(host, number))) continue;
    const lead = Math.min(machine.now - aimStart, reloadTicks - 1);
    yield* waitUntil(machine, due);
    yield 'tick-start';
    fireWeapon(host, number);
    due = machine.now + reloadTicks;
    yield* waitUntil(machine, due - lead);
  }
  machine.queue('TargetCleared', number);
}

/** The game asks for the muzzle twice, which a script that changes barrels there can tell. Only a turret rocks its unit. */
function fireWeapon({ machine, aimNow }: ActionHost, weapon: number): void {
  const named = (verb: Verb): string => weaponCallback(machine, verb, weapon);
  const target = aimNow(weapon);
  if (!target) return;
  machine.query(named('AimFrom'), -1);
  machine.query(named('Query'), 0);
  machine.record({ type: 'shot', weapon }, machine.query(named('Query'), 0), machine.now + 1);
  machine.queue(named('Fire'));
  if (!machine.has(named('Aim')) && !machine.has(named('AimFrom'))) return;
  const radians = (target.heading * Math.PI) / 0x8000;
  machine.queue('RockUnit', Math.round(RECOIL * Math.cos(radians)), Math.round(RECOIL * Math.sin(radians)));
}

function* buildOnSite(host: ActionHost): ActionSteps {
  const { machine } = host;
  machine.queue('StartBuilding', host.aimNow(0)?.heading ?? 0);
  if (yield* awaitBuildStance(host)) yield* spray(host);
}

function* spray({ machine, aimNow }: ActionHost, pad = -1): ActionSteps {
  if (!machine.has('QueryNanoPiece') && !machine.has('StartBuilding')) return;
  while (aimNow(0)) {
    const nozzle = machine.query('QueryNanoPiece', 0);
    if (machine.events) machine.record({ type: 'spray', pad: machine.chain(pad) }, nozzle);
    yield 'tick-end';
  }
  machine.queue('StopBuilding');
}

function* buildInYard(host: ActionHost): ActionSteps {
  host.switchTo(true);
  if (!(yield* awaitBuildStance(host))) return;
  const pad = host.askForPad();
  host.machine.queue('StartBuilding');
  if (host.machine.events) yield* spray(host, pad);
}

/** A script with neither of a builder's callbacks never meant to build, which is no fault. */
function* awaitBuildStance({ machine, warnOfTimeout }: ActionHost): ActionSteps<boolean> {
  if (yield* waitFor(machine, () => machine.ports.get(Port.InBuildStance) === 1)) return true;
  if (machine.has('StartBuilding') || machine.has('QueryBuildInfo')) {
    warnOfTimeout(
      `the script did not set INBUILDSTANCE within ${PATIENCE_TICKS} ticks, so the unit never starts to build. A factory sets it in Activate(), a mobile builder in StartBuilding().`,
    );
  }
  return false;
}

function* waitUntil(machine: Machine, until: number): ActionSteps {
  const wait = { until, forAnswer: false };
  while (machine.now < until) yield wait;
}

function* waitFor(machine: Machine, isReady: () => boolean): ActionSteps<boolean> {
  const wait = { until: machine.now + PATIENCE_TICKS, forAnswer: true };
  while (machine.now < wait.until && !isReady()) yield wait;
  return isReady();
}
