import type { Model, Piece } from '../formats/3do.js';
import { type Engine, FILL_RULES } from './engines.js';
import { buildFaces, type Face, type OmittedFace } from './faces.js';
import type { Texture, TextureLookup } from './texture.js';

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

export function buildMesh(model: Model, findTexture: TextureLookup, engine: Engine): Mesh {
  const rules = FILL_RULES[engine];
  const vertices = new Int32Array(model.totalVertices * 3);
  const pieces: MeshPiece[] = [];
  const context = { rules, findTexture: remembering(findTexture) };
  let firstVertex = 0;

  function add(piece: Piece, parent: number, attached: boolean, parentHeight: number): void {
    const { x, y, z } = piece.offset;
    const vertexCount = piece.vertices.length / 3;
    const selection = piece === model.root || rules.selectsOnChildren ? piece.selection : -1;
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
  return { pieces, vertices, transparentTexel: rules.transparentTexel };
}

/** A model names a few textures many times each. */
function remembering(find: TextureLookup): TextureLookup {
  const found = new Map<string, Texture | undefined>();
  return (name) => {
    if (!found.has(name)) found.set(name, find(name));
    return found.get(name);
  };
}

function copyHalfTurned(from: Int32Array, to: Int32Array, start: number): void {
  for (let at = 0; at < from.length; at += 3) {
    to[start + at] = 0 - from[at];
    to[start + at + 1] = from[at + 1];
    to[start + at + 2] = 0 - from[at + 2];
  }
}
