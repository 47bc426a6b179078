// A subject as a glTF file.

import type { GLTF } from '@gltf-transform/core';
import type { ModelSubject } from '../assets/subject.js';
import { type Finding, FindingLog } from '../diagnostics/finding.js';
import { NO_VERTEX, type Piece } from '../formats/3do.js';
import { sameBytes } from '../formats/bytes.js';
import { TICKS_PER_SECOND } from '../formats/picture.js';
import { encodePng, SOFTWARE } from '../formats/png.js';
import { TRANSPARENT } from '../model/colors.js';
import type { Face, MeshPiece } from '../model/mesh.js';
import { type PiecePose, restPose, vertexOf, ZERO } from '../model/pose.js';
import { frameNumber, type TextureFrame } from '../model/texture.js';
import { dot, sum, type Vector } from '../model/vector.js';
import { BLANK_SEAL } from '../output/seal.js';
import { type Channel, type Clip, channelsOf, type Frame, recordClips, type Track } from './animations.js';
import {
  flatPaint,
  MESH_SUFFIX,
  METRE,
  materialName,
  NO_PAINT,
  PARENT,
  PieceFlag,
  REST_ANIMATION,
  type Role,
  residueOf,
  type Tag,
  TagKind,
  tagToUvs,
  textureCorner,
  toGltf,
  toLinear,
  withoutNumber,
} from './conventions.js';
import { normalOf } from './vectors.js';
import { GltfData } from './write.js';

interface ExportOptions {
  team: number;
  /** Whether the script gives animations, and hides pieces. */
  script: boolean;
  /** A `gltf` has its buffer and images embedded too. */
  format: 'glb' | 'gltf';
}

interface Exported {
  bytes: Uint8Array;
  animations: string[];
  warnings: Finding[];
}

export function exportGltf(subject: ModelSubject, { team, script, format }: ExportOptions): Exported {
  const log = new FindingLog();
  const { settled, clips } = recordClips(script ? subject : { ...subject, script: undefined }, log.report);
  const data = new GltfData();
  const json = new Builder(subject, team, data).build(settled, clips);
  return {
    bytes: data.write(json, format),
    animations: json.animations.map(({ name }) => name),
    warnings: [...subject.warnings, ...log.findings],
  };
}

/** The game lights no mobile unit, so every material that shows is unlit. */
const UNLIT = 'KHR_materials_unlit';
const NEAREST = 9728;
const CLAMP_TO_EDGE = 33071;
const UNFILTERED: GLTF.ISampler = {
  magFilter: NEAREST,
  minFilter: NEAREST,
  wrapS: CLAMP_TO_EDGE,
  wrapT: CLAMP_TO_EDGE,
};
/** In metres. Points and tags ride on unseen triangles, just large enough to outlast Blender's Merge by Distance. */
const SPECK = 2 ** -11;
/** In ticks. A modeller who inserts a key there replaces that of the rest pose. */
const BLENDERS_FIRST_FRAME = TICKS_PER_SECOND / 24;
const MOST_CLIPPED_CORNERS = 64;

/** The triangles of one material in one piece. */
interface TriangleList {
  positions: number[];
  uvSets: [number[], number[], number[]];
  indices: number[];
}

interface TaggedCorner {
  position: Vector;
  tag: Tag;
}

type Animation = GLTF.IAnimation & { name: string };

class Builder {
  private readonly materials: GLTF.IMaterial[] = [];
  private readonly textures: GLTF.ITexture[] = [];
  private readonly materialsByKey = new Map<string, number>();
  private readonly nameCounts = new Map<string, number>();

  constructor(
    private readonly subject: ModelSubject,
    private readonly team: number,
    private readonly data: GltfData,
  ) {
    for (const { name } of subject.model.pieces) this.nameCounts.set(name, (this.nameCounts.get(name) ?? 0) + 1);
  }

