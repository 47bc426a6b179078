import type { LoadedSubject } from '../assets/subject.js';
import type { Piece } from '../formats/3do.js';
import type { Fill } from '../model/engines.js';
import type { Face, MeshPiece, OmittedFace } from '../model/mesh.js';

export interface PieceDescription {
  name: string;
  /** Its position in the file's order of pieces, since names can repeat. */
  index: number;
  /** From the parent's origin, in 16.16, as in the file. */
  offset: Piece['offset'];
  vertexCount: number;
  primitiveCount: number;
  /** The selection index as stored; −1 is none. */
  selection: number;
  /** The face that the selection index hides, by the engine's rules. */
  hiddenFace: number | null;
  /** Every primitive, in the file's order. */
  faces: FaceDescription[];
  /** The faces that take part in drawing, in the order in which they are drawn. */
  drawOrder: number[];
  children: PieceDescription[];
}

export interface FaceDescription {
  index: number;
  /** Indices into the piece's vertices. */
  corners: number[];
  /** The fill rule that applies, or why the face is left out altogether. */
  fill: Fill | OmittedFace['reason'];
  /** The name in the model, whether or not it is drawn. */
  texture: string | null;
  /** The palette index of a flat fill. */
  color: number | null;
}

/** The root, then its siblings, each with its descendants. */
export function describePieces({ model, mesh }: LoadedSubject): PieceDescription[] {
  const pieces = model.pieces.map((piece, index) => describePiece(piece, mesh.pieces[index], index));
  const roots: PieceDescription[] = [];
  for (const piece of pieces) (pieces[mesh.pieces[piece.index].parent]?.children ?? roots).push(piece);
  return roots;
}

function describePiece(piece: Piece, { faces, omitted, vertexCount }: MeshPiece, index: number): PieceDescription {
  const { name, offset, primitives, selection } = piece;
  const describe = (face: Face | OmittedFace): FaceDescription => ({
    index: face.index,
    corners: primitives[face.index].corners,
    fill: 'fill' in face ? face.fill : face.reason,
    texture: primitives[face.index].texture ?? null,
    color: 'fill' in face && (face.fill === 'color' || face.fill === 'missing-texture') ? face.color : null,
  });
  return {
    name,
    index,
    offset,
    vertexCount,
    primitiveCount: primitives.length,
    selection,
    hiddenFace: omitted.find(({ reason }) => reason === 'selection')?.index ?? null,
    faces: [...faces, ...omitted].map(describe).sort((a, b) => a.index - b.index),
    drawOrder: faces.map((face) => face.index),
    children: [],
  };
}
