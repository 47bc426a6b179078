import { describe, expect, test } from 'vitest';
import type { PieceSpec } from '../../scripts/writers/3do.js';
import { dontCache, hide } from '../../scripts/writers/cob.js';
import { type Picture, rgbaOf } from '../../src/formats/picture.js';
import { render, renderFrames } from '../../src/library.js';
import { renderOutput } from '../../src/output/output.js';
import { framesOf, indicesIn, type Plate, plates, subjectOf, textureOf } from '../support/subjects.js';

const WIDE: Plate = { at: [10, 10, 50, 30], color: 200 };

function visible(picture: Picture) {
  const rgba = rgbaOf(picture);
  return Array.from({ length: rgba.length / 4 }, (_, at) => ({
    x: at % picture.width,
    y: Math.floor(at / picture.width),
    color: rgba.subarray(at * 4, at * 4 + 3).join(),
    alpha: rgba[at * 4 + 3],
  })).filter(({ alpha }) => alpha > 0);
}

/** The clear pixels to the left, above, to the right and below. */
function margins(picture: Picture) {
  const pixels = visible(picture);
  const [xs, ys] = [pixels.map(({ x }) => x), pixels.map(({ y }) => y)];
  return [Math.min(...xs), Math.min(...ys), picture.width - 1 - Math.max(...xs), picture.height - 1 - Math.max(...ys)];
}

const colorsIn = (picture: Picture) => [...new Set(visible(picture).map(({ color }) => color))];

describe('the fit', () => {
  test('centres the model, with a small margin, and places the hotspot', () => {
    const picture = render(subjectOf(plates('a', [WIDE])), { size: 64 });
    expect(picture).toMatchObject({ format: 'rgba', width: 64, height: 64, hotspot: { x: -13, y: 2 } });
    expect(margins(picture)).toEqual([2, 17, 2, 17]);
    expect(margins(render(subjectOf(plates('a', [WIDE])), { size: '100x24', samples: 1 }))).toEqual([28, 1, 28, 1]);
  });

  const FAR: Plate['at'] = [-300, -200, -100, -100];
  const extras: Record<string, PieceSpec> = {
    'a hidden piece': plates('hidden', [{ at: FAR, color: 9 }]),
    'stray vertices': { ...plates('b', [{ at: FAR }]), faces: [{ corners: [0, 2], color: 9 }] },
    'a face without fill': plates('b', [{ at: FAR }]),
    'a face that looks away': { ...plates('b', [{ at: FAR }]), faces: [{ corners: [3, 2, 1, 0], color: 9 }] },
    'a face of index 1': plates('b', [{ at: FAR, color: 1 }]),
  };
  test.each(Object.keys(extras))('ignores %s', (extra) => {
    const script = { pieces: ['hidden'], functions: { Create: [hide('hidden')] } };
    const subject = subjectOf(
      plates('a', [WIDE], { children: [extras[extra]] }),
      extra === 'a hidden piece' ? { script } : {},
    );
    margins(render(subject, { size: 64 })).forEach((margin, side) => {
      expect(Math.abs(margin - [2, 17, 2, 17][side])).toBeLessThanOrEqual(1);
    });
    expect(Math.min(...margins(render(subject, { size: 64, view: 'portrait' })))).toBeLessThanOrEqual(3);
  });

  test('holds the shadow too', () => {
    const picture = render(subjectOf(plates('a', [WIDE])), { size: 94, shadow: true, altitude: 50, samples: 1 });
    expect(margins(picture)).toEqual([3, 3, 3, 3]);
    expect(visible(picture).at(-1)).toMatchObject({ color: '0,0,0', alpha: 128 });
  });

  test('is shared by all frames', () => {
    const [across, along] = renderFrames(subjectOf(plates('a', [{ at: [-20, -5, 20, 5], color: 9 }])), {
      size: 64,
      directions: 4,
    });
    expect([margins(across), margins(along)]).toEqual([
      [2, 24, 2, 24],
      [24, 2, 24, 2],
    ]);
  });

  test('gives way to a scale, unless the model would not fit', () => {
    const subject = subjectOf(plates('a', [WIDE]));
    expect(margins(render(subject, { size: 64, scale: 0.5 }))).toEqual([22, 27, 22, 27]);
    expect(render(subject, { size: 64, scale: 9 })).toEqual(render(subject, { size: 64 }));
    for (const scale of [0.001, 0.5]) expect(renderOutput(subject, { size: 64, scale }, 'png').fitScale).toBe(1.5);
  });

  test('copes with nothing to draw, and with the smallest sizes', () => {
    const empty = render(subjectOf({ name: 'a' }), { size: 8, view: 'portrait' });
    expect([visible(empty), empty.warnings.map(({ rule }) => rule)]).toEqual([[], ['empty-picture']]);
    const square = subjectOf(plates('a', [{ at: [0, 0, 9, 9], color: 9 }]));
    for (const samples of [1, 4]) expect(visible(render(square, { size: 1, samples }))).toMatchObject([{ alpha: 255 }]);
  });
});

