import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { hide, writeCob } from '../../../scripts/writers/cob.js';
import { openAssets, readGltf } from '../../../src/index.js';
import { gltfOf, imageOf, SQUARE } from '../../gltf/scenes.js';
import { SAMPLE, validatorErrors } from '../../gltf/support.js';
import { useCli } from '../../support/cli.js';
import { startExplorer } from '../../support/explorer.js';
import { tempFolder, writeFiles } from '../../support/files.js';
import { unitFile } from '../../support/small-mod.js';

const cli = useCli();
const posix = process.platform !== 'win32';
const GAME = ['--game', SAMPLE];
const STRIPES = imageOf(8, 8, (x) => [x * 30, 80, 200]);
const withImageAt = (uri: string) => gltfOf({ image: STRIPES, json: { images: [{ uri }] } });

describe('export', () => {
  test('writes one file, or a folder of them', async () => {
    const cwd = tempFolder();
    expect(await cli(['export', SAMPLE, 'tank', '-o', 'a/tank.gltf'], { cwd })).toMatchObject({
      status: 0,
      stdout: '',
    });
    expect(await validatorErrors(new Uint8Array(readFileSync(join(cwd, 'a/tank.gltf'))))).toEqual([]);
    const { stderr } = await cli(['export', SAMPLE, 'rock', 'radar', '-o', 'a', '--no-script'], {
      cwd,
      ownProcess: true,
    });
    expect(stderr).not.toContain('animations');
    expect(readdirSync(join(cwd, 'a'))).toEqual(['radar.glb', 'rock.glb', 'tank.gltf']);
  });

  test("replaces its own file, and another program's only with --force", async () => {
    const cwd = tempFolder({ 'rock.glb': gltfOf() });
    const run = (...more: string[]) => cli(['export', SAMPLE, 'rock', ...more], { cwd });
    expect(await run()).toMatchObject({ status: 1, stderr: expect.stringContaining('--force') });
    expect(readFileSync(join(cwd, 'rock.glb'))).toEqual(gltfOf());
    expect([(await run('--force')).status, (await run('--team', '3')).status]).toEqual([0, 0]);
  });

  test('keeps a .gltf of its own that somebody has edited, but not one whose line ends git has changed', async () => {
    const cwd = tempFolder();
    const run = (team: string) => cli(['export', SAMPLE, 'tank', '-o', 'tank.gltf', '--team', team], { cwd });
    const text = () => readFileSync(join(cwd, 'tank.gltf'), 'utf8');
    await run('0');
    writeFiles(cwd, { 'tank.gltf': text().replaceAll('\n', '\r\n') });
    expect((await run('1')).status).toBe(0);
    const edited = text().replace('"turret"', '"cupola"');
    writeFiles(cwd, { 'tank.gltf': edited });
    expect([(await run('2')).status, text()]).toEqual([1, edited]);
  });

  test('works, as import and vendor do, on a Node like 22.0, which cannot require() an ES module and lacks newer functions', async () => {
    const cwd = tempFolder({ 'old.cjs': "delete require('node:zlib').crc32; delete process.getBuiltinModule;" });
    const options = { cwd, ownProcess: true, env: { NODE_OPTIONS: '--no-experimental-require-module -r ./old.cjs' } };
    expect(await cli(['export', SAMPLE, 'rock'], options)).toMatchObject({ status: 0 });
    expect(await cli(['import', 'rock.glb', '-o', 'mod', ...GAME], options)).toMatchObject({ status: 0 });
    expect(await cli(['vendor', 'mod', '-o', 'base', ...GAME], options)).toMatchObject({ status: 0 });
  });

  test.each([
    [['tank', 'boat', '-o', 'a.glb'], /one file/],
    [[], /-o DIR/],
    [['tank', '-o', 'tank.obj'], /\.glb or \.gltf/],
    [['tank', '--team', 'none'], /0 to 9/],
  ])('refuses %j', async (args, message) => {
    expect(await cli(['export', SAMPLE, ...args])).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
  });
});

