import fc from 'fast-check';
import { expect, test } from 'vitest';
import { nameKey } from '../../src/assets/names.js';
import { diskKey, fileStem, lookFolder } from '../../src/host/file-names.js';

test.each([
  ['armcom', 'armcom'],
  ['big tank_2.v1', 'big tank_2.v1'],
  ['café', 'café'],
  ['maß', 'ma%c3%9f'],
  ['../x', '%2e.%2fx'],
  ['a:b', 'a%3ab'],
  ['end.', 'end%2e'],
  ['con', '%63on'],
  ['lpt1.old', '%6cpt1.old'],
  ['console', 'console'],
])('%j is stored as %j', (name, stem) => {
  expect(fileStem(name)).toBe(stem);
});

test("a look's folder keeps its case, and keeps clear of its parent and of the gallery's files", () => {
  expect(['Icon', '..', 'Index.html'].map(lookFolder)).toEqual(['Icon', '%2e%2e', '%49ndex.html']);
});

test('different names never share a file on any disk', () => {
  const parts = [...'./\\%: ßéÉσςΣk\u212a\u0301', 'e', 'ss', '2f', 'con', '%c3%89', 'x'.repeat(130)];
  const name = fc.array(fc.constantFrom(...parts), { maxLength: 3 }).map((chosen) => nameKey(chosen.join('')));
  fc.assert(
    fc.property(fc.uniqueArray(name, { minLength: 60, maxLength: 100 }), (names) => {
      const stems = names.map(fileStem);
      expect(new Set(stems.map(diskKey)).size).toBe(names.length);
      for (const stem of stems) expect(stem).toMatch(/^(?![. ])[^/\\:]{1,128}(?<![. ])$/);
    }),
    { seed: 1 },
  );
});
