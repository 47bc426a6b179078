// The kinds of value that flags, config files and scene files have in common.

import { isObject, POSE_SCHEMA, type PoseFile, poseProblem } from './pose-file.js';

/** One kind of option value: how to check it, and how to describe it to people and to JSON Schema. */
export interface OptionType<T> {
  /** Completes "must be …". */
  expects: string;
  schema: Record<string, unknown>;
  /** The value in the form that drawing uses, or undefined if it is not allowed. */
  read(value: unknown): T | undefined;
  /** For a value with parts: which of them is not allowed, as a sentence. */
  problem?(value: unknown): string | undefined;
}

export const isInRange = (value: unknown, least: number, most: number): value is number =>
  typeof value === 'number' && value >= least && value <= most;

export const flag: OptionType<boolean> = {
  expects: 'true or false',
  schema: { type: 'boolean' },
  read: (value) => (typeof value === 'boolean' ? value : undefined),
};

export const text: OptionType<string> = {
  expects: 'a name',
  schema: { type: 'string', minLength: 1 },
  read: (value) => (typeof value === 'string' && value !== '' ? value : undefined),
};

export function integer(minimum: number, maximum: number): OptionType<number> {
  return {
    expects: `a whole number from ${minimum} to ${maximum}`,
    schema: { type: 'integer', minimum, maximum },
    read: (value) => (isInRange(value, minimum, maximum) && Number.isInteger(value) ? value : undefined),
  };
}

export function real(minimum: number, maximum: number): OptionType<number> {
  return {
    expects: `a number from ${minimum} to ${maximum}`,
    schema: { type: 'number', minimum, maximum },
    read: (value) => (isInRange(value, minimum, maximum) ? value : undefined),
  };
}

export function choice<T extends string>(choices: readonly T[]): OptionType<T> {
  return {
    expects: `one of ${choices.join(', ')}`,
    schema: { enum: choices },
    read: (value) => choices.find((candidate) => candidate === value),
  };
}

/** A list, of which one item may also be given bare. */
export function list<T>(item: OptionType<T>): OptionType<T[]> {
  return {
    expects: `${item.expects}, or a list of them`,
    schema: { anyOf: [item.schema, { type: 'array', items: item.schema }] },
    read(value) {
      const items = [value].flat().map(item.read);
      return items.every((each) => each !== undefined) ? (items as T[]) : undefined;
    },
  };
}

export const pieceGlobs = list({ ...text, expects: "a piece's name or a glob" });

export const pose: OptionType<string | PoseFile> = {
  expects: 'the path of a pose file, or the pose itself',
  schema: { anyOf: [text.schema, POSE_SCHEMA] },
  read: (value) => text.read(value) ?? (poseProblem(value) ? undefined : (value as PoseFile)),
  problem: (value) => (isObject(value) ? poseProblem(value) : undefined),
};

export function orLoop(count: OptionType<number>): OptionType<number | 'loop'> {
  return {
    expects: `${count.expects}, or loop`,
    schema: { anyOf: [count.schema, { const: 'loop' }] },
    read: (value) => (value === 'loop' ? value : count.read(value)),
  };
}

const HEX_ANGLE = /^0[xX][0-9a-fA-F]{1,4}$/;

/** Gives the game's units, 0..65535. */
export const angle: OptionType<number> = {
  expects: 'degrees from -360 to 360, or game units in hex from 0x0 to 0xffff, such as 0x8000',
  schema: { anyOf: [real(-360, 360).schema, { type: 'string', pattern: HEX_ANGLE.source }] },
  read(value) {
    if (isInRange(value, -360, 360)) return Math.round((value * 65536) / 360) & 0xffff;
    return typeof value === 'string' && HEX_ANGLE.test(value) ? Number(value) : undefined;
  },
};

/** A list of whole numbers, each of its own kind. */
export function tuple<Items extends number[]>(
  expects: string,
  ...items: { [At in keyof Items]: OptionType<number> }
): OptionType<Items> {
  return {
    expects,
    schema: { type: 'array', items: items.map(({ schema }) => schema), minItems: items.length, maxItems: items.length },
    read(value) {
      if (!Array.isArray(value) || value.length !== items.length) return undefined;
      return items.every((item, at) => item.read(value[at]) !== undefined) ? ([...value] as Items) : undefined;
    },
  };
}

/** What a unit's script can be asked to do. */
export const ACTIONS = ['activate', 'deactivate', 'move', 'aim', 'fire', 'build'] as const;
