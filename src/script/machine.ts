import { checkLimit } from '../diagnostics/limits.js';
import type { Script } from '../formats/cob.js';
import type { Mesh } from '../model/mesh.js';
import { type PiecePose, ZERO } from '../model/pose.js';
import { type Deed, Explode, fling, type ScriptEvent } from './events.js';
import { Budget, type Faults } from './faults.js';
import { Interpreter } from './interpreter.js';
import { Op } from './opcodes.js';
import { PieceStates } from './pieces.js';
import { Ports } from './ports.js';
import type { Site } from './site.js';
import { type Reply, State, type Thread, Threads } from './threads.js';

const CALLBACK_MASK = 1;

/** A script bound to its model, as the engine drives it. A callback that is absent, or finds no free slot, is lost. */
export class Machine {
  readonly pieces: PieceStates;
  readonly ports: Ports;
  /** Ticks since creation. */
  now = 0;
  /** Events are recorded only if this is set. */
  events: ScriptEvent[] | undefined;
  private isInTick = false;
  private readonly functionsByName = new Map<string, number>();
  private readonly budget = new Budget();
  private readonly threads: Threads;
  private readonly interpreter: Interpreter;
  private readonly faults: Faults;
  private readonly file: string;

  constructor(mesh: Mesh, script: Script, slots: readonly number[], site: Site, faults: Faults) {
    const { budget } = this;
    const pieces = new PieceStates(mesh, slots, script.pieceNames.length);
    const ports = new Ports(mesh.engine, site, pieces, budget, (activated) =>
      this.queue(activated ? 'Activate' : 'Deactivate'),
    );
    const threads = new Threads(script, pieces.motion, faults);
    const onEffect = this.recordEffect.bind(this);
    this.interpreter = new Interpreter(script, pieces, threads, ports, budget, faults, onEffect);
    this.pieces = pieces;
    this.ports = ports;
    this.threads = threads;
    this.faults = faults;
    this.file = script.file;
    // Backwards, so that the first of two functions with one name wins.
    for (let i = script.functions.length - 1; i >= 0; i--) this.functionsByName.set(script.functions[i].name, i);
  }

  /** True once the script has used up its budget. Nothing runs or moves after that. */
  get halted(): boolean {
    return this.budget.spent;
  }

  has(callback: string): boolean {
    return this.functionsByName.has(callback);
  }

  /** Starts a callback, which runs in the next round. The reply is 0 until it returns something else. */
  queue(callback: string, ...values: number[]): Reply {
    const reply = { value: 0 };
    const thread = this.start(callback, values);
    if (thread) thread.reply = reply;
    return reply;
  }

  /** Starts a callback and makes a round of all the threads, in which no time goes by. */
  runNow(callback: string, ...values: number[]): void {
    if (this.start(callback, values)) this.runRound(0);
  }

  /** Runs a callback alone. The answer is what it leaves in its first parameter, not what it returns. */
  query(callback: string, seed: number): number {
    const thread = this.start(callback, [seed, 0, 0, 0]);
    if (!thread) return seed;
    this.interpreter.run(thread);
    return thread.cells[0];
  }

  /** Passes over the ticks in which no thread runs and no piece arrives, up to this one at most. */
  doze(until: number): void {
    const { budget, threads } = this;
    const { motion } = this.pieces;
    if (until <= this.now || budget.spent) return;
    const ticks = motion.steadyTicks(threads.idleTicks(until - this.now));
    if (ticks <= 0) return;
    threads.skip(ticks);
    motion.skip(ticks);
    budget.earn(ticks);
    budget.spend(ticks * motion.busyCount);
    this.now += ticks;
  }

  tick(): void {
    const { budget } = this;
    const { motion } = this.pieces;
    if (!budget.spent) {
      budget.earn(1);
      this.isInTick = true;
      this.runRound(1);
      this.isInTick = false;
      motion.step();
      budget.spend(motion.busyCount);
    }
    this.now++;
    if (budget.spent) this.faults.tell('budget', this.now);
  }

  record(deed: Deed, slot: number, tick = this.now + Number(this.isInTick)): void {
    if (!this.events) return;
    checkLimit('scriptEvents', this.events.push({ ...deed, tick, chain: this.chain(slot) }), this.file);
  }

  chain(slot: number): PiecePose[] {
    return this.pieces.chain(slot, this.budget);
  }

  private recordEffect(op: Op, slot: number, value: number): void {
    if (!this.events) return;
    if (op === Op.EmitSfx) this.record({ type: 'sfx', code: value }, slot);
    else {
      const isFlung = !(value & (Explode.Shatter | Explode.BitmapOnly));
      const flight = isFlung ? fling((limit) => this.ports.rand(0, limit - 1)) : { spin: ZERO, velocity: ZERO };
      this.record({ type: 'explode', flags: value, ...flight }, slot);
    }
  }

  private start(callback: string, values: readonly number[]): Thread | undefined {
    const index = this.functionsByName.get(callback);
    const thread = index === undefined ? undefined : this.threads.start(index, CALLBACK_MASK);
    for (const value of values) thread?.push(value);
    return thread;
  }

  /** One visit to each slot in order, so a thread that a higher slot starts or wakes waits for the next round. */
  private runRound(ticks: number): void {
    const { threads } = this;
    const { slots } = threads;
    for (let slot = 0; slot < slots.length; slot++) {
      if (slots[slot].state !== State.Free && threads.wake(slots[slot], ticks)) this.interpreter.run(slots[slot]);
    }
  }
}
