const STATUSES = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 };

export class Interrupted extends Error {
  constructor(readonly status: number) {
    super('Stopped. Every file that was written is whole.');
  }
}

/** While `work` runs, Ctrl-C and the like abort its signal instead of ending the process in the middle of a file. */
export async function interruptible<T>(work: (signal: AbortSignal) => T | Promise<T>): Promise<T> {
  const controller = new AbortController();
  const stop = (name: keyof typeof STATUSES): void => controller.abort(new Interrupted(STATUSES[name]));
  for (const name of Object.keys(STATUSES)) process.on(name, stop);
  try {
    const result = await work(controller.signal);
    // Signals are heard when the event loop polls, and it may not have polled before the first of these turns.
    for (let turn = 0; turn < 2; turn++) await new Promise(setImmediate);
    controller.signal.throwIfAborted();
    return result;
  } finally {
    for (const name of Object.keys(STATUSES)) process.off(name, stop);
  }
}
