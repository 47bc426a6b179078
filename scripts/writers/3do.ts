export type Triple = readonly [number, number, number];

export interface FaceSpec {
  corners: readonly number[];
  texture?: string;
  color?: number;
  /** The flag word. By default 1 for a face with a colour and no texture, else 0. */
  flags?: number;
}

/** Coordinates are in pixels, as in the file: Y is up and the nose points to −Z. */
export interface PieceSpec {
  name: string;
  offset?: Triple;
  vertices?: readonly Triple[];
  faces?: readonly FaceSpec[];
  selection?: number;
  children?: readonly PieceSpec[];
}

const fixed = (pixels: number): number => Math.round(pixels * 65536);

/** Writes a 3DO file. Pieces after the first become siblings of the root. */
export function write3do(...roots: PieceSpec[]): Uint8Array {
  const chunks: Buffer[] = [];
  let length = 0;

  function append(chunk: Buffer): number {
    chunks.push(chunk);
    length += chunk.length;
    return length - chunk.length;
  }
  const words = (values: readonly number[]): Buffer => Buffer.from(Int32Array.from(values).buffer);
  const appendName = (name: string): number => append(Buffer.from(`${name}\0`, 'latin1'));

  function faceRecord({ corners, texture, color, flags }: FaceSpec): number[] {
    const textureAt = texture === undefined ? 0 : appendName(texture);
    const cornersAt = append(Buffer.from(Uint16Array.from(corners).buffer));
    const flagWord = flags ?? (color !== undefined && texture === undefined ? 1 : 0);
    return [color ?? 0, corners.length, 0, cornersAt, textureAt, 0, 0, flagWord];
  }

  function appendSiblings(pieces: readonly PieceSpec[]): number {
    const first = pieces.length > 0 ? length : 0;
    pieces.forEach(({ name, offset = [0, 0, 0], vertices = [], faces = [], selection = -1, children = [] }, i) => {
      const record = Buffer.alloc(52);
      append(record);
      const nameAt = appendName(name);
      const verticesAt = append(words(vertices.flat().map(fixed)));
      const facesAt = append(words(faces.flatMap(faceRecord)));
      const childAt = appendSiblings(children);
      const siblingAt = i + 1 < pieces.length ? length : 0;
      const counts = [vertices.length, faces.length, selection];
      words([1, ...counts, ...offset.map(fixed), nameAt, 0, verticesAt, facesAt, siblingAt, childAt]).copy(record);
    });
    return first;
  }

  appendSiblings(roots);
  return Buffer.concat(chunks);
}
