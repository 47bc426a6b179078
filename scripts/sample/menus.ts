// The sample's build menus, side data and unit pictures. The units' art is drawn from the rest of the mod.

import { buttonFrames, entryNameOf } from '../../src/formats/button.js';
import { encodePcx } from '../../src/formats/pcx.js';
import type { IndexedPicture, Picture } from '../../src/formats/picture.js';
import { openAssets, render } from '../../src/index.js';
import { type GafEntrySpec, type GafFrameSpec, writeGaf } from '../writers/gaf.js';
import type { Files } from './mod.js';
import { indexOf, type Ramp } from './palette.js';
import { type Fields, tdfSection } from './tdf.js';
import { paintFrame } from './textures.js';

const SIDES = [
  { name: 'AURORA', nameprefix: 'AUR', commander: 'WALKER', ramp: 'steel', team: 0 },
  { name: 'CINDER', nameprefix: 'CIN', commander: 'TANK', ramp: 'rust', team: 1 },
] as const;
type Side = (typeof SIDES)[number];
const [AURORA, CINDER] = SIDES;

const PAGES = [
  { builder: 'walker', side: AURORA, products: ['solar', 'radar', 'tower', 'factory'] },
  { builder: 'factory', side: CINDER, products: ['tank', 'scout', 'walker'] },
];

/** These make the factory's second page, which has no file of its own. */
const DOWNLOADS = ['aircraft', 'boat'];

const SLOT = 64;
const SLOTS = 6;
const PAGE = { width: 128, height: 318 };

const ARROWS = [
  { name: 'PREV', label: '<', xpos: 8, ypos: 223, width: 44, height: 16 },
  { name: 'NEXT', label: '>', xpos: 76, ypos: 223, width: 44, height: 16 },
];
const TABS_AND_ORDERS = [
  { name: 'ORDERS', xpos: 3, ypos: 4, width: 59, height: 19 },
  { name: 'BUILD', xpos: 66, ypos: 4, width: 59, height: 19 },
  { name: 'MOVE', xpos: 3, ypos: 245, width: 59, height: 31 },
  { name: 'STOP', xpos: 66, ypos: 245, width: 59, height: 31 },
  { name: 'ATTACK', xpos: 3, ypos: 281, width: 59, height: 31 },
  { name: 'PATROL', xpos: 66, ypos: 281, width: 59, height: 31 },
].map((control) => ({ ...control, label: control.name }));

/** Each is 5 rows of 3 dots, with a row in each octal digit. */
const LETTERS: Record<string, number> = {
  ...{ A: 0o25755, B: 0o65656, C: 0o34443, D: 0o65556, E: 0o74647, I: 0o72227, K: 0o55655, L: 0o44447, M: 0o77555 },
  ...{ O: 0o75557, P: 0o65644, R: 0o65655, S: 0o34216, T: 0o72222, U: 0o55557, V: 0o55552, '<': 0o13731, '>': 0o46764 },
};
const DOT = 2;

function isInLabel(label: string, x: number, y: number, width: number, height: number): boolean {
  const column = Math.floor((x - ((width - (label.length * 4 - 1) * DOT) >> 1)) / DOT);
  const row = Math.floor((y - ((height - 5 * DOT) >> 1)) / DOT);
  if (column < 0 || column % 4 === 3 || row < 0 || row > 4) return false;
  return (((LETTERS[label[column >> 2]] ?? 0) >> (14 - row * 3 - (column % 4))) & 1) === 1;
}

/** A plate whose edge is lit from the top left, or by a negative `relief` from the other side. */
function plate(ramp: Ramp, level: number, relief: number, width: number, height: number, label = ''): GafFrameSpec {
  return paintFrame(width, height, (x, y) => {
    if (isInLabel(label, x, y, width, height)) return indexOf([relief < 0 ? 'amber' : 'sand', 15]);
    const edge = x === 0 || y === 0 ? relief : x === width - 1 || y === height - 1 ? -relief : 0;
    return indexOf([ramp, level + edge]);
  });
}

