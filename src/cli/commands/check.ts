import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { attempt, TaRasterError, usageError } from '../../diagnostics/error.js';
import { isWarning, type Rules } from '../../diagnostics/finding.js';
import { printWarnings } from '../../diagnostics/printer.js';
import { encodePng } from '../../formats/png.js';
import { Inputs } from '../../host/inputs.js';
import type { Source } from '../../host/jobs.js';
import { isFolder, isSamePlace } from '../../host/places.js';
import type { Revision } from '../../host/revision.js';
import type { FullLook } from '../../render/look.js';
import { isAnimation } from '../../render/output.js';
import { planJobs } from '../../tools/batch/plan.js';
import { printRemoved, printReplaced } from '../../tools/batch/summary.js';
import type { CheckAgainst, Layout } from '../../tools/check/against.js';
import { Baseline } from '../../tools/check/baseline.js';
import { lacksBaseGame } from '../../tools/check/borrowed.js';
import { Check } from '../../tools/check/check.js';
import { appendJobSummary, jobSummary, reportParagraph } from '../../tools/check/job-summary.js';
import { junitXml } from '../../tools/check/junit.js';
import { canAccept, failuresOf, findCommonCauses, jsonOf, type Outcome } from '../../tools/check/outcome.js';
import { CheckReport, type ComparisonReport } from '../../tools/check/report.js';
import { OutcomeText } from '../../tools/check/summary.js';
import { strictBaseline } from '../baseline.js';
import { type Command, exitStatus, type Invocation } from '../command.js';
import { acceptCommand } from '../command-lines.js';
import { parseConfig } from '../config.js';
import { withProgress, writeOutput } from '../interrupt.js';
import { LOOK_FLAGS, SOURCE_FLAGS } from '../keys.js';
import { goldenLooks } from '../looks.js';
import { NAMES_HELP, namesToTake, SOURCE_HELP, sourceAndNames, withSource } from '../source.js';

export const command: Command = {
  summary: "compare the pictures with goldens, a git revision's or another renderer's",
  usage: '<source> [name...] --golden <dir>',
  arguments: { '[source]': SOURCE_HELP, '[name...]': NAMES_HELP },
  flags: {
    Comparison: ['golden', 'update', 'actual', 'against', 'allowChanges', 'maxPixels', 'shard', 'jobs'],
    Output: [
      ['report', '--report <dir>', 'for the HTML report and the new pictures (default: ta-raster-report, on failure)'],
      'junit',
      'changes',
    ],
    Source: SOURCE_FLAGS,
    ...LOOK_FLAGS,
    General: ['json', 'strict'],
  },
  examples: [
    'check mymod --game totala --golden golden --update',
    'check mymod --game totala --golden golden --report report --junit results.xml',
    'check mymod --game totala --against main --changes changes.png',
    'check totala "arm*" --heading 135 --actual my-engine/pictures',
  ],
  run,
};

async function run(typed: Invocation): Promise<number> {
  const invocation = withOneComparison(typed);
  const { options } = invocation;
  const { against, allLayers, shard } = options;
  const request = {
    names: namesToTake(invocation),
    allLayers,
    shard,
    looks: goldenLooks(invocation),
    checkLook: refuseAnimation,
  };
  refuseMisuse(invocation);
  const report = await CheckReport.open(options, invocation.terminal);
  return withSource(invocation, (source) =>
    against === undefined
      ? checkFolders(invocation, source, request, report)
      : checkRevision(invocation, source, request, report, against),
  );
}

type Request = Parameters<typeof planJobs>[1] & { checkLook(look: FullLook): void };

async function checkFolders(
  invocation: Invocation,
  source: Source,
  request: Request,
  report: CheckReport,
): Promise<number> {
  const { options, config } = invocation;
  const { golden, actual, maxPixels = 0 } = options;
  const plan = planJobs(source.store, request);
  const inputs = new Inputs(source.store, plan.jobs, [config.file, config.options.baseline]);
  const check = new Check(source, plan, { golden, actual, maxPixels, inputs, ...knownFindings(invocation) });
  if (options.junit !== undefined) {
    inputs.refuse([options.junit]);
    if (check.covers(options.junit))
      throw usageError(`--junit ${options.junit} would overwrite a file that is being compared. Write elsewhere.`);
  }
  await compare(invocation, source, check);
  if (options.update) {
    // The report shows the goldens as they were.
    await report.gather(check, (work) => withProgress(invocation, work));
    await withProgress(invocation, (control) => check.update(control));
  }
  return conclude(invocation, outcomeOf(invocation, source, check), check, report);
}

async function checkRevision(
  invocation: Invocation,
  source: Source,
  request: Request,
  report: CheckReport,
  against: string,
): Promise<number> {
  const { options, config } = invocation;
  const { kind, maxPixels = 0, junit, changes } = options;
  const { CheckAgainst } = await import('../../tools/check/against.js');
  const { Revision } = await import('../../host/revision.js');
  const revision = Revision.find(against, source.path);
  const { layout, notes } = await layoutAt(invocation, revision);
  const check = new CheckAgainst(source, revision, layout, {
    ...request,
    kind,
    maxPixels,
    ...knownFindings(invocation),
  });
  try {
    const outputs = [junit, changes].filter((file) => file !== undefined);
    new Inputs(source.store, check.jobs, [config.file, config.options.baseline]).refuse(outputs);
    check.notes.push(...notes);
    await compare(invocation, source, check);
    return await conclude(invocation, outcomeOf(invocation, source, check), check, report);
  } finally {
    check.close();
  }
}

