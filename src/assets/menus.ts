// The catalog of build menus: which units have pages, and what is on them. No art is read here.

import { attempt, fileError, TaRasterError } from '../diagnostics/error.js';
import type { Finding } from '../diagnostics/finding.js';
import { type Download, downloadsOf, type Gui, guiOf, sidesOf } from '../formats/gui.js';
import type { TdfSection } from '../formats/tdf.js';
import { type Button, buttonsOf } from '../game/menu/buttons.js';
import { groupBy } from '../model/group-by.js';
import { type Blueprint, type Catalog, type CatalogContext, isEmptyText, parseDefinitions } from './catalog.js';
import { SIDE_DATA } from './engines.js';
import type { GameFile } from './game-files.js';
import type { Layer } from './layers.js';
import { nameKey, stemOf } from './names.js';
import type { Units } from './units.js';

/** What a text file holds, with all that reading it found. One that cannot be read holds nothing. */
interface MenuFile<Contents> {
  file: GameFile;
  contents: Contents;
  findings: Finding[];
}

export interface PlacedDownload extends Download {
  file: GameFile;
}

export interface PageLayout {
  page: number;
  /** The game path of its GUI, which for a page that only downloads make is the side's template. */
  path: string;
  /** None if that template is missing. */
  gui: MenuFile<Gui> | undefined;
  buttons: Button[];
}

export const COMMON_ART = 'anims/commongui.gaf';

/** A download for a later page is taken for a slip, and shows nowhere. */
export const LAST_PAGE = 255;

/** The game paths of the GAFs that hold a page's panel and buttons, in the order in which the game looks. */
export const pageArtPaths = (guiPath: string): string[] => [`anims/${stemOf(guiPath)}.gaf`, COMMON_ART];

/** The game paths of the GAFs in which the game looks for a button's art, in order. */
export function artPathsOf({ name, hasOwnGaf }: Pick<Button, 'name' | 'hasOwnGaf'>, guiPath: string): string[] {
  return hasOwnGaf ? [`anims/${nameKey(name)}_gadget.gaf`] : pageArtPaths(guiPath);
}

/** A menu goes by the name of its builder. */
export class Menus implements Catalog {
  private readonly guis = new Map<GameFile, MenuFile<Gui>>();
  private readonly layouts = new Map<string, PageLayout[]>();
  private downloads: { files: MenuFile<PlacedDownload[]>[]; byBuilder: Map<string, PlacedDownload[]> } | undefined;
  private sideFile: MenuFile<TdfSection> | undefined;

  constructor(
    private readonly context: CatalogContext,
    private readonly units: Units,
  ) {}

  /** A menu belongs to each layer that holds a part of it. */
  names(layers: readonly Layer[]): string[] {
    const isIn = (file: GameFile | undefined): boolean => file !== undefined && layers.includes(file.layer);
    return this.builders().filter((name) => this.filesOf(name).some(isIn));
  }

  resolve(name: string): string | undefined {
    return this.pagesOf(name).length > 0 ? name : undefined;
  }

  /** It has its builder's labels and keys, and its first GUI for a model. */
  blueprint(name: string): Blueprint {
    const [first] = this.pagesOf(name);
    if (!first) throw fileError('not-found', this.context.files.layers[0].name, `${name} has no menu.`);
    return { ...this.units.blueprint(name), model: first.path, script: undefined, warnings: [] };
  }

  /** The units of every layer that have a page, sorted. */
  builders(): string[] {
    // A unit's name may itself end in digits.
    const owners = this.guiFiles().flatMap(({ path }) => /^(.+)[01]$/.exec(stemOf(path))?.[1] ?? []);
    const names = new Set([...owners, ...this.downloadIndex.byBuilder.keys()]);
    return [...names].filter((name) => this.resolve(name)).sort();
  }

  /** In order, from page 0 if the unit has its own orders page. What is no unit has none. */
  pagesOf(name: string): PageLayout[] {
    const pages = this.layouts.get(name) ?? this.layOut(name);
    this.layouts.set(name, pages);
    return pages;
  }

  /** In the order in which they apply. */
  downloadsFor(builder: string): PlacedDownload[] {
    return this.downloadIndex.byBuilder.get(builder) ?? [];
  }

