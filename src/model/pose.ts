import { FILL_RULES } from './engines.js';
import type { Mesh } from './mesh.js';
import type { ProjectileTraits } from './traits.js';
import type { Vector } from './vector.js';

/** The state of one piece, as a script leaves it. */
export interface PiecePose {
  /** An index into `Mesh.pieces`. */
  piece: number;
  /** Added to the piece's offset: 16.16, in model space. */
  move: Vector;
  /** About X, Y and Z: 0..65535 to a turn. */
  turn: Vector;
  visible: boolean;
  /** False for a live piece, which is drawn anew each frame and is never shaded or filtered. */
  cached: boolean;
  shaded: boolean;
}

/** Every piece of a mesh once, in slot order. Slots are drawn last to first, so the lower slot wins ties in height. */
export type Pose = readonly PiecePose[];

/** How the whole subject is turned: 0..65535 to a turn. */
export interface Orientation {
  heading: number;
  pitch: number;
  bank: number;
}

export const FACING_VIEWER: Orientation = { heading: 0x8000, pitch: 0, bank: 0 };

/** Turns a run of a mesh's vertices about Z, then X, then Y, and then moves it. */
export interface Step {
  firstVertex: number;
  endVertex: number;
  turn: Vector;
  move: Vector;
}

/** A mesh in one pose. The kernel takes its vertices through the steps. */
export interface PosedMesh {
  mesh: Mesh;
  pose: Pose;
  steps: readonly Step[];
  /** Added to the turn of the last step, the root's. The root's offset comes after that, so it does not follow the heading. */
  turn: Vector;
}

/** Chooses the pieces of one pass. */
export type PieceFilter = (state: PiecePose) => boolean;

export const visiblePieces: PieceFilter = (state) => state.visible;
export const cachedPieces: PieceFilter = (state) => state.visible && state.cached;
export const livePieces: PieceFilter = (state) => state.visible && !state.cached;

export const ZERO: Vector = [0, 0, 0];
const UNTURNED: Orientation = { heading: 0, pitch: 0, bank: 0 };

// A pose never changes, so what follows from one is kept for as long as it lives.
const restPoses = new WeakMap<Mesh, Pose>();
const stepLists = new WeakMap<Pose, Step[]>();

export function restPose(mesh: Mesh): Pose {
  let pose = restPoses.get(mesh);
  if (!pose) {
    pose = mesh.pieces.map(({ vertexCount }, piece) => ({
      piece,
      move: ZERO,
      turn: ZERO,
      visible: vertexCount >= 3,
      cached: true,
      shaded: true,
    }));
    restPoses.set(mesh, pose);
  }
  return pose;
}

export function poseMesh(mesh: Mesh, pose: Pose, { heading, pitch, bank }: Orientation): PosedMesh {
  let steps = stepLists.get(pose);
  if (!steps) {
    // A piece's descendants follow it in the list. Going backwards, each step takes the whole finished subtree along.
    const attached = statesByPiece(pose).filter(({ piece }) => mesh.pieces[piece].attached);
    steps = attached.reverse().map((state) => stepOf(mesh, state));
    stepLists.set(pose, steps);
  }
  return { mesh, pose, steps, turn: [pitch, heading, bank] };
}

export function statesByPiece(pose: Pose): PiecePose[] {
  const states = pose.slice();
  for (const state of pose) states[state.piece] = state;
  return states;
}

function stepOf(mesh: Mesh, { piece, move, turn }: PiecePose): Step {
  const { firstVertex, subtreeEnd, offset } = mesh.pieces[piece];
  return { firstVertex, endVertex: subtreeEnd, turn, move: plus(offset, move) };
}

/** Sums wrap at 32 bits, as the game's do. */
export const plus = (a: Vector, b: Vector): Vector => [(a[0] + b[0]) | 0, (a[1] + b[1]) | 0, (a[2] + b[2]) | 0];

/** Where the origin of a piece (an index into `Mesh.pieces`) lies once posed, in 16.16. */
export function pieceOrigin(mesh: Mesh, pose: Pose, piece: number, orientation = UNTURNED): Vector {
  const states = statesByPiece(pose);
  return posedPoint(
    mesh,
    chainOf(mesh, (at) => states[at], piece),
    orientation,
  );
}

/** The state of a piece, and then of each above it. */
export function chainOf(mesh: Mesh, stateOf: (piece: number) => PiecePose, piece: number): PiecePose[] {
  const chain: PiecePose[] = [];
  for (let at = piece; at >= 0; at = mesh.pieces[at].parent) chain.push(stateOf(at));
  return chain;
}

