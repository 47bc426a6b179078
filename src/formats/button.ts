// A build-menu button: a GAF with one entry of three frames, which the game shows at rest, pressed and disabled.

import { platform } from '#platform';
import { attempt, fileError } from '../diagnostics/error.js';
import { viewOf } from './bytes.js';
import { ENTRY_BYTES, type GafFrame, HEADER_BYTES, NAME_AT, readGaf, writeGaf } from './gaf.js';
import type { StoredEntry } from './gaf-entries.js';
import { checkPicture, type Picture, rgbaOf } from './picture.js';
import { blendingQuantizer, type Dither, isPictureColor, luma, nearestColorFinder, quantize } from './quantize.js';
import { foldCase } from './text.js';

/** It is no picture colour, so no pixel gets it. */
const TRANSPARENT_INDEX = 9;
const TICKS = 10;

/** The greys of the bevel, one pixel wide. */
const EDGE = { top: 255, right: 139, left: 75, bottom: 0 };

const brighter = (value: number): number => Math.min(255, Math.round(value * 0.95 + 48));
const dimmer = (value: number): number => Math.round(value * 0.65);

/** The end of an entry's name field. The game reads a name only up to its first zero byte, and many have junk after it. */
const SIGNATURE_AT = ENTRY_BYTES - 4;

/** A GAF with the one entry `name`, which is signed if its name leaves room. */
export function encodeButton(picture: Picture, name: string, palette: Uint8Array, dither?: Dither): Uint8Array {
  const frames = buttonFrames(picture, palette, dither);
  const bytes = writeGaf([{ name: entryNameOf(name), loops: true, frames: () => frames }]);
  const view = viewOf(bytes);
  const signatureAt = view.getUint32(HEADER_BYTES, true) + SIGNATURE_AT;
  if (NAME_AT + name.length < SIGNATURE_AT) view.setUint32(signatureAt, signatureOf(frames), true);
  return bytes;
}

/** Many units share a file, so each entry tells for itself whether we drew it, and nobody has painted on it since. */
export function isSigned(entry: StoredEntry): boolean {
  const signature = entry.reader.u32(entry.at + SIGNATURE_AT);
  return signature !== 0 && attempt(() => signatureOf(entry.frames())) === signature;
}

const signatureOf = (frames: readonly GafFrame[]): number =>
  frames.reduce((sum, { pixels }) => platform.crc32(pixels, sum), 1) >>> 0;

export const entryNameOf = (name: string): string => name.replace(/[a-z]+/g, (letters) => letters.toUpperCase());

/** The button for a picture, in the indices of `palette` (256 × RGBA). */
export function buttonFrames(picture: Picture, palette: Uint8Array, dither?: Dither): GafFrame[] {
  checkPicture(picture);
  const { width, height } = picture;
  const normal = bevelled(picture);
  const quantizer = blendingQuantizer(palette);
  const indicesOf = (pixels: Uint8Array): Uint8Array =>
    quantize({ format: 'rgba', width, height, pixels, warnings: [] }, quantizer, () => false, dither);
  const layout = {
    width,
    height,
    originX: width >> 1,
    originY: height >> 1,
    key: TRANSPARENT_INDEX,
    packed: false,
    ticks: TICKS,
  };
  const states = [indicesOf(normal), indicesOf(lit(normal)), greyIndices(normal, palette)];
  return states.map((pixels) => ({ ...layout, pixels }));
}

/** The picture over black, inside its bevel. */
function bevelled(picture: Picture): Uint8Array {
  const { width, height } = picture;
  const source = rgbaOf(picture);
  const colors = new Uint8Array(source.length).fill(255);
  for (let at = 0; at < colors.length; at += 4)
    for (let i = at; i < at + 3; i++) colors[i] = Math.round((source[i] * source[at + 3]) / 255);
  const paint = (pixel: number, grey: number): unknown => colors.fill(grey, pixel * 4, pixel * 4 + 3);
  for (let y = 0; y < height; y++) {
    paint(y * width, EDGE.left);
    paint(y * width + width - 1, EDGE.right);
  }
  for (let x = 0; x < width; x++) {
    paint(x, EDGE.top);
    paint((height - 1) * width + x, EDGE.bottom);
  }
  return colors;
}

function lit(colors: Uint8Array): Uint8Array {
  const bright = colors.slice();
  for (let at = 0; at < colors.length; at += 4) for (let i = at; i < at + 3; i++) bright[i] = brighter(colors[i]);
  return bright;
}

/** The nearest entry to a grey is often tinted, so only the palette's 16 least tinted ones, and their equals, count. */
function greyIndices(colors: Uint8Array, palette: Uint8Array): Uint8Array {
  const tints = Array.from({ length: 256 }, (_, index) => {
    const [red, green, blue] = [palette[index * 4], palette[index * 4 + 1], palette[index * 4 + 2]];
    return isPictureColor(index) ? Math.max(red, green, blue) - Math.min(red, green, blue) : 256;
  });
  const most = [...tints].sort((a, b) => a - b)[15];
  const nearest = nearestColorFinder(palette, (index) => tints[index] <= most);
  const indices = new Uint8Array(colors.length / 4);
  for (let i = 0; i < indices.length; i++) {
    const grey = dimmer(luma(colors[i * 4], colors[i * 4 + 1], colors[i * 4 + 2]));
    indices[i] = nearest(grey, grey, grey);
  }
  return indices;
}

/** The frames of the entry with this name, or failing that of every entry. A button's first is the one at rest. */
export function readButton(bytes: Uint8Array, file: string, palette: Uint8Array, name = ''): Picture[] {
  const entries = readGaf(bytes, file, () => {});
  const own = entries.find((entry) => foldCase(entry.name) === name);
  const frames = (own ? [own] : entries).flatMap((entry) => entry.frames());
  if (frames.length === 0 || frames.some(({ pixels }) => pixels.length === 0))
    throw fileError('malformed', file, 'it holds no picture. Replace it.');
  return frames.map(({ width, height, pixels }) => ({
    format: 'indexed',
    width,
    height,
    pixels,
    palette,
    warnings: [],
  }));
}
