import { writeGaf } from '../../scripts/writers/gaf.js';

export interface TestButton {
  name: string;
  /** Keys of its [COMMON] section, and `grayedout`. */
  [key: string]: string | number;
}

const fields = (keys: object) =>
  Object.entries(keys)
    .map(([key, value]) => `${key}=${value};`)
    .join('\n');

export const SLOT = 8;

/** A page of 16×32 whose slots of 8×8 start at gadget 4, two in a row. A plain name is a product. */
export function gui(...buttons: (string | TestButton)[]) {
  const gadget = ({ grayedout = 0, panel = '', ...common }: Record<string, string | number>) =>
    `[GADGET]\n{\n[COMMON]\n{\n${fields({ active: 1, ...common })}\n}\n${fields({ grayedout, panel })}\n}\n`;
  const slots = buttons.map((button, at) => ({
    id: 1,
    xpos: (at % 2) * SLOT,
    ypos: (at >> 1) * SLOT,
    width: SLOT,
    height: SLOT,
    ...(typeof button === 'string' ? { name: button, commonattribs: 4 } : button),
  }));
  const font = { id: 7 };
  return [{ id: 0, width: 2 * SLOT, height: 4 * SLOT, panel: 'PANEL' }, font, font, font, ...slots, font]
    .map(gadget)
    .join('');
}

export const download = (...entries: [builder: string, page: number, slot: number, unit: string][]) =>
  entries
    .map(
      ([UNITMENU, page, BUTTON, UNITNAME], at) =>
        `[MENUENTRY${at + 1}]\n{\n${fields({ UNITMENU, MENU: page + 1, BUTTON, UNITNAME })}\n}\n`,
    )
    .join('');

export const flatFrame = (color: number, width = SLOT, height = width) => ({
  width,
  height,
  pixels: new Uint8Array(width * height).fill(color),
});

/** Each entry has three flat frames, from its colour on. */
export const buttonArt = (entries: Record<string, number>, side = SLOT) =>
  writeGaf(
    Object.entries(entries).map(([name, color]) => ({
      name,
      frames: [0, 1, 2].map((state) => flatFrame(color + state, side)),
    })),
  );

export const SIDE_DATA = {
  'gamedata/sidedata.tdf': '[SIDE0]{ name=ARM; nameprefix=ARM; } [SIDE1]{ name=CORE; nameprefix=COR; }',
};