function commonArt(): Uint8Array {
  const entries = SIDES.flatMap(({ nameprefix, ramp }): GafEntrySpec[] => [
    { name: `${nameprefix}PAN`, frames: [plate(ramp, 2, 1, PAGE.width, PAGE.height)] },
    ...[...ARROWS, ...TABS_AND_ORDERS].map(({ name, label, width, height }) => ({
      name: nameprefix + name,
      frames: [3, -3, 3].map((relief) => plate(ramp, 5, relief, width, height, label)),
    })),
  ]);
  const all = [...entries, { name: 'IGPATCH', frames: [plate('gray', 3, -2, SLOT, SLOT)] }];
  return writeGaf(
    all.map(({ name, frames }) => ({ name, frames: frames.map((frame) => ({ ...frame, storage: 'rle' })) })),
  );
}

function guiFile({ nameprefix }: Side, products: readonly string[]): string {
  type Gadget = [common: Fields, own?: Fields];
  const control = ({ name, label: _, ...place }: (typeof ARROWS)[number]): Gadget => [
    { id: 1, name: nameprefix + name, ...place },
  ];
  const slots = Array.from({ length: SLOTS }, (_, at): Gadget => {
    const place = { xpos: (at % 2) * SLOT, ypos: 27 + (at >> 1) * SLOT, width: SLOT, height: SLOT };
    return at < products.length
      ? [{ id: 1, name: entryNameOf(products[at]), ...place, commonattribs: 4 }]
      : [{ id: 1, name: 'IGPATCH', ...place }, { grayedout: 1 }];
  });
  const gadgets: Gadget[] = [
    [{ id: 0, name: 'HEADER', xpos: 0, ypos: 128, ...PAGE }, { panel: `${nameprefix}PAN` }],
    [{ id: 7, name: 'FONT' }],
    ...ARROWS.map(control),
    ...slots,
    ...TABS_AND_ORDERS.map(control),
  ];
  return gadgets
    .map(([common, own = {}], at) => tdfSection(`GADGET${at}`, own, tdfSection('COMMON', { ...common, active: 1 })))
    .join('');
}

function sideData(): string {
  const sides = SIDES.map(({ name, nameprefix, commander }, at) =>
    tdfSection(`SIDE${at}`, { name, nameprefix, commander }),
  );
  const lists = PAGES.map(({ builder, products }) =>
    tdfSection(builder, Object.fromEntries(products.map((name, at) => [`canbuild${at + 1}`, name]))),
  );
  return [...sides, tdfSection('CANBUILD', {}, ...lists)].join('');
}

export function menuFiles(mod: Files): Files {
  const assets = openAssets(new Map(Object.entries(mod).map(([path, contents]) => [path, Buffer.from(contents)])));
  const { palette } = render(assets.load('tank')) as IndexedPicture;
  const pictureOf = (name: string, size: number): Picture => {
    const team = SIDES.find((side) => String(mod[`units/${name}.fbi`]).includes(`Side=${side.name};`))?.team;
    return render(assets.load(name), { size, team, heading: 150, background: indexOf(['olive', 8]) });
  };
  const buttonsOf = (names: readonly string[]): Uint8Array =>
    writeGaf(names.map((name) => ({ name: entryNameOf(name), frames: buttonFrames(pictureOf(name, SLOT), palette) })));

  const files: Files = { 'gamedata/sidedata.tdf': sideData(), 'anims/commongui.gaf': commonArt() };
  for (const side of SIDES) files[`guis/${side.nameprefix.toLowerCase()}dl.gui`] = guiFile(side, []);
  for (const { builder, side, products } of PAGES) {
    files[`guis/${builder}1.gui`] = guiFile(side, products);
    files[`anims/${builder}1.gaf`] = buttonsOf(products);
  }
  for (const [BUTTON, name] of DOWNLOADS.entries()) {
    files[`download/${name}.tdf`] = tdfSection('MENUENTRY1', {
      UNITMENU: 'FACTORY',
      MENU: 3,
      BUTTON,
      UNITNAME: entryNameOf(name),
    });
    files[`anims/${name}_gadget.gaf`] = buttonsOf([name]);
  }
  for (const name of assets.list({ kind: 'unit' }))
    files[`unitpics/${name}.pcx`] = encodePcx(pictureOf(name, 96), palette);
  return files;
}
