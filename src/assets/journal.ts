import type { TaRasterError } from '../problems/error.js';
import type { Finding, Report } from '../problems/finding.js';

/** Collects what is found about the source as a whole, each thing once. */
export class Journal {
  private readonly byMessage = new Map<string, Finding>();
  private readonly unread = new Set<string>();

  readonly report: Report = (finding) => {
    this.byMessage.set(finding.message, finding);
  };

  get findings(): Finding[] {
    return [...this.byMessage.values()];
  }

  /** The files and folders that may hold subjects that we do not know of. */
  get unreadFiles(): string[] {
    return [...this.unread];
  }

  /** Reports a file that was not read, or not to its end. */
  reportUnread(finding: Finding): void {
    this.report(finding);
    this.markUnread(finding.file ?? finding.message);
  }

  markUnread(file: string): void {
    this.unread.add(file);
  }

  skip(rule: string, { message, file }: TaRasterError): void {
    this.reportUnread({ rule, severity: 'warning', message: `${message} It is left out.`, file });
  }
}
