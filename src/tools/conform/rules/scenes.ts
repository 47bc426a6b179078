// The units and features that scenes are made of, and how a scene is put together.

import type { Scene } from '../../../formats/scene.js';
import {
  type Bitmap,
  BLUE,
  CYAN,
  type Design,
  type Face,
  type Fields,
  GAF_KEY,
  GROUND,
  letter,
  type MapDesign,
  PURPLE,
  part,
  polygon,
  RED,
  STRUCTURE,
  shape,
  solid,
  spectrum,
  startingAt,
  tile,
  WHITE,
  YELLOW,
} from '../art.js';

type Unit = NonNullable<Scene['units']>[number];
type Feature = NonNullable<Scene['features']>[number];

const UPRIGHT = { Upright: 1, NoShadow: 1 };
export const square = (color: number, fields: Fields = {}, height = 0): Design => ({
  ...shape([tile(color, -12, -12, 24, 24, height)]),
  unit: { ...UPRIGHT, ...fields },
});

/** It starts at the front right, and goes on to the front left. */
const PLATE = polygon({}, [16, -16, -16, -16, -16, 16, 16, 16]);
const tank = (plate: Face, fields: Fields = {}): Design => ({
  model: [part('base', [plate, ...letter(-10, -12)], { selection: 0 })],
  unit: { NoShadow: 1, ...fields },
});

export const YARD_LETTERS = [...'oOcfyGwCY.'];
const post = (YardMap: string): Design => ({
  ...shape([tile(RED, -4, -4, 8)]),
  unit: { ...UPRIGHT, ...STRUCTURE, FootprintX: 1, FootprintZ: 1, YardMap },
});

const patch = (color: number, side = 24): Bitmap => ({ ...solid(color, side), origin: [side / 2, side / 2] });
export const sprite = (color: number, fields: Fields = {}): Design => ({
  sprite: { body: [patch(color)] },
  feature: fields,
});
const SHADOWED = { body: [patch(CYAN, 12)], shadow: [{ ...solid(10, 16, 8), origin: [0, 0] as const }] };
const layers = (blended: boolean): Bitmap => ({
  ...patch(RED, 24),
  parts: [
    { ...solid(CYAN, 16), origin: [12, 12] },
    { ...solid(YELLOW, 16), origin: [4, 4], blended },
  ],
});

/** A sprite that reaches into the view from an anchor far outside it. */
const beam = (width: number, height: number, origin: [number, number], footprint = 1): Design => ({
  sprite: { body: [{ ...solid(width > height ? CYAN : PURPLE, width, height), origin }] },
  feature: { footprintx: footprint, footprintz: footprint },
});

