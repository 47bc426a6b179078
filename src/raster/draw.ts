// Hands a posed mesh to the kernel: packs it once, and then asks for one pass over its faces at a time.

import { checkLimit, LIMITS } from '../diagnostics/limits.js';
import { FILL_RULES } from '../model/engines.js';
import type { Face, Mesh } from '../model/mesh.js';
import type { PieceFilter, PosedMesh, Step } from '../model/pose.js';
import { frameNumber, type Texture, type TextureFrame } from '../model/texture.js';
import type { Vector } from '../model/vector.js';
import { type Box, boxBetween } from './box.js';
import { BYTE_KEYS, type Image, imageRecord, retrace, type Sample, TRACE_WORDS } from './image.js';
import {
  type Address,
  allocate,
  allocateZeros,
  bytes,
  cacheIsFull,
  kernel,
  makeResident,
  record,
  residentAt,
  residentTable,
  scope,
  words,
} from './memory.js';

/** A posed mesh with its player's colour, and its names for traces and messages. */
export interface Drawable extends PosedMesh {
  name: string;
  file: string;
  team: number;
}

/** A drawable's vertices in the kernel's memory: posed, and as corners on the screen. */
export interface Projection<Of extends Drawable = Drawable> {
  drawable: Of;
  vertices: Address;
  corners: Address;
}

/** One pass over some of a mesh's pieces. */
export interface Pass {
  pieces: PieceFilter;
  /** The tick that running textures show. */
  tick: number;
  /** The shade table, if the corners' shade rows are to be used. */
  shade?: Uint8Array;
  /** Fills every face with this colour, whatever it would draw. */
  color?: number;
  /** Keys this close count as a tie. */
  tolerance?: number;
}

// The sizes of the records in kernel/records.ts, in words.
const VERTEX_WORDS = 4;
const PART_WORDS = 5;
const FACE_WORDS = 4;
const FRAME_WORDS = 2;
const STEP_WORDS = 8;

/** What a mesh has in the kernel's memory starts with its vertices, and goes on at these offsets, in words. */
interface MeshLayout {
  /** A `Part` for each piece. */
  parts: number;
  /** For each of `textures`, the address of the frame that it now shows. */
  frames: number;
  faces: number;
  end: number;
  textures: Map<Texture, number>;
  /** The textures whose frame depends on the pass. */
  changing: [Texture, number][];
  /** What those frames were last chosen for, if the mesh has not been packed again since. */
  chosen: { team: number; tick: number } | undefined;
}

const layouts = new WeakMap<Mesh, MeshLayout>();

function layoutOf(mesh: Mesh): MeshLayout {
  let layout = layouts.get(mesh);
  if (layout) return layout;
  const textures = new Map<Texture, number>();
  let faceWords = 0;
  for (const { faces } of mesh.pieces) {
    for (let i = 0; i < faces.length; i++) {
      const { corners, overrun, texture } = faces[i];
      faceWords += FACE_WORDS + corners.length + (overrun?.length ?? 0);
      if (texture && !textures.has(texture)) textures.set(texture, textures.size);
    }
  }
  const parts = vertexCountOf(mesh) * VERTEX_WORDS;
  const frames = parts + mesh.pieces.length * PART_WORDS;
  const faces = frames + textures.size;
  const changing = [...textures].filter(([{ kind, frames }]) => kind !== 'static' || frames[0].pixels.length === 0);
  layout = { parts, frames, faces, end: faces + faceWords, textures, changing, chosen: undefined };
  layouts.set(mesh, layout);
  return layout;
}

const vertexCountOf = (mesh: Mesh): number => mesh.vertices.length / 3;

function residentMesh(mesh: Mesh): Address {
  return residentAt(mesh) ?? packMesh(mesh, layoutOf(mesh));
}

function packMesh(mesh: Mesh, layout: MeshLayout): Address {
  const frames = Array.from(layout.textures.keys(), (texture) => residentFrame(texture.frames[0]));
  const address = makeResident(mesh, layout.end * 4);
  layout.chosen = undefined;
  const packed = words.subarray(address >> 2);
  const { vertices } = mesh;
  for (let from = 0, to = 0; from < vertices.length; from += 3, to += VERTEX_WORDS) {
    packed[to] = vertices[from];
    packed[to + 1] = vertices[from + 1];
    packed[to + 2] = vertices[from + 2];
  }
  packed.set(frames, layout.frames);
  let at = layout.faces;
  let firstFace = 0;
  mesh.pieces.forEach(({ faces, firstVertex, vertexCount }, piece) => {
    packed.set(
      [address + at * 4, firstFace, faces.length, firstVertex, vertexCount],
      layout.parts + piece * PART_WORDS,
    );
    firstFace += faces.length;
    for (let face = 0; face < faces.length; face++) {
      const { corners, overrun, fill, color, texture } = faces[face];
      const listed = overrun ? corners.concat(overrun) : corners;
      packed[at++] = corners.length;
      packed[at++] = listed.length;
      packed[at++] = texture || fill === 'none' ? -1 : color;
      packed[at++] = texture ? address + (layout.frames + (layout.textures.get(texture) as number)) * 4 : 0;
      for (let i = 0; i < listed.length; i++) packed[at++] = listed[i];
    }
  });
  return address;
}

