import { platform } from '#platform';
import { fileError, type TaRasterError } from '../diagnostics/error.js';
import { checkLimit } from '../diagnostics/limits.js';
import { checkSize } from './bitmap.js';
import { ByteReader } from './bytes.js';
import type { Picture } from './picture.js';

/** Baseline, extended and progressive. */
const HUFFMAN_FRAMES = [0xc0, 0xc1, 0xc2];
/** Lossless, hierarchical and arithmetic frames, and a height that comes after the pixels. */
const RARE_MARKERS = [0xc3, 0xc5, 0xc6, 0xc7, 0xc9, 0xca, 0xcb, 0xcd, 0xce, 0xcf, 0xdc];
const [FIRST_RESTART, END, EXIF] = [0xd0, 0xd9, 0xe1];
const ORIENTATION_TAG = 0x112;

/** Grey, YCbCr, RGB, CMYK or YCCK, as RGBA. With `upright`, a photo is turned as its camera says. */
export function readJpeg(bytes: Uint8Array, file: string, upright: boolean): Picture {
  const { width, height, orientation } = readHeader(bytes, file);
  const samples = decode(bytes, file);
  const channels = samples.length / (width * height);
  if (![1, 3, 4].includes(channels)) throw damaged(file);

  const turn = upright ? orientation : 1;
  const [flipsX, flipsY, isOnItsSide] = [[2, 3, 7, 8].includes(turn), [3, 4, 6, 7].includes(turn), turn > 4];
  const pixels = new Uint8Array(width * height * 4).fill(255);
  for (let row = 0, from = 0; row < height; row++) {
    for (let column = 0; column < width; column++, from += channels) {
      const x = flipsX ? width - 1 - column : column;
      const y = flipsY ? height - 1 - row : row;
      const to = 4 * (isOnItsSide ? x * height + y : y * width + x);
      for (let channel = 0; channel < 3; channel++) {
        const sample = samples[channels === 1 ? from : from + channel];
        // Inks become light as they do in a browser, without a profile.
        pixels[to + channel] = channels === 4 ? Math.round(((255 - sample) * (255 - samples[from + 3])) / 255) : sample;
      }
    }
  }
  const size = isOnItsSide ? { width: height, height: width } : { width, height };
  return { format: 'rgba', ...size, pixels, warnings: [] };
}

function decode(bytes: Uint8Array, file: string): Uint8ClampedArray {
  const image = platform.jpegDecoder(file);
  try {
    image.parse(bytes);
    return image.getData({ width: image.width, height: image.height });
  } catch {
    throw damaged(file);
  }
}

/** The decoder allocates whatever a file claims, and fills in what a truncated one lacks. So this goes first. */
function readHeader(bytes: Uint8Array, file: string): { width: number; height: number; orientation: number } {
  const header = { width: 0, height: 0, orientation: 1 };
  const u16 = (at: number): number => (bytes[at] << 8) | bytes[at + 1];
  for (let at = 0; bytes[at + 1] !== END; at = bytes.indexOf(0xff, at + 1)) {
    if (at < 0) throw damaged(file);
    const marker = bytes[at + 1];
    const hasSegment = marker >= 0xc0 && marker < 0xff && (marker < FIRST_RESTART || marker > END);
    if (!hasSegment) continue;
    const isFrame = HUFFMAN_FRAMES.includes(marker);
    if (RARE_MARKERS.includes(marker) || (isFrame && bytes[at + 4] !== 8)) {
      const problem = 'an arithmetic-coded, lossless or 12-bit JPEG is not read, nor one that gives its height last.';
      throw fileError('unsupported', file, `${problem} Save it as an ordinary JPEG, or as PNG.`);
    }
    if (isFrame) {
      [header.height, header.width] = [u16(at + 5), u16(at + 7)];
      checkSize(header.width, header.height, file);
      checkLimit('jpegPixels', header.width * header.height, file);
      // Each block of 8×8 pixels takes a bit at least.
      if (header.width * header.height > bytes.length * 512 || bytes[at + 9] > 4) throw damaged(file);
    }
    const end = at + 2 + u16(at + 2);
    if (marker === EXIF) header.orientation = orientationIn(bytes.subarray(at + 4, end), file) ?? header.orientation;
    at = end - 1;
  }
  if (header.width === 0) throw damaged(file);
  return header;
}

/** From 1 to 8. The tags lie in a small TIFF file, after the word "Exif". */
function orientationIn(segment: Uint8Array, file: string): number | undefined {
  const tiff = new ByteReader(segment.subarray(6), file);
  if (!tiff.holds(0, 8) || String.fromCharCode(...segment.subarray(0, 4)) !== 'Exif') return undefined;
  const isLittleEndian = tiff.text(0, 2) === 'II';
  const u16 = (at: number): number => (tiff.holds(at, 2) ? tiff.view.getUint16(at, isLittleEndian) : 0);
  const listAt = tiff.view.getUint32(4, isLittleEndian);
  for (let tag = 0, at = listAt + 2; tag < u16(listAt); tag++, at += 12) {
    if (u16(at) === ORIENTATION_TAG && u16(at + 8) <= 8) return u16(at + 8);
  }
  return undefined;
}

const damaged = (file: string): TaRasterError =>
  fileError('malformed', file, 'this JPEG is damaged or truncated. Save it again, or as PNG.');