  /** The nodes stand in the rest pose, which is the one to edit. Only what the script hides is taken from `settled`. */
  build(settled: Frame, clips: readonly Clip[]): Omit<GLTF.IGLTF, 'animations'> & { animations: Animation[] } {
    const { subject, materials, textures } = this;
    const { pieces } = subject.mesh;
    const hasFaces = pieces.map(({ faces }) => faces.some(shows));
    const still = settled.some(({ visible }, at) => visible && hasFaces[at]) ? settled : restPose(subject.mesh);
    const frames = [...new Set([still, ...clips.flatMap((clip) => clip.frames)])];

    const nodes = pieces.map((piece): GLTF.INode => ({ name: piece.name, translation: translationOf(piece, ZERO) }));
    const tops: number[] = [];
    const attach = (node: number, parent: number): void => {
      if (parent >= 0) nodes[parent].children ??= [];
      (nodes[parent]?.children ?? tops).push(node);
    };
    const tracks = pieces.flatMap((piece, at): Track[] => {
      attach(at, piece.parent);
      const hides = hasFaces[at] && frames.some((frame) => !frame[at].visible);
      // A piece is hidden by a scale of 0, which its children must not inherit.
      const holder = hides && pieces[at + 1]?.parent === at ? nodes.push({ name: piece.name + MESH_SUFFIX }) - 1 : at;
      if (holder !== at) attach(holder, at);
      nodes[holder].mesh = at;
      if (hides) nodes[holder].scale = scaleOf(still[at]);
      const moved = ({ move }: PiecePose): number[] => translationOf(piece, move);
      const moves: Track[] = [
        { at, node: at, path: 'translation', value: moved, rest: translationOf(piece, ZERO) },
        { at, node: at, path: 'rotation', value: ({ turn }) => quaternionOf(turn), rest: [0, 0, 0, 1] },
      ];
      const hiding: Track = { at, node: holder, path: 'scale', value: scaleOf, rest: scaleOf(still[at]) };
      return [...(piece.attached ? moves : []), ...(hides ? [hiding] : [])];
    });
    const meshes = pieces.map((_, at) => this.meshOf(at));

    const animations = clips.map((clip) => ({ name: clip.name as string, channels: channelsOf(clip, tracks) }));
    // Blender starts in the first animation, and exports that pose as the model's. It must hold all that any other
    // changes: Blender 3.4's exporter scrambles the transforms of an animated object that has no active action.
    const moved = new Set(animations.flatMap(({ channels }) => channels.map(({ track }) => track)));
    const atRest = [...moved].map((track) => ({ track, ticks: [BLENDERS_FIRST_FRAME], values: track.rest }));
    animations.unshift({ name: REST_ANIMATION, channels: atRest });
    return {
      asset: { version: '2.0', generator: SOFTWARE, extras: { seal: BLANK_SEAL } },
      extensionsUsed: materials.some(({ extensions }) => extensions) ? [UNLIT] : [],
      scene: 0,
      scenes: [{ name: subject.name, nodes: tops }],
      nodes,
      meshes,
      materials,
      textures,
      samplers: textures.length > 0 ? [UNFILTERED] : [],
      animations: animations.flatMap(({ name, channels }) =>
        channels.length > 0 ? this.animationOf(name, channels) : [],
      ),
    };
  }

  private animationOf(name: string, channels: readonly Channel[]): Animation {
    const { data } = this;
    return {
      name,
      channels: channels.map(({ track: { node, path } }, sampler) => ({ sampler, target: { node, path } })),
      samplers: channels.map(({ track: { path }, ticks, values }) => ({
        input: data.accessor(
          'SCALAR',
          ticks.map((tick) => tick / TICKS_PER_SECOND),
          'keys',
          true,
        ),
        output: data.accessor(path === 'rotation' ? 'VEC4' : 'VEC3', values, 'keys'),
        interpolation: path === 'scale' ? 'STEP' : 'LINEAR',
      })),
    };
  }

