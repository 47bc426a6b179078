import type { Point } from '../../formats/picture.js';
import { bytesOf, type PixelValue, readPixels } from '../widgets/png-pixels.js';
import { DIFF_COLORS } from './diff-colors.js';
import { unpackNotes } from './notes.js';

/** One of an entry's pictures, at its place on their common canvas. */
export interface Pane extends Point {
  role: 'expected' | 'actual' | 'diff';
  label: string;
  src: string;
  width: number;
  height: number;
  at(point: Point): PixelValue | undefined;
}

export interface ComparisonData {
  width: number;
  height: number;
  panes: Pane[];
  notesAt(point: Point): string[];
}

/** Reads an entry's markup. Pixels and notes are unpacked only when first pointed at. */
export function readComparison(element: HTMLElement): ComparisonData {
  const panes = Array.from(element.querySelectorAll('figure'), readPane);
  const packed = element.dataset.notes;
  let notesAt: ComparisonData['notesAt'] | undefined;
  return {
    width: Math.max(...panes.map(({ x, width }) => x + width)),
    height: Math.max(...panes.map(({ y, height }) => y + height)),
    panes,
    notesAt(point) {
      notesAt ??= packed ? unpackNotes(packed) : () => [];
      return notesAt(point);
    },
  };
}

function readPane(figure: HTMLElement): Pane {
  const image = figure.querySelector('img') as HTMLImageElement;
  const { src, alt: label } = image;
  const [width, height] = ['width', 'height'].map((side) => Number(image.getAttribute(side)));
  const [x, y] = [Number(figure.dataset.x), Number(figure.dataset.y)];
  const indexed = figure.dataset.indexed === 'true';
  let pixels: ReturnType<typeof readPixels> | undefined;
  function at(point: Point): PixelValue | undefined {
    pixels ??= readPixels(bytesOf(src.slice(src.indexOf(',') + 1)));
    const value = pixels.at(point.x - x, point.y - y);
    return indexed ? value : value && { color: value.color };
  }
  return { role: figure.dataset.role as Pane['role'], label, src, x, y, width, height, at };
}

/** How the pictures differ at a point, if they do. */
export const differenceAt = (diff: Pane, point: Point): string | undefined => DIFF_COLORS[diff.at(point)?.color ?? ''];

/** The first differing pixel after `from` in reading order, going round at the end. */
export function nextDifference(diff: Pane, from: Point | undefined): Point | undefined {
  const { width, height } = diff;
  const start = from ? from.y * width + from.x + 1 : 0;
  for (let step = 0; step < width * height; step++) {
    const at = (start + step) % (width * height);
    const point = { x: at % width, y: Math.floor(at / width) };
    if (differenceAt(diff, point)) return point;
  }
  return undefined;
}
