import { dot } from '../../src/model/vector.js';
import type { FaceSpec, PieceSpec, Triple } from '../writers/3do.js';
import { distance, minus, normalOf, type Polygon, type Solid } from './geometry.js';
import { indexOf } from './palette.js';
import type { TextureSet } from './textures.js';

/** A piece of a model, as solids around its own pivot. */
export interface Part {
  name: string;
  at?: Triple;
  solids?: readonly Solid[];
  /**
   * Leaves the lighting to the game, which shades only structures and features. `smooth` shares vertices between
   * faces, so the light sweeps across them. Without this, the light is painted into the textures.
   */
  shading?: 'smooth' | 'faceted';
  /** For what the game draws rolled over, which is a projectile of `rendertype=1`. */
  litFromBelow?: boolean;
  /** In place of solids: where a wake or thrust goes from the pivot. */
  pointsTo?: Triple;
  children?: readonly Part[];
}

/** The game about doubles the brightness of a face that looks up, so what it shades starts this much darker. */
const SHADED_TONE = -4;

/** A face narrower than this has no room for a pattern. */
const SMALLEST_PATTERN = 2;

export const partsOf = (part: Part): Part[] => [part, ...(part.children ?? []).flatMap(partsOf)];

/** Levels to add for light from above and a little from the left, where the game's own light is. */
function paintedTone({ points, material }: Polygon, { litFromBelow }: Part): number {
  const [x, y, z] = normalOf(litFromBelow ? points.toReversed() : points);
  return material.glows ? 0 : Math.round(3.6 * (y - 1) - 1.3 * x + 0.2 * z);
}

/** Starts a quad at the corner that keeps its texture upright: a wall's top edge, or a roof's far edge. */
function upright(points: readonly Triple[]): Triple[] {
  const up: Triple = Math.abs(normalOf(points)[1]) > 0.95 ? [0, 0, 1] : [0, 1, 0];
  const turns = points.map((_, first) => [...points.slice(first), ...points.slice(0, first)]);
  const rise = ([a, b, c, d]: Triple[]): number =>
    (dot(minus(a, d), up) + dot(minus(b, c), up)) / (distance(a, d) + distance(b, c));
  return turns.reduce((best, turn) => (rise(turn) > rise(best) ? turn : best));
}

function fill(polygon: Polygon, tone: number, textures: TextureSet): Omit<FaceSpec, 'corners'> {
  const { points, material } = polygon;
  const flat = { color: indexOf([material.ink[0], material.ink[1] + tone]) };
  if (points.length !== 4 || !material.pattern) return flat;
  const [a, b, c, d] = points;
  const width = Math.round((distance(a, b) + distance(d, c)) / 2) || 1;
  const height = Math.round((distance(a, d) + distance(b, c)) / 2) || 1;
  if (Math.min(width, height) < SMALLEST_PATTERN && !material.team) return flat;
  return { texture: textures.nameFor({ material, width, height, tone }) };
}

export function pieceOf(part: Part, textures: TextureSet): PieceSpec {
  const vertices: Triple[] = part.pointsTo ? [[0, 0, 0], part.pointsTo] : [];
  const shared = new Map<string, number>();
  function vertexAt(point: Triple): number {
    const known = part.shading === 'faceted' ? undefined : shared.get(String(point));
    if (known !== undefined) return known;
    shared.set(String(point), vertices.length);
    return vertices.push(point) - 1;
  }
  const faces = (part.solids ?? []).flat().map(({ material, points: exact }): FaceSpec => {
    const snapped = exact.map(snap);
    const polygon = { material, points: snapped.length === 4 ? upright(snapped) : snapped };
    const tone = part.shading ? SHADED_TONE : paintedTone(polygon, part);
    return { corners: polygon.points.map(vertexAt), ...fill(polygon, tone, textures) };
  });
  const children = part.children?.map((child) => pieceOf(child, textures));
  return { name: part.name, offset: part.at, vertices, faces, children };
}

/** To a sixteenth of a pixel. The game floors coordinates, so 7.9999 would cost a whole pixel. */
function snap([x, y, z]: Triple): Triple {
  const snapped = (value: number): number => Math.round(value * 16) / 16;
  return [snapped(x), snapped(y), snapped(z)];
}

/** Adds the quad that the game outlines when the unit is selected, and never fills. */
export function withGroundPlate(root: PieceSpec, [cellsX, cellsZ]: readonly [number, number]): PieceSpec {
  const [x, z] = [cellsX * 8, cellsZ * 8];
  const { vertices = [], faces = [] } = root;
  const plate: Triple[] = [
    [-x, 0, -z],
    [x, 0, -z],
    [x, 0, z],
    [-x, 0, z],
  ];
  const face = { corners: plate.map((_, i) => vertices.length + i), color: 0 };
  return { ...root, vertices: [...vertices, ...plate], faces: [face, ...faces], selection: 0 };
}
