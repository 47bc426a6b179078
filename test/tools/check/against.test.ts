import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, symlinkSync, utimesSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { writeHpi } from '../../../scripts/writers/hpi.js';
import { gltfOf, imageOf } from '../../gltf/scenes.js';
import { parsed, pictureAt } from '../../support/checks.js';
import { useCli } from '../../support/cli.js';
import { tempFolder, writeFiles } from '../../support/files.js';
import { changedSample, commit, git, lfsTest, withLfs } from '../../support/repository.js';
import { plate, smallMod, stampsOf, unitFile } from '../../support/small-mod.js';

const cli = useCli();

async function review(cwd: string, ...args: string[]) {
  const run = parsed(await cli(['check', '--against', 'HEAD', '--json', '--report', tempFolder(), ...args], { cwd }));
  const differing = run.results.filter(({ status }) => status !== 'same');
  return { ...run, found: differing.map(({ status, kind, name }) => `${status} ${kind} ${name}`) };
}

test('it reports exactly the subjects that a commit affects, on any number of threads, and touches nothing', async () => {
  const cwd = changedSample();
  const before = stampsOf(cwd);
  const changes = join(tempFolder(), 'changes.png');
  const { status, found, of, results } = await review(cwd, 'mod', '--against', 'HEAD~1', '--changes', changes);
  expect([status, ...found.filter((line) => !/scene|menu/.test(line))]).toEqual([
    1,
    'changed unit boat',
    'changed unit radar',
    'obsolete unit scout',
    'new unit twin',
    'changed unit walker',
    'changed feature wreck',
  ]);
  expect([of.radar.changes, of.boat.changes]).toEqual([['objects3d/radar.3do'], ['texture steel19x4a']]);
  expect(pictureAt(changes).height).toBeGreaterThan(600);
  expect((await review(cwd, 'mod', '--against', 'HEAD~1', '--jobs', '3')).results).toEqual(results);
  expect(stampsOf(cwd)).toEqual(before);

  const some = await review(join(cwd, 'mod/units'), '..', 'scout', 'w*', '--against', 'HEAD~1', '--action', 'move');
  expect(some.found).toEqual(['obsolete unit scout', 'changed unit walker', 'changed feature wreck']);
  const models = await review(cwd, 'mod/objects3d/radar.3do', '--against', 'HEAD~1', '--allow-changes');
  expect([models.status, ...models.found]).toEqual([0, 'changed model radar']);
});

test('what is ignored or in an untracked layer is as on disk, and what is only not added yet is new', async () => {
  const cwd = commit(
    smallMod(['ant', 'bee'], { '.gitignore': '*.ufo\n*.cob\n', 'mod/units/ant.fbi': unitFile('ant', 'lent') }),
  );
  writeFiles(cwd, {
    'mod/base/objects3d/lent.3do': plate(9),
    'mod/extra.ufo': writeHpi({ 'units/cow.fbi': unitFile('cow', 'bee') }),
    'mod/units/dog.fbi': unitFile('dog', 'bee'),
  });
  const { found, of } = await review(cwd, 'mod', '--game', 'mod/base');
  expect(found).toEqual(['new unit dog']);
  expect(of.ant.message).toBe(of.cow.message);
});

test('it looks into archives, and at files that git was told not to watch or has checked out with CRLF', async () => {
  const packed = (half: number) => writeHpi({ 'units/cow.fbi': unitFile('cow'), 'objects3d/cow.3do': plate(half) });
  const text = unitFile('ant').replaceAll('; ', ';\n');
  const cwd = commit(
    smallMod(['ant'], { 'mod/a b.ufo': packed(5), 'mod/units/ant.fbi': text, 'mod/objects3d/é.3do': plate(3) }),
  );
  git(cwd, 'update-index', '--assume-unchanged', 'mod/objects3d/é.3do');
  writeFiles(cwd, {
    'mod/a b.ufo': packed(6),
    'mod/units/ant.fbi': text.replaceAll('\n', '\r\n'),
    'mod/objects3d/é.3do': plate(4),
  });
  expect((await review(cwd, 'mod')).found).toEqual(['changed unit cow', 'changed model é']);
  // The loose model is now the game's, and a review takes those of the game's subjects that the change reaches.
  expect((await review(cwd, 'mod/a b.ufo', '--game', 'mod')).found).toEqual(['changed unit cow', 'changed model é']);
});

