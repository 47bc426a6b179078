// From faces with corners of their own to a piece's list of shared vertices.

import { NO_VERTEX, type Piece, type Primitive } from '../formats/3do.js';
import { sum, type Vector } from '../model/vector.js';
import { type Paint, withResidue } from './conventions.js';
import type { Polygon } from './faces.js';
import type { Corner } from './scene.js';
import { textOf } from './vectors.js';

/** A face on its way into a piece. */
export interface PaintedFace {
  corners: Corner[];
  paint: Paint;
  restored?: Polygon['restored'];
  isSelection?: boolean;
}

/**
 * Faces that share a vertex are shaded smoothly across it, so a restored face shares just what it did before. Any other
 * corner takes whichever vertex is in its place.
 */
export function weld(
  faces: readonly PaintedFace[],
  loose: readonly Corner[],
  shift: Vector,
): Pick<Piece, 'vertices' | 'primitives' | 'selection'> {
  const vertices: Vector[] = [];
  const byKey = new Map<string, number>();
  const byOldNumber = new Map<number, number>();
  const keyOf = ({ position, tag }: Corner, isRestored: boolean): string =>
    isRestored && tag ? `${textOf(position)} ${tag.words[0]}` : textOf(position);
  const cornersOf = (restored: boolean): Corner[] => [
    ...faces.filter((face) => !!face.restored === restored).flatMap(({ corners }) => corners),
    ...loose.filter(({ tag }) => !!tag === restored),
  ];
  const addVertex = (corner: Corner, isRestored: boolean): void => {
    const ownKey = keyOf(corner, isRestored);
    if (byKey.has(ownKey)) return;
    const [oldNumber, residue] = (isRestored && corner.tag?.words) || [-1, 0];
    for (const key of [ownKey, keyOf(corner, false)]) if (!byKey.has(key)) byKey.set(key, vertices.length);
    if (!byOldNumber.has(oldNumber)) byOldNumber.set(oldNumber, vertices.length);
    vertices.push(sum(withResidue(corner.position, residue), shift));
  };
  const old = cornersOf(true).sort((a, b) => (a.tag?.words[0] ?? 0) - (b.tag?.words[0] ?? 0));
  for (const corner of old) addVertex(corner, true);
  for (const corner of cornersOf(false)) addVertex(corner, false);

  const primitives = faces.map(
    ({ corners, paint, restored }): Primitive => ({
      corners: corners.map((corner) => byKey.get(keyOf(corner, !!restored)) as number),
      ...paint,
      ...(corners.length < 3 && {
        overrun: restored?.overrun.map((word) => byOldNumber.get(word) ?? (word < vertices.length ? NO_VERTEX : word)),
      }),
    }),
  );
  return {
    vertices: Int32Array.from(vertices.flat()),
    primitives,
    selection: faces.findIndex(({ isSelection }) => isSelection),
  };
}

/** Runs of faces that each have no more than `most` vertices. */
export function split(faces: readonly PaintedFace[], most: number): PaintedFace[][] {
  const runs: PaintedFace[][] = [[]];
  const vertices = new Set<string>();
  for (const face of faces.toSorted((a, b) => Number(!a.isSelection) - Number(!b.isSelection))) {
    if (vertices.size + face.corners.length > most) {
      runs.push([]);
      vertices.clear();
    }
    runs[runs.length - 1].push(face);
    for (const { position, tag } of face.corners) vertices.add(`${textOf(position)} ${face.restored && tag?.words[0]}`);
  }
  return runs;
}
