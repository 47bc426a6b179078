import { expect, test } from 'vitest';
import { type PieceSpec, write3do } from '../../scripts/writers/3do.js';
import { parse3do, read3do } from '../../src/formats/3do.js';

const TRIANGLE: PieceSpec['vertices'] = [
  [0, 0, 0],
  [1.5, 0, 0],
  [0, -2, 3],
];

const tree = () =>
  Buffer.from(
    write3do(
      {
        name: 'base',
        selection: 1,
        vertices: TRIANGLE,
        faces: [
          { corners: [0, 1, 2], texture: 'Metal', color: 0x1234, flags: 0x7ffe },
          { corners: [2, 1, 0], color: 7, flags: 0x0101 },
          { corners: [0, 1, 2], texture: 'METAL' },
          { corners: [0, 1, 2], texture: '' },
        ],
        children: [{ name: 'turret', offset: [1, 2, -3], children: [{ name: 'gun' }] }, { name: 'wake' }],
      },
      { name: 'beside', vertices: TRIANGLE },
    ),
  );

function damaged(at: number, value: number) {
  const bytes = tree();
  bytes.writeInt32LE(value, at);
  return () => read3do(bytes, 'bad.3do');
}

test('reads the tree, with totals and each texture name once', () => {
  const model = parse3do(tree());
  expect(model.pieces.map(({ name }) => name)).toEqual(['base', 'turret', 'gun', 'wake', 'beside']);
  expect(model.root.children.map(({ name }) => name)).toEqual(['turret', 'wake']);
  expect(model.rootSiblings.map(({ name }) => name)).toEqual(['beside']);
  expect(model).toMatchObject({ totalVertices: 6, totalPrimitives: 4, textures: ['Metal'] });
  expect(model.pieces[1].offset).toEqual({ x: 65536, y: 131072, z: -196608 });
  expect([...model.root.vertices]).toEqual([0, 0, 0, 98304, 0, 0, 0, -131072, 196608]);
  expect(model.root.selection).toBe(1);
});

test("only the colour's low byte and the flags' bit 0 count", () => {
  expect(parse3do(tree()).root.primitives).toMatchObject([
    { color: 0x34, colored: false, texture: 'Metal' },
    { color: 7, colored: true, texture: undefined },
    { texture: 'METAL' },
    { texture: '' },
  ]);
});

test('the pointer of an empty array is never followed', () => {
  const bytes = Buffer.from(write3do({ name: 'empty' }));
  bytes.writeInt32LE(-5, 36);
  bytes.writeInt32LE(0x7fffffff, 40);
  expect(parse3do(bytes).totalVertices).toBe(0);
});

test('a short face keeps the words that follow it', () => {
  const faces = [{ corners: [0] }, { corners: [1, 2] }, { corners: [2, 0, 1] }];
  const { primitives } = parse3do(write3do({ name: 'a', vertices: TRIANGLE, faces })).root;
  expect(primitives.map(({ overrun }) => overrun)).toEqual([[1, 2], [2], undefined]);
});

test('an empty, truncated or cyclic file is named, with the cause', () => {
  expect(() => read3do(new Uint8Array(), 'bad.3do')).toThrow(/^bad\.3do: the file is empty/);
  for (let length = 1; length < tree().length; length++) {
    expect(() => read3do(tree().subarray(0, length), 'bad.3do')).toThrow(/^bad\.3do: .*truncated/);
  }
  const turret = tree().readInt32LE(48);
  expect(damaged(turret + 48, turret)).toThrow(/^bad\.3do: .*cycle/);
  expect(damaged(turret + 44, turret)).toThrow(/^bad\.3do: .*cycle/);
  expect(damaged(4, -1)).toThrow(expect.objectContaining({ code: 'malformed', file: 'bad.3do' }));
});

test('a model past a limit is refused, with the limit named', () => {
  const nested = (depth: number): PieceSpec => ({ name: 'p', children: depth > 1 ? [nested(depth - 1)] : [] });
  expect(parse3do(write3do(nested(256))).pieces).toHaveLength(256);
  expect(() => parse3do(write3do(nested(257)))).toThrow(/limit of 256 levels/);
  expect(() => parse3do(write3do(...Array(4097).fill({ name: 'p' })))).toThrow(/limit of 4,096 pieces/);
  expect(() => parse3do(write3do({ name: 'p', faces: [{ corners: Array(1025).fill(0) }] }))).toThrow(/1,024 corners/);
  expect(() => parse3do(write3do({ name: 'n'.repeat(256) }))).toThrow(/255 characters/);
});

test('pieces that share one list of vertices cannot multiply it past the limit', () => {
  const big: PieceSpec = { name: 'big', vertices: Array(1000).fill([0, 0, 0]) };
  const bytes = Buffer.from(write3do(big, ...Array(300).fill({ name: 'p' })));
  for (let at = bytes.readInt32LE(44); at !== 0; at = bytes.readInt32LE(at + 44)) {
    bytes.writeInt32LE(1000, at + 4);
    bytes.writeInt32LE(bytes.readInt32LE(36), at + 36);
  }
  expect(() => parse3do(bytes)).toThrow(expect.objectContaining({ code: 'limit' }));
});

test("a path in place of a file's bytes is refused", () => {
  expect(() => parse3do('tank.3do' as never)).toThrow("parse3do takes a file's bytes");
});
