// Packs a body, its lights and a camera for kernel/showcase.ts, whose records these mirror, and draws it.

import { checkLimit, LIMITS } from '../../diagnostics/limits.js';
import { TRANSPARENT } from '../../model/colors.js';
import { dot, normalized, type Vector } from '../../model/vector.js';
import { residentFrame } from '../../raster/draw.js';
import { type Address, allocate, floats, kernel, makeResident, residentAt, words } from '../../raster/memory.js';
import { type Axes, axesAt, type Sphere } from '../thumbnail/camera.js';
import { type Body, type BodyFace, gapsIn } from './body.js';
import { triangulate } from './triangles.js';

export type Rgb = readonly [red: number, green: number, blue: number];

/** A camera, in samples. A point at `center` lands on (`x`, `y`), where a game pixel is `scale` samples wide. */
export interface Lens {
  axes: Axes;
  center: Vector;
  /** One over the distance to the centre, or 0 for a parallel view. */
  perspective: number;
  scale: number;
  x: number;
  y: number;
}

/** The colours are shares of the light that leaves a texel as it is. */
export interface Daylight {
  sun: Rgb;
  /** From above and from below. */
  sky: Rgb;
  bounce: Rgb;
  /** From beside the camera, so that no side is lost in shade. */
  fill: Rgb;
}

/** All around a body that bears on how it is drawn. */
export interface Environment {
  sphere: Sphere;
  /** Undefined for flat colours, with no shadows. */
  light: { daylight: Daylight; sun: Axes; toFill: Vector; toViewer: Vector; mapSide: number } | undefined;
  /** The height of the ground or water, if there is any; and how deep one can see into it. */
  floor: number | undefined;
  visibleDepth: number;
  neutralTeam: boolean;
}

/** A body in the kernel's memory. */
export interface World {
  address: Address;
  file: string;
  floor: number;
  hasShadow: boolean;
  triangles: Address;
  /** The face of each triangle. */
  faces: BodyFace[];
}

// The sizes of the kernel's records, in words.
const VIEW_WORDS = 40;
const SURFACE_WORDS = 32;
const TRIANGLE_WORDS = 20;
export const PIXEL_WORDS = 8;

// The fields of the kernel's `Pixel`, after its red, green and blue.
export const COVER = 3;
export const SHADOW = 4;
export const SHELTERED = 5;

const LIGHTS = 9;
const NO_FLOOR = -2e30;
/** Faces nearer than this to each other, in game pixels, are one plane. The game cannot tell heights a pixel apart. */
const PLANE_TOLERANCE = 0.12;
/** The game's textures are dark. They are lifted, and then bent toward white so that the bright ones keep their detail. */
const EXPOSURE = 1.24;
const SHOULDER = 0.48;
const OCCLUSION = 0.92;
const GLOSS = 0.12;
/** The light at the bottom of the body and at its top. */
const LOW_LIGHT = 0.82;
const HIGH_LIGHT = 1.16;
const WATER_CLARITY = 0.5;

/** A spiral over the sky, so that no two directions cast the same edge. */
const SKY = Array.from({ length: LIGHTS }, (_, at) => axesAt(at * 137.508, 22 + (((at * 4) % LIGHTS) * 62) / LIGHTS));
/** Shifts of the sun's map, in its texels, which soften a shadow's edge. */
const SUN_SHIFTS = Array.from({ length: LIGHTS }, (_, at) => {
  const radius = Math.sqrt((((at * 5) % LIGHTS) + 0.5) / LIGHTS) * 1.5;
  return [radius * Math.cos(at * 2.39996), radius * Math.sin(at * 2.39996)];
});

