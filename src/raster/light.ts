import { TRANSPARENT } from '../model/colors.js';
import type { Image } from './image.js';

/** The value in a light plane that leaves a colour as it is. */
export const FULL_LIGHT = 128;

let response: Uint8Array | undefined;

/** `table[light * 256 + channel]` is the lit channel. It bends toward white, so a bright texture keeps its detail. */
export function lightTable(): Uint8Array {
  response ??= new Uint8Array(256 * 256).map((_, at) => {
    const gain = (at >> 8) / FULL_LIGHT;
    const channel = at & 255;
    return Math.round((channel * gain) / (1 + Math.max(0, gain - 1) * (channel / 255)));
  });
  return response;
}

/** Places to look, to either side of a pixel, as shares of the reach: a spiral, so that no two shade the same band. */
const PROBES = [
  [0.22, 0],
  [-0.24, 0.22],
  [0.04, -0.44],
  [0.34, 0.44],
  [-0.66, -0.12],
  [0.65, -0.42],
  [-0.23, 0.86],
  [-0.46, -0.89],
];
const DARKEST = 0.5;

/**
 * Dims creases, and what lies just behind a nearer part, so that parts of one colour stand apart. On a plane, however
 * steep, the keys to either side of a pixel average to its own. `reach` is in pixels and `depth` is the same in keys.
 */
export function dimCreases(
  { width, height, colors, keys }: Image,
  lights: Uint8Array,
  reach: number,
  depth: number,
): void {
  const across = Int32Array.from(PROBES, ([x]) => Math.round(x * reach));
  const down = Int32Array.from(PROBES, ([, y]) => Math.round(y * reach));
  for (let y = 0, at = 0; y < height; y++) {
    const roomDown = Math.min(y, height - 1 - y);
    for (let x = 0; x < width; x++, at++) {
      if (colors[at] === TRANSPARENT) continue;
      const roomAcross = Math.min(x, width - 1 - x);
      let sunk = 0;
      for (let probe = 0; probe < PROBES.length; probe++) {
        if (Math.abs(across[probe]) > roomAcross || Math.abs(down[probe]) > roomDown) continue;
        const offset = down[probe] * width + across[probe];
        if (colors[at + offset] === TRANSPARENT || colors[at - offset] === TRANSPARENT) continue;
        const rise = keys[at + offset] + keys[at - offset] - 2 * keys[at];
        if (rise > 0) sunk += Math.min(rise, depth);
      }
      lights[at] *= 1 - ((1 - DARKEST) * sunk) / (PROBES.length * depth);
    }
  }
}
