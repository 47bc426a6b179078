import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { attempt, TaRasterError, usageError } from '../../diagnostics/error.js';
import { type Finding, isWarning } from '../../diagnostics/finding.js';
import { printWarnings } from '../../diagnostics/printer.js';
import { Inputs } from '../../host/inputs.js';
import type { OpenSource } from '../../host/jobs.js';
import { isFolder, isSamePlace } from '../../host/places.js';
import { readIfPresent } from '../../host/read.js';
import type { Revision } from '../../host/revision.js';
import type { FullLook } from '../../look/look.js';
import { sealedStill } from '../../output/formats.js';
import { isAnimation } from '../../output/output.js';
import { sealedText } from '../../output/seal.js';
import { type NamedLook, planJobs } from '../../tools/batch/plan.js';
import type { CheckAgainst } from '../../tools/check/against.js';
import type { Layout } from '../../tools/check/against-job.js';
import { Check } from '../../tools/check/check.js';
import { appendJobSummary, isInJob, jobSummary, reportParagraph } from '../../tools/check/job-summary.js';
import { junitXml } from '../../tools/check/junit.js';
import { canAccept, failuresOf, findCommonCauses, jsonOf, type Outcome } from '../../tools/check/outcome.js';
import { CheckReport, type Compared } from '../../tools/check/report.js';
import { OutcomeText } from '../../tools/check/summary.js';
import { type Rewrite, rootsOf, withoutAbsolutePaths, withTexts } from '../../tools/published-paths.js';
import { refuseStandIns } from '../../tools/stand-ins.js';
import { strictBaseline } from '../baseline.js';
import { type Command, exitStatus, type Invocation, reportRuleErrors } from '../command.js';
import { acceptCommand } from '../command-lines.js';
import { parseConfig } from '../config-file.js';
import { withProgress } from '../interrupt.js';
import { FILE_FLAGS, LOOK_FLAGS, SOURCE_FLAGS } from '../keys.js';
import { goldenLooks } from '../looks.js';
import { acceptanceOf, saveOutput } from '../saving.js';
import { NAMES_HELP, namesToTake, rangeWarnings, SOURCE_HELP, sourceAndNames, withSource } from '../source.js';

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
    Source: [...SOURCE_FLAGS, 'allowMissing'],
    ...LOOK_FLAGS,
    Files: FILE_FLAGS,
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
  const invocation = withChosenComparisons(typed);
  const { options, config, terminal, saving } = invocation;
  const { golden, actual, against, allLayers, shard, junit, changes } = options;
  const request = {
    names: namesToTake(invocation),
    allLayers,
    shard,
    looks: goldenLooks(invocation),
    checkLook: refuseAnimation,
  };
  refuseMisuse(invocation);
  if (config.options.update && !options.update)
    terminal.note(`${config.file}: "update" has no effect there. To accept changes, type --update.`);
  const report = await CheckReport.open(options, terminal, saving);

  return withSource(invocation, async (source) => {
    const ofFolders = (golden ?? actual) === undefined ? undefined : folderCheck(invocation, source, request);
    const layers = [source.path, ...(options.game ?? [])];
    const revision =
      against === undefined ? undefined : new (await import('../../host/revision.js')).Revision(against, layers);
    let review: CheckAgainst | undefined;
    try {
      review = revision && (await reviewOf(invocation, source, request, revision));
      const checks = [ofFolders, review].filter((check) => check !== undefined);
      const inputs = new Inputs(
        source.store,
        checks.flatMap(({ planned }) => planned),
        [config.file, config.options.baseline],
      );
      for (const [flag, file] of Object.entries({ '--junit': junit, '--changes': changes })) {
        if (file === undefined) continue;
        inputs.refuse([file]);
        if (ofFolders?.covers(file))
          throw usageError(`${flag} ${file} would overwrite a file that is being compared. Write elsewhere.`);
      }
      for (const check of checks) await compare(invocation, source, check, check === ofFolders ? request.looks : []);
      const compared = together(checks);
      if (options.update && ofFolders) {
        // The report shows the goldens as they were.
        await report.gather(compared, (work) => withProgress(invocation, work));
        await withProgress(invocation, (control) => ofFolders.update(saving, control));
      }
      const published = withoutAbsolutePaths([...rootsOf(source.store), golden, actual, ...inputs.named]);
      return await conclude(invocation, compared, report, published);
    } finally {
      review?.close();
      revision?.close();
    }
  });
}

