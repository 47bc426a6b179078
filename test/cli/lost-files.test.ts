import {
  chmodSync,
  cpSync,
  existsSync,
  lstatSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
} from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { describe, expect, test } from 'vitest';
import { gltfOf, imageOf } from '../gltf/scenes.js';
import { useCli } from '../support/cli.js';
import { writeFiles } from '../support/files.js';
import { contentsOf, filesIn, plate, preloading, smallMod, unitFile } from '../support/small-mod.js';

const cli = useCli();
const run = (cwd: string, line: string, ...more: string[]) => cli([...line.split(' '), ...more], { cwd });
const text = (cwd: string, path: string) => readFileSync(join(cwd, path), 'utf8');

const BATCH = 'batch mod -o out';
const UPDATE = 'check mod --golden out --update';
const SHEET = '--directions 2 --sheet';
const ARTWORK = PNG.sync.write(Object.assign(new PNG({ width: 2, height: 1 }), { data: Buffer.from('abcdefgh') }));

describe.each([`${BATCH} --prune`, UPDATE])('%s', (command) => {
  test('keeps copies, and names each file that it removes', async () => {
    const cwd = smallMod(['ant', 'bee']);
    await run(cwd, `${command} ${SHEET}`);
    for (const copy of ['ant-red', 'ant copy', 'bee-old'])
      cpSync(join(cwd, `out/${copy.slice(0, 3)}.png`), join(cwd, `out/${copy}.png`));
    rmSync(join(cwd, 'mod/units/bee.fbi'));
    const { stderr } = await run(cwd, `${command} ${SHEET}`);
    expect(filesIn(cwd, 'out')).toEqual(['ant copy.png', 'ant-red.png', 'ant.json', 'ant.png', 'bee-old.png']);
    expect(stderr.match(/(?<=^Removed out.).*/gm)).toEqual(['bee.json', 'bee.png']);
  });

  test("keeps a lower layer's subject, a background, and another tool's atlas", async () => {
    const atlas = JSON.stringify({ frames: {}, meta: { app: 'packer', image: 'bee.png' } });
    const cwd = smallMod(['ant', 'bee', 'cat'], {
      'game/units/dog.fbi': unitFile('dog', 'ant'),
      'out/bee.json': atlas,
    });
    await run(cwd, `${command} --game game --all-layers`);
    for (const name of ['bee', 'cat']) rmSync(join(cwd, `mod/units/${name}.fbi`));
    await run(cwd, `${command} --game game --background out/cat.png`);
    expect(filesIn(cwd, 'out')).toEqual(['ant.png', 'bee.json', 'cat.png', 'dog.png']);
  });

  test('keeps the picture of an FBI that was cut to nothing, unless that masks another', async () => {
    const cwd = smallMod(['ant', 'bee'], { 'game/units/bee.fbi': unitFile('bee') });
    await run(cwd, command);
    writeFiles(cwd, { 'mod/units/bee.fbi': '' });
    expect((await run(cwd, command)).stderr).toContain('bee.fbi: the file is empty');
    expect(filesIn(cwd, 'out')).toEqual(['ant.png', 'bee.png']);
    await run(cwd, `${command} --game game`);
    expect(filesIn(cwd, 'out')).toEqual(['ant.png']);
  });
});

describe('only what carries our mark is replaced', () => {
  test.each([
    ['index.html', '<!doctype html><p>Drawn with ta-raster</p>'],
    ['index.html', '<!doctype html><html><head></head><body><xmp><meta name="generator" content="ta-raster">'],
    ['manifest.json', '{"formatVersion":1,"name":"my pack"}'],
    ['manifest.json', '{"formatVersion":1,"results":[{"name":"a test"}]}'],
  ])('%s beside our other file: %s', async (name, mine) => {
    const cwd = smallMod(['ant']);
    await run(cwd, `${BATCH} --gallery`);
    writeFiles(cwd, { [`out/${name}`]: mine });
    expect(await run(cwd, `${BATCH} --gallery`)).toMatchObject({ status: 1, stderr: expect.stringContaining(name) });
    expect(text(cwd, `out/${name}`)).toBe(mine);
  });

  test.each([
    [BATCH, '\ufeff{"hp":1}'],
    [UPDATE, '// mine\n{"hp":1}'],
    ['render mod -o out/ant.png', '{"frames":[1,2]}'],
  ])('%s --sheet leaves %j', async (command, mine) => {
    const cwd = smallMod(['ant'], { 'out/ant.json': mine });
    expect((await run(cwd, `${command} ${SHEET}`)).status).not.toBe(0);
    expect(filesIn(cwd, 'out')).toEqual(['ant.json']);
    expect(text(cwd, 'out/ant.json')).toBe(mine);
  });
});

