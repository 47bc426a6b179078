import { existsSync } from 'node:fs';
import { planJobs } from '../../batch/plan.js';
import { printRemoved, printReplaced } from '../../batch/summary.js';
import { Check } from '../../check/check.js';
import { appendJobSummary, jobSummary, reportParagraph } from '../../check/job-summary.js';
import { junitXml } from '../../check/junit.js';
import { findCommonCauses, jsonOf, type Outcome } from '../../check/outcome.js';
import type { ComparisonReport } from '../../check/report.js';
import { CheckReport } from '../../check/report.js';
import { fails } from '../../check/result.js';
import { OutcomeText } from '../../check/summary.js';
import { attempt, TaRasterError, usageError } from '../../diagnostics/error.js';
import { isWarning } from '../../diagnostics/finding.js';
import { printWarnings } from '../../diagnostics/printer.js';
import { Inputs } from '../../node/inputs.js';
import type { Source } from '../../node/jobs.js';
import { isFolder, isSamePlace } from '../../node/places.js';
import type { FullLook } from '../../render/look.js';
import { isAnimation } from '../../render/output.js';
import { strictBaseline } from '../baseline.js';
import type { Command, Invocation } from '../command.js';
import { exitStatus } from '../command.js';
import { acceptCommand } from '../command-lines.js';
import { withProgress, writeOutput } from '../interrupt.js';
import { LOOK_FLAGS, SOURCE_FLAGS } from '../keys.js';
import { goldenLooks } from '../looks.js';
import { NAMES_HELP, namesToTake, SOURCE_HELP, withSource } from '../source.js';

export const command: Command = {
  summary: "compare the pictures with their goldens, or with another renderer's",
  usage: '<source> [name...] --golden <dir>',
  arguments: { '[source]': SOURCE_HELP, '[name...]': NAMES_HELP },
  flags: {
    Comparison: ['golden', 'update', 'actual', 'maxPixels', 'shard', 'jobs'],
    Output: [
      ['report', '--report <dir>', 'for the HTML report and the new pictures (default: ta-raster-report, on failure)'],
      'junit',
    ],
    Source: SOURCE_FLAGS,
    ...LOOK_FLAGS,
    General: ['json', 'strict'],
  },
  examples: [
    'check mymod --game totala --golden golden --update',
    'check mymod --game totala --golden golden --report report --junit results.xml',
    'check totala "arm*" --heading 135 --actual my-engine/pictures',
  ],
  run,
};

async function run(invocation: Invocation): Promise<number> {
  const { options, config } = invocation;
  const { golden, actual, maxPixels = 0, allLayers, shard } = options;
  const request = { names: namesToTake(invocation), allLayers, shard, looks: goldenLooks(invocation) };
  refuseMisuse(invocation);
  const report = await CheckReport.open(options, invocation.terminal);

  return withSource(invocation, async (source) => {
    const plan = planJobs(source.store, { ...request, checkLook: refuseAnimation });
    const inputs = new Inputs(source.store, plan.jobs, [config.file]);
    const check = new Check(source, plan, { golden, actual, maxPixels, inputs, rules: config.rules });
    if (options.junit !== undefined) {
      inputs.refuse([options.junit]);
      if (check.covers(options.junit))
        throw usageError(`--junit ${options.junit} would overwrite a file that is being compared. Write elsewhere.`);
    }
    const gather = (): Promise<void> => report.gather(check, (work) => withProgress(invocation, work));
    const passOver = strictBaseline(invocation, source.store);
    await withProgress(invocation, (control) => check.compare(control));
    passOver([check, ...check.results]);
    if (options.update) {
      // The report shows the goldens as they were.
      await gather();
      await withProgress(invocation, (control) => check.update(control));
    }
    const outcome = outcomeOf(invocation, source, check);
    // The verdict is out before the report is begun, so that a time-out in CI cannot lose it.
    const text = new OutcomeText(invocation.terminal, outcome, { quiet: options.quiet, outputIsTaken: options.json });
    const status = await tellVerdict(invocation, text, outcome, check);
    if (!options.update) await gather();
    const written = await report.finish(outcome, reportPage);
    text.close(written);
    // If the summary cannot be written, that has been said.
    if (written) attempt(() => appendJobSummary(reportParagraph(written)));
    return status;
  });
}

const reportPage = async (data: ComparisonReport): Promise<string> =>
  (await import('../../web/report/html.js')).reportHtml(data);

function refuseMisuse({ options: { golden, actual, update, junit }, flags }: Invocation): void {
  if (golden === undefined && actual === undefined)
    throw usageError(
      `Give the goldens: --golden DIR, or "golden" in ta-raster.json. Another renderer's pictures go in --actual DIR.`,
    );
  if (actual !== undefined && update) {
    const advice = flags.update ? 'Drop one.' : 'The config file sets "update"; add --no-update.';
    throw usageError(`--update cannot go with --actual: another renderer's pictures never become goldens. ${advice}`);
  }
  if (junit === '-' || (junit !== undefined && isFolder(junit)))
    throw usageError(`--junit needs the name of a file, such as results.xml; got ${junit}.`);
  // Without --actual, a missing folder only means that every golden is new.
  for (const [flag, path] of Object.entries({ '--golden': golden, '--actual': actual })) {
    if (path === undefined || isFolder(path)) continue;
    if (existsSync(path))
      throw usageError(`${flag} ${path} is a file, where a folder is needed. "ta-raster diff" compares two files.`);
    if (actual !== undefined)
      throw new TaRasterError('not-found', `${flag} ${path}: there is no such folder. Check the path.`);
  }
  if (golden !== undefined && actual !== undefined && isSamePlace(golden, actual))
    throw usageError(`--golden and --actual are both ${golden}, so nothing could differ. Drop one.`);
}

function refuseAnimation(look: FullLook): void {
  if (isAnimation(look)) throw usageError('A golden is a still picture, so an animation needs --sheet. Add it.');
}

function outcomeOf({ options }: Invocation, { store }: Source, check: Check): Outcome {
  const { results } = check;
  const { golden, actual, palette, maxPixels = 0 } = options;
  const lacksBaseGame = !store.hasBaseGame && (golden === undefined || actual === undefined);
  const canAccept = results.some((result) => fails(result) && result.acceptable);
  return {
    title: check.title,
    results,
    commonCauses: findCommonCauses(results, lacksBaseGame, palette !== undefined),
    maxPixels,
    accept: canAccept ? acceptCommand(process.argv.slice(2), process) : undefined,
  };
}

async function tellVerdict(invocation: Invocation, text: OutcomeText, outcome: Outcome, check: Check): Promise<number> {
  const { options, terminal } = invocation;
  const { results } = outcome;
  if (options.json) terminal.json({ ...jsonOf(outcome), warnings: check.warnings });
  text.commonCauses();
  const warnings = printWarnings(terminal, check.warnings, results);
  text.results();
  printRemoved(terminal, options.golden ?? '', results);
  text.totals();
  printReplaced(terminal, results);

  const findings = options.strict ? [...check.warnings, ...results.flatMap((result) => result.warnings)] : [];
  const strictWarnings = [...new Set(findings.filter(isWarning).map(({ message }) => message))];
  const unwritten = attempt(() => appendJobSummary(jobSummary(outcome, strictWarnings)));
  if (unwritten) terminal.note(`The job summary is left out. ${unwritten.message}`);
  if (options.junit !== undefined) await writeOutput(options.junit, junitXml(outcome, strictWarnings));
  return exitStatus(invocation, results.filter(fails).length, warnings);
}
