import { expect, test } from 'vitest';
import { TaRasterError } from '../../src/diagnostics/error.js';
import { openStore } from '../../src/host/store.js';
import type { FullLook } from '../../src/look/look.js';
import { optionFromText } from '../../src/look/options.js';
import { checkOutput } from '../../src/output/output.js';
import { requestFor } from '../../src/views/render.js';
import { projectPath } from '../support/files.js';

const tank = openStore(projectPath('sample')).load('tank');

test('an angle is degrees, or game units in hex', () => {
  const headings = [undefined, 90, -90, 360, 0.01, '0x72be', '0X10'].map(
    (heading) => requestFor(tank, { heading }).orientation.heading,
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
  expect(looks.map((look) => requestFor(tank, look).timeline.tick)).toEqual([150, 7, 150, 300, 157, 150]);
});

test.each([
  [{ heading: 32768 }, 'heading'],
  [{ heading: '0x10000' }, 'heading'],
  [{ pitch: Number.NaN }, 'pitch'],
  [{ team: 10 }, 'team'],
  [{ tick: 1.5 }, 'tick'],
  [{ shading: 'no' }, 'shading'],
  [{ action: 'walk' }, 'action'],
  [{ built: '0..101', frames: 2 }, 'built'],
  [{ size: '0x5' }, 'size'],
  [{ background: '#12345' }, 'background'],
  [{ haeding: 90 }, 'heading'],
  [{ action: 'move', script: false }, 'script'],
  [{ product: 'tank', script: false }, 'script'],
  [{ altitude: 9 }, 'shadow'],
  [{ built: '0..100' }, 'frames'],
  [{ step: 2 }, 'frames'],
  [{ samples: 2 }, 'size'],
  [{ scale: 2 }, 'size'],
  [{ size: 9, zoom: 2 }, 'zoom'],
  [{ size: 9, built: 50 }, 'built'],
  [{ size: 9, submerged: 5 }, 'submerged'],
  [{ size: 9, product: 'tank' }, 'product'],
  [{ size: 9, samples: 4, antialias: false }, 'antialias'],
  [{ fov: 20 }, 'view'],
  [{ rect: '0,0,9,9' }, 'rect'],
  [{ size: 4096 }, 'size'],
  [{ frames: 100, directions: 100, sheet: true }, 'directions'],
  [{ frames: 100, step: 10_000 }, 'step'],
  [{ frames: 2, directions: 2 }, 'sheet'],
])('%j is refused, with the name of %s and of no flag', (look, key) => {
  expect(() => checkOutput('unit', look, 'png')).toThrow(key);
  expect(() => checkOutput('unit', look, 'png')).not.toThrow(/--\w/);
});

test('an option at its neutral value conflicts with nothing', () => {
  const look = { size: '9x7', zoom: 1, built: 100, submerged: 0, altitude: 0, step: 1 };
  expect(requestFor(tank, look)).toMatchObject({ view: 'thumbnail', thumbnail: { width: 9, height: 7, samples: 4 } });
});

test('PCX takes a sheet but no animation', () => {
  expect(() => checkOutput('unit', { frames: 2 }, 'pcx')).toThrow(/PCX/);
  expect(() => checkOutput('unit', { frames: 2, sheet: true }, 'pcx')).not.toThrow();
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
  expect(() => requestFor(tank, look)).toThrow(TaRasterError);
});
