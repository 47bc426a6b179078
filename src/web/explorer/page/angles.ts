import { type LookText, NEUTRAL } from '../protocol.js';

export type AngleName = 'heading' | 'pitch' | 'bank';

/** In whole degrees: a heading from 0 to 359, the others from −180 to 179. */
export function degreesOf(look: LookText, name: AngleName, turn = 0): number {
  const text = look[name] ?? (NEUTRAL[name] as string);
  const degrees = (/^0x/i.test(text) ? (Number(text) * 360) / 0x10000 : Number(text)) || 0;
  const least = name === 'heading' ? 0 : -180;
  return ((((Math.round(degrees) + turn - least) % 360) + 360) % 360) + least;
}
