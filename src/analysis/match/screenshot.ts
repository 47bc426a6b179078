// A screenshot in the terms of a palette, and how a picture of ours agrees with it at one place.

import { sameBytes } from '../../formats/bytes.js';
import type { Picture, Point } from '../../formats/picture.js';
import { TRANSPARENT } from '../../model/colors.js';
import type { Template } from '../../raster/matching.js';
import { colorAt } from '../compare/differences.js';

/** In a screenshot's pixels. The right and bottom edges are exclusive. */
export interface Rectangle {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** How a template agrees with the screenshot at one place. */
export interface Agreement {
  /** The painted pixels that lie inside the screenshot and are not ignored. */
  drawn: number;
  /** Those of them that have the screenshot's colour. */
  equal: number;
  /** The painted pixels that do not count. */
  hidden: number;
}

/** What a pixel of a `Screenshot` holds when it is no colour of the palette. */
export const OFF_PALETTE = 256;
export const BLANK = 257;
export const UNCOUNTED = 258;

/** A palette's entries may share a colour, so a colour goes by its first index but the transparent one. */
export class Screenshot {
  readonly width: number;
  readonly height: number;
  /** The colour of each palette index. */
  readonly colorOf: Uint8Array;
  /** Of each pixel, row by row. */
  readonly colors: Uint16Array;

  constructor(
    readonly picture: Picture,
    palette: Uint8Array,
    ignore: readonly Rectangle[] = [],
  ) {
    const { width, height } = picture;
    this.width = width;
    this.height = height;
    const firstIndex = new Map<number, number>();
    const rgbOf = (index: number): number => colorAt(palette, index) >>> 8;
    firstIndex.set(rgbOf(TRANSPARENT), TRANSPARENT);
    for (let index = 255; index >= 0; index--) if (index !== TRANSPARENT) firstIndex.set(rgbOf(index), index);
    const colorOf = (rgba: number): number =>
      (rgba & 255) === 0 ? BLANK : (firstIndex.get(rgba >>> 8) ?? OFF_PALETTE);
    this.colorOf = new Uint8Array(256).map((_, index) =>
      index === TRANSPARENT ? index : colorOf((rgbOf(index) << 8) | 255),
    );
    const { pixels } = picture;
    const colors = new Uint16Array(width * height);
    if (picture.format === 'indexed') {
      const ofEntries = Uint16Array.from(this.colorOf, (_, index) => colorOf(colorAt(picture.palette, index)));
      for (let at = 0; at < colors.length; at++) colors[at] = ofEntries[pixels[at]];
    } else for (let at = 0; at < colors.length; at++) colors[at] = colorOf(colorAt(pixels, at));
    this.colors = colors;
    const column = (x: number): number => Math.min(Math.max(x, 0), width);
    for (const { left, top, right, bottom } of ignore) {
      for (let y = Math.max(top, 0); y < Math.min(bottom, height); y++)
        this.colors.fill(UNCOUNTED, y * width + column(left), y * width + column(right));
    }
  }

  at(x: number, y: number): number {
    return x >= 0 && x < this.width && y >= 0 && y < this.height ? this.colors[y * this.width + x] : UNCOUNTED;
  }

  /** The part of the screenshot within some pixels of a point, on each axis. */
  around({ x, y }: Point, reach: number): Rectangle {
    return {
      left: Math.max(x - reach, 0),
      top: Math.max(y - reach, 0),
      right: Math.min(x + reach + 1, this.width),
      bottom: Math.min(y + reach + 1, this.height),
    };
  }

  /** Lays a template's hotspot on a pixel. `lasting` counts the unequal pixels that `other` paints wrongly too. */
  agreement(template: Template, hotspot: Point, other = template): Agreement & { lasting: number } {
    const { width, height, pixels } = template;
    const [left, top] = [hotspot.x - template.hotspot.x, hotspot.y - template.hotspot.y];
    const counts = { drawn: 0, equal: 0, hidden: 0, lasting: 0 };
    for (let y = top, at = 0; y < top + height; y++) {
      for (let x = left; x < left + width; x++, at++) {
        if (pixels[at] === TRANSPARENT) continue;
        const color = this.at(x, y);
        if (color === UNCOUNTED) {
          counts.hidden++;
          continue;
        }
        counts.drawn++;
        if (color === this.colorOf[pixels[at]]) counts.equal++;
        else if (this.paintsOtherThan(color, indexAt(other, x - hotspot.x, y - hotspot.y))) counts.lasting++;
      }
    }
    return counts;
  }

  /** Visits each pixel that `agreement` counts as drawn, by its position in the template and in the screenshot. */
  eachCounted(
    template: Template,
    hotspot: Point,
    visit: (ours: number, theirs: number, isEqual: boolean) => void,
  ): void {
    const { width, height, pixels } = template;
    const [left, top] = [hotspot.x - template.hotspot.x, hotspot.y - template.hotspot.y];
    for (let y = top, at = 0; y < top + height; y++) {
      for (let x = left; x < left + width; x++, at++) {
        const color = pixels[at] === TRANSPARENT ? UNCOUNTED : this.at(x, y);
        if (color !== UNCOUNTED) visit(at, y * this.width + x, color === this.colorOf[pixels[at]]);
      }
    }
  }

  private paintsOtherThan(color: number, index: number): boolean {
    return index !== TRANSPARENT && this.colorOf[index] !== color;
  }
}

/** The index that a template has at an offset from its hotspot. */
export function indexAt({ width, height, pixels, hotspot }: Template, dx: number, dy: number): number {
  const x = hotspot.x + dx;
  const y = hotspot.y + dy;
  return x >= 0 && x < width && y >= 0 && y < height ? pixels[y * width + x] : TRANSPARENT;
}

export function isSameTemplate(a: Template, b: Template): boolean {
  const sameBox = a.width === b.width && a.hotspot.x === b.hotspot.x && a.hotspot.y === b.hotspot.y;
  return sameBox && sameBytes(a.pixels, b.pixels);
}

/** Rewards both the equal pixels' `weight` and their share, so that neither a sliver nor mere size wins. */
export function merit(equal: number, drawn: number, weight = equal): number {
  return drawn === 0 ? 0 : weight * (equal / drawn) ** 2;
}

/** A handful of pixels can agree with anything. */
export function countsEnough(drawn: number, painted: number): boolean {
  return drawn > 0 && drawn >= Math.min(48, painted / 4);
}
