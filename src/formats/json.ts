// Reads JSON with the place of each value, so that a message can name its line and key.

import type { Node, ParseError } from 'jsonc-parser';
import { platform } from '#platform';
import { fileError, TaRasterError } from '../diagnostics/error.js';
import { checkLimit } from '../diagnostics/limits.js';
import { didYouMean } from '../diagnostics/suggestions.js';
import { angleText } from '../diagnostics/words.js';
import { apparentEncoding, decodeText } from './text.js';
import { angle, type OptionType } from './value-types.js';

const SYNTAX_PROBLEMS: Record<string, string> = {
  InvalidSymbol: 'this is not JSON. Keys and text go in double quotes',
  InvalidNumberFormat: 'this is not a number',
  UnexpectedEndOfNumber: 'this is not a number',
  PropertyNameExpected: 'a key in double quotes is expected. JSON allows no comma after the last entry',
  ValueExpected: 'a value is expected. JSON allows no comma after the last item',
  ColonExpected: 'a colon is missing',
  CommaExpected: 'a comma is missing before this',
  CloseBraceExpected: 'a closing } is missing',
  CloseBracketExpected: 'a closing ] is missing',
  EndOfFileExpected: 'there is more after the closing }',
  InvalidCommentToken: 'JSON allows no comments',
  UnexpectedEndOfString: 'a closing quote is missing',
  InvalidEscapeCharacter: 'a backslash must be doubled. In a path, a forward slash does as well',
  InvalidUnicode: 'a backslash must be doubled. In a path, a forward slash does as well',
  InvalidCharacter: 'text cannot hold a tab or other control character',
};

export interface Entry {
  key: string;
  keyNode: Node;
  node: Node;
}

/** A JSON file whose values know their line and column. */
export class JsonFile {
  readonly root: Node;
  private readonly text: string;
  private lineStarts: number[] | undefined;

  constructor(
    bytes: Uint8Array,
    readonly file: string,
    /** False for text that the user never saw. */
    private readonly hasLines = true,
  ) {
    checkLimit('textBytes', bytes.length, file);
    if (apparentEncoding(bytes) === 'utf-16')
      throw fileError('usage', file, 'this is UTF-16 without a byte order mark. Save it as UTF-8.');
    const { text } = decodeText(bytes, 'utf-8');
    this.text = text;
    checkNesting(text, file);
    const errors: ParseError[] = [];
    const root = platform.jsonParser().parseTree(text, errors, { disallowComments: true });
    if (text.trim() === '') throw this.error({ offset: 0 }, 'the file is empty. The least that it can hold is {}.');
    if (errors.length > 0 || !root) {
      const problem = SYNTAX_PROBLEMS[platform.jsonParser().printParseErrorCode(errors[0].error)] ?? 'this is not JSON';
      throw this.error(errors[0], `bad JSON: ${problem}.`);
    }
    this.root = root;
  }

  /** An object's entries. `what` is its name in messages. */
  entries(node: Node, what: string): Entry[] {
    if (node.type !== 'object') throw this.wrongValue(node, what, 'an object in { }');
    const seen = new Set<string>();
    return (node.children ?? []).map(({ children = [] }) => {
      const [keyNode, valueNode] = children;
      const key: string = keyNode.value;
      if (seen.has(key)) throw this.error(keyNode, `"${key}" is in ${what} twice. Keep one.`);
      seen.add(key);
      return { key, keyNode, node: valueNode };
    });
  }

  valueOf(node: Node): unknown {
    return platform.jsonParser().getNodeValue(node);
  }

  read<T>(node: Node, what: string, type: OptionType<T>): T {
    const written = this.valueOf(node);
    const value = type.read(written);
    if (value !== undefined) return value;
    const problem = type.problem?.(written);
    if (problem) throw this.error(node, `${what}: ${problem}`);
    throw this.wrongValue(node, what, type.expects, adviceOn(written, type));
  }

  wrongValue(node: Node, what: string, expects: string, advice = ''): TaRasterError {
    const written = this.text.slice(node.offset, node.offset + node.length).replace(/\s+/g, ' ');
    const shown = written.length > 60 ? `${written.slice(0, 60)}…` : written;
    return this.error(node, `${what} must be ${expects}; got ${shown}.${advice}`);
  }

  error({ offset }: { offset: number }, problem: string): TaRasterError {
    if (!this.hasLines) return fileError('usage', this.file, problem);
    const { line, column } = this.placeOf(offset);
    return new TaRasterError('usage', `${this.file}, line ${line}, column ${column}: ${problem}`, { file: this.file });
  }

  lineOf({ offset }: Node): number | undefined {
    return this.hasLines ? this.placeOf(offset).line : undefined;
  }

  /** By halving, since a large scene may have a warning on every line. */
  private placeOf(offset: number): { line: number; column: number } {
    this.lineStarts ??= [0, ...Array.from(this.text.matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length)];
    const starts = this.lineStarts;
    let [first, last] = [0, starts.length - 1];
    while (first < last) {
      const middle = (first + last + 1) >> 1;
      if (starts[middle] <= offset) first = middle;
      else last = middle - 1;
    }
    return { line: first + 1, column: offset - starts[first] + 1 };
  }
}

/** The parser calls itself at each level, and would overflow the stack. */
function checkNesting(text: string, file: string): void {
  const open: string[] = [];
  const scanner = platform.jsonParser().createScanner(text, true);
  for (scanner.scan(); scanner.getTokenOffset() < text.length; scanner.scan()) {
    const start = text[scanner.getTokenOffset()];
    if (start === '[' || start === '{') checkLimit('configDepth', open.push(start === '[' ? ']' : '}'), file);
    else if (start === open.at(-1)) open.pop();
  }
}

function adviceOn(written: unknown, type: OptionType<unknown>): string {
  if (type === angle && Number.isInteger(written)) return ` For game units write "${angleText(Number(written))}".`;
  if ([written].flat().some((each) => typeof each === 'string' && /\p{Cc}/u.test(each)))
    return ' Double each backslash.';
  if (typeof written !== 'string') return '';
  const unquoted = written === 'true' || written === 'false' ? written === 'true' : Number(written || Number.NaN);
  if (type.read(unquoted) !== undefined) return ' Drop the quotes.';
  return didYouMean(written, ((type.schema.enum as unknown[] | undefined) ?? []).map(String));
}
