import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { type IndexedPicture, rgbaOf } from '../../../src/formats/picture.js';
import { encodePng } from '../../../src/formats/png.js';
import { LFS_POINTER, parsed, pictureAt, repaint } from '../../support/checks.js';
import { useCli } from '../../support/cli.js';
import { writeFiles } from '../../support/files.js';
import { entryOf, foreignPng, sketch } from '../../support/pictures.js';
import { filesIn, plate, smallMod, stampsOf, unitFile } from '../../support/small-mod.js';

const cli = useCli();

const CHECK = ['check', 'mod', '--golden', 'golden'];
const check = async (cwd: string, ...args: string[]) => parsed(await cli([...CHECK, '--json', ...args], { cwd }));
const read = (cwd: string, path: string) => readFileSync(join(cwd, path));

async function withGoldens(cwd = smallMod(), ...args: string[]) {
  expect((await cli(['batch', 'mod', '-o', 'golden', ...args], { cwd })).status).toBe(0);
  return cwd;
}

const onlyColors = (picture: IndexedPicture) =>
  foreignPng({ width: picture.width, height: picture.height, colorType: 6, samples: rgbaOf(picture) });

function withRowBelow(picture: IndexedPicture) {
  const pixels = Uint8Array.from([...picture.pixels, ...Array(picture.width).fill(1)]);
  return { ...picture, height: picture.height + 1, pixels };
}

