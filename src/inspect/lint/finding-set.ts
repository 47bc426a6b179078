import type { Finding } from '../../diagnostics/finding.js';
import { foldCase } from '../../formats/text.js';

const SEVERITIES: Finding['severity'][] = ['error', 'warning', 'note'];

/** These are faults of a texture itself, whichever model shows them. */
const OF_THE_TEXTURE = ['transparent-texel', 'packed-texture', 'damaged-texture'];

/** Keeps each finding once, however many subjects share its model, texture or script. */
export class FindingSet {
  private readonly byCause = new Map<string, Finding>();

  add(findings: Iterable<Finding>): void {
    for (const finding of findings) {
      const cause = causeOf(finding);
      if (!this.byCause.has(cause)) this.byCause.set(cause, finding);
    }
  }

  all(): Finding[] {
    return [...this.byCause.values()];
  }
}

function causeOf({ rule, message, file, piece }: Finding): string {
  if (piece === undefined || !OF_THE_TEXTURE.includes(rule)) return message;
  return foldCase(message.slice(`${file}: piece ${piece}`.length));
}

/** The gravest first, then file by file. */
export function inOrder(findings: readonly Finding[]): Finding[] {
  const rank = ({ severity }: Finding): number => SEVERITIES.indexOf(severity);
  const byFile = ({ file: a = '' }: Finding, { file: b = '' }: Finding): number => Number(a > b) - Number(a < b);
  return findings.toSorted((a, b) => rank(a) - rank(b) || byFile(a, b));
}
