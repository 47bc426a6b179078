#!/usr/bin/env node
// What must happen before the bundle of main.ts is loaded. This is CommonJS once built.
import { addressSpaceLimit, SMALL_RESERVATIONS } from '../host/address-space.js';

if (Number.isFinite(addressSpaceLimit()) && !process.execArgv.includes(SMALL_RESERVATIONS)) restart();
else {
  // Node has this from version 22.8.
  (require('node:module') as { enableCompileCache?(): void }).enableCompileCache?.();
  require('./main.cjs');
}

/** Node takes that option only as it starts. This process then stands in for the new one, with its signals and status. */
function restart(): void {
  const { spawn } = require('node:child_process') as typeof import('node:child_process');
  const args = [...process.execArgv, SMALL_RESERVATIONS, ...process.argv.slice(1)];
  // glibc would reserve 64 MB or more for each of Node's dozen threads.
  const env = { MALLOC_ARENA_MAX: '1', ...process.env };
  const child = spawn(process.execPath, args, { stdio: 'inherit', env });
  for (const signal of ['SIGHUP', 'SIGINT', 'SIGTERM'] as const) process.on(signal, () => child.kill(signal));
  child.on('exit', (status, signal) => {
    if (signal) process.removeAllListeners(signal).kill(process.pid, signal);
    process.exitCode = status ?? 2;
  });
}
