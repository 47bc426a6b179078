// The library without a disk. index.ts adds one.

import type { FileSystem } from './assets/folder.js';
import type { AssetOptions } from './assets/source.js';
import { AssetStore } from './assets/store.js';
import { usageError } from './diagnostics/error.js';
import { type Assets, assetsOf } from './library.js';

export { compare } from './analysis/compare/compare.js';
export type { Kind } from './assets/kinds.js';
export { TaRasterError } from './diagnostics/error.js';
export type { Finding } from './diagnostics/finding.js';
export { type Model, type Piece, type Primitive, parse3do } from './formats/3do.js';
export type { Picture } from './formats/picture.js';
export { encodePng } from './formats/png.js';
export type { PoseFile, PoseSlot } from './formats/pose-file.js';
export type { Scene } from './formats/scene.js';
export { type Assets, render, renderFrames, type Subject } from './library.js';
export type { FrameOptions, Look } from './look/look.js';
export type { Engine } from './model/engines.js';

function refuse(path: string, advice: string): never {
  throw usageError(`ta-raster/browser takes no paths, so it cannot read ${path}. ${advice}`);
}

const NO_DISK: FileSystem = {
  open: (path) => refuse(path, 'Give a source as a Map of paths to bytes, and a palette as a Uint8Array.'),
  peek: (path, role) => refuse(path, `Give ${role} itself: a picture as a Picture, a pose as an object.`),
  close() {},
};

/** Opens a game or mod folder that is held in memory, as a Map of paths to bytes. Its archives are mounted too. */
export function openAssets(source: ReadonlyMap<string, Uint8Array>, options: AssetOptions<never> = {}): Assets {
  return assetsOf(AssetStore.open(source, options, () => NO_DISK));
}
