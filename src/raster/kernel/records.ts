// What the kernel and its caller both know. The caller owns all memory, and writes these records word by word, in the
// order of their fields. A `usize` is an address.

/** The index that stands for "nothing drawn". */
export const TRANSPARENT: u8 = 1;

/** A framebuffer: planes of `width` × `height` pixels, whose top left lies at (`left`, `top`). */
@unmanaged
export class Image {
  left: i32;
  top: i32;
  width: i32;
  height: i32;
  /** A palette index a pixel. */
  colors: usize;
  /** 16 bits a pixel: how high the face there is. */
  keys: usize;
  /** The bits of a key that are kept. With none, every key is 0 and every test passes. */
  keyMask: i32;
  /** A `Trace` a pixel, or 0. */
  traces: usize;
}

/** What was last done to a pixel. The caller reads and clears these after each step. */
@unmanaged
export class Trace {
  /** The face's number plus one, or −1 for a step that is no face, or 0 for nothing. */
  face: i32;
  texel: i32;
  color: u16;
  shadeRow: u16;
  key: i32;
}

/** In 16.16. The fourth word lets one vector instruction take it whole. */
@unmanaged
export class Vertex {
  x: i32;
  y: i32;
  z: i32;
  unused: i32;
}

/** A vertex on the screen, in whole numbers: nothing after projection is finer than a pixel. */
@unmanaged
export class Corner {
  x: i32;
  y: i32;
  key: i32;
  shadeRow: i32;
}

/** A run of faces, with the vertices that they use. */
@unmanaged
export class Part {
  /** The first `Face`. */
  faces: usize;
  /** The number of that face in its mesh. */
  firstFace: i32;
  faceCount: i32;
  firstVertex: i32;
  vertexCount: i32;
}

/** Followed by `listed` vertex numbers, and then by the next face. */
@unmanaged
export class Face {
  cornerCount: i32;
  /** More than `cornerCount` for a point or a line: the game reads on in the file for the corners of its normal. */
  listed: i32;
  /** A palette index, or −1 if the face has no flat fill. */
  color: i32;
  /** Where the address of the `Frame` that it now shows is kept, or 0 if it has no texture. */
  texture: usize;
}

/** One picture of a texture, followed by its palette indices. */
@unmanaged
export class Frame {
  width: i32;
  height: i32;
}

export function vertexOf(face: Face, corner: i32): i32 {
  return load<i32>(changetype<usize>(face) + corner * 4, offsetof<Face>());
}

export function faceAfter(face: Face): Face {
  return changetype<Face>(changetype<usize>(face) + offsetof<Face>() + face.listed * 4);
}

/** An element of an array of records. */
export function item<T>(array: usize, index: i32): T {
  return changetype<T>(array + index * offsetof<T>());
}

/** An element of an array of the addresses of parts. */
export function partAt(parts: usize, index: i32): Part {
  return changetype<Part>(load<usize>(parts + index * 4));
}

/** The position of a pixel in an image's planes. */
export function pixelAt(image: Image, x: i32, y: i32): i32 {
  return (y - image.top) * image.width + x - image.left;
}

export function colorAt(image: Image, pixel: i32): u8 {
  return load<u8>(image.colors + pixel);
}

export function keyAt(image: Image, pixel: i32): i32 {
  return load<u16>(image.keys + pixel * 2);
}

export function setKey(image: Image, pixel: i32, key: i32): void {
  store<u16>(image.keys + pixel * 2, key);
}

/** An entry of one of the game's tables, whose rows are 256 colours long. */
export function lookUp(table: usize, row: i32, color: i32): u8 {
  return load<u8>(table + (row << 8) + color);
}
