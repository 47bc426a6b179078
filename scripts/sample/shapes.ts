import { dot } from '../../src/model/vector.js';
import type { Triple } from '../writers/3do.js';
import { areaVector, cosSin, insideOut, normalOf, pitch, type Solid } from './geometry.js';
import type { Material } from './materials.js';

type Pair = readonly [number, number];

/** One material, or materials by the way a face looks, with `all` for the rest. */
export type Skin = Material | ({ all: Material } & { [facing in Facing]?: Material });
type Facing = 'top' | 'bottom' | 'front' | 'back' | 'sides';

/** Points on the ground plane, as X and Z. */
export type Outline = readonly Pair[];

/** A cross-section, and the skin from there on if it changes. The first must have one. */
type Section<Shape> = readonly [at: number, shape: Shape, skin?: Skin];

function facingOf([x, y, z]: Triple): Facing {
  if (Math.abs(y) > 0.85) return y > 0 ? 'top' : 'bottom';
  if (Math.abs(x) > Math.abs(z)) return 'sides';
  return z < 0 ? 'front' : 'back';
}

const materialOf = (skin: Skin, points: readonly Triple[]): Material =>
  'all' in skin ? (skin[facingOf(normalOf(points))] ?? skin.all) : skin;

/** Only quads take a texture, so a patterned end is cut into strips. */
function endFaces(ring: readonly Triple[], material: Material): (readonly Triple[])[] {
  const last = ring.length - 1;
  if (!material.pattern || ring.length % 2 === 1) return [ring];
  return ring.slice(1, ring.length / 2).map((point, i) => [ring[i], point, ring[last - i - 1], ring[last - i]]);
}

const withoutRepeats = (points: readonly Triple[]): Triple[] =>
  points.filter((point, i) => String(point) !== String(points[(i + 1) % points.length]));

const hasArea = (points: readonly Triple[]): boolean => areaVector(points).some((part) => Math.abs(part) > 0.01);

/** A skin over rings of equally many points. It is closed at both ends, unless the last ring is the first again. */
export function loft(rings: readonly (readonly Triple[])[], skinAt: (ring: number) => Skin): Solid {
  const last = rings.length - 1;
  const walls = rings.slice(1).flatMap((next, r) =>
    next.map((_, i) => {
      const j = (i + 1) % next.length;
      return { points: withoutRepeats([rings[r][i], rings[r][j], next[j], next[i]]), skin: skinAt(r), isEnd: false };
    }),
  );
  const ends = [
    { points: rings[0].toReversed(), skin: skinAt(0), isEnd: true },
    { points: rings[last], skin: skinAt(last), isEnd: true },
  ];
  const isLoop = String(rings[0]) === String(rings[last]);
  const faces = [...walls, ...(isLoop ? [] : ends)].filter(({ points }) => hasArea(points));
  const volume = faces.reduce((sum, { points }) => sum + dot(points[0], areaVector(points)), 0);
  const solid = faces.flatMap(({ points, skin, isEnd }) => {
    const material = materialOf(skin, volume < 0 ? points.toReversed() : points);
    return (isEnd ? endFaces(points, material) : [points]).map((part) => ({ points: part, material }));
  });
  return volume < 0 ? insideOut(solid) : solid;
}

function sweep<Shape>(sections: readonly Section<Shape>[], ring: (at: number, shape: Shape) => Triple[]): Solid {
  const skinAt = (index: number): Skin => sections[index][2] ?? skinAt(index - 1);
  return loft(
    sections.map(([at, shape]) => ring(at, shape)),
    skinAt,
  );
}

/** Outlines at rising heights. */
export const stack = (...sections: Section<Outline>[]): Solid =>
  sweep(sections, (y, outline) => outline.map(([x, z]) => [x, y, z]));

/** Cross-sections along Z, each given as X and Y. */
export const hull = (...sections: Section<Outline>[]): Solid =>
  sweep(sections, (z, outline) => outline.map(([x, y]) => [x, y, z]));

/** A side view, given as Z and Y, that fills the space between two values of X. */
export const profile = (skin: Skin, xs: Pair, ...outline: Pair[]): Solid =>
  loft(
    xs.map((x) => outline.map(([z, y]) => [x, y, z])),
    () => skin,
  );

/** A regular polygon whose sides are `radius` from the middle. */
export function round(sides: number, radius: number): Outline {
  const toCorner = radius / cosSin(180 / sides)[0];
  return Array.from({ length: sides }, (_, i) => {
    const [cos, sin] = cosSin((360 * (i + 0.5)) / sides);
    return [toCorner * sin, toCorner * cos];
  });
}

/** Radii at rising heights. */
export const lathe = (sides: number, ...sections: Section<number>[]): Solid =>
  sweep(sections, (y, radius) => round(sides, radius).map(([x, z]) => [x, y, z]));

/** Radii at growing distances toward the nose. */
export const tube = (sides: number, ...sections: Section<number>[]): Solid => pitch(-90, lathe(sides, ...sections));

/** An outline from its +X half. */
export const symmetric = (...half: Pair[]): Outline => [...half, ...half.toReversed().map(([x, z]): Pair => [-x, z])];

/** A rectangle around the Z axis with its corners cut off. */
export const chamfered = (halfWidth: number, [front, back]: Pair, cut: number): Outline =>
  symmetric([halfWidth - cut, front], [halfWidth, front + cut], [halfWidth, back - cut], [halfWidth - cut, back]);

/** A box whose top is drawn in by `inset`: all round, or at the sides, the front and the back. */
export function box(skin: Skin, xs: Pair, [bottom, top]: Pair, zs: Pair, inset: number | Triple = 0): Solid {
  const rectangle = ([side, front, back]: Triple): Outline => [
    [xs[0] + side, zs[0] + front],
    [xs[1] - side, zs[0] + front],
    [xs[1] - side, zs[1] - back],
    [xs[0] + side, zs[1] - back],
  ];
  const insets: Triple = typeof inset === 'number' ? [inset, inset, inset] : inset;
  return stack([bottom, rectangle([0, 0, 0]), skin], [top, rectangle(insets)]);
}
