// Every command that writes is run over files that are not its to replace, in each of its outputs.
import { cpSync, lstatSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';
import { deflateSync, inflateSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { useCli } from '../support/cli.js';
import { COMMANDS } from '../support/cli-in-process.js';
import { projectPath, tempFolder, writeFiles } from '../support/files.js';
import { chunksIn, pngFromChunks } from '../support/pictures.js';
import { commit } from '../support/repository.js';
import { filesIn } from '../support/small-mod.js';

const cli = useCli();

const SHOTS = ['render mod tank --background #305020 -o a/tank.png', 'render mod tank --team 1 -o b/tank.png'];
const GOLDEN = ['check mod tank --golden golden --update --team 1'];

/** Each command, after those that make its inputs. */
const WRITERS: [string, ...string[]][] = [
  ['demo'],
  ['render mod tank -o out/a.png'],
  ['render mod tank -o out/a.pcx'],
  ['render mod tank -o out/a.gif --directions 2'],
  ['render mod tank -o out/a.png --directions 2'],
  ['render mod tank -o out/a.png --directions 2 --sheet'],
  ['render mod cove -o out/a.png --rect 0,0,4100,2100'],
  ['batch mod tank -o out --gallery'],
  ['batch mod boat -o out --format gaf'],
  ['check mod tank --golden out --update --directions 2 --sheet'],
  ['check mod tank --golden golden --junit out/results.xml --report out/report', ...GOLDEN],
  ['check mod tank --against HEAD --changes out/changes.png --report out/report'],
  ['diff a/tank.png b/tank.png -o out/diff.png', ...SHOTS],
  ['diff a b -o out/diff.html', ...SHOTS],
  ['diff a b -o out', ...SHOTS],
  ['match mod tank --screenshot a/tank.png --near 30,40 --radius 0 --heading 180 -o out/overlay.png', ...SHOTS],
  ['conform --export out'],
  ['conform --actual a --junit out/results.xml --report out/report', 'render mod tank -o a/projection.png'],
  ['vendor mod/objects3d/tank.3do --game game -o out'],
  ['export mod rock -o out/rock.glb'],
  ['export mod rock -o out/rock.gltf'],
  ['import tank.glb -o out --palette mod/palettes/PALETTE.PAL --allow-missing', 'export mod tank --no-script'],
  ['lint mod tank --baseline out/known.json --update'],
];

/** These write files of many types in one way, and the demo's gallery is a batch's. */
const SLOW = /^(demo|conform --export)/;

test('every command that writes is listed', () => {
  const listed = new Set(WRITERS.map(([line]) => line.split(' ')[0]));
  expect(COMMANDS.filter((name) => !listed.has(name))).toEqual(['inspect', 'serve']);
});

/** What a person's edit leaves: all of our marks, and other content. */
function retouched(path: string, bytes: Buffer) {
  if (extname(path) === '.png') {
    const chunks = chunksIn(bytes);
    const rows = inflateSync(Buffer.concat(chunks.filter(([type]) => type === 'IDAT').map(([, data]) => data)));
    rows[rows.length - 1] ^= 0x40;
    const first = chunks.findIndex(([type]) => type === 'IDAT');
    chunks[first][1] = deflateSync(rows);
    return Buffer.from(pngFromChunks(chunks.filter(([type], at) => type !== 'IDAT' || at === first)));
  }
  if (bytes.includes(0)) return Buffer.from(bytes.map((byte, at) => (at === bytes.length >> 1 ? byte ^ 1 : byte)));
  return Buffer.from(/^\{/.test(String(bytes)) ? String(bytes).replace('{', '{"note":"mine",') : `${bytes}mine\n`);
}

function project(command: string) {
  const cwd = tempFolder();
  cpSync(projectPath('sample'), join(cwd, 'mod'), { recursive: true });
  if (command.includes('--game')) cpSync(projectPath('sample'), join(cwd, 'game'), { recursive: true });
  if (command.includes('--against')) {
    commit(cwd);
    cpSync(join(cwd, 'mod/objects3d/wreck.3do'), join(cwd, 'mod/objects3d/tank.3do'));
  }
  return cwd;
}

test.skipIf(process.platform === 'win32').for(WRITERS)(
  '%s loses no foreign, retouched or linked file',
  { timeout: 120_000 },
  async ([command, ...preparations]) => {
    const cwd = project(command);
    const run = (line: string) => cli(line.split(' '), { cwd });
    for (const line of preparations) expect((await run(line)).status).toBe(0);
    const inputs = filesIn(cwd);
    const first = await run(command);
    const written = filesIn(cwd).filter((path) => !inputs.includes(path));
    expect(written, first.stderr).not.toEqual([]);
    const ours = Object.fromEntries(written.map((path) => [path, readFileSync(join(cwd, path))]));
    const document = Buffer.from('My only copy.\n');

    async function runOver(path: string, place: (file: string) => void, flags = '') {
      rmSync(join(cwd, path), { force: true });
      place(join(cwd, path));
      const { status, stderr } = await run(command + flags);
      expect(stderr, path).not.toContain('bug in ta-raster');
      // A report's pictures step around what is in their way, and the demo's mod is there to be edited.
      const mayPass = flags || /\.(actual|expected|diff)\.png$|demo\/mod\/|\.gitignore/.test(path);
      if (!mayPass) expect([status > 0, stderr]).toEqual([true, expect.stringContaining(basename(path))]);
    }

    // One file of each type stands for the others, which the same code writes.
    const samples = [...new Map(written.map((each) => [extname(each), each])).values()];
    for (const path of samples.filter((each) => !SLOW.test(command) || each.endsWith('.3do'))) {
      for (const mine of [document, retouched(path, ours[path])]) {
        await runOver(path, () => writeFiles(cwd, { [path]: mine }));
        expect(readFileSync(join(cwd, path)).equals(mine), path).toBe(true);
      }
      const outside = join(cwd, 'documents', `letter${extname(path)}`);
      for (const flags of ['', ' --force']) {
        writeFiles(dirname(outside), { [`letter${extname(path)}`]: document });
        await runOver(path, (file) => symlinkSync(outside, file), flags);
        expect(readFileSync(outside).equals(document), path).toBe(true);
        if (!flags) expect(lstatSync(join(cwd, path)).isSymbolicLink(), path).toBe(true);
      }
      rmSync(join(cwd, path), { force: true });
      writeFiles(cwd, { [path]: ours[path] });
    }
  },
);
