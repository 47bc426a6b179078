// From triangles back to faces: by their tags where those still fit, and otherwise by their shape.

import { difference, radians, type Vector } from '../model/vector.js';
import { type Tag, TagKind, textureCorner, type Uv } from './conventions.js';
import type { Corner, Material, Triangle } from './scene.js';
import { cosineOf, normalOf, textOf } from './vectors.js';

/** Its corners are in 16.16 and run clockwise, as the game's do. */
export interface Polygon {
  corners: Corner[];
  material: Material;
  /** Only for a face that came back whole: its old place in the piece, and the words read past a point or line. */
  restored?: { index: number; overrun: number[] };
}

export interface Restored {
  polygons: Polygon[];
  /** The vertices that belong to no face. */
  vertices: Corner[];
  /** The triangles that have no tags, or whose tags an edit has spoilt. */
  rest: Triangle[];
}

export function restoreFaces(triangles: readonly Triangle[]): Restored {
  const result: Restored = { polygons: [], vertices: [], rest: [] };
  const used = new Set<Triangle>();
  for (const group of taggedGroups(triangles)) {
    const [{ material, corners: first }] = group;
    const tag = first[0].tag;
    const corners = tag && outlineOf(group, tag.kind === TagKind.Face ? Math.max(tag.count, 3) : 3);
    if (!corners) continue;
    for (const triangle of group) used.add(triangle);
    if (tag.kind === TagKind.Vertex) result.vertices.push(corners[0]);
    else if (tag.kind === TagKind.Face && tag.count > 0) {
      const overrun = corners.slice(tag.count).map((corner) => corner.tag?.words[0] ?? 0);
      const isFlipped = tag.count >= 3 && !ascends(group[0]);
      const ordered = isFlipped ? [corners[0], ...corners.slice(1).reverse()] : corners.slice(0, tag.count);
      result.polygons.push({ corners: ordered, material, restored: { index: tag.index, overrun } });
    }
  }
  result.polygons.sort((a, b) => (a.restored?.index ?? 0) - (b.restored?.index ?? 0));
  result.rest = triangles.filter((triangle) => !used.has(triangle));
  return result;
}

const numberOf = ({ tag }: Corner): number => tag?.corner ?? 0;

const isOfOneFace = (a: Tag, b: Tag | undefined): boolean =>
  a.kind === b?.kind && a.index === b.index && a.count === b.count;

function ascends({ corners }: Triangle): boolean {
  const [a, b, c] = corners.map(numberOf);
  return Number(a < b) + Number(b < c) + Number(c < a) === 2;
}

/** The triangles that claim one face and hang together by its diagonals. A copied face has the same tags elsewhere. */
function taggedGroups(triangles: readonly Triangle[]): Triangle[][] {
  const diagonals = new Map<Triangle, string[]>();
  const byDiagonal = new Map<string, Triangle[]>();
  for (const triangle of triangles) {
    const { corners } = triangle;
    const [a, b, c] = corners.toSorted((one, other) => numberOf(one) - numberOf(other));
    const { tag } = a;
    if (!tag || !isOfOneFace(tag, b.tag) || !isOfOneFace(tag, c.tag)) continue;
    if (numberOf(a) === numberOf(b) || numberOf(b) === numberOf(c)) continue;
    const diagonal = (from: Corner, to: Corner): string | undefined => {
      const gap = numberOf(to) - numberOf(from);
      if (tag.kind !== TagKind.Face || gap === 1 || gap >= tag.count - 1) return undefined;
      return `${tag.index} ${tag.count} ${ascends(triangle)} ${numberOf(from)} ${textOf(from.position)} ${numberOf(to)} ${textOf(to.position)}`;
    };
    const keys = [diagonal(a, b), diagonal(b, c), diagonal(a, c)].filter((key) => key !== undefined);
    diagonals.set(triangle, keys);
    for (const key of keys) if (!byDiagonal.get(key)?.push(triangle)) byDiagonal.set(key, [triangle]);
  }

  const groups: Triangle[][] = [];
  for (const seed of diagonals.keys()) {
    const group = new Set([seed]);
    for (const triangle of group) {
      for (const key of diagonals.get(triangle) ?? []) {
        for (const neighbour of byDiagonal.get(key) ?? []) group.add(neighbour);
        byDiagonal.delete(key);
      }
      diagonals.delete(triangle);
    }
    groups.push([...group]);
  }
  return groups;
}

