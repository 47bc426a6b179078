import {
  type Block,
  degrees,
  dontCache,
  forever,
  hide,
  move,
  PORT,
  pixels,
  set,
  show,
  sleep,
  start,
  turn,
  waitForMove,
  waitForTurn,
} from '../../writers/cob.js';
import { answerWith, keepPaintedLight, takeOver } from '../behaviors.js';
import type { UnitDesign } from '../design.js';
import { bothSides, mirror, pitch, place, type Solid } from '../geometry.js';
import * as m from '../materials.js';
import type { Part } from '../parts.js';
import { box, chamfered, hull, lathe, stack, tube } from '../shapes.js';

const SIDES = Object.entries({ left: 1, right: -1 });
const DOOR_TRAVEL = 29;
const [OPENING, WORKING] = [2, 4];

const onSide = (sign: number, ...solids: Solid[]): Solid[] => (sign > 0 ? solids : [mirror(...solids)]);

const roofSection = (from: number, to: number, high: number, low: number) =>
  [
    [from, high - 3],
    [to, low - 3],
    [to, low],
    [from, high],
  ] as const;

const roofStrip = (skin: m.Material, section: ReturnType<typeof roofSection>): Solid =>
  hull([-28, section, { all: m.IRON_TRIM, top: skin }], [28, section]);

const door = ([side, sign]: [string, number]): Part => ({
  name: `${side}door`,
  at: [0, 24, 0],
  solids: onSide(
    sign,
    roofStrip(m.HAZARD, roofSection(0, 4, 6, 6)),
    roofStrip(m.SAND, roofSection(4, 22, 6, 5)),
    roofStrip(m.TEAM, roofSection(22, 33, 5, 1)),
    box({ all: m.IRON_TRIM, top: m.SKYLIGHTS }, [9, 17], [5, 7], [-20, 20]),
  ),
});

const arm = ([side, sign]: [string, number]): Part => ({
  name: `${side}arm`,
  at: [sign * 46, 26, -42],
  solids: onSide(
    sign,
    lathe(6, [0, 6, m.IRON_TRIM], [10, 5, m.CHROME]),
    box({ all: m.YELLOW, bottom: m.SOOT }, [-26, 8], [10, 14], [-3, 3]),
    box(m.IRON, [-32, -24], [6, 16], [-4, 4], 1),
  ),
  children: [
    {
      name: `${side}beam`,
      at: [sign * -28, 7, 0],
      solids: [pitch(-90, tube(4, [0, 1, m.NANO], [16, 4]))],
    },
  ],
});

const chimney = lathe(8, [20, 7, m.SAND_TRIM], [34, 5, m.TEAM_TRIM], [39, 5, m.CHROME], [41, 4, m.EMBER]);

const halls: Part = {
  name: 'halls',
  solids: [
    bothSides(
      box({ all: m.SAND, top: m.IRON }, [32, 61], [3, 19], [-32, 34], [2, 0, 0]),
      box({ all: m.IRON_TRIM, top: m.VENT }, [39, 55], [19, 21], [-22, -3]),
      box({ all: m.IRON_TRIM, top: m.VENT }, [39, 55], [19, 21], [3, 22]),
      box({ all: m.SAND, front: m.EMBLEM }, [32, 61], [3, 26], [-56, -32], [4, 7, 1]),
      box(m.SAND, [30, 61], [3, 22], [34, 58], 3),
      place([46, 0, 46], chimney),
    ),
    box({ all: m.SAND, front: m.VENT }, [-30, 30], [3, 28], [34, 56], [0, 0, 3]),
    stack(
      [28, chamfered(20, [33, 52], 4), m.WINDOWS],
      [35, chamfered(21, [33, 53], 4), m.TEAM_TRIM],
      [38, chamfered(17, [37, 50], 3), m.SAND],
    ),
  ],
};

const model: Part = {
  name: 'base',
  shading: 'faceted',
  solids: [stack([0, chamfered(64, [-62, 62], 4), m.CONCRETE], [3, chamfered(62, [-58, 60], 3)])],
  children: [
    halls,
    { name: 'pad', at: [0, 4, -8], solids: [box({ all: m.IRON_TRIM, top: m.PAD }, [-30, 30], [-1, 0], [-42, 42])] },
    { name: 'lights', solids: [bothSides(box({ all: m.SOOT, top: m.LAMPS }, [4, 28], [3, 5], [-56, -52]))] },
    ...SIDES.map(door),
    ...SIDES.map(arm),
  ],
};

const eachSide = (act: (side: string, sign: number) => Block): Block => SIDES.map(([side, sign]) => act(side, sign));

const slideDoors = (distance: number): Block => [
  eachSide((side, sign) => [move(`${side}door`, 'x', pixels(-sign * distance), pixels(24))]),
  waitForMove('leftdoor', 'x'),
];

/** An angle of 0 lays an arm across the entrance. */
const swingArms = (left: number, right: number): Block => [
  eachSide((side, sign) => [turn(`${side}arm`, 'y', degrees(-sign * (sign > 0 ? left : right)), degrees(60))]),
  waitForTurn('leftarm', 'y'),
];

const setYard = (open: number): Block => [set(PORT.yardOpen, open), set(PORT.inBuildStance, open)];
const beamsOff = eachSide((side) => [hide(`${side}beam`)]);

export const factory: UnitDesign = {
  name: 'factory',
  footprint: [8, 8],
  fields: {
    Name: 'Foundry',
    Description: 'Vehicle Factory',
    Side: 'CINDER',
    TEDClass: 'PLANT',
    BMcode: 0,
    Builder: 1,
    WorkerTime: 200,
    YardMap: Array(8).fill('ooccccoo').fill('oooooooo', 0, 2).join(' '),
    MaxDamage: 5200,
    BuildCostMetal: 1400,
  },
  model,
  script: {
    functions: {
      // Only a piece that is not cached shows its textures running.
      Create: [keepPaintedLight(model), dontCache('lights'), beamsOff],
      Activate: [takeOver(OPENING), slideDoors(DOOR_TRAVEL), swingArms(25, 25), setYard(1)],
      Deactivate: [takeOver(OPENING), setYard(0), swingArms(0, 0), slideDoors(0)],
      QueryBuildInfo: answerWith(model, 'pad'),
      QueryNanoPiece: answerWith(model, 'leftbeam'),
      StartBuilding: [eachSide((side) => [show(`${side}beam`)]), start('Work')],
      Work: [takeOver(WORKING), forever([swingArms(50, 20), sleep(100), swingArms(20, 50), sleep(100)])],
      StopBuilding: [takeOver(WORKING), beamsOff],
    },
  },
};
