// One piece at rest: fills, projection, scan conversion and textures.

import {
  BLUE,
  CHECKS,
  CYAN,
  fiveCornered,
  letter,
  MARK,
  moved,
  part,
  polygon,
  RED,
  type Rule,
  reversed,
  shape,
  startingAt,
  tile,
  twoSided,
  WHITE,
  YELLOW,
} from '../art.js';
import { asTriangles } from '../triangles.js';

const square = (width: number, depth: number) => shape(twoSided([tile(RED, -8, -8, width, depth)]));

const FRACTIONS = [
  MARK,
  tile(RED, 2.75, 2.25, 8.5, 8.5),
  tile(BLUE, 14.25, 2.75, 8.5, 8.5),
  tile(YELLOW, -24.25, -24.75, 8.5, 8.5),
  tile(CYAN, -24.75, -12.25, 8.5, 8.5),
];
const FRACTIONAL_HEIGHTS = [MARK, tile(RED, 0, 0, 8, 8, 1.75), tile(BLUE, 12, 0, 8, 8, -0.25)];

const otherRoundings = (faces: typeof FRACTIONS) => {
  const by = (round: (value: number) => number) => shape(moved(faces, ([x, y, z]) => [round(x), round(y), round(z)]));
  return {
    'rounding to nearest': by(Math.round),
    'truncating toward zero': by(Math.trunc),
    'flooring Z before it is negated': shape(moved(faces, ([x, y, z]) => [x, y, Math.ceil(z)])),
  };
};

const HEIGHTS = [MARK, ...[16, 7, -6, -7].map((height, i) => tile(RED, i * 10, 0, 8, 8, height))];
const lifted = (lift: (height: number) => number) => shape(moved(HEIGHTS, ([x, y, z]) => [x, 0, z - lift(y)]));

// Each edge is a power of two high, so that its step is exact.
const TRIANGLES = [polygon(RED, [11, 0, 24, 16, 0, 32]), polygon(BLUE, [30, 0, 59, 8, 37, 16])];

const DART = [0, 0, 32, 16, 0, 32, 16, 16];
const DARTS = [0, 1].map((corner) =>
  startingAt(
    polygon(
      [RED, BLUE][corner],
      DART.map((value, i) => (i % 2 === 0 ? value + 40 * corner : value)),
    ),
    corner,
  ),
);
const CROSSED = [MARK, polygon(RED, [0, 0, 16, 0, -8, 32, 40, 32])];
const TRAPEZIUM = polygon('checks', [24, 0, 40, 0, 64, 32, 0, 32]);
const SPLITTING = 'splitting quads into triangles';

const SELECTED = [tile(RED, 0, 0, 8), tile(BLUE, 12, 0, 8), tile(YELLOW, 24, 0, 8)];

/** Every later case needs these. Their own faces have two sides, so that each depends only on those before it. */
export const FIRST_RULES: Rule[] = [
  {
    name: 'edge-inclusion',
    known: 'seen',
    statement:
      'A face covers its top row and left column, but not its bottom row and right column. So a square from -8 to 8 is 16 pixels a side, all of its palette index.',
    cases: [
      {
        ...square(16, 16),
        mistakes: {
          'including the right and bottom edges': square(17, 17),
          'including the right edge': square(17, 16),
          'including the bottom edge': square(16, 17),
          'leaving out the left or top edge too': [square(15, 15), square(15, 16), square(16, 15)],
        },
      },
    ],
  },
  {
    name: 'half-turn',
    known: 'seen',
    statement:
      "X and Z of every vertex and offset are negated on loading, and Z is negated again to go down the screen. So at heading 0 the file's +X points left, and its +Z down.",
    cases: [shape(twoSided(letter()))],
  },
  {
    name: 'front-faces',
    known: 'seen',
    statement: 'A face shows only where its corners run clockwise on the screen.',
    cases: [
      {
        ...shape([tile(RED, 0, 0, 16), reversed(tile(BLUE, 20, 0, 16))]),
        mistakes: {
          'drawing both sides of a face': shape([tile(RED, 0, 0, 16), tile(BLUE, 20, 0, 16)]),
          'drawing the anticlockwise faces': shape([tile(BLUE, 20, 0, 16)]),
        },
      },
    ],
  },
];

