// The layouts of the flat arrays that drawing works on. With no imports here, the bundler can inline these numbers.

/** For each vertex of a mesh: whole x and y from the hotspot, key, and shade row. */
export type Corners = Int32Array;
export const CORNER = 4;

/** A corner of the polygon being scanned: x in 16.16, whole y, and key, u, v and shade row in 16.16. */
export const POINT = 8;

/**
 * A span is its first pixel's position in the image and its length; a 16.16 start and step for each of key, u, v and
 * shade row; and last the key at its right edge, which the truncated step does not quite reach.
 */
export const SPAN = 11;

/** Holds the spans of the tallest image. A position under this mask needs no check against the table's length. */
export const SPAN_TABLE_MASK = 0x3ffff;
