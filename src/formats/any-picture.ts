import { fileError } from '../diagnostics/error.js';
import { readBmp } from './bmp.js';
import { decodeGif } from './gif.js';
import { readJpeg } from './jpeg.js';
import { readPcx } from './pcx.js';
import type { Picture } from './picture.js';
import { readPng } from './png.js';
import { readTga } from './tga.js';

/** Takes any letter case without a flag, so that a JSON Schema can use it too. */
export const PICTURE_FILE = /\.([pP][nN][gG]|[pP][cC][xX]|[bB][mM][pP]|[tT][gG][aA]|[gG][iI][fF]|[jJ][pP][eE]?[gG])$/;

const startsWith = (bytes: Uint8Array, signature: string): boolean =>
  [...signature].every((character, at) => bytes[at] === character.charCodeAt(0));

export const isJpeg = (bytes: Uint8Array): boolean => startsWith(bytes, '\xff\xd8\xff');

/**
 * A PNG, PCX, BMP, TGA, GIF or JPEG, by its first bytes, since a name may be wrong. An animation gives its first frame.
 * With `upright`, a photo is turned as its camera says.
 */
export function readPicture(bytes: Uint8Array, file: string, { upright = true } = {}): Picture {
  if (isJpeg(bytes)) return readJpeg(bytes, file, upright);
  if (startsWith(bytes, 'GIF8')) return decodeGif(bytes, file).next().value;
  if (startsWith(bytes, 'BM')) return readBmp(bytes, file);
  // A TGA has no signature, and one with an ID of ten bytes starts as a PCX does.
  if (/\.tga$/i.test(file) && !startsWith(bytes, '\x89PNG')) return readTga(bytes, file);
  if (startsWith(bytes, '\n')) return readPcx(bytes, file);
  if (startsWith(bytes, '\xabKTX')) throw fileError('unsupported', file, 'KTX is not read. Save it as a PNG.');
  // The PNG reader says best what any other file is.
  return readPng(bytes, file);
}
