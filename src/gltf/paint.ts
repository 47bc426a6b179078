// What an imported face is filled with: a palette colour, a texture of the game, or a new one baked from its image.

import { platform } from '#platform';
import type { AssetStore } from '../assets/store.js';
import { checkLimit } from '../diagnostics/limits.js';
import { isJpeg, readPicture } from '../formats/any-picture.js';
import { sameBytes } from '../formats/bytes.js';
import { rgbaOf } from '../formats/picture.js';
import { type ColorFinder, nearestColorFinder } from '../formats/quantize.js';
import { TRANSPARENT } from '../model/colors.js';
import { groupBy } from '../model/group-by.js';
import { MISSING_TEXTURE_COLOR } from '../model/mesh.js';
import type { Texture, TextureFrame } from '../model/texture.js';
import { difference, lengthOf, scaled, sum } from '../model/vector.js';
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
import type { Corner, Image, ImageUse, Material, Wrap } from './scene.js';
import { coverage, hasImage } from './scene.js';
import { vectorOf } from './vectors.js';

interface Pixels {
  width: number;
  height: number;
  /** Four bytes a pixel: R, G, B, A. */
  data: Uint8Array;
  isLossy: boolean;
}

export type Baked = Omit<TextureFrame, 'ticks'>;

export interface Painted {
  corners: Corner[];
  paint: Paint;
}

