// A glTF file as the game's files, in memory.

import type { AssetStore } from '../assets/store.js';
import { attempt, TaRasterError } from '../diagnostics/error.js';
import { type Finding, findingOf } from '../diagnostics/finding.js';
import { checkLimit } from '../diagnostics/limits.js';
import { counted, someOf } from '../diagnostics/words.js';
import { type Model, read3do, write3do } from '../formats/3do.js';
import { type GafEntry, readGaf, writeGaf } from '../formats/gaf.js';
import { foldCase } from '../formats/text.js';
import { type Baked, isBakedFor, Painter } from './paint.js';
import { PieceBuilder, type PieceContext } from './pieces.js';
import type { GltfScene } from './scene.js';

interface ImportOptions {
  /** The model's name: in lower case, and fit to be a file's. */
  name: string;
  /** On top of 16 pixels a metre. */
  scale: number;
  /** The layers whose palette and textures it is to use. */
  game: AssetStore;
}

export interface Imported {
  /** By game path: the new textures, if there are any, and then the model. */
  files: Map<string, Uint8Array>;
  model: Model;
  newTextures: number;
  /** What was changed or left out. */
  findings: Finding[];
}

/** The index that stock textures name as transparent. The game ignores it on a model. */
const TEXTURE_KEY = 9;

export function importGltf({ file, nodes, notices }: GltfScene, { name, scale, game }: ImportOptions): Imported {
  const findings: Finding[] = [];
  const tell: PieceContext['tell'] = (kind, text) =>
    void findings.push(findingOf(kind === 'loss' ? 'import-loss' : 'import-changed', file, text));
  const painter = new Painter(game, { file, model: name.replace(/[^ -~]/g, '_') });
  const bytes = write3do(new PieceBuilder({ file, scale, painter, tell }).build(nodes));
  // Reading it back holds it to the limits of any other model.
  const model = read3do(bytes, file);

  const { baked, madeOpaque, unmirrored, frozen } = painter;
  if (baked.size > 0)
    tell('change', `its images were baked into ${counted(baked.size, 'new texture')} in the game's palette.`);
  if (madeOpaque.size > 0)
    tell('loss', `the game has no transparency, so the materials ${someOf([...madeOpaque])} are now opaque.`);
  if (unmirrored.size > 0) {
    const kept = 'To keep their team colours or animation, they show unmirrored';
    tell('change', `the game cannot mirror the textures ${someOf([...unmirrored])}. ${kept}.`);
  }
  if (frozen.size > 0) {
    const problem = `some faces show only a part or a changed copy of ${someOf([...frozen])}, and so lost its team colours or animation`;
    tell('loss', `${problem}. To keep those, put the whole image on a quad.`);
  }
  for (const notice of notices) tell(...notice);

  const files = new Map<string, Uint8Array>();
  if (baked.size > 0) {
    const entries = [...keptEntries(game, name, model, baked), ...[...baked].map(entryOf)];
    checkLimit('bakedTextures', entries.length, file);
    files.set(`textures/${name}.gaf`, writeGaf(entries));
  }
  files.set(`objects3d/${name}.3do`, bytes);
  return { files, model, newTextures: baked.size, findings };
}

function entryOf([name, texture]: [string, Baked]): Pick<GafEntry, 'name' | 'loops' | 'frames'> {
  const frame = { ...texture, originX: 0, originY: 0, key: TEXTURE_KEY, packed: false, ticks: 10 };
  return { name, loops: true, frames: () => [frame] };
}

/** A GAF hides or replaces the whole of one with its name, so it takes over all that a model may still need of that. */
function keptEntries(game: AssetStore, name: string, model: Model, baked: ReadonlyMap<string, Baked>): GafEntry[] {
  const old = game.files.find(`textures/${name}.gaf`);
  if (!old) return [];
  const refuse = ({ message }: Finding): never => {
    throw new TaRasterError(
      'malformed',
      `${message} New textures go into that file, so fix it or choose another name.`,
    );
  };
  const entries = readGaf(old.read(), old.shown, refuse).filter((entry) => !baked.has(foldCase(entry.name)));
  const stale = new Set(entries.map((entry) => foldCase(entry.name)).filter((each) => isBakedFor(name, each)));
  const others = game.files.list('objects3d', '3do').filter(({ path }) => path !== `objects3d/${name}.3do`);
  for (const texture of model.textures) stale.delete(foldCase(texture));
  for (const file of others) {
    if (stale.size === 0) break;
    const other = attempt(() => read3do(file.read(), file.shown));
    if (!(other instanceof TaRasterError)) for (const texture of other.textures) stale.delete(foldCase(texture));
  }
  return entries.filter((entry) => !stale.has(foldCase(entry.name)));
}
