// The types of value that flags, looks and JSON files have in common: valibot schemas, with words for people.

import * as v from 'valibot';
import { didYouMean } from '../diagnostics/suggestions.js';
import { angleText } from '../diagnostics/words.js';

/** What a message needs to know of a type, to say where a value goes wrong and how to mend it. */
interface Help {
  /** A sentence about a refused value, with its leading space, or nothing. */
  advice?(value: unknown): string;
  /** The type of an item, or of a key's value. A type without parts is refused as a whole. */
  partAt?(key: string | number): OptionType<unknown> | undefined;
  /** All the keys that an object may have. */
  keys?: readonly string[];
  /** Takes the place of the usual sentence about another key. */
  strayKey?(key: string, place: string): string | undefined;
  /** An object whose other keys are ignored. */
  isOpen?: boolean;
}

/** Turns a value as it is `Written` into the form `T` that drawing uses. */
export interface OptionType<T, Written = unknown> extends v.GenericSchema<Written, T>, Help {
  /** Completes "must be …". */
  expects: string;
  /** Undefined if the value is not allowed. */
  read(value: unknown): T | undefined;
}

export const FIRST_ISSUE = { abortEarly: true };

export function optionType<T, Written>(
  expects: string,
  schema: v.GenericSchema<Written, T>,
  help?: Help,
): OptionType<T, Written> {
  function read(value: unknown): T | undefined {
    const result = v.safeParse(schema, value, FIRST_ISSUE);
    return result.success ? result.output : undefined;
  }
  return { ...schema, ...help, expects, read };
}

export const flag = optionType('true or false', v.boolean());

export const text = optionType('a name', v.pipe(v.string(), v.nonEmpty()));

export const integer = (least: number, most: number): OptionType<number, number> =>
  optionType(
    `a whole number from ${least} to ${most}`,
    v.pipe(v.number(), v.integer(), v.minValue(least), v.maxValue(most)),
  );

export const real = (least: number, most: number): OptionType<number, number> =>
  optionType(`a number from ${least} to ${most}`, v.pipe(v.number(), v.minValue(least), v.maxValue(most)));

export const choice = <T extends string>(choices: readonly T[]): OptionType<T, string> =>
  optionType<T, string>(`one of ${choices.join(', ')}`, v.picklist(choices), {
    advice: (value) => (typeof value === 'string' ? didYouMean(value, choices) : ''),
  });

/** A value of the first type, or else of the second. */
export const either = <A, WrittenA, B, WrittenB>(
  first: OptionType<A, WrittenA>,
  second: OptionType<B, WrittenB>,
): OptionType<A | B, WrittenA | WrittenB> =>
  optionType(`${first.expects}, or ${second.expects}`, v.union([first, second]));

export const word = <T extends string>(only: T): OptionType<T, T> => optionType(only, v.literal(only));

export const converted = <From, To, Written>(
  type: OptionType<From, Written>,
  convert: (value: From) => To,
): OptionType<To, Written> => optionType(type.expects, v.pipe(type, v.transform(convert)));

export const matching = (expects: string, pattern: RegExp): OptionType<string, string> =>
  optionType(expects, v.pipe(v.string(), v.regex(pattern)));

/** Text in which each group of a pattern is a number. `make` gives nothing for numbers that are not allowed. */
export function numbersIn<T>(
  expects: string,
  pattern: RegExp,
  make: (numbers: number[]) => T | undefined,
): OptionType<T, string> {
  const made = converted(matching(expects, pattern), (written) =>
    make((pattern.exec(written) as string[]).slice(1).map(Number)),
  );
  const isAllowed = v.check((value: T | undefined) => value !== undefined);
  return optionType(expects, v.pipe(made, isAllowed)) as OptionType<T, string>;
}

const toGameUnits = (degrees: number): number => Math.round((degrees * 65536) / 360) & 0xffff;

/** Gives the game's units, 0..65535. */
export const angle = optionType(
  'degrees from -360 to 360, or game units in hex from 0x0 to 0xffff, such as 0x8000',
  v.union([converted(real(-360, 360), toGameUnits), converted(matching('hex', /^0[xX][0-9a-fA-F]{1,4}$/), Number)]),
  { advice: (value) => (Number.isInteger(value) ? ` For game units write "${angleText(Number(value))}".` : '') },
);

