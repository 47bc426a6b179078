import { readPicture } from '../formats/any-picture.js';
import { sameBytes } from '../formats/bytes.js';
import { checkPicture, type Picture } from '../formats/picture.js';
import { keepRecent } from '../model/cache.js';
import type { FileSystem } from './folder.js';

/** Enough for every picture of a few looks, which a batch takes in turn. */
const MOST_FILES_KEPT = 8;

/**
 * Gives the pictures that a look names, such as its background. It gives the same object for as long as the source is
 * unchanged and another once it changes, so what is worked out from one can be kept in a WeakMap.
 */
export class PictureReader {
  /** By path, the least recently used first. */
  private readonly files = new Map<string, { version: string; picture: Picture }>();
  private readonly copies = new WeakMap<Picture, Picture>();

  constructor(private readonly fileSystem: Pick<FileSystem, 'peek'>) {}

  /** Takes a `Picture`, or the path of a picture file. `role` names it in errors, as in "the background". */
  read(source: string | Picture, role: string): Picture {
    return typeof source === 'string' ? this.fromFile(source, role) : this.copyOf(source);
  }

  private fromFile(path: string, role: string): Picture {
    const { version, read } = this.fileSystem.peek(path, role);
    const known = this.files.get(path);
    const picture = known?.version === version ? known.picture : readPicture(read(), path);
    keepRecent(this.files, path, { version, picture }, MOST_FILES_KEPT);
    return picture;
  }

  /** The caller may paint on its own picture between two calls. */
  private copyOf(picture: Picture): Picture {
    checkPicture(picture);
    const known = this.copies.get(picture);
    if (known && looksTheSame(known, picture)) return known;
    const copy = { ...picture, pixels: new Uint8Array(picture.pixels) };
    if (copy.format === 'indexed') copy.palette = new Uint8Array(copy.palette);
    this.copies.set(picture, copy);
    return copy;
  }
}

function looksTheSame(a: Picture, b: Picture): boolean {
  if (a.width !== b.width || a.format !== b.format || !sameBytes(a.pixels, b.pixels)) return false;
  return a.format === 'rgba' || b.format === 'rgba' || sameBytes(a.palette, b.palette);
}
