import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { GifReader } from 'omggif';
import { afterAll, describe, expect, test } from 'vitest';
import { write3do } from '../../scripts/writers/3do.js';
import { causeOf } from '../../src/analysis/inspect/pixel.js';
import type { Picture } from '../../src/formats/picture.js';
import { encodePng } from '../../src/formats/png.js';
import { openStore } from '../../src/host/store.js';
import { render, renderFrames } from '../../src/library.js';
import type { Look } from '../../src/look/look.js';
import { renderOutput } from '../../src/output/output.js';
import { turntable } from '../../src/views/exact.js';
import { explain, type Provenance } from '../../src/views/explain.js';
import { requestFor } from '../../src/views/render.js';
import { gaf, openFiles, PALETTE } from '../assets/fixtures.js';
import { projectPath, tempFolder } from '../support/files.js';
import { indexAt, indicesIn, plates, rowAt, shade, subjectOf, TEST_COLORS, textureOf } from '../support/subjects.js';

const sample = openStore(projectPath('sample'));
afterAll(() => sample.close());
const square = subjectOf(plates('a', [{ at: [0, 0, 2, 2], color: 10 }]));

/** A picture's indices on the canvas of another, aligned by hotspot. */
const onCanvasOf = ({ width, pixels, hotspot = { x: 0, y: 0 } }: Picture, picture: Picture) =>
  pixels.map((_, at) => indexAt(picture, (at % width) - hotspot.x, Math.floor(at / width) - hotspot.y));

test('a picture names its subject, and shares no memory with the next', () => {
  const first = render(square);
  const copy = structuredClone(first);
  const second = render(square, { heading: 10 });
  second.pixels.fill(7);
  if (second.format === 'indexed') second.palette.fill(7);
  expect(first).toEqual({ ...copy, subject: 'unit/thing' });
  expect(render(square)).toEqual(copy);
});

test('wrong calls are usage errors', () => {
  expect(() => render('tank' as never)).toThrow(/must come from openAssets/);
  expect(() => render(square, { frames: 2 } as Look)).toThrow(/renderFrames/);
  expect(() => render(sample.load('wreck'), { action: 'move' })).toThrow(/`action`.*feature/);
  expect(() => renderFrames(sample.load('factory'), { frames: 200, zoom: 8 })).toThrow(/limit of 67,108,864 pixels/);
});

test('a texture is found in any letter case, and a logo of eleven frames has no team colours', () => {
  const colors = (first: number, length: number) => Array.from({ length }, (_, frame) => first + frame);
  const model = plates('a', [
    { at: [0, 0, 2, 2], texture: 'TEN' },
    { at: [2, 0, 4, 2], texture: 'eleven' },
  ]);
  const logos = gaf({ Ten: colors(20, 10), ELEVEN: colors(40, 11) });
  const mod = openFiles({ ...PALETTE, 'objects3d/a.3do': write3do(model), 'textures/logos.gaf': logos });
  expect(indicesIn(render(mod.load('a'), { team: 3 }))).toEqual([23, 40]);
});

test('zoom enlarges pixels and hotspot', () => {
  const picture = render(square, { zoom: 3 });
  expect(picture).toMatchObject({ width: 18, height: 18, hotspot: { x: 6, y: 6 } });
  expect([-1, 0, 5, 6].map((y) => rowAt(picture, y, -1, 7).filter((index) => index === 10).length)).toEqual([
    0, 6, 6, 0,
  ]);
  expect(render(square, { zoom: 2, cloaked: true }).pixels.filter((value) => value === 128)).toHaveLength(16);
});

