// Packs a landscape as the record of kernel/scenery/paint.ts, and has it painted.

import { counting } from '../diagnostics/progress.js';
import { LANDS, type LandName, SETTINGS, type Setting } from '../model/traits.js';
import { clamp, radians, type Vector } from '../model/vector.js';
import { allocate, copyIn, copyOut, kernel, Packer, scope } from './memory.js';

export interface Landscape {
  setting: Setting;
  land: LandName;
  /** The colour that far land fades to, and how much of the sky has clouds. */
  haze: Vector;
  cloudiness: number;
  /** The sky overhead and at the horizon. */
  zenith: Vector;
  skyline: Vector;
  width: number;
  height: number;
  /** The row of the horizon, as a share of the height. */
  horizon: number;
  /** In degrees to the camera's right, and up. */
  sun: readonly [azimuth: number, elevation: number];
  /** In place of the land's own soil: an opaque picture to repeat. */
  ground: { width: number; height: number; rgba: Uint8Array } | undefined;
}

const LANDSCAPE_BYTES = 112;

/** Opaque RGBA. */
export function paintScenery(landscape: Landscape): Uint8Array {
  const { setting, land, width, height, sun, ground } = landscape;
  const [around, up] = [radians(sun[0]), radians(sun[1] * 0.8)];
  // The ground of a small picture has detail finer than its rows.
  const samples = height <= 200 ? 2 : 1;
  const clarity = clamp((height - 64) / 336);
  return scope(() => {
    const picture = allocate(width * height * 4);
    const record = new Packer(allocate(LANDSCAPE_BYTES));
    for (const color of [landscape.haze, landscape.zenith, landscape.skyline]) record.vector(...color);
    record.vector(
      Math.sin(around) * Math.cos(up),
      Math.sin(up),
      -Math.cos(around) * Math.cos(up),
      landscape.cloudiness,
    );
    record.word(SETTINGS.indexOf(setting)).word(LANDS.indexOf(land)).word(width).word(height).word(samples);
    record.float(landscape.horizon).float(clarity * clarity * (3 - 2 * clarity));
    record.word(ground ? copyIn(ground.rgba) : 0);
    record.word(ground?.width ?? 0).word(ground?.height ?? 0);
    record.word(allocate(height * samples * 16)).word(picture);
    for (const column of counting('columns', width)) kernel.paintColumn(record.start, column);
    return copyOut(picture, width * height * 4);
  });
}

/** For each pixel of a sea, the one whose reflection the waves throw there, in four bytes. */
export function findRipples(width: number, height: number, horizon: number): Uint8Array {
  return scope(() => {
    const ripples = allocate(width * height * 4);
    kernel.findRipples(width, height, horizon, ripples);
    return copyOut(ripples, width * height * 4);
  });
}
