import { describe, expect, test } from 'vitest';
import { readOta } from '../../src/formats/ota.js';
import { checkScene, readScene } from '../../src/formats/scene.js';
import { NO_FEATURE, readTnt, VOID_CELL, writeTnt } from '../../src/formats/tnt.js';
import { listOf, meadow, otaOf, tntOf } from '../support/battlefield.js';

describe('TNT', () => {
  const map = { width: 4, height: 2, sea: 9, heightAt: (i: number) => i * 7 };
  const patched = (at: number, value: number) => {
    const bytes = Buffer.from(writeTnt(tntOf(map)));
    bytes.writeUInt32LE(value, at);
    return bytes;
  };

  test.each([0x2000, 0x1020] as const)('version %i reads back as it was written', (version) => {
    const tnt = tntOf({
      ...map,
      version,
      minimap: { width: 1, height: 1, pixels: Uint8Array.of(5) },
      features: [
        ['Tree', 1, 1],
        ['Räuber', 2, 0],
      ],
    });
    expect(readTnt(writeTnt(tnt), 'm.tnt')).toEqual(tnt);
  });

  test('an old cell has 8 bytes, with its code in the third', () => {
    const bytes = Buffer.from(writeTnt(tntOf({ ...map, version: 0x1020 })));
    bytes.set([33, 0xff, 2, 0xff, 0, 0, 77, 0, 34, 0, 0xfc], bytes.readUInt32LE(16));
    const { heights, codes } = readTnt(bytes, 'm.tnt');
    expect([heights[0], codes[0], heights[1], codes[1]]).toEqual([33, 2, 34, NO_FEATURE]);
  });

  test('of the high codes only that of a void cell counts, and of the sea level only the low byte', () => {
    const features = [0xfffa, 0xfffb, VOID_CELL, 0xfffe].map((code, i): [number, number, number] => [code, i, 0]);
    const { codes } = readTnt(writeTnt(tntOf({ ...map, features })), 'm.tnt');
    expect([...codes.slice(0, 4)]).toEqual([0xfffa, NO_FEATURE, VOID_CELL, NO_FEATURE]);
    expect(readTnt(patched(36, 0x1234), 'm.tnt').sea).toBe(0x34);
  });

  test.each([
    [0, 0x4000, 'Kingdoms'],
    [0, 7, 'this is no TNT map'],
    [4, 0xffff_ffff, 'past the limit of 4,096 cells'],
    [8, 0, 'no room for one tile'],
    [24, 9999, 'the block of tiles at byte'],
    [16, 1 << 30, 'the block of cells at byte'],
  ])('field %i as %i is refused', (at, value, words) => {
    expect(() => readTnt(patched(at, value), 'm.tnt')).toThrow(words);
  });
});

test('an OTA has schemas up to the first missing number, and start positions that may count themselves', () => {
  const specials = listOf(
    'Specials',
    'specialwhat=StartPos; XPos=5;',
    'specialwhat=Other;',
    'specialwhat=startpos7; ZPos=6;',
  );
  const features = listOf(
    'features',
    'Featurename=a; XPos=1; ZPos=2;',
    'Featurename=b; XPos=-1; ZPos=2;',
    'XPos=1; ZPos=2;',
  );
  const text = `[GlobalHeader]{ SCHEMACOUNT=1; [schema 1]{ Type=Hard; } [Schema 0]{ ${specials} ${features} } [Schema 3]{} }`;
  expect(readOta(Buffer.from(text), 'm.ota', () => {}).schemas).toEqual([
    {
      type: '',
      starts: [
        { number: 1, x: 5, z: 0 },
        { number: 7, x: 0, z: 6 },
      ],
      features: [{ name: 'a', x: 1, z: 2 }],
      units: [],
    },
    { type: 'Hard', starts: [], features: [], units: [] },
  ]);
});

describe('a scene file', () => {
  const read = (text: string) => readScene(Buffer.from(text), 's.json');
  const withUnit = (keys: string) =>
    `{ "map": "m",\n  "units": [\n    { "name": "a", "x": 1, "z": 2 },\n    { ${keys} } ] }`;

  test('has its positions rounded to 16.16, with or without a byte order mark', () => {
    const { units } = read(`\ufeff${withUnit('"name": "b", "x": 0.1, "z": 0, "heading": 90')}`);
    expect(units[1]).toMatchObject({ x: 6554 / 65_536, z: 0, heading: 0x4000 });
  });

  test.each([
    [withUnit('"name": "b", "x": 1'), 'line 4, column 5: units[1] needs "z".'],
    [withUnit('"nmae": "b"'), 'line 4, column 7: unknown key "nmae" in units[1]. Did you mean name?'],
    [
      withUnit('"team": 10, "name": "b", "x": 1, "z": 2'),
      'line 4, column 15: units[1].team must be a whole number from 0 to 9; got 10.',
    ],
    [withUnit('"heading": 32768, "name": "b", "x": 1, "z": 2'), 'For game units write "0x8000".'],
    [withUnit('"pose": { "slots": [{}] }, "name": "b", "x": 1, "z": 2'), 'units[1].pose.slots[0] needs "piece"'],
    [withUnit('"x": 1,'), 'line 4, column 15: bad JSON'],
    ['{ "map": "m",\n"rect": [0, 0, 0, 5] }', 'line 2, column 9: rect must be [X, Y, W, H]'],
    ['{ "map": "m", "features": [{ "name": "t", "cell": [1, 1], "x": 3 }] }', 'features[0] needs either "cell"'],
    ['{ "map": "m", "ground": {} }', 'not both'],
    ['{ "units": [] }', 'a scene needs "map"'],
    ['[]', 'a scene must be an object'],
  ])('%j is refused', (text, words) => {
    expect(() => read(text)).toThrow(words);
  });

  test('from a program names the key, and no line', () => {
    expect(() => checkScene({ map: 'm', tick: -1 })).toThrow(/^scene: tick must be a whole number/);
    expect(() => checkScene('m' as never)).toThrow('A scene must be an object');
  });
});

test('a schema that is lost to a fault in the OTA names that fault', () => {
  const { draw } = meadow({}, { 'maps/meadow.ota': otaOf('', '').replace('[Schema 1]', '\0[Schema 1]') });
  expect(() => draw({}, { schema: 1 })).toThrow(/has only 0 .*line 1: .*zero byte on line 2/);
});
