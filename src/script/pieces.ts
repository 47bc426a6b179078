// The state of the pieces that a script drives, and which of a model's pieces those are.

import type { Finding } from '../diagnostics/finding.js';
import { didYouMean } from '../diagnostics/suggestions.js';
import type { Script } from '../formats/cob.js';
import { foldCase } from '../formats/text.js';
import type { Mesh } from '../model/mesh.js';
import { chainOf, type PiecePose, type Pose, posedPoint, restPose } from '../model/pose.js';
import type { Vector } from '../model/vector.js';
import type { Budget } from './faults.js';
import { axisOf, Motion } from './motion.js';

export enum Flag {
  Visible = 1,
  Cached = 2,
  Shaded = 4,
}

/** Finding an origin takes a step for each piece above it, which costs about as much as this many instructions. */
const COST_PER_ANCESTOR = 16;

/** In place of the piece that a script names, where the model has none and no other takes its place. */
const NO_PIECE = -1;

/** A model as its script sees it: pieces by slot. Script pieces past the model's count animate unseen. */
export class PieceStates {
  readonly motion: Motion;
  private readonly slots: readonly number[];
  private readonly slotsByPiece: number[] = [];
  private readonly flags: Uint8Array;
  private height: number | undefined;
  private readonly states: PiecePose[] = [];
  private latest: Pose | undefined;

  constructor(
    private readonly mesh: Mesh,
    slots: readonly number[],
    scriptPieces: number,
  ) {
    const count = Math.max(slots.length, scriptPieces);
    const rest = restPose(mesh);
    this.slots = slots;
    this.motion = new Motion(count);
    this.flags = new Uint8Array(count).fill(Flag.Cached | Flag.Shaded);
    slots.forEach((piece, slot) => {
      if (piece === NO_PIECE) return;
      this.slotsByPiece[piece] = slot;
      this.setFlag(slot, Flag.Visible, rest[piece].visible);
    });
  }

  /** In 16.16, with no script run. */
  get modelHeight(): number {
    this.height ??= heightOf(this.mesh);
    return this.height;
  }

  setFlag(slot: number, flag: Flag, on: boolean): void {
    if (((this.flags[slot] & flag) !== 0) === on) return;
    this.flags[slot] ^= flag;
    this.motion.changed[slot] = 1;
    this.motion.hasChanged = true;
  }

  shows(piece: number): boolean {
    return (this.flags[this.slotsByPiece[piece]] & Flag.Visible) !== 0;
  }

  /** What has not changed is the same object as before, whether a piece's state or the whole pose. */
  pose(): Pose {
    const { motion, slots, latest } = this;
    if (latest && !motion.hasChanged) return latest;
    motion.hasChanged = false;
    const pose: PiecePose[] = [];
    for (let slot = 0; slot < slots.length; slot++) if (slots[slot] !== NO_PIECE) pose.push(this.stateOf(slot));
    this.latest = pose;
    return pose;
  }

  /** An index into `Mesh.pieces`, if the slot holds a piece. */
  pieceIn(slot: number): number | undefined {
    return this.slots[slot] === NO_PIECE ? undefined : this.slots[slot];
  }

  /** The axes on their way to a target that take some visible piece along. */
  axesInSight(): { axis: number; piece: number }[] {
    const { pieces } = this.mesh;
    if (this.motion.busyCount === 0) return [];
    const shows = pieces.map(
      ({ faces }, piece) => faces.length > 0 && (this.flags[this.slotsByPiece[piece]] & Flag.Visible) !== 0,
    );
    for (let at = pieces.length - 1; at > 0; at--)
      if (shows[at] && pieces[at].parent >= 0) shows[pieces[at].parent] = true;
    return this.slots.flatMap((piece, slot) => {
      const axes = shows[piece] ? [0, 1, 2].map((axis) => axisOf(slot, axis)) : [];
      return axes.filter((axis) => this.motion.targetOf(axis) !== undefined).map((axis) => ({ axis, piece }));
    });
  }

  /** Where a piece's origin lies now, in 16.16; zero for a slot that holds no piece. */
  origin(slot: number, budget: Budget): Vector {
    return posedPoint(this.mesh, this.chain(slot, budget));
  }

  /** The state of the piece in a slot, and then of each above it. */
  chain(slot: number, budget: Budget): PiecePose[] {
    const chain = chainOf(this.mesh, (piece) => this.stateOf(this.slotsByPiece[piece]), this.pieceIn(slot) ?? NO_PIECE);
    budget.spend(chain.length * COST_PER_ANCESTOR);
    return chain;
  }

