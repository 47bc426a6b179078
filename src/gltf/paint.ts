// What an imported face is filled with: a palette colour, a texture of the game, or a new one baked from its image.

import { platform } from '#platform';
import type { AssetStore } from '../assets/store.js';
import { fileError } from '../diagnostics/error.js';
import { checkLimit } from '../diagnostics/limits.js';
import { sameBytes } from '../formats/bytes.js';
import { rgbaOf } from '../formats/picture.js';
import { readPng } from '../formats/png.js';
import { type ColorFinder, nearestColorFinder } from '../formats/quantize.js';
import { TRANSPARENT } from '../model/colors.js';
import { MISSING_TEXTURE_COLOR } from '../model/mesh.js';
import type { Texture, TextureFrame } from '../model/texture.js';
import type { Vector } from '../model/vector.js';
import {
  flatPaint,
  type Paint,
  roleOf,
  texturePaint,
  toByte,
  toLinear,
  type Uv,
  withoutNumber,
} from './conventions.js';
import { firstTextureCorner, type Polygon } from './faces.js';
import type { Corner, Image, Material, Wrap } from './read.js';
import { add, length, minus, times } from './vectors.js';

/** Four bytes a pixel: R, G, B, A. */
export interface Pixels {
  width: number;
  height: number;
  data: Uint8Array;
}

export type JpegReader = (bytes: Uint8Array, file: string) => Pixels;
export type Baked = Omit<TextureFrame, 'ticks'>;

export interface Painted {
  corners: Corner[];
  paint: Paint;
}

const LINEAR = Float64Array.from({ length: 256 }, (_, byte) => toLinear(byte));
const WHITE: Vector = [1, 1, 1];
/** The mean error in brightness up to which a JPEG still shows a texture of the game. */
const JPEG_SLACK = 8;
/** Without a key plane, the game misreads a texture of this width. */
const MISREAD_WIDTH = 128;
const MOST_TEXELS = 255;
const MOST_SAMPLES = 4;

/** A GAF's names have room for 31 characters. */
const bakedPrefix = (model: string): string => `${model.slice(0, 22)}_`;
export const isBakedFor = (model: string, texture: string): boolean =>
  texture.startsWith(bakedPrefix(model)) && /^[\da-f]{8}$/.test(texture.slice(bakedPrefix(model).length));

export class Painter {
  /** By name. A name comes from the texels, so equal textures are one, and keep their name from import to import. */
  readonly baked = new Map<string, Baked>();
  /** The names of the materials that are partly transparent. */
  readonly madeOpaque = new Set<string>();
  /** The team and animated textures that now show unmirrored, and those of which one frame was baked. */
  readonly unmirrored = new Set<string>();
  readonly frozen = new Set<string>();
  private readonly palette: Uint8Array;
  private readonly nearest: ColorFinder;
  private readonly images = new Map<Image, Pixels & { isLossy: boolean }>();
  private readonly gameTextures = new Map<Material, { name: string; texture: Texture } | undefined>();
  private readonly bakes = new Map<Material, Map<string, string>>();
  private pixelCount = 0;
  private texelCount = 0;

  constructor(
    private readonly game: AssetStore,
    private readonly names: { file: string; model: string },
    private readonly readJpeg: JpegReader,
  ) {
    this.palette = game.colors.palette;
    this.nearest = nearestColorFinder(this.palette, (index) => index !== TRANSPARENT);
  }

  /** Whether the engine can texture a face of so many corners. */
  private takesTexture(count: number): boolean {
    return count === 4 || this.game.engine !== 'ta';
  }

  /** The corners may come back in another order, or with one repeated. A face that needs baking has three or four. */
  paint(polygon: Polygon): Painted {
    const { corners, material } = polygon;
    if (material.alpha !== undefined && material.alpha < 1 && roleOf(material.name)?.paint.color !== TRANSPARENT) {
      this.madeOpaque.add(material.name);
    }
    const kept = this.keepTexture(polygon);
    if (kept) return kept;
    if (!material.texture) return { corners, paint: this.flat(polygon) };
    const named = withoutNumber(material.name);
    if ((this.textureNamed(named)?.kind ?? 'static') !== 'static') this.frozen.add(named);
    const quad = corners.length === 3 ? withRepeatedCorner(corners) : corners;
    return { corners: quad, paint: texturePaint(this.bake(quad, material, material.texture)) };
  }

  /** Undefined unless the face shows the whole of a texture that the layers have. */
  keepTexture({ corners, material, restored }: Polygon): Painted | undefined {
    const isTinted = corners.some(({ color }) => color && !isNear(color, WHITE));
    if (!this.takesTexture(corners.length) || isTinted) return undefined;
    if (!material.texture) {
      // A file that was saved without its images still has the names.
      const name = withoutNumber(material.name);
      const isNamed = restored && !roleOf(name) && isNear(material.color, WHITE) && this.textureNamed(name);
      return isNamed ? { corners, paint: texturePaint(name) } : undefined;
    }
    const uvs = corners.map(({ uv }) => uv);
    const first = firstTextureCorner(uvs);
    const mirroredFirst = firstTextureCorner(uvs.toReversed());
    const found =
      (first ?? mirroredFirst) === undefined ? undefined : this.gameTexture(material, material.texture.image);
    // The game cannot mirror a texture. A baked copy can, but would lose its team colours or its animation.
    if (!found || (first === undefined && found.texture.kind === 'static')) return undefined;
    if (first === undefined) this.unmirrored.add(found.name);
    const start = first ?? (2 * corners.length - 2 - (mirroredFirst ?? 0)) % corners.length;
    return { corners: [...corners.slice(start), ...corners.slice(0, start)], paint: texturePaint(found.name) };
  }

