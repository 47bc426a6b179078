import { expect, test } from 'vitest';
import type { PieceSpec } from '../../scripts/writers/3do.js';
import { type PiecePose, pieceOrigin, poseMesh, restPose, turnPoint } from '../../src/model/pose.js';
import { posedVertices, project } from '../../src/raster/draw.js';
import { scope } from '../../src/raster/memory.js';
import { cornersOf } from '../support/kernel.js';
import { subjectOf } from '../support/subjects.js';

const ONE = 65536;

function posed(pieces: PieceSpec | PieceSpec[], orientation = {}, changes: Partial<PiecePose>[] = []) {
  const { mesh } = subjectOf(pieces);
  const pose = restPose(mesh).map((state, i) => ({ ...state, ...changes[i] }));
  return [...posedVertices(poseMesh(mesh, pose, { heading: 0, pitch: 0, bank: 0, ...orientation }))];
}

test('worked example: bank, then pitch, then heading, each rounded', () => {
  const point: PieceSpec = { name: 'a', vertices: [[10, 5, -20]] };
  expect(posed(point)).toEqual([-655360, 327680, 1310720]);
  expect(posed(point, { bank: 0x1000 })).toEqual([-730871, 51941, 1310720]);
  expect(posed(point, { bank: 0x1000, pitch: 0x0800 })).toEqual([-730871, -204766, 1295668]);
  const turned = posed(point, { bank: 0x1000, pitch: 0x0800, heading: 0x6000 });
  expect(turned).toEqual([-399372, -204766, -1432979]);
  expect(turnPoint([-655360, 327680, 1310720], [0x0800, 0x6000, 0x1000])).toEqual(turned);
  const { mesh } = subjectOf(point);
  const drawable = {
    ...poseMesh(mesh, restPose(mesh), { bank: 0x1000, pitch: 0x0800, heading: 0x6000 }),
    name: '',
    file: '',
    team: 0,
  };
  expect(scope(() => cornersOf(project(drawable, { kind: 'plain', groundKey: 50 })))).toEqual([[-7, 23, 46, 0]]);
});

test("angles are signed and use the game's own constant", () => {
  const far = 2_000_000_000;
  for (let heading = 1; heading < 65536; heading += 97) {
    const angle = (heading >= 32768 ? heading - 65536 : heading) * 9.587379924285e-5;
    const [x, , z] = posed({ name: 'a', vertices: [[-far / ONE, 0, 0]] }, { heading });
    expect([x, z]).toEqual([Math.round(far * Math.cos(angle)) | 0, Math.round(far * Math.sin(angle)) | 0]);
  }
});

test('a tie is rounded to the even number', () => {
  // This times the cosine of 0x1000 is exactly 1,862,000,516.5.
  const [x] = posed({ name: 'a', vertices: [[-2_015_414_836 / ONE, 0, 0]] }, { heading: 0x1000 });
  expect(x).toBe(1_862_000_516);
  expect(turnPoint([2_015_414_836, 0, 0], [0, 0x1000, 0])[0]).toBe(x);
});

test("the unit's angles are added to the root's own, so pitch comes before the script's turn about Y", () => {
  const nose: PieceSpec = { name: 'a', vertices: [[0, 0, -1]] };
  expect(posed(nose, { pitch: 0x4000 }, [{ turn: [0, 0x4000, 0] }])).toEqual([0, -ONE, 0]);
});

test('a vertex takes the step of its piece, then of each ancestor', () => {
  const arm: PieceSpec = { name: 'arm', offset: [-4, 0, 0], vertices: [[-1, 0, 0]] };
  const body: PieceSpec = { name: 'body', children: [arm] };
  const points = posed(body, { heading: 0x4000 }, [{}, { turn: [0, 0, 0x4000], move: [0, 0, 2 * ONE] }]);
  // Turned up to (0, 1, 0), moved to (4, 1, 2), and swung a quarter turn.
  expect(points).toEqual([-2 * ONE, ONE, 4 * ONE]);
});

test('each step of a chain is rounded', () => {
  const tip: PieceSpec = { name: 'tip', vertices: [[-1 / ONE, 0, 0]] };
  const nudge = { turn: [0, 0x1000, 0] as const };
  // Two small turns each round back to the start, where one turn of their sum would give (1, 0, 1).
  expect(posed({ name: 'root', children: [tip] }, {}, [nudge, nudge])).toEqual([1, 0, 0]);
});

test("the root's offset does not turn with the heading", () => {
  expect(posed({ name: 'a', offset: [3, 1, 5], vertices: [[0, 0, 0]] }, { heading: 0x4000 })).toEqual([
    -3 * ONE,
    ONE,
    -5 * ONE,
  ]);
});

test('siblings of the root and their children are half-turned and no more', () => {
  const child: PieceSpec = { name: 'child', offset: [9, 9, 9], vertices: [[4, 5, 6]] };
  const sibling: PieceSpec = { name: 'sibling', offset: [7, 7, 7], vertices: [[1, 2, 3]], children: [child] };
  const points = posed([{ name: 'root' }, sibling], { heading: 0x3000 }, [{}, { turn: [1, 2, 3], move: [4, 5, 6] }]);
  expect(points.map((value) => value / ONE)).toEqual([-1, 2, -3, -4, 5, -6]);
});

test("a piece's origin follows its ancestors, in whatever slots they are", () => {
  const { mesh } = subjectOf({ name: 'root', children: [{ name: 'pad', offset: [0, 2, -10] }] });
  const pose = restPose(mesh).toReversed();
  expect(pieceOrigin(mesh, pose, 1)).toEqual([0, 2 * ONE, 10 * ONE]);
  expect(pieceOrigin(mesh, pose, 1, { heading: 0x4000, pitch: 0, bank: 0 })).toEqual([-10 * ONE, 2 * ONE, 0]);
});
