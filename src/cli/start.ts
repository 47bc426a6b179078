#!/usr/bin/env node
// Runs the bundle of main.ts from the bytecode that the build saved, since parsing and compiling it take a fifth of a
// short run. This is CommonJS once built.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';

/** Bytecode suits only the Node that made it. Any other compiles the source, as does one with other V8 flags. */
export const bytecodeFile = join(__dirname, `main-${process.version}-${process.platform}-${process.arch}.bytecode`);

const filename = join(__dirname, 'main.cjs');
const cachedData = existsSync(bytecodeFile) ? readFileSync(bytecodeFile) : undefined;
// The bundle is all ASCII, and Node hands a long Latin-1 string to V8 without copying it.
export const script = new Script(readFileSync(filename, 'latin1'), { filename, cachedData });

// The optimiser reads these flags on another thread, and aborts the process if they change under it. So they are set
// before any of our code has run.
if (['batch', 'check'].includes(process.argv[2])) {
  // Node's own modules lose their bytecode once a flag has changed.
  require('node:zlib');
  const { setFlagsFromString } = require('node:v8') as typeof import('node:v8');
  // A short run is over before V8 has optimised it, unless V8 takes on less at a time.
  setFlagsFromString('--max-inlined-bytecode-size=60');
  // V8 takes the faces of the first models for long-lived, and puts all later ones where only a full collection looks.
  setFlagsFromString('--no-allocation-site-pretenuring');
}
script.runInThisContext()(module.require.bind(module), filename);