describe('verdicts', () => {
  test("batch's pictures pass, and nothing is written", async () => {
    const cwd = await withGoldens();
    const before = stampsOf(cwd);
    const run = await cli(CHECK, { cwd });
    expect(run).toMatchObject({ status: 0, stdout: '3 units against golden: 3 same.\n', stderr: '' });
    expect(stampsOf(cwd)).toEqual(before);
    expect(await cli([...CHECK, '--quiet'], { cwd })).toMatchObject({ status: 0, stdout: '', stderr: '' });
  });

  test('each status, on one thread or several', async () => {
    const cwd = await withGoldens(smallMod(['ant', 'bee', 'cat', 'dog', 'eel']));
    repaint(cwd, 'golden/bee.png', 3);
    rmSync(join(cwd, 'golden/cat.png'));
    rmSync(join(cwd, 'mod/units/dog.fbi'));
    writeFiles(cwd, { 'mod/objects3d/eel.3do': 'no model' });
    const { status, json, statuses, of, results } = await check(cwd);
    expect(status).toBe(1);
    expect(json.formatVersion).toBe(1);
    expect(statuses).toEqual({ ant: 'same', bee: 'changed', cat: 'new', dog: 'obsolete', eel: 'error' });
    expect(of.bee).toMatchObject({ look: null, pixels: 3, message: expect.stringContaining('3 pixels differ') });
    expect(of.bee.causes).toEqual([{ pixels: 3, text: expect.stringMatching(/^deck, face \d, colour 0x64$/) }]);
    expect((await check(cwd, '--jobs', '2')).results).toEqual(results);
  });

  test('pixels that only the golden has, and a texture that is not found, are named', async () => {
    const cwd = await withGoldens();
    writeFiles(cwd, { 'mod/objects3d/bee.3do': plate(3, { texture: 'badge' }) });
    const { stdout } = await cli([...CHECK, '--quiet'], { cwd });
    expect(stdout).toMatch(/^changed bee: The size changed/);
    expect(stdout).toMatch(
      / 108 pixels: nothing is drawn here now\n {2}36 pixels: deck, face \d, texture badge not found \(0xd1\)/,
    );
  });

  test('a tolerance is always reported, and --update leaves what it lets pass', async () => {
    const cwd = await withGoldens();
    repaint(cwd, 'golden/ant.png', 2);
    const before = stampsOf(cwd);
    const { status, stdout } = await cli([...CHECK, '--max-pixels', '2', '--quiet', '--update'], { cwd });
    expect(status).toBe(0);
    expect(stdout).toMatch(/tolerated ant: 2 pixels differ.*tolerance of 2 pixels.*1 picture passed only by it/s);
    expect(stampsOf(cwd)).toEqual(before);
    expect((await cli([...CHECK, 'bee', '--max-pixels', '9'], { cwd })).stdout).toContain('tolerance of 9 pixels');
    expect((await check(cwd, '--max-pixels', '1')).statuses.ant).toBe('changed');
  });

  test('shards share the names, the first answers for obsolete goldens, and an empty one succeeds', async () => {
    const cwd = await withGoldens();
    cpSync(join(cwd, 'golden/ant.png'), join(cwd, 'golden/old.png'));
    expect((await check(cwd, '--shard', '1/2')).statuses).toEqual({ ant: 'same', cat: 'same', old: 'obsolete' });
    expect((await check(cwd, '--shard', '2/2')).statuses).toEqual({ bee: 'same' });
    expect(await check(cwd, '--shard', '4/4')).toMatchObject({ status: 0, results: [] });
    expect(await check(cwd, '*')).toMatchObject({ status: 0 });
    expect(existsSync(join(cwd, 'ta-raster-report-1-of-2/index.html'))).toBe(true);
  });

  test('a bare command takes its folders and looks from the config file', async () => {
    const config = { source: 'mod', golden: 'golden', looks: { exact: {}, icon: { size: 16 } } };
    const cwd = smallMod(['ant'], { 'ta-raster.json': JSON.stringify(config) });
    expect((await cli(['check'], { cwd })).stdout).toMatch(
      /1 unit in 2 looks.*2 new.*\n {2}\S+ .*cli.cjs'? check --update/s,
    );
    expect((await cli(['check', '--update'], { cwd })).status).toBe(0);
    expect(filesIn(cwd, 'golden')).toEqual(['exact/ant.png', 'icon/ant.png']);
    expect((await check(cwd, '--look', 'icon')).statuses).toEqual({ 'icon/ant': 'same' });
  });

  test('a golden is found, and rewritten, in any letter case', async () => {
    const cwd = await withGoldens(smallMod(['ant']));
    renameSync(join(cwd, 'golden/ant.png'), join(cwd, 'golden/ANT.PNG'));
    expect((await check(cwd)).statuses).toEqual({ ant: 'same' });
    expect((await check(cwd, '--zoom', '2', '--update')).status).toBe(0);
    expect(filesIn(cwd, 'golden')).toEqual(['ANT.PNG']);
  });

  test('--strict fails on a warning, in JUnit too', async () => {
    const cwd = await withGoldens(smallMod(undefined, { 'mod/objects3d/ant.3do': plate(4, { texture: 'gone' }) }));
    expect((await check(cwd)).status).toBe(0);
    expect((await check(cwd, '--strict', '--junit', 'out/results.xml')).status).toBe(1);
    expect(read(cwd, 'out/results.xml').toString()).toMatch(/tests="4" failures="1".*<failure type="warning".*gone/s);
  });

  test('with missing-model off, a unit that borrows its model is skipped, unless it has a golden', async () => {
    const config = JSON.stringify({ rules: { 'missing-model': 'off' } });
    const cwd = await withGoldens(smallMod(['ant', 'bee'], { 'ta-raster.json': config }));
    writeFiles(cwd, { 'mod/units/cow.fbi': '[UNITINFO]{ UnitName=cow; Objectname=armcom; }' });
    const { status, statuses } = await check(cwd);
    expect([status, statuses]).toEqual([0, { ant: 'same', bee: 'same', cow: 'skipped' }]);
    rmSync(join(cwd, 'mod/objects3d/bee.3do'));
    expect((await check(cwd)).statuses).toEqual({ ant: 'same', bee: 'error', cow: 'skipped' });
  });

  test('under GitHub Actions the job summary is added to', async () => {
    const cwd = smallMod(['ant'], { 'summary.md': 'Earlier.\n' });
    await cli(CHECK, { cwd, env: { GITHUB_ACTIONS: 'true', GITHUB_STEP_SUMMARY: join(cwd, 'summary.md') } });
    expect(read(cwd, 'summary.md').toString()).toMatch(
      /^Earlier\.\n\n### ta-raster check failed.*\| ant \| new \|.*--update/s,
    );
  });

  test.each([
    [['check', 'mod'], /--golden DIR/],
    [[...CHECK, '--actual', 'other', '--update'], /--update cannot go with --actual/],
    [[...CHECK, '--actual', 'absent'], /absent: there is no such folder/],
    [[...CHECK, '--actual', 'golden/.'], /nothing could differ/],
    [['check', 'mod', '--golden', 'golden/a.png'], /is a file/],
    [[...CHECK, '--frames', '3'], /needs --sheet/],
    [[...CHECK, '--directions', '4'], /needs --sheet/],
    [[...CHECK, 'zebra*'], /no unit of it matches/],
    [[...CHECK, '--report', 'golden'], /is or lies inside golden/],
    [[...CHECK, '--actual', 'other', '--report', 'other/deep/report'], /is or lies inside other/],
    [[...CHECK, '--junit', 'site'], /needs the name of a file/],
  ])('%j cannot run', async (args, message) => {
    const cwd = smallMod(['ant'], { 'golden/a.png': '', 'other/a.png': '', 'site/index.html': 'Mine' });
    const before = stampsOf(cwd);
    expect(await cli(args, { cwd })).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
    expect(stampsOf(cwd)).toEqual(before);
  });
});

