// The records of the showcase view's rasterizer, which ../world.ts writes.

/** A camera or a light, and the depths that it sees. Vectors have x, y and z in their first three lanes. */
@unmanaged
export class View {
  /** A point in the world gives `x * perX + y * perY + z * perZ + origin`: samples right and down, and a depth. */
  perX: v128;
  perY: v128;
  perZ: v128;
  origin: v128;
  /** The way back: the world's point at the centre, and its steps for a sample right, a sample down and a unit of depth. */
  center: v128;
  right: v128;
  down: v128;
  toward: v128;
  centerX: f32;
  centerY: f32;
  /** One over the distance to the centre, or 0 for a parallel view. */
  perspective: f32;
  /** 1 to draw what runs clockwise, and −1 in a mirror. */
  facing: f32;
  width: i32;
  height: i32;
  /** An f32 a sample. Depth grows toward the viewer, and is linear across the screen. */
  depths: usize;
  /** For a light: how far a point is lifted off its surface before it is looked up. */
  lift: f32;
}

/** One coordinate of a point as four lights see it, one to a lane: `x * perX + y * perY + z * perZ + origin`. */
@unmanaged
export class Sum {
  perX: v128;
  perY: v128;
  perZ: v128;
  origin: v128;
}

/** One face of the model. */
@unmanaged
export class Surface {
  normal: v128;
  /** Red, green and blue of the light that always reaches it, and of what the sun adds. */
  ambient: v128;
  sunlight: v128;
  /** A texel's column and row are `firstTexel + s * perS + t * perT`, for s and t from 0 to 1 across the quad. */
  firstTexel: v128;
  perS: v128;
  perT: v128;
  /** How far the quad's far corner lies from where a parallelogram would have it, along each of its first two sides. */
  skewA: f32;
  skewB: f32;
  /** A `Frame`, or 0 for a flat `color`. */
  frame: usize;
  color: i32;
  /** Red, green and blue as four f32 for each index. */
  palette: usize;
  /** The texel that is no part of it, or −1. */
  hole: i32;
  /** Whether some texel is that one, or the transparent index. */
  hasGaps: i32;
  /** The sun's reflection in it, which is white. */
  gloss: f32;
  /** Above this height it is still being built. */
  builtLevel: f32;
  unused: i32;
  unusedToo: i64;
}

@unmanaged
export class Triangle {
  /** Its corners' places along the first two sides of their quad. */
  alongA: v128;
  alongB: v128;
  /** Set by `rasterize`: those two over depth, as a constant and steps per sample right and down. */
  planeA: v128;
  planeB: v128;
  first: i32;
  second: i32;
  third: i32;
  surface: Surface;
}

/** All that is drawn. */
@unmanaged
export class World {
  /** Four f32 a vertex, and room for as many projected. */
  vertices: usize;
  points: usize;
  vertexCount: i32;
  triangles: usize;
  triangleCount: i32;
  /** The sun's view, or 0 for no light. It is followed by eight of the sky, all of one size. */
  lights: usize;
  /** For each four of those, the `Sum` of the column, of the row and of the depth. */
  skySums: usize;
  /** Faces whose depths are this close count as one plane, in which the later wins. */
  tolerance: f32;
  /** The height of the ground or the water. */
  floor: f32;
  /** How much shows just under the floor, and how much less for each unit deeper. */
  clarity: f32;
  murkiness: f32;
  /** How much of the ambient light a hidden sky takes. */
  occlusion: f32;
  /** Light is scaled by `lowLight + y * lightPerHeight`, so that a plain wall is not of one colour. */
  lowLight: f32;
  lightPerHeight: f32;
  /** How strongly bright colours bend toward white. */
  shoulder: f32;
  /** The height of the bright band under what is still being built. */
  band: f32;
}

/** What one pixel of the picture holds. */
@unmanaged
export class Pixel {
  /** The subject's red, green and blue, each times its coverage, and that coverage. */
  color: v128;
  /** How much of the floor there is hidden from the sun. */
  shadow: f32;
  /** One sample's depth. */
  depth: f32;
  /** That sample's triangle, or 0, and its texel. */
  triangle: usize;
  texel: i32;
}
