import { isomorphicEncode } from '@exodus/bytes/encoding-lite.js';
import { platform } from '#platform';
import { fileError, type TaRasterError, usageError } from '../diagnostics/error.js';
import { checkLimit, LIMITS } from '../diagnostics/limits.js';

/** The same memory as a plain Uint8Array. A Buffer among them would slow every loop that sees both kinds. */
export function plainBytes(array: ArrayBufferView): Uint8Array {
  return new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
}

export function viewOf(array: ArrayBufferView): DataView {
  return new DataView(array.buffer, array.byteOffset, array.byteLength);
}

/** Unlike `instanceof`, this also takes a canvas's clamped array, and the arrays of a test runner's sandbox. */
export function isBytes(array: Uint8Array, length = array?.length): boolean {
  return ArrayBuffer.isView(array) && array.length === length && array.byteLength === length;
}

// The type is written out, so that the package's declarations need none of the platform's libraries.
export const sameBytes: (a: Uint8Array, b: Uint8Array) => boolean = platform.sameBytes;

export function concatBytes(parts: readonly Uint8Array[]): Uint8Array {
  const bytes = new Uint8Array(parts.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const part of parts) {
    bytes.set(part, at);
    at += part.length;
  }
  return bytes;
}

/** Little-endian reads by offset. A read outside the bytes throws an error that names the file. */
export class ByteReader {
  /** For a loop over a range that `require` has passed. */
  readonly view: DataView;

  constructor(
    readonly bytes: Uint8Array,
    readonly file: string,
  ) {
    this.view = viewOf(bytes);
  }

  get length(): number {
    return this.bytes.length;
  }

  holds(at: number, length: number): boolean {
    return at >= 0 && length >= 0 && at + length <= this.bytes.length;
  }

  /** Checks a whole record or array at once, so that the message can say what it was. */
  require(at: number, length: number, what = 'a field'): void {
    if (this.holds(at, length)) return;
    throw this.malformed(
      `${what} at byte ${at} lies outside the file's ${this.length} bytes. The file is truncated or damaged; replace it.`,
    );
  }

  malformed(problem: string): TaRasterError {
    return fileError('malformed', this.file, problem);
  }

  u8(at: number): number {
    this.require(at, 1);
    return this.bytes[at];
  }

  u16(at: number): number {
    this.require(at, 2);
    return this.view.getUint16(at, true);
  }

  i16(at: number): number {
    this.require(at, 2);
    return this.view.getInt16(at, true);
  }

  u32(at: number): number {
    this.require(at, 4);
    return this.view.getUint32(at, true);
  }

  i32(at: number): number {
    this.require(at, 4);
    return this.view.getInt32(at, true);
  }

  /** A view of the bytes, not a copy. */
  slice(at: number, length: number, what?: string): Uint8Array {
    this.require(at, length, what);
    return this.bytes.subarray(at, at + length);
  }

  /** A copy of some 32-bit numbers. Like the kernel's memory, it takes the machine to be little-endian. */
  words(at: number, count: number): Int32Array {
    return new Int32Array(count > 0 ? new Uint8Array(this.slice(at, count * 4)).buffer : new ArrayBuffer(0));
  }

  /** A name that ends at NUL, one character a byte. */
  name(at: number): string {
    const name = this.text(at, Math.max(1, Math.min(LIMITS.nameLength.most + 1, this.bytes.length - at)));
    checkLimit('nameLength', name.length, this.file);
    this.require(at, name.length + 1, 'the end of a name');
    return name;
  }

  /** The text in a field of fixed width, cut at its first NUL. */
  text(at: number, width: number): string {
    this.require(at, width, 'a name');
    const { bytes } = this;
    let text = '';
    for (let i = at; i < at + width && bytes[i] !== 0; i++) text += String.fromCharCode(bytes[i]);
    return text;
  }
}

/** Lays a file out part by part. */
export class ByteWriter {
  length = 0;
  private readonly parts: Uint8Array[] = [];

  /** Gives the part's offset. */
  add(part: Uint8Array): number {
    this.parts.push(part);
    this.length += part.length;
    return this.length - part.length;
  }

  /** Adds zeros, to be filled in once the offsets that they hold are known. */
  reserve(length: number): DataView {
    const part = new Uint8Array(length);
    this.add(part);
    return new DataView(part.buffer);
  }

  bytes(): Uint8Array {
    return concatBytes(this.parts);
  }
}

/** A name as `ByteReader` reads it back. */
export function nameBytes(name: string, most = Infinity): Uint8Array {
  if (name.length <= most && !/[\u0100-\uffff]/.test(name)) return isomorphicEncode(name);
  const advice = name.length > most ? `Use up to ${most} characters` : 'Use only Latin-1 characters';
  throw usageError(`The name ${JSON.stringify(name)} cannot be stored. ${advice}.`);
}
