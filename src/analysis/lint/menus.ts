// What is wrong with build menus: their pages, the downloads that add to them, and the computer player's lists.

import type { GameFile } from '../../assets/game-files.js';
import type { Layer } from '../../assets/layers.js';
import { LAST_PAGE, type Menus, type PageLayout, type PlacedDownload } from '../../assets/menus.js';
import { nameKey, stemOf } from '../../assets/names.js';
import type { AssetStore } from '../../assets/store.js';
import { attempt, TaRasterError } from '../../diagnostics/error.js';
import { type Finding, findingFrom } from '../../diagnostics/finding.js';
import { suggester } from '../../diagnostics/suggestions.js';
import { someOf } from '../../diagnostics/words.js';
import { FIRST_SLOT } from '../../formats/gui.js';
import { findSection } from '../../formats/tdf.js';
import { isEmptySlot } from '../../game/menu/buttons.js';
import { groupBy } from '../../model/group-by.js';
import type { Absences } from './absences.js';
import { lintFinding } from './rules.js';

const MOST_DOWNLOADS = 5;

export class MenuChecks {
  private readonly menus: Menus;
  private readonly suggestUnit = suggester(() =>
    this.store.list({ kind: 'unit', allLayers: true }).filter((name) => this.isUnit(name)),
  );

  constructor(
    private readonly store: AssetStore,
    private readonly absences: Absences,
  ) {
    this.menus = store.catalogs.menu;
  }

  menu(builder: string): Finding[] {
    const { menus } = this;
    const pages = menus.pagesOf(builder);
    const downloads = menus.downloadsFor(builder);
    const downloadFiles = new Set(downloads.map(({ file }) => file));
    return [
      ...pages.flatMap(({ gui }) => gui?.findings ?? []),
      ...this.downloadFiles((file) => downloadFiles.has(file)),
      ...this.ofLoading(builder),
      ...pages.flatMap((page) => this.missingProducts(page)),
      ...downloads.flatMap((download) => this.download(download, pages)),
      ...pages.flatMap((page) => this.contestedSlots(page, downloads)),
      ...this.unreachablePages(
        menus.guiFiles().filter(({ path }) => path.startsWith(`guis/${builder}`)),
        builder,
      ),
    ];
  }

  /** The files of these layers that no menu may lead to. */
  files(layers: readonly Layer[]): Finding[] {
    const isOwn = ({ layer }: GameFile): boolean => layers.includes(layer);
    return [
      ...this.downloadFiles(isOwn),
      ...this.unreachablePages(this.menus.guiFiles().filter(isOwn)),
      ...this.sideData(isOwn),
    ];
  }

  private ofLoading(builder: string): Finding[] {
    const menu = attempt(() => this.store.load(builder, { kind: 'menu' }));
    if (menu instanceof TaRasterError) return [findingFrom(menu, 'damaged-menu', '', 'error')];
    return menu.warnings.filter(({ rule, names = [] }) => {
      if (rule === 'missing-button' || rule === 'missing-page')
        return !this.absences.takes('menu file', nameKey(names[0]));
      return rule === 'damaged-menu';
    });
  }

  private downloadFiles(isChecked: (file: GameFile) => boolean): Finding[] {
    return this.menus.downloadFiles().flatMap(({ file, contents, findings }) => {
      if (!isChecked(file)) return [];
      if (contents.length <= MOST_DOWNLOADS) return findings;
      const problem = `it has ${contents.length} sections. The game has room for ${MOST_DOWNLOADS}, and overwrites its memory with the rest. Split the file.`;
      return [...findings, lintFinding('long-download', file.shown, problem)];
    });
  }

  private missingProducts({ gui, buttons }: PageLayout): Finding[] {
    const unknown = buttons.filter(({ kind, via }) => kind === 'unknown' && via === 'gui');
    return gui ? unknown.flatMap(({ name }) => this.missingProduct(name, gui.file, 'the button')) : [];
  }

  private missingProduct(name: string, { shown }: GameFile, what: string): Finding[] {
    if (this.absences.takes('unit', nameKey(name))) return [];
    const near = this.suggestUnit(nameKey(name));
    const problem = `${what} "${name}" names no unit, so it is greyed and builds nothing.${near} Add the unit, or correct the name.`;
    const series = { key: shown, noun: 'button', item: name };
    return [lintFinding('missing-product', shown, problem, { names: [name], series })];
  }

