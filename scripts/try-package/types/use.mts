import 'ta-raster/vitest';
import { expect } from 'vitest';

expect(1).toMatchGolden('a.png', { maxPixels: 1 });
// @ts-expect-error The path is no number.
expect(1).toMatchGolden(1);
