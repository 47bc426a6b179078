// What is too wide or too high for the game, in the pose in which a subject settles.

import type { ModelSubject } from '../../assets/subject.js';
import { attempt, TaRasterError } from '../../diagnostics/error.js';
import type { Finding } from '../../diagnostics/finding.js';
import { LIMITS } from '../../diagnostics/limits.js';
import { grouped } from '../../diagnostics/words.js';
import { sameBytes } from '../../formats/bytes.js';
import { groundKey } from '../../game/unit/draw-call.js';
import { type PieceFilter, type PiecePose, type Pose, poseMesh, visiblePieces, ZERO } from '../../model/pose.js';
import { type Drawable, drawFaces, imageBox, posedVertices, project } from '../../raster/draw.js';
import { BYTE_KEYS, createImage, cutBelow, DEEP_KEYS, saveImage } from '../../raster/image.js';
import { scope } from '../../raster/memory.js';
import { isStandIn } from '../../script/ports.js';
import { isPolygon } from './model.js';
import { lintFinding } from './rules.js';
import { listingOf } from './script.js';

const SCRATCH_SIDE = 600;
const FACING_THE_VIEWER = 0x8000;
const EIGHT_HEADINGS = Array.from({ length: 8 }, (_, eighth) => eighth * 0x2000);

const headingsOf = ({ traits }: ModelSubject): number[] => (traits.structure ? [FACING_THE_VIEWER] : EIGHT_HEADINGS);

/** The game draws a unit or feature in an image of its own. A projectile has none. */
export function sizeFindings(subject: ModelSubject, pose: Pose, isPatched: () => boolean): Finding[] {
  if (subject.projectile) return [];
  const vertices = posedVertices(posed(subject, pose, FACING_THE_VIEWER));
  const scratch = surelyFits(subject, vertices) ? [] : scratchFindings(subject, pose, isPatched);
  return [...scratch, ...wrapFindings(subject, pose, vertices)];
}

/** Room for the image's margins, and for rounding. */
const SLACK = 8;

/** Nearly every model is so small that no heading need be tried. */
function surelyFits({ traits, model }: ModelSubject, vertices: Int32Array): boolean {
  let [radiusSquared, height] = [0, 0];
  for (let at = 0; at < vertices.length; at += 3) {
    radiusSquared = Math.max(radiusSquared, vertices[at] ** 2 + vertices[at + 2] ** 2);
    height = Math.max(height, Math.abs(vertices[at + 1]));
  }
  // The root's offset does not turn with the rest.
  const { x, z } = model.root.offset;
  const reach = (Math.sqrt(radiusSquared) + 2 * Math.hypot(x, z) + height / 2) / 65536 + SLACK;
  return 2 * reach * (traits.structure ? 2 : 1) <= SCRATCH_SIDE;
}

function posed({ mesh, name, file }: ModelSubject, pose: Pose, heading: number): Drawable {
  return { ...poseMesh(mesh, pose, { heading, pitch: 0, bank: 0 }), name, file, team: 0 };
}

function scratchFindings(subject: ModelSubject, pose: Pose, isPatched: () => boolean): Finding[] {
  const overrun = overrunIn(subject, pose);
  if (!overrun) return [];
  const { script, file } = subject;
  const { piece, reach } = farthestPiece(subject, pose, overrun.heading);
  const unmoved = pose.map((state) => ({ ...state, move: ZERO, turn: ZERO }));
  const isMoved = script !== undefined && !overrunIn(subject, unmoved);
  const port =
    isMoved && !isPatched() ? listingOf(script).ports.find((each) => each !== undefined && isStandIn(each)) : undefined;
  const problem = [
    `${isMoved ? 'the script moves it to' : 'it reaches'} ${grouped(reach)} pixels from the origin, and ${overrun.fault}`,
    isPatched()
      ? "The mod's scripts need the patched game, which has a setting for that buffer: check that it is large enough."
      : `${isMoved ? 'Hide the piece, or keep it' : 'Make the piece smaller or bring it'} closer. The patched game has a setting for that buffer.`,
    port === undefined ? [] : `The pose may come from our stand-in world, since the script reads port ${port}.`,
  ];
  const severity = overrun.isSure && port === undefined && !isPatched() ? 'error' : 'warning';
  return [lintFinding('buffer-overrun', file, problem.flat().join(' '), { piece, severity })];
}

