// Packs faces, lights and a camera as the records of kernel/world.ts, and draws them.

import { checkLimit, LIMITS } from '../diagnostics/limits.js';
import { counting } from '../diagnostics/progress.js';
import { TRANSPARENT } from '../model/colors.js';
import type { TextureFrame } from '../model/texture.js';
import type { Polygon, Triangulation } from '../model/triangles.js';
import { triangulate } from '../model/triangles.js';
import type { Axes, Sphere, Vector } from '../model/vector.js';
import { axesAt, dot, scaled } from '../model/vector.js';
import { residentFrame } from './draw.js';
import type { Address } from './memory.js';
import { allocate, allocateZeros, floats, kernel, makeResident, Packer, residentAt, scope, words } from './memory.js';

/** One face, ready to be drawn. */
export interface Facet extends Polygon {
  /** Without one it has a flat `color`. */
  picture: TextureFrame | undefined;
  color: number;
  palette: Uint8Array;
  /** Whether it has the transparent index, or the hole of its engine. */
  hasGaps: boolean;
  /** All of the transparent index, so it only hides what is behind it. */
  isMask: boolean;
  hasTeamColor: boolean;
  isGrey: boolean;
  /** Above this height it is still being built. */
  builtLevel: number;
}

export interface Solid<Of extends Facet = Facet> {
  /** x, y and z of each vertex, in game pixels. */
  vertices: Float64Array;
  /** Of two in one plane, the later wins. */
  faces: readonly Of[];
  /** The texel that draws nothing, if any. */
  hole: number | undefined;
  file: string;
}

/** A camera. A point at `center` lands on (`x`, `y`), where a game pixel is `scale` pixels wide. */
export interface Lens {
  axes: Axes;
  center: Vector;
  /** One over the distance to the centre, or 0 for a parallel view. */
  perspective: number;
  scale: number;
  x: number;
  y: number;
}

/** What lights a face: shares of the light that leaves a texel as it is, and the sun's white reflection. */
export interface FaceLight {
  ambient: Vector;
  sunlight: Vector;
  gloss: number;
}

export interface Lighting {
  sun: Axes;
  /** Around all that casts a shadow. */
  sphere: Sphere;
  /** The side of the picture, by which the depth maps are sized. */
  side: number;
  on(face: Facet): FaceLight;
  /** The light at height 0, and what each pixel of height adds. */
  gradient: readonly [number, number];
}

export interface Floor {
  /** The height of the ground or water. Undefined in the sky. */
  height: number | undefined;
  /** How deep one can see into it. */
  visibleDepth: number;
}

/** A solid in the kernel's memory. It lasts as long as its `scope`. */
export interface PackedSolid<Of extends Facet = Facet> {
  address: Address;
  file: string;
  floor: number | undefined;
  isLit: boolean;
  triangles: Address;
  /** The face of each triangle. */
  faces: Of[];
}

/** The kernel's `Pixel` records for one picture. */
export interface Drawn {
  pixels: Address;
  view: Address;
  width: number;
  height: number;
  samples: number;
}

// The sizes of the kernel's records, in bytes.
const VIEW_BYTES = 160;
const SUM_BYTES = 64;
const SURFACE_BYTES = 144;
const TRIANGLE_BYTES = 80;
const WORLD_BYTES = 64;
const PIXEL_BYTES = 32;
/** Where `Surface.color` is, in words. */
const SURFACE_COLOR = 27;

const NO_FLOOR = -2e30;
/** Faces nearer than this to each other, in game pixels, are one plane. The game cannot tell heights a pixel apart. */
const PLANE_TOLERANCE = 0.12;
/** Bright colours bend toward white, so that they keep their detail. */
const SHOULDER = 0.48;
const OCCLUSION = 0.92;
const WATER_CLARITY = 0.5;
const UNLIT: FaceLight = { ambient: [1, 1, 1], sunlight: [0, 0, 0], gloss: 0 };

/** A spiral over the sky, so that no two directions cast the same edge. */
const SKY = Array.from({ length: 8 }, (_, at) => axesAt(at * 137.508, 22 + ((at * 3) % 8) * 7.8));

export const packSolid = <Of extends Facet>(solid: Solid<Of>, floor: Floor, lighting?: Lighting): PackedSolid<Of> =>
  packWorld(solid, packFaces(solid, lighting), floor, lighting);

type PackedFaces<Of extends Facet> = Pick<PackedSolid<Of>, 'triangles' | 'faces'>;