  private download(download: PlacedDownload, pages: readonly PageLayout[]): Finding[] {
    const { section, builder, name, page, gadget, file } = download;
    const isKnown = this.isUnit(name) || isEmptySlot(name);
    const findings = isKnown ? [] : this.missingProduct(name, file, 'the UNITNAME');
    const layout = pages.find((each) => each.page === page);
    // A page whose template is missing has a finding of its own.
    if (layout && (!layout.gui || layout.gui.contents.gadgets[gadget]?.isButton)) return findings;
    const fault = layout
      ? `BUTTON=${gadget - FIRST_SLOT}, but gadget ${gadget} of ${layout.gui?.file.spelling} is no button`
      : `MENU=${page + 1}, but build pages go from MENU=2 to ${LAST_PAGE + 1}`;
    const problem = `[${section}] has ${fault}, so ${name} does not show on the menu of ${builder}. Choose another slot.`;
    return [...findings, lintFinding('missing-slot', file.shown, problem, { names: [`${builder} ${name}`] })];
  }

  private contestedSlots({ page, gui }: PageLayout, downloads: readonly PlacedDownload[]): Finding[] {
    const slots = groupBy(downloads, (each) => (each.page === page ? String(each.gadget) : undefined));
    return [...slots.values()].flatMap((rivals) => {
      const { name, builder, gadget, file } = rivals[rivals.length - 1];
      const authored = gui?.contents.gadgets[gadget];
      if (!gui || !authored?.isButton) return [];
      const isFilled = authored.isActive && (authored.isProduct || authored.isStockpile || this.isUnit(authored.name));
      const losers = [...(isFilled ? [{ name: authored.name, file: gui.file }] : []), ...rivals];
      return losers
        .filter((loser) => nameKey(loser.name) !== nameKey(name) && !isEmptySlot(loser.name))
        .map((loser) => {
          const slot = `BUTTON=${gadget - FIRST_SLOT} of MENU=${page + 1} of ${builder}`;
          const problem = `${name} takes ${slot} from ${loser.name}, which ${loser.file.shown} puts there. Move one of them.`;
          return lintFinding('contested-slot', file.shown, problem, { names: [`${builder} ${loser.name}`] });
        });
    });
  }

  private unreachablePages(files: readonly GameFile[], only?: string): Finding[] {
    return files.flatMap(({ path, shown }) => {
      const owners = ownersOf(stemOf(path)).filter(({ unit }) => this.isUnit(unit));
      const isReached = owners.some(({ unit }) => this.menus.pagesOf(unit).some((page) => page.path === path));
      const owner = owners.at(0);
      if (isReached || !owner || (only ?? owner.unit) !== owner.unit) return [];
      const { unit, page } = owner;
      const pages = this.menus.pagesOf(unit).map((each) => each.page);
      const gap = Math.max(0, ...pages) + 1;
      const problem = `it is page ${page} of ${unit}, but the game stops at page ${gap}, which is missing. Number the pages without a gap.`;
      return gap < page && !this.absences.takes('menu file', `guis/${unit}${gap}.gui`)
        ? lintFinding('unreachable-page', shown, problem)
        : [];
    });
  }

  private sideData(isChecked: (file: GameFile) => boolean): Finding[] {
    const { sideData } = this.menus;
    if (!sideData || !isChecked(sideData.file)) return [];
    const { file, contents, findings } = sideData;
    const unknown = (findSection(contents, 'canbuild')?.sections ?? []).flatMap(({ name: builder, fields }) => {
      const names: string[] = [];
      for (let name = fields.get('canbuild1'); name !== undefined; name = fields.get(`canbuild${names.length + 1}`))
        names.push(name);
      return this.isUnit(builder) ? names.filter((name) => !this.isUnit(name)).map((name) => ({ builder, name })) : [];
    });
    const notes = [...groupBy(unknown, ({ name }) => nameKey(name))].flatMap(([name, uses]) => {
      if (this.absences.takes('unit', name)) return [];
      const builders = someOf(
        uses.map(({ builder }) => builder),
        3,
      );
      const problem = `[CANBUILD] lists "${name}" for ${builders}. It is no unit, so the computer player skips it.${this.suggestUnit(name)}`;
      const series = { key: file.shown, noun: 'name', item: name };
      return lintFinding('unknown-canbuild', file.shown, problem, { names: [name], series });
    });
    return [...findings, ...notes];
  }

  private isUnit(name: string): boolean {
    return this.store.catalogs.unit.fileOf(name) !== undefined;
  }
}

/** Each way to read a file's stem as a unit and a page, since a unit's name may end in digits. The longest name is first. */
function ownersOf(stem: string): { unit: string; page: number }[] {
  const digits = /\d{1,3}$/.exec(stem)?.[0] ?? '';
  return Array.from(digits, (_, at) => ({ unit: stem.slice(0, -at - 1), page: Number(stem.slice(-at - 1)) }));
}
