// Lint's findings as people read them. Programs get each finding apart.
import { groupBy } from '../../assets/names.js';
import type { Finding } from '../../diagnostics/finding.js';
import { counted, grouped, someOf } from '../../diagnostics/words.js';
import { foldCase } from '../../formats/text.js';

const MOST_MODELS = 20;

/** Gives each missing texture once, in the place of its first finding, with all the models that use it. */
export function withTexturesOnce(findings: readonly Finding[]): Finding[] {
  const keyOf = ({ rule, texture }: Finding): string | undefined =>
    rule === 'missing-texture' && texture !== undefined ? foldCase(texture) : undefined;
  const byTexture = groupBy(findings, keyOf);
  return findings.flatMap((finding) => {
    const key = keyOf(finding);
    const uses = (key !== undefined && byTexture.get(key)) || [finding];
    if (uses[0] !== finding) return [];
    if (uses.length === 1) return finding;
    const models = uses.map(({ file = '' }) => file.replace(/^.*[\\/]/s, ''));
    const message = `${finding.message} ${counted(models.length, 'model')} use it: ${someOf(models, MOST_MODELS)}.`;
    return { ...finding, message };
  });
}

/** A line for each rule and severity: the most severe first, and then the most frequent. Takes findings in order. */
export function countsByRule(findings: readonly Finding[]): string[] {
  const rows = [...groupBy(findings, ({ severity }) => severity).values()].flatMap((alike) =>
    [...groupBy(alike, ({ rule }) => rule).values()].sort((a, b) => b.length - a.length),
  );
  const width = grouped(findings.length).length + 2;
  return rows.map((row) => `${grouped(row.length).padStart(width)} ${row[0].rule} (${row[0].severity})`);
}
