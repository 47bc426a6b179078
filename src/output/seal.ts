// A seal is our mark with a checksum of the file's content. It tells what we wrote, and nobody has changed since.

import { isomorphicDecode, isomorphicEncode } from '@exodus/bytes/encoding-lite.js';
import { platform } from '#platform';
import { attempt } from '../diagnostics/error.js';
import type { ShownFrame } from '../formats/animation.js';
import { encodeApng, isAnimatedPng, readPngFrames } from '../formats/apng.js';
import { concatBytes } from '../formats/bytes.js';
import { type BandedPicture, inOneBand, type Picture, rgbaOf, TICKS_PER_SECOND } from '../formats/picture.js';
import { isPng, readPngText, SOFTWARE, withTextChunk } from '../formats/png.js';
import { readPngBands } from '../formats/png-parts.js';

export interface Mark {
  /** `unsealed` is a PNG that names us but has no checksum: the library's, or one from before seals. */
  state: 'sealed' | 'changed' | 'unsealed' | 'foreign';
  /** What a picture shows, as in `unit/armcom`. */
  subject?: string;
}

const sealOf = (checksum: number): string => `${SOFTWARE}:${checksum.toString(16).padStart(8, '0')}`;

/** Holds the seal's place while the checksum is taken. */
export const BLANK_SEAL = sealOf(0);

/** In a binary file, the subject may follow it. */
const SEAL = /ta-raster:[\da-f]{8}(?: ([^\0]*)\0)?/;
/** A seal is near the start of a file, or at its end. */
const SEARCHED_BYTES = 8192;

export function markOf(bytes: Uint8Array): Mark {
  if (isPng(bytes)) return markOfPng(bytes);
  const found = findSeal(bytes);
  if (!found) return { state: 'foreign' };
  const blanked = new Uint8Array(bytes);
  blanked.set(isomorphicEncode(BLANK_SEAL), found.at);
  return { state: sealOf(checksumOf(blanked)) === found.seal ? 'sealed' : 'changed', subject: found.subject };
}

function findSeal(bytes: Uint8Array): { at: number; seal: string; subject?: string } | undefined {
  for (const start of [0, Math.max(0, bytes.length - SEARCHED_BYTES)]) {
    const match = SEAL.exec(isomorphicDecode(bytes.subarray(start, start + SEARCHED_BYTES)));
    if (!match) continue;
    const subject = match[1] && new TextDecoder().decode(isomorphicEncode(match[1]));
    return { at: start + match.index, seal: match[0].slice(0, BLANK_SEAL.length), subject };
  }
  return undefined;
}

/** Puts the checksum into a file that holds `BLANK_SEAL`. */
export function fillSeal(bytes: Uint8Array): Uint8Array {
  const found = findSeal(bytes);
  if (found) bytes.set(isomorphicEncode(sealOf(checksumOf(bytes))), found.at);
  return bytes;
}

/** For a binary file. A subject that does not fit is left out, and the file is then never taken for obsolete. */
export function blankSealFor(subject = '', room = 1024): Uint8Array {
  const seal = new TextEncoder().encode(`${BLANK_SEAL} ${subject}\0`);
  return seal.length <= room ? seal : blankSealFor();
}

/** For a format that goes by offsets, such as a GAF or 3DO, whose readers never look past what those lead to. */
export const sealedAtEnd = (bytes: Uint8Array, subject?: string): Uint8Array =>
  fillSeal(concatBytes([bytes, blankSealFor(subject)]));

const isText = (bytes: Uint8Array): boolean => !bytes.includes(0);

/** Git and editors change a text's line ends and byte order mark, which leaves it ours. */
const plainText = (bytes: Uint8Array): string => new TextDecoder().decode(bytes).replaceAll('\r', '');

function checksumOf(bytes: Uint8Array): number {
  const mayBeConverted = (bytes[0] === 0xef || bytes.includes(13)) && isText(bytes);
  return platform.crc32(mayBeConverted ? new TextEncoder().encode(plainText(bytes)) : bytes);
}

