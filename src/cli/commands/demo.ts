import { relative } from 'node:path';
import { someOf } from '../../diagnostics/words.js';
import { copySample } from '../../host/package.js';
import { isKept } from '../../host/save.js';
import type { FullLook } from '../../look/look.js';
import { galleryPage } from '../../tools/batch/gallery.js';
import type { Command, Invocation } from '../command.js';
import { shellOf } from '../command-lines.js';
import { NO_CONFIG } from '../config.js';
import { interruptible } from '../interrupt.js';
import { runBatch } from './batch.js';

const FOLDER = 'ta-raster-demo';
// With a forward slash, which every shell takes, since it is shown in commands.
const MOD = `${FOLDER}/mod`;

const LOOKS = new Map<string, FullLook>([
  ['showcase', { size: 192, view: 'showcase' }],
  ['portrait', { size: 192, view: 'portrait' }],
  ['exact', { heading: 135, shadow: true }],
  ['turntable', { directions: 32, step: 3 }],
]);

export const command: Command = {
  summary: `copy a sample mod to ${MOD}, and draw its gallery`,
  arguments: {},
  flags: { Files: ['force'] },
  examples: ['demo'],
  ignoresConfig: true,
  run,
};

async function run(invocation: Invocation): Promise<number> {
  const { terminal } = invocation;
  const copied = await interruptible(() => copySample(MOD, invocation.saving));
  // The copy is there to be edited, so an edit fails no run.
  const kept = copied.filter(isKept).map(({ file }) => relative(MOD, file));
  if (kept.length > 0)
    terminal.note(`Kept your changes in ${MOD}: ${someOf(kept)}. Add --force to get the sample's back.`);
  const options = { ...invocation.options, out: FOLDER, gallery: true };
  const config = { ...NO_CONFIG, looks: LOOKS };
  const status = await runBatch({ ...invocation, args: [MOD], options, config }, 'The ta-raster sample mod');
  if (!options.quiet) terminal.data(nextSteps());
  return status;
}

function nextSteps(): string {
  const commands = [
    `serve ${MOD}`,
    `batch ${MOD} -o icons --size 128`,
    `render ${MOD} landing -o landing.png`,
    'render PATH/TO/YOUR/GAME armcom --zoom 4',
  ].map((words) => `  ${shellOf(process)(words.split(' '))}`);
  return `\nOpen ${galleryPage(FOLDER)} in a browser. Then try:\n\n${commands.join('\n')}`;
}
