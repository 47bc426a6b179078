// Reads JSON with the place of each value, so that a message can name its line and key.

import type { Node, ParseError } from 'jsonc-parser';
import { platform } from '#platform';
import { type ErrorCode, fileError, TaRasterError } from '../diagnostics/error.js';
import { checkLimit } from '../diagnostics/limits.js';
import { faultIn, type Path, pathText } from './fault.js';
import { apparentEncoding, decodeText } from './text.js';
import type { OptionType } from './value-types.js';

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

/** A JSON file whose values know their line and column. */
export class JsonFile {
  readonly value: unknown;
  private readonly text: string;
  private root: Node | undefined;
  private lineStarts: number[] | undefined;

  constructor(
    bytes: Uint8Array,
    readonly file: string,
    private readonly code: ErrorCode = 'usage',
  ) {
    checkLimit('textBytes', bytes.length, file);
    if (apparentEncoding(bytes) === 'utf-16')
      throw fileError(code, file, 'this is UTF-16 without a byte order mark. Save it as UTF-8.');
    this.text = decodeText(bytes, 'utf-8').text;
    if (this.text.trim() === '') throw fileError(code, file, 'the file is empty. It must hold an object in { }.');
    try {
      this.value = JSON.parse(this.text);
    } catch {
      const errors: ParseError[] = [];
      this.parse(errors);
      const [{ error, offset } = { error: 0, offset: 0 }] = errors;
      const problem = SYNTAX_PROBLEMS[platform.jsonParser().printParseErrorCode(error)] ?? 'this is not JSON';
      throw this.errorAt(offset, `bad JSON: ${problem}.`);
    }
  }

  /** The whole file as a value of a type. `name` is what messages call it. */
  read<T>(type: OptionType<T>, name: string): T {
    if (!type.isOpen) this.refuseRepeats(this.nodeAt([]), type, name, []);
    const value = type.read(this.value);
    if (value !== undefined) return value;
    const { path, problem, isInKey } = faultIn(type, this.value, name, (_, at) => {
      const { offset, length } = this.nodeAt(at);
      return this.text.slice(offset, offset + length);
    });
    throw this.error(path, problem, isInKey);
  }

  error(path: Path, problem: string, isInKey = false): TaRasterError {
    const node = this.nodeAt(path);
    return this.errorAt(((isInKey && node.parent) || node).offset, problem);
  }

  lineOf(path: Path): number {
    return this.placeOf(this.nodeAt(path).offset).line;
  }

  /** In the file's order, which an object does not keep for keys that are numbers. */
  keysAt(path: Path): string[] {
    return (this.nodeAt(path).children ?? []).map(keyOf);
  }

  private parse(errors: ParseError[] = []): Node {
    checkNesting(this.text, this.file);
    return platform.jsonParser().parseTree(this.text, errors, { disallowComments: true }) as Node;
  }

  private nodeAt(path: Path): Node {
    this.root ??= this.parse();
    return platform.jsonParser().findNodeAtLocation(this.root, [...path]) ?? this.root;
  }

  /** JSON would let the last of two equal keys win in silence. */
  private refuseRepeats(node: Node, type: OptionType<unknown>, name: string, path: Path): void {
    const seen = new Set<string | number>();
    for (const [at, child] of (node.children ?? []).entries()) {
      const [key, value] = node.type === 'object' ? [keyOf(child), child.children?.[1] as Node] : [at, child];
      if (seen.has(key)) throw this.errorAt(child.offset, `"${key}" is in ${pathText(path) || name} twice. Keep one.`);
      seen.add(key);
      const part = type.partAt?.(key);
      if (part?.partAt && !part.isOpen) this.refuseRepeats(value, part, name, [...path, key]);
    }
  }

  private errorAt(offset: number, problem: string): TaRasterError {
    const { line, column } = this.placeOf(offset);
    return new TaRasterError(this.code, `${this.file}, line ${line}, column ${column}: ${problem}`, {
      file: this.file,
    });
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

const keyOf = (property: Node): string => property.children?.[0].value;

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
