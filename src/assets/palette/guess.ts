import { isPictureColor } from '../../formats/nearest-color.js';
import { TRANSPARENT } from '../../model/colors.js';
import { attempt, TaRasterError } from '../../problems/error.js';
import type { GameFile } from '../files/game-file.js';
import { withSystemColors } from './stand-in.js';

const PCX_HEADER_BYTES = 128;
const PALETTE_BYTES = 768;

export interface SharedPalette {
  rgb: Uint8Array;
  /** The pictures that have it. */
  pictures: GameFile[];
}

/** The palette that most of these unit pictures share; the first wins a tie. */
export function sharedPalette(pictures: readonly GameFile[]): SharedPalette | undefined {
  const groups = new Map<string, SharedPalette>();
  let largest: SharedPalette | undefined;
  for (const picture of pictures) {
    const rgb = embeddedPalette(picture);
    if (!rgb) continue;
    const key = Buffer.from(rgb.filter((_, at) => isPictureColor(Math.floor(at / 3)))).toString('latin1');
    const group = groups.get(key) ?? { rgb: withSystemColors(rgb), pictures: [] };
    if (hasSystemColors(rgb)) group.rgb = rgb;
    groups.set(key, group);
    group.pictures.push(picture);
  }
  for (const group of groups.values()) if (group.pictures.length > (largest?.pictures.length ?? 0)) largest = group;
  return largest;
}

/** Most pictures hold a marker colour in the entries that they never use, where the game has Windows' colours. */
function hasSystemColors(rgb: Uint8Array): boolean {
  const [red, green, blue] = rgb.subarray(TRANSPARENT * 3);
  return red >= 96 && red <= 160 && green === 0 && blue === 0;
}

function embeddedPalette(picture: GameFile): Uint8Array | undefined {
  const bytes = attempt(() => picture.read());
  if (bytes instanceof TaRasterError || bytes.length < PCX_HEADER_BYTES + PALETTE_BYTES) return undefined;
  const isIndexedPcx = bytes[0] === 0x0a && bytes[3] === 8 && bytes[65] === 1;
  return isIndexedPcx ? new Uint8Array(bytes.subarray(-PALETTE_BYTES)) : undefined;
}
