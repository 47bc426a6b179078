// The docs' examples are run as they are written, by a shell. The sample stands in for the user's game and mod.
import { spawnSync } from 'node:child_process';
import { chmodSync, cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { encodePcx } from '../src/formats/pcx.js';
import { useCli } from './support/cli.js';
import { projectPath, tempFolder, writeFiles } from './support/files.js';
import { sketch, testPalette } from './support/pictures.js';
import { commit } from './support/repository.js';
import { filesIn } from './support/small-mod.js';

const cli = useCli();
const posixTest = test.skipIf(process.platform === 'win32');
const SLOW = { timeout: 300_000 };

const PAGES = [
  'README.md',
  ...readdirSync(projectPath('docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
];
const read = (page: string) => readFileSync(projectPath(page), 'utf8');

const blocksIn = (text: string, ...languages: string[]) =>
  [...text.matchAll(/^```(\w*)\n(.*?)^```$/gms)].flatMap(([, language, code]) =>
    languages.includes(language) ? code : [],
  );

/** A server never ends, a line with <words> is a pattern, and a screenshot or `mine` of the real game is not to be had. */
const CANNOT_RUN = /ta-raster serve|<\w+>|^cd ta-raster$|totala .*(--screenshot|--actual)/;

const commandsIn = (text: string) =>
  blocksIn(text, 'sh', '')
    .flatMap((code) => code.replaceAll('\\\n', '').split('\n'))
    .map((line) => line.replace(/^npx /, ''))
    .filter((line) => /^(ta-raster|cp|cd) /.test(line) && !CANNOT_RUN.test(line));

/** The docs' names for what the game has, and the sample's likenesses. */
const UNITS = {
  armcom: 'walker',
  armpw: 'walker',
  armsolar: 'solar',
  armcv: 'tank',
  armvp: 'factory',
  armlab: 'factory',
};

const UNIT_PICTURE = encodePcx(sketch(Array(96).fill('2'.repeat(96))), testPalette());

/** Makes the glTF files that an example takes to be there. */
const exportsFor = (example: string) =>
  [...new Set(example.match(/"[\w ]+\.glb"|\w+\.glb/g))].map(
    (file) => `ta-raster export totala armcom --no-script -o ${file}`,
  );

/** A repository with `totala`, and with `mymod`, which takes its palette and textures from that. */
function desk() {
  const cwd = tempFolder();
  const copy = (from: string, to: string) => cpSync(projectPath('sample', from), join(cwd, to), { recursive: true });
  for (const folder of ['totala', 'ta-raster-demo/mod']) copy('.', folder);
  for (const ending of ['tnt', 'ota']) copy(`maps/cove.${ending}`, `totala/maps/the pass.${ending}`);
  for (const [name, likeness] of Object.entries(UNITS)) {
    const definition = read(`sample/units/${likeness}.fbi`).replace(/(UnitName|ObjectName)=\w+/gi, `$1=${name}`);
    for (const source of ['totala', 'mymod']) {
      writeFiles(cwd, { [`${source}/units/${name}.fbi`]: definition });
      writeFiles(cwd, { [`${source}/unitpics/${name}.pcx`]: UNIT_PICTURE });
      copy(`scripts/${likeness}.cob`, `${source}/scripts/${name}.cob`);
      copy(`objects3d/${likeness}.3do`, `${source}/objects3d/${name}.3do`);
    }
  }
  for (const path of ['features/features.tdf', ...['wreck', 'rock', 'crystal'].map((name) => `objects3d/${name}.3do`)])
    copy(path, `mymod/${path}`);
  return commit(cwd);
}

/** Gives the function that runs lines in turn. A line that is meant to fail says so, as in `# status 1`. */
function shellIn(start: string) {
  const bin = tempFolder({
    'ta-raster': `#!/bin/sh\nexec "${process.execPath}" "${join(cli.folder(), 'cli.cjs')}" "$@"\n`,
  });
  chmodSync(join(bin, 'ta-raster'), 0o755);
  const env = { PATH: bin + delimiter + process.env.PATH };
  let cwd = start;
  return (...lines: string[]) => {
    for (const line of lines) {
      const { status, stdout, stderr } = spawnSync('sh', ['-c', line], { cwd, env, encoding: 'utf8' });
      expect.soft(status, `${line}\n${stdout}${stderr}`).toBe(Number(/# .*status (\d)/.exec(line)?.[1] ?? 0));
      if (line.startsWith('cd ')) cwd = join(cwd, line.slice('cd '.length));
    }
  };
}

/** The sections of the page on CI whose commands are for the top of a mod's own repository. */
const IN_THE_MOD = /^ta-raster .*(\.\.\/totala|--game base)|geometry\.pal/m;
const sectionsOf = (page: string) => read(page).split(/^(?=## )/m);
const isRecipe = (section: string) => IN_THE_MOD.test(commandsIn(section).join('\n'));
const examplesOn = (page: string) =>
  sectionsOf(page).flatMap((section) => (isRecipe(section) ? [] : commandsIn(section)));

posixTest.for(PAGES.filter((page) => examplesOn(page).length > 0))('the commands of %s', SLOW, (page) => {
  shellIn(desk())(...exportsFor(examplesOn(page).join('\n')), ...examplesOn(page));
});

describe("in a mod's repository", () => {
  function follow(heading: string) {
    const section = sectionsOf('docs/ci.md').find((each) => each.startsWith(`## ${heading}\n`));
    const cwd = join(desk(), 'mymod');
    const [[config], [ignored = '']] = [blocksIn(section, 'json'), blocksIn(section, 'gitignore')];
    writeFiles(cwd, { '.gitignore': ignored, ...(config && { 'ta-raster.json': config }) });
    return { cwd, run: shellIn(cwd), commands: commandsIn(section) };
  }
  const CHANGE = 'cp objects3d/armcv.3do objects3d/armpw.3do';

  posixTest('the recipe for no game passes in a fresh clone, and sees a changed model', SLOW, () => {
    const { cwd, run, commands } = follow('With no game');
    rmSync(join(cwd, '../totala'), { recursive: true });
    run(...commands);
    expect(filesIn(cwd, 'golden')).toEqual(expect.arrayContaining(['units/armpw.png', 'wrecks/wreck.png']));
    commit(cwd);
    run('git clone --quiet . ../clone', 'cd ../clone', 'ta-raster check --strict', 'ta-raster lint --strict');
    run(CHANGE, 'ta-raster check --strict # status 1', 'ta-raster check --against HEAD # status 1');
    run('ta-raster check --against HEAD --allow-changes');
  });

  posixTest('the recipe with a vendored base passes without the game, and remakes unit pictures', SLOW, () => {
    const { cwd, run, commands } = follow('With a vendored base');
    run(...commands);
    rmSync(join(cwd, '../totala'), { recursive: true });
    run(
      'ta-raster check --strict',
      ...PAGES.flatMap((page) => commandsIn(read(page))).filter((line) => line.includes('--game base')),
    );
    run(CHANGE, 'ta-raster check --strict # status 1');
  });

  posixTest('a review finds a changed model', SLOW, () => {
    const { cwd, run, commands } = follow('Reviewing a change');
    run(CHANGE, ...commands.map((line) => `${line} # status 1`));
    expect(existsSync(join(cwd, 'changes.png'))).toBe(true);
  });
});

const programs = PAGES.flatMap((page) => blocksIn(read(page), 'js').map((code) => [page, code])).filter(([, code]) =>
  code.startsWith('import '),
);

posixTest.for(programs)('a program of %s runs', SLOW, ([page, code]) => {
  const cwd = desk();
  const installed = join(cwd, 'node_modules/ta-raster');
  mkdirSync(installed, { recursive: true });
  cpSync(projectPath('package.json'), join(installed, 'package.json'));
  symlinkSync(cli.folder(), join(installed, 'dist'));
  writeFiles(cwd, { 'example.mjs': code });
  const makesItsInput = (line: string) => code.includes(`'${/ -o (\S+)/.exec(line)?.[1]}/`);
  shellIn(cwd)(...exportsFor(code), ...examplesOn(page).filter(makesItsInput), `"${process.execPath}" example.mjs`);
});