type Request = Parameters<typeof planJobs>[1] & { checkLook(look: FullLook): void };

function folderCheck(invocation: Invocation, source: OpenSource, request: Request): Check {
  const { options, config } = invocation;
  const { golden, actual, maxPixels = 0 } = options;
  const plan = planJobs(source.store, request);
  const inputs = new Inputs(source.store, plan.jobs, [config.file, config.options.baseline]);
  // With both folders, our own drawing is not judged.
  const judgesOurs = golden === undefined || actual === undefined;
  const acceptance = acceptanceOf(invocation);
  if (judgesOurs) refuseStandIns(source.store, plan.jobs, acceptance);
  const tracesAll = !!options.json || options.junit !== undefined || actual !== undefined;
  return new Check(source, plan, {
    golden,
    actual,
    maxPixels,
    inputs,
    acceptance,
    mayReport: !options.update,
    tracesAll,
  });
}

async function reviewOf(
  invocation: Invocation,
  source: OpenSource,
  request: Request,
  revision: Revision,
): Promise<CheckAgainst> {
  const { kind, maxPixels = 0 } = invocation.options;
  const { CheckAgainst } = await import('../../tools/check/against.js');
  const { layout, notes } = await layoutAt(invocation, revision);
  const acceptance = acceptanceOf(invocation);
  const ready = await revision.readySource(layout.source);
  const review = new CheckAgainst(source, revision, { ...layout, ready }, { ...request, kind, maxPixels, acceptance });
  review.notes.push(...notes);
  return review;
}

type Checked = Compared & Pick<Check, 'title' | 'notes' | 'warnings'> & Pick<Outcome, 'unseenFiles'>;

/** A config file may ask for goldens and a review, which then have one verdict. */
function together(checks: (Check | CheckAgainst)[]): Checked {
  const checkOf = new Map(checks.flatMap((check) => check.results.map((result) => [result, check])));
  return {
    title: checks.map(({ title }) => title).join(', and '),
    results: [...checkOf.keys()],
    notes: checks.flatMap(({ notes }) => notes),
    warnings: [...new Map(checks.flatMap(({ warnings }) => warnings).map((each) => [each.message, each])).values()],
    unseenFiles: checks.find((check) => 'unseenFiles' in check)?.unseenFiles,
    evidenceOf: (result) => (checkOf.get(result) as Compared).evidenceOf(result),
  };
}

/** The config file may have named other layers then. What was typed holds for both sides. */
async function layoutAt(invocation: Invocation, revision: Revision): Promise<{ layout: Layout; notes: string[] }> {
  const { options, flags, config } = invocation;
  const { game, palette, engine } = options;
  const today = { source: sourceAndNames(invocation).path, game, palette, engine };
  const { file } = config;
  const then =
    file !== undefined &&
    revision.stateOf(file) === 'tracked' &&
    attempt(() => parseConfig(readIfPresent(revision.pathOf(file)) ?? new Uint8Array(), file));
  if (!then || then instanceof TaRasterError || isDeepStrictEqual(then, config)) return { layout: today, notes: [] };
  const { layoutThen } = await import('../../tools/check/against.js');
  const source = today.source === config.options.source ? then.options.source : today.source;
  return {
    layout: layoutThen(revision, today, { ...then.options, ...flags, source }),
    notes: [`${file} has changed since ${revision.name}. Each side has its own layers, and both have today's looks.`],
  };
}

/** A review takes the game's subjects that a change reaches by itself, and so gives no `looks`. */
async function compare(
  invocation: Invocation,
  source: OpenSource,
  check: Check | CheckAgainst,
  looks: NamedLook[],
): Promise<void> {
  const passOver = strictBaseline(invocation, source.store);
  await withProgress(invocation, (control) => check.compare(control));
  check.warnings.push(...rangeWarnings(invocation, source, check.planned, looks));
  passOver([check, ...check.results]);
}

