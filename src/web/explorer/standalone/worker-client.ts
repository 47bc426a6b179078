import type { FromWorker, Given, ToWorker } from './messages.js';

/** The page's end of the worker. */
export class WorkerClient {
  private readonly worker: Worker;
  private readonly waiting = new Map<number, (answer: FromWorker) => void>();
  private readonly listeners = new Set<(version: string) => void>();
  private lastId = 0;
  private version = 0;

  /** `onFailure` hears of what no answer tells, such as a browser that is too old for the script. */
  constructor(script: string, onFailure: (message: string) => void) {
    this.worker = new Worker(URL.createObjectURL(new Blob([script], { type: 'text/javascript' })));
    this.worker.onerror = ({ message }) => onFailure(message);
    this.worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
      this.waiting.get(data.id)?.(data);
      this.waiting.delete(data.id);
    };
  }

  open(given: Given, isUpdate: boolean): void {
    this.send({ type: 'open', given, isUpdate });
    this.version++;
    for (const listener of this.listeners) listener(String(this.version));
  }

  readonly fetch = (url: string, signal?: AbortSignal): Promise<Response> =>
    new Promise((resolve) => {
      const id = ++this.lastId;
      const abandon = (): void => this.send({ type: 'abandon', id });
      this.waiting.set(id, ({ status, type, body }) => {
        signal?.removeEventListener('abort', abandon);
        resolve(new Response(body, { status, headers: { 'Content-Type': type } }));
      });
      signal?.addEventListener('abort', abandon);
      this.send({ type: 'ask', id, url });
    });

  readonly watch = (onVersion: (version: string) => void): (() => void) => {
    this.listeners.add(onVersion);
    onVersion(String(this.version));
    return () => this.listeners.delete(onVersion);
  };

  private send(message: ToWorker): void {
    this.worker.postMessage(message);
  }
}