  private meshOf(at: number): GLTF.IMesh {
    const { model, mesh } = this.subject;
    const piece = model.pieces[at];
    const lists = new Map<number, TriangleList>();
    const addFace = (material: number, corners: readonly TaggedCorner[]): void => {
      const list = lists.get(material) ?? { positions: [], uvSets: [[], [], []], indices: [] };
      lists.set(material, list);
      const first = list.positions.length / 3;
      corners.forEach(({ position, tag }, corner) => {
        const uvs = [textureCorner(corner, corners.length), ...tagToUvs(tag)];
        list.positions.push(position[0], position[1], position[2]);
        for (let set = 0; set < uvs.length; set++) list.uvSets[set].push(uvs[set][0], uvs[set][1]);
      });
      // The game's faces run clockwise, and glTF's the other way.
      for (const [a, b, c] of triangulate(corners.map(({ position }) => position))) {
        list.indices.push(first + a, first + c, first + b);
      }
    };

    const faces = new Map(mesh.pieces[at].faces.map((face) => [face.index, face]));
    const reasons = new Map(mesh.pieces[at].omitted.map(({ index, reason }) => [index, reason]));
    const vertexCount = piece.vertices.length / 3;
    const unused = new Set(Array(vertexCount).keys());
    let hasSelection = false;
    piece.primitives.forEach((primitive, index) => {
      const face = faces.get(index);
      const isSound = primitive.corners.length > 0 && primitive.corners.every((vertex) => vertex < vertexCount);
      // The game never sorts the first face. If that one is broken, a hidden point keeps the next from its place.
      const isSelection = reasons.get(index) === 'selection' || (!isSound && index === 0 && piece.selection === -1);
      if (!isSound && !(isSelection && vertexCount > 0)) return;
      hasSelection ||= isSelection;
      const corners = isSound ? primitive.corners : [0];
      for (const vertex of corners) unused.delete(vertex);
      const unseen: Role = { kind: isSelection ? 'selection' : 'undrawn', paint: primitive };
      const material = (face && shows(face) ? this.materialOf(face) : undefined) ?? this.plainMaterial(unseen);
      addFace(material, cornersOf(piece, TagKind.Face, index, corners, primitive.overrun));
    });
    const undrawn = this.plainMaterial({ kind: 'undrawn', paint: NO_PAINT });
    for (const vertex of unused) addFace(undrawn, cornersOf(piece, TagKind.Vertex, 0, [vertex]));
    addFace(undrawn, this.pieceTag(at, hasSelection));

    const { data } = this;
    const primitives = [...lists].map(([material, { positions, uvSets, indices }]) => {
      const POSITION = data.accessor('VEC3', positions, 'vertices', true);
      const [TEXCOORD_0, TEXCOORD_1, TEXCOORD_2] = uvSets.map((uvs) => data.accessor('VEC2', uvs, 'vertices'));
      const attributes = { POSITION, TEXCOORD_0, TEXCOORD_1, TEXCOORD_2 };
      return { attributes, indices: data.accessor('SCALAR', indices, 'indices'), material };
    });
    return { name: piece.name, primitives };
  }

  /** Blender sorts children by name, numbers equal names and rounds offsets. This triangle tells how they were. */
  private pieceTag(at: number, hasSelection: boolean): TaggedCorner[] {
    const { model, mesh } = this.subject;
    const piece = model.pieces[at];
    const { parent, attached } = mesh.pieces[at];
    const index = at + PARENT * (parent < 0 ? at : parent);
    const { name, offset, vertices } = piece;
    const count =
      (attached ? 0 : PieceFlag.Detached) |
      (hasSelection ? 0 : PieceFlag.NoSelection) |
      (vertices.length === 0 ? PieceFlag.NoVertices : 0) |
      (this.nameCounts.get(name) === 1 ? 0 : PieceFlag.SharedName) |
      (withoutNumber(name) === name ? 0 : PieceFlag.NumberedName);
    const origin = vertices.length === 0 ? ZERO : toGltf(vertexOf(piece, 0));
    return [offset.x, offset.y, offset.z].map((value, corner) => ({
      position: speckCorner(origin, corner, -SPECK),
      tag: { kind: TagKind.Piece, index, count, corner, words: [value >>> 16, value & 0xffff] },
    }));
  }

  /** Undefined for a team texture that has no frame for this team, where the game draws nothing. */
  private materialOf({ fill, color, texture, textureName = '' }: Face): number | undefined {
    if (!texture) {
      const paint = { ...flatPaint(color), texture: textureName };
      return this.plainMaterial({ kind: fill === 'color' ? 'color' : 'missing', paint });
    }
    const frame = frameNumber(texture, this.team, 0);
    if (frame === undefined) return undefined;
    return this.material(`image ${texture.name}`, textureName, () => {
      const { png, isMasked } = imageOf(texture.frames[frame], this.subject);
      const index = this.textures.push({ source: this.data.image(textureName, png), sampler: 0 }) - 1;
      return { paint: { baseColorTexture: { index } }, isMasked };
    });
  }

  private plainMaterial(role: Role): number {
    const name = materialName(role);
    return this.material(`plain ${name}`, name, () => {
      const at = role.paint.color * 4;
      const [red, green, blue, alpha] = this.subject.colors.palette.subarray(at, at + 4);
      const isSeen = (role.kind === 'color' || role.kind === 'missing') && alpha > 0;
      return { paint: { baseColorFactor: [...[red, green, blue].map(toLinear), Number(isSeen)] }, isMasked: !isSeen };
    });
  }

  private material(
    key: string,
    name: string,
    describe: () => { paint: GLTF.IMaterialPbrMetallicRoughness; isMasked: boolean },
  ): number {
    const known = this.materialsByKey.get(key);
    if (known !== undefined) return known;
    const { paint, isMasked } = describe();
    this.materialsByKey.set(key, this.materials.length);
    const material: GLTF.IMaterial = {
      name,
      pbrMetallicRoughness: { ...paint, metallicFactor: 0 },
      alphaMode: isMasked ? 'MASK' : undefined,
      extensions: paint.baseColorFactor?.[3] === 0 ? undefined : { [UNLIT]: {} },
    };
    return this.materials.push(material) - 1;
  }
}

