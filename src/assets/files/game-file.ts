import { attempt } from '../../problems/error.js';
import { checkLimit, type Limit } from '../../problems/limits.js';
import type { StoredFile } from './folder.js';
import type { Layer, Mount } from './layer.js';
import { extensionOf } from './names.js';

const LIMIT_OF = new Map<string, Limit>([
  ['3do', 'modelBytes'],
  ['cob', 'scriptBytes'],
  ['fbi', 'textBytes'],
  ['tdf', 'textBytes'],
  ['txt', 'textBytes'],
]);

const NONE: readonly GameFile[] = [];

/** A file at a game path, which knows where it came from. */
export class GameFile {
  /** In lower case, with the game's own folder names: `objects3d/armcom.3do`. */
  readonly path: string;
  readonly layer: Layer;
  /** The archive or folder that holds it. */
  readonly mount: Mount;
  /** The files at the same path that this one hides. */
  hides = NONE;
  private readonly stored: StoredFile;
  private knownSize: number | undefined;

  constructor(path: string, stored: StoredFile, layer: Layer, mount: Mount) {
    this.path = path;
    this.stored = stored;
    this.layer = layer;
    this.mount = mount;
  }

  /** As shown to users: `game/totala1.hpi/objects3d/ARMCOM.3DO`. */
  get shown(): string {
    return this.stored.shown;
  }

  get date(): number | undefined {
    return this.stored.date;
  }

  get size(): number {
    this.knownSize ??= this.stored.size();
    return this.knownSize;
  }

  /** A file whose size cannot be read is not empty: reading it will say what is wrong. */
  get isEmpty(): boolean {
    return attempt(() => this.size) === 0;
  }

  /** Mods ship an empty file to take away one that lies beneath. */
  get isMask(): boolean {
    return this.hides.length > 0 && this.isEmpty && this.hides.some((hidden) => !hidden.isEmpty);
  }

  read(): Uint8Array {
    checkLimit(LIMIT_OF.get(extensionOf(this.path)) ?? 'textureFileBytes', this.size, this.shown);
    return this.stored.read();
  }
}