describe('import', () => {
  test('writes the model and its textures, and replaces neither without --force', async () => {
    const cwd = tempFolder({ 'My Plate.gltf': gltfOf({ image: STRIPES }), 'mod/Objects3D/PLATE.3DO': 'mine' });
    const run = (...more: string[]) =>
      cli(['import', 'My Plate.gltf', '-o', 'mod', '--name', 'Plate', ...GAME, ...more], { cwd, ownProcess: true });
    expect(await run()).toMatchObject({ status: 1, stderr: expect.stringMatching(/PLATE\.3DO.*--force/s) });
    expect(readdirSync(join(cwd, 'mod'))).toEqual(['Objects3D']);

    const { status, stdout } = await run('--force', '--json', '--strict', '--scale', '2');
    const files = [join('mod', 'Objects3D', 'PLATE.3DO'), join('mod', 'textures', 'plate.gaf')];
    expect([status, JSON.parse(stdout)]).toMatchObject([
      0,
      { name: 'plate', files, pieces: 1, faces: 2, newTextures: 1 },
    ]);
    expect((await cli(['render', 'mod', 'plate', ...GAME, '--strict'], { cwd })).stderr).toContain('36×36');
  });

  test('without a palette it writes nothing, unless that is allowed', async () => {
    const cwd = tempFolder({ 'a.gltf': gltfOf({ image: STRIPES }) });
    const run = (...more: string[]) => cli(['import', 'a.gltf', '-o', 'mod', ...more], { cwd });
    expect(await run()).toMatchObject({ status: 2, stderr: expect.stringContaining('--game') });
    expect(readdirSync(cwd)).toEqual(['a.gltf']);
    expect((await run('--allow-missing')).status).toBe(0);
  });

  test('says so if a piece that the script hides has its faces in a child', async () => {
    const nodes = [
      { name: 'base', mesh: 0, children: [1] },
      { name: 'flare', children: [2] },
      { name: 'Cube', mesh: 0 },
    ];
    const cwd = tempFolder({
      'a.gltf': gltfOf({ json: { nodes } }),
      'mod/units/a.fbi': unitFile('a'),
      'mod/scripts/a.cob': writeCob({ pieces: ['base', 'flare'], functions: { Create: [hide('flare')] } }),
    });
    const { stderr } = await cli(['import', 'a.gltf', '-o', 'mod', ...GAME], { cwd });
    expect(stderr).toMatch(/flare.*Cube.*\[import-loss\]/);
  });

  test("reports lint's errors, and the pieces that a script has lost", async () => {
    const cwd = tempFolder({ 'tank.gltf': gltfOf() });
    const { status, stderr } = await cli(['import', 'tank.gltf', '-o', 'mod', '--scale', '50', ...GAME], { cwd });
    expect(status).toBe(1);
    expect(stderr).toMatch(/error: .*\[buffer-overrun\][\s\S]*no piece "turret"/);
  });

  test.each([
    [['--name', '../up'], /--name/],
    [['--scale', '0'], /above 0/],
    [['-o', 'a.gltf'], /is a file/],
  ])('refuses %j', async (args, message) => {
    const cwd = tempFolder({ 'a.gltf': gltfOf() });
    const { status, stderr } = await cli(['import', 'a.gltf', '-o', 'mod', ...args], { cwd });
    expect([status, readdirSync(cwd)]).toEqual([2, ['a.gltf']]);
    expect(stderr).toMatch(message);
  });

  test.runIf(posix)('writes through no link that leads out of the mod', async () => {
    const cwd = tempFolder({ 'a.gltf': gltfOf(), 'other/keep': '' });
    mkdirSync(join(cwd, 'mod'));
    symlinkSync('../other', join(cwd, 'mod/objects3d'));
    expect((await cli(['import', 'a.gltf', '-o', 'mod', '--force', ...GAME], { cwd })).status).toBe(1);
    expect(existsSync(join(cwd, 'other/a.3do'))).toBe(false);
  });
});

