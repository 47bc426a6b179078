// From a scene's nodes to a tree of pieces.

import { MOST_VERTICES } from '../analysis/lint/model.js';
import { fileError } from '../diagnostics/error.js';
import { option } from '../diagnostics/option-names.js';
import { grouped } from '../diagnostics/words.js';
import { type Model, NO_VERTEX, type Piece } from '../formats/3do.js';
import { foldCase } from '../formats/text.js';
import { ZERO } from '../model/pose.js';
import { byAxis, difference, lengthOf, scaled, sum, type Vector } from '../model/vector.js';
import {
  fromGltf,
  MESH_SUFFIX,
  METRE,
  NO_PAINT,
  PARENT,
  PieceFlag,
  roleOf,
  type Tag,
  TagKind,
  toGltf,
  withoutNumber,
} from './conventions.js';
import { joinTriangles, type Polygon, type Restored, restoreFaces } from './faces.js';
import { namesOf, sizeLosses, Treatments } from './notices.js';
import type { Painter } from './paint.js';
import type { Corner, Material, Notice, SceneNode, Triangle } from './scene.js';
import { coverage, hasImage } from './scene.js';
import type { Place } from './vectors.js';
import { type Basis, IDENTITY, mirrors, normalOf, transform, within } from './vectors.js';
import { type PaintedFace, split, weld } from './weld.js';

export interface PieceContext {
  file: string;
  scale: number;
  painter: Painter;
  tell(...notice: Notice): void;
}

/** A node with its transform applied. Its origin is in the model's space, and its vertices are about that origin. */
interface Part {
  /** The node's name, until the piece has got its own. */
  name: string;
  origin: Vector;
  geometry: Restored;
  tag: PieceTag | undefined;
  children: Part[];
}

/** What export knew of a piece. `index` and `parent` are places in the model's list of pieces. */
interface PieceTag {
  index: number;
  parent: number;
  flags: number;
  offset: Vector;
}

const PLATE_CORNERS = 4;
/** A new or edited piece leaves room for a selection plate. */
const MOST_NEW_VERTICES = MOST_VERTICES - PLATE_CORNERS;
/** In 16.16: by how much Blender's floats may miss an offset that was not touched. */
const OFFSET_SLACK = 128;
const FARTHEST = 2 ** 30;

export class PieceBuilder {
  private readonly names = new Set<string>();
  private readonly nodeNames = new Set<string>();
  private readonly treatments = new Treatments();
  private newFaces = 0;
  /** The extent of all that is drawn, in the model's space. */
  private readonly least = [Infinity, Infinity, Infinity];
  private readonly most = [-Infinity, -Infinity, -Infinity];

  constructor(private readonly context: PieceContext) {}

  build(nodes: readonly SceneNode[]): Pick<Model, 'root' | 'rootSiblings'> {
    const { file, scale, tell } = this.context;
    const basis: Basis = [
      [scale, 0, 0],
      [0, scale, 0],
      [0, 0, scale],
    ];
    const tops = this.partsOf(nodes, { basis, translation: ZERO });
    if (tops.length === 0)
      throw fileError('malformed', file, 'its scene is empty. Export it with its objects selected.');
    const isSibling = ({ tag }: Part): boolean => ((tag?.flags ?? 0) & PieceFlag.Detached) !== 0;
    const exported = tops.find(({ tag }) => tag?.index === 0);
    const siblings = exported ? tops.filter(isSibling) : [];
    const attached = tops.filter((part) => !siblings.includes(part));
    const top = exported ?? (tops.length === 1 ? tops[0] : this.newRoot());
    const strays = attached.filter((part) => part !== top);
    top.children.push(...strays);

    // The game does not turn the root's offset with the unit, so a new one has to go into the vertices.
    const kept = this.offsetOf(top, ZERO);
    const isAsExported = top === exported && [0, 2].every((axis) => kept[axis] === top.tag?.offset[axis]);
    const origin: Vector = isAsExported ? top.origin : [0, top.origin[1], 0];
    const root = this.pieceOf(top, ZERO, origin);
    if (strays.length > 0) tell('change', `a model has one root, so ${namesOf(strays)} went under ${top.name}.`);
    if (lengthOf(difference(origin, top.origin)) > OFFSET_SLACK) {
      tell('change', `the origin of the root ${top.name} was moved to the middle, about which the game turns a unit.`);
    }
    const rootSiblings = siblings.map((part) => this.pieceOf(part, ZERO, ZERO, true));
    const hadNone = top === exported && ((top.tag?.flags ?? 0) & PieceFlag.NoSelection) !== 0;
    if (root.selection === -1 && !hadNone) this.addPlate(root);
    const extent = byAxis((axis) => (this.most[axis] - this.least[axis]) / 65536);
    const ofSize = sizeLosses({ extent, scale, newFaces: this.newFaces, isExported: exported !== undefined });
    for (const notice of this.treatments.notices()) tell(...notice);
    for (const text of ofSize) tell('loss', text);
    return { root, rootSiblings };
  }

