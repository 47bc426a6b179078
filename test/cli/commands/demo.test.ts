import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { useCli } from '../../support/cli.js';
import { projectPath, tempFolder, writeFiles } from '../../support/files.js';
import { filesIn } from '../../support/small-mod.js';

const cli = useCli();

test('the demo copies the sample, draws its gallery, and keeps what the user changed', async () => {
  const cwd = tempFolder({ 'ta-raster.json': 'not even JSON' });
  const demo = join(cwd, 'ta-raster-demo');
  const scene = ['scenes/battle.json', 'scenes/landing.json', 'scenes/poses/turret-left.json'];
  const sample = filesIn(projectPath('sample')).filter(
    (path) => scene.includes(path) || !/^(scenes\/|README)/.test(path),
  );
  const first = await cli(['demo'], { cwd, ownProcess: true });
  expect(first.stderr).not.toMatch(/warning|error/);
  expect(first).toMatchObject({ status: 0, stdout: expect.stringContaining(join('ta-raster-demo', 'index.html')) });
  expect(first.stdout).toMatch(/cli\.cjs\W? serve ta-raster-demo\/mod\n/);
  expect(filesIn(demo, 'mod')).toEqual(sample);
  const { results } = JSON.parse(readFileSync(join(demo, 'manifest.json'), 'utf8'));
  expect(results.length).toBeGreaterThan(10);
  expect(filesIn(demo)).toEqual(expect.arrayContaining(results.map(({ file }: { file: string }) => file)));
  expect(await cli(['render', 'ta-raster-demo/mod', 'landing', '--no-config'], { cwd })).toMatchObject({
    status: 0,
    stderr: expect.not.stringMatching(/warning/),
  });

  const [changed, lost] = sample.filter((path) => /\.fbi$/i.test(path));
  const edited = `${readFileSync(join(demo, 'mod', changed), 'latin1')}// mine\n`;
  writeFiles(join(demo, 'mod'), { [changed]: edited });
  rmSync(join(demo, 'mod', lost));
  expect((await cli(['demo'], { cwd })).stderr).toContain(`Kept your changes in ta-raster-demo/mod: ${join(changed)}.`);
  expect(readFileSync(join(demo, 'mod', changed), 'latin1')).toBe(edited);
  expect(filesIn(demo, 'mod')).toEqual(sample);
});
