import { expect, test } from 'vitest';
import { hide, raw, writeCob } from '../../scripts/writers/cob.js';
import { TaRasterError } from '../../src/diagnostics/error.js';
import { readCob } from '../../src/formats/cob.js';

const SPEC = { pieces: ['base', 'Flare'], statics: ['a', 'b'], functions: { Create: [hide('Flare')], Go: [raw(-7)] } };
const RETURN_0 = [0x10021001, 0, 0x10065000];

function patched(fields: Record<number, number>, padding = 0) {
  const bytes = Buffer.concat([writeCob(SPEC), Buffer.alloc(padding)]);
  for (const [at, value] of Object.entries(fields)) bytes.writeInt32LE(value, Number(at));
  return bytes;
}

test.each([4, 6] as const)('reads version %i', (version) => {
  expect(readCob(writeCob({ ...SPEC, version }), 'a.cob')).toEqual({
    file: 'a.cob',
    functions: [
      { name: 'Create', start: 0 },
      { name: 'Go', start: 5 },
    ],
    pieceNames: ['base', 'Flare'],
    staticCount: 2,
    code: Int32Array.from([0x10006000, 1, ...RETURN_0, -7, ...RETURN_0]),
  });
});

test('ignores the version, the unused fields and the offset of an empty list', () => {
  const script = readCob(patched({ 0: 99, 20: -1, 40: -1, 8: 0, 32: -5 }), 'a.cob');
  expect(script.pieceNames).toEqual([]);
  expect(script.functions).toHaveLength(2);
});

test('reads bytes that are not aligned to a word', () => {
  const shifted = Buffer.concat([Buffer.alloc(1), writeCob(SPEC)]).subarray(1);
  expect(readCob(shifted, 'a.cob')).toEqual(readCob(writeCob(SPEC), 'a.cob'));
});

test('refuses every truncation, naming the file', () => {
  const bytes = writeCob(SPEC);
  for (let length = 0; length < bytes.length; length++) {
    expect(() => readCob(bytes.subarray(0, length), 'a.cob')).toThrow(/^a\.cob: .*(empty|truncated)/);
  }
});

test.each([4, 8, 12, 16, 24, 28, 32, 36])('refuses a negative or huge header field at byte %i', (at) => {
  for (const value of [-1, 0x7fffffff]) expect(() => readCob(patched({ [at]: value }), 'a.cob')).toThrow(TaRasterError);
});

test('names the limit on pieces and functions', () => {
  expect(() => readCob(patched({ 8: 100_000 }, 400_000), 'a.cob')).toThrow(/limit of 8,192 functions and pieces/);
});
