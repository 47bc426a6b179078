import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Point } from '../../../formats/picture.js';
import type { Box } from '../../../raster/box.js';
import { bytesOf, Readout, readPixels, Swatch } from '../../widgets/readout.js';
import { PlacedImage, Viewer, type Zoom } from '../../widgets/viewer.js';
import { type Frame, isFitted, type PixelNotes } from '../protocol.js';
import { pngUrl, useAnswer } from './requests.js';
import { type ChangeView, degreesOf, urlOf } from './view.js';

const TURNS: Record<string, readonly [angle: 'heading' | 'pitch', sign: number]> = {
  ArrowLeft: ['heading', -1],
  ArrowRight: ['heading', 1],
  ArrowUp: ['pitch', -1],
  ArrowDown: ['pitch', 1],
};

interface PictureViewProps {
  subject: { name: string; kind: string };
  frame: Frame | undefined;
  version: string | undefined;
  /** Whether the frame is only the last one that could be drawn. */
  stale: boolean;
  zoom: Zoom;
  change: ChangeView;
  togglePlay(): void;
  /** A notice to lay over the picture. */
  children: ComponentChildren;
}

/** The picture, which turns when dragged, and describes the pixel that is pointed at. */
export function PictureView(props: PictureViewProps): JSX.Element {
  const { subject, frame, version, stale, zoom, change, togglePlay, children } = props;
  const area = useArea(frame);
  const [cursor, setCursor] = useState<Point>();
  const [pointing, setPointing] = useState(false);
  const unspent = useRef(0);
  const holder = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => scrollToMiddle(holder.current?.firstElementChild), [area.width, area.height]);
  const { left, top, width, height } = frame?.box ?? area;
  const place = { x: left - area.left, y: top - area.top, width, height };
  const turns = !frame?.disabled.heading;
  const turn = (angle: 'heading' | 'pitch', degrees: number): void =>
    change(({ look }) => ({ look: { [angle]: String(degreesOf({ ...frame?.chosen, ...look }, angle, degrees)) } }));

  function drag(across: number): void {
    const degrees = Math.trunc(unspent.current + across);
    unspent.current += across - degrees;
    if (degrees === 0) return;
    setCursor(undefined);
    turn('heading', degrees);
  }

  function point(on: boolean): void {
    setPointing(on);
    setCursor(on ? (cursor ?? { x: area.width >> 1, y: area.height >> 1 }) : undefined);
  }

  // This hears a key before the viewer does, which gets the arrows only while they are to move its cursor.
  function takeKey(event: KeyboardEvent): void {
    const { key, shiftKey, altKey, ctrlKey, metaKey } = event;
    if (altKey || ctrlKey || metaKey) return;
    if (key === ' ') togglePlay();
    else if (key === 'Enter' || key === 'Escape') point(key === 'Enter' && !pointing);
    else if (TURNS[key] && turns && !pointing) turn(TURNS[key][0], TURNS[key][1] * (shiftKey ? 45 : 5));
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  const pixel = cursor && { x: cursor.x - place.x, y: cursor.y - place.y };
  return (
    <>
      <div
        ref={holder}
        class={stale ? 'picture stale' : 'picture'}
        onKeyDownCapture={takeKey}
        onPointerLeave={({ pointerType }) => pointing || pointerType === 'touch' || setCursor(undefined)}
      >
        <Viewer
          label="Picture"
          width={area.width}
          height={area.height}
          {...{ zoom, cursor }}
          onCursor={setCursor}
          onDrag={turns ? drag : undefined}
        >
          {frame && <PlacedImage {...place} src={pngUrl(frame.png)} alt={subject.name} />}
          {frame?.light && <PlacedImage {...place} src={pngUrl(frame.light.png)} alt="The chosen piece" />}
        </Viewer>
        {frame && <span class="picture-size">{`${width} × ${height}`}</span>}
        {children}
      </div>
      <PixelReadout {...{ subject, version, pixel }} frame={stale ? undefined : frame} />
    </>
  );
}

/** The viewer does this itself only when its scale changes. */
function scrollToMiddle(viewer: Element | null | undefined): void {
  viewer?.scrollTo((viewer.scrollWidth - viewer.clientWidth) / 2, (viewer.scrollHeight - viewer.clientHeight) / 2);
}

/** Room for a shadow or a swinging limb, as a share of the subject's reach. */
const MARGIN = 0.08;
const NOTHING: Box = { left: 0, top: 0, width: 1, height: 1 };

/**
 * The part of the ground that the viewer shows, measured from the hotspot. While the subject turns or moves, it only
 * grows, and equally on opposite sides, so the hotspot stays where it is.
 */
function useArea(frame: Frame | undefined): Box {
  const kept = useRef({ setting: '', area: NOTHING });
  if (!frame) return NOTHING;
  const { reach, painted = reach, look } = frame;
  if (isFitted(look)) return reach;
  const { heading, pitch, bank, tick, team, zoom, ...still } = look;
  const setting = JSON.stringify([reach, still]);
  const margin = Math.ceil(Math.max(reach.width, reach.height) * MARGIN);
  const area = kept.current.setting === setting ? kept.current.area : widened(reach, margin, margin);
  const across = Math.max(0, area.left - painted.left, painted.left + painted.width - area.left - area.width);
  const down = Math.max(0, area.top - painted.top, painted.top + painted.height - area.top - area.height);
  kept.current = { setting, area: widened(area, across, down) };
  return kept.current.area;
}

function widened({ left, top, width, height }: Box, across: number, down: number): Box {
  return { left: left - across, top: top - down, width: width + 2 * across, height: height + 2 * down };
}

interface PixelReadoutProps {
  subject: { name: string; kind: string };
  frame: Frame | undefined;
  version: string | undefined;
  /** From the picture's top left corner. */
  pixel: Point | undefined;
}

function PixelReadout({ subject: { name, kind }, frame, version, pixel }: PixelReadoutProps): JSX.Element {
  const png = pixel && frame?.png;
  const pixels = useMemo(() => (png ? readPixels(bytesOf(png)) : undefined), [png]);
  const value = pixel && pixels?.at(pixel.x, pixel.y);
  const url = value && urlOf('/pixel.json', { name, kind, ...frame?.look, ...pixel });
  const answer = useAnswer<PixelNotes>(url, version);
  if (!frame) return <p class="readout" />;
  if (!value && frame.disabled.heading) return <Readout cursor={undefined} notes={[]} />;
  if (!value) {
    return (
      <p class="readout readout-hint">
        Drag to turn, and point at a pixel to see what drew it.{' '}
        <span class="for-keyboard">
          With the picture in focus, the arrow keys turn and <kbd>Space</kbd> plays; after <kbd>Enter</kbd> they point
          instead, until <kbd>Esc</kbd>.
        </span>
      </p>
    );
  }
  return (
    <Readout cursor={pixel} notes={answer?.error ? [answer.error] : (answer?.data?.notes ?? [])}>
      <Swatch value={value} />
    </Readout>
  );
}