export function packWorld(body: Body, around: Environment): World {
  const { vertices, bounds, call } = body;
  const vertexCount = vertices.length / 3;
  const packedVertices = allocate(vertexCount * 16);
  for (let from = 0, to = packedVertices >> 2; from < vertices.length; from += 3, to += 4) {
    floats[to] = vertices[from];
    floats[to + 1] = vertices[from + 1];
    floats[to + 2] = vertices[from + 2];
    floats[to + 3] = 0;
  }
  const { triangles, faces } = packFaces(body, around);
  const points = allocate(vertexCount * 16);
  const lights = allocate(2 * LIGHTS * VIEW_WORDS * 4);
  const address = allocate(14 * 4);
  const floor = around.floor ?? NO_FLOOR;
  const { visibleDepth, light } = around;
  const perHeight = light ? (HIGH_LIGHT - LOW_LIGHT) / Math.max(1, bounds.most[1] - bounds.least[1]) : 0;
  const clarity = visibleDepth > 0 ? [WATER_CLARITY, WATER_CLARITY / visibleDepth] : [0, 0];
  const tone = light ? [OCCLUSION, LOW_LIGHT - bounds.least[1] * perHeight, perHeight, SHOULDER] : [0, 1, 0, 0];
  words.set([packedVertices, points, vertexCount, triangles, faces.length, lights], address >> 2);
  floats.set([PLANE_TOLERANCE, floor, ...clarity, ...tone], (address >> 2) + 6);
  const world = { address, file: call.unit.file, floor, hasShadow: !!light && floor !== NO_FLOOR, triangles, faces };
  drawLights(world, lights, around);
  return world;
}

function packFaces({ faces, vertices, call }: Body, around: Environment): Pick<World, 'triangles' | 'faces'> {
  const palettes = [false, true].map((grey) => packPalette(call.colors.palette, grey));
  const hole = call.unit.mesh.transparentTexel;
  const surfaces = allocate(faces.length * SURFACE_WORDS * 4);
  const triangles = allocate(faces.reduce((sum, { face }) => sum + face.corners.length - 2, 0) * TRIANGLE_WORDS * 4);
  const owners: BodyFace[] = [];
  faces.forEach((each, index) => {
    const { face, picture } = each;
    const { triangles: corners, along, base } = triangulate(each, vertices);
    const frame = picture ? residentFrame(picture) : 0;
    const surface = (surfaces >> 2) + index * SURFACE_WORDS;
    floats.fill(0, surface, surface + SURFACE_WORDS);
    packLight(surface, each.normal, around);
    if (picture)
      packMapping(
        surface,
        picture.width - 1,
        picture.height - 1,
        base,
        along.length === 4 ? along[(base + 2) % 4] : [1, 1],
      );
    words[surface + 26] = frame;
    words[surface + 27] = face.color;
    words[surface + 28] = palettes[Number(around.neutralTeam && face.texture?.kind === 'team')];
    words[surface + 29] = picture ? (hole ?? -1) : -1;
    words[surface + 30] = Number(picture ? gapsIn(picture, hole) !== 'none' : face.color === TRANSPARENT);
    for (let first = 0; first < corners.length; first += 3) {
      const triangle = (triangles >> 2) + owners.length * TRIANGLE_WORDS;
      for (let i = 0; i < 3; i++) {
        floats[triangle + i] = along[corners[first + i]][0];
        floats[triangle + 4 + i] = along[corners[first + i]][1];
        words[triangle + 16 + i] = face.corners[corners[first + i]];
      }
      floats[triangle + 3] = floats[triangle + 7] = 0;
      words[triangle + 19] = surface << 2;
      owners.push(each);
    }
  });
  return { triangles, faces: owners };
}