test.each([BATCH, UPDATE, 'render mod ant -o out/ant.png'])(
  "%s keeps another's picture even with --quiet, replaces it by force, and then needs no flag",
  async (command) => {
    const cwd = smallMod(['ant', 'bee'], { 'out/ant.png': ARTWORK });
    const { status, stderr } = await run(cwd, `${command} --quiet`);
    expect([status, stderr]).toEqual([1, expect.stringMatching(/ant\.png.*--force/)]);
    expect(readFileSync(join(cwd, 'out/ant.png'))).toEqual(ARTWORK);
    expect(await run(cwd, `${command} --force`)).toMatchObject({
      status: 0,
      stderr: expect.stringContaining('ant.png'),
    });
    expect((await run(cwd, `${command} --zoom 2`)).status).toBe(0);
  },
);

test('a forced run seals a picture that already shows the same, so that a later change needs no flag', async () => {
  const cwd = smallMod(['ant']);
  await run(cwd, BATCH);
  const stripped = PNG.sync.write(PNG.sync.read(readFileSync(join(cwd, 'out/ant.png'))));
  writeFiles(cwd, { 'out/ant.png': stripped });
  expect((await run(cwd, BATCH)).status).toBe(0);
  expect(readFileSync(join(cwd, 'out/ant.png'))).toEqual(stripped);
  await run(cwd, `${BATCH} --force`);
  expect((await run(cwd, `${BATCH} --zoom 2`)).status).toBe(0);
});

test.each([`${BATCH} --prune`, UPDATE])('%s on the wrong source empties no folder unless forced', async (command) => {
  const cwd = smallMod(['ant', 'bee', 'cat']);
  await run(cwd, command);
  const before = contentsOf(cwd, 'out');
  rmSync(join(cwd, 'mod/units'), { recursive: true });
  writeFiles(cwd, { 'mod/units/dog.fbi': unitFile('dog', 'ant') });
  expect(await run(cwd, command)).toMatchObject({ status: 2, stderr: expect.stringContaining('--force') });
  expect(contentsOf(cwd, 'out')).toEqual(before);
  writeFiles(cwd, { 'out/logo.png': ARTWORK });
  await run(cwd, `${command} --force`);
  expect(filesIn(cwd, 'out')).toEqual(['dog.png', 'logo.png']);
});

test.each([`${BATCH} --prune`, UPDATE])('%s --dry-run tells all that it would do, and does none', async (command) => {
  const cwd = smallMod(['ant', 'bee', 'cat', 'dog']);
  await run(cwd, command);
  for (const file of ['out/ant.png', 'mod/units/dog.fbi']) rmSync(join(cwd, file));
  writeFiles(cwd, { 'out/cat.png': ARTWORK });
  const before = contentsOf(cwd);
  const { status, stdout } = await run(cwd, `${command} --zoom 2 --dry-run`);
  const plan = [...stdout.matchAll(/^Would (\w+) out.(\w+)/gm)].map(([, verb, name]) => `${verb} ${name}`);
  expect([status, plan.sort()]).toEqual([1, ['keep cat', 'remove dog', 'replace bee', 'write ant']]);
  expect(contentsOf(cwd)).toEqual(before);
});

test.skipIf(process.platform === 'win32')('a link to a secret is not read, and so is quoted nowhere', async () => {
  const cwd = smallMod(['ant'], { token: 'hunter2=hunter2\n[hunter2\n', 'shared/bee.fbi': unitFile('bee', 'ant') });
  symlinkSync('../../token', join(cwd, 'mod/units/b.fbi'));
  symlinkSync('../../shared/bee.fbi', join(cwd, 'mod/units/bee.fbi'));
  const env = { GITHUB_ACTIONS: 'true', GITHUB_STEP_SUMMARY: 'out/summary.md' };
  for (const command of [
    `${BATCH} --gallery`,
    'lint mod',
    'inspect mod --json',
    'check mod --golden g --report out/r',
  ]) {
    const { stdout, stderr } = await cli(command.split(' '), { cwd, env });
    expect(stdout + stderr).toContain('b.fbi');
    expect(stdout + stderr).not.toContain('hunter2');
  }
  expect(filesIn(cwd, 'out').filter((file) => text(cwd, `out/${file}`).includes('hunter2'))).toEqual([]);
  expect(filesIn(cwd, 'out')).toContain('bee.png');
});

