import { openAssets, render } from 'ta-raster';
import 'ta-raster/vitest';
import { afterAll, expect, test } from 'vitest';

const assets = openAssets('mod');
afterAll(() => assets.close());

test('stored goldens pass, by path or by URL', () => {
  const tank = assets.load('tank');
  expect(render(tank)).toMatchGolden('golden/units/exact/tank.png');
  expect(render(tank, { size: 32 })).toMatchGolden(new URL('golden/units/thumbnail/tank.png', import.meta.url));
});

test('another picture fails, unless it is within the tolerance', () => {
  const other = render(assets.load('tank'), { team: 3 });
  expect(other).toMatchGolden('golden/looks/team-1/tank.png', { maxPixels: 5000 });
  expect(() => expect(other).toMatchGolden('out/no-such-golden.png')).toThrow();
  expect(() => expect(other).toMatchGolden('shot.png')).toThrow();
});
