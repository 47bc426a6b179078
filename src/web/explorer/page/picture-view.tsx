import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Point } from '../../../formats/picture.js';
import { Layer, Viewer } from '../../widgets/viewer.js';
import type { Zoom } from '../../widgets/zoom.js';
import type { Frame } from '../protocol.js';
import { degreesOf } from './angles.js';
import { useArea } from './area.js';
import { PixelReadout } from './pixel-readout.js';
import { pngUrl } from './requests.js';
import type { ChangeView } from './use-view.js';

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

/** The picture, which turns when dragged, and tells of the pixel that is pointed at. */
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
  const turn = (angle: 'heading' | 'pitch', degrees: number): void =>
    change(({ look }) => ({ look: { [angle]: String(degreesOf(look, angle, degrees)) } }));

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
    else if (TURNS[key] && !pointing) turn(TURNS[key][0], TURNS[key][1] * (shiftKey ? 45 : 5));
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
          onDrag={drag}
        >
          {frame && <Layer {...place} src={pngUrl(frame.png)} alt={subject.name} />}
          {frame?.light && <Layer {...place} src={pngUrl(frame.light.png)} alt="The chosen piece" />}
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