function packWorld<Of extends Facet>(
  { vertices, file }: Solid<Of>,
  { triangles, faces }: PackedFaces<Of>,
  floor: Floor,
  lighting?: Lighting,
): PackedSolid<Of> {
  const vertexCount = vertices.length / 3;
  const packedVertices = new Packer(allocate(vertexCount * 16));
  for (let at = 0; at < vertices.length; at += 3)
    packedVertices.vector(vertices[at], vertices[at + 1], vertices[at + 2]);
  const [lights, skySums] = lighting ? [allocate((1 + SKY.length) * VIEW_BYTES), allocate(6 * SUM_BYTES)] : [0, 0];
  const clarity = floor.visibleDepth > 0 ? WATER_CLARITY : 0;
  const [lowLight, lightPerHeight] = lighting?.gradient ?? [1, 0];

  const world = new Packer(allocate(WORLD_BYTES));
  world
    .word(packedVertices.start)
    .word(allocate(vertexCount * 16))
    .word(vertexCount);
  world.word(triangles).word(faces.length).word(lights).word(skySums);
  world
    .float(PLANE_TOLERANCE)
    .float(floor.height ?? NO_FLOOR)
    .float(clarity)
    .float(clarity && clarity / floor.visibleDepth);
  world
    .float(OCCLUSION)
    .float(lowLight)
    .float(lightPerHeight)
    .float(lighting ? SHOULDER : 0);
  world.float((lighting?.sphere.radius ?? 50) / 50);
  const packed = { address: world.start, file, floor: floor.height, isLit: lighting !== undefined, triangles, faces };
  if (lighting) drawLights(packed, lights, skySums, lighting);
  return packed;
}

const roomForTriangles = (faces: readonly Facet[]): Address =>
  allocate(faces.reduce((count, { corners }) => count + corners.length - 2, 0) * TRIANGLE_BYTES);

function packFaces<Of extends Facet>(solid: Solid<Of>, lighting: Lighting | undefined): PackedFaces<Of> {
  const { faces, vertices, hole } = solid;
  const surfaces = new Packer(allocate(faces.length * SURFACE_BYTES));
  const triangles = new Packer(roomForTriangles(faces));
  const owners: Of[] = [];
  for (const face of faces) {
    const { picture, normal, corners } = face;
    const cut = triangulate(face, vertices);
    const { ambient, sunlight, gloss } = lighting?.on(face) ?? UNLIT;
    const surface = surfaces.address;
    surfaces.vector(normal[0], normal[1], normal[2]);
    surfaces.vector(ambient[0], ambient[1], ambient[2]).vector(sunlight[0], sunlight[1], sunlight[2]);
    packMapping(surfaces, picture, cut);
    surfaces
      .word(picture ? residentFrame(picture) : 0)
      .word(face.color)
      .word(packPalette(face.palette, face.isGrey));
    surfaces.word(picture ? (hole ?? -1) : -1).word(Number(face.hasGaps));
    surfaces.float(gloss).float(face.builtLevel).skip(3);

    const { along } = cut;
    for (let first = 0; first < cut.triangles.length; first += 3) {
      const p = cut.triangles[first];
      const q = cut.triangles[first + 1];
      const r = cut.triangles[first + 2];
      triangles.vector(along[p][0], along[q][0], along[r][0]).vector(along[p][1], along[q][1], along[r][1]).skip(8);
      triangles.word(corners[p]).word(corners[q]).word(corners[r]).word(surface);
      owners.push(face);
    }
  }
  return { triangles: triangles.start, faces: owners };
}

/** For measuring, which needs no textures or light: every face is a fan of triangles in one colour. */
function packShapes<Of extends Facet>({ faces }: Solid<Of>): PackedFaces<Of> {
  const [plain, mask] = [0, TRANSPARENT].map((color) => {
    const surface = new Packer(allocateZeros(SURFACE_BYTES)).skip(SURFACE_COLOR);
    return surface.word(color).word(allocateZeros(256 * 16)).start;
  });
  const triangles = new Packer(roomForTriangles(faces));
  const owners: Of[] = [];
  for (const face of faces) {
    const { corners, isBack } = face;
    for (let last = 2; last < corners.length; last++) {
      triangles.skip(16).word(corners[0]);
      triangles.word(corners[isBack ? last : last - 1]).word(corners[isBack ? last - 1 : last]);
      triangles.word(face.isMask ? mask : plain);
      owners.push(face);
    }
  }
  return { triangles: triangles.start, faces: owners };
}