/** The corners by their numbers, if the triangles are all there and agree on each. */
function outlineOf(group: readonly Triangle[], count: number): Corner[] | undefined {
  if (group.length !== count - 2 || group.some(({ material }) => material !== group[0].material)) return undefined;
  const outline = new Map<number, Corner>();
  for (const corner of group.flatMap(({ corners }) => corners)) {
    const known = outline.get(numberOf(corner)) ?? corner;
    if (numberOf(corner) >= count || (known !== corner && keyOf(known) !== keyOf(corner))) return undefined;
    outline.set(numberOf(corner), known);
  }
  return outline.size === count ? [...outline.values()].sort((a, b) => numberOf(a) - numberOf(b)) : undefined;
}

/** Equal for corners at which two triangles meet without a seam. */
function keyOf({ position, uv, glowUv = uv, color }: Corner): string {
  const place = ([u, v]: Uv): string => `${Math.round(u * 65536)},${Math.round(v * 65536)}`;
  return `${textOf(position)} ${place(uv)} ${place(glowUv)} ${color?.map((value) => Math.round(value * 255))}`;
}

/** How far a UV may lie from a corner of its image, as a part of the image's side. */
const UV_SLACK = 1 / 50;

/** The corner that lies on the image's top left, if the face shows the whole image the way the game would. */
export function firstTextureCorner(uvs: readonly Uv[]): number | undefined {
  const first = uvs.findIndex((origin, start) =>
    uvs.every((_, step) =>
      textureCorner(step, uvs.length).every(
        (value, axis) =>
          Math.abs(uvs[(start + step) % uvs.length][axis] - Math.round(origin[axis]) - value) <= UV_SLACK,
      ),
    ),
  );
  return first < 0 ? undefined : first;
}

const FLAT = Math.cos(radians(1));
/** Exporters write the halves of a quad in a row, so such a pair may be more bent. */
const NEARLY_FLAT = Math.cos(radians(12));

/** Pairs triangles into quads, the squarest first. The game textures nothing else, and has fewer faces to draw. */
export function joinTriangles(triangles: readonly Triangle[]): Polygon[] {
  const materials = new Map([...new Set(triangles.map(({ material }) => material))].map((each, at) => [each, at]));
  const edges = new Map<string, { at: number; opposite: Corner }>();
  const pairs: { first: number; second: number; corners: Corner[]; cost: number }[] = [];
  triangles.forEach(({ corners, material }, second) => {
    const keys = corners.map(keyOf);
    for (let i = 0; i < 3; i++) {
      const [from, to, opposite] = [0, 1, 2].map((step) => (i + step) % 3);
      const other = edges.get(`${materials.get(material)} ${keys[to]} ${keys[from]}`);
      edges.set(`${materials.get(material)} ${keys[from]} ${keys[to]}`, { at: second, opposite: corners[opposite] });
      if (!other || other.at === second) continue;
      const quad = [corners[from], other.opposite, corners[to], corners[opposite]];
      const cost = costOf(quad, other.at === second - 1);
      if (cost !== undefined) pairs.push({ first: other.at, second, corners: quad, cost });
    }
  });

  const faces: (Corner[] | undefined)[] = triangles.map(({ corners }) => corners);
  for (const { first, second, corners } of pairs.sort((a, b) => a.cost - b.cost)) {
    if (faces[first]?.length !== 3 || faces[second]?.length !== 3) continue;
    faces[first] = corners;
    faces[second] = undefined;
  }
  return faces.flatMap((corners, at) => (corners ? { corners, material: triangles[at].material } : []));
}

/** Undefined for a quad that is bent or not convex. Its diagonal runs from corner 0 to corner 2. */
function costOf(quad: readonly Corner[], isInARow: boolean): number | undefined {
  const uvs = quad.map(({ uv }) => uv);
  if ((firstTextureCorner(uvs) ?? firstTextureCorner(uvs.toReversed())) !== undefined) return -10;
  const at = (corner: number): Vector => quad[corner & 3].position;
  const normals = [0, 1, 2, 3].map((i) => normalOf(at(i - 1), at(i), at(i + 1)));
  const isFlat = cosineOf(normals[1], normals[3]) >= (isInARow ? NEARLY_FLAT : FLAT);
  if (!isFlat || !normals.every((normal) => cosineOf(normal, normals[1]) > 0.5)) return undefined;
  const slants = [0, 1, 2, 3].map((i) => cosineOf(difference(at(i - 1), at(i)), difference(at(i + 1), at(i))));
  // Three corners in a line would give the face no normal to be shaded by.
  if (slants.some((slant) => slant < -FLAT)) return undefined;
  return slants.reduce((sum, slant) => sum + Math.abs(slant), 0) - Number(isInARow);
}
