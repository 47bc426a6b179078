import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Point } from '../../formats/picture.js';
import { Choice, type Option } from '../widgets/controls.js';
import { IconButton } from '../widgets/icon.js';
import { Readout, Swatch } from '../widgets/readout.js';
import { Layer, Viewer } from '../widgets/viewer.js';
import { type Zoom, ZoomChoice } from '../widgets/zoom.js';
import { type ComparisonData, differenceAt, nextDifference, type Pane } from './comparison-data.js';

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
  return (
    <>
      <div class="comparison-bar">
        {pictures.length > 1 && <Choice label="View" options={VIEWS} value={blinks} onChange={setBlinks} />}
        {diff && (
          <button type="button" class="button" onClick={() => setCursor(nextDifference(diff, cursor))}>
            Next difference
          </button>
        )}
        <ZoomChoice value={zoom} onChange={setZoom} />
      </div>
      <div class="panes" onScrollCapture={scrollTogether}>
        {blinks ? (
          <Blink pictures={pictures} viewing={viewing} />
        ) : (
          panes.map((pane) => (
            <figure key={pane.role} class="pane" data-role={pane.role}>
              <Caption pane={pane} />
              <Viewer label={pane.label} {...viewing}>
                <Layer {...pane} alt={pane.label} />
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
  const [plays, setPlays] = useState(() => !matchMedia('(prefers-reduced-motion: reduce)').matches);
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
          <Layer key={pane.role} {...pane} alt={pane.label} hidden={at !== turn} />
        ))}
      </Viewer>
    </div>
  );
}

function Caption({ pane: { label, width, height } }: { pane: Pane }): JSX.Element {
  return (
    <figcaption>
      <b>{label}</b> <span>{`${width} × ${height}`}</span>
    </figcaption>
  );
}

/** A picture that lies off the canvas's corner has coordinates of its own, which are what `inspect --at` takes. */
function labelAt({ label, x, y, at }: Pane, cursor: Point): string {
  return (x === 0 && y === 0) || !at(cursor) ? label : `${label} at ${cursor.x - x},${cursor.y - y}`;
}

function scrollTogether({ target, currentTarget }: Event): void {
  const { scrollLeft, scrollTop } = target as Element;
  for (const viewer of (currentTarget as Element).querySelectorAll('.viewer')) {
    // Scroll positions round, and copying one back would stop the scroll that made it.
    const apart = Math.abs(viewer.scrollLeft - scrollLeft) + Math.abs(viewer.scrollTop - scrollTop);
    if (apart >= 1) viewer.scrollTo(scrollLeft, scrollTop);
  }
}
