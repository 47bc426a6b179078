import type { LoadedSubject } from '../../assets/subject.js';
import { type Picture, rgbaOf } from '../../formats/picture.js';
import type { Explanation } from '../../render/explain.js';
import type { PieceEntry } from './protocol.js';

/** Magenta, which hardly any unit wears. */
const LIT = [255, 64, 220, 48];
const LIT_EDGE = [255, 64, 220, 170];
const DIMMED = [16, 20, 24, 140];

/** In the order of the model's pieces. An id is made of the name, so that it outlives a new export of the model. */
export function piecesOf({ mesh, model }: LoadedSubject): PieceEntry[] {
  const entries: PieceEntry[] = [];
  const uses = new Map<string, number>();
  mesh.pieces.forEach(({ name, parent }, at) => {
    const stem = name || '(no name)';
    const use = (uses.get(stem) ?? 0) + 1;
    uses.set(stem, use);
    const depth = parent < 0 ? 0 : entries[parent].depth + 1;
    entries.push({ id: use === 1 ? stem : `${stem} (${use})`, depth, faces: model.pieces[at].primitives.length });
  });
  return entries;
}

/** A picture to lay over the explained one, which tints the pixels of one piece and dims those of the others. */
export function lightPiece(
  { picture, at }: Explanation,
  subject: string,
  piece: number,
): { overlay: Picture; pixels: number } {
  const { width, height } = picture;
  const colors = rgbaOf(picture);
  const overlay = new Uint8Array(colors.length);
  const lit = new Set<number>();
  for (let pixel = 0; pixel < width * height; pixel++) {
    if (colors[pixel * 4 + 3] === 0) continue;
    const { samples } = at(pixel % width, Math.floor(pixel / width));
    if (samples.some((sample) => sample.pieceIndex === piece && sample.subject === subject)) lit.add(pixel);
    else if (samples.length > 0) overlay.set(DIMMED, pixel * 4);
  }
  for (const pixel of lit) {
    const isInside = [-1, 1, -width, width].every((step) => lit.has(pixel + step));
    overlay.set(isInside ? LIT : LIT_EDGE, pixel * 4);
  }
  return { overlay: { format: 'rgba', width, height, pixels: overlay, warnings: [] }, pixels: lit.size };
}
