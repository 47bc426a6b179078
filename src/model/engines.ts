import type { Piece, Primitive } from '../formats/3do.js';

export const ENGINES = ['ta', 'kingdoms', 'spring'] as const;
export type Engine = (typeof ENGINES)[number];

/** What a face draws: amber for a texture that is not found, its own colour, its texture, or nothing. */
export type Fill = 'missing-texture' | 'color' | 'texture' | 'none';

/** All that the engines do differently in drawing a model. */
export interface FillRules {
  fill(primitive: Primitive, textureFound: boolean): Fill;
  /** Whether the selection index hides a face on pieces other than the root. */
  selectsOnChildren: boolean;
  /** Whether a selection index that names no face hides the first one. */
  straySelectionHides: boolean;
  /** Whether a weapon's model is drawn only for some values of `rendertype`. */
  needsRenderType: boolean;
  /** Whether `rendertype` and `propeller` turn a weapon's model, as by a missile's half turn. */
  turnsByRenderType: boolean;
  /** Whether the engine drops this face as a base plate. `height` is that of the piece's origin, in 16.16. */
  isBasePlate(primitive: Primitive, piece: Piece, height: number): boolean;
  /** Whether a face also shows from behind. */
  twoSided: boolean;
  /** The texel that draws nothing, if any. */
  transparentTexel: number | undefined;
}

function fillByFlag(primitive: Primitive, textureFound: boolean, takesTexture: boolean): Fill {
  // The name is looked up before the flag is read, so even a coloured face turns amber.
  if (primitive.texture !== undefined && !textureFound) return 'missing-texture';
  if (primitive.colored) return 'color';
  return textureFound && takesTexture ? 'texture' : 'none';
}

/** A quad that faces down, lies on or under the ground, and has sides of 30 pixels or more. */
function isSpringBasePlate({ corners }: Primitive, { vertices }: Piece, height: number): boolean {
  if (corners.length !== 4 || corners.some((corner) => vertices[corner * 3 + 1] + height > 0)) return false;
  const side = (to: number): number[] =>
    [0, 1, 2].map((axis) => (vertices[corners[to] * 3 + axis] - vertices[corners[1] * 3 + axis]) / 65536);
  const [ax, ay, az] = side(0);
  const [bx, by, bz] = side(2);
  // a × b points into the model, which is up for a face that looks down.
  const inward = [ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx];
  return Math.min(Math.hypot(ax, ay, az), Math.hypot(bx, by, bz)) >= 30 && inward[1] > 0.99 * Math.hypot(...inward);
}

export const FILL_RULES: Record<Engine, FillRules> = {
  ta: {
    fill: (primitive, found) => fillByFlag(primitive, found, primitive.corners.length === 4),
    selectsOnChildren: true,
    straySelectionHides: true,
    needsRenderType: true,
    turnsByRenderType: true,
    isBasePlate: () => false,
    twoSided: false,
    transparentTexel: undefined,
  },
  kingdoms: {
    fill: (primitive, found) => fillByFlag(primitive, found, primitive.corners.length >= 3),
    selectsOnChildren: true,
    straySelectionHides: true,
    needsRenderType: true,
    turnsByRenderType: true,
    isBasePlate: () => false,
    twoSided: false,
    transparentTexel: 5,
  },
  spring: {
    fill(primitive, found) {
      if (!primitive.texture) return 'color';
      return found ? 'texture' : 'missing-texture';
    },
    selectsOnChildren: false,
    straySelectionHides: false,
    needsRenderType: false,
    turnsByRenderType: false,
    isBasePlate: isSpringBasePlate,
    twoSided: true,
    transparentTexel: undefined,
  },
};
