// Pictures that the handler draws. Without a server they have no address of their own, so each is fetched.

import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { connection } from './connection.js';

/** The handler draws one picture at a time, so the main one never waits for more of these than this. */
const MOST_AT_ONCE = 2;

/** One that could not be drawn has no `src`. */
interface Drawn {
  version: string;
  src?: string;
}

/** By address. */
const drawn = new Map<string, Drawn>();
const waiting = new Set<() => Promise<void>>();
let underWay = 0;

/** Is drawn only while its user is on the page. After a change of the source, the old one stays until the new has come. */
export function useDrawn(url: string, version: string): Drawn | undefined {
  const [, setShown] = useState<Drawn>();
  useEffect(() => {
    const stop = new AbortController();
    const job = async (): Promise<void> => {
      if (drawn.get(url)?.version !== version) await draw(url, version, stop.signal);
      setShown(drawn.get(url));
    };
    waiting.add(job);
    startWaiting();
    return () => {
      waiting.delete(job);
      stop.abort();
    };
  }, [url, version]);
  return drawn.get(url);
}

function startWaiting(): void {
  const [job] = waiting;
  if (!job || underWay >= MOST_AT_ONCE) return;
  waiting.delete(job);
  underWay++;
  job().finally(() => {
    underWay--;
    startWaiting();
  });
}

async function draw(url: string, version: string, signal: AbortSignal): Promise<void> {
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
  version: string;
  style?: Record<string, string>;
}

export function DrawnImage({ url, version, style }: DrawnImageProps): JSX.Element {
  const src = useDrawn(url, version)?.src;
  return src ? <img src={src} alt="" draggable={false} style={style} /> : <span />;
}
