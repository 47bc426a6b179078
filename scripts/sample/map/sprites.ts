// Trees and rocks, built of dabs of paint in space. One set of dabs gives both the picture and its shadow.

import type { GafEntrySpec, GafFrameSpec } from '../../writers/gaf.js';
import { fireInk } from '../effects.js';
import { type Ink, indexOf, type Ramp } from '../palette.js';
import { noise } from '../patterns.js';
import type { Fields } from '../tdf.js';
import { paintFrame } from '../textures.js';
import { length, mix, swell } from './land.js';

/** X runs right, Y up and Z toward the viewer. */
type Point = readonly [x: number, y: number, z: number];

interface Dab {
  at: Point;
  ink: Ink;
}

export interface SpriteDesign {
  name: string;
  /** In cells, each way. */
  footprint: number;
  frames: Dab[][];
  /** Its frames as it burns down. */
  burning?: Dab[][];
  fields: Fields;
}

const KEY = 9;
const TICKS_PER_FRAME = 5;

const times = <T>(count: number, make: (at: number) => T | T[]): T[] =>
  Array.from({ length: count }, (_, at) => at).flatMap(make);
const around = (turns: number): [number, number] => [Math.cos(turns * 2 * Math.PI), Math.sin(turns * 2 * Math.PI)];

/** From −1 to 1, by how squarely a direction faces the sun. */
const sunOn = ([x, y, z]: Point): number => (-0.68 * x + 0.72 * y - 0.1 * z) / length(x, y, z);

/** Directions spread evenly over a ball. */
const directions = (count: number): Point[] =>
  Array.from({ length: count }, (_, at) => {
    const y = 1 - (2 * at + 1) / count;
    const [x, z] = around(at * 0.381966);
    return [x * Math.sqrt(1 - y * y), y, z * Math.sqrt(1 - y * y)];
  });

const moved = ([x, y, z]: Point, [byX, byY, byZ]: Point, scale: number): Point => [
  x + byX * scale,
  y + byY * scale,
  z + byZ * scale,
];

function trunk(height: number, radius: number, lean = 0): Dab[] {
  return times(height * 2, (step) =>
    times(16, (side): Dab => {
      const [x, z] = around(side / 16);
      const share = step / height / 2;
      const level = 6 - 3 * x + (step % 12 < 4 ? -1.2 : 0.4);
      return { at: [x * radius + lean * share * share, step / 2, z * radius], ink: ['rust', level] };
    }),
  );
}

/** Clumps of leaves over a ball. Each leaf is lit by its place on both. */
function crown(middle: Point, radius: number, ramp: Ramp, level: number, seed: number): Dab[] {
  return directions(Math.round(radius * 2.4)).flatMap((outward, clump) => {
    const center = moved(middle, outward, radius * mix(0.55, 0.85, noise(clump, seed)));
    const size = mix(4, 6.5, noise(clump, seed, 1));
    return directions(420).map((facing, leaf): Dab => {
      const light = 2.4 * sunOn(outward) + 2.5 * sunOn(facing) + 2.2 * (noise(clump, leaf, 2) - 0.5);
      return { at: moved(center, facing, size * mix(0.75, 1.15, noise(clump, leaf))), ink: [ramp, level + light] };
    });
  });
}

const broadleaf = (radius: number, ramp: Ramp, level: number, seed: number): Dab[] => [
  ...trunk(radius * 2, 2.2),
  ...crown([0, radius * 2.9, 0], radius, ramp, level, seed),
];

function pine(height: number, radius: number): Dab[] {
  const tiers = 6;
  const boughs = times(tiers, (tier) =>
    times(15 - tier, (bough) => {
      const [x, z] = around((bough + noise(tier, bough)) / (15 - tier));
      const reach = radius * (1 - tier / (tiers + 0.4)) * mix(0.8, 1.1, noise(tier, bough, 1));
      return times(220, (needle): Dab => {
        const out = needle / 220;
        const aside = (noise(tier, bough, needle) - 0.5) * reach * (1.05 - out) * 0.95;
        const y = mix(height * 0.42, height, tier / (tiers - 1)) - out * height * 0.2;
        const level = 0.4 + 3.6 * out - 2.3 * x * out + tier * 0.42 + noise(needle, bough);
        return { at: [x * reach * out - z * aside, y, z * reach * out + x * aside], ink: ['green', level] };
      });
    }),
  );
  return [...trunk(height / 2, 1.6), ...boughs];
}

