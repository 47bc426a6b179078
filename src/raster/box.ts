/** A rectangle measured from the subject's hotspot. The right and bottom edges are exclusive. */
export interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
}

export function boxBetween(left: number, top: number, right: number, bottom: number): Box {
  return { left, top, width: right - left, height: bottom - top };
}

export function union(a: Box, b: Box): Box {
  return boxBetween(
    Math.min(a.left, b.left),
    Math.min(a.top, b.top),
    Math.max(a.left + a.width, b.left + b.width),
    Math.max(a.top + a.height, b.top + b.height),
  );
}

/** The box around all that are given, if any is. */
export function unionOf(boxes: readonly (Box | undefined)[]): Box | undefined {
  return boxes.reduce((all, box) => (all && box ? union(all, box) : (all ?? box)), undefined);
}

export function overlaps(a: Box, b: Box): boolean {
  return a.left < b.left + b.width && b.left < a.left + a.width && a.top < b.top + b.height && b.top < a.top + a.height;
}

export function contains({ left, top, width, height }: Box, x: number, y: number): boolean {
  return x >= left && y >= top && x < left + width && y < top + height;
}

/** What two boxes share. It may be empty. */
export function intersection(a: Box, b: Box): Box {
  const left = Math.max(a.left, b.left);
  const top = Math.max(a.top, b.top);
  const right = Math.max(left, Math.min(a.left + a.width, b.left + b.width));
  return boxBetween(left, top, right, Math.max(top, Math.min(a.top + a.height, b.top + b.height)));
}
