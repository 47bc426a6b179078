import { foldCase } from '../../formats/names.js';
import type { Colors } from '../../model/colors.js';
import type { Texture } from '../../model/texture.js';
import { attempt, TaRasterError } from '../../problems/error.js';
import type { Finding } from '../../problems/finding.js';
import type { GameFile } from '../files/game-file.js';
import { suggester } from '../suggestions.js';
import type { TextureEntry, TextureSource } from './source.js';

/** What the search for one name came to. */
export interface TextureMatch {
  /** The file whose entry won, even if that entry is damaged or has no frames. */
  file?: GameFile;
  texture?: Texture;
  packed?: boolean;
  damage?: TaRasterError;
  /** The faults of the files that were searched in vain, any of which may have held the name. */
  faults: readonly Finding[];
}

/** The texture search. Sources are read only as far as the names asked for lead, and each entry is decoded once. */
export class Textures {
  /** A sentence to append that offers near names; empty when there are none. */
  readonly suggest = suggester(() => this.names());
  private readonly listSources: () => TextureSource[];
  private listed: TextureSource[] | undefined;
  private readonly matches = new Map<Colors, Map<string, TextureMatch>>();

  constructor(listSources: () => TextureSource[]) {
    this.listSources = listSources;
  }

  match(name: string, colors: Colors): TextureMatch {
    const matches = this.matches.get(colors) ?? new Map<string, TextureMatch>();
    const key = foldCase(name);
    let match = matches.get(key);
    if (match === undefined) {
      match = this.search(key, colors);
      this.matches.set(colors, matches.set(key, match));
    }
    return match;
  }

  /** Every entry with this name, in search order. The first hides the rest. */
  entries(name: string): TextureEntry[] {
    return this.sources.flatMap((source) => source.entries(foldCase(name)));
  }

  /** The file of each of those entries. */
  holders(name: string): GameFile[] {
    return this.entries(name).map(({ file }) => file);
  }

  /** Every texture name once, in lower case. */
  names(): string[] {
    return [...new Set(this.sources.flatMap((source) => [...source.names()]))];
  }

  /** Every texture file, in search order. */
  files(): GameFile[] {
    return this.sources.flatMap((source) => source.files);
  }

  /** What is wrong with the texture files as wholes. */
  faults(): Finding[] {
    return this.sources.flatMap((source) => source.faults());
  }

  private get sources(): TextureSource[] {
    this.listed ??= this.listSources();
    return this.listed;
  }

  private search(name: string, colors: Colors): TextureMatch {
    const faults: Finding[] = [];
    for (const source of this.sources) {
      const [entry] = source.entries(name);
      if (entry) return { ...decode(entry, name, colors), faults };
      faults.push(...source.faults().slice(0, 1));
    }
    return { faults };
  }
}

function decode(entry: TextureEntry, name: string, colors: Colors): Omit<TextureMatch, 'faults'> {
  const { file } = entry;
  const decoded = attempt(() => entry.decode(colors));
  if (decoded instanceof TaRasterError) return { file, damage: decoded };
  const { kind, frames, loops, packed } = decoded;
  return frames.length === 0 ? { file } : { file, packed, texture: { name, kind, frames, loops, file: file.shown } };
}
