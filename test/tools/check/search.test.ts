import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { write3do } from '../../../scripts/writers/3do.js';
import { degrees, hide, show, sleep, spin, writeCob } from '../../../scripts/writers/cob.js';
import { writeGaf } from '../../../scripts/writers/gaf.js';
import { readTnt, writeTnt } from '../../../src/formats/tnt.js';
import { openStore } from '../../../src/host/store.js';
import { differingFields } from '../../../src/tools/check/inputs.js';
import { parsed, pictureAt } from '../../support/checks.js';
import { useCli } from '../../support/cli.js';
import { projectPath, tempFolder, writeFiles } from '../../support/files.js';
import { commit, repainted } from '../../support/repository.js';
import { plate, smallMod, unitFile } from '../../support/small-mod.js';

const cli = useCli();

/** Commits a mod with some files, changes some, and reviews that. */
async function reviewed(before: object, after: object, ...args: string[]) {
  const cwd = commit(smallMod(['ant', 'bee'], { ...before }));
  writeFiles(cwd, { ...after });
  return { cwd, ...parsed(await cli(['check', 'mod', '--against', 'HEAD', '--json', ...args], { cwd })) };
}

const script = (functions: object) => ({
  'mod/scripts/ant.cob': writeCob({ pieces: ['deck'], functions: { Create: [], ...functions } }),
});
const SOMERSAULT = script({ StartMoving: [spin('deck', 'x', degrees(180))] });

