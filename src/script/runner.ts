import type { Finding } from '../diagnostics/finding.js';
import type { Script } from '../formats/cob.js';
import type { Mesh } from '../model/mesh.js';
import type { Pose } from '../model/pose.js';
import type { Traits } from '../model/traits.js';
import {
  type Action,
  type ActionHost,
  type ActionSteps,
  type Aim,
  askForMuzzle,
  type Condition,
  create,
  describeSurroundings,
  type Moment,
  type Orders,
  runAction,
  runOrders,
  SETTLED_TICK,
  TARGET,
  USUAL_WEAPONS,
} from './actions.js';
import type { ScriptEvent } from './events.js';
import { Faults } from './faults.js';
import { Machine } from './machine.js';
import { bindPieces } from './pieces.js';
import { Port } from './ports.js';
import { ALONE, type Site } from './site.js';

interface ScriptedUnit {
  mesh: Mesh;
  script: Script;
  traits: Traits;
}

interface RunnerOptions {
  action?: Action;
  /** The tick after which the action starts. */
  actionStart?: number;
  /** Where it aims and builds. By default that is to one side. */
  target?: Aim;
  /** Above 0, the unit is under construction. */
  percentLeft?: number;
  site?: Site;
  orders?: Orders;
  /** If given, the script's events are recorded. */
  effects?: Condition;
}

const LOOK_AHEAD_TICKS = 3600;
/** A piece that has been still for this long is taken to stay so. */
const REST_TICKS = 450;
/** A piece that heads for more targets than this, one after another, is in a loop. */
const MOST_LEGS = 2;

/** One unit's life from its creation on, which is tick 0. The same unit, options and tick always give the same pose. */
export class ScriptRunner {
  /** Once for each cause. */
  readonly warnings: Finding[];
  private readonly unit: ScriptedUnit;
  private readonly action: Action | undefined;
  private readonly actionStart: number;
  private readonly target: Aim;
  private readonly occupancy: number | undefined;
  private readonly orders: Orders | undefined;
  private readonly site: Site;
  private readonly machine: Machine;
  private steps: ActionSteps | undefined;
  /** Where `steps` goes on. */
  private awaited: Moment | undefined;
  /** Whether the engine wants the unit activated. While it is under construction, that has to wait. */
  private switchedOn = false;
  /** What `QueryBuildInfo` answered. */
  private padSlot: number | undefined;

  constructor(unit: ScriptedUnit, options: RunnerOptions = {}) {
    const { action, actionStart = SETTLED_TICK, target = TARGET, percentLeft = 0, site = ALONE } = options;
    const { mesh, script, traits } = unit;
    const { slots, findings } = bindPieces(mesh, script);
    this.unit = unit;
    this.action = action;
    this.actionStart = actionStart;
    this.site = site;
    this.orders = options.orders;
    this.occupancy = options.effects?.occupancy;
    this.target = target;
    this.warnings = findings;
    const faults = new Faults(script, mesh.engine, (finding) => this.warn(finding));
    this.machine = new Machine(mesh, script, slots, site, faults);
    this.machine.ports.percentLeft = percentLeft;
    if (options.effects) {
      this.machine.events = [];
      this.machine.ports.health = options.effects.health;
    }
    create(this.machine, traits);
    if (traits.activateWhenBuilt || action === 'deactivate') this.switchTo(true);
  }

  /** In order of time. */
  get events(): readonly ScriptEvent[] {
    return this.machine.events ?? [];
  }

  get moving(): boolean {
    return this.machine.ports.moving;
  }

  get activated(): boolean {
    return this.machine.ports.get(Port.Activation) === 1;
  }

  /** True once the script has used up its budget, and stands still. */
  get halted(): boolean {
    return this.machine.halted;
  }

  /** Whether the action still waits for the script's answer, such as that a weapon is ready. */
  get isWaiting(): boolean {
    return typeof this.awaited === 'object' && this.awaited.forAnswer;
  }

  /** Whether the script has asked where it stands. If not, all so far would be the same at any other site. */
  get dependsOnSite(): boolean {
    return this.machine.ports.hasToldSite;
  }

  /** Whether the action has given up waiting for that. */
  get hasTimedOut(): boolean {
    return this.warnings.some(({ rule }) => rule === 'script-timeout');
  }

  /** Whether no piece has moved or turned, but by spinning, since this was last asked. */
  takeStillness(): boolean {
    return this.machine.pieces.motion.takeStillness();
  }

  get percentLeft(): number {
    return this.machine.ports.percentLeft;
  }

  /** Reaching 0 finishes the unit. */
  set percentLeft(percent: number) {
    const wasFinished = this.finished;
    this.machine.ports.percentLeft = percent;
    if (this.switchedOn && this.finished !== wasFinished)
      this.machine.ports.set(Port.Activation, Number(this.finished));
  }

