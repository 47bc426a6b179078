import type { Model, Piece, Primitive } from '../formats/3do.js';
import { type Engine, FILL_RULES, type Fill, type FillRules } from './engines.js';
import type { Texture, TextureLookup } from './texture.js';
import type { Vector } from './vector.js';

/** A model as the game holds it once loaded: half-turned, its faces sorted and their textures found. */
export interface Mesh {
  /** In the order of `Model.pieces`, so a parent comes before its children. */
  pieces: readonly MeshPiece[];
  /** x, y, z of every vertex of every piece, in 16.16. In this model space the nose points to +Z. */
  vertices: Int32Array;
  transparentTexel: number | undefined;
  /** Whose rules it was loaded by. Its script runs by them too. */
  engine: Engine;
}

export interface MeshPiece {
  name: string;
  /** An index into `Mesh.pieces`, or −1 for the root and its siblings. */
  parent: number;
  /** False for the root's siblings and their descendants, which the game never moves or turns. */
  attached: boolean;
  offset: Vector;
  firstVertex: number;
  vertexCount: number;
  /** One past the last vertex of the piece and all its descendants. */
  subtreeEnd: number;
  /** In draw order. */
  faces: readonly Face[];
  /** The primitives that are never drawn. */
  omitted: readonly OmittedFace[];
}

export interface Face {
  /** The primitive's position in the file. */
  index: number;
  /** Vertex numbers in the whole mesh. */
  corners: readonly number[];
  /** With one or two corners: the vertices that the game goes on to read for the normal, as far as they exist. */
  overrun: readonly number[] | undefined;
  fill: Fill;
  /** The palette index of a face that is not textured. */
  color: number;
  textureName: string | undefined;
  texture: Texture | undefined;
}

export interface OmittedFace {
  index: number;
  reason: 'selection' | 'bad-vertex' | 'no-corners' | 'base-plate';
}

export const MISSING_TEXTURE_COLOR = 0xd1;
/** A power of two above the limit on primitives. */
const MOST_SLOTS = 2 ** 19;

export function buildMesh(model: Model, findTexture: TextureLookup, engine: Engine): Mesh {
  const rules = FILL_RULES[engine];
  const vertices = new Int32Array(model.totalVertices * 3);
  const pieces: MeshPiece[] = [];
  const ranks = new Float64Array(Math.max(...model.pieces.map(({ primitives }) => primitives.length)));
  const context = { rules, findTexture, ranks };
  let firstVertex = 0;

  function add(piece: Piece, parent: number, attached: boolean, parentHeight: number): void {
    const { x, y, z } = piece.offset;
    const vertexCount = piece.vertices.length / 3;
    const counts = rules.straySelectionHides || piece.selection in piece.primitives;
    const selection = counts && (piece === model.root || rules.selectsOnChildren) ? piece.selection : -1;
    const { faces, omitted } = buildFaces(piece, { selection, firstVertex, height: parentHeight + y }, context);
    const self = pieces.length;
    const offset: Vector = [-x | 0, y, -z | 0];
    pieces.push({
      name: piece.name,
      parent,
      attached,
      offset,
      firstVertex,
      vertexCount,
      subtreeEnd: 0,
      faces,
      omitted,
    });
    copyHalfTurned(piece.vertices, vertices, firstVertex * 3);
    firstVertex += vertexCount;
    for (const child of piece.children) add(child, self, attached, parentHeight + y);
    pieces[self].subtreeEnd = firstVertex;
  }

  add(model.root, -1, true, 0);
  for (const sibling of model.rootSiblings) add(sibling, -1, false, 0);
  return { pieces, vertices, transparentTexel: rules.transparentTexel, engine };
}

function copyHalfTurned(from: Int32Array, to: Int32Array, start: number): void {
  for (let at = 0; at < from.length; at += 3) {
    to[start + at] = 0 - from[at];
    to[start + at + 1] = from[at + 1];
    to[start + at + 2] = 0 - from[at + 2];
  }
}

/** A piece's place in its mesh. `height` is that of its origin, in 16.16. */
interface PiecePlace {
  selection: number;
  firstVertex: number;
  height: number;
}

interface Context {
  rules: FillRules;
  findTexture: TextureLookup;
  /** Room to sort any piece's faces in. */
  ranks: Float64Array;
}

