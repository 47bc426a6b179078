// TDF and FBI text: the parser, and the findings on what the game would lose or misread.
import { fileError } from '../diagnostics/error.js';
import {
  cappedReport,
  FINDINGS_PER_RULE,
  type Finding,
  findingOf,
  type Report,
  withDetails,
} from '../diagnostics/finding.js';
import { checkLimit } from '../diagnostics/limits.js';
import type { CoreRuleName } from '../diagnostics/rules.js';
import { apparentEncoding, decodeText, type Encoding, foldCase, NOT_ASCII } from './text.js';

/** A `[name] { key=value; … }` block of a TDF or FBI file. */
export interface TdfSection {
  name: string;
  /** By folded key. Of two equal keys the last wins. */
  fields: Map<string, string>;
  /** In order, duplicates included. */
  sections: TdfSection[];
}

export interface TdfKeys {
  fields: ReadonlyMap<string, string>;
}

/** Reads the nameless top level by the game's rules. Where the game would give up, what was read so far is kept. */
export function readTdf(bytes: Uint8Array, file: string, encoding: Encoding, report: Report): TdfSection {
  checkLimit('textBytes', bytes.length, file);
  const decoded = decodeText(bytes, encoding);
  const text = blankComments(decoded.text);
  const faults = new TdfFaults(text, file, report);
  faults.checkEncoding(bytes, encoding, decoded.endedInCtrlZ);
  return new TdfParser(text, file, faults).parse();
}

/** The first section of that name, which is the one that the game finds. */
export function findSection(parent: TdfSection, name: string): TdfSection | undefined {
  const wanted = foldCase(name);
  return parent.sections.find((section) => foldCase(section.name) === wanted);
}

/** The leading digits, wrapped to 32 bits: `12abc` is 12, and `0.3` and `true` are 0. Only an absent key falls back. */
export function tdfInteger(section: TdfKeys, key: string, fallback = 0): number {
  const value = section.fields.get(foldCase(key));
  if (value === undefined) return fallback;
  let number = 0;
  for (const digit of /^[+-]?(\d+)/.exec(value)?.[1] ?? '') number = (number * 10 + Number(digit)) | 0;
  return value.startsWith('-') ? -number | 0 : number;
}

/** The game keeps only bit 0, so 2 is false. */
export function tdfFlag(section: TdfKeys, key: string): boolean {
  return (tdfInteger(section, key) & 1) === 1;
}

export const tdfReal = (section: TdfKeys, key: string): number => realOf(section.fields.get(foldCase(key)) ?? '');

/** A value that is no number counts as 0. */
export function realOf(value: string): number {
  const number = Number.parseFloat(value);
  return Number.isFinite(number) ? number : 0;
}

/** Narrower than `String.trim`'s idea of it: a no-break space is text. */
const isBlank = (character: string): boolean => character === ' ' || character === '\t' || character === '\n';

/** Its bounds keep a failed match short, whatever the file holds. */
const SOUND_FIELD = /[ \t\n]{0,64}(\w{1,64}) ?= ?([^;=\s](?:[^;=\n]{0,254}[^;=\s])?)?;/y;

/** Keeps its own stack of open sections, so that no depth of nesting overflows the call stack. */
class TdfParser {
  private readonly top: TdfSection = { name: '', fields: new Map(), sections: [] };
  private readonly open: { section: TdfSection; at: number }[] = [];
  private sectionCount = 0;

  constructor(
    private readonly text: string,
    private readonly file: string,
    private readonly faults: TdfFaults,
  ) {}

  parse(): TdfSection {
    let at: number | undefined = 0;
    while (at !== undefined) at = this.readItem(this.skipBlanks(this.readSoundFields(at)));
    return this.top;
  }

  /** Nearly all of a file is fields without a fault, and a short run spends less on them in a regular expression. */
  private readSoundFields(from: number): number {
    const { fields } = this.open.at(-1)?.section ?? this.top;
    for (let at = from; ; at = SOUND_FIELD.lastIndex) {
      SOUND_FIELD.lastIndex = at;
      const field = SOUND_FIELD.exec(this.text);
      if (!field) return at;
      fields.set(field[1].toLowerCase(), field[2] ?? '');
    }
  }

  /** Returns where the next item starts, or undefined when reading is over. So do the methods that it calls. */
  private readItem(at: number): number | undefined {
    const inner = this.open.at(-1);
    if (at === this.text.length) {
      if (inner) this.faults.fatal(inner.at, 'the section', `[${inner.section.name}]`, 'is never closed by a "}"');
      return undefined;
    }
    if (this.text[at] === '}') return this.closeSection(at);
    const parent = inner?.section ?? this.top;
    return this.text[at] === '[' ? this.openSection(at, parent) : this.readField(at, parent);
  }

