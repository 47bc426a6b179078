import { describe, expect, test } from 'vitest';
import type { PieceSpec, Triple } from '../../scripts/writers/3do.js';
import { dontShade } from '../../scripts/writers/cob.js';
import { render } from '../../src/library.js';
import { poseMesh, restPose, visiblePieces } from '../../src/model/pose.js';
import { assignShadeRows, project } from '../../src/raster/draw.js';
import { scope } from '../../src/raster/memory.js';
import { cornersOf } from '../support/kernel.js';
import { blend, indexAt, indicesIn, plates, rowAt, shade, subjectOf } from '../support/subjects.js';

const numbers = (text: string) => text.split(' ').map((group) => group.split(',').map(Number));
const pieceOf = (vertices: string, faces: string, selection = -1): PieceSpec => ({
  name: 'piece',
  selection,
  vertices: numbers(vertices) as unknown as Triple[],
  faces: numbers(faces).map((corners, i) => ({ corners, color: 10 + i })),
});

function rowsOf(piece: PieceSpec, heading = 0x8000) {
  const { mesh } = subjectOf(piece);
  const posed = poseMesh(mesh, restPose(mesh), { heading, pitch: 0, bank: 0 });
  return scope(() => {
    const projection = project({ ...posed, name: '', file: '', team: 0 }, { kind: 'plain', groundKey: 0 });
    assignShadeRows(projection, visiblePieces);
    return cornersOf(projection).map((corner) => corner[3]);
  });
}

describe('worked example: a box of 32 × 31.5 × 32', () => {
  const box = pieceOf(
    '-16,0,-16 -16,31.5,16 -16,31.5,-16 -16,0,16 16,0,-16 16,31.5,16 16,31.5,-16 16,0,16',
    '1,2,0,3 2,6,4,0 6,2,1,5 5,1,3,7 0,4,7,3 6,5,7,4',
    4,
  );

  test('its order, bounds and the two faces that show', () => {
    const subject = subjectOf(box);
    expect(subject.mesh.pieces[0].faces.map(({ index }) => index)).toEqual([1, 3, 0, 5, 2]);
    const { width, height, hotspot, pixels } = render(subject);
    expect({ width, height, hotspot }).toEqual({ width: 36, height: 51, hotspot: { x: 18, y: 33 } });
    const faceAt = (x: number, y: number) => (x < 2 || x > 33 || y < 2 || y > 48 ? 1 : y <= 33 ? 12 : 11);
    expect(pixels).toEqual(pixels.map((_, at) => faceAt(at % 36, Math.floor(at / 36))));
  });

  test('its shade rows at two headings', () => {
    expect(rowsOf(box)).toEqual([31, 29, 30, 30, 2, 0, 0, 1]);
    expect(rowsOf(box, 0)).toEqual([1, 0, 0, 2, 30, 30, 29, 31]);
  });
});

describe('shade rows', () => {
  const FLOOR = '0,0,0 8,0,0 8,0,-8 0,0,-8 16,0,0';

  test('a lone level face has row 27', () => {
    expect(rowsOf(pieceOf(FLOOR, '0,1,2,3')).slice(0, 4)).toEqual([27, 27, 27, 27]);
  });

  test('a face that repeats one of its first three corners counts as (0, 1, 0)', () => {
    expect(rowsOf(pieceOf(FLOOR, '0,1,0,2')).slice(0, 3)).toEqual([5, 5, 5]);
  });

  test('a face that draws nothing counts too', () => {
    expect(rowsOf({ ...pieceOf(FLOOR, '0'), faces: [{ corners: [0, 1, 2] }] })[0]).toBe(27);
  });

  // Each fan of triangles puts its hub on the border of two rows, where double precision would give the other.
  test.each([
    { value: "the light's X", rim: '1,4,3 2,0,4 -4,3,2 4,3,1', row: 31 },
    { value: 'the cross product', rim: '-1471,-5884,4413 -4413,0,0', row: 29 },
    { value: "a face's normal", rim: '3,-2,-4 -4,-4,2 0,-1,1 -4,-2,0', row: 31 },
    { value: 'the sum of normals', rim: '-4,-3,-2 0,2,1 4,-2,3 1,-2,0 -2,-2,-3 -2,4,0', row: 0 },
    { value: 'their mean', rim: '-3,2,-2 -4,2,-4 -4,-4,2 -2,-1,0 -1,2,2 -4,3,-2', row: 30 },
  ])('$value is held in single precision', ({ rim, row }) => {
    const fan = ['1,0,2', '3,0,4', '5,0,6'].slice(0, numbers(rim).length / 2).join(' ');
    expect(rowsOf(pieceOf(`0,0,0 ${rim}`, fan))[0]).toBe(row);
  });

  test('a repeated corner counts each time', () => {
    // Vertex 2 has the floor's normal twice and (0, 1, 0) once: a third of -5 truncates to -1.
    expect(rowsOf(pieceOf(FLOOR, '0,1,2,2 3,3,2'))[2]).toBe(31);
  });

  test('collinear corners blacken every vertex that they touch', () => {
    expect(rowsOf(pieceOf(FLOOR, '0,1,2,3 0,1,4')).slice(0, 4)).toEqual([0, 0, 27, 27]);
  });

  test('a face of two corners takes its third from the next word of the file', () => {
    expect(rowsOf(pieceOf(FLOOR, '0,1 2,3,3')).slice(0, 2)).toEqual([27, 27]);
    expect(rowsOf(pieceOf(FLOOR, '0,1 9,3,3')).slice(0, 2)).toEqual([5, 5]);
  });
});