export function residentFrame(frame: TextureFrame): Address {
  let at = residentAt(frame);
  if (at === undefined) {
    at = makeResident(frame, FRAME_WORDS * 4 + frame.pixels.length);
    words[at >> 2] = frame.width;
    words[(at >> 2) + 1] = frame.height;
    bytes.set(frame.pixels, at + FRAME_WORDS * 4);
  }
  return at;
}

/** Points the team and animated textures of a mesh at the frames that they show. */
function chooseFrames({ mesh, team }: Drawable, tick: number): void {
  const layout = layoutOf(mesh);
  const frames = (residentMesh(mesh) >> 2) + layout.frames;
  // A frame that found the cache full may be gone by now.
  if (layout.chosen?.team === team && layout.chosen.tick === tick && !cacheIsFull) return;
  for (const [texture, index] of layout.changing) {
    const frame = frameNumber(texture, team, tick);
    const address = frame === undefined ? 0 : residentFrame(texture.frames[frame]);
    words[frames + index] = address;
  }
  layout.chosen = { team, tick };
}

/** The parts to draw, in the game's order: from the last slot to the first. */
function partsOf({ mesh, pose }: PosedMesh, pieces: PieceFilter): { parts: Address; count: number } {
  const first = residentMesh(mesh) + layoutOf(mesh).parts * 4;
  const parts = allocate(pose.length * 4);
  let count = 0;
  for (let slot = pose.length - 1; slot >= 0; slot--) {
    if (pieces(pose[slot])) words[(parts >> 2) + count++] = first + pose[slot].piece * PART_WORDS * 4;
  }
  return { parts, count };
}

function poseInKernel({ mesh, steps, turn }: PosedMesh): Address {
  const size = vertexCountOf(mesh) * VERTEX_WORDS * 4;
  const atRest = residentMesh(mesh);
  const vertices = allocate(size);
  bytes.copyWithin(vertices, atRest, atRest + size);
  kernel.pose(vertices, residentAt(steps) ?? packSteps(steps), steps.length, turn[0], turn[1], turn[2]);
  return vertices;
}

function packSteps(steps: readonly Step[]): Address {
  const address = makeResident(steps, steps.length * STEP_WORDS * 4);
  let at = address >> 2;
  for (const { firstVertex, endVertex, turn, move } of steps) {
    words[at++] = firstVertex;
    words[at++] = endVertex;
    for (let axis = 0; axis < 3; axis++) words[at++] = turn[axis];
    for (let axis = 0; axis < 3; axis++) words[at++] = move[axis];
  }
  return address;
}

/** x, y and z of every vertex of the mesh in its posed place, in 16.16. */
export function posedVertices(posed: PosedMesh): Int32Array {
  return scope(() => {
    const vertices = new Int32Array(posed.mesh.vertices.length);
    for (let from = poseInKernel(posed) >> 2, to = 0; to < vertices.length; from += VERTEX_WORDS) {
      vertices[to++] = words[from];
      vertices[to++] = words[from + 1];
      vertices[to++] = words[from + 2];
    }
    return vertices;
  });
}

/** One of the game's projections, which kernel/geometry.ts has; or the x, y, key and a 0 of each vertex as given. */
export type Projector =
  | { kind: 'plain' | 'doubled'; groundKey: number }
  | { kind: 'slanted' }
  | { kind: 'direct'; position: Vector }
  | { kind: 'given'; corners: Int32Array };

/** Another projection's `vertices` spare posing them again. */
export function project<Of extends Drawable>(
  drawable: Of,
  view: Projector,
  vertices = poseInKernel(drawable),
): Projection<Of> {
  const count = vertexCountOf(drawable.mesh);
  const corners = allocate(count * VERTEX_WORDS * 4);
  if (view.kind === 'given') words.set(view.corners, corners >> 2);
  else if (view.kind === 'direct') kernel.projectDirect(vertices, corners, count, ...view.position);
  else if (view.kind === 'slanted') kernel.projectSlanted(vertices, corners, count);
  else if (view.kind === 'doubled') kernel.projectDoubled(vertices, corners, count, view.groundKey);
  else kernel.project(vertices, corners, count, view.groundKey);
  return { drawable, vertices, corners };
}

