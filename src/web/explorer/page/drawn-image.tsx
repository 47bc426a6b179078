// Pictures that the handler draws. Without a server they have no address of their own, so each is fetched.

import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { connection } from './connection.js';
import { useWork } from './requests.js';

/** One that could not be drawn has no `src`. */
interface Drawn {
  version: string | undefined;
  src?: string;
}

/** By address. */
const drawn = new Map<string, Drawn>();
/** Pictures queue up in these, so that they never take all of a browser's connections from the main one. */
const queues = [Promise.resolve(), Promise.resolve()];

/** Is drawn only while its user is on the page. After a change of the source, the old one stays until the new has come. */
export function useDrawn(url: string, version: string | undefined): Drawn | undefined {
  const [, setShown] = useState<Drawn>();
  async function job(signal: AbortSignal): Promise<void> {
    if (!signal.aborted && drawn.get(url)?.version !== version) await draw(url, version, signal);
    setShown(drawn.get(url));
  }
  useWork((signal) => queues.push((queues.shift() as Promise<void>).then(() => job(signal))), version, url);
  return drawn.get(url);
}

async function draw(url: string, version: string | undefined, signal: AbortSignal): Promise<void> {
  const picture = await connection
    .fetch(url, signal)
    .then((response) => (response.ok ? response.blob() : undefined))
    .catch(() => undefined);
  if (signal.aborted) return;
  URL.revokeObjectURL(drawn.get(url)?.src ?? '');
  drawn.set(url, { version, src: picture && URL.createObjectURL(picture) });
}

interface DrawnImageProps {
  url: string;
  version: string | undefined;
  style?: Record<string, string>;
}

export function DrawnImage({ url, version, style }: DrawnImageProps): JSX.Element {
  const src = useDrawn(url, version)?.src;
  return src ? <img src={src} alt="" draggable={false} style={style} /> : <span />;
}