describe('no output is an input, even by force', () => {
  test.each([
    'render mod --background out/ant.png -o ./out/ant.png',
    'render mod --background out/ant.png -o link.png',
    'render mod --format png -o unit',
    'render mod --engine kingdoms -o mod/textures/skin.png',
    `${BATCH} --background link.png`,
    `${UPDATE} --background out/ant.png`,
    'check mod --golden out --junit out/ant.png',
    'check mod --golden out --junit out/other.PNG',
    'check mod --actual out --junit link.png',
    'check mod --golden new --update --junit new/ant.png',
    'check mod --golden out --junit mod/units/ant.fbi',
    'check mod --golden out --junit ta-raster.json',
    'lint mod --update --baseline mod/units/ant.fbi',
    'lint mod --update --baseline ta-raster.json',
    'match mod ant --screenshot out/ant.png --near 1,1 --engine kingdoms -o mod/textures/skin.png',
  ])('%s', async (command) => {
    const cwd = smallMod(['ant'], { 'out/ant.png': ARTWORK, 'mod/textures/skin.png': ARTWORK, 'ta-raster.json': '{}' });
    symlinkSync('out/ant.png', join(cwd, 'link.png'));
    symlinkSync('mod/units/ant.fbi', join(cwd, 'unit'));
    const before = contentsOf(cwd);
    expect(await run(cwd, `${command} --force`)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('Write elsewhere'),
    });
    expect(contentsOf(cwd)).toEqual(before);
  });

  test.each([
    'render skin.gltf',
    'batch skin.gltf -o . --allow-missing',
    'check mod own.json --golden out --junit own.json',
    'check mod --golden out --junit mod/scenes/poses/aim.json',
  ])('%s', async (command) => {
    const gltf = gltfOf({ image: imageOf(8, 8, () => [9, 9, 9]), json: { images: [{ uri: 'skin.png' }] } });
    const json = { 'own.json': '{"ground":{}}', 'mod/scenes/poses/aim.json': '{}' };
    const cwd = smallMod(['ant'], { 'skin.gltf': gltf, 'skin.png': ARTWORK, ...json });
    expect(await run(cwd, command)).toMatchObject({ status: 2, stderr: expect.stringContaining('Write elsewhere') });
  });

  test('a JUnit file may still lie among the goldens or in the mod', async () => {
    const cwd = smallMod(['ant']);
    for (const folder of ['out', 'mod'])
      expect((await run(cwd, `${UPDATE} --junit ${folder}/results.xml`)).status).toBe(0);
  });
});

describe('writing', () => {
  const commands = [BATCH, UPDATE, 'render mod -o out/ant.png'];

  test.skipIf(process.platform === 'win32').each(commands)(
    '%s goes through a link inside its folder, and keeps modes',
    async (command) => {
      const cwd = smallMod(['ant'], { 'out/store/ant.png': '' });
      chmodSync(join(cwd, 'out/store/ant.png'), 0o662);
      for (const name of ['ant.png', 'ant.json']) symlinkSync(`store/${name}`, join(cwd, 'out', name));
      expect((await run(cwd, `${command} ${SHEET}`)).status).toBe(0);
      for (const name of ['ant.png', 'ant.json']) expect(lstatSync(join(cwd, 'out', name)).isSymbolicLink()).toBe(true);
      expect(text(cwd, 'out/store/ant.png')).toContain('PNG');
      expect(text(cwd, 'out/store/ant.json')).toContain('frames');
      expect(statSync(join(cwd, 'out/store/ant.png')).mode & 0o777).toBe(0o662);
    },
  );

  test.each(['EPERM', 'EBUSY'])('a rename that fails once with %s is tried again', async (code) => {
    const env = preloading(`
      import fs from 'node:fs';
      const rename = fs.renameSync;
      let isRefused = false;
      fs.renameSync = (from, to) => {
        if (isRefused || !to.endsWith('.png')) return rename(from, to);
        isRefused = true;
        throw Object.assign(new Error('refused'), { code: '${code}' });
      };`);
    const cwd = smallMod(['ant']);
    expect((await cli(BATCH.split(' '), { cwd, env })).status).toBe(0);
    expect(filesIn(cwd, 'out')).toEqual(['ant.png']);
  });

  test.each(commands)("%s clears a killed run's files, and not a running one's", async (command) => {
    const cwd = smallMod(['ant']);
    const earlier = cli.start(command.split(' '), { cwd });
    await earlier.finished;
    const [dead, live, old] = [`${earlier.child.pid}-a`, `${process.pid}-b`, `${process.pid}-c`].map(
      (part) => `out/.ta-raster-${part}.tmp`,
    );
    writeFiles(cwd, { [dead]: '', [live]: '', [old]: '', 'out/.ta-raster-notes.tmp': '' });
    utimesSync(join(cwd, old), 0, 0);
    await cli(command.split(' '), { cwd, ownProcess: true });
    expect(filesIn(cwd).filter((path) => path.endsWith('.tmp'))).toEqual([live, 'out/.ta-raster-notes.tmp']);
  });
});

