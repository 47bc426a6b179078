import type { Finding, Report } from '../problems/finding.js';
import { cappedReport, FINDINGS_PER_RULE } from './capped-report.js';
import type { DecodedText } from './text.js';

const NOT_IN_A_KEY = /[\s;{}[\]=]/;
const SECTION_HEAD = /\[([^[\]\n]{0,255})\]\s*\{/;
const NUMBER_THEN_KEY = /^\s*[\d.+-]+\s+\w+\s*=/;
const EXCERPT_LENGTH = 40;

const ENCODING_FAULTS: Partial<Record<DecodedText['encoding'], string>> = {
  'utf-8-bom': 'starts with a byte order mark, which the game takes for a key, and so loses the first section',
  'utf-16': 'is UTF-16, which the game cannot read',
};

/** Says what the game would lose or die on in a TDF file. Offsets are into `text`, whose lines end in LF. */
export class TdfFaults {
  private readonly text: string;
  private readonly file: string;
  private readonly report: Report;
  private lostKeys = 0;
  private counted = { at: 0, line: 1 };

  constructor(text: string, file: string, report: Report) {
    this.text = text;
    this.file = file;
    this.report = cappedReport(report);
  }

  checkEncoding({ encoding, endedInCtrlZ }: DecodedText): void {
    const fault = ENCODING_FAULTS[encoding];
    if (fault) this.tell('text-encoding', 'error', `${fault}. Save it as ANSI (Windows-1252).`);
    if (endedInCtrlZ) {
      this.tell('text-encoding', 'error', 'ends in a Ctrl-Z character (0x1A), which is fatal to the game. Remove it.');
    }
  }

  fatal(at: number, what: string, text: string, fault: string): undefined {
    const outcome = 'This is fatal to the game; only what comes before the fault was read.';
    const problem = `${what} ${quote(text)} ${fault}. ${outcome}`;
    this.tell('text-syntax', 'error', `line ${this.lineAt(at)}: ${problem}`);
  }

  /** A key takes in everything since the last item, such as the second half of `;;`. */
  checkKey(at: number, key: string): void {
    if (this.saidEnough || !NOT_IN_A_KEY.test(key)) return;
    const lost = wordBefore(key, key.length);
    if (lost.word === '' || lost.at === 0) return;
    const stray = key.slice(0, lost.at);
    const cause = `the game joins it to the stray text ${quote(stray)} from line ${this.lineAt(at)}`;
    this.lostKey(at + lost.at, lost.word, stray, `${cause}. Remove the stray text.`);
  }

  /** A value without its `;` takes in the fields after it. An `=` on the value's own line may be honest text. */
  checkValue(equalsAt: number, key: string, value: string): void {
    if (this.saidEnough || !value.includes('=')) return;
    let from = NUMBER_THEN_KEY.test(value) ? 0 : value.indexOf('\n');
    if (from < 0) return;
    const owner = `${quote(wordBefore(key, key.length).word)} on line ${this.lineAt(equalsAt)}`;
    while (from >= 0 && !this.saidEnough) {
      const end = value.indexOf('=', from);
      if (end < 0) return;
      const lost = wordBefore(value, end);
      const cause = `the value of ${owner} has no ";", so the game reads this field as a part of it. Add the ";".`;
      if (lost.word !== '') this.lostKey(equalsAt + 1 + lost.at, lost.word, value.slice(from, lost.at), cause);
      from = value.indexOf('\n', end);
    }
  }

  /** A `}` at the top level ends the file. */
  checkUnread(braceAt: number, rest: string): void {
    const lost = wordBefore(rest, rest.indexOf('='));
    if (lost.word === '') return;
    const cause = `the game stops reading at the extra "}" on line ${this.lineAt(braceAt)}, and loses all after it`;
    this.lostKey(braceAt + 1 + lost.at, lost.word, rest.slice(0, lost.at), `${cause}. Remove the extra "}".`);
  }

  private get saidEnough(): boolean {
    return this.lostKeys > FINDINGS_PER_RULE;
  }

  /** `skipped` is the text that is lost with the key, where a section may start. */
  private lostKey(at: number, key: string, skipped: string, cause: string): void {
    this.lostKeys++;
    const section = SECTION_HEAD.exec(skipped)?.[1];
    const loss = `the key ${quote(key)} is lost${section === undefined ? '' : `, and so is the section [${section}]`}`;
    this.tell('lost-key', 'warning', `line ${this.lineAt(at)}: ${loss}: ${cause}`);
  }

  private tell(rule: string, severity: Finding['severity'], problem: string): void {
    this.report({ rule, severity, message: `${this.file}: ${problem}`, file: this.file });
  }

  /** Counts on from the last answer, since faults mostly come in order. */
  private lineAt(at: number): number {
    if (at < this.counted.at) this.counted = { at: 0, line: 1 };
    let { line } = this.counted;
    for (let i = this.counted.at; i < at; i++) if (this.text[i] === '\n') line++;
    this.counted = { at, line };
    return line;
  }
}

/** The key that its author meant: the last word before `end`. */
function wordBefore(text: string, end: number): { word: string; at: number } {
  const head = text.slice(0, Math.max(end, 0)).trimEnd();
  let at = head.length;
  while (at > 0 && !NOT_IN_A_KEY.test(head[at - 1])) at--;
  return { word: head.slice(at), at };
}

/** A short excerpt on one line, with control characters escaped. */
function quote(text: string): string {
  const start = text
    .slice(0, EXCERPT_LENGTH * 8)
    .replace(/[ \t\n]+/g, ' ')
    .replace(/ $/, '');
  return JSON.stringify(start.length > EXCERPT_LENGTH ? `${start.slice(0, EXCERPT_LENGTH)}…` : start);
}
