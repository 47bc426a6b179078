import { deflateSync } from 'node:zlib';
import fc from 'fast-check';
import { PNG } from 'pngjs';
import { describe, expect, test } from 'vitest';
import { attempt } from '../../src/diagnostics/error.js';
import { type Picture, rgbaOf } from '../../src/formats/picture.js';
import { decodePng, encodePng, paletteSize, readPng, readPngText, withEarlyText } from '../../src/formats/png.js';
import { asRgba, chunksIn, foreignPng, pngFromChunks, refusal, sketch } from '../support/pictures.js';

const tank = sketch(['.23.', '4ab5', '.67.'], { hotspot: { x: -2, y: 7 }, subject: 'unit/tank' });
const grey = { width: 2, height: 1, colorType: 0, samples: [0, 200] };
const side = fc.integer({ min: 1, max: 19 });

describe('encodePng', () => {
  test('writes the whole palette, three text chunks and nothing else', () => {
    const chunks = chunksIn(encodePng(tank));
    expect(chunks.map(([type]) => type)).toEqual(['IHDR', 'PLTE', 'tRNS', 'tEXt', 'tEXt', 'tEXt', 'IDAT', 'IEND']);
    expect([...chunks[0][1].subarray(8)]).toEqual([8, 3, 0, 0, 0]);
    expect(chunks[1][1]).toHaveLength(768);
    expect([...chunks[2][1]]).toEqual([255, 0]);
    const texts = chunks.slice(3, 6).map(([, data]) => data.toString('latin1'));
    expect(texts).toEqual(['hotspot\0-2,7', 'subject\0unit/tank', 'Software\0ta-raster']);
  });

  test('leaves out tRNS when the palette is opaque', () => {
    const opaque = sketch(['12'], { palette: new Uint8Array(1024).fill(255) });
    expect(chunksIn(encodePng(opaque)).map(([type]) => type)).toEqual(['IHDR', 'PLTE', 'tEXt', 'IDAT', 'IEND']);
  });

  test('gives files that both pngjs and we read back', () => {
    const bytes = (length: number) => fc.uint8Array({ minLength: length, maxLength: length });
    const pictures = fc.tuple(side, side, fc.boolean()).chain(([width, height, indexed]) =>
      fc.tuple(bytes(width * height * (indexed ? 1 : 4)), bytes(1024)).map(
        ([pixels, palette]) =>
          ({
            width,
            height,
            pixels,
            warnings: [],
            ...(indexed ? { format: 'indexed', palette } : { format: 'rgba' }),
          }) as Picture,
      ),
    );
    const holds = (picture: Picture) => {
      const png = encodePng(picture);
      expect(decodePng(png)).toEqual(picture);
      expect(new Uint8Array(PNG.sync.read(Buffer.from(png)).data)).toEqual(rgbaOf(picture));
    };
    fc.assert(fc.property(pictures, holds), { seed: 1, numRuns: 50 });
  });

  test('packs shades that never repeat into a fraction, and keeps any bytes above them', () => {
    const [width, height] = [200, 100];
    const shades = new Uint8Array(width * height * 4).map((_, at) => (at >> 2) * ((at & 3) + 1) + at / 800);
    const picture = { format: 'rgba', width, height, pixels: shades, warnings: [] };
    expect(encodePng(picture).length).toBeLessThan(shades.length / 3);
    fc.assert(
      fc.property(fc.uint8Array({ minLength: 64, maxLength: 800 }), (noise) => {
        shades.set(noise);
        expect(PNG.sync.read(Buffer.from(encodePng(picture))).data.equals(shades)).toBe(true);
      }),
    );
  });

  test('keeps a picture that is larger than the buffers of zlib', () => {
    const pixels = Uint8Array.from({ length: 300 * 200 }, (_, i) => (i * i) >> 7);
    const decoded = decodePng(encodePng({ ...tank, width: 300, height: 200, pixels }));
    expect(Buffer.compare(decoded.pixels, pixels)).toBe(0);
  });

  test.each(['unit/épée', 'unit/戦車🚀', 'model/a\\u0041', 'model/a\\b\0\n'])('keeps the subject %j', (subject) => {
    expect(readPngText(encodePng({ ...tank, subject })).subject).toBe(subject);
  });

  test.each([
    [{ width: 5 }, /15 bytes/],
    [{ height: 0 }, /whole numbers from 1/],
    [{ format: 'rgba' }, /48 bytes/],
    [{ format: 'rgb' }, /format/],
    [{ pixels: [...tank.pixels] }, /Uint8Array/],
    [{ palette: new Uint8Array(768) }, /1024 bytes/],
    [{ hotspot: { x: 0.5, y: 0 } }, /hotspot/],
    [{ subject: 3 }, /subject/],
  ])('refuses fields that do not fit together: %#', (change, message) => {
    expect(() => encodePng({ ...tank, ...change } as Picture)).toThrow(refusal('usage', message));
  });
});

