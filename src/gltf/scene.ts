// What `import` needs of a glTF file, as plain data that can go to a worker.

import type { Vector } from '../model/vector.js';
import type { Tag, Uv } from './conventions.js';
import type { Basis, Place } from './vectors.js';

export interface GltfScene {
  /** As shown to users. */
  file: string;
  nodes: SceneNode[];
  /** What the file has that the nodes do not. */
  notices: Notice[];
}

/** What the user should know. A `change` keeps the model's shape and colours, and a `loss` does not. */
export type Notice = readonly [kind: 'change' | 'loss', text: string];

export interface SceneNode extends Place {
  name: string;
  /** The basis without its rotation. */
  unturned: Basis;
  /** Whether this part of its transform is as in a key of some animation, and not as in the rest pose. */
  posed: { translation: boolean; rotation: boolean };
  /** False if it, or a node above it, is marked so. */
  visible: boolean;
  /** Such a mesh is in the space of the scene, whatever its node's transform. */
  skinned: boolean;
  /** Anticlockwise. */
  triangles: Triangle[];
  /** Those of points and lines. */
  looseVertices: Vector[];
  children: SceneNode[];
}

export interface Triangle {
  corners: Corner[];
  material: Material;
}

export interface Corner {
  position: Vector;
  /** On the material's `texture`. */
  uv: Uv;
  /** On its `glowTexture`. */
  glowUv?: Uv;
  /** Linear red, green and blue, and then alpha. */
  color?: readonly number[];
  tag?: Tag;
}

/** A point shows `color` × `texture` × the corners' colours + `glow` × `glowTexture`. All are linear. */
export interface Material {
  /** An unnamed one has its number, as in `#0`. */
  name: string;
  color: Vector;
  texture?: ImageUse;
  glow: Vector;
  glowTexture?: ImageUse;
  /** Undefined if the material is opaque, whatever the alpha of its image and corners. */
  alpha?: number;
  /** With this, a point is wholly there if its alpha is at least so much, and otherwise not at all. */
  cutoff?: number;
  doubleSided: boolean;
}

export interface ImageUse {
  image: Image;
  /** Across and down. */
  wrap: Wrap[];
}

export type Wrap = 'repeat' | 'clamp' | 'mirror';

export interface Image {
  name: string;
  bytes: Uint8Array;
}

export const hasImage = ({ texture, glowTexture }: Material): boolean => (texture ?? glowTexture) !== undefined;

/** From 0 to 1: how much of a point is there, given the alpha of its image and corners. */
export function coverage({ alpha, cutoff }: Material, own = 1): number {
  if (alpha === undefined) return 1;
  return cutoff === undefined ? alpha * own : Number(alpha * own >= cutoff);
}
