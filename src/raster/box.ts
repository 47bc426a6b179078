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
