// How much an agreement proves. Equal pixels alone prove little: a dark unit agrees with any dark ground.

import type { Point } from '../../formats/picture.js';
import { TRANSPARENT } from '../../model/colors.js';
import { type Drawing, type Field, OFF_PALETTE, UNCOUNTED } from './field.js';

export interface Score {
  drawn: number;
  equal: number;
  /** The surprise of the equal pixels, summed. */
  bits: number;
  /** Rewards both the bits and the share of equal pixels, so that neither a sliver nor mere size wins. */
  merit: number;
}

/** One rare colour must not outweigh many pixels. */
const MOST_BITS = 5;
const STEPS_PER_BIT = 16;

export const scoreOf = (drawn: number, equal: number, bits: number): Score => ({
  drawn,
  equal,
  bits,
  merit: drawn === 0 ? 0 : bits * (equal / drawn) ** 2,
});

/** A screenshot with each pixel's surprise: how seldom its colour follows that of its left or upper neighbour. */
export class Evidence {
  private readonly surprise: Uint8Array;

  constructor(readonly field: Field) {
    const { width, colors } = field;
    const surprise = new Uint8Array(colors.length).fill(MOST_BITS * STEPS_PER_BIT);
    for (const back of [1, width]) {
      const pairs = new Int32Array(256 * 256);
      const totals = new Int32Array(256);
      const counts = (at: number): boolean => (colors[at] | colors[at - back]) < OFF_PALETTE;
      for (let at = back; at < colors.length; at++) {
        if (!counts(at)) continue;
        pairs[colors[at - back] * 256 + colors[at]]++;
        totals[colors[at - back]]++;
      }
      const steps = pairs.map((count, pair) => count && STEPS_PER_BIT * Math.log2((totals[pair >> 8] + 1) / count));
      for (let at = back; at < colors.length; at++) {
        if (counts(at)) surprise[at] = Math.min(surprise[at], steps[colors[at - back] * 256 + colors[at]]);
      }
    }
    this.surprise = surprise;
  }

  bitsAt(at: number): number {
    return this.surprise[at] / STEPS_PER_BIT;
  }

  /** Lays a drawing's hotspot on a pixel, and looks at every `rowStep`-th row. */
  score({ width, height, pixels, hotspot }: Drawing, { x: atX, y: atY }: Point, rowStep = 1): Score {
    const { surprise, field } = this;
    const { colors, colorOf } = field;
    const left = atX - hotspot.x;
    const top = atY - hotspot.y;
    const firstX = Math.max(0, -left);
    const count = Math.min(width, field.width - left) - firstX;
    let drawn = 0;
    let equal = 0;
    let steps = 0;
    for (let y = Math.max(0, -top); y < Math.min(height, field.height - top); y += rowStep) {
      let ours = y * width + firstX;
      let theirs = (top + y) * field.width + left + firstX;
      for (const end = ours + count; ours < end; ours++, theirs++) {
        const index = pixels[ours];
        if (index === TRANSPARENT) continue;
        const color = colors[theirs];
        if (color !== UNCOUNTED) drawn++;
        if (color !== colorOf[index]) continue;
        equal++;
        steps += surprise[theirs];
      }
    }
    return scoreOf(drawn, equal, steps / STEPS_PER_BIT);
  }
}
