import type { FromWorker, Given, ToWorker } from './messages.js';

/** The page's end of the worker. */
export class WorkerClient {
  private readonly worker: Worker;
  private readonly listeners = new Set<(version: string) => void>();
  private version = 0;

  /** `onFailure` hears of what no answer tells, such as a browser that is too old for the script. */
  constructor(script: string, onFailure: (message: string) => void) {
    this.worker = new Worker(URL.createObjectURL(new Blob([script], { type: 'text/javascript' })));
    this.worker.onerror = ({ message }) => onFailure(message);
  }

  open(given: Given, isUpdate: boolean): void {
    this.worker.postMessage({ given, isUpdate } satisfies ToWorker);
    this.version++;
    for (const listener of this.listeners) listener(String(this.version));
  }

  readonly fetch = async (url: string, signal?: AbortSignal): Promise<Response> => {
    const { port1, port2 } = new MessageChannel();
    signal?.addEventListener('abort', () => port1.postMessage(undefined));
    this.worker.postMessage({ url } satisfies ToWorker, [port2]);
    const { data } = await new Promise<MessageEvent<FromWorker>>((resolve) => (port1.onmessage = resolve));
    port1.onmessage = null;
    port1.close();
    return new Response(data.body, data);
  };

  readonly watch = (onVersion: (version: string) => void): (() => void) => {
    this.listeners.add(onVersion);
    onVersion(String(this.version));
    return () => this.listeners.delete(onVersion);
  };
}
