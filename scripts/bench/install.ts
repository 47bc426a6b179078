import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeHpi } from '../writers/hpi.js';
import { type Bench, inMb, printHeading } from './bench.js';
import { printRuns, type Run, runBoth } from './child.js';
import { filesOf, unitCloner } from './generated.js';

const ARCHIVES = 30;
const FILES = 8000;
const BYTES = 500e6;
const UNITS_AN_ARCHIVE = 10;
const ROUNDS = 7;

/** Draws one unit from a folder, and from the same game packed into an install of the real one's size. */
export function benchInstall(bench: Bench): void {
  const install = join(bench.scratch, 'install');
  const bytes = writeInstall(install, filesOf(bench.game));
  const { openAssets, render, compare } = bench.builds[1].library;
  const [loose, packed] = [openAssets(bench.game), openAssets(install)];
  const name = loose.list().find((unit) => unit === 'armsolar') ?? loose.list()[0];
  const { same } = compare(render(loose.load(name)), render(packed.load(name)));
  loose.close();
  packed.close();
  if (!same) throw new Error('The install gave another picture.');

  const renderFrom = (source: string): Run[] => runBoth(bench, ROUNDS, ['render', source, name, '-o', 'unit.png']);
  printHeading(`render ${name}, the whole process`);
  printRuns('from a folder', renderFrom(bench.game));
  printRuns(`from ${ARCHIVES} archives, ${FILES} files, ${inMb(bytes / 1e6)}`, renderFrom(install));
}

/** The game goes into the archive that is searched last. The others hold more units, and maps and sounds for bulk. */
function writeInstall(folder: string, game: Record<string, Uint8Array>): number {
  const others = ARCHIVES - 1;
  const clone = unitCloner(game);
  const fillers = FILES - Object.keys(game).length - others * UNITS_AN_ARCHIVE * 3;
  const filler = new Uint8Array(Math.round(BYTES / fillers));
  let bytes = 0;
  function save(name: string, archive: Uint8Array): void {
    writeFileSync(join(folder, name), archive);
    bytes += archive.length;
  }

  mkdirSync(folder);
  save('totala1.hpi', writeHpi(game, { method: 'lz77', key: 0xbf }));
  for (let archive = 0; archive < others; archive++) {
    const files: Record<string, Uint8Array | string> = {};
    for (let i = 0; i < UNITS_AN_ARCHIVE; i++) Object.assign(files, clone(archive * UNITS_AN_ARCHIVE + i));
    const methods = Object.fromEntries(Object.keys(files).map((path) => [path, 'zlib' as const]));
    for (let i = archive; i < fillers; i += others) files[i % 2 ? `maps/map${i}.tnt` : `sounds/sound${i}.wav`] = filler;
    save(
      `pack${archive}.${['ccx', 'ufo', 'hpi'][archive % 3]}`,
      writeHpi(files, { method: 'stored', methods, key: 0x7d }),
    );
  }
  return bytes;
}
