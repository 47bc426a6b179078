import type { Finding } from '../problems/finding.js';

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
  | { format: 'indexed'; pixels: Uint8Array /** 256 entries of R, G, B, A. */; palette: Uint8Array }
  | { format: 'rgba' /** R, G, B, A, not premultiplied. */; pixels: Uint8Array }
);

export type IndexedPicture = Extract<Picture, { format: 'indexed' }>;

/** The picture's colours, four bytes a pixel. An RGBA picture gives its own array. */
export function rgbaOf(picture: Picture): Uint8Array {
  if (picture.format === 'rgba') return picture.pixels;
  const { pixels } = picture;
  const entries = new Uint32Array(Uint8Array.from(picture.palette).buffer);
  const colors = new Uint32Array(pixels.length);
  for (let i = 0; i < pixels.length; i++) colors[i] = entries[pixels[i]];
  return new Uint8Array(colors.buffer);
}
