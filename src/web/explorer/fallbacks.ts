import type { GameFile } from '../../assets/game-files.js';
import type { AssetStore } from '../../assets/store.js';
import type { Subject } from '../../assets/subject.js';
import { isModel } from '../../assets/subject.js';
import { foldCase } from '../../formats/text.js';

const TYPES = { objects3d: '3do', scripts: 'cob', units: 'fbi', textures: 'gaf', features: 'tdf', weapons: 'tdf' };

/** Remembers what the source itself has had, since a file that goes is silently replaced from the game beneath. */
export class Fallbacks {
  /** The file as it was shown, by its game path, or by the name of a texture in it. */
  private readonly files = new Map<string, string>();
  private readonly textures = new Map<string, string>();

  remember({ layers, files }: AssetStore): void {
    if (layers.length === 1) return;
    for (const [folder, extension] of Object.entries(TYPES)) {
      for (const { layer, path, shown } of files.list(folder, extension, { subfolders: true }))
        if (layer === layers[0]) this.files.set(path, shown);
    }
  }

  /** A sentence for each thing that a subject once had from the source, and now has from another layer. */
  noticesOf({ layers, textures }: AssetStore, subject: Subject): string[] {
    const { sources, colors } = subject;
    function formerly(known: Map<string, string>, key: string, file: GameFile): string | undefined {
      if (file.layer !== layers[0]) return known.get(key);
      known.set(key, file.shown);
      return undefined;
    }
    const ofTextures = (isModel(subject) ? subject.model.textures : []).flatMap((name) => {
      const { file } = textures.match(name, colors);
      const own = file && formerly(this.textures, foldCase(name), file);
      return own && !this.files.has(file.path)
        ? `Textures of ${own} are gone, and are now taken from ${file.shown}.`
        : [];
    });
    const ofFiles = sources.flatMap((file) => {
      const own = formerly(this.files, file.path, file);
      return own ? `${own} is gone, and is now taken from ${file.shown}.` : [];
    });
    return [...new Set([...ofFiles, ...ofTextures])];
  }
}