export const FACE_RULES: Rule[] = [
  {
    name: 'color-fill',
    known: 'seen',
    statement:
      'A face with bit 0 of its flags set is filled with the low byte of its colour, whatever its corner count, and even if it has a texture.',
    cases: [
      shape([
        tile({ color: 0x7f00 + RED, flags: 1 }, 0, 0, 16),
        tile({ color: BLUE, flags: 0x4321 }, 20, 0, 16),
        tile({ color: YELLOW, texture: 'plain', flags: 1 }, 40, 0, 16),
        fiveCornered(WHITE, 60, 0),
      ]),
    ],
  },
  {
    name: 'no-fill',
    known: 'published',
    statement:
      'A face with no texture and bit 0 of its flags clear draws nothing, whatever its colour and other flags.',
    cases: [
      {
        ...shape([MARK, tile({ color: RED, flags: 0 }, 0, 0, 16), tile({ color: BLUE, flags: 0x4320 }, 20, 0, 16)]),
        mistakes: {
          'ignoring the flags': shape([MARK, tile(RED, 0, 0, 16), tile(BLUE, 20, 0, 16)]),
          'testing the whole flag word': shape([MARK, tile(BLUE, 20, 0, 16)]),
        },
      },
    ],
  },
  {
    name: 'missing-texture',
    known: 'published',
    statement:
      'A face that names a texture which is not found is filled with index 0xd1, whatever its flags and corner count.',
    cases: [
      shape([
        MARK,
        tile('nowhere', 0, 0, 16),
        tile({ texture: 'nowhere', color: BLUE, flags: 1 }, 20, 0, 16),
        fiveCornered('nowhere', 40, 0),
      ]),
    ],
  },
  {
    name: 'selection-face',
    known: 'seen',
    statement: "A piece's selection face is not drawn. Only -1 means that it has none: 0 is its first face.",
    cases: [
      {
        model: [part('base', SELECTED, { selection: 1 })],
        mistakes: {
          'drawing the selection face': shape(SELECTED),
          'skipping the first face in its place': shape(SELECTED.slice(1)),
        },
      },
      { name: 'first', model: [part('base', SELECTED, { selection: 0 })] },
      { name: 'none', model: [part('base', SELECTED, { selection: -1 })] },
    ],
  },
  {
    name: 'projection',
    known: 'seen',
    statement:
      'With whole X, Y and Z, a vertex lands at (X, Z - (Y >> 1)). Half its height is floored, below the ground too.',
    cases: [
      {
        ...shape(HEIGHTS),
        mistakes: {
          'ignoring height': lifted(() => 0),
          'lifting by the whole height': lifted((y) => y),
          'halving the height toward zero': lifted((y) => Math.trunc(y / 2)),
          'flooring after half the height is subtracted': lifted((y) => Math.ceil(y / 2)),
        },
      },
    ],
  },
  {
    name: 'rounding',
    known: 'seen',
    statement:
      'Each posed coordinate is floored to a whole pixel, negative ones too: X = floor(x), Y = floor(y) and Z = floor(-z). Nothing after that is finer than a pixel.',
    cases: [
      { ...shape(FRACTIONS), mistakes: otherRoundings(FRACTIONS) },
      { name: 'height', ...shape(FRACTIONAL_HEIGHTS), mistakes: otherRoundings(FRACTIONAL_HEIGHTS) },
    ],
  },
  {
    name: 'edge-rounding',
    known: 'seen',
    statement:
      "On each row, a slanted edge's x is taken at the top of the row and rounded up. The row is painted from the left edge's x up to, but not including, the right edge's.",
    cases: [
      {
        ...shape(TRIANGLES),
        mistakes: {
          'sampling at the centres of pixels, as a GPU does,': asTriangles(TRIANGLES, { sample: [0.5, 0.5] }),
          "rounding an edge's x to nearest": asTriangles(TRIANGLES, { sample: [0.5, 0] }),
          "rounding an edge's x down": asTriangles(TRIANGLES, { sample: [0.999, 0] }),
        },
      },
    ],
  },
  {
    name: 'whole-polygons',
    known: 'seen',
    statement:
      'A face is scanned whole, with one span a row. From its first topmost corner, the left side runs down through falling corner numbers, and the right side through rising ones.',
    needs: ['edge-rounding'],
    cases: [
      {
        ...shape(DARTS),
        mistakes: {
          [SPLITTING]: [0, 1].flatMap((from) => [
            asTriangles(DARTS, { from }),
            asTriangles(DARTS, { from, both: true }),
          ]),
        },
      },
    ],
  },
  {
    name: 'crossed-faces',
    known: 'seen',
    statement:
      'There is no test of area or normal. Each row is painted if its left side lies left of its right side, so a face that crosses itself shows in part.',
    needs: ['whole-polygons'],
    cases: [{ ...shape(CROSSED), mistakes: { 'culling by area or normal': shape([MARK]) } }],
  },
  {
    name: 'folded-faces',
    known: 'disputed',
    statement:
      "Each falling edge of a side appends its rows to that side's list, and a rising edge adds none. Row n of the face takes entry n, so after a fold the later edge is used too low.",
    needs: ['whole-polygons'],
    cases: [shape([polygon(RED, [0, 0, 32, 16, 16, 8, 0, 24])])],
  },
  {
    name: 'texture-mapping',
    known: 'seen',
    statement:
      'Corners 0 to 3 of a quad take the texels (0, 0), (w - 1, 0), (w - 1, h - 1) and (0, h - 1). In between, u and v are interpolated and floored, with no filter and no half-pixel offset.',
    cases: [
      {
        ...shape([tile('letter', 0, 0, 16)]),
        mistakes: {
          'starting the texture at another corner': [1, 2, 3].map((i) =>
            shape([startingAt(tile('letter', 0, 0, 16), i)]),
          ),
        },
      },
      {
        name: 'turned',
        needs: ['edge-rounding'],
        ...shape([1, 2, 3].map((i) => startingAt(tile('letter', i * 20, 0, 16), i))),
      },
      { name: 'stretched', ...shape([tile('coarse', 0, 0, 32, 16)]) },
    ],
  },
  {
    name: 'textured-quads',
    known: 'published',
    statement: 'Only a face of exactly four corners takes a texture. Any other textured face draws nothing.',
    cases: [shape([MARK, polygon('plain', [0, 0, 16, 0, 0, 16]), fiveCornered('plain', 20, 0)])],
  },
  {
    name: 'opaque-texels',
    known: 'seen',
    statement: "A texel that has its GAF frame's transparent index is drawn like any other.",
    needs: ['texture-mapping'],
    cases: [
      { ...shape([MARK, tile('keyed', 0, 0, 16)]), mistakes: { 'treating a texture as a sprite': shape([MARK]) } },
    ],
  },
  {
    name: 'quad-mapping',
    known: 'seen',
    statement:
      'On a quad of any shape, u and v run down its two sides, and then straight across each row. The texture has no kink along a diagonal, and no perspective.',
    needs: ['texture-mapping', 'whole-polygons'],
    cases: [
      {
        ...shape([TRAPEZIUM]),
        mistakes: {
          [SPLITTING]: [0, 1].flatMap((from) =>
            [0, 0.5].map((offset) => asTriangles([TRAPEZIUM], { from, texture: CHECKS, sample: [offset, offset] })),
          ),
        },
      },
    ],
  },
  {
    name: 'truncated-steps',
    known: 'seen',
    statement:
      'Down an edge and across a span, each value advances in 16.16 by a step that is truncated toward zero once: (to - from) * 65536 / length. Exact interpolation gives other pixels.',
    cases: [
      { ...shape([polygon(RED, [10, 0, 20, 30, 0, 30])]), needs: ['edge-rounding'] },
      { name: 'across', ...shape([tile('fine', 0, 0, 20, 32)]), needs: ['quad-mapping'] },
      { name: 'down', ...shape([tile('fine', 0, 0, 32, 20)]), needs: ['quad-mapping'] },
    ],
  },
  {
    name: 'team-colors',
    known: 'seen',
    statement:
      "A texture of exactly ten frames in logos.gaf shows the frame of its owner's colour. No other texture does.",
    needs: ['texture-mapping'],
    cases: [
      {
        ...shape([tile('team', 0, 0, 16), tile('nineframes', 20, 0, 16), tile('tenframes', 40, 0, 16)]),
        look: { team: 3, tick: 0 },
      },
    ],
  },
];