describe('structures', () => {
  const floor = plates('floor', [{ at: [0, 0, 4, 4], color: 10 }]);

  test('only they are shaded, and only with shading on', () => {
    expect(indicesIn(render(subjectOf(floor)))).toEqual([10]);
    expect(indicesIn(render(subjectOf(floor), { structure: true }))).toEqual([shade(27, 10)]);
    expect(indicesIn(render(subjectOf(floor), { structure: true, shading: false }))).toEqual([10]);
    expect(indicesIn(render(subjectOf(floor, { traits: { structure: true } }), { structure: false }))).toEqual([10]);
  });

  test('a dont-shade piece still goes through row 15', () => {
    const script = { pieces: ['floor'], functions: { Create: [dontShade('floor')] } };
    expect(indicesIn(render(subjectOf(floor, { script }), { structure: true }))).toEqual([shade(15, 10)]);
  });

  test('an odd height lies half a pixel up, and the filter mixes the background in, row by row', () => {
    const subject = subjectOf(plates('a', [{ at: [0, 0, 4, 2], color: 10, height: 1 }]));
    const picture = render(subject, { structure: true, shading: false });
    expect([-2, -1, 0, 1, 2].map((y) => indexAt(picture, 1, y))).toEqual([1, blend(1, 10), 10, blend(10, 1), 1]);
    expect(indicesIn(render(subject, { structure: true, shading: false, antialias: false }))).toEqual([10]);
  });

  test('corners are floored before they are doubled', () => {
    const subject = subjectOf(plates('a', [{ at: [0.5, 0.5, 4.5, 4.5], color: 10 }]));
    expect(indicesIn(render(subject, { structure: true, shading: false }))).toEqual([10]);
  });

  test('a block with only its left half covered mixes left first, and stays above shallow water', () => {
    const wedge = subjectOf(pieceOf('0,8,-4 2,8,-4 0,8,-8', '0,1,2'));
    expect(indexAt(render(wedge, { structure: true, shading: false, submerged: 1 }), 1, 1)).toBe(blend(10, 1));
  });

  test('the filter mixes left with right before top with bottom, and keeps the key of the top left', () => {
    // The diagonal leaves three samples of each block on it covered, all but the bottom left.
    const wedge = subjectOf(pieceOf('0,0,0 4,0,0 4,0,-4', '0,1,2'));
    expect(rowAt(render(wedge, { structure: true, shading: false }), 1, 0, 3)).toEqual([
      1,
      blend(10, blend(1, 10)),
      10,
    ]);

    // The top row's first sample is background, of key 0, so shallow water tints it and not the rest.
    const high = subjectOf(plates('a', [{ at: [0, 0, 4, 2], color: 100, height: 9 }]));
    const wet = render(high, { structure: true, shading: false, submerged: 1 });
    expect([-1, 0, 1].map((y) => indexAt(wet, 1, y))).toEqual([high.colors.water[blend(1, 100)], 100, blend(100, 1)]);
  });
});
