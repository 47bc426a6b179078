import { basename, resolve } from 'node:path';
import { usageError } from '../../diagnostics/error.js';
import { formatOf } from '../../output/formats.js';
import { drawBatch } from '../../tools/batch/batch.js';
import { galleryPage, galleryScope, writeGallery } from '../../tools/batch/gallery.js';
import { planJobs } from '../../tools/batch/plan.js';
import type { NamedLook } from '../../tools/batch/subjects.js';
import { printSummary } from '../../tools/batch/summary.js';
import { refuseStandIns } from '../../tools/stand-ins.js';
import { type Command, type Invocation, STANDARD_OUTPUT } from '../command.js';
import { withProgress } from '../interrupt.js';
import { FILE_FLAGS, LOOK_FLAGS, type Options, SOURCE_FLAGS } from '../keys.js';
import { chosenLooks, refuseIdleDither } from '../looks.js';
import { inputsFor } from '../saving.js';
import { NAMES_HELP, namesToTake, SOURCE_HELP, sourceAndNames, withSource } from '../source.js';
import { acceptanceOf, exitStatus, rangeWarnings, reportRuleErrors, strictBaseline } from '../verdict.js';

export const command: Command = {
  summary: 'draw many subjects into a folder, with a gallery if you like',
  usage: '<source> [name...] -o <dir>',
  arguments: { '[source]': SOURCE_HELP, '[name...]': NAMES_HELP },
  flags: {
    Output: ['out', 'format', 'dither', 'gallery', 'prune', 'shard', 'jobs'],
    Source: [...SOURCE_FLAGS, 'allowMissing'],
    ...LOOK_FLAGS,
    Files: FILE_FLAGS,
    General: ['json', 'strict'],
  },
  examples: [
    'batch mymod --game totala -o pictures --gallery',
    'batch mymod "arm*" -o icons --size 128',
    'batch mymod --game totala -o unitpics --view showcase --format pcx',
    'batch mymod -o mymod/anims --format gaf --dither',
  ],
  run: (invocation) => runBatch(invocation),
};

/** `title` heads the gallery; by default it is the source's name. */
export function runBatch(invocation: Invocation, title?: string): Promise<number> {
  const { options, config, terminal, saving } = invocation;
  const { allLayers, shard, prune, gallery } = options;
  const names = namesToTake(invocation);
  const folder = options.out ?? config.options.out;
  if (folder === undefined) throw usageError('Give the folder for the pictures: -o DIR, or "out" in ta-raster.json.');
  const looks = chosenLooks(invocation);
  const conflict = conflictIn({ ...options, out: folder, names }, looks, invocation.flags);
  if (conflict) throw usageError(conflict);
  refuseIdleDither(invocation, looks);

  return withSource(invocation, (source) =>
    withProgress(invocation, async (control) => {
      const { store } = source;
      const plan = planJobs(store, { names, allLayers, looks, shard });
      const inputs = inputsFor(invocation, store, plan.jobs);
      const passOver = strictBaseline(invocation, store);
      const acceptance = acceptanceOf(invocation);
      refuseStandIns(store, plan.jobs, acceptance);
      const report = await drawBatch(source, plan, { folder, inputs, prune, acceptance, saving }, control);
      let hasGallery = false;
      if (gallery) {
        const { galleryHtml } = await import('../../web/gallery/html.js');
        const heading = title ?? basename(resolve(source.path));
        const scope = galleryScope(plan, [...config.looks.keys()], sourceAndNames(invocation).names.length > 0);
        const facts = { folder, store, saving, rules: config.rules, namedFiles: inputs.named, ...scope };
        hasGallery = writeGallery({ ...facts, html: (cards, about) => galleryHtml(cards, heading, about) }, report);
      }
      report.warnings.push(...rangeWarnings(invocation, source, plan.jobs, looks));
      const warnings = passOver([report, ...report.results]);
      if (options.json) terminal.json(report);
      const failures = printSummary(terminal, report, plan.jobs, folder);
      if (hasGallery) terminal.info(`The gallery is ${galleryPage(folder)}`);
      return exitStatus(invocation, failures + reportRuleErrors(invocation, warnings).length, warnings);
    }),
  );
}

function conflictIn(options: Options, looks: NamedLook[], typed: Options): string | undefined {
  const { out, gallery, shard, prune, names = [] } = options;
  const [{ format }] = looks;
  // What the config file sets for all its looks must not stop a run that picks only some.
  const isForOtherLooks = !typed.gallery && typed.look !== undefined && !typed.format;
  const drop = (key: 'gallery' | 'prune'): string =>
    typed[key] ? `Drop --${key}.` : `The config file sets "${key}"; add --no-${key}.`;
  if (out === STANDARD_OUTPUT)
    return 'A batch needs a folder, so it cannot go to standard output. "ta-raster render" takes -o -.';
  if (gallery && shard) return `--gallery shows every picture, so it cannot go with --shard. ${drop('gallery')}`;
  if (gallery && !isForOtherLooks && !looks.some((look) => formatOf(look.format).showsInBrowser))
    return `--gallery cannot go with --format ${format}, which no browser shows. ${drop('gallery')}`;
  if (prune && names.length > 0)
    return `--prune cannot go with names: only a run over all subjects knows what is obsolete. ${drop('prune')}`;
  return undefined;
}
