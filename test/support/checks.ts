import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { IndexedPicture } from '../../src/formats/picture.js';
import { decodePng, encodePng } from '../../src/formats/png.js';
import type { CheckResult } from '../../src/tools/check/result.js';
import type { CliResult } from './cli.js';
import { writeFiles } from './files.js';

export const LFS_POINTER = 'version https://git-lfs.github.com/spec/v1\noid sha256:0a1b\nsize 1234\n';

/** A run of `check --json` or `diff --json`, with its results by name. */
export function parsed(run: CliResult) {
  const json = JSON.parse(run.stdout || '{"results":[]}');
  const results: CheckResult[] = json.results;
  const of = Object.fromEntries(results.map((one) => [one.look ? `${one.look}/${one.name}` : one.name, one]));
  const statuses = Object.fromEntries(Object.entries(of).map(([name, { status }]) => [name, status]));
  return { ...run, json, results, of, statuses };
}

export const pictureAt = (...parts: string[]) => decodePng(readFileSync(join(...parts))) as IndexedPicture;

/** Rewrites an indexed PNG with another index in its first painted pixels. */
export function repaint(cwd: string, file: string, count: number) {
  const picture = pictureAt(cwd, file);
  const painted = [...picture.pixels.keys()].filter((at) => picture.pixels[at] !== 1);
  for (const at of painted.slice(0, count)) picture.pixels[at] = 7;
  writeFiles(cwd, { [file]: encodePng(picture) });
}

export function resultWith(fields: Partial<CheckResult>): CheckResult {
  const quiet = { pixels: 0, message: '', causes: [], warnings: [], acceptable: false, symptoms: {} };
  return { name: 'ant', kind: 'unit', look: null, file: 'ant.png', status: 'changed', ...quiet, ...fields };
}
