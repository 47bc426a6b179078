import type { Script } from '../formats/cob.js';
import type { Faults } from './faults.js';
import type { Motion } from './motion.js';

/** The game gives a thread 32 cells. Released mods overrun them and get away with it, so we allow more. */
const GAME_CELLS = 32;
const CELLS = 256;

export enum State {
  Free = 0,
  Runnable = 1,
  Sleeping = 2,
  AwaitingTurn = 3,
  AwaitingMove = 4,
  AwaitingCallee = 5,
}

/** Where the engine learns what a callback returned. */
export interface Reply {
  value: number;
}

const UNHEARD: Reply = { value: 0 };

/** One of a unit's thread slots. There are no call frames: locals are the lowest cells, and expressions stack above. */
export class Thread {
  readonly cells = new Int32Array(CELLS);
  state = State.Free;
  /** The ticks left to sleep, the axis awaited or the callee's slot, as the state has it. */
  awaited = 0;
  /** An index into `Script.functions`. */
  functionIndex = 0;
  /** The next word to run. */
  at = 0;
  mask = 0;
  depth = 0;
  /** Set once the stack has outgrown its cells, which ends the thread. */
  overflowed = false;
  reply: Reply = UNHEARD;
  /** The latest port whose made-up answer may have reached it: itself, through its parent or in a static. */
  standInPort: number | undefined = undefined;

  constructor(
    readonly slot: number,
    private readonly faults: Faults,
  ) {}

  begin(functionIndex: number, at: number, mask: number): void {
    this.state = State.Runnable;
    this.functionIndex = functionIndex;
    this.at = at;
    this.mask = mask;
    this.depth = 0;
    this.overflowed = false;
    this.reply = UNHEARD;
    this.standInPort = undefined;
    this.cells.fill(0);
  }

  block(state: State, awaited: number): void {
    this.state = state;
    this.awaited = awaited;
  }

  /** Leaves the new cell as it is, which is how a function finds its arguments in its first locals. */
  grow(): boolean {
    if (this.depth >= GAME_CELLS) {
      this.faults.tell('stackSize');
      this.overflowed = this.depth === CELLS;
      if (this.overflowed) return false;
    }
    this.depth++;
    return true;
  }

  push(value: number): void {
    if (this.grow()) this.cells[this.depth - 1] = value;
  }

  pop(): number {
    if (this.depth > 0) return this.cells[--this.depth];
    this.faults.tell('emptyStack');
    return 0;
  }

  drop(count: number): void {
    if (count > this.depth) this.faults.tell('emptyStack');
    if (count > 0) this.depth = Math.max(0, this.depth - count);
  }

  /** Pops arguments into a new thread's first cells. Those that the stack lacks are the first, and stay 0. */
  handOver(count: number, child: Thread): void {
    const top = this.depth;
    this.drop(count);
    for (let from = this.depth, to = count - (top - from); from < top && to < CELLS; from++, to++) {
      child.cells[to] = this.cells[from];
    }
  }

  /** Whether a local variable exists; if not, the fault is told. */
  hasCell(cell: number): boolean {
    const exists = cell >= 0 && cell < CELLS;
    if (!exists) this.faults.tell('cell', cell);
    else if (cell >= GAME_CELLS) this.faults.tell('stackSize');
    return exists;
  }
}

const SLOTS = 8;

/** Awaited in place of a bad axis, this ends the wait at the next round; in place of a callee, it never does. */
export const NOTHING = -1;

/** A unit's eight thread slots: who gets one, who wakes and who ends. */
export class Threads {
  /** Each is made when it is first needed, since most scripts use two or three. */
  readonly slots: Thread[] = [];
  private readonly functions: Script['functions'];

  constructor(
    script: Script,
    private readonly motion: Motion,
    private readonly faults: Faults,
  ) {
    this.functions = script.functions;
  }

  /** Takes the lowest free slot, if there is one. */
  start(functionIndex: number, mask: number): Thread | undefined {
    const { slots } = this;
    let slot = 0;
    while (slot < slots.length && slots[slot].state !== State.Free) slot++;
    if (slot === SLOTS) return undefined;
    if (slot === slots.length) slots.push(new Thread(slot, this.faults));
    const thread = slots[slot];
    thread.begin(functionIndex, this.functions[functionIndex].start, mask);
    return thread;
  }

  /** However a thread ends, its caller goes on. */
  end(thread: Thread): void {
    thread.state = State.Free;
    for (const caller of this.slots) {
      if (caller.state === State.AwaitingCallee && caller.awaited === thread.slot) caller.state = State.Runnable;
    }
  }

  /** The sender is not spared. */
  signal(mask: number): void {
    for (const thread of this.slots) if (thread.state !== State.Free && (thread.mask & mask) !== 0) this.end(thread);
  }

  /** For how many ticks, up to `most`, no thread will run unless a piece arrives. */
  idleTicks(most: number): number {
    const { slots } = this;
    let ticks = most;
    for (let slot = 0; slot < slots.length && ticks > 0; slot++) {
      const thread = slots[slot];
      if (thread.state === State.Sleeping) ticks = Math.min(ticks, thread.awaited - 1);
      else if (thread.state === State.Runnable || this.isWaitOver(thread, 0)) return 0;
    }
    return ticks;
  }

  /** Lets idle ticks go by. */
  skip(ticks: number): void {
    for (const thread of this.slots) if (thread.state === State.Sleeping) thread.awaited -= ticks;
  }

  /** Lets some ticks go by for one thread, and says whether it can run now. */
  wake(thread: Thread, ticks: number): boolean {
    if (this.isWaitOver(thread, ticks)) thread.state = State.Runnable;
    return thread.state === State.Runnable;
  }

  private isWaitOver(thread: Thread, ticks: number): boolean {
    switch (thread.state) {
      case State.Sleeping:
        thread.awaited -= ticks;
        return thread.awaited <= 0;
      case State.AwaitingTurn:
        return thread.awaited === NOTHING || !this.motion.isTurning(thread.awaited);
      case State.AwaitingMove:
        return thread.awaited === NOTHING || !this.motion.isMoving(thread.awaited);
      default:
        return false;
    }
  }
}
