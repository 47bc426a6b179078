import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { LIMITS } from '../../../diagnostics/limits.js';
import type { Point } from '../../../formats/picture.js';
import { type Box, boxBetween, contains, intersection } from '../../../raster/box.js';
import { Button, isModified } from '../../widgets/controls.js';
import { type Size, STEPS, useSize } from '../../widgets/viewer.js';
import type { Frame, Part } from '../protocol.js';
import { DrawnImage } from './drawn-image.js';
import { Busy } from './fields.js';
import { PixelReadout } from './pixel-readout.js';
import { decodePictures, pngUrl, useAnswer } from './requests.js';
import { usePage } from './state.js';
import { urlOf } from './view.js';

/** The map pixel in the middle, and how many CSS pixels it takes. */
interface Camera extends Point {
  scale: number;
}

const MOST_SCALE = 16;
const OVERVIEW_SIDE = 768;
const PAN_PIXELS = 64;

/** Pans and zooms over a map or scene. Only the part in sight is asked for; a rough overview lies beneath it. */
export function MapView({ frame, notice }: { frame: Frame; notice: JSX.Element }): JSX.Element {
  const { view, change, togglePlay, answer, drawn: subject } = usePage();
  const [version, stale] = [answer?.version, answer?.error !== undefined];
  const { box, look } = frame;
  const holder = useRef<HTMLDivElement>(null);
  const room = useSize(holder);
  const camera = cameraAt(view.at, box, room);
  const { scale } = camera;
  const pointers = useRef(new Map<number, Point>());
  const [cursor, setCursor] = useState<Point>();
  const [pointing, setPointing] = useState(false);

  const sight = sightOf(camera, box, room);
  const url =
    room.width > 0 && !stale ? urlOf('/part.json', { ...subject, ...look, ...partFor(sight, scale) }) : undefined;
  const part = useAnswer<Part>(url, version, decodePictures);
  const isInside = cursor && contains(box, cursor.x, cursor.y) && !stale;

  /** Zooms about a point, measured from the middle, and then shifts by some CSS pixels. */
  function move(zoom: (scale: number) => number, about: Point = { x: 0, y: 0 }, shift: Point = { x: 0, y: 0 }): void {
    change(({ at }) => {
      const from = cameraAt(at, box, room);
      const to = Math.max(leastScale(box, room), Math.min(MOST_SCALE, zoom(from.scale)));
      const [x, y] = (['x', 'y'] as const).map(
        (axis) => from[axis] + about[axis] / from.scale - (about[axis] + shift[axis]) / to,
      );
      return { at: [x.toFixed(2), y.toFixed(2), to.toPrecision(4)].map(Number).join() };
    });
  }
  const zoomIn = (): void => move((now) => 2 ** Math.floor(Math.log2(now) + 1.01));
  const zoomOut = (): void => move((now) => 2 ** Math.ceil(Math.log2(now) - 1.01));

  const fit = (): void => change({ at: '', look: { rect: '' } });

  function fromMiddle({ clientX, clientY }: MouseEvent): Point {
    const { left, top } = (holder.current as HTMLElement).getBoundingClientRect();
    return { x: clientX - left - room.width / 2, y: clientY - top - room.height / 2 };
  }

  function point(event: PointerEvent): void {
    const { x, y } = fromMiddle(event);
    setCursor({ x: Math.floor(camera.x + x / scale), y: Math.floor(camera.y + y / scale) });
  }

  /** The map follows the point between two fingers, and grows with their distance. One finger is its own partner. */
  function drag(event: PointerEvent): void {
    const [now, last] = [fromMiddle(event), pointers.current.get(event.pointerId) as Point];
    pointers.current.set(event.pointerId, now);
    const other = [...pointers.current.values()].find((each) => each !== now);
    const [from, to] = [last, now].map(({ x, y }) => {
      const partner = other ?? { x, y };
      return { x: (x + partner.x) / 2, y: (y + partner.y) / 2, gap: Math.hypot(x - partner.x, y - partner.y) || 1 };
    });
    move((before) => (before * to.gap) / from.gap, from, { x: to.x - from.x, y: to.y - from.y });
  }

  function press(event: PointerEvent): void {
    if (event.button !== 0) return;
    if (pointers.current.size === 0) point(event);
    else setCursor(undefined);
    holder.current?.setPointerCapture(event.pointerId);
    pointers.current.set(event.pointerId, fromMiddle(event));
  }

  function zoomByWheel(event: WheelEvent): void {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 33);
    // A pinch on a touchpad comes as small steps of the wheel, with Ctrl.
    move((now) => now * 2 ** (-pixels / (event.ctrlKey ? 70 : 240)), fromMiddle(event));
  }

  function takeKey(event: KeyboardEvent): void {
    if (isModified(event)) return;
    const { key, shiftKey } = event;
    const step = STEPS[key];
    const far = shiftKey ? 10 : 1;
    if (step && pointing && cursor) setCursor({ x: cursor.x + step.x * far, y: cursor.y + step.y * far });
    else if (step) move((now) => now, undefined, { x: -step.x * PAN_PIXELS * far, y: -step.y * PAN_PIXELS * far });
    else if (key === '+' || key === '=') zoomIn();
    else if (key === '-') zoomOut();
    else if (key === '0') fit();
    else if (key === ' ') togglePlay();
    else if (key === 'Enter' || key === 'Escape') {
      const on = key === 'Enter' && !pointing;
      setPointing(on);
      setCursor(on ? { x: Math.floor(camera.x), y: Math.floor(camera.y) } : undefined);
    } else return;
    event.preventDefault();
  }

  const placed = ({ left, top, width, height }: Box): Record<string, string> => ({
    left: `${Math.round(room.width / 2 + (left - camera.x) * scale)}px`,
    top: `${Math.round(room.height / 2 + (top - camera.y) * scale)}px`,
    width: `${width * scale}px`,
    height: `${height * scale}px`,
  });
  const overview = urlOf('/overview.png', { ...subject, rect: look.rect, minimap: look.minimap, side: OVERVIEW_SIDE });
  return (
    <>
      <div class={stale ? 'picture stale' : 'picture'}>
        <div
          ref={holder}
          class={scale < 1 ? 'map shrunk' : 'map'}
          role="application"
          aria-label="Map"
          // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes the arrow keys
          tabIndex={0}
          onPointerDown={press}
          onPointerMove={(event) => (pointers.current.has(event.pointerId) ? drag(event) : point(event))}
          onLostPointerCapture={({ pointerId }) => pointers.current.delete(pointerId)}
          onPointerLeave={({ pointerType }) => pointing || pointerType === 'touch' || setCursor(undefined)}
          onWheel={zoomByWheel}
          onKeyDown={takeKey}
        >
          {part && !stale && <DrawnImage url={overview} version={part.version} style={placed(box)} />}
          {part?.data && (
            <img
              class="map-part"
              src={pngUrl(part.data.png)}
              alt={subject.name}
              draggable={false}
              style={placed(part.data.area)}
            />
          )}
          {isInside && (
            <i class="viewer-cursor" style={placed({ left: cursor.x, top: cursor.y, width: 1, height: 1 })} />
          )}
        </div>
        <span class="picture-size">{`${box.width} × ${box.height} · ${Math.round(scale * 100)}%`}</span>
        <div class="map-tools">
          <Button name="Zoom out" label="−" onClick={zoomOut} />
          <Button name="Zoom in" label="+" onClick={zoomIn} />
          <Button name="Actual size" label="1×" onClick={() => move(() => 1)} />
          <Button name="Fit the whole view" label="Fit" onClick={fit} />
          <Button
            name="Crop to what is in sight"
            label="Crop"
            onClick={() => change({ look: { rect: rectText(sight) } })}
          />
        </div>
        {url && (part?.url !== url || part.version !== version) && <Busy />}
        {notice}
      </div>
      <PixelReadout pixel={isInside ? { x: cursor.x - box.left, y: cursor.y - box.top } : undefined} shownAs={cursor}>
        {part?.error ?? 'Drag to pan, scroll or pinch to zoom, and point at a pixel to see its tile, feature or unit.'}
      </PixelReadout>
    </>
  );
}

