// A user's project, with one build of the package installed. Both the recorder and the test work in one.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, readdirSync, readFileSync, realpathSync, symlinkSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, relative, sep } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { unzipSync } from 'fflate';
import { writeFiles } from '../support/files.js';
import { factsOf } from './facts.js';

/** The lines of a list, without comments and blank lines. */
export const linesOf = (file: string) =>
  readFileSync(file, 'utf8')
    .split('\n')
    .filter((line) => line !== '' && !line.startsWith('#'));

export function readFolder(folder: string): Record<string, Buffer> {
  const filesIn = (path: string): string[] =>
    readdirSync(path, { withFileTypes: true })
      .filter(({ name }) => name !== 'node_modules')
      .flatMap((entry) => (entry.isDirectory() ? filesIn(join(path, entry.name)) : join(path, entry.name)));
  const paths = filesIn(folder).sort();
  return Object.fromEntries(paths.map((path) => [relative(folder, path).replaceAll(sep, '/'), readFileSync(path)]));
}

export const readZip = (file: string) => unzipSync(readFileSync(file));

export class Project {
  /** `release` is a folder of fixtures, and `built` a folder with the package's `package.json` and `dist/`. */
  constructor(
    readonly folder: string,
    private readonly release: string,
    private readonly built: string,
  ) {
    cpSync(join(release, 'project'), folder, { recursive: true });
    writeFiles(join(folder, 'mod'), readZip(join(release, 'sample.zip')));
    writeFiles(folder, { 'package.json': '{ "private": true, "type": "module" }' });
    mkdirSync(join(folder, 'node_modules'));
    symlinkSync(built, join(folder, 'node_modules', 'ta-raster'), 'junction');
  }

  /** Runs a line of a list of commands. Its words are split at spaces, and no shell reads them. */
  async run(line: string) {
    const child = this.start(line);
    const [output, stderr, [status]] = await Promise.all([
      child.stdout.toArray(),
      text(child.stderr),
      once(child, 'close'),
    ]);
    const stdout = Buffer.concat(output);
    return { status, facts: factsOfOutput(line, stdout), log: stderr + (line.startsWith('ta-raster') ? '' : stdout) };
  }

  /** Starts the explorer with the first line of `routes.txt`, and asks it for the others. */
  async askRoutes() {
    const [serve, ...routes] = linesOf(join(this.release, 'routes.txt'));
    const child = this.start(serve);
    const [closed, stderr] = [once(child, 'close'), text(child.stderr)];
    try {
      const { value: address } = await createInterface(child.stdout)[Symbol.asyncIterator]().next();
      if (address === undefined) throw new Error(await stderr);
      const answers = {};
      for (const route of routes) answers[route] = await ask(new URL(route, address));
      return answers;
    } finally {
      child.kill();
      await closed;
    }
  }

  private start(line: string) {
    const [program, ...args] = line.split(' ');
    const script = program === 'node' ? [] : [this.scriptOf(program)];
    const env = { PATH: process.env.PATH, SystemRoot: process.env.SystemRoot, NO_COLOR: '1', CI: 'true' };
    return spawn(process.execPath, [...script, ...args], { cwd: this.folder, env, stdio: ['ignore', 'pipe', 'pipe'] });
  }

  private scriptOf(program: string) {
    const { resolve } = createRequire(join(realpathSync(this.built), 'package.json'));
    const manifest = resolve(`${program === 'tsc' ? 'typescript' : program}/package.json`);
    return join(dirname(manifest), JSON.parse(readFileSync(manifest, 'utf8')).bin[program]);
  }
}

function factsOfOutput(line: string, stdout: Buffer) {
  if (line.endsWith(' --help')) {
    const flags = [...String(stdout).matchAll(/^ +(?:(-\w), )?(--[\w-]+)/gm)].flatMap(([, ...names]) => names);
    return Object.fromEntries(flags.filter(Boolean).map((flag) => [flag, true]));
  }
  if (line.includes(' -o -')) return factsOf('png', stdout);
  return String(stdout).startsWith('{') ? factsOf('json', stdout) : undefined;
}

async function ask(url: URL) {
  const response = await fetch(url);
  const type = response.headers.get('content-type').split(';')[0];
  if (type !== 'text/event-stream') {
    const facts = factsOf(type.split('/')[1], Buffer.from(await response.arrayBuffer()));
    return { status: response.status, type, facts };
  }
  let events = '';
  for await (const chunk of response.body) {
    events += Buffer.from(chunk);
    if (/^data:/m.test(events)) break;
  }
  return { status: response.status, type, facts: { hasEvent: /^data:/m.test(events) } };
}