describe('the pixels', () => {
  test("edges are smooth and keep the face's colour, on a structure too", () => {
    const picture = render(subjectOf(plates('a', [WIDE])), { size: 48, heading: 150, structure: true, shading: false });
    expect(colorsIn(picture)).toEqual(['200,200,200']);
    expect(new Set(visible(picture).map(({ alpha }) => alpha)).size).toBeGreaterThan(8);
  });

  test('over a light background no edge is darker than the face', () => {
    const pixels = visible(render(subjectOf(plates('a', [WIDE])), { size: 48, heading: 150, background: '#fefdfc' }));
    expect(pixels[0].color).toBe('254,253,252');
    expect(pixels.filter(({ alpha, color }) => alpha === 255 && Number.parseInt(color, 10) >= 200)).toHaveLength(
      48 * 48,
    );
  });

  test('one sample, or no anti-aliasing, gives palette indices', () => {
    for (const look of [{ samples: 1 }, { antialias: false }]) {
      const picture = render(subjectOf(plates('a', [WIDE])), { size: 48, ...look });
      expect([picture.format, indicesIn(picture)]).toEqual(['indexed', [200]]);
    }
  });

  test('without a key plane, order alone decides', () => {
    const subject = subjectOf(plates('a', [{ ...WIDE, height: 8, color: 50 }, WIDE]), { traits: { keyPlane: false } });
    expect(indicesIn(render(subject, { size: 48, samples: 1 }))).toEqual([200]);
  });

  test('textures run on live pieces only', () => {
    const textures = { run: framesOf('animated', [30, 40]) };
    const model = plates('a', [{ at: WIDE.at, texture: 'run' }]);
    const script = { pieces: ['a'], functions: { Create: [dontCache('a')] } };
    const look = { size: 48, samples: 1, tick: 10 };
    expect(indicesIn(render(subjectOf(model, { textures }), look))).toEqual([30]);
    expect(indicesIn(render(subjectOf(model, { textures, script }), look))).toEqual([40]);
  });

  test('depth does not wrap', () => {
    const subject = subjectOf(plates('a', [WIDE, { ...WIDE, height: 210, color: 50 }]));
    expect(indicesIn(render(subject))).toEqual([200]);
    expect(indicesIn(render(subject, { size: 48, samples: 1 }))).toEqual([50]);
  });

  test.each(['game', 'portrait'] as const)('faces in one plane keep their order in the %s view', (view) => {
    const decal: Plate = { at: [17, 13, 41, 26], color: 50 };
    const look = { size: 96, samples: 1, view, shading: false, pitch: 20, heading: 160 };
    const count = (list: Plate[]) =>
      render(subjectOf(plates('a', list)), look).pixels.filter((index) => index === 50).length;
    expect(count([decal, WIDE])).toBe(0);
    expect(count([WIDE, decal])).toBeGreaterThan(600);
  });

  test('a Digger loses what is underground', () => {
    const model = plates('a', [
      { ...WIDE, height: 4 },
      { at: [60, 0, 90, 30], height: -6, color: 50 },
    ]);
    const look = { size: 64, samples: 1, shading: false };
    expect(indicesIn(render(subjectOf(model), look))).toEqual([50, 200]);
    expect(indicesIn(render(subjectOf(model, { traits: { digger: true } }), look))).toEqual([200]);
  });

  test('where a body and its shadow share an edge, the edge is not darkened', () => {
    const picture = render(subjectOf(plates('a', [WIDE])), { size: '64x61', shadow: true });
    const alongTop = visible(picture).filter(({ x, y }) => x === 30 && y === margins(picture)[1]);
    expect(alongTop).toMatchObject([{ color: '200,200,200' }]);
    expect(alongTop[0].alpha).toBeLessThan(255);
  });

  test('what the game draws directly goes over all, and reads a texture 128 wide rightly', () => {
    const textures = { wide: textureOf(128, 9, (_, v) => 10 + v) };
    const live = plates('live', [{ ...WIDE, color: undefined, texture: 'wide' }]);
    const script = { pieces: ['live'], functions: { Create: [dontCache('live')] } };
    const subject = subjectOf(plates('roof', [{ ...WIDE, height: 8 }], { children: [live] }), {
      textures,
      script,
      traits: { keyPlane: false },
    });
    for (const structure of [false, true]) {
      expect(indicesIn(render(subject, { size: 64, samples: 1, structure }))).toEqual([10, 11, 12, 13, 14, 15, 16, 17]);
    }
  });

  test('cloak is half alpha', () => {
    const pixels = visible(render(subjectOf(plates('a', [WIDE])), { size: 64, cloaked: true }));
    expect(new Set(pixels.map(({ alpha }) => alpha))).toEqual(new Set([128]));
  });
});