  private newRoot(): Part {
    const name = this.freeName(['base', 'ground', 'root'].find((each) => !this.names.has(each)) ?? 'root');
    return emptyPart(name);
  }

  private freeName(stem: string): string {
    let name = stem;
    for (let number = 2; this.names.has(foldCase(name)); number++) name = `${stem}_${number}`;
    this.names.add(foldCase(name));
    return name;
  }

  private partsOf(nodes: readonly SceneNode[], parent: Place, parentTag?: PieceTag): Part[] {
    const parts = nodes.map((node): Part => {
      const holders = holdersOf(node);
      const tag = pieceTagOf(node, holders);
      const part = { ...emptyPart(node.name), tag };
      const hasSameParent = tag && tag.parent === (parentTag ?? tag).index;
      const place = this.placeOf(hasSameParent ? this.atRest(node, tag, part) : node, parent, part);
      const held = holders.map((holder) => ({ node: holder, place: this.placeOf(holder, place, part) }));
      const sources = [{ node, place }, ...held];
      if (sources.some(({ node }) => !node.visible && node.triangles.length > 0))
        this.treatments.note('invisible', part);
      const geometry = this.geometryOf(
        sources.filter(({ node }) => node.visible),
        place.translation,
      );
      const own = this.partsOf(
        node.children.filter((child) => !holders.includes(child)),
        place,
        tag,
      );
      const children = [...own, ...held.flatMap((each) => this.partsOf(each.node.children, each.place))];
      this.names.add(foldCase(node.name));
      this.nodeNames.add(node.name);
      return Object.assign(part, { origin: this.fixed(place.translation), geometry, children });
    });
    // The order of pieces breaks ties in depth.
    return parts.sort((a, b) => (a.tag?.index ?? Number.MAX_SAFE_INTEGER) - (b.tag?.index ?? Number.MAX_SAFE_INTEGER));
  }

  /** While an animation plays in Blender, the objects are exported in its pose. That is not an edit. */
  private atRest(node: SceneNode, { offset, flags }: PieceTag, part: Part): SceneNode {
    const rest = flags & PieceFlag.Detached ? ZERO : toGltf(offset);
    const isMoved = lengthOf(difference(node.translation, rest)) * METRE > OFFSET_SLACK && node.posed.translation;
    const isTurned = !isSameBasis(node.basis, node.unturned) && node.posed.rotation;
    if (isMoved || isTurned) this.treatments.note('unposed', part);
    return { ...node, ...(isMoved && { translation: rest }), ...(isTurned && { basis: node.unturned }) };
  }

