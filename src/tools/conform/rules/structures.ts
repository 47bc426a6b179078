// Shading and anti-aliasing, and the pieces and units that go without them or without keys.

import type { Look } from '../../../look/look.js';
import {
  at,
  BLUE,
  before,
  CYAN,
  type Design,
  type Face,
  GROUND,
  MARK,
  type Part,
  part,
  polygon,
  RED,
  type Rule,
  SHADED,
  STRUCTURE,
  SWATCHES,
  shape,
  tile,
  welded,
  YELLOW,
} from '../art.js';

const structure =
  (look: Look) =>
  (faces: readonly Face[], ...children: Part[]): Design => ({ ...shape(faces, ...children), unit: STRUCTURE, look });

const BOTH = { shading: true, antialias: true };
const shaded = structure({ shading: true });
const filtered = structure({ antialias: true });
const live = (faces: Face[]): Part => part('live', faces, { live: true });
const keyless = (design: Design): Design => ({ ...design, unit: { ...design.unit, ZBuffer: 0 } });

/** Two slopes that meet in a ridge, 32 high. */
export const roof = (rightHeight: number, right: Partial<Face> = {}): Face[] =>
  welded([
    tile(SHADED, 0, 0, 16, 16, 0, 32, 32, 0),
    { ...tile(SHADED, 16, 0, 16, 16, 32, rightHeight, rightHeight, 32), ...right },
  ]);

const TILTS = [
  [0, 32, 32, 0],
  [8, 0, 0, 8],
  [16, 0, 0, 16],
  [64, 0, 0, 64],
  [32, 32, 0, 0],
  [0, 0, 24, 24],
];

const LEVEL = tile(SHADED, 0, 0, 16);
const [TOP_LEFT, TOP_RIGHT, BOTTOM_RIGHT] = LEVEL.points;
const BELOW = at(32, 0, -8);

/** At twice the size, a face of odd height starts and ends in the middle of a block. */
const HALF_ROW = tile(RED, 4, 4, 8, 8, 1);
/** Its light is -4.00000008 in single precision, and -3.99999994 in double. Its colour tells those two rows apart. */
const BORDERLINE = tile(GROUND, 0, 0, 16, 16, ...[235943, 0, 42, 235985].map((height) => height / 0x10000));
const RUNNING = [MARK, tile('running', 0, 0, 16)];

