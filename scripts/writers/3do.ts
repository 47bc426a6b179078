import { type Piece, write3do as writeModel } from '../../src/formats/3do.js';

export type Triple = readonly [number, number, number];

export interface FaceSpec {
  corners: readonly number[];
  texture?: string;
  color?: number;
  /** The flag word. By default 1 for a face with a colour and no texture, else 0. */
  flags?: number;
}

/** Coordinates are in pixels, as in the file: Y is up and the nose points to −Z. */
export interface PieceSpec {
  name: string;
  offset?: Triple;
  vertices?: readonly Triple[];
  faces?: readonly FaceSpec[];
  selection?: number;
  children?: readonly PieceSpec[];
}

const fixed = (pixels: number): number => Math.round(pixels * 65536);

/** Writes a 3DO file. Pieces after the first become siblings of the root. */
export function write3do(...roots: PieceSpec[]): Uint8Array {
  const [root, ...rootSiblings] = roots.map(pieceOf);
  const written = writeModel({ root, rootSiblings });
  const bytes = Buffer.from(written.buffer);
  addJunk(bytes, 0, roots);
  return bytes;
}

function pieceOf({
  name,
  offset = [0, 0, 0],
  vertices = [],
  faces = [],
  selection = -1,
  children = [],
}: PieceSpec): Piece {
  const [x, y, z] = offset.map(fixed);
  const primitives = faces.map(({ corners, texture, color, flags }) => ({
    corners: [...corners],
    texture,
    color: color ?? 0,
    colored: flags === undefined ? color !== undefined && texture === undefined : (flags & 1) === 1,
  }));
  return {
    name,
    offset: { x, y, z },
    vertices: Int32Array.from(vertices.flat(), fixed),
    primitives,
    selection,
    children: children.map(pieceOf),
  };
}

/** A model has only bit 0 of a flag word, but some specs put junk in the rest, as Cavedog's files do. */
function addJunk(bytes: Buffer, first: number, siblings: readonly PieceSpec[]): void {
  let at = first;
  for (const { faces = [], children = [] } of siblings) {
    faces.forEach(({ flags }, i) => {
      if (flags) bytes.writeInt32LE(flags | 0, bytes.readInt32LE(at + 40) + i * 32 + 28);
    });
    addJunk(bytes, bytes.readInt32LE(at + 48), children);
    at = bytes.readInt32LE(at + 44);
  }
}
