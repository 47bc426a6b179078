import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { TaRasterError, usageError } from '../../diagnostics/error.js';
import { type Finding, isWarning } from '../../diagnostics/finding.js';
import { refuseOverwriting } from '../../host/inputs.js';
import type { Job, OpenSource } from '../../host/jobs.js';
import { isFolder, isSamePlace } from '../../host/places.js';
import type { RunControl } from '../../host/workers.js';
import type { FullLook } from '../../look/look.js';
import { sealedStill } from '../../output/formats.js';
import { isAnimation } from '../../output/output.js';
import { sealedText } from '../../output/seal.js';
import { distinct } from '../../tools/baseline.js';
import { planJobs } from '../../tools/batch/plan.js';
import type { AgainstRequest, CheckAgainst } from '../../tools/check/against.js';
import type { Layout } from '../../tools/check/against-job.js';
import { Check } from '../../tools/check/check.js';
import { appendJobSummary, jobSummary, reportParagraph } from '../../tools/check/job-summary.js';
import { junitXml } from '../../tools/check/junit.js';
import { canAccept, failuresOf, findCommonCauses, jsonOf, type Outcome } from '../../tools/check/outcome.js';
import { type BuilderOptions, ReportBuilder } from '../../tools/check/report.js';
import { clearedReportFolder, defaultReportFolder, refuseInside } from '../../tools/check/report-folder.js';
import { type Compared, fails } from '../../tools/check/result.js';
import { OutcomeText } from '../../tools/check/summary.js';
import { type Rewrite, rootsOf, withoutAbsolutePaths, withTexts } from '../../tools/published-paths.js';
import type { Command, Invocation } from '../command.js';
import { acceptCommand } from '../command-lines.js';
import { parseConfig } from '../config-file.js';
import { withProgress } from '../interrupt.js';
import { FILE_FLAGS, LOOK_FLAGS, type Options, SOURCE_FLAGS } from '../keys.js';
import { goldenLooks } from '../looks.js';
import { checkFile, inputsFor, reportPage, saveOutput } from '../saving.js';
import { NAMES_HELP, namesToTake, SOURCE_HELP, withSource } from '../source.js';
import { acceptanceOf, exitStatus, rangeWarnings, reportRuleErrors, strictBaseline } from '../verdict.js';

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
  const { golden, actual, allLayers, shard, junit, changes, maxPixels = 0 } = options;
  const looks = goldenLooks(invocation);
  const request = { names: namesToTake(invocation), allLayers, shard, looks, checkLook: refuseAnimation };
  refuseMisuse(invocation);
  if (config.options.update && !options.update)
    terminal.note(`${config.file}: "update" has no effect there. To accept changes, type --update.`);
  const report = await openReport(invocation);

  return withSource(invocation, async (source) => {
    const { store } = source;
    const passOver = strictBaseline(invocation, store);
    const common = { maxPixels, acceptance: acceptanceOf(invocation) };
    const tracesAll = !!options.json || junit !== undefined || actual !== undefined;
    const ofFolders =
      (golden ?? actual) === undefined
        ? undefined
        : new Check(source, planJobs(store, request), {
            ...common,
            golden,
            actual,
            tracesAll,
            mayReport: !options.update,
          });
    const review = await reviewOf(invocation, source, { ...request, ...common });
    const checks = [ofFolders, review].filter((check) => check !== undefined);

    return withProgress(invocation, async (control) => {
      const planned = checks.flatMap((check): Job[] => check.planned);
      const inputs = inputsFor(invocation, store, planned);
      const outputs = [junit, changes].filter((file) => file !== undefined);
      refuseOverwriting(outputs, (file) => (ofFolders?.covers(file) ? file : inputs.at(file)));
      for (const check of checks) await check.compare(control, inputs);
      const compared = together(checks);
      // A review takes the game's subjects that a change reaches by itself.
      compared.warnings.push(...rangeWarnings(invocation, source, planned, ofFolders ? looks : []));
      const warnings = passOver([compared, ...compared.results]);
      if (options.update) {
        // The report shows the goldens as they were.
        await report.gather(compared, control);
        await ofFolders?.update(control, inputs, saving);
      }

      // The verdict is out before the report is begun, so that a time-out in CI cannot lose it.
      const published = withoutAbsolutePaths([...rootsOf(store), golden, actual, ...inputs.named]);
      const outcome = outcomeOf(invocation, compared);
      const text = new OutcomeText(terminal, outcome, options);
      if (options.json) terminal.json({ ...jsonOf(outcome), warnings: compared.warnings });
      text.verdict(compared.warnings);
      const errors = reportRuleErrors(invocation, warnings);
      await tellServices(invocation, outcome, options.strict ? warnings : errors, published);
      if (changes !== undefined) {
        const { changesPicture } = await import('../../tools/check/changes-picture.js');
        const contents = sealedStill(changesPicture({ ...outcome, title: published(outcome.title) }, compared));
        if (await saveOutput(invocation, { file: changes, contents }))
          terminal.info(`The picture of the changes is ${changes}`);
      }
      if (!options.update) await report.gather(compared, control);
      const written = await report.finish(outcome, published);
      text.close(written);
      if (written) appendJobSummary(() => reportParagraph(published(written)));
      return exitStatus(invocation, failuresOf(outcome).length + errors.length, warnings);
    }).finally(() => review?.close());
  });
}

