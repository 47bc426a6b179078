// The kernel and its memory. Meshes, textures and tables stay in a cache of fixed size; all else lies on a stack above
// it, and lasts as long as its `scope`.

import { fromBase64 } from '@exodus/bytes/base64.js';
import binary from '#kernel';
import { platform } from '#platform';
import { TaRasterError } from '../diagnostics/error.js';
import { checkLimit, LIMITS } from '../diagnostics/limits.js';

/** A position in the kernel's memory. 0 stands for none. */
export type Address = number;

/** The exports of kernel/index.ts, which documents them. */
export interface Kernel {
  memory: WebAssembly.Memory;
  firstFreeByte(): Address;
  pose(vertices: Address, steps: Address, count: number, x: number, y: number, z: number): void;
  project(vertices: Address, corners: Address, count: number, groundKey: number): void;
  projectDoubled(vertices: Address, corners: Address, count: number, groundKey: number): void;
  projectSlanted(vertices: Address, corners: Address, count: number): void;
  projectDirect(vertices: Address, corners: Address, count: number, x: number, y: number, z: number): void;
  measure(vertices: Address, corners: Address, parts: Address, count: number, result: Address): void;
  shadePart(vertices: Address, corners: Address, sums: Address, parts: Address, index: number, lit: boolean): void;
  drawFaces(image: Address, pass: Address, most: number): number;
  outlineFaces(image: Address, pass: Address): void;
  clear(image: Address): void;
  filterDown(doubled: Address, image: Address, blend: Address): void;
  recolor(image: Address, lowest: number, highest: number, color: number): void;
  tint(image: Address, highest: number, table: Address): void;
  silhouette(image: Address, mask: Address): void;
  eraseUnder(mask: Address, body: Address): void;
  copyInto(small: Address, large: Address): void;
  merge(source: Address, target: Address, lift: number): void;
  blit(image: Address, screen: Address, byKeys: boolean, blend: Address): void;
  isClear(image: Address, first: number, stride: number, count: number): number;
  downsample(canvas: Address, upper: Address, lower: Address, stack: Address): void;
  rasterize(world: Address, view: Address, owners: Address, firstRow: number, rows: number, most: number): number;
  shade(
    world: Address,
    view: Address,
    owners: Address,
    firstRow: number,
    rows: number,
    samples: number,
    to: Address,
  ): void;
  shadeFloor(world: Address, view: Address, samples: number, to: Address): void;
  shelterFloor(world: Address, view: Address, columns: number, rows: number, step: number, to: Address): void;
  paintColumn(landscape: Address, column: number): void;
  findRipples(width: number, height: number, horizon: number, to: Address): void;
  layUnit(finish: Address): number;
  layGlows(finish: Address, glows: Address, count: number): void;
  readCanvas(finish: Address, to: Address): void;
  indexPatches(search: Address): void;
  takeTemplate(search: Address, columns: number, rows: number): void;
  scoreTemplate(search: Address, left: number, top: number, rowStep: number): void;
  findPeaks(search: Address): number;
}

const PAGE_BYTES = 65_536;
const CACHE_BYTES = 8 * 1024 * 1024;
/** Enough for most runs. Once any memory has grown, V8 checks every typed array of the thread at every access. */
const FIRST_BYTES = 4 * CACHE_BYTES;
/** A WebAssembly memory cannot shrink, so one that a huge picture has grown past this is dropped for a new one. */
const MOST_KEPT_BYTES = 96 * 1024 * 1024;
/** Vector loads and stores may run this far past the end of what they work on. */
const SLACK_BYTES = 32;

/** These are good only inside a `scope`, and the views only until the next allocation. */
export let kernel: Kernel;
export let bytes: Uint8Array;
export let words: Int32Array;
export let floats: Float32Array;

/** From then on, until the outermost scope ends, what is made resident lasts only as long as its own scope. */
export let cacheIsFull: boolean;

let compiled: WebAssembly.Module | undefined;
let isStarted = false;
let depth = 0;
let top: Address;
let cacheTop: Address;
let cacheEnd: Address;
let residents: WeakMap<object, Address>;
/** What found the cache full, and lies on the stack. */
const overflow: object[] = [];

/** Runs some drawing, and then takes back all that it allocated. Its result must not refer to that. */
export function scope<T>(work: () => T): T {
  if (!isStarted) start();
  else if (depth === 0 && cacheIsFull) emptyCache();
  const mark = top;
  const overflowed = overflow.length;
  depth++;
  try {
    return work();
  } finally {
    depth--;
    top = mark;
    while (overflow.length > overflowed) residents.delete(overflow.pop() as object);
    if (depth === 0 && bytes.length > MOST_KEPT_BYTES) start();
  }
}

