import fc from 'fast-check';
import { expect, test } from 'vitest';
import { attempt, TaRasterError } from '../../../src/diagnostics/error.js';
import { openStore } from '../../../src/host/store.js';
import { render } from '../../../src/library.js';
import { controlsFor } from '../../../src/web/explorer/controls.js';
import { projectPath } from '../../support/files.js';

const store = openStore(projectPath('sample'));
const subjects = ['tank', 'factory', 'rock', 'missile'].map((name) => store.load(name));
const [flag, one] = [fc.boolean(), fc.constantFrom];
const looks = fc.record(
  {
    ...{ structure: flag, shading: flag, antialias: flag, script: flag, cloaked: flag, shadow: flag },
    ...{ team: one(3), action: one('build'), built: one(40), product: one('scout'), submerged: one(4) },
    ...{ altitude: one(9), zoom: one(2), size: one(24), samples: one(2), scale: one(0.2), view: one('portrait') },
  },
  { requiredKeys: [], noNullPrototype: true },
);

test('whatever the controls say can be drawn, and a disabled one would have failed or made no difference', () => {
  const property = fc.property(one(...subjects), looks, (subject, wanted) => {
    const { look, disabled } = controlsFor(subject, wanted);
    const { pixels } = render(subject, look);
    for (const option of Object.keys(wanted).filter((key) => key in disabled)) {
      const withIt = attempt(() => render(subject, { ...look, [option]: wanted[option] }));
      if (!(withIt instanceof TaRasterError)) expect(Buffer.compare(withIt.pixels, pixels), option).toBe(0);
    }
  });
  fc.assert(property, { seed: 1997, numRuns: 200 });
});
