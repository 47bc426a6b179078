import { usageError } from '../diagnostics/error.js';
import { checkLimit } from '../diagnostics/limits.js';
import { ByteReader, ByteWriter, isBytes, nameBytes } from './bytes.js';
import { foldCase } from './text.js';

/** A 3DO file as stored: signed 16.16 coordinates, Y up, the nose toward −Z. */
export interface Model {
  root: Piece;
  /** Pieces linked beside the root. The game draws them, but never turns or moves them. */
  rootSiblings: Piece[];
  /** Every piece: itself, then its children, then its next sibling. */
  pieces: Piece[];
  totalVertices: number;
  totalPrimitives: number;
  /** Each texture name once, whatever its case, in order of first use. */
  textures: string[];
}

export interface Piece {
  name: string;
  /** From the parent's origin, in 16.16. */
  offset: { x: number; y: number; z: number };
  /** x, y, z of each vertex, in 16.16. */
  vertices: Int32Array;
  primitives: Primitive[];
  /** The primitive that is not drawn, or −1. */
  selection: number;
  children: Piece[];
}

export interface Primitive {
  /** Indices into the piece's vertices, unchecked. */
  corners: number[];
  /** The texture's name, which may be empty; undefined when the file has no name pointer. */
  texture: string | undefined;
  /** A palette index. */
  color: number;
  /** Bit 0 of the flags: fill with `color`. */
  colored: boolean;
  /** With one or two corners: the words after them in the file, which the game takes as corners when it shades. */
  overrun?: number[];
}

const PIECE_BYTES = 52;
const VERTEX_BYTES = 12;
const PRIMITIVE_BYTES = 32;

/** Reads a 3DO file. */
export function parse3do(bytes: Uint8Array): Model {
  if (!isBytes(bytes)) throw usageError("parse3do takes a file's bytes, as a Uint8Array or a Buffer.");
  return read3do(bytes, '3DO data');
}

export function read3do(bytes: Uint8Array, file: string): Model {
  const reader = new ByteReader(bytes, file);
  if (bytes.length === 0) throw reader.malformed('the file is empty. Export the model again.');
  checkLimit('modelBytes', bytes.length, file);
  return new ModelReader(reader).read();
}

/** Counts as it goes, since records that share an offset could otherwise multiply a small file without end. */
class ModelReader {
  private readonly pieces: Piece[] = [];
  private readonly visited = new Set<number>();
  private readonly namesByOffset = new Map<number, string>();
  private readonly textures = new Map<string, string>();
  private readonly totals = { vertices: 0, primitives: 0, modelCorners: 0 };

  constructor(private readonly reader: ByteReader) {}

  read(): Model {
    const [root, ...rootSiblings] = this.readSiblings(0, 1);
    return {
      root,
      rootSiblings,
      pieces: this.pieces,
      totalVertices: this.totals.vertices,
      totalPrimitives: this.totals.primitives,
      textures: [...this.textures.values()],
    };
  }

  private readSiblings(first: number, depth: number): Piece[] {
    checkLimit('pieceDepth', depth, this.reader.file);
    const siblings: Piece[] = [];
    let at = first;
    do {
      const piece = this.readPiece(at);
      siblings.push(piece);
      const firstChild = this.reader.i32(at + 48);
      if (firstChild !== 0) piece.children = this.readSiblings(firstChild, depth + 1);
      at = this.reader.i32(at + 44);
    } while (at !== 0);
    return siblings;
  }

  private readPiece(at: number): Piece {
    const { reader } = this;
    reader.require(at, PIECE_BYTES, 'a piece');
    if (this.visited.has(at)) {
      throw reader.malformed(
        `the piece at byte ${at} is linked twice, so the pieces form a cycle and no tree. Export the model again.`,
      );
    }
    this.visited.add(at);
    checkLimit('pieces', this.visited.size, reader.file);

    const field = (offset: number): number => reader.view.getInt32(at + offset, true);
    const piece: Piece = {
      name: field(28) === 0 ? '' : reader.name(field(28)),
      offset: { x: field(16), y: field(20), z: field(24) },
      vertices: this.readVertices(field(36), field(4)),
      primitives: this.readPrimitives(field(40), field(8)),
      selection: field(12),
      children: [],
    };
    this.pieces.push(piece);
    return piece;
  }

  private readVertices(at: number, count: number): Int32Array {
    this.admit('vertices', at, count, VERTEX_BYTES, 'a list of vertices');
    return this.reader.words(at, count * 3);
  }

  private readPrimitives(at: number, count: number): Primitive[] {
    this.admit('primitives', at, count, PRIMITIVE_BYTES, 'a list of primitives');
    const primitives: Primitive[] = [];
    for (let i = 0; i < count; i++) primitives.push(this.readPrimitive(at + i * PRIMITIVE_BYTES));
    return primitives;
  }

