import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { describe, expect, test } from 'vitest';
import { decodePng } from '../../../src/formats/png.js';
import type { BatchResult } from '../../../src/tools/batch/batch.js';
import { useCli } from '../../support/cli.js';
import { writeFiles } from '../../support/files.js';
import { contentsOf, filesIn, plate, smallMod, stampsOf, unitFile } from '../../support/small-mod.js';

const cli = useCli();

async function batch(cwd: string, ...args: string[]) {
  const run = await cli(['batch', 'mod', '-o', 'out', '--json', ...args], { cwd });
  const report = JSON.parse(run.stdout || '{"results":[]}');
  const results: BatchResult[] = report.results;
  return { ...run, report, results, statuses: Object.fromEntries(results.map(({ name, status }) => [name, status])) };
}

const read = (cwd: string, path: string) => readFileSync(join(cwd, path));

describe('drawing', () => {
  test('--json describes each picture, and the summary the whole', async () => {
    const cwd = smallMod(undefined, { 'mod/objects3d/spare.3do': plate(3) });
    // The summary's time is the age of the process.
    const { status, stdout, stderr } = await cli(['batch', 'mod', '-o', 'out', '--json'], { cwd, ownProcess: true });
    const report = JSON.parse(stdout);
    const { width, height, hotspot } = decodePng(read(cwd, 'out/ant.png'));
    expect(status).toBe(0);
    expect(report).toMatchObject({ formatVersion: 1, kind: 'unit' });
    expect(report.results[0]).toEqual({
      ...{ name: 'ant', kind: 'unit', look: null, file: 'ant.png', status: 'written' },
      ...{ title: 'The ant', description: 'Flat', side: 'ARM', width, height, hotspot, warnings: [] },
    });
    expect(stderr).toMatch(/^3 units to out in [\d.]+ s: 3 written\.\n$/);
  });

  test("a run over features does not call the units' models unused", async () => {
    const cwd = smallMod(['ant', 'bee'], { 'mod/features/f.tdf': '[rock]{ object=ant; }' });
    const { stderr } = await cli(['batch', 'mod', '--kind', 'feature', '-o', 'out'], { cwd });
    expect(stderr).toMatch(/^1 feature to out .*1 written\.\n$/);
  });

  test('names and globs select', async () => {
    expect((await batch(smallMod(), 'C*', 'ANT')).statuses).toEqual({ ant: 'written', cat: 'written' });
  });

  test('a missing texture draws amber and warns once, naming model, piece and texture', async () => {
    const cwd = smallMod(undefined, {
      'mod/objects3d/ant.3do': plate(4, { texture: 'lostskin' }),
      'mod/units/twin.fbi': unitFile('twin', 'ant'),
    });
    const { status, stderr } = await batch(cwd);
    const lines = stderr.split('\n').filter((line) => line.includes('lostskin'));
    expect(status).toBe(0);
    expect(lines).toHaveLength(1);
    for (const word of ['ant.3do', 'deck', 'ant, twin']) expect(lines[0]).toContain(word);
    expect(new Set(decodePng(read(cwd, 'out/ant.png')).pixels)).toEqual(new Set([1, 0xd1]));
  });

  test('a flood of one kind of warning is cut short, but not in --json', async () => {
    const names = Array.from({ length: 60 }, (_, at) => `u${at}`);
    const models = names.map((name) => [`mod/objects3d/${name}.3do`, plate(4, { texture: 'gone' })]);
    const { stderr, results } = await batch(smallMod(names, Object.fromEntries(models)), '--allow-missing');
    expect(stderr.match(/\[missing-texture/g)).toHaveLength(10);
    expect(stderr).toContain('50 more of missing-texture');
    expect(results.flatMap(({ warnings }) => warnings)).toHaveLength(60);
  });

  test.each(['1', '2'])('a truncated, empty or cyclic model fails alone, with --jobs %s', async (jobs) => {
    const cyclic = Buffer.concat([plate(4), plate(4).subarray(0, 52)]);
    for (const childField of [48, cyclic.length - 4]) cyclic.writeInt32LE(cyclic.length - 52, childField);
    const cwd = smallMod(['cut', 'empty', 'good', 'loop'], {
      'mod/objects3d/cut.3do': plate(4).subarray(0, 70),
      'mod/objects3d/empty.3do': '',
      'mod/objects3d/loop.3do': cyclic,
    });
    const { status, stderr, statuses } = await batch(cwd, '--jobs', jobs);
    expect(status).toBe(1);
    expect(statuses).toEqual({ cut: 'error', empty: 'error', good: 'written', loop: 'error' });
    for (const cause of [/cut\.3do: .*(truncated|cut)/, /empty\.3do: .*empty/, /loop\.3do: .*(cycl|loop)/])
      expect(stderr).toMatch(cause);
    expect(stderr).not.toMatch(/^\s+at /m);
    expect(filesIn(cwd, 'out')).toEqual(['good.png']);
  });

  test('the scale in the summary is the largest that fits all', async () => {
    const cwd = smallMod();
    const scale = Number(/--scale ([\d.]+)/.exec((await batch(cwd, '--size', '64')).stderr)?.[1]);
    const largestAt = async (factor: number) =>
      (await cli(['render', 'mod', 'cat', '--size', '64', '--scale', `${scale * factor}`, '-o', '-'], { cwd })).bytes;
    expect(await largestAt(1.01)).toEqual(read(cwd, 'out/cat.png'));
    expect(await largestAt(0.95)).not.toEqual(read(cwd, 'out/cat.png'));
  });

  test.each([
    [['--gallery', '--shard', '1/2'], '--shard'],
    [['--gallery', '--format', 'pcx'], 'pcx'],
    [['--prune', 'ant'], 'names'],
    [['--samples', '2'], '--size'],
    [['--background', 'gone.png'], 'gone.png'],
    [['--product', 'annt'], 'Did you mean ant'],
    [['--kind', 'model', '--action', 'move'], "needs a unit's script"],
    [['zebra*'], 'zebra*'],
  ])('%j is refused before anything is written', async (args, message) => {
    const cwd = smallMod();
    expect(await batch(cwd, ...args)).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringContaining(message),
    });
    expect(filesIn(cwd).filter((path) => !path.startsWith('mod/'))).toEqual([]);
  });
});

