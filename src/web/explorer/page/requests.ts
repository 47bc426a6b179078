import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Marks, SourceLint } from '../protocol.js';
import { connection } from './connection.js';
import { subjectAt } from './view.js';

export interface Outcome<Data> {
  data?: Data;
  error?: string;
}

/** After a failure, its `data` is what came before of the same subject. */
export interface Answer<Data> extends Outcome<Data> {
  url: string;
  /** The version of the source that it was asked of. */
  version: string;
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

type Marked = Pick<Marks, 'marks' | 'rules'>;

const merged = (a: Marked, b: Marked): Marked => ({
  marks: { ...a.marks, ...b.marks },
  rules: { ...a.rules, ...b.rules },
});
const UNMARKED: Marked = { marks: {}, rules: {} };

/** Does some work for each version of the source, until the next comes or the component goes. */
export function useWork(work: (signal: AbortSignal) => unknown, version: string | undefined, key?: string): void {
  useEffect(() => {
    const stop = new AbortController();
    if (version) work(stop.signal);
    return () => stop.abort();
  }, [version, key]);
}

/** The subjects that have findings, as they become known. After a change, the old marks stay until all are new. */
export function useMarks(version: string | undefined): Marked & { isComplete: boolean } {
  const [state, setState] = useState({ ...UNMARKED, isComplete: false });
  async function gather(signal: AbortSignal, from = 0, found = UNMARKED): Promise<void> {
    const { data } = await ask<Marks>(`/marks.json?from=${from}`, signal);
    if (!data || signal.aborted) return;
    if (data.next === undefined) return setState({ ...merged(found, data), isComplete: true });
    setState((old) => ({ ...merged(old, data), isComplete: false }));
    return gather(signal, data.next, merged(found, data));
  }
  useWork(gather, version);
  return state;
}

/** Asks until the lint of the whole source is done. */
export function useSourceLint(version: string | undefined): Outcome<SourceLint> {
  const [state, setState] = useState<Outcome<SourceLint>>({});
  async function goOn(signal: AbortSignal): Promise<void> {
    const outcome = await ask<SourceLint>('/lint.json', signal);
    if (signal.aborted) return;
    setState(outcome);
    if (outcome.data && !outcome.data.findings) return goOn(signal);
  }
  useWork(goOn, version);
  return state;
}

export async function ask<Data>(
  url: string,
  signal: AbortSignal,
  prepare?: (data: Data) => Promise<unknown>,
): Promise<Outcome<Data>> {
  try {
    const response = await connection.fetch(url, signal);
    if (!response.ok) return { error: await response.text() };
    const data: Data = await response.json();
    await prepare?.(data);
    return { data };
  } catch {
    return { error: connection.lost };
  }
}

/** The version of the source, which changes with its files, and whether the handler is still connected. */
export function useVersion(): { version?: string; connected: boolean } {
  const [state, setState] = useState<{ version?: string; connected: boolean }>({ connected: true });
  useLayoutEffect(
    () => connection.watch((now) => setState(({ version }) => ({ version: now ?? version, connected: !!now }))),
    [],
  );
  return state;
}

/** The browser may still be reading a large file long after the click. */
const SAVING_MS = 60_000;

export function saveAs(contents: Blob, name: string): void {
  const href = URL.createObjectURL(contents);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), SAVING_MS);
}

export const pngUrl = (base64: string): string => `data:image/png;base64,${base64}`;

/** A picture that is decoded beforehand appears in the same instant as its size and place. */
export function decodePictures({ png, light }: { png: string; light?: { png: string } }): Promise<unknown> {
  const pictures = [png, light?.png].flatMap((each) => each || []);
  return Promise.allSettled(pictures.map((each) => Object.assign(new Image(), { src: pngUrl(each) }).decode()));
}
