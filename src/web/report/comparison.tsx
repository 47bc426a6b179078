import { inflateSync, strFromU8 } from 'fflate';
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Point } from '../../formats/picture.js';
import { Button, Choice, IconButton, type Option, wantsStillness } from '../widgets/controls.js';
import { bytesOf, type PixelValue, Readout, readPixels, Swatch } from '../widgets/readout.js';
import { PlacedImage, Viewer, type Zoom, ZoomChoice } from '../widgets/viewer.js';
import { DIFF_COLORS, type PackedNotes } from './protocol.js';

/** One of an entry's pictures, at its place on their common canvas. */
interface Pane extends Point {
  role: 'expected' | 'actual' | 'diff';
  label: string;
  src: string;
  width: number;
  height: number;
  at(point: Point): PixelValue | undefined;
}

interface ComparisonData {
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
const differenceAt = (diff: Pane, point: Point): string | undefined => DIFF_COLORS[diff.at(point)?.color ?? ''];

/** The first differing pixel after `from` in reading order, going round at the end. */
function nextDifference(diff: Pane, from: Point | undefined): Point | undefined {
  const { width, height } = diff;
  const start = from ? from.y * width + from.x + 1 : 0;
  for (let step = 0; step < width * height; step++) {
    const at = (start + step) % (width * height);
    const point = { x: at % width, y: Math.floor(at / width) };
    if (differenceAt(diff, point)) return point;
  }
  return undefined;
}

/** Gives the lines that explain a point of the canvas. */
function unpackNotes(base64: string): (point: Point) => string[] {
  const { x, y, width, height, notes, steps }: PackedNotes = JSON.parse(strFromU8(inflateSync(bytesOf(base64))));
  const index = Int32Array.from(steps);
  for (let at = 1; at < index.length; at++) index[at] += index[at - 1];
  return (point) => {
    const [column, row] = [point.x - x, point.y - y];
    const note = column >= 0 && column < width && row >= 0 && row < height ? index[row * width + column] : 0;
    return note === 0 ? [] : notes[note];
  };
}

const BLINK_MS = 500;
const VIEWS: Option<boolean>[] = [
  [false, 'Side by side'],
  [true, 'Blink'],
];

/** An entry's pictures, which share one zoom and one cursor. */
export function Comparison({ data }: { data: ComparisonData }): JSX.Element {
  const [blinks, setBlinks] = useState(false);
  const [zoom, setZoom] = useState<Zoom>('fit');
  const [cursor, setCursor] = useState<Point>();
  const { width, height, panes } = data;
  const pictures = panes.filter(({ role }) => role !== 'diff');
  const diff = panes.find(({ role }) => role === 'diff');
  const viewing = { width, height, zoom, cursor, onCursor: setCursor };
  function goToNext(pane: Pane, event: Event): void {
    setCursor(nextDifference(pane, cursor));
    showReadout(event);
  }
  return (
    <>
      <div class="comparison-bar">
        {pictures.length > 1 && <Choice label="View" options={VIEWS} value={blinks} onChange={setBlinks} />}
        {diff && <Button label="Next difference" onClick={(event) => goToNext(diff, event)} />}
        <ZoomChoice value={zoom} onChange={setZoom} />
      </div>
      <div class="panes" onScrollCapture={scrollTogether} onKeyDownCapture={showReadout}>
        {blinks ? (
          <Blink pictures={pictures} viewing={viewing} />
        ) : (
          panes.map((pane) => (
            <figure key={pane.role} class="pane" data-role={pane.role}>
              <figcaption>
                <b>{pane.label}</b> <span>{`${pane.width} × ${pane.height}`}</span>
              </figcaption>
              <Viewer label={pane.label} {...viewing}>
                <PlacedImage {...pane} alt={pane.label} />
              </Viewer>
            </figure>
          ))
        )}
      </div>
      <Readout cursor={cursor} notes={cursor ? data.notesAt(cursor) : []}>
        {cursor &&
          pictures.map((pane) => <Swatch key={pane.role} label={labelAt(pane, cursor)} value={pane.at(cursor)} />)}
        {cursor && diff && <b class="difference">{differenceAt(diff, cursor)}</b>}
      </Readout>
    </>
  );
}

interface BlinkProps {
  pictures: Pane[];
  viewing: Omit<Parameters<typeof Viewer>[0], 'label' | 'children'>;
}

function Blink({ pictures, viewing }: BlinkProps): JSX.Element {
  const [turn, setTurn] = useState(0);
  const [plays, setPlays] = useState(() => !wantsStillness());
  useEffect(() => {
    const timer = plays ? setInterval(() => setTurn((before) => 1 - before), BLINK_MS) : undefined;
    return () => clearInterval(timer);
  }, [plays]);
  const hold = (chosen: number): void => {
    setPlays(false);
    setTurn(chosen);
  };
  const options = pictures.map(({ label }, at) => [at, label] as const);
  return (
    <div class="pane blink">
      <div class="blink-bar">
        <IconButton icon={plays ? 'pause' : 'play'} label={plays ? 'Pause' : 'Play'} onClick={() => setPlays(!plays)} />
        <Choice label="Picture" options={options} value={turn} onChange={hold} />
      </div>
      <Viewer label="Both pictures in turn" {...viewing}>
        {pictures.map((pane, at) => (
          <PlacedImage key={pane.role} {...pane} alt={pane.label} hidden={at !== turn} />
        ))}
      </Viewer>
    </div>
  );
}

/** A picture that lies off the canvas's corner has coordinates of its own, which are what `inspect --at` takes. */
function labelAt({ label, x, y, at }: Pane, cursor: Point): string {
  return (x === 0 && y === 0) || !at(cursor) ? label : `${label} at ${cursor.x - x},${cursor.y - y}`;
}

/** With the keyboard, nothing else would bring it onto the screen. */
function showReadout(event: Event): void {
  if (event instanceof KeyboardEvent && !event.key.startsWith('Arrow')) return;
  (event.target as Element).closest('.comparison')?.querySelector('.readout')?.scrollIntoView({ block: 'nearest' });
}

function scrollTogether({ target, currentTarget }: Event): void {
  const { scrollLeft, scrollTop } = target as Element;
  for (const viewer of (currentTarget as Element).querySelectorAll('.viewer')) {
    // Scroll positions round, and copying one back would stop the scroll that made it.
    const apart = Math.abs(viewer.scrollLeft - scrollLeft) + Math.abs(viewer.scrollTop - scrollTop);
    if (apart >= 1) viewer.scrollTo(scrollLeft, scrollTop);
  }
}
