/** The same memory as a plain Uint8Array. A Buffer among them would slow every loop that sees both kinds. */
export function plainBytes(bytes: Uint8Array): Uint8Array {
  return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

/** The same memory, with Buffer's searching and decoding. */
export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

/** Unlike `instanceof`, this also takes a canvas's clamped array, and the arrays of a test runner's sandbox. */
export function isBytes(array: Uint8Array, length = array?.length): boolean {
  return ArrayBuffer.isView(array) && array.length === length && array.byteLength === length;
}

/** `Buffer.compare` alone would refuse a clamped array. */
export function sameBytes(a: Uint8Array, b: Uint8Array): boolean {
  return asBuffer(a).equals(asBuffer(b));
}