  private openSection(at: number, parent: TdfSection): number | undefined {
    const bracketAt = this.text.indexOf(']', at);
    if (bracketAt < 0) return this.faults.fatal(at, 'the section name', this.text.slice(at), 'has no "]"');
    const name = this.trimmed(at + 1, bracketAt);
    const braceAt = this.skipBlanks(bracketAt + 1);
    if (this.text[braceAt] !== '{') return this.faults.fatal(at, 'the section', `[${name}]`, 'has no "{" after it');
    checkLimit('textSections', ++this.sectionCount, this.file);
    const section: TdfSection = { name, fields: new Map(), sections: [] };
    parent.sections.push(section);
    this.open.push({ section, at });
    return braceAt + 1;
  }

  private closeSection(at: number): number | undefined {
    if (this.open.pop()) return at + 1;
    this.faults.checkUnread(at, this.text.slice(at + 1));
    return undefined;
  }

  /** The key runs to the next `=` and the value to the next `;`, across lines and braces. */
  private readField(at: number, section: TdfSection): number | undefined {
    const equalsAt = this.text.indexOf('=', at);
    if (equalsAt < 0) return this.faults.fatal(at, 'the stray text', this.text.slice(at), 'starts a key with no "="');
    const key = this.trimmed(at, equalsAt);
    const semicolonAt = this.text.indexOf(';', equalsAt);
    if (semicolonAt < 0) return this.faults.fatal(equalsAt, 'the value of', key, 'has no ";" after it');
    this.faults.checkKey(at, key);
    this.faults.checkValue(equalsAt, key, this.text.slice(equalsAt + 1, semicolonAt));
    section.fields.set(foldCase(key), this.trimmed(equalsAt + 1, semicolonAt));
    return semicolonAt + 1;
  }

  private skipBlanks(from: number): number {
    let at = from;
    while (at < this.text.length && isBlank(this.text[at])) at++;
    return at;
  }

  private trimmed(from: number, to: number): string {
    const start = this.skipBlanks(from);
    let end = to;
    while (end > start && isBlank(this.text[end - 1])) end--;
    return this.text.slice(start, end);
  }
}

const ENCODER = new TextEncoder();
const DECODER = new TextDecoder('utf-8', { ignoreBOM: true });
const [LF, CR, SPACE, STAR, SLASH] = ENCODER.encode('\n\r */');

/**
 * Turns comments into spaces, even inside values, as the game does before it parses. Every line end becomes one LF.
 * Works on bytes in place, since a regular expression would hold every match of a large file in memory.
 */
function blankComments(text: string): string {
  const bytes = unifyLineEnds(ENCODER.encode(text));
  for (let at = bytes.indexOf(SLASH); at >= 0; at = bytes.indexOf(SLASH, at)) {
    const end = commentEnd(bytes, at);
    if (end === at) at++;
    for (; at < end; at++) if (bytes[at] !== LF) bytes[at] = SPACE;
  }
  return DECODER.decode(bytes);
}

function unifyLineEnds(bytes: Uint8Array): Uint8Array {
  let length = 0;
  for (let at = 0; at < bytes.length; at++) {
    if (bytes[at] !== CR) bytes[length++] = bytes[at];
    else if (bytes[at + 1] !== LF) bytes[length++] = LF;
  }
  return bytes.subarray(0, length);
}

/** `at` itself when no comment starts at this slash. A comment that is never closed runs to the end. */
function commentEnd(bytes: Uint8Array, at: number): number {
  const isBlock = bytes[at + 1] === STAR;
  if (!isBlock && bytes[at + 1] !== SLASH) return at;
  for (let end = at + 2; end < bytes.length; end++) {
    if (isBlock && bytes[end] === STAR && bytes[end + 1] === SLASH) return end + 2;
    if (!isBlock && bytes[end] === LF) return end;
  }
  return bytes.length;
}

