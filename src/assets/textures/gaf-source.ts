import { type GafEntry, readGaf } from '../../formats/gaf.js';
import { foldCase } from '../../formats/names.js';
import type { Texture } from '../../model/texture.js';
import { attempt, fileError, TaRasterError } from '../../problems/error.js';
import type { Finding, Report } from '../../problems/finding.js';
import type { GameFile } from '../files/game-file.js';
import type { GameFiles } from '../files/game-files.js';
import { groupBy } from '../group-by.js';
import type { TextureEntry, TextureSource } from './source.js';

export const LOGOS = 'textures/logos.gaf';
const PLAYER_COLORS = 10;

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
    entries: (name) => (contents().byName.get(name) ?? []).map((entry) => textureEntry(entry, file, holdsTeamTextures)),
    names: () => contents().byName.keys(),
    faults: () => contents().faults,
  };
}

function readEntries(file: GameFile): { byName: Map<string, GafEntry[]>; faults: Finding[] } {
  const faults: Finding[] = [];
  const report: Report = (fault) => faults.push({ ...fault, rule: 'damaged-texture' });
  const entries = file.isEmpty ? [] : attempt(() => readGaf(file.read(), file.shown, report));
  if (entries instanceof TaRasterError) {
    const message = `${entries.message} Its textures are left out.`;
    return { byName: new Map(), faults: [{ rule: 'damaged-texture', severity: 'warning', message, file: file.shown }] };
  }
  return { byName: groupBy(entries, ({ name }) => foldCase(name)), faults };
}

function textureEntry(entry: GafEntry, file: GameFile, holdsTeamTextures: boolean): TextureEntry {
  return {
    file,
    decode() {
      const frames = entry.frames();
      if (frames.some(({ pixels }) => pixels.length === 0)) {
        throw fileError('malformed', file.shown, `a frame of ${entry.name} has no pixels. Import the picture again.`);
      }
      return {
        kind: kindOf(frames.length, holdsTeamTextures),
        frames: frames.map(({ width, height, pixels, ticks }) => ({ width, height, pixels, ticks })),
        loops: entry.loops,
        packed: frames.some(({ packed }) => packed),
      };
    },
  };
}

function kindOf(frameCount: number, holdsTeamTextures: boolean): Texture['kind'] {
  if (holdsTeamTextures && frameCount === PLAYER_COLORS) return 'team';
  return frameCount > 1 ? 'animated' : 'static';
}
