// A glTF material as the colours that it shows under even, white light.

import type { Document, Material as GltfMaterial, Texture, TextureInfo } from '@gltf-transform/core';
import type { EmissiveStrength, PBRSpecularGlossiness, Transform } from '@gltf-transform/extensions';
import { someOf } from '../../diagnostics/words.js';
import { ZERO } from '../../model/pose.js';
import { lengthOf, scaled } from '../../model/vector.js';
import type { Uv } from '../conventions.js';
import type { Image, ImageUse, Material, Notice, Wrap } from '../scene.js';
import { vectorOf } from '../vectors.js';

/** From a mesh's coordinates to an image's. */
export interface Mapping {
  attribute: string;
  apply(uv: Uv): Uv;
}

export interface MappedMaterial {
  material: Material;
  /** For its `texture` and its `glowTexture`. */
  mapping?: Mapping;
  glowMapping?: Mapping;
}

const WRAPS: Partial<Record<number, Wrap>> = { 33071: 'clamp', 33648: 'mirror' };
const DEFAULT: Material = { name: '#default', color: [1, 1, 1], glow: ZERO, doubleSided: false };

export class MaterialReader {
  private readonly made = new Map<GltfMaterial | null, MappedMaterial>([[null, { material: DEFAULT }]]);
  private readonly images = new Map<Texture, Image>();
  private readonly numbers: Map<GltfMaterial | Texture, number>;
  private readonly withLightingMaps: string[] = [];
  private readonly withSpecularColor: string[] = [];

  constructor(
    document: Document,
    private readonly imageAt: (index: number) => Image,
  ) {
    const lists = [document.getRoot().listMaterials(), document.getRoot().listTextures()];
    this.numbers = new Map(lists.flatMap((list) => list.map((each, at) => [each, at] as const)));
  }

  read(source: GltfMaterial | null): MappedMaterial {
    const made = this.made.get(source) ?? this.convert(source as GltfMaterial);
    this.made.set(source, made);
    return made;
  }

  /** Of the materials that were read. */
  notices(): Notice[] {
    const all: [names: string[], Notice[0], what: string][] = [
      [this.withLightingMaps, 'change', 'normal, occlusion and roughness maps'],
      [this.withSpecularColor, 'loss', 'specular colours'],
    ];
    return all.flatMap(([names, kind, what]): Notice[] =>
      names.length > 0 ? [[kind, `the ${what} of the materials ${someOf(names)} were left out.`]] : [],
    );
  }

  private convert(source: GltfMaterial): MappedMaterial {
    const name = source.getName().slice(0, 1024) || `#${this.numbers.get(source)}`;
    const isLit = !source.getExtension('KHR_materials_unlit');
    const older = source.getExtension<PBRSpecularGlossiness>('KHR_materials_pbrSpecularGlossiness');
    const factor = older?.getDiffuseFactor() ?? source.getBaseColorFactor();
    const color = vectorOf(factor);
    const base = older
      ? this.use(older.getDiffuseTexture(), older.getDiffuseTextureInfo())
      : this.use(source.getBaseColorTexture(), source.getBaseColorTextureInfo());
    const strength = source.getExtension<EmissiveStrength>('KHR_materials_emissive_strength')?.getEmissiveStrength();
    const glow = isLit ? scaled(source.getEmissiveFactor(), strength ?? 1) : ZERO;
    const glowing =
      lengthOf(glow) > 0 ? this.use(source.getEmissiveTexture(), source.getEmissiveTextureInfo()) : undefined;

    if (isLit && (source.getNormalTexture() || source.getOcclusionTexture() || source.getMetallicRoughnessTexture())) {
      this.withLightingMaps.push(name);
    }
    // In that workflow, a metal has its colour there.
    if (older && (older.getSpecularGlossinessTexture() || lengthOf(older.getSpecularFactor()) > lengthOf(color))) {
      this.withSpecularColor.push(name);
    }

    const mode = source.getAlphaMode();
    const common = {
      name,
      alpha: mode === 'BLEND' || mode === 'MASK' ? factor[3] : undefined,
      cutoff: mode === 'MASK' ? source.getAlphaCutoff() : undefined,
      doubleSided: source.getDoubleSided(),
    };
    // Blender writes an Emission shader so. As an ordinary image, it may prove to be a texture of the game.
    if (glowing && lengthOf(color) === 0 && common.alpha === undefined) {
      return { material: { ...common, color: glow, texture: glowing.use, glow: ZERO }, mapping: glowing.mapping };
    }
    return {
      material: { ...common, color, texture: base?.use, glow, glowTexture: glowing?.use },
      mapping: base?.mapping,
      glowMapping: glowing?.mapping,
    };
  }

  private use(texture: Texture | null, info: TextureInfo | null): { use: ImageUse; mapping: Mapping } | undefined {
    if (!texture || !info) return undefined;
    const image = this.images.get(texture) ?? this.imageAt(this.numbers.get(texture) as number);
    this.images.set(texture, image);
    const change = info.getExtension<Transform>('KHR_texture_transform');
    const [offset, scale] = [change?.getOffset() ?? [0, 0], change?.getScale() ?? [1, 1]];
    const [cos, sin] = [Math.cos, Math.sin].map((of) => of(change?.getRotation() ?? 0));
    return {
      use: { image, wrap: [info.getWrapS(), info.getWrapT()].map((mode) => WRAPS[mode] ?? 'repeat') },
      mapping: {
        attribute: `TEXCOORD_${change?.getTexCoord() ?? info.getTexCoord()}`,
        apply: ([u, v]) => [
          offset[0] + cos * u * scale[0] + sin * v * scale[1],
          offset[1] - sin * u * scale[0] + cos * v * scale[1],
        ],
      },
    };
  }
}
