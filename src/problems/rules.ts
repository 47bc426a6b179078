import type { Finding } from './finding.js';

/** What the user wants of each rule, by name. `false` is `'off'`, and `true` leaves the rule as it is. */
export type Rules = Record<string, Finding['severity'] | 'off' | boolean>;

/** Drops the findings whose rule is off, and gives the others the severity that was asked for. */
export function applyRules(findings: readonly Finding[], rules: Rules = {}): Finding[] {
  return findings.flatMap((finding) => {
    const wanted = Object.hasOwn(rules, finding.rule) ? rules[finding.rule] : true;
    if (wanted === 'off' || wanted === false) return [];
    return wanted === true ? finding : { ...finding, severity: wanted };
  });
}
