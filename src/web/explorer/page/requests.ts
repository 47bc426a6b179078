import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Marks } from '../protocol.js';
import { subjectAt } from './view.js';

const UNREACHABLE = 'The explorer does not answer. Start ta-raster serve again, and this page will carry on.';

export interface Answer<Data> {
  url: string;
  /** The version of the source that it was asked of. */
  version: string;
  /** After a failure, what came before it of the same subject. */
  data?: Data;
  error?: string;
}

/**
 * The latest answer to a JSON request. One is under way at a time, and addresses that come and go meanwhile are
 * skipped, so a drag never builds up a queue. A request about another subject is given up. `prepare` runs before an
 * answer is shown.
 */
export function useAnswer<Data>(
  url: string | undefined,
  version: string | undefined,
  prepare?: (data: Data) => Promise<unknown>,
): Answer<Data> | undefined {
  const [answer, setAnswer] = useState<Answer<Data>>();
  const underWay = useRef<{ url: string; stop: AbortController }>(undefined);
  useLayoutEffect(() => () => underWay.current?.stop.abort(), []);
  useLayoutEffect(() => {
    if (underWay.current && url && subjectAt(underWay.current.url) !== subjectAt(url)) {
      underWay.current.stop.abort();
      underWay.current = undefined;
    }
    if (underWay.current || !url || !version || (answer?.url === url && answer.version === version)) return;
    const stop = new AbortController();
    underWay.current = { url, stop };
    ask(url, stop.signal, prepare).then((outcome) => {
      if (stop.signal.aborted) return;
      underWay.current = undefined;
      setAnswer({ url, version, data: about(url, answer)?.data, ...outcome });
    });
  }, [url, version, answer]);
  return answer;
}

/** The answer, if it is about the same subject as the address. */
export function about<Data>(url: string | undefined, answer: Answer<Data> | undefined): Answer<Data> | undefined {
  return url && answer && subjectAt(answer.url) === subjectAt(url) ? answer : undefined;
}

/** The subjects that have findings, as they become known. After a change, the old marks stay until all are new. */
export function useMarks(version: string | undefined): { marks: Marks['marks']; isComplete: boolean } {
  const [state, setState] = useState({ marks: {}, isComplete: false });
  useLayoutEffect(() => {
    const stop = new AbortController();
    async function gather(from: number, found: Marks['marks']): Promise<void> {
      const outcome = await ask<Marks>(`/marks.json?from=${from}`, stop.signal);
      if ('error' in outcome || stop.signal.aborted) return;
      const { marks, next } = outcome.data;
      const all = { ...found, ...marks };
      if (next === undefined) return setState({ marks: all, isComplete: true });
      setState((old) => ({ marks: { ...old.marks, ...marks }, isComplete: false }));
      return gather(next, all);
    }
    if (version) void gather(0, {});
    return () => stop.abort();
  }, [version]);
  return state;
}

async function ask<Data>(
  url: string,
  signal: AbortSignal,
  prepare?: (data: Data) => Promise<unknown>,
): Promise<{ data: Data } | { error: string }> {
  try {
    const response = await fetch(url, { signal });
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

/** A picture that is decoded beforehand appears in the same instant as its size and place. */
export function decodePictures({ png, light }: { png: string; light?: { png: string } }): Promise<unknown> {
  const pictures = [png, light?.png].flatMap((each) => each || []);
  return Promise.allSettled(pictures.map((each) => Object.assign(new Image(), { src: pngUrl(each) }).decode()));
}
