// What users wrote against a release, and what they stored with it, must work with this build.
// It uses only the built package. A failure here is a broken promise: fix the code, and leave the fixtures alone.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, inject, test } from 'vitest';
import { copyOfBundle } from '../support/build.js';
import { projectPath, writeFiles } from '../support/files.js';
import { breaks, factsOfFile } from './facts.js';
import { linesOf, Project, readZip } from './project.js';

const releases = readdirSync(projectPath('test/promises'), { withFileTypes: true }).filter((entry) =>
  entry.isDirectory(),
);

let scratch: string;
let built: string;

beforeAll(async () => {
  const bundle = await copyOfBundle();
  scratch = mkdtempSync(join(inject('runFolder'), 'promises-'));
  built = join(scratch, 'node_modules', 'ta-raster');
  mkdirSync(built, { recursive: true });
  renameSync(bundle, join(built, 'dist'));
  for (const file of ['package.json', 'schema.json']) cpSync(projectPath(file), join(built, file));
  const types = ['-p', projectPath('tsconfig.types.json'), '--noCheck', '--outDir', join(built, 'dist', 'types')];
  execFileSync(process.execPath, [projectPath('node_modules/typescript/bin/tsc'), ...types]);
});

/** A wrong result that was corrected is no break. A bare face is usually meant, and so is no longer a warning. */
const corrected = <T>(promised: T): T =>
  JSON.parse(JSON.stringify(promised), (_, value) =>
    value?.rule === 'undrawn-face' ? { ...value, severity: 'note' } : value,
  );

describe.each(releases.map(({ name }) => name))('release %s', (name) => {
  const release = projectPath('test/promises', name);
  const answers = JSON.parse(readFileSync(join(release, 'answers.json'), 'utf8'));
  const stored = readZip(join(release, 'stored.zip'));
  let project: Project;

  beforeAll(() => {
    project = new Project(join(scratch, name), release, built);
    writeFiles(project.folder, stored);
  });

  const read = (path: string) =>
    existsSync(join(project.folder, path)) ? readFileSync(join(project.folder, path)) : null;
  const factsNow = (paths: string[]) =>
    Object.fromEntries(paths.map((path) => [path, read(path) && factsOfFile(path, read(path))]));

  test.for(linesOf(join(release, 'commands.txt')))('%s', async (line) => {
    const promised = corrected(answers.commands[line]);
    const { status, facts, log } = await project.run(line);
    expect(status, log).toBe(promised.status);
    expect(breaks(promised, { status, output: facts, files: factsNow(Object.keys(promised.files)) })).toEqual([]);
  });

  test("the explorer's routes", async () => {
    expect(breaks(answers.routes, await project.askRoutes())).toEqual([]);
  });

  test('the stored files that the release left alone are still whole', () => {
    const touched = new Set(
      Object.values<{ files: object }>(answers.commands).flatMap(({ files }) => Object.keys(files)),
    );
    const rewritten = Object.keys(stored).filter((path) => !touched.has(path) && !read(path)?.equals(stored[path]));
    const promised = Object.fromEntries(rewritten.map((path) => [path, factsOfFile(path, stored[path])]));
    expect(breaks(promised, factsNow(rewritten))).toEqual([]);
  });
});

test.each([
  ['an added field', { a: 1 }, { a: 1, b: 2 }, []],
  ['an added finding', { findings: [{ rule: 'a' }] }, { findings: [{ rule: 'b' }, { rule: 'a' }] }, []],
  ['a renamed field', { a: { b: null } }, { a: { c: null } }, ['a.b was null, and is missing']],
  ['a changed value', { a: [1] }, { a: ['1'] }, ['a.0 was 1, and is "1"']],
  ['an added result', { results: [] }, { results: [{}] }, ['results had 0 items, and has 1']],
  ['a lost finding', { findings: [{ rule: 'a' }] }, { findings: [] }, ['findings no longer has {"rule":"a"}']],
])('the comparison judges %s', (_, promised, now, expected) => {
  expect(breaks(promised, now)).toEqual(expected);
});
