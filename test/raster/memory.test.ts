import { expect, test } from 'vitest';
import { render } from '../../src/library.js';
import * as memory from '../../src/raster/memory.js';
import { framesOf, indicesIn, plates, subjectOf, textureOf } from '../support/subjects.js';

const MIB = 1024 * 1024;

/** A square whose texture, all of one colour, takes this many bytes. */
function textured(color: number, side: number) {
  const texture = textureOf(1, 1, () => color);
  texture.frames = [{ width: side, height: side, ticks: 1, pixels: new Uint8Array(side * side).fill(color) }];
  return subjectOf(plates('a', [{ at: [0, 0, 9, 9], texture: 't' }]), { textures: { t: texture } });
}

test('many subjects do not grow the memory, and each keeps its own pixels when the cache is emptied', () => {
  const first = textured(200, 8);
  render(first);
  const size = memory.bytes.length;
  for (let color = 2; color < 150; color++) {
    expect(indicesIn(render(textured(color, 1024)))).toEqual([color]);
    expect(indicesIn(render(first))).toEqual([200]);
  }
  expect(memory.bytes.length).toBe(size);
});

test('a texture that is larger than the cache is drawn, and so is what follows it in the same scope', () => {
  const [huge, team] = [textured(7, 4096), framesOf('team', [20, 21, 22, 23, 24, 25, 26, 27, 28, 29])];
  const flag = subjectOf(plates('a', [{ at: [0, 0, 9, 9], texture: 'team' }]), { textures: { team } });
  render(flag);
  const drawn = memory.scope(() =>
    [0, 1].flatMap(() =>
      [render(huge), render(flag, { team: 3 }), render(huge), render(flag, { team: 3 })].flatMap(indicesIn),
    ),
  );
  expect(drawn).toEqual([7, 23, 7, 23, 7, 23, 7, 23]);
  expect(indicesIn(render(flag, { team: 3 }))).toEqual([23]);
});

test('the memory of a huge picture is given back', () => {
  const subject = textured(9, 4);
  render(subject, { size: 2048 });
  expect(memory.bytes.length).toBeLessThan(96 * MIB);
  expect(indicesIn(render(subject))).toEqual([9]);
});

test.each([{}, { shadow: true }, { background: 5 }, { size: 16 }, { view: 'showcase' }] as const)(
  'a picture of %o shares no memory with the kernel',
  (look) => {
    const { pixels } = render(textured(9, 4), look);
    const copy = pixels.slice();
    render(textured(77, 4), look);
    expect(pixels.buffer.byteLength).toBe(pixels.length);
    expect(pixels).toEqual(copy);
  },
);

test('a drawing that fails leaves nothing behind', () => {
  const mark = memory.scope(() => memory.allocate(1));
  expect(() => memory.scope(() => memory.allocate(3000 * MIB))).toThrow(/limit of .* bytes of images and textures/);
  expect(memory.scope(() => memory.allocate(1))).toBe(mark);
});