test('what a sparse checkout leaves out has not been removed', async () => {
  const cwd = commit(smallMod(['ant', 'bee']));
  git(cwd, 'sparse-checkout', 'set', '--no-cone', '/*', '!bee.*');
  expect((await review(cwd, 'mod')).statuses).toEqual({ ant: 'same' });
});

test.skipIf(process.platform === 'win32')('links lead where they led then', async () => {
  const cwd = smallMod(['ant', 'bee', 'cat'], { 'art/a.3do': plate(3), 'art/b.3do': plate(7) });
  const link = (path: string, target: string) => {
    rmSync(join(cwd, path), { force: true });
    symlinkSync(target, join(cwd, path));
  };
  link('mod/objects3d/ant.3do', '../../art/a.3do');
  link('mod/objects3d/cat.3do', join(tempFolder({ 'c.3do': plate(5) }), 'c.3do'));
  link('mod/objects3d/loop', '..');
  link('mod/objects3d/self', 'self');
  link('alias', 'mod');
  commit(cwd);
  link('mod/objects3d/ant.3do', '../../art/b.3do');
  const { found, json } = await review(cwd, 'alias');
  expect([found, json.notes]).toEqual([['changed unit ant'], undefined]);
});

test("a submodule is read at the revision's commit", async () => {
  const art = commit(tempFolder({ 'objects3d/lent.3do': plate(3) }));
  const cwd = commit(smallMod(['ant', 'bee'], { 'mod/units/ant.fbi': unitFile('ant', 'lent') }));
  git(cwd, 'submodule', 'add', '--quiet', art, 'base');
  commit(cwd);
  writeFiles(cwd, { 'base/objects3d/lent.3do': plate(5) });
  commit(join(cwd, 'base'));
  expect((await review(cwd, 'mod', '--game', 'base')).found).toEqual(['changed unit ant']);
  expect((await review(cwd, 'base')).found).toEqual(['changed model lent']);

  rmSync(join(cwd, 'base'), { recursive: true });
  writeFiles(cwd, { 'base/objects3d/lent.3do': plate(6) });
  commit(join(cwd, 'base'));
  expect(await review(cwd, 'mod', '--game', 'base')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('git fetch origin'),
  });
});

test('the old side goes through the filters that git would run', async () => {
  const cwd = smallMod(['ant', 'bee'], { '.gitattributes': '*.3do filter=packed\n' });
  git(cwd, 'init', '--quiet');
  git(cwd, 'config', 'filter.packed.clean', 'gzip -n');
  git(cwd, 'config', 'filter.packed.smudge', 'gzip -d');
  writeFiles(commit(cwd), { 'mod/objects3d/bee.3do': plate(3) });
  utimesSync(join(cwd, 'mod/objects3d/ant.3do'), 1, 1);
  const { found, of } = await review(cwd, 'mod');
  expect([found, of.bee.pixels > 0]).toEqual([['changed unit bee'], true]);
});

lfsTest('a file in Git LFS is compared, and one that cannot be had stops the run', async () => {
  const cwd = commit(withLfs(smallMod(['ant', 'bee'])));
  writeFiles(cwd, { 'mod/objects3d/bee.3do': plate(3) });
  const { found, of } = await review(cwd, 'mod');
  expect([found, of.bee.pixels > 0]).toEqual([['changed unit bee'], true]);
  rmSync(join(cwd, '.git/lfs/objects'), { recursive: true });
  expect(await review(cwd, 'mod')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/git lfs fetch origin \w+/),
  });
});

test('it compares with the point where the branches parted, unless two dots ask for the other end', async () => {
  const cwd = commit(smallMod(['ant', 'bee']));
  git(cwd, 'branch', 'topic');
  writeFiles(cwd, { 'mod/objects3d/ant.3do': plate(9) });
  git(commit(cwd), 'switch', '--quiet', 'topic');
  writeFiles(cwd, { 'mod/objects3d/bee.3do': plate(3) });
  const against = async (name: string) => (await review(cwd, 'mod', '--against', name)).found;
  for (const name of ['main', 'main...']) expect(await against(name)).toEqual(['changed unit bee']);
  expect(await against('main..')).toEqual(['changed unit ant', 'changed unit bee']);
  git(commit(cwd), 'merge', '--no-commit', 'main');
  expect(await against('main')).toEqual(['changed unit bee']);
});

