// Says which part of a refused value is wrong, and how to mend it.

import * as v from 'valibot';
import { didYouMean } from '../diagnostics/suggestions.js';
import { FIRST_ISSUE, isObject, type OptionType } from './value-types.js';

export type Path = readonly (string | number)[];

export interface Fault {
  path: Path;
  /** The key at the end of the path is wrong, not its value. */
  isInKey?: boolean;
  problem: string;
}

/** As in `units[2].pose`. */
export const pathText = (path: Path): string =>
  path.map((key, at) => (typeof key === 'number' ? `[${key}]` : at === 0 ? key : `.${key}`)).join('');

/** Explains why `type` refuses a value. `name` is for the whole, and `show` gives a part as the user wrote it. */
export function faultIn(
  type: OptionType<unknown>,
  value: unknown,
  name: string,
  show: (value: unknown, path: Path) => string = shown,
  path: Path = [],
): Fault {
  const place = pathText(path);
  const what = place || name;
  // Before a missing key, which is most often this one misspelt.
  const stray = isObject(value) && !type.isOpen ? Object.keys(value).find((key) => !type.partAt?.(key)) : undefined;
  if (type.keys && stray !== undefined) {
    const advice = didYouMean(stray, type.keys) || ` The keys are ${type.keys.join(', ')}.`;
    const problem = type.strayKey?.(stray, place) ?? `unknown key "${stray}"${place && ` in ${place}`}.${advice}`;
    return { path: [...path, stray], isInKey: true, problem };
  }
  const [first] = v.safeParse(type, value, FIRST_ISSUE).issues as [v.GenericIssue];
  // A union lists the issues of its options. One with a path is from the option that was meant.
  const issue = first.path ? first : (first.issues?.find((each) => each.path) ?? first);
  const step = issue.path?.[0];
  const key = step?.key as string | number;
  const part = step && type.partAt?.(key);
  if (part && step.origin === 'key') return { path, problem: `${what} needs "${key}".` };
  if (part) return faultIn(part, step.value, name, show, [...path, key]);
  if (type.partAt && issue.type === 'check') return { path, problem: `${what} ${issue.message}` };
  const got = show(value, path).replace(/\s+/g, ' ');
  const brief = got.length > 60 ? `${got.slice(0, 60)}…` : got;
  return { path, problem: `${what} must be ${type.expects}; got ${brief}.${adviceOn(value, type)}` };
}

function shown(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map((item) => (Array.isArray(item) ? '[…]' : shown(item))).join(', ')}]`;
  return typeof value === 'string' ? JSON.stringify(value) : isObject(value) ? 'an object' : String(value);
}

function adviceOn(value: unknown, type: OptionType<unknown>): string {
  if ([value].flat().some((each) => typeof each === 'string' && /\p{Cc}/u.test(each))) return ' Double each backslash.';
  if (typeof value === 'string') {
    const unquoted = value === 'true' || value === 'false' ? value === 'true' : Number(value.trim() || Number.NaN);
    if (type.read(unquoted) !== undefined) return ' Drop the quotes.';
  }
  return type.advice?.(value) ?? '';
}
