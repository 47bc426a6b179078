// How much of a model moves with a piece, and how it looks as that turns. From this, a loop tells which jumps show.

import type { Face, Mesh } from '../model/mesh.js';
import { type PiecePose, type Pose, plus, turnPoint } from '../model/pose.js';
import { dot, type Vector } from '../model/vector.js';
import { TURN } from './cycles.js';

const PIXEL = 0x10000;
/** Modellers place a rotor's blades by eye. */
const SAME_PLACE = 0.75 * PIXEL;
/** On a face that reaches no farther than this from its middle, nobody sees which way up its texture is. */
const SPECK = 3 * PIXEL;
const SYMMETRIES = [12, 8, 6, 5, 4, 3, 2];
/** No rotor has more, and the search takes the square of this. */
const MOST_FACES = 400;

interface PlacedFace {
  face: Face;
  corners: Vector[];
}

export class Outlines {
  private readonly states: PiecePose[] = [];
  /** In square pixels, with all that each piece carries. */
  private areas: number[] | undefined;

  constructor(
    private readonly mesh: Mesh,
    pose: Pose,
    private readonly isDrawn: readonly boolean[],
  ) {
    for (const state of pose) this.states[state.piece] = state;
  }

  areaOf(piece: number): number {
    const { pieces } = this.mesh;
    if (!this.areas) {
      this.areas = pieces.map((_, at) => this.ownFaces(at).reduce((sum, face) => sum + areaOf(face), 0));
      for (let at = pieces.length - 1; at > 0; at--) {
        if (pieces[at].parent >= 0) this.areas[pieces[at].parent] += this.areas[at];
      }
    }
    return this.areas[piece];
  }

  /** In pixels: how far from the axis it reaches. */
  radiusOf(piece: number, axis: number): number {
    const faces = this.facesOf(piece);
    if (faces.length > MOST_FACES) return Infinity;
    const [here, opposite] = [0, TURN / 2].map((angle) => this.turned(piece, faces, axis, angle));
    const widths = here.flatMap(({ corners }, face) => corners.map((at, i) => distance(at, opposite[face].corners[i])));
    return widths.reduce((most, width) => Math.max(most, width), 0) / 2 / PIXEL;
  }

  /** How many times in a turn it looks the same. */
  symmetryOf(piece: number, axis: number): number {
    const faces = this.facesOf(piece);
    if (faces.length > MOST_FACES) return 1;
    const here = this.turned(piece, faces, axis, 0);
    const looksSame = (count: number): boolean =>
      this.turned(piece, faces, axis, Math.round(TURN / count)).every((moved) =>
        here.some((other) => covers(moved, other)),
      );
    return SYMMETRIES.find(looksSame) ?? 1;
  }

  private turned(piece: number, faces: PlacedFace[], axis: number, angle: number): PlacedFace[] {
    const turn = plus(this.states[piece].turn, [
      axis === 0 ? angle : 0,
      axis === 1 ? angle : 0,
      axis === 2 ? angle : 0,
    ]);
    return faces.map(({ face, corners }) => ({ face, corners: corners.map((corner) => turnPoint(corner, turn)) }));
  }

  /** With those that it carries, about its own origin. Past `MOST_FACES`, only some. */
  private facesOf(piece: number): PlacedFace[] {
    const { pieces } = this.mesh;
    const found = this.ownFaces(piece);
    for (let child = piece + 1; pieces[child]?.parent >= piece && found.length <= MOST_FACES; child++) {
      if (pieces[child].parent !== piece) continue;
      const { turn, move } = this.states[child];
      const place = (corner: Vector): Vector => plus(turnPoint(corner, turn), plus(pieces[child].offset, move));
      for (const { face, corners } of this.facesOf(child)) found.push({ face, corners: corners.map(place) });
    }
    return found;
  }

  private ownFaces(piece: number): PlacedFace[] {
    const { pieces, vertices } = this.mesh;
    const vertexAt = (at: number): Vector => [vertices[at * 3], vertices[at * 3 + 1], vertices[at * 3 + 2]];
    const drawn = pieces[piece].faces.filter(({ fill, corners }) => fill !== 'none' && corners.length >= 3);
    return this.isDrawn[piece] ? drawn.map((face) => ({ face, corners: face.corners.map(vertexAt) })) : [];
  }
}

function distance(a: Vector, b: Vector): number {
  const between: Vector = [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
  return Math.sqrt(dot(between, between));
}

/** Roughly, as if it were a rectangle. */
const areaOf = ({ corners: [a, b, c] }: PlacedFace): number => (distance(a, b) * distance(b, c)) / PIXEL ** 2;

/** Whether a face that has turned looks as another did before. One that lands on itself has turned its texture. */
function covers({ face, corners }: PlacedFace, other: PlacedFace): boolean {
  const isPaintedAlike = face.texture ? face.texture === other.face.texture : face.color === other.face.color;
  if (!isPaintedAlike || face.fill !== other.face.fill || corners.length !== other.corners.length) return false;
  if (face === other.face && face.texture && distance(corners[0], corners[2]) > 2 * SPECK) return false;
  return corners.every((corner) => other.corners.some((each) => distance(corner, each) <= SAME_PLACE));
}