describe('vendor', () => {
  const VENDOR = 'vendor mod --game game -o base --kind unit';
  async function vendored() {
    const cwd = smallMod(['ant'], { 'mod/units/bee.fbi': unitFile('bee'), 'game/objects3d/bee.3do': plate(5) });
    renameSync(join(cwd, 'mod/palettes'), join(cwd, 'game/palettes'));
    await run(cwd, VENDOR);
    return cwd;
  }

  test('names what it removes', async () => {
    const cwd = await vendored();
    rmSync(join(cwd, 'mod/units/bee.fbi'));
    expect((await run(cwd, VENDOR)).stderr).toContain(`Removed ${join('base/objects3d/bee.3do')}`);
  });

  test('leaves the palette that it is given', async () => {
    const cwd = await vendored();
    const before = text(cwd, 'base/palettes/palette.pal');
    writeFiles(cwd, { 'game/palettes/palette.pal': new Uint8Array(1024) });
    await run(cwd, `${VENDOR} --palette base/palettes/palette.pal`);
    expect(text(cwd, 'base/palettes/palette.pal')).toBe(before);
  });
});

describe('a gallery', () => {
  const entries = (cwd: string) => JSON.parse(text(cwd, 'out/manifest.json')).results;
  const labels = (cwd: string) => entries(cwd).map(({ file }: { file: string }) => file);

  test('keeps what a run does not cover, and a full run drops what is gone', async () => {
    const config = { source: 'mod', out: 'out', gallery: true, looks: { icon: { size: 16 }, exact: {} } };
    const cwd = smallMod(['ant', 'bee'], { 'ta-raster.json': JSON.stringify(config) });
    await run(cwd, 'batch');
    const whole = contentsOf(cwd, 'out');
    for (const part of ['batch ant', 'batch --look icon']) {
      await run(cwd, part);
      expect(contentsOf(cwd, 'out')).toEqual(whole);
    }
    writeFiles(cwd, { 'mod/units/bee.fbi': unitFile('bee').replace('The bee', 'Hornet') });
    rmSync(join(cwd, 'out/icon/ant.png'));
    await run(cwd, 'batch bee');
    expect(labels(cwd)).toEqual(['exact/ant.png', 'icon/bee.png', 'exact/bee.png']);
    expect(text(cwd, 'out/index.html')).toMatch(/exact\/ant\.png.*Hornet|Hornet.*exact\/ant\.png/s);
    rmSync(join(cwd, 'mod/units/bee.fbi'));
    await run(cwd, 'batch');
    expect(labels(cwd)).toEqual(['icon/ant.png', 'exact/ant.png']);
  });

  test('of an earlier release keeps its entries when it is replaced by force', async () => {
    const file = 'objects3d/bee.3do';
    const bee = {
      ...{ name: 'bee', kind: 'unit', look: null, file: 'bee.png', status: 'ok', title: '', description: '', side: '' },
      warnings: [{ rule: 'missing-texture', severity: 'warning', message: `${file}: piece deck`, file }],
    };
    const manifest = JSON.stringify({ formatVersion: 1, results: [bee] });
    const cwd = smallMod(undefined, { 'out/manifest.json': manifest, 'out/bee.png': ARTWORK });
    expect((await run(cwd, `${BATCH} --gallery ant --force`)).status).toBe(0);
    expect(labels(cwd)).toEqual(['ant.png', 'bee.png']);
    expect(entries(cwd)[1].warnings).toMatchObject([
      { message: 'objects3d/bee.3do: piece deck', file: 'objects3d/bee.3do' },
    ]);
  });

  test.each(['mod', 'mod/objects3d', 'mod/objects3d/bee.3do'])('of %s gives no path of the disk', async (source) => {
    const cwd = smallMod(['ant', 'bee', 'cat', 'dog'], {
      'mod/objects3d/ant.3do': 'damaged',
      'mod/objects3d/bee.3do': plate(4, { texture: 'gone' }),
      'mod/units/eel.fbi': unitFile('eel'),
      'my game/objects3d/eel.3do': plate(4, { texture: 'gone' }),
      'out/cat.png/in the way': '',
    });
    rmSync(join(cwd, 'mod/palettes'), { recursive: true });
    await cli([
      'batch',
      join(cwd, source),
      '--game',
      join(cwd, 'my game/'),
      '-o',
      join(cwd, 'out'),
      '--gallery',
      '--allow-missing',
    ]);
    for (const name of ['index.html', 'manifest.json']) {
      expect(text(cwd, `out/${name}`)).toContain('bee.3do');
      expect(text(cwd, `out/${name}`)).not.toContain(cwd.split(/[\\/]/).at(-1));
    }
    if (source === 'mod') expect(text(cwd, 'out/manifest.json')).toContain('"file": "objects3d/eel.3do"');
    expect(existsSync(join(cwd, 'out/bee.png'))).toBe(true);
  });
});