function knownFindings({ config: { rules, options } }: Invocation): { rules: Rules; baseline?: Baseline } {
  const { baseline: file } = options;
  return { rules, baseline: file !== undefined && existsSync(file) ? Baseline.read(file) : undefined };
}

/** The config file may have named other layers then. What was typed holds for both sides. */
async function layoutAt(invocation: Invocation, revision: Revision): Promise<{ layout: Layout; notes: string[] }> {
  const { options, flags, config } = invocation;
  const { game, palette, engine } = options;
  const today = { source: sourceAndNames(invocation).path, game, palette, engine };
  const { file } = config;
  const then =
    file !== undefined && revision.stateOf(file) === 'tracked' && attempt(() => parseConfig(revision.read(file), file));
  if (!then || then instanceof TaRasterError || isDeepStrictEqual(then, config)) return { layout: today, notes: [] };
  const { layoutThen } = await import('../../tools/check/against.js');
  const source = today.source === config.options.source ? then.options.source : today.source;
  return {
    layout: layoutThen(revision, today, { ...then.options, ...flags, source }),
    notes: [
      `${file} has changed since ${revision.id.name}. Each side has its own layers, and both have today's looks.`,
    ],
  };
}

async function compare(invocation: Invocation, source: Source, check: Check | CheckAgainst): Promise<void> {
  const passOver = strictBaseline(invocation, source.store);
  await withProgress(invocation, (control) => check.compare(control));
  passOver([check, ...check.results]);
}

async function conclude(
  invocation: Invocation,
  outcome: Outcome,
  check: Check | CheckAgainst,
  report: CheckReport,
): Promise<number> {
  const { options, terminal } = invocation;
  // The verdict is out before the report is begun, so that a time-out in CI cannot lose it.
  const text = new OutcomeText(terminal, outcome, { quiet: options.quiet, outputIsTaken: options.json });
  const status = await tellVerdict(invocation, text, outcome, check);
  if (options.changes !== undefined) {
    const { changesPicture } = await import('../../tools/check/changes-picture.js');
    await writeOutput(options.changes, encodePng(changesPicture(outcome, check)));
    terminal.say(`The picture of the changes is ${options.changes}`);
  }
  if (!options.update) await report.gather(check, (work) => withProgress(invocation, work));
  const written = await report.finish(outcome, reportPage);
  text.close(written);
  // If the summary cannot be written, that has been said.
  if (written) attempt(() => appendJobSummary(reportParagraph(written)));
  return status;
}

const FOR_FOLDERS = ['golden', 'actual', 'update'] as const;
const FOR_REVISIONS = ['against', 'changes', 'allowChanges'] as const;

/** One config file serves both sorts of comparison. What is typed chooses, and the other sort's keys are dropped. */
function withOneComparison(invocation: Invocation): Invocation {
  const { flags, options } = invocation;
  const forFolders = FOR_FOLDERS.find((key) => flags[key]);
  if (flags.against !== undefined && forFolders)
    throw usageError(`--against draws both sides itself, so it cannot go with --${forFolders}. Drop one.`);
  const isReview = options.against !== undefined && !forFolders;
  if (!isReview && (flags.changes || flags.allowChanges))
    throw usageError(`${flags.changes ? '--changes' : '--allow-changes'} is for a review. Add --against REV.`);
  const dropped: readonly string[] = isReview ? FOR_FOLDERS : FOR_REVISIONS;
  return {
    ...invocation,
    options: Object.fromEntries(Object.entries(options).filter(([key]) => !dropped.includes(key))),
  };
}

const reportPage = async (data: ComparisonReport): Promise<string> =>
  (await import('../../web/report/html.js')).reportHtml(data);

function refuseMisuse({ options: { golden, actual, update, junit, against, changes }, flags }: Invocation): void {
  if (golden === undefined && actual === undefined && against === undefined)
    throw usageError(
      `Give the goldens: --golden DIR, or "golden" in ta-raster.json. Another renderer's pictures go in --actual DIR, and --against REV compares with a git revision.`,
    );
  if (actual !== undefined && update) {
    const advice = flags.update ? 'Drop one.' : 'The config file sets "update"; add --no-update.';
    throw usageError(`--update cannot go with --actual: another renderer's pictures never become goldens. ${advice}`);
  }
  if (junit === '-' || (junit !== undefined && isFolder(junit)))
    throw usageError(`--junit needs the name of a file, such as results.xml; got ${junit}.`);
  if (changes !== undefined && (!/\.png$/i.test(changes) || isFolder(changes)))
    throw usageError(`--changes needs the name of a PNG file, such as changes.png; got ${changes}.`);
  if (changes !== undefined && junit !== undefined && isSamePlace(changes, junit))
    throw usageError(`--changes and --junit are both ${changes}. Give each its own file.`);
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

function outcomeOf({ options }: Invocation, { store }: Source, check: Check | CheckAgainst): Outcome {
  const { results } = check;
  const { golden, actual, palette, maxPixels = 0 } = options;
  // Against a revision, a missing game is missing on both sides, and explains nothing.
  const gameIsSuspect =
    lacksBaseGame(store) && options.against === undefined && (golden === undefined || actual === undefined);
  const commonCauses = findCommonCauses(results, gameIsSuspect, palette !== undefined);
  return {
    title: check.title,
    results,
    commonCauses,
    notes: check.notes,
    allowsChanges: options.allowChanges,
    maxPixels,
    accept: canAccept(results, commonCauses) ? acceptCommand(process.argv.slice(2), process) : undefined,
  };
}

async function tellVerdict(
  invocation: Invocation,
  text: OutcomeText,
  outcome: Outcome,
  check: Check | CheckAgainst,
): Promise<number> {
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
  return exitStatus(invocation, failuresOf(outcome).length, warnings);
}