const rectText = ({ left, top, width, height }: Box): string => [left, top, width, height].join();

function fitScale(box: Box, room: Size): number {
  const scale = Math.min(room.width / box.width, room.height / box.height, MOST_SCALE) || 1;
  return Math.floor(scale) || scale;
}

const leastScale = (box: Box, room: Size): number => Math.min(1, fitScale(box, room));

/** It never leaves the view, whatever the address says. */
function cameraAt(text: string, box: Box, room: Size): Camera {
  const [x, y, scale] = text.split(',').map(Number);
  const { left, top, width, height } = box;
  if (![x, y, scale].every(Number.isFinite))
    return { x: left + width / 2, y: top + height / 2, scale: fitScale(box, room) };
  const between = (least: number, value: number, most: number): number => Math.max(least, Math.min(most, value));
  return {
    x: between(left, x, left + width),
    y: between(top, y, top + height),
    scale: between(leastScale(box, room), scale, MOST_SCALE),
  };
}

/** The map pixels that are in sight. */
function sightOf({ x, y, scale }: Camera, box: Box, room: Size): Box {
  const [across, down] = [room.width / 2 / scale, room.height / 2 / scale];
  const sight = boxBetween(Math.floor(x - across), Math.floor(y - down), Math.ceil(x + across), Math.ceil(y + down));
  return intersection(box, sight);
}

/** Starts on a multiple of `shrink`, so that the same pixels are sampled as the map is dragged. */
function partFor({ left, top, width, height }: Box, scale: number): { area: string; shrink: number } {
  const shrink = Math.max(
    1,
    Math.floor(1.25 / scale),
    Math.ceil(Math.max(width, height) / (LIMITS.exploredSide.most - 1)),
  );
  const [x, y] = [left, top].map((edge) => Math.floor(edge / shrink) * shrink);
  return { area: rectText({ left: x, top: y, width: width + left - x, height: height + top - y }), shrink };
}
