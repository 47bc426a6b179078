import type { Solid } from './geometry.js';
import { CHROME, EMBER, FLASH, IRON_TRIM, type Material, SOOT } from './materials.js';
import { tube } from './shapes.js';

/** A gun barrel with a muzzle brake, pointing forward from the origin. */
export const cannon = (radius: number, length: number): Solid =>
  tube(6, [0, radius, CHROME], [length - 6, radius, IRON_TRIM], [length - 5, radius + 1], [length, radius + 1, SOOT]);

export const muzzleFlash = (radius: number, tip: Material = EMBER): Solid =>
  tube(4, [0, 0, FLASH], [radius, radius], [radius * 2, radius * 0.8, tip], [radius * 5, 0]);
