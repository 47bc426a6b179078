// What is on a battlefield: terrain, sprites, which features keep their place, and how units stand.

import type { Design, Fields, MapDesign, Rule } from '../art.js';
import { feature, HILL, LAST_VIEW, onMap, onPlain, scene, unit, YARD_LETTERS } from './scenes.js';

/** One short of the limit, and all too far down to be in view. */
const CROWD = Array.from({ length: 2047 }, (_, at) => [at % 64, 24 + (at >> 6), 'pebble'] as const);

/** An aircraft in cells 16 to 23, with a hill at one corner of its range and higher ones just past it. */
function hillsAt(inside: number, outside: number): Design {
  const hills = new Map([
    [`${inside},${inside}`, 30],
    [`${outside},20`, 60],
    [`20,${outside}`, 90],
  ]);
  const map: MapDesign = { side: 48, height: (i, j) => hills.get(`${i},${j}`) ?? 0 };
  return scene([unit('plane', 300, 300, { flying: true })], [], { rect: [256, 224, 96, 64] }, map);
}

const mission = (map: MapDesign, Unitname: string, XPos: number, ZPos: number, Angle: number): Design =>
  onMap({ ...map, schema: { units: [{ Unitname, XPos, YPos: 0, ZPos, Angle, Player: 1 }], features: [] } });

const listed = (Featurename: string, XPos: number, ZPos: number): Record<'units' | 'features', Fields[]> => ({
  units: [],
  features: [{ Featurename, XPos, ZPos }],
});

