// Finds and scores small pictures in one screenshot. The screenshot and its index outlast any `scope`, and are larger
// than the cache, so each has a kernel and a memory of its own.

import { LIMITS } from '../diagnostics/limits.js';
import type { Picture, Point } from '../formats/picture.js';
import { type Address, type Kernel, newKernel, padded } from './memory.js';

/** What is searched for: an exact picture over nothing, indexed and with a hotspot. */
export type Template = Picture & { hotspot: Point };

export interface Peak extends Point {
  /** Those of the hotspot and its eight neighbours: an angle that is a little off scatters them. */
  votes: number;
}

/** A byte for each pixel, row by row. */
interface Planes {
  width: number;
  height: number;
  colors: Uint8Array;
  /** What a pixel is worth if it is equalled, up to 127; or a `Weight`. */
  weights: Uint8Array;
  /** The colour of each palette index. Only the transparent index may have that as its colour. */
  colorOf: Uint8Array;
}

/** The weights of a pixel that nothing can equal, and of one that does not count at all. */
export const Weight = { unequal: 0x80, uncounted: 0xff };

const MOST_PEAKS = 400;

// As in kernel/matching.ts.
const COUNTERS = 2 ** 17;
const COMMONEST = 511;
const MOST_AREA = 6000;
const VOTER_BYTES = 12;

const sumOf = (sizes: number[]): number => sizes.reduce((sum, size) => sum + size, 0);

export class Matcher {
  private readonly kernel: Kernel;
  private readonly bytes: Uint8Array;
  private readonly results: Int32Array;
  private readonly search: Address;
  private readonly pixels: Address;
  private template: Template | undefined;

  constructor({ width, height, colors, weights, colorOf }: Planes) {
    const bits = Math.min(Math.max(Math.ceil(Math.log2(colors.length)) + 1, 18), 24);
    // In the order of the fields of `Search`, after that record itself.
    const sizes = [
      ...[64, colors.length, colors.length, 256, 4 * (2 ** bits + 1), 4 * colors.length, 2 ** bits / 8],
      ...[COUNTERS, 4 * (COMMONEST + 1), VOTER_BYTES * (MOST_AREA + LIMITS.pictureSide.most), 8 * COUNTERS],
      LIMITS.picturePixels.most,
    ].map(padded);
    this.kernel = newKernel(sumOf(sizes));
    const first = padded(this.kernel.firstFreeByte());
    const [search, ...lists] = sizes.map((_, at) => sumOf(sizes.slice(0, at)) + first);
    const { buffer } = this.kernel.memory;
    this.bytes = new Uint8Array(buffer);
    for (const [at, plane] of [colors, weights, colorOf].entries()) this.bytes.set(plane, lists[at]);
    new Int32Array(buffer, search).set([width, height, bits, ...lists]);
    this.search = search;
    this.results = new Int32Array(buffer, lists[lists.length - 2]);
    this.pixels = lists[lists.length - 1];
    this.kernel.indexPatches(search);
  }

  /** Lays a template's hotspot on a pixel, and looks at every `rowStep`-th row. `weight` is that of the equal pixels. */
  score(template: Template, { x, y }: Point, rowStep: number): { drawn: number; equal: number; weight: number } {
    const { results } = this;
    this.take(template);
    this.kernel.scoreTemplate(this.search, x - template.hotspot.x, y - template.hotspot.y, rowStep);
    return { drawn: results[0], equal: results[1], weight: results[2] + results[3] + results[4] + results[5] };
  }

  /** The hotspots with the most votes, best first. The work depends on the template, and hardly on the screenshot. */
  peaks(template: Template): Peak[] {
    const { results } = this;
    const { hotspot } = template;
    this.take(template);
    const peaks: Peak[] = [];
    for (let at = 0, end = 2 * this.kernel.findPeaks(this.search); at < end; at += 2) {
      const left = (results[at] << 16) >> 16;
      peaks.push({ x: left + hotspot.x, y: ((results[at] - left) >> 16) + hotspot.y, votes: results[at + 1] });
    }
    return peaks.sort((a, b) => b.votes - a.votes).slice(0, MOST_PEAKS);
  }

  private take(template: Template): void {
    if (template === this.template) return;
    this.template = template;
    this.bytes.set(template.pixels, this.pixels);
    this.kernel.takeTemplate(this.search, template.width, template.height);
  }
}
