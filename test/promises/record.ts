// Records what a release does: npx tsx test/promises/record.ts test/promises/RELEASE BUILT_CHECKOUT
// It reads project/, store.txt, commands.txt and routes.txt, and writes sample.zip, stored.zip and answers.json.
import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { zipSync } from 'fflate';
import { projectPath } from '../support/files.js';
import { factsOfFile } from './facts.js';
import { linesOf, Project, readFolder } from './project.js';

assert.equal(process.argv.length, 4, "Give the folder of a release's fixtures, and a built checkout of that release.");
const [release, built] = process.argv.slice(2).map((path) => resolve(path));

function writeZip(name: string, files: Record<string, Uint8Array>) {
  writeFileSync(join(release, name), zipSync(files, { level: 9, mtime: new Date(2000, 0, 1) }));
}

const changedSince = (before: Record<string, Buffer>, after: Record<string, Buffer>) =>
  Object.entries(after).filter(([path, bytes]) => !before[path]?.equals(bytes));

/** Each fact of a command, and each file, gets one line: short enough to keep, and still plain in a diff. */
function outline(value: unknown, depth: number): string {
  if (depth === 0 || typeof value !== 'object' || value === null || Array.isArray(value)) return JSON.stringify(value);
  const fields = Object.entries(value).filter(([, field]) => field !== undefined);
  const lines = fields.map(([key, field]) => `${JSON.stringify(key)}: ${outline(field, depth - 1)}`);
  return lines.length === 0 ? '{}' : `{\n${lines.join(',\n').replace(/^/gm, ' ')}\n}`;
}

writeZip('sample.zip', readFolder(join(built, 'sample')));
mkdirSync(projectPath('.build'), { recursive: true });
const folder = mkdtempSync(projectPath('.build', 'record-'));
try {
  const project = new Project(folder, release, built);
  const inputs = readFolder(folder);
  for (const line of linesOf(join(release, 'store.txt'))) {
    const { status, log } = await project.run(line);
    assert.equal(status, 0, `${line}\n${log}`);
  }
  let before = readFolder(folder);
  writeZip('stored.zip', Object.fromEntries(changedSince(inputs, before)));

  const commands = {};
  for (const line of linesOf(join(release, 'commands.txt'))) {
    const { status, facts, log } = await project.run(line);
    console.log(`${status}  ${line}${status === 0 ? '' : `\n${log.replace(/^/gm, '       ')}`}`);
    const after = readFolder(folder);
    const written = changedSince(before, after).map(([path, bytes]) => [path, factsOfFile(path, bytes)]);
    const removed = Object.keys(before).flatMap((path) => (path in after ? [] : [[path, null]]));
    commands[line] = { status, output: facts, files: Object.fromEntries([...written, ...removed]) };
    before = after;
  }
  const answers = outline({ commands, routes: await project.askRoutes() }, 4);
  assert.ok(!answers.includes(folder), 'An answer holds an absolute path, which no other run could give.');
  writeFileSync(join(release, 'answers.json'), `${answers}\n`);
} finally {
  rmSync(folder, { recursive: true, force: true });
}
