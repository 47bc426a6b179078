// What the game draws to mark a unit: its selection box and its health bar.

import type { Point } from '../../formats/picture.js';
import type { Colors } from '../../model/colors.js';
import { interfaceColor } from '../../model/colors.js';
import type { Mesh } from '../../model/mesh.js';
import { turnPoint } from '../../model/pose.js';
import type { Box } from '../../raster/box.js';
import { COVERAGE_KEYS, createImage, type Image, plot } from '../../raster/image.js';
import type { Stance } from './ground.js';

const MARK_COLORS = { black: [0, 0, 0], green: [85, 255, 85], yellow: [255, 255, 85], red: [255, 85, 85] };

export type MarkColors = Record<keyof typeof MARK_COLORS, number>;

const known = new WeakMap<Colors, MarkColors>();

export function markColors(colors: Colors): MarkColors {
  const found = known.get(colors) ?? findMarkColors(colors);
  known.set(colors, found);
  return found;
}

function findMarkColors(colors: Colors): MarkColors {
  const nearest = (name: keyof MarkColors): number => interfaceColor(colors, MARK_COLORS[name]);
  return { black: nearest('black'), green: nearest('green'), yellow: nearest('yellow'), red: nearest('red') };
}

/** The map pixels of the corners of a selection box, which lies around the foot of the root piece alone. */
export function selectionCorners({ pieces: [root], vertices }: Mesh, stance: Stance): Point[] {
  const [least, most] = [
    [0, 0, 0],
    [0, 0, 0],
  ];
  for (let at = 0; root.vertexCount >= 3 && at < root.vertexCount * 3; at++) {
    const value = (vertices[at] + root.offset[at % 3]) | 0;
    least[at % 3] = Math.min(least[at % 3], value);
    most[at % 3] = Math.max(most[at % 3], value);
  }
  return [
    [least[0], least[2]],
    [most[0], least[2]],
    [most[0], most[2]],
    [least[0], most[2]],
  ].map(([across, along]) => {
    const [x, y, z] = turnPoint([across, least[1], along], [stance.pitch, stance.heading, stance.bank]);
    const height = Math.floor(stance.y + y / 0x10000);
    return { x: Math.floor(stance.x + x / 0x10000), y: Math.floor(stance.z - z / 0x10000) - (height >> 1) };
  });
}

export const barBox = ({ x, y }: Point): Box => ({ left: x - 17, top: y + 8, width: 35, height: 5 });

/** Inside a `scope`. Even the last hit point shows a pixel. */
export function drawBar(box: Box, health: number, maxDamage: number, colors: MarkColors): Image {
  const image = createImage(box, COVERAGE_KEYS);
  const third = Math.trunc(maxDamage / 3);
  const color = health > 2 * third ? colors.green : health > third ? colors.yellow : colors.red;
  const last = 1 + Math.trunc((health * 32) / maxDamage);
  for (let y = 0; y < box.height; y++) {
    for (let x = 0; x < box.width; x++) {
      const isFilled = y > 0 && y < box.height - 1 && x > 0 && x <= last;
      plot(image, box.left + x, box.top + y, isFilled ? color : colors.black);
    }
  }
  return image;
}
