import { KINDS } from '../../assets/subject.js';
import { annotation } from '../../check/annotations.js';
import type { Finding } from '../../diagnostics/finding.js';
import { applyRules } from '../../diagnostics/finding.js';
import { counted } from '../../diagnostics/words.js';
import { inOrder, type LintReport, lintSource } from '../../inspect/lint.js';
import type { Command, Invocation } from '../command.js';
import { exitStatus } from '../command.js';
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
      ['kind', '--kind <kind>', `${KINDS.join(', ')} (default without names: all of them)`],
      'allLayers',
    ],
    General: ['json', 'strict'],
  },
  examples: ['lint mymod --game totala', 'lint mymod "arm*" --game totala --strict', 'lint newunit.ufo --json'],
  run,
};

function run(invocation: Invocation): Promise<number> {
  const { options, config, terminal } = invocation;
  const { kind, allLayers } = options;
  return withSource(invocation, ({ store }) => {
    const report = lintSource(store, namesToTake(invocation), { kind, allLayers });
    const findings = inOrder(applyRules(report.findings, config.rules));
    if (options.json) terminal.json({ findings });
    printFindings(invocation, findings);
    terminal.say(summaryOf({ ...report, findings }));
    return exitStatus(invocation, countOf(findings, 'error'), countOf(findings, 'warning'));
  });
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

const countOf = (findings: readonly Finding[], wanted: Finding['severity']): number =>
  findings.filter(({ severity }) => severity === wanted).length;

function summaryOf({ subjects, findings }: LintReport): string {
  const tally = (counts: [number, string][]): string =>
    counts.flatMap(([count, noun]) => (count > 0 ? counted(count, noun) : [])).join(', ');
  const checked = tally(KINDS.map((kind) => [subjects.filter((subject) => subject.kind === kind).length, kind]));
  const found = tally((['error', 'warning', 'note'] as const).map((each) => [countOf(findings, each), each]));
  return `Checked ${checked || 'the source'}: ${found || 'nothing is wrong'}.`;
}
