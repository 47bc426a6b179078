import type { LoadedSubject } from '../../assets/subject.js';
import { attempt, TaRasterError } from '../../diagnostics/error.js';
import { type Finding, findingOf } from '../../diagnostics/finding.js';
import { LIMITS } from '../../diagnostics/limits.js';
import type { RuleName } from '../../diagnostics/rules.js';
import { counted, grouped, someOf } from '../../diagnostics/words.js';
import type { Piece, Primitive } from '../../formats/3do.js';
import { groundKey } from '../../game/draw-call.js';
import { TRANSPARENT } from '../../model/colors.js';
import type { FillRules } from '../../model/engines.js';
import { type Face, type MeshPiece, outwardNormal } from '../../model/mesh.js';
import { type Pose, type PosedMesh, poseMesh, visiblePieces } from '../../model/pose.js';
import { imageBox, posedVertices, project } from '../../raster/draw.js';
import { BYTE_KEYS } from '../../raster/image.js';
import { scope } from '../../raster/memory.js';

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

const isHole = ({ fill, color }: Face): boolean => fill === 'color' && color === TRANSPARENT;

const HOLE_CHECK: FaceCheck = {
  rule: 'transparent-color',
  fails: isHole,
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
  const clear = projectile ? [] : mesh.pieces.filter(isClear);
  const ofPieces = mesh.pieces.flatMap((piece, at) => {
    const checks = projectile || clear.includes(piece) ? FACE_CHECKS : [...FACE_CHECKS, HOLE_CHECK];
    const stored = model.pieces[at];
    const faces = piece.faces.filter(isPolygon).sort((a, b) => a.index - b.index);
    const findings = checks.flatMap(({ rule, fails, fault }) => {
      const failing = faces.filter((face) => fails(face, stored.primitives[face.index], rules));
      return failing.length === 0 ? [] : facesFinding(rule, files.model, piece, failing, fault(failing[0]));
    });
    return [...findings, ...cornerless(piece, files.model), ...crowded(stored, files.model)];
  });
  return [...ofPieces, ...undrawnNote(mesh.pieces, files.model), ...clearNote(clear, files.model)];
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
  return [{ ...findingOf('undrawn-face', file, problem), piece: owners[0].name, face }];
}

/** Whether all that a piece draws is in the transparent colour. */
function isClear({ faces }: MeshPiece): boolean {
  const drawn = faces.filter((face) => isPolygon(face) && face.fill !== 'none');
  return drawn.length > 0 && drawn.every(isHole);
}

function clearNote(pieces: readonly MeshPiece[], file: string): Finding[] {
  if (pieces.length === 0) return [];
  const problem =
    `all of ${namesOf(pieces)} has colour ${TRANSPARENT}. ` +
    'The game takes that index for transparent, which for a whole piece is usually meant.';
  return [{ ...findingOf('transparent-color', file, problem, { severity: 'note' }), piece: pieces[0].name }];
}

const namesOf = (pieces: readonly MeshPiece[]): string =>
  `${pieces.length === 1 ? 'piece' : 'pieces'} ${someOf(pieces.map(({ name }) => name))}`;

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

const SCRATCH_SIDE = 600;
const FACING_THE_VIEWER = 0x8000;
const EIGHT_HEADINGS = Array.from({ length: 8 }, (_, eighth) => eighth * 0x2000);

/** What is too large for the image in which the game draws a unit or feature. A projectile has no such image. */
export function sizeFindings(subject: LoadedSubject, pose: Pose, isPatched: () => boolean): Finding[] {
  return subject.projectile ? [] : [...scratchFindings(subject, pose, isPatched), ...wrapFindings(subject, pose)];
}

const posed = ({ mesh }: LoadedSubject, pose: Pose, heading: number): PosedMesh =>
  poseMesh(mesh, pose, { heading, pitch: 0, bank: 0 });

