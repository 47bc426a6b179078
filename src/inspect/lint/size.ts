import type { LoadedSubject } from '../../assets/subject.js';
import { attempt, TaRasterError } from '../../diagnostics/error.js';
import type { Finding } from '../../diagnostics/finding.js';
import { findingOf } from '../../diagnostics/finding.js';
import { LIMITS } from '../../diagnostics/limits.js';
import { groundKey } from '../../game/draw-call.js';
import type { Pose } from '../../model/pose.js';
import { type PosedMesh, poseMesh, visiblePieces } from '../../model/pose.js';
import type { Box } from '../../raster/box.js';
import { imageBox, posedVertices, project } from '../../raster/draw.js';
import { BYTE_KEYS } from '../../raster/image.js';
import { scope } from '../../raster/memory.js';
import { isPolygon } from './faces.js';

const SCRATCH_SIDE = 600;
const FACING_THE_VIEWER = 0x8000;
const EIGHT_HEADINGS = Array.from({ length: 8 }, (_, eighth) => eighth * 0x2000);

/** What is too large for the image in which the game draws a unit or feature. A projectile has no such image. */
export function sizeFindings(subject: LoadedSubject, pose: Pose): Finding[] {
  return subject.projectile ? [] : [...scratchFindings(subject, pose), ...wrapFindings(subject, pose)];
}

const posed = ({ mesh }: LoadedSubject, pose: Pose, heading: number): PosedMesh =>
  poseMesh(mesh, pose, { heading, pitch: 0, bank: 0 });

function scratchFindings(subject: LoadedSubject, pose: Pose): Finding[] {
  const { name, traits, files } = subject;
  const boxAt = (heading: number): Box => {
    const drawable = { ...posed(subject, pose, heading), name, file: files.model, team: 0 };
    return scope(() => imageBox(project(drawable, { kind: 'plain', groundKey: 0 }), visiblePieces));
  };
  const buffer = `the game's buffer of ${SCRATCH_SIDE}×${SCRATCH_SIDE}`;
  const overrun = `That overruns ${buffer}, and can crash it. Make the model smaller.`;
  const boxes = attempt(() => (traits.structure ? [FACING_THE_VIEWER] : EIGHT_HEADINGS).map(boxAt));
  if (boxes instanceof TaRasterError)
    return [findingOf('buffer-overrun', files.model, `it is over ${LIMITS.extent.most} pixels across. ${overrun}`)];

  const scale = traits.structure ? 2 : 1;
  const sizes = boxes.map(({ width, height }) => [width * scale, height * scale]);
  const tell = ([width, height]: number[], outcome: string, severity: Finding['severity']): Finding[] => {
    const image = traits.structure ? 'its image, doubled for anti-aliasing, is' : 'at some headings its image is';
    return [findingOf('buffer-overrun', files.model, `${image} ${width}×${height} pixels. ${outcome}`, { severity })];
  };
  const tooLarge = sizes.find(([width, height]) => width * height > SCRATCH_SIDE ** 2);
  if (tooLarge) return tell(tooLarge, overrun, 'error');
  const tooLong = sizes.find((sides) => Math.max(...sides) > SCRATCH_SIDE);
  const risk = `A side is past ${buffer}, though the area fits, so it may be misdrawn. Make the model smaller.`;
  return tooLong ? tell(tooLong, risk, 'warning') : [];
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