describe('readPng', () => {
  test('gives the indices of any depth, filter and interlacing', () => {
    const recipes = fc.tuple(side, side, fc.constantFrom(1, 2, 4, 8)).chain(([width, height, depth]) =>
      fc.record({
        width: fc.constant(width),
        height: fc.constant(height),
        depth: fc.constant(depth),
        interlaced: fc.boolean(),
        filter: fc.nat(4),
        samples: fc.uint8Array({ minLength: width * height, maxLength: width * height, max: 2 ** depth - 1 }),
      }),
    );
    const property = fc.property(recipes, (recipe) => {
      const png = foreignPng({ ...recipe, colorType: 3, chunks: [['PLTE', new Uint8Array(3 << recipe.depth)]] });
      expect(decodePng(png).pixels).toEqual(recipe.samples);
    });
    fc.assert(property, { seed: 2, numRuns: 200 });
  });

  test('pads a short palette, and can tell its own entries', () => {
    const picture = decodePng(
      foreignPng({
        ...grey,
        colorType: 3,
        samples: [0, 1],
        chunks: [
          ['PLTE', [1, 2, 3, 4, 5, 6]],
          ['tRNS', [9]],
        ],
      }),
    );
    expect([...rgbaOf(picture)]).toEqual([1, 2, 3, 9, 4, 5, 6, 255]);
    expect(picture.format === 'indexed' && [picture.palette.length, paletteSize(picture.palette)]).toEqual([1024, 2]);
  });

  test.each([
    ['grey', grey, [0, 0, 0, 255, 200, 200, 200, 255]],
    ['1-bit grey', { ...grey, depth: 1, samples: [1, 0] }, [255, 255, 255, 255, 0, 0, 0, 255]],
    ['grey with alpha', { ...grey, colorType: 4, samples: [1, 2, 3, 4] }, [1, 1, 1, 2, 3, 3, 3, 4]],
    [
      'RGB with a key',
      { ...grey, colorType: 2, samples: [1, 2, 3, 4, 5, 6], chunks: [['tRNS', [0, 4, 0, 5, 0, 6]]] },
      [1, 2, 3, 255, 0, 0, 0, 0],
    ],
    ['an unknown chunk', { ...grey, chunks: [['CgBX', 'x']] }, [0, 0, 0, 255, 200, 200, 200, 255]],
  ])('reads %s as RGBA', (_, recipe, colors) => {
    expect(decodePng(foreignPng(recipe))).toMatchObject({ format: 'rgba', pixels: Uint8Array.from(colors) });
  });

  const good = Buffer.from(encodePng(tank));
  const flipped = Buffer.from(good);
  flipped[50] ^= 1;
  const indexed = { ...grey, colorType: 3, chunks: [['PLTE', [0, 0, 0]]] };
  const sized = (size: number[]) =>
    pngFromChunks([
      ['IHDR', [...size, 8, 6, 0, 0, 0]],
      ['IDAT', [0]],
      ['IEND', []],
    ]);

  test.each([
    ['malformed', /empty/, Buffer.alloc(0)],
    ['unsupported', /JPEG/, Buffer.from([0xff, 0xd8, 0xff, 0xe0])],
    ['unsupported', /GIF/, Buffer.from('GIF89a')],
    ['malformed', /HTML/, Buffer.from('<!doctype html>')],
    ['malformed', /signature/, Buffer.from('hello')],
    ['malformed', /treated as text/, Buffer.from(good.toString('latin1').replaceAll('\r\n', '\n'), 'latin1')],
    ['malformed', /PLTE chunk has a wrong checksum/, flipped],
    ['malformed', /no header/, pngFromChunks([['IEND', []]])],
    ['malformed', /pixel format/, foreignPng({ ...grey, colorType: 5 })],
    ['malformed', /size is 0×1/, sized([0, 0, 0, 0, 0, 0, 0, 1])],
    ['limit', /limit/, sized([0, 0, 64, 0, 0, 0, 64, 0])],
    [
      'malformed',
      /more than its 2×1/,
      foreignPng({ ...grey, interlaced: true, packed: deflateSync(Buffer.alloc(1e6)) }),
    ],
    ['malformed', /fewer than its 2×1/, foreignPng({ ...grey, packed: deflateSync(Buffer.alloc(1)) })],
    ['malformed', /cannot be unpacked/, foreignPng({ ...grey, packed: Buffer.from('junk') })],
    ['malformed', /filter/, foreignPng({ ...grey, filter: 9 })],
    ['malformed', /unknown filter 9/, foreignPng({ ...indexed, filter: 9 })],
    ['malformed', /outside its palette/, foreignPng(indexed)],
    ['malformed', /palette is missing/, foreignPng({ ...indexed, chunks: [] })],
  ])('refuses as %s: %s', (code, message, bytes) => {
    expect(() => readPng(bytes, 'a.png')).toThrow(refusal(code, message));
    expect(() => readPng(bytes, 'a.png')).toThrow(/^a\.png: /);
  });

  test('calls a file truncated wherever it is cut', () => {
    for (let length = 1; length < good.length; length++) {
      expect(() => decodePng(good.subarray(0, length))).toThrow(/truncated/);
    }
  });

  test('decodePng refuses a path', () => {
    expect(() => decodePng('a.png' as never)).toThrow(refusal('usage', /bytes/));
  });

  test('gives a picture or our own error for damage under good checksums', () => {
    const property = fc.property(fc.boolean(), fc.nat(), fc.nat(), fc.nat(255), (rgba, chunk, at, byte) => {
      const chunks = chunksIn(encodePng(rgba ? asRgba(tank) : tank));
      const [, data] = chunks[chunk % (chunks.length - 1)];
      data[at % data.length] = byte;
      const result = attempt(() => decodePng(pngFromChunks(chunks)));
      if (!(result instanceof Error)) expect(rgbaOf(result)).toHaveLength(result.width * result.height * 4);
    });
    fc.assert(property, { seed: 3, numRuns: 1000 });
  });
});

test("a golden's record of its inputs is no part of its picture", () => {
  const png = encodePng(tank);
  expect(decodePng(withEarlyText(png, 'inputs', 'a record'))).toEqual(decodePng(png));
});

describe('readPngText', () => {
  test('reads what a truncated file still holds, and nothing from other bytes', () => {
    const labels = { hotspot: { x: -2, y: 7 }, subject: 'unit/tank', software: 'ta-raster' };
    expect(readPngText(encodePng(tank).subarray(0, -20))).toEqual(labels);
    expect(readPngText(Buffer.from('hello'))).toEqual({});
  });

  test('reads the packed and international forms', () => {
    const png = pngFromChunks([
      ['zTXt', Buffer.concat([Buffer.from('hotspot\0\0'), deflateSync('3, 4')])],
      ['iTXt', Buffer.from('subject\0\0\0en\0\0unit/戦車')],
      ['zTXt', 'Software\0\0junk'],
    ]);
    expect(readPngText(png)).toEqual({ hotspot: { x: 3, y: 4 }, subject: 'unit/戦車' });
  });
});
