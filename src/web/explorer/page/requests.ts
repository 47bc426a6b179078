import { useLayoutEffect, useRef, useState } from 'preact/hooks';

const UNREACHABLE = 'The explorer does not answer. Start ta-raster serve again, and this page will carry on.';

export interface Answer<Data> {
  url: string;
  /** The version of the source that it was asked of. */
  version: string;
  /** After a failure, what came before it. */
  data?: Data;
  error?: string;
}

/**
 * The latest answer to a JSON request. One is under way at a time, and addresses that come and go meanwhile are
 * skipped, so a drag never builds up a queue. `prepare` has its turn before an answer is shown.
 */
export function useAnswer<Data>(
  url: string | undefined,
  version: string | undefined,
  prepare?: (data: Data) => Promise<unknown>,
): Answer<Data> | undefined {
  const [answer, setAnswer] = useState<Answer<Data>>();
  const busy = useRef(false);
  useLayoutEffect(() => {
    if (busy.current || !url || !version || (answer?.url === url && answer.version === version)) return;
    busy.current = true;
    ask(url, prepare).then((outcome) => {
      busy.current = false;
      setAnswer({ url, version, data: answer?.data, ...outcome });
    });
  }, [url, version, answer]);
  return answer;
}

async function ask<Data>(
  url: string,
  prepare?: (data: Data) => Promise<unknown>,
): Promise<{ data: Data } | { error: string }> {
  try {
    const response = await fetch(url);
    if (!response.ok) return { error: await response.text() };
    const data: Data = await response.json();
    await prepare?.(data);
    return { data };
  } catch {
    return { error: UNREACHABLE };
  }
}

/** The version of the source, which changes with its files, and whether the server is still connected. */
export function useVersion(): { version?: string; connected: boolean } {
  const [state, setState] = useState<{ version?: string; connected: boolean }>({ connected: true });
  useLayoutEffect(() => {
    let changes: EventSource | undefined;
    function listen(): void {
      changes?.close();
      // A browser has six connections to a host for all its tabs, so a hidden tab gives its own back.
      if (changes && document.hidden) return;
      changes = new EventSource('/changes');
      changes.onerror = () => setState(({ version }) => ({ version, connected: false }));
      changes.onmessage = ({ data }) => {
        setState({ version: data, connected: true });
        if (document.hidden) changes?.close();
      };
    }
    listen();
    document.addEventListener('visibilitychange', listen);
    return () => {
      changes?.close();
      document.removeEventListener('visibilitychange', listen);
    };
  }, []);
  return state;
}

export const pngUrl = (base64: string): string => `data:image/png;base64,${base64}`;
