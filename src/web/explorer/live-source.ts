import { dirname } from 'node:path';
import type { AssetOptions, AssetStore } from '../../assets/store.js';
import { openStore } from '../../assets/store.js';

const MOST_KEPT = 16;

/** A source that is opened anew after each change on disk. */
export class LiveSource {
  /** Differs after each change, and from run to run. */
  version = Date.now();
  private opened: AssetStore | undefined;
  private readonly kept = new Map<string, unknown>();

  constructor(
    readonly path: string,
    private readonly options: AssetOptions,
  ) {}

  /** Throws for as long as the source cannot be opened. */
  get store(): AssetStore {
    this.opened ??= openStore(this.path, this.options);
    return this.opened;
  }

  /** The files and folders to watch. Textures may yet appear beside a lone model, so its whole folder counts. */
  get diskPaths(): string[] {
    const { layers, diskPaths } = this.store;
    const lone = layers.filter(({ form, name }) => form === 'models' && /\.3do$/i.test(name));
    return [...diskPaths, ...lone.map((layer) => dirname(layer.diskPaths[0]))];
  }

  /** What `make` gives, which is kept until the next change if it is asked for often enough. */
  keep<T>(key: unknown[], make: () => T): T {
    const text = JSON.stringify(key);
    const value = this.kept.has(text) ? (this.kept.get(text) as T) : make();
    this.kept.delete(text);
    this.kept.set(text, value);
    if (this.kept.size > MOST_KEPT) this.kept.delete([...this.kept.keys()][0]);
    return value;
  }

  /** Lets go of all that was read, the open archives included. */
  forget(): void {
    this.opened?.close();
    this.opened = undefined;
    this.kept.clear();
    this.version++;
  }
}
