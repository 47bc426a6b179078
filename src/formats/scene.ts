// The scene file: one table of keys, from which its checks and its JSON Schema both come.

import type { Node } from 'jsonc-parser';
import { usageError } from '../diagnostics/error.js';
import { checkLimit, LIMITS } from '../diagnostics/limits.js';
import { didYouMean } from '../diagnostics/suggestions.js';
import { JsonFile } from './json.js';
import type { PoseFile } from './pose-file.js';
import {
  ACTIONS,
  angle,
  choice,
  flag,
  integer,
  type OptionType,
  pieceGlobs,
  pose,
  real,
  text,
  tuple,
} from './value-types.js';

/** A map or a plain, with units and features on it. Angles are degrees, or the game's units as in `'0x8000'`. */
export interface Scene {
  $schema?: string;
  map?: string;
  /** In place of `map`: a flat plain with no edge. `color` is a palette index. */
  ground?: { color?: number; height?: number; sea?: number };
  /** `[x, y, width, height]`, in the map's pixels. */
  rect?: readonly number[];
  schema?: number;
  mission?: boolean;
  tick?: number;
  units?: readonly SceneUnit[];
  features?: readonly SceneFeature[];
}

/** Positions are in world pixels. What is not given follows from the ground. */
interface Placed {
  name: string;
  y?: number;
  heading?: number | string;
  pitch?: number | string;
  bank?: number | string;
}

interface SceneUnit extends Placed {
  x: number;
  z: number;
  team?: number;
  selected?: boolean;
  /** A percentage, which also shows the bar. */
  health?: number;
  flying?: boolean;
  action?: string;
  built?: number;
  product?: string;
  cloaked?: boolean;
  /** A pose, or the path of a pose file from the scene's folder. */
  pose?: PoseFile | string;
  hide?: string | readonly string[];
  show?: string | readonly string[];
}

/** It has either `cell`, the top left one of its footprint, or `x` and `z`, as a wreck does. */
interface SceneFeature extends Placed {
  cell?: readonly number[];
  x?: number;
  z?: number;
}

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
function position(most: number): OptionType<number> {
  const type = real(-most, most);
  const rounded = (value: number | undefined): number | undefined => value && Math.round(value * 0x10000) / 0x10000;
  return { ...type, read: (value) => rounded(type.read(value)) };
}

const key = <T>(type: OptionType<T>, help: string) => ({ type, help });

type KeyTable = Record<string, { type: OptionType<unknown>; help: string }>;
type Values<Table extends KeyTable> = { [Key in keyof Table]?: ReturnType<Table[Key]['type']['read']> };

const PLACE_KEYS = {
  x: key(position(REACH), 'World pixels from the left.'),
  z: key(position(REACH), 'World pixels from the top. It shows half its height further up.'),
  y: key(position(LIMITS.extent.most), 'Its height, in place of the one that the ground gives it.'),
  pitch: key(angle, 'Positive dips the nose.'),
  bank: key(angle, 'Positive lifts its right side.'),
};

const UNIT_KEYS = {
  name: key(text, 'The UnitName.'),
  ...PLACE_KEYS,
  heading: key(angle, 'Degrees, or game units as "0x8000". 180, the default, faces the viewer.'),
  team: key(integer(0, 9), 'The player colour (default 0).'),
  selected: key(flag, 'Shows the selection box.'),
  health: key(real(0, 100), 'A percentage. It shows the health bar.'),
  flying: key(flag, 'At its cruising height, and activated.'),
  action: key(choice(ACTIONS), "What it has been doing for the scene's ticks."),
  built: key(real(0, 100), 'Percent built. With a product, it applies to the product.'),
  product: key(text, 'A unit on this factory\'s pad, which "action": "build" opens.'),
  cloaked: key(flag, 'Cloaked, as its owner sees it.'),
  pose: key(pose, "A pose, or the path of a pose file from this file's folder. It is laid over the script's."),
  hide: key(pieceGlobs, 'Pieces to hide.'),
  show: key(pieceGlobs, 'Pieces to show.'),
} satisfies Record<keyof SceneUnit, unknown>;

const FEATURE_KEYS = {
  name: key(text, 'The name of its section.'),
  cell: key(
    tuple<[number, number]>(`[column, row], each ${cell.expects}`, cell, cell),
    'The top left cell of its footprint, in place of x and z.',
  ),
  ...PLACE_KEYS,
  heading: key(angle, 'Degrees, or game units as "0x8000". 0, the default, faces up the screen.'),
} satisfies Record<keyof SceneFeature, unknown>;

const GROUND_KEYS = {
  color: key(byte, 'A palette index (default 88).'),
  height: key(byte, 'The height of the plain (default 0).'),
  sea: key(byte, 'The sea level (default 0).'),
};

const SCENE_KEYS = {
  $schema: key(text, 'Where an editor finds this schema.'),
  map: key(text, 'The name of a map in maps/, without its extension.'),
  rect: key(rect, 'The part to draw: x, y, width and height, in pixels.'),
  schema: key(schemaNumber, "Which of the OTA's schemas (default 0)."),
  mission: key(flag, "Whether the mission's units are drawn (default true)."),
  tick: key(integer(0, LIMITS.ticks.most), 'The time, at 30 ticks a second (default 150).'),
};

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

/** @internal */
export type CheckedUnit = Values<typeof UNIT_KEYS> & { name: string; x: number; z: number; place: Place };
/** @internal */
export type CheckedFeature = Values<typeof FEATURE_KEYS> & { name: string; place: Place };

/**
 * A scene with its angles in the game's units.
 * @internal
 */