/** A list of so many numbers, each of its own type. */
export const tuple = <Items extends number[]>(
  expects: string,
  ...items: { [At in keyof Items]: OptionType<number, number> }
): OptionType<Items, readonly number[]> =>
  optionType(expects, v.strictTuple(items) as v.GenericSchema as v.GenericSchema<readonly number[], Items>);

export const array = <T, Written>(item: OptionType<T, Written>): OptionType<T[], readonly Written[]> =>
  optionType<T[], readonly Written[]>('a list in [ ]', v.array(item), { partAt: () => item });

/** A list, of which one item may also be given bare. */
export const list = <T, Written>(item: OptionType<T, Written>): OptionType<T[], Written | readonly Written[]> =>
  optionType<T[], Written | readonly Written[]>(
    `${item.expects}, or a list of them`,
    v.union([converted(item, (only) => [only]), v.array(item)]),
  );

export const pieceGlobs = list(optionType("a piece's name or a glob", text));

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Valibot would take a list for an object. */
const notList = <Written>(): v.GenericSchema<Written> => v.custom<Written>(isObject);

const AN_OBJECT = 'an object in { }';

/** A key that an object must have. Editors show the description. */
export const required = <T, Written>(type: OptionType<T, Written>, description: string): OptionType<T, Written> =>
  optionType(type.expects, v.pipe(type, v.description(description)));

/** A key that an object may have. */
export const optional = <T, Written>(
  type: OptionType<T, Written>,
  description: string,
): v.OptionalSchema<OptionType<T, Written>, undefined> => v.optional(required(type, description));

/** A key that has a value even if it is left out. */
export const defaulted = <T, Written>(
  type: OptionType<T, Written>,
  fallback: NoInfer<Written>,
  description: string,
): v.OptionalSchema<OptionType<T, Written>, () => Written> => v.optional(required(type, description), () => fallback);

type Keys = Record<string, OptionType<unknown> | v.OptionalSchema<OptionType<unknown>, unknown>>;
type Plain<Of extends Keys> = v.ObjectSchema<Of, undefined>;

export function object<Of extends Keys>(
  keys: Of,
  help: Pick<Help, 'strayKey' | 'isOpen'> = {},
): OptionType<v.InferOutput<Plain<Of>>, v.InferInput<Plain<Of>>> {
  const schema = (help.isOpen ? v.object(keys) : v.strictObject(keys)) as Plain<Of>;
  function partAt(key: string | number): OptionType<unknown> | undefined {
    const part = Object.hasOwn(keys, key) ? keys[key] : undefined;
    return part && 'wrapped' in part ? part.wrapped : part;
  }
  const checked = v.pipe(notList<v.InferInput<Plain<Of>>>(), schema);
  return optionType(AN_OBJECT, checked, { ...help, keys: Object.keys(keys), partAt });
}

/** An object whose keys the user chooses. Valibot's `record` would drop one named "prototype". */
export function named<T>(value: OptionType<T>): OptionType<Map<string, T>> {
  const toMap = v.transform((written: object) => new Map(Object.entries(written)));
  return optionType(AN_OBJECT, v.pipe(notList<object>(), toMap, v.map(v.string(), value)), { partAt: () => value });
}

/** Adds a rule about an object as a whole. `problem` follows its name, and `jsonSchema` tells editors the same. */
export const withRule = <T, Written>(
  type: OptionType<T, Written>,
  problem: string,
  holds: (value: T) => boolean,
  jsonSchema: Record<string, unknown> = {},
): OptionType<T, Written> => optionType(type.expects, v.pipe(type, v.check(holds, problem), v.metadata(jsonSchema)));

/** An object that must have one of these keys at least. */
export const withAnyOf = <T, Written>(
  type: OptionType<T, Written>,
  keys: (keyof T & string)[],
  problem: string,
): OptionType<T, Written> =>
  withRule(type, problem, (value) => keys.some((key) => value[key] !== undefined), {
    anyOf: keys.map((key) => ({ required: [key] })),
  });

/** What a unit's script can be asked to do. */
export const ACTIONS = ['activate', 'deactivate', 'move', 'aim', 'fire', 'build'] as const;

/** What a look or a scene can ask for. Dying is apart, since it leaves no unit to pose. */
export const ALL_ACTIONS = [...ACTIONS, 'die'] as const;
