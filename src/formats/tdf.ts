import type { Report } from '../problems/finding.js';
import { checkLimit } from '../problems/limits.js';
import { foldCase } from './names.js';
import { blankComments } from './tdf-comments.js';
import { TdfFaults } from './tdf-faults.js';
import { decodeText } from './text.js';

/** A `[name] { key=value; … }` block of a TDF or FBI file. */
export interface TdfSection {
  name: string;
  /** By folded key. Of two equal keys the last wins. */
  fields: Map<string, string>;
  /** In order, duplicates included. */
  sections: TdfSection[];
}

/** Reads the nameless top level by the game's rules. Where the game would give up, what was read so far is kept. */
export function readTdf(bytes: Uint8Array, file: string, report: Report): TdfSection {
  checkLimit('textBytes', bytes.length, file);
  const decoded = decodeText(bytes);
  const text = blankComments(decoded.text);
  const faults = new TdfFaults(text, file, report);
  faults.checkEncoding(decoded);
  return new TdfParser(text, file, faults).parse();
}

/** The first section of that name, which is the one that the game finds. */
export function findSection(parent: TdfSection, name: string): TdfSection | undefined {
  const wanted = foldCase(name);
  return parent.sections.find((section) => foldCase(section.name) === wanted);
}

/** The leading digits, wrapped to 32 bits: `12abc` is 12, and `0.3` and `true` are 0. Only an absent key falls back. */
export function tdfInteger(section: TdfSection, key: string, fallback = 0): number {
  const value = section.fields.get(foldCase(key));
  if (value === undefined) return fallback;
  let number = 0;
  for (const digit of /^[+-]?(\d+)/.exec(value)?.[1] ?? '') number = (number * 10 + Number(digit)) | 0;
  return value.startsWith('-') ? -number | 0 : number;
}

/** The game keeps only bit 0, so 2 is false. */
export function tdfFlag(section: TdfSection, key: string): boolean {
  return (tdfInteger(section, key) & 1) === 1;
}

export function tdfReal(section: TdfSection, key: string): number {
  const number = Number.parseFloat(section.fields.get(foldCase(key)) ?? '');
  return Number.isFinite(number) ? number : 0;
}

/** Narrower than `String.trim`'s idea of it: a no-break space is text. */
const isBlank = (character: string): boolean => character === ' ' || character === '\t' || character === '\n';

/** Keeps its own stack of open sections, so that no depth of nesting overflows the call stack. */
class TdfParser {
  private readonly text: string;
  private readonly file: string;
  private readonly faults: TdfFaults;
  private readonly top: TdfSection = { name: '', fields: new Map(), sections: [] };
  private readonly open: { section: TdfSection; at: number }[] = [];
  private sectionCount = 0;

  constructor(text: string, file: string, faults: TdfFaults) {
    this.text = text;
    this.file = file;
    this.faults = faults;
  }

  parse(): TdfSection {
    let at: number | undefined = 0;
    while (at !== undefined) at = this.readItem(this.skipBlanks(at));
    return this.top;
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
