// A subject as a glTF file. Only this file loads glTF-Transform.

import { toBase64 } from '@exodus/bytes/base64.js';
import {
  type Accessor,
  Document,
  Extension,
  type GLTF,
  type Material,
  type Mesh,
  type Node,
  WebIO,
  type WriterContext,
} from '@gltf-transform/core';
import type { ModelSubject } from '../assets/subject.js';
import { type Finding, FindingLog } from '../diagnostics/finding.js';
import { NO_VERTEX, type Piece } from '../formats/3do.js';
import { TICKS_PER_SECOND } from '../formats/picture.js';
import { encodePng, SOFTWARE } from '../formats/png.js';
import { TRANSPARENT } from '../model/colors.js';
import type { Face, MeshPiece } from '../model/mesh.js';
import { type PiecePose, restPose, ZERO } from '../model/pose.js';
import { frameNumber } from '../model/texture.js';
import { dot, type Vector } from '../model/vector.js';
import { BLANK_SEAL } from '../output/seal.js';
import { type Clip, isSame, recordClips } from './animations.js';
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
import { add, normalOf } from './vectors.js';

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

export async function exportGltf(subject: ModelSubject, { team, script, format }: ExportOptions): Promise<Exported> {
  const log = new FindingLog();
  const { settled, clips } = recordClips(script ? subject : { ...subject, script: undefined }, log.report);
  const document = new Builder(subject, team).build(settled, clips);
  const io = new WebIO().registerExtensions([Unlit]);
  return {
    bytes: format === 'glb' ? await io.writeBinary(document) : embedded(await io.writeJSON(document)),
    animations: document
      .getRoot()
      .listAnimations()
      .map((animation) => animation.getName()),
    warnings: [...subject.warnings, ...log.findings],
  };
}

function embedded({ json, resources }: Awaited<ReturnType<WebIO['writeJSON']>>): Uint8Array {
  const embed = (entry: { uri?: string }, type: string): void => {
    entry.uri = `data:${type};base64,${toBase64(resources[entry.uri as string])}`;
  };
  for (const buffer of json.buffers ?? []) embed(buffer, 'application/octet-stream');
  for (const image of json.images ?? []) embed(image, 'image/png');
  return new TextEncoder().encode(`${JSON.stringify(json, null, 2)}\n`);
}

/** The game lights no mobile unit, so every material that shows is unlit. */
class Unlit extends Extension {
  static override readonly EXTENSION_NAME = 'KHR_materials_unlit';
  override readonly extensionName = Unlit.EXTENSION_NAME;

  read(): this {
    return this;
  }

  write({ jsonDoc }: WriterContext): this {
    for (const material of jsonDoc.json.materials ?? []) {
      if (material.pbrMetallicRoughness?.baseColorFactor?.[3] !== 0) material.extensions = { [this.extensionName]: {} };
    }
    return this;
  }
}

const NEAREST = 9728;
const CLAMP_TO_EDGE = 33071;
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

class Builder {
  private readonly document = new Document();
  private readonly buffer = this.document.createBuffer();
  private readonly materials = new Map<string, Material>();

  constructor(
    private readonly subject: ModelSubject,
    private readonly team: number,
  ) {}

  /** The nodes stand in the rest pose, which is the one to edit. Only what the script hides is taken from `settled`. */
  build(settled: readonly PiecePose[], clips: readonly Clip[]): Document {
    const { document, subject } = this;
    const { pieces } = subject.mesh;
    const scene = document.createScene(subject.name);
    const asset = document.getRoot().setDefaultScene(scene).getAsset();
    Object.assign(asset, { generator: SOFTWARE, extras: { seal: BLANK_SEAL } });
    document.createExtension(Unlit);

    const hasFaces = pieces.map(({ faces }) => faces.some(shows));
    const still = settled.some(({ visible }, at) => visible && hasFaces[at]) ? settled : restPose(subject.mesh);
    const frames = [still, ...clips.flatMap((clip) => clip.frames)];
    const nodes: Node[] = [];
    const tracks = pieces.flatMap((piece, at): Track[] => {
      const node = document.createNode(piece.name).setTranslation(translationOf(piece, ZERO));
      nodes.push(node);
      (nodes[piece.parent] ?? scene).addChild(node);
      const hides = hasFaces[at] && frames.some((frame) => !frame[at].visible);
      // A piece is hidden by a scale of 0, which its children must not inherit.
      const holder = hides && pieces[at + 1]?.parent === at ? document.createNode(piece.name + MESH_SUFFIX) : node;
      if (holder !== node) node.addChild(holder);
      holder.setMesh(this.meshOf(at));
      if (hides) holder.setScale(scaleOf(still[at]));
      const moves: Track[] = [
        { at, node, path: 'translation', value: ({ move }) => translationOf(piece, move), rest: node.getTranslation() },
        { at, node, path: 'rotation', value: ({ turn }) => quaternionOf(turn), rest: node.getRotation() },
      ];
      const hiding: Track = { at, node: holder, path: 'scale', value: scaleOf, rest: holder.getScale() };
      return [...(piece.attached ? moves : []), ...(hides ? [hiding] : [])];
    });

    const animations = clips.map((clip) => ({ name: clip.name as string, channels: channelsOf(clip, tracks) }));
    // Blender starts in the first animation, and exports that pose as the model's. It must hold all that any other
    // changes: Blender 3.4's exporter scrambles the transforms of an animated object that has no active action.
    const moved = new Set(animations.flatMap(({ channels }) => channels.map(({ track }) => track)));
    const atRest = [...moved].map((track) => ({ track, ticks: [BLENDERS_FIRST_FRAME], values: track.rest }));
    animations.unshift({ name: REST_ANIMATION, channels: atRest });
    for (const { name, channels } of animations) if (channels.length > 0) this.addAnimation(name, channels);
    return document;
  }

