// The fog of war, what it hides, and the minimap.

import type { Scene } from '../../../formats/scene.js';
import {
  type Bitmap,
  BLUE,
  type Design,
  GROUND,
  type MapDesign,
  RED,
  type Rule,
  spectrum,
  WHITE,
  YELLOW,
} from '../art.js';
import { ART, blast, dot, puff, ray, shot, staged, WALLS } from './effect-scenes.js';
import { feature, unit } from './scenes.js';

type Fog = NonNullable<Scene['fog']>;

/** A grid of 6 by 5 squares, from its rows with spaces between them. */
const grid = (rows: string): string[] => rows.split(' ');
const NONE = grid('...... ...... ...... ...... ......');
const ISLAND = grid('...... ..##.. .###.. .##... ......');
/** The border between light and dark runs down map column 96. */
const LEFT = grid('###... ###... ###... ###... ###...');
/** It runs along map row 64. */
const TOP = grid('###### ###### ...... ...... ......');

/** The view is inside the grid, with half a square to spare. */
const fogged = (fog: Fog, contents: Partial<Scene> = {}): Design =>
  staged({ rect: [16, 16, 160, 128], ...contents, fog: { viewer: 0, ...fog } });

const ENEMY = { team: 1 };
const sea = (level: number): Partial<Scene> => ({ ground: { color: GROUND, height: 0, sea: level } });

/** The viewer's units light a map of 12 by 12 squares. */
const sighted = (units: Scene['units'], map: MapDesign = {}): Design =>
  staged({ rect: [32, 32, 288, 224], fog: { viewer: 0 }, units }, { side: 24, ...map });

/** But for the one whose blends cannot be computed. */
const ALL_COLORS = (x: number, y: number): number => spectrum(256, 1).paint((x >> 1) + 16 * (y >> 1), 0);

/** No 2×2 block is of one colour. */
const STORED: Bitmap = {
  width: 252,
  height: 252,
  paint: (x, y) => ((x + y) % 2 === 0 ? [BLUE, RED, YELLOW][((x >> 5) + (y >> 5)) % 3] : WHITE + (y % 2) * 6),
};

/** Of a map of 8 by 8 squares, of which 224 by 128 pixels can be seen. */
const minimap = (contents: Partial<Scene>, map: MapDesign = {}): Design => ({
  ...staged({ rect: undefined, ...contents }, map),
  look: { minimap: true },
});
const HALF_LIT = { viewer: 0, lit: Array<string>(8).fill('###.....') };