describe('goldens that other programs saved', () => {
  test('pass when their colours are right', async () => {
    const cwd = await withGoldens(smallMod(['rgba', 'deep', 'interlaced', 'small', 'trailing']));
    const golden = (name: string) => pictureAt(cwd, `golden/${name}.png`);
    const recipe = (name: string) => ({ width: golden(name).width, height: golden(name).height, colorType: 6 });
    const { palette, pixels } = golden('small');
    const order = [100, 30, 1];
    writeFiles(cwd, {
      'golden/rgba.png': onlyColors(golden('rgba')),
      'golden/deep.png': foreignPng({
        ...recipe('deep'),
        depth: 16,
        samples: [...rgbaOf(golden('deep'))].map((byte) => byte * 257),
      }),
      'golden/interlaced.png': foreignPng({
        ...recipe('interlaced'),
        interlaced: true,
        samples: rgbaOf(golden('interlaced')),
      }),
      'golden/small.png': foreignPng({
        ...{ ...recipe('small'), colorType: 3, depth: 4, samples: pixels.map((index) => order.indexOf(index)) },
        chunks: [
          ['PLTE', order.flatMap((index) => entryOf(palette, index).slice(0, 3))],
          ['tRNS', [255, 255, 0]],
        ],
      }),
      'golden/trailing.png': Buffer.concat([read(cwd, 'golden/trailing.png'), Buffer.from('more bytes')]),
    });
    const { status, stderr, of } = await check(cwd);
    expect(status).toBe(0);
    expect(of.rgba.message).toContain('Compared by colour');
    expect(stderr).toMatch(/4 pictures passed by colour.*5 same/s);
  });

  test('fail with their cause named, and only --force replaces them', async () => {
    const twins = Uint8Array.from({ length: 1024 }, (_, at) => (at >> 2 === 101 ? 100 : at >> 2));
    const names = ['pointer', 'truncated', 'row', 'recoloured', 'swapped'];
    const cwd = await withGoldens(smallMod(names, { 'mod/palettes/palette.pal': twins }));
    const [row, recoloured, swapped] = names.slice(2).map((name) => pictureAt(cwd, `golden/${name}.png`));
    recoloured.palette[400] = 0;
    swapped.pixels[swapped.pixels.indexOf(100)] = 101;
    writeFiles(cwd, {
      'golden/pointer.png': LFS_POINTER,
      'golden/truncated.png': read(cwd, 'golden/truncated.png').subarray(0, -20),
      'golden/row.png': encodePng(withRowBelow(row)),
      'golden/recoloured.png': encodePng(recoloured),
      'golden/swapped.png': encodePng(swapped),
    });
    const { status, stdout } = await cli(CHECK, { cwd });
    expect(status).toBe(1);
    expect(stdout).toMatch(/error pointer: .*Git LFS pointer/);
    expect(stdout).toMatch(/error truncated: .*is truncated/);
    expect(stdout).toMatch(/changed row: The size changed/);
    expect(stdout).toMatch(/changed recoloured: .*the palette changed: entry 0x64/);
    expect(stdout).toMatch(/changed swapped: .*same colour under another palette index/);
    expect((await check(cwd, '--update')).statuses).toMatchObject({
      pointer: 'kept',
      swapped: 'changed',
    });
    expect((await check(cwd, '--update', '--force')).status).toBe(0);
    expect((await check(cwd)).status).toBe(0);
  });
});

