import type { BatchResult } from '../batch/result.js';

interface Size {
  width: number;
  height: number;
}

/** The room that every card of a grid gives its picture, in CSS pixels. */
export interface Stage {
  /** While each picture is zoomed to fit. */
  fit: Size;
  /** For each step of a chosen zoom. */
  full: Size;
}

const FIT_WIDTH = { least: 152, most: 256 };
const FIT_HEIGHT = { least: 136, most: 256 };
/** A picture is a giant when it is past both this many pixels and this many times the median. */
const GIANT = { side: 256, medians: 3 };

/** A few giants shrink to fit, rather than leave all other cards nearly empty. */
export function stageFor(results: BatchResult[]): Stage {
  const widths = ordinarySides(results.flatMap(({ width }) => width ?? []));
  const heights = ordinarySides(results.flatMap(({ height }) => height ?? []));
  return {
    fit: { width: fitSide(widths, FIT_WIDTH), height: fitSide(heights, FIT_HEIGHT) },
    full: { width: widths.at(-1) ?? 0, height: heights.at(-1) ?? 0 },
  };
}

/** In rising order. */
function ordinarySides(sides: number[]): number[] {
  const sorted = sides.toSorted((a, b) => a - b);
  const most = Math.max(GIANT.side, sorted[(sorted.length - 1) >> 1] * GIANT.medians);
  return sorted.filter((side) => side <= most);
}

function fitSide(sides: number[], { least, most }: typeof FIT_WIDTH): number {
  return Math.max(least, Math.min(most, sides.at(-1) ?? 0));
}