  /** The state at a tick includes the engine's calls at its end. A tick that has gone by changes nothing. */
  advanceTo(tick: number): void {
    const { machine, action, actionStart } = this;
    while (machine.now < tick) {
      machine.doze(Math.min(tick, this.nextCall) - 1);
      while (this.awaited === 'tick-start') this.resumeAction();
      machine.tick();
      if (machine.now === 1) describeSurroundings(machine, this.unit.traits, this.occupancy);
      if (machine.now === actionStart && action) this.steps = this.begin(action);
      if (this.steps) this.resumeAction();
    }
  }

  /** Takes an index into `Mesh.pieces`. */
  shows(piece: number): boolean {
    return this.machine.pieces.shows(piece);
  }

  pose(): Pose {
    return this.machine.pieces.pose();
  }

  /** The piece on which a factory builds, as an index into `Mesh.pieces`. Asking leaves no trace in later poses. */
  padPiece(): number | undefined {
    this.padSlot ??= this.askCopyForPad();
    return this.machine.pieces.pieceIn(this.padSlot);
  }

  /** The piece from which the first weapon fires, as an index into `Mesh.pieces`. This runs the script on, so ask last. */
  muzzlePiece(): number | undefined {
    return this.machine.pieces.pieceIn(askForMuzzle(this.machine));
  }

  /**
   * If pieces are on their way to where they will stay: one of them, and the tick at which they are all there, unless
   * that is too far off. Pieces that go to and fro do not count. This runs the script on, so ask last.
   */
  findRest(): { piece: number; tick: number | undefined } | undefined {
    const { machine } = this;
    const { motion } = machine.pieces;
    const start = machine.now;
    let watched = machine.pieces
      .axesInSight()
      .map((each) => ({ ...each, target: motion.targetOf(each.axis), legs: 1, lastBusy: start }));
    while (
      machine.now - start < LOOK_AHEAD_TICKS &&
      watched.some(({ lastBusy }) => machine.now - lastBusy < REST_TICKS)
    ) {
      this.advanceTo(machine.now + 1);
      for (const each of watched) {
        const target = motion.targetOf(each.axis);
        if (target === undefined) continue;
        if (target !== each.target) each.legs++;
        each.target = target;
        each.lastBusy = machine.now;
      }
      watched = watched.filter(({ legs }) => legs <= MOST_LEGS);
    }
    const [last] = watched.sort((a, b) => b.lastBusy - a.lastBusy);
    return last && { piece: last.piece, tick: last.lastBusy < machine.now ? last.lastBusy + 1 : undefined };
  }

  /** The next tick in which the engine may call the script of its own accord. */
  private get nextCall(): number {
    const { machine, awaited, action, actionStart } = this;
    if (machine.now === 0 || typeof awaited === 'string') return machine.now + 1;
    return awaited?.until ?? (action && machine.now < actionStart ? actionStart : Infinity);
  }

  private get finished(): boolean {
    return this.percentLeft <= 0;
  }

  private switchTo(on: boolean): void {
    this.switchedOn = on;
    if (this.finished) this.machine.ports.set(Port.Activation, Number(on));
  }

  private begin(action: Action): ActionSteps {
    const { script, traits } = this.unit;
    const { file } = script;
    const { machine, orders, target, actionStart } = this;
    const host: ActionHost = {
      machine,
      traits,
      weapons: orders?.weapons ?? USUAL_WEAPONS,
      aimNow: (weapon) => (orders ? orders.aimAt(machine.now - actionStart, weapon) : target),
      switchTo: (on) => this.switchTo(on),
      askForPad: () => {
        this.padSlot = this.askForPad();
        return this.padSlot;
      },
      warnOfTimeout: (problem) =>
        this.warn({ rule: 'script-timeout', severity: 'warning', message: `${file}: ${problem}`, file }),
    };
    return orders ? runOrders(action, orders, host) : runAction(action, host);
  }

  private resumeAction(): void {
    const step = this.machine.halted ? undefined : this.steps?.next();
    this.awaited = step?.done ? undefined : step?.value;
    if (!this.awaited) this.steps = undefined;
  }

  private warn(finding: Finding): void {
    if (!this.warnings.some(({ message }) => message === finding.message)) this.warnings.push(finding);
  }

  private askForPad(): number {
    return this.machine.query('QueryBuildInfo', -1);
  }

  /** A query can change statics and draw random numbers, so a copy of the unit answers, at a fixed tick. */
  private askCopyForPad(): number {
    const copy = new ScriptRunner(this.unit, { site: this.site });
    copy.advanceTo(SETTLED_TICK);
    const earlier = copy.warnings.length;
    const slot = copy.askForPad();
    for (const finding of copy.warnings.slice(earlier)) this.warn(finding);
    this.machine.ports.hasToldSite ||= copy.dependsOnSite;
    return slot;
  }
}
