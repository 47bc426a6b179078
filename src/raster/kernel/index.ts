// The kernel, in AssemblyScript. `Kernel` in ../memory.ts is the same list, as TypeScript sees it.

export { layGlows, layUnit, readCanvas } from './finish';
export { measure, pose, project, projectDirect, projectDoubled, projectSlanted, shadePart } from './geometry';
export { blit, clear, copyInto, eraseUnder, filterDown, isClear, merge, recolor, silhouette, tint } from './images';
export { shade, shadeFloor, shelterFloor } from './lighting';
export { findPeaks, indexPatches, scoreTemplate, takeTemplate } from './matching';
export { drawFaces, outlineFaces } from './scan';
export { findRipples, paintColumn } from './scenery/paint';
export { rasterize } from './triangles';
export { downsample } from './true-color';

/** All memory from here on is the caller's. */
export function firstFreeByte(): usize {
  return __heap_base;
}
