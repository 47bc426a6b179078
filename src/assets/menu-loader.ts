// Loads a builder's menu with its art, and says what is missing from it.

import { attempt, TaRasterError } from '../diagnostics/error.js';
import { type Finding, findingFrom, findingOf } from '../diagnostics/finding.js';
import { checkLimit } from '../diagnostics/limits.js';
import { option } from '../diagnostics/option-names.js';
import type { Button } from '../game/menu/buttons.js';
import { type ArtFrame, frameFor, nearestSize, type Page, type PageButton } from '../game/menu/page.js';
import type { LoaderContext } from './loader.js';
import { artPathsOf, COMMON_ART, type PageLayout, type PlacedDownload, pageArtPaths } from './menus.js';
import type { Catalogs } from './select.js';
import type { Menu } from './subject.js';

/** The size of the stock pages, for one whose GUI gives none. */
const USUAL_PAGE = { width: 128, height: 352 };

/** The keys of a GUI or download file that a page would show the loss of. */
const USED_KEY = /^(id|name|[xy]pos|width|height|active|commonattribs|panel|grayedout|unitmenu|unitname|menu|button)$/;

export function loadMenu(name: string, context: LoaderContext, { menu: menus, unit: units }: Catalogs): Menu {
  const { title, description, side, fields, definition } = menus.blueprint(name);
  const layouts = menus.pagesOf(name);
  const loader = new PageLoader(name, menus.downloadsFor(name), context);
  const pages = layouts.map((layout) => loader.page(layout));

  const own = menus.filesOf(name);
  // Whether a unit exists decides whether its button is greyed.
  const products = layouts.flatMap(({ buttons }) => buttons.flatMap((button) => units.fileOf(button.name) ?? []));
  const texts = [
    ...layouts.flatMap(({ gui }) => gui ?? []),
    ...menus.downloadFiles().filter(({ file }) => own.includes(file)),
  ];
  const faults = texts
    .flatMap(({ findings }) => findings)
    .filter(({ rule, keys }) => rule !== 'lost-key' || keys?.some((key) => USED_KEY.test(key)));
  const palette = context.palettes.main;
  const warnings = new Map([...palette.warnings, ...faults, ...loader.findings].map((each) => [each.message, each]));
  return {
    name,
    kind: 'menu',
    title,
    description,
    side,
    definition: fields,
    file: (layouts.find(({ gui }) => gui)?.gui?.file ?? own[0]).shown,
    definitionFile: definition?.shown,
    sources: [...new Set([...own, ...products, ...palette.sources])],
    colors: palette.colors,
    warnings: [...warnings.values()],
    pages,
  };
}

interface Art {
  gaf: string;
  entry: string;
  frames: ArtFrame[];
}

class PageLoader {
  readonly findings: Finding[] = [];

  constructor(
    private readonly builder: string,
    private readonly downloads: readonly PlacedDownload[],
    private readonly context: LoaderContext,
  ) {}

  page(layout: PageLayout): Page {
    const { page, path, gui, buttons } = layout;
    const blank = { page, gui: gui?.file.spelling ?? path, ...USUAL_PAGE, panel: undefined, tiles: [], buttons: [] };
    const source = this.context.files.layers[0].name;
    if (!gui) {
      const problem = `downloads give ${this.builder} a page that has no GUI file, and the template for such pages, ${path}, is not found. The game is likely to crash on it.`;
      this.findings.push(findingOf('missing-page', source, problem, { names: [path, this.builder] }));
      return blank;
    }

    const { width, height, panel: panelName } = gui.contents;
    if (width < 1 || height < 1) {
      const problem =
        'its first section gives the page no width or height, so nothing of it shows. Set both in [COMMON].';
      this.findings.push(findingOf('damaged-menu', gui.file.shown, problem));
      return blank;
    }
    checkLimit('pageSide', Math.max(width, height), gui.file.shown);
    checkLimit('pageButtons', buttons.length, gui.file.shown);
    const panel = this.art(pageArtPaths(path), panelName)?.frames[0];
    const tiles = panel ? [] : (this.art([COMMON_ART], 'BackTile')?.frames ?? []);
    if (!this.context.files.find(COMMON_ART) && !panel) {
      const problem = `${COMMON_ART} is not found, so its menus lack their panels and controls. Give the game that has it with ${option('game')}.`;
      this.findings.push(findingOf('missing-button', source, problem, { names: [COMMON_ART] }));
    }
    return { ...blank, width, height, panel, tiles, buttons: buttons.map((button) => this.button(button, layout)) };
  }

  private button(button: Button, layout: PageLayout): PageButton {
    const known = this.findings.length;
    const own = this.art(artPathsOf(button, layout.path), button.name);
    const isDamaged = this.findings.length > known;
    if (!own && !isDamaged && button.kind === 'unit') this.findings.push(this.missingArt(button, layout));
    const art = own ?? (button.hasOwnGaf ? undefined : this.art([COMMON_ART], 'BUTTONS0'));
    if (!art) return { ...button, art };
    const frames = own ? art.frames : nearestSize(button, art.frames);
    const { width, height } = button.hasOwnGaf ? button : frames[0];
    return { ...button, width, height, art: { gaf: art.gaf, entry: art.entry, frame: frameFor(button.state, frames) } };
  }

  private missingArt(button: Button, { path, gui, page }: PageLayout): Finding {
    const { name, gadget, hasOwnGaf } = button;
    const paths = artPathsOf(button, path);
    const [gadgetPath] = artPathsOf({ name, hasOwnGaf: true }, path);
    const ignored = !hasOwnGaf && this.context.files.find(gadgetPath);
    const problem = [
      `the button ${name} has no art, so the game shows a plain ${hasOwnGaf ? 'box' : 'button'}.`,
      `Add an entry ${name} to ${paths.join(' or ')}.`,
      ignored ? `${ignored.spelling} is read only for a button that a download places.` : [],
    ];
    const download = this.downloads.findLast((each) => each.page === page && each.gadget === gadget);
    const file = (download ?? gui)?.file.shown ?? path;
    return findingOf('missing-button', file, problem.flat().join(' '), { names: [name] });
  }

  private art(paths: readonly string[], name: string): Art | undefined {
    const art = attempt(() => {
      const found = this.context.anims.find(paths, name);
      if (!found) return undefined;
      const { file, entry } = found;
      const sprites = entry.spriteFrames();
      const frames = entry.frames().map((frame, at) => ({ ...frame, parts: sprites[at].parts }));
      return { gaf: file.spelling, entry: entry.name, frames };
    });
    if (!(art instanceof TaRasterError)) return art;
    this.findings.push(findingFrom(art, 'damaged-menu', '', 'error'));
    return undefined;
  }
}
