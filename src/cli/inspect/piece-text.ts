import { indexText } from '../../diagnostics/words.js';
import type { FaceDescription, PieceDescription } from '../../inspect/subject.js';
import { section, table } from './layout.js';

/** Each fill rule in words, in the order in which a piece's faces are summed up. */
const FILL_WORDS: Record<FaceDescription['fill'], string> = {
  texture: 'textured',
  color: 'coloured',
  'missing-texture': 'amber (texture not found)',
  none: 'not drawn',
  'bad-vertex': 'left out (bad vertex index)',
  'no-corners': 'left out (no corners)',
  'base-plate': 'left out (base plate)',
  selection: 'hidden (selection)',
};

export const pieceName = (name: string, index: number): string => name || `(piece ${index})`;

/** Each piece under its parent, with the lines that join them. */
function branches(piece: PieceDescription, joint = '', stem = ''): { label: string; piece: PieceDescription }[] {
  const children = piece.children.flatMap((child, at) =>
    at < piece.children.length - 1
      ? branches(child, `${stem}├─ `, `${stem}│  `)
      : branches(child, `${stem}└─ `, `${stem}   `),
  );
  return [{ label: joint + pieceName(piece.name, piece.index), piece }, ...children];
}

export function treeLines(roots: readonly PieceDescription[]): string[] {
  const rows = roots
    .flatMap((root) => branches(root))
    .map(({ label, piece }) => {
      const { x, y, z } = piece.offset;
      const offset = [x, y, z].map((value) => Number((value / 65536).toFixed(2))).join(', ');
      return [label, offset, `${piece.vertexCount}`, `${piece.primitiveCount}`, summaryOf(piece)];
    });
  return table([['piece', 'offset in pixels', 'vertices', 'primitives', 'fill'], ...rows]);
}

/** A point or a line paints nothing, whatever its fill rule. */
const isMark = ({ fill, corners }: FaceDescription): boolean =>
  fill !== 'selection' && (corners.length === 1 || corners.length === 2);

function summaryOf({ faces, hiddenFace }: PieceDescription): string {
  const marks = faces.filter(isMark).length;
  const parts = Object.entries(FILL_WORDS).map(([fill, words]) => {
    const count = faces.filter((face) => face.fill === fill && !isMark(face)).length;
    return count > 0 && `${fill === 'selection' ? `face ${hiddenFace}` : count} ${words}`;
  });
  return [...parts, marks > 0 && `${marks} ${marks === 1 ? 'point or line' : 'points or lines'}`]
    .filter(Boolean)
    .join(', ');
}

export function faceSections(roots: readonly PieceDescription[]): string[] {
  const pieces = roots.flatMap((root) => branches(root)).filter(({ piece }) => piece.faces.length > 0);
  return pieces.map(({ piece: { name, index, faces } }) => {
    const rows = faces.map((face) => [
      `${face.index}`,
      FILL_WORDS[face.fill],
      face.texture === '' ? '""' : (face.texture ?? ''),
      face.color === null ? '' : indexText(face.color),
      face.corners.join(' '),
    ]);
    return section(
      `Faces of ${pieceName(name, index)}`,
      table([['face', 'fill', 'texture', 'colour', 'corners'], ...rows]),
    );
  });
}