  private addAnimation(name: string, channels: readonly Channel[]): void {
    const { document } = this;
    const animation = document.createAnimation(name);
    for (const { track, ticks, values } of channels) {
      const { node, path } = track;
      const seconds = Float32Array.from(ticks, (tick) => tick / TICKS_PER_SECOND);
      const sampler = document
        .createAnimationSampler()
        .setInput(this.accessor('SCALAR', seconds))
        .setOutput(this.accessor(path === 'rotation' ? 'VEC4' : 'VEC3', Float32Array.from(values)))
        .setInterpolation(path === 'scale' ? 'STEP' : 'LINEAR');
      const channel = document.createAnimationChannel().setTargetNode(node).setTargetPath(path).setSampler(sampler);
      animation.addSampler(sampler).addChannel(channel);
    }
  }

  private meshOf(at: number): Mesh {
    const { model, mesh } = this.subject;
    const piece = model.pieces[at];
    const lists = new Map<Material, TriangleList>();
    const addFace = (material: Material, corners: readonly TaggedCorner[]): void => {
      const list = lists.get(material) ?? { positions: [], uvSets: [[], [], []], indices: [] };
      lists.set(material, list);
      const first = list.positions.length / 3;
      corners.forEach(({ position, tag }, corner) => {
        list.positions.push(...position);
        [textureCorner(corner, corners.length), ...tagToUvs(tag)].forEach(
          (uv, set) => void list.uvSets[set].push(...uv),
        );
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
      const material = (face && shows(face) && this.materialOf(face)) || this.plainMaterial(unseen);
      addFace(material, cornersOf(piece, TagKind.Face, index, corners, primitive.overrun));
    });
    const undrawn = this.plainMaterial({ kind: 'undrawn', paint: NO_PAINT });
    for (const vertex of unused) addFace(undrawn, cornersOf(piece, TagKind.Vertex, 0, [vertex]));
    addFace(undrawn, this.pieceTag(at, hasSelection));

    const result = this.document.createMesh(piece.name);
    for (const [material, { positions, uvSets, indices }] of lists) {
      const primitive = this.document
        .createPrimitive()
        .setMaterial(material)
        .setAttribute('POSITION', this.accessor('VEC3', Float32Array.from(positions)))
        .setIndices(this.accessor('SCALAR', Uint32Array.from(indices)));
      for (const [set, uvs] of uvSets.entries()) {
        primitive.setAttribute(`TEXCOORD_${set}`, this.accessor('VEC2', Float32Array.from(uvs)));
      }
      result.addPrimitive(primitive);
    }
    return result;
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
      (model.pieces.some((other) => other !== piece && other.name === name) ? PieceFlag.SharedName : 0) |
      (withoutNumber(name) === name ? 0 : PieceFlag.NumberedName);
    const origin = vertices.length === 0 ? ZERO : toGltf(vertexOf(piece, 0));
    return [offset.x, offset.y, offset.z].map((value, corner) => ({
      position: speckCorner(origin, corner, -SPECK),
      tag: { kind: TagKind.Piece, index, count, corner, words: [value >>> 16, value & 0xffff] },
    }));
  }

  /** Undefined for a team texture that has no frame for this team, where the game draws nothing. */
  private materialOf({ fill, color, texture, textureName = '' }: Face): Material | undefined {
    if (!texture) {
      const paint = { ...flatPaint(color), texture: textureName };
      return this.plainMaterial({ kind: fill === 'color' ? 'color' : 'missing', paint });
    }
    const frame = frameNumber(texture, this.team, 0);
    if (frame === undefined) return undefined;
    return this.material(`image ${texture.name}`, textureName, (material) => {
      const { width, height, pixels } = texture.frames[frame];
      const palette = this.subject.colors.palette.slice();
      const { transparentTexel = TRANSPARENT } = this.subject.mesh;
      palette[transparentTexel * 4 + 3] = 0;
      const png = encodePng({ format: 'indexed', width, height, pixels, palette, warnings: [] });
      material.setBaseColorTexture(this.document.createTexture(textureName).setImage(png).setMimeType('image/png'));
      const info = material.getBaseColorTextureInfo();
      info?.setMagFilter(NEAREST).setMinFilter(NEAREST).setWrapS(CLAMP_TO_EDGE).setWrapT(CLAMP_TO_EDGE);
      if (pixels.some((texel) => palette[texel * 4 + 3] === 0)) material.setAlphaMode('MASK');
    });
  }

  private plainMaterial(role: Role): Material {
    const name = materialName(role);
    return this.material(`plain ${name}`, name, (material) => {
      const at = role.paint.color * 4;
      const [red, green, blue, alpha] = this.subject.colors.palette.subarray(at, at + 4);
      const isSeen = (role.kind === 'color' || role.kind === 'missing') && alpha > 0;
      material.setBaseColorFactor([toLinear(red), toLinear(green), toLinear(blue), Number(isSeen)]);
      if (!isSeen) material.setAlphaMode('MASK');
    });
  }

  private material(key: string, name: string, describe: (material: Material) => void): Material {
    let material = this.materials.get(key);
    if (!material) {
      material = this.document.createMaterial(name).setMetallicFactor(0);
      describe(material);
      this.materials.set(key, material);
    }
    return material;
  }

  private accessor(type: GLTF.AccessorType, array: Float32Array<ArrayBuffer> | Uint32Array<ArrayBuffer>): Accessor {
    return this.document.createAccessor().setType(type).setArray(array).setBuffer(this.buffer);
  }
}

const shows = ({ fill, corners }: Face): boolean => fill !== 'none' && corners.length >= 3;
const vertexOf = ({ vertices }: Piece, at: number): Vector => [
  vertices[at * 3],
  vertices[at * 3 + 1],
  vertices[at * 3 + 2],
];
const speckCorner = (origin: Vector, corner: number, size: number): Vector =>
  add(origin, [corner === 1 ? size : 0, 0, corner === 2 ? size : 0]);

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
  const left = [...points.keys()];
  const normal = points.slice(2).reduce((sum, point, i) => add(sum, normalOf(points[0], points[i + 1], point)), ZERO);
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

/** One property of one node, which the state of the piece `at` decides. */
interface Track {
  at: number;
  node: Node;
  path: 'translation' | 'rotation' | 'scale';
  value(state: PiecePose): number[];
  rest: number[];
}

interface Channel {
  track: Track;
  ticks: number[];
  values: number[];
}

/** Only the tracks that leave their rest, and of those only the keys that bound a change. */
function channelsOf({ frames }: Clip, tracks: readonly Track[]): Channel[] {
  const same = (a: number[], b: number[] | undefined): boolean => a.every((value, i) => value === b?.[i]);
  return tracks.flatMap((track) => {
    const { at, path, value, rest } = track;
    const states = frames.map((frame) => frame[at]);
    if (states.every((state) => isSame(state, states[0])) && same(value(states[0]), rest)) return [];
    const values = states.map(value);
    if (values.every((each) => same(each, rest))) return [];
    // A quaternion and its negative are one turn. Some viewers would go the long way round between them.
    for (let i = 1; path === 'rotation' && i < values.length; i++) {
      const closeness = values[i].reduce((sum, part, j) => sum + part * values[i - 1][j], 0);
      if (closeness < 0) values[i] = values[i].map((part) => -part);
    }
    const ticks = [...values.keys()].filter((i) => !same(values[i], values[i - 1]) || !same(values[i], values[i + 1]));
    return { track, ticks, values: ticks.flatMap((tick) => values[tick]) };
  });
}

/** From model space, which differs from glTF's by a mirror in X. */
function translationOf({ offset, attached }: MeshPiece, move: Vector): [number, number, number] {
  const [x, y, z] = attached ? add(offset, move) : ZERO;
  return [(0 - x) / METRE, y / METRE, z / METRE];
}

const scaleOf = ({ visible }: PiecePose): [number, number, number] => (visible ? [1, 1, 1] : [0, 0, 0]);

/** About Z, then X, then Y, as the game turns. The mirror reverses the turn about Z. */
function quaternionOf([aboutX, aboutY, aboutZ]: Vector): number[] {
  const halves = [aboutX, aboutY, -aboutZ].map((angle) => (((angle << 16) >> 16) * Math.PI) / 65536);
  const [sx, sy, sz] = halves.map(Math.sin);
  const [cx, cy, cz] = halves.map(Math.cos);
  return [
    cy * sx * cz + sy * cx * sz,
    sy * cx * cz - cy * sx * sz,
    cy * cx * sz - sy * sx * cz,
    cy * cx * cz + sy * sx * sz,
  ];
}
