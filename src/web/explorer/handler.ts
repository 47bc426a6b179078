// Answers the page's requests. It runs unchanged behind `serve` and in the worker of ta-raster.html.

import { Hono } from 'hono';
import { type ErrorCode, TaRasterError } from '../../diagnostics/error.js';
import { spellOptions } from '../../diagnostics/option-names.js';
import { failureOf } from '../../host/jobs.js';
import type { Explorer } from './explorer.js';
import { asLabel, Query } from './query.js';
import { ROUTES } from './routes.js';

/** What the handler needs of the place that it runs in. */
interface Surroundings {
  /** Lets the event loop take in what has arrived. */
  pause(): Promise<unknown>;
  onBug(message: string, stack: string): void;
}

const STATUSES: Record<ErrorCode, number> = {
  usage: 400,
  limit: 400,
  'not-found': 404,
  malformed: 422,
  unsupported: 422,
  io: 422,
};

/** The status that servers log for a request whose client has gone. */
const ABANDONED = 499;

/** These wait while anything else is asked for, and each for those before it. */
const IN_BACKGROUND = ['/files.json', '/picture.png', '/overview.png', '/lint.json', '/marks.json'];
/** The routes whose errors the page shows beside its controls. */
const OF_THE_CONTROLS = ['/view.json', '/loop.json'];

export function explorerHandler(explorer: Explorer, { pause, onBug }: Surroundings): Hono {
  const turns = new Turns(async () => {
    await pause();
    await explorer.source.prepare();
  });

  function answer(path: string, query: Query): Response {
    const restoreSpelling = spellOptions(asLabel);
    try {
      const { type, body } = ROUTES[path](explorer, query);
      return new Response(body as BodyInit, { headers: { 'Content-Type': type } });
    } catch (error) {
      const { message, stack } = failureOf(error);
      if (stack) onBug(message, stack);
      if (!(error instanceof TaRasterError)) return plainText(message, 500);
      return plainText(OF_THE_CONTROLS.includes(path) ? query.explain(error) : message, STATUSES[error.code]);
    } finally {
      restoreSpelling();
    }
  }

  const app = new Hono();
  for (const path of Object.keys(ROUTES)) {
    app.get(path, ({ req: { url, raw } }) => {
      const query = new Query(new URL(url).searchParams);
      return turns.take(raw.signal, IN_BACKGROUND.indexOf(path), () => answer(path, query));
    });
  }
  return app.all('*', () =>
    plainText('There is nothing at this address. The explorer is at /, and serves no files.', 404),
  );
}

export const plainText = (body: string, status: number): Response =>
  new Response(body, { status, headers: { 'Content-Type': 'text/plain; charset=utf-8' } });

interface Turn {
  signal: AbortSignal;
  /** The lowest goes first. */
  rank: number;
  run(): void;
}

/** Drawing holds the thread. Between pictures all else is heard, so that no one's abandoned request is drawn. */
class Turns {
  private readonly waiting = new Set<Turn>();

  constructor(private readonly between: () => Promise<void>) {}

  take(signal: AbortSignal, rank: number, work: () => Response): Promise<Response> {
    return new Promise((resolve) => {
      this.waiting.add({ signal, rank, run: () => resolve(signal.aborted ? plainText('', ABANDONED) : work()) });
      if (this.waiting.size === 1) void this.runAll();
    });
  }

  private async runAll(): Promise<void> {
    while (this.waiting.size > 0) {
      // A socket gives its request in one turn of the event loop, and its end only in the next.
      await this.between();
      const arrived = new Set(this.waiting);
      await this.between();
      const all = [...this.waiting].sort((a, b) => a.rank - b.rank);
      const next = all.find(({ signal }) => signal.aborted) ?? all[0];
      if (!arrived.has(next)) continue;
      next.run();
      this.waiting.delete(next);
    }
  }
}
