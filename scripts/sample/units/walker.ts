import { type Block, degrees, forever, hide, move, pixels, sleep, start, turn } from '../../writers/cob.js';
import { gunnery, takeOver } from '../behaviors.js';
import type { UnitDesign } from '../design.js';
import { cannon, muzzleFlash } from '../fittings.js';
import { bothSides, place, roll } from '../geometry.js';
import * as m from '../materials.js';
import type { Part } from '../parts.js';
import { box, chamfered, hull, lathe, profile, stack, symmetric } from '../shapes.js';

/** At rest each knee is this far below the hip and behind it, and the ankle as far again below the knee. */
const KNEE = { down: 18, back: 11 };
const ANKLE_HEIGHT = 6;
const SIDES = { left: 1, right: -1 };

const joint = (radius: number, halfWidth: number) =>
  roll(90, lathe(6, [-halfWidth, radius, m.IRON_TRIM], [halfWidth, radius]));

function leg([side, sign]: [string, number]): Part {
  const { down, back } = KNEE;
  const foot: Part = {
    name: `${side}foot`,
    at: [0, -down, -back],
    solids: [
      box(m.DULL_STEEL, [-6, 6], [-ANKLE_HEIGHT, 1], [-7, 8], [1, 3, 4]),
      bothSides(box(m.STEEL, [1, 7], [-ANKLE_HEIGHT, -2], [-15, -5], [1, 5, 0])),
    ],
  };
  const shin: Part = {
    name: `${side}shin`,
    at: [0, -down, back],
    solids: [
      joint(4, 5),
      profile({ all: m.DULL_STEEL, front: m.RIBBED }, [-3, 3], [-5, 0], [-back - 3, -down], [3 - back, -down], [5, -2]),
    ],
    children: [foot],
  };
  const thigh = profile(
    { all: m.TEAM, sides: m.STEEL },
    [-4, 4],
    [-8, 1],
    [back - 5, -down],
    [back + 3, 2 - down],
    [5, 6],
  );
  return { name: `${side}thigh`, at: [sign * 14, 0, 0], solids: [thigh], children: [shin] };
}

const nose = (halfWidth: number, bottom: number, top: number) =>
  symmetric([halfWidth / 2, bottom], [halfWidth, bottom + 3], [halfWidth, top - 3], [halfWidth / 2, top]);

const arms: Part = {
  name: 'gun',
  at: [0, 6, 0],
  solids: [
    box(m.IRON_TRIM, [-24, 24], [-2, 2], [-2, 3]),
    bothSides(box(m.STEEL, [22, 32], [-5, 5], [-11, 10], [2, 3, 2])),
  ],
  children: [
    {
      name: 'barrel',
      solids: [bothSides(place([27, 0, -9], cannon(2, 22)))],
      children: [{ name: 'flare', at: [0, 0, -31], solids: [bothSides(place([27, 0, 0], muzzleFlash(3, m.PLASMA)))] }],
    },
  ],
};

const torso: Part = {
  name: 'turret',
  at: [0, 6, 0],
  solids: [
    stack(
      [0, chamfered(9, [-7, 9], 3), m.IRON_TRIM],
      [6, chamfered(14, [-10, 14], 4), m.STEEL],
      [16, chamfered(11, [-7, 12], 3)],
    ),
    hull(
      [-22, nose(4, 2, 9), m.STEEL_TRIM],
      [-19, nose(6, 1, 11), { all: m.GLASS, bottom: m.IRON_TRIM, sides: m.STEEL_TRIM }],
      [-10, nose(8, 1, 16), m.STEEL_TRIM],
      [-5, nose(8, 3, 17)],
    ),
    box({ all: m.IRON, top: m.VENT, back: m.PLASMA }, [-6, 6], [6, 18], [5, 17], [0, 1, 1]),
    bothSides(
      box({ all: m.STEEL, top: m.EMBLEM, sides: m.TEAM, front: m.ROCKETS }, [10, 22], [14, 24], [-6, 12], [0, 3, 1]),
    ),
  ],
  children: [arms],
};

const pelvis: Part = {
  name: 'pelvis',
  at: [0, ANKLE_HEIGHT + 2 * KNEE.down, 0],
  solids: [box({ all: m.IRON, front: m.HAZARD }, [-7, 7], [-5, 6], [-7, 7], 1), joint(3, 20)],
  children: [torso, ...Object.entries(SIDES).map(leg)],
};

const model: Part = { name: 'base', children: [pelvis] };

/** Where an ankle is at each beat of a stride, as forward and up from its place at rest. */
const STRIDE = [
  [14, 0],
  [7, 0],
  [0, 0],
  [-7, 0],
  [-14, 0],
  [-9, 7],
  [1, 10],
  [11, 6],
];
const BEATS_PER_SECOND = 10;
const WALKING = 4;

const bodyLift = (beat: number): number => [-2, -1, 1, 0][beat % 4];

/** The turns that put an ankle in its place with the sole level, in whole degrees. */
function legTurns(beat: number): Record<string, number> {
  const [forward, up] = STRIDE[beat % STRIDE.length];
  const down = 2 * KNEE.down + bodyLift(beat) - up;
  const reach = Math.hypot(forward, down) / (2 * Math.hypot(KNEE.down, KNEE.back));
  const whole = (radians: number): number => Math.round((radians * 180) / Math.PI);
  const swing = whole(Math.atan2(-forward, down));
  const bend = whole(Math.acos(reach) - Math.atan2(KNEE.back, KNEE.down));
  return { thigh: swing + bend, shin: -2 * bend, foot: bend - swing };
}

/** Each joint turns just fast enough to arrive as the next beat begins. */
function stepLeg(side: string, beat: number): Block {
  const from = legTurns(beat + STRIDE.length - 1);
  return Object.entries(legTurns(beat)).map(([bone, to]) =>
    turn(side + bone, 'x', degrees(to), degrees(Math.max(1, Math.abs(to - from[bone])) * BEATS_PER_SECOND + 1)),
  );
}

const stride: Block = STRIDE.map((_, beat) => [
  stepLeg('left', beat + 2),
  stepLeg('right', beat + 2 + STRIDE.length / 2),
  move('pelvis', 'y', pixels(bodyLift(beat + 2)), pixels(20)),
  sleep(1000 / BEATS_PER_SECOND),
]);

const standStill: Block = Object.keys(SIDES).map((side) =>
  Object.keys(legTurns(0)).map((bone) => turn(side + bone, 'x', 0, degrees(150))),
);

export const walker: UnitDesign = {
  name: 'walker',
  footprint: [3, 2],
  fields: {
    Name: 'Heron',
    Description: 'Assault Walker',
    Side: 'AURORA',
    TEDClass: 'KBOT',
    BMcode: 1,
    CanMove: 1,
    Upright: 1,
    MaxVelocity: 2.3,
    MaxDamage: 1800,
    BuildCostMetal: 510,
    TurnRate: 900,
    Weapon1: 'plasma',
  },
  model,
  script: {
    functions: {
      Create: [hide('flare')],
      StartMoving: [start('Walk')],
      Walk: [takeOver(WALKING), forever(stride)],
      StopMoving: [takeOver(WALKING), standStill, move('pelvis', 'y', 0, pixels(20))],
      ...gunnery(model, 5),
    },
  },
};