/** Where a point of the first piece of a chain lies once posed. */
export function posedPoint(mesh: Mesh, chain: readonly PiecePose[], orientation = UNTURNED, point = ZERO): Vector {
  const { heading, pitch, bank } = orientation;
  for (const state of chain) {
    if (!mesh.pieces[state.piece].attached) break;
    const { turn, move } = stepOf(mesh, state);
    point = plus(turnPoint(point, state.piece === 0 ? plus(turn, [pitch, heading, bank]) : turn), move);
  }
  return point;
}

/** A vertex of a piece, at rest and measured from the piece's origin. */
export function vertexOf({ vertices }: Pick<Mesh, 'vertices'>, vertex: number): Vector {
  return [vertices[vertex * 3], vertices[vertex * 3 + 1], vertices[vertex * 3 + 2]];
}

/** One point, turned as the kernel turns a mesh's vertices. */
export function turnPoint([x, y, z]: Vector, turn: Vector): Vector {
  [x, y] = rotatePair(x, y, turn[2]);
  [y, z] = rotatePair(y, z, turn[0]);
  [x, z] = rotatePair(x, z, turn[1]);
  return [x, y, z];
}

/** The game's constant, which is not quite 2π / 65536. */
const RADIANS_PER_UNIT = 9.587379924285e-5;
/** Adding this leaves no bits below the point, so the sum is rounded as the game rounds: to nearest, ties to even. */
const ROUNDER = 2 ** 52 + 2 ** 51;

function rotatePair(p: number, q: number, angle: number): [number, number] {
  if (angle === 0) return [p, q];
  const radians = ((angle << 16) >> 16) * RADIANS_PER_UNIT;
  const [cos, sin] = [Math.cos(radians), Math.sin(radians)];
  return [(p * cos - q * sin + ROUNDER - ROUNDER) | 0, (p * sin + q * cos + ROUNDER - ROUNDER) | 0];
}

/** The values of `rendertype` for which the game draws a weapon's model. */
const MISSILE = 1;
const NEVER_TURNED = 3;
const BOMB = 6;
export const PROPELLER_TURN_PER_TICK = 1024;

export const drawsModel = ({ renderType }: ProjectileTraits): boolean =>
  [MISSILE, NEVER_TURNED, BOMB].includes(renderType);

/** A projectile is its root piece; a missile also has the root's first child, its flame. Offsets play no part, and of `edited` only what it hides. */
export function poseProjectile(
  mesh: Mesh,
  { renderType, propeller }: ProjectileTraits,
  { heading, pitch, bank }: Orientation,
  tick: number,
  edited = restPose(mesh),
): PosedMesh {
  const hasFlame = renderType === MISSILE && mesh.pieces[1]?.parent === 0;
  const turnsAs = FILL_RULES[mesh.engine].turnsByRenderType ? renderType : BOMB;
  const flameRoll = propeller && turnsAs === MISSILE ? tick * PROPELLER_TURN_PER_TICK : bank;
  const rolls = hasFlame ? [bank, flameRoll] : [bank];
  const halfTurn = turnsAs === MISSILE ? 0x8000 : 0;
  const steps = rolls.map((roll, piece): Step => {
    const { firstVertex, vertexCount } = mesh.pieces[piece];
    const turn: Vector = turnsAs === NEVER_TURNED ? ZERO : [pitch + halfTurn, heading + halfTurn, roll];
    return { firstVertex, endVertex: firstVertex + vertexCount, turn, move: ZERO };
  });
  // Slots are drawn last to first, and the root comes before its flame.
  const states = statesByPiece(edited);
  const pose = restPose(mesh).map((state) => ({
    ...state,
    visible: state.piece < rolls.length && (states[state.piece].visible || !state.visible),
  }));
  return { mesh, pose: pose.reverse(), steps, turn: ZERO };
}

export const isSamePose = (a: Pose, b: Pose): boolean =>
  a === b ||
  a.every(({ piece, visible, cached, shaded, move, turn }, slot) => {
    const other = b[slot];
    const isAlike = piece === other.piece && visible === other.visible && cached === other.cached;
    return isAlike && shaded === other.shaded && isSameVector(move, other.move) && isSameVector(turn, other.turn);
  });

/** Whether a pose looks as one of an earlier tick did. Textures run on live pieces, and on no others. */
export function looksAsBefore({ pieces }: Mesh, pose: Pose, before: Pose): boolean {
  const runsTextures = (state: PiecePose): boolean =>
    livePieces(state) && pieces[state.piece].faces.some(({ texture }) => texture?.kind === 'animated');
  return isSamePose(pose, before) && !pose.some(runsTextures);
}

export const isSameVector = (a: Vector, b: Vector): boolean => a[0] === b[0] && a[1] === b[1] && a[2] === b[2];
