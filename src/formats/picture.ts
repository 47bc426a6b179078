import { usageError } from '../diagnostics/error.js';
import type { Finding } from '../diagnostics/finding.js';
import { checkPictureSize } from '../diagnostics/limits.js';
import { isBytes } from './bytes.js';

export interface Point {
  x: number;
  y: number;
}

/** Pixels run left to right, top row first. */
export type Picture = {
  width: number;
  height: number;
  /** The pixel on which the subject's origin lies. */
  hotspot?: Point;
  /** What the picture shows, as in `unit/armcom`. */
  subject?: string;
  warnings: Finding[];
} & (
  | {
      format: 'indexed';
      pixels: Uint8Array;
      /** 256 entries of R, G, B, A. */
      palette: Uint8Array;
    }
  | {
      format: 'rgba';
      /** R, G, B, A, not premultiplied. */
      pixels: Uint8Array;
    }
);

export type IndexedPicture = Extract<Picture, { format: 'indexed' }>;

/** A picture that need not be held whole. */
export interface BandedPicture {
  /** All of it but its pixels. */
  head: Picture;
  /** Its rows from the top, some at a time. A band is good only until the next is asked for. */
  bands(): Iterable<Uint8Array>;
}

export const inOneBand = (picture: Picture): BandedPicture => ({ head: picture, bands: () => [picture.pixels] });

/** The picture's colours, four bytes a pixel. An RGBA picture gives its own array. */
export function rgbaOf(picture: Picture): Uint8Array {
  if (picture.format === 'rgba') return picture.pixels;
  const { pixels } = picture;
  const entries = new Int32Array(new Uint8Array(picture.palette).buffer);
  const colors = new Int32Array(pixels.length);
  for (let i = 0; i < pixels.length; i++) colors[i] = entries[pixels[i]];
  return new Uint8Array(colors.buffer);
}

/** A program may make its own pictures, so whatever takes one first makes sure that its fields fit together. */
export function checkPicture(picture: Picture): void {
  const fault = faultOf(picture);
  if (fault !== undefined) throw usageError(`This is not a valid picture: ${fault}.`);
  checkPictureSize(picture.width, picture.height);
}

function faultOf(picture: Picture): string | undefined {
  if (picture?.format !== 'indexed' && picture?.format !== 'rgba') {
    return "it must be an object whose format is 'indexed' or 'rgba', as render and decodePng return";
  }
  const { width, height, hotspot, subject } = picture;
  if (!Number.isInteger(width) || !Number.isInteger(height) || width < 1 || height < 1) {
    return `its width and height must be whole numbers from 1, not ${width} and ${height}`;
  }
  const needed = width * height * (picture.format === 'rgba' ? 4 : 1);
  if (!isBytes(picture.pixels, needed)) {
    return `its pixels must be a Uint8Array of ${needed} bytes, as it is ${width}×${height} and ${picture.format}`;
  }
  if (picture.format === 'indexed' && !isBytes(picture.palette, 1024)) {
    return 'its palette must be a Uint8Array of 1024 bytes, 256 entries of R, G, B, A';
  }
  if (hotspot !== undefined && !(Number.isSafeInteger(hotspot?.x) && Number.isSafeInteger(hotspot.y))) {
    return "its hotspot's x and y must be whole numbers";
  }
  return subject === undefined || typeof subject === 'string' ? undefined : 'its subject must be a string';
}

/** The game's clock, which times scripts, textures and our animations alike. */
export const TICKS_PER_SECOND = 30;
