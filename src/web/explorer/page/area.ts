import { useRef } from 'preact/hooks';
import type { Box } from '../../../raster/box.js';
import type { Frame } from '../protocol.js';

/** Room for a shadow or a swinging limb, as a share of the subject's reach. */
const MARGIN = 0.08;
const NOTHING: Box = { left: 0, top: 0, width: 1, height: 1 };

/**
 * The part of the ground that the viewer shows, measured from the hotspot. While the subject turns or moves, it only
 * grows, and equally on opposite sides, so the hotspot stays where it is.
 */
export function useArea(frame: Frame | undefined): Box {
  const kept = useRef({ setting: '', area: NOTHING });
  if (!frame) return NOTHING;
  const { reach, painted = reach, look } = frame;
  if (look.size) return reach;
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
