// The types of value that only look options have.

import * as v from 'valibot';
import { PICTURE_FILE } from '../formats/any-picture.js';
import type { Picture } from '../formats/picture.js';
import { rect as rectList } from '../formats/scene.js';
import {
  converted,
  either,
  integer,
  isObject,
  matching,
  numbersIn,
  type OptionType,
  optionType,
  real,
  tuple,
  word,
} from '../formats/value-types.js';

export { pose } from '../formats/pose-file.js';
export * from '../formats/value-types.js';

type Pair = [number, number];

/** One number, which stands for both of a pair, or two in a string that matches `pattern`. */
const pair = (each: OptionType<number, number>, form: string, pattern: RegExp): OptionType<Pair> =>
  either(
    converted(each, (both): Pair => [both, both]),
    numbersIn(form, pattern, tuple<Pair>(form, each, each).read),
  );

export const percentRange = pair(real(0, 100), 'a range such as 0..100', /^(\d+(?:\.\d+)?)\.\.(\d+(?:\.\d+)?)$/);

export const dimensions = (most: number): OptionType<Pair> =>
  pair(integer(1, most), 'a width and height such as 128x96', /^(\d+)[xX](\d+)$/);

/** A colour, the path of a picture, or the picture itself. */
export type PictureSource = { rgb: [number, number, number] } | { file: string } | { picture: Picture };
export type Background = { index: number } | PictureSource;

const color = converted(matching('a colour such as "#607040"', /^#[0-9a-fA-F]{6}$/), (written): PictureSource => {
  const rgb = Number.parseInt(written.slice(1), 16);
  return { rgb: [rgb >> 16, (rgb >> 8) & 255, rgb & 255] };
});

const pictureFile = matching('the path of a .png, .pcx, .bmp, .tga, .gif or .jpg file', PICTURE_FILE);

/** Its fields are checked when it is read. */
const pictureInMemory = v.custom<Picture>((value) => isObject(value) && 'width' in value);

export const picture = converted(
  optionType(pictureFile.expects, v.union([pictureFile, pictureInMemory])),
  (given): PictureSource => (typeof given === 'string' ? { file: given } : { picture: given }),
);

export const pictureOrColor = either(color, picture);

export const background: OptionType<Background> = optionType(
  `a palette index from 0 to 255, ${pictureOrColor.expects}`,
  v.union([converted(integer(0, 255), (index) => ({ index })), pictureOrColor]),
);

const DIRECTION = 'degrees from -360 to 360 and from 1 to 90, such as -60,45';

export const direction = numbersIn(
  DIRECTION,
  /^\s*([+-]?\d+(?:\.\d+)?)\s*,\s*(\d+(?:\.\d+)?)\s*$/,
  tuple<[azimuth: number, elevation: number]>(DIRECTION, real(-360, 360), real(1, 90)).read,
);

export const team = either(integer(0, 9), word('none'));

const RECT = rectList.expects.replace('[X, Y, W, H]', 'X,Y,W,H');

export const rect = optionType(
  RECT,
  v.union([rectList, numbersIn(RECT, /^(-?\d+), ?(-?\d+), ?(-?\d+), ?(-?\d+)$/, rectList.read)]),
);
