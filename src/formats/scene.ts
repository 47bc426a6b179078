// The scene file: one table of keys, from which its checks, its types and its JSON Schema all come.

import type * as v from 'valibot';
import { fileError, usageError } from '../diagnostics/error.js';
import { checkLimit, LIMITS } from '../diagnostics/limits.js';
import { faultIn, type Path, pathText } from './fault.js';
import { JsonFile } from './json.js';
import { pose } from './pose-file.js';
import {
  ACTIONS,
  angle,
  array,
  choice,
  converted,
  defaulted,
  flag,
  integer,
  isObject,
  type OptionType,
  object,
  optional,
  pieceGlobs,
  real,
  required,
  text,
  tuple,
  withRule,
} from './value-types.js';

export type Rect = [x: number, y: number, width: number, height: number];

const REACH = LIMITS.viewSide.most;
const offset = integer(-REACH, REACH);
const length = integer(1, REACH);
const cell = integer(-LIMITS.mapSide.most, LIMITS.mapSide.most);
const byte = integer(0, 255);

export const rect = tuple<Rect>(
  `[X, Y, W, H] in whole pixels, with X and Y from ${-REACH} to ${REACH}, and W and H from 1 to ${REACH}`,
  offset,
  offset,
  length,
  length,
);

export const schemaNumber = integer(0, 255);

/** Rounded to the game's 16.16. */
const position = (most: number): OptionType<number, number> =>
  converted(real(-most, most), (value) => Math.round(value * 0x10000) / 0x10000);

const across = position(REACH);
const X = 'World pixels from the left.';
const Z = 'World pixels from the top. It shows half its height further up.';

const STANCE_KEYS = {
  y: optional(position(LIMITS.extent.most), 'Its height, in place of the one that the ground gives it.'),
  pitch: optional(angle, 'Positive dips the nose.'),
  bank: optional(angle, 'Positive lifts its right side.'),
};

const UNIT = object({
  name: required(text, 'The UnitName.'),
  x: required(across, X),
  z: required(across, Z),
  ...STANCE_KEYS,
  heading: optional(angle, 'Degrees, or game units as "0x8000". 180, the default, faces the viewer.'),
  team: optional(integer(0, 9), 'The player colour (default 0).'),
  selected: optional(flag, 'Shows the selection box.'),
  health: optional(real(0, 100), 'A percentage. It shows the health bar.'),
  flying: optional(flag, 'At its cruising height, and activated.'),
  action: optional(choice(ACTIONS), "What it has been doing for the scene's ticks."),
  built: optional(real(0, 100), 'Percent built. With a product, it applies to the product.'),
  product: optional(text, 'A unit on this factory\'s pad, which "action": "build" opens.'),
  cloaked: optional(flag, 'Cloaked, as its owner sees it.'),
  pose: optional(pose, "A pose, or the path of a pose file from this file's folder. It is laid over the script's."),
  hide: optional(pieceGlobs, 'Pieces to hide.'),
  show: optional(pieceGlobs, 'Pieces to show.'),
});

const columnAndRow = tuple<[number, number]>(`[column, row], each ${cell.expects}`, cell, cell);

const FEATURE = withRule(
  object({
    name: required(text, 'The name of its section.'),
    cell: optional(columnAndRow, 'The top left cell of its footprint, in place of x and z.'),
    x: optional(across, X),
    z: optional(across, Z),
    ...STANCE_KEYS,
    heading: optional(angle, 'Degrees, or game units as "0x8000". 0, the default, faces up the screen.'),
  }),
  'needs either "cell", or both "x" and "z".',
  ({ cell, x, z }) => (cell ? x === undefined && z === undefined : x !== undefined && z !== undefined),
  { oneOf: [{ required: ['cell'] }, { required: ['x', 'z'] }], dependencies: { x: ['z'], z: ['x'] } },
);

