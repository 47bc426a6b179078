import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import '../src/vitest.js';
import { encodePng } from '../src/formats/png.js';
import { sealedStill } from '../src/output/formats.js';
import { projectPath, tempFolder, writeFiles } from './support/files.js';
import { refusal, sketch } from './support/pictures.js';

const CURRENT = Buffer.from(sealedStill(sketch(['23'])));
const OLD = Buffer.from(sealedStill(sketch(['24'])));
/** As the last release wrote it. */
const UNSEALED = Buffer.from(encodePng(sketch(['24'])));
const GOLDENS = {
  'changed.png': UNSEALED,
  'damaged.png': OLD.subarray(0, 40),
  'same.actual.png': OLD,
  // The extra byte shows whether a passing golden was rewritten.
  'same.png': Buffer.concat([CURRENT, Buffer.of(0)]),
  'tolerated.png': OLD,
};

const SUITE = `
import { expect, test } from 'vitest';
import '../../../src/vitest.js';
import { sketch } from '../../../test/support/pictures.js';

const picture = sketch(['23']);
for (const name of ['changed', 'damaged', 'new']) test(name, () => expect(picture).toMatchGolden('golden/' + name + '.png'));
test('same', () => expect(picture).toMatchGolden(new URL('golden/same.png', import.meta.url)));
test('tolerated', () => expect(picture).toMatchGolden('golden/tolerated.png', { maxPixels: 1 }));
`;

/** Runs vitest on a project inside this checkout, where it resolves, and without the variables that mean CI. */
function runVitest(flags: string[], variables = {}) {
  mkdirSync(projectPath('.build'), { recursive: true });
  const root = mkdtempSync(projectPath('.build', 'matcher-'));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const folder = join(root, 'suite', 'golden');
  writeFiles(root, { 'vitest.config.js': 'export default {};', 'suite/a.test.js': SUITE });
  writeFiles(folder, GOLDENS);
  const reporters = ['--reporter=verbose', '--reporter=json', '--outputFile=results.json'];
  const env = { PATH: process.env.PATH, SystemRoot: process.env.SystemRoot, NO_COLOR: '1', ...variables };
  const command = [projectPath('node_modules/vitest/vitest.mjs'), 'run', ...reporters, ...flags];
  const { stdout } = spawnSync(process.execPath, command, { cwd: root, env, encoding: 'utf8' });
  const results = JSON.parse(readFileSync(join(root, 'results.json'), 'utf8')).testResults[0].assertionResults;
  expect(results).toHaveLength(5);
  const failed = results.filter(({ status }) => status === 'failed');
  return {
    stdout,
    failures: Object.fromEntries(failed.map(({ title, failureMessages }) => [title, failureMessages[0]])),
    files: Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name))])),
  };
}

const { 'same.actual.png': _, ...UNTOUCHED } = GOLDENS;
const KEPT = { 'changed.actual.png': CURRENT, 'damaged.actual.png': CURRENT };

test('a plain run writes only what is new, keeps what fails, and reports a tolerance', () => {
  const { failures, files, stdout } = runVitest([]);
  expect(failures).toEqual({
    changed: expect.stringMatching(/changed\.png: 1 pixel differs.*changed\.actual\.png.*vitest -u/s),
    damaged: expect.stringContaining('truncated'),
  });
  expect(files).toEqual({ ...UNTOUCHED, ...KEPT, 'new.png': CURRENT });
  expect(stdout).toContain('within the tolerance of 1 pixel');
});

test('-u rewrites only what fails, and keeps a file that it cannot tell to be its own', () => {
  const { failures, files } = runVitest(['-u']);
  expect(Object.keys(failures)).toEqual(['damaged']);
  expect(files).toEqual({ ...UNTOUCHED, 'changed.png': CURRENT, 'new.png': CURRENT });
});

test.each([
  ['in CI, even with -u', ['-u'], { CI: 'true' }],
  ['when vitest may write no snapshot', ['--update=none'], {}],
])('no golden is written %s', (_, flags, variables) => {
  const { failures, files } = runVitest(flags, variables);
  expect(Object.keys(failures)).toEqual(['changed', 'damaged', 'new']);
  expect(failures.new).toContain('no such golden');
  expect(files).toEqual({ ...UNTOUCHED, ...KEPT, 'new.actual.png': CURRENT });
});

test('misuse is refused before any file is touched', () => {
  const picture = sketch(['23']);
  expect(() => expect(picture).not.toMatchGolden('a.png')).toThrow(refusal('usage', /\.not/));
  expect(() => expect(CURRENT).toMatchGolden('a.png')).toThrow(refusal('usage', /not a valid picture/));
  expect(() => expect(picture).toMatchGolden('')).toThrow(refusal('usage', /path/));
  expect(() => expect(picture).toMatchGolden('a.png', { maxPixels: -1 })).toThrow(refusal('usage', /maxPixels/));
});

// `npm run try-package` does this with the real declarations, which need the registry.
test("the matcher's type fits the Assertion of each major version of vitest", () => {
  const project = tempFolder({
    'node_modules/ta-raster/package.json': readFileSync(projectPath('package.json')),
    'node_modules/vitest/package.json': '{ "type": "module", "exports": "./index.js" }',
  });
  cpSync(projectPath('scripts/try-package/types'), project, { recursive: true });
  const tsc = (...args: string[]) => {
    const command = [projectPath('node_modules/typescript/bin/tsc'), ...args];
    const { status, stdout } = spawnSync(process.execPath, command, { encoding: 'utf8' });
    expect({ status, stdout }).toEqual({ status: 0, stdout: '' });
  };
  tsc(
    '-p',
    projectPath('tsconfig.types.json'),
    '--noCheck',
    '--outDir',
    join(project, 'node_modules/ta-raster/dist/types'),
  );

  // Versions 3 and 4 have the first list of type parameters, and 5 has the second.
  for (const parameters of ['T = any', 'R extends void | Promise<void> = void, T = unknown']) {
    const declarations = `
      declare global { namespace Chai { interface Assertion {} } }
      export interface Matchers<${parameters}> {}
      export interface Assertion<${parameters}> extends Chai.Assertion, Matchers {}
      export declare function expect(actual: unknown): Assertion;`;
    writeFiles(project, { 'node_modules/vitest/index.d.ts': declarations });
    tsc('-p', project);
  }
});
