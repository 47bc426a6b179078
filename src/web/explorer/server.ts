import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setImmediate } from 'node:timers/promises';
import { getRequestListener, type HttpBindings } from '@hono/node-server';
import { type Context, Hono } from 'hono';
import { type SSEStreamingApi, streamSSE } from 'hono/streaming';
import { TaRasterError } from '../../diagnostics/error.js';
import type { Explorer } from './explorer.js';
import { explorerHandler, plainText } from './handler.js';
import { servedPage } from './html.js';

const HOST = '127.0.0.1';
const RETRY_MS = 500;

/** Puts the explorer's handler on loopback, with the page and the news of changes on disk. */
export class ExplorerServer {
  private readonly server: Server;
  /** The pages that wait to hear of a change. */
  private readonly listeners = new Set<SSEStreamingApi>();

  constructor(
    private readonly explorer: Explorer,
    onBug: (message: string, stack: string) => void,
  ) {
    const { page, policy } = servedPage(explorer.source.path);
    const headers = new Headers({
      Allow: 'GET, HEAD',
      'Cache-Control': 'no-store',
      'Content-Security-Policy': policy,
      'Cross-Origin-Resource-Policy': 'same-origin',
      'Referrer-Policy': 'no-referrer',
      'X-Content-Type-Options': 'nosniff',
    });
    const app = new Hono<{ Bindings: HttpBindings }>()
      .use(async (context, next) => {
        await next();
        for (const [name, value] of headers) context.res.headers.set(name, value);
      })
      .use(async ({ env }, next) => refusalOf(env.incoming) ?? next())
      .get('/', (context) => context.html(page))
      .get('/changes', (context) => this.streamChanges(context))
      .route('/', explorerHandler(explorer, { pause: setImmediate, onBug }));
    this.server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false, errorHandler: noPath }));
  }

  /** Gives the page's address. */
  async listen(port: number): Promise<string> {
    await once(this.server.listen(port, HOST), 'listening').catch((cause: NodeJS.ErrnoException) => {
      const problem = cause.code === 'EADDRINUSE' ? 'it is in use, perhaps by another explorer' : cause.message;
      const advice = 'Choose another with --port, or let --port 0 pick a free one.';
      throw new TaRasterError('io', `Cannot listen on port ${port}: ${problem}. ${advice}`, { cause });
    });
    return `http://${HOST}:${(this.server.address() as AddressInfo).port}/`;
  }

  /** Drops what was read from disk, and tells each page to ask again. */
  reload(): void {
    this.explorer.source.forget();
    for (const listener of this.listeners) this.sendVersion(listener);
  }

  close(): void {
    this.server.close().closeAllConnections();
  }

  private streamChanges(context: Context): Response {
    return streamSSE(context, async (listener) => {
      if (context.req.method === 'HEAD') return;
      this.listeners.add(listener);
      this.sendVersion(listener);
      await new Promise<void>((ended) => listener.onAbort(ended));
      this.listeners.delete(listener);
    });
  }

  private sendVersion(listener: SSEStreamingApi): void {
    void listener.writeSSE({ data: String(this.explorer.source.version), retry: RETRY_MS });
  }
}

/** With any port, since a tunnel may bring ours to another. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

const noPath = (): Response => plainText('The explorer is not a proxy. Ask for a path.', 400);

/** Why a request is not answered, if it is not. No page of another site may read the user's files through us. */
function refusalOf({ method, headers, url }: IncomingMessage): Response | undefined {
  const { host = '', origin, 'sec-fetch-site': site = 'none' } = headers;
  if (!LOOPBACK_HOST.test(host))
    return plainText('The explorer answers only as 127.0.0.1 or localhost. Use the address it printed.', 403);
  if ((origin !== undefined && origin !== `http://${host}`) || (site !== 'none' && site !== 'same-origin'))
    return plainText('The explorer answers no other site. Paste its address into the address bar.', 403);
  if (method !== 'GET' && method !== 'HEAD') return plainText('The explorer takes only GET and HEAD.', 405);
  return url?.startsWith('/') ? undefined : noPath();
}
