// glTF-Transform trusts a file: it drops a link that leads nowhere, reads past a buffer's end, and allocates whatever
// is claimed. Each would give a wrong model in silence, so these checks go first.

import { Accessor, GLB_BUFFER, type GLTF, type JSONDocument } from '@gltf-transform/core';
import { fileError, type TaRasterError } from '../../diagnostics/error.js';
import { checkLimit } from '../../diagnostics/limits.js';

export const damaged = (file: string, problem: string): TaRasterError =>
  fileError('malformed', file, `${problem}. The file is damaged. Export it again.`);

export function checkVersion(json: GLTF.IGLTF, file: string): void {
  const { version, minVersion = '2.0' } = json.asset ?? {};
  if (typeof version !== 'string' || !version.startsWith('2.')) {
    throw fileError('unsupported', file, 'it does not say that it is glTF 2.0, which is the only version read.');
  }
  if (minVersion !== '2.0') {
    const needed = JSON.stringify(minVersion).slice(0, 20);
    throw fileError('unsupported', file, `it needs glTF ${needed}, and only 2.0 is read. Export it as that.`);
  }
}

// In these paths, `*` is every entry, and `|` parts the choices for one step.
const PRIMITIVE = 'meshes.*.primitives.*';
const SPECULAR_GLOSSINESS = 'materials.*.extensions.KHR_materials_pbrSpecularGlossiness';
const TEXTURE_USES = [
  'materials.*.pbrMetallicRoughness.baseColorTexture',
  'materials.*.emissiveTexture',
  `${SPECULAR_GLOSSINESS}.diffuseTexture`,
];
const inTextureUses = (path: string): string[] => TEXTURE_USES.map((use) => `${use}.${path}`);

/** For each of the file's lists, the places that name an entry of it. */
const LINKS = {
  scenes: ['scene'],
  nodes: ['scenes.*.nodes.*', 'nodes.*.children.*', 'skins.*.joints.*'],
  meshes: ['nodes.*.mesh'],
  skins: ['nodes.*.skin'],
  cameras: ['nodes.*.camera'],
  animations: [],
  materials: [`${PRIMITIVE}.material`],
  textures: inTextureUses('index'),
  samplers: ['textures.*.sampler'],
  images: ['textures.*.source'],
  accessors: [
    ...['attributes.*', 'indices', 'targets.*.*'].map((path) => `${PRIMITIVE}.${path}`),
    'skins.*.inverseBindMatrices',
    'nodes.*.extensions.EXT_mesh_gpu_instancing.attributes.*',
  ],
  bufferViews: ['accessors|images.*.bufferView', 'accessors.*.sparse.indices|values.bufferView'],
  buffers: ['bufferViews.*.buffer'],
} satisfies Partial<Record<keyof GLTF.IGLTF, string[]>>;

const isNumber = (value: unknown): boolean => typeof value === 'number' && Math.abs(value) < 1e30;
const isWhole = (value: unknown): value is number => Number.isSafeInteger(value) && (value as number) >= 0;
const numbers = (count: number) => (value: unknown) =>
  Array.isArray(value) && value.length === count && value.every(isNumber);

const SHAPES: [what: string, holds: (value: unknown) => boolean, paths: string[]][] = [
  ['a list', Array.isArray, [Object.keys(LINKS).join('|'), 'nodes|meshes.*.weights|children', 'scenes.*.nodes']],
  ['an object', (value) => typeof value === 'object' && value !== null, [`${Object.keys(LINKS).join('|')}.*`]],
  ['text', (value) => typeof value === 'string', ['nodes|materials|images|buffers|animations.*.name|uri']],
  [
    'a whole number',
    isWhole,
    [
      'accessors|bufferViews.*.count|byteOffset|byteLength|byteStride',
      'accessors.*.sparse.count',
      'accessors.*.sparse.indices|values.byteOffset',
      ...inTextureUses('texCoord'),
      ...inTextureUses('extensions.KHR_texture_transform.texCoord'),
    ],
  ],
  ['a mode from 0 to 6', (value) => isWhole(value) && value <= 6, [`${PRIMITIVE}.mode`]],
  [
    'a number',
    isNumber,
    [
      'nodes|meshes.*.weights.*',
      'materials.*.alphaCutoff',
      'materials.*.extensions.KHR_materials_emissive_strength.emissiveStrength',
      ...inTextureUses('extensions.KHR_texture_transform.rotation'),
    ],
  ],
  ['2 numbers', numbers(2), inTextureUses('extensions.KHR_texture_transform.offset|scale')],
  [
    '3 numbers',
    numbers(3),
    ['nodes.*.translation|scale', 'materials.*.emissiveFactor', `${SPECULAR_GLOSSINESS}.specularFactor`],
  ],
  [
    '4 numbers',
    numbers(4),
    ['nodes.*.rotation', 'materials.*.pbrMetallicRoughness.baseColorFactor', `${SPECULAR_GLOSSINESS}.diffuseFactor`],
  ],
  ['16 numbers', numbers(16), ['nodes.*.matrix']],
];