/** A quad's corners go clockwise round its texture from the top left. */
function packMapping(surface: Packer, picture: TextureFrame | undefined, { along, base }: Triangulation): void {
  const u = (corner: number): number => (picture && (corner + 1) & 2 ? picture.width - 1 : 0);
  const v = (corner: number): number => (picture && corner & 2 ? picture.height - 1 : 0);
  surface.vector(u(base), v(base));
  surface.vector(u(base + 1) - u(base), v(base + 1) - v(base));
  surface.vector(u(base + 3) - u(base), v(base + 3) - v(base));
  const far = along.length === 4 ? along[(base + 2) % 4] : [1, 1];
  surface.float(far[0] - 1).float(far[1] - 1);
}

/** The kernel's memory keeps one thing for each key, and a palette is there in two forms. */
const residentKeys = new WeakMap<Uint8Array, [colored: object, grey: object]>();

function packPalette(palette: Uint8Array, grey: boolean): Address {
  const keys = residentKeys.get(palette) ?? [{}, {}];
  const known = residentAt(keys[Number(grey)]);
  if (known) return known;
  residentKeys.set(palette, keys);
  const entries = new Packer(makeResident(keys[Number(grey)], 256 * 16));
  for (let at = 0; at < 1024; at += 4) {
    const rgb = [palette[at] / 255, palette[at + 1] / 255, palette[at + 2] / 255];
    // A team's colour is dark by its luma, so it counts by its lightness.
    const lightness = (Math.max(...rgb) + Math.min(...rgb)) / 2;
    const [red, green, blue] = grey ? [lightness, lightness, lightness] : rgb;
    entries.vector(red, green, blue, 1);
  }
  return entries.start;
}

interface Target {
  width: number;
  height: number;
  depths: Address;
  /** See `View.facing` and `View.lift`. */
  facing: number;
  lift: number;
}

/** The rows of `View.perX`, `perY`, `perZ` and `origin`, each with the column, the row and the depth. */
function projectionOf({ axes: { right, up, toViewer }, center, scale }: Lens, shift: number): Vector[] {
  const per = (axis: number): Vector => [right[axis] * scale, -up[axis] * scale, toViewer[axis]];
  return [
    per(0),
    per(1),
    per(2),
    [shift - dot(right, center) * scale, shift + dot(up, center) * scale, -dot(toViewer, center)],
  ];
}

/** A light has no perspective, so the middle of its map can be part of the sum that finds a point in it. */
function packView(address: Address, lens: Lens, { width, height, depths, facing, lift }: Target): Address {
  const { axes, center, scale } = lens;
  const shift = lift > 0 ? lens.x : 0;
  const view = new Packer(address);
  const wayBack = [center, scaled(axes.right, 1 / scale), scaled(axes.up, -1 / scale), axes.toViewer];
  for (const [x, y, z] of [...projectionOf(lens, shift), ...wayBack]) view.vector(x, y, z);
  view
    .float(lens.x - shift)
    .float(lens.y - shift)
    .float(lens.perspective)
    .float(facing);
  view.word(width).word(height).word(depths).float(lift);
  return address;
}

/** The sides of the depth maps, as multiples of the picture's, and their bounds. */
const SUN_MAP = { times: 1.75, least: 192, most: 1536 };
const SKY_MAP = { times: 0.42, least: 56, most: 256 };

function drawLights(
  solid: PackedSolid,
  lights: Address,
  skySums: Address,
  { sun, sphere, side: pictureSide }: Lighting,
): void {
  const sideOf = ({ times, least, most }: typeof SUN_MAP): number =>
    4 * Math.ceil(Math.max(least, Math.min(most, times * pictureSide)) / 4);
  function drawMap(index: number, axes: Axes, side: number, depths: Address, lifts: number): Lens {
    // The border stays clear, also where the sun's map is looked up a little aside.
    const scale = (side / 2 - 3) / sphere.radius;
    const lens = { axes, center: sphere.center, perspective: 0, scale, x: side / 2, y: side / 2 };
    const view = packView(lights + index * VIEW_BYTES, lens, {
      width: side,
      height: side,
      depths,
      facing: 1,
      lift: lifts / scale,
    });
    rasterize(solid, view, 0, 0, side);
    return lens;
  }
  const [sunSide, skySide] = [sideOf(SUN_MAP), sideOf(SKY_MAP)];
  drawMap(0, sun, sunSide, allocate(sunSide * sunSide * 4), 2);
  const skyMaps = allocate(SKY.length * skySide * skySide * 4);
  const projections = SKY.map((axes, at) =>
    projectionOf(drawMap(1 + at, axes, skySide, skyMaps + at * skySide * skySide * 4, 1.2), skySide / 2),
  );

  const sums = new Packer(skySums);
  for (const four of [projections.slice(0, 4), projections.slice(4)]) {
    for (let coordinate = 0; coordinate < 3; coordinate++) {
      for (let term = 0; term < 4; term++) for (const projection of four) sums.float(projection[term][coordinate]);
    }
  }
}

