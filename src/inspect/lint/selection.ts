import type { LoadedSubject } from '../../assets/subject.js';
import type { Finding } from '../../diagnostics/finding.js';
import { findingOf } from '../../diagnostics/finding.js';
import type { Piece, Primitive } from '../../formats/3do.js';
import type { FillRules } from '../../model/engines.js';
import { outwardNormal } from '../../model/mesh.js';
import { isPolygon } from './faces.js';

/** In pixels: how far a ground plate may be from level, and how far above the ground. */
const PLATE_SLACK = 1;

/** Selection indices that take away a face of the model itself, where a ground plate is what they are for. */
export function selectionFindings({ model, mesh, files }: LoadedSubject, rules: FillRules): Finding[] {
  return model.pieces.flatMap((piece, at) => {
    const face = piece.selection;
    const isHidden = mesh.pieces[at].omitted.some(({ index, reason }) => reason === 'selection' && index === face);
    if (!isHidden || !wouldShow(piece.primitives[face], piece, rules)) return [];
    if (piece === model.root && isGroundPlate(piece.primitives[face], piece)) return [];
    const advice = piece === model.root ? 'Point it at a ground plate, or set it to -1.' : 'Set the index to -1.';
    const problem = `the selection index hides face ${face}, which is a part of the model's surface. The game never draws it. ${advice}`;
    return findingOf('selection-hides-face', files.model, problem, { piece: piece.name, face });
  });
}

/** The game looks down two pixels for each one forward, so some heading shows any face but those that look steeply down. */
function wouldShow(primitive: Primitive, piece: Piece, rules: FillRules): boolean {
  if (!isPolygon(primitive) || rules.fill(primitive, Boolean(primitive.texture)) === 'none') return false;
  const [x, y, z] = outwardNormal(piece.vertices, primitive.corners);
  return 2 * y + Math.hypot(x, z) > 0;
}

/** A level face on the ground. One that is all that the root holds, with the model beneath it in the tree, may float. */
function isGroundPlate(primitive: Primitive, piece: Piece): boolean {
  const heights = primitive.corners.map((corner) => piece.vertices[corner * 3 + 1] / 65536);
  const top = Math.max(...heights);
  if (top - Math.min(...heights) > PLATE_SLACK) return false;
  return top + piece.offset.y / 65536 <= PLATE_SLACK || (piece.primitives.length === 1 && piece.children.length > 0);
}
