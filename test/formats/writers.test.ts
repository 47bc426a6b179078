import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { write3do as fromSpec } from '../../scripts/writers/3do.js';
import { parse3do, write3do } from '../../src/formats/3do.js';
import { readGaf, writeGaf } from '../../src/formats/gaf.js';
import { projectPath } from '../support/files.js';

const samples = (folder: string) =>
  readdirSync(projectPath('sample', folder)).map((name) => readFileSync(join(projectPath('sample', folder), name)));
const entriesOf = (bytes: Uint8Array) => readGaf(bytes, 'a.gaf', () => {});
const contentsOf = (bytes: Uint8Array) => entriesOf(bytes).map((entry) => ({ ...entry, frames: entry.frames() }));
/** Comparing thousands of pixels one by one is slow. */
const textOf = (entries: object) =>
  JSON.stringify(entries, (_, value) => (value instanceof Uint8Array ? value.join() : value));

test('the sample models read back as they were', () => {
  for (const model of samples('objects3d').map(parse3do)) expect(parse3do(write3do(model))).toEqual(model);
});

test('so do the words after short faces, even where the end of the file cuts them off', () => {
  const model = parse3do(
    fromSpec({ name: 'a', faces: [[1], [2, 3], [4]].map((corners) => ({ corners })) }, { name: 'b' }),
  );
  model.root.primitives[0].overrun = [7];
  expect(model.root.primitives.map(({ overrun }) => overrun)).toEqual([[7], [4], [0, 0]]);
  expect(parse3do(write3do(model))).toEqual(model);
});

test('the sample textures read back as they were, and as runs too', () => {
  for (const bytes of samples('textures')) {
    expect(textOf(contentsOf(writeGaf(entriesOf(bytes))))).toBe(textOf(contentsOf(bytes)));
    const packed = contentsOf(bytes).map((entry) => ({
      ...entry,
      frames: entry.frames.map((frame) => ({ ...frame, packed: true })),
    }));
    expect(textOf(contentsOf(writeGaf(packed.map((entry) => ({ ...entry, frames: () => entry.frames })))))).toBe(
      textOf(packed),
    );
  }
});

test('a name that a file cannot hold is refused', () => {
  expect(() => fromSpec({ name: '砲' })).toThrow(/cannot be stored/);
  expect(() => writeGaf([{ name: 'x'.repeat(33), loops: true, frames: () => [] }])).toThrow(/up to 32/);
});