function rasterize(solid: PackedSolid, view: Address, owners: Address, firstRow: number, rows: number): number {
  const visited = kernel.rasterize(solid.address, view, owners, firstRow, rows, LIMITS.overdraw.most);
  checkLimit('overdraw', visited, solid.file);
  return visited;
}

/** Small enough for the processor's cache. */
const BAND_SAMPLES = 65_536;

/** With `mirrored`, the picture is of the solid's reflection in the floor. */
export function drawSolid(
  solid: PackedSolid,
  lens: Lens,
  width: number,
  height: number,
  samples: number,
  mirrored = false,
): Drawn {
  const pixels = allocate(width * height * PIXEL_BYTES);
  const bandRows = Math.min(height, Math.max(1, Math.floor(BAND_SAMPLES / (width * samples * samples))));
  const bandBytes = bandRows * width * samples * samples * 4;
  const [view, depths, owners] = [VIEW_BYTES, bandBytes, bandBytes].map(allocate);
  const inSamples = { ...lens, scale: lens.scale * samples, x: lens.x * samples, y: lens.y * samples };
  const target = { width: width * samples, height: height * samples, depths, facing: mirrored ? -1 : 1, lift: 0 };
  packView(view, mirrored ? reflected(inSamples, solid.floor ?? 0) : inSamples, target);
  let visited = 0;
  for (const top of counting('rows', height, bandRows)) {
    const rows = Math.min(bandRows, height - top) * samples;
    visited += rasterize(solid, view, owners, top * samples, rows);
    checkLimit('overdraw', visited, solid.file);
    kernel.shade(solid.address, view, owners, top * samples, rows, samples, pixels + top * width * PIXEL_BYTES);
  }
  if (!mirrored && solid.isLit && solid.floor !== undefined) kernel.shadeFloor(solid.address, view, samples, pixels);
  return { pixels, view, width, height, samples };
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

/** How many pixels each face takes in a picture of this side, with nothing under `floor` counted. */
export function faceAreas<Of extends Facet>(
  solid: Solid<Of>,
  lens: Lens,
  side: number,
  floor: number | undefined,
): Map<Of, number> {
  return scope(() => {
    const packed = packWorld(solid, packShapes(solid), { height: floor, visibleDepth: 0 });
    const { pixels } = drawSolid(packed, lens, side, side, 1);
    const counts = new Int32Array(packed.faces.length);
    for (let pixel = 0; pixel < side * side; pixel++) {
      const triangle = words[fieldOf(pixels, pixel, TRIANGLE)];
      if (triangle) counts[(triangle - packed.triangles) / TRIANGLE_BYTES]++;
    }
    const areas = new Map<Of, number>();
    for (const [at, face] of packed.faces.entries())
      if (counts[at] > 0) areas.set(face, (areas.get(face) ?? 0) + counts[at]);
    return areas;
  });
}

// The fields of the kernel's `Pixel` that are read here, in words.
const COVER = 3;
const SHADOW = 4;
const TRIANGLE = 6;
const TEXEL = 7;

const fieldOf = (pixels: Address, pixel: number, field: number): number =>
  ((pixels + pixel * PIXEL_BYTES) >> 2) + field;

/** What one of a pixel's samples shows, and whether a shadow lies on the floor there. */
export function sampleAt<Of extends Facet>(
  { faces, triangles }: PackedSolid<Of>,
  { pixels }: Drawn,
  pixel: number,
): { face: Of | undefined; texel: number; isShaded: boolean } {
  const at = (field: number): number => fieldOf(pixels, pixel, field);
  return {
    face: words[at(TRIANGLE)] ? faces[(words[at(TRIANGLE)] - triangles) / TRIANGLE_BYTES] : undefined,
    texel: words[at(TEXEL)],
    isShaded: floats[at(SHADOW)] > 0 && floats[at(COVER)] < 1,
  };
}
