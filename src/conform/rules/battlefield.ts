// A whole frame: terrain, sprites, where units stand, and the order in which all is drawn.

import type { Scene } from '../../formats/scene.js';
import {
  type Bitmap,
  BLUE,
  CYAN,
  type Design,
  type Fields,
  GAF_KEY,
  GROUND,
  letter,
  type MapDesign,
  PURPLE,
  part,
  polygon,
  RED,
  type Rule,
  STRUCTURE,
  shape,
  solid,
  tile,
  YELLOW,
} from '../art.js';

type Unit = NonNullable<Scene['units']>[number];
type Feature = NonNullable<Scene['features']>[number];

const UPRIGHT = { Upright: 1, NoShadow: 1 };
const square = (color: number, fields: Fields = {}, height = 0): Design => ({
  ...shape([tile(color, -12, -12, 24, 24, height)]),
  unit: { ...UPRIGHT, ...fields },
});

const patch = (color: number, side = 24): Bitmap => ({ ...solid(color, side), origin: [side / 2, side / 2] });
const sprite = (color: number, fields: Fields = {}): Design => ({ sprite: { body: [patch(color)] }, feature: fields });
const SHADOWED = { body: [patch(CYAN, 12)], shadow: [{ ...solid(10, 16, 8), origin: [0, 0] as const }] };

/** Every subject that the scenes name. */
const PROPS: Record<string, Design> = {
  'red-unit': square(RED),
  'blue-unit': square(BLUE),
  'tall-unit': square(YELLOW, {}, 20),
  'small-unit': square(YELLOW, { FootprintX: 1, FootprintZ: 1 }),
  'shadow-unit': square(BLUE, { NoShadow: 0 }),
  'letter-unit': { ...shape(letter(-10, -12)), unit: UPRIGHT },
  boat: square(BLUE, { Upright: 0, Floater: 1, WaterLine: 0 }),
  hovercraft: square(YELLOW, { CanHover: 1, WaterLine: 0 }),
  plane: square(YELLOW, { CanFly: 1, CruiseAlt: 40 }),
  building: square(RED, { ...STRUCTURE, FootprintX: 3, FootprintZ: 3, YardMap: 'o' }),
  tank: {
    // The plate starts at the front right, and goes on to the front left.
    model: [part('base', [polygon({}, [16, -16, -16, -16, -16, 16, 16, 16]), ...letter(-10, -12)], { selection: 0 })],
    unit: { NoShadow: 1 },
  },
  'keyless-unit': {
    ...shape([tile(RED, -12, -12, 8)], part('live', [tile(BLUE, 0, 0, 24)], { live: true })),
    unit: { ...UPRIGHT, ZBuffer: 0 },
  },
  stone: { ...shape(letter(-10, -12)), feature: { footprintx: 2, footprintz: 2 } },
  bush: {
    sprite: {
      body: [{ width: 12, height: 10, origin: [4, 7], paint: (x, y) => (x < 6 ? CYAN : y < 5 ? 1 : GAF_KEY) }],
    },
    feature: { footprintx: 3, footprintz: 2 },
  },
  'cyan-grass': sprite(CYAN),
  'purple-grass': sprite(PURPLE, { height: 9 }),
  'giant-grass': sprite(CYAN, { height: 260 }),
  tree: sprite(PURPLE, { height: 10 }),
  'wide-grass': sprite(PURPLE, { footprintx: 2, footprintz: 2 }),
  rock: sprite(YELLOW, { indestructible: 1 }),
  'solid-shadow': { sprite: SHADOWED, feature: {} },
  'blended-shadow': { sprite: SHADOWED, feature: { shadtrans: 1 } },
  mist: sprite(PURPLE, { animtrans: 1 }),
  flag: { sprite: { body: [RED, BLUE, YELLOW].map((color) => patch(color)) }, feature: { animating: 1 } },
  pole: { sprite: { body: [RED, BLUE, YELLOW].map((color) => patch(color)) }, feature: {} },
  cluster: {
    sprite: { body: [{ ...patch(RED, 4), parts: [patch(CYAN, 16), { ...solid(YELLOW, 12), origin: [-2, 0] }] }] },
    feature: {},
  },
  wall: square(RED, { ...STRUCTURE, YardMap: 'o', IsFeature: 1, Corpse: 'stone' }),
  branch: { sprite: { body: [{ ...solid(CYAN, 64, 8), origin: [60, 4] }] }, feature: {} },
};