/** The game's image: around the hotspot and every vertex of these pieces, used or not, with two pixels to spare. */
export function imageBox({ drawable, vertices, corners }: Projection, pieces: PieceFilter): Box {
  const { parts, count } = partsOf(drawable, pieces);
  const least = allocate(8 * 4) >> 2;
  const most = least + 4;
  kernel.measure(vertices, corners, parts, count, least << 2);
  const extent = (axis: number): number => words[most + axis] - words[least + axis];
  checkLimit('extent', Math.max(extent(0), extent(1), extent(2)), drawable.file);
  return boxBetween(words[least] - 2, words[least + 1] - 2, words[most] + 2, words[most + 1] + 2);
}

export function drawFaces(image: Image, projection: Projection, pass: Pass): void {
  const { drawable } = projection;
  if (!drawable.pose.some(pass.pieces)) return;
  chooseFrames(drawable, pass.tick);
  for (const backs of sidesOf(drawable.mesh)) {
    const covered = kernel.drawFaces(imageRecord(image), passRecord(projection, pass, backs), LIMITS.overdraw.most);
    // A small file can stack so many large faces that drawing them would not end.
    checkLimit('overdraw', covered, drawable.file);
  }
  if (image.origins) retrace(image, sampleReader(image, drawable, pass.tick));
}

const FRONTS = [0];
/** In this order, a front wins wherever keys do not decide. */
const BACKS_AND_FRONTS = [1, 0];
const sidesOf = ({ engine }: Mesh): number[] => (FILL_RULES[engine].twoSided ? BACKS_AND_FRONTS : FRONTS);

/** Plots both ends of every span of every face, filled or not. */
export function outlineFaces(image: Image, projection: Projection, pieces: PieceFilter, color: number): void {
  for (const backs of sidesOf(projection.drawable.mesh))
    kernel.outlineFaces(imageRecord(image), passRecord(projection, { pieces, tick: 0, color }, backs));
  if (!image.origins) return;
  const sampleAt = sampleReader(image, projection.drawable, undefined);
  retrace(image, (traces, pixel) => [sampleAt(traces, pixel), 'outline']);
}

function passRecord({ drawable, corners }: Projection, pass: Pass, backs: number): Address {
  const { pieces, shade, color = -1, tolerance = 0 } = pass;
  const { parts, count } = partsOf(drawable, pieces);
  const table = shade ? residentTable(shade) : 0;
  const hole = drawable.mesh.transparentTexel ?? -1;
  return record(corners, parts, count, table, color, hole, tolerance, backs);
}

/** Gives each corner of these pieces its row of the shade table, by the game's light. */
export function assignShadeRows({ drawable, vertices, corners }: Projection, pieces: PieceFilter): void {
  const sums = allocateZeros(vertexCountOf(drawable.mesh) * 16);
  const { parts } = partsOf(drawable, pieces);
  const states = drawable.pose.filter(pieces).reverse();
  for (let i = 0; i < states.length; i++) kernel.shadePart(vertices, corners, sums, parts, i, states[i].shaded);
}

/** Reads the kernel's `Trace` records. With no tick, no texture was drawn. */
function sampleReader(
  image: Image,
  owner: Drawable,
  tick: number | undefined,
): (traces: Int32Array, pixel: number) => Sample {
  const faces = owner.mesh.pieces.flatMap(({ faces }, piece) => faces.map((face) => ({ piece, face })));
  let last: Sample | undefined;
  return (traces, pixel) => {
    const at = pixel * TRACE_WORDS;
    const { piece, face } = faces[traces[at] - 1];
    const texel = face.texture ? traces[at + 1] : 0;
    const row = traces[at + 2] >> 16;
    const shadeRow = row < 0 ? undefined : row;
    // Only the game's own keys mean anything to a reader. Without them, an enlarged texel is one record.
    const key = image.keyMask === BYTE_KEYS ? traces[at + 3] : undefined;
    if (last?.face !== face || last.texel !== texel || last.shadeRow !== shadeRow || last.key !== key) {
      const frame = tick === undefined ? undefined : face.texture && frameNumber(face.texture, owner.team, tick);
      last = { owner, piece, face, frame, texel, color: traces[at + 2] & 255, shadeRow, key };
    }
    return last;
  };
}

/** Visits faces in the order in which they are drawn. */
export function forEachFace({ mesh, pose }: PosedMesh, pieces: PieceFilter, visit: (face: Face) => void): void {
  for (let slot = pose.length - 1; slot >= 0; slot--) {
    if (pieces(pose[slot])) for (const face of mesh.pieces[pose[slot].piece].faces) visit(face);
  }
}
