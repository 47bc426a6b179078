// How much an agreement proves. Equal pixels alone prove little: a dark unit agrees with any dark ground.

import type { Point } from '../../formats/picture.js';
import { TRANSPARENT } from '../../model/colors.js';
import { merit, OFF_PALETTE, type Screenshot, type Template, UNCOUNTED } from './screenshot.js';

export interface Score {
  drawn: number;
  equal: number;
  /** The surprise of the equal pixels, summed. */
  bits: number;
  /** With the bits as the weight. */
  merit: number;
}

/** One rare colour must not outweigh many pixels. */
const MOST_BITS = 5;
const STEPS_PER_BIT = 16;

/** A screenshot with each pixel's surprise: how seldom its colour follows that of its left or upper neighbour. */
export class Evidence {
  private readonly surprise: Uint8Array;

  constructor(readonly screenshot: Screenshot) {
    const { width, colors } = screenshot;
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

  /** Lays a template's hotspot on a pixel, and looks at every `rowStep`-th row. */
  score({ width, height, pixels, hotspot }: Template, { x: atX, y: atY }: Point, rowStep = 1): Score {
    const { surprise, screenshot } = this;
    const { colors, colorOf } = screenshot;
    const left = atX - hotspot.x;
    const top = atY - hotspot.y;
    const firstX = Math.max(0, -left);
    const count = Math.min(width, screenshot.width - left) - firstX;
    let drawn = 0;
    let equal = 0;
    let steps = 0;
    for (let y = Math.max(0, -top); y < Math.min(height, screenshot.height - top); y += rowStep) {
      let ours = y * width + firstX;
      let theirs = (top + y) * screenshot.width + left + firstX;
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
    const bits = steps / STEPS_PER_BIT;
    return { drawn, equal, bits, merit: merit(equal, drawn, bits) };
  }
}
