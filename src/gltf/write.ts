// The container of a .glb or .gltf. glTF-Transform can write one too, but building its graph took a third of an export.

import { toBase64 } from '@exodus/bytes/base64.js';
import type { GLTF } from '@gltf-transform/core';
import { concatBytes } from '../formats/bytes.js';

const WIDTHS = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4 };
const [UNSIGNED_INT, FLOAT] = [5125, 5126] as const;
const TARGETS = { vertices: 34962, indices: 34963, keys: undefined };
const [GLB_MAGIC, JSON_CHUNK, BINARY_CHUNK] = [0x46546c67, 0x4e4f534a, 0x004e4942];

/** Collects the numbers and images that a file's JSON refers to. */
export class GltfData {
  private readonly accessors: GLTF.IAccessor[] = [];
  private readonly bufferViews: GLTF.IBufferView[] = [];
  private readonly images: { name: string; png: Uint8Array }[] = [];
  private readonly parts: Uint8Array[] = [];
  private byteLength = 0;

  /** Gives its number. glTF wants the bounds of positions and of times. */
  accessor(type: keyof typeof WIDTHS, values: readonly number[], use: keyof typeof TARGETS, isBounded = false): number {
    const array = use === 'indices' ? new Uint32Array(values) : new Float32Array(values);
    const width = WIDTHS[type];
    const accessor: GLTF.IAccessor = {
      type,
      componentType: use === 'indices' ? UNSIGNED_INT : FLOAT,
      count: array.length / width,
      bufferView: this.view(new Uint8Array(array.buffer), TARGETS[use]),
    };
    if (isBounded) {
      const [min, max] = [Array(width).fill(Infinity), Array(width).fill(-Infinity)];
      array.forEach((value, at) => {
        min[at % width] = Math.min(min[at % width], value);
        max[at % width] = Math.max(max[at % width], value);
      });
      Object.assign(accessor, { min, max });
    }
    return this.accessors.push(accessor) - 1;
  }

  image(name: string, png: Uint8Array): number {
    return this.images.push({ name, png }) - 1;
  }

  /** A `gltf` has everything embedded too. */
  write(json: GLTF.IGLTF, format: 'glb' | 'gltf'): Uint8Array {
    const dataUri = (type: string, bytes: Uint8Array): string => `data:${type};base64,${toBase64(bytes)}`;
    const images = this.images.map(({ name, png }) => ({
      name,
      mimeType: 'image/png',
      ...(format === 'glb' ? { bufferView: this.view(png) } : { uri: dataUri('image/png', png) }),
    }));
    const { accessors, bufferViews, byteLength } = this;
    const binary = concatBytes(this.parts);
    const buffers = [{ byteLength, uri: format === 'glb' ? undefined : dataUri('application/octet-stream', binary) }];
    // No list may be empty.
    const entries = Object.entries({ ...json, images, accessors, bufferViews, buffers });
    const whole = Object.fromEntries(entries.filter(([, value]) => !Array.isArray(value) || value.length > 0));
    if (format === 'gltf') return new TextEncoder().encode(`${JSON.stringify(whole, null, 2)}\n`);

    const text = new TextEncoder().encode(JSON.stringify(whole));
    const spaces = new Uint8Array(-text.length & 3).fill(0x20);
    const textLength = text.length + spaces.length;
    return concatBytes([
      words(GLB_MAGIC, 2, 28 + textLength + byteLength, textLength, JSON_CHUNK),
      text,
      spaces,
      words(byteLength, BINARY_CHUNK),
      binary,
    ]);
  }

  private view(bytes: Uint8Array, target?: number): number {
    const byteOffset = this.byteLength;
    const padding = -bytes.length & 3;
    this.parts.push(bytes);
    if (padding > 0) this.parts.push(new Uint8Array(padding));
    this.byteLength += bytes.length + padding;
    return this.bufferViews.push({ buffer: 0, byteOffset, byteLength: bytes.length, target }) - 1;
  }
}

const words = (...values: number[]): Uint8Array => new Uint8Array(Uint32Array.from(values).buffer);
