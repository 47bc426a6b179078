// One frame of the battlefield: what is in view, the order in which it is drawn, and boxes and bars.

import type { Rule } from '../art.js';
import { feature, LAST_VIEW, scene, unit } from './scenes.js';

/** Its cells are 20 to 25 across and 20 to 23 down, so there is room for anchors on every side. */
const INLAND = { rect: [320, 320, 96, 64] };
const LIVE = { pose: { slots: [{ piece: 'live', cached: false }] } };

export const FRAME_RULES: Rule[] = [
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
    name: 'pulse-ids',
    known: 'published',
    statement:
      "Each unit's construction pulse starts from its own id: id xor 5 for colour A, and id xor 9 for B. Ids count from 0.",
    needs: ['construction-pulse', 'unit-ids', 'structure-footing'],
    cases: [
      scene(
        [0, 1, 2].map((at) => unit('building', 40 + 48 * at, 40, { built: 35 })),
        [],
        { rect: [16, 16, 144, 48] },
      ),
    ],
  },
  {
    name: 'unfinished-mobile',
    known: 'published',
    statement:
      'An unfinished mobile unit that is not a product is drawn whole again, over its construction look and under the key test.',
    needs: ['construction-bands', 'unit-position'],
    cases: [scene([unit('letter-unit', 48, 32, { built: 35 })])],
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
    statement:
      'Flying units are drawn after everything on the ground, whatever its row. Among themselves they go by row, and then by id.',
    needs: ['unit-position'],
    cases: [
      scene([unit('plane', 40, 28, { flying: true, y: 4 }), unit('red-unit', 48, 40)]),
      {
        name: 'rows',
        ...scene(
          [unit('plane', 20, 36), unit('blue-unit', 28, 28), unit('plane', 64, 46), unit('blue-unit', 72, 34)].map(
            (each) => ({ ...each, flying: true, y: 4 }),
          ),
        ),
        needs: ['unit-ids'],
      },
    ],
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
      "A feature is drawn only if its anchor's column is from left / 16 - 10 up to, but not including, left / 16 + width / 16 + 2. Its row has 16 in place of both margins. That holds even where a part of it would show.",
    needs: ['sprite-position'],
    cases: [
      scene([], [feature('left-beam', 27, 21), feature('left-beam', 28, 22)], INLAND),
      { name: 'left', ...scene([], [feature('right-beam', 10, 21), feature('right-beam', 9, 22)], INLAND) },
      { name: 'top', ...scene([], [feature('down-beam', 21, 4), feature('down-beam', 23, 3)], INLAND) },
      { name: 'bottom', ...scene([], [feature('up-beam', 21, 39), feature('up-beam', 23, 40)], INLAND) },
    ],
  },
  {
    name: 'unit-window',
    known: 'published',
    statement:
      "A unit is drawn only if its row is in the same range as a feature's, and if its footprint touches the view. The footprint reaches up to the top of the model, and for an aircraft down to the ground.",
    needs: ['unit-position'],
    cases: [
      scene([unit('small-unit', 423, 336), unit('small-unit', 424, 368)], [], INLAND),
      { name: 'left', ...scene([unit('small-unit', 312, 336), unit('small-unit', 311, 368)], [], INLAND) },
      { name: 'top', ...scene([unit('small-unit', 344, 312), unit('small-unit', 384, 311)], [], INLAND) },
      { name: 'bottom', ...scene([unit('small-unit', 344, 391), unit('small-unit', 384, 392)], [], INLAND) },
      { name: 'height', ...scene([unit('mast', 344, 401), unit('mast', 384, 402)], [], INLAND) },
      {
        name: 'flying',
        ...scene([unit('shadow-unit', 360, 340, { flying: true, y: 100 })], [], INLAND),
        needs: ['shadow-order'],
      },
      {
        name: 'rows',
        ...scene(
          [344, 384].map((x, at) => unit('plane', x, 639 + at, { flying: true, y: 510 })),
          [],
          INLAND,
        ),
      },
    ],
  },
  {
    name: 'last-cells',
    known: 'published',
    statement:
      "A feature that is anchored in the map's last column or row is not drawn, and nor is a unit on the ground in its last row.",
    needs: ['terrain'],
    cases: [
      {
        ...scene([], [], LAST_VIEW, {
          cells: [
            [14, 3, 'left-beam'],
            [15, 5, 'left-beam'],
            [7, 14, 'up-beam'],
            [9, 15, 'up-beam'],
          ],
        }),
        needs: ['sprite-position'],
      },
      {
        name: 'units',
        ...scene(
          [128, 176].map((x, at) => unit('red-unit', x, 239 + at, { y: 254 })),
          [],
          LAST_VIEW,
          { height: () => 254 },
        ),
        needs: ['unit-position'],
      },
    ],
  },
  {
    name: 'direct-position',
    known: 'published',
    statement:
      "For a piece that goes straight to the screen, the unit's position is added before anything is floored or halved. So it can land a pixel from where the unit's image would put it.",
    needs: ['unit-position', 'direct-pieces'],
    cases: [
      scene([unit('halfway-unit', 40.75, 30.75, LIVE)]),
      { name: 'height', ...scene([unit('halfway-unit', 40, 30, { ...LIVE, y: 1 })]) },
    ],
  },
  {
    name: 'view-edge',
    known: 'published',
    statement:
      'A polygon never reaches the last row or column of what it is drawn into. It shows where a piece goes straight to the screen.',
    needs: ['unit-position', 'direct-pieces'],
    cases: [scene([unit('keyless-unit', 84, 52, LIVE)])],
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
      { name: 'foot', ...scene([unit('sunken-unit', 48, 32, { selected: true })]) },
      { name: 'shadow', ...scene([unit('shadow-unit', 48, 32, { selected: true })]), needs: ['silhouette-shadow'] },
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
      {
        name: 'thirds',
        ...scene(
          [67, 66, 34, 33].map((health, i) => unit('blue-unit', 24 + 40 * i, 24, { health })),
          [],
          { rect: [0, 0, 168, 48] },
        ),
      },
      {
        name: 'covered',
        ...scene([unit('blue-unit', 40, 24, { health: 100 }), unit('plane', 52, 44, { flying: true, y: 4 })]),
        needs: ['flying-order'],
      },
    ],
  },
];
