import { place, type Solid } from '../geometry.js';
import { CHROME } from '../materials.js';
import { box, lathe } from '../shapes.js';
import {
  BLUE,
  backdrop,
  type Face,
  filled,
  GRAY,
  GREEN,
  onePiece,
  pentagon,
  polygon,
  RED,
  type Scene,
  tile,
  triangle,
  WHITE,
} from './scene.js';

const LETTER = { texture: 'letter' };
const CHECKS = { texture: 'checks' };
const MISSING = { texture: 'nowhere' };

const startingAt = (first: number, face: Face): Face => ({
  ...face,
  points: [...face.points.slice(first), ...face.points.slice(0, first)],
});

const unshared = (face: Face): Face => ({ ...face, points: face.points.map(([x, y, z]) => [x, y, z]) });

const dome = (x: number): Solid => place([x, 0, -18], lathe(8, [0, 14, CHROME], [9, 11], [14, 5]));

export const FILL_SCENES: Scene[] = [
  onePiece('missing-texture', [
    backdrop(64, 44),
    tile(MISSING, [-28, -18, 16]),
    triangle(MISSING, -8, -18),
    pentagon(MISSING, 12, -18),
    tile({ ...MISSING, ...RED, flags: 1 }, [-28, 2, 16]),
    tile({ texture: 'CHECKS' }, [12, 2, 16]),
  ]),
  onePiece('color-fill', [
    backdrop(64, 44),
    tile(GREEN, [-28, -18, 16]),
    tile({ ...CHECKS, ...GREEN, flags: 1 }, [-8, -18, 16]),
    triangle({ ...CHECKS, ...GREEN, flags: 1 }, 12, -18),
    tile({ ...BLUE, flags: 0x4a7c0e03 }, [-28, 2, 16]),
    tile({ color: 0x12345600 + BLUE.color }, [-8, 2, 16]),
    tile({ ...CHECKS, ...RED, flags: 0x4a7c0e02 }, [12, 2, 16]),
  ]),
  onePiece('textured-quads', [
    backdrop(44, 44),
    tile(LETTER, [-18, -18, 16]),
    triangle({ ...LETTER, ...RED }, 2, -18),
    polygon(LETTER, [
      [-10, 2],
      [-10, 2],
      [-2, 18],
      [-18, 18],
    ]),
    pentagon({ ...LETTER, ...RED }, 2, 2),
  ]),
  onePiece('no-fill', [
    backdrop(44, 44),
    tile(GREEN, [-18, -18, 16]),
    tile({ ...RED, flags: 0 }, [2, -18, 16]),
    triangle({ ...RED, flags: 0 }, -18, 2),
    tile({ ...RED, flags: 0x4a7c0e02 }, [2, 2, 16]),
  ]),
  onePiece('texture-mapping', [
    ...[0, 1, 2, 3].map((first) => startingAt(first, tile(LETTER, [first * 18 - 35, -28, 16]))),
    tile(LETTER, [-35, -8, 27, 35]),
    polygon(LETTER, [
      [6, -8],
      [35, -2],
      [26, 27],
      [-4, 11],
    ]),
    tile(CHECKS, [-4, 20, 9, 7]),
  ]),
  onePiece('index-one', [
    backdrop(64, 28),
    tile({ color: 1 }, [-28, -8, 16]),
    tile({ texture: 'holes' }, [-8, -8, 16]),
    tile({ color: 0 }, [12, -8, 16]),
  ]),
  onePiece(
    'team-colors',
    [
      tile({ texture: 'badge' }, [-28, -8, 16]),
      tile({ texture: 'nineframes' }, [-8, -8, 16]),
      tile({ texture: 'tenframes' }, [12, -8, 16]),
    ],
    { team: 3 },
  ),
  onePiece(
    'shading',
    [
      ...filled(box(CHROME, [-34, -6], [0, 20], [8, 32]), GRAY),
      ...filled(box(CHROME, [6, 34], [0, 20], [8, 32], 4), CHECKS),
      ...filled(dome(-20), GRAY),
      ...filled(dome(20), GRAY).map(unshared),
    ],
    { structure: true, antialias: false },
  ),
  onePiece(
    'anti-aliasing',
    [
      polygon(WHITE, [
        [-14, -22],
        [6, -9],
        [-7, 13],
        [-28, 1],
      ]),
      triangle(BLUE, -18, -12, 3),
      tile(CHECKS, [10, -20, 13], 1),
      polygon(GREEN, [
        [26, 0],
        [29, 2],
        [2, 21],
      ]),
    ],
    { structure: true, shading: false },
  ),
];