  /** A palette has some colours twice, so the index in a material's name counts for as long as its colour is that one. */
  private flat({ corners, material }: Polygon): Paint {
    const tint = times(corners.map(({ color = WHITE }) => color).reduce(add), 1 / corners.length);
    const [red, green, blue] = shade(material, tint, WHITE);
    const role = roleOf(material.name);
    const at = (role?.kind === 'missing' ? MISSING_TEXTURE_COLOR : (role?.paint.color ?? 0)) * 4;
    const isUnchanged = [red, green, blue].every((value, channel) => Math.abs(value - this.palette[at + channel]) <= 1);
    const isHole = role?.kind === 'color' && role.paint.color === TRANSPARENT;
    const keeps = isHole ? material.alpha === 0 : isUnchanged && (role?.kind === 'color' || role?.kind === 'missing');
    return role && keeps ? role.paint : flatPaint(this.nearest(red, green, blue));
  }

  private textureNamed(name: string): Texture | undefined {
    return this.game.textures.match(name, this.game.colors).texture;
  }

  /** Goes by the pixels, since a name may be lost, or stay on an image that was repainted. Names only say where to look first. */
  private gameTexture(material: Material, image: Image): { name: string; texture: Texture } | undefined {
    if (this.gameTextures.has(material)) return this.gameTextures.get(material);
    const pixels = this.pixelsOf(image);
    const find = (names: readonly string[]): { name: string; texture: Texture } | undefined => {
      for (const name of names) {
        const texture = /^[^\0\u0100-\uffff]+$/.test(name) ? this.textureNamed(name) : undefined;
        if (texture?.frames.some((frame) => this.shows(pixels, frame))) return { name, texture };
      }
      return undefined;
    };
    const labels = [material.name, image.name].flatMap((name) => [
      name,
      withoutNumber(name),
      name.replace(/\.\w+$/, ''),
    ]);
    const isPlain = isNear(material.color, WHITE) && length(material.glow) === 0;
    const found = isPlain ? (find(labels) ?? find(pixels.isLossy ? [] : this.game.textures.names())) : undefined;
    this.gameTextures.set(material, found);
    return found;
  }

  private shows({ width, height, data, isLossy }: Pixels & { isLossy: boolean }, frame: TextureFrame): boolean {
    if (width !== frame.width || height !== frame.height) return false;
    const { palette } = this;
    let error = 0;
    for (let at = 0; at < width * height; at++) {
      const entry = frame.pixels[at] * 4;
      if (palette[entry + 3] === 0 && data[at * 4 + 3] === 0) continue;
      const [red, green, blue] = [0, 1, 2].map((channel) => data[at * 4 + channel] - palette[entry + channel]);
      if (!isLossy && Math.max(Math.abs(red), Math.abs(green), Math.abs(blue)) > 1) return false;
      // JPEG keeps brightness far better than hue.
      error += Math.abs(0.299 * red + 0.587 * green + 0.114 * blue);
    }
    return error <= JPEG_SLACK * width * height;
  }

  private pixelsOf(image: Image): Pixels & { isLossy: boolean } {
    const known = this.images.get(image);
    if (known) return known;
    const bytes = image.read();
    const shown = `${this.names.file}: image ${image.name}`;
    const isLossy = bytes[0] === 0xff && bytes[1] === 0xd8;
    if (!isLossy && bytes[0] !== 0x89)
      throw fileError('unsupported', shown, 'it is not a PNG or JPEG. Save it as one of those.');
    const picture = isLossy ? undefined : readPng(bytes, shown);
    const { width, height, data } = picture ? { ...picture, data: rgbaOf(picture) } : this.readJpeg(bytes, shown);
    this.pixelCount += width * height;
    checkLimit('gltfPixels', this.pixelCount, this.names.file);
    const pixels = { width, height, data, isLossy };
    this.images.set(image, pixels);
    return pixels;
  }

