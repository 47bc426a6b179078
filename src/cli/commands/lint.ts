import { existsSync } from 'node:fs';
import { inOrder, type LintReport, lintSource } from '../../analysis/lint/lint.js';
import { countOf, countsByRule, summaryOf, withoutRepeats } from '../../analysis/lint/text.js';
import type { AssetStore } from '../../assets/store.js';
import { KINDS } from '../../assets/subject.js';
import { attempt, usageError } from '../../diagnostics/error.js';
import { applyRules, type Finding } from '../../diagnostics/finding.js';
import { annotation } from '../../tools/check/annotations.js';
import { Baseline, loadingWarnings } from '../../tools/check/baseline.js';
import { appendJobSummary, isInJob, lintSummary } from '../../tools/check/job-summary.js';
import { type Command, exitStatus, type Invocation } from '../command.js';
import { writeOutput } from '../interrupt.js';
import { NAMES_HELP, namesToTake, SOURCE_HELP, withSource } from '../source.js';

export const command: Command = {
  summary: 'tell what the game would drop, misdraw or crash on',
  usage: '<source> [name...]',
  arguments: { '[source]': SOURCE_HELP, '[name...]': NAMES_HELP },
  flags: {
    Source: [
      'game',
      'palette',
      'engine',
      ['kind', '--kind <kind>', `${KINDS.join(', ')} (default without names: the first four)`],
      'allLayers',
    ],
    Baseline: ['baseline', ['update', '--update', "record today's findings in the baseline"]],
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
  // The config file's "update" is about goldens.
  if (flags.update && file === undefined)
    throw usageError('--update records a baseline. Name its file: --baseline FILE, or "baseline" in ta-raster.json.');
  let baseline = file === undefined || (flags.update && !existsSync(file)) ? Baseline.EMPTY : Baseline.read(file);

  return withSource(invocation, async ({ store }) => {
    const names = namesToTake(invocation);
    const report = lintSource(store, names, { kind, allLayers });
    const isWhole = names.length === 0 && kind === undefined;
    if (flags.update) {
      const today = todaysBaseline(invocation, store, report);
      baseline = isWhole ? today : today.over(baseline);
      await writeOutput(file as string, baseline.text);
    }
    const known = baseline.known(store, report.findings);
    const unknown = report.findings.filter((finding) => !known.has(finding));
    const ruled = inOrder(applyRules(unknown, config.rules));
    const findings = options.json ? ruled : withoutRepeats(ruled);
    const fixed = isWhole ? baseline.fixed(store, report.findings) : 0;
    const use = file === undefined ? undefined : { file, isUpdate: Boolean(flags.update), known: [...known], fixed };
    const summary = summaryOf({ ...report, findings }, use);

    if (options.json) terminal.json({ findings });
    printFindings(invocation, findings);
    for (const line of countsByRule(findings)) terminal.say(line);
    terminal.say(summary);
    const status = exitStatus(invocation, countOf(findings, 'error'), countOf(findings, 'warning'));
    const unwritten = isInJob() && attempt(() => appendJobSummary(lintSummary(summary, findings, status !== 0)));
    if (unwritten) terminal.note(`The job summary is left out. ${unwritten.message}`);
    return status;
  });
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
