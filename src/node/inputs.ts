import { existsSync } from 'node:fs';
import type { AssetStore } from '../assets/store.js';
import { usageError } from '../diagnostics/error.js';
import type { FullLook } from '../render/look.js';
import { filesOfLook } from '../render/options.js';
import { isWithin, placeKey, realPath } from './places.js';

/** What no command writes, and so is the mod's or the game's wherever it lies in a layer. Buttons are written. */
const GAME_DATA = /\.(3do|fbi|tdf|cob|(?<!_gadget\.)gaf|tnt|ota|pal|shd|alp|hpi|ufo|ccx|gp3|sdz)$/i;

/** The files that a run reads, and therefore may neither replace nor remove. */
export class Inputs {
  /** Those that options name: the config file, the palette, scenes, backgrounds and the like. */
  readonly named: string[];
  private byPlace: Map<string, string> | undefined;

  constructor(
    private readonly store: AssetStore,
    jobs: { look: FullLook; path?: string }[],
    others: (string | undefined)[],
  ) {
    const files = new Set([...new Set(jobs.map(({ look }) => look))].flatMap(filesOfLook));
    const palette = store.palette.origin === 'option' ? store.palette.file?.shown : undefined;
    this.named = [palette, ...files, ...jobs.map(({ path }) => path), ...others].filter((file) => file !== undefined);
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
    for (const output of outputs) {
      const input = this.at(output);
      if (input === undefined) continue;
      const what = input === output ? `${output} is` : `${output} leads to ${input}, which is`;
      throw usageError(`${what} an input of this run, so it cannot be overwritten. Write elsewhere.`);
    }
  }

  /** The archives, a glTF source's files, and the loose files that their names do not give away, such as PNG textures. */
  private ofLayers(): string[] {
    const { store } = this;
    const scenes = store.files.list('scenes', 'json', { subfolders: true });
    const files = [
      ...store.textures.files(),
      ...store.files.list('palettes', 'pcx'),
      ...scenes,
      ...store.filesNeeded([]),
    ];
    return [
      ...store.diskPaths,
      ...store.layers.flatMap(({ mounts }) => mounts.map(({ name }) => name)),
      ...files.filter(({ mount }) => mount.format === 'folder').map(({ shown }) => shown),
    ];
  }
}