describe('as a source', () => {
  test('openAssets takes what readGltf gives, and says so if it is given the path', async () => {
    const path = join(tempFolder({ 'My.gltf': gltfOf({ image: STRIPES }) }), 'My.gltf');
    expect(openAssets(await readGltf(path), { game: [SAMPLE] }).load('my').model.textures).toHaveLength(1);
    expect(() => openAssets(path)).toThrow('readGltf');
  });

  test.runIf(posix)('a .gltf reads only files in or below its folder', async () => {
    const folder = tempFolder({ 'out.png': STRIPES, 'in/a.gltf': '' });
    symlinkSync('../out.png', join(folder, 'in/link.png'));
    symlinkSync('..', join(folder, 'in/up'));
    const read = (gltf: Uint8Array) => {
      writeFiles(folder, { 'in/a.gltf': gltf });
      return readGltf(join(folder, 'in/a.gltf'));
    };
    const outside = [
      '../out.png',
      '..\\out.png',
      '%2e%2e/out.png',
      'link.png',
      'LINK.png',
      'up/out.png',
      join(folder, 'out.png'),
    ];
    for (const uri of [...outside, `file://${folder}/out.png`, 'https://example.test/a.png']) {
      await expect(read(withImageAt(uri)), uri).rejects.toThrow(/its own folder/);
    }
    await expect(read(gltfOf({ json: { images: [{ uri: '../out.png' }] } }))).rejects.toThrow(/its own folder/);
    await expect(read(withImageAt('gone.png'))).rejects.toMatchObject({
      code: 'not-found',
      file: join(folder, 'in/gone.png'),
    });
  });

  test.each([
    ['my%20maps/a.png', 'my maps/a.png'],
    ['./my maps/a.png', 'my maps/a.png'],
    ['my+maps/a.png', 'my maps/a.png'],
    ['Maps\\A.PNG', 'maps/a.png'],
    ['hull 50%.png', 'hull 50%.png'],
    ['a%20b.png', 'a%20b.png'],
    ['a#1.png', 'a#1.png'],
    ['a.png?v=2', 'a.png'],
    ['k%C3%B6rper.png', 'ko\u0308rper.png'],
    ['C:\\Users\\me\\maps\\a.png', 'maps/a.png'],
    ['file:///home/me/my%20a.png', 'my a.png'],
  ])('the URI %s finds %s', async (uri, file) => {
    const folder = tempFolder({ 'a.gltf': withImageAt(uri), [file]: STRIPES });
    expect(openAssets(await readGltf(join(folder, 'a.gltf'))).load('a').model.textures).toHaveLength(1);
  });

  test('it replaces the model of a unit, in worker threads too', async () => {
    const cwd = tempFolder();
    await cli(['export', SAMPLE, 'tank'], { cwd });
    const look = ['tank', 'boat', '--action', 'aim', '--jobs', '2'];
    await cli(['batch', SAMPLE, ...look, '-o', 'old'], { cwd });
    expect((await cli(['batch', 'tank.glb', ...look, ...GAME, '-o', 'new', '--strict'], { cwd })).status).toBe(0);
    expect(readFileSync(join(cwd, 'new/tank.png'))).toEqual(readFileSync(join(cwd, 'old/tank.png')));
    expect(await cli(['lint', 'tank.glb', ...GAME, '--strict'], { cwd })).toMatchObject({ status: 0 });
  });

  test('serve follows each export, and a broken one in between', async () => {
    const cwd = tempFolder({ 'a.gltf': gltfOf() });
    const { ask } = await startExplorer(cli, cwd, ['a.gltf', ...GAME]);
    const width = async () => {
      const { status, bytes } = await ask('/picture.png?kind=model&name=a');
      return status === 200 ? bytes.readUInt32BE(16) : 'refused';
    };
    expect(await width()).toBe(20);
    writeFiles(cwd, { 'a.gltf': '{' });
    await expect.poll(width, { timeout: 20_000 }).toBe('refused');
    writeFiles(cwd, { 'a.gltf': gltfOf({ positions: SQUARE.map((value) => value * 2) }) });
    await expect.poll(width, { timeout: 20_000 }).toBe(36);
  });
});
