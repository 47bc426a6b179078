// The search for a texture by name, and the GAFs that it goes through. picture-textures.ts adds picture files.

import { attempt, TaRasterError } from '../diagnostics/error.js';
import { type Finding, findingFrom } from '../diagnostics/finding.js';
import { suggester } from '../diagnostics/suggestions.js';
import { type GafEntry, readGaf } from '../formats/gaf.js';
import { foldCase } from '../formats/text.js';
import type { Colors } from '../model/colors.js';
import { groupBy } from '../model/group-by.js';
import type { Texture } from '../model/texture.js';
import type { GameFile, GameFiles } from './game-files.js';

/** A texture that a file offers, not yet decoded. */
export interface TextureEntry {
  file: GameFile;
  /** Why the engine would not find this file under the name that was asked for. */
  misnamed?: string;
  /** Throws if the entry is damaged. It may have no frames. `packed` is true where the game would draw garbage. */
  decode(colors: Colors): Omit<Texture, 'name' | 'file'> & { packed: boolean };
}

/** One step of the texture search: a GAF, or one layer's folder of pictures. It is read when first asked. */
export interface TextureSource {
  /** The files that it draws on. */
  readonly files: readonly GameFile[];
  /** True if the engine never reads it, and it only stands in for the engine's own textures. */
  readonly isStandIn?: boolean;
  /** Every entry of this lower-case name; the first is the one used. */
  entries(name: string): readonly TextureEntry[];
  emptyFiles(name: string): readonly GameFile[];
  /** In lower case. */
  names(): Iterable<string>;
  /** What is wrong with the file as a whole, and may have cost entries whose names are not known. */
  faults(): readonly Finding[];
}

/** What the search for one name came to. */
export interface TextureMatch {
  /** The file whose entry won, even if that entry is damaged or has no frames. */
  file?: GameFile;
  texture?: Texture;
  packed?: boolean;
  misnamed?: string;
  damage?: TaRasterError;
  /** The faults of the files that were searched in vain, any of which may have held the name. */
  faults: readonly Finding[];
}

/** The texture search. Sources are read only as far as the names asked for lead, and each entry is decoded once. */
export class Textures {
  /** A sentence to append that offers near names; empty when there are none. */
  readonly suggest = suggester(() => this.names());
  private listed: TextureSource[] | undefined;
  private readonly matches = new Map<Colors, Map<string, TextureMatch>>();

  constructor(private readonly listSources: () => TextureSource[]) {}

  match(name: string, colors: Colors): TextureMatch {
    const matches = this.matches.get(colors) ?? new Map<string, TextureMatch>();
    // Each spelling is kept too, so that it is folded only once.
    let match = matches.get(name);
    if (match) return match;
    const key = foldCase(name);
    match = matches.get(key) ?? this.search(key, colors);
    this.matches.set(colors, matches.set(key, match).set(name, match));
    return match;
  }

  /** The entries with this name that the engine itself would come upon, in search order. The first hides the rest. */
  rivals(name: string): TextureEntry[] {
    const entries = this.sources.flatMap((source) => (source.isStandIn ? [] : source.entries(foldCase(name))));
    return entries.filter(({ misnamed }) => misnamed === undefined);
  }

  /** The file of every entry with this name. */
  holders(name: string): GameFile[] {
    return this.sources.flatMap((source) => source.entries(foldCase(name))).map(({ file }) => file);
  }

  /** Every texture name once, in lower case. */
  names(): string[] {
    return [...new Set(this.sources.flatMap((source) => [...source.names()]))];
  }

  /** Every texture file, in search order. */
  files(): GameFile[] {
    return this.sources.flatMap((source) => source.files);
  }

  /** The empty files that would otherwise be searched for this name: any GAF, or a picture that is named for it. */
  emptyFiles(name: string): GameFile[] {
    return this.sources.flatMap((source) => source.emptyFiles(foldCase(name)));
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
      const entries = source.entries(name);
      if (entries.length > 0) return { faults, ...decode(entries[0], name, colors) };
      if (source.faults().length > 0) faults.push(source.faults()[0]);
    }
    return { faults };
  }
}

function decode(entry: TextureEntry, name: string, colors: Colors): Omit<TextureMatch, 'faults'> {
  const { file, misnamed } = entry;
  const decoded = attempt(() => entry.decode(colors));
  if (decoded instanceof TaRasterError) return { file, damage: decoded };
  const { kind, frames, loops, packed } = decoded;
  return frames.length === 0
    ? { file }
    : { file, packed, misnamed, texture: { name, kind, frames, loops, file: file.shown } };
}

export const LOGOS = 'textures/logos.gaf';
export const PLAYER_COLORS = 10;

/** `textures/*.gaf` in listing order, with `logos.gaf` last of all. */
export function gafSources(files: GameFiles, holdsTeamTextures: (path: string) => boolean): TextureSource[] {
  return files
    .list('textures', 'gaf')
    .sort((a, b) => Number(a.path === LOGOS) - Number(b.path === LOGOS))
    .map((file) => gafSource(file, holdsTeamTextures(file.path)));
}

function gafSource(file: GameFile, holdsTeamTextures: boolean): TextureSource {
  let read: ReturnType<typeof readEntries> | undefined;
  const contents = (): ReturnType<typeof readEntries> => {
    read ??= readEntries(file);
    return read;
  };
  return {
    files: [file],
    entries: (name) =>
      contents()
        .byName.get(name)
        ?.map((entry) => ({ file, decode: () => decodeEntry(entry, holdsTeamTextures) })) ?? [],
    emptyFiles: () => (file.isEmpty ? [file] : []),
    names: () => contents().byName.keys(),
    faults: () => contents().faults,
  };
}

function readEntries(file: GameFile): { byName: Map<string, GafEntry[]>; faults: Finding[] } {
  const faults: Finding[] = [];
  const entries = file.isEmpty ? [] : attempt(() => readGaf(file.read(), file.shown, (fault) => faults.push(fault)));
  if (!(entries instanceof TaRasterError)) return { byName: groupBy(entries, ({ name }) => foldCase(name)), faults };
  return { byName: new Map(), faults: [findingFrom(entries, 'damaged-texture', 'Its textures are left out.')] };
}

function decodeEntry(entry: GafEntry, holdsTeamTextures: boolean): ReturnType<TextureEntry['decode']> {
  const frames = entry.frames();
  const kind = kindOf(frames.length, holdsTeamTextures);
  return { kind, frames, loops: entry.loops, packed: frames.some(({ packed }) => packed) };
}

function kindOf(frameCount: number, holdsTeamTextures: boolean): Texture['kind'] {
  if (holdsTeamTextures && frameCount === PLAYER_COLORS) return 'team';
  return frameCount > 1 ? 'animated' : 'static';
}
