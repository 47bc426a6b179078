import { expect } from 'vitest';
import { KINDS } from '../../src/assets/kinds.js';
import type { AssetOptions } from '../../src/assets/source.js';
import { attempt, TaRasterError } from '../../src/diagnostics/error.js';
import { corpusPath, corpusTest } from '../support/corpus.js';
import { open } from './fixtures.js';

const overGame = { game: [corpusPath('game')] };

/** Loads every subject, and tells how many loaded, which failed, and by which rules they warned. */
function survey(source: string, options?: AssetOptions) {
  const store = open(corpusPath(source), options);
  const loaded: Record<string, number> = {};
  const failed: string[] = [];
  const rules = new Set<string>();
  for (const kind of KINDS) {
    for (const name of store.list({ kind })) {
      const subject = attempt(() => store.load(name, { kind }));
      if (subject instanceof TaRasterError) {
        // The corpus has only some of the wrecks and projectiles that its definitions name.
        if (subject.code !== 'not-found' || kind === 'unit') failed.push(name);
        continue;
      }
      loaded[kind] = (loaded[kind] ?? 0) + 1;
      for (const { rule } of subject.warnings) rules.add(rule);
    }
  }
  return { loaded, failed, rules: [...rules, ...store.warnings.map(({ rule }) => rule)].sort() };
}

corpusTest('the game loads without a warning', () => {
  expect(survey('game')).toEqual({ loaded: { unit: 120, feature: 29, model: 152 }, failed: [], rules: [] });
});

corpusTest('a mod loads over the game', () => {
  expect(survey('escalation', overGame)).toMatchObject({
    loaded: { unit: 20, model: 24 },
    failed: [],
    rules: ['missing-texture'],
  });
});

corpusTest("a mod's unit pictures give the game's palette, but for the greys that Windows keeps", () => {
  const [guessed, real] = ['escalation', 'game'].map((source) => open(corpusPath(source)).colors.palette);
  expect(guessed.subarray(0, 32)).toEqual(real.subarray(0, 32));
  expect(guessed.subarray(40, 984)).toEqual(real.subarray(40, 984));
});

corpusTest('a folder of archives loads over the game', () => {
  expect(survey('archives', overGame)).toMatchObject({
    loaded: { unit: 43, model: 84 },
    failed: [],
    rules: ['missing-button', 'missing-page', 'unsupported-file'],
  });
});

corpusTest('a Spring mod misses no texture, with or without the game', () => {
  for (const options of [undefined, overGame]) {
    const { loaded, failed, rules } = survey('spring', options);
    expect([loaded, failed]).toEqual([{ unit: 23, model: 24 }, ['weapon_medsl']]);
    expect(rules.filter((rule) => rule !== 'stand-in-palette')).toEqual(['missing-script']);
  }
});

corpusTest('Kingdoms models miss no texture', () => {
  const options = { engine: 'kingdoms', palette: corpusPath('game/palettes/PALETTE.PAL') } as const;
  expect(survey('kingdoms', options)).toEqual({ loaded: { model: 5 }, failed: [], rules: [] });
});

corpusTest('irregular models load, each with its warning', () => {
  const rules = ['bad-vertex-index', 'missing-texture', 'selection-out-of-range'];
  expect(survey('oddities', overGame)).toEqual({ loaded: { model: 3 }, failed: [], rules });
});
