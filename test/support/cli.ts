import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { beforeAll, onTestFinished } from 'vitest';
import { sharedBundle } from './build.js';
import { COMMANDS, runInProcess, serveInProcess } from './cli-in-process.js';
import { tempFolder } from './files.js';

export interface CliOptions {
  /** By default a new empty folder, so that no config file is found and nothing is written into the checkout. */
  cwd?: string;
  env?: Record<string, string>;
  /** A program and its first arguments, to run Node under. */
  under?: string[];
  /** For a test of the process itself. */
  ownProcess?: boolean;
}

export interface CliResult {
  status: number | null;
  stdout: string;
  stderr: string;
  /** Standard output as it came. */
  bytes: Buffer;
}

const STEERS_THE_CLI = /^(CI|GITHUB_.*|NO_COLOR|FORCE_COLOR|NODE_OPTIONS|VITEST.*)$/;
// Node parses these certificates at every start, and the command line opens no TLS connection.
const SLOWS_THE_START = 'NODE_EXTRA_CA_CERTS';

function environment(more: CliOptions['env']) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !STEERS_THE_CLI.test(name) && name !== SLOWS_THE_START,
  );
  return { ...Object.fromEntries(inherited), ...more };
}

const needsProcess = (args: string[], { ownProcess, under, env }: CliOptions) =>
  ownProcess ||
  under ||
  env?.NODE_OPTIONS ||
  !COMMANDS.includes(args[0]) ||
  args[0] === 'serve' ||
  args.includes('--help');

/**
 * Call once, at the top of a test file: `const cli = useCli()`. Then `await cli(['render', …], { cwd })` runs a
 * command to its end, in this process unless it needs its own. `cli.start(…)` always starts the bundled command line,
 * and gives the running child too. `cli.serve(…)` is for `startExplorer`, and `cli.folder()` is the bundle's.
 */
export function useCli() {
  let folder: string;
  beforeAll(async () => {
    folder = await sharedBundle();
  });

  const launchOf = (args: string[], { cwd = tempFolder(), env }: CliOptions) => ({
    argv: [process.execPath, join(folder, 'cli.cjs'), ...args],
    cwd,
    env: environment(env),
  });

  function start(args: string[], options: CliOptions = {}) {
    const { argv, cwd, env } = launchOf(args, options);
    const [program, ...rest] = [...(options.under ?? []), ...argv];
    const child = spawn(program, rest, { cwd, env, stdio: ['ignore', 'pipe', 'pipe'] });
    const out: Buffer[] = [];
    const err: Buffer[] = [];
    child.stdout.on('data', (chunk) => out.push(chunk));
    child.stderr.on('data', (chunk) => err.push(chunk));
    const finished = new Promise<CliResult>((resolve, reject) => {
      child.on('error', reject).on('close', (status) => {
        const bytes = Buffer.concat(out);
        resolve({ status, stdout: bytes.toString(), stderr: Buffer.concat(err).toString(), bytes });
      });
    });
    onTestFinished(async () => {
      child.kill('SIGKILL');
      await finished;
    });
    return { child, finished };
  }

  const run = (args: string[], options: CliOptions = {}) =>
    needsProcess(args, options) ? start(args, options).finished : runInProcess(launchOf(args, options));
  const serve = (args: string[], options: CliOptions) => serveInProcess(launchOf(['serve', ...args], options));
  return Object.assign(run, { start, serve, folder: () => folder });
}
