import type { Shard } from '../batch/plan.js';
import type { Point } from '../formats/picture.js';
import { type OptionType, text } from '../render/option-types.js';

/** A control character is what JSON makes of a Windows path's single backslash, as in `games\totala`. */
export const path: OptionType<string> = {
  ...text,
  expects: 'a path',
  read: (value) => (typeof value === 'string' && /\p{Cc}/u.test(value) ? undefined : text.read(value)),
};

/** A list, of which one item may also be given bare. */
export function list(item: OptionType<string>): OptionType<string[]> {
  return {
    expects: `${item.expects}, or a list of them`,
    schema: { anyOf: [item.schema, { type: 'array', items: item.schema }] },
    read(value) {
      const items = [value].flat().map(item.read);
      return items.every((each) => each !== undefined) ? items : undefined;
    },
  };
}

/** A string that holds several whole numbers. */
function numbers<T>(pattern: RegExp, expects: string, make: (parts: number[]) => T | undefined): OptionType<T> {
  return {
    expects,
    schema: { type: 'string', pattern: pattern.source },
    read(value) {
      const parts = typeof value === 'string' ? pattern.exec(value)?.slice(1).map(Number) : undefined;
      return parts && make(parts);
    },
  };
}

export const shard = numbers<Shard>(/^(\d+)\/(\d+)$/, 'i/n with i from 1 to n, such as 2/3', ([index, count]) =>
  index >= 1 && index <= count ? { index, count } : undefined,
);

export const point = numbers<Point>(/^(-?\d+), ?(-?\d+)$/, 'X,Y in whole pixels, such as 40,25', ([x, y]) => ({
  x,
  y,
}));

export const rectangle = numbers(
  /^(-?\d+), ?(-?\d+), ?(-?\d+), ?(-?\d+)$/,
  'left,top,right,bottom in whole pixels, such as 10,20,50,24',
  ([left, top, right, bottom]) => (left < right && top < bottom ? { left, top, right, bottom } : undefined),
);

const RULE_SETTINGS = ['off', 'note', 'warning', 'error', false, true] as const;

export const ruleSetting: OptionType<(typeof RULE_SETTINGS)[number]> = {
  expects: '"off", "note", "warning" or "error"',
  schema: { enum: RULE_SETTINGS },
  read: (value) => RULE_SETTINGS.find((setting) => setting === value),
};
