import { isPictureColor, nearestColorFinder } from '../../formats/quantize.js';
import { TRANSPARENT } from '../../model/colors.js';
import { FILL_RULES } from '../../model/engines.js';
import { type Mesh, outwardNormal } from '../../model/mesh.js';
import { dot, normalized, type Vector } from '../../model/vector.js';
import { type Image, imageRecord } from '../../raster/image.js';
import { type Address, bytes, kernel, record } from '../../raster/memory.js';
import type { ScreenImage } from '../../raster/screen.js';

/** A portrait's light. The strengths are shares of the light that leaves a colour as it is. */
export interface Lighting {
  /** Directions of unit length, toward the sun and toward a lamp by the camera. */
  toSun: Vector;
  toLamp: Vector;
  sun: number;
  lamp: number;
  ambient: number;
  gloss: number;
  /** How far a crease's dimness spreads, as a share of the subject's size, and how much light it can take. */
  creaseReach: number;
  creaseDimness: number;
}

/** The value in a light plane that leaves a colour as it is. */
const FULL_LIGHT = 128;

/** The brightness of each face of a mesh, piece by piece. */
export function faceLights(mesh: Mesh, vertices: Int32Array, lighting: Lighting): Uint8Array {
  const { toSun, toLamp, sun, lamp, ambient, gloss } = lighting;
  // The direction that a face must look in to mirror the sun into the camera.
  const mirroring = normalized([toSun[0] + toLamp[0], toSun[1] + toLamp[1], toSun[2] + toLamp[2]]);
  const faces = mesh.pieces.flatMap((piece) => piece.faces);
  return Uint8Array.from(faces, ({ corners }) => {
    const normal = normalized(outwardNormal(vertices, corners));
    const side = FILL_RULES[mesh.engine].twoSided && dot(normal, toLamp) < 0 ? -1 : 1;
    const facing = (light: Vector): number => Math.max(0, side * dot(normal, light));
    let glint = facing(mirroring);
    // Squaring, unlike Math.pow, gives the same bits in every engine.
    for (let i = 0; i < 4; i++) glint *= glint;
    const light = ambient + sun * facing(toSun) + lamp * facing(toLamp) + gloss * glint;
    return Math.min(255, Math.round(light * FULL_LIGHT));
  });
}

let response: Uint8Array | undefined;

/** `table[light * 256 + channel]` is the lit channel. It bends toward white, so a bright texture keeps its detail. */
export function lightTable(): Uint8Array {
  response ??= new Uint8Array(256 * 256).map((_, at) => {
    const gain = (at >> 8) / FULL_LIGHT;
    const channel = at & 255;
    return Math.round((channel * gain) / (1 + Math.max(0, gain - 1) * (channel / 255)));
  });
  return response;
}

/** Places to look, to either side of a pixel, as shares of the reach: a spiral, so that no two shade the same band. */
const PROBES = [
  [0.22, 0],
  [-0.24, 0.22],
  [0.04, -0.44],
  [0.34, 0.44],
  [-0.66, -0.12],
  [0.65, -0.42],
  [-0.23, 0.86],
  [-0.46, -0.89],
];

/** Dims creases, so that parts of one colour stand apart. `keysFor` turns a length in samples into one in keys. */
export function dimCreases(
  image: Image,
  plane: Address,
  lighting: Lighting,
  keysFor: (samples: number) => number,
): void {
  const reach = lighting.creaseReach * Math.max(image.width, image.height);
  const probes = record(...PROBES.flat().map((share) => Math.round(share * reach)));
  kernel.dimCreases(imageRecord(image), plane, probes, PROBES.length, keysFor(reach), lighting.creaseDimness);
}

/** Replaces a lit image's colours by the palette entries nearest to how they look, for a screen of indices. */
export function bakeLight({ image, light }: ScreenImage, palette: Uint8Array): void {
  if (!light) return;
  const nearest = nearestColorFinder(palette, isPictureColor);
  for (let at = 0; at < image.width * image.height; at++) {
    const color = bytes[image.colors + at];
    if (color === TRANSPARENT) continue;
    const lit = (channel: number): number => light.table[(bytes[light.plane + at] << 8) | palette[color * 4 + channel]];
    bytes[image.colors + at] = nearest(lit(0), lit(1), lit(2));
  }
}
