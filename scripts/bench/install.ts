import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeHpi } from '../writers/hpi.js';
import { type Bench, median, printRow, verdict } from './bench.js';
import { type Run, runCli } from './child.js';
import { filesOf, unitCloner } from './generated.js';

const ARCHIVES = 30;
const FILES = 8000;
const BYTES = 500e6;
const UNITS_AN_ARCHIVE = 10;
const ROUNDS = 9;

/** Draws one unit from a folder, and from the same game packed into an install of the real one's size. */
export function benchInstall(bench: Bench): void {
  const install = join(bench.scratch, 'install');
  const bytes = writeInstall(install, filesOf(bench.game));
  const assets = bench.store.openAssets(bench.game);
  const name = assets.list().find((unit) => unit === 'armsolar') ?? assets.list()[0];
  assets.close();

  const rounds = Array.from({ length: ROUNDS }, () => [
    runCli(bench, 'render', bench.game, name, '-o', 'loose.png'),
    runCli(bench, 'render', install, name, '-o', 'packed.png'),
  ]);
  const [loose, packed] = [0, 1].map(
    (side): Run => ({
      milliseconds: median(rounds.map((round) => round[side].milliseconds)),
      megabytes: Math.max(...rounds.map((round) => round[side].megabytes)),
    }),
  );
  const picture = (file: string): Buffer => readFileSync(join(bench.scratch, file));
  if (!picture('loose.png').equals(picture('packed.png'))) throw new Error('The install gave another picture.');

  const ratio = packed.milliseconds / loose.milliseconds;
  const cells = (run: Run): string[] => [`${Math.round(run.milliseconds)} ms`, `${Math.round(run.megabytes)} MB`];
  console.log(`\nrender ${name}, the whole process, median of ${ROUNDS}`);
  printRow('from a folder', ...cells(loose));
  printRow(
    `from ${ARCHIVES} archives, ${FILES} files, ${Math.round(bytes / 1e6)} MB`,
    ...cells(packed),
    verdict('150 MB', packed.megabytes < 150),
  );
  printRow('ratio', ratio.toFixed(2), '', verdict('2', ratio < 2));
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
