import { CORNER, type Corners, POINT } from './records.js';
import { SCRATCH, type Scratch } from './scratch.js';

/** The polygon in `Scratch.points`. */
export interface Polygon {
  count: number;
  /** The first of its topmost corners. */
  top: number;
  topY: number;
  bottomY: number;
}

interface PolygonLoader {
  /** `lastU` and `lastV` are the texture's last column and row. The result is good until the next call. */
  loadPolygon(corners: Corners, vertices: readonly number[], lastU: number, lastV: number): Polygon;
  /** True only for a polygon whose every row would be empty. */
  surelyPaintsNothing(polygon: Polygon): boolean;
}

export const { loadPolygon, surelyPaintsNothing } = loaderOver(SCRATCH);

function loaderOver(scratch: Scratch): PolygonLoader {
  const loaded: Polygon = { count: 0, top: 0, topY: 0, bottomY: 0 };
  return {
    loadPolygon(corners, vertices, lastU, lastV) {
      const { points } = scratch;
      const count = vertices.length;
      // Row and corner number share an integer, whose least and greatest are found without a branch to mispredict.
      let least = 0x3fffffff;
      let greatest = -0x3fffffff;
      for (let i = 0; i < count; i++) {
        const from = Math.imul(vertices[i], CORNER);
        const to = Math.imul(i, POINT);
        const y = corners[from + 1];
        // A quad's corners go clockwise round the texture from its top left. Other polygons, which only Kingdoms and
        // Spring texture, share those four out: a triangle takes the first three.
        const quadCorner = count <= 4 ? i : ((i * 4) / count) | 0;
        points[to] = corners[from] << 16;
        points[to + 1] = y;
        points[to + 2] = corners[from + 2] << 16;
        points[to + 3] = Math.imul((quadCorner + 1) & 2, lastU) << 15;
        points[to + 4] = Math.imul(quadCorner & 2, lastV) << 15;
        points[to + 5] = corners[from + 3] << 16;
        const rank = (y << 10) | i;
        least = (least + ((rank - least) & ((rank - least) >> 31))) | 0;
        greatest = (greatest - ((greatest - rank) & ((greatest - rank) >> 31))) | 0;
      }
      loaded.count = count;
      loaded.top = least & 1023;
      loaded.topY = least >> 10;
      loaded.bottomY = greatest >> 10;
      return loaded;
    },

    // A test of area would be wrong, since truncated steps let slivers paint. But under 256 rows those steps put x at
    // most on the next whole number, so the sides of a quad that turns anticlockwise at every corner never cross.
    surelyPaintsNothing({ count, topY, bottomY }) {
      const { points } = scratch;
      if (count !== 4 || bottomY - topY >= 256) return false;
      const ax = (points[POINT] - points[0]) >> 16;
      const ay = (points[POINT + 1] - points[1]) | 0;
      const bx = (points[2 * POINT] - points[POINT]) >> 16;
      const by = (points[2 * POINT + 1] - points[POINT + 1]) | 0;
      const cx = (points[3 * POINT] - points[2 * POINT]) >> 16;
      const cy = (points[3 * POINT + 1] - points[2 * POINT + 1]) | 0;
      const dx = (points[0] - points[3 * POINT]) >> 16;
      const dy = (points[1] - points[3 * POINT + 1]) | 0;
      return (turn(ax, ay, bx, by) & turn(bx, by, cx, cy) & turn(cx, cy, dx, dy) & turn(dx, dy, ax, ay)) < 0;
    },
  };
}

/** Negative where one edge turns anticlockwise into the next. */
function turn(ax: number, ay: number, bx: number, by: number): number {
  return (Math.imul(ax, by) - Math.imul(ay, bx)) | 0;
}
