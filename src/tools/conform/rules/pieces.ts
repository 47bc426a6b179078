// Several faces and pieces: what covers what, and where each one goes.

import { angleText } from '../../../diagnostics/words.js';
import { turnPoint } from '../../../model/pose.js';
import type { Vector } from '../../../model/vector.js';
import {
  BLUE,
  before,
  type CaseDesign,
  CYAN,
  type Design,
  type Face,
  GROUND,
  letter,
  MARK,
  moved,
  type Part,
  type Point,
  part,
  polygon,
  RED,
  type Rule,
  shape,
  tile,
  turned,
  YELLOW,
} from '../art.js';

/** Squares that each overlap all the others. */
const stacked = (color: number, place: number, ...heights: number[]): Face =>
  tile(color, place * 4, place * 4, 16, 16, ...heights);

/** It has the key of the ground all over, but a greater mean height. */
const raised = (color: number, place: number): Face => stacked(color, place, 0, 1, 1, 0);

const FAMILY = shape(
  [stacked(RED, 0)],
  part('child', [stacked(BLUE, 1)], { children: [part('grandchild', [stacked(YELLOW, 2)])] }),
  part('sibling', [stacked(CYAN, 3)]),
);

const FRAMED = { framed: true, look: { background: GROUND } };

const oriented = (faces: Face[], [pitch, heading, bank]: Vector): Design => ({
  ...shape(faces),
  look: { heading: angleText(heading), pitch: angleText(pitch), bank: angleText(bank) },
});

/** A model that stands upright once it is turned. */
function turnedBy(angles: Vector): CaseDesign {
  const faces = before(letter(), angles);
  const mistakes = {
    'turning the other way': oriented(faces, [-angles[0], -angles[1], -angles[2]]),
    'ignoring the angle': shape(faces),
  };
  return { ...oriented(faces, angles), mistakes };
}

const ASKEW: Vector = [0x0b17, 0x6a31, 0xed8d];
const QUARTER: Vector = [0, 0x4000, 0];

/** A vertex that the game's rounding puts exactly on its column, and that one rotation by a matrix leaves short of it. */
function onTheBrink([x, y, z]: Point): Point {
  for (let nudge = 0.25; ; nudge += 1 / 4096) {
    const raw = turned([x, y + nudge, z + nudge], ASKEW, -1).map((value) => Math.round(value * 0x10000));
    const point: Point = [raw[0] / 0x10000, raw[1] / 0x10000, raw[2] / 0x10000];
    const isShort = (turned(point, ASKEW, 1)[0] - x) * 0x10000 < -0.6;
    if (isShort && turnPoint([raw[0], raw[1], -raw[2]], ASKEW)[0] === x * 0x10000) return point;
  }
}

/** A triangle whose tip, given on the loaded model in 16.16, is turned to the very edge of its row. */
function spike(x: number, z: number, heading: number): Design {
  const angles: Vector = [0, heading, 0];
  const tip: Point = [x / 0x10000, 0, -z / 0x10000];
  const [across, , down] = turned(tip, angles, 1);
  const [column, row] = [Math.floor(across), Math.round(down)];
  const [base] = before([polygon(RED, [column + 16, row + 16, column - 16, row + 16])], angles);
  return oriented([{ ...base, points: [tip, ...base.points] }], angles);
}

const BARS = [0, 1, 2, 3, 4, 5].map((i) => tile([RED, BLUE][i % 2], i * 8 - 24, 2, 6, 16));

const withArm = (faces: Face[], arm: Partial<Part>): Design => ({
  ...shape([MARK], part('arm', faces, arm)),
  unit: {},
});

