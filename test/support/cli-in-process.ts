// Runs commands in the test's own process, where their code is already compiled: that takes a tenth of the time.
import { readdirSync } from 'node:fs';
import { basename } from 'node:path';
import { vi } from 'vitest';
import { importBesideBundle } from './build.js';
import type { CliResult } from './cli.js';
import { projectPath } from './files.js';

export const COMMANDS = readdirSync(projectPath('src/cli/commands')).map((file) => basename(file, '.ts'));

const ENTRY = `
  export { runProgram } from './cli/program.js';
  export const loaders = { ${COMMANDS.map((name) => `${name}: () => import('./cli/commands/${name}.js')`)} };`;

/** A process has one working folder, so runs take turns. */
let lastRun: Promise<unknown> = Promise.resolve();

/** `argv` is as a process would have it. */
export function runInProcess(argv: string[], cwd: string, env: NodeJS.ProcessEnv) {
  const result = lastRun.then(() => run(argv, cwd, env));
  lastRun = result.catch(() => {});
  return result;
}

async function run(argv: string[], cwd: string, env: NodeJS.ProcessEnv): Promise<CliResult> {
  const { runProgram, loaders } = await importBesideBundle(ENTRY);
  const before = { cwd: process.cwd(), argv: process.argv, env: process.env };
  process.chdir(cwd);
  Object.assign(process, { argv, env });
  const [out, err] = [process.stdout, process.stderr].map(capture);
  try {
    const status = await runProgram(loaders, argv.slice(2));
    const bytes = Buffer.concat(out.chunks);
    return { status, stdout: bytes.toString(), stderr: Buffer.concat(err.chunks).toString(), bytes };
  } finally {
    for (const { spy } of [out, err]) spy.mockRestore();
    Object.assign(process, { argv: before.argv, env: before.env });
    process.chdir(before.cwd);
  }
}

function capture(stream: NodeJS.WriteStream) {
  const chunks: Buffer[] = [];
  const spy = vi.spyOn(stream, 'write').mockImplementation((chunk, onWritten) => {
    chunks.push(Buffer.from(chunk));
    if (typeof onWritten === 'function') process.nextTick(onWritten);
    return true;
  });
  return { chunks, spy };
}
