import { Option, type Command as Parser } from 'commander';
import { usageError } from '../diagnostics/error.js';
import { didYouMean } from '../diagnostics/suggestions.js';
import { flag } from '../render/option-types.js';
import { isOptionName, optionFromText, readOptions } from '../render/options.js';
import type { FlagSpec } from './command.js';
import { KEYS, type Key, type KeyInfo, NAMES, PATHS } from './keys.js';

export const keyOf = (spec: FlagSpec): Key => (typeof spec === 'string' ? spec : spec[0]);

/** Teaches the parser a flag. Its value goes into `typed` only if it is typed, so no default can hide the config's. */
export function addFlag(parser: Parser, spec: FlagSpec, heading: string, typed: Record<string, unknown>): void {
  const key = keyOf(spec);
  const { flags, help }: Omit<KeyInfo, 'type'> =
    typeof spec === 'string' ? KEYS[key] : { flags: [spec[1]], help: spec[2] };
  const options = flags.map((each) => new Option(each, helpFor(each, flags, help)).helpGroup(heading));
  // Every switch has its opposite, so that the command line can undo what the config file sets.
  if (KEYS[key].type === flag && options.length === 1) options.push(opposite(options[0]).hideHelp());
  for (const option of options) {
    parser.addOption(option).on(`option:${option.name()}`, (word: string) => {
      typed[key] = option.required ? readWord(key, option, word, typed[key]) : readSwitch(option, typed[key]);
    });
  }
}

/** A switch's help tells what it is when on, which its negative form must not claim. */
function helpFor(shown: string, all: readonly string[], help: string): string {
  if (!shown.startsWith('--no-')) return help;
  return all.length > 1 ? `the opposite of ${all[0]}` : `turn off ${help}`;
}

function opposite(option: Option): Option {
  return new Option(option.negate ? `--${option.name().slice('no-'.length)}` : `--no-${option.name()}`);
}

function readSwitch(option: Option, earlier: unknown): boolean {
  if (earlier === option.negate) throw usageError(`${option.long} contradicts ${opposite(option).long}. Drop one.`);
  return !option.negate;
}

function readWord(key: Key, option: Option, word: string, earlier: unknown): unknown {
  if (word.startsWith('--')) throw usageError(`${option.flags} needs a value, but ${word} follows it.`);
  if (isOptionName(key)) {
    const value = optionFromText(key, word);
    readOptions({ [key]: value });
    return value;
  }
  const { type }: KeyInfo = KEYS[key];
  const value = type.read(type.schema.type === 'integer' && /^-?\d+$/.test(word) ? Number(word) : word);
  if (value === undefined) {
    const near = didYouMean(word, (type.schema.enum as string[] | undefined) ?? []);
    throw usageError(`${option.long} must be ${type.expects}; got "${word}".${near}`);
  }
  return type === PATHS || type === NAMES ? [earlier ?? [], value].flat() : value;
}
