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
script.runInThisContext()(module.require.bind(module), filename);
