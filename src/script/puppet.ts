import type { Mesh, Vector } from '../model/mesh.js';
import { type Pose, restPose } from '../model/pose.js';
import { pieceOrigin } from '../model/posing.js';
import { axisOf, Motion } from './motion.js';

export enum Flag {
  Visible = 1,
  Cached = 2,
  Shaded = 4,
}

/** A model as its script sees it: pieces by slot. Script pieces past the model's count animate unseen. */
export class Puppet {
  readonly motion: Motion;
  /** Indices into `Mesh.pieces`. */
  readonly slots: readonly number[];
  private readonly mesh: Mesh;
  private readonly flags: Uint8Array;

  constructor(mesh: Mesh, slots: readonly number[], scriptPieces: number) {
    const count = Math.max(slots.length, scriptPieces);
    const rest = restPose(mesh);
    this.mesh = mesh;
    this.slots = slots;
    this.motion = new Motion(count);
    this.flags = new Uint8Array(count).fill(Flag.Cached | Flag.Shaded);
    for (let slot = 0; slot < slots.length; slot++) this.setFlag(slot, Flag.Visible, rest[slots[slot]].visible);
  }

  setFlag(slot: number, flag: Flag, on: boolean): void {
    this.flags[slot] = on ? this.flags[slot] | flag : this.flags[slot] & ~flag;
  }

  pose(): Pose {
    const { motion, flags } = this;
    return this.slots.map((piece, slot) => {
      const x = axisOf(slot, 0);
      const y = axisOf(slot, 1);
      const z = axisOf(slot, 2);
      return {
        piece,
        move: [motion.position(x), motion.position(y), motion.position(z)],
        turn: [motion.angle(x), motion.angle(y), motion.angle(z)],
        visible: (flags[slot] & Flag.Visible) !== 0,
        cached: (flags[slot] & Flag.Cached) !== 0,
        shaded: (flags[slot] & Flag.Shaded) !== 0,
      };
    });
  }

  /** Where a piece's origin lies now, in 16.16; zero for a slot that holds no piece. */
  origin(slot: number): Vector {
    if (slot < 0 || slot >= this.slots.length) return [0, 0, 0];
    return pieceOrigin(this.mesh, this.pose(), this.slots[slot]);
  }
}
