import * as v from 'valibot';
import { ALL_RULES, DEFAULT_RULES } from '../analysis/lint/rules.js';
import type { Rules } from '../diagnostics/finding.js';
import { didYouMean } from '../diagnostics/suggestions.js';
import { JsonFile } from '../formats/json.js';
import { apparentEncoding, foldCase } from '../formats/text.js';
import {
  array,
  flag,
  list,
  named,
  object,
  optional,
  optionType,
  text,
  withAnyOf,
  withRule,
} from '../formats/value-types.js';
import { diskKey } from '../host/file-names.js';
import type { FullLook } from '../look/look.js';
import { filesOfLook, isOptionName, LOOK_KEYS } from '../look/options.js';
import { CONFIG_KEYS, KEYS, type Key, NAMES, type Options, OUTPUT_KEYS, PATHS, path } from './keys.js';

/** A config file that has been checked. Its paths lead from the working folder. */
export interface Config {
  file: string | undefined;
  /** The top-level keys. */
  options: Options;
  looks: ReadonlyMap<string, FullLook & Pick<Options, (typeof OUTPUT_KEYS)[number]>>;
  overrides: Override[];
  rules: Rules;
}

export interface Override {
  /** Names or globs. Without them it is for any name. */
  match: string[] | undefined;
  /** Keys of the definition in lower case, each with the values that it may have. */
  where: [key: string, wanted: (string | number | boolean)[]][];
  draw: string | undefined;
  look: FullLook;
}

export const NO_CONFIG: Config = {
  file: undefined,
  options: {},
  looks: new Map(),
  overrides: [],
  rules: DEFAULT_RULES,
};

export const DEFAULT_FILE = 'ta-raster.json';

const sentence = (help: string): string => `${help[0].toUpperCase()}${help.slice(1)}.`;

/** Each flag as a key, made once so that the JSON Schema can refer to it from several places. */
export const FLAG_KEYS = Object.fromEntries(
  CONFIG_KEYS.map((key) => [key, optional<unknown, unknown>(KEYS[key].type, sentence(KEYS[key].help))]),
);

const flagKeys = (keys: readonly Key[]): object => Object.fromEntries(keys.map((key) => [key, FLAG_KEYS[key]]));

const wanted = optionType('a number, text, true or false', v.union([v.number(), v.string(), flag]));
const wantedValues = optionType(
  list(wanted).expects,
  v.pipe(
    list(wanted),
    v.check((values) => values.length > 0),
  ),
);
const where = withRule(named(wantedValues), 'needs a key, as in { "canfly": 1 }.', ({ size }) => size > 0, {
  minProperties: 1,
});

const OVERRIDE_KEYS = {
  match: optional(NAMES, 'The names or globs that this is for, in any letter case.'),
  where: optional(where, 'Keys that the unit, feature or weapon must have, as in { "canfly": 1 }. Text is a glob.'),
  draw: optional(text, 'The subject to draw under the matched name.'),
};

const OVERRIDE = withAnyOf(
  object({ ...OVERRIDE_KEYS, ...flagKeys(LOOK_KEYS) }, { strayKey }),
  ['match', 'where'],
  'needs "match", the name or glob of the subjects that it is for, or "where", keys of their definitions.',
);

const LOOK = object(flagKeys([...OUTPUT_KEYS, ...LOOK_KEYS]) as typeof FLAG_KEYS, { strayKey });

const ruleSetting = optionType(
  '"off", "note", "warning" or "error"',
  v.union([v.picklist(['off', 'note', 'warning', 'error']), flag]),
);

const RULE_SETTINGS = object(
  Object.fromEntries(Object.keys(ALL_RULES).map((rule) => [rule, v.optional(ruleSetting)])),
  {
    strayKey: (rule) =>
      `unknown rule "${rule}".${didYouMean(rule, Object.keys(ALL_RULES)) || ' A finding shows the name of its rule in brackets.'}`,
  },
);

export const CONFIG = object(
  {
    $schema: optional(text, 'Where an editor finds this schema.'),
    ...flagKeys(CONFIG_KEYS),
    looks: optional(named(LOOK), 'Named looks. Pictures go to <look>/<name>.png.'),
    overrides: optional(array(OVERRIDE), 'Look options for some subjects only. Each that matches applies, in order.'),
    rules: optional(RULE_SETTINGS, 'Turns a rule off, or sets its severity.'),
  },
  { strayKey },
);

function strayKey(key: string, place: string): string {
  const orLook = LOOK.partAt?.(key) ? ', or to a look' : '';
  if (CONFIG.partAt?.(key)) return `"${key}" cannot be in ${place}. Move it to the top level${orLook}.`;
  if (OVERRIDE.partAt?.(key)) return `"${key}" can only be in an item of "overrides". Move it there.`;
  if (Object.hasOwn(KEYS, key)) return `"${key}" is about one run, so only its flag can set it.`;
  const known = (place === '' ? CONFIG : place.startsWith('looks') ? LOOK : OVERRIDE).keys ?? [];
  const negated = /^no-?(.+)/.exec(key)?.[1].toLowerCase() ?? '';
  const advice = known.includes(negated) ? ` Write "${negated}": false.` : didYouMean(key, known);
  return `unknown key "${key}"${place && ` in ${place}`}.${advice || ' Keys are the flags in camelCase.'}`;
}

/** Turns a path as the file has it into one that leads from the working folder. */
type Locate = (written: string) => string;

export function readConfig(bytes: Uint8Array, file: string, locate: Locate, warn?: (text: string) => void): Config {
  if (apparentEncoding(bytes) === 'windows-1252')
    warn?.(`${file}: this is not UTF-8, so its accents are misread. Save it as UTF-8.`);
  const json = new JsonFile(bytes, file);
  const { $schema, looks, overrides = [], rules = {}, ...top } = json.read(CONFIG, 'the file');
  const written = json.value as FullLook & { looks: Record<string, object>; overrides: object[] };
  const names = looks ? lookNames(json) : [];
  return {
    file,
    options: optionsOf(top, written, locate),
    looks: new Map(names.map((name) => [name, optionsOf(looks?.get(name) ?? {}, written.looks[name], locate)])),
    overrides: overrides.map(({ match, where = [], draw, ...look }, at) => ({
      match,
      where: Array.from(where, ([key, values]) => [foldCase(key), values]),
      draw,
      look: optionsOf(look, written.overrides[at], locate),
    })),
    rules: { ...DEFAULT_RULES, ...(rules as Rules) },
  };
}

function lookNames(json: JsonFile): string[] {
  const folders = new Map<string, string>();
  for (const name of json.keysAt(['looks'])) {
    const refusal = (problem: string): Error => json.error(['looks', name], problem, true);
    if (name === '') throw refusal('a look needs a name, which is also that of its folder.');
    const twin = folders.get(diskKey(name));
    if (twin) throw refusal(`looks "${twin}" and "${name}" would share a folder on some disks. Rename one.`);
    folders.set(diskKey(name), name);
  }
  return [...folders.values()];
}

/** The look's options stay as they were written, which is how drawing takes them. */
function optionsOf(checked: object, written: FullLook, locate: Locate): Options {
  const entries = Object.entries(checked) as [Key, unknown][];
  return Object.fromEntries(
    entries.map(([key, value]) => [key, withPaths(locate, key, isOptionName(key) ? written[key] : value)]),
  );
}

function withPaths(locate: Locate, key: Key, value: unknown): unknown {
  const { type } = KEYS[key];
  if (type === PATHS) return (value as string[]).map(locate);
  return type === path || filesOfLook({ [key]: value }).length > 0 ? locate(value as string) : value;
}
