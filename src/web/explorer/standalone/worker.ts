// Runs the request handler of `serve` over the files that the page was given.

import type { Hono } from 'hono';
import { platform } from '#platform';
import { spellOptions } from '../../../diagnostics/option-names.js';
import type { Explorer } from '../explorer.js';
import { explorerHandler } from '../handler.js';
import { DECODERS } from './decoders.js';
import type { FromWorker, Given, ToWorker } from './messages.js';

/** What stands in this page for the options of a source. */
const PLACES: Record<string, string> = {
  game: 'the Game box',
  palette: 'a dropped .pal file',
  engine: 'the Engine list',
  kind: 'the Kind list',
};

/** Unlike a timer, this is not slowed down in a hidden tab. */
function pause(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(undefined);
  return new Promise((resolve) => (port1.onmessage = resolve)).finally(() => port1.close());
}

/** `explore` gives the explorer for new sources. `latest` has their files, also after those have changed. */
export function answerPage(explore: (latest: () => Given) => Explorer): void {
  Object.assign(platform, DECODERS);
  spellOptions((key) => PLACES[key]);
  const onBug = (message: string, stack: string): void => reportError(new Error(`${message}\n${stack}`));
  let opened: { given: Given; explorer: Explorer; handler: Hono };

  function open(given: Given): void {
    const explorer = explore(() => own.given);
    const own = { given, explorer, handler: explorerHandler(explorer, { pause, onBug }) };
    opened = own;
  }

  function update(given: Given): void {
    opened.given = given;
    opened.explorer.source.forget();
  }

  async function answer(url: string, port: MessagePort): Promise<void> {
    const stop = new AbortController();
    port.onmessage = () => stop.abort();
    const response = await opened.handler.request(url, { signal: stop.signal });
    const body = await response.arrayBuffer();
    port.postMessage({ status: response.status, headers: [...response.headers], body } satisfies FromWorker, [body]);
    port.onmessage = null;
  }

  addEventListener('message', ({ data, ports }: MessageEvent<ToWorker>) => {
    if ('url' in data) void answer(data.url, ports[0]);
    else (data.isUpdate ? update : open)(data.given);
  });
}