test('a change of movement is found in its action, and the report plays it', async () => {
  const { status, of, json, cwd } = await reviewed(script({}), SOMERSAULT);
  expect([status, of.bee.status]).toEqual([1, 'same']);
  expect(of.ant).toMatchObject({ status: 'changed', view: expect.stringMatching(/^moving, from /) });
  expect(json.changedFiles).toEqual([{ file: 'scripts/ant.cob', subjects: ['ant'] }]);
  const page = readFileSync(join(cwd, 'ta-raster-report/index.html'), 'utf8');
  const [, animation] = /class="animation".*?base64,([^"]+)/s.exec(page) ?? [];
  expect(Buffer.from(animation, 'base64').includes('acTL')).toBe(true);
});

test('the options that it names draw the picture that it shows', async () => {
  const { of, cwd } = await reviewed(script({}), SOMERSAULT);
  const flags = /\((--.*?)\)/.exec(of.ant.message)?.[1].split(' ') ?? [];
  await cli(['render', 'mod', 'ant', ...flags, '-o', 'again.png'], { cwd });
  expect(pictureAt(cwd, 'again.png').pixels).toEqual(pictureAt(cwd, 'ta-raster-report/ant.actual.png').pixels);
});

test('a change that lasts one tick of one action is found', async () => {
  const blink = script({ FirePrimary: [hide('deck'), sleep(1), show('deck')] });
  expect((await reviewed(script({}), blink)).of.ant.view).toMatch(/^firing/);
});

test('a change to a piece that shows for one tick is found, though another piece never rests', async () => {
  const square = (y: number) =>
    [
      [-3, y, -3],
      [3, y, -3],
      [3, y, 3],
      [-3, y, 3],
    ] as const;
  const faces = (color: number) => [
    { corners: [0, 1, 2, 3], color },
    { corners: [3, 2, 1, 0], color },
  ];
  const withFlash = (color: number) => ({
    'mod/objects3d/ant.3do': write3do({
      name: 'deck',
      vertices: square(1),
      faces: faces(9),
      children: [{ name: 'flash', vertices: square(9), faces: faces(color) }],
    }),
    'mod/scripts/ant.cob': writeCob({
      pieces: ['deck', 'flash'],
      functions: {
        Create: [hide('flash'), spin('deck', 'y', degrees(7))],
        FirePrimary: [sleep(200), show('flash'), sleep(1), hide('flash')],
      },
    }),
  });
  expect((await reviewed(withFlash(50), withFlash(60))).of.ant.view).toMatch(/^firing/);
});

/** An upright wall that shows from only one side, on a plate. */
function withWall(color: number) {
  const vertices = [
    [-6, 0, 6],
    [6, 0, 6],
    [6, 12, 6],
    [-6, 12, 6],
  ] as const;
  return { 'mod/objects3d/ant.3do': write3do({ name: 'deck', vertices, faces: [{ corners: [0, 1, 2, 3], color }] }) };
}

test('a change at the back is named so, and a look that is given is drawn as given', async () => {
  const { of } = await reviewed(withWall(50), withWall(60));
  expect(of.ant.view).toBe('from behind');
  const given = await reviewed(withWall(50), withWall(60), '--heading', '0', '--zoom', '2');
  expect([given.of.ant.view, given.of.ant.pixels]).toEqual([undefined, of.ant.pixels * 4]);
});

test('a change that no look of the config file shows gets a result of its own', async () => {
  const config = { 'ta-raster.json': JSON.stringify({ looks: { icon: { size: 16 }, big: { zoom: 2 } } }) };
  const { status, statuses } = await reviewed({ ...script({}), ...config }, SOMERSAULT, 'ant');
  expect([status, statuses]).toEqual([1, { 'icon/ant': 'same', 'big/ant': 'same', ant: 'changed' }]);
});

const frame = (color: number) => ({ width: 8, height: 8, pixels: new Uint8Array(64).fill(color) });

test("a change to one team's colour is found", async () => {
  const logos = (color: number) => ({
    'mod/objects3d/ant.3do': plate(4, { texture: 'logo' }),
    'mod/textures/logos.gaf': writeGaf([
      { name: 'logo', frames: [...Array(10).keys()].map((team) => frame(team === 7 ? color : 9)) },
    ]),
  });
  expect((await reviewed(logos(20), logos(21))).of.ant.view).toContain('team 7');
});

test('a unit that leaves another wreck is shown as a wreck', async () => {
  const leaving = (wreck: string) => ({
    'mod/features/a.tdf': '[small]{ object=ant; } [large]{ object=bee; }',
    'mod/units/ant.fbi': unitFile('ant').replace('}', `Corpse=${wreck}; }`),
  });
  const { of } = await reviewed(leaving('small'), leaving('large'));
  expect(of.ant).toMatchObject({
    status: 'changed',
    changes: ['units/ant.fbi'],
    view: expect.stringMatching(/^as a wreck/),
  });
});

test('what shows nowhere is listed with its file, and fails nothing', async () => {
  const unused = (color: number) => ({ 'mod/textures/a.gaf': writeGaf([{ name: 'spare', frames: [frame(color)] }]) });
  const { status, of, json, stderr } = await reviewed(
    { ...script({}), ...unused(1) },
    {
      ...script({ NeverCalled: [hide('deck')] }),
      ...unused(2),
      'mod/units/bee.fbi': unitFile('bee').replace('}', 'BuildCostMetal=9; }'),
    },
  );
  expect([status, of.ant.changes, of.bee.changes]).toEqual([0, ['scripts/ant.cob'], undefined]);
  expect(json.unseenFiles).toEqual([join('mod/textures/a.gaf'), join('mod/units/bee.fbi')]);
  expect(stderr).toMatch(/no view:\n {2}scripts\/ant\.cob, in ant\n/);
});

test('a face that takes another texture that no layer has is changed', async () => {
  const taking = (texture: string) => ({ 'mod/objects3d/ant.3do': plate(4, { texture }) });
  const { status, of } = await reviewed(taking('lent1'), taking('lent2'));
  expect([status, of.ant.status, of.ant.changes]).toEqual([1, 'changed', ['objects3d/ant.3do']]);
});

test('a cost that changes beside a model is not blamed', async () => {
  const after = {
    'mod/objects3d/ant.3do': plate(9),
    'mod/units/ant.fbi': unitFile('ant').replace('}', 'MaxDamage=9; }'),
  };
  expect((await reviewed({}, after)).of.ant.changes).toEqual(['objects3d/ant.3do']);
});

test('a map is shown where it has changed', async () => {
  const cwd = tempFolder();
  cpSync(projectPath('sample'), join(cwd, 'mod'), { recursive: true });
  const tnt = readTnt(readFileSync(join(commit(cwd), 'mod/maps/cove.tnt')), 'cove');
  tnt.tileMap[5 * (tnt.width >> 1) + 3] = tnt.tileMap[(tnt.tileMap.length >> 1) + 20];
  writeFiles(cwd, { 'mod/maps/cove.tnt': writeTnt(tnt) });
  const { of } = parsed(await cli(['check', 'mod', 'cove', '--against', 'HEAD', '--json'], { cwd }));
  expect(of.cove).toMatchObject({ status: 'changed', view: 'around 112,176', changes: ['maps/cove.tnt'] });
  expect(pictureAt(cwd, 'ta-raster-report/cove (map).actual.png')).toMatchObject({ width: 96, height: 96 });
});

function changedSampleFile(path: string, edit: (bytes: Buffer) => Uint8Array | string) {
  const cwd = tempFolder();
  cpSync(projectPath('sample'), join(cwd, 'mod'), { recursive: true });
  writeFiles(join(commit(cwd), 'mod'), { [path]: edit(readFileSync(join(cwd, 'mod', path))) });
  return async (...args: string[]) =>
    parsed(await cli(['check', 'mod', '--against', 'HEAD', '--json', '--dry-run', ...args], { cwd }));
}

test("the sprites of a unit's effects are among its inputs, and so is a look's product", async () => {
  const { of } = await changedSampleFile('anims/fx.gaf', (gaf) => repainted(gaf))('tank');
  expect(of.tank).toMatchObject({
    status: 'changed',
    view: expect.stringContaining('effects'),
    changedFiles: ['anims/fx.gaf'],
  });
  const review = changedSampleFile('objects3d/tank.3do', () => readFileSync(projectPath('sample/objects3d/scout.3do')));
  const onPad = await review('factory', '--kind', 'unit', '--product', 'tank', '--action', 'build');
  expect(onPad.of.factory).toMatchObject({ status: 'changed', changes: ['objects3d/tank.3do'] });
});

test('a field that a subject gains is compared, and where it came from is not', () => {
  const store = openStore(projectPath('sample'));
  const withSprite = (file: string, color: number) => ({
    ...store.load('tank'),
    extra: new Map([['a', { file, ...frame(color) }]]),
  });
  expect(differingFields(withSprite('a.gaf', 1), withSprite('b.gaf', 1), String)).toEqual([]);
  expect(differingFields(withSprite('a.gaf', 1), withSprite('a.gaf', 2), String)).toEqual(['extra']);
  store.close();
});
