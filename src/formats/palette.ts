import { fileError } from '../diagnostics/error.js';
import { checkLimit } from '../diagnostics/limits.js';
import { ByteReader } from './bytes.js';
import { decodeText } from './text.js';

export interface PaletteFile {
  /** 256 × (R, G, B). Colours that a shorter palette lacks are black. */
  rgb: Uint8Array;
  /** The game reads only `native`. */
  form: 'native' | 'jasc' | 'riff' | 'pcx' | 'rgb';
}

const COLORS = 256;
const RGB_BYTES = COLORS * 3;
const NATIVE_BYTES = COLORS * 4;
/** Photoshop adds a count and a transparent index. */
const ACT_BYTES = RGB_BYTES + 4;
const PCX_HEADER_BYTES = 128;
const JASC_HEADER_LINES = 3;

/** Reads a palette in any of the forms that paint programs save. */
export function readPalette(bytes: Uint8Array, file: string): PaletteFile {
  const reader = new ByteReader(bytes, file);
  const has = (at: number, mark: string): boolean =>
    reader.holds(at, mark.length) && reader.text(at, mark.length) === mark;

  if (decodeText(bytes.subarray(0, 32)).text.startsWith('JASC-PAL'))
    return { rgb: readJasc(bytes, file), form: 'jasc' };
  // It is long enough to pass for the game's own form.
  if (String.fromCharCode(...bytes.subarray(0, 16).filter((byte) => byte !== 0)) === 'JASC-PAL') {
    throw reader.malformed('this JASC palette is UTF-16 without a byte order mark. Save it as ANSI or UTF-8.');
  }
  if (has(0, 'RIFF') && has(8, 'PAL data')) return { rgb: readColors(reader, 24, 4, reader.u16(22)), form: 'riff' };
  if (has(0, '\x0a\x05\x01\x08')) return { rgb: readPcxColors(reader), form: 'pcx' };
  if (bytes.length === RGB_BYTES || bytes.length === ACT_BYTES) return { rgb: readColors(reader, 0, 3), form: 'rgb' };
  if (bytes.length >= NATIVE_BYTES) return { rgb: readColors(reader, 0, 4), form: 'native' };
  throw reader.malformed(
    `its ${bytes.length} bytes are too few for a palette. Use the game's PALETTE.PAL (1,024 bytes), ` +
      'a JASC or RIFF palette, an 8-bit PCX picture, or 768 bytes of RGB.',
  );
}

function readColors(reader: ByteReader, at: number, stride: number, count = COLORS): Uint8Array {
  const used = Math.min(count, COLORS);
  const colors = reader.slice(at, used * stride, `the list of ${used} colours`);
  const rgb = new Uint8Array(RGB_BYTES);
  for (let i = 0; i < used * 3; i++) rgb[i] = colors[Math.floor(i / 3) * stride + (i % 3)];
  return rgb;
}

function readPcxColors(reader: ByteReader): Uint8Array {
  if (reader.length < PCX_HEADER_BYTES + RGB_BYTES || reader.u8(65) === 3) {
    throw reader.malformed('this PCX picture is truncated or true colour, so it holds no palette. Use an 8-bit one.');
  }
  return readColors(reader, reader.length - RGB_BYTES, 3);
}

/** The 256 × (R, G, B) of a PCX picture, if the bytes are one of 256 colours. */
export function embeddedPalette(bytes: Uint8Array): Uint8Array | undefined {
  const isIndexedPcx = bytes[0] === 0x0a && bytes[3] === 8 && bytes[65] === 1;
  if (!isIndexedPcx || bytes.length < PCX_HEADER_BYTES + RGB_BYTES) return undefined;
  return new Uint8Array(bytes.subarray(-RGB_BYTES));
}

function readJasc(bytes: Uint8Array, file: string): Uint8Array {
  checkLimit('textBytes', bytes.length, file);
  const lines = decodeText(bytes).text.match(/\S[^\r\n]*/g) ?? [];
  const fault = (problem: string): Error => fileError('malformed', file, `${problem}. Save the palette again.`);
  const stated = lines[JASC_HEADER_LINES - 1]?.trim() ?? '';
  if (!/^\d+$/.test(stated)) throw fault('the third line of a JASC palette must be its number of colours');
  const count = Math.min(Number(stated), COLORS);
  const colors = lines.slice(JASC_HEADER_LINES, JASC_HEADER_LINES + count);
  if (colors.length < count) throw fault(`the JASC palette ends after ${colors.length} of its ${count} colours`);

  const rgb = new Uint8Array(RGB_BYTES);
  colors.forEach((line, index) => {
    // Some programs add alpha as a fourth number.
    const channels = /^(\d+)\s+(\d+)\s+(\d+)(?:\s|$)/.exec(line)?.slice(1).map(Number);
    if (!channels || Math.max(...channels) > 255) throw fault(`colour ${index} is not three numbers from 0 to 255`);
    rgb.set(channels, index * 3);
  });
  return rgb;
}
