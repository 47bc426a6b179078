/** The game's scan conversion, written for plainness and not for speed, to hold the fast loops against. */

export interface Corner {
  x: number;
  y: number;
  key: number;
  u: number;
  v: number;
  row: number;
}

const ATTRIBUTES = ['key', 'u', 'v', 'row'] as const;
const divide = (a: number, b: number) => Math.trunc(a / b);
const whole = (fixed: number) => Math.floor(fixed / 65536);

function chain(corners: Corner[], top: number, bottom: number, direction: number, lastRow: number) {
  const entries: Omit<Corner, 'y'>[] = [];
  for (let i = top; i !== bottom; i = (i + direction + corners.length) % corners.length) {
    const p = corners[i];
    const q = corners[(i + direction + corners.length) % corners.length];
    for (let y = Math.max(p.y, 0); y < Math.min(q.y, lastRow); y++) {
      const along = (name: keyof Corner) =>
        p[name] * 65536 + (y - p.y) * divide((q[name] - p[name]) * 65536, q.y - p.y);
      entries.push({
        x: whole(along('x') + 65535),
        key: along('key'),
        u: along('u'),
        v: along('v'),
        row: along('row'),
      });
    }
  }
  return entries;
}

/** Every pixel that a polygon covers in an image, with its attributes. */
export function literalScan(corners: Corner[], width: number, height: number): Corner[] {
  const ys = corners.map(({ y }) => y);
  const top = ys.indexOf(Math.min(...ys));
  const bottom = ys.indexOf(Math.max(...ys));
  const lefts = chain(corners, top, bottom, -1, height - 1);
  const rights = chain(corners, top, bottom, 1, height - 1);
  const firstRow = Math.max(ys[top], 0);

  const pixels: Corner[] = [];
  for (let y = firstRow; y < Math.min(ys[bottom], height - 1); y++) {
    const left = lefts[y - firstRow];
    const right = rights[y - firstRow];
    for (let x = Math.max(left.x, 0); x < Math.min(right.x, width - 1); x++) {
      const pixel = { x, y, key: 0, u: 0, v: 0, row: 0 };
      for (const name of ATTRIBUTES) {
        pixel[name] = whole(left[name] + (x - left.x) * divide(right[name] - left[name], right.x - left.x));
      }
      pixels.push(pixel);
    }
  }
  return pixels;
}
