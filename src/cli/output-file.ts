import { realpathSync, statSync, writeFileSync } from 'node:fs';
import { writeWhole } from '../batch/write-whole.js';
import { withFile } from '../problems/io.js';
import { interruptible } from './interrupt.js';

/** Writes a file that the user named. A device, pipe or link is written through: a rename would replace it. */
export async function writeOutput(file: string, contents: Uint8Array | string): Promise<void> {
  const existing = withFile('write', file, () => statSync(file, { throwIfNoEntry: false }));
  if (existing && !existing.isFile()) withFile('write', file, () => writeFileSync(file, contents));
  else await interruptible(() => writeWhole(existing ? realpathSync(file) : file, contents));
}
