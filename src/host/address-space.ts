// Living under "ulimit -v", which counts what a process reserves, however little of it is used.

import { existsSync, readFileSync } from 'node:fs';

/** Without this, Node reserves 10 GB for each thread's WebAssembly memory. With it, drawing is a little slower. */
export const SMALL_RESERVATIONS = '--disable-wasm-trap-handler';

/** By default a thread reserves up to 512 MB for its compiled code, and ends the process if it cannot. */
export const THREAD_LIMITS = { codeRangeSizeMb: 32 };

/** In bytes. Only Linux enforces such a limit. */
export function addressSpaceLimit(): number {
  const limits = existsSync('/proc/self/limits') ? readFileSync('/proc/self/limits', 'latin1') : '';
  return Number(/^Max address space +(\d+)/m.exec(limits)?.[1] ?? Number.POSITIVE_INFINITY);
}

/** Node itself takes about a gigabyte. Given no bound, V8 would reserve nearly all the rest, and then die for lack of room. */
export const roomForDrawing = (): number => Math.max((addressSpaceLimit() - 1e9) / 5, 64e6);
