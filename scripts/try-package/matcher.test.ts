import { type Look, openAssets, render } from 'ta-raster';
import 'ta-raster/vitest';
import { expect, test } from 'vitest';

test('the matcher and the types work from the installed package', () => {
  const tank = openAssets('ta-raster-demo/mod').load('tank');
  // @ts-expect-error There is no such action.
  const mistyped: Look = { action: 'dance' };
  expect(() => render(tank, mistyped)).toThrow(expect.objectContaining({ code: 'usage' }));
  expect(() => expect(render(tank, { team: 1 })).toMatchGolden('golden/tank.png')).toThrow(/pixels/);
  expect(render(tank)).toMatchGolden('golden/tank.png', { maxPixels: 0 });
});