function packLight(surface: number, normal: Vector, { light }: Environment): void {
  if (!light) {
    floats.fill(1, surface + 4, surface + 7);
    return;
  }
  const { daylight, toFill, toViewer } = light;
  const toSun = light.sun.toViewer;
  const facingSun = dot(normal, toSun);
  // The square root stands for the eye's response: a face that the sun only grazes is still plainly lit.
  const sunlit = Math.sqrt(Math.max(0, facingSun)) * Math.min(1, Math.max(0, facingSun * 4));
  const filled = Math.max(0, dot(normal, toFill));
  const upward = (normal[1] + 1) / 2;
  for (let channel = 0; channel < 3; channel++) {
    const ambient = daylight.sky[channel] * upward + daylight.bounce[channel] * (1 - upward);
    floats[surface + channel] = normal[channel];
    floats[surface + 4 + channel] = EXPOSURE * (ambient + daylight.fill[channel] * filled);
    floats[surface + 8 + channel] = EXPOSURE * daylight.sun[channel] * sunlit;
  }
  let glint = Math.max(
    0,
    dot(normal, normalized([toSun[0] + toViewer[0], toSun[1] + toViewer[1], toSun[2] + toViewer[2]])),
  );
  for (let i = 0; i < 3; i++) glint *= glint;
  floats[surface + 31] = GLOSS * glint * sunlit;
}

/** A quad's corners go clockwise round its texture from the top left. */
function packMapping(surface: number, lastU: number, lastV: number, base: number, far: readonly number[]): void {
  const u = (corner: number): number => (((corner + 1) & 2) / 2) * lastU;
  const v = (corner: number): number => ((corner & 2) / 2) * lastV;
  floats[surface + 12] = u(base);
  floats[surface + 13] = v(base);
  floats[surface + 16] = u(base + 1) - u(base);
  floats[surface + 17] = v(base + 1) - v(base);
  floats[surface + 20] = u(base + 3) - u(base);
  floats[surface + 21] = v(base + 3) - v(base);
  floats[surface + 24] = far[0] - 1;
  floats[surface + 25] = far[1] - 1;
}

/** The kernel's memory keeps one thing for each key, and a palette is there in two forms. */
const residentKeys = new WeakMap<Uint8Array, [colored: object, grey: object]>();

function packPalette(palette: Uint8Array, grey: boolean): Address {
  const keys = residentKeys.get(palette) ?? [{}, {}];
  residentKeys.set(palette, keys);
  const known = residentAt(keys[Number(grey)]);
  if (known) return known;
  const address = makeResident(keys[Number(grey)], 256 * 16);
  for (let at = 0; at < 1024; at += 4) {
    const rgb = [palette[at] / 255, palette[at + 1] / 255, palette[at + 2] / 255];
    // A team's colour is dark by its luma, so it counts by its lightness.
    const lightness = (Math.max(...rgb) + Math.min(...rgb)) / 2;
    floats.set(grey ? [lightness, lightness, lightness, 0] : [...rgb, 0], (address >> 2) + at);
  }
  return address;
}

interface Target {
  width: number;
  height: number;
  depths: Address;
  /** See `View.facing` and `View.lift`. */
  facing: number;
  lift: number;
}

function packView(address: Address, { axes, center, perspective, scale, x, y }: Lens, target: Target): void {
  const { right, up, toViewer } = axes;
  // A light has no perspective, so its centre can be part of the sum that finds a point in it.
  const [shiftX, shiftY] = target.facing === 0 ? [x, y] : [0, 0];
  const at = address >> 2;
  floats.fill(0, at, at + VIEW_WORDS);
  for (let axis = 0; axis < 3; axis++) {
    floats[at + axis * 4] = right[axis] * scale;
    floats[at + axis * 4 + 1] = -up[axis] * scale;
    floats[at + axis * 4 + 2] = toViewer[axis];
    floats[at + 16 + axis] = center[axis];
    floats[at + 20 + axis] = right[axis] / scale;
    floats[at + 24 + axis] = -up[axis] / scale;
    floats[at + 28 + axis] = toViewer[axis];
  }
  floats[at + 12] = shiftX - dot(right, center) * scale;
  floats[at + 13] = shiftY + dot(up, center) * scale;
  floats[at + 14] = -dot(toViewer, center);
  floats[at + 32] = x - shiftX;
  floats[at + 33] = y - shiftY;
  floats[at + 34] = perspective;
  floats[at + 35] = target.facing;
  words[at + 36] = target.width;
  words[at + 37] = target.height;
  words[at + 38] = target.depths;
  floats[at + 39] = target.lift;
}

