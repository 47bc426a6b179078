// The layouts of the flat arrays that drawing works on. With no imports here, the bundler can inline these numbers.

/** For each vertex of a mesh: whole x and y from the hotspot, key, and shade row. */
export type Corners = Int32Array;
export const CORNER = 4;

/** A corner of the polygon being scanned: x in 16.16, whole y, and key, u, v and shade row in 16.16. */
export const POINT = 8;