function scratchFindings(subject: LoadedSubject, pose: Pose, isPatched: () => boolean): Finding[] {
  const { name, traits, files } = subject;
  const scale = traits.structure ? 2 : 1;
  const imageAt = (heading: number): { heading: number; width: number; height: number } => {
    const drawable = { ...posed(subject, pose, heading), name, file: files.model, team: 0 };
    const box = scope(() => imageBox(project(drawable, { kind: 'plain', groundKey: 0 }), visiblePieces));
    return { heading, width: box.width * scale, height: box.height * scale };
  };
  const buffer = `the game's buffer of ${SCRATCH_SIDE}×${SCRATCH_SIDE}`;
  const tell = (fault: string, heading: number, isSure: boolean): Finding[] => {
    const { piece, reach } = farthestPiece(subject, pose, heading);
    const setting = isPatched()
      ? "The mod's scripts need the patched game, which has a setting for that buffer: check that it is large enough."
      : 'Make the piece smaller or bring it closer. The patched game has a setting for that buffer.';
    const problem = `it reaches ${grouped(reach)} pixels from the origin, and ${fault} ${setting}`;
    return [
      findingOf('buffer-overrun', files.model, problem, {
        piece,
        severity: isSure && !isPatched() ? 'error' : 'warning',
      }),
    ];
  };
  const overrun = `That overruns ${buffer}, and can crash it.`;
  const images = attempt(() => (traits.structure ? [FACING_THE_VIEWER] : EIGHT_HEADINGS).map(imageAt));
  if (images instanceof TaRasterError)
    return tell(`the model is over ${LIMITS.extent.most} pixels across. ${overrun}`, FACING_THE_VIEWER, true);

  const tooLarge = images.find(({ width, height }) => width * height > SCRATCH_SIDE ** 2);
  const worst = tooLarge ?? images.find(({ width, height }) => Math.max(width, height) > SCRATCH_SIDE);
  if (!worst) return [];
  const image = traits.structure ? 'the image, doubled for anti-aliasing, is' : 'at some headings the image is';
  const outcome = tooLarge ? overrun : `A side is past ${buffer}, though the area fits, so it may be misdrawn.`;
  return tell(`${image} ${worst.width}×${worst.height} pixels. ${outcome}`, worst.heading, tooLarge !== undefined);
}

/** The visible piece that stretches the image most, and how far it does on the screen. */
function farthestPiece(subject: LoadedSubject, pose: Pose, heading: number): { piece?: string; reach: number } {
  const vertices = posedVertices(posed(subject, pose, heading));
  let farthest: ReturnType<typeof farthestPiece> = { reach: 0 };
  for (const state of pose.filter(visiblePieces)) {
    const { name: piece, firstVertex, vertexCount } = subject.mesh.pieces[state.piece];
    for (let at = firstVertex * 3; at < (firstVertex + vertexCount) * 3; at += 3) {
      const [x, y, z] = [vertices[at] >> 16, vertices[at + 1] >> 16, vertices[at + 2] >> 16];
      const reach = Math.max(Math.abs(x), Math.abs(z + (y >> 1)));
      if (reach > farthest.reach) farthest = { piece, reach };
    }
  }
  return farthest;
}

interface Extreme {
  height: number;
  piece: string;
  face: number;
}

/** The game keeps a byte of height for each pixel. A structure is anti-aliased in an image that has them regardless. */
function wrapFindings(subject: LoadedSubject, pose: Pose): Finding[] {
  const { keyPlane, structure, digger } = subject.traits;
  if (!keyPlane && !structure) return [];
  const [lowest, highest] = extremesOf(subject, pose);
  const [bottom, top] = [-groundKey(digger), BYTE_KEYS - groundKey(digger)];
  const limits =
    `${keyPlane ? 'The' : 'With anti-aliasing on, the'} game's height key holds ${bottom} to ${top}` +
    `${digger ? ' for a Digger' : ''}, and wraps`;
  const tell = ({ height, piece, face }: Extreme, outcome: string): Finding =>
    findingOf('key-wrap', subject.files.model, `face ${face} reaches height ${height}. ${limits}: ${outcome}`, {
      piece,
      face,
    });
  return [
    highest.height > top ? tell(highest, 'what is higher is drawn behind the rest. Lower it.') : [],
    lowest.height < bottom ? tell(lowest, 'what is lower is drawn over the rest. Raise it, or hide it.') : [],
  ].flat();
}

function extremesOf(subject: LoadedSubject, pose: Pose): [lowest: Extreme, highest: Extreme] {
  const vertices = posedVertices(posed(subject, pose, FACING_THE_VIEWER));
  let lowest: Extreme = { height: 0, piece: '', face: 0 };
  let highest = lowest;
  for (const state of pose.filter(visiblePieces)) {
    const { name: piece, faces } = subject.mesh.pieces[state.piece];
    for (const { index: face, corners } of faces.filter((each) => each.fill !== 'none' && isPolygon(each))) {
      for (const corner of corners) {
        const height = vertices[corner * 3 + 1] >> 16;
        if (height < lowest.height) lowest = { height, piece, face };
        if (height > highest.height) highest = { height, piece, face };
      }
    }
  }
  return [lowest, highest];
}
