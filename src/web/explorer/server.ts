import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setImmediate } from 'node:timers/promises';
import { type ErrorCode, TaRasterError } from '../../diagnostics/error.js';
import { spellOptions } from '../../diagnostics/option-names.js';
import { failureOf } from '../../host/jobs.js';
import type { Explorer } from './explorer.js';
import { explorerHtml } from './html.js';
import { asLabel, Query } from './query.js';
import { type Reply, ROUTES } from './routes.js';

const HOST = '127.0.0.1';
const STATUSES: Record<ErrorCode, number> = {
  usage: 400,
  limit: 400,
  'not-found': 404,
  malformed: 422,
  unsupported: 422,
  io: 422,
};

/** What fills in the list. It waits while anything else is asked for. */
const IN_BACKGROUND = /^\/(marks\.json|picture\.png|overview\.png)/;
/** The routes whose errors the page shows beside its controls. */
const OF_THE_CONTROLS = ['/view.json', '/loop.json'];

/** Answers the page's requests, on loopback. */
export class ExplorerServer {
  private readonly server: Server = createServer((request, response) => this.answer(request, response));
  private readonly document: ReturnType<typeof explorerDocument>;
  /** The pages that wait to hear of a change. */
  private readonly listeners = new Set<ServerResponse>();
  private waiting: ServerResponse[] = [];
  private isWorking = false;

  constructor(
    private readonly explorer: Explorer,
    private readonly onBug: (message: string, stack?: string) => void,
  ) {
    this.document = explorerDocument(explorer.source.path);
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

  private answer(request: IncomingMessage, response: ServerResponse): void {
    const refusal = refusalOf(request);
    if (refusal) this.send(response, refusal.status, text(refusal.message));
    else {
      this.waiting.push(response);
      if (!this.isWorking) void this.work();
    }
  }

  /** Drawing holds the thread. Between pictures the sockets are read, so that no one's abandoned request is drawn. */
  private async work(): Promise<void> {
    this.isWorking = true;
    while (this.waiting.length > 0) {
      // A socket gives its request in one turn of the event loop, and its end only in the next.
      await setImmediate();
      const arrived = new Set(this.waiting);
      await setImmediate();
      await this.explorer.source.prepare();
      this.waiting = this.waiting.filter(({ req }) => req.socket.writable);
      const next = this.waiting.find(({ req }) => !IN_BACKGROUND.test(req.url ?? '')) ?? this.waiting[0];
      if (!arrived.has(next)) continue;
      this.waiting.splice(this.waiting.indexOf(next), 1);
      this.serve(next.req, next);
    }
    this.isWorking = false;
  }

  private serve(request: IncomingMessage, response: ServerResponse): void {
    const { pathname, searchParams } = new URL(`http://${HOST}${request.url}`);
    const query = new Query(searchParams);
    const restoreSpelling = spellOptions(asLabel);
    try {
      if (pathname === '/changes') this.streamChanges(request, response);
      else this.send(response, 200, this.replyTo(pathname, query));
    } catch (error) {
      const { message, stack } = failureOf(error);
      if (stack) this.onBug(message, stack);
      const isOurs = error instanceof TaRasterError;
      const words = isOurs && OF_THE_CONTROLS.includes(pathname) ? query.explain(error) : message;
      this.send(response, isOurs ? STATUSES[error.code] : 500, text(words));
    } finally {
      restoreSpelling();
    }
  }

  private replyTo(path: string, query: Query): Reply {
    if (path === '/') return { type: 'text/html; charset=utf-8', body: this.document.page };
    if (Object.hasOwn(ROUTES, path)) return ROUTES[path](this.explorer, query);
    throw new TaRasterError(
      'not-found',
      'There is nothing at this address. The explorer is at /, and serves no files.',
    );
  }

  private streamChanges({ method }: IncomingMessage, response: ServerResponse): void {
    response.writeHead(200, this.headers('text/event-stream'));
    if (method === 'HEAD') return void response.end();
    this.listeners.add(response.on('close', () => this.listeners.delete(response)));
    response.write('retry: 500\n');
    this.sendVersion(response);
  }

  private sendVersion(listener: ServerResponse): void {
    listener.write(`data: ${this.explorer.source.version}\n\n`);
  }

  private send(response: ServerResponse, status: number, { type, body }: Reply): void {
    response.writeHead(status, { ...this.headers(type), 'Content-Length': Buffer.byteLength(body) }).end(body);
  }

  private headers(type: string): Record<string, string> {
    return {
      'Content-Type': type,
      Allow: 'GET, HEAD',
      'Cache-Control': 'no-store',
      'Content-Security-Policy': this.document.policy,
      'Cross-Origin-Resource-Policy': 'same-origin',
      'Referrer-Policy': 'no-referrer',
      'X-Content-Type-Options': 'nosniff',
    };
  }
}

const text = (body: string): Reply => ({ type: 'text/plain; charset=utf-8', body });

/** With any port, since a tunnel may bring ours to another. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

/** Why a request is not answered, if it is not. No page of another site may read the user's files through us. */
function refusalOf({ method, headers, url }: IncomingMessage): { status: number; message: string } | undefined {
  const { host = '', origin, 'sec-fetch-site': site = 'none' } = headers;
  if (!LOOPBACK_HOST.test(host))
    return { status: 403, message: 'The explorer answers only as 127.0.0.1 or localhost. Use the address it printed.' };
  if ((origin !== undefined && origin !== `http://${host}`) || (site !== 'none' && site !== 'same-origin'))
    return { status: 403, message: 'The explorer answers no other site. Paste its address into the address bar.' };
  if (method !== 'GET' && method !== 'HEAD') return { status: 405, message: 'The explorer takes only GET and HEAD.' };
  return url?.startsWith('/') ? undefined : { status: 400, message: 'The explorer is not a proxy. Ask for a path.' };
}

/** The page, and the policy under which it may run its own script and style, and load from no one but us. */
function explorerDocument(source: string): { page: string; policy: string } {
  const page = explorerHtml(source);
  const hashOf = (tag: string): string => {
    const inline = page.slice(page.indexOf(`<${tag}>`) + `<${tag}>`.length, page.indexOf(`</${tag}>`));
    return `'sha256-${createHash('sha256').update(inline).digest('base64')}'`;
  };
  const policy = [
    "default-src 'none'",
    `script-src ${hashOf('script')}`,
    `style-src ${hashOf('style')}`,
    "img-src 'self' data: blob:",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ];
  return { page, policy: policy.join('; ') };
}