/** How the image of a pose is too large, if it is at some heading. */
function overrunIn(subject: ModelSubject, pose: Pose): { fault: string; heading: number; isSure: boolean } | undefined {
  const { traits } = subject;
  const scale = traits.structure ? 2 : 1;
  const imageAt = (heading: number): { heading: number; width: number; height: number } => {
    const drawable = posed(subject, pose, heading);
    const box = scope(() => imageBox(project(drawable, { kind: 'plain', groundKey: 0 }), visiblePieces));
    return { heading, width: box.width * scale, height: box.height * scale };
  };
  const buffer = `the game's buffer of ${SCRATCH_SIDE}×${SCRATCH_SIDE}`;
  const crash = `That overruns ${buffer}, and can crash it.`;
  const images = attempt(() => headingsOf(subject).map(imageAt));
  if (images instanceof TaRasterError) {
    const fault = `the model is over ${LIMITS.extent.most} pixels across. ${crash}`;
    return { fault, heading: FACING_THE_VIEWER, isSure: true };
  }

  const tooLarge = images.find(({ width, height }) => width * height > SCRATCH_SIDE ** 2);
  const worst = tooLarge ?? images.find(({ width, height }) => Math.max(width, height) > SCRATCH_SIDE);
  if (!worst) return undefined;
  const image = traits.structure ? 'the image, doubled for anti-aliasing, is' : 'at some headings the image is';
  const outcome = tooLarge ? crash : `A side is past ${buffer}, though the area fits, so it may be misdrawn.`;
  const fault = `${image} ${worst.width}×${worst.height} pixels. ${outcome}`;
  return { fault, heading: worst.heading, isSure: tooLarge !== undefined };
}

/** The visible piece that stretches the image most, and how far it does on the screen. */
function farthestPiece(subject: ModelSubject, pose: Pose, heading: number): { piece?: string; reach: number } {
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

/** The face of a piece that lies farthest outside the heights that a key can hold. */
interface Excess {
  state: PiecePose;
  face: number;
  height: number;
  by: number;
}

/** The game keeps a byte of height for each pixel. A structure is anti-aliased in an image that has them regardless. */
function wrapFindings(subject: ModelSubject, pose: Pose, vertices: Int32Array): Finding[] {
  const { keyPlane, structure, digger } = subject.traits;
  if (!keyPlane && !structure) return [];
  const [bottom, top] = [-groundKey(digger), BYTE_KEYS - groundKey(digger)];
  const excesses = excessesOf(subject, pose, vertices, [bottom, top]);
  if (excesses.length === 0 || !wrapShows(subject, pose, visiblePieces)) return [];

  const showsAlone = ({ state }: Excess): boolean =>
    wrapShows(
      subject,
      pose,
      (each) => visiblePieces(each) && (each === state || !excesses.some((other) => other.state === each)),
    );
  const culprits = [true, false].flatMap(
    (isHigh) => excesses.find((each) => each.height > top === isHigh && showsAlone(each)) ?? [],
  );
  const limits =
    `${keyPlane ? 'The' : 'With anti-aliasing on, the'} game's height key holds ${bottom} to ${top}` +
    `${digger ? ' for a Digger' : ''}, and wraps`;
  return (culprits.length > 0 ? culprits : [excesses[0]]).map(({ state, face, height }) => {
    const outcome =
      height > top
        ? 'what is higher is drawn behind the rest. Lower it.'
        : 'what is lower is drawn over the rest. Raise it, or hide it.';
    const place = { piece: subject.mesh.pieces[state.piece].name, face };
    return lintFinding('key-wrap', subject.file, `face ${face} reaches height ${height}. ${limits}: ${outcome}`, place);
  });
}

/** The worst first. */
function excessesOf(subject: ModelSubject, pose: Pose, vertices: Int32Array, [bottom, top]: number[]): Excess[] {
  let at = 1;
  while (at < vertices.length && vertices[at] >> 16 >= bottom && vertices[at] >> 16 <= top) at += 3;
  if (at >= vertices.length) return [];
  const excesses = pose.filter(visiblePieces).flatMap((state) => {
    let worst: Excess | undefined;
    for (const face of subject.mesh.pieces[state.piece].faces) {
      if (face.fill === 'none' || !isPolygon(face)) continue;
      for (const corner of face.corners) {
        const height = vertices[corner * 3 + 1] >> 16;
        const by = Math.max(height - top, bottom - height);
        if (by > (worst?.by ?? 0)) worst = { state, face: face.index, height, by };
      }
    }
    return worst ?? [];
  });
  return excesses.sort((a, b) => b.by - a.by);
}

/** Lifts every height that a model can have above 0, and still within the deep keys. */
const HEADROOM = 2 * LIMITS.extent.most;

/** Whether these pieces, at some heading, give other pixels than they would with keys that never wrap. */
function wrapShows(subject: ModelSubject, pose: Pose, pieces: PieceFilter): boolean {
  const { traits } = subject;
  const pixelsOf = (heading: number, keyMask: number, ground: number): Uint8Array =>
    scope(() => {
      const projection = project(posed(subject, pose, heading), { kind: 'plain', groundKey: ground });
      const image = createImage(imageBox(projection, pieces), keyMask);
      drawFaces(image, projection, { pieces, tick: 0 });
      if (traits.digger) cutBelow(image, ground);
      return saveImage(image).colors;
    });
  const differs = (heading: number): boolean =>
    !sameBytes(pixelsOf(heading, BYTE_KEYS, groundKey(traits.digger)), pixelsOf(heading, DEEP_KEYS, HEADROOM));
  // A model that is too large to draw has a finding of its own.
  return attempt(() => headingsOf(subject).some(differs)) === true;
}