/** The first place along these steps whose value does not hold, as in `['nodes', '3', 'mesh']`. */
function faultAt(
  value: unknown,
  steps: string[][],
  holds: (value: unknown) => boolean,
  depth = 0,
): string[] | undefined {
  if (value === undefined) return undefined;
  if (depth === steps.length) return holds(value) ? undefined : [];
  if (typeof value !== 'object' || value === null) return undefined;
  for (const key of steps[depth][0] === '*' ? Object.keys(value) : steps[depth]) {
    const rest = faultAt((value as Record<string, unknown>)[key], steps, holds, depth + 1);
    if (rest) return [key, ...rest];
  }
  return undefined;
}

export function checkStructure(json: GLTF.IGLTF, file: string): void {
  const lengthOf = (list: string): number => (json[list as keyof typeof LINKS] as unknown[])?.length ?? 0;
  const parts = Object.keys(LINKS).reduce((sum, list) => sum + lengthOf(list), 0);
  checkLimit('gltfParts', parts || 0, file);
  const links = Object.entries(LINKS).map(([list, paths]): (typeof SHAPES)[number] => [
    `one of its ${list}`,
    (index) => isWhole(index) && index < lengthOf(list),
    paths,
  ]);
  for (const [what, holds, paths] of [...SHAPES, ...links]) {
    for (const path of paths) {
      const steps = path.split('.').map((step) => step.split('|'));
      const place = faultAt(json, steps, holds)?.join('.');
      if (place) throw damaged(file, `${place.slice(0, 200)} is not ${what}`);
    }
  }

  checkLimit('pieces', json.nodes?.length ?? 0, file);
  const tops = json.scenes?.[json.scene ?? 0]?.nodes ?? [];
  const linked = new Set<number>();
  for (const node of [...tops, ...(json.nodes ?? []).flatMap(({ children = [] }) => children)]) {
    if (linked.has(node)) throw damaged(file, `node ${node} is linked twice, so the nodes do not form a tree`);
    linked.add(node);
  }
}

/** That each accessor lies within its data, and that all together are within the limit. */
export function checkData({ json, resources }: JSONDocument, file: string): void {
  const { accessors = [], bufferViews = [], buffers = [], images = [] } = json;
  bufferViews.forEach(({ buffer, byteOffset = 0, byteLength }, index) => {
    const fits = byteOffset + byteLength <= resources[buffers[buffer]?.uri || GLB_BUFFER]?.length;
    if (!fits) throw damaged(file, `buffer view ${index} runs past the end of its buffer`);
  });

  let byteCount = images.reduce((sum, { bufferView = -1 }) => sum + (bufferViews[bufferView]?.byteLength ?? 0), 0);
  accessors.forEach((accessor, index) => {
    const { sparse } = accessor;
    const ofSparse = sparse && [
      { ...sparse.indices, type: 'SCALAR' as const, count: sparse.count },
      { ...accessor, byteOffset: 0, ...sparse.values, count: sparse.count },
    ];
    for (const { type, componentType, count, bufferView, byteOffset = 0 } of [accessor, ...(ofSparse ?? [])]) {
      const isKnown =
        Object.values(Accessor.Type).includes(type) && [5120, 5121, 5122, 5123, 5125, 5126].includes(componentType);
      if (!isKnown || !isWhole(count)) throw damaged(file, `accessor ${index} has no count, or an unknown type`);
      const size = Accessor.getElementSize(type) * Accessor.getComponentSize(componentType);
      byteCount += size * count;
      if (bufferView === undefined) continue;
      const { byteLength, byteStride = size } = bufferViews[bufferView];
      if (byteStride < size || byteOffset + (count - 1) * byteStride + size > byteLength) {
        throw damaged(file, `accessor ${index} runs past the end of its data`);
      }
    }
  });
  checkLimit('gltfBytes', byteCount, file);
}
