// What `import` tells of the model that it has made.

import { MOST_VERTICES } from '../analysis/lint/model.js';
import { option } from '../diagnostics/option-names.js';
import { counted, grouped, someOf } from '../diagnostics/words.js';
import type { Vector } from '../model/vector.js';
import type { Notice } from './scene.js';

/** From the names of the pieces to which a thing was done, and how often it was. */
type Wording = (names: string, count: number) => string;

const CHANGES = {
  applied: (names) => `the rotation, scale or mirroring of ${names} went into the vertices.`,
  unposed: (names) => `${names} stood as in a frame of an animation, and went back to the rest pose.`,
  joined: (_, count) => `pairs of triangles were joined into ${counted(count, 'quad')}.`,
  repeated: (_, count) =>
    `${counted(count, 'textured triangle')} got a repeated corner, since the game textures only quads.`,
  opened: (names) =>
    `the game draws only the front of a face, so the open surfaces of ${names} will not show from behind.`,
} satisfies Record<string, Wording>;

const LOSSES = {
  renamed: (names) => `the names ${names} are too long or not Latin-1, and were changed.`,
  collapsed: (names) =>
    `the faces of ${names} have shrunk to a point. That happens when the scale of a hidden piece, which is 0, is applied.`,
  invisible: (names) =>
    `the faces of ${names} are marked as not visible, and were left out. If a script is to show them, export them visible.`,
  unhidden: (names) => `${names} had a scale of 0, and will show at full size unless a script hides them.`,
  unseen: (_, count) => `${counted(count, 'wholly transparent triangle')} had to be left out.`,
  selections: (_, count) => `a piece has one selection face, so ${grouped(count)} more had to be left out.`,
  split: (names) =>
    `the game has room for ${grouped(MOST_VERTICES)} vertices in a piece, so the rest of ${names} went into new child pieces. A script must hide those too.`,
} satisfies Record<string, Wording>;

/** Its name may still change. */
type Piece = { name: string };

export const namesOf = (pieces: Iterable<Piece>): string => someOf(Array.from(pieces, ({ name }) => name));

export class Treatments {
  private readonly done = new Map<string, { pieces: Set<Piece>; count: number }>();

  note(treatment: keyof typeof CHANGES | keyof typeof LOSSES, piece: Piece, times = 1): void {
    const { pieces = new Set<Piece>(), count = 0 } = this.done.get(treatment) ?? {};
    if (times > 0) this.done.set(treatment, { pieces: pieces.add(piece), count: count + times });
  }

  notices(): Notice[] {
    const told = (kind: Notice[0], wordings: Record<string, Wording>): Notice[] =>
      Object.entries(wordings).flatMap(([treatment, wording]) => {
        const done = this.done.get(treatment);
        return done ? [[kind, wording(namesOf(done.pieces), done.count)]] : [];
      });
    return [...told('change', CHANGES), ...told('loss', LOSSES)];
  }
}

const MANY_FACES = 2000;
/** In pixels. A model that is larger may overrun the game's buffer or its height key. */
const [WIDEST, HIGHEST] = [300, 200];
const USUAL_SIZE = 48;

/** `extent` is in pixels, and negative if nothing is drawn. */
export function sizeLosses(model: { extent: Vector; scale: number; newFaces: number; isExported: boolean }): string[] {
  const { extent, scale, newFaces, isExported } = model;
  const size = Math.max(...extent);
  return [
    newFaces > MANY_FACES &&
      `it has ${grouped(newFaces)} new faces, which is too many: most units have a few hundred, and the game draws each in software. Simplify it.`,
    size > 0 &&
      size < 2 &&
      `it is less than 2 pixels across, at 16 pixels a metre. Make it larger, or import it with ${option('scale')}.`,
    !isExported &&
      (size > WIDEST || extent[1] > HIGHEST) &&
      `the whole model is too large: it spans ${grouped(Math.round(size))} pixels at ${16 * scale} pixels a metre. ${smaller(size, scale)}`,
    size < 0 && 'it has no faces, so the game draws nothing.',
  ].filter((text) => text !== false);
}

function smaller(size: number, scale: number): string {
  const inPixels = size / scale / 16;
  if (inPixels > USUAL_SIZE / 4 && inPixels < WIDEST)
    return `If it was made in game pixels, import it with ${option('scale', 1 / 16)}.`;
  const usual = Number(((scale * USUAL_SIZE) / size).toPrecision(1));
  return `Import it with ${option('scale', usual)}, for a usual size of about ${USUAL_SIZE}.`;
}
