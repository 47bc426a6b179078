import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Point } from '../../../formats/picture.js';
import type { Box } from '../../../raster/box.js';
import { isModified } from '../../widgets/controls.js';
import { bytesOf, readPixels } from '../../widgets/readout.js';
import { PlacedImage, Viewer, type Zoom } from '../../widgets/viewer.js';
import { type Frame, isFitted } from '../protocol.js';
import { PixelReadout } from './pixel-readout.js';
import { pngUrl } from './requests.js';
import { usePage } from './state.js';
import { degreesOf } from './view.js';

const TURNS: Record<string, readonly [angle: 'heading' | 'pitch', sign: number]> = {
  ArrowLeft: ['heading', -1],
  ArrowRight: ['heading', 1],
  ArrowUp: ['pitch', -1],
  ArrowDown: ['pitch', 1],
};

const HINT = (
  <>
    Drag to turn, and point at a pixel to see what drew it.{' '}
    <span class="for-keyboard">
      With the picture in focus, the arrow keys turn and <kbd>Space</kbd> plays; after <kbd>Enter</kbd> they point
      instead, until <kbd>Esc</kbd>.
    </span>
  </>
);

/** The picture, which turns when dragged, and describes the pixel that is pointed at. `notice` lies over it. */
export function PictureView({ zoom, notice }: { zoom: Zoom; notice: JSX.Element }): JSX.Element {
  const { answer, frame, drawn, change, togglePlay } = usePage();
  const stale = answer?.error !== undefined;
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
    if (isModified(event)) return;
    const { key, shiftKey } = event;
    if (key === ' ') togglePlay();
    else if (key === 'Enter' || key === 'Escape') point(key === 'Enter' && !pointing);
    else if (TURNS[key] && turns && !pointing) turn(TURNS[key][0], TURNS[key][1] * (shiftKey ? 45 : 5));
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  const pixel = cursor && { x: cursor.x - place.x, y: cursor.y - place.y };
  const png = pixel && !stale && frame?.png;
  const pixels = useMemo(() => (png ? readPixels(bytesOf(png)) : undefined), [png]);
  const value = pixel && pixels?.at(pixel.x, pixel.y);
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
          {frame && <PlacedImage {...place} src={pngUrl(frame.png)} alt={drawn.name} />}
          {frame?.light && <PlacedImage {...place} src={pngUrl(frame.light.png)} alt="The chosen piece" />}
        </Viewer>
        {frame && <span class="picture-size">{`${width} × ${height}`}</span>}
        {notice}
      </div>
      {frame && !stale ? (
        <PixelReadout pixel={value && pixel} value={value}>
          {turns && HINT}
        </PixelReadout>
      ) : (
        <p class="readout" />
      )}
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
