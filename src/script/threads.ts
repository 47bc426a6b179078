import type { Script } from '../formats/cob.js';
import type { Faults } from './faults.js';
import type { Motion } from './motion.js';
import { CELLS, State, Thread } from './thread.js';

const SLOTS = 8;

/** Awaited in place of a bad axis, this ends the wait at the next pass; in place of a callee, it never does. */
export const NOTHING = -1;

/** A unit's eight thread slots: who gets one, who wakes and who ends. */
export class Threads {
  readonly slots: Thread[] = [];
  private readonly functions: Script['functions'];
  private readonly motion: Motion;

  constructor(script: Script, motion: Motion, faults: Faults) {
    this.functions = script.functions;
    this.motion = motion;
    const cells = new Int32Array(SLOTS * CELLS);
    for (let slot = 0; slot < SLOTS; slot++) {
      this.slots.push(new Thread(slot, cells.subarray(slot * CELLS, (slot + 1) * CELLS), faults));
    }
  }

  /** Takes the lowest free slot, if there is one. */
  start(functionIndex: number, mask: number): Thread | undefined {
    const thread = this.slots.find(isFree);
    thread?.begin(functionIndex, this.functions[functionIndex].start, mask);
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
    for (const thread of this.slots) if (!isFree(thread) && (thread.mask & mask) !== 0) this.end(thread);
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

const isFree = (thread: Thread): boolean => thread.state === State.Free;
