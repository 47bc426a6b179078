import type { FileOption } from '../protocol.js';

/** The page's way to the request handler, which is behind `serve` or in a worker. */
interface Connection {
  fetch(url: string, signal?: AbortSignal): Promise<Response>;
  /** Tells the source's version now and after each change, or nothing while the handler is lost. Gives the way to stop. */
  watch(onVersion: (version: string | undefined) => void): () => void;
  /** What to say while the handler is lost. */
  lost: string;
  /** Only where the page itself takes files. */
  files?: {
    /** Shows where a mod and the game are given. */
    showSources(): void;
    /** Makes this the file of an option in every starting look. */
    give(option: FileOption, file: File): void;
    /** Starts every subject from this look of the config file, as `serve --look` does. */
    chooseLook(name: string): void;
  };
}

export let connection: Connection;

export function connect(to: Connection): void {
  connection = to;
}
