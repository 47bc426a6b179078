// The tree of a glTF scene, with each mesh as a viewer shows it: shaped, skinned and instanced.

import { type Accessor, type Document, type GLTF, type Node, Primitive } from '@gltf-transform/core';
import type { InstancedMesh, Visibility } from '@gltf-transform/extensions';
import { checkLimit } from '../../diagnostics/limits.js';
import { someOf } from '../../diagnostics/words.js';
import { ZERO } from '../../model/pose.js';
import { scaled, sum, type Vector } from '../../model/vector.js';
import { REST_ANIMATION, tagFromUvs, type Uv } from '../conventions.js';
import type { Corner, GltfScene, Notice, SceneNode } from '../scene.js';
import { mirrors, type Place, placed, placeFrom, UNMOVED, vectorOf, within } from '../vectors.js';
import { damaged } from './check.js';
import type { Mapping, MaterialReader } from './materials.js';

const NOTICES = {
  animations: ['change', "its animations were left out. In the game, the unit's script moves the pieces."],
  skins: ['loss', 'its skins cannot bend, so each skinned mesh is one stiff piece. Make each moving part an object.'],
  shapeKeys: ['loss', 'its shape keys (morph targets) cannot move, so each mesh keeps the shape that it was saved in.'],
  cameras: ['change', 'its cameras and lights were left out.'],
  lines: ['loss', 'the game does not draw its points and lines, so only their vertices were kept.'],
} satisfies Record<string, Notice>;

const { TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN } = Primitive.Mode;
const UNTURNED = [0, 0, 0, 1];
const KEY_SLACK = 1e-5;
/** Far more than an exported unit has. The rest are not looked at. */
const MOST_KEYS = 2 ** 21;

/** The values that animations give one property of one node. */
interface Keys {
  atRest: Accessor[];
  others: Accessor[];
}

/** The joints, or the one instance, that place a vertex, each with its weight. */
type Influences = (vertex: number) => [place: Place, weight: number][];

export class NodeReader {
  private readonly notices = new Set<Notice>();
  private readonly unmapped = new Set<string>();
  private readonly definitions: Map<Node, GLTF.INode>;
  private readonly keys = new Map<Node | null, Record<string, Keys>>();
  private readonly inScene = new Map<Node, Place>();
  private triangleCount = 0;
  private keysLeft = MOST_KEYS;

  constructor(
    private readonly document: Document,
    { nodes = [] }: GLTF.IGLTF,
    private readonly materials: MaterialReader,
    private readonly file: string,
  ) {
    const all = document.getRoot().listNodes();
    this.definitions = new Map(all.map((node, at) => [node, nodes[at]]));
  }

  read(): Omit<GltfScene, 'file'> {
    const root = this.document.getRoot();
    for (const animation of root.listAnimations()) {
      this.notices.add(NOTICES.animations);
      // Blender may add the object's name, or a number.
      const list = animation.getName().split(/[_.]/)[0] === REST_ANIMATION ? 'atRest' : 'others';
      for (const channel of animation.listChannels()) {
        const [node, path] = [channel.getTargetNode(), channel.getTargetPath()];
        const output = channel.getSampler()?.getOutput();
        if (!output || (path !== 'translation' && path !== 'rotation')) continue;
        const keys = this.keys.get(node) ?? {};
        keys[path] ??= { atRest: [], others: [] };
        keys[path][list].push(output);
        this.keys.set(node, keys);
      }
    }
    const parentless = root.listNodes().filter((node) => !node.getParentNode());
    // A joint may come after its mesh, or lie outside the scene.
    for (const node of parentless) this.locate(node, UNMOVED, 1);
    if (this.inScene.size < this.definitions.size) throw damaged(this.file, 'its nodes do not form a tree');
    const nodes = (root.listScenes()[0]?.listChildren() ?? parentless).flatMap((node) => this.node(node, true));
    if (this.unmapped.size > 0) {
      const problem = `the materials ${someOf([...this.unmapped])} lie on meshes that lack their UV map`;
      this.notices.add(['loss', `${problem}, and so show one texel of their images.`]);
    }
    return { nodes, notices: [...this.notices] };
  }

  private locate(node: Node, parent: Place, depth: number): void {
    checkLimit('pieceDepth', depth, this.file);
    const place = within(parent, this.placeOf(node));
    this.inScene.set(node, place);
    for (const child of node.listChildren()) this.locate(child, place, depth + 1);
  }

  /** The library takes a matrix apart, which loses a shear and fails on a scale of 0. */
  private placeOf(node: Node, rotation: readonly number[] = node.getRotation()): Place {
    const matrix = this.definitions.get(node)?.matrix;
    return matrix ? placeOfMatrix(matrix) : placeFrom(node.getTranslation(), rotation, node.getScale());
  }