/** The sea is above two corners of a plate at (90, 115), and below the other two. */
const SHORE = { height: HILL, sea: 84 };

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
      "A sprite's shadow is a second sprite, drawn first at the same point. With shadtrans the shadow goes to the screen as ALP[pixel][screen], and with animtrans the body does; otherwise each is solid, index 1 included.",
    needs: ['sprite-position'],
    cases: [
      scene([], [feature('solid-shadow', 0, 1), feature('blended-shadow', 2, 1), feature('mist', 4, 2)]),
      { name: 'red', ...scene([], [feature('red-shadow', 2, 1)]) },
    ],
  },
  {
    name: 'computed-blends',
    known: 'published',
    statement:
      "Without PALETTE.ALP, ALP[a][b] is a if the two are equal, and otherwise the colour nearest to their mean, each channel floored. A tie goes to the first in the game's own sort by R + G + B, which is not stable.",
    needs: ['nearest-color', 'sprite-blending'],
    cases: [{ ...scene([], [feature('plaid', 0, 0)], { rect: [0, 0, 256, 32] }), without: 'palettes/PALETTE.ALP' }],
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
    name: 'sub-frame-blending',
    known: 'published',
    statement:
      'A sub-frame is blended if the whole sprite is, or if its own blend byte is set. It blends with the screen, which by then holds the sub-frames before it.',
    needs: ['sub-frames', 'sprite-blending'],
    cases: [scene([], [feature('haze', 2, 1)]), { name: 'whole', ...scene([], [feature('layered-mist', 2, 1)]) }],
  },
  {
    name: 'sprite-animation',
    known: 'published',
    statement:
      "With animating, a sprite's body and shadow each run from tick 0 as a live texture does. Without, they stay on frame 0.",
    needs: ['sprite-position'],
    cases: [
      scene([], [feature('flag', 1, 1), feature('pole', 3, 1)], { tick: 45 }),
      {
        name: 'shadow',
        ...scene([], [feature('windsock', 1, 1), feature('windsock', 3, 2)], { tick: 35 }),
        needs: ['sprite-blending'],
      },
    ],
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
    name: 'feature-edge',
    known: 'published',
    statement: 'A feature is refused if its footprint leaves the map.',
    needs: ['sprite-position', 'terrain'],
    cases: [
      scene([], [], LAST_VIEW, {
        cells: [
          [13, 2, 'wide-left-beam'],
          [14, 5, 'wide-left-beam'],
        ],
      }),
      {
        name: 'bottom',
        ...onMap({
          cells: [
            [2, 13, 'wide-up-beam'],
            [6, 14, 'wide-up-beam'],
          ],
        }),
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
      { name: 'order', ...onMap({ height: HILL }, [unit('red-unit', 90, 116)]) },
    ],
  },
  {
    name: 'feature-position',
    known: 'published',
    statement: 'A feature with a model stands on the ground in the middle of its footprint, with all three angles 0.',
    needs: ['unit-position', 'features', 'slanted-shadow'],
    cases: [
      scene([], [feature('stone', 2, 1)]),
      { name: 'slope', ...onMap({ height: HILL, cells: [[5, 6, 'stone']] }), needs: ['ground-height'] },
    ],
  },
  {
    name: 'feature-limit',
    known: 'published',
    statement:
      'A feature with a model is refused if 2,048 such features already stand. Sprites do not count, and are not refused.',
    needs: ['feature-position', 'sprite-position', 'terrain'],
    cases: [
      scene(
        [],
        [feature('cyan-grass', 1, 1), feature('pebble', 3, 1), feature('pebble', 5, 1), feature('cyan-grass', 7, 1)],
        { rect: [0, 0, 144, 48] },
        { side: 64, cells: CROWD },
      ),
    ],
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
    name: 'yard-map',
    known: 'published',
    statement:
      "YardMap has a letter for each cell of the footprint, row by row. Spaces are skipped, and the last letter repeats. Only land cells, such as o, count for a structure's height.",
    needs: ['structure-footing'],
    cases: [
      onMap({ height: HILL }, [unit('dock', 88, 120)]),
      { name: 'short', ...onMap({ height: HILL }, [unit('pier', 88, 120)]) },
    ],
  },
  {
    name: 'water-yard',
    known: 'published',
    statement: 'A structure with no land cell stands at the low byte of the sea level less its WaterLine.',
    needs: ['yard-map'],
    cases: [
      onPlain(0, 30, [unit('shipyard', 48, 48)]),
      { name: 'wrap', ...onPlain(0, 0, [unit('shipyard', 48, 160)]) },
    ],
  },
  {
    name: 'yard-letters',
    known: 'published',
    statement: 'In a YardMap, o, O, c, f, y and G are land cells. w, C, Y and the full stop are not.',
    needs: ['water-yard'],
    cases: [
      onPlain(
        20,
        0,
        YARD_LETTERS.map((_, at) => unit(`post-${at}`, 24 + 16 * at, 24)),
        { rect: [8, 0, 176, 40] },
      ),
    ],
  },
  {
    name: 'edge-footing',
    known: 'published',
    statement: "A structure whose footprint touches the map's edge stands at height 0, whatever the ground.",
    needs: ['structure-footing'],
    cases: [
      scene(
        [unit('building', 24, 72), unit('building', 104, 24), unit('building', 40, 40)],
        [],
        { rect: [0, 0, 128, 96] },
        { height: () => 40 },
      ),
      {
        name: 'right',
        ...scene([unit('building', 216, 72), unit('building', 232, 104)], [], LAST_VIEW, { height: () => 40 }),
      },
    ],
  },
  {
    name: 'sea-depth',
    known: 'published',
    statement: "On a battlefield, a unit's depth under water is the sea level less its own height.",
    needs: ['unit-position', 'waterline'],
    cases: [onPlain(4, 10, [unit('stairs', 48, 34)])],
  },
  {
    name: 'floating',
    known: 'published',
    statement:
      'A Floater stands at the sea level less its WaterLine, even on land. An Upright hovercraft stands there or on the ground, whichever is higher.',
    needs: ['unit-position'],
    cases: [
      onPlain(0, 30, [unit('boat', 24, 44), unit('hovercraft', 64, 44)]),
      { name: 'waterline', ...onPlain(0, 30, [unit('deep-boat', 24, 44), unit('deep-hovercraft', 64, 44)]) },
      { name: 'land', ...onPlain(40, 20, [unit('boat', 24, 44), unit('hovercraft', 64, 44)]) },
    ],
  },
  {
    name: 'floating-product',
    known: 'published',
    statement: 'A product that is a Floater is raised from its pad to at least the sea level less its WaterLine.',
    needs: ['cargo', 'structure-footing'],
    cases: [{ ...onPlain(0, 30, [unit('slipway', 32, 48, { product: 'deep-boat' })]), pad: 'pad' }],
  },
  {
    name: 'ground-plate',
    known: 'published',
    statement:
      "Any other unit takes its height, pitch and bank from the ground under the four corners of its root's selection face, turned by its heading.",
    needs: ['ground-height', 'rotation-order', 'whole-polygons', 'truncated-steps', 'rounding', 'projection'],
    cases: [
      onMap({ height: HILL }, [unit('tank', 90, 115)]),
      { name: 'turned', ...onMap({ height: HILL }, [unit('tank', 90, 115, { heading: '0x5000' })]) },
    ],
  },
  {
    name: 'hover-plate',
    known: 'published',
    statement: 'With CanHover, the ground under each corner of the plate counts as no lower than the sea.',
    needs: ['ground-plate'],
    cases: [onMap(SHORE, [unit('hover-tank', 90, 115)])],
  },
  {
    name: 'plate-corners',
    known: 'published',
    statement:
      "A plate's first corner is taken for the front right one, and its second for the front left. So a plate that starts at the back left leans the wrong way.",
    needs: ['ground-plate'],
    cases: [onMap({ height: HILL }, [unit('backward-tank', 90, 115)])],
  },
  {
    name: 'cruising-height',
    known: 'published',
    statement: 'A flying unit is level, at CruiseAlt above the sea or the highest ground around it.',
    needs: ['unit-position', 'terrain'],
    cases: [
      onMap({ height: (i, j) => (i === 12 && j === 3 ? 30 : 4) }, [unit('plane', 90, 115, { flying: true })]),
      { name: 'sea', ...onPlain(4, 30, [unit('plane', 48, 68, { flying: true })]) },
    ],
  },
  {
    name: 'cruising-range',
    known: 'published',
    statement:
      'The ground around an aircraft is its square of 128 pixels and the eight next to it. With s = x >> 7, that is corners 8s - 8 to 8s + 16, both included, and likewise for z.',
    needs: ['cruising-height'],
    cases: [hillsAt(32, 33), { name: 'top-left', ...hillsAt(8, 7) }],
  },
  {
    name: 'cruising-ceiling',
    known: 'published',
    statement: 'A flying unit is never higher than 511.',
    needs: ['cruising-height'],
    cases: [onPlain(40, 0, [unit('high-plane', 48, 290, { flying: true })])],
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
    name: 'mission-models',
    known: 'published',
    statement:
      'A schema gives the middle of a feature that has a model: its anchor is half its footprint, rounded down, to the left and above.',
    needs: ['mission', 'feature-position'],
    cases: [onMap({ schema: listed('stone', 6, 5) })],
  },
  {
    name: 'placing-order',
    known: 'published',
    statement:
      "The TNT's features are placed row by row, and then the schema's. So where two overlap, the later one in that order stays.",
    needs: ['feature-overlap', 'terrain'],
    cases: [
      onMap({
        cells: [
          [5, 3, 'wide-grass'],
          [4, 4, 'wide-moss'],
        ],
      }),
      {
        name: 'schema',
        ...onMap({ cells: [[4, 4, 'wide-moss']], schema: listed('wide-grass', 5, 3) }),
        needs: ['mission'],
      },
    ],
  },
  {
    name: 'mission-tilt',
    known: 'published',
    statement:
      "A mission's unit is settled on the ground at its BuildAngle, and only then turned. So it keeps that pitch and bank, unless it has CanHover and is settled again.",
    needs: ['mission', 'ground-plate'],
    cases: [
      mission({ height: HILL }, 'tank', 90, 115, 90),
      { name: 'build-angle', ...mission({ height: HILL }, 'angled-tank', 90, 115, 180) },
      { name: 'hover', ...mission({ height: HILL }, 'hover-tank', 90, 115, 90) },
    ],
  },
  {
    name: 'mission-corpses',
    known: 'published',
    statement: "A mission's unit with IsFeature is replaced at once by its Corpse, as a wreck.",
    needs: ['mission', 'wreck-position', 'structure-footing'],
    cases: [mission({}, 'wall', 96, 80, 0)],
  },
];
