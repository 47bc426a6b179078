import type { LoadedSubject } from '../../assets/subject.js';
import type { Finding } from '../../diagnostics/finding.js';
import { findingOf } from '../../diagnostics/finding.js';
import type { RuleName } from '../../diagnostics/rules.js';
import type { Piece, Primitive } from '../../formats/3do.js';
import { TRANSPARENT } from '../../model/colors.js';
import type { FillRules } from '../../model/engines.js';
import type { Face, MeshPiece } from '../../model/mesh.js';

const MOST_CORNERS = 25;
const MOST_VERTICES = 2000;

interface FaceCheck {
  rule: RuleName;
  fails(face: Face, primitive: Primitive, rules: FillRules): boolean;
  /** Of the first face that fails: what it has, and what follows from that. */
  fault(face: Face): [has: string, outcome: string];
}

const FACE_CHECKS: FaceCheck[] = [
  {
    rule: 'undrawn-face',
    fails: ({ fill, textureName }) => fill === 'none' && textureName === undefined,
    fault: () => [
      'has no texture, and its colour flag is clear',
      'The game never draws such a face. Give it a texture or a colour.',
    ],
  },
  {
    rule: 'textured-non-quad',
    fails: ({ textureName }, primitive, rules) => Boolean(textureName) && rules.fill(primitive, true) === 'none',
    fault: ({ textureName, corners, fill }) => [
      `has the texture ${textureName} and ${corners.length} corners`,
      `The game textures only quads, and draws nothing here${fill === 'none' ? '' : ' once the texture is found'}. ` +
        'Make it a quad (a corner may repeat), or give it a colour.',
    ],
  },
  {
    rule: 'ignored-texture',
    fails: ({ fill, textureName }) => fill === 'color' && Boolean(textureName),
    fault: ({ textureName, color }) => [
      `has the texture ${textureName}, but also its colour flag set`,
      `The game fills it with colour ${color}. Clear the flag to show the texture.`,
    ],
  },
  {
    rule: 'buffer-overrun',
    fails: ({ corners }) => corners.length > MOST_CORNERS,
    fault: ({ corners }) => [
      `has ${corners.length} corners`,
      `The game has room for ${MOST_CORNERS}, and overwrites its memory with the rest. Split the face.`,
    ],
  },
];

const HOLE_CHECK: FaceCheck = {
  rule: 'transparent-color',
  fails: ({ fill, color }) => fill === 'color' && color === TRANSPARENT,
  fault: () => [
    `has colour ${TRANSPARENT}`,
    'The game takes that index for transparent, so the ground shows through the model. Choose another dark red.',
  ],
};

/** One and two corners are how models mark a point for a script, such as a muzzle. They paint nothing. */
export const isPolygon = ({ corners }: Pick<Face, 'corners'>): boolean => corners.length >= 3;

/** Each fault once a piece, at the first face that has it. */
export function faceFindings({ model, mesh, files, projectile }: LoadedSubject, rules: FillRules): Finding[] {
  // A projectile goes straight to the screen, where index 1 is a colour like any other.
  const checks = projectile ? FACE_CHECKS : [...FACE_CHECKS, HOLE_CHECK];
  return mesh.pieces.flatMap((piece, at) => {
    const stored = model.pieces[at];
    const faces = piece.faces.filter(isPolygon).sort((a, b) => a.index - b.index);
    const findings = checks.flatMap(({ rule, fails, fault }) => {
      const failing = faces.filter((face) => fails(face, stored.primitives[face.index], rules));
      return failing.length === 0 ? [] : facesFinding(rule, files.model, piece, failing, fault(failing[0]));
    });
    return [...findings, ...cornerless(piece, files.model), ...crowded(stored, files.model)];
  });
}

function facesFinding(
  rule: RuleName,
  file: string,
  { name }: MeshPiece,
  [{ index }, ...others]: readonly { index: number }[],
  [has, outcome]: [string, string],
): Finding {
  const more = others.length === 0 ? '' : ` (${others.length + 1} faces have this fault)`;
  return findingOf(rule, file, `face ${index} ${has}${more}. ${outcome}`, { piece: name, face: index });
}

function cornerless(piece: MeshPiece, file: string): Finding[] {
  const faces = piece.omitted.filter(({ reason }) => reason === 'no-corners').sort((a, b) => a.index - b.index);
  const outcome = 'The game divides by that count as it loads the model, and can crash. Remove the face.';
  return faces.length === 0 ? [] : [facesFinding('cornerless-face', file, piece, faces, ['has no corners', outcome])];
}

function crowded({ name, vertices }: Piece, file: string): Finding[] {
  const count = vertices.length / 3;
  if (count <= MOST_VERTICES) return [];
  const outcome = `The game has room for ${MOST_VERTICES}, and overwrites its memory with the rest. Split the piece.`;
  return [findingOf('buffer-overrun', file, `it has ${count} vertices. ${outcome}`, { piece: name })];
}

export function siblingFindings({ model, files }: LoadedSubject): Finding[] {
  const problem =
    `it lies beside the root ${model.root.name}, not under it. ` +
    'The game draws it, but never turns or moves it with the unit. Make it a child of the root.';
  return model.rootSiblings.map(({ name }) => findingOf('root-sibling', files.model, problem, { piece: name }));
}
