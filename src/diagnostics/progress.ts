// Long work says how far it has come, and each interface shows that in its own way.

export interface Stage {
  /** What is counted, in the plural: "frames". */
  readonly what: string;
  readonly total: number;
  done: number;
}

/** Is given the stages under way, the outermost first. It may throw, to stop the work. */
type Watcher = (stages: readonly Stage[]) => void;

const watchers = new Set<Watcher>();
let stages: Stage[] = [];

/** Gives the function that ends the watch. */
export function watchProgress(watcher: Watcher): () => void {
  watchers.add(watcher);
  return () => {
    watchers.delete(watcher);
    // A generator that was dropped half way never ends its stage.
    if (watchers.size === 0) stages = [];
  };
}

/** For work that is no plain loop. It must be ended, however the work ends. */
export function beginStage(what: string, total: number): { reach(done: number): void; end(): void } {
  const stage = { what, total, done: 0 };
  if (watchers.size > 0) stages.push(stage);
  return {
    reach(done) {
      stage.done = done;
      for (const watcher of watchers) watcher(stages);
    },
    end() {
      stages = stages.filter((other) => other !== stage);
    },
  };
}

/** Counts from 0 to below `total`, and reports each number: `for (const top of counting('rows', height, band))`. */
export function* counting(what: string, total: number, step = 1): Generator<number> {
  const stage = beginStage(what, total);
  try {
    for (let done = 0; done < total; done += step) {
      stage.reach(done);
      yield done;
    }
  } finally {
    stage.end();
  }
}

/** The same for a list: `for (const frame of tracked('frames', frames))`. */
export function* tracked<T>(what: string, items: readonly T[]): Generator<T> {
  for (const at of counting(what, items.length)) yield items[at];
}
