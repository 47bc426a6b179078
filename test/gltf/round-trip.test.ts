import { expect, test, vi } from 'vitest';
import { corpusPath, corpusTest } from '../support/corpus.js';
import { projectPath } from '../support/files.js';
import { changesAfterImport, exportAll, SAMPLE, validatorErrors } from './support.js';

vi.setConfig({ testTimeout: 600_000 });

async function checkRoundTrip(layers: string[], count: number, wanted?: string[]) {
  const glbs = exportAll(layers, wanted);
  expect(glbs.size).toBe(count);
  for (const [name, bytes] of glbs) expect(await validatorErrors(bytes), name).toEqual([]);
  expect(await changesAfterImport(layers, glbs)).toEqual([]);
}

test('the sample exports as valid glTF, and comes back with the same pictures', () => checkRoundTrip([SAMPLE], 14));
test("so do the scenes of the game's rules", () => checkRoundTrip([projectPath('sample/scenes')], 22));

corpusTest('so does the game', () => checkRoundTrip([corpusPath('game')], 152));
corpusTest('so does a mod', () => checkRoundTrip([corpusPath('escalation'), corpusPath('game')], 24));
corpusTest('so do irregular models', () => checkRoundTrip([corpusPath('oddities'), corpusPath('game')], 3));
corpusTest('so do the models of Kingdoms', () => checkRoundTrip([corpusPath('kingdoms')], 5));
corpusTest('so do the models of Spring', () =>
  checkRoundTrip([corpusPath('spring'), corpusPath('game')], 1, ['aven_perceptor_dead']),
);