export const FOG_RULES: Rule[] = [
  {
    name: 'grey-fog',
    known: 'published',
    statement:
      'Where no square is lit, each pixel becomes the colour nearest to the grey (R + G + B) / 3. Fog is drawn last, over everything.',
    needs: ['terrain'],
    cases: [
      staged({ rect: [32, 32, 64, 32], fog: { viewer: 0, lit: Array(8).fill('........') } }, { tile: ALL_COLORS }),
    ],
  },
  {
    name: 'black-fog',
    known: 'published',
    statement: 'Where no square is explored, all is interface colour 0.',
    cases: [fogged({ lit: NONE, explored: NONE })],
  },
  {
    name: 'fog-edges',
    known: 'published',
    statement:
      'Fog tile (I, J) starts at (32I + 16, 32J + 16). Its corners are the middles of four squares, worth 1, 2, 4 and 8. If those that are not lit sum to 1 to 14, it is grey under frame sum - 1 of Gray<v>, where v = 1 + ((I + J + 2) & 3).',
    needs: ['grey-fog'],
    cases: [fogged({ lit: ISLAND })],
  },
  {
    name: 'black-edges',
    known: 'published',
    statement:
      'The squares that are not explored pick a frame of Black<v> in the same way. It is copied after the grey.',
    needs: ['fog-edges', 'black-fog'],
    cases: [fogged({ lit: NONE, explored: ISLAND })],
  },
  {
    name: 'fog-border',
    known: 'published',
    statement: 'A square off the grid counts as the nearest one on it.',
    needs: ['fog-edges'],
    cases: [fogged({ lit: LEFT }, { rect: [0, 0, 128, 64] })],
  },
  {
    name: 'fog-overhang',
    known: 'published',
    statement: 'A frame of fog is not clipped to its tile. Tiles are drawn row by row, from left to right.',
    needs: ['black-edges'],
    cases: [fogged({ lit: NONE, explored: grid('###### ##.### ###.## ###### ######') })],
  },
  {
    name: 'packed-fog',
    known: 'published',
    statement: 'A packed frame of Gray<v> makes nothing grey.',
    needs: ['fog-edges'],
    cases: [fogged({ lit: grid('###### ###.## ##.### ###### ######') })],
  },
  {
    name: 'dithered-fog',
    known: 'published',
    statement:
      "With the option Dithered fog, what would be grey is index 0 where the map pixel's x + y is even, and is otherwise left alone.",
    needs: ['fog-edges'],
    cases: [fogged({ lit: ISLAND, dithered: true }, { rect: [17, 16, 158, 128] })],
  },
  {
    name: 'hidden-projectiles',
    known: 'published',
    statement:
      "A projectile is drawn only if its head is in sight: the square under the head's pen must be on the grid, and lit. Then all of it is drawn.",
    needs: ['fog-edges', 'laser'],
    cases: [
      fogged(
        { lit: TOP },
        {
          projectiles: [
            ray('white-beam', 30, 120, 40, 63),
            ray('white-beam', 70, 24, 80, 64),
            shot('white-beam', 120, 90, { y: 60, tail: [130, 0, 24] }),
          ],
        },
      ),
      {
        name: 'off-grid',
        ...fogged({ lit: TOP }, { projectiles: [ray('white-beam', 80, 24, 0, 24), ray('white-beam', 80, 36, -1, 36)] }),
      },
    ],
  },
  {
    name: 'permanent-sight',
    known: 'published',
    statement: 'With Permanent line of sight nothing is grey, and a point is in sight if its square is explored.',
    needs: ['black-edges', 'hidden-projectiles'],
    cases: [
      fogged(
        { permanent: true, lit: NONE, explored: LEFT },
        { projectiles: [ray('white-beam', 24, 50, 95, 50), ray('white-beam', 24, 90, 96, 90)] },
      ),
    ],
  },
  {
    name: 'hidden-particles',
    known: 'published',
    statement: 'A particle is drawn only if it is in sight, but steam always is.',
    needs: ['fog-edges', 'dots', 'particle-sprites'],
    cases: [
      fogged(
        { lit: LEFT },
        {
          particles: [95, 96].flatMap((x, at) => [
            dot('spray', x, 24 + 8 * at),
            puff('grey-puff', x, 52 + 20 * at),
            puff('steam', x, 100 + 20 * at),
          ]),
        },
      ),
    ],
  },
  {
    name: 'fogged-explosions',
    known: 'published',
    statement: 'Explosions and debris are drawn even out of sight. Only the fog covers them.',
    needs: ['grey-fog', 'explosion'],
    cases: [fogged({ lit: NONE }, { explosions: [blast(96, 80, ART)] })],
  },
  {
    name: 'hidden-units',
    known: 'published',
    statement:
      "The viewer's own units are always drawn. Another's needs one of four points in sight: the upper corners of its footprint at the top of its model, or the lower ones at its foot.",
    needs: ['fog-edges', 'unit-position'],
    cases: [
      fogged(
        { lit: LEFT },
        {
          units: [unit('white-unit', 111, 36, ENEMY), unit('white-unit', 112, 76, ENEMY), unit('blue-unit', 150, 116)],
        },
      ),
      {
        name: 'height',
        ...fogged({ lit: TOP }, { units: [unit('tall-unit', 50, 89, ENEMY), unit('tall-unit', 120, 90, ENEMY)] }),
      },
    ],
  },
  {
    name: 'cloaked-enemies',
    known: 'published',
    statement: "Another player's cloaked unit is not drawn, even in sight.",
    needs: ['fog-edges', 'unit-position'],
    cases: [
      fogged(
        { lit: LEFT },
        { units: [unit('white-unit', 50, 50, ENEMY), unit('white-unit', 50, 100, { ...ENEMY, cloaked: true })] },
      ),
    ],
  },
  {
    name: 'sunken-enemies',
    known: 'published',
    statement: "Without sonar, another player's unit is not drawn if the top of its model is under the sea.",
    needs: ['fog-edges', 'sea-depth'],
    cases: [
      fogged(
        { lit: LEFT },
        { ...sea(21), units: [unit('tall-unit', 50, 60, { ...ENEMY, y: 2 }), unit('tall-unit', 50, 110, ENEMY)] },
      ),
    ],
  },
  {
    name: 'hidden-features',
    known: 'published',
    statement:
      "Features stay under fog. But one with nodrawundergray, and DragonsTeeth and Fortification with or without _Core, needs its footprint's top left or bottom right corner in sight.",
    needs: ['fog-edges', 'sprite-position'],
    cases: [
      fogged(
        { lit: LEFT },
        { features: [feature('shy-grass', 5, 2), feature('shy-grass', 6, 4), feature('cyan-grass', 8, 6)] },
      ),
      {
        name: 'corner',
        ...fogged(
          { lit: grid('...### ...### ...### ...### ...###') },
          { features: [feature('shy-grass', 5, 2), feature('shy-grass', 4, 5)] },
        ),
      },
      {
        name: 'walls',
        ...fogged(
          { lit: LEFT },
          { features: WALLS.flatMap((name, at) => [feature(name, 3, 1 + 2 * at), feature(name, 8, 1 + 2 * at)]) },
        ),
      },
    ],
  },
  {
    name: 'circular-sight',
    known: 'published',
    statement:
      "Each of the viewer's units lights the squares under frame SightDistance / 32 - 5 of vismask, kept within the entry. The frame's origin goes on square (x / 32, z / 32 - y / 64), where y is at least one above the sea.",
    needs: ['hidden-units', 'terrain'],
    cases: [
      sighted([unit('lookout', 170, 140), unit('scout', 270, 170, ENEMY)]),
      { name: 'frames', ...sighted([unit('scout', 130, 140), unit('watchtower', 300, 140)]) },
      { name: 'height', ...sighted([unit('lookout', 170, 165, { y: 100 })]) },
      { name: 'sea', ...sighted([unit('lookout', 170, 170)], { sea: 63 }), needs: ['sea-depth'] },
    ],
  },
  {
    name: 'minimap',
    known: 'published',
    statement:
      "The minimap is w by h, with the proportions of the map less 32 columns and 128 rows, and a longer side of 126. It halves the top left 2w by 2h of the TNT's minimap, mixing each block as anti-aliasing does.",
    cases: [minimap({}, { minimap: STORED })],
  },
  {
    name: 'minimap-terrain',
    known: 'published',
    statement:
      'Without a stored minimap, the picture that is halved has at (i, j) the terrain at (pw * i / 2w, ph * j / 2h), where pw by ph is the map less those margins.',
    cases: [minimap({}, { tile: ALL_COLORS })],
  },
  {
    name: 'minimap-fog',
    known: 'published',
    statement:
      "The minimap's pixel (i, j) is black or grey by square (i * columns / w, j * rows / h) of the whole grid. That includes the margins, so the fog is out of step with the picture.",
    needs: ['grey-fog'],
    cases: [minimap({ fog: { ...HALF_LIT, explored: [...Array(5).fill('######..'), ...Array(3).fill('###.....')] } })],
  },
  {
    name: 'minimap-units',
    known: 'published',
    statement:
      "The viewer's units, and those in sight, show their team's frame of radlogo. Its origin is at the unit's pen times w / pw and h / ph.",
    cases: [
      minimap({ units: [unit('white-unit', 40, 50), unit('white-unit', 150, 110, { team: 4, y: 60 })] }),
      {
        name: 'hidden',
        ...minimap({ fog: HALF_LIT, units: [unit('white-unit', 40, 50, ENEMY), unit('white-unit', 150, 50, ENEMY)] }),
        needs: ['minimap-fog', 'hidden-units'],
      },
    ],
  },
  {
    name: 'minimap-projectiles',
    known: 'published',
    statement:
      "A projectile that is the viewer's, or in sight, is one pixel of interface colour 14, unless its weapon has noradar. With targetable or interceptor it shows its team's frame of nuclogo instead.",
    needs: ['interface-colors'],
    cases: [
      minimap({
        projectiles: ['shell-0', 'stealthy-shell', 'nuke', 'anti-nuke'].map((name, team) =>
          shot(name, 30 + 50 * team, 70, { team, y: 20 }),
        ),
      }),
      {
        name: 'hidden',
        ...minimap({
          fog: HALF_LIT,
          projectiles: [
            shot('shell-0', 40, 40, ENEMY),
            shot('shell-0', 150, 40, ENEMY),
            shot('shell-0', 150, 90, { team: 0 }),
          ],
        }),
        needs: ['minimap-fog'],
      },
    ],
  },
  {
    name: 'minimap-view',
    known: 'published',
    statement:
      'The view is outlined in interface colour 14, from where its corner falls. Its width and height are first rounded down to a multiple of 16.',
    needs: ['interface-colors'],
    cases: [minimap({ rect: [37, 21, 109, 75] })],
  },
];
