import { existsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { removeTemporaries, writeWhole } from '../batch/write-whole.js';
import { interruptible } from './interrupt.js';

/** Writes a file that the user named. */
export async function writeOutput(file: string, contents: Uint8Array | string): Promise<void> {
  // A pipe may wait for its reader for ever, so Ctrl-C must still end the process.
  if (existsSync(file) && !statSync(file).isFile()) return writeWhole(file, contents);
  removeTemporaries(dirname(file));
  await interruptible(() => writeWhole(file, contents));
}
