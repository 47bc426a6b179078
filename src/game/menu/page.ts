// Paints one page of a build menu, as the game's side panel shows it.

import type { SpritePart } from '../../formats/gaf.js';
import type { Colors } from '../../model/colors.js';
import type { Box } from '../../raster/box.js';
import type { Button } from './buttons.js';

/** One frame of a GAF entry. Its parts lie about its origin. */
export interface ArtFrame {
  width: number;
  height: number;
  originX: number;
  originY: number;
  parts: readonly SpritePart[];
}

export interface PageButton extends Button {
  /** The frame for its state. `gaf` is the file's path as its layer spells it. Without art it is a plain box. */
  art: { gaf: string; entry: string; frame: ArtFrame } | undefined;
}

export interface Page {
  page: number;
  /** The file's path as its layer spells it. */
  gui: string;
  width: number;
  height: number;
  panel: ArtFrame | undefined;
  /** Without a panel: nine frames, row by row, for the corners, the edges and the middle. */
  tiles: readonly ArtFrame[];
  buttons: PageButton[];
}

interface PaintedPage {
  pixels: Uint8Array;
  /** For each pixel, the place in `buttons` of the one that painted it, or -1. */
  owners: Int32Array;
}

const FRAME_OF_STATE = { normal: 0, pressed: 1, grey: 2 };

/** Of frames that start with the one at rest. */
export const frameFor = <Frame>(state: Button['state'], frames: readonly Frame[]): Frame =>
  frames[Math.min(FRAME_OF_STATE[state], frames.length - 1)];

/** The plain buttons come in sizes of four frames each. Gives the frames from the nearest size on. */
export function nearestSize<Frame extends Pick<Box, 'width' | 'height'>>(
  button: Button,
  frames: readonly Frame[],
): Frame[] {
  const misfit = ({ width, height }: Frame): number =>
    Math.abs(width - button.width) + Math.abs(height - button.height);
  let best = 0;
  for (let at = 4; at < frames.length; at += 4) if (misfit(frames[at]) < misfit(frames[best])) best = at;
  return frames.slice(best);
}

export function paintPage(page: Page, colors: Colors): PaintedPage {
  const painter = new Painter(page.width, page.height, colors);
  const { panel, tiles } = page;
  if (panel) painter.frame(panel, -panel.originX, -panel.originY);
  else if (tiles.length >= 9) paintTiles(painter, page);
  for (const [at, button] of page.buttons.entries()) {
    painter.owner = at;
    paintButton(painter, button, colors);
  }
  return painter;
}

function paintTiles(painter: Painter, { width, height, tiles }: Page): void {
  const placesIn = (length: number, step: number): { at: number; third: number }[] => {
    const count = step > 0 ? Math.ceil(length / step) : 0;
    const place = (i: number) =>
      i > 0 && i === count - 1 ? { at: length - step, third: 2 } : { at: i * step, third: Math.min(i, 1) };
    return Array.from({ length: count }, (_, i) => place(i));
  };
  for (const row of placesIn(height, tiles[0].height)) {
    for (const column of placesIn(width, tiles[0].width))
      painter.frame(tiles[row.third * 3 + column.third], column.at, row.at);
  }
}

const BOX_COLORS = { raised: { fill: 84, near: 82, far: 0 }, greyed: { fill: 83, near: 0, far: 83 } };
const BOX_EDGE = 2;
const GREYED_SHADE_ROW = 12;

function paintButton(painter: Painter, { x, y, width, height, state, art }: PageButton, colors: Colors): void {
  const box = { left: x, top: y, width, height };
  if (!art) {
    const { fill, near, far } = BOX_COLORS[state === 'grey' ? 'greyed' : 'raised'];
    painter.recolor(box, (_, across, down) => {
      const [toNear, toFar] = [Math.min(across, down), Math.min(width - 1 - across, height - 1 - down)];
      return Math.min(toNear, toFar) >= BOX_EDGE ? fill : toNear < toFar ? near : far;
    });
    return;
  }
  painter.frame(art.frame, x, y);
  if (state !== 'grey') return;
  const { grey, shade } = colors;
  // The game takes the index for a signed byte, so the upper half of the palette comes from the row before.
  painter.recolor(box, (index) => shade[GREYED_SHADE_ROW * 256 + ((grey[index] << 24) >> 24)]);
}

/** A page's pixels. What falls outside them is dropped. */
class Painter implements PaintedPage {
  readonly pixels: Uint8Array;
  readonly owners: Int32Array;
  owner = -1;

  constructor(
    private readonly width: number,
    private readonly height: number,
    private readonly colors: Colors,
  ) {
    this.pixels = new Uint8Array(width * height);
    this.owners = new Int32Array(width * height).fill(-1);
  }

  /** With its top left corner at x, y. */
  frame({ originX, originY, parts }: ArtFrame, x: number, y: number): void {
    for (const part of parts) {
      const { width, height, pixels, coverage, blended } = part;
      const box = { left: x + originX - part.originX, top: y + originY - part.originY, width, height };
      this.recolor(box, (beneath, across, down) => {
        const at = down * width + across;
        if (!coverage[at]) return undefined;
        return blended ? this.colors.blend[pixels[at] * 256 + beneath] : pixels[at];
      });
    }
  }

  /** `colorAt` counts from the box's corner, and gives nothing for a pixel that it leaves. */
  recolor(box: Box, colorAt: (index: number, across: number, down: number) => number | undefined): void {
    const [right, bottom] = [Math.min(box.left + box.width, this.width), Math.min(box.top + box.height, this.height)];
    for (let y = Math.max(box.top, 0); y < bottom; y++) {
      for (let x = Math.max(box.left, 0); x < right; x++) {
        const at = y * this.width + x;
        const index = colorAt(this.pixels[at], x - box.left, y - box.top);
        if (index === undefined) continue;
        this.pixels[at] = index;
        this.owners[at] = this.owner;
      }
    }
  }
}
