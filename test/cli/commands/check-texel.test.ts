import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { writeGaf } from '../../../scripts/writers/gaf.js';
import { readGaf } from '../../../src/formats/gaf.js';
import { openStore } from '../../../src/host/store.js';
import type { FullLook } from '../../../src/look/look.js';
import { explain, type FaceSample } from '../../../src/views/explain.js';
import { parsed } from '../../support/checks.js';
import { useCli } from '../../support/cli.js';
import { projectPath, tempFolder } from '../../support/files.js';
import { stampsOf } from '../../support/small-mod.js';

const cli = useCli();

const texelOf = ({ texture, frame, texel }: FaceSample) => `${texture} ${frame} ${texel?.u},${texel?.v}`;

/** For each of the sample's units, the samples of each pixel. */
function samplesShown(look: FullLook) {
  const store = openStore(projectPath('sample'));
  const shown = store.list().map((name) => {
    const { picture, at } = explain(store.load(name), look);
    const { width, height } = picture;
    return [
      name,
      Array.from({ length: width * height }, (_, i) => at(i % width, Math.floor(i / width)).samples),
    ] as const;
  });
  store.close();
  return new Map(shown);
}

/** Gives the texel the palette's white or black, whichever is farther from its colour, so that it shows in any mix. */
function changeTexel(mod: string, { textureFile = '', texture, frame = 0, texel, color }: FaceSample) {
  const palette = readFileSync(join(mod, 'palettes/PALETTE.PAL'));
  const file = join(mod, 'textures', basename(textureFile));
  const entries = readGaf(readFileSync(file), file, () => {}).map((entry) => ({ ...entry, frames: entry.frames() }));
  const target = entries.find(({ name }) => name === texture)?.frames[frame];
  if (!target || !texel) throw new Error(`No texel of ${texture}`);
  target.pixels[texel.v * target.width + texel.u] = palette[color * 4 + 1] < 128 ? 255 : 0;
  writeFileSync(file, writeGaf(entries));
}

test.each([
  ['a mobile unit', 'tank', {}, 1],
  ['a structure, where it mixes with another texture', 'tower', {}, 2],
  ['a thumbnail, where it mixes with another texture', 'tank', { size: 64, samples: 2 }, 2],
])(
  'one changed texel of %s fails the units that show it, and only those are rewritten',
  async (_, unit, look, mixed) => {
    const shown = samplesShown(look);
    const unitsWith = (key: string) =>
      [...shown].filter(([, pixels]) => pixels.flat().some((one) => texelOf(one) === key));
    const candidates = (shown.get(unit) ?? [])
      .filter(
        (samples) => samples.every(({ texel }) => texel) && new Set(samples.map((one) => one.texture)).size === mixed,
      )
      .map(([first]) => first);
    const elsewhere = new Set(
      [...shown].flatMap(([name, pixels]) => (name === unit ? [] : pixels.flat().map(texelOf))),
    );
    const chosen = candidates.find((one) => elsewhere.has(texelOf(one))) ?? candidates[0];
    const showing = unitsWith(texelOf(chosen)).map(([name]) => name);
    expect(showing.length).toBeLessThan(shown.size);

    const cwd = tempFolder({ 'ta-raster.json': JSON.stringify({ source: 'mod', golden: 'golden', ...look }) });
    cpSync(projectPath('sample'), join(cwd, 'mod'), { recursive: true });
    await cli(['check', '--update'], { cwd });
    const before = stampsOf(cwd, 'golden');
    changeTexel(join(cwd, 'mod'), chosen);

    const { status, results, stderr } = parsed(await cli(['check', '--json'], { cwd }));
    const failed = results.filter((result) => result.status !== 'same');
    expect(status).toBe(1);
    expect(failed.map(({ name }) => name)).toEqual(showing);
    for (const { text } of failed.flatMap(({ causes }) => causes)) expect(text).toContain(`texture ${chosen.texture}`);
    expect(stderr).toMatch(new RegExp(`\\d+ pixels?: .*, face \\d+, texture ${chosen.texture}`));

    expect((await cli(['check', '--update'], { cwd })).status).toBe(0);
    const rewritten = stampsOf(cwd, 'golden').filter(({ mtimeMs }, at) => mtimeMs !== before[at].mtimeMs);
    expect(rewritten.map(({ path }) => path)).toEqual(showing.map((name) => `${name}.png`));
    expect((await cli(['check'], { cwd })).status).toBe(0);
  },
);