test("git's cure for another user's repository is passed on", async () => {
  const env = { GIT_TEST_ASSUME_DIFFERENT_OWNER: '1', GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1' };
  const run = await cli(['check', 'mod', '--against', 'HEAD'], { cwd: commit(smallMod()), env });
  expect(run).toMatchObject({ status: 2, stderr: expect.stringMatching(/another user.*--add safe\.directory /) });
});

test('the temporary folder is removed, and no message names it', async () => {
  const cwd = commit(smallMod(['ant', 'bee'], { 'mod/objects3d/bee.3do': 'cut' }));
  writeFiles(cwd, { 'mod/objects3d/bee.3do': plate(3) });
  const TMPDIR = tempFolder();
  // From version 22.8, Node keeps its compile cache in the same folder.
  const env = { TMPDIR, NODE_DISABLE_COMPILE_CACHE: '1' };
  const { stdout } = await cli(['check', 'mod', '--against', 'HEAD'], { cwd, env, ownProcess: true });
  expect(stdout).toContain(`At HEAD: ${join('mod', 'objects3d', 'bee.3do')}`);
  expect(readdirSync(TMPDIR)).toEqual([]);
});

test("a mod that has moved is found by the old config file, and drawn in today's looks", async () => {
  const config = (more: object) => ({ 'ta-raster.json': JSON.stringify({ golden: 'golden', update: true, ...more }) });
  const cwd = commit(smallMod(['ant', 'bee'], config({ source: 'mod' })));
  mkdirSync(join(cwd, 'src'));
  renameSync(join(cwd, 'mod'), join(cwd, 'src/mod'));
  writeFiles(cwd, { ...config({ source: 'src/mod', zoom: 2 }), 'src/mod/objects3d/bee.3do': plate(3) });
  git(cwd, 'add', '--all');
  const { found, json } = await review(cwd);
  expect([found, json.notes]).toEqual([['changed unit bee'], [expect.stringContaining('ta-raster.json has changed')]]);
  expect((await review(cwd, 'src/mod', '--no-config')).found).toEqual(['new unit ant', 'new unit bee']);
});

test("each kind is drawn in its own looks, or else in the units'", async () => {
  const looks = { walk: { action: 'move' }, wrecks: { kind: 'feature', heading: 90 } };
  const files = { 'mod/features/a.tdf': '[heap]{ object=bee; }', 'mod/objects3d/spare.3do': plate(2) };
  const cwd = commit(
    smallMod(['ant', 'bee'], { ...files, 'ta-raster.json': JSON.stringify({ source: 'mod', looks }) }),
  );
  expect(Object.keys((await review(cwd)).of)).toEqual(['walk/ant', 'walk/bee', 'wrecks/heap', 'walk/spare']);
  expect(Object.keys((await review(cwd, '--kind', 'unit', '--shard', '2/2')).of)).toEqual(['walk/bee']);
});

test('only faults that are new fail a review that allows changes', async () => {
  const old = { 'mod/units/cow.fbi': unitFile('cow'), 'mod/objects3d/ant.3do': plate(4, { texture: 'gone' }) };
  const cwd = commit(smallMod(['ant', 'bee'], old));
  const statusAfter = async (files) => {
    writeFiles(cwd, files);
    return (await review(cwd, 'mod', '--allow-changes', ...(files.strict ? ['--strict'] : []))).status;
  };
  expect(await statusAfter({ strict: 'yes', 'mod/objects3d/ant.3do': plate(5, { texture: 'gone' }) })).toBe(0);
  expect(await statusAfter({ strict: 'yes', 'mod/objects3d/ant.3do': plate(5, { texture: 'typo' }) })).toBe(1);
  expect(await statusAfter({ 'mod/objects3d/bee.3do': 'cut' })).toBe(1);
});

test('a unit that is lost with a damaged file has not been removed', async () => {
  const cwd = commit(
    smallMod(['ant', 'bee'], { 'mod/cow.ufo': writeHpi({ 'units/cow.fbi': unitFile('cow', 'ant') }) }),
  );
  writeFiles(cwd, { 'mod/units/bee.fbi': '', 'mod/cow.ufo': 'HAPI' });
  const { status, found, of } = await review(cwd, 'mod', '--allow-changes');
  expect([status, found]).toEqual([1, ['error unit bee', 'error unit cow', 'skipped undefined cow.ufo']]);
  expect(of.cow.message).toMatch(/cow\.ufo, .*bee\.fbi, which is empty or cannot be read/);
});

test('a new unit may borrow its model from a game that is not here', async () => {
  const cwd = commit(smallMod(['ant']));
  writeFiles(cwd, { 'mod/units/cow.fbi': unitFile('cow'), 'off.json': '{"rules":{"missing-model":"off"}}' });
  expect((await review(cwd, 'mod')).found).toEqual(['error unit cow']);
  expect((await review(cwd, 'mod', '--config', 'off.json')).found).toEqual(['skipped unit cow']);
  rmSync(join(cwd, 'mod/palettes'), { recursive: true });
  expect((await review(cwd, 'mod', 'cow')).found).toEqual(['skipped unit cow']);
});

test('files that are only touched are read in place, and not fetched from git', async () => {
  const cwd = commit(smallMod(['ant']));
  const id = git(cwd, 'rev-parse', 'HEAD:mod/objects3d/ant.3do');
  rmSync(join(cwd, '.git/objects', id.slice(0, 2), id.slice(2)));
  utimesSync(join(cwd, 'mod/objects3d/ant.3do'), 1, 1);
  expect(await review(cwd, 'mod')).toMatchObject({ status: 0, found: [] });
});

test("a new unit does not make the palette's old warning new, and a commit is named in short", async () => {
  const cwd = smallMod(['ant']);
  rmSync(join(cwd, 'mod/palettes'), { recursive: true });
  const id = git(commit(cwd), 'rev-parse', 'HEAD');
  writeFiles(cwd, {
    'mod/units/cow.fbi': unitFile('cow', 'ant'),
    'mod/scripts/cow.cob': readFileSync(join(cwd, 'mod/scripts/ant.cob')),
  });
  const { of } = await review(cwd, 'mod', '--against', id);
  expect(of.cow).toMatchObject({ warnings: [], message: `This unit has been added since ${id.slice(0, 7)}.` });
});

test('a glTF source is imported as it was, with the texture that it had', async () => {
  const gltf = gltfOf({ image: imageOf(8, 8, () => [0, 0, 0]), json: { images: [{ uri: 'skin.png' }] } });
  const cwd = commit(smallMod(['ant'], { 'a.gltf': gltf, 'skin.png': imageOf(8, 8, () => [0, 0, 255]) }));
  writeFiles(cwd, { 'skin.png': imageOf(8, 8, () => [255, 250, 0]) });
  expect((await review(cwd, 'a.gltf', '--game', 'mod')).found).toEqual(['changed model a']);
});

test('a Spring mod lacks no game, and a source that is new is said to be', async () => {
  const cwd = commit(smallMod(['ant']));
  git(cwd, 'mv', 'mod', 'moved');
  rmSync(join(cwd, 'moved/palettes'), { recursive: true });
  const { json } = await review(cwd, 'moved', '--engine', 'spring');
  expect(json.notes).toEqual(['moved did not exist at HEAD, so all of it is new.']);
});

test('a shallow clone is told what to fetch, and that is enough', async () => {
  const origin = commit(smallMod(['ant']));
  git(origin, 'switch', '--quiet', '--create', 'topic');
  writeFiles(origin, { 'mod/objects3d/ant.3do': plate(9) });
  commit(origin);
  for (const revision of ['origin/main', 'HEAD~1']) {
    const cwd = tempFolder();
    git(cwd, 'clone', '--quiet', '--depth=1', pathToFileURL(origin).href, '.');
    const { status, stderr } = await review(cwd, 'mod', '--against', revision);
    expect(status).toBe(2);
    git(cwd, ...(/shallow clone. Run "git (.+?)"/.exec(stderr)?.[1].split(' ') ?? []));
    expect((await review(cwd, 'mod', '--against', revision)).found).toEqual(['changed unit ant']);
  }
});

test.each([
  [['mod', '--against=-h'], /no such commit/],
  [['mod', '--against', 'HEAD..HEAD'], /Name one branch/],
  [['mod', '--against', 'HEAD:mod'], /no such commit/],
  [['other'], /git does not track other/],
  [['mod', 'nobody'], /is named "nobody"/],
  [['mod', '--update'], /cannot go with --update/],
  [['mod', '--changes', 'mod/objects3d/ant.3do'], /name of a PNG/],
])('%j cannot run', async (args, message) => {
  const cwd = commit(smallMod(['ant']));
  writeFiles(cwd, { 'other/a.3do': readFileSync(join(cwd, 'mod/objects3d/ant.3do')) });
  expect(await review(cwd, ...args)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
});

test('outside a repository it says so', async () => {
  expect((await review(smallMod(['ant']), 'mod')).stderr).toContain('needs mod to be in a git repository');
});
