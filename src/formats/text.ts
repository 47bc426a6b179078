import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

export interface DecodedText {
  text: string;
  encoding: 'windows-1252' | 'utf-8' | 'utf-8-bom' | 'utf-16';
  endedInCtrlZ: boolean;
}

const CTRL_Z = '\x1a';
const UTF_16_SAMPLE_BYTES = 64;

/**
 * Reads a text file however an editor saved it, up to its first NUL and without a BOM or a final Ctrl-Z.
 * `fallback` is the encoding of a file that has no BOM and is neither valid UTF-8 nor UTF-16.
 */
export function decodeText(bytes: Uint8Array, fallback: 'windows-1252' | 'utf-8' = 'windows-1252'): DecodedText {
  const { text, encoding } = decode(bytes, fallback);
  let end = text.length;
  while (end > 0 && ` \t\r\n${CTRL_Z}`.includes(text[end - 1])) end--;
  const ctrlZAt = text.indexOf(CTRL_Z, end);
  return { text: ctrlZAt < 0 ? text : text.slice(0, ctrlZAt), encoding, endedInCtrlZ: ctrlZAt >= 0 };
}

/** Reads a file name in an archive as text files are read, so that the name in a unit file finds it. */
export function decodeName(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, isUtf8(bytes) ? 'utf-8' : 'windows-1252');
}

export const isUtf8 = (bytes: Uint8Array): boolean => !legacyHookDecode(bytes).includes('\ufffd');

function decode(bytes: Uint8Array, fallback: 'windows-1252' | 'utf-8'): Omit<DecodedText, 'endedInCtrlZ'> {
  const byteOrder = utf16ByteOrder(bytes);
  if (byteOrder !== undefined) return { text: decodeUtf16(bytes, byteOrder), encoding: 'utf-16' };
  const nulAt = bytes.indexOf(0);
  const body = nulAt < 0 ? bytes : bytes.subarray(0, nulAt);
  if (getBOMEncoding(body)) return { text: legacyHookDecode(body), encoding: 'utf-8-bom' };
  if (fallback === 'windows-1252' && !isUtf8(body))
    return { text: legacyHookDecode(body, fallback), encoding: fallback };
  const text = legacyHookDecode(body);
  return { text, encoding: text.length === body.length ? fallback : 'utf-8' };
}

/** Without a BOM, UTF-16 shows in its ASCII characters, of which every other byte is zero. */
function utf16ByteOrder(bytes: Uint8Array): 'little' | 'big' | undefined {
  const mark = getBOMEncoding(bytes);
  if (mark === 'utf-16le') return 'little';
  if (mark === 'utf-16be') return 'big';
  const pairs = Math.min(bytes.length, UTF_16_SAMPLE_BYTES) >> 1;
  const asciiPairs = (low: number): number => {
    let count = 0;
    for (let at = 0; at < pairs * 2; at += 2) if (bytes[at + low] !== 0 && bytes[at + 1 - low] === 0) count++;
    return count;
  };
  // 8-bit text that is padded with NULs has one such pair at most.
  if (bytes[1] === 0 && asciiPairs(0) > 1) return 'little';
  return bytes[0] === 0 && asciiPairs(1) > 1 ? 'big' : undefined;
}

function decodeUtf16(bytes: Uint8Array, byteOrder: 'little' | 'big'): string {
  const whole = bytes.subarray(0, bytes.length & ~1);
  const text = legacyHookDecode(whole, byteOrder === 'big' ? 'utf-16be' : 'utf-16le');
  return text.replace(/^\ufeff/, '').split('\0', 1)[0];
}

const NOT_ASCII = /[^\0-\x7f]/;

/** The form in which names are compared: the game ignores the case of ASCII letters, and of no others. */
export function foldCase(name: string): string {
  return NOT_ASCII.test(name) ? name.replace(/[A-Z]+/g, (letters) => letters.toLowerCase()) : name.toLowerCase();
}