describe('one cause behind many failures is said once, first', () => {
  const saidOnceFirst = async (cwd: string, words: string, ...args: string[]) => {
    const { status, stdout } = await cli([...CHECK, ...args], { cwd });
    expect(status).toBe(1);
    expect(stdout.split('\n')[0]).toContain(words);
    expect(stdout.split(words)).toHaveLength(2);
    expect(stdout).toContain('It explains ant, bee, cat.');
  };

  test('a changed palette', async () => {
    const cwd = await withGoldens();
    writeFiles(cwd, { 'mod/palettes/palette.pal': read(cwd, 'mod/palettes/palette.pal').map((byte) => byte ^ 3) });
    await saidOnceFirst(cwd, 'palette changed');
  });

  test('Git LFS pointers', async () => {
    const pointers = ['ant', 'bee', 'cat'].map((name) => [`golden/${name}.png`, LFS_POINTER]);
    await saidOnceFirst(smallMod(undefined, Object.fromEntries(pointers)), 'Git LFS pointer');
  });

  test('pictures that another renderer has not drawn', async () => {
    const cwd = await withGoldens(smallMod(undefined, { 'actual/notes.txt': '' }));
    await saidOnceFirst(cwd, 'lacks 3 pictures', '--actual', 'actual');
  });

  test('an opaque ground', async () => {
    const cwd = await withGoldens();
    await cli(['batch', 'mod', '-o', 'actual', '--background', '5'], { cwd });
    const { stdout } = await cli([...CHECK, '--actual', 'actual'], { cwd });
    expect(stdout.split('\n')[0]).toContain('3 pictures have no transparent pixel');
  });
});