  downloadFiles(): MenuFile<PlacedDownload[]>[] {
    return this.downloadIndex.files;
  }

  guiFiles(): GameFile[] {
    return this.filesIn('guis', 'gui');
  }

  get sideData(): MenuFile<TdfSection> | undefined {
    const file = this.context.files.find(SIDE_DATA);
    this.sideFile ??= file && this.read(file, (top) => top);
    return this.sideFile;
  }

  /** Every file that bears on a menu, but for the palette and the unit files of its products. */
  filesOf(name: string): GameFile[] {
    const { files } = this.context;
    const pages = this.pagesOf(name);
    const paths = pages.flatMap(({ path, buttons }) => [
      path,
      ...pageArtPaths(path),
      ...buttons.flatMap((button) => artPathsOf(button, path)),
    ]);
    const usesTemplate = pages.some(({ page, path }) => path !== pagePath(name, page));
    const found = [...new Set(usesTemplate ? [...paths, SIDE_DATA] : paths)].map((path) => files.find(path));
    const downloads = this.downloadsFor(name).map(({ file }) => file);
    return [...new Set([this.units.fileOf(name), ...downloads, ...found])].filter((file) => file !== undefined);
  }

  private layOut(name: string): PageLayout[] {
    const { files, rules } = this.context;
    if (!rules.hasMenus) return [];
    const hasFile = (page: number): boolean => {
      const file = files.holder(pagePath(name, page));
      return file !== undefined && !isEmptyText(file, this.context);
    };
    const downloads = this.downloadsFor(name);
    let last = 0;
    while (last < LAST_PAGE && hasFile(last + 1)) last++;
    for (const { page } of downloads) if (page <= LAST_PAGE) last = Math.max(last, page);
    const numbers = Array.from({ length: last + 1 }, (_, page) => page).filter((page) => page > 0 || hasFile(0));
    const builder = numbers.length > 0 && this.units.fileOf(name) && attempt(() => this.units.blueprint(name));
    if (!builder || builder instanceof TaRasterError) return [];

    const isUnit = (unit: string): boolean => this.units.fileOf(unit) !== undefined;
    return numbers.map((page) => {
      const path = hasFile(page) ? pagePath(name, page) : this.templatePath(builder.side);
      const gui = this.guiAt(path);
      const buttons = gui ? buttonsOf({ page, gui: gui.contents, downloads, builder, isUnit }) : [];
      return { page, path, gui, buttons };
    });
  }

  /** The game goes by the player's side, for which the unit's own stands in. */
  private templatePath(side: string): string {
    const sides = this.sideData ? sidesOf(this.sideData.contents) : [];
    const own = sides.find(({ fields }) => nameKey(fields.get('name') ?? '') === nameKey(side)) ?? sides.at(0);
    // Without side data, the stock sides' prefixes are the first letters of their names.
    return `guis/${nameKey(own?.fields.get('nameprefix') ?? side.slice(0, 3))}dl.gui`;
  }

  private guiAt(path: string): MenuFile<Gui> | undefined {
    const file = this.context.files.find(path);
    if (file && !this.guis.has(file)) this.guis.set(file, this.read(file, guiOf));
    return file && this.guis.get(file);
  }

  private get downloadIndex(): NonNullable<Menus['downloads']> {
    if (this.downloads) return this.downloads;
    const files = this.filesIn('download', 'tdf').map((file) =>
      this.read(file, (top) => downloadsOf(top).map((download) => ({ ...download, file }))),
    );
    const all = files.flatMap(({ contents }) => contents);
    this.downloads = { files, byBuilder: groupBy(all, ({ builder }) => builder) };
    return this.downloads;
  }

  private filesIn(folder: string, extension: string): GameFile[] {
    const { files, rules } = this.context;
    return rules.hasMenus ? files.list(folder, extension).filter((file) => !isEmptyText(file, this.context)) : [];
  }

  private read<Contents>(file: GameFile, contentsOf: (top: TdfSection) => Contents): MenuFile<Contents> {
    const { top, findings } = parseDefinitions(file, this.context.rules);
    return { file, contents: contentsOf(top), findings };
  }
}

const pagePath = (builder: string, page: number): string => `guis/${builder}${page}.gui`;