/** A piece's faces in the order in which they are drawn, and those that are not. */
function buildFaces(piece: Piece, place: PiecePlace, context: Context): { faces: Face[]; omitted: OmittedFace[] } {
  const faces: Face[] = [];
  const omitted: OmittedFace[] = [];
  const order = drawOrder(piece, place.selection, context.ranks);
  for (let slot = 0; slot < order.length; slot++) {
    const index = order[slot];
    const primitive = piece.primitives[index];
    const reason = slot === 0 && place.selection !== -1 ? 'selection' : flawOf(primitive, piece, place, context.rules);
    if (reason) omitted.push({ index, reason });
    else faces.push(buildFace(piece, index, place.firstVertex, context));
  }
  return { faces, omitted };
}

/** The selection face trades places with the first. The rest are sorted by height; slot 0 never is, even if drawn. */
function drawOrder({ primitives, vertices }: Piece, selection: number, room: Float64Array): number[] {
  const count = primitives.length;
  const swapped = selection > 0 && selection < count ? selection : 0;
  // Height and slot share one number, so that a plain numeric sort keeps ties in order.
  const ranks = room.subarray(0, count).fill(0);
  for (let slot = 1; slot < count; slot++) {
    const { corners } = primitives[slot === swapped ? 0 : slot];
    ranks[slot] = (meanHeight(corners, vertices) + 2 ** 31 + 1) * MOST_SLOTS + slot;
  }
  ranks.sort();
  const order: number[] = [];
  for (let i = 0; i < count; i++) {
    const slot = ranks[i] & (MOST_SLOTS - 1);
    order.push(slot === 0 ? swapped : slot === swapped ? 0 : slot);
  }
  return order;
}

function meanHeight(corners: readonly number[], vertices: Int32Array): number {
  let sum = 0;
  for (let i = 0; i < corners.length; i++) {
    if (corners[i] * 3 < vertices.length) sum = (sum + vertices[corners[i] * 3 + 1]) | 0;
  }
  return corners.length === 0 ? 0 : (sum / corners.length) | 0;
}

export function namesMissingVertex({ corners }: Primitive, { vertices }: Piece): boolean {
  for (let i = 0; i < corners.length; i++) if (corners[i] * 3 >= vertices.length) return true;
  return false;
}

function flawOf(
  primitive: Primitive,
  piece: Piece,
  place: PiecePlace,
  rules: FillRules,
): OmittedFace['reason'] | undefined {
  if (primitive.corners.length === 0) return 'no-corners';
  if (namesMissingVertex(primitive, piece)) return 'bad-vertex';
  return rules.isBasePlate(primitive, piece, place.height) ? 'base-plate' : undefined;
}

function buildFace(piece: Piece, index: number, firstVertex: number, { rules, findTexture }: Context): Face {
  const primitive = piece.primitives[index];
  const texture = primitive.texture ? findTexture(primitive.texture) : undefined;
  const fill = rules.fill(primitive, texture !== undefined);
  // Not `map`, whose arrays change their hidden class once it is optimised, and so slow their readers down.
  const corners = primitive.corners.slice();
  for (let i = 0; i < corners.length; i++) corners[i] += firstVertex;
  return {
    index,
    corners,
    overrun: primitive.overrun && overrunOf(primitive.overrun, piece, firstVertex),
    fill,
    color: fill === 'missing-texture' ? MISSING_TEXTURE_COLOR : primitive.color,
    textureName: primitive.texture,
    texture: fill === 'texture' ? texture : undefined,
  };
}

function overrunOf(words: readonly number[], { vertices }: Piece, firstVertex: number): number[] {
  return words.filter((word) => word * 3 < vertices.length).map((word) => firstVertex + word);
}

/** Points out of the model, and is not of unit length. Newell's sum suits faces that are bent or repeat a corner. */
export function outwardNormal(vertices: Int32Array, corners: readonly number[]): Vector {
  let x = 0;
  let y = 0;
  let z = 0;
  for (let i = 0; i < corners.length; i++) {
    const p = corners[i] * 3;
    const q = corners[(i + 1) % corners.length] * 3;
    x += (vertices[p + 1] - vertices[q + 1]) * (vertices[p + 2] + vertices[q + 2]);
    y += (vertices[p + 2] - vertices[q + 2]) * (vertices[p] + vertices[q]);
    z += (vertices[p] - vertices[q]) * (vertices[p + 1] + vertices[q + 1]);
  }
  return [x, y, z];
}
