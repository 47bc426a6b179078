import { PICTURE_FILE } from '../formats/any-picture.js';
import type { Picture } from '../formats/picture.js';
import { type Rect, rect as rectList } from '../formats/scene.js';
import { integer, isInRange, type OptionType, real } from '../formats/value-types.js';

export * from '../formats/value-types.js';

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

function readPictureSource(value: unknown, takesColor: boolean): PictureSource | undefined {
  // Its fields are checked when it is read.
  if (typeof value === 'object' && value !== null && 'width' in value) return { picture: value as Picture };
  if (typeof value !== 'string') return undefined;
  if (PICTURE_FILE.test(value)) return { file: value };
  if (!takesColor || !COLOR.test(value)) return undefined;
  const color = Number.parseInt(value.slice(1), 16);
  return { rgb: [color >> 16, (color >> 8) & 255, color & 255] };
}

export const picture: OptionType<PictureSource> = {
  expects: 'the path of a .png, .pcx, .bmp, .tga, .gif or .jpg file',
  schema: { type: 'string', pattern: PICTURE_FILE.source },
  read: (value) => readPictureSource(value, false),
};

export const pictureOrColor: OptionType<PictureSource> = {
  expects: `a colour such as "#607040", or ${picture.expects}`,
  schema: { type: 'string', pattern: `${COLOR.source}|${PICTURE_FILE.source}` },
  read: (value) => readPictureSource(value, true),
};

const DIRECTION = /^\s*([+-]?\d+(?:\.\d+)?)\s*,\s*(\d+(?:\.\d+)?)\s*$/;

export const direction: OptionType<[azimuth: number, elevation: number]> = {
  expects: 'degrees from -360 to 360 and from 1 to 90, such as -60,45',
  schema: { type: 'string', pattern: DIRECTION.source },
  read(value) {
    const [azimuth, elevation] = (typeof value === 'string' && DIRECTION.exec(value)?.slice(1).map(Number)) || [];
    return isInRange(azimuth, -360, 360) && isInRange(elevation, 1, 90) ? [azimuth, elevation] : undefined;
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
  expects: `a palette index from 0 to 255, ${pictureOrColor.expects}`,
  schema: { anyOf: [paletteIndex.schema, pictureOrColor.schema] },
  read(value) {
    const index = paletteIndex.read(value);
    return index === undefined ? readPictureSource(value, true) : { index };
  },
};

const RECT_TEXT = /^-?\d+(, ?-?\d+){3}$/;

export const rect: OptionType<Rect> = {
  expects: rectList.expects.replace('[X, Y, W, H]', 'X,Y,W,H'),
  schema: { anyOf: [rectList.schema, { type: 'string', pattern: RECT_TEXT.source }] },
  read: (value) =>
    rectList.read(typeof value === 'string' && RECT_TEXT.test(value) ? value.split(',').map(Number) : value),
};
