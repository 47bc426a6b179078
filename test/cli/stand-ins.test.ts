// A picture from stand-ins or from a damaged file is no result, and status 0 means that all was looked at.
import { cpSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { LFS_POINTER } from '../support/checks.js';
import { useCli } from '../support/cli.js';
import { projectPath, tempFolder, writeFiles } from '../support/files.js';
import { contentsOf, filesIn, plate, smallMod } from '../support/small-mod.js';

const cli = useCli();
const run = (cwd: string, line: string) => cli(line.split(' '), { cwd });

/** The sample as the game, and as a mod that has these of its folders. */
function modWith(...folders: string[]) {
  const cwd = tempFolder();
  cpSync(projectPath('sample'), join(cwd, 'game'), { recursive: true });
  for (const folder of ['units', 'objects3d', 'scripts', ...folders])
    cpSync(projectPath('sample', folder), join(cwd, 'mod', folder), { recursive: true });
  return cwd;
}

const WRITERS = [
  'render mod tank -o out/tank.png',
  'batch mod -o out',
  'check mod --golden out --update',
  'lint mod --baseline out/known.json --update',
  'export mod tank --no-script -o out/tank.glb',
];

describe.each([
  ['no palette', []],
  ['a palette but no textures', ['palettes']],
])('with the game forgotten, and %s,', (_, folders) => {
  test.each(WRITERS)('%s stops, unless it is told to go on', async (command) => {
    const cwd = modWith(...folders);
    await run(cwd, `${command} --game game`);
    const before = contentsOf(cwd, 'out');
    expect(await run(cwd, command)).toMatchObject({ status: 2, stderr: expect.stringContaining('--game') });
    expect(contentsOf(cwd, 'out')).toEqual(before);
    expect((await run(cwd, `${command} --allow-missing`)).status).toBeLessThan(2);
    expect(contentsOf(cwd, 'out')).not.toEqual(before);
  });

  test('check offers to accept nothing, and import writes nothing', async () => {
    const cwd = modWith(...folders);
    await run(cwd, 'check mod --golden out --update --game game');
    await run(cwd, 'export game tank --no-script');
    const before = contentsOf(cwd);
    for (const command of ['check mod --golden out', 'import tank.glb -o mod --name other']) {
      const { status, stdout, stderr } = await run(cwd, command);
      expect([status, (stdout + stderr).includes('--update')]).toEqual([2, false]);
    }
    expect(contentsOf(cwd)).toEqual(before);
  });
});

test('a palette that is guessed from unit pictures is a stand-in too', async () => {
  const cwd = modWith('textures');
  await run(cwd, 'render game tank -o mod/unitpics/tank.pcx');
  expect((await run(cwd, 'batch mod -o out')).status).toBe(2);
});

test('a texture that a whole game lacks is amber, with a warning and status 0', async () => {
  const cwd = smallMod(undefined, { 'mod/objects3d/ant.3do': plate(4, { texture: 'gone' }) });
  expect(await run(cwd, 'render mod ant')).toMatchObject({ status: 0, stderr: expect.stringContaining('gone') });
});

describe.each(['textures/surfaces.gaf', 'scripts/tank.cob'])('with %s as a Git LFS pointer,', (file) => {
  test.each(WRITERS.map((command) => command.replace(' --no-script', '')))('%s replaces nothing', async (command) => {
    const cwd = modWith('textures');
    rmSync(join(cwd, 'game/textures'), { recursive: true });
    await run(cwd, `${command} --game game`);
    const before = contentsOf(cwd, 'out');
    writeFiles(cwd, { [`mod/${file}`]: LFS_POINTER });
    const { status, stdout, stderr } = await run(cwd, `${command} --game game --force`);
    expect(status).not.toBe(0);
    expect(stdout + stderr).toContain('git lfs pull');
    expect(contentsOf(cwd, 'out')).toEqual(before);
  });
});

test('no first golden is made from a damaged file, until a baseline or a rule accepts that', async () => {
  for (const accepting of [{ baseline: 'known.json' }, { rules: { 'damaged-script': 'off' } }]) {
    const cwd = smallMod(undefined, { 'mod/scripts/bee.cob': 'cut short' });
    expect((await run(cwd, 'check mod --golden out --update')).status).toBe(1);
    expect(filesIn(cwd, 'out')).toEqual(['ant.png', 'cat.png']);
    writeFiles(cwd, { 'ta-raster.json': JSON.stringify(accepting) });
    await run(cwd, 'lint mod --baseline known.json --update');
    expect((await run(cwd, 'check mod --golden out --update')).status).toBe(0);
    expect(filesIn(cwd, 'out')).toContain('bee.png');
  }
});

test.each(['batch mod -o out', 'check mod --golden out --update', 'lint mod', 'export mod -o out'])(
  '%s fails over an archive that it could not read, unless that is accepted',
  async (command) => {
    const cwd = smallMod(undefined, { 'mod/more.ufo': 'HAPI' });
    expect(await run(cwd, command)).toMatchObject({ status: 1 });
    writeFiles(cwd, { 'ta-raster.json': '{ "rules": { "damaged-archive": "off" } }' });
    expect((await run(cwd, command)).status).toBe(0);
  },
);

test('lint covers maps without being asked', async () => {
  const cut = readFileSync(projectPath('sample/maps/cove.tnt')).subarray(0, 500);
  const { status, stdout } = await run(smallMod(['ant'], { 'mod/maps/cove.tnt': cut }), 'lint mod --json');
  expect([status, JSON.parse(stdout).findings[0]]).toMatchObject([1, { rule: 'damaged-map' }]);
});

test('lint counts a unit whose model may be in the missing game as skipped, and fails', async () => {
  const cwd = modWith();
  rmSync(join(cwd, 'mod/objects3d/tank.3do'));
  const { status, stdout } = await run(cwd, 'lint mod --json');
  expect([status, JSON.parse(stdout).skipped]).toMatchObject([1, [{ name: 'tank', accepted: false }]]);
});

test('"update" in the config file approves nothing', async () => {
  const cwd = smallMod(['ant'], { 'ta-raster.json': '{ "update": true, "golden": "out", "baseline": "known.json" }' });
  for (const command of ['check mod', 'lint mod']) expect((await run(cwd, command)).status).not.toBe(0);
  expect(filesIn(cwd).filter((path) => /^(out|known)/.test(path))).toEqual([]);
});