  /** Gives the name of a texture that holds what this quad shows. */
  private bake(quad: readonly Corner[], material: Material, { image, wrap }: NonNullable<Material['texture']>): string {
    const pixels = this.pixelsOf(image);
    const [across, down] = [
      [0, 1, 3, 2],
      [0, 3, 1, 2],
    ].map((ends) =>
      resolutionOf(
        ends.map((at) => quad[at]),
        pixels,
      ),
    );
    if (across.texels + 1 === MISREAD_WIDTH) across.texels++;
    const key = `${across.texels} ${down.texels} ${quad.map(({ uv, color }) => `${uv} ${color}`)}`;
    const bakes = this.bakes.get(material) ?? new Map<string, string>();
    this.bakes.set(material, bakes);
    const known = bakes.get(key);
    if (known !== undefined) return known;

    // The game all but never shows a texture's last column and row, so those repeat the ones before.
    const [width, height] = [across.texels + 1, down.texels + 1];
    this.texelCount += width * height;
    checkLimit('bakedTexels', this.texelCount, this.names.file);
    const texels = new Uint8Array(width * height);
    const [us, vs] = [0, 1].map((axis) => quad.map(({ uv }) => uv[axis]));
    const tints = [0, 1, 2].map((channel) => quad.map(({ color = WHITE }) => color[channel]));
    const count = across.samples * down.samples;
    for (let y = 0; y < down.texels; y++) {
      for (let x = 0; x < across.texels; x++) {
        const sum = [0, 0, 0];
        for (let sample = 0; sample < count; sample++) {
          const s = (x + ((sample % across.samples) + 0.5) / across.samples) / across.texels;
          const t = (y + (Math.floor(sample / across.samples) + 0.5) / down.samples) / down.texels;
          const column = texelAt(between(us, s, t), pixels.width, wrap[0]);
          const at = (texelAt(between(vs, s, t), pixels.height, wrap[1]) * pixels.width + column) * 4;
          for (let channel = 0; channel < 3; channel++) sum[channel] += LINEAR[pixels.data[at + channel]] / count;
          if (material.alpha !== undefined && pixels.data[at + 3] < 255) this.madeOpaque.add(material.name);
        }
        const tint = tints.map((each) => between(each, (x + 0.5) / across.texels, (y + 0.5) / down.texels));
        texels[y * width + x] = this.nearest(...shade(material, tint, sum));
      }
      texels[y * width + width - 1] = texels[y * width + width - 2];
    }
    texels.copyWithin((height - 1) * width, (height - 2) * width);

    const isPlain = texels.every((texel) => texel === texels[0]);
    const name = this.share(
      isPlain ? { width: 2, height: 2, pixels: texels.slice(0, 4) } : { width, height, pixels: texels },
    );
    bakes.set(key, name);
    return name;
  }

  private share(texture: Baked): string {
    for (let hash = platform.crc32(texture.pixels) + texture.width; ; hash++) {
      const name = bakedPrefix(this.names.model) + (hash >>> 0).toString(16).padStart(8, '0');
      const holder = this.baked.get(name) ?? this.textureNamed(name)?.frames[0] ?? texture;
      if (holder.width !== texture.width || !sameBytes(holder.pixels, texture.pixels)) continue;
      this.baked.set(name, texture);
      return name;
    }
  }
}

const isNear = (a: Vector, b: Vector): boolean => length(minus(a, b)) < 0.01;

/** A material's colour in bytes, from the linear colours of the vertices and the image. */
function shade({ color, glow }: Material, tint: readonly number[], texel: readonly number[]): [number, number, number] {
  const channel = (at: number): number => toByte(color[at] * tint[at] * texel[at] + glow[at]);
  return [channel(0), channel(1), channel(2)];
}

/** The texture is squeezed to a point at the repeated corner, which shows least opposite the shortest side. */
function withRepeatedCorner(corners: readonly Corner[]): Corner[] {
  const sides = corners.map(({ position }, at) => length(minus(position, corners[(at + 1) % 3].position)));
  const start = sides.indexOf(Math.min(...sides));
  return [0, 1, 2, 2].map((step) => corners[(start + step) % 3]);
}

/** Along two opposite sides: no more texels than the image has there, nor than an anti-aliased structure can show. */
function resolutionOf([a, b, c, d]: Corner[], { width, height }: Pixels): { texels: number; samples: number } {
  const span = ([u, v]: Uv, [toU, toV]: Uv): number => Math.hypot((toU - u) * width, (toV - v) * height);
  const inImage = Math.max(1, Math.round(Math.max(span(a.uv, b.uv), span(c.uv, d.uv))));
  const onScreen = Math.max(length(minus(a.position, b.position)), length(minus(c.position, d.position))) / 65536;
  // In steps, so that faces of about one size can share a texture.
  const needed = Math.max(4, 2 ** Math.ceil(Math.log2(Math.max(onScreen, Math.min(2 * onScreen, 64))) - 0.01));
  const texels = Math.min(inImage, needed, MOST_TEXELS);
  return { texels, samples: Math.min(Math.ceil(inImage / texels), MOST_SAMPLES) };
}

/** Blends the values at a quad's corners. */
const between = (values: readonly number[], s: number, t: number): number =>
  (values[0] + (values[1] - values[0]) * s) * (1 - t) + (values[3] + (values[2] - values[3]) * s) * t;

function texelAt(coordinate: number, size: number, wrap: Wrap): number {
  const at = Math.floor(coordinate * size);
  if (wrap === 'clamp') return Math.min(Math.max(at, 0), size - 1);
  const period = wrap === 'mirror' ? 2 * size : size;
  const inPeriod = ((at % period) + period) % period;
  return inPeriod < size ? inPeriod : period - 1 - inPeriod;
}