const NOT_IN_A_KEY = /[\s;{}[\]=]/;
const SECTION_HEAD = /\[([^[\]\n]{0,255})\]\s*\{/;
const NUMBER_THEN_KEY = /^\s*[\d.+-]+\s+\w+\s*=/;
const EXCERPT_LENGTH = 40;

const ENCODING_NAMES: Record<Encoding, string> = { 'windows-1252': 'ANSI (Windows-1252)', 'utf-8': 'UTF-8' };

/** Says what the game would lose or die on in a TDF file. Offsets are into `text`, whose lines end in LF. */
class TdfFaults {
  private readonly report: Report;
  private lostKeys = 0;
  private endsAtNul = false;
  private counted = { at: 0, line: 1 };

  constructor(
    private readonly text: string,
    private readonly file: string,
    report: Report,
  ) {
    this.report = cappedReport(report);
  }

  checkEncoding(bytes: Uint8Array, encoding: Encoding, endedInCtrlZ: boolean): void {
    const isPlain = bytes[0] < 0x80 && !bytes.includes(0) && !NOT_ASCII.test(this.text);
    if (isPlain && !endedInCtrlZ) return;
    const saved = apparentEncoding(bytes);
    const advice = `Save it as ${ENCODING_NAMES[encoding]}.`;
    if (saved === 'utf-16') {
      const fault =
        'is UTF-16 without a byte order mark. The game stops at its first zero byte, and finds nothing in it';
      throw fileError('malformed', this.file, `${fault}. ${advice}`);
    }
    const nulAt = saved === 'utf-16-bom' ? -1 : bytes.indexOf(0);
    this.endsAtNul = nulAt >= 0 && bytes.subarray(nulAt).some((byte) => byte > SPACE);
    if (saved === 'utf-16-bom') this.tell('text-encoding', 'error', `is UTF-16, which the game cannot read. ${advice}`);
    else if (saved === 'utf-8-bom') {
      const fault = 'starts with a byte order mark, which the game takes for a key, and so loses the first section';
      this.tell('text-encoding', 'error', `${fault}. ${advice}`);
    } else if (saved !== encoding) this.checkMisread(encoding, advice);
    if (endedInCtrlZ) {
      this.tell('text-encoding', 'error', 'ends in a Ctrl-Z character (0x1A), which is fatal to the game. Remove it.');
    }
  }

  /** Shows the first word that comes out wrong. In a comment, one does no harm. */
  private checkMisread(encoding: Encoding, advice: string): void {
    const at = this.text.search(NOT_ASCII);
    if (at < 0) return;
    const start = Math.max(Math.min(wordBefore(this.text, at + 1).at, at), at - EXCERPT_LENGTH / 2);
    const [word] = this.text.slice(start, start + 2 * EXCERPT_LENGTH).split(/[ \t\n;=\]]/, 1);
    const fault =
      encoding === 'utf-8' ? 'is not UTF-8, which Spring reads' : 'is UTF-8, but the game reads Windows-1252';
    this.tell('text-encoding', 'note', `the file ${fault}, so this comes out as ${quote(word)}. ${advice}`, at);
  }

  fatal(at: number, what: string, text: string, fault: string): undefined {
    const outcome = 'This is fatal to the game; only what comes before the fault was read.';
    const cut = this.endsAtNul
      ? ` Reading stops at a zero byte on line ${this.lineAt(this.text.length)}: remove it.`
      : '';
    const problem = `${what} ${quote(text)} ${fault}.${cut} ${outcome}`;
    this.tell('text-syntax', 'error', problem, at);
  }

  /** A key takes in everything since the last item, such as the second half of `;;`. */
  checkKey(at: number, key: string): void {
    if (this.saidEnough || !NOT_IN_A_KEY.test(key)) return;
    const lost = wordBefore(key, key.length);
    if (lost.word === '' || lost.at === 0) return;
    const stray = key.slice(0, lost.at);
    const cause = `the game joins it to the stray text ${quote(stray)} from line ${this.lineAt(at)}`;
    this.lostKey(at + lost.at, lost.word, stray, `${cause}. Remove the stray text.`, stray.trim());
  }

  /** A value without its `;` takes in the fields after it. An `=` on the value's own line may be honest text. */
  checkValue(equalsAt: number, key: string, value: string): void {
    if (this.saidEnough || !value.includes('=')) return;
    let from = NUMBER_THEN_KEY.test(value) ? 0 : value.indexOf('\n');
    if (from < 0) return;
    const { word } = wordBefore(key, key.length);
    const owner = `${quote(word)} on line ${this.lineAt(equalsAt)}`;
    while (from >= 0 && !this.saidEnough) {
      const end = value.indexOf('=', from);
      if (end < 0) return;
      const lost = wordBefore(value, end);
      const cause = `the value of ${owner} has no ";", so the game reads this field as a part of it. Add the ";".`;
      if (lost.word !== '') this.lostKey(equalsAt + 1 + lost.at, lost.word, value.slice(from, lost.at), cause, word);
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

  /** `skipped` is the text that is lost with the key, where a section may start. `spoilt` is a key that is wrong too. */
  private lostKey(at: number, key: string, skipped: string, cause: string, spoilt = key): void {
    this.lostKeys++;
    const section = SECTION_HEAD.exec(skipped)?.[1];
    const loss = `the key ${quote(key)} is lost${section === undefined ? '' : `, and so is the section [${section}]`}`;
    this.tell('lost-key', 'warning', `${loss}: ${cause}`, at, [key, spoilt].map(foldCase));
  }

  private tell(rule: CoreRuleName, severity: Finding['severity'], fault: string, at?: number, keys?: string[]): void {
    const line = at === undefined ? undefined : this.lineAt(at);
    const problem = line ? `line ${line}: ${fault}` : fault;
    this.report(withDetails(findingOf(rule, this.file, problem, { severity }), { problem, keys, line }));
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
