import { cpSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { loadConfig } from '../../src/cli/config-file.js';
import { chosenLooks } from '../../src/cli/looks.js';
import { decodePng } from '../../src/index.js';
import { useCli } from '../support/cli.js';
import { projectPath, tempFolder } from '../support/files.js';
import { filesIn, plate, smallMod, unitFile } from '../support/small-mod.js';

const cli = useCli();
const load = (config: object) => loadConfig(join(tempFolder({ 'c.json': JSON.stringify(config) }), 'c.json'));
const configured = (config: object, more = {}) =>
  smallMod(undefined, {
    'ta-raster.json': JSON.stringify({ source: 'mod', out: 'out', golden: 'golden', ...config }),
    'mod/features/all.tdf': '[ant_dead]{object=ant;metal=5;}[rock]{object=cat;}',
    ...more,
  });
const filesOf = async (cwd: string, ...args: string[]) =>
  JSON.parse((await cli(['batch', '--json', ...args], { cwd })).stdout).results.map(({ file }) => file);

describe('where', () => {
  const keys = new Map(Object.entries({ canfly: '1', speed: '1.50', side: 'Core', category: 'CORE VTOL LEVEL1' }));
  test.each([
    [{ CanFly: 1 }, true],
    [{ canfly: true, floater: false, waterline: 0 }, true],
    [{ canfly: '1', speed: 1.5 }, true],
    [{ side: 'CORE', category: '*vtol*' }, true],
    [{ side: ['arm', 'core'], corpse: '' }, true],
    [{ canfly: 1, side: 'arm' }, false],
    [{ category: 'vtol' }, false],
    [{ corpse: '*' }, false],
  ])('%j holds: %s', (where, holds) => {
    const config = load({
      overrides: [
        { where, team: 1 },
        { where, match: 'other', team: 2 },
      ],
    });
    const [{ lookFor }] = chosenLooks({ config, options: {}, flags: {} });
    expect(lookFor('plane', () => keys)).toEqual(holds ? { team: 1 } : {});
  });

  test.each([
    [{ overrides: [{ where: {} }] }, 'overrides[0].where needs a key'],
    [{ overrides: [{ where: { a: null } }] }, 'overrides[0].where.a must be a number, text'],
    [{ overrides: [{ draw: 'a' }] }, 'needs "match"'],
    [{ overrides: [{ match: 'a', format: 'gif' }] }, 'or to a look'],
    [{ looks: { a: { draw: 'a' } } }, 'only be in an item of "overrides"'],
  ])('%j is refused', (config, message) => {
    expect(() => load(config)).toThrow(message);
  });
});

describe('draw', () => {
  test('puts another subject under the matched name, in batch, render and check, and is pruned by that name', async () => {
    const overrides = [{ where: { name: 'The ghost' }, draw: 'CAT' }];
    const cwd = configured({ overrides }, { 'mod/units/ghost.fbi': unitFile('ghost', 'none') });
    const { results } = JSON.parse((await cli(['batch', '--json'], { cwd })).stdout);
    expect(results.at(-1)).toMatchObject({ name: 'ghost', title: 'The ghost', status: 'written' });
    const [ghost, cat] = ['ghost', 'cat'].map((name) => readFileSync(join(cwd, `out/${name}.png`)));
    expect(decodePng(ghost)).toEqual({ ...decodePng(cat), subject: 'unit/ghost' });
    expect((await cli(['render', 'ghost', '-o', '-'], { cwd })).bytes).toEqual(ghost);
    expect((await cli(['check', '--golden', 'out'], { cwd })).status).toBe(0);
    rmSync(join(cwd, 'mod/units/ghost.fbi'));
    expect((await cli(['batch', '--prune'], { cwd })).stderr).toMatch(/Removed out.ghost\.png/);
  });

  test('of an unknown name stops the run before anything is written', async () => {
    const cwd = configured({ overrides: [{ match: 'bee', draw: 'kat' }] });
    const { status, stderr } = await cli(['batch'], { cwd });
    expect([status, existsSync(join(cwd, 'out'))]).toEqual([2, false]);
    expect(stderr).toMatch(/"draw": "kat" for bee.*Did you mean cat/s);
  });

  test('is vendored from the game', async () => {
    const config = { game: 'game', names: 'ghost', overrides: [{ match: 'ghost', draw: 'dog' }] };
    const cwd = configured(config, {
      'game/units/ghost.fbi': unitFile('ghost', 'none'),
      'game/units/dog.fbi': unitFile('dog'),
      'game/objects3d/dog.3do': plate(20),
    });
    await cli(['check', '--update'], { cwd });
    expect((await cli(['vendor', '-o', 'base'], { cwd })).status).toBe(0);
    expect((await cli(['check', '--game', 'base'], { cwd })).status).toBe(0);
  });
});

describe('looks of their own kind and format', () => {
  const looks = { pics: { format: 'pcx' }, wrecks: { kind: 'feature' } };

  test('share the names and shards, and give way to flags', async () => {
    const cwd = configured({ looks });
    expect(await filesOf(cwd, 'ant*')).toEqual(['pics/ant.pcx', 'wrecks/ant_dead.png']);
    expect(await filesOf(cwd, 'bee', 'rock')).toEqual(['pics/bee.pcx', 'wrecks/rock.png']);
    expect(await filesOf(cwd, '--shard', '2/2')).toEqual(['wrecks/ant_dead.png', 'pics/cat.pcx']);
    expect(await filesOf(cwd, 'ant*', '--kind', 'unit', '--format', 'gif')).toEqual(['pics/ant.gif']);
    expect((await cli(['batch', 'ant', 'rok'], { cwd })).stderr).toContain('Did you mean rock');
  });

  test('are pruned each by its own kind, and all show in the gallery', async () => {
    const cwd = configured({ looks, prune: true, gallery: true });
    await cli(['batch'], { cwd });
    expect(readFileSync(join(cwd, 'out/index.html'), 'utf8')).toMatch(/"pics\/ant\.pcx"><img[^>]*src="data:image\/png/);
    rmSync(join(cwd, 'mod/features/all.tdf'));
    expect((await cli(['batch', '--force'], { cwd })).status).toBe(0);
    expect(filesIn(cwd, 'out/wrecks')).toEqual([]);
    expect(readFileSync(join(cwd, 'out/manifest.json'), 'utf8')).not.toContain('rock');
    expect((await cli(['batch', '--look', 'pics'], { cwd })).status).toBe(0);
  });

  test("the docs' example makes pictures, buttons, walk cycles and wrecks, and checks them", async () => {
    const docs = readFileSync(projectPath('docs/config.md'), 'utf8');
    const cwd = tempFolder({ 'ta-raster.json': /One file for a whole mod.*?```json(.*?)```/s.exec(docs)[1] });
    cpSync(projectPath('sample'), join(cwd, 'mymod'), { recursive: true });
    cpSync(projectPath('sample/palettes'), join(cwd, 'totala/palettes'), { recursive: true });
    const names = ['boat', 'wreck'];
    const files = ['unitpics/boat.pcx', 'anims/boat_gadget.gaf', 'walk/boat.gif', 'wrecks/wreck.png'];
    expect(await filesOf(cwd, ...names)).toEqual(files);
    for (const file of files) {
      const [look, name] = file.split(/[/._]/);
      const { bytes } = await cli(['render', name, '--look', look, '-o', '-'], { cwd });
      expect(bytes.equals(readFileSync(join(cwd, 'build', file))), file).toBe(true);
    }
    expect((await cli(['check', ...names, '--update'], { cwd })).status).toBe(0);
    expect((await cli(['check', ...names], { cwd })).status).toBe(0);
    const goldens = ['anims/boat.png', 'unitpics/boat.png', 'walk/boat.json', 'walk/boat.png', 'wrecks/wreck.png'];
    expect(filesIn(cwd, 'golden')).toEqual(goldens);
    expect(decodePng(readFileSync(join(cwd, 'golden', goldens[0]))).width).toBe(64);
    const { subjects } = JSON.parse((await cli(['vendor', ...names, '-o', 'base', '--json'], { cwd })).stdout);
    expect(subjects.map(({ kind }) => kind)).toEqual(['unit', 'feature']);
  });
});

test('the manifest has the keys of each definition, also of a unit that failed', async () => {
  const cwd = configured({ gallery: true }, { 'mod/units/ghost.fbi': unitFile('ghost', 'none') });
  await cli(['batch'], { cwd });
  await cli(['batch', 'rock', 'ant.3do'], { cwd });
  const { results } = JSON.parse(readFileSync(join(cwd, 'out/manifest.json'), 'utf8'));
  const entry = (kind: string, name: string) => results.find((each) => each.kind === kind && each.name === name);
  expect(entry('unit', 'ghost')).toMatchObject({ status: 'error', side: 'ARM', definition: { bmcode: '1' } });
  expect([entry('feature', 'rock').definition, entry('model', 'ant').definition]).toEqual([{ object: 'cat' }, {}]);
});

test('the summary names what holds a shared scale down, and only the JSON has the unused models', async () => {
  const cwd = configured({ size: 32 }, { 'mod/objects3d/spare.3do': plate(3) });
  const { stdout, stderr } = await cli(['batch', '--json'], { cwd });
  const [{ scale, limitedBy, withoutThem }] = JSON.parse(stdout).scales;
  expect([limitedBy, withoutThem > scale]).toEqual([[{ name: 'cat', scale }], true]);
  expect(stderr).toContain(`held down by cat (${scale}). The others fit at ${withoutThem}.`);
  expect([JSON.parse(stdout).unusedModels, stderr.includes('spare')]).toEqual([['spare'], false]);
  expect((await cli(['batch', 'ant'], { cwd })).stderr).not.toMatch(/held down/);
});

test('build pictures and buttons mention a shared scale only if they have one, and the JSON always does', async () => {
  const looks = {
    portrait: { size: 16, view: 'portrait' },
    showcase: { size: 16, view: 'showcase' },
    button: { size: 16, format: 'gaf' },
    scaled: { size: 16, view: 'showcase', scale: 0.1 },
  };
  const { stdout, stderr } = await cli(['batch', 'ant', '--json'], { cwd: configured({ looks }) });
  expect(JSON.parse(stdout).scales.map(({ look }) => look)).toEqual(Object.keys(looks));
  expect(stderr.match(/(?<=fits all in look ")\w+/g)).toEqual(['portrait', 'scaled']);
});
