import type { Model, Piece, Primitive } from '../formats/3do.js';
import { type Engine, FILL_RULES, type Fill, type FillRules } from './engines.js';
import type { Texture, TextureLookup } from './texture.js';

export const MISSING_TEXTURE_COLOR = 0xd1;

export type Vector = readonly [x: number, y: number, z: number];

/** A model as the game holds it once loaded: half-turned, its faces sorted and their textures found. */
export interface Mesh {
  /** In the order of `Model.pieces`, so a parent comes before its children. */
  pieces: readonly MeshPiece[];
  /** x, y, z of every vertex of every piece, in 16.16. In this model space the nose points to +Z. */
  vertices: Int32Array;
  transparentTexel: number | undefined;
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
  /** The primitives that take part in no pass. */
  omitted: readonly OmittedFace[];
}

export interface Face {
  /** The primitive's position in the file. */
  index: number;
  /** Vertex numbers in the whole mesh. */
  corners: readonly number[];
  /** The three vertices that give the face's normal; undefined where the game takes it as straight up. */
  normalCorners: Vector | undefined;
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

export function buildMesh(model: Model, findTexture: TextureLookup, engine: Engine): Mesh {
  const rules = FILL_RULES[engine];
  const vertices = new Int32Array(model.totalVertices * 3);
  const pieces: MeshPiece[] = [];
  let firstVertex = 0;

  function add(piece: Piece, parent: number, attached: boolean, parentHeight: number): void {
    const { x, y, z } = piece.offset;
    const vertexCount = piece.vertices.length / 3;
    const selection = piece === model.root || rules.selectsOnChildren ? piece.selection : -1;
    const faces: Face[] = [];
    const omitted: OmittedFace[] = [];
    drawOrder(piece, selection).forEach((index, slot) => {
      const primitive = piece.primitives[index];
      const reason = slot === 0 && selection !== -1 ? 'selection' : flawOf(primitive, piece, parentHeight + y, rules);
      if (reason) omitted.push({ index, reason });
      else faces.push(buildFace(primitive, index, { firstVertex, vertexCount }, findTexture, rules));
    });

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
  return { pieces, vertices, transparentTexel: rules.transparentTexel };
}

function copyHalfTurned(from: Int32Array, to: Int32Array, start: number): void {
  for (let at = 0; at < from.length; at += 3) {
    to[start + at] = -from[at];
    to[start + at + 1] = from[at + 1];
    to[start + at + 2] = -from[at + 2];
  }
}

/** The selection face trades places with the first. The rest are sorted by height; slot 0 never is, even if drawn. */
function drawOrder({ primitives, vertices }: Piece, selection: number): number[] {
  const order = primitives.map((_, index) => index);
  if (selection > 0 && selection < order.length) [order[0], order[selection]] = [selection, 0];
  const heights = primitives.map(({ corners }) => meanHeight(corners, vertices));
  return order.slice(0, 1).concat(order.slice(1).sort((a, b) => heights[a] - heights[b]));
}

function meanHeight(corners: readonly number[], vertices: Int32Array): number {
  let sum = 0;
  for (const corner of corners) if (corner * 3 < vertices.length) sum = (sum + vertices[corner * 3 + 1]) | 0;
  return corners.length === 0 ? 0 : (sum / corners.length) | 0;
}

function flawOf(
  primitive: Primitive,
  piece: Piece,
  height: number,
  rules: FillRules,
): OmittedFace['reason'] | undefined {
  if (primitive.corners.length === 0) return 'no-corners';
  if (primitive.corners.some((corner) => corner * 3 >= piece.vertices.length)) return 'bad-vertex';
  return rules.isBasePlate(primitive, piece, height) ? 'base-plate' : undefined;
}

type VertexRange = Pick<MeshPiece, 'firstVertex' | 'vertexCount'>;

function buildFace(
  primitive: Primitive,
  index: number,
  range: VertexRange,
  find: TextureLookup,
  rules: FillRules,
): Face {
  const texture = primitive.texture ? find(primitive.texture) : undefined;
  const fill = rules.fill(primitive, texture !== undefined);
  // Not `map`, whose arrays change their hidden class once it is optimised, and so slow the scan converter down.
  const corners = primitive.corners.slice();
  for (let i = 0; i < corners.length; i++) corners[i] += range.firstVertex;
  return {
    index,
    corners,
    normalCorners: normalCornersOf(primitive, range),
    fill,
    color: fill === 'missing-texture' ? MISSING_TEXTURE_COLOR : primitive.color,
    textureName: primitive.texture,
    texture: fill === 'texture' ? texture : undefined,
  };
}

function normalCornersOf(
  { corners, overrun }: Primitive,
  { firstVertex, vertexCount }: VertexRange,
): Vector | undefined {
  const words = overrun ? corners.concat(overrun) : corners;
  const a = words[0];
  const b = words[1];
  const c = words[2];
  if (words.length < 3 || a === b || b === c || a === c || Math.max(b, c) >= vertexCount) return undefined;
  return [firstVertex + a, firstVertex + b, firstVertex + c];
}