/** Every subject that the scenes name. */
export const PROPS: Record<string, Design> = {
  'red-unit': square(RED),
  'blue-unit': square(BLUE),
  'tall-unit': square(YELLOW, {}, 20),
  'small-unit': square(YELLOW, { FootprintX: 1, FootprintZ: 1 }),
  'shadow-unit': square(BLUE, { NoShadow: 0 }),
  'letter-unit': { ...shape(letter(-10, -12)), unit: UPRIGHT },
  boat: square(BLUE, { Upright: 0, Floater: 1, WaterLine: 0 }),
  hovercraft: square(YELLOW, { CanHover: 1, WaterLine: 0 }),
  plane: square(YELLOW, { CanFly: 1, CruiseAlt: 40 }),
  building: square(RED, { ...STRUCTURE, FootprintX: 3, FootprintZ: 3, YardMap: 'ooooooooo' }),
  dock: square(RED, { ...STRUCTURE, FootprintX: 3, FootprintZ: 3, YardMap: 'oow oww www' }),
  pier: square(RED, { ...STRUCTURE, FootprintX: 3, FootprintZ: 3, YardMap: 'wo' }),
  shipyard: square(RED, { ...STRUCTURE, YardMap: 'wwww', WaterLine: 6 }, 20),
  ...Object.fromEntries(YARD_LETTERS.map((YardMap, at) => [`post-${at}`, post(YardMap)])),
  slipway: {
    ...shape([tile(RED, -12, -12, 24, 24, 40)], part('pad', [], { offset: [30, 0, 0] })),
    unit: { ...UPRIGHT, ...STRUCTURE, YardMap: 'oooo' },
    pad: 'pad',
  },
  'deep-boat': square(BLUE, { Upright: 0, Floater: 1, WaterLine: 8 }, 20),
  'deep-hovercraft': square(YELLOW, { CanHover: 1, WaterLine: 8 }, 20),
  'high-plane': square(YELLOW, { CanFly: 1, CruiseAlt: 500 }),
  stairs: { ...shape([tile(RED, -12, -12, 24, 10, 6), tile(RED, -12, 2, 24, 10, 7)]), unit: UPRIGHT },
  mast: { ...shape([tile(YELLOW, -12, -32, 24, 24, 20)]), unit: { ...UPRIGHT, FootprintX: 1, FootprintZ: 1 } },
  'sunken-unit': {
    model: [
      part('base', [tile(RED, 4, 8, 8, 8, -8)], {
        offset: [6, 0, 0],
        children: [part('child', [tile(BLUE, -20, -16, 8)])],
      }),
    ],
    unit: UPRIGHT,
  },
  tank: tank(PLATE),
  'hover-tank': tank(PLATE, { CanHover: 1 }),
  'angled-tank': tank(PLATE, { BuildAngle: 0x4000 }),
  'backward-tank': tank(startingAt(PLATE, 2)),
  'halfway-unit': {
    ...shape([tile(RED, -11.5, -11.5, 8, 8, 1)], part('live', [tile(BLUE, 0.5, 0.5, 16, 16, 1)], { live: true })),
    unit: { ...UPRIGHT, ZBuffer: 0 },
  },
  'keyless-unit': {
    ...shape([tile(RED, -12, -12, 8)], part('live', [tile(BLUE, 0, 0, 24)], { live: true })),
    unit: { ...UPRIGHT, ZBuffer: 0 },
  },
  stone: { ...shape(letter(-10, -12)), feature: { footprintx: 2, footprintz: 2 } },
  bush: {
    sprite: {
      body: [{ width: 12, height: 10, origin: [4, 7], paint: (x, y) => (x < 6 ? CYAN : y < 5 ? 1 : GAF_KEY) }],
    },
    feature: { footprintx: 3, footprintz: 2 },
  },
  'cyan-grass': sprite(CYAN),
  'purple-grass': sprite(PURPLE, { height: 9 }),
  'giant-grass': sprite(CYAN, { height: 260 }),
  tree: sprite(PURPLE, { height: 10 }),
  'wide-grass': sprite(PURPLE, { footprintx: 2, footprintz: 2 }),
  rock: sprite(YELLOW, { indestructible: 1 }),
  'solid-shadow': { sprite: SHADOWED, feature: {} },
  'blended-shadow': { sprite: SHADOWED, feature: { shadtrans: 1 } },
  mist: sprite(PURPLE, { animtrans: 1 }),
  flag: { sprite: { body: [RED, BLUE, YELLOW].map((color) => patch(color)) }, feature: { animating: 1 } },
  pole: { sprite: { body: [RED, BLUE, YELLOW].map((color) => patch(color)) }, feature: {} },
  cluster: {
    sprite: { body: [{ ...patch(RED, 4), parts: [patch(CYAN, 16), { ...solid(YELLOW, 12), origin: [-2, 0] }] }] },
    feature: {},
  },
  wall: square(RED, { ...STRUCTURE, YardMap: 'oooo', IsFeature: 1, Corpse: 'stone' }),
  pebble: { ...shape([tile(RED, -6, -6, 12)]), feature: {} },
  'wide-moss': sprite(CYAN, { footprintx: 2, footprintz: 2 }),
  'red-shadow': { sprite: { ...SHADOWED, shadow: [solid(1, 16, 8)] }, feature: {} },
  haze: { sprite: { body: [layers(true)] }, feature: {} },
  'layered-mist': { sprite: { body: [layers(false)] }, feature: { animtrans: 1 } },
  windsock: {
    sprite: {
      body: [RED, BLUE, YELLOW].map((color) => patch(color, 12)),
      shadow: [WHITE, PURPLE].map((color) => solid(color, 16, 8)),
    },
    feature: { animating: 1 },
  },
  // Two shades of each ramp, over all the colours. Only 0x5f over 0x1d and 0x9f over 0x3e show that the sort is unstable.
  plaid: {
    sprite: {
      shadow: [{ ...spectrum(256, 32), origin: [8, 8] }],
      body: [{ width: 256, height: 32, origin: [8, 8], paint: (_, y) => (y >> 1) * 16 + (y % 2 ? 15 : 4) }],
    },
    feature: { animtrans: 1 },
  },
  'left-beam': beam(64, 8, [60, 4]),
  'right-beam': beam(220, 8, [0, 4]),
  'up-beam': beam(8, 280, [4, 280]),
  'down-beam': beam(8, 300, [4, 0]),
  'wide-left-beam': beam(64, 8, [60, 4], 3),
  'wide-up-beam': beam(8, 160, [4, 160], 3),
};

export const unit = (name: string, x: number, z: number, more: Partial<Unit> = {}): Unit => ({
  name,
  x,
  z,
  heading: '0x0000',
  ...more,
});
export const feature = (name: string, i: number, j: number): Feature => ({ name, cell: [i, j] });

/** On a plain, unless it has a map. */
export function scene(units: Unit[], features: Feature[] = [], more: Partial<Scene> = {}, map?: MapDesign): Design {
  const ground = map ? {} : { ground: { color: GROUND, height: 0, sea: 0 } };
  return { scene: { ...ground, rect: [0, 0, 96, 64], tick: 0, units, features, ...more }, map, props: PROPS };
}

const VIEW = { rect: [32, 32, 128, 96] };
/** As far right and down as the game's view can go on a map of 16 cells a side. */
export const LAST_VIEW = { rect: [96, 32, 128, 96] };
export const HILL = (i: number, j: number): number => 100 - 7 * i + 3 * j + (i % 2) * (j % 3) * 2;
export const onMap = (map: MapDesign, units: Unit[] = []): Design => scene(units, [], VIEW, map);
export const onPlain = (height: number, sea: number, units: Unit[], more: Partial<Scene> = {}): Design =>
  scene(units, [], { ground: { color: GROUND, height, sea }, ...more });
