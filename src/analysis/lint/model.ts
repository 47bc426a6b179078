// What is wrong with a model's faces and pieces as they are stored.

import type { ModelSubject } from '../../assets/subject.js';
import type { Finding } from '../../diagnostics/finding.js';
import type { RuleName, Severity } from '../../diagnostics/rules.js';
import { counted, someOf } from '../../diagnostics/words.js';
import type { Piece, Primitive } from '../../formats/3do.js';
import { TRANSPARENT } from '../../model/colors.js';
import type { FillRules } from '../../model/engines.js';
import { type Face, type MeshPiece, outwardNormal } from '../../model/mesh.js';
import { lintFinding } from './rules.js';

const MOST_CORNERS = 25;
/** What the game has room for in a piece. */
export const MOST_VERTICES = 2000;

interface FaceCheck {
  rule: RuleName;
  fails(face: Face, primitive: Primitive, rules: FillRules): boolean;
  /** Of the first face that fails: what it has, and what follows from that. */
  fault(face: Face): [has: string, outcome: string];
}

const isHole = ({ fill, color }: Face): boolean => fill === 'color' && color === TRANSPARENT;

const FACE_CHECKS: FaceCheck[] = [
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
  {
    rule: 'transparent-color',
    fails: isHole,
    fault: () => [
      `has colour ${TRANSPARENT}`,
      'The game takes that index for transparent, so the ground shows through the model. Choose another dark red.',
    ],
  },
];

/** One and two corners are how models mark a point for a script, such as a muzzle. They paint nothing. */
export const isPolygon = ({ corners }: Pick<Face, 'corners'>): boolean => corners.length >= 3;

/** Each fault once a piece, at the first face that has it. */
export function faceFindings({ model, mesh, file, projectile }: ModelSubject, rules: FillRules): Finding[] {
  // A projectile goes straight to the screen, where index 1 is a colour like any other.
  const clear = projectile ? [] : mesh.pieces.filter(isClear);
  const ofPieces = mesh.pieces.flatMap((piece, at) => {
    const isExcused = projectile || clear.includes(piece);
    const checks = FACE_CHECKS.filter(({ rule }) => !(isExcused && rule === 'transparent-color'));
    const stored = model.pieces[at];
    const faces = piece.faces.filter(isPolygon);
    const findings = checks.flatMap(({ rule, fails, fault }) => {
      const failing = faces.filter((face) => fails(face, stored.primitives[face.index], rules));
      if (failing.length === 0) return [];
      const [has, outcome] = fault(failing.sort((a, b) => a.index - b.index)[0]);
      const isUnseen =
        rule === 'textured-non-quad' && !failing.some(({ index }) => canFaceViewer(stored.primitives[index], stored));
      const unseen = 'The game textures only quads, but this one looks down or has no area, and would hardly show.';
      const problem = facesText(failing, has, isUnseen ? unseen : outcome);
      return faceFinding(rule, file, piece.name, failing[0].index, problem, isUnseen ? 'note' : undefined);
    });
    return [...findings, ...cornerless(piece, file), ...crowded(stored, file)];
  });
  return [...ofPieces, ...undrawnNote(mesh.pieces, file), ...clearNote(clear, file)];
}

/** Authors leave faces bare to save drawing those that never show, so a model gets one note for them all. */
function undrawnNote(pieces: readonly MeshPiece[], file: string): Finding[] {
  const isBare = (face: Face): boolean => isPolygon(face) && face.fill === 'none' && face.textureName === undefined;
  const owners = pieces.filter(({ faces }) => faces.some(isBare));
  if (owners.length === 0) return [];
  const count = owners.reduce((sum, { faces }) => sum + faces.filter(isBare).length, 0);
  const face = owners[0].faces.filter(isBare).reduce((first, { index }) => Math.min(first, index), Infinity);
  const problem =
    `${counted(count, 'face')} in ${namesOf(owners)} ${count === 1 ? 'has' : 'have'} no texture and no colour flag. ` +
    'The game never draws such a face, which is usually meant.';
  return [{ ...lintFinding('undrawn-face', file, problem), piece: owners[0].name, face }];
}

/** Whether all that a piece draws is in the transparent colour. */
function isClear({ faces }: MeshPiece): boolean {
  const isDrawn = (face: Face): boolean => isPolygon(face) && face.fill !== 'none';
  return faces.some(isDrawn) && faces.every((face) => !isDrawn(face) || isHole(face));
}

