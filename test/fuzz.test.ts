import { crc32 } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { BATTLE_MOD, FIELD_MOD } from '../scripts/fuzz/battlefield.js';
import { damage, runCase } from '../scripts/fuzz/cases.js';
import { LOOKS } from '../scripts/fuzz/draw.js';
import { drawTwice } from '../scripts/fuzz/leaks.js';
import { MOD } from '../scripts/fuzz/mod.js';
import { TARGETS } from '../scripts/fuzz/targets.js';
import { openTree } from '../scripts/fuzz/tree.js';
import { moveNow, pixels, writeCob } from '../scripts/writers/cob.js';
import { marksOf } from '../src/analysis/compare/differences.js';
import { renderFrames } from '../src/library.js';
import { allocate, copyOut, scope } from '../src/raster/memory.js';
import { tempFolder } from './support/files.js';

const edits = fc.array(fc.noBias(fc.nat()), { minLength: 1, maxLength: 5 });

// `runCase` throws whatever is not an error of ours. `npm run fuzz` runs the same targets at length.
describe.each(Object.entries(TARGETS))('%s', (format, seeds) => {
  const anySeed = fc.nat(seeds.length - 1).map((at) => seeds[at]);
  const seed = crc32(format) | 0;

  test('each seed is drawn', async () => {
    const scratch = tempFolder();
    for (const each of seeds) expect(await runCase(damage(each, []), scratch), each.name).toBe('results');
  });

  test('a mutated file gives a result or an error of ours', async () => {
    const scratch = tempFolder();
    const property = fc.asyncProperty(
      anySeed,
      edits,
      async (each, made) => void (await runCase(damage(each, made), scratch)),
    );
    await fc.assert(property, { seed, numRuns: 60 });
  });

  test('a truncated file gives a result or an error of ours', async () => {
    const scratch = tempFolder();
    const property = fc.asyncProperty(anySeed, fc.nat(), async (each, length) => {
      const { bytes } = damage(each, []);
      await runCase({ seed: each, bytes: bytes.slice(0, length % bytes.length) }, scratch);
    });
    await fc.assert(property, { seed, numRuns: 15 });
  });
});

// A look that is refused would count as an error of ours, and test nothing.
test.each([
  ['unit', 'plant'],
  ['feature', 'heap'],
  ['model', 'tank'],
  ['sprite', 'tree'],
  ['map', 'field'],
  ['scene', 'battle'],
] as const)('a sound %s is drawn in each of its looks', (kind, name) => {
  const subject = openTree(FIELD_MOD).load(name, { kind });
  for (const look of LOOKS[kind]) {
    // A blank picture has one value throughout, whether that is the transparent index or a background.
    const { values } = marksOf(drawTwice(subject, look)[0], 'color');
    expect(new Set(values).size, JSON.stringify(look)).toBeGreaterThan(1);
  }
});

test.each(['effects', 'fight'])('the scene %s finds all that it names, so damage reaches its drawing', (name) => {
  const [{ warnings }] = renderFrames(openTree(BATTLE_MOD).load(name), {});
  expect(warnings.filter(({ file }) => !file.endsWith('.tnt'))).toEqual([]);
});

test('a picture that shows what was left in the kernel is caught', () => {
  const tank = openTree(MOD).load('tank');
  const leaky = () => [{ ...renderFrames(tank, {})[0], pixels: scope(() => copyOut(allocate(200_000) + 199_000, 9)) }];
  expect(() => drawTwice(tank, {}, leaky)).toThrow('depends on what was drawn before');
  expect(drawTwice(tank, {})).toEqual(renderFrames(tank, {}));
});

describe('what fuzzing has found', () => {
  test.each([
    ['an object for a number', '{ "team": {} }'],
    ['an object for a path', '{ "source": [{}] }'],
    ['endless brackets', `{ "names": ${'['.repeat(20_000)}`],
    ['brackets of the wrong kind', `{ "names": ${'[},'.repeat(20_000)}`],
    ['an endless glob', `{ "overrides": [{ "match": "${'('.repeat(8000)}" }] }`],
  ])('a config file with %s is refused', async (_, text) => {
    expect(await runCase({ seed: TARGETS.config[0], bytes: Buffer.from(text) }, tempFolder())).toBe('ownErrors');
  });

  test('a script that throws a piece far off costs only its pose', () => {
    const script = writeCob({
      pieces: ['base', 'turret'],
      functions: { Create: [moveNow('turret', 'x', pixels(9000))] },
    });
    const tank = openTree({ ...MOD, scripts: { 'tank.cob': script } }).load('tank');
    const warnings = [expect.objectContaining({ rule: 'script-fault', file: 'source/scripts/tank.cob' })];
    expect(renderFrames(tank, {})).toEqual([{ ...renderFrames(tank, { script: false })[0], warnings }]);
    expect(renderFrames(tank, { action: 'fire', effects: true })[0].warnings).toEqual(warnings);
  });
});
