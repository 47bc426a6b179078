import type { Report } from '../problems/finding.js';

/** How many findings of one rule a file may give. */
export const FINDINGS_PER_RULE = 20;

/** Keeps one badly damaged file from burying all other findings. The first one past the cap says that there are more. */
export function cappedReport(report: Report): Report {
  const counts = new Map<string, number>();
  return (finding) => {
    const { rule, file } = finding;
    const count = (counts.get(rule) ?? 0) + 1;
    counts.set(rule, count);
    if (count <= FINDINGS_PER_RULE) report(finding);
    if (count !== FINDINGS_PER_RULE + 1) return;
    const message = `${file}: has more than ${FINDINGS_PER_RULE} faults of this kind. Mend those shown to see the rest.`;
    report({ ...finding, message });
  };
}