export const PIECE_RULES: Rule[] = [
  {
    name: 'piece-tree',
    known: 'seen',
    statement:
      "A piece's offset is from its parent's origin, so offsets add up from the root, through empty pieces too. Their X and Z are negated like a vertex's.",
    cases: [
      shape(
        [MARK],
        part('empty', [], {
          offset: [12, 0, 4],
          children: [part('hand', [tile(RED, 0, 0, 8)], { offset: [6, 0, 10] })],
        }),
        part('sibling', [tile(BLUE, 0, 0, 8)], { offset: [-4, 0, 20] }),
      ),
    ],
  },
  {
    name: 'child-selection',
    known: 'published',
    statement: "A child piece's selection face is left out like the root's.",
    needs: ['selection-face'],
    cases: [shape([MARK], part('child', [tile(RED, 0, 0, 8), tile(BLUE, 12, 0, 8)], { selection: 1 }))],
  },
  {
    name: 'hidden-pieces',
    known: 'seen',
    statement: 'A piece that is not visible is not drawn. Its children still are.',
    cases: [withArm([tile(RED, 0, 0, 8)], { hidden: true, children: [part('hand', [tile(BLUE, 12, 0, 8)])] })],
  },
  {
    name: 'image-bounds',
    known: 'measured',
    statement:
      'The image spans the origin and every vertex of every visible piece, used or not. It is max - min + 4 pixels each way, with the origin at 2 - min.',
    cases: [
      { ...FRAMED, model: [part('base', letter(6, 4), { loose: [[40, 0, -10]] })] },
      { name: 'hidden', ...FRAMED, ...withArm(letter(), { hidden: true }), needs: ['hidden-pieces'] },
    ],
  },
  {
    name: 'small-pieces',
    known: 'published',
    statement: 'A piece with fewer than three vertices starts hidden, so it does not widen the image.',
    needs: ['image-bounds'],
    cases: [
      {
        ...FRAMED,
        ...shape(letter(), part('flare', [], { loose: [40, 44].map((x): Point => [x, 0, 0]) })),
      },
    ],
  },
  {
    name: 'height-key',
    known: 'seen',
    statement:
      'Each pixel has a key, its whole height Y + 50, which is interpolated across a face. A face is not drawn where a greater key is stored.',
    cases: [
      shape(
        [tile(RED, 0, 0, 16, 16, 8), tile(RED, 32, 0, 16, 16, 2)],
        part('child', [tile(BLUE, 8, 8, 16, 16, 4), tile(BLUE, 40, 8, 16, 16, 6)]),
      ),
      // Even keys meet an odd one, so there is no tie.
      { name: 'slope', ...shape([tile(RED, 0, 0, 16, 16, 0, 64, 64, 0), tile(BLUE, -4, 4, 24, 8, 31)]) },
    ],
  },
  {
    name: 'key-ties',
    known: 'seen',
    statement:
      "Where keys are equal, the face that is drawn later wins. Faces of one mean height keep the file's order.",
    cases: [
      {
        ...shape([stacked(RED, 0), stacked(BLUE, 1), stacked(YELLOW, 2)]),
        mistakes: { 'letting the earlier face win': shape([stacked(YELLOW, 2), stacked(BLUE, 1), stacked(RED, 0)]) },
      },
    ],
  },
  {
    name: 'face-order',
    known: 'seen',
    statement:
      "A piece's faces are drawn by the mean Y of their unposed corners, lowest first. That decides wherever their whole keys are equal.",
    needs: ['height-key', 'key-ties'],
    cases: [
      {
        ...shape([raised(RED, 0), stacked(BLUE, 1)]),
        mistakes: { "drawing the faces in the file's order": shape([stacked(RED, 0), stacked(BLUE, 1)]) },
      },
    ],
  },
  {
    name: 'first-face',
    known: 'seen',
    statement: 'Face 0 takes no part in the sort. In a piece with no selection it is drawn first, however high it is.',
    needs: ['face-order', 'selection-face'],
    cases: [{ model: [part('base', [raised(RED, 0), stacked(BLUE, 1)], { selection: -1 })] }],
  },
  {
    name: 'selection-swap',
    known: 'seen',
    statement:
      "Before the sort, the selection face trades places with face 0. So in a tie, the file's face 0 is drawn where the selection face stood.",
    needs: ['key-ties', 'selection-face'],
    cases: [
      {
        model: [
          part('base', [stacked(RED, 0), stacked(BLUE, 1), stacked(CYAN, 3), stacked(YELLOW, 2)], { selection: 2 }),
        ],
      },
    ],
  },
  {
    name: 'piece-order',
    known: 'seen',
    statement:
      'Pieces are listed parent first, then its children, then its next sibling. They are drawn from last to first, so the earlier piece wins a tie.',
    needs: ['key-ties'],
    cases: [
      {
        ...FAMILY,
        mistakes: { 'drawing the pieces first to last': shape([RED, BLUE, YELLOW, CYAN].map((c, i) => stacked(c, i))) },
      },
    ],
  },
  {
    name: 'slot-order',
    known: 'seen',
    statement:
      "Each piece that the script names trades places with the one at that position of the list. The result is the case's slots, which are drawn from last to first.",
    needs: ['piece-order'],
    cases: [{ ...FAMILY, unit: {}, scriptPieces: ['grandchild'], mistakes: { "keeping the model's order": FAMILY } }],
  },
  {
    name: 'key-wrap',
    known: 'published',
    statement:
      'The key is the low byte of Y + 50, and never clamps. So a part above 205 sinks beneath the rest, and one below -50 rises over it.',
    needs: ['height-key'],
    cases: [
      shape([tile(BLUE, -4, 4, 56, 8, 20), ...[205, 207, -49, -51].map((y, i) => tile(RED, i * 12, 0, 8, 16, y))]),
    ],
  },
  {
    name: 'transparent-index',
    known: 'published',
    statement:
      "Index 1 is transparent in a unit's image, wherever it comes from. It replaces what lies under it in the image, and so makes a hole; index 0 is opaque black.",
    needs: ['height-key'],
    cases: [
      {
        ...shape([tile(RED, 0, 0, 28, 16), tile(1, 4, 4, 8, 8, 2), tile(0, 16, 4, 8, 8, 2)]),
        look: { background: GROUND },
      },
      {
        name: 'texels',
        ...shape([tile(RED, 0, 0, 24), tile('hole', 4, 4, 16, 16, 2)]),
        look: { background: GROUND },
        needs: ['texture-mapping'],
      },
    ],
  },
  {
    name: 'heading',
    known: 'seen',
    statement:
      'The heading turns (x, z) to (x cos - z sin, x sin + z cos), with 65536 to a turn. The nose points up the screen at 0, left at 0x4000 and down at 0x8000.',
    cases: [
      turnedBy(QUARTER),
      { name: 'half', ...turnedBy([0, 0x8000, 0]) },
      { name: 'oblique', ...turnedBy([0, 0xe321, 0]) },
    ],
  },
  {
    name: 'pitch-and-bank',
    known: 'measured',
    statement: 'Pitch turns (y, z) and bank turns (x, y), each as the heading turns (x, z).',
    needs: ['heading'],
    cases: [turnedBy([0x1400, 0, 0]), { name: 'roll', ...turnedBy([0, 0, 0x1400]) }],
  },
  {
    name: 'rotation-order',
    known: 'measured',
    statement: 'A vertex is turned about Z first, then about X, then about Y: bank, pitch, heading.',
    needs: ['pitch-and-bank'],
    cases: [turnedBy(ASKEW)],
  },
  {
    name: 'rotation-rounding',
    known: 'measured',
    statement:
      'Each rotation works on the 16.16 integers, and rounds both results to the nearest integer before the next begins. One matrix, or floats throughout, can leave a vertex a pixel off.',
    needs: ['rotation-order'],
    cases: [oriented(moved(BARS, onTheBrink), ASKEW)],
  },
  {
    name: 'angle-constant',
    known: 'published',
    statement:
      'An angle is read as signed, and is multiplied by 9.587379924285e-05 to give radians. That is not quite 2π / 65536, and the difference can move a vertex by a pixel.',
    needs: ['rotation-rounding', 'edge-rounding'],
    // Its z is 1e-7 short of a tie: past it with 2π or an unsigned angle, but too far for a sine's last bit to matter.
    cases: [spike(2477039, -1167895, 0x9000)],
  },
  {
    name: 'rotation-ties',
    known: 'published',
    statement: "A rotation's result that lies halfway between two integers is rounded to the even one.",
    needs: ['angle-constant'],
    // Its z is a tie in doubles. With more precision or a fused multiply-add it is just under, and rounds the same way.
    cases: [spike(-718228, 2963752, 0x10dc)],
  },
  {
    name: 'piece-moves',
    known: 'seen',
    statement:
      "A piece's move is added to its offset, and takes its children along. It is on the loaded model's axes, so its X and Z are not negated.",
    cases: [
      withArm([tile(RED, 0, 0, 8)], {
        offset: [4, 0, 2],
        move: [10, 8, 14],
        children: [part('hand', [tile(BLUE, 12, 0, 8)])],
      }),
    ],
  },
  {
    name: 'piece-turns',
    known: 'seen',
    statement:
      'A piece turns its vertices about its own origin, by Z, then X, then Y, and then adds its offset. Its parent then does the same to the result, and so on up to the root.',
    needs: ['heading'],
    cases: [
      withArm(before(letter(), QUARTER), { offset: [12, 0, 6], turn: QUARTER }),
      {
        name: 'chain',
        ...withArm([], {
          turn: ASKEW,
          children: [part('hand', before(letter(), [0x1000, 0x2000, 0], ASKEW), { turn: [0x1000, 0x2000, 0] })],
        }),
        needs: ['rotation-order'],
      },
    ],
  },
  {
    name: 'root-turn',
    known: 'measured',
    statement:
      "The unit's pitch, heading and bank are added to the root's own three angles. They are not a further rotation after the root's.",
    needs: ['piece-turns', 'rotation-order'],
    cases: [
      {
        unit: {},
        model: [part('base', before(letter(), [0x1800, 0x4000, 0x1000]), { turn: [0, 0x4000, 0] })],
        look: { pitch: '0x1800', bank: '0x1000' },
      },
    ],
  },
  {
    name: 'root-siblings',
    known: 'published',
    statement:
      'Siblings of the root, and their children, are drawn as loaded: no offset is added, and nothing turns them.',
    needs: ['heading'],
    cases: [
      {
        model: [
          part('base', before([MARK], QUARTER)),
          part('sibling', letter(), {
            offset: [8, 0, 6],
            children: [part('child', [tile(CYAN, 20, 20, 6)], { offset: [10, 0, 4] })],
          }),
        ],
        look: { heading: '0x4000' },
      },
    ],
  },
  {
    name: 'root-offset',
    known: 'measured',
    statement: "The root's offset is added after the unit is turned, so it does not turn with the heading.",
    needs: ['root-siblings'],
    cases: [
      {
        model: [part('base', before(letter(), QUARTER), { offset: [20, 0, 8] }), part('sibling', [MARK])],
        look: { heading: '0x4000' },
      },
    ],
  },
];