const LINEAR = Float64Array.from({ length: 256 }, (_, byte) => toLinear(byte));
const WHITE = [1, 1, 1, 1];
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
  private readonly images = new Map<Image, Pixels>();
  private readonly gameTextures = new Map<Material, { name: string; texture: Texture } | undefined>();
  private readonly bakes = new Map<Material, Map<string, string | undefined>>();
  private namesBySize: Map<string, string[]> | undefined;
  private pixelCount = 0;
  private texelCount = 0;

  constructor(
    private readonly game: AssetStore,
    private readonly names: { file: string; model: string },
  ) {
    this.palette = game.colors.palette;
    this.nearest = nearestColorFinder(this.palette, (index) => index !== TRANSPARENT);
  }

  /** Whether the engine can texture a face of so many corners. */
  private takesTexture(count: number): boolean {
    return count === 4 || this.game.engine !== 'ta';
  }

  /**
   * The corners may come back in another order, or with one repeated. A face that needs baking has three or four.
   * Undefined for a face that is wholly cut out.
   */
  paint(polygon: Polygon): Painted | undefined {
    const { corners, material } = polygon;
    const covered = corners.map(({ color = WHITE }) => coverage(material, color[3]));
    const isHole = roleOf(material.name)?.paint.color === TRANSPARENT;
    if (!isHole && covered.every((part) => part === 0)) return undefined;
    if (!isHole && covered.some((part) => part < 1)) this.madeOpaque.add(material.name);
    const kept = this.keepTexture(polygon);
    if (kept) return kept;
    if (!hasImage(material)) return { corners, paint: this.flat(polygon) };
    const named = withoutNumber(material.name);
    if ((this.textureNamed(named)?.kind ?? 'static') !== 'static') this.frozen.add(named);
    const quad = corners.length === 3 ? withRepeatedCorner(corners) : corners;
    const texture = this.bake(quad, material);
    return texture === undefined ? undefined : { corners: quad, paint: texturePaint(texture) };
  }

  /** Undefined unless the face shows the whole of a texture that the layers have. */
  keepTexture({ corners, material, restored }: Polygon): Painted | undefined {
    const isTinted = corners.some(({ color }) => color && !isNear(color, WHITE));
    if (!this.takesTexture(corners.length) || isTinted || material.glowTexture) return undefined;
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
    const tint = scaled(corners.map(({ color = WHITE }) => vectorOf(color)).reduce(sum), 1 / corners.length);
    const [red, green, blue] = shade(material, tint, WHITE, WHITE);
    const role = roleOf(material.name);
    const at = (role?.kind === 'missing' ? MISSING_TEXTURE_COLOR : (role?.paint.color ?? 0)) * 4;
    const isUnchanged = [red, green, blue].every((value, channel) => Math.abs(value - this.palette[at + channel]) <= 1);
    const isHole = role?.kind === 'color' && role.paint.color === TRANSPARENT;
    const keeps = isHole
      ? coverage(material) === 0
      : isUnchanged && (role?.kind === 'color' || role?.kind === 'missing');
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
        if (texture?.frames.some((frame) => this.shows(pixels, frame, material))) return { name, texture };
      }
      return undefined;
    };
    const labels = [material.name, image.name].flatMap((name) => [
      name,
      withoutNumber(name),
      name.replace(/\.\w+$/, ''),
    ]);
    const isPlain = isNear(material.color, WHITE) && lengthOf(material.glow) === 0;
    const found = isPlain ? (find(labels) ?? find(this.candidatesFor(pixels))) : undefined;
    this.gameTextures.set(material, found);
    return found;
  }

  /** Few new images have only the palette's colours, and the others need no search through all of the game's textures. */
  private candidatesFor({ width, height, data, isLossy }: Pixels): string[] {
    for (let at = 0; at < data.length; at += 4) {
      const nearest = this.nearest(data[at], data[at + 1], data[at + 2]);
      const fits = data[at + 3] === 0 || this.isColor(data, at, nearest) || this.isColor(data, at, TRANSPARENT);
      if (isLossy || !fits) return [];
    }
    this.namesBySize ??= groupBy(this.game.textures.names(), (name) => {
      const frame = this.textureNamed(name)?.frames[0];
      return frame && `${frame.width} ${frame.height}`;
    });
    return this.namesBySize.get(`${width} ${height}`) ?? [];
  }

  private isColor(data: Uint8Array, at: number, index: number): boolean {
    const { palette } = this;
    const gap = (channel: number): number => Math.abs(data[at + channel] - palette[index * 4 + channel]);
    return gap(0) <= 1 && gap(1) <= 1 && gap(2) <= 1;
  }

  private shows({ width, height, data, isLossy }: Pixels, frame: TextureFrame, material: Material): boolean {
    if (width !== frame.width || height !== frame.height) return false;
    const { palette } = this;
    let error = 0;
    for (let at = 0; at < width * height; at++) {
      const entry = frame.pixels[at] * 4;
      if (palette[entry + 3] === 0 && data[at * 4 + 3] === 0) continue;
      if (coverage(material, data[at * 4 + 3] / 255) < coverage(material)) return false;
      if (this.isColor(data, at * 4, frame.pixels[at])) continue;
      if (!isLossy) return false;
      const [red, green, blue] = [0, 1, 2].map((channel) => data[at * 4 + channel] - palette[entry + channel]);
      // JPEG keeps brightness far better than hue.
      error += Math.abs(0.299 * red + 0.587 * green + 0.114 * blue);
    }
    return error <= JPEG_SLACK * width * height;
  }

  private pixelsOf(image: Image): Pixels {
    const known = this.images.get(image);
    if (known) return known;
    // glTF leaves an image as it is stored, whatever its camera says.
    const picture = readPicture(image.bytes, `${this.names.file}: image ${image.name}`, { upright: false });
    const { width, height } = picture;
    this.pixelCount += width * height;
    checkLimit('gltfPixels', this.pixelCount, this.names.file);
    const pixels = { width, height, data: rgbaOf(picture), isLossy: isJpeg(image.bytes) };
    this.images.set(image, pixels);
    return pixels;
  }

  /** Gives the name of a texture that holds what this quad shows, unless it shows nothing. */
  private bake(quad: readonly Corner[], material: Material): string | undefined {
    const layerOf = (use: ImageUse | undefined, uvs: Uv[]): Layer | undefined =>
      use && { pixels: this.pixelsOf(use.image), wrap: use.wrap, uvs };
    const base = layerOf(
      material.texture,
      quad.map(({ uv }) => uv),
    );
    const glow = layerOf(
      material.glowTexture,
      quad.map(({ uv, glowUv = uv }) => glowUv),
    );
    const layers = [base, glow].filter((layer) => layer !== undefined);
    const across = resolutionOf(quad, layers, [0, 1, 3, 2]);
    const down = resolutionOf(quad, layers, [0, 3, 1, 2]);
    if (across.texels + 1 === MISREAD_WIDTH) across.texels++;
    const key = `${across.texels} ${down.texels} ${quad.map(({ uv, glowUv, color }) => `${uv} ${glowUv} ${color}`)}`;
    const bakes = this.bakes.get(material) ?? new Map<string, string | undefined>();
    this.bakes.set(material, bakes);
    if (!bakes.has(key)) {
      const texture = this.sample(quad, material, { base, glow }, [across, down]);
      bakes.set(key, texture && this.share(texture));
    }
    return bakes.get(key);
  }

  private sample(
    quad: readonly Corner[],
    material: Material,
    { base, glow }: { base?: Layer; glow?: Layer },
    [across, down]: Resolution[],
  ): Baked | undefined {
    // The game all but never shows a texture's last column and row, so those repeat the ones before.
    const [width, height] = [across.texels + 1, down.texels + 1];
    this.texelCount += width * height;
    checkLimit('bakedTexels', this.texelCount, this.names.file);
    const texels = new Uint8Array(width * height);
    const tints = WHITE.map((_, channel) => quad.map(({ color = WHITE }) => color[channel]));
    const colorOf = ({ weight, lit, glowing }: Mean, s: number, t: number): number => {
      const tint = tints.map((each) => between(each, s, t));
      return this.nearest(
        ...shade(material, tint, scaled(vectorOf(lit), 1 / weight), scaled(vectorOf(glowing), 1 / weight)),
      );
    };

    // What is cut out has any colour, often black. So it counts for nothing, and takes the mean of what is not.
    const whole = emptyMean();
    const cutOut: number[] = [];
    for (let y = 0; y < down.texels; y++) {
      for (let x = 0; x < across.texels; x++) {
        const own = emptyMean();
        for (let sample = 0; sample < across.samples * down.samples; sample++) {
          const s = (x + ((sample % across.samples) + 0.5) / across.samples) / across.texels;
          const t = (y + (Math.floor(sample / across.samples) + 0.5) / down.samples) / down.texels;
          const [lit, glowing] = [texelOf(base, s, t), texelOf(glow, s, t)];
          const weight = coverage(material, (lit[3] / 255) * between(tints[3], s, t));
          if (weight < 1) this.madeOpaque.add(material.name);
          addTo(own, lit, glowing, weight);
          addTo(whole, lit, glowing, weight);
        }
        if (own.weight > 0) texels[y * width + x] = colorOf(own, (x + 0.5) / across.texels, (y + 0.5) / down.texels);
        else cutOut.push(y * width + x);
      }
    }
    if (whole.weight === 0) return undefined;
    const filler = colorOf(whole, 0.5, 0.5);
    for (const at of cutOut) texels[at] = filler;
    for (let end = width - 1; end < texels.length; end += width) texels[end] = texels[end - 1];
    texels.copyWithin((height - 1) * width, (height - 2) * width);

    const isPlain = texels.every((texel) => texel === texels[0]);
    return isPlain ? { width: 2, height: 2, pixels: texels.slice(0, 4) } : { width, height, pixels: texels };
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

const isNear = (a: readonly number[], b: readonly number[]): boolean =>
  lengthOf(difference(vectorOf(a), vectorOf(b))) < 0.01;

/** A material's colour in bytes, from the linear colours of the vertices and of its two images. */
function shade(
  { color, glow }: Material,
  tint: readonly number[],
  lit: readonly number[],
  glowing: readonly number[],
): [number, number, number] {
  const channel = (at: number): number => toByte(color[at] * tint[at] * lit[at] + glow[at] * glowing[at]);
  return [channel(0), channel(1), channel(2)];
}

/** An image on a quad. */
interface Layer {
  pixels: Pixels;
  wrap: Wrap[];
  uvs: Uv[];
}

const WHITE_TEXEL = [255, 255, 255, 255];

/** The four bytes at a point of the quad. */
function texelOf(layer: Layer | undefined, s: number, t: number): number[] {
  if (!layer) return WHITE_TEXEL;
  const {
    pixels: { width, height, data },
    wrap,
    uvs: [a, b, c, d],
  } = layer;
  const column = texelAt(between([a[0], b[0], c[0], d[0]], s, t), width, wrap[0]);
  const at = (texelAt(between([a[1], b[1], c[1], d[1]], s, t), height, wrap[1]) * width + column) * 4;
  return [data[at], data[at + 1], data[at + 2], data[at + 3]];
}

/** Weighted sums of the linear colours of a material's two images. */
interface Mean {
  weight: number;
  lit: number[];
  glowing: number[];
}

const emptyMean = (): Mean => ({ weight: 0, lit: [0, 0, 0], glowing: [0, 0, 0] });

function addTo(mean: Mean, lit: number[], glowing: number[], weight: number): void {
  mean.weight += weight;
  for (let channel = 0; channel < 3; channel++) {
    mean.lit[channel] += LINEAR[lit[channel]] * weight;
    mean.glowing[channel] += LINEAR[glowing[channel]] * weight;
  }
}

/** The texture is squeezed to a point at the repeated corner, which shows least opposite the shortest side. */
function withRepeatedCorner(corners: readonly Corner[]): Corner[] {
  const sides = corners.map(({ position }, at) => lengthOf(difference(position, corners[(at + 1) % 3].position)));
  const start = sides.indexOf(Math.min(...sides));
  return [0, 1, 2, 2].map((step) => corners[(start + step) % 3]);
}

interface Resolution {
  texels: number;
  /** For each texel. */
  samples: number;
}

/** Along the sides from a to b and from c to d: no more texels than an image has, nor than an anti-aliased structure can show. */
function resolutionOf(quad: readonly Corner[], layers: Layer[], [a, b, c, d]: number[]): Resolution {
  const spans = layers.flatMap(({ pixels: { width, height }, uvs }) =>
    [
      [a, b],
      [c, d],
    ].map(([from, to]) => Math.hypot((uvs[to][0] - uvs[from][0]) * width, (uvs[to][1] - uvs[from][1]) * height)),
  );
  const inImage = Math.max(1, Math.round(Math.max(...spans)));
  const side = (from: number, to: number): number => lengthOf(difference(quad[from].position, quad[to].position));
  const onScreen = Math.max(side(a, b), side(c, d)) / 65536;
  // In steps, so that faces of about one size can share a texture.
  const needed = Math.max(4, 2 ** Math.ceil(Math.log2(Math.max(onScreen, Math.min(2 * onScreen, 64))) - 0.01));
  const texels = Math.min(inImage, needed, MOST_TEXELS);
  return { texels, samples: Math.min(Math.ceil(inImage / texels), MOST_SAMPLES) };
}

/** Blends the values at a quad's corners. */
function between(values: readonly number[], s: number, t: number): number {
  const top = values[0] + (values[1] - values[0]) * s;
  return top + (values[3] + (values[2] - values[3]) * s - top) * t;
}

function texelAt(coordinate: number, size: number, wrap: Wrap): number {
  const at = Math.floor(coordinate * size);
  if (wrap === 'clamp') return Math.min(Math.max(at, 0), size - 1);
  const period = wrap === 'mirror' ? 2 * size : size;
  const inPeriod = ((at % period) + period) % period;
  return inPeriod < size ? inPeriod : period - 1 - inPeriod;
}