/** `time` runs from 0 to 1 through one sway. */
function palm(time: number): Dab[] {
  const [height, fronds] = [58, 9];
  const lean = -9 + 1.6 * around(time)[1];
  const leaves = times(fronds, (frond) => {
    const [x, z] = around((frond + 0.5 * noise(frond)) / fronds + 0.008 * around(time + frond / 4)[0]);
    const reach = mix(18, 24, noise(frond, 1));
    const droop = 25 + 3 * around(time + frond / fronds)[1];
    return times(48, (step) =>
      times(17, (across): Dab => {
        const out = step / 47;
        const aside = (across / 8 - 1) * out * (1.04 - out) * (step % 5 < 3 ? 15 : 8);
        const y = height + 17 * out - droop * out * out - Math.abs(aside);
        const level = 4.2 + 3.4 * out - 1.4 * x + (across === 8 ? 2.5 : Math.sign(aside) * (z + x * 0.5) * 1.3);
        return { at: [lean + x * reach * out - z * aside, y, z * reach * out + x * aside], ink: ['green', level] };
      }),
    );
  });
  return [...trunk(height, 1.7, lean), ...leaves];
}

/** A ball cut down by planes, each of which leaves a flat face. */
function stone(x: number, z: number, radius: number, seed: number): Dab[] {
  const cuts = directions(22).map((normal, at) => ({
    normal: moved(normal, [noise(at, seed) - 0.5, noise(at, seed, 1) - 0.5, noise(at, seed, 2) - 0.5], 0.6),
    distance: radius * mix(0.7, 1, noise(at, seed, 3)),
  }));
  return directions(radius * radius * 50).flatMap((way) => {
    const hits = cuts.map(({ normal, distance }) => {
      const toward = way[0] * normal[0] + way[1] * normal[1] + way[2] * normal[2];
      return { normal, reach: distance / Math.max(toward, 0.01) };
    });
    const { normal, reach } = hits.reduce((a, b) => (b.reach < a.reach ? b : a));
    const at = moved([x, radius * 0.4, z], way, reach);
    const level =
      6.6 + 4.6 * sunOn(normal) + 0.9 * swell(at[0] / 2, (at[2] - at[1]) / 2, seed) + Math.min(0, at[1] - 2);
    return at[1] < 0 ? [] : { at, ink: ['stone', level] as const };
  });
}

/** The crown catches, blazes, and burns away from the top. `time` runs from 0 to 1. */
function ablaze(dabs: Dab[], height: number, time: number): Dab[] {
  const front = height * (1.05 - 0.85 * time * time);
  const strength = Math.min(1, 0.35 + time * 4, (1.05 - time) * 5);
  const standing = dabs.filter(({ at }) => at[1] < front);
  const charred = standing.map(
    ({ at, ink }, dab): Dab => ({ at, ink: noise(dab) < time * 3 ? ['rust', ink[1] * 0.7] : ink }),
  );
  const tongues = times(11, (tongue) => {
    const { at: root } = standing[Math.floor(noise(tongue, 5) ** 2 * standing.length)];
    const tall = 34 * strength * mix(0.5, 1, noise(tongue, Math.round(time * 97)));
    return times(500, (dab): Dab => {
      const [up, aside] = [noise(dab, tongue), noise(dab, tongue, 1) * 2 - 1];
      const x = root[0] * 0.8 + aside * 5 * strength * (1 - up * up) + 3 * up * swell(up * 2 + time * 30, tongue, 1);
      return { at: [x, root[1] + up * tall + 12, root[2] + 6], ink: fireInk(1.05 - 0.5 * up - 0.4 * Math.abs(aside)) };
    });
  });
  return [...charred, ...tongues];
}

