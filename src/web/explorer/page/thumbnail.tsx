import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { ListEntry } from '../protocol.js';
import { urlOf } from './view.js';

/** The server draws one picture at a time, so the main one never waits for more thumbnails than this. */
const MOST_AT_ONCE = 2;
const LOOK = { size: 96, samples: 2, view: 'portrait' };

/** By address. One that could not be drawn has no `src`. */
const drawn = new Map<string, { version: string; src?: string }>();
const waiting = new Set<() => Promise<void>>();
let underWay = 0;

/** Is drawn only while its row is on the page. After a change on disk, the old picture stays until the new has come. */
export function Thumbnail({ entry: { name, kind }, version }: { entry: ListEntry; version: string }): JSX.Element {
  const url = urlOf('/picture.png', { name, kind, ...LOOK });
  const [shown, setShown] = useState(drawn.get(url));
  useEffect(() => {
    const job = async (): Promise<void> => {
      if (drawn.get(url)?.version !== version) await draw(url, version);
      setShown(drawn.get(url));
    };
    waiting.add(job);
    startWaiting();
    return () => void waiting.delete(job);
  }, [url, version]);
  if (shown && !shown.src)
    return (
      <span class="thumbnail badge error" title="It cannot be drawn">
        !
      </span>
    );
  return <span class="thumbnail">{shown && <img src={shown.src} alt="" />}</span>;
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

async function draw(url: string, version: string): Promise<void> {
  const picture = await fetch(url, { priority: 'low' })
    .then((response) => (response.ok ? response.blob() : undefined))
    .catch(() => undefined);
  URL.revokeObjectURL(drawn.get(url)?.src ?? '');
  drawn.set(url, { version, src: picture && URL.createObjectURL(picture) });
}
