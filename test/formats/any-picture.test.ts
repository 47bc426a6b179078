import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { BMP, GIF, TGA } from '../../scripts/fuzz/picture-seeds.js';
import { readPicture } from '../../src/formats/any-picture.js';
import { decodeGif } from '../../src/formats/gif.js';
import { type Picture, rgbaOf } from '../../src/formats/picture.js';
import { encodePng } from '../../src/formats/png.js';
import { readScreenshot } from '../../src/host/read-picture.js';
import { openAssets, render } from '../../src/index.js';
import { corpusPath, corpusTest } from '../support/corpus.js';
import { projectPath, tempFolder } from '../support/files.js';
import { colorRow, refusal } from '../support/pictures.js';

/** 40×24, in four colours that meet at 16,8. They were written by cjpeg, Pillow (CMYK) and ImageMagick (YCCK). */
const jpeg = (name: string) => readFileSync(projectPath('test/formats/jpegs', `${name}.jpg`));
const [RED, GREEN, BLUE, YELLOW] = [
  [200, 40, 40],
  [40, 180, 60],
  [50, 60, 210],
  [230, 220, 90],
];

function expectCorners({ width, height, pixels }: Picture, colors: number[][]) {
  const corners = [0, width - 1, width * (height - 1), width * height - 1];
  const found = corners.flatMap((at) => [...pixels.subarray(at * 4, at * 4 + 3)]);
  expect(Math.max(...colors.flat().map((value, at) => Math.abs(value - found[at])))).toBeLessThan(6);
}

describe('JPEG', () => {
  test.each(['rgb', 'cmyk', 'ycck', 'restart', 'progressive-restart'])('%s has its colours', (name) => {
    expectCorners(readPicture(jpeg(name), 'a'), [RED, GREEN, BLUE, YELLOW]);
  });

  test('it may have padding before a marker', () => {
    const padded = Buffer.concat([jpeg('restart').subarray(0, -2), Buffer.of(0xff, 0xff, 0xff, 0xd9)]);
    expectCorners(readPicture(padded, 'a'), [RED, GREEN, BLUE, YELLOW]);
  });

  test('a grey one may end within a restart interval', () => {
    const greys = [88, 124, 74, 208].map((grey) => [grey, grey, grey]);
    expectCorners(readPicture(jpeg('grey-restart'), 'a'), greys);
  });

  test.each([
    [3, 40, [YELLOW, BLUE, GREEN, RED]],
    [6, 24, [BLUE, RED, YELLOW, GREEN]],
    [8, 24, [GREEN, YELLOW, RED, BLUE]],
  ])('a photo of orientation %i is turned upright', (orientation, width, corners) => {
    const exif = `\xff\xd8\xff\xe1\0\x1eExif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0${String.fromCharCode(orientation)}\0\0`;
    const photo = Buffer.concat([Buffer.from(exif, 'latin1'), jpeg('rgb').subarray(2)]);
    expect(readPicture(photo, 'a').width).toBe(width);
    expectCorners(readPicture(photo, 'a'), corners);
    expectCorners(readPicture(photo, 'a', { upright: false }), [RED, GREEN, BLUE, YELLOW]);
  });

  test('one that is cut short or too large is refused', () => {
    const bytes = jpeg('rgb');
    expect(() => readPicture(bytes.subarray(0, -20), 'a')).toThrow(refusal('malformed', /truncated/));
    bytes.writeUInt32BE(0x2000_2000, bytes.indexOf('\xff\xc0', 0, 'latin1') + 5);
    expect(() => readPicture(bytes, 'a')).toThrow(refusal('limit', /JPEG/));
  });
});

describe('GIF', () => {
  test('each frame is whole, after the one before was kept, undone or cleared', () => {
    const reds = [...decodeGif(GIF.animated, 'a')].map(({ pixels }) => [...pixels.filter((_, at) => at % 4 === 0)]);
    expect(reds).toEqual([
      [10, 10, 10, 10],
      [10, 20, 10, 10],
      [10, 10, 30, 10],
      [10, 10, 0, 20],
    ]);
  });

  test('one that is cut short is refused', () => {
    expect(() => [...decodeGif(GIF.animated.subarray(0, -4), 'a')]).toThrow(refusal('malformed', /truncated/));
  });
});

test.each([
  ['a.bmp', BMP.rgb],
  ['a.TGA', TGA.rgb],
  ['a.gif', GIF.animated],
  ['a.jpg', jpeg('rgb')],
  ['misnamed.png', jpeg('rgb')],
])('%s can be a backdrop or a background', (name, bytes) => {
  const folder = tempFolder({ [name]: bytes, 'same.png': encodePng(readPicture(bytes, name)) });
  const tank = openAssets(projectPath('sample')).load('tank');
  const over = (file: string) => [
    render(tank, { view: 'showcase', size: 24, backdrop: join(folder, file) }).pixels,
    render(tank, { background: join(folder, file) }).pixels,
  ];
  expect(over(name)).toEqual(over('same.png'));
});

test("a screenshot's alpha is ignored", () => {
  const folder = tempFolder({ 'a.png': encodePng(colorRow([1, 2, 3, 0], [4, 5, 6, 9])) });
  expect([...rgbaOf(readScreenshot(join(folder, 'a.png')))]).toEqual([1, 2, 3, 255, 4, 5, 6, 255]);
});

corpusTest('every valid BMP and TGA has the colours that Pillow gives', () => {
  const colorsOf = (...path: string[]) => rgbaOf(readPicture(readFileSync(corpusPath('pictures', ...path)), path[1]));
  const names = readdirSync(corpusPath('pictures/expected')).map((name) => name.replace(/\.png$/, ''));
  const wrong = names.filter((name) => {
    const [ours, expected] = [colorsOf(name.slice(-3), name), colorsOf('expected', `${name}.png`)];
    // Decoders widen 5 bits differently.
    return !expected.every((value, at) => at % 4 === 3 || Math.abs(value - ours[at]) <= 8);
  });
  expect([names.length, wrong]).toEqual([38, []]);
});
