import type { Face } from '../model/faces.js';
import type { Vector } from '../model/mesh.js';
import { outwardNormal } from '../model/normal.js';
import type { Camera } from './camera.js';
import { forEachFace } from './faces.js';
import { type Figure, visiblePieces } from './figure.js';
import { FULL_LIGHT } from './light.js';

const radians = (degrees: number): number => (degrees * Math.PI) / 180;

// Like most of the game's build pictures: from a little above, with the nose to the lower left.
const AZIMUTH = radians(35);
const ELEVATION = radians(27);
/** From the subject's centre, in its radii. Nearer is more dramatic, but bends textures, which are mapped flat. */
const DISTANCE = 4;

const TO_VIEWER: Vector = [
  Math.sin(AZIMUTH) * Math.cos(ELEVATION),
  Math.sin(ELEVATION),
  -Math.cos(AZIMUTH) * Math.cos(ELEVATION),
];
const RIGHT: Vector = [Math.cos(AZIMUTH), 0, Math.sin(AZIMUTH)];
const UP: Vector = [
  -Math.sin(AZIMUTH) * Math.sin(ELEVATION),
  Math.cos(ELEVATION),
  Math.cos(AZIMUTH) * Math.sin(ELEVATION),
];

const dot = (a: Vector, b: Vector): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

function normalized(x: number, y: number, z: number): Vector {
  const length = Math.sqrt(x * x + y * y + z * z) || 1;
  return [x / length, y / length, z / length];
}

// A sun over the viewer's left shoulder tells top, front and side apart. A lamp by the camera keeps shade readable.
const SUN = normalized(-0.4, 0.8, -0.45);
const SUNLIGHT = 1.25;
const LAMPLIGHT = 0.35;
const AMBIENT = 0.58;
/** The direction that a face must look in to mirror the sun into the camera. */
const GLINT = normalized(SUN[0] + TO_VIEWER[0], SUN[1] + TO_VIEWER[1], SUN[2] + TO_VIEWER[2]);
const GLOSS = 0.2;

/** A three-quarter view in perspective, aimed so that it holds every one of the figures. */
export function portraitCamera(figures: readonly Figure[], lit: boolean): Camera {
  const { center, radius } = enclose(figures);
  const distance = DISTANCE * radius;
  // The inverse of distance is what stays linear across a face on the screen. This form of it is in about pixels.
  const depthOf = (nearness: number): number => distance * (nearness - 1);
  return {
    view(vertices) {
      const points = new Float64Array(vertices.length);
      for (let at = 0; at < vertices.length; at += 3) {
        const point: Vector = [
          vertices[at] / 65536 - center[0],
          vertices[at + 1] / 65536 - center[1],
          vertices[at + 2] / 65536 - center[2],
        ];
        // Only a vertex that no face shows can come nearer than this.
        const nearness = distance / Math.max(distance - dot(point, TO_VIEWER), radius);
        points[at] = dot(point, RIGHT) * nearness;
        points[at + 1] = -dot(point, UP) * nearness;
        points[at + 2] = depthOf(nearness);
      }
      return points;
    },
    planeDepth(height, y) {
      const cameraHeight = center[1] + distance * TO_VIEWER[1] - height;
      return cameraHeight <= 0 ? Infinity : depthOf((distance * TO_VIEWER[1] + y * UP[1]) / cameraHeight);
    },
    portrait: true,
    light: lit ? brightness : undefined,
  };
}

/** A sphere around the faces that draw something. */
function enclose(figures: readonly Figure[]): { center: Vector; radius: number } {
  const least = [Infinity, Infinity, Infinity];
  const most = [-Infinity, -Infinity, -Infinity];
  for (const figure of figures) {
    forEachFace(figure, visiblePieces, ({ fill, corners }) => {
      if (fill === 'none' || corners.length < 3) return;
      for (const vertex of corners) {
        for (let axis = 0; axis < 3; axis++) {
          least[axis] = Math.min(least[axis], figure.vertices[vertex * 3 + axis] / 65536);
          most[axis] = Math.max(most[axis], figure.vertices[vertex * 3 + axis] / 65536);
        }
      }
    });
  }
  if (least[0] === Infinity) return { center: [0, 0, 0], radius: 1 };
  const half: Vector = [(most[0] - least[0]) / 2, (most[1] - least[1]) / 2, (most[2] - least[2]) / 2];
  return {
    center: [least[0] + half[0], least[1] + half[1], least[2] + half[2]],
    radius: Math.max(1, Math.sqrt(dot(half, half))),
  };
}

function brightness({ vertices }: Figure, face: Face): number {
  const normal = normalized(...outwardNormal(vertices, face.corners));
  const facing = (light: Vector): number => Math.max(0, dot(normal, light));
  let glint = facing(GLINT);
  // Squaring, unlike Math.pow, gives the same bits in every engine.
  for (let i = 0; i < 4; i++) glint *= glint;
  const light = AMBIENT + SUNLIGHT * facing(SUN) + LAMPLIGHT * facing(TO_VIEWER) + GLOSS * glint;
  return Math.min(255, Math.round(light * FULL_LIGHT));
}
