// A map or scene is too large to send whole, so the page asks for the part in sight, at the scale that it shows.

import { toBase64 } from '@exodus/bytes/base64.js';
import { describePixel } from '../../analysis/inspect/pixel.js';
import type { Subject } from '../../assets/subject.js';
import { isBattlefield } from '../../assets/subject.js';
import { usageError } from '../../diagnostics/error.js';
import type { Finding } from '../../diagnostics/finding.js';
import { checkLimit } from '../../diagnostics/limits.js';
import { colorText } from '../../diagnostics/words.js';
import type { Picture, Point } from '../../formats/picture.js';
import { encodePng } from '../../formats/png.js';
import { type BattlefieldFrame, paint, terrainAt } from '../../game/battlefield/frame.js';
import type { Look } from '../../look/look.js';
import { type Box, intersection, overlaps } from '../../raster/box.js';
import { FieldFrames } from '../../views/battlefield/frames.js';
import { tracerOf } from '../../views/battlefield/trace.js';
import type { BattlefieldRequest } from '../../views/battlefield/view.js';
import { provenanceOf } from '../../views/explain.js';
import { applicable, requestFor } from '../../views/render.js';
import type { Explorer } from './explorer.js';
import type { Part, PixelNotes } from './protocol.js';

export const isInParts = (subject: Subject, { size }: Look): boolean => isBattlefield(subject) && size === undefined;

function fieldRequest(subject: Subject, look: Look): BattlefieldRequest {
  if (!isBattlefield(subject))
    throw usageError(`This is for a map or scene, and ${subject.name} is a ${subject.kind}.`);
  return requestFor(subject, applicable(subject.kind, look).look);
}

export const viewOf = (subject: Subject, look: Look): Box => fieldRequest(subject, look).area;

/** The frame of the whole view. Every part is painted from it, so that panning changes no pixel. */
export function fieldOf(
  { source }: Explorer,
  subject: Subject,
  look: Look,
): { frame: BattlefieldFrame; warnings: Finding[] } {
  return source.keep(['field', subject.kind, subject.name, look], () => {
    const frames = new FieldFrames(fieldRequest(subject, look));
    return { frame: frames.frame(0), warnings: frames.warnings };
  });
}

/** `wanted` is in map pixels. With a `shrink` of 1 the picture is exact. */
export function partOf(frame: BattlefieldFrame, wanted: Box, shrink: number): Part {
  const area = intersection(wanted, frame.view);
  if (area.width === 0 || area.height === 0) throw usageError('The area lies outside the view.');
  if (shrink < 1 || shrink > BLOCK) throw usageError(`shrink must be from 1 to ${BLOCK}.`);
  checkLimit('exploredSide', Math.ceil(Math.max(area.width, area.height) / shrink));
  const picture = shrink === 1 ? exact(frame, area) : shrunk(frame, area, shrink);
  return {
    png: toBase64(encodePng(picture)),
    area: { ...area, width: picture.width * shrink, height: picture.height * shrink },
  };
}

/** Past this many pixels, an overview has the terrain alone. */
const MOST_WITH_THINGS = 4 * 1024 * 1024;

/** The whole view within a square, quickly. */
export function overviewOf(subject: Subject, look: Look, side: number): Picture {
  checkLimit('exploredSide', side);
  const request = fieldRequest(subject, look);
  const { area: view, population } = request;
  const bare = { terrain: population.terrain, colors: subject.colors, view, drawings: [] };
  const frame = view.width * view.height > MOST_WITH_THINGS ? bare : new FieldFrames(request).frame(0);
  return shrunk(frame, view, Math.ceil(Math.max(view.width, view.height) / Math.max(1, side)));
}

/** `point` is from the view's top left corner. */
export function probe(frame: BattlefieldFrame, point: Point): PixelNotes {
  const pixel = { left: frame.view.left + point.x, top: frame.view.top + point.y, width: 1, height: 1 };
  if (!overlaps(pixel, frame.view)) return { notes: describePixel(provenanceOf(undefined)) };
  const [index] = exact(frame, pixel).pixels;
  const color = colorText(frame.colors.palette.subarray(index * 4, index * 4 + 3));
  return { notes: describePixel(provenanceOf(tracerOf(frame)(pixel.left, pixel.top))), value: { color, index } };
}

function exact(frame: BattlefieldFrame, area: Box): Picture {
  const { width, height } = area;
  const pixels = new Uint8Array(width * height);
  paint(frame, area, pixels);
  const palette = frame.colors.palette.map((value, at) => (at % 4 === 3 ? 255 : value));
  return { format: 'indexed', width, height, pixels, palette, warnings: [] };
}

/** The side of the squares in which a shrunk area is painted, in map pixels. */
const BLOCK = 512;

/** Each pixel is the mean of four samples. Only the squares that something stands on are painted in full. */
function shrunk(frame: BattlefieldFrame, area: Box, shrink: number): Picture {
  const [width, height] = [Math.ceil(area.width / shrink), Math.ceil(area.height / shrink)];
  const pixels = new Uint8Array(width * height * 4).fill(255);
  const { palette } = frame.colors;
  const step = Math.ceil(BLOCK / shrink);
  const side = step * shrink;
  const block = new Uint8Array(side * side);
  const [near, far] = [shrink >> 2, (3 * shrink) >> 2];

  for (let row = 0; row < height; row += step) {
    const strip = { ...area, top: area.top + row * shrink, height: side };
    const inStrip = frame.drawings.filter(({ box }) => overlaps(box, strip));
    for (let column = 0; column < width; column += step) {
      const square = { ...strip, left: area.left + column * shrink, width: side };
      const drawings = inStrip.filter(({ box }) => overlaps(box, square));
      const isPainted = drawings.length > 0;
      if (isPainted) paint({ ...frame, drawings }, square, block);
      const entryAt = (x: number, y: number): number =>
        4 * (isPainted ? block[y * side + x] : terrainAt(frame.terrain, square.left + x, square.top + y));
      for (let y = 0; y < Math.min(step, height - row) * shrink; y += shrink) {
        let at = ((row + y / shrink) * width + column) * 4;
        for (let x = 0; x < Math.min(step, width - column) * shrink; x += shrink, at += 4) {
          const a = entryAt(x + near, y + near);
          const b = entryAt(x + far, y + near);
          const c = entryAt(x + near, y + far);
          const d = entryAt(x + far, y + far);
          for (let i = 0; i < 3; i++)
            pixels[at + i] = (palette[a + i] + palette[b + i] + palette[c + i] + palette[d + i]) >> 2;
        }
      }
    }
  }
  return { format: 'rgba', width, height, pixels, warnings: [] };
}