describe('a background', () => {
  const tileOf = (...pixels: number[]) =>
    encodePng({
      format: 'indexed',
      width: 2,
      height: 2,
      pixels: Uint8Array.from(pixels),
      palette: TEST_COLORS.palette,
      warnings: [],
    });

  test('keeps an exact picture indexed, and leaves nothing transparent', () => {
    const picture = render(square, { background: '#323336' });
    expect(rowAt(picture, 0, -1, 1)).toEqual([52, 10]);
    expect(picture.format === 'indexed' && picture.palette.every((value, at) => at % 4 < 3 || value === 255)).toBe(
      true,
    );
  });

  test('tiles a PNG from the top left, and follows changes to the file', () => {
    const background = join(tempFolder({ 'tile.png': tileOf(20, 30, 40, 50) }), 'tile.png');
    expect([-2, -1].map((y) => rowAt(render(square, { background }), y, -2, 1))).toEqual([
      [20, 30, 20],
      [40, 50, 40],
    ]);
    writeFileSync(
      background,
      encodePng({ format: 'rgba', width: 1, height: 1, pixels: Uint8Array.of(70, 70, 71, 255), warnings: [] }),
    );
    expect(indexAt(render(square, { background }), -1, -1)).toBe(70);
  });

  test('that is missing is named', () => {
    expect(() => render(square, { background: join(tempFolder(), 'lost.png') })).toThrow(
      /lost\.png: there is no such file/,
    );
  });
});

describe('frames', () => {
  test.each([
    ['walker', { action: 'move' }],
    ['tower', { action: 'fire' }],
    ['factory', { action: 'build', product: 'tank', built: 50 }],
    ['solar', { action: 'deactivate' }],
    ['radar', {}],
  ] as const)('frame n of %s equals the still at that tick, on one canvas', (name, look) => {
    const subject = sample.load(name);
    const frames = renderFrames(subject, { ...look, tick: 3, frames: 9, step: 11 });
    frames.forEach((frame, n) => {
      expect([frame.width, frame.height, frame.hotspot]).toEqual([
        frames[0].width,
        frames[0].height,
        frames[0].hotspot,
      ]);
      expect(frame.pixels.join()).toBe(onCanvasOf(frame, render(subject, { ...look, tick: 3 + 11 * n })).join());
    });
    expect(new Set(frames.map(({ pixels }) => pixels.join())).size).toBeGreaterThan(2);
  });

  test('frames in which nothing moves are equal, and share no memory', () => {
    const [first, second, third] = renderFrames(square, { frames: 3 });
    second.pixels.fill(0);
    expect([first.pixels, third.pixels]).toEqual([render(square).pixels, render(square).pixels]);
  });

  test('construction spreads from the first frame to the last', () => {
    const wreck = sample.load('wreck');
    renderFrames(wreck, { built: '20..100', frames: 5 }).forEach((frame, n) => {
      expect(frame.pixels).toEqual(render(wreck, { built: 20 + 20 * n, tick: 150 + n }).pixels);
    });
  });

  test('directions go round from the heading', () => {
    const tank = sample.load('tank');
    const drawAt = turntable(requestFor(tank, {}));
    renderFrames(tank, { directions: 4, heading: 45 }).forEach((frame, n) => {
      expect(frame.pixels).toEqual(onCanvasOf(frame, render(tank, { heading: 45 + 90 * n })));
      expect(frame.pixels).toEqual(onCanvasOf(frame, drawAt(0x2000 + 0x4000 * n)));
    });
  });

  test("a sheet's atlas gives each frame's rectangle, hotspot and duration", () => {
    const look = { action: 'move', frames: 3, step: 6, directions: 2, zoom: 2 } as const;
    const frames = renderFrames(sample.load('walker'), look);
    const { picture, atlas } = renderOutput(sample.load('walker'), { ...look, sheet: true }, 'png');
    const { frames: cells, meta } = JSON.parse(atlas?.('walker.png') ?? '');
    expect([meta.image, meta.size]).toEqual(['walker.png', { w: frames[0].width * 3, h: frames[0].height * 2 }]);
    frames.forEach((frame, n) => {
      const { frame: cell, hotspot, duration, anchor, pivot } = cells[`walker_${Math.floor(n / 3)}_${n % 3}`];
      expect([cell.w, cell.h, hotspot, duration]).toEqual([frame.width, frame.height, frame.hotspot, 200]);
      expect([anchor, pivot]).toEqual(Array(2).fill({ x: hotspot.x / cell.w, y: hotspot.y / cell.h }));
      const cut = onCanvasOf(frame, { ...picture, hotspot: { x: cell.x + hotspot.x, y: cell.y + hotspot.y } });
      expect(cut.join()).toBe(frame.pixels.join());
    });
  });

  test('a GIF holds every frame', () => {
    const gif = new GifReader(renderOutput(sample.load('tank'), { directions: 5, step: 3 }, 'gif').bytes);
    expect([gif.numFrames(), gif.frameInfo(4).delay]).toEqual([5, 10]);
  });
});

