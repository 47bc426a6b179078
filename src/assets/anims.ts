// The entries of the GAFs in anims/, by file and name.

import { attempt, fileError, TaRasterError } from '../diagnostics/error.js';
import type { Finding } from '../diagnostics/finding.js';
import { type GafEntry, readGaf } from '../formats/gaf.js';
import { foldCase } from '../formats/text.js';
import { keepRecent } from '../model/cache.js';
import type { GameFile, GameFiles } from './game-files.js';

interface Listing {
  byName: Map<string, GafEntry>;
  isCut: boolean;
}

/** The files that were read last are kept, since a run's menus, weapons and maps share a few. */
const MOST_KEPT = 32;

export class Anims {
  private readonly kept = new Map<GameFile, Listing | TaRasterError>();

  constructor(private readonly files: GameFiles) {}

  /** The first of that name. Throws if the file is damaged. An entry that lies outside it is one that is not found. */
  entry(file: GameFile, name: string): GafEntry | undefined {
    return this.listingOf(file).byName.get(foldCase(name));
  }

  /** The same, if it is named and has a frame. */
  spriteEntry(file: GameFile, name: string | undefined): GafEntry | undefined {
    const entry = this.entry(file, name ?? '');
    return name && entry?.frameCount ? entry : undefined;
  }

  /** From the first of these game paths that has it with a frame. Throws if a damaged one may have held it. */
  find(paths: readonly string[], name: string): { file: GameFile; entry: GafEntry } | undefined {
    for (const path of paths) {
      const file = this.files.find(path);
      const entry = file && this.entry(file, name);
      if (entry && entry.frameCount > 0) return { file, entry };
      const problem = 'some entries lie outside the file, which is truncated or damaged. Replace it.';
      if (file && this.listingOf(file).isCut) throw fileError('malformed', file.shown, problem);
    }
    return undefined;
  }

  private listingOf(file: GameFile): Listing {
    const listing = this.kept.get(file) ?? attempt(() => readListing(file));
    keepRecent(this.kept, file, listing, MOST_KEPT);
    if (listing instanceof TaRasterError) throw listing;
    return listing;
  }
}

function readListing(file: GameFile): Listing {
  const faults: Finding[] = [];
  const entries = readGaf(file.read(), file.shown, (fault) => faults.push(fault));
  return { byName: new Map(entries.toReversed().map((each) => [foldCase(each.name), each])), isCut: faults.length > 0 };
}
