import { expect, test } from 'vitest';
import { checkOutput } from '../../src/output/output.js';
import type { FullLook } from '../../src/render/look.js';
import { optionFromText } from '../../src/render/options.js';
import { resolveLook } from '../../src/render/settings.js';

test('an angle is degrees, or game units in hex', () => {
  const headings = [undefined, 90, -90, 360, 0.01, '0x72be', '0X10'].map(
    (heading) => resolveLook({ heading }).orientation.heading,
  );
  expect(headings).toEqual([0x8000, 0x4000, 0xc000, 0, 2, 0x72be, 0x10]);
});

test('an action starts after tick 150, and an animation of it starts with it', () => {
  const looks: FullLook[] = [
    {},
    { tick: 7 },
    { frames: 2 },
    { action: 'aim' },
    { action: 'aim', tick: 7 },
    { action: 'aim', frames: 2 },
  ];
  expect(looks.map((look) => resolveLook(look).tick)).toEqual([150, 7, 150, 300, 157, 150]);
});

test.each([
  [{ heading: 32768 }, /--heading must be degrees.*write 0x8000/],
  [{ heading: '0x10000' }, /--heading/],
  [{ pitch: Number.NaN }, /--pitch/],
  [{ team: 10 }, /--team must be a whole number from 0 to 9, or none; got 10/],
  [{ tick: 1.5 }, /--tick/],
  [{ shading: 'no' }, /true or false/],
  [{ action: 'walk' }, /one of activate/],
  [{ built: '0..101', frames: 2 }, /--built/],
  [{ size: '0x5' }, /--size/],
  [{ background: '#12345' }, /--background/],
  [{ haeding: 90 }, /Unknown option "haeding". Did you mean heading/],
  [{ action: 'move', script: false }, /--no-script/],
  [{ product: 'tank', script: false }, /--no-script/],
  [{ altitude: 9 }, /Add --shadow/],
  [{ built: '0..100' }, /Add --frames/],
  [{ step: 2 }, /--step needs/],
  [{ samples: 2 }, /Add --size/],
  [{ scale: 2 }, /Add --size/],
  [{ view: 'portrait' }, /Add --size/],
  [{ size: 9, zoom: 2 }, /--zoom is for exact/],
  [{ size: 9, built: 50 }, /--built is for exact/],
  [{ size: 9, submerged: 5 }, /--submerged is for exact/],
  [{ size: 9, product: 'tank' }, /--product is for exact/],
  [{ size: 9, view: 'portrait', shadow: true }, /portrait has no shadow/],
  [{ size: 9, samples: 4, antialias: false }, /one sample/],
  [{ size: 4096 }, /limit of 8,192 samples/],
  [{ frames: 100, directions: 100, sheet: true }, /limit of 4,096 frames/],
  [{ frames: 100, step: 10_000 }, /limit of 108,000 ticks/],
  [{ frames: 2, directions: 2 }, /needs --sheet/],
])('%j is refused', (look, message) => {
  expect(() => checkOutput(look as FullLook, 'png')).toThrow(message);
});

test('an option at its neutral value conflicts with nothing', () => {
  expect(resolveLook({ size: '9x7', zoom: 1, built: 100, submerged: 0, altitude: 0, step: 1 }).thumbnail).toEqual({
    width: 9,
    height: 7,
    samples: 4,
    scale: undefined,
    view: 'game',
  });
});

test('PCX takes a sheet but no animation', () => {
  expect(() => checkOutput({ frames: 2 }, 'pcx')).toThrow(/PCX/);
  expect(() => checkOutput({ frames: 2, sheet: true }, 'pcx')).not.toThrow();
});

test('words become numbers only where numbers are meant', () => {
  expect([
    optionFromText('heading', '-45'),
    optionFromText('heading', '0x80'),
    optionFromText('product', '12'),
  ]).toEqual([-45, '0x80', '12']);
  expect([
    optionFromText('background', '0xd1'),
    optionFromText('size', '64x48'),
    optionFromText('shadow', 'true'),
  ]).toEqual([209, '64x48', true]);
});

test.each([undefined, null, 'portrait'])('a look of %s is refused', (look) => {
  expect(() => resolveLook(look as never)).toThrow('A look must be an object');
});
