import { TaRasterError } from './error.js';
import { option } from './option-names.js';
import { grouped } from './words.js';

const MIB = 1024 * 1024;

/** Each is far past anything in a released mod, and keeps a damaged file from exhausting time or memory. */
export const LIMITS = {
  modelBytes: { most: 16 * MIB, of: 'bytes in a model' },
  pieces: { most: 4096, of: 'pieces in a model' },
  pieceDepth: { most: 256, of: 'levels of pieces' },
  vertices: { most: 262_144, of: 'vertices in a model' },
  primitives: { most: 262_144, of: 'primitives in a model' },
  faceCorners: { most: 1024, of: 'corners in a face' },
  modelCorners: { most: 4 * MIB, of: 'face corners in a model' },
  extent: { most: 4096, of: 'pixels across a model' },
  nameLength: { most: 255, of: 'characters in a name' },
  textureSide: { most: 4096, of: 'pixels on a side of a texture' },
  textureFileBytes: { most: 64 * MIB, of: 'bytes in a texture file' },
  textureFrames: { most: 1024, of: 'frames in a texture' },
  texturePixels: { most: 64 * MIB, of: 'unpacked pixels in a texture file' },
  textBytes: { most: 32 * MIB, of: 'bytes in a text file' },
  textSections: { most: 1_000_000, of: 'sections in a text file' },
  configDepth: { most: 64, of: 'levels of brackets in a config file' },
  scriptBytes: { most: 16 * MIB, of: 'bytes in a script' },
  scriptNames: { most: 8192, of: 'functions and pieces in a script' },
  scriptStatics: { most: 65_536, of: 'static variables in a script' },
  archiveBytes: { most: 4096 * MIB, of: 'bytes in an archive' },
  archiveEntries: { most: 1_000_000, of: 'entries in an archive' },
  archiveBadEntries: { most: 65_536, of: 'damaged entries in an archive' },
  archiveDirectoryBytes: { most: 128 * MIB, of: "bytes in an archive's directory" },
  archivePath: { most: 512, of: 'characters in a path in an archive' },
  archiveSharedBytes: { most: 256 * MIB, of: "bytes in an archive's files that repeat another file's data" },
  unpackedBytes: { most: 256 * MIB, of: 'bytes in a file unpacked from an archive' },
  mapBytes: { most: 256 * MIB, of: 'bytes in a map' },
  mapSide: { most: 4096, of: 'cells on a side of a map' },
  mapFeatures: { most: 1_000_000, of: 'features on a map' },
  featureCells: { most: 64 * MIB, of: "cells in the footprints of all a map's features" },
  sceneUnits: { most: 65_536, of: 'units in a scene or mission' },
  pageSide: { most: 2048, of: "pixels on a side of a menu's page" },
  pageButtons: { most: 256, of: "buttons on a menu's page" },
  viewSide: { most: 65_536, of: 'pixels on a side of a view of a map' },
  gltfBytes: { most: 256 * MIB, of: 'bytes in a glTF file, with the files that it refers to' },
  gltfFiles: { most: 8192, of: 'files that a glTF file refers to' },
  gltfParts: { most: 262_144, of: 'meshes, materials, accessors and other parts in a glTF file' },
  gltfTriangles: { most: 131_072, of: 'triangles in a glTF scene' },
  gltfPixels: { most: 64 * MIB, of: 'pixels in the images of a glTF scene' },
  bakedTexels: { most: 4 * MIB, of: 'texels in the new textures of an imported model' },
  bakedTextures: { most: 32_767, of: 'textures in the GAF of an imported model' },
  pictureSide: { most: 16_384, of: 'pixels on a side of a picture' },
  picturePixels: { most: 64 * MIB, of: 'pixels in a picture, or in all frames that are held at once' },
  animationPixels: { most: 2048 * MIB, of: "pixels in all frames of an animation's file" },
  jpegPixels: { most: 16 * MIB, of: 'pixels in a JPEG' },
  sampleSide: { most: 8192, of: 'samples on a side of a thumbnail (its size times its samples)' },
  showcaseSide: { most: 2048, of: 'pixels on a side of a showcase picture' },
  lineup: { most: 64, of: 'subjects side by side in one picture' },
  overdraw: {
    most: 2048 * MIB,
    of: 'pixels painted in one pass over a model, counting each time that one is painted over',
  },
  drawingBytes: { most: 1920 * MIB, of: 'bytes of images and textures in one drawing' },
  tracedPixels: { most: 4 * MIB, of: 'pixels in a picture that is explained' },
  posedVertices: { most: 16 * MIB, of: 'vertices and pieces in all frames of an animation' },
  frames: { most: 4096, of: 'frames, counting each direction' },
  ticks: { most: 108_000, of: 'ticks (an hour of game time)' },
  scriptEvents: { most: 1_000_000, of: 'effects that one script starts' },
  sceneEffects: { most: 65_536, of: "entries in each of a scene's lists of effects" },
  sceneLines: { most: MIB, of: 'projectiles and segments of lightning in a frame' },
  pathPoints: { most: 4096, of: 'points in a path' },
  battleTicks: { most: 4 * MIB, of: 'ticks in a battle, counted for each unit, fire or emitter that takes part' },
  effectSteps: { most: 128 * MIB, of: 'steps of particles, shots and debris in a battle' },
  loopTicks: { most: 1800, of: 'ticks in the cycle of a loop, and before it starts' },
  exploredSide: { most: 4096, of: "pixels on a side of the explorer's picture" },
  exploredSamples: { most: 2048, of: "samples on a side of the explorer's thumbnail (its size times its samples)" },
  exploredTicks: { most: 18_000, of: 'ticks in the explorer (ten minutes of game time)' },
} as const;

export type Limit = keyof typeof LIMITS;

/** Refuses an amount past a limit, and names the limit. `options` are the look options that set the amount. */
export function checkLimit(limit: Limit, amount: number, file?: string, options?: readonly string[]): void {
  const { most, of } = LIMITS[limit];
  if (amount <= most) return;
  const problem = `${grouped(amount)} is past the limit of ${grouped(most)} ${of}.${adviceToLower(options)}`;
  throw new TaRasterError('limit', file === undefined ? problem : `${file}: ${problem}`, { file, limit, options });
}

/** A sentence to append; empty without options. */
export const adviceToLower = (options: readonly string[] = []): string =>
  options.length === 0 ? '' : ` Lower ${options.map((key) => option(key)).join(' or ')}.`;

export function checkPictureSize(width: number, height: number, file?: string): void {
  checkLimit('pictureSide', Math.max(width, height), file);
  checkLimit('picturePixels', width * height, file);
}
