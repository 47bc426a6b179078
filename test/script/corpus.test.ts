import { expect } from 'vitest';
import { openStore } from '../../src/host/store.js';
import { ACTIONS } from '../../src/script/actions.js';
import { ScriptRunner } from '../../src/script/runner.js';
import { corpusPath, corpusTest } from '../support/corpus.js';

/** Runs every action of every unit past the time at which waits are given up. Gives the units with each rule. */
function playAll(source: string, game: string[] = []) {
  const store = openStore(corpusPath(source), { game: game.map((name) => corpusPath(name)) });
  const names = store.list({ kind: 'unit' });
  const unitsByRule: Record<string, string[]> = {};
  for (const name of names) {
    const { mesh, script, traits } = store.load(name, { kind: 'unit' });
    if (!script) throw new Error(`${name} has no script`);
    const rules = ACTIONS.flatMap((action) => {
      const runner = new ScriptRunner({ mesh, script, traits }, { action });
      runner.advanceTo(1000);
      expect(new Set(runner.pose().map(({ piece }) => piece)).size).toBe(mesh.pieces.length);
      return runner.warnings.map(({ rule }) => rule);
    });
    for (const rule of new Set(rules)) unitsByRule[rule] = [...(unitsByRule[rule] ?? []), name];
  }
  store.close();
  return { units: names.length, ...unitsByRule };
}

corpusTest("the game's scripts run every action without a fault", () => {
  expect(playAll('game')).toEqual({
    units: 120,
    'script-piece-missing': ['coracar', 'corsat'],
    'script-piece-mismatch': ['coracar'],
    'script-timeout': ['aicmexc', 'aicuwmexc', 'corafrt', 'cordeye', 'cormdoom', 'cormgen', 'cortjam'],
  });
});

corpusTest("a mod's scripts run every action without a fault", () => {
  expect(playAll('escalation', ['game'])).toEqual({ units: 20, 'script-timeout': ['armnsub', 'cormuat'] });
});

corpusTest('a walker that works out each footstep stays within the budget of work', () => {
  const store = openStore(corpusPath('hard'), { game: [corpusPath('escalation'), corpusPath('game')] });
  const { mesh, script, traits } = store.load('corxcs', { kind: 'unit' });
  if (!script) throw new Error('corxcs has no script');
  const runner = new ScriptRunner({ mesh, script, traits }, { action: 'move' });
  runner.advanceTo(3000);
  expect(runner.warnings).toEqual([]);
  store.close();
});

corpusTest('passing over idle ticks gives what stepping through each gives', () => {
  const store = openStore(corpusPath('game'));
  for (const name of store.list({ kind: 'unit' })) {
    const { mesh, script, traits } = store.load(name, { kind: 'unit' });
    for (const action of script ? ACTIONS : []) {
      const [leaping, stepping] = [0, 1].map(() => new ScriptRunner({ mesh, script, traits }, { action }));
      let tick = 0;
      for (const stop of [163, 240, 800]) {
        leaping.advanceTo(stop);
        while (tick < stop) stepping.advanceTo(++tick);
        const [ours, plain] = [leaping, stepping].map((runner) => JSON.stringify([runner.pose(), runner.warnings]));
        expect(ours, `${name} ${action} ${stop}`).toBe(plain);
      }
    }
  }
  store.close();
});
