// The scene file: one table of keys, from which its checks, its types and its JSON Schema all come.

import type * as v from 'valibot';
import { fileError, usageError } from '../diagnostics/error.js';
import { checkLimit, LIMITS } from '../diagnostics/limits.js';
import { counted } from '../diagnostics/words.js';
import { faultIn, type Path, pathText } from './fault.js';
import { JsonFile } from './json.js';
import { pose } from './pose-file.js';
import {
  ALL_ACTIONS,
  angle,
  array,
  choice,
  converted,
  defaulted,
  either,
  flag,
  integer,
  isObject,
  matching,
  type OptionType,
  object,
  optional,
  optionType,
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

const height = position(LIMITS.extent.most);
const tick = integer(0, LIMITS.ticks.most);
const team = integer(0, 9);
const point = tuple<[x: number, y: number, z: number]>('[x, y, z] in world pixels', across, height, across);
const waypoint = tuple<[x: number, z: number]>('[x, z] in world pixels', across, across);
const placeInList = (list: string): OptionType<number, number> =>
  optionType(`a place in "${list}", from 0`, integer(0, LIMITS.sceneUnits.most));

const STANCE_KEYS = {
  y: optional(height, 'Its height, in place of the one that the ground gives it.'),
  pitch: optional(angle, 'Positive dips the nose.'),
  bank: optional(angle, 'Positive lifts its right side.'),
};

const UNIT = object({
  name: required(text, 'The UnitName.'),
  x: required(across, X),
  z: required(across, Z),
  ...STANCE_KEYS,
  heading: optional(angle, 'Degrees, or game units as "0x8000". 180, the default, faces the viewer.'),
  team: optional(team, 'The player colour (default 0).'),
  selected: optional(flag, 'Shows the selection box.'),
  health: optional(real(0, 100), 'A percentage. It shows the health bar.'),
  flying: optional(flag, 'At its cruising height, and activated.'),
  action: optional(choice(ALL_ACTIONS), "What it has been doing for the scene's ticks."),
  start: optional(tick, 'The tick at which its action begins (default 0).'),
  target: optional(
    either(point, placeInList('units')),
    'What it aims at, fires at or builds: a point, or another unit.',
  ),
  weapon: optional(integer(1, 3), 'The one weapon that it fires (default: all that need no order).'),
  path: optional(array(waypoint), 'The points that it drives, sails or flies along, from tick 0 on.'),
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
    burning: optional(tick, 'The tick at which it caught fire.'),
    dying: optional(tick, 'The tick at which it was destroyed.'),
    reclaimed: optional(tick, 'The tick at which it was reclaimed.'),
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

const POSITION_KEYS = {
  x: required(across, X),
  y: optional(height, "Its height (default: the ground's)."),
  z: required(across, Z),
};

const TURN_KEYS = {
  heading: defaulted(angle, 0, '0 faces up the screen, and 90 to the left.'),
  pitch: defaulted(angle, 0, 'Positive dips the nose, but lifts that of a missile.'),
  bank: defaulted(angle, 0, 'Positive lifts its right side.'),
};

const PROJECTILE = object({
  weapon: required(text, "The name of its weapon's section."),
  ...POSITION_KEYS,
  tail: optional(point, 'The other end of a laser or of lightning.'),
  ...TURN_KEYS,
  age: defaulted(tick, 0, 'The ticks since it was fired.'),
  left: optional(tick, 'The ticks until it expires (default: the rest of its weapontimer, and at least 1).'),
  team: defaulted(team, 0, 'The player who fired it, for the minimap.'),
});

const EXPLOSION = object({
  ...POSITION_KEYS,
  art: optional(text, 'An entry of the GAF.'),
  gaf: defaulted(text, 'fx', 'The GAF in anims/ that has the art.'),
  flash: optional(integer(0, 2), 'The size of its flash: 0 for a weapon, or 2 for a script.'),
  weapon: optional(text, 'A weapon that gives the art and the flash.'),
  age: defaulted(tick, 1, "Its age at the scene's tick. It is 1 in its first picture."),
});

const DEBRIS = object({
  unit: required(text, 'The UnitName.'),
  piece: required(text, 'The name of the piece.'),
  face: optional(integer(0, LIMITS.primitives.most), 'For a shard: the number of a textured quad of the piece.'),
  ...POSITION_KEYS,
  ...TURN_KEYS,
  team: defaulted(team, 0, 'The player colour.'),
});

export const PARTICLE_KINDS = [
  ...(['spray', 'grey-puff', 'black-puff', 'muzzle', 'blast', 'burning'] as const),
  ...(['steam', 'wake', 'bubbles', 'thrust', 'flicker'] as const),
];
export type ParticleKind = (typeof PARTICLE_KINDS)[number];

const DIRECTED_KINDS: readonly ParticleKind[] = ['spray', 'wake', 'bubbles', 'thrust'];
const ofFeature = object({ feature: required(placeInList('features'), 'The feature whose box it is.') });
const end = either(either(point, placeInList('units')), optionType('{ "feature": a place in "features" }', ofFeature));

const EMITTER = withRule(
  object({
    kind: required(choice(PARTICLE_KINDS), 'What it emits.'),
    from: required(end, 'Where it emits: a point, or the box of a unit or feature.'),
    to: optional(end, 'Where spray, a wake, bubbles or thrust go.'),
    start: optional(tick, "The tick at which it starts (default: the scene's)."),
    until: optional(tick, 'It starts anew in each tick up to this one, as the spray of a builder does.'),
    pace: optional(
      integer(1, 255),
      'The steps that each colour of a wake lasts (16) or of bubbles (8), or that thrust burns (6).',
    ),
  }),
  `needs "to" if its kind is one of ${DIRECTED_KINDS.join(', ')}.`,
  ({ kind, to }) => to !== undefined || !DIRECTED_KINDS.includes(kind),
);

const PARTICLE = object({
  kind: required(choice(PARTICLE_KINDS), 'It gives the layer, and the sprite.'),
  ...POSITION_KEYS,
  color: defaulted(byte, 0xa1, 'The palette index of a dot of spray, of a wake or of bubbles.'),
  frame: defaulted(integer(0, LIMITS.textureFrames.most), 0, 'The frame of any other.'),
});

const squares = array(matching('a row of # for yes and . for no, such as "###.."', /^[#.]{0,4096}$/));

const FOG = object({
  viewer: defaulted(team, 0, 'The player who is looking.'),
  lit: optional(squares, "Rows of squares of 32 pixels that are in sight (default: what the viewer's units see)."),
  explored: optional(squares, 'Rows of squares that have been seen (default: all).'),
  dithered: optional(flag, "The game's Dithered fog option."),
  permanent: optional(flag, "The game's Permanent line of sight, with which all that is explored is in sight."),
});

const breeze = integer(-0x10000, 0x10000);

export const SCENE = withRule(
  object({
    $schema: optional(text, 'Where an editor finds this schema.'),
    map: optional(text, 'The name of a map in maps/, without its extension.'),
    ground: optional(GROUND, 'In place of a map: a flat plain with no edge.'),
    rect: optional(rect, 'The part to draw: x, y, width and height, in pixels.'),
    schema: optional(schemaNumber, "Which of the OTA's schemas (default 0)."),
    mission: optional(flag, "Whether the mission's units are drawn (default true)."),
    tick: optional(tick, 'The time, at 30 ticks a second (default 150).'),
    units: optional(array(UNIT), "They come after the mission's."),
    features: optional(array(FEATURE), "They are placed after the map's."),
    effects: optional(flag, 'Whether units and features start effects by themselves, such as shots, spray and smoke.'),
    seed: optional(integer(0, 0xffffffff), 'Where the random numbers of effects start (default 1).'),
    wind: optional(
      tuple<[x: number, z: number]>(`[x, z], each ${breeze.expects}`, breeze, breeze),
      "What carries smoke along. It is twice as long as an OTA's wind speed.",
    ),
    projectiles: optional(array(PROJECTILE), 'The oldest first. They stay where they are.'),
    explosions: optional(array(EXPLOSION), "They play on after the scene's tick."),
    debris: optional(array(DEBRIS), 'Loose pieces of units. They stay where they are.'),
    emitters: optional(array(EMITTER), 'They are run from their start.'),
    particles: optional(array(PARTICLE), 'They stay as they are given.'),
    fog: optional(FOG, 'The fog of war.'),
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
  projectiles?: Placed<typeof PROJECTILE>[];
  explosions?: Placed<typeof EXPLOSION>[];
  debris?: Placed<typeof DEBRIS>[];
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

const EFFECT_LISTS = ['projectiles', 'explosions', 'debris', 'emitters', 'particles'] as const;

function checkCount(scene: unknown, file: string): void {
  const listAt = (object: unknown, key: string): unknown[] =>
    isObject(object) && Array.isArray(object[key]) ? object[key] : [];
  checkLimit('sceneUnits', listAt(scene, 'units').length, file);
  for (const key of EFFECT_LISTS) checkLimit('sceneEffects', listAt(scene, key).length, file);
  for (const unit of listAt(scene, 'units')) checkLimit('pathPoints', listAt(unit, 'path').length, file);
}

/** @internal */
export const FATES = ['burning', 'dying', 'reclaimed'] as const;

/**
 * Whether a scene needs the art of effects, whatever its look.
 * @internal
 */
export function hasEffects(scene: CheckedScene): boolean {
  return (
    Boolean(scene.effects || scene.fog) ||
    EFFECT_LISTS.some((key) => scene[key]?.length) ||
    scene.units.some(({ action, target }) => action === 'die' || target !== undefined) ||
    scene.features.some((feature) => FATES.some((fate) => feature[fate] !== undefined))
  );
}

/** Refuses a place in a list that has no such entry. */
function checkReferences(
  { units = [], features = [], emitters = [] }: v.InferOutput<typeof SCENE>,
  errorAt: (path: Path, problem: string) => Error,
): void {
  function check(path: Path, reference: v.InferOutput<typeof end> | undefined): void {
    if (reference === undefined || Array.isArray(reference)) return;
    const [key, list, at] =
      typeof reference === 'number' ? ['units', units, reference] : ['features', features, reference.feature];
    if (at < list.length) return;
    throw errorAt(
      path,
      `${pathText(path)} is ${at}, but "${key}" has ${counted(list.length, 'place')}, counted from 0.`,
    );
  }
  for (const [at, { target }] of units.entries()) {
    const path = ['units', at, 'target'];
    if (target === at) throw errorAt(path, `${pathText(path)} is the unit itself. Places in "units" count from 0.`);
    check(path, target);
  }
  for (const [at, emitter] of emitters.entries()) {
    for (const key of ['from', 'to'] as const) check(['emitters', at, key], emitter[key]);
  }
}

function withPlaces(scene: v.InferOutput<typeof SCENE>, file: string, json?: JsonFile): CheckedScene {
  const placeAt = (path: Path): Place => ({ path: pathText(path), line: () => json?.lineOf(path) });
  const placed = <Entry>(key: string, entries: Entry[] = []): (Entry & { place: Place })[] =>
    entries.map((entry, at) => ({ ...entry, place: placeAt([key, at]) }));
  const errorAt = (path: Path, problem: string): Error =>
    json?.error(path, problem) ?? fileError('usage', file, problem);
  checkReferences(scene, errorAt);
  return {
    ...scene,
    file,
    units: placed('units', scene.units),
    features: placed('features', scene.features),
    projectiles: placed('projectiles', scene.projectiles),
    explosions: placed('explosions', scene.explosions),
    debris: placed('debris', scene.debris),
    errorAt: (key, problem) => errorAt([key], problem),
  };
}
