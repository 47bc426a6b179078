import { existsSync, readFileSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import type { Node } from 'jsonc-parser';
import type { Rules } from '../diagnostics/finding.js';
import { isRuleName, RULES } from '../diagnostics/rules.js';
import { didYouMean } from '../diagnostics/suggestions.js';
import { type Entry, JsonFile } from '../formats/json.js';
import { apparentEncoding, foldCase } from '../formats/text.js';
import { diskKey } from '../host/file-names.js';
import { withFile } from '../host/io.js';
import type { FullLook } from '../look/look.js';
import { text } from '../look/option-types.js';
import { filesOfLook, isOptionName, LOOK_KEYS } from '../look/options.js';
import {
  CONFIG_KEYS,
  KEYS,
  type Key,
  NAMES,
  type Options,
  OUTPUT_KEYS,
  PATHS,
  path,
  ruleSetting,
  WANTED_VALUES,
} from './keys.js';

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

export const NO_CONFIG: Config = { file: undefined, options: {}, looks: new Map(), overrides: [], rules: {} };

export const DEFAULT_FILE = 'ta-raster.json';
const SECTIONS = ['$schema', 'looks', 'overrides', 'rules'];
const OVERRIDE_KEYS = ['match', 'where', 'draw'];

/** Reads the named file, or else `./ta-raster.json` if there is one. `false` reads none. */
export function loadConfig(named: string | false | undefined, warn?: (text: string) => void): Config {
  if (named === false || (named === undefined && !existsSync(DEFAULT_FILE))) return NO_CONFIG;
  const file = named ?? DEFAULT_FILE;
  const bytes = withFile('read', file, () => readFileSync(file));
  return parseConfig(bytes, file, warn);
}

export function parseConfig(bytes: Uint8Array, file: string, warn?: (text: string) => void): Config {
  if (apparentEncoding(bytes) === 'windows-1252')
    warn?.(`${file}: this is not UTF-8, so its accents are misread. Save it as UTF-8.`);
  const json = new JsonFile(bytes, file);
  const entries = json.entries(json.root, 'the file');
  const [schema, looks, overrides, rules] = SECTIONS.map((name) => entries.find(({ key }) => key === name)?.node);
  if (schema) json.read(schema, '$schema', text);
  return {
    file,
    options: readKeys(json, entries, '', CONFIG_KEYS, SECTIONS),
    looks: looks ? readLooks(json, looks) : new Map(),
    overrides: overrides ? readOverrides(json, overrides) : [],
    rules: rules ? readRules(json, rules) : {},
  };
}

function readLooks(json: JsonFile, looks: Node): Config['looks'] {
  const folders = new Map<string, string>();
  return new Map(
    json.entries(looks, 'looks').map(({ key, keyNode, node }) => {
      if (key === '') throw json.error(keyNode, 'a look needs a name, which is also that of its folder.');
      const twin = folders.get(diskKey(key));
      if (twin)
        throw json.error(keyNode, `looks "${twin}" and "${key}" would share a folder on some disks. Rename one.`);
      folders.set(diskKey(key), key);
      return [key, readKeys(json, json.entries(node, `looks.${key}`), `looks.${key}`, [...LOOK_KEYS, ...OUTPUT_KEYS])];
    }),
  );
}

function readOverrides(json: JsonFile, overrides: Node): Config['overrides'] {
  if (overrides.type !== 'array') throw json.wrongValue(overrides, 'overrides', 'a list in [ ]');
  return (overrides.children ?? []).map((node, at) => {
    const place = `overrides[${at}]`;
    const entries = json.entries(node, place);
    const look = readKeys(json, entries, place, LOOK_KEYS, OVERRIDE_KEYS);
    const [match, where, draw] = OVERRIDE_KEYS.map((name) => entries.find(({ key }) => key === name)?.node);
    if (!match && !where) {
      const needs = '"match", the name or glob of the subjects that it is for, or "where", keys of their definitions';
      throw json.error(node, `${place} needs ${needs}.`);
    }
    return {
      match: match && json.read(match, `${place}.match`, NAMES),
      where: where ? readWhere(json, where, `${place}.where`) : [],
      draw: draw && json.read(draw, `${place}.draw`, text),
      look,
    };
  });
}

function readWhere(json: JsonFile, where: Node, place: string): Override['where'] {
  const entries = json.entries(where, place);
  if (entries.length === 0) throw json.error(where, `${place} needs a key, as in { "canfly": 1 }.`);
  return entries.map(({ key, node }) => [foldCase(key), json.read(node, `${place}.${key}`, WANTED_VALUES)]);
}

function readRules(json: JsonFile, rules: Node): Rules {
  return Object.fromEntries(
    json.entries(rules, 'rules').map(({ key, keyNode, node }) => {
      if (isRuleName(key)) return [key, json.read(node, `rules.${key}`, ruleSetting)];
      const advice = didYouMean(key, Object.keys(RULES)) || ' A finding shows the name of its rule in brackets.';
      throw json.error(keyNode, `unknown rule "${key}".${advice}`);
    }),
  );
}

/** Reads the `known` keys of an object, and refuses any other but those that the caller reads itself. */
function readKeys(json: JsonFile, entries: Entry[], place: string, known: Key[], others: string[] = []): Options {
  const options: Record<string, unknown> = {};
  for (const entry of entries.filter(({ key }) => !others.includes(key))) {
    const key = known.find((candidate) => candidate === entry.key);
    if (!key) throw json.error(entry.keyNode, unknownKey(entry.key, place, [...known, ...others]));
    const value = json.read<unknown>(entry.node, place ? `${place}.${key}` : key, KEYS[key].type);
    options[key] = withPathsFrom(dirname(json.file), key, isOptionName(key) ? json.valueOf(entry.node) : value);
  }
  return options;
}

function unknownKey(key: string, place: string, known: string[]): string {
  const orLook = OUTPUT_KEYS.some((each) => each === key) ? ', or to a look' : '';
  if (Object.hasOwn(KEYS, key)) return `"${key}" cannot be in ${place}. Move it to the top level${orLook}.`;
  if (OVERRIDE_KEYS.includes(key)) return `"${key}" can only be in an item of "overrides". Move it there.`;
  const negated = /^no-?(.+)/.exec(key)?.[1].toLowerCase() ?? '';
  const advice = known.includes(negated) ? ` Write "${negated}": false.` : didYouMean(key, known);
  return `unknown key "${key}"${place && ` in ${place}`}.${advice || ' Keys are the flags in camelCase.'}`;
}

// The file travels between systems with its mod, so a backslash separates folders on all of them.
function withPathsFrom(folder: string, key: Key, value: unknown): unknown {
  const locate = (written: string): string =>
    isAbsolute(written) ? written : join(folder, written.replaceAll('\\', '/'));
  const { type } = KEYS[key];
  if (type === PATHS) return (value as string[]).map(locate);
  return type === path || filesOfLook({ [key]: value }).length > 0 ? locate(value as string) : value;
}
