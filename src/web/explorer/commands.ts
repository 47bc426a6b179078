// What the page offers to copy: the `render` command for a picture, and the config file's override for it.

import type { SubjectName } from '../../assets/select.js';
import type { AssetOptions } from '../../assets/source.js';
import type { FullLook } from '../../look/look.js';
import { flag } from '../../look/option-types.js';
import { LOOK_OPTIONS, type OptionName, optionFromText } from '../../look/options.js';
import { neutralIn } from './protocol.js';

/** The values that give `look` when laid over `beneath`. One that nothing can undo is undefined. */
export function valuesOver(beneath: FullLook, look: FullLook): Record<string, unknown> {
  const neutral = neutralIn(look);
  const values: Record<string, unknown> = {};
  for (const key of Object.keys(beneath) as OptionName[])
    values[key] = neutral[key] && optionFromText(key, neutral[key]);
  for (const [key, value] of Object.entries(look)) values[key] = value ?? values[key];
  return values;
}

/** An item for the config file's `overrides`, with all that differs from what the file gives this subject now. */
export function overrideText(name: string, configured: FullLook, look: FullLook): string {
  const differs = ([key, value]: [string, unknown]): boolean =>
    value !== undefined && JSON.stringify(value) !== JSON.stringify(configured[key as OptionName]);
  const changes = Object.entries(valuesOver(configured, look)).filter(differs);
  const entries = [['match', name.replace(/[*?[\]{}()!+@|\\]/g, '\\$&')], ...changes];
  return `{ ${entries.map((entry) => entry.map((part) => JSON.stringify(part)).join(': ')).join(', ')} }`;
}

interface Rendering extends SubjectName {
  source: string;
  options: AssetOptions;
  /** By key, in the order of the flags. */
  values: Record<string, unknown>;
  file: string;
}

/** What follows the program's name. */
export function renderWords({ source, name, kind, options, values, file }: Rendering): string[] {
  const { game, palette, engine } = options;
  const flags = [
    ...Object.entries({ game, palette, engine, kind, ...values }).flatMap(([key, value]) => flagWords(key, value)),
    ...(file.startsWith('-') ? flagWords('out', file) : ['-o', file]),
  ];
  const subject = [source, name];
  return [
    'render',
    ...(subject.some((word) => word.startsWith('-')) ? [...flags, '--', ...subject] : [...subject, ...flags]),
  ];
}

function flagWords(key: string, value: unknown): string[] {
  if (key === 'rect' && Array.isArray(value)) return ['--rect', value.join()];
  if (Array.isArray(value)) return value.flatMap((each) => flagWords(key, each));
  // A pose that is written out in the config file has no flag, and `render` finds it there.
  if (value === undefined || typeof value === 'object') return [];
  if (value === false) return [`--no-${key}`];
  return LOOK_OPTIONS[key as OptionName]?.type === flag ? [`--${key}`] : [`--${key}`, String(value)];
}

/** Words as they must be typed into a shell. */
export function quoted(words: string[], isWindows: boolean): string {
  return words.map(isWindows ? quotedForWindows : quotedForPosix).join(' ');
}

function quotedForPosix(word: string): string {
  return /^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** Double quotes suit both cmd and PowerShell. Backslashes count double only before a quote. */
function quotedForWindows(word: string): string {
  return /^[\w+=:./\\-]+$/.test(word)
    ? word
    : `"${word.replace(/(\\*)("|$)/g, (_, slashes, quote) => `${slashes}${slashes}${quote && '\\"'}`)}"`;
}
