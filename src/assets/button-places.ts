// Where the game takes each unit's button from, and so where new art for it must go.

import { fileError } from '../diagnostics/error.js';
import { option } from '../diagnostics/option-names.js';
import type { Button } from '../game/menu/buttons.js';
import { groupBy } from '../model/group-by.js';
import { artPathsOf, pageArtPaths } from './menus.js';
import { nameKey } from './names.js';
import type { AssetStore } from './store.js';

export interface ButtonPlace {
  /** The game path of a GAF, which may not exist yet. The entry has the unit's name. */
  path: string;
  /** As `WxH`. A unit that is on no menu has none. */
  size?: string;
}

/** An entry that a page shows, and the files in which the game looks for it. */
interface Use {
  name: string;
  paths: string[];
  /** None for a panel. */
  button?: Button;
}

export class ButtonPlaces {
  private readonly uses: Map<string, Use[]>;

  constructor(private readonly store: AssetStore) {
    const { menu: menus } = store.catalogs;
    const pages = menus.builders().flatMap((builder) => menus.pagesOf(builder));
    const uses = pages.flatMap(({ path, gui, buttons }): Use[] => [
      { name: gui?.contents.panel ?? '', paths: pageArtPaths(path) },
      ...buttons.map((button) => ({ name: button.name, paths: artPathsOf(button, path), button })),
    ]);
    this.uses = groupBy(uses, ({ name }) => nameKey(name));
  }

  /** One for each file. A unit that is on no menu has the file that a download would use. Throws for a damaged GAF. */
  of(unit: string): ButtonPlace[] {
    const uses = this.uses.get(unit) ?? [];
    const controls = uses.filter(({ button }) => button?.kind !== 'unit');
    const taken = new Set(controls.map(({ name, paths }) => this.store.anims.find(paths, name)?.file.path));
    const places = uses.flatMap(({ button, paths }) =>
      button?.kind === 'unit' ? this.placeOf(button, paths, taken) : [],
    );
    if (places.length === 0) return [{ path: artPathsOf({ name: unit, hasOwnGaf: true }, '')[0] }];
    return [...groupBy(places, ({ path }) => path).values()].map(([first]) => first);
  }

  /** Without art, or with that of a control, a button gets an entry in the first file that the game looks in. */
  private placeOf(button: Button, paths: string[], taken: Set<string | undefined>): ButtonPlace {
    const { anims, files, hasBaseGame, layers } = this.store;
    const found = anims.find(paths, button.name);
    if (found && !taken.has(found.file.path)) {
      const [{ width, height }] = found.entry.frames();
      return { path: found.file.path, size: width * height > 0 ? `${width}x${height}` : sizeOf(button) };
    }
    const [path] = paths;
    if (found?.file.path === path)
      throw fileError(
        'usage',
        found.file.shown,
        `a control shares the entry ${button.name} with the unit's button. Rename one.`,
      );
    if (!button.hasOwnGaf && !files.find(path) && (!hasBaseGame || files.hasVendoredLayer)) {
      const problem = `the button belongs in ${path}. A new file of that name would hide the game's, if it has one. Give the whole game with ${option('game')}.`;
      throw fileError('not-found', layers[0].name, problem);
    }
    return { path, size: sizeOf(button) };
  }
}

const sizeOf = ({ width, height }: Button): string | undefined =>
  width > 0 && height > 0 ? `${width}x${height}` : undefined;