describe('a second run', () => {
  test.each([
    [['--gallery']],
    [['--gallery', '--force']],
    [['--format', 'gif', '--frames', '3']],
    [['--format', 'pcx']],
    [['--directions', '3']],
    [['--directions', '3', '--sheet']],
  ])('with %j writes nothing', async (args) => {
    const cwd = smallMod();
    await batch(cwd, ...args);
    const before = stampsOf(cwd, 'out');
    expect((await batch(cwd, ...args)).statuses).toEqual({ ant: 'same', bee: 'same', cat: 'same' });
    expect(stampsOf(cwd, 'out')).toEqual(before);
  });

  test('leaves a picture that was encoded anew, keeps what is no picture, and replaces one that changed', async () => {
    const cwd = smallMod();
    await batch(cwd);
    const optimised = PNG.sync.write(PNG.sync.read(read(cwd, 'out/ant.png')));
    writeFiles(cwd, {
      'out/ant.png': optimised,
      'out/bee.png': 'junk',
      'mod/objects3d/cat.3do': plate(8, { color: 50 }),
    });
    expect((await batch(cwd)).statuses).toEqual({ ant: 'same', bee: 'kept', cat: 'written' });
    expect(read(cwd, 'out/ant.png')).toEqual(optimised);
  });

  test('tells an animation from a still with its first frame', async () => {
    const cwd = smallMod(['ant']);
    for (const args of [[], ['--frames', '2'], ['--frames', '3'], ['--frames', '3', '--step', '2'], []])
      expect((await batch(cwd, ...args)).statuses).toEqual({ ant: 'written' });
  });

  test('brings back a lost atlas', async () => {
    const cwd = smallMod(['ant']);
    await batch(cwd, '--directions', '2', '--sheet');
    rmSync(join(cwd, 'out/ant.json'));
    expect((await batch(cwd, '--directions', '2', '--sheet')).statuses).toEqual({ ant: 'written' });
    expect(filesIn(cwd, 'out')).toEqual(['ant.json', 'ant.png']);
  });

  test("does not overwrite another kind's picture", async () => {
    const cwd = smallMod(['ant']);
    await batch(cwd);
    const before = stampsOf(cwd, 'out');
    expect(await batch(cwd, '--kind', 'model', '--zoom', '2')).toMatchObject({ status: 1, statuses: { ant: 'kept' } });
    expect(stampsOf(cwd, 'out')).toEqual(before);
  });
});