export interface CheckedScene extends Values<typeof SCENE_KEYS> {
  file: string;
  ground?: Required<NonNullable<Scene['ground']>>;
  units: CheckedUnit[];
  features: CheckedFeature[];
  /** An error at the line of a top-level key. */
  errorAt?(key: string, problem: string): Error;
}

/** @internal */
export const readScene = (bytes: Uint8Array, file: string): CheckedScene => sceneIn(new JsonFile(bytes, file));

/**
 * A scene that a program made goes through the same checks as a file.
 * @internal
 */
export function checkScene(scene: Scene): CheckedScene {
  if (typeof scene !== 'object' || scene === null) {
    throw usageError("A scene must be an object, such as { map: 'coast', units: [] }.");
  }
  return sceneIn(new JsonFile(new TextEncoder().encode(jsonOf(scene)), 'scene', false));
}

function jsonOf(scene: Scene): string {
  try {
    return JSON.stringify(scene);
  } catch (error) {
    throw usageError(`A scene must hold only what JSON can: ${(error as Error).message}`);
  }
}

function sceneIn(json: JsonFile): CheckedScene {
  const nodes = new Map(json.entries(json.root, 'a scene').map(({ key, node }) => [key, node]));
  const values = readKeys(json, json.root, '', SCENE_KEYS, ['ground', 'units', 'features']);
  const ground = nodes.get('ground');
  if (ground && values.map) throw json.error(ground, '"ground" takes the place of "map". Keep one of them.');
  if (!ground && !values.map) throw json.error(json.root, 'a scene needs "map", or "ground": {} for a flat plain.');
  const units = itemsOf(json, nodes.get('units'), 'units');
  checkLimit('sceneUnits', units.length, json.file);
  return {
    ...values,
    file: json.file,
    ground: ground && { color: 88, height: 0, sea: 0, ...readKeys(json, ground, 'ground', GROUND_KEYS) },
    units: units.map((node, at) => readUnit(json, node, `units[${at}]`)),
    features: itemsOf(json, nodes.get('features'), 'features').map((node, at) =>
      readFeature(json, node, `features[${at}]`),
    ),
    errorAt: (name, problem) => json.error(nodes.get(name) ?? json.root, problem),
  };
}

function itemsOf(json: JsonFile, list: Node | undefined, path: string): Node[] {
  if (list && list.type !== 'array') throw json.wrongValue(list, path, 'a list in [ ]');
  return list?.children ?? [];
}

function readUnit(json: JsonFile, node: Node, path: string): CheckedUnit {
  const unit = readKeys(json, node, path, UNIT_KEYS);
  const { name, x, z } = unit;
  if (name === undefined) throw json.error(node, `${path} needs "name".`);
  if (x === undefined || z === undefined) throw json.error(node, `${path} needs "${x === undefined ? 'x' : 'z'}".`);
  return { ...unit, name, x, z, place: { path, line: () => json.lineOf(node) } };
}

function readFeature(json: JsonFile, node: Node, path: string): CheckedFeature {
  const feature = readKeys(json, node, path, FEATURE_KEYS);
  const { name, x, z } = feature;
  if (name === undefined) throw json.error(node, `${path} needs "name".`);
  if (feature.cell ? x !== undefined || z !== undefined : x === undefined || z === undefined) {
    throw json.error(node, `${path} needs either "cell", or both "x" and "z".`);
  }
  return { ...feature, name, place: { path, line: () => json.lineOf(node) } };
}

/** Reads the keys of a table, and refuses any other but those that the caller reads itself. */
function readKeys<Table extends KeyTable>(
  json: JsonFile,
  object: Node,
  path: string,
  table: Table,
  others: string[] = [],
): Values<Table> {
  const values: Record<string, unknown> = {};
  for (const { key: name, keyNode, node } of json.entries(object, path || 'a scene')) {
    if (Object.hasOwn(table, name)) {
      values[name] = json.read(node, path ? `${path}.${name}` : name, table[name].type);
    } else if (!others.includes(name)) {
      const known = [...Object.keys(table), ...others];
      const advice = didYouMean(name, known) || ` The keys are ${known.join(', ')}.`;
      throw json.error(keyNode, `unknown key "${name}"${path && ` in ${path}`}.${advice}`);
    }
  }
  return values as Values<Table>;
}

/** The text of scene.schema.json. */
export function sceneSchema(): string {
  const objectOf = (table: KeyTable, more: object = {}): object => {
    const described = Object.entries(table).map(([name, { type, help }]) => [
      name,
      { description: help, ...type.schema },
    ]);
    return { type: 'object', properties: { ...Object.fromEntries(described), ...more }, additionalProperties: false };
  };
  const needs = (...required: string[]): object => ({ required });
  const feature = {
    ...objectOf(FEATURE_KEYS),
    ...needs('name'),
    oneOf: [needs('cell'), needs('x', 'z')],
    dependencies: { x: ['z'], z: ['x'] },
  };
  const schema = {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'A scene for ta-raster',
    ...objectOf(SCENE_KEYS, {
      ground: { description: 'In place of a map: a flat plain with no edge.', ...objectOf(GROUND_KEYS) },
      units: {
        description: "They come after the mission's.",
        type: 'array',
        maxItems: LIMITS.sceneUnits.most,
        items: { ...objectOf(UNIT_KEYS), ...needs('name', 'x', 'z') },
      },
      features: { description: "They are placed after the map's.", type: 'array', items: feature },
    }),
    oneOf: [needs('map'), needs('ground')],
  };
  return `${JSON.stringify(schema, null, 2)}\n`;
}
