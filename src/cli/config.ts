import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, isAbsolute, join } from 'node:path';
import type { Node, ParseError } from 'jsonc-parser';
import { TaRasterError } from '../diagnostics/error.js';
import type { Rules } from '../diagnostics/finding.js';
import { checkLimit } from '../diagnostics/limits.js';
import { isRuleName, RULES } from '../diagnostics/rules.js';
import { didYouMean } from '../diagnostics/suggestions.js';
import { angleText } from '../diagnostics/words.js';
import { decodeText } from '../formats/text.js';
import { diskKey } from '../node/file-names.js';
import { withFile } from '../node/io.js';
import type { FullLook } from '../render/look.js';
import { angle, type OptionType, text } from '../render/option-types.js';
import { filesOfLook, isOptionName } from '../render/options.js';
import { KEYS, type Key, LOOK_KEYS, NAMES, type Options, PATHS, path, ruleSetting } from './keys.js';

/** A config file that has been checked. Its paths lead from the working folder. */
export interface Config {
  file: string | undefined;
  /** The top-level keys. */
  options: Options;
  looks: ReadonlyMap<string, FullLook>;
  overrides: { match: string[]; look: FullLook }[];
  rules: Rules;
}

export const NO_CONFIG: Config = { file: undefined, options: {}, looks: new Map(), overrides: [], rules: {} };

export const DEFAULT_FILE = 'ta-raster.json';
const SECTIONS = ['$schema', 'looks', 'overrides', 'rules'];
const ALL_KEYS = Object.keys(KEYS) as Key[];

/** Reads the named file, or else `./ta-raster.json` if there is one. `false` reads none. */
export function loadConfig(named: string | false | undefined): Config {
  if (named === false || (named === undefined && !existsSync(DEFAULT_FILE))) return NO_CONFIG;
  const file = named ?? DEFAULT_FILE;
  const bytes = withFile('read', file, () => readFileSync(file));
  return parseConfig(bytes, file);
}

export function parseConfig(bytes: Uint8Array, file: string): Config {
  checkLimit('textBytes', bytes.length, file);
  const json = new JsonFile(file, decodeText(bytes, 'utf-8').text);
  const entries = json.entries(json.root, 'the file');
  const [schema, looks, overrides, rules] = SECTIONS.map((name) => entries.find(({ key }) => key === name)?.node);
  if (schema) readValue(json, schema, '$schema', text);
  return {
    file,
    options: readKeys(json, entries, '', ALL_KEYS, SECTIONS),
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
      return [key, readKeys(json, json.entries(node, `looks.${key}`), `looks.${key}`, LOOK_KEYS)];
    }),
  );
}

function readOverrides(json: JsonFile, overrides: Node): Config['overrides'] {
  if (overrides.type !== 'array') throw json.wrongValue(overrides, 'overrides', 'a list in [ ]');
  return (overrides.children ?? []).map((node, at) => {
    const place = `overrides[${at}]`;
    const entries = json.entries(node, place);
    const look = readKeys(json, entries, place, LOOK_KEYS, ['match']);
    const match = entries.find(({ key }) => key === 'match');
    if (!match) throw json.error(node, `${place} needs "match": the name or glob of the subjects that it is for.`);
    return { match: readValue(json, match.node, `${place}.match`, NAMES), look };
  });
}

