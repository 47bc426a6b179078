// How much an agreement proves. Equal pixels alone prove little: a dark unit agrees with any dark ground.

import type { Point } from '../../formats/picture.js';
import { Matcher, type Template, Weight } from '../../raster/matching.js';
import { merit, OFF_PALETTE, type Screenshot, UNCOUNTED } from './screenshot.js';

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
  readonly matcher: Matcher;
  private readonly surprise: Uint8Array;

  constructor(readonly screenshot: Screenshot) {
    const { width, colors } = screenshot;
    const surprise = new Uint8Array(colors.length).fill(MOST_BITS * STEPS_PER_BIT);
    for (const back of [1, width]) lowerSurprise(surprise, colors, back);
    for (let at = 0; at < colors.length; at++) {
      if (colors[at] >= OFF_PALETTE) surprise[at] = colors[at] === UNCOUNTED ? Weight.uncounted : Weight.unequal;
    }
    this.surprise = surprise;
    this.matcher = new Matcher({ ...screenshot, colors: new Uint8Array(colors), weights: surprise });
  }

  /** Of a pixel that has a colour of the palette. */
  bitsAt(at: number): number {
    return this.surprise[at] / STEPS_PER_BIT;
  }

  /** Lays a template's hotspot on a pixel, and looks at every `rowStep`-th row. */
  score(template: Template, at: Point, rowStep = 1): Score {
    const { drawn, equal, weight } = this.matcher.score(template, at, rowStep);
    const bits = weight / STEPS_PER_BIT;
    return { drawn, equal, bits, merit: merit(equal, drawn, bits) };
  }
}

/** Goes by the neighbour that lies so many pixels back. */
function lowerSurprise(surprise: Uint8Array, colors: Uint16Array, back: number): void {
  const pairs = new Int32Array(256 * 256);
  const totals = new Int32Array(256);
  for (let at = back; at < colors.length; at++) {
    if ((colors[at] | colors[at - back]) >= OFF_PALETTE) continue;
    pairs[colors[at - back] * 256 + colors[at]]++;
    totals[colors[at - back]]++;
  }
  const steps = pairs.map((count, pair) => count && STEPS_PER_BIT * Math.log2((totals[pair >> 8] + 1) / count));
  for (let at = back; at < colors.length; at++) {
    if ((colors[at] | colors[at - back]) >= OFF_PALETTE) continue;
    surprise[at] = Math.min(surprise[at], steps[colors[at - back] * 256 + colors[at]]);
  }
}