export const STRUCTURE_RULES: Rule[] = [
  {
    name: 'shading',
    known: 'seen',
    statement:
      "A structure's pixel is SHD[row][colour], with row = trunc(5 * (-0.8x + y + 0.25z)) & 31 of the normal. That is the unit cross product (V0 - V1) × (V2 - V1) of a face's posed corners, so a level face has row 27.",
    cases: [
      { ...shaded([LEVEL]), mistakes: { 'leaving a flat face unshaded': shape([LEVEL]) } },
      { name: 'slopes', ...shaded(TILTS.map((heights, i) => tile(SHADED, i * 20, 0, 16, 16, ...heights))) },
      { name: 'texels', ...shaded([tile('plain', 0, 0, 16)]), needs: ['texture-mapping'] },
      {
        name: 'turned',
        ...shaded(before([tile(SHADED, 0, 0, 16, 16, 8, 0, 0, 8)], [0, 0x8000, 0])),
        look: { shading: true, heading: '0x8000' },
        needs: ['heading'],
      },
    ],
  },
  {
    name: 'vertex-normals',
    known: 'seen',
    statement:
      "A vertex takes the mean of the normals of the faces that use its index, and that is not brought back to unit length. Each corner's whole row is then interpolated like a key.",
    needs: ['shading', 'edge-rounding'],
    cases: [
      {
        ...shaded(roof(24)),
        mistakes: {
          'shading each face flat': shaded(roof(24).map((face) => ({ ...face, points: structuredClone(face.points) }))),
        },
      },
      {
        name: 'unshared',
        ...shaded([tile(SHADED, 0, 0, 16, 16, 0, 32, 32, 0), tile(SHADED, 16, 0, 16, 16, 32, 24, 24, 32)]),
      },
    ],
  },
  {
    name: 'normal-precision',
    known: 'published',
    statement:
      "A normal's two edges, their cross product and the unit vector are each rounded to single precision, and so is the light's -0.8. Doubles throughout can give the next row.",
    needs: ['vertex-normals'],
    cases: [shaded([BORDERLINE])],
  },
  {
    name: 'shade-rows',
    known: 'seen',
    statement:
      'Rows wrap to 0..31 at the corners, and are then interpolated as plain numbers. Between rows 30 and 1 a face sweeps through all the others.',
    needs: ['vertex-normals'],
    cases: [shaded(roof(0))],
  },
  {
    name: 'degenerate-normals',
    known: 'published',
    statement:
      "If a vertex index is repeated among a face's first three corners, its normal is (0, 1, 0). If they lie on one line, its corners have row 0.",
    needs: ['shading'],
    cases: [
      shaded([{ ...LEVEL, points: [TOP_LEFT, ...LEVEL.points] }]),
      { name: 'collinear', ...shaded([polygon(SHADED, [0, 0, 8, 0, 16, 0, 16, 16, 0, 16])]) },
    ],
  },
  {
    name: 'short-faces',
    known: 'disputed',
    statement:
      'A face of one or two corners paints nothing, but adds a normal to its own vertices. Its missing corners are the 16-bit words that follow its own in the file.',
    needs: ['vertex-normals'],
    cases: [shaded([LEVEL, { color: RED, points: [TOP_RIGHT, BOTTOM_RIGHT], overrun: [BELOW] }])],
  },
  {
    name: 'dont-shade',
    known: 'published',
    statement:
      'A piece that is not shaded has row 15 at every corner. That row changes some colours, so it is looked up.',
    needs: ['shading'],
    cases: [
      {
        ...shaded([]),
        model: [part('base', SWATCHES, { unshaded: true })],
        mistakes: { 'skipping the table': shape(SWATCHES), 'ignoring the flag': shaded(SWATCHES) },
      },
    ],
  },
  {
    name: 'anti-aliasing',
    known: 'seen',
    statement:
      'A structure is drawn at twice the size, with corners at (2X, 2Z - Y) after flooring, and the same keys. Each 2×2 block is then mixed into one pixel through ALP.',
    needs: ['height-key'],
    cases: [
      {
        ...filtered([tile(BLUE, 0, 0, 16), HALF_ROW]),
        mistakes: { 'drawing at the plain size': shape([tile(BLUE, 0, 0, 16), HALF_ROW]) },
      },
      { name: 'fractions', ...filtered([tile(BLUE, 0, 0, 16), tile(RED, 4.75, 4.75, 8, 8, 2)]) },
    ],
  },
  {
    name: 'red-fringe',
    known: 'seen',
    statement:
      'Empty samples are mixed like any other, as index 1, which is dark red. So the outline of an anti-aliased structure is opaque and reddish.',
    needs: ['anti-aliasing'],
    cases: [filtered([tile(CYAN, 0, 0, 16, 16, 1)])],
  },
  {
    name: 'blend-order',
    known: 'seen',
    statement:
      'A block with a and b over c and d becomes ALP[ALP[a][b]][ALP[c][d]]: left with right, then top with bottom.',
    needs: ['anti-aliasing', 'texture-mapping'],
    cases: [filtered([tile('fine', 0, 0, 16)])],
  },
  {
    name: 'mobile-units',
    known: 'seen',
    statement:
      'Only BMcode=0 makes a unit a structure. Any other is neither shaded nor anti-aliased, whatever the options.',
    cases: [{ ...shape([tile(SHADED, 0, 0, 16, 16, 1)]), unit: {}, look: BOTH }],
  },
  {
    name: 'features',
    known: 'seen',
    statement: 'A feature with a model is drawn as a structure with keys, so it is shaded and anti-aliased.',
    needs: ['shading', 'anti-aliasing'],
    cases: [{ ...shape([tile(BLUE, 0, 0, 16), HALF_ROW]), feature: {}, look: BOTH }],
  },
  {
    name: 'live-pieces',
    known: 'seen',
    statement:
      'A piece that is not cached is live. It is drawn into the image after all the others, under the key test, and is never shaded or anti-aliased.',
    cases: [
      {
        ...shape([tile(RED, 0, 0, 16), tile(YELLOW, 24, 0, 16, 16, 4)], live([tile(BLUE, 8, 8, 24, 16)])),
        unit: {},
        needs: ['height-key', 'key-ties'],
      },
      { name: 'unshaded', ...shaded([MARK], live([LEVEL])), needs: ['shading'] },
      { name: 'unfiltered', ...filtered([MARK], live([HALF_ROW])), needs: ['anti-aliasing'] },
    ],
  },
  {
    name: 'anti-aliased-keys',
    known: 'published',
    statement: 'An anti-aliased pixel has the key of its top left sample, which is 0 if that is empty.',
    needs: ['red-fringe', 'live-pieces'],
    cases: [filtered([tile(RED, 0, 0, 16, 8, 5)], live([tile(BLUE, 4, -4, 8, 16, 2)]))],
  },
  {
    name: 'animated-textures',
    known: 'published',
    statement:
      'Any other texture of several frames shows frame 0 on a cached piece. On a live piece it runs from tick 0, each frame for its own ticks, and after the last it loops or is no longer drawn.',
    needs: ['texture-mapping'],
    cases: [
      { ...shape(RUNNING), look: { tick: 15 } },
      { name: 'live', ...shape([], live(RUNNING)), unit: {}, look: { tick: 50 }, needs: ['live-pieces'] },
      {
        name: 'ended',
        ...shape([MARK], live([tile('once', 0, 0, 16)])),
        unit: {},
        look: { tick: 30 },
        needs: ['live-pieces'],
      },
    ],
  },
  {
    name: 'no-keys',
    known: 'published',
    statement:
      'A finished unit with ZBuffer=0 has no keys, so order alone decides what covers what. Only the doubled image of anti-aliasing still has them.',
    needs: ['piece-order'],
    cases: [
      keyless(shape([tile(RED, 0, 0, 16)], part('child', [tile(BLUE, 8, 8, 16, 16, 8)]))),
      {
        name: 'filtered',
        ...keyless(filtered([tile(RED, 0, 0, 16)], part('child', [tile(BLUE, 8, 8, 16, 16, 8)]))),
        needs: ['anti-aliasing'],
      },
    ],
  },
  {
    name: 'direct-pieces',
    known: 'published',
    statement:
      'The live pieces of a unit without keys go straight to the screen, over all the rest, and index 1 is a colour there.',
    needs: ['no-keys', 'live-pieces'],
    cases: [
      {
        ...keyless(shape([tile(RED, 0, 0, 32, 16, 8)], live([tile(BLUE, 4, 4, 8), tile(1, 20, 4, 8)]))),
        look: { background: GROUND },
      },
    ],
  },
  {
    name: 'direct-textures',
    known: 'published',
    statement:
      'On a unit without keys, the textures of live pieces run only while it moves, or for a structure while it is activated. Otherwise they show frame 0.',
    needs: ['direct-pieces', 'animated-textures'],
    cases: [
      { ...keyless(shape([], live(RUNNING))), look: { tick: 15 } },
      { name: 'moving', ...keyless(shape([], live(RUNNING))), look: { tick: 15, action: 'move' } },
      {
        name: 'activated',
        ...shape([], live(RUNNING)),
        unit: { ...STRUCTURE, ZBuffer: 0, ActivateWhenBuilt: 1 },
        look: { tick: 15 },
      },
    ],
  },
  {
    name: 'keyless-shading',
    known: 'published',
    statement: 'In an image without keys, textured faces are not shaded. Flat faces still are.',
    needs: ['no-keys', 'shading', 'texture-mapping'],
    cases: [keyless(shaded([LEVEL, tile('plain', 20, 0, 16)]))],
  },
  {
    name: 'keyless-wide-textures',
    known: 'published',
    statement: 'In an image without keys, a texture that is 128 wide is read at byte v * 64 + u.',
    needs: ['no-keys', 'quad-mapping'],
    cases: [keyless(shape([tile('wide', 0, 0, 127, 16)]))],
  },
];
