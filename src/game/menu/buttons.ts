// What each button of a menu's page is, and which state it is in when the player selects the builder.

import type { Download, Gadget, Gui } from '../../formats/gui.js';
import { type TdfKeys, tdfFlag } from '../../formats/tdf.js';

export interface Button extends Pick<Gadget, 'name' | 'x' | 'y' | 'width' | 'height' | 'hasOwnGaf'> {
  /** Its place in the GUI file. */
  gadget: number;
  /** `unknown` is meant to build a unit that does not exist. All but a `control` are the page's slots. */
  kind: 'unit' | 'unknown' | 'empty' | 'stockpile' | 'control';
  state: 'normal' | 'pressed' | 'grey';
  via: 'gui' | 'download';
}

interface PageSetup {
  /** Page 0 has the unit's orders. */
  page: number;
  gui: Gui;
  /** Those for this builder, in the order in which they apply. */
  downloads: readonly Download[];
  builder: TdfKeys;
  isUnit(name: string): boolean;
}

/** The game looks for these anywhere in a name, and only in capitals. */
const NAVIGATION = /PREV|NEXT|ORDERS|BUILD/;

/** Each order, with the key of the unit file that allows it. */
const ORDERS: Record<string, string> = {
  MOVE: 'canmove',
  STOP: 'canstop',
  ATTACK: 'canattack',
  DEFEND: 'canguard',
  PATROL: 'canpatrol',
  RECLAIM: 'canreclamate',
  REPAIR: 'canreclamate',
  CAPTURE: 'cancapture',
  UNLOAD: 'canload',
  LOAD: 'canload',
  BLAST: 'candgun',
};

/** These show the unit's present setting, so they are drawn as their file has them. */
const SWITCHES = ['ONOFF', 'CLOAK', 'FIREORD', 'MOVEORD'];

/** After a side's prefix of three letters. */
const ORDER_NAME = new RegExp(`^.{0,3}?(${[...Object.keys(ORDERS), ...SWITCHES].join('|')})$`);

export const isEmptySlot = (name: string): boolean => /^igpatch/i.test(name);

/** The buttons that show, in drawing order. */
export function buttonsOf(setup: PageSetup): Button[] {
  const { page, gui, downloads, builder } = setup;
  const placed = new Map(downloads.filter((each) => each.page === page).map(({ gadget, name }) => [gadget, name]));
  return gui.gadgets.flatMap((authored, at): Button | [] => {
    const download = placed.get(at);
    const gadget = download === undefined ? authored : asDownload(authored, download);
    const order = gadget.isProduct ? undefined : ORDER_NAME.exec(gadget.name)?.[1];
    const hiddenOrder = tdfFlag(builder, 'canload') ? 'BLAST' : 'LOAD';
    if (!gadget.isButton || !gadget.isActive || order === hiddenOrder) return [];

    const { name, x, y, width, height, hasOwnGaf } = gadget;
    const kind = order ? 'control' : kindOf(gadget, setup);
    const state = stateOf(gadget, at, order, setup);
    return {
      gadget: at,
      name,
      x,
      y,
      width,
      height,
      hasOwnGaf,
      kind,
      state,
      via: gadget === authored ? 'gui' : 'download',
    };
  });
}

function asDownload(gadget: Gadget, name: string): Gadget {
  return { ...gadget, name, isGreyed: false, isProduct: true, isStockpile: false, hasOwnGaf: true };
}

function kindOf({ name, isProduct, isStockpile }: Gadget, { isUnit }: PageSetup): Button['kind'] {
  if (NAVIGATION.test(name)) return 'control';
  if (isUnit(name)) return 'unit';
  if (isEmptySlot(name)) return 'empty';
  if (isStockpile) return 'stockpile';
  return isProduct ? 'unknown' : 'control';
}

function stateOf(gadget: Gadget, at: number, order: string | undefined, setup: PageSetup): Button['state'] {
  const { page, gui, builder, isUnit } = setup;
  // The game's loop over the products stops one gadget short.
  if (gadget.isProduct && page > 0 && at < gui.gadgets.length - 1) return isUnit(gadget.name) ? 'normal' : 'grey';
  const lacksOrder = order !== undefined && order in ORDERS && !tdfFlag(builder, ORDERS[order]);
  if (gadget.isGreyed || lacksOrder) return 'grey';
  return gadget.name.includes(page > 0 ? 'BUILD' : 'ORDERS') ? 'pressed' : 'normal';
}
