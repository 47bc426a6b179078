import { expect, test } from 'vitest';
import { hide, move, pixels, waitForMove } from '../../scripts/writers/cob.js';
import { bindPieces } from '../../src/script/pieces.js';
import { meshOf, play, poseAt, scriptOf, triangle } from '../support/scripted.js';

function bind([root, ...children]: string[], pieces: string[]) {
  const mesh = meshOf(triangle(root, { children: children.map((name) => triangle(name)) }));
  return bindPieces(mesh, scriptOf({ pieces, functions: {} }));
}

test('a name that the model lacks steals a piece from a later, correct name', () => {
  const { slots, findings } = bind(['base', 'turret', 'barrel', 'flare', 'wake'], ['Flare', 'gun', 'turret', 'base']);
  expect(slots).toEqual([3, 1, 2, 0, 4]);
  expect(findings).toMatchObject([
    { rule: 'script-piece-missing', severity: 'warning', file: 'unit.cob', piece: 'gun' },
    { rule: 'script-piece-mismatch', severity: 'warning', file: 'unit.cob', piece: 'turret' },
  ]);
  expect(findings[0].message).toContain('drives the piece "turret"');
  expect(findings[1].message).toMatch(/earlier name "gun".*drives the piece "barrel"/);
});

test('matching names are swapped into place without a finding', () => {
  expect(bind(['a', 'b', 'c', 'd'], ['D', 'a'])).toEqual({ slots: [3, 0, 2, 1], findings: [] });
});

test('pieces of one name are taken in order', () => {
  expect(bind(['base', 'leg', 'leg'], ['leg', 'leg'])).toEqual({ slots: [1, 2, 0], findings: [] });
});

test('only ASCII letters match in either case', () => {
  expect(bind(['base', 'é'], ['É']).slots).toEqual([0, 1]);
});

test('along a chain of stolen pieces, the name to correct is the first', () => {
  const { findings } = bind(['wake1', 'wake2', 'wake3', 'dish'], ['emit', 'wake1', 'wake2', 'wake3']);
  expect(findings.slice(2).map(({ message }) => message)).toEqual(
    Array(2).fill(expect.stringContaining('Correct or remove the name "emit"')),
  );
});

test('a typo gets a near name, but none that the script already has', () => {
  expect(bind(['leg1', 'leg2'], ['leg1', 'leg3']).findings[0].message).toContain('Did you mean leg2?');
  expect(bind(['base', 'turret'], ['base', 'turet']).findings[0].message).toContain('Did you mean turret?');
});

test("a piece past the model's count animates unseen, so that waiting for it works", () => {
  const runner = play(
    { Create: [move('extra', 'y', pixels(3), pixels(30)), waitForMove('extra', 'y'), hide('extra'), hide('base')] },
    { pieces: ['base', 'arm', 'flare', 'gauge', 'extra'] },
  );
  expect(poseAt(runner, 3).map(({ visible }) => visible)).toEqual([true, true, false, true]);
  expect(poseAt(runner, 4)[0].visible).toBe(false);
  expect(runner.warnings).toMatchObject([{ message: expect.stringContaining('drives nothing') }]);
});

test('the pose is in slot order, and each piece keeps its own first visibility', () => {
  const pose = play({}, { pieces: ['flare', 'base'] }).pose();
  expect(pose.map(({ piece }) => piece)).toEqual([2, 0, 1, 3]);
  expect(pose.map(({ visible }) => visible)).toEqual([false, true, true, true]);
});