/** JSON gets the seal as its first field, and HTML or XML as a comment after its first tag. */
export function sealedText(text: string): Uint8Array {
  const blank = text.startsWith('{')
    ? text.replace('{', `{\n  "seal": "${BLANK_SEAL}",`)
    : text.replace('>', `>\n<!-- ${BLANK_SEAL} -->`);
  return fillSeal(new TextEncoder().encode(blank));
}

const SEAL_LINE = /\n( *"seal": "|<!-- )ta-raster:[\da-f]{8}(",| -->)/;

/** Whether both are texts that differ at most in their seals and line ends. */
export function isSameText(a: Uint8Array, b: Uint8Array): boolean {
  return isText(a) && isText(b) && plainText(a).replace(SEAL_LINE, '') === plainText(b).replace(SEAL_LINE, '');
}

/** A PNG's checksum is of what it shows and not of its bytes, so an optimiser leaves the seal whole. */
export class PictureChecksum {
  private value = 0;

  /** Gives the bands back as it takes them in. */
  *taking({ head, bands }: BandedPicture): Generator<Uint8Array> {
    this.add(isomorphicEncode(`${head.width}x${head.height}`));
    for (const pixels of bands()) {
      this.add(visibleColors({ ...head, pixels }));
      yield pixels;
    }
  }

  /** The same for frames, with the time that each stays unless there is only one. */
  *takingFrames(frames: Iterable<ShownFrame>, usualTime = 0): Generator<Picture> {
    let earlier: number | undefined;
    let count = 0;
    for (const frame of frames) {
      if (earlier !== undefined) this.addTime(earlier);
      for (const _ of this.taking(inOneBand(frame)));
      earlier = frame.milliseconds ?? usualTime;
      count++;
      yield frame;
    }
    if (count > 1) this.addTime(earlier as number);
  }

  private addTime(milliseconds: number): void {
    this.add(isomorphicEncode(`${Math.round(milliseconds)} ms`));
  }

  private add(bytes: Uint8Array): void {
    this.value = platform.crc32(bytes, this.value);
  }

  get seal(): string {
    return sealOf(this.value);
  }
}

/** An optimiser may give any colour to what is transparent. */
function visibleColors(picture: Picture): Uint8Array {
  if (picture.format === 'rgba') return withoutHiddenColors(picture.pixels);
  return rgbaOf({ ...picture, palette: withoutHiddenColors(picture.palette) });
}

function withoutHiddenColors(rgba: Uint8Array): Uint8Array {
  const colors = new Int32Array(new Uint8Array(rgba).buffer);
  for (let at = 0; at < colors.length; at++) if (colors[at] >>> 24 === 0) colors[at] = 0;
  return new Uint8Array(colors.buffer);
}

/** A PNG of one frame or of many, sealed. */
export function sealedPng(frames: Iterable<Picture>, ticksPerFrame = 1): Uint8Array {
  const checksum = new PictureChecksum();
  const png = encodeApng(checksum.takingFrames(frames, (1000 * ticksPerFrame) / TICKS_PER_SECOND), ticksPerFrame);
  return withTextChunk(png, 'seal', checksum.seal);
}

function sealOfPng(png: Uint8Array): string {
  const checksum = new PictureChecksum();
  const parts = isAnimatedPng(png)
    ? checksum.takingFrames(readPngFrames(png, ''))
    : checksum.taking(readPngBands(png, ''));
  for (const _ of parts);
  return checksum.seal;
}

function markOfPng(png: Uint8Array): Mark {
  const { software, subject, seal } = readPngText(png);
  if (seal === undefined) return { state: software === SOFTWARE ? 'unsealed' : 'foreign', subject };
  const found = attempt(() => sealOfPng(png));
  return { state: found === seal ? 'sealed' : 'changed', subject };
}