  private placeOf({ basis, translation }: SceneNode, parent: Place, part: Part): Place {
    // A scale of 0 is how export shows that the script hides a piece.
    const isHidden = basis.every((axis) => lengthOf(axis) < 1e-9);
    if (isHidden && !part.tag) this.treatments.note('unhidden', part);
    if (!isHidden && !isSameBasis(basis, IDENTITY)) this.treatments.note('applied', part);
    return within(parent, { basis: isHidden ? IDENTITY : basis, translation });
  }

  private geometryOf(sources: readonly { node: SceneNode; place: Place }[], origin: Vector): Restored {
    const loose: Corner[] = [];
    const triangles = sources.flatMap(({ node, place }) => {
      const shift = difference(node.skinned ? ZERO : place.translation, origin);
      const moved = (point: Vector): Vector =>
        this.fixed(sum(node.skinned ? scaled(point, this.context.scale) : transform(place.basis, point), shift));
      for (const point of node.looseVertices) loose.push({ position: moved(point), uv: [0, 0] });
      // Triangles that share a corner go on sharing it, and so need not be compared there.
      const known = new Map<Corner, Corner>();
      function movedCorner(corner: Corner): Corner {
        const result = known.get(corner) ?? { ...corner, position: moved(corner.position) };
        known.set(corner, result);
        return result;
      }
      // A mirror has already turned glTF's anticlockwise faces into the game's clockwise ones.
      const order = !node.skinned && mirrors(place.basis) ? [0, 1, 2] : [0, 2, 1];
      return node.triangles.map(({ corners, material }) => ({
        corners: order.map((at) => movedCorner(corners[at])),
        material,
      }));
    });
    const geometry = restoreFaces(triangles);
    return { ...geometry, vertices: geometry.vertices.concat(loose) };
  }

  private fixed(point: Vector): Vector {
    const vertex = fromGltf(point);
    if (vertex.every((value) => Math.abs(value) < FARTHEST)) return vertex;
    const problem = `it reaches over ${grouped(FARTHEST / 65536)} pixels from its origin, at 16 pixels a metre.`;
    throw fileError('limit', this.context.file, `${problem} Make it smaller, or import it with ${option('scale')}.`);
  }

  /** Exactly as it was exported along each axis on which it has not moved. */
  private offsetOf({ origin, tag }: Pick<Part, 'origin' | 'tag'>, parentOrigin: Vector): Vector {
    const now = difference(origin, parentOrigin);
    return byAxis((axis) => (tag && Math.abs(now[axis] - tag.offset[axis]) <= OFFSET_SLACK ? tag.offset : now)[axis]);
  }

  /** `origin` is where the piece's pivot is to be. The game ignores the offsets of `detached` pieces. */
  private pieceOf(part: Part, parentOrigin: Vector, origin = part.origin, detached = false): Piece {
    const { tag, geometry } = part;
    const name = this.nameOf(part);
    part.name = name;
    const faces = this.facesOf(part);
    for (const { corners } of faces.filter((face) => face.corners.length >= 3 && !face.isSelection)) {
      for (const { position } of corners) {
        sum(position, part.origin).forEach((value, axis) => {
          this.least[axis] = Math.min(this.least[axis], value);
          this.most[axis] = Math.max(this.most[axis], value);
        });
      }
    }

    const isAtFirst = ({ position }: Corner): boolean =>
      lengthOf(difference(position, faces[0].corners[0].position)) === 0;
    if (
      faces.every(({ corners }) => corners.every(isAtFirst)) &&
      faces.filter(({ corners }) => corners.length >= 3).length > 1
    )
      this.treatments.note('collapsed', part);

    const shift = difference(part.origin, origin);
    const whole = weld(faces, geometry.vertices, shift);
    const isUnedited = faces.every(({ restored }) => restored) && geometry.vertices.every((each) => each.tag);
    const fits = whole.vertices.length / 3 <= (isUnedited ? NO_VERTEX : MOST_NEW_VERTICES);
    const [own, ...overflow] = fits ? [whole] : split(faces, MOST_NEW_VERTICES).map((some) => weld(some, [], shift));
    if (!fits) this.treatments.note('split', part);
    const isPoint = own.vertices.length === 0 && !((tag?.flags ?? 0) & PieceFlag.NoVertices);
    const [x, y, z] = detached ? (tag?.offset ?? ZERO) : this.offsetOf({ origin, tag }, parentOrigin);
    const children = part.children.map((child) =>
      this.pieceOf(child, origin, detached ? ZERO : child.origin, detached),
    );
    for (const more of overflow) {
      children.push({ name: this.freeName(name.slice(0, 240)), offset: { x: 0, y: 0, z: 0 }, ...more, children: [] });
    }
    return { name, offset: { x, y, z }, ...own, ...(isPoint && { vertices: Int32Array.from(shift) }), children };
  }

