import { usageError } from '../diagnostics/error.js';
import { LIMITS } from '../diagnostics/limits.js';
import { option } from '../diagnostics/option-names.js';
import { didYouMean } from '../diagnostics/suggestions.js';
import { faultIn } from '../formats/fault.js';
import { schemaNumber } from '../formats/scene.js';
import { ALL_ACTIONS } from '../formats/value-types.js';
import { LANDS, SETTINGS } from '../model/traits.js';
import type { FullLook } from './look.js';
import * as types from './option-types.js';

export interface LookOption {
  /** As on a command line; a switch that goes both ways has two. */
  flags: readonly string[];
  help: string;
  type: types.OptionType<unknown>;
}

const row = <T>(flags: string, type: types.OptionType<T>, help: string) => ({
  flags: flags.split(', '),
  type,
  help,
});
const ticks = (least: number): types.OptionType<number> => types.integer(least, LIMITS.ticks.most);
const count = types.integer(1, LIMITS.frames.most);

/** The one list of look options. Flags, the config file's schema and the library's checks all come from it. */
export const LOOK_OPTIONS = {
  heading: row(
    '--heading <angle>',
    types.angle,
    'which way it faces: 90 is left, and 180 (default) is toward the viewer',
  ),
  pitch: row('--pitch <angle>', types.angle, 'positive dips the nose (default 0)'),
  bank: row('--bank <angle>', types.angle, "positive lifts the unit's right side (default 0)"),
  team: row(
    '--team <n>',
    types.team,
    'player colour, 0..9 (default 0); in the showcase view by side, or none for grey',
  ),
  structure: row('--structure, --no-structure', types.flag, 'draw as a structure, or not (default: by the unit file)'),
  shading: row('--no-shading', types.flag, "the game's Shading option"),
  antialias: row('--no-antialias', types.flag, "the game's Anti-alias option"),
  tick: row(
    '--tick <n>',
    ticks(0),
    'the time since the unit was made or the action began, at 30 ticks a second (default 150)',
  ),
  action: row('--action <name>', types.choice(ALL_ACTIONS), `what the unit does: ${ALL_ACTIONS.join(', ')}`),
  effects: row(
    '--effects, --no-effects',
    types.flag,
    'draw the shots, spray, wakes and smoke that units and features make (default: only in the showcase view)',
  ),
  script: row('--no-script', types.flag, "the unit's script, to draw the model as stored"),
  pose: row('--pose <file>', types.pose, "a pose file, such as inspect --json prints, to lay over the script's pose"),
  hide: row('--hide <glob>', types.pieceGlobs, 'hide these pieces, but not their children; repeatable'),
  show: row(
    '--show <glob>',
    types.pieceGlobs,
    'show these pieces, even if the script, --pose or --hide hid them; repeatable',
  ),
  built: row('--built <percent>', types.percentRange, 'draw it under construction; a range is spread over the frames'),
  product: row(
    '--product <name>',
    types.text,
    "a unit on this factory's pad, which --action build opens; --built then applies to it",
  ),
  submerged: row('--submerged <depth>', types.integer(0, 255), 'sink it this many pixels under water'),
  cloaked: row('--cloaked', types.flag, 'draw it cloaked, as its owner sees it'),
  shadow: row('--shadow', types.flag, 'add the shadow'),
  altitude: row('--altitude <n>', types.integer(0, LIMITS.extent.most), 'height above the shadow (default 0)'),
  background: row(
    '--background <what>',
    types.background,
    'a palette index, #rrggbb, or a picture to tile from the top left',
  ),
  zoom: row('--zoom <n>', types.integer(1, 64), 'enlarge the exact picture n times'),
  size: row('--size <n|WxH>', types.dimensions(LIMITS.sampleSide.most), 'draw a thumbnail that fits this size'),
  samples: row(
    '--samples <n>',
    types.integer(1, 16),
    'smooth a thumbnail with n×n samples a pixel (default 4; in the showcase view 3, or 2 from 256 pixels up)',
  ),
  scale: row('--scale <n>', types.real(0.001, 1000), "a thumbnail's pixels per game pixel (default: to fit)"),
  view: row(
    '--view <name>',
    types.choice(['game', 'portrait', 'showcase'] as const),
    "a thumbnail's style: game (default), showcase for a finished build picture, or portrait for one with nothing around it",
  ),
  setting: row(
    '--setting <name>',
    types.choice(['auto', ...SETTINGS, 'none'] as const),
    `showcase: ${SETTINGS.join(', ')}, or none for a transparent surround (default auto: by the unit file)`,
  ),
  land: row(
    '--land <name>',
    types.choice(['auto', ...LANDS] as const),
    `showcase: ${LANDS.join(', ')}; also the coast behind a sea (default auto: by the unit's side and tier)`,
  ),
  ground: row('--ground <file|#rrggbb>', types.pictureOrColor, "showcase: the land's texture or colour"),
  backdrop: row('--backdrop <file>', types.picture, 'showcase: a picture behind the unit, in place of the scenery'),
  overlay: row('--overlay <file>', types.picture, 'showcase: a picture on top, such as a frame or badge'),
  elevation: row(
    '--elevation <degrees>',
    types.real(0, 90),
    'showcase: how far the camera looks down (default 17 to 34, by how flat the unit is)',
  ),
  fov: row('--fov <degrees>', types.real(0, 120), 'showcase: the angle of view; 0 is orthographic (default 38)'),
  sun: row(
    '--sun <azimuth,elevation>',
    types.direction,
    "showcase: degrees to the camera's right, and up (default -62,45)",
  ),
  margin: row(
    '--margin <percent>',
    types.real(-100, 45),
    "showcase: the room around the unit; a negative one crops (default: by the unit's size)",
  ),
  rect: row('--rect <X,Y,W,H>', types.rect, "the part of a map to draw, in pixels (default: all, or the scene's)"),
  schema: row('--schema <n>', schemaNumber, "which schema of the map's OTA file to use (default 0)"),
  mission: row('--mission, --no-mission', types.flag, "draw the mission's units (default), or not"),
  minimap: row('--minimap', types.flag, "a map's or scene's minimap, in place of its view"),
  starts: row('--starts', types.flag, "mark a skirmish's starts and the metal deposits on a preview made with --size"),
  page: row('--page <n>', types.integer(0, 255), "one page of a menu; 0 is the unit's own orders (default: all)"),
  frames: row(
    '--frames <n|loop>',
    types.either(count, types.word('loop')),
    'an animation of n pictures from --tick on, or of one cycle',
  ),
  step: row('--step <ticks>', ticks(1), 'ticks between frames (default 1)'),
  directions: row('--directions <n>', count, 'draw n evenly spaced headings, as a turntable or as the rows of a sheet'),
  sheet: row('--sheet', types.flag, 'lay the frames out in one picture, with a .json atlas beside it'),
  dither: row('--dither', types.flag, 'mix palette colours in a PCX, GIF or GAF, so that a sky does not band'),
} satisfies Record<keyof FullLook, LookOption>;

