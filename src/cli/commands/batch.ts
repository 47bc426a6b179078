import { basename, resolve } from 'node:path';
import { drawBatch } from '../../batch/batch.js';
import { Inputs } from '../../batch/inputs.js';
import { type Plan, planJobs } from '../../batch/plan.js';
import { usageError } from '../../diagnostics/error.js';
import { printSummary } from '../batch-summary.js';
import type { Command, Invocation } from '../command.js';
import { type Gallery, galleryPage, refuseForeignGallery, writeGallery } from '../gallery-files.js';
import { LOOK_FLAGS, type Options, SOURCE_FLAGS } from '../keys.js';
import { chosenLooks } from '../looks.js';
import { withProgress } from '../progress.js';
import { NAMES_HELP, namesToTake, SOURCE_HELP, sourceAndNames, withSource } from '../source.js';
import { exitStatus } from '../warnings.js';

export const command: Command = {
  summary: 'draw many subjects into a folder, with a gallery if you like',
  usage: '<source> [name...] -o <dir>',
  arguments: { '[source]': SOURCE_HELP, '[name...]': NAMES_HELP },
  flags: {
    Output: ['out', 'format', 'gallery', 'prune', 'shard', 'jobs'],
    Source: SOURCE_FLAGS,
    ...LOOK_FLAGS,
    General: ['json', 'strict'],
  },
  examples: [
    'batch mymod --game totala -o pictures --gallery',
    'batch mymod "arm*" -o icons --size 128',
    'batch mymod -o unitpics --size 96 --view portrait --format pcx',
  ],
  run: (invocation) => runBatch(invocation),
};

/** `title` heads the gallery; by default it is the source's name. */
export function runBatch(invocation: Invocation, title?: string): Promise<number> {
  const { options, config, terminal } = invocation;
  const { kind, allLayers, shard, prune, gallery, format = 'png' } = options;
  const names = namesToTake(invocation);
  const folder = options.out ?? config.options.out;
  if (folder === undefined) throw usageError('Give the folder for the pictures: -o DIR, or "out" in ta-raster.json.');
  const conflict = conflictIn({ ...options, out: folder, format, names }, invocation.flags);
  if (conflict) throw usageError(conflict);
  const looks = chosenLooks(invocation);

  return withSource(invocation, async (source) => {
    const plan = planJobs(source.store, { names, kind, allLayers, looks, format, shard });
    const inputs = new Inputs(
      source.store,
      plan.jobs.map(({ look }) => look),
      [config.file],
    );
    if (gallery) refuseForeignGallery(folder);
    const report = await withProgress(invocation, async (control) => {
      const drawn = await drawBatch(source, plan, { folder, format, inputs, prune, rules: config.rules }, control);
      if (gallery) {
        const paths = { folder, layers: source.store.layers, namedFiles: inputs.named };
        const heading = title ?? basename(resolve(source.path));
        await writeGallery({ ...paths, ...galleryScope(invocation, plan), title: heading }, drawn.results);
      }
      return drawn;
    });
    if (options.json) terminal.json(report);
    const { failures, warnings } = printSummary(terminal, report, folder, format);
    if (gallery) terminal.say(`The gallery is ${galleryPage(folder)}`);
    return exitStatus(invocation, failures, warnings);
  });
}

/** A run with typed names answers only for those. Any other answers for every subject of its kinds in its looks. */
function galleryScope(invocation: Invocation, plan: Plan): Pick<Gallery, 'looks' | 'spares'> {
  const configured = [...invocation.config.looks.keys()];
  const looks: Gallery['looks'] = configured.length > 0 ? configured : [null];
  const drawnLooks = plan.folders.map(({ lookName }) => lookName ?? null);
  const kinds = new Set(plan.jobs.map(({ kind }) => kind));
  const hasNames = sourceAndNames(invocation).names.length > 0;
  return {
    looks: drawnLooks.length === looks.length ? drawnLooks : looks,
    spares: ({ kind, look }) => hasNames || (looks.includes(look) && !(kinds.has(kind) && drawnLooks.includes(look))),
  };
}

function conflictIn({ out, gallery, shard, format, prune, names = [] }: Options, typed: Options): string | undefined {
  const drop = (key: 'gallery' | 'prune'): string =>
    typed[key] ? `Drop --${key}.` : `The config file sets "${key}"; add --no-${key}.`;
  if (out === '-') return 'A batch needs a folder, so it cannot go to standard output. "ta-raster render" takes -o -.';
  if (gallery && shard) return `--gallery shows every picture, so it cannot go with --shard. ${drop('gallery')}`;
  if (gallery && format === 'pcx')
    return `--gallery cannot go with --format pcx, which no browser shows. ${drop('gallery')}`;
  if (prune && names.length > 0)
    return `--prune cannot go with names: only a run over all subjects knows what is obsolete. ${drop('prune')}`;
  if (prune && format !== 'png')
    return `--prune cannot go with --format ${format}: only a PNG records that we wrote it. ${drop('prune')}`;
  return undefined;
}