  private node(node: Node, isParentVisible: boolean): SceneNode[] {
    const visible = isParentVisible && node.getExtension<Visibility>('KHR_node_visibility')?.getVisible() !== false;
    const children = node.listChildren().flatMap((child) => this.node(child, visible));
    const mesh = node.getMesh();
    if (node.getCamera() || this.definitions.get(node)?.extensions?.KHR_lights_punctual) {
      this.notices.add(NOTICES.cameras);
      if (!mesh && children.length === 0) return [];
    }
    const rotation = node.getRotation();
    const made: SceneNode = {
      name: node.getName().slice(0, 1024),
      ...this.placeOf(node),
      unturned: this.placeOf(node, UNTURNED).basis,
      posed: {
        translation: this.isPosed(node, 'translation', [node.getTranslation()]),
        rotation: this.isPosed(node, 'rotation', [rotation, rotation.map((part) => -part)]),
      },
      visible,
      skinned: node.getSkin() !== null,
      triangles: [],
      looseVertices: [],
      children,
    };
    const weights = node.getWeights().length > 0 ? node.getWeights() : (mesh?.getWeights() ?? []);
    for (const primitive of mesh?.listPrimitives() ?? []) {
      for (const influences of this.copiesOf(node, primitive)) this.addPrimitive(primitive, weights, influences, made);
    }
    return [made];
  }

  /** `forms` are the ways to write the node's own value. */
  private isPosed(node: Node, path: string, forms: number[][]): boolean {
    const { atRest = [], others = [] } = this.keys.get(node)?.[path] ?? {};
    const key: number[] = [];
    const hasValue = (keys: Accessor): boolean => {
      for (let at = 0; at < keys.getCount() && this.keysLeft-- > 0; at++) {
        keys.getElement(at, key);
        if (forms.some((form) => form.every((part, i) => Math.abs(part - key[i]) < KEY_SLACK))) return true;
      }
      return false;
    };
    return !atRest.some(hasValue) && others.some(hasValue);
  }

  /** Undefined stands for a copy that lies just as the mesh does. */
  private *copiesOf(node: Node, primitive: Primitive): Generator<Influences | undefined> {
    const instanced = node.getExtension<InstancedMesh>('EXT_mesh_gpu_instancing');
    const [first] = instanced?.listAttributes() ?? [];
    if (node.getSkin()) yield this.skinOf(node, primitive);
    else if (!instanced || !first) yield undefined;
    else {
      for (let at = 0; at < first.getCount(); at++) {
        const value = (name: string, otherwise: readonly number[]): readonly number[] => {
          const accessor = instanced.getAttribute(name);
          return accessor ? this.element(accessor, at, otherwise.length) : otherwise;
        };
        const place = placeFrom(value('TRANSLATION', ZERO), value('ROTATION', UNTURNED), value('SCALE', [1, 1, 1]));
        yield () => [[place, 1]];
      }
    }
  }

  private skinOf(node: Node, primitive: Primitive): Influences {
    this.notices.add(NOTICES.skins);
    const [joints, binds] = [node.getSkin()?.listJoints() ?? [], node.getSkin()?.getInverseBindMatrices()];
    const placeOfJoint = (at: number): Place => {
      const joint = this.inScene.get(joints[at]);
      if (!joint) throw damaged(this.file, `a vertex names joint ${at}, and its skin has ${joints.length}`);
      return binds ? within(joint, placeOfMatrix(this.element(binds, at, 16))) : joint;
    };
    const sets = primitive.listSemantics().flatMap((name) => {
      const weights = /^JOINTS_\d$/.test(name) && primitive.getAttribute(name.replace('JOINTS', 'WEIGHTS'));
      return weights ? { numbers: primitive.getAttribute(name) as Accessor, weights } : [];
    });
    return (vertex) => {
      const found = sets.flatMap(({ numbers, weights }) =>
        this.element(weights, vertex, 4).flatMap(
          (weight, at): ReturnType<Influences> =>
            weight > 0 ? [[placeOfJoint(this.element(numbers, vertex, 4)[at]), weight]] : [],
        ),
      );
      const total = found.reduce((all, [, weight]) => all + weight, 0);
      return total > 0
        ? found.map(([place, weight]) => [place, weight / total])
        : [[this.inScene.get(node) as Place, 1]];
    };
  }

