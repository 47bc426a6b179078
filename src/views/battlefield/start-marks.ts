// The marks on a map's preview: a numbered disc for each start position, and a diamond for each metal deposit.

import { storeOf } from '../../assets/store.js';
import type { Battlefield } from '../../assets/subject.js';
import { isSkirmish, MOST_PLAYERS, type StartPosition, skirmishStarts } from '../../formats/ota.js';
import type { Point } from '../../formats/picture.js';
import { tdfInteger } from '../../formats/tdf.js';
import { CELL_SIDE } from '../../formats/tnt.js';
import type { Ground } from '../../game/battlefield/ground.js';
import { type Fit, layOver, toPreview } from '../preview.js';
import type { Population } from './populate.js';

/** In world pixels. */
export interface MapMarks {
  starts: readonly StartPosition[];
  deposits: readonly { x: number; z: number }[];
}

/** The skirmish schema for the most players, if the map has one. */
export function skirmishSchemaOf({ map }: Battlefield): number | undefined {
  const players = (map?.ota.schemas ?? []).map((schema) => (isSkirmish(schema) ? skirmishStarts(schema).length : -1));
  const most = players.reduce((a, b) => Math.max(a, b), 0);
  return most > 0 ? players.indexOf(most) : undefined;
}

/** A feature's metal lies in the ground, for an extractor, if nothing can destroy the feature. */
export function marksOf(subject: Battlefield, { schema, features }: Population): MapMarks {
  const definitions = storeOf(subject).catalogs.feature;
  const deposits = features.flatMap(({ type, i, j }) => {
    const definition = type.indestructible && definitions.definitionOf(type.name);
    if (!definition || tdfInteger(definition, 'metal') <= 0) return [];
    return { x: (i + type.footprintX / 2) * CELL_SIDE, z: (j + type.footprintZ / 2) * CELL_SIDE };
  });
  // Of two starts with one number, the game takes the first.
  const starts = (schema?.starts ?? []).filter(
    ({ number }, at, all) => all.findIndex((each) => each.number === number) === at,
  );
  return {
    starts: schema && isSkirmish(schema) ? starts.filter(({ number }) => number <= MOST_PLAYERS) : starts,
    deposits,
  };
}

type Color = readonly [red: number, green: number, blue: number];
const BLACK: Color = [0, 0, 0];
const WHITE: Color = [255, 255, 255];
const METAL: Color = [90, 230, 255];

/** Each digit is 5 rows of 3 dots, with a row in each octal digit. */
const DIGITS = [0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71122, 0o75757, 0o75717];

export function drawMarks(pixels: Uint8Array, fit: Fit, { starts, deposits }: MapMarks, ground: Ground): void {
  const { width, height } = fit.canvas.box;
  const { target } = fit;
  const dot = Math.max(1, Math.round(Math.max(target.width, target.height) / 256));
  const radius = 5.5 * dot + 1;
  const lay = (x: number, y: number, color: Color, opacity: number): void => {
    if (opacity <= 0 || x < 0 || y < 0 || x >= width || y >= height) return;
    layOver(pixels, (y * width + x) * 4, ...color, Math.min(opacity, 1));
  };
  // A mark at the edge moves inward, so that it can still be read.
  const inside = (at: number, side: number): number => Math.round(Math.max(radius, Math.min(at, side - radius)));

  function pointOf({ x, z }: { x: number; z: number }): Point | undefined {
    const point = toPreview(fit, { x, y: z - (Math.max(ground.at(x, z), 0) >> 1) });
    const [across, down] = [point.x - target.left, point.y - target.top];
    // One at the very top of a map shows above its first row, by half its height.
    const rise = (128 * target.height) / fit.source.height;
    return across < 0 || across > target.width || down < -rise || down > target.height + rise ? undefined : point;
  }

  for (const point of deposits.flatMap((deposit) => pointOf(deposit) ?? [])) {
    const [middleX, middleY, reach] = [Math.floor(point.x), Math.floor(point.y), dot + 2];
    for (let y = -reach; y <= reach; y++) {
      for (let x = Math.abs(y) - reach; x <= reach - Math.abs(y); x++)
        lay(middleX + x, middleY + y, Math.abs(x) + Math.abs(y) === reach ? BLACK : METAL, 1);
    }
  }

  for (const start of starts) {
    const { number } = start;
    const point = pointOf(start);
    if (!point) continue;
    const text = String(number);
    const [textWidth, textHeight] = [(text.length * 4 - 1) * dot, 5 * dot];
    const left = inside(point.x, width) - (textWidth >> 1);
    const top = inside(point.y, height) - (textHeight >> 1);
    const [middleX, middleY] = [left + textWidth / 2, top + textHeight / 2];

    for (let y = Math.floor(middleY - radius); y <= middleY + radius; y++) {
      for (let x = Math.floor(middleX - radius); x <= middleX + radius; x++) {
        const depth = radius - Math.hypot(x + 0.5 - middleX, y + 0.5 - middleY);
        lay(x, y, BLACK, depth);
        lay(x, y, WHITE, depth - (dot + 1) / 2);
      }
    }
    for (let y = 0; y < textHeight; y++) {
      for (let x = 0; x < textWidth; x++) {
        const [column, row] = [Math.floor(x / dot), Math.floor(y / dot)];
        const bit = column % 4 < 3 && (DIGITS[Number(text[column >> 2])] >> (14 - row * 3 - (column % 4))) & 1;
        if (bit) lay(left + x, top + y, BLACK, 1);
      }
    }
  }
}
