import { CHROME } from '../materials.js';
import { box } from '../shapes.js';
import {
  BLUE,
  type Face,
  type Fill,
  filled,
  GRAY,
  GREEN,
  onePiece,
  PURPLE,
  piece,
  polygon,
  RED,
  type Scene,
  tile,
  WHITE,
} from './scene.js';

const SIX_COLORS = [RED, GREEN, BLUE, PURPLE, GRAY, WHITE];

/** Unlike itself when turned or mirrored. */
const flag = (fill: Fill): Face[] => [
  tile(fill, [0, 0, 3, 18]),
  polygon(fill, [
    [3, 0],
    [15, 5],
    [3, 10],
  ]),
];

/** Columns step through fractions of X and rows through fractions of Z, on both sides of zero. */
function offGridSquares(): Face[] {
  const places = [-22.75, -16.5, -10.25, -4, 2, 8.25, 14.5, 20.75];
  const heights = [0, 1.5, -0.5, -2.5];
  return places.flatMap((z, row) =>
    places.map((x, column): Face => {
      const y = heights[(row + column) % heights.length];
      const points = [
        [x, y, z + 4],
        [x + 4, y, z + 4],
        [x + 4, y, z],
        [x, y, z],
      ] as const;
      return { ...SIX_COLORS[(row + column) % heights.length], points };
    }),
  );
}

const stairs = [1, 6, 15, 32].flatMap((height, i) =>
  filled(box(CHROME, [i * 12 - 24, i * 12 - 12], [0, height], [i * 3 - 12, 12]), ...SIX_COLORS),
);

const gimbal = [
  box(CHROME, [-20, 20], [0, 9], [-14, 14]),
  box(CHROME, [-3, 3], [2, 7], [-44, -14]),
  box(CHROME, [11, 17], [9, 37], [5, 11]),
].flatMap((solid) => filled(solid, ...SIX_COLORS));

export const PLACEMENT_SCENES: Scene[] = [
  onePiece('rounding', offGridSquares()),
  onePiece('rotation', gimbal, { heading: '0x6a31', pitch: '0x0b17', bank: '0xed8d' }),
  onePiece('projection', stairs),
  {
    name: 'piece-tree',
    roots: [
      piece('base', flag(WHITE), {
        children: [
          piece('child', flag(GREEN), {
            offset: [18.5, 4, 6],
            children: [piece('grandchild', flag(BLUE), { offset: [17.5, 6, -20] })],
          }),
          piece('empty', [], {
            offset: [-12, 0, 9],
            children: [piece('nephew', flag(PURPLE), { offset: [-10, 2, 5] })],
          }),
        ],
      }),
    ],
  },
  {
    name: 'root-offset',
    roots: [
      piece('base', flag(GREEN), {
        offset: [30, 8, 20],
        children: [piece('child', flag(BLUE), { offset: [0, 0, 22] })],
      }),
      // Only a sibling of the root stays behind to mark the origin.
      piece('origin', [tile(WHITE, [-5, -1, 10, 2]), tile(WHITE, [-1, -5, 2, 10])]),
    ],
  },
  {
    name: 'root-siblings',
    roots: [
      piece('base', flag(WHITE), { offset: [-2, 0, 0] }),
      piece('sibling', flag(GREEN), {
        offset: [30, 10, 0],
        children: [piece('child', [tile(BLUE, [6, -16, 12, 6])], { offset: [0, 0, 25] })],
      }),
    ],
  },
];