  /** The record is known to lie inside the file. This runs for every face of a mod, so it checks no more than it must. */
  private readPrimitive(at: number): Primitive {
    const { reader, totals } = this;
    const { view } = reader;
    const count = view.getInt32(at + 4, true);
    const cornersAt = view.getInt32(at + 12, true);
    const isUsual = count > 0 && count <= 4 && reader.holds(cornersAt, count * 2);
    if (isUsual) totals.modelCorners += count;
    else {
      this.admit('modelCorners', cornersAt, count, 2, 'a list of corners');
      checkLimit('faceCorners', count, reader.file);
    }
    const corners = new Array<number>(count);
    for (let i = 0; i < count; i++) corners[i] = view.getUint16(cornersAt + i * 2, true);

    // The rest of the colour and flag words is junk in most of Cavedog's files.
    const primitive: Primitive = {
      corners,
      texture: this.readTextureName(view.getInt32(at + 16, true)),
      color: view.getUint8(at),
      colored: (view.getUint8(at + 28) & 1) === 1,
    };
    if (count === 1 || count === 2) {
      const wordsAt = [cornersAt + 2, cornersAt + 4].slice(count - 1);
      primitive.overrun = wordsAt.filter((word) => reader.holds(word, 2)).map((word) => reader.u16(word));
    }
    return primitive;
  }

  private readTextureName(at: number): string | undefined {
    if (at === 0) return undefined;
    let name = this.namesByOffset.get(at);
    if (name === undefined) {
      name = this.reader.name(at);
      this.namesByOffset.set(at, name);
      const folded = foldCase(name);
      if (name !== '' && !this.textures.has(folded)) this.textures.set(folded, name);
    }
    return name;
  }

  private admit(total: keyof typeof this.totals, at: number, count: number, size: number, what: string): void {
    if (count < 0) throw this.reader.malformed(`${what} has a negative length. The file is damaged or no 3DO model.`);
    // The pointer of an empty array is junk.
    if (count > 0) this.reader.require(at, count * size, what);
    this.totals[total] += count;
    checkLimit(total, this.totals[total], this.reader.file);
  }
}

/** The highest number that a corner can hold. It stands for no vertex. */
export const NO_VERTEX = 0xffff;

/** Writes a 3DO file that reads back as the same model. */
export function write3do({ root, rootSiblings }: Pick<Model, 'root' | 'rootSiblings'>): Uint8Array {
  const out = new ByteWriter();
  /** A face whose overrun is cut short, as only the end of a file can do. */
  let last: { record: DataView; words: number[] } | undefined;

  function addName(name: string): number {
    const at = out.add(nameBytes(name));
    out.reserve(1);
    return at;
  }

  function addWords(words: readonly number[]): number {
    const view = out.reserve(words.length * 2);
    for (let i = 0; i < words.length; i++) view.setUint16(i * 2, words[i], true);
    return out.length - view.byteLength;
  }

  function addPrimitives(primitives: readonly Primitive[]): number {
    const records = new Uint8Array(primitives.length * PRIMITIVE_BYTES);
    primitives.forEach(({ corners, texture, color, colored, overrun }, i) => {
      const record = new DataView(records.buffer, i * PRIMITIVE_BYTES);
      const textureAt = texture === undefined ? 0 : addName(texture);
      const words = [...corners, ...(overrun ?? [])];
      if (overrun && words.length < 3) last ??= { record, words };
      const cornersAt = addWords(overrun ? [...words, NO_VERTEX, NO_VERTEX].slice(0, 3) : words);
      setFields(record, [color, corners.length, 0, cornersAt, textureAt, 0, 0, Number(colored)]);
    });
    return out.add(records);
  }

  function addSiblings(pieces: readonly Piece[]): number {
    const first = pieces.length > 0 ? out.length : 0;
    pieces.forEach(({ name, offset: { x, y, z }, vertices, primitives, selection, children }, i) => {
      const record = out.reserve(PIECE_BYTES);
      const nameAt = addName(name);
      const verticesAt = out.length;
      setFields(out.reserve(vertices.length * 4), vertices);
      const primitivesAt = addPrimitives(primitives);
      const childAt = addSiblings(children);
      const siblingAt = i + 1 < pieces.length ? out.length : 0;
      const counts = [vertices.length / 3, primitives.length];
      setFields(record, [1, ...counts, selection, x, y, z, nameAt, 0, verticesAt, primitivesAt, siblingAt, childAt]);
    });
    return first;
  }

  addSiblings([root, ...rootSiblings]);
  last?.record.setInt32(12, addWords(last.words), true);
  return out.bytes();
}

function setFields(record: DataView, fields: ArrayLike<number>): void {
  for (let i = 0; i < fields.length; i++) record.setInt32(i * 4, fields[i], true);
}