async function conclude(
  invocation: Invocation,
  check: Checked,
  report: CheckReport,
  published: Rewrite,
): Promise<number> {
  const { options, terminal } = invocation;
  const outcome = outcomeOf(invocation, check);
  // The verdict is out before the report is begun, so that a time-out in CI cannot lose it.
  const text = new OutcomeText(terminal, outcome, options);
  const status = await tellVerdict(invocation, text, outcome, check.warnings, published);
  if (options.changes !== undefined) {
    const { changesPicture } = await import('../../tools/check/changes-picture.js');
    const contents = sealedStill(changesPicture({ ...outcome, title: published(outcome.title) }, check));
    if (await saveOutput(invocation, { file: options.changes, contents }))
      terminal.info(`The picture of the changes is ${options.changes}`);
  }
  if (!options.update) await report.gather(check, (work) => withProgress(invocation, work));
  const written = await report.finish(outcome, async (data) =>
    (await import('../../web/report/html.js')).reportHtml(withTexts(data, published)),
  );
  text.close(written);
  // If the summary cannot be written, that has been said.
  if (written) attempt(() => appendJobSummary(reportParagraph(published(written))));
  return status;
}

const FOR_FOLDERS = ['golden', 'actual', 'update'] as const;
const FOR_REVISIONS = ['against', 'changes', 'allowChanges'] as const;

/** One config file serves both sorts of comparison. What is typed chooses one, and otherwise all that it names is done. */
function withChosenComparisons(invocation: Invocation): Invocation {
  const { flags, options } = invocation;
  const forFolders = FOR_FOLDERS.find((key) => flags[key]);
  if (flags.against !== undefined && forFolders)
    throw usageError(`--against draws both sides itself, so it cannot go with --${forFolders}. Drop one.`);
  const isReview = options.against !== undefined && !forFolders;
  if (!isReview && (flags.changes || flags.allowChanges))
    throw usageError(`${flags.changes ? '--changes' : '--allow-changes'} is for a review. Add --against REV.`);
  const dropped: readonly string[] = !isReview ? FOR_REVISIONS : flags.against === undefined ? [] : FOR_FOLDERS;
  return {
    ...invocation,
    options: Object.fromEntries(Object.entries(options).filter(([key]) => !dropped.includes(key))),
  };
}

function refuseMisuse({ options: { golden, actual, update, junit, against, changes } }: Invocation): void {
  if (golden === undefined && actual === undefined && against === undefined)
    throw usageError(
      `Give the goldens: --golden DIR, or "golden" in ta-raster.json. Another renderer's pictures go in --actual DIR, and --against REV compares with a git revision.`,
    );
  if (actual !== undefined && update)
    throw usageError("--update cannot go with --actual: another renderer's pictures never become goldens. Drop one.");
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

function outcomeOf({ options }: Invocation, { title, results, notes, unseenFiles }: Checked): Outcome {
  const { maxPixels = 0, allowChanges } = options;
  const commonCauses = findCommonCauses(results);
  const accept = canAccept(results, commonCauses) ? acceptCommand(process.argv.slice(2), process) : undefined;
  return { title, results, commonCauses, notes, unseenFiles, allowsChanges: allowChanges, maxPixels, accept };
}

async function tellVerdict(
  invocation: Invocation,
  text: OutcomeText,
  outcome: Outcome,
  general: Finding[],
  published: Rewrite,
): Promise<number> {
  const { options, terminal } = invocation;
  const { results } = outcome;
  if (options.json) terminal.json({ ...jsonOf(outcome), warnings: general });
  text.commonCauses();
  const warnings = printWarnings(terminal, general, results);
  text.results();
  text.totals();

  const all = [...general, ...results.flatMap((result) => result.warnings)];
  const errors = reportRuleErrors(invocation, all);
  const findings = options.strict ? all : errors;
  const strictWarnings = [...new Set(findings.filter(isWarning).map(({ message }) => published(message)))];
  const unwritten =
    isInJob() && attempt(() => appendJobSummary(jobSummary(withTexts(outcome, published), strictWarnings)));
  if (unwritten) terminal.note(`The job summary is left out. ${unwritten.message}`);
  if (options.junit !== undefined) {
    const contents = sealedText(junitXml(withTexts(outcome, published), strictWarnings));
    await saveOutput(invocation, { file: options.junit, contents });
  }
  return exitStatus(invocation, failuresOf(outcome).length + errors.length, warnings);
}
