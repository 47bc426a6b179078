import type { Mesh } from './mesh.js';
import { type Orientation, type Pose, restPose } from './pose.js';
import { turnPoints } from './rotate.js';
import type { ProjectileTraits } from './traits.js';

/** The values of `rendertype` for which the game draws a weapon's model. */
const MISSILE = 1;
const UNTURNED = 3;
const BOMB = 6;

const PROPELLER_TURN_PER_TICK = 1024;

export const drawsModel = ({ renderType }: ProjectileTraits): boolean => [MISSILE, UNTURNED, BOMB].includes(renderType);

/** A projectile is its root piece; a missile also has the root's first child, its flame. Offsets play no part. */
export function poseProjectile(
  mesh: Mesh,
  { renderType, propeller }: ProjectileTraits,
  { heading, pitch, bank }: Orientation,
  tick: number,
): { pose: Pose; vertices: Int32Array } {
  const hasFlame = renderType === MISSILE && mesh.pieces[1]?.parent === 0;
  const rolls = hasFlame ? [bank, propeller ? tick * PROPELLER_TURN_PER_TICK : bank] : [bank];
  const halfTurn = renderType === MISSILE ? 0x8000 : 0;
  const vertices = mesh.vertices.slice();
  if (renderType !== UNTURNED) {
    rolls.forEach((roll, piece) => {
      const { firstVertex, vertexCount } = mesh.pieces[piece];
      turnPoints(
        vertices,
        firstVertex * 3,
        (firstVertex + vertexCount) * 3,
        pitch + halfTurn,
        heading + halfTurn,
        roll,
      );
    });
  }
  // Slots are drawn last to first, and the root comes before its flame.
  const pose = restPose(mesh).map((state) => ({ ...state, visible: state.piece < rolls.length }));
  return { pose: pose.reverse(), vertices };
}
