// What the rows work on. Each is made when a row first asks for it, from the corpus or else from the sample mod.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import type { ModelSubject } from '../../src/assets/subject.js';
import { openStore } from '../../src/host/store.js';
import { type PieceSpec, type Triple, write3do } from '../writers/3do.js';
import { writeHpi } from '../writers/hpi.js';
import { ROOT } from './builds.js';

type Files = Record<string, Uint8Array | string>;

export class Inputs {
  readonly game: string;
  /** Layers with maps and effects, from the top down to the game. */
  readonly layers: string[];
  readonly map: string;
  /** A layer with build menus. */
  readonly menus: string;
  private readonly units: ModelSubject[];
  private readonly made = new Map<string, string>();

  constructor(
    readonly scratch: string,
    private readonly build: string,
    corpus: string | undefined,
  ) {
    const layer = (name: string): string => (corpus ? resolve(corpus, name) : join(ROOT, 'sample'));
    this.game = layer('game');
    this.menus = layer('menus');
    this.layers = [...new Set([layer('maps'), layer('effects'), this.game])];
    this.map = corpus ? 'foo' : 'cove';
    const store = openStore(this.game);
    this.units = store.list({ kind: 'unit' }).map((name) => store.load(name, { kind: 'unit' }) as ModelSubject);
    store.close();
  }

  /** Gives the path of something that is made once. Its name ends in `ending`. */
  private once(key: unknown[], make: (path: string) => unknown, ending = ''): string {
    let path = this.made.get(JSON.stringify(key));
    if (path === undefined) {
      path = join(this.scratch, `input${this.made.size}${ending}`);
      this.made.set(JSON.stringify(key), path);
      make(path);
    }
    return path;
  }

  /** What a command of some build writes, given the flag that names its output. */
  output(args: string[], flag: string, { build = this.build, ending = '' } = {}): string {
    const run = (path: string): unknown =>
      execFileSync(process.execPath, [join(build, 'cli.cjs'), ...args, flag, path], {
        cwd: this.scratch,
        stdio: 'pipe',
      });
    return this.once([build, args], run, ending);
  }

  /** Copies of the game's units, named from `clone0` on, each with a unit file, a model and a script of its own. */
  mod(count: number): string {
    return this.once(['mod', count], (folder) => writeFiles(folder, this.clones(count)));
  }

  private clones(count: number): Files {
    const game = new Map(Object.entries(filesOf(this.game)).map(([path, bytes]) => [path.toLowerCase(), bytes]));
    const clones = Array.from({ length: count }, (_, serial) => {
      // A prime step takes few units from all over the list, and all of them in the end.
      const { name } = this.units[(serial * 37) % this.units.length];
      const text = String(game.get(`units/${name}.fbi`.toLowerCase())?.toString('latin1'));
      const object = /\bObjectName\s*=\s*([^;]*)/i.exec(text)?.[1];
      const definition = text.replace(/\b(UnitName|ObjectName)\s*=[^;]*/gi, `$1=clone${serial}`);
      return [
        [`units/clone${serial}.fbi`, Buffer.from(definition, 'latin1')],
        [`objects3d/clone${serial}.3do`, game.get(`objects3d/${object}.3do`.toLowerCase())],
        [`scripts/clone${serial}.cob`, game.get(`scripts/${name}.cob`.toLowerCase())],
      ];
    });
    return Object.fromEntries(clones.flat());
  }

  /** The game and that mod, packed as in an install. */
  install(count: number): string {
    return this.once(['install', count], (folder) => {
      const game = this.once(['archive'], (file) =>
        writeFileSync(file, writeHpi(filesOf(this.game), { method: 'lz77', key: 0xbf })),
      );
      writeFiles(folder, { 'mod.ufo': writeHpi(this.clones(count), { method: 'zlib', key: 0x7d }) });
      cpSync(game, join(folder, 'totala1.hpi'));
    });
  }

  /** That mod in a git repository, with one model changed since the last commit. */
  repository(count: number): string {
    return this.once(['repository', count], (folder) => {
      cpSync(this.mod(count), folder, { recursive: true });
      const author = ['-c', 'user.name=bench', '-c', 'user.email=bench@example.com', '-c', 'commit.gpgsign=false'];
      for (const args of [['init'], ['add', '.'], [...author, 'commit', '-m', 'Start']])
        execFileSync('git', args, { cwd: folder, stdio: 'pipe' });
      cpSync(join(folder, 'objects3d/clone1.3do'), join(folder, 'objects3d/clone0.3do'));
    });
  }

  /** One 3DO file. */
  model(faces: number): string {
    const [texture] = this.units[0].model.textures;
    return this.once(['model', faces], (file) => writeFileSync(file, write3do(scaledSphere(faces, texture))), '.3do');
  }

  /** A scene file with mobile units spread evenly over a part of the map. `each` adds to every unit, and `more` to the scene. */
  army(count: number, [width, height]: number[], each: object = {}, more: object = {}): string {
    const mobile = this.units.filter(({ traits }) => !traits.structure);
    const units = Array.from({ length: count }, (_, at) => ({
      name: mobile[(at * 37) % mobile.length].name,
      x: Math.round(width * ((0.5 + at * 0.754878) % 1)),
      z: Math.round(height * ((0.5 + at * 0.56984) % 1)),
      heading: Math.round(at * 137.508) % 360,
      team: at % 10,
      ...each,
    }));
    const scene = JSON.stringify({ map: this.map, mission: false, rect: [0, 0, width, height], units, ...more });
    return this.once([scene], (file) => writeFileSync(file, scene), '.json');
  }

  /** The name of the unit in the middle of an army. */
  get leader(): string {
    return (this.units.find(({ traits }) => !traits.structure) as ModelSubject).name;
  }
}

/** Every file of a game folder, by its path in the game. */
function filesOf(folder: string): Record<string, Buffer> {
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((path) =>
    statSync(join(folder, path)).isFile(),
  );
  return Object.fromEntries(paths.sort().map((path) => [path.replaceAll(sep, '/'), readFileSync(join(folder, path))]));
}

function writeFiles(folder: string, files: Files): void {
  for (const [path, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), contents);
  }
}

const FACES_A_PIECE = 250;

/** A ball covered in square scales of one size, so that ten times the faces also paint ten times the pixels. */
function scaledSphere(count: number, texture: string): PieceSpec {
  const scaleAt = (i: number): Triple[] => {
    const [longitude, latitude] = [i * 2.399963, Math.asin((2 * i + 1) / count - 1)];
    return [
      [-1, -1],
      [-1, 1],
      [1, 1],
      [1, -1],
    ].map(([east, north]) => {
      const [a, b] = [longitude + east * 0.04, latitude + north * 0.04];
      return [100 * Math.cos(a) * Math.cos(b), 100 + 100 * Math.sin(b), 100 * Math.sin(a) * Math.cos(b)];
    });
  };
  const children = Array.from({ length: count / FACES_A_PIECE }, (_, piece): PieceSpec => {
    const scales = Array.from({ length: FACES_A_PIECE }, (_, i) => scaleAt(piece * FACES_A_PIECE + i));
    const faces = scales.map((_, i) => ({ corners: [4 * i, 4 * i + 1, 4 * i + 2, 4 * i + 3], texture }));
    return { name: `part${piece}`, vertices: scales.flat(), faces };
  });
  return { name: 'ball', children };
}