const unit = (name: string, x: number, z: number, more: Partial<Unit> = {}): Unit => ({
  name,
  x,
  z,
  heading: '0x0000',
  ...more,
});
const feature = (name: string, i: number, j: number): Feature => ({ name, cell: [i, j] });

/** On a plain, unless it has a map. */
function scene(units: Unit[], features: Feature[] = [], more: Partial<Scene> = {}, map?: MapDesign): Design {
  const ground = map ? {} : { ground: { color: GROUND, height: 0, sea: 0 } };
  return { scene: { ...ground, rect: [0, 0, 96, 64], tick: 0, units, features, ...more }, map, props: PROPS };
}

const VIEW = { rect: [32, 32, 128, 96] };
const HILL = (i: number, j: number): number => 100 - 7 * i + 3 * j + (i % 2) * (j % 3) * 2;
const onMap = (map: MapDesign, units: Unit[] = []): Design => scene(units, [], VIEW, map);

export const BATTLEFIELD_RULES: Rule[] = [
  {
    name: 'terrain',
    known: 'seen',
    statement:
      'Map pixel (x, y) is pixel (x & 31, y & 31) of the tile at (x >> 5, y >> 5). Heights and the sea do not change it.',
    cases: [scene([], [], { rect: [21, 13, 96, 64] }, { tiled: true, height: HILL, sea: 90 })],
  },
  {
    name: 'unit-position',
    known: 'seen',
    statement:
      "A unit's origin goes to map pixel (floor(x), floor(z) - (floor(y) >> 1)), and then the rect's corner is subtracted.",
    cases: [
      scene([unit('red-unit', 40.75, 50.75), unit('blue-unit', 75, 60, { y: 21 })], [], { rect: [8, 16, 96, 64] }),
    ],
  },
  {
    name: 'sprite-position',
    known: 'seen',
    statement:
      "A sprite anchored at cell (i, j) has its frame's origin at (16i + 8 * footprintx, 16j + 8 * footprintz). The frame's own transparent index is left out, and index 1 is a colour.",
    cases: [scene([], [feature('bush', 1, 1)])],
  },
  {
    name: 'sprite-height',
    known: 'published',
    statement: "A sprite is raised by the sum of its anchor cell's four corner heights, shifted right by 3.",
    needs: ['sprite-position', 'terrain'],
    cases: [onMap({ height: HILL, cells: [[5, 7, 'bush']] })],
  },
  {
    name: 'sprite-blending',
    known: 'seen',
    statement:
      "A sprite's shadow is a second sprite, drawn first at the same point. With shadtrans the shadow goes to the screen as ALP[pixel][screen], and with animtrans the body does; otherwise each is solid.",
    needs: ['sprite-position'],
    cases: [scene([], [feature('solid-shadow', 0, 1), feature('blended-shadow', 2, 1), feature('mist', 4, 2)])],
  },
  {
    name: 'sub-frames',
    known: 'published',
    statement:
      "Each sub-frame of a sprite is drawn in turn by its own origin. The frame's own size and origin do not count.",
    needs: ['sprite-position'],
    cases: [scene([], [feature('cluster', 2, 1)])],
  },
  {
    name: 'sprite-animation',
    known: 'published',
    statement: 'With animating, a sprite runs from tick 0 as a live texture does. Without, it stays on frame 0.',
    needs: ['sprite-position'],
    cases: [scene([], [feature('flag', 1, 1), feature('pole', 3, 1)], { tick: 45 })],
  },
  {
    name: 'feature-overlap',
    known: 'published',
    statement:
      'A feature removes each earlier one that its footprint meets. It is itself refused by a void cell or an indestructible feature.',
    needs: ['sprite-position'],
    cases: [
      scene(
        [],
        [feature('cyan-grass', 1, 1), feature('wide-grass', 1, 1), feature('rock', 4, 2), feature('wide-grass', 3, 1)],
      ),
      {
        name: 'void',
        ...scene([], [feature('wide-grass', 1, 1), feature('wide-grass', 3, 1)], {}, { cells: [[2, 2]] }),
        needs: ['terrain'],
      },
    ],
  },
  {
    name: 'ground-height',
    known: 'published',
    statement:
      'An Upright unit stands on the ground, whose height is mixed along the top and the bottom of its cell, and then between those. Each mix is a + (b - a) * t / 16, truncated toward zero.',
    needs: ['unit-position', 'terrain'],
    cases: [
      onMap({ height: HILL }, [unit('red-unit', 53, 107), unit('blue-unit', 89, 115), unit('red-unit', 131, 125)]),
    ],
  },
  {
    name: 'feature-position',
    known: 'published',
    statement: 'A feature with a model stands on the ground in the middle of its footprint, with all three angles 0.',
    needs: ['unit-position', 'features', 'slanted-shadow'],
    cases: [scene([], [feature('stone', 2, 1)])],
  },
  {
    name: 'wreck-position',
    known: 'seen',
    statement: "A wreck keeps its unit's position and angles, whatever cells it takes.",
    needs: ['unit-position', 'features', 'slanted-shadow', 'heading', 'rotation-rounding'],
    cases: [scene([], [{ name: 'stone', x: 43, z: 29, heading: '0x4000' }])],
  },
  {
    name: 'structure-footing',
    known: 'published',
    statement:
      'A structure moves to the middle of the nearest whole cells for its footprint, and stands at the lowest corner of its land cells.',
    needs: ['unit-position', 'terrain'],
    cases: [onMap({ height: HILL }, [unit('building', 80, 115)])],
  },
  {
    name: 'floating',
    known: 'published',
    statement:
      'A Floater stands at the sea level less its WaterLine. An Upright hovercraft stands there or on the ground, whichever is higher.',
    needs: ['unit-position'],
    cases: [
      scene([unit('boat', 24, 44), unit('hovercraft', 64, 44)], [], { ground: { color: GROUND, height: 0, sea: 30 } }),
    ],
  },
  {
    name: 'ground-plate',
    known: 'published',
    statement:
      "Any other unit takes its height, pitch and bank from the ground under the four corners of its root's selection face.",
    needs: ['ground-height', 'rotation-order', 'whole-polygons', 'truncated-steps', 'rounding', 'projection'],
    cases: [onMap({ height: HILL }, [unit('tank', 90, 115)])],
  },
  {
    name: 'cruising-height',
    known: 'published',
    statement: 'A flying unit is level, at CruiseAlt above the sea or the highest ground around it.',
    needs: ['unit-position', 'terrain'],
    cases: [onMap({ height: (i, j) => (i === 12 && j === 3 ? 30 : 4) }, [unit('plane', 90, 115, { flying: true })])],
  },
  {
    name: 'mission',
    known: 'published',
    statement:
      "A schema's features are given in cells, and its units in pixels, with an Angle in degrees. They are drawn like any others.",
    needs: ['unit-position', 'sprite-position', 'terrain'],
    cases: [
      onMap({
        schema: {
          units: [{ Unitname: 'letter-unit', XPos: 70, YPos: 0, ZPos: 80, Angle: 0, Player: 1 }],
          features: [{ Featurename: 'bush', XPos: 7, ZPos: 4 }],
        },
      }),
    ],
  },
  {
    name: 'mission-tilt',
    known: 'published',
    statement:
      "A mission's unit is settled on the ground at its BuildAngle, and only then turned. So it keeps that pitch and bank.",
    needs: ['mission', 'ground-plate'],
    cases: [
      onMap({
        height: HILL,
        schema: { units: [{ Unitname: 'tank', XPos: 90, YPos: 0, ZPos: 115, Angle: 90, Player: 1 }], features: [] },
      }),
    ],
  },
  {
    name: 'mission-corpses',
    known: 'published',
    statement: "A mission's unit with IsFeature is replaced at once by its Corpse, as a wreck.",
    needs: ['mission', 'wreck-position', 'structure-footing'],
    cases: [
      onMap({
        schema: { units: [{ Unitname: 'wall', XPos: 96, YPos: 0, ZPos: 80, Angle: 0, Player: 1 }], features: [] },
      }),
    ],
  },
  {
    name: 'feature-order',
    known: 'seen',
    statement:
      'Features are drawn by the row of their anchor, and in a row from left to right. Each paints over all before it.',
    needs: ['sprite-position'],
    cases: [scene([], [feature('cyan-grass', 1, 2), feature('purple-grass', 2, 1), feature('cyan-grass', 1, 1)])],
  },
  {
    name: 'unit-rows',
    known: 'published',
    statement:
      'Units are drawn by rows of 16 pixels in z, from the top. Each paints over all before it: neither its height nor its keys count.',
    needs: ['unit-position'],
    cases: [scene([unit('red-unit', 40, 36), unit('tall-unit', 48, 28)])],
  },
  {
    name: 'unit-ids',
    known: 'published',
    statement:
      'Within a row, units are drawn by id, whatever their z. Ids run by player, and then in the order of the list.',
    needs: ['unit-rows'],
    cases: [scene([unit('red-unit', 56, 33, { team: 1 }), unit('blue-unit', 48, 46), unit('small-unit', 40, 38)])],
  },
  {
    name: 'camera-rows',
    known: 'published',
    statement:
      "A unit's row is top / 16 + (z - top) / 16, each truncated, where top is the view's. So rows shift as the view scrolls.",
    needs: ['unit-ids'],
    cases: [scene([unit('red-unit', 40, 36), unit('blue-unit', 48, 28)], [], { rect: [0, 8, 96, 64] })],
  },
  {
    name: 'tall-features',
    known: 'published',
    statement:
      'A feature is tall if the low byte of its height is 10 or more, and is then drawn after the units of its row. Any other is drawn before all units.',
    needs: ['unit-rows', 'feature-order'],
    cases: [
      scene(
        [unit('red-unit', 20, 28), unit('red-unit', 60, 28), unit('red-unit', 100, 28), unit('blue-unit', 100, 36)],
        [feature('purple-grass', 1, 2), feature('giant-grass', 3, 2), feature('tree', 5, 1)],
        { rect: [0, 0, 128, 64] },
      ),
    ],
  },
  {
    name: 'flying-order',
    known: 'published',
    statement: 'Flying units are drawn after everything on the ground, whatever its row.',
    needs: ['unit-position'],
    cases: [scene([unit('plane', 40, 28, { flying: true, y: 4 }), unit('red-unit', 48, 40)])],
  },
  {
    name: 'shadow-order',
    known: 'published',
    statement:
      'Each shadow is drawn just before its own unit, at the height of the ground. So it darkens the units that came earlier.',
    needs: ['unit-rows', 'shadow-altitude'],
    cases: [scene([unit('red-unit', 60, 28), unit('shadow-unit', 40, 36, { y: 8 })])],
  },
  {
    name: 'view-window',
    known: 'published',
    statement:
      "A feature is left out if its anchor's column is left / 16 + width / 16 + 2 or more, and a unit if its footprint does not touch the view. That holds even where a part of it would show.",
    cases: [
      { ...scene([], [feature('branch', 7, 1), feature('branch', 8, 2)]), needs: ['sprite-position'] },
      { name: 'units', ...scene([unit('small-unit', 103, 16), unit('small-unit', 104, 48)]), needs: ['unit-position'] },
    ],
  },
  {
    name: 'view-edge',
    known: 'published',
    statement:
      'A polygon never reaches the last row or column of what it is drawn into. It shows where a piece goes straight to the screen.',
    needs: ['unit-position', 'direct-pieces'],
    cases: [scene([unit('keyless-unit', 84, 52, { pose: { slots: [{ piece: 'live', cached: false }] } })])],
  },
  {
    name: 'selection-box',
    known: 'seen',
    statement:
      "A selected unit has a loop of lines around the foot of its root piece, drawn before the unit and its shadow. Both ends of a line are drawn, in the palette's nearest colour to (85, 255, 85).",
    needs: ['unit-position'],
    cases: [
      scene([unit('letter-unit', 48, 32, { selected: true })]),
      {
        name: 'turned',
        ...scene([unit('letter-unit', 48, 32, { selected: true, heading: '0x1555' })]),
        needs: ['heading', 'whole-polygons', 'truncated-steps'],
      },
    ],
  },
  {
    name: 'health-bar',
    known: 'seen',
    statement:
      "A bar is black, 35 by 5, from 17 left of the unit's origin and 8 below it, and is drawn last of all. Inside, 1 + health * 32 / MaxDamage columns are green above two thirds, yellow above one third, and else red.",
    needs: ['unit-position'],
    cases: [
      scene(
        [100, 50, 10].map((health, i) => unit('blue-unit', 24 + 40 * i, 24, { health })),
        [],
        { rect: [0, 0, 128, 64] },
      ),
    ],
  },
];
