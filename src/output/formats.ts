// The formats in which pictures are saved, a row each.

import { encodeButton, readButton } from '../formats/button.js';
import { decodeGif, encodeGif, MOST_COMMENT_BYTES, withGifComment } from '../formats/gif.js';
import { encodePcx, readPcx, SPARE_HEADER_BYTES } from '../formats/pcx.js';
import type { Picture } from '../formats/picture.js';
import { encodeApng, encodePng, readPng } from '../formats/png.js';
import { readPngFrames } from '../formats/png-parts.js';
import type { Dither } from '../formats/quantize.js';
import { blankSealFor, fillSeal, sealedAtEnd, sealedPng } from './seal.js';

/** What is needed besides the frames. */
export interface Encoding {
  /** The subject's name. */
  name: string;
  /** The game's, as 256 × RGBA. */
  palette: Uint8Array;
  ticksPerFrame: number;
  dither: Dither | undefined;
}

interface OutputFormat {
  /** What follows a subject's name in its file's. */
  ending: string;
  animates: boolean;
  holdsSheets: boolean;
  showsInBrowser: boolean;
  encode(frames: Picture[], encoding: Encoding): Uint8Array;
  seal(bytes: Uint8Array, frames: Picture[]): Uint8Array;
  /** Every frame. `palette` is for a format that has none of its own. */
  decode(bytes: Uint8Array, file: string, palette: Uint8Array): Picture[];
}

export const OUTPUT_FORMATS = {
  png: {
    ending: '.png',
    animates: true,
    holdsSheets: true,
    showsInBrowser: true,
    encode: (frames, { ticksPerFrame }) =>
      frames.length > 1 ? encodeApng(frames, ticksPerFrame) : encodePng(frames[0]),
    seal: sealedPng,
    decode: (bytes, file) => readPngFrames(bytes, file) ?? [readPng(bytes, file)],
  },
  pcx: {
    ending: '.pcx',
    animates: false,
    holdsSheets: true,
    showsInBrowser: false,
    encode: ([picture], { palette, dither }) => encodePcx(picture, palette, dither),
    seal(bytes, [{ subject }]) {
      const sealed = bytes.slice();
      sealed.set(blankSealFor(subject, SPARE_HEADER_BYTES.length), SPARE_HEADER_BYTES.start);
      return fillSeal(sealed);
    },
    decode: (bytes, file) => [readPcx(bytes, file)],
  },
  gif: {
    ending: '.gif',
    animates: true,
    holdsSheets: true,
    showsInBrowser: true,
    encode: (frames, { ticksPerFrame, palette, dither }) => encodeGif(frames, ticksPerFrame, palette, dither),
    seal: (bytes, [{ subject }]) => fillSeal(withGifComment(bytes, blankSealFor(subject, MOST_COMMENT_BYTES))),
    decode: (bytes, file) => decodeGif(bytes, file),
  },
  gaf: {
    // The game looks for a unit's button under this name.
    ending: '_gadget.gaf',
    animates: false,
    holdsSheets: false,
    showsInBrowser: false,
    encode: ([picture], { name, palette, dither }) => encodeButton(picture, name, palette, dither),
    seal: (bytes, [{ subject }]) => sealedAtEnd(bytes, subject),
    decode: readButton,
  },
} satisfies Record<string, OutputFormat>;

export type Format = keyof typeof OUTPUT_FORMATS;
export const FORMATS = Object.keys(OUTPUT_FORMATS) as Format[];

export const formatOf = (format: Format): OutputFormat => OUTPUT_FORMATS[format];

/** A still PNG of ours that shows no subject, such as a report's. */
export const sealedStill = (picture: Picture): Uint8Array => sealedPng(encodePng(picture), [picture]);