function drawLights(world: World, lights: Address, { sphere, light }: Environment): void {
  const viewAt = (index: number): Address => lights + index * VIEW_WORDS * 4;
  function drawMap(index: number, axes: Axes, side: number, lifts: number): { lens: Lens; target: Target } {
    // The border stays clear, also under the sun's shifts.
    const scale = light ? (side / 2 - 3) / sphere.radius : 1;
    const lens = { axes, center: sphere.center, perspective: 0, scale, x: side / 2, y: side / 2 };
    const target = { width: side, height: side, depths: allocate(side * side * 4), facing: 0, lift: lifts / scale };
    packView(viewAt(index), lens, target);
    if (light) rasterize(world, viewAt(index), 0, 0, side);
    else floats[target.depths >> 2] = -Infinity;
    return { lens, target };
  }
  const { lens, target } = drawMap(0, light?.sun ?? SKY[0], light?.mapSide ?? 1, 2);
  SUN_SHIFTS.forEach(([right, down], at) => {
    packView(viewAt(at), { ...lens, x: lens.x + right, y: lens.y + down }, target);
  });
  SKY.forEach((axes, at) => {
    drawMap(LIGHTS + at, axes, light ? Math.ceil(light.mapSide / 4) : 1, 1.1);
  });
}

function rasterize(world: World, view: Address, owners: Address, firstRow: number, rows: number): number {
  const visited = kernel.rasterize(world.address, view, owners, firstRow, rows, LIMITS.overdraw.most);
  checkLimit('overdraw', visited, world.file);
  return visited;
}

/** Small enough for the processor's cache. */
const BAND_SAMPLES = 65_536;

/** Draws a picture of the kernel's `Pixel` records. With `mirrored` it is of the body's reflection in the floor. */
export function drawWorld(
  world: World,
  lens: Lens,
  width: number,
  height: number,
  samples: number,
  mirrored = false,
): Address {
  const pixels = allocate(width * height * PIXEL_WORDS * 4);
  const bandRows = Math.max(1, Math.floor(BAND_SAMPLES / (width * samples * samples)));
  const bandBytes = bandRows * width * samples * samples * 4;
  const [view, depths, owners] = [VIEW_WORDS * 4, bandBytes, bandBytes].map(allocate);
  const inSamples = { ...lens, scale: lens.scale * samples, x: lens.x * samples, y: lens.y * samples };
  const target = { width: width * samples, height: height * samples, depths, facing: mirrored ? -1 : 1, lift: 0 };
  packView(view, mirrored ? reflected(inSamples, world.floor) : inSamples, target);
  let visited = 0;
  for (let top = 0; top < height; top += bandRows) {
    const rows = Math.min(bandRows, height - top) * samples;
    visited += rasterize(world, view, owners, top * samples, rows);
    checkLimit('overdraw', visited, world.file);
    kernel.shade(world.address, view, owners, top * samples, rows, samples, pixels + top * width * PIXEL_WORDS * 4);
  }
  if (!mirrored && world.hasShadow) kernel.shadeFloor(world.address, view, samples, pixels);
  return pixels;
}

function reflected(lens: Lens, floor: number): Lens {
  const flip = ([x, y, z]: Vector, about = 0): Vector => [x, 2 * about - y, z];
  const { right, up, toViewer } = lens.axes;
  return {
    ...lens,
    axes: { right: flip(right), up: flip(up), toViewer: flip(toViewer) },
    center: flip(lens.center, floor),
  };
}

/** The face that one of a pixel's samples shows, if any. */
export function faceAt(world: World, pixels: Address, pixel: number): { face: BodyFace; texel: number } | undefined {
  const at = (pixels >> 2) + pixel * PIXEL_WORDS;
  const face = words[at + 6] ? world.faces[(words[at + 6] - world.triangles) / (TRIANGLE_WORDS * 4)] : undefined;
  return face && { face, texel: words[at + 7] };
}
