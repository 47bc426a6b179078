import { existsSync } from 'node:fs';
import { posePathInLayers, posePathOnDisk } from '../assets/poses.js';
import type { SubjectName } from '../assets/select.js';
import type { AssetStore } from '../assets/store.js';
import { orNothing, usageError } from '../diagnostics/error.js';
import { readScene } from '../formats/scene.js';
import type { FullLook } from '../look/look.js';
import { filesOfLook } from '../look/options.js';
import { readIfPresent } from './io.js';
import { isSamePlace, isWithin, placeKey, realPath } from './places.js';

/** What no command writes, and so is the mod's or the game's wherever it lies in a layer. Buttons are written. */
const GAME_DATA = /\.(3do|fbi|tdf|cob|(?<!_gadget\.)gaf|tnt|ota|pal|shd|alp|hpi|ufo|ccx|gp3|sdz)$/i;

export type Pictured = Partial<SubjectName> & { look: FullLook; draw?: SubjectName };

/** The files that a run reads, and therefore may neither replace nor remove. */
export class Inputs {
  /** Those that options name: the config file, the palette, scenes with their poses, backgrounds and the like. */
  readonly named: string[];
  /** The names of the scenes that are drawn from the layers. */
  private readonly scenes: Set<string>;
  private byPlace: Map<string, string> | undefined;

  constructor(
    private readonly store: AssetStore,
    jobs: Pictured[],
    others: (string | undefined)[],
  ) {
    const files = new Set([...new Set(jobs.map(({ look }) => look))].flatMap(filesOfLook));
    const palette = store.palette.origin === 'option' ? store.palette.file?.shown : undefined;
    const scenes = jobs.map((job) => job.draw ?? job).filter(({ kind }) => kind === 'scene');
    const onDisk = [...new Set(scenes.flatMap(({ path }) => path ?? []))];
    const poses = onDisk.flatMap((path) =>
      posesOf(() => readIfPresent(path), path).map((pose) => posePathOnDisk(pose, path)),
    );
    this.scenes = new Set(scenes.flatMap(({ name, path }) => (path === undefined && name) || []));
    this.named = [palette, ...files, ...onDisk, ...poses, ...others].filter((file) => file !== undefined);
  }

  /** The input to which a path leads, by whatever links or letter case. */
  at(path: string): string | undefined {
    if (!existsSync(path)) return undefined;
    this.byPlace ??= new Map([...this.ofLayers(), ...this.named].map((file) => [placeKey(file), file]));
    const known = this.byPlace.get(placeKey(path));
    if (known !== undefined || !GAME_DATA.test(realPath(path))) return known;
    return this.store.diskPaths.some((layer) => isWithin(path, layer)) ? path : undefined;
  }

  /** Throws if one of the outputs is an input. */
  refuse(outputs: string[]): void {
    refuseOverwriting(outputs, (output) => this.at(output));
  }

  /** The archives, a glTF source's files, and the loose files that their names do not give away, such as PNG textures. */
  private ofLayers(): string[] {
    const { store } = this;
    const scenes = store.files.list('scenes', 'json', { subfolders: true });
    const poses = [...this.scenes]
      .flatMap((name) => store.files.find(`scenes/${name}.json`) ?? [])
      .flatMap((scene) => posesOf(() => scene.read(), scene.shown))
      .flatMap((pose) => store.files.find(posePathInLayers(pose)) ?? []);
    const files = [
      ...store.textures.files(),
      ...store.files.list('palettes', 'pcx'),
      ...scenes,
      ...poses,
      ...store.filesNeeded([]),
    ];
    return [
      ...store.diskPaths,
      ...store.layers.flatMap(({ mounts }) => mounts.map(({ name }) => name)),
      ...files.filter(({ mount }) => mount.format === 'folder').map(({ shown }) => shown),
    ];
  }
}

/** The paths of a scene's pose files, as it writes them. A scene that cannot be read is reported when it is drawn. */
function posesOf(read: () => Uint8Array | undefined, file: string): string[] {
  const bytes = orNothing(read);
  const units = (bytes && orNothing(() => readScene(bytes, file).units)) ?? [];
  return [...new Set(units.flatMap(({ pose }) => (typeof pose === 'string' ? pose : [])))];
}

/** Throws if one of the outputs is an input, given as a list or as the function that finds it. */
export function refuseOverwriting(
  outputs: string[],
  inputs: string[] | ((output: string) => string | undefined),
): void {
  for (const output of outputs) {
    const input = Array.isArray(inputs) ? inputs.find((each) => isSamePlace(each, output)) : inputs(output);
    if (input === undefined) continue;
    const what = input === output ? `${output} is` : `${output} leads to ${input}, which is`;
    throw usageError(`${what} an input of this run, so it cannot be overwritten. Write elsewhere.`);
  }
}