async function reviewOf(
  { options: { against, kind }, flags, config }: Invocation,
  source: OpenSource,
  request: Omit<AgainstRequest, 'against'>,
): Promise<CheckAgainst | undefined> {
  if (against === undefined) return undefined;
  const { file = '' } = config;
  /** What was typed holds for both sides. */
  function layoutIn(bytes: Uint8Array): Partial<Layout> | undefined {
    const then = parseConfig(bytes, file);
    const path = source.path === config.options.source ? then.options.source : source.path;
    return isDeepStrictEqual(then, config) ? undefined : { ...then.options, ...flags, source: path };
  }
  const { CheckAgainst } = await import('../../tools/check/against.js');
  return CheckAgainst.open(source, { ...request, against, kind, config: file ? { file, layoutIn } : undefined });
}

/**
 * There is always a report with `--report`, and otherwise one in a default folder when something fails. The earlier one
 * is cleared at once, so that not even a run that stops early leaves it to be taken for its own.
 */
async function openReport({ options, terminal, saving }: Invocation) {
  const { report, golden, actual, shard, update } = options;
  /** A report that nobody asked for must not hide the verdict, as it would in a folder that cannot be written. */
  async function leniently<T>(work: () => T | Promise<T>): Promise<T | undefined> {
    try {
      return await work();
    } catch (error) {
      if (report !== undefined || !(error instanceof TaRasterError)) throw error;
      return void terminal.note(`${error.message} --report DIR puts the report elsewhere.`);
    }
  }
  if (report !== undefined) refuseInside('--report', report, [golden, actual]);
  const folder =
    report === undefined
      ? defaultReportFolder(shard, [golden, actual], saving)
      : clearedReportFolder('--report', report, saving);
  if (report === undefined) await leniently(() => folder.clear());
  const builder = new ReportBuilder({ folder, ...sidesOf(options) });
  let isGathered: boolean | undefined;
  return {
    async gather(compared: Compared, control: RunControl): Promise<void> {
      const willFail = compared.results.some((result) => fails(result) && !(update && result.acceptable));
      if (report !== undefined || willFail)
        isGathered = await leniently(() => builder.gather(compared, control).then(() => true));
    },
    /** Gives a sentence that says where the page is. */
    async finish(outcome: Outcome, published: Rewrite): Promise<string | undefined> {
      const page =
        isGathered && (await leniently(async () => folder.addPage(await reportPage(builder.data(outcome), published))));
      const pictures = `, with the ${builder.isPartial ? 'worst ' : ''}failures' pictures beside it`;
      return page ? `The report is ${page}${folder.hasPictures ? pictures : ''}` : undefined;
    },
  };
}

function sidesOf({ golden, actual, against }: Options): BuilderOptions {
  if (against !== undefined) return { labels: { expected: 'Before', actual: 'After' }, drawn: 'both' };
  const labels = { expected: golden === undefined ? 'ta-raster' : 'Golden', actual: 'Actual' };
  return { labels, drawn: actual === undefined ? 'actual' : golden === undefined ? 'expected' : undefined };
}

type Checked = Compared & Pick<Check, 'title' | 'notes' | 'warnings'> & Pick<Outcome, 'unseenFiles'>;

/** A config file may ask for goldens and a review, which then have one verdict. */
function together(checks: (Check | CheckAgainst)[]): Checked {
  const checkOf = new Map(checks.flatMap((check) => check.results.map((result) => [result, check])));
  return {
    title: checks.map(({ title }) => title).join(', and '),
    results: [...checkOf.keys()],
    notes: checks.flatMap(({ notes }) => notes),
    warnings: distinct(checks.flatMap(({ warnings }) => warnings)),
    unseenFiles: checks.find((check) => 'unseenFiles' in check)?.unseenFiles,
    evidenceOf: (result) => (checkOf.get(result) as Compared).evidenceOf(result),
  };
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
  checkFile('--junit', junit);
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

/** The job summary and the JUnit file. `failing` are the warnings that fail the run. */
async function tellServices(
  invocation: Invocation,
  outcome: Outcome,
  failing: Finding[],
  published: Rewrite,
): Promise<void> {
  const { options, terminal } = invocation;
  const messages = [...new Set(failing.filter(isWarning).map(({ message }) => published(message)))];
  appendJobSummary(() => jobSummary(withTexts(outcome, published), messages), terminal);
  if (options.junit === undefined) return;
  const contents = sealedText(junitXml(withTexts(outcome, published), messages));
  await saveOutput(invocation, { file: options.junit, contents });
}
