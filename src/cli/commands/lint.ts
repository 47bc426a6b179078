import { inOrder, type LintReport, lintSource } from '../../analysis/lint/lint.js';
import { countOf, countsByRule, summaryOf, withoutRepeats } from '../../analysis/lint/text.js';
import { KINDS } from '../../assets/kinds.js';
import type { AssetStore } from '../../assets/store.js';
import { attempt, TaRasterError, usageError } from '../../diagnostics/error.js';
import { applyRules, type Finding } from '../../diagnostics/finding.js';
import { someOf } from '../../diagnostics/words.js';
import { Inputs } from '../../host/inputs.js';
import { readIfPresent } from '../../host/io.js';
import { groupBy } from '../../model/group-by.js';
import { type Acceptance, Baseline, isOff, loadingWarnings } from '../../tools/baseline.js';
import { annotation, appendJobSummary, lintSummary } from '../../tools/check/job-summary.js';
import { rootsOf, withoutAbsolutePaths, withTexts } from '../../tools/published-paths.js';
import { printSkipped, type Range, type Skipped, skippedFor, unreadIn, unseenOfGame } from '../../tools/skipped.js';
import { refusePointers, refuseStandIns } from '../../tools/stand-ins.js';
import type { Command, Invocation } from '../command.js';
import { FILE_FLAGS } from '../keys.js';
import { saveOutput } from '../saving.js';
import { NAMES_HELP, namesToTake, SOURCE_HELP, withSource } from '../source.js';
import { acceptanceOf, exitStatus } from '../verdict.js';

export const command: Command = {
  summary: 'tell what the game would drop, misdraw or crash on',
  usage: '<source> [name...]',
  arguments: { '[source]': SOURCE_HELP, '[name...]': NAMES_HELP },
  flags: {
    Source: [
      'game',
      'palette',
      'engine',
      'allowMissing',
      ['kind', '--kind <kind>', `${KINDS.join(', ')} (default: every kind)`],
      'allLayers',
    ],
    Baseline: ['baseline', ['update', '--update', "record today's findings in the baseline"]],
    Files: FILE_FLAGS,
    General: ['json', 'strict'],
  },
  examples: [
    'lint mymod --game totala',
    'lint mymod "arm*" --game totala --strict',
    'lint newunit.ufo --json',
    'lint mymod --game totala --baseline lint-baseline.json --update',
  ],
  run,
};

function run(invocation: Invocation): Promise<number> {
  const { options, flags, config, terminal } = invocation;
  const { kind, allLayers, baseline: file } = options;
  if (flags.update && file === undefined)
    throw usageError('--update records a baseline. Name its file: --baseline FILE, or "baseline" in ta-raster.json.');
  let baseline = earlierBaseline(invocation);

  return withSource(invocation, async (source) => {
    const { store } = source;
    const names = namesToTake(invocation);
    const report = lintSource(store, names, { kind, allLayers });
    report.findings.push(...unseenOfGame(source, { names, allLayers }, [kind]));
    const isWhole = names.length === 0 && kind === undefined;
    let isSaved = false;
    if (flags.update) {
      new Inputs(store, [], [config.file]).refuse([file as string]);
      refuseStandIns(store, report.subjects, acceptanceOf(invocation, baseline));
      refusePointers([...report.findings, ...store.warnings], options);
      const today = todaysBaseline(invocation, store, report);
      const updated = isWhole ? today : today.over(baseline);
      isSaved = await saveOutput(invocation, {
        file: file as string,
        contents: updated.text,
        ownerOf: Baseline.ownerOf,
      });
      if (isSaved) baseline = updated;
    }
    const skipped = skippedBy(store, report, { names, allLayers }, acceptanceOf(invocation, baseline));
    const known = baseline.known(store, report.findings);
    const unknown = report.findings.filter((finding) => !known.has(finding));
    const ruled = inOrder(applyRules(unknown, config.rules));
    const findings = options.json ? ruled : withoutRepeats(ruled);
    const fixed = isWhole ? baseline.fixed(store, report.findings) : 0;
    const use = file === undefined ? undefined : { file, isUpdate: isSaved, known: [...known], fixed };
    const summary = summaryOf({ ...report, findings }, skipped.length, use);

    if (options.json) terminal.json({ findings, skipped });
    printFindings(invocation, findings);
    const unseen = printSkipped(terminal, byCause(skipped));
    for (const line of countsByRule(findings)) terminal.info(line);
    terminal.info(summary);
    const status = exitStatus(invocation, countOf(findings, 'error') + unseen, findings);
    const published = withoutAbsolutePaths([...rootsOf(store), options.palette, file]);
    appendJobSummary(() => lintSummary(published(summary), withTexts(findings, published), status !== 0), terminal);
    return status;
  });
}

function earlierBaseline({ options: { baseline: file }, flags }: Invocation): Baseline {
  if (file === undefined || (flags.update && !readIfPresent(file)?.length)) return Baseline.EMPTY;
  const baseline = attempt(() => Baseline.read(file));
  if (!(baseline instanceof TaRasterError)) return baseline;
  // Whether a file that is no baseline may be replaced is for saving to say.
  if (flags.update && baseline.code === 'malformed') return Baseline.EMPTY;
  throw baseline;
}

/** A definition that cannot be read is an error of its own. */
function skippedBy(store: AssetStore, { unseen }: LintReport, range: Range, acceptance: Acceptance): Skipped[] {
  const files = unreadIn(store, range).filter(({ rule }) => rule !== 'unreadable-definition' && rule !== 'text-syntax');
  // With that rule off, a model that may be the game's is known to be missing.
  const rules = isOff(acceptance, 'missing-model') ? { ...acceptance.rules, 'no-base-game': false } : acceptance.rules;
  return [
    ...unseen.map(({ name, reason }) => ({ ...skippedFor(store, reason, { ...acceptance, rules }), name })),
    ...files.map((finding) => skippedFor(store, finding, acceptance)),
  ];
}

/** A missing base game leaves hundreds of subjects unseen, and is said once. */
function byCause(skipped: readonly Skipped[]): Skipped[] {
  const causes = groupBy(skipped, ({ message, accepted }) => `${accepted} ${message}`);
  return [...causes.values()].map((alike) => ({ ...alike[0], name: someOf(alike.map(({ name }) => name)) }));
}

function todaysBaseline({ config }: Invocation, store: AssetStore, { findings, subjects }: LintReport): Baseline {
  const isOn = (finding: Finding): boolean => applyRules([finding], config.rules).length > 0;
  return Baseline.of(store, findings.filter(isOn), loadingWarnings(store, subjects).filter(isOn));
}

function printFindings({ options, terminal }: Invocation, findings: readonly Finding[]): void {
  const fails = ({ severity }: Finding): boolean =>
    severity === 'error' || (severity === 'warning' && !!options.strict);
  const { GITHUB_ACTIONS, GITHUB_WORKSPACE } = process.env;
  for (const finding of options.quiet ? findings.filter(fails) : findings) {
    // The runner reads both streams, and puts each annotation into the log as well.
    if (GITHUB_ACTIONS === 'true')
      terminal.command(annotation(finding, GITHUB_WORKSPACE || '.'), options.json ? 'stderr' : 'stdout');
    else if (!options.json) terminal.printFinding(finding);
  }
}
