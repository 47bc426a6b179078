import type { Picture } from '../formats/picture.js';
import { isObject, POSE_SCHEMA, type PoseFile, poseProblem } from '../formats/pose-file.js';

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

const isWithin = (value: unknown, least: number, most: number): value is number =>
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
    read: (value) => (isWithin(value, minimum, maximum) && Number.isInteger(value) ? value : undefined),
  };
}

export function real(minimum: number, maximum: number): OptionType<number> {
  return {
    expects: `a number from ${minimum} to ${maximum}`,
    schema: { type: 'number', minimum, maximum },
    read: (value) => (isWithin(value, minimum, maximum) ? value : undefined),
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
    if (isWithin(value, -360, 360)) return Math.round((value * 65536) / 360) & 0xffff;
    return typeof value === 'string' && HEX_ANGLE.test(value) ? Number(value) : undefined;
  },
};

/** One number, which stands for both of a pair, or two in a string that matches `pattern`. */
function pair(each: OptionType<number>, pattern: RegExp, form: string): OptionType<[number, number]> {
  return {
    expects: `${each.expects}, or ${form}`,
    schema: { anyOf: [each.schema, { type: 'string', pattern: pattern.source }] },
    read(value) {
      const parts = typeof value === 'string' ? pattern.exec(value)?.slice(1).map(Number) : [value, value];
      const [first, second] = (parts ?? []).map(each.read);
      return first === undefined || second === undefined ? undefined : [first, second];
    },
  };
}

export const percentRange = pair(real(0, 100), /^(\d+(?:\.\d+)?)\.\.(\d+(?:\.\d+)?)$/, 'a range such as 0..100');

export const dimensions = (most: number): OptionType<[number, number]> =>
  pair(integer(1, most), /^(\d+)[xX](\d+)$/, 'a width and height such as 128x96');

/** A colour, the path of a picture, or the picture itself. */
export type PictureSource = { rgb: [number, number, number] } | { file: string } | { picture: Picture };
export type Background = { index: number } | PictureSource;

const COLOR = /^#[0-9a-fA-F]{6}$/;
const PICTURE_FILE = /\.([pP][nN][gG]|[pP][cC][xX])$/;

function readPictureSource(value: unknown, file: RegExp, takesColor: boolean): PictureSource | undefined {
  // Its fields are checked when it is read.
  if (typeof value === 'object' && value !== null && 'width' in value) return { picture: value as Picture };
  if (typeof value !== 'string') return undefined;
  if (file.test(value)) return { file: value };
  if (!takesColor || !COLOR.test(value)) return undefined;
  const color = Number.parseInt(value.slice(1), 16);
  return { rgb: [color >> 16, (color >> 8) & 255, color & 255] };
}

export const picture: OptionType<PictureSource> = {
  expects: 'the path of a .png or .pcx file',
  schema: { type: 'string', pattern: PICTURE_FILE.source },
  read: (value) => readPictureSource(value, PICTURE_FILE, false),
};

export const pictureOrColor: OptionType<PictureSource> = {
  expects: `a colour such as "#607040", or ${picture.expects}`,
  schema: { type: 'string', pattern: `${COLOR.source}|${PICTURE_FILE.source}` },
  read: (value) => readPictureSource(value, PICTURE_FILE, true),
};

const DIRECTION = /^\s*([+-]?\d+(?:\.\d+)?)\s*,\s*(\d+(?:\.\d+)?)\s*$/;

export const direction: OptionType<[azimuth: number, elevation: number]> = {
  expects: 'degrees from -360 to 360 and from 1 to 90, such as -60,45',
  schema: { type: 'string', pattern: DIRECTION.source },
  read(value) {
    const [azimuth, elevation] = (typeof value === 'string' && DIRECTION.exec(value)?.slice(1).map(Number)) || [];
    return isWithin(azimuth, -360, 360) && isWithin(elevation, 1, 90) ? [azimuth, elevation] : undefined;
  },
};

const player = integer(0, 9);

export const team: OptionType<number | 'none'> = {
  expects: `${player.expects}, or none`,
  schema: { anyOf: [player.schema, { const: 'none' }] },
  read: (value) => (value === 'none' ? value : player.read(value)),
};

const paletteIndex = integer(0, 255);

export const background: OptionType<Background> = {
  expects: 'a palette index from 0 to 255, a colour such as "#203040", or the path of a .png file',
  schema: { anyOf: [paletteIndex.schema, { type: 'string', pattern: '^#[0-9a-fA-F]{6}$|\\.[pP][nN][gG]$' }] },
  read(value) {
    const index = paletteIndex.read(value);
    return index === undefined ? readPictureSource(value, /\.png$/i, true) : { index };
  },
};