function clearNote(pieces: readonly MeshPiece[], file: string): Finding[] {
  if (pieces.length === 0) return [];
  const problem =
    `all of ${namesOf(pieces)} has colour ${TRANSPARENT}. ` +
    'The game takes that index for transparent, which for a whole piece is usually meant.';
  return [{ ...lintFinding('transparent-color', file, problem, { severity: 'note' }), piece: pieces[0].name }];
}

const namesOf = (pieces: readonly MeshPiece[]): string =>
  `${pieces.length === 1 ? 'piece' : 'pieces'} ${someOf(pieces.map(({ name }) => name))}`;

/** It is printed with its like in the model's other pieces. */
function faceFinding(
  rule: RuleName,
  file: string,
  piece: string,
  face: number,
  problem: string,
  severity?: Severity,
): Finding {
  const series = { key: file, noun: 'piece', item: `${piece} (face ${face})` };
  return lintFinding(rule, file, problem, { piece, face, series, ...(severity && { severity }) });
}

/** Of the first of some faces. */
function facesText([{ index }, ...others]: readonly { index: number }[], has: string, outcome: string): string {
  return `face ${index} ${has}${others.length === 0 ? '' : ` (${others.length + 1} faces have this fault)`}. ${outcome}`;
}

function cornerless(piece: MeshPiece, file: string): Finding[] {
  const faces = piece.omitted.filter(({ reason }) => reason === 'no-corners').sort((a, b) => a.index - b.index);
  const outcome = 'The game divides by that count as it loads the model, and can crash. Remove the face.';
  if (faces.length === 0) return [];
  return [
    faceFinding('cornerless-face', file, piece.name, faces[0].index, facesText(faces, 'has no corners', outcome)),
  ];
}

function crowded({ name, vertices }: Piece, file: string): Finding[] {
  const count = vertices.length / 3;
  if (count <= MOST_VERTICES) return [];
  const outcome = `The game has room for ${MOST_VERTICES}, and overwrites its memory with the rest. Split the piece.`;
  return [lintFinding('buffer-overrun', file, `it has ${count} vertices. ${outcome}`, { piece: name })];
}

export function siblingFindings({ model, file }: ModelSubject): Finding[] {
  const problem =
    `it lies beside the root ${model.root.name}, not under it. ` +
    'The game draws it, but never turns or moves it with the unit. Make it a child of the root.';
  return model.rootSiblings.map(({ name }) => lintFinding('root-sibling', file, problem, { piece: name }));
}

/** In pixels: how far a ground plate may be from level, and how far above the ground. */
const PLATE_SLACK = 1;

/** Selection indices that take away a face of the model itself, where a ground plate is what they are for. */
export function selectionFindings({ model, mesh, file }: ModelSubject, rules: FillRules): Finding[] {
  return model.pieces.flatMap((piece, at) => {
    const face = piece.selection;
    const isHidden = mesh.pieces[at].omitted.some(({ index, reason }) => reason === 'selection' && index === face);
    if (!isHidden || !wouldShow(piece.primitives[face], piece, rules)) return [];
    if (piece === model.root && isGroundPlate(piece.primitives[face], piece)) return [];
    const advice = piece === model.root ? 'Point it at a ground plate, or set it to -1.' : 'Set the index to -1.';
    const problem = `the selection index hides face ${face}, which is a part of the model's surface. The game never draws it. ${advice}`;
    return faceFinding('selection-hides-face', file, piece.name, face, problem);
  });
}

const wouldShow = (primitive: Primitive, piece: Piece, rules: FillRules): boolean =>
  rules.fill(primitive, Boolean(primitive.texture)) !== 'none' && canFaceViewer(primitive, piece);

/** A tenth of a square pixel, as the length of `outwardNormal`, which is twice the area in 16.16 squared. */
const LEAST_NORMAL = 0.2 * 65536 ** 2;

/** The game looks down two pixels for each one forward, so some heading shows any face but those that look steeply down. */
function canFaceViewer({ corners }: Primitive, piece: Piece): boolean {
  const [x, y, z] = outwardNormal(piece.vertices, corners);
  return Math.hypot(x, y, z) >= LEAST_NORMAL && 2 * y + Math.hypot(x, z) > 0;
}

/** A level face on the ground. One that is all that the root holds, with the model beneath it in the tree, may float. */
function isGroundPlate(primitive: Primitive, piece: Piece): boolean {
  const heights = primitive.corners.map((corner) => piece.vertices[corner * 3 + 1] / 65536);
  const top = Math.max(...heights);
  if (top - Math.min(...heights) > PLATE_SLACK) return false;
  return top + piece.offset.y / 65536 <= PLATE_SLACK || (piece.primitives.length === 1 && piece.children.length > 0);
}