/** A mod's units share most of their textures, and encoding each anew was an eighth of an export. */
const images = new WeakMap<TextureFrame, { palette: Uint8Array; png: Uint8Array; isMasked: boolean }>();

function imageOf(frame: TextureFrame, { colors, mesh }: ModelSubject): { png: Uint8Array; isMasked: boolean } {
  const palette = colors.palette.with((mesh.transparentTexel ?? TRANSPARENT) * 4 + 3, 0);
  const known = images.get(frame);
  if (known && sameBytes(known.palette, palette)) return known;
  const { width, height, pixels } = frame;
  const png = encodePng({ format: 'indexed', width, height, pixels, palette, warnings: [] });
  const image = { palette, png, isMasked: pixels.some((texel) => palette[texel * 4 + 3] === 0) };
  images.set(frame, image);
  return image;
}

const shows = ({ fill, corners }: Face): boolean => fill !== 'none' && corners.length >= 3;
const speckCorner = (origin: Vector, corner: number, size: number): Vector =>
  sum(origin, [corner === 1 ? size : 0, 0, corner === 2 ? size : 0]);

/** A point or a line is filled up to a triangle, whose added corners carry the words that the game reads past it. */
function cornersOf(
  piece: Piece,
  kind: TagKind,
  index: number,
  vertices: number[],
  overrun: number[] = [],
): TaggedCorner[] {
  const count = vertices.length;
  return Array.from({ length: Math.max(count, 3) }, (_, corner): TaggedCorner => {
    const vertex = vertexOf(piece, vertices[Math.min(corner, count - 1)]);
    const isReal = corner < count;
    const words: Tag['words'] = isReal
      ? [vertices[corner], residueOf(vertex)]
      : [overrun[corner - count] ?? NO_VERTEX, 0];
    return {
      position: isReal ? toGltf(vertex) : speckCorner(toGltf(vertex), corner, SPECK),
      tag: { kind, index, count, corner, words },
    };
  });
}

/** Cuts off ears, so that a concave face keeps its shape. A convex one becomes a fan. Each triple ascends. */
function triangulate(points: readonly Vector[]): number[][] {
  if (points.length === 3) return [[0, 1, 2]];
  const left = [...points.keys()];
  const normal = points
    .slice(2)
    .reduce((total, point, i) => sum(total, normalOf(points[0], points[i + 1], point)), ZERO);
  const turn = (a: number, b: number, c: number): number => dot(normalOf(points[a], points[b], points[c]), normal);
  const earAt = (at: number): number[] => [0, 1, 2].map((step) => left[(at + step) % left.length]);
  const isEar = ([a, b, c]: number[]): boolean =>
    turn(a, b, c) >= 0 && !left.some((p) => turn(a, b, p) > 0 && turn(b, c, p) > 0 && turn(c, a, p) > 0);
  const triangles: number[][] = [];
  while (left.length >= 3) {
    const found = points.length > MOST_CLIPPED_CORNERS ? 0 : left.findIndex((_, at) => isEar(earAt(at)));
    const at = Math.max(found, 0);
    triangles.push(earAt(at).sort((a, b) => a - b));
    left.splice((at + 1) % left.length, 1);
  }
  return triangles;
}

/** From model space, which differs from glTF's by a mirror in X. */
function translationOf({ offset, attached }: MeshPiece, move: Vector): [number, number, number] {
  const [x, y, z] = attached ? sum(offset, move) : ZERO;
  return [(0 - x) / METRE, y / METRE, z / METRE];
}

const scaleOf = ({ visible }: PiecePose): [number, number, number] => (visible ? [1, 1, 1] : [0, 0, 0]);

const halfAngle = (angle: number): number => (((angle << 16) >> 16) * Math.PI) / 65536;

/** About Z, then X, then Y, as the game turns. The mirror reverses the turn about Z. */
function quaternionOf([aboutX, aboutY, aboutZ]: Vector): number[] {
  const [x, y, z] = [halfAngle(aboutX), halfAngle(aboutY), halfAngle(-aboutZ)];
  const [sx, sy, sz] = [Math.sin(x), Math.sin(y), Math.sin(z)];
  const [cx, cy, cz] = [Math.cos(x), Math.cos(y), Math.cos(z)];
  return [
    cy * sx * cz + sy * cx * sz,
    sy * cx * cz - cy * sx * sz,
    cy * cx * sz - sy * sx * cz,
    cy * cx * cz + sy * sx * sz,
  ];
}
