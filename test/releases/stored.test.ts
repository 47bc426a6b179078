// What users stored with a release must open whole. Each folder here has a project, the commands that the release ran
// in it, and what they wrote. A failure is a broken promise: fix the code, and leave those files alone.
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unzipSync } from 'fflate';
import { beforeAll, describe, expect, inject, test } from 'vitest';
import { useCli } from '../support/cli.js';
import { projectPath, writeFiles } from '../support/files.js';

const cli = useCli();

const RELEASES = readdirSync(projectPath('test/releases')).filter((name) => !name.includes('.'));

describe.each(RELEASES)('release %s', (name) => {
  const release = (file: string) => projectPath('test/releases', name, file);
  const commands = readFileSync(release('store.txt'), 'utf8')
    .split('\n')
    .filter((line) => line.startsWith('ta-raster '))
    .map((line) => line.slice('ta-raster '.length));
  const commandsOf = (command: string) => commands.filter((line) => line.startsWith(`${command} `));
  const unzip = (file: string) => unzipSync(readFileSync(release(file)));
  let cwd: string;

  beforeAll(() => {
    cwd = mkdtempSync(join(inject('runFolder'), 'release-'));
    cpSync(release('project'), cwd, { recursive: true });
    writeFiles(join(cwd, 'mod'), unzip('sample.zip'));
    writeFiles(cwd, unzip('stored.zip'));
  });

  const run = (line: string) => cli(line.split(' '), { cwd });
  const jsonIn = (path: string) => JSON.parse(readFileSync(join(cwd, path), 'utf8'));
  const wordAfter = (flag: string, line: string) => new RegExp(` ${flag} (\\S+)`).exec(line)?.[1];

  async function resultOf(line: string) {
    const { stdout, stderr, status } = await run(`${line} --json`);
    expect(status, stderr).toBeLessThan(2);
    return JSON.parse(stdout);
  }

  async function expectPass(line: string) {
    const { status, stdout, stderr } = await run(line);
    expect(status, stdout + stderr).toBe(0);
  }

  /** Thumbnails and build pictures are in our own style, which may improve. All other pictures must be as they were. */
  async function expectSamePictures(line: string, ifRestyled: string) {
    const config = line.includes('--no-config') ? {} : jsonIn(wordAfter('--config', line) ?? 'ta-raster.json');
    const { results } = await resultOf(line);
    expect(results).not.toEqual([]);
    const others = results.filter(({ look, status }) => {
      const { size = wordAfter('--size', line), view, format, sheet } = config.looks?.[look] ?? {};
      const isOurStyle = size || view || format === 'gaf';
      // An atlas may have gained a field, and a batch then keeps its sheet.
      const mayDiffer = isOurStyle || (sheet && line.startsWith('batch'));
      return status !== 'same' && !(mayDiffer && status === ifRestyled);
    });
    expect(others.map(({ file, status, message }) => [file, status, message])).toEqual([]);
  }

  test.for(commandsOf('check'))('its goldens pass, and are still ours to update: %s', async (line) => {
    await expectSamePictures(line.replace(' --update', ''), 'changed');
    await expectPass(`${line} --dry-run`);
  });

  test('a golden that has changed is replaced without force', async () => {
    const { results } = await resultOf('check tank --heading 77 --update --dry-run');
    expect(results.map(({ status }) => status)).toContain('changed');
    await expectPass('check tank --heading 77 --update --dry-run');
  });

  test.for(commandsOf('batch'))('its pictures are the same, and one forced run makes them ours: %s', async (line) => {
    await expectSamePictures(line, 'kept');
    const manifest = `${wordAfter('-o', line)}/manifest.json`;
    const entries = () => (existsSync(join(cwd, manifest)) ? jsonIn(manifest).results.map(({ file }) => file) : []);
    const before = entries();
    await expectPass(`${line} --force`);
    expect(entries()).toEqual(before);
    await expectPass(`${line} --team 4 --dry-run`);
  });

  test.for(commandsOf('vendor'))('its vendored folder is still ours: %s', async (line) => {
    expect(await resultOf(line)).toMatchObject({ kept: [], removed: [], mismatches: [] });
  });

  test.for(commandsOf('lint'))('its baseline passes over what it recorded: %s', async (line) => {
    const recorded = jsonIn(wordAfter('--baseline', line)).baseline.map(({ rule }) => rule);
    const { findings } = await resultOf(line.replace(' --update', ''));
    expect(recorded).not.toEqual([]);
    expect(findings.filter(({ rule }) => recorded.includes(rule))).toEqual([]);
    await expectPass(line);
  });

  test.for(commandsOf('export'))('its export comes back as the model that it was: %s', async (line) => {
    const [file, subject] = [wordAfter('-o', line), line.split(' ')[2]];
    await expectPass(`import ${file} --no-config --game mod -o back/${subject}`);
    await expectPass(`check mod ${subject} --no-config --kind model --golden back/${subject}-golden --update`);
    await expectPass(`check back/${subject} --no-config --game mod --kind model --golden back/${subject}-golden`);
  });

  test.for(commands.filter((line) => line.includes('--sheet')))('its atlas loses no field: %s', async (line) => {
    const atlas = wordAfter('-o', line).replace(/png$/, 'json');
    const before = jsonIn(atlas);
    await expectPass(`${line} --force`);
    expect(jsonIn(atlas)).toMatchObject(before);
  });
});
