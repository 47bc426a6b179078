import type { ComponentChildren, JSX, RefObject } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Point } from '../../formats/picture.js';
import { Choice, isModified, type Option } from './controls.js';

export type Zoom = number | 'fit';

/** The nearest scale at which each pixel covers whole pixels of the screen, also on one that is set to 125%. */
export const crispScale = (zoom: number): number => Math.max(1, Math.round(zoom * devicePixelRatio)) / devicePixelRatio;

interface ZoomChoiceProps {
  steps?: readonly number[];
  value: Zoom;
  onChange(zoom: Zoom): void;
}

export function ZoomChoice({ steps = [1, 2, 4, 8, 16], value, onChange }: ZoomChoiceProps): JSX.Element {
  const options: Option<Zoom>[] = [['fit', 'Fit'], ...steps.map((step) => [step, `${step}×`] as const)];
  return <Choice label="Zoom" options={options} value={value} onChange={onChange} />;
}

export interface Size {
  width: number;
  height: number;
}

interface ViewerProps extends Size {
  label: string;
  zoom: Zoom;
  /** The marked pixel. The pointer and the arrow keys move it. */
  cursor?: Point;
  onCursor?(cursor: Point | undefined): void;
  /** Takes each step of a drag sideways, in CSS pixels. Without it, dragging pans. */
  onDrag?(across: number): void;
  /** `PlacedImage`s. */
  children: ComponentChildren;
}

const MARGIN = 4;
const MOST_FIT = 12;
export const STEPS: Record<string, Point> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/** Shows an area of `width` by `height` pixels at a crisp zoom. The style gives the viewer its own size. */
export function Viewer(props: ViewerProps): JSX.Element {
  const { label, width, height, zoom, cursor, onCursor, onDrag, children } = props;
  const scroller = useRef<HTMLDivElement>(null);
  const area = useRef<HTMLDivElement>(null);
  const marker = useRef<HTMLElement>(null);
  const last = useRef<Point>(null);
  const room = useSize(scroller);
  const scale = zoom === 'fit' ? fitScale(props, room) : crispScale(zoom);
  useLayoutEffect(() => centre(scroller.current, marker.current ?? area.current), [scale]);
  useLayoutEffect(() => keepInView(scroller.current, marker.current), [cursor?.x, cursor?.y]);

  function point({ clientX, clientY }: PointerEvent): void {
    const { left, top } = (area.current as HTMLElement).getBoundingClientRect();
    const [x, y] = [Math.floor((clientX - left) / scale), Math.floor((clientY - top) / scale)];
    onCursor?.(x >= 0 && x < width && y >= 0 && y < height ? { x, y } : undefined);
  }

  function press(event: PointerEvent): void {
    const { offsetX, offsetY, target, button, pointerId } = event;
    const { clientWidth, clientHeight } = scroller.current as HTMLElement;
    const onScrollBar = target === scroller.current && (offsetX >= clientWidth || offsetY >= clientHeight);
    if (button !== 0 || onScrollBar) return;
    scroller.current?.setPointerCapture(pointerId);
    last.current = { x: event.clientX, y: event.clientY };
    point(event);
  }

  function drag(event: PointerEvent, from: Point): void {
    const [across, down] = [event.clientX - from.x, event.clientY - from.y];
    last.current = { x: event.clientX, y: event.clientY };
    if (onDrag) onDrag(across);
    else scroller.current?.scrollBy(-across, -down);
  }

  function step(event: KeyboardEvent): void {
    if (event.key === 'Escape') onCursor?.(undefined);
    const direction = STEPS[event.key];
    if (!direction || !onCursor || isModified(event)) return;
    event.preventDefault();
    onCursor(stepped(props, direction, event.shiftKey ? 10 : 1));
  }

  return (
    <div
      ref={scroller}
      class={onDrag ? 'viewer ground draggable' : 'viewer ground'}
      role="application"
      aria-label={label}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes the arrow keys
      tabIndex={0}
      onPointerDown={press}
      onPointerMove={(event) => (last.current ? drag(event, last.current) : point(event))}
      onLostPointerCapture={() => {
        last.current = null;
      }}
      onKeyDown={step}
    >
      <div
        ref={area}
        class={scale * devicePixelRatio < 0.99 ? 'viewer-area shrunk' : 'viewer-area'}
        style={{ '--scale': `${scale}px`, '--w': width, '--h': height }}
      >
        {children}
        {cursor && <i ref={marker} class="viewer-cursor" style={{ '--x': cursor.x, '--y': cursor.y }} />}
      </div>
    </div>
  );
}

interface PlacedImageProps extends Size, Partial<Point> {
  src: string;
  alt: string;
  hidden?: boolean;
}

/** A picture at a place in a viewer's area. */
export function PlacedImage({ src, alt, hidden, width, height, x = 0, y = 0 }: PlacedImageProps): JSX.Element {
  const style = { '--x': x, '--y': y, '--w': width, '--h': height };
  return <img class="viewer-image" src={src} alt={alt} hidden={hidden} draggable={false} style={style} />;
}

/** The first key press finds the middle. */
function stepped({ width, height, cursor }: ViewerProps, direction: Point, distance: number): Point {
  if (!cursor) return { x: width >> 1, y: height >> 1 };
  return {
    x: Math.max(0, Math.min(width - 1, cursor.x + direction.x * distance)),
    y: Math.max(0, Math.min(height - 1, cursor.y + direction.y * distance)),
  };
}

export function useSize(element: RefObject<HTMLElement | null>): Size {
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const target = element.current as HTMLElement;
    const measure = (): void => setSize({ width: target.offsetWidth, height: target.offsetHeight });
    const observer = new ResizeObserver(measure);
    observer.observe(target);
    measure();
    return () => observer.disconnect();
  }, [element]);
  return size;
}

function fitScale({ width, height }: Size, room: Size): number {
  const most = Math.min(MOST_FIT, (room.width - 2 * MARGIN - 1) / width, (room.height - 2 * MARGIN - 1) / height);
  if (most <= 0) return 1;
  return Math.floor(most * devicePixelRatio) / devicePixelRatio || most;
}

function centre(scroller: HTMLElement | null, target: HTMLElement | null): void {
  if (!scroller || !target) return;
  const [outer, inner] = [scroller.getBoundingClientRect(), target.getBoundingClientRect()];
  const across = inner.left + inner.width / 2 - (outer.left + scroller.clientWidth / 2);
  scroller.scrollBy(across, inner.top + inner.height / 2 - (outer.top + scroller.clientHeight / 2));
}

/** Unlike `scrollIntoView`, this never moves the page. */
function keepInView(scroller: HTMLElement | null, marker: HTMLElement | null): void {
  if (!scroller || !marker) return;
  const [{ left, top }, inner] = [scroller.getBoundingClientRect(), marker.getBoundingClientRect()];
  const across = inner.right <= left || inner.left >= left + scroller.clientWidth;
  if (across || inner.bottom <= top || inner.top >= top + scroller.clientHeight) centre(scroller, marker);
}