describe('provenance', () => {
  const textures = { grid: textureOf(5, 5, (u, v) => 100 + 10 * v + u) };
  const subject = subjectOf(
    plates('hull', [
      { at: [0, 0, 4, 4], texture: 'grid', height: 6 },
      { at: [4, 0, 8, 4], texture: 'lost' },
      { at: [8, 0, 9, 4], color: 1 },
    ]),
    { textures },
  );
  const at = (look: object, x: number, y: number) => {
    const explanation = explain(subject, look);
    const { hotspot = { x: 0, y: 0 } } = explanation.picture;
    return explanation.at(hotspot.x + x, hotspot.y + y);
  };

  test('names the piece, face, rule, texel, shade row and key', () => {
    const textured = {
      piece: 'hull',
      face: 0,
      fill: 'texture',
      texture: 'grid',
      texel: { u: 1, v: 2 },
      color: 121,
      key: 56,
    };
    expect(at({}, 1, 2)).toMatchObject({ samples: [{ ...textured, shadeRow: undefined }], effects: [] });
    expect(at({ zoom: 4 }, 7, 8).samples).toMatchObject([textured]);
    expect(at({ structure: true, antialias: false }, 1, 2).samples).toMatchObject([{ ...textured, shadeRow: 27 }]);
    expect(indexAt(render(subject, { structure: true, antialias: false }), 1, 2)).toBe(shade(27, 121));
    expect(at({}, 5, 1).samples).toMatchObject([{ face: 1, fill: 'missing-texture', texture: 'lost', color: 0xd1 }]);
  });

  test('explains a hole, and knows nothing of empty pixels', () => {
    expect(at({}, 8, 1).samples).toMatchObject([{ face: 2, color: 1 }]);
    for (const x of [-1, 999]) expect(at({}, x, 1)).toEqual({ samples: [], effects: [] });
  });

  test('gives every sample of a mixed pixel, and the later steps', () => {
    expect(at({ structure: true }, 1, 1)).toMatchObject({ samples: { length: 4 }, effects: ['filtered'] });
    expect(at({ size: 32, samples: 3 }, 4, 4).samples).toHaveLength(9);
    expect(at({ submerged: 9, cloaked: true }, 1, 1).effects).toEqual(['water', 'cloak']);
    expect([0, 1].map((x) => at({ built: 40 }, x, 1).effects)).toEqual([['outline'], ['construction']]);
    expect(at({ shadow: true }, 10, 1)).toEqual({ samples: [], effects: ['shadow'] });
  });

  test.each([
    { structure: true, shadow: true },
    { size: 24, cloaked: true },
  ])('by faces, it is the same for %o', (look) => {
    const { picture, at, byFaces } = explain(sample.load('tank'), look);
    const facesIn = ({ samples, effects }: Provenance) => [...new Set(samples.map(causeOf)), ...effects];
    const points = Array.from({ length: picture.width }, (_, x) => [x, picture.height >> 1] as const);
    const [whole, middle] = [byFaces(facesIn, false), byFaces(facesIn, true)];
    expect(points.map((point) => whole(...point))).toEqual(points.map((point) => facesIn(at(...point))));
    for (const point of points) {
      expect(whole(...point)).toEqual(expect.arrayContaining(middle(...point)));
      expect(middle(...point).length > 0).toBe(whole(...point).length > 0);
    }
  });

  test('accounts for every pixel of a sheet', () => {
    const { picture, at: provenance } = explain(sample.load('walker'), {
      action: 'move',
      frames: 2,
      step: 9,
      directions: 2,
      sheet: true,
    });
    const told = picture.pixels.map(
      (_, i) => provenance(i % picture.width, Math.floor(i / picture.width)).samples[0]?.color ?? 1,
    );
    expect(told.join()).toBe(picture.pixels.join());
  });
});
