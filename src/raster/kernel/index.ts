// The kernel, in AssemblyScript. `Kernel` in ../memory.ts is the same list, as TypeScript sees it.

export { measure, pose, project, projectDirect, projectDoubled, projectSlanted, shadePart } from './geometry';
export { blit, clear, copyInto, eraseUnder, filterDown, isClear, merge, recolor, silhouette, tint } from './images';
export { drawFaces, outlineFaces } from './scan';
export { rasterize, shade, shadeFloor } from './showcase';
export { dimCreases, downsample } from './true-color';

/** All memory from here on is the caller's. */
export function firstFreeByte(): usize {
  return __heap_base;
}
