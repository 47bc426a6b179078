import {
  BLUE,
  backdrop,
  type Face,
  type Fill,
  GRAY,
  GREEN,
  onePiece,
  onScreen,
  PURPLE,
  piece,
  polygon,
  RED,
  type Scene,
  tile,
  triangle,
  WHITE,
} from './scene.js';

/** A rectangle that rises from its left edge to its right. */
const ramp = (fill: Fill, [x, y, width, depth]: readonly number[], left: number, right: number): Face => ({
  ...fill,
  points: [
    onScreen(x, y, left),
    onScreen(x + width, y, right),
    onScreen(x + width, y + depth, right),
    onScreen(x, y + depth, left),
  ],
});

const reversed = (face: Face): Face => ({ ...face, points: face.points.toReversed() });

// In these scenes red is always wrong, and green is always on top.
export const VISIBILITY_SCENES: Scene[] = [
  {
    name: 'selection',
    roots: [
      // Face 0 takes the hidden face's place, and so is drawn after face 1.
      piece('base', [tile(GREEN, [-26, -16, 16]), tile(BLUE, [-18, -12, 16]), tile(RED, [6, -16, 16])], {
        selection: 2,
        children: [
          piece('zero', [tile(RED, [-26, 8, 12]), tile(GREEN, [-12, 8, 12])], { selection: 0 }),
          piece('one', [tile(GREEN, [2, 8, 12]), tile(RED, [16, 8, 12])], { selection: 1 }),
          piece('none', [backdrop(60, 48)]),
        ],
      }),
    ],
  },
  // All these heights have the same key, so the order of drawing alone decides.
  onePiece('face-order', [
    tile(BLUE, [-30, -26, 16], 4.875),
    tile(GREEN, [-22, -20, 16], 4),
    tile(GREEN, [12, -20, 16], 4.75),
    tile(BLUE, [4, -26, 16], 4.25),
    tile(BLUE, [-30, 2, 16], 4.5),
    tile(GREEN, [-22, 8, 16], 4.5),
    triangle(GREEN, 10, 8, 4.75),
    tile(BLUE, [4, 2, 16], 4.25),
  ]),
  {
    name: 'piece-order',
    roots: [
      piece('base', [tile(GREEN, [-22, -22, 20])], {
        children: [
          piece('first', [tile(BLUE, [-14, -14, 20])], {
            children: [piece('grandchild', [tile(WHITE, [-6, -6, 20])])],
          }),
          piece('second', [tile(PURPLE, [2, 2, 20])]),
        ],
      }),
    ],
  },
  {
    name: 'height-key',
    roots: [
      piece('base', [tile(GRAY, [-6, -22, 12, 44], 3)], {
        children: [
          piece('ramps', [
            ramp(BLUE, [-28, -16, 56, 22], 0, 20),
            ramp(WHITE, [-28, -6, 56, 22], 20, 0),
            tile(PURPLE, [-24, -2, 48, 4], 14),
          ]),
        ],
      }),
    ],
  },
  // Keys wrap at a height of 206, and below −50.
  onePiece('key-wrap', [
    backdrop(48, 44),
    ramp(BLUE, [-30, -18, 60, 10], 190, 222),
    tile(RED, [-18, 0, 14], 210),
    tile(GREEN, [4, 0, 14], -56),
  ]),
  onePiece('front-faces', [
    backdrop(48, 48),
    tile(GREEN, [-20, -20, 16]),
    reversed(tile(RED, [4, -20, 16])),
    triangle(GREEN, -20, 4),
    reversed(triangle(RED, 4, 4)),
  ]),
  onePiece('polygons', [
    polygon(WHITE, [
      [-20, -34],
      [-9, -31],
      [-4, -22],
      [-6, -11],
      [-15, -4],
      [-27, -5],
      [-34, -14],
      [-31, -28],
    ]),
    polygon(GREEN, [
      [4, -34],
      [32, -33],
      [14, -19],
      [33, -4],
      [6, -6],
    ]),
    polygon(BLUE, [
      [-34, 4],
      [-5, 6],
      [-32, 34],
      [-6, 31],
    ]),
    polygon(PURPLE, [
      [2, 2],
      [34, 22],
      [14, 12],
      [2, 32],
    ]),
  ]),
];
