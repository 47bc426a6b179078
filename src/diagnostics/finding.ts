import type { TaRasterError } from './error.js';
import type { Rule } from './rules.js';
import { RULES, type RuleName, type Severity } from './rules.js';

/** Something wrong or surprising that did not stop the work. */
export interface Finding {
  /** A stable name in kebab-case, such as `missing-texture`. */
  rule: RuleName;
  severity: Severity;
  message: string;
  file?: string;
  piece?: string;
  /** The primitive's position in its piece, as stored in the file. */
  face?: number;
  /** The texture's name, if it is missing, or if the fault is in the texture itself, whichever model shows it. */
  texture?: string;
  /**
   * The message without its file. Set by `withDetails`.
   * @internal
   */
  readonly problem?: string;
  /**
   * The keys that a `lost-key` finding costs or spoils, in lower case. Set by `withDetails`.
   * @internal
   */
  readonly keys?: readonly string[];
  /**
   * In a text file. Set by `withDetails`.
   * @internal
   */
  readonly line?: number;
  /**
   * What it is about, where one file may give several of its rule. A baseline goes by these. Set by `withDetails`.
   * @internal
   */
  readonly names?: readonly string[];
  /**
   * How it is listed under another finding of its rule, where lint prints many as one. Set by `withDetails`.
   * @internal
   */
  readonly series?: Series;
}

/** @internal */
export interface Series {
  /** Shared by the findings that go together. */
  key: string;
  /** What the items are, in the singular. */
  noun: string;
  item: string;
}

/**
 * Adds fields for our own code. They are not enumerable, so JSON, copies and tests of equality leave them out.
 * @internal
 */
export function withDetails(
  finding: Finding,
  details: Pick<Finding, 'problem' | 'keys' | 'line' | 'names' | 'series'>,
): Finding {
  for (const [name, value] of Object.entries(details)) Object.defineProperty(finding, name, { value });
  return finding;
}

type Particulars = Partial<Pick<Finding, 'piece' | 'face' | 'texture' | 'severity' | 'names' | 'series'>>;

/**
 * For a table of rules, gives the maker of findings whose message starts with their file, and their piece if any.
 * @internal
 */
export function findingMaker<Name extends RuleName>(rules: Record<Name, Rule>) {
  return (rule: Name, file: string, problem: string, { names, series, ...more }: Particulars = {}): Finding => {
    const place = more.piece === undefined ? file : `${file}: piece ${more.piece}`;
    const finding = { rule, severity: rules[rule].severity, message: `${place}: ${problem}`, file, ...more };
    return names || series ? withDetails(finding, { ...(names && { names }), ...(series && { series }) }) : finding;
  };
}

/** @internal */
export const findingOf = findingMaker(RULES);

/**
 * For an error that did not stop the work. `outcome` says what was done instead.
 * @internal
 */
export function findingFrom(
  error: TaRasterError,
  rule: RuleName,
  outcome = '',
  severity: Severity = 'warning',
): Finding {
  return { rule, severity, message: outcome ? `${error.message} ${outcome}` : error.message, file: error.file };
}

/** Takes the findings of a reader or a run. */
export type Report = (finding: Finding) => void;

/** A note is shown, but is not counted among the warnings. */
export const isWarning = ({ severity }: Finding): boolean => severity !== 'note';

/** What the user wants of each rule, by name. `false` is `'off'`, and `true` leaves the rule as it is. */
export type Rules = Record<string, Finding['severity'] | 'off' | boolean>;

/** Drops the findings whose rule is off, and gives the others the severity that was asked for. */
export function applyRules(findings: readonly Finding[], rules: Rules = {}): Finding[] {
  return findings.flatMap((finding) => {
    const wanted = Object.hasOwn(rules, finding.rule) ? rules[finding.rule] : true;
    if (wanted === 'off' || wanted === false) return [];
    const { line, series } = finding;
    return wanted === true ? finding : withDetails({ ...finding, severity: wanted }, { line, series });
  });
}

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
    const message = `${file}: has more than ${FINDINGS_PER_RULE} faults of this kind. Fix those shown to see the rest.`;
    report({ ...finding, message });
  };
}

/** Collects what is found about the source as a whole, each thing once. */
export class FindingLog {
  private readonly byMessage = new Map<string, Finding>();
  private readonly unreadPaths = new Set<string>();
  /** Why each file was not read, or not to its end. */
  readonly unread: Finding[] = [];

  readonly report: Report = (finding) => {
    this.byMessage.set(finding.message, finding);
  };

  get findings(): Finding[] {
    return [...this.byMessage.values()];
  }

  /** The files and folders that may hold subjects that we do not know of. */
  get unreadFiles(): string[] {
    return [...this.unreadPaths];
  }

  /** Reports a file that was not read, or not to its end. */
  reportUnread(finding: Finding): void {
    if (!this.byMessage.has(finding.message)) this.unread.push(finding);
    this.report(finding);
    this.markUnread(finding.file ?? finding.message);
  }

  markUnread(file: string): void {
    this.unreadPaths.add(file);
  }

  skip(rule: RuleName, error: TaRasterError): void {
    this.reportUnread(findingFrom(error, rule, 'It is left out.'));
  }
}
