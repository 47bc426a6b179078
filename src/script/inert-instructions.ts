import { Op } from './opcodes.js';
import type { Thread } from './thread.js';

/** The instruction's second inline word says how many values it takes. */
const COUNTED = -1;

/** Sounds, cargo and the like leave the pose alone, and only have to keep the stack straight. */
const STACK_EFFECTS = new Map<Op, { takes: number; givesZero?: true }>([
  [Op.DontShadow, { takes: 0 }],
  [Op.UnusedOnPiece, { takes: 2 }],
  [Op.UnusedCall, { takes: COUNTED }],
  [Op.IsCargo, { takes: 1, givesZero: true }],
  [Op.CarrierId, { takes: 0, givesZero: true }],
  [Op.AttachUnit, { takes: 3 }],
  [Op.DropUnit, { takes: 1 }],
  [Op.PlaySound, { takes: 1, givesZero: true }],
  [Op.MissionCommand, { takes: COUNTED, givesZero: true }],
  [Op.LuaCall, { takes: COUNTED }],
  [Op.Scale, { takes: 2 }],
  [Op.ScaleNow, { takes: 1 }],
  [Op.WaitForScale, { takes: 0 }],
]);

/** False if the instruction is none of these. */
export function executeInert(op: Op, thread: Thread, count: number): boolean {
  const effect = STACK_EFFECTS.get(op);
  if (!effect) return false;
  thread.drop(effect.takes === COUNTED ? count : effect.takes);
  if (effect.givesZero) thread.push(0);
  return true;
}
