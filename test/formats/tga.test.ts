import { expect, test } from 'vitest';
import { rgbaOf } from '../../src/formats/picture.js';
import { readTga } from '../../src/formats/tga.js';
import { refusal } from '../support/pictures.js';

/** Two by two pixels, after a three-byte ID. */
function tga(type: number, bits: number, body: number[], { flags = 0, map = [] as number[], first = 0 } = {}) {
  const mapFields = [first, 0, map.length / 3, 0, map.length && 24];
  return Uint8Array.of(
    3,
    Number(map.length > 0),
    type,
    ...mapFields,
    0,
    0,
    0,
    0,
    2,
    0,
    2,
    0,
    bits,
    flags,
    9,
    9,
    9,
    ...map,
    ...body,
  );
}

const [A, B] = [
  [3, 2, 1],
  [6, 5, 4],
];

test.each([
  ['true colour, bottom row first', tga(2, 24, [...A, ...B, ...A, ...A])],
  ['true colour, top row first', tga(2, 24, [...A, ...A, ...A, ...B], { flags: 0x20 })],
  ['true colour after an unused map', tga(2, 24, [...A, ...B, ...A, ...A], { map: B })],
  ['a run across rows', tga(10, 24, [0x82, ...A, 0, ...B], { flags: 0x20 })],
  ['a run past the end', tga(10, 24, [1, ...A, ...B, 0xff, ...A])],
  ['right to left', tga(2, 24, [...B, ...A, ...A, ...A], { flags: 0x10 })],
  ['an alpha that is never used', tga(10, 32, [0x82, ...A, 0, 0, ...B, 0], { flags: 0x28 })],
  ['a packed map', tga(9, 8, [0x82, 0, 0, 1], { map: [...A, ...B], flags: 0x20 })],
  ['a map that starts past 0', tga(1, 8, [5, 6, 5, 5], { map: [...A, ...B], first: 5 })],
])('reads %s', (_, bytes) => {
  expect([...rgbaOf(readTga(bytes, 'a.tga'))]).toEqual([1, 2, 3, 255, 1, 2, 3, 255, 1, 2, 3, 255, 4, 5, 6, 255]);
});

test('keeps the alpha of 32 bits', () => {
  expect([...readTga(tga(10, 32, [0x83, ...A, 77]), 'a.tga').pixels.subarray(12)]).toEqual([1, 2, 3, 77]);
});

test.each([
  ['malformed', /header/, new Uint8Array(4)],
  ['malformed', /not a TGA/, Buffer.from('this is some other file')],
  ['malformed', /truncated/, tga(2, 24, A)],
  ['malformed', /truncated/, tga(10, 24, [0x81, ...A])],
  ['unsupported', /type 32/, tga(32, 8, [])],
  ['unsupported', /colour map/, tga(1, 8, [])],
])('refuses as %s: %s', (code, message, bytes) => {
  expect(() => readTga(bytes, 'a.tga')).toThrow(refusal(code, message));
});
