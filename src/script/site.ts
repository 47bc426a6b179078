// Where a script finds its unit standing.

/** A point on a map, in world pixels, and the ground around it. */
export interface Site {
  x: number;
  y: number;
  z: number;
  /** The height under a whole pixel, or −1 off the map. */
  groundAt(x: number, z: number): number;
}

/** Of the map that stands in for none: 256 cells. Nothing is known of the ground in a map's last row and column. */
const SIDE = 4096;
const KNOWN_SIDE = SIDE - 16;

/** The middle of a flat map. Never a corner: mods put a warning sign over an aircraft that is near the edge. */
export function midPlain(groundHeight: number, y = groundHeight): Site {
  const isKnown = (at: number): boolean => at >= 0 && at < KNOWN_SIDE;
  return { x: SIDE / 2, y, z: SIDE / 2, groundAt: (x, z) => (isKnown(x) && isKnown(z) ? groundHeight : -1) };
}

export const ALONE = midPlain(80);