  private nameOf({ name, tag }: Part): string {
    if (name === '') return tag ? '' : this.freeName('piece');
    const plain = withoutNumber(name);
    // A copy of a piece keeps its number, so that the script still finds the original.
    const isCopy = this.nodeNames.has(plain) && !((tag?.flags ?? 0) & PieceFlag.SharedName);
    const wanted = tag && !(tag.flags & PieceFlag.NumberedName) && !isCopy ? plain : name;
    const storable = wanted.replace(/[\0\u0100-\uffff]/g, '_').slice(0, 240);
    if (storable === wanted) return wanted;
    this.treatments.note('renamed', { name });
    return this.freeName(storable);
  }

  private facesOf(part: Part): PaintedFace[] {
    const { polygons, rest } = part.geometry;
    const { painter } = this.context;
    const { treatments } = this;
    // A polygon that was given an image has to be cut up again.
    const isWhole = (polygon: Polygon): boolean =>
      polygon.corners.length <= 4 || !hasImage(polygon.material) || painter.keepTexture(polygon) !== undefined;
    const cut = polygons.filter((polygon) => !isWhole(polygon)).flatMap(fanOf);
    const loose = [...rest, ...cut].filter(({ corners: [a, b, c], material }) => {
      const role = hiddenRole(material)?.kind;
      const isUnseen = !role && coverage(material) === 0 && roleOf(material.name)?.kind !== 'color';
      if (isUnseen) treatments.note('unseen', part);
      return role !== 'undrawn' && !isUnseen && lengthOf(normalOf(a.position, b.position, c.position)) > 0;
    });
    if (isOpen(loose, polygons)) treatments.note('opened', part);
    const joined = joinTriangles(loose);
    this.newFaces += joined.length;
    treatments.note('joined', part, loose.length - joined.length);

    let hasSelection = false;
    return [...polygons.filter(isWhole), ...joined].flatMap((polygon): PaintedFace[] => {
      const { corners, material, restored } = polygon;
      const role = hiddenRole(material);
      if (role?.kind === 'selection') {
        if (hasSelection) treatments.note('selections', part);
        const face = hasSelection ? [] : [{ corners, paint: role.paint, restored, isSelection: true }];
        hasSelection = true;
        return face;
      }
      if (corners.length < 3) return [{ corners, paint: role?.paint ?? NO_PAINT, restored }];
      if (role) {
        const wouldShow = role.paint.colored || corners.length === 4;
        return [{ corners, paint: wouldShow ? NO_PAINT : role.paint, restored }];
      }
      const painted = painter.paint(polygon);
      if (!painted) {
        treatments.note('unseen', part, corners.length - 2);
        return [];
      }
      if (painted.corners.length > corners.length) treatments.note('repeated', part);
      return [{ ...painted, restored }];
    });
  }

