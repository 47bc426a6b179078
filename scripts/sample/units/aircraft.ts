import { degrees, hide, show, spin, start, stopSpin, turn } from '../../writers/cob.js';
import { answerWith, SFX, trailing } from '../behaviors.js';
import type { UnitDesign } from '../design.js';
import { around, bothSides, mirror, place, roll, type Solid } from '../geometry.js';
import * as m from '../materials.js';
import type { Part } from '../parts.js';
import { box, hull, lathe, loft, type Skin, symmetric, tube } from '../shapes.js';

/** A wing's cross-section: how far out it is, and where its leading and trailing edges are. */
type Rib = readonly [x: number, front: number, back: number];

const wing = (skins: Skin[], ...ribs: Rib[]): Solid =>
  loft(
    ribs.map(([x, front, back]) => [
      [x, 0, front],
      [x, 2, front + 3],
      [x, 1, back],
      [x, -1, back],
    ]),
    (rib) => skins[Math.min(rib, skins.length - 1)],
  );

const PLAIN = { all: m.STEEL, bottom: m.IRON_TRIM, sides: m.IRON_TRIM };
const PAINTED = { ...PLAIN, all: m.TEAM };

const body = (halfWidth: number, top: number) =>
  symmetric([halfWidth / 2, -top / 2], [halfWidth, 0], [halfWidth / 2.5, top]);

const FUSELAGE = hull(
  [-48, body(1, 1), m.IRON_TRIM],
  [-40, body(5, 4), { all: m.STEEL, bottom: m.IRON_TRIM }],
  [-22, body(9, 7)],
  [4, body(11, 9)],
  [22, body(7, 6), { all: m.STEEL, top: m.TEAM_TRIM, bottom: m.IRON_TRIM }],
  [42, body(3, 3), m.IRON_TRIM],
);

const CANOPY = place(
  [0, 5, 0],
  hull([-38, body(2, 0.5), m.GLASS], [-29, body(5, 5)], [-20, body(5, 6), m.IRON_TRIM], [-12, body(3, 3)]),
);

const ENGINE = place(
  [10, 6, 26],
  tube(6, [0, 3, m.IRON_TRIM], [5, 4, m.RIBBED], [14, 4, m.TEAM_TRIM], [28, 4, m.CHROME], [31, 3, m.SOOT]),
);

const DUCT = lathe(10, [-2, 13, m.STEEL_TRIM], [1, 15, m.TEAM_TRIM], [3, 12, m.IRON_TRIM], [-2, 13]);

const ROTOR = [
  ...around(3, box({ all: m.SOOT, top: m.CHROME }, [-2, 2], [0, 1], [-12, -1])),
  ...lathe(6, [0, 3, m.HAZARD], [4, 0]),
];

const fan = (side: string, x: number): Part => ({
  name: `${side}fan`,
  at: [x, 1, 0],
  solids: [DUCT],
  children: [{ name: `${side}rotor`, solids: [x > 0 ? ROTOR : mirror(ROTOR)] }],
});

const exhausts = [-10, 10].map((x, at): Part => ({ name: `exhaust${at + 1}`, at: [x, 6, 44], pointsTo: [0, 0, 16] }));

const airframe: Part = {
  name: 'body',
  at: [0, 8, 0],
  solids: [
    FUSELAGE,
    CANOPY,
    bothSides(
      ENGINE,
      wing([PLAIN], [8, -20, 16], [26, -7, 9]),
      wing([PLAIN, PAINTED], [52, -5, 7], [57, 0, 11], [63, 7, 14]),
      place([0, 1, 0], roll(28, wing([PLAIN, PAINTED], [2, 27, 42], [14, 36, 46], [22, 42, 49]))),
      place([17, -2, -8], tube(4, [0, 2, m.CHROME], [14, 2, m.RED], [19, 0])),
    ),
  ],
  children: [
    fan('left', 39),
    fan('right', -39),
    { name: 'jets', solids: [bothSides(place([10, 6, 42], tube(4, [0, 0, m.PLASMA], [12, 2.5], [16, 2])))] },
    ...exhausts,
  ],
};

const model: Part = { name: 'base', children: [airframe] };

const tiltFans = (angle: number) => ['leftfan', 'rightfan'].map((name) => turn(name, 'x', degrees(angle), degrees(30)));

export const aircraft: UnitDesign = {
  name: 'aircraft',
  footprint: [4, 4],
  fields: {
    Name: 'Kestrel',
    Description: 'Tilt-Fan Bomber',
    Side: 'AURORA',
    TEDClass: 'VTOL',
    BMcode: 1,
    CanMove: 1,
    CanFly: 1,
    CruiseAlt: 90,
    MaxVelocity: 7,
    TurnRate: 450,
    MaxDamage: 900,
    BuildCostMetal: 360,
    Weapon1: 'bomb',
  },
  model,
  script: {
    functions: {
      Create: [hide('jets')],
      Activate: [
        show('jets'),
        spin('leftrotor', 'y', degrees(600), degrees(30)),
        spin('rightrotor', 'y', degrees(-600), degrees(-30)),
      ],
      Deactivate: [hide('jets'), stopSpin('leftrotor', 'y', degrees(10)), stopSpin('rightrotor', 'y', degrees(-10))],
      StartMoving: tiltFans(20),
      StopMoving: [tiltFans(0), start('EndTrail')],
      ...trailing(exhausts, SFX.thrust, 100),
      QueryPrimary: answerWith(model, 'body'),
    },
  },
};
