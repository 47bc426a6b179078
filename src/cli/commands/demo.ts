import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { galleryPage } from '../../batch/gallery.js';
import { someOf } from '../../diagnostics/words.js';
import { withFile } from '../../node/io.js';
import { packagePath } from '../../node/package.js';
import { readIfPresent } from '../../node/read.js';
import { writeWhole } from '../../node/write.js';
import type { FullLook } from '../../render/look.js';
import type { Command, Invocation } from '../command.js';
import { shellCommand } from '../command-lines.js';
import { NO_CONFIG } from '../config.js';
import { interruptible } from '../interrupt.js';
import { runBatch } from './batch.js';

const FOLDER = 'ta-raster-demo';
// With a forward slash, which every shell takes, since it is shown in commands.
const MOD = `${FOLDER}/mod`;

/** `scenes/` is also a source of its own, with a model for each drawing rule. */
const NOT_OF_THE_MOD = /^(README\.md|scenes[/\\](objects3d|palettes|textures|ta-raster\.json))/;

const LOOKS = new Map<string, FullLook>([
  ['showcase', { size: 192, view: 'showcase' }],
  ['portrait', { size: 192, view: 'portrait' }],
  ['exact', { heading: 135, shadow: true }],
  ['turntable', { directions: 32, step: 3 }],
]);

export const command: Command = {
  summary: `copy a sample mod to ${MOD}, and draw its gallery`,
  arguments: {},
  flags: {},
  examples: ['demo'],
  ignoresConfig: true,
  run,
};

async function run(invocation: Invocation): Promise<number> {
  const { terminal } = invocation;
  const kept = await interruptible(() => copySample(packagePath('sample')));
  if (kept.length > 0)
    terminal.note(`Kept your changes in ${MOD}: ${someOf(kept)}. Remove a file to get the sample's back.`);
  const options = { ...invocation.options, out: FOLDER, gallery: true };
  const config = { ...NO_CONFIG, looks: LOOKS };
  const status = await runBatch({ ...invocation, args: [MOD], options, config }, 'The ta-raster sample mod');
  if (!options.quiet) terminal.print(nextSteps());
  return status;
}

/** Copies the files that are missing, and gives the names of those that are there but differ. */
function copySample(sample: string): string[] {
  const kept: string[] = [];
  const paths = withFile('read', sample, () => readdirSync(sample, { recursive: true, encoding: 'utf8' }));
  for (const path of paths.sort()) {
    if (NOT_OF_THE_MOD.test(path) || !statSync(join(sample, path)).isFile()) continue;
    const original = readFileSync(join(sample, path));
    const copy = readIfPresent(join(MOD, path));
    if (!copy) writeWhole(join(MOD, path), original);
    else if (!copy.equals(original)) kept.push(path);
  }
  return kept;
}

function nextSteps(): string {
  const commands = [
    `serve ${MOD}`,
    `batch ${MOD} -o icons --size 128`,
    `render ${MOD} landing -o landing.png`,
    'render PATH/TO/YOUR/GAME armcom --zoom 4',
  ].map((words) => `  ${shellCommand(words.split(' '), process)}`);
  return `\nOpen ${galleryPage(FOLDER)} in a browser. Then try:\n\n${commands.join('\n')}`;
}