function start(): void {
  const most = Math.min(LIMITS.drawingBytes.most + 2 * CACHE_BYTES, platform.roomForDrawing());
  kernel = newKernel(Math.min(FIRST_BYTES, most), most);
  emptyCache();
  viewMemory();
  isStarted = true;
}

/** With a memory of its own, which has `size` bytes beside the kernel's and can grow to `most`. */
export function newKernel(size: number, most = size): Kernel {
  compiled ??= new WebAssembly.Module(fromBase64(binary));
  const [initial, maximum] = [size, most].map((each) => Math.ceil(each / PAGE_BYTES) + 1);
  const imports = {
    env: { memory: reserving(() => new WebAssembly.Memory({ initial, maximum })) },
    math: { sin: Math.sin, cos: Math.cos },
  };
  return new WebAssembly.Instance(compiled, imports).exports as unknown as Kernel;
}

function reserving<T>(reserve: () => T): T {
  try {
    return reserve();
  } catch (cause) {
    if (!(cause instanceof RangeError)) throw cause;
    const cure =
      'If "ulimit -v" is set, raise it. Below 12 GB, a program that uses the library needs Node\'s --disable-wasm-trap-handler.';
    throw new TaRasterError('limit', `The system refused the memory for drawing. ${cure}`, { cause });
  }
}

function emptyCache(): void {
  cacheTop = padded(kernel.firstFreeByte());
  cacheEnd = cacheTop + CACHE_BYTES;
  cacheIsFull = false;
  residents = new WeakMap();
  top = cacheEnd;
}

/** Each growth costs a garbage collection, so it leaves plenty of room. The system lends only what is touched. */
function growTo(end: Address): void {
  checkLimit('drawingBytes', end);
  const { memory } = kernel;
  reserving(() => memory.grow(Math.ceil((end + 2 * CACHE_BYTES - memory.buffer.byteLength) / PAGE_BYTES)));
  viewMemory();
}

function viewMemory(): void {
  const { memory } = kernel;
  bytes = new Uint8Array(memory.buffer);
  words = new Int32Array(memory.buffer);
  floats = new Float32Array(memory.buffer);
}

export const padded = (size: number): number => size + (-size & 15) + SLACK_BYTES;

/** Room on the stack, which holds whatever was there before. */
export function allocate(size: number): Address {
  const at = top;
  const end = at + padded(size);
  if (end > bytes.length) growTo(end);
  top = end;
  return at;
}

export function allocateZeros(size: number): Address {
  const at = allocate(size);
  bytes.fill(0, at, at + size);
  return at;
}

export function copyIn(data: Uint8Array): Address {
  const at = allocate(data.length);
  bytes.set(data, at);
  return at;
}

/** Unlike `slice`, the constructor does not clear the new array first. */
export const copyOut = (at: Address, size: number): Uint8Array => new Uint8Array(bytes.subarray(at, at + size));

/** One of the records of kernel/, from its fields in order. */
export function record(...fields: number[]): Address {
  const at = allocate(fields.length * 4);
  for (let i = 0; i < fields.length; i++) words[(at >> 2) + i] = fields[i];
  return at;
}

/** Writes records that mix words and floats, field by field in their order. Allocating meanwhile is safe. */
export class Packer {
  private at: number;

  constructor(readonly start: Address) {
    this.at = start >> 2;
  }

  /** Where the next field goes. */
  get address(): Address {
    return this.at << 2;
  }

  word(value: number): this {
    words[this.at++] = value;
    return this;
  }

  float(value: number): this {
    floats[this.at++] = value;
    return this;
  }

  vector(x: number, y: number, z = 0, w = 0): this {
    return this.float(x).float(y).float(z).float(w);
  }

  skip(count: number): this {
    this.at += count;
    return this;
  }
}

/** Where the packed form of an object that never changes lies, if it is there. */
export const residentAt = (owner: object): Address | undefined => residents.get(owner);

/** Room for that form. It may refer to what was made resident before it, which lasts at least as long. */
export function makeResident(owner: object, size: number): Address {
  cacheIsFull ||= cacheTop + padded(size) > cacheEnd;
  const at = cacheIsFull ? allocate(size) : cacheTop;
  if (cacheIsFull) overflow.push(owner);
  else cacheTop += padded(size);
  residents.set(owner, at);
  return at;
}

export function residentTable(table: Uint8Array): Address {
  let at = residentAt(table);
  if (at === undefined) {
    at = makeResident(table, table.length);
    bytes.set(table, at);
  }
  return at;
}
