// Lint's findings as people read them. Programs get each finding apart.

import { KINDS } from '../../assets/kinds.js';
import type { Finding } from '../../diagnostics/finding.js';
import { option } from '../../diagnostics/option-names.js';
import { SEVERITIES } from '../../diagnostics/rules.js';
import { counted, grouped, someOf } from '../../diagnostics/words.js';
import { foldCase } from '../../formats/text.js';
import { groupBy } from '../../model/group-by.js';
import type { LintReport } from './lint.js';

const MOST_NAMED = 30;
/** Fewer than this read better apart. */
const SHORTEST_SERIES = 4;

/** Gives each missing texture once, with the models that use it, and a series of warnings or notes as its first. */
export function withoutRepeats(findings: readonly Finding[]): Finding[] {
  const textureOf = ({ rule, texture }: Finding): string | undefined =>
    rule === 'missing-texture' && texture !== undefined ? foldCase(texture) : undefined;
  const seriesOf = ({ rule, severity, series }: Finding): string | undefined =>
    series && severity !== 'error' ? `${rule} ${severity} ${series.key}` : undefined;
  return merged(merged(findings, textureOf, usersOf), seriesOf, restOf);
}

/** Each group that `describe` has a sentence for becomes its first finding, with that sentence. */
function merged(
  findings: readonly Finding[],
  keyOf: (finding: Finding) => string | undefined,
  describe: (group: Finding[]) => string | undefined,
): Finding[] {
  const replacements = new Map<Finding, Finding[]>();
  for (const group of groupBy(findings, keyOf).values()) {
    const sentence = describe(group);
    if (sentence === undefined) continue;
    for (const finding of group) replacements.set(finding, []);
    replacements.set(group[0], [{ ...group[0], message: `${group[0].message} ${sentence}` }]);
  }
  return findings.flatMap((finding) => replacements.get(finding) ?? finding);
}

function usersOf(uses: Finding[]): string | undefined {
  if (uses.length === 1) return undefined;
  const models = uses.map(({ file = '' }) => file.replace(/^.*[\\/]/s, ''));
  return `${counted(models.length, 'model')} use it: ${someOf(models, MOST_NAMED)}.`;
}

function restOf(group: Finding[]): string | undefined {
  const [, ...others] = new Set(group.map(({ series }) => `${series?.item}`));
  if (others.length + 1 < SHORTEST_SERIES) return undefined;
  return `The same goes for ${counted(others.length, `more ${group[0].series?.noun}`)}: ${someOf(others, MOST_NAMED)}.`;
}

/** A line for each rule and severity: the most severe first, and then the most frequent. Takes findings in order. */
export function countsByRule(findings: readonly Finding[]): string[] {
  const rows = [...groupBy(findings, ({ severity }) => severity).values()].flatMap((alike) =>
    [...groupBy(alike, ({ rule }) => rule).values()].sort((a, b) => b.length - a.length),
  );
  const width = grouped(findings.length).length + 2;
  return rows.map((row) => `${grouped(row.length).padStart(width)} ${row[0].rule} (${row[0].severity})`);
}

export const countOf = (findings: readonly Finding[], wanted: Finding['severity']): number =>
  findings.filter(({ severity }) => severity === wanted).length;

/** What a run did with its baseline. */
interface BaselineUse {
  file: string;
  isUpdate: boolean;
  /** The findings that it passed over. */
  known: Finding[];
  /** How many that it records are no longer found. */
  fixed: number;
}

export function summaryOf(
  { subjects, findings }: LintReport,
  skipped: number,
  baseline: BaselineUse | undefined,
): string {
  const tally = (counts: [number, string][]): string =>
    counts.flatMap(([count, noun]) => (count > 0 ? counted(count, noun) : [])).join(', ');
  const checked = tally(KINDS.map((kind) => [subjects.filter((subject) => subject.kind === kind).length, kind]));
  const told = baseline?.isUpdate ? [...findings, ...baseline.known] : findings;
  const found = tally(SEVERITIES.map((each) => [countOf(told, each), each]));
  const summary = `Checked ${checked || 'the source'}${skipped > 0 ? ` (${skipped} skipped)` : ''}: ${found || `nothing is ${baseline && !baseline.isUpdate ? 'new' : 'wrong'}`}.`;
  if (!baseline) return summary;
  const { file, isUpdate, known, fixed } = baseline;
  const gone =
    fixed > 0
      ? ` It also records ${fixed} that ${fixed === 1 ? 'is' : 'are'} gone, which ${option('update')} drops.`
      : '';
  return `${summary} ${file} ${isUpdate ? 'now records' : 'passes over'} ${counted(known.length, 'finding')}.${gone}`;
}
