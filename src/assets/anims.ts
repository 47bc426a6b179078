// The entries of the GAFs in anims/, by file and name.

import { attempt, TaRasterError } from '../diagnostics/error.js';
import { type GafEntry, readGaf } from '../formats/gaf.js';
import { foldCase } from '../formats/text.js';
import { keepRecent } from '../model/cache.js';
import type { GameFile, GameFiles } from './game-files.js';

export interface FoundEntry {
  file: GameFile;
  entry: GafEntry;
}

/** The files that were read last are kept, since a run's menus, weapons and maps share a few. */
const MOST_KEPT = 32;

export class Anims {
  private readonly kept = new Map<GameFile, Map<string, GafEntry> | TaRasterError>();

  constructor(private readonly files: GameFiles) {}

  /** The first of that name. Throws if the file is damaged. An entry that lies outside it is one that is not found. */
  entry(file: GameFile, name: string): GafEntry | undefined {
    const byName = (entries: GafEntry[]) => new Map(entries.toReversed().map((each) => [foldCase(each.name), each]));
    const entries = this.kept.get(file) ?? attempt(() => byName(readGaf(file.read(), file.shown, () => {})));
    keepRecent(this.kept, file, entries, MOST_KEPT);
    if (entries instanceof TaRasterError) throw entries;
    return entries.get(foldCase(name));
  }

  /** The same, if it is named and has a frame. */
  spriteEntry(file: GameFile, name: string | undefined): GafEntry | undefined {
    const entry = this.entry(file, name ?? '');
    return name && entry?.frameCount ? entry : undefined;
  }

  /** From the first of these game paths that has it with a frame. */
  find(paths: readonly string[], name: string): FoundEntry | undefined {
    for (const path of paths) {
      const file = this.files.find(path);
      const entry = file && this.entry(file, name);
      if (entry && entry.frameCount > 0) return { file, entry };
    }
    return undefined;
  }
}
