import { cpSync } from 'node:fs';
import { request } from 'node:http';
import { basename, join } from 'node:path';
import { writeTnt } from '../../src/formats/tnt.js';
import type { useCli } from './cli.js';
import { projectPath, tempFolder } from './files.js';

/** A working folder whose `mod/` is a copy of the sample. */
export function sampleCopy(more: Record<string, Uint8Array | string> = {}) {
  const cwd = tempFolder(more);
  cpSync(projectPath('sample'), join(cwd, 'mod'), { recursive: true, filter: (path) => basename(path) !== 'scenes' });
  return cwd;
}

/** A flat, square map of this many cells a side, in two patterned tiles. */
export function mapFiles(name: string, cells: number) {
  const tnt = writeTnt({
    version: 0x2000,
    width: cells,
    height: cells,
    sea: 0,
    heights: new Uint8Array(cells * cells),
    codes: new Uint16Array(cells * cells).fill(0xffff),
    featureNames: [],
    tileMap: new Uint16Array((cells * cells) / 4).map((_, at) => Number(at % 3 === 0)),
    tiles: new Uint8Array(2048).map((_, at) => 40 + (at >> 7)),
  });
  return { [`mod/maps/${name}.tnt`]: tnt };
}

type Cli = ReturnType<typeof useCli>;
const WITHOUT_NPM = { npm_command: '' };

/** Starts `serve` on a free port of loopback, for the time of the running test. */
export const startExplorer = async (cli: Cli, cwd: string, args = ['mod']) =>
  clientOf(await cli.serve(['--port', '0', ...args], { cwd, env: WITHOUT_NPM }));

/** The same, in a process of its own. */
export async function spawnExplorer(cli: Cli, cwd: string, args = ['mod']) {
  const { child, finished } = cli.start(['serve', '--port', '0', ...args], { cwd, env: WITHOUT_NPM });
  const url = await new Promise<string>((resolve, reject) => {
    child.stdout.once('data', (line) => resolve(String(line).trim()));
    finished.then(({ stderr }) => reject(new Error(stderr)));
  });
  return { ...clientOf(url), child, finished };
}

function clientOf(url: string) {
  /** Sends the path and headers as they are given, which `fetch` would not. */
  const ask = (path: string, options: { method?: string; headers?: Record<string, string> } = {}) =>
    new Promise<{ status?: number; headers: Record<string, unknown>; bytes: Buffer; text: string }>(
      (resolve, reject) => {
        request(url, { path, agent: false, ...options }, async (response) => {
          const bytes = Buffer.concat(await response.toArray());
          resolve({ status: response.statusCode, headers: response.headers, bytes, text: String(bytes) });
        })
          .on('error', reject)
          .end();
      },
    );
  const json = async (path: string) => JSON.parse((await ask(path)).text);
  return { url, ask, json };
}