describe('--update', () => {
  test.skipIf(process.platform === 'win32')('is in a command that a shell can run as it is printed', async () => {
    const cwd = smallMod();
    const args = ['check', 'mod', '[ab]*', '--golden', "it's $HOME", '--background', '#102030', '--junit=j.xml'];
    const printed = (await cli(args, { cwd })).stdout.trim().split('\n').at(-1) ?? '';
    execFileSync('sh', ['-c', printed], { cwd });
    expect(filesIn(cwd, "it's $HOME")).toEqual(['ant.png', 'bee.png']);
    expect((await cli(args, { cwd })).status).toBe(0);
  });

  test("removes our obsolete goldens, and neither another program's nor another kind's", async () => {
    const cwd = await withGoldens();
    await cli(['render', 'mod', 'cat', '--kind', 'model', '-o', 'golden/model.png'], { cwd });
    writeFiles(cwd, { 'golden/mine.png': onlyColors(sketch(['5'])), 'golden/notes.txt': '' });
    rmSync(join(cwd, 'mod/units/cat.fbi'));
    const { status, of, statuses } = await check(cwd, '--update');
    expect(status).toBe(1);
    expect(statuses).toEqual({ ant: 'same', bee: 'same', cat: 'obsolete', mine: 'obsolete' });
    expect(of.cat.updated).toBe(true);
    expect(of.mine.message).toContain('remove it yourself');
    expect(filesIn(cwd, 'golden')).toEqual(['ant.png', 'bee.png', 'mine.png', 'model.png', 'notes.txt']);
  });

  test('removes nothing while a definition cannot be read', async () => {
    const cwd = await withGoldens();
    rmSync(join(cwd, 'mod/units/cat.fbi'));
    writeFiles(cwd, { 'mod/more.ufo': 'HAPI, but damaged' });
    const { status, of } = await check(cwd, '--update');
    expect([status, of.cat.message]).toEqual([1, expect.stringContaining('could not be read')]);
    expect(filesIn(cwd, 'golden')).toContain('cat.png');
  });

  test("never overwrites another kind's picture", async () => {
    const cwd = await withGoldens();
    const before = stampsOf(cwd, 'golden');
    const { status, of, json } = await check(cwd, '--kind', 'model', '--zoom', '2', '--update');
    expect([status, json.accept]).toEqual([1, undefined]);
    expect(of.ant).toMatchObject({ status: 'error', message: expect.stringContaining('picture of unit/ant') });
    expect(stampsOf(cwd, 'golden')).toEqual(before);
  });

  test("keeps a sheet's atlas as batch would", async () => {
    const cwd = smallMod(['ant', 'bee']);
    const sheet = ['--directions', '4', '--frames', '2', '--sheet'];
    await check(cwd, ...sheet, '--update');
    expect((await check(cwd, ...sheet, '--heading', '20')).of.ant.causes[0].text).toMatch(/deck|nothing/);
    rmSync(join(cwd, 'golden/ant.json'));
    rmSync(join(cwd, 'mod/units/bee.fbi'));
    expect((await check(cwd, ...sheet, '--update')).status).toBe(0);
    await cli(['batch', 'mod', '-o', 'out', ...sheet], { cwd });
    expect(filesIn(cwd, 'golden')).toEqual(filesIn(cwd, 'out'));
    expect(read(cwd, 'golden/ant.json')).toEqual(read(cwd, 'out/ant.json'));
  });
});

describe('--actual', () => {
  async function withActual() {
    const cwd = await withGoldens();
    cpSync(join(cwd, 'golden'), join(cwd, 'actual'), { recursive: true });
    writeFiles(cwd, { 'actual/ant.png': onlyColors(withRowBelow(pictureAt(cwd, 'actual/ant.png'))) });
    repaint(cwd, 'actual/bee.png', 5);
    renameSync(join(cwd, 'actual/cat.png'), join(cwd, 'actual/cow.png'));
    return cwd;
  }

  test('compares with a fresh drawing, which explains the pixels and is kept', async () => {
    const cwd = await withActual();
    const { status, statuses, of, json } = parsed(await cli(['check', 'mod', '--actual', 'actual', '--json'], { cwd }));
    expect([status, json.accept]).toEqual([1, undefined]);
    expect(statuses).toEqual({ ant: 'same', bee: 'changed', cat: 'error', cow: 'obsolete' });
    expect(of.bee.causes).toEqual([{ pixels: 5, text: expect.stringContaining('deck') }]);
    expect(read(cwd, 'ta-raster-report/bee.expected.png')).toEqual(read(cwd, 'golden/bee.png'));
  });

  test('compares with goldens, whose pixels are explained while a fresh drawing equals them', async () => {
    const cwd = await withActual();
    expect((await check(cwd, '--actual', 'actual')).of.bee.causes).toHaveLength(1);
    repaint(cwd, 'golden/bee.png', 1);
    const { of } = await check(cwd, '--actual', 'actual');
    expect(of.bee).toMatchObject({ pixels: 4, causes: [], message: expect.stringContaining('cannot be traced') });
  });
});