function readRules(json: JsonFile, rules: Node): Rules {
  return Object.fromEntries(
    json.entries(rules, 'rules').map(({ key, keyNode, node }) => {
      if (isRuleName(key)) return [key, readValue(json, node, `rules.${key}`, ruleSetting)];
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
    const value = readValue<unknown>(json, entry.node, place ? `${place}.${key}` : key, KEYS[key].type);
    options[key] = withPathsFrom(dirname(json.file), key, isOptionName(key) ? json.valueOf(entry.node) : value);
  }
  return options;
}

function unknownKey(key: string, place: string, known: string[]): string {
  if (Object.hasOwn(KEYS, key)) return `"${key}" cannot be in ${place}. Move it to the top level.`;
  const negated = /^no-?(.+)/.exec(key)?.[1].toLowerCase() ?? '';
  const advice = known.includes(negated) ? ` Write "${negated}": false.` : didYouMean(key, known);
  return `unknown key "${key}"${place && ` in ${place}`}.${advice || ' Keys are the flags in camelCase.'}`;
}

function readValue<T>(json: JsonFile, node: Node, what: string, type: OptionType<T>): T {
  const written = json.valueOf(node);
  const value = type.read(written);
  if (value !== undefined) return value;
  const problem = type.problem?.(written);
  if (problem) throw json.error(node, `${what}: ${problem}`);
  throw json.wrongValue(node, what, type.expects, adviceOn(written, type));
}

function adviceOn(written: unknown, type: OptionType<unknown>): string {
  if (type === angle && Number.isInteger(written)) return ` For game units write "${angleText(Number(written))}".`;
  if ([written].flat().some((each) => typeof each === 'string' && /\p{Cc}/u.test(each)))
    return ' Double each backslash.';
  if (typeof written !== 'string') return '';
  const unquoted = written === 'true' || written === 'false' ? written === 'true' : Number(written || Number.NaN);
  if (type.read(unquoted) !== undefined) return ' Drop the quotes.';
  return didYouMean(written, ((type.schema.enum as unknown[] | undefined) ?? []).map(String));
}

// The file travels between systems with its mod, so a backslash separates folders on all of them.
function withPathsFrom(folder: string, key: Key, value: unknown): unknown {
  const locate = (written: string): string =>
    isAbsolute(written) ? written : join(folder, written.replaceAll('\\', '/'));
  const { type } = KEYS[key];
  if (type === PATHS) return (value as string[]).map(locate);
  return type === path || filesOfLook({ [key]: value }).length > 0 ? locate(value as string) : value;
}

// Reading JSON with the place of each value.

const jsonc = (): typeof import('jsonc-parser') => createRequire(import.meta.url)('jsonc-parser');

const SYNTAX_PROBLEMS: Record<string, string> = {
  InvalidSymbol: 'this is not JSON. Keys and text go in double quotes',
  InvalidNumberFormat: 'this is not a number',
  UnexpectedEndOfNumber: 'this is not a number',
  PropertyNameExpected: 'a key in double quotes is expected. JSON allows no comma after the last entry',
  ValueExpected: 'a value is expected. JSON allows no comma after the last item',
  ColonExpected: 'a colon is missing',
  CommaExpected: 'a comma is missing before this',
  CloseBraceExpected: 'a closing } is missing',
  CloseBracketExpected: 'a closing ] is missing',
  EndOfFileExpected: 'there is more after the closing }',
  InvalidCommentToken: 'JSON allows no comments',
  UnexpectedEndOfString: 'a closing quote is missing',
  InvalidEscapeCharacter: 'a backslash must be doubled. In a path, a forward slash does as well',
  InvalidUnicode: 'a backslash must be doubled. In a path, a forward slash does as well',
  InvalidCharacter: 'text cannot hold a tab or other control character',
};

interface Entry {
  key: string;
  keyNode: Node;
  node: Node;
}

/** A JSON file whose values know their line and column. */
class JsonFile {
  readonly root: Node;

  constructor(
    readonly file: string,
    private readonly text: string,
  ) {
    checkNesting(text, file);
    const errors: ParseError[] = [];
    const root = jsonc().parseTree(text, errors, { disallowComments: true });
    if (text.trim() === '') throw this.error({ offset: 0 }, 'the file is empty. The least that it can hold is {}.');
    if (errors.length > 0 || !root) {
      const problem = SYNTAX_PROBLEMS[jsonc().printParseErrorCode(errors[0].error)] ?? 'this is not JSON';
      throw this.error(errors[0], `bad JSON: ${problem}.`);
    }
    this.root = root;
  }

  /** An object's entries. `what` is its name in messages. */
  entries(node: Node, what: string): Entry[] {
    if (node.type !== 'object') throw this.wrongValue(node, what, 'an object in { }');
    const seen = new Set<string>();
    return (node.children ?? []).map(({ children = [] }) => {
      const [keyNode, valueNode] = children;
      const key: string = keyNode.value;
      if (seen.has(key)) throw this.error(keyNode, `"${key}" is in ${what} twice. Keep one.`);
      seen.add(key);
      return { key, keyNode, node: valueNode };
    });
  }

  valueOf(node: Node): unknown {
    return jsonc().getNodeValue(node);
  }

  wrongValue(node: Node, what: string, expects: string, advice = ''): TaRasterError {
    const written = this.text.slice(node.offset, node.offset + node.length).replace(/\s+/g, ' ');
    const shown = written.length > 60 ? `${written.slice(0, 60)}…` : written;
    return this.error(node, `${what} must be ${expects}; got ${shown}.${advice}`);
  }

  error({ offset }: { offset: number }, problem: string): TaRasterError {
    const lines = this.text.slice(0, offset).split(/\r\n|\r|\n/);
    const place = `line ${lines.length}, column ${lines[lines.length - 1].length + 1}`;
    return new TaRasterError('usage', `${this.file}, ${place}: ${problem}`, { file: this.file });
  }
}

/** The parser calls itself at each level, and would overflow the stack. */
function checkNesting(text: string, file: string): void {
  const open: string[] = [];
  const scanner = jsonc().createScanner(text, true);
  for (scanner.scan(); scanner.getTokenOffset() < text.length; scanner.scan()) {
    const start = text[scanner.getTokenOffset()];
    if (start === '[' || start === '{') checkLimit('configDepth', open.push(start === '[' ? ']' : '}'), file);
    else if (start === open.at(-1)) open.pop();
  }
}
