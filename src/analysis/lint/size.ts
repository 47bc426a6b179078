// What is too wide or too high for the game, in the pose in which a subject settles.

import type { ModelSubject } from '../../assets/subject.js';
import { attempt, TaRasterError } from '../../diagnostics/error.js';
import { type Finding, findingOf } from '../../diagnostics/finding.js';
import { LIMITS } from '../../diagnostics/limits.js';
import { grouped } from '../../diagnostics/words.js';
import { groundKey } from '../../game/unit/draw-call.js';
import { type Pose, type PosedMesh, poseMesh, visiblePieces, ZERO } from '../../model/pose.js';
import { imageBox, posedVertices, project } from '../../raster/draw.js';
import { BYTE_KEYS } from '../../raster/image.js';
import { scope } from '../../raster/memory.js';
import { isStandIn } from '../../script/ports.js';
import { isPolygon } from './model.js';
import { portsRead } from './script.js';

const SCRATCH_SIDE = 600;
const FACING_THE_VIEWER = 0x8000;
const EIGHT_HEADINGS = Array.from({ length: 8 }, (_, eighth) => eighth * 0x2000);

/** The game draws a unit or feature in an image of its own. A projectile has none. */
export function sizeFindings(subject: ModelSubject, pose: Pose, isPatched: () => boolean): Finding[] {
  return subject.projectile ? [] : [...scratchFindings(subject, pose, isPatched), ...wrapFindings(subject, pose)];
}

const posed = ({ mesh }: ModelSubject, pose: Pose, heading: number): PosedMesh =>
  poseMesh(mesh, pose, { heading, pitch: 0, bank: 0 });

function scratchFindings(subject: ModelSubject, pose: Pose, isPatched: () => boolean): Finding[] {
  const overrun = overrunIn(subject, pose);
  if (!overrun) return [];
  const { script, file } = subject;
  const { piece, reach } = farthestPiece(subject, pose, overrun.heading);
  const unmoved = pose.map((state) => ({ ...state, move: ZERO, turn: ZERO }));
  const isMoved = script !== undefined && !overrunIn(subject, unmoved);
  const port = isMoved && !isPatched() ? portsRead(script).find(isStandIn) : undefined;
  const problem = [
    `${isMoved ? 'the script moves it to' : 'it reaches'} ${grouped(reach)} pixels from the origin, and ${overrun.fault}`,
    isPatched()
      ? "The mod's scripts need the patched game, which has a setting for that buffer: check that it is large enough."
      : `${isMoved ? 'Hide the piece, or keep it' : 'Make the piece smaller or bring it'} closer. The patched game has a setting for that buffer.`,
    port === undefined ? [] : `The pose may come from our stand-in world, since the script reads port ${port}.`,
  ];
  const severity = overrun.isSure && port === undefined && !isPatched() ? 'error' : 'warning';
  return [findingOf('buffer-overrun', file, problem.flat().join(' '), { piece, severity })];
}

/** How the image of a pose is too large, if it is at some heading. */
function overrunIn(subject: ModelSubject, pose: Pose): { fault: string; heading: number; isSure: boolean } | undefined {
  const { name, traits, file } = subject;
  const scale = traits.structure ? 2 : 1;
  const imageAt = (heading: number): { heading: number; width: number; height: number } => {
    const drawable = { ...posed(subject, pose, heading), name, file, team: 0 };
    const box = scope(() => imageBox(project(drawable, { kind: 'plain', groundKey: 0 }), visiblePieces));
    return { heading, width: box.width * scale, height: box.height * scale };
  };
  const buffer = `the game's buffer of ${SCRATCH_SIDE}×${SCRATCH_SIDE}`;
  const crash = `That overruns ${buffer}, and can crash it.`;
  const images = attempt(() => (traits.structure ? [FACING_THE_VIEWER] : EIGHT_HEADINGS).map(imageAt));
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

interface Extreme {
  height: number;
  piece: string;
  face: number;
}

/** The game keeps a byte of height for each pixel. A structure is anti-aliased in an image that has them regardless. */
function wrapFindings(subject: ModelSubject, pose: Pose): Finding[] {
  const { keyPlane, structure, digger } = subject.traits;
  if (!keyPlane && !structure) return [];
  const [lowest, highest] = extremesOf(subject, pose);
  const [bottom, top] = [-groundKey(digger), BYTE_KEYS - groundKey(digger)];
  const limits =
    `${keyPlane ? 'The' : 'With anti-aliasing on, the'} game's height key holds ${bottom} to ${top}` +
    `${digger ? ' for a Digger' : ''}, and wraps`;
  const tell = ({ height, piece, face }: Extreme, outcome: string): Finding =>
    findingOf('key-wrap', subject.file, `face ${face} reaches height ${height}. ${limits}: ${outcome}`, {
      piece,
      face,
    });
  return [
    highest.height > top ? tell(highest, 'what is higher is drawn behind the rest. Lower it.') : [],
    lowest.height < bottom ? tell(lowest, 'what is lower is drawn over the rest. Raise it, or hide it.') : [],
  ].flat();
}

function extremesOf(subject: ModelSubject, pose: Pose): [lowest: Extreme, highest: Extreme] {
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
