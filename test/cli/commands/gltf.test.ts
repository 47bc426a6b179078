import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openAssets } from '../../../src/index.js';
import { gltfOf, imageOf, SQUARE } from '../../gltf/scenes.js';
import { SAMPLE, validatorErrors } from '../../gltf/support.js';
import { useCli } from '../../support/cli.js';
import { startExplorer } from '../../support/explorer.js';
import { tempFolder, writeFiles } from '../../support/files.js';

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
    expect(await run()).toMatchObject({ status: 2, stderr: expect.stringContaining('--force') });
    expect(readFileSync(join(cwd, 'rock.glb'))).toEqual(gltfOf());
    expect([(await run('--force')).status, (await run()).status]).toEqual([0, 0]);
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
    expect(await run()).toMatchObject({ status: 2, stderr: expect.stringMatching(/PLATE\.3DO exists.*--force/) });
    expect(readdirSync(join(cwd, 'mod'))).toEqual(['Objects3D']);

    const { status, stdout } = await run('--force', '--json', '--strict', '--scale', '2');
    const files = [join('mod', 'Objects3D', 'PLATE.3DO'), join('mod', 'textures', 'plate.gaf')];
    expect([status, JSON.parse(stdout)]).toMatchObject([
      0,
      { name: 'plate', files, pieces: 1, faces: 2, newTextures: 1 },
    ]);
    expect((await cli(['render', 'mod', 'plate', ...GAME, '--strict'], { cwd })).stderr).toContain('36×36');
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
    expect((await cli(['import', 'a.gltf', '-o', 'mod', '--force'], { cwd })).status).toBe(2);
    expect(existsSync(join(cwd, 'other/a.3do'))).toBe(false);
  });
});

describe('as a source', () => {
  test.runIf(posix)('a .gltf reads only files in or below its folder', () => {
    const folder = tempFolder({ 'out.png': STRIPES, 'in/my maps/a.png': STRIPES });
    symlinkSync('../out.png', join(folder, 'in/link.png'));
    symlinkSync('..', join(folder, 'in/up'));
    const open = (uri: string) => {
      writeFiles(folder, { 'in/a.gltf': withImageAt(uri) });
      return openAssets(join(folder, 'in/a.gltf'), { game: [SAMPLE] });
    };
    expect(open('my%20maps/a.png').load('a').model.textures).toHaveLength(1);
    const outside = ['../out.png', '%2e%2e/out.png', 'link.png', 'up/out.png', join(folder, 'out.png')];
    for (const uri of [...outside, `file://${folder}/out.png`, 'https://example.test/a.png']) {
      expect(() => open(uri), uri).toThrow(/its own folder/);
    }
    writeFiles(folder, { 'in/unused.gltf': gltfOf({ json: { images: [{ uri: '../out.png' }] } }) });
    expect(() => openAssets(join(folder, 'in/unused.gltf'))).toThrow(/its own folder/);
    expect(() => open('gone.png')).toThrow(/gone\.png: there is no such file/);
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
