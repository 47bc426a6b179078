// Runs commands in the test's own process, where their code is already compiled: that takes a tenth of the time.
import { readdirSync } from 'node:fs';
import { basename } from 'node:path';
import { onTestFinished } from 'vitest';
import { importBesideBundle } from './build.js';
import type { CliResult } from './cli.js';
import { projectPath } from './files.js';

export const COMMANDS = readdirSync(projectPath('src/cli/commands')).map((file) => basename(file, '.ts'));

const ENTRY = `
  export { runProgram } from './cli/program.js';
  export const loaders = { ${COMMANDS.map((name) => `${name}: () => import('./cli/commands/${name}.js')`)} };`;

/** What a process would be started with. */
export interface Launch {
  argv: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
}

/** A process has one working folder, so runs take turns. */
let lastRun: Promise<unknown> = Promise.resolve();

export function runInProcess(launch: Launch) {
  const result = lastRun.then(() => run(launch));
  lastRun = result.catch(() => {});
  return result;
}

/** Gives the address of `serve`, which lasts for the running test. Other runs meanwhile must have its working folder. */
export function serveInProcess(launch: Launch) {
  const others = process.listeners('SIGINT');
  return new Promise<string>((resolve, reject) => {
    const finished = run(launch, (line) => {
      const stop = process.listeners('SIGINT').findLast((listener) => !others.includes(listener));
      onTestFinished(async () => {
        stop('SIGINT');
        await finished;
      });
      resolve(line.trim());
    });
    finished.then(({ stderr }) => reject(new Error(stderr)), reject);
  });
}

async function run({ argv, cwd, env }: Launch, onOutput?: (text: string) => void): Promise<CliResult> {
  const { runProgram, loaders } = await importBesideBundle(ENTRY);
  const before = { cwd: process.cwd(), argv: process.argv, env: process.env, uptime: process.uptime };
  const started = performance.now();
  process.chdir(cwd);
  // A run tells an earlier run's files from those of one beside it by the time at which it started.
  Object.assign(process, { argv, env, uptime: () => (performance.now() - started) / 1000 });
  const [out, err] = [capture(process.stdout, onOutput), capture(process.stderr)];
  try {
    const status = await runProgram(loaders, argv.slice(2));
    return { status, stdout: String(out.bytes()), stderr: String(err.bytes()), bytes: out.bytes() };
  } finally {
    for (const { release } of [out, err]) release();
    Object.assign(process, { argv: before.argv, env: before.env, uptime: before.uptime });
    process.chdir(before.cwd);
  }
}

function capture(stream: NodeJS.WriteStream, onOutput?: (text: string) => void) {
  const chunks: Buffer[] = [];
  const { write } = stream;
  stream.write = (chunk, onWritten) => {
    chunks.push(Buffer.from(chunk));
    onOutput?.(String(chunk));
    if (typeof onWritten === 'function') process.nextTick(onWritten);
    return true;
  };
  return { bytes: () => Buffer.concat(chunks), release: () => Object.assign(stream, { write }) };
}
