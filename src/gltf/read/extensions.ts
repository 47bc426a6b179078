// What becomes of each extension: it is honoured, or left out with a notice, or the file is refused if it needs it.

import type { GLTF } from '@gltf-transform/core';
import {
  EXTMeshGPUInstancing,
  KHRMaterialsEmissiveStrength,
  KHRMaterialsPBRSpecularGlossiness,
  KHRMaterialsUnlit,
  KHRMeshQuantization,
  KHRNodeVisibility,
  KHRTextureTransform,
} from '@gltf-transform/extensions';
import { fileError } from '../../diagnostics/error.js';
import { someOf } from '../../diagnostics/words.js';
import type { Notice } from '../scene.js';

export const HONOURED = [
  EXTMeshGPUInstancing,
  KHRMaterialsEmissiveStrength,
  KHRMaterialsPBRSpecularGlossiness,
  KHRMaterialsUnlit,
  KHRMeshQuantization,
  KHRNodeVisibility,
  KHRTextureTransform,
];

const materials = (...names: string[]): string[] => names.map((name) => `KHR_materials_${name}`);

/** Those that a model can do without, even if the file requires them. */
const LEFT_OUT: { names: string[]; notice?: Notice }[] = [
  {
    names: materials('transmission', 'diffuse_transmission', 'volume', 'dispersion'),
    notice: ['loss', 'the game lets no light through a face, so its glass is now opaque'],
  },
  {
    names: materials('sheen', 'iridescence'),
    notice: ['loss', 'the colours that change with the angle of view were left out'],
  },
  {
    names: materials('anisotropy', 'clearcoat', 'ior', 'specular'),
    notice: ['change', 'the game has no highlights or reflections, so those were left out'],
  },
  { names: materials('variants'), notice: ['change', 'each face has its default material, and not its variants'] },
  { names: ['KHR_interactivity'], notice: ['change', 'its behaviour was left out'] },
  { names: ['EXT_lights_image_based', 'EXT_lights_ies'], notice: ['change', 'its lighting was left out'] },
  { names: ['MSFT_lod'], notice: ['change', 'all levels of detail but the highest were left out'] },
  // The notices of lights and animations come from the nodes.
  { names: ['KHR_lights_punctual', 'KHR_animation_pointer'] },
  // These have no bearing on how a model looks.
  { names: ['KHR_xmp', 'KHR_xmp_json_ld', 'KHR_node_hoverability', 'KHR_node_selectability', 'EXT_mesh_manifold'] },
];

/** Other encodings of data. Unless the file requires one, it has the same data in a plain form too. */
const ENCODINGS = /^(KHR|EXT|MSFT)_(draco_mesh_compression|meshopt_compression|texture_(basisu|webp|avif|dds))$/;

export function extensionNotices({ extensionsUsed, extensionsRequired }: GLTF.IGLTF, file: string): Notice[] {
  const [used, required] = [extensionsUsed, extensionsRequired].map((names) =>
    Array.isArray(names) ? names.filter((name) => typeof name === 'string').map((name) => name.slice(0, 100)) : [],
  );
  const known = [...HONOURED.map(({ EXTENSION_NAME }) => EXTENSION_NAME), ...LEFT_OUT.flatMap(({ names }) => names)];
  const needed = required.find((name) => !known.includes(name));
  if (needed !== undefined) {
    const advice = ENCODINGS.test(needed) ? 'without compression, and with PNG or JPEG images' : 'without that';
    throw fileError('unsupported', file, `it needs the extension ${needed}, which is not read. Export it ${advice}.`);
  }

  const all = [...new Set([...used, ...required])];
  const unknown: (typeof LEFT_OUT)[number] = {
    names: all.filter((name) => !known.includes(name) && !ENCODINGS.test(name)),
    notice: ['loss', 'it may look different, since some of its extensions are not read'],
  };
  return [...LEFT_OUT, unknown].flatMap(({ names, notice }): Notice[] => {
    const found = names.filter((name) => all.includes(name));
    return notice && found.length > 0 ? [[notice[0], `${notice[1]} (${someOf(found)}).`]] : [];
  });
}
