/** In instructions. The allowance for a tick is many times what the busiest real scripts average. */
const AT_CREATION = 25_000_000;
const PER_TICK = 2000;

/** Bounds the work of a whole performance, which the limit on a single visit to a thread does not. */
export class Budget {
  private left = AT_CREATION;

  /** Once spent, it stays spent. */
  get spent(): boolean {
    return this.left < 0;
  }

  spend(instructions: number): void {
    this.left -= instructions;
  }

  earnTick(): void {
    if (!this.spent) this.left += PER_TICK;
  }
}
