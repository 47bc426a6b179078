// The text files behind a build menu: a page's GUI, a download file, and the sides of sidedata.tdf.

import { findSection, type TdfSection, tdfFlag, tdfInteger } from './tdf.js';
import { foldCase } from './text.js';

export interface Gui {
  width: number;
  height: number;
  /** The GAF entry behind the buttons. */
  panel: string;
  /** In file order, from the header on. */
  gadgets: Gadget[];
}

export interface Gadget {
  isButton: boolean;
  /** A unit or a control, and the name of its art. */
  name: string;
  x: number;
  y: number;
  width: number;
  height: number;
  isActive: boolean;
  isGreyed: boolean;
  /** Marked as building a unit, though a unit's button works without the mark. */
  isProduct: boolean;
  isStockpile: boolean;
  /** Whether its art is in a GAF that is named after it. */
  hasOwnGaf: boolean;
}

const BUTTON_ID = 1;
const PRODUCT = 4;
const STOCKPILE = 8;
const GADGET_NAME_LENGTH = 15;
const DOWNLOAD_NAME_LENGTH = 16;

/** Sections count by their place. Their names, and `totalgadgets`, mean nothing. */
export function guiOf({ sections }: TdfSection): Gui {
  const gadgets = sections.map(gadgetOf);
  const { width = 0, height = 0 } = gadgets.at(0) ?? {};
  return { width, height, panel: sections.at(0)?.fields.get('panel') ?? '', gadgets };
}

function gadgetOf(section: TdfSection): Gadget {
  const common = findSection(section, 'common') ?? { fields: new Map<string, string>() };
  const attributes = tdfInteger(common, 'commonattribs');
  return {
    isButton: tdfInteger(common, 'id') === BUTTON_ID,
    name: (common.fields.get('name') ?? '').slice(0, GADGET_NAME_LENGTH),
    x: tdfInteger(common, 'xpos'),
    y: tdfInteger(common, 'ypos'),
    width: tdfInteger(common, 'width'),
    height: tdfInteger(common, 'height'),
    isActive: tdfInteger(common, 'active') !== 0,
    isGreyed: tdfFlag(section, 'grayedout'),
    isProduct: (attributes & PRODUCT) !== 0,
    isStockpile: (attributes & STOCKPILE) !== 0,
    hasOwnGaf: tdfFlag(common, 'gaffile'),
  };
}

/** Puts a unit's button on a builder's page. */
export interface Download {
  /** The name of its section. */
  section: string;
  /** In lower case. */
  builder: string;
  name: string;
  page: number;
  gadget: number;
}

/** `BUTTON=0` is the gadget after the header, the font and the two arrows. */
export const FIRST_SLOT = 4;

export function downloadsOf({ sections }: TdfSection): Download[] {
  return sections.map((section) => ({
    section: section.name,
    builder: foldCase(section.fields.get('unitmenu') ?? ''),
    name: (section.fields.get('unitname') ?? '').slice(0, DOWNLOAD_NAME_LENGTH),
    page: tdfInteger(section, 'menu') - 1,
    gadget: tdfInteger(section, 'button') + FIRST_SLOT,
  }));
}

/** `[SIDE0]`, `[SIDE1]` and so on, by their numbers. */
export function sidesOf({ sections }: TdfSection): TdfSection[] {
  const numberOf = ({ name }: TdfSection): number => Number(name.slice('side'.length));
  return sections.filter(({ name }) => /^side\d+$/i.test(name)).sort((a, b) => numberOf(a) - numberOf(b));
}