export type OptionName = keyof typeof LOOK_OPTIONS;

/** The options that were given, each checked on its own and in the form that drawing uses. */
export type LookOptions = { [Name in OptionName]?: ReturnType<(typeof LOOK_OPTIONS)[Name]['type']['read']> };

export function isOptionName(name: string): name is OptionName {
  return Object.hasOwn(LOOK_OPTIONS, name);
}

export const LOOK_KEYS = Object.keys(LOOK_OPTIONS) as OptionName[];

/** Checks each option on its own. `checkLook` also checks that they go together. */
export function readOptions(look: FullLook): LookOptions {
  if (typeof look !== 'object' || look === null) throw usageError('A look must be an object, such as { heading: 90 }.');
  const given: Record<string, unknown> = {};
  for (const name of Object.keys(look)) {
    if (!isOptionName(name))
      throw usageError(`Unknown option "${name}".${didYouMean(name, Object.keys(LOOK_OPTIONS))}`);
    const value = look[name];
    if (value === undefined) continue;
    const { type } = LOOK_OPTIONS[name];
    given[name] = type.read(value);
    if (given[name] === undefined)
      throw usageError(faultIn(type, value, option(name), undefined, type.partAt && [name]).problem);
  }
  return given;
}

/** The value that a word from a command line or an address stands for. The items of a list are a line each. */
export function optionFromText(name: OptionName, word: string): string | string[] | number | boolean {
  const { type } = LOOK_OPTIONS[name];
  if (type === types.text || type === types.pose) return word;
  if (type === types.pieceGlobs) return word.split('\n');
  if (type === types.flag && (word === 'true' || word === 'false')) return word === 'true';
  const isNumber = /^[+-]?(\d+\.?\d*|\.\d+)$/.test(word) || (type === types.background && /^0x[0-9a-f]+$/i.test(word));
  return isNumber ? Number(word) : word;
}

/** The files that a look's options name. */
export function filesOfLook(look: FullLook): string[] {
  const pictures = PICTURE_OPTIONS.flatMap((name) => {
    const source = LOOK_OPTIONS[name].type.read(look[name]);
    return source && 'file' in source ? source.file : [];
  });
  return typeof look.pose === 'string' ? [...pictures, look.pose] : pictures;
}

/** The options whose value may be the path of a picture. */
const PICTURE_OPTIONS = ['background', 'ground', 'backdrop', 'overlay'] as const;