/** A ring of stones around a glowing hole. */
const vent = (): Dab[] => [
  ...directions(900).map(([x, , z]): Dab => ({ at: [x * 9, 0, z * 8], ink: fireInk(0.75 - 0.75 * length(x, z)) })),
  ...times(9, (at) => stone(around(at / 9)[0] * 11, around(at / 9)[1] * 10, 4, at)),
];

const tree = (name: string, description: string, ...frames: Dab[][]): SpriteDesign => ({
  name,
  footprint: 1,
  frames,
  fields: { description, category: 'trees', height: 40, blocking: 1, energy: 250 },
});

function flammable(design: SpriteDesign, height: number): SpriteDesign {
  const burning = Array.from({ length: 24 }, (_, frame) => ablaze(design.frames[0], height, frame / 24));
  return { ...design, burning, fields: { ...design.fields, seqnameburn: `${design.name}burn`, featureburnt: 'stump' } };
}

export const sprites = (): SpriteDesign[] => [
  tree('oak', 'Oak', broadleaf(19, 'green', 3.6, 1)),
  tree('maple', 'Maple', broadleaf(15, 'amber', 7, 2)),
  flammable(tree('pine', 'Pine', pine(76, 18)), 76),
  tree('palm', 'Palm', ...Array.from({ length: 8 }, (_, frame) => palm(frame / 8))),
  {
    name: 'bush',
    footprint: 1,
    frames: [crown([0, 7, 0], 5, 'green', 3.4, 3)],
    fields: { description: 'Bush', category: 'trees', height: 8, energy: 40 },
  },
  {
    name: 'boulder',
    footprint: 2,
    frames: [[...stone(-2, -1, 13, 1), ...stone(12, 8, 6, 2)]],
    fields: { description: 'Boulder', category: 'rocks', height: 20, blocking: 1, metal: 60 },
  },
  {
    name: 'stones',
    footprint: 1,
    frames: [[...stone(-5, -3, 6, 3), ...stone(6, 1, 4, 4), ...stone(-1, 7, 3, 5)]],
    fields: { description: 'Stones', category: 'rocks', height: 6, metal: 10 },
  },
  {
    name: 'stump',
    footprint: 1,
    frames: [trunk(16, 2)],
    fields: { description: 'Burnt Tree', category: 'trees', height: 8 },
  },
  {
    name: 'vent',
    footprint: 2,
    frames: [vent()],
    fields: { description: 'Thermal Vent', category: 'vents', geothermal: 1 },
  },
];

/** Paints each mark over those before it, in a frame that just holds them. */
function frameOf(marks: { x: number; y: number; index: number }[]): GafFrameSpec {
  const [xs, ys] = [new Set(marks.map(({ x }) => Math.round(x))), new Set(marks.map(({ y }) => Math.round(y)))];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  const frame = paintFrame(Math.max(...xs) - left + 1, Math.max(...ys) - top + 1, () => KEY);
  for (const { x, y, index } of marks) frame.pixels[(Math.round(y) - top) * frame.width + Math.round(x) - left] = index;
  return { ...frame, originX: -left, originY: -top, key: KEY, storage: 'rle', ticks: TICKS_PER_FRAME };
}

function bodyOf(dabs: Dab[]): GafFrameSpec {
  const nearness = ({ at: [, y, z] }: Dab): number => 2 * y + z;
  const inOrder = dabs.toSorted((a, b) => nearness(a) - nearness(b));
  return frameOf(
    inOrder.map(({ at: [x, y, z], ink: [ramp, level] }) => ({
      x,
      y: z - y / 2,
      index: indexOf([ramp, Math.max(1, level)]),
    })),
  );
}

const shadowOf = (dabs: Dab[]): GafFrameSpec =>
  frameOf(dabs.map(({ at: [x, y, z] }) => ({ x: x + y * 0.4, y: z - y * 0.1, index: 0 })));

export const entriesOf = ({ name, frames, burning }: SpriteDesign): GafEntrySpec[] => [
  { name, frames: frames.map(bodyOf) },
  { name: `${name}shadow`, frames: frames.map(shadowOf) },
  ...(burning ? [{ name: `${name}burn`, loops: false, frames: burning.map(bodyOf) }] : []),
];