describe('--prune', () => {
  async function withBeeGone(...args: string[]) {
    const cwd = smallMod(undefined, { 'mod/objects3d/spare.3do': plate(3) });
    await batch(cwd, 'ant', 'bee', 'cat', 'spare', ...args);
    rmSync(join(cwd, 'mod/units/bee.fbi'));
    return cwd;
  }

  test('removes only our own pictures of this kind, with their atlases', async () => {
    const cwd = await withBeeGone('--directions', '2', '--sheet');
    writeFiles(cwd, { 'out/logo.png': PNG.sync.write(new PNG({ width: 1, height: 1 })) });
    expect((await batch(cwd, '--directions', '2', '--sheet')).statuses).toEqual({ ant: 'same', cat: 'same' });
    expect((await batch(cwd, '--directions', '2', '--sheet', '--prune')).statuses.bee).toBe('removed');
    expect(filesIn(cwd, 'out').join(' ')).toBe('ant.json ant.png cat.json cat.png logo.png spare.json spare.png');
  });

  test.each(['pcx', 'gif'])('knows its own %s files', async (format) => {
    const cwd = await withBeeGone('--format', format);
    expect((await batch(cwd, '--format', format, '--prune')).statuses.bee).toBe('removed');
  });

  test("is the first shard's work, and spares the other shards' pictures", async () => {
    const cwd = await withBeeGone();
    expect((await batch(cwd, '--prune', '--shard', '2/2')).statuses).toEqual({ cat: 'same' });
    expect((await batch(cwd, '--prune', '--shard', '1/2')).statuses).toEqual({ ant: 'same', bee: 'removed' });
  });

  test('keeps the picture of a subject that failed', async () => {
    const cwd = await withBeeGone();
    writeFiles(cwd, { 'mod/objects3d/ant.3do': '' });
    await batch(cwd, '--prune');
    expect(filesIn(cwd, 'out')).toEqual(['ant.png', 'cat.png', 'spare.png']);
  });

  test('removes nothing while a definition cannot be read', async () => {
    const cwd = await withBeeGone();
    writeFiles(cwd, { 'mod/broken.ufo': 'HAPI' });
    expect((await batch(cwd, '--prune')).report.warnings).toContainEqual(
      expect.objectContaining({ rule: 'not-pruned' }),
    );
    expect(filesIn(cwd, 'out')).toContain('bee.png');
  });
});

describe('names from unit files', () => {
  const names = ['../x', 'a/b', 'a\\b', 'a%2fb', 'con', 'a:b', 'dot.', 'ß', 'ss', 'index', 'manifest', '..'];
  const oddMod = () =>
    smallMod([], {
      'mod/objects3d/m.3do': plate(4),
      ...Object.fromEntries(
        names.map((name, at) => [`mod/units/${at}.fbi`, Buffer.from(unitFile(name, 'm'), 'latin1')]),
      ),
    });

  test('each gets a file of its own inside the folder, in any shard', async () => {
    const cwd = oddMod();
    const { results, status } = await batch(cwd);
    expect(status).toBe(0);
    expect(filesIn(cwd).filter((path) => !/^(mod\/|out\/[^/]+$)/.test(path))).toEqual([]);
    expect(new Set(filesIn(cwd, 'out').map((file) => file.toLowerCase())).size).toBe(names.length);
    for (const { name, file } of results) expect(decodePng(read(cwd, `out/${file}`)).subject).toBe(`unit/${name}`);
    for (const shard of ['1/2', '2/2'])
      expect(new Set(Object.values((await batch(cwd, '--shard', shard)).statuses))).toEqual(new Set(['same']));
  });

  test("an atlas does not take the manifest's place", async () => {
    const cwd = oddMod();
    expect((await batch(cwd, '--directions', '2', '--sheet', '--gallery')).status).toBe(0);
    expect(filesIn(cwd, 'out')).toHaveLength(names.length * 2 + 2);
  });
});

describe('--gallery', () => {
  test('the manifest lists what is there and what failed', async () => {
    const cwd = smallMod(['ant', 'bee'], { 'mod/objects3d/bee.3do': '' });
    await batch(cwd, '--gallery');
    expect(JSON.parse(read(cwd, 'out/manifest.json').toString())).toMatchObject({
      formatVersion: 1,
      results: [
        { name: 'ant', file: 'ant.png', status: 'ok', title: 'The ant' },
        { name: 'bee', status: 'error', message: expect.stringContaining('empty') },
      ],
    });
    expect(read(cwd, 'out/index.html').toString()).toContain('ant.png');
  });

  test.each(['index.html', 'manifest.json'])("leaves the user's own %s alone", async (name) => {
    const cwd = smallMod(['ant'], { [`out/${name}`]: 'mine' });
    expect(await batch(cwd, '--gallery')).toMatchObject({ status: 1, stderr: expect.stringContaining(name) });
    expect(contentsOf(cwd, 'out')[name]).toBe(btoa('mine'));
  });
});

test('a picture that the folder holds in another letter case is replaced under that name', async () => {
  const cwd = smallMod(['ant'], { 'out/ANT.PCX': 'stale' });
  const { stdout } = await cli(['batch', 'mod', '-o', 'out', '--format', 'pcx', '--force', '--json'], { cwd });
  expect(JSON.parse(stdout).results).toMatchObject([{ file: 'ANT.PCX', status: 'written' }]);
  expect(readdirSync(join(cwd, 'out'))).toEqual(['ANT.PCX']);
  expect(readFileSync(join(cwd, 'out/ANT.PCX'))[0]).toBe(0x0a);
});