const GROUND = object({
  color: defaulted(byte, 88, 'A palette index.'),
  height: defaulted(byte, 0, 'The height of the plain.'),
  sea: defaulted(byte, 0, 'The sea level.'),
});

export const SCENE = withRule(
  object({
    $schema: optional(text, 'Where an editor finds this schema.'),
    map: optional(text, 'The name of a map in maps/, without its extension.'),
    ground: optional(GROUND, 'In place of a map: a flat plain with no edge.'),
    rect: optional(rect, 'The part to draw: x, y, width and height, in pixels.'),
    schema: optional(schemaNumber, "Which of the OTA's schemas (default 0)."),
    mission: optional(flag, "Whether the mission's units are drawn (default true)."),
    tick: optional(integer(0, LIMITS.ticks.most), 'The time, at 30 ticks a second (default 150).'),
    units: optional(array(UNIT), "They come after the mission's."),
    features: optional(array(FEATURE), "They are placed after the map's."),
  }),
  'needs "map", or "ground": {} for a flat plain, but not both.',
  ({ map, ground }) => (map === undefined) !== (ground === undefined),
  { oneOf: [{ required: ['map'] }, { required: ['ground'] }] },
);

/**
 * A map or a plain, with units and features on it, as in a scene file. Positions are in world pixels. Angles are
 * degrees, or the game's units as in `'0x8000'`.
 */
export type Scene = v.InferInput<typeof SCENE>;

/** Where an entry was written, for messages: as in `units[2]`, and its line. */
export interface Place {
  path: string;
  line(): number | undefined;
}

/** As in `battle.json, line 7: units[2]`. */
export function placeText(file: string, place: Place | undefined): string {
  const line = place?.line();
  return `${file}${line === undefined ? '' : `, line ${line}`}${place ? `: ${place.path}` : ''}`;
}

/** An entry of one of a scene's lists. */
type Placed<Type extends OptionType<unknown>> = v.InferOutput<Type> & { place: Place };

/** @internal */
export type CheckedUnit = Placed<typeof UNIT>;
/** @internal */
export type CheckedFeature = Placed<typeof FEATURE>;

/**
 * A scene with its angles in the game's units.
 * @internal
 */
export interface CheckedScene extends v.InferOutput<typeof SCENE> {
  file: string;
  units: CheckedUnit[];
  features: CheckedFeature[];
  /** An error at the line of a top-level key. */
  errorAt?(key: string, problem: string): Error;
}

/** @internal */
export function readScene(bytes: Uint8Array, file: string): CheckedScene {
  const json = new JsonFile(bytes, file);
  checkCount(json.value, file);
  return withPlaces(json.read(SCENE, 'a scene'), file, json);
}

/**
 * A scene that a program made goes through the same checks as a file.
 * @internal
 */
export function checkScene(scene: Scene): CheckedScene {
  if (!isObject(scene)) throw usageError("A scene must be an object, such as { map: 'coast', units: [] }.");
  checkCount(scene, 'scene');
  const checked = SCENE.read(scene);
  if (!checked) throw fileError('usage', 'scene', faultIn(SCENE, scene, 'a scene').problem);
  return withPlaces(checked, 'scene');
}

function checkCount(scene: unknown, file: string): void {
  if (isObject(scene) && Array.isArray(scene.units)) checkLimit('sceneUnits', scene.units.length, file);
}

function withPlaces(scene: v.InferOutput<typeof SCENE>, file: string, json?: JsonFile): CheckedScene {
  const placeAt = (path: Path): Place => ({ path: pathText(path), line: () => json?.lineOf(path) });
  const placed = <Entry>(key: string, entries: Entry[] = []): (Entry & { place: Place })[] =>
    entries.map((entry, at) => ({ ...entry, place: placeAt([key, at]) }));
  return {
    ...scene,
    file,
    units: placed('units', scene.units),
    features: placed('features', scene.features),
    errorAt: (key, problem) => json?.error([key], problem) ?? fileError('usage', file, problem),
  };
}