  private stateOf(slot: number): PiecePose {
    const { motion, flags, states } = this;
    if (states[slot] && !motion.changed[slot]) return states[slot];
    motion.changed[slot] = 0;
    const x = axisOf(slot, 0);
    const y = axisOf(slot, 1);
    const z = axisOf(slot, 2);
    states[slot] = {
      piece: this.slots[slot],
      move: [motion.position(x), motion.position(y), motion.position(z)],
      turn: [motion.angle(x), motion.angle(y), motion.angle(z)],
      visible: (flags[slot] & Flag.Visible) !== 0,
      cached: (flags[slot] & Flag.Cached) !== 0,
      shaded: (flags[slot] & Flag.Shaded) !== 0,
    };
    return states[slot];
  }
}

/** The highest vertex. The game goes up level by level, and takes none for lower than its parent's origin. */
function heightOf({ pieces, vertices }: Mesh): number {
  const levels = new Map<number, number>();
  for (let piece = pieces.length - 1; piece >= 0; piece--) {
    const { parent, offset, firstVertex, vertexCount } = pieces[piece];
    let top = levels.get(piece) ?? -Infinity;
    for (let at = firstVertex; at < firstVertex + vertexCount; at++) top = Math.max(top, vertices[at * 3 + 1]);
    levels.set(parent, Math.max(levels.get(parent) ?? 0, offset[1] + top));
  }
  return (levels.get(-1) ?? 0) | 0;
}

interface Binding {
  /** Every index into `Mesh.pieces` once, in draw-slot order. Script piece i drives `slots[i]`, which may be `NO_PIECE`. */
  slots: number[];
  /** One for each script piece that does not drive a piece of its own name. */
  findings: Finding[];
}

/** Looking for near names is slow, and a script with more strays than this was written for another model. */
const MOST_SUGGESTIONS = 16;

/** Each name in turn swaps its piece into its own slot. A name with no match keeps whatever piece is there, except in Spring. */
export function bindPieces(mesh: Mesh, script: Script): Binding {
  const names = mesh.pieces.map(({ name }) => foldCase(name));
  const slots = names.map((_, piece) => piece);
  const findings: Finding[] = [];
  /** For each slot that drives a piece of another name: the slot whose name started that. */
  const causes = new Map<number, number>();
  script.pieceNames.forEach((name, slot) => {
    const wanted = foldCase(name);
    let match = slot;
    while (match < slots.length && names[slots[match]] !== wanted) match++;
    if (match < slots.length) [slots[slot], slots[match]] = [slots[match], slots[slot]];
    else {
      if (mesh.engine === 'spring') slots.splice(slot, 0, NO_PIECE);
      const owner = slots.findIndex((piece) => names[piece] === wanted);
      const cause = causes.get(owner) ?? owner;
      causes.set(slot, owner < 0 ? slot : cause);
      findings.push(describeStray(mesh, script, { slot, owner, cause, driven: slots[slot] }, findings.length));
    }
  });
  return { slots, findings };
}

interface Stray {
  slot: number;
  /** The earlier slot that took the piece of this name, or −1 if the model has none. */
  owner: number;
  /** The slot whose name is at fault, which may have pushed the owner off its own piece. */
  cause: number;
  driven: number | undefined;
}

function describeStray(
  mesh: Mesh,
  script: Script,
  { slot, owner, cause, driven }: Stray,
  earlierStrays: number,
): Finding {
  const { file, pieceNames } = script;
  const piece = pieceNames[slot];
  const effect =
    driven === undefined || driven === NO_PIECE
      ? 'drives nothing'
      : `drives the piece "${mesh.pieces[driven].name}" instead`;
  if (owner >= 0) {
    const taken = `the script's earlier name "${pieceNames[owner]}" has taken the model's piece "${piece}"`;
    const culprit = cause === owner ? 'the earlier name' : `the name "${pieceNames[cause]}", with which that starts`;
    const message = `${file}: ${taken}, so the name "${piece}" ${effect}. Correct or remove ${culprit}.`;
    return { rule: 'script-piece-mismatch', severity: 'warning', message, file, piece };
  }
  const known = earlierStrays < MOST_SUGGESTIONS ? mesh.pieces.map(({ name }) => name) : [];
  const named = new Set(known.length > 0 ? pieceNames.map(foldCase) : []);
  const unnamed = known.filter((name) => !named.has(foldCase(name)));
  const advice = didYouMean(piece, unnamed) || ' Add the piece to the model, or remove it from the script.';
  const message = `${file}: the model has no piece "${piece}", so that name ${effect}.${advice}`;
  return { rule: 'script-piece-missing', severity: 'warning', message, file, piece };
}