describe('the report', () => {
  const ours = (...names: string[]) => names.sort();

  test('is made on failure, keeps a picture that has no golden, and goes once all passes', async () => {
    const cwd = smallMod(['ant']);
    expect((await cli(CHECK, { cwd })).stdout).toContain(join('ta-raster-report', 'index.html'));
    const kept = pictureAt(cwd, 'ta-raster-report/ant.actual.png');
    await check(cwd, '--update');
    expect(kept.pixels).toEqual(pictureAt(cwd, 'golden/ant.png').pixels);
    expect(existsSync(join(cwd, 'ta-raster-report'))).toBe(false);
  });

  test("holds no leftovers, and leaves the user's files alone", async () => {
    const cwd = await withGoldens(smallMod(undefined, { 'report/ant.diff.png': 'Mine' }));
    repaint(cwd, 'golden/ant.png', 1);
    await check(cwd, '--report', 'report');
    expect(filesIn(cwd, 'report')).toEqual(ours('ant.actual.png', 'ant.diff-2.png', 'ant.diff.png', 'index.html'));
    expect(
      read(cwd, 'report/index.html')
        .toString()
        .match(/data:image\/png/g)?.length,
    ).toBeGreaterThanOrEqual(3);
    expect((await check(cwd, 'bee', '--report', 'report')).status).toBe(0);
    expect(filesIn(cwd, 'report')).toEqual(ours('ant.diff.png', 'index.html'));
    expect(read(cwd, 'report/ant.diff.png').toString()).toBe('Mine');
  });

  test('leaves a page that is not ours, and goes beside it', async () => {
    const cwd = await withGoldens(smallMod(['ant'], { 'site/index.html': 'Mine' }));
    expect((await check(cwd, '--report', 'site')).status).toBe(1);
    expect([filesIn(cwd, 'site'), read(cwd, 'site/index.html').toString()]).toEqual([
      ['index-2.html', 'index.html'],
      'Mine',
    ]);
  });

  test('shows what --update replaced', async () => {
    const cwd = await withGoldens(smallMod(['ant']));
    repaint(cwd, 'golden/ant.png', 1);
    const old = read(cwd, 'golden/ant.png').toString('base64');
    expect((await check(cwd, '--update', '--report', 'report')).status).toBe(0);
    expect(read(cwd, 'report/index.html').toString()).toContain(old);
  });

  test('embeds only so many pictures, says so, and keeps them all', async () => {
    const units = Array.from({ length: 230 }, (_, at) => [`mod/units/u${at}.fbi`, unitFile(`u${at}`, 'ant')]);
    const cwd = smallMod(['ant'], Object.fromEntries(units));
    const { stdout } = await cli([...CHECK, '--report', 'report'], { cwd });
    const page = read(cwd, 'report/index.html').toString();
    expect(stdout).toContain('131 more are not shown');
    expect(page).toContain('The pictures of 201 results are not in this page');
    expect(page.match(/data-role="actual"/g)).toHaveLength(30);
    expect(filesIn(cwd, 'report').filter((name) => name.endsWith('.png'))).toHaveLength(231);
  });

  test('that nobody asked for does not hide the verdict when it cannot be written', async () => {
    const { status, statuses, stderr } = await check(smallMod(['ant'], { 'ta-raster-report': 'A file' }));
    expect([status, statuses]).toEqual([1, { ant: 'new' }]);
    expect(stderr).toContain('--report DIR puts the report elsewhere');
  });

  test.skipIf(process.platform === 'win32')('cannot reach the goldens through a link', async () => {
    const cwd = await withGoldens();
    symlinkSync('golden', join(cwd, 'link'));
    expect((await check(cwd, '--report', 'link/report')).status).toBe(2);
  });
});