  private addPrimitive(
    primitive: Primitive,
    weights: number[],
    influences: Influences | undefined,
    into: SceneNode,
  ): void {
    this.spend(1);
    if (primitive.listTargets().length > 0) this.notices.add(NOTICES.shapeKeys);
    const indices = primitive.getIndices();
    const count = (indices ?? primitive.getAttribute('POSITION'))?.getCount() ?? 0;
    const shaped = this.attribute(primitive, 'POSITION', 3, weights);
    if (!shaped) return;
    const vertexAt = (at: number): number => indices?.getScalar(at) ?? at;
    const positionOf = (vertex: number): Vector => {
      const position = vectorOf(shaped(vertex));
      const parts = influences?.(vertex).map(([place, weight]) => scaled(placed(place, position), weight));
      return parts?.reduce(sum) ?? position;
    };
    const mode = primitive.getMode();
    this.spend(mode === TRIANGLES ? Math.floor(count / 3) : count);
    if (mode < TRIANGLES) {
      this.notices.add(NOTICES.lines);
      for (let at = 0; at < count; at++) into.looseVertices.push(positionOf(vertexAt(at)));
      return;
    }

    const { material, mapping, glowMapping } = this.materials.read(primitive.getMaterial());
    const [uvs, glowUvs] = [mapping, glowMapping].map((each) => this.mapped(primitive, each, weights, material.name));
    const colors = this.attribute(primitive, 'COLOR_0', 3, weights);
    const [tags, words] = ['TEXCOORD_1', 'TEXCOORD_2'].map((name) => this.attribute(primitive, name, 2, []));
    const known = new Map<number, Corner>();
    const cornerAt = (at: number): Corner => {
      const vertex = vertexAt(at);
      const corner = known.get(vertex) ?? {
        position: positionOf(vertex),
        uv: uvs?.(vertex) ?? [0, 0],
        glowUv: glowUvs?.(vertex),
        color: colors && [...colors(vertex), 1].slice(0, 4),
        tag: tags && words && tagFromUvs(uvOf(tags(vertex)), uvOf(words(vertex))),
      };
      known.set(vertex, corner);
      return corner;
    };
    for (let at = 0; at + 2 < count; at += mode === TRIANGLES ? 3 : 1) {
      const [a, b] = mode === TRIANGLE_FAN ? [0, at + 1] : [at, at + 1];
      const isMirrored = influences !== undefined && mirrors(influences(vertexAt(a))[0][0].basis);
      const isTurnedOver = isMirrored !== (mode === TRIANGLE_STRIP && at % 2 === 1);
      into.triangles.push({ corners: (isTurnedOver ? [b, a, at + 2] : [a, b, at + 2]).map(cornerAt), material });
    }
  }

  private mapped(
    primitive: Primitive,
    mapping: Mapping | undefined,
    weights: number[],
    material: string,
  ): ((vertex: number) => Uv) | undefined {
    if (!mapping) return undefined;
    const uvs = this.attribute(primitive, mapping.attribute, 2, weights);
    if (!uvs) this.unmapped.add(material);
    return (vertex) => mapping.apply(uvs ? uvOf(uvs(vertex)) : [0, 0]);
  }

  /** The values of each vertex, with the shape keys added by their weights. */
  private attribute(
    primitive: Primitive,
    name: string,
    leastWidth: number,
    weights: number[],
  ): ((vertex: number) => number[]) | undefined {
    const base = primitive.getAttribute(name);
    if (!base) return undefined;
    const shapes = primitive.listTargets().flatMap((target, at) => {
      const changes = weights[at] ? target.getAttribute(name) : null;
      return changes ? { changes, weight: weights[at] } : [];
    });
    return (vertex) => {
      const values = this.element(base, vertex, leastWidth);
      for (const { changes, weight } of shapes) {
        const change = this.element(changes, vertex, leastWidth);
        for (let i = 0; i < values.length; i++) values[i] += weight * (change[i] ?? 0);
      }
      return values;
    };
  }

  private element(accessor: Accessor, at: number, leastWidth: number): number[] {
    const count = accessor.getCount();
    if (!Number.isInteger(at) || at < 0 || at >= count) {
      throw damaged(this.file, `it names vertex ${at} of a list of ${count}`);
    }
    const values = accessor.getElement<number[]>(at, []);
    if (values.length < leastWidth) throw damaged(this.file, 'an accessor is of the wrong type');
    if (!values.every(Number.isFinite)) throw damaged(this.file, 'an accessor holds a value that is not a number');
    return values;
  }

  /** A mesh counts once for each node or instance that shows it. */
  private spend(triangles: number): void {
    this.triangleCount += triangles;
    checkLimit('gltfTriangles', this.triangleCount, this.file);
  }
}

const uvOf = ([u, v]: readonly number[]): Uv => [u, v];

function placeOfMatrix(matrix: readonly number[]): Place {
  const [a, b, c, translation] = [0, 4, 8, 12].map((at) => vectorOf(matrix.slice(at)));
  return { basis: [a, b, c], translation };
}