  /** A rectangle on the ground under the model, as the first face. It looks down. */
  private addPlate(root: Piece): void {
    const [[left, , back], [right, , front]] = [this.least, this.most];
    if (left > right) return;
    const { x, y, z } = root.offset;
    const plate = [
      [left, back],
      [right, back],
      [right, front],
      [left, front],
    ].flatMap(([px, pz]) => [px - x, -y, pz - z]);
    const first = root.vertices.length / 3;
    if (first + PLATE_CORNERS > NO_VERTEX) return;
    root.vertices = Int32Array.from([...root.vertices, ...plate]);
    root.primitives.unshift({ corners: [first, first + 1, first + 2, first + 3], ...NO_PAINT });
    root.selection = 0;
    this.context.tell('change', `a selection plate was added to ${root.name}.`);
  }
}

function emptyPart(name: string): Part {
  return { name, origin: ZERO, geometry: { polygons: [], vertices: [], rest: [] }, tag: undefined, children: [] };
}

/**
 * The children that only hold a node's faces. Besides ours, those are the nameless ones that optimisers such as gltfpack
 * make, and the `NAME_MATERIAL_0` of Sketchfab. As pieces of their own, they would show when a script hides their parent.
 */
function holdersOf(node: SceneNode): SceneNode[] {
  const marked = node.children.filter(({ name }) => withoutNumber(name).endsWith(MESH_SUFFIX));
  if (marked.length > 0 || node.name === '' || node.triangles.length > 0) return marked;
  return node.children.filter(({ name, triangles, children }) => {
    const isMadeUp = name === '' || name === `${node.name}_${triangles[0]?.material.name}_0`;
    return isMadeUp && triangles.length > 0 && children.length === 0;
  });
}

const isSameBasis = (a: Basis, b: Basis): boolean => a.every((axis, at) => lengthOf(difference(axis, b[at])) < 1e-5);

/** Joined objects bring a tag each, and the one that they were joined to has kept its place. */
function pieceTagOf(node: SceneNode, holders: readonly SceneNode[]): PieceTag | undefined {
  const tags = [node, ...holders].flatMap(({ triangles }) =>
    triangles.flatMap(({ corners }): PieceTag[] => {
      if (corners[0].tag?.kind !== TagKind.Piece) return [];
      const { index, count } = corners[0].tag;
      const [x, y, z] = [0, 1, 2].map((axis) => corners.find(({ tag }) => tag?.corner === axis && tag.index === index));
      if (!x?.tag || !y?.tag || !z?.tag) return [];
      const join = ({ words }: Tag): number => (words[0] << 16) | words[1];
      const offset: Vector = [join(x.tag), join(y.tag), join(z.tag)];
      return [{ index: index % PARENT, parent: Math.floor(index / PARENT), flags: count, offset }];
    }),
  );
  const distance = ({ offset }: PieceTag): number => lengthOf(difference(toGltf(offset), node.translation));
  return tags.sort((a, b) => distance(a) - distance(b) || a.index - b.index)[0];
}

/** `undrawn` holds only while the material is transparent. `selection` is also a name that modellers may give. */
function hiddenRole(material: Material): ReturnType<typeof roleOf> {
  const role = hasImage(material) ? undefined : roleOf(material.name);
  return role?.kind === 'selection' || (role?.kind === 'undrawn' && material.alpha !== undefined) ? role : undefined;
}

const fanOf = ({ corners, material }: Polygon): Triangle[] =>
  corners.slice(2).map((corner, at) => ({ corners: [corners[0], corners[at + 1], corner], material }));

/** Whether a new two-sided surface has an edge with nothing beyond it. */
function isOpen(triangles: readonly Triangle[], others: readonly Polygon[]): boolean {
  const twoSided = triangles.filter(({ material }) => material.doubleSided && !hiddenRole(material));
  if (twoSided.length === 0) return false;
  const edgesOf = (corners: readonly Corner[]): string[] =>
    corners.map(({ position }, at) => `${position} ${corners[(at + 1) % corners.length].position}`);
  const edges = new Set([...triangles, ...others].flatMap(({ corners }) => edgesOf(corners)));
  return twoSided.some(({ corners }) => edgesOf(corners.toReversed()).some((edge) => !edges.has(edge)));
}
