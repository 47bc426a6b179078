// The formats in which pictures are saved, a row each.

import type { ShownFrame } from '../formats/animation.js';
import { readPngFrames } from '../formats/apng.js';
import { encodeButton, readButton } from '../formats/button.js';
import { decodeGif, encodeGif, MOST_COMMENT_BYTES, withGifComment } from '../formats/gif.js';
import { encodePcx, readPcx, SPARE_HEADER_BYTES } from '../formats/pcx.js';
import type { Picture } from '../formats/picture.js';
import type { Dither } from '../formats/quantize.js';
import type { FullLook } from '../look/look.js';
import { blankSealFor, fillSeal, sealedAtEnd, sealedPng } from './seal.js';

/** What is needed besides the frames. */
export interface Encoding {
  /** The subject's name. */
  name: string;
  /** What the seal says that it shows, as in `unit/armcom`. */
  subject: string;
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
  /** Whether it brings true colours down to the palette, so that dithering has a use. */
  dithers: boolean;
  /** Whether a picture that is too large to hold can be written in bands. */
  takesBands?: boolean;
  /** What its pictures look like, unless their look says otherwise. */
  look?: FullLook;
  /** Gives the sealed file. It goes through the frames once, and keeps only a few. */
  encode(frames: Iterable<Picture>, encoding: Encoding): Uint8Array;
  /** Every frame. `palette` is for a format that has none of its own, and `name` for one that holds several subjects. */
  decode(bytes: Uint8Array, file: string, palette: Uint8Array, name?: string): Iterable<ShownFrame>;
}

const OUTPUT_FORMATS = {
  png: {
    ending: '.png',
    animates: true,
    holdsSheets: true,
    showsInBrowser: true,
    dithers: false,
    takesBands: true,
    encode: (frames, { ticksPerFrame }) => sealedPng(frames, ticksPerFrame),
    decode: readPngFrames,
  },
  pcx: {
    ending: '.pcx',
    animates: false,
    holdsSheets: true,
    showsInBrowser: false,
    dithers: true,
    encode([picture], { subject, palette, dither }) {
      const bytes = encodePcx(picture, palette, dither);
      bytes.set(blankSealFor(subject, SPARE_HEADER_BYTES.length), SPARE_HEADER_BYTES.start);
      return fillSeal(bytes);
    },
    decode: (bytes, file) => [readPcx(bytes, file)],
  },
  gif: {
    ending: '.gif',
    animates: true,
    holdsSheets: true,
    showsInBrowser: true,
    dithers: true,
    encode(frames, { subject, ticksPerFrame, palette, dither }) {
      const bytes = encodeGif(frames, ticksPerFrame, palette, dither);
      return fillSeal(withGifComment(bytes, blankSealFor(subject, MOST_COMMENT_BYTES)));
    },
    decode: decodeGif,
  },
  gaf: {
    // The game looks for a download's button under this name.
    ending: '_gadget.gaf',
    animates: false,
    holdsSheets: false,
    look: { size: 64, view: 'showcase' },
    showsInBrowser: false,
    dithers: true,
    encode: ([picture], { name, subject, palette, dither }) =>
      sealedAtEnd(encodeButton(picture, name, palette, dither), subject),
    decode: readButton,
  },
} satisfies Record<string, OutputFormat>;

export type Format = keyof typeof OUTPUT_FORMATS;
export const FORMATS = Object.keys(OUTPUT_FORMATS) as Format[];

export const formatOf = (format: Format): OutputFormat => OUTPUT_FORMATS[format];

/** The format that a file's extension names, if any. */
export const formatOfFile = (file: string): Format | undefined =>
  FORMATS.find((format) => file.toLowerCase().endsWith(`.${format}`));

/** A still PNG of ours that shows no subject, such as a report's. */
export const sealedStill = (picture: Picture): Uint8Array => sealedPng([picture]);
