import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeHpi } from '../../../scripts/writers/hpi.js';
import { fbi, gaf, model, PALETTE, under, unit } from '../../assets/fixtures.js';
import { useCli } from '../../support/cli.js';
import { tempFolder } from '../../support/files.js';
import { filesIn } from '../../support/small-mod.js';

const cli = useCli();

const desk = (config: object = {}) =>
  tempFolder({
    'totala/totala1.hpi': writeHpi({ ...PALETTE, ...unit('scout'), 'textures/t.gaf': gaf({ steel: 40 }) }),
    ...under('mod', { ...unit('tank'), 'objects3d/tank.3do': model('tank', 'steel') }),
    'mod/units/ghost.fbi': fbi({ UnitName: 'ghost' }),
    'mod/ta-raster.json': JSON.stringify({ source: '.', game: ['base'], ...config }),
  });

test("a mod's repository draws the same without the game", async () => {
  const root = desk();
  const cwd = join(root, 'mod');
  const withGame = await cli(['render', 'tank', '--game', '../totala', '-o', '-'], { cwd });
  const first = await cli(['vendor', '--game', '../totala', '-o', 'base'], { cwd });
  expect([first.status, first.stdout]).toEqual([0, '']);
  expect(first.stderr).toMatch(
    /warning: Nothing is copied for 1 subject \(ghost\).*base has 2 files.*not yours to publish/s,
  );
  expect(readFileSync(join(cwd, 'base', 'README.md'), 'utf8')).toContain('not yours to publish');
  expect((await cli(['vendor', '--game', '../totala', '-o', 'base'], { cwd })).stderr).toContain('up to date');

  rmSync(join(root, 'totala'), { recursive: true });
  const without = await cli(['render', 'tank', '--strict', '-o', '-'], { cwd });
  expect([without.status, without.bytes]).toEqual([0, withGame.bytes]);
});

test("takes the config file's products", async () => {
  const cwd = join(desk({ overrides: [{ match: '*lab', product: 'scout' }] }), 'mod');
  const { stdout } = await cli(['vendor', '--game', '../totala', '-o', 'base', '--json'], { cwd });
  expect(JSON.parse(stdout).written).toEqual(expect.arrayContaining(['units/scout.fbi', 'scripts/scout.cob']));
});

test('fails if a subject that was named cannot be loaded', async () => {
  const { status, stderr } = await cli(['vendor', 'mod', 'ghost', '--game', 'totala', '-o', 'base'], { cwd: desk() });
  expect([status, stderr]).toEqual([1, expect.stringContaining('ghost.3do is not found')]);
});

test.each([
  ['mod -o base', '--game PATH'],
  ['mod --game totala', '-o DIR'],
  ['mod --game totala -o totala', 'also the game to copy from'],
  ['mod --game totala -o totala/base', 'lies inside the game'],
  ['mod --game totala/totala1.hpi -o totala', 'holds the game'],
  ['mod --game totala -o mod/ta-raster.json', 'is a file'],
  ['--config mod/ta-raster.json -o mod/base', 'Name the real game with --game'],
  ['mod tnak --game totala -o base', 'no unit, model, map or other subject is named "tnak"'],
])('refuses %s, and writes nothing', async (args, message) => {
  const cwd = desk();
  const before = filesIn(cwd);
  const { status, stderr } = await cli(['vendor', ...args.split(' ')], { cwd });
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
  expect(filesIn(cwd)).toEqual(before);
});
