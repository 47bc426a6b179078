import type { Finding } from '../diagnostics/finding.js';
import { unicodeEscape } from '../diagnostics/words.js';
import { EXIT } from './command.js';

const COLORS = { error: 31, warning: 33, note: 36 };

/** A reader that leaves early, as `head` does, is no error. A full disk behind standard output is one. */
export function watchStreams(): void {
  process.stderr.on('error', () => {});
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code === 'EPIPE') return;
    new Terminal().error(`Cannot write to standard output: ${error.message}.`);
    process.exitCode = EXIT.couldNotRun;
  });
}

/** What a terminal obeys, or a log takes for the end of a line. Tabs and line feeds are not among them. */
const CONTROL = /[^\P{Cc}\n\t]|[\p{Bidi_Control}\u2028\u2029]/gu;
/** GitHub Actions obeys a line that starts with `::`. Its comparison may pass over invisible characters. */
const LINE_COMMAND = /^((?:[^\S\n]|\p{DI})*):(?=\p{DI}*:)/gmu;
/** It also obeys `##[` anywhere in a line, as other services do `##vso[` and `##teamcity[`. */
const INLINE_COMMAND = /(#\p{DI}*#[\w\p{DI}]*)\[/gu;

function escaped(character: string): string {
  const code = character.charCodeAt(0);
  return code > 0xff ? unicodeEscape(character) : `\\x${code.toString(16).padStart(2, '0')}`;
}

/** All text that we print passes through here, so that a mod can drive neither a terminal nor a CI runner. */
export function printable(text: string): string {
  return text
    .replace(CONTROL, escaped)
    .replace(LINE_COMMAND, `$1${escaped(':')}`)
    .replace(INLINE_COMMAND, `$1${escaped('[')}`);
}

/** Text from a mod must not start a line of its own either, which could pass for one of ours. */
export function oneLine(text: string): string {
  return text.replace(/\p{Cc}/gu, escaped);
}

/** Data goes to standard output, and all else to standard error. */
export class Terminal {
  constructor(private readonly options: { quiet?: boolean; strict?: boolean } = {}) {}

  get showsProgress(): boolean {
    return isLive(process.stderr) && !this.options.quiet;
  }

  /** A line of data, which `--quiet` does not hold back. */
  print(text: string): void {
    process.stdout.write(`${printable(text)}\n`);
  }

  /** The same, when standard output is taken. */
  tell(text: string): void {
    process.stderr.write(`${printable(text)}\n`);
  }

  /** A command of our own to GitHub Actions, which reads both streams. It is given without its leading `::`. */
  command(text: string, stream: 'stdout' | 'stderr'): void {
    process[stream].write(`::${printable(oneLine(text))}\n`);
  }

  json(fields: object): void {
    process.stdout.write(jsonDocument(fields));
  }

  /** Progress or a summary. */
  say(text: string): void {
    if (!this.options.quiet) this.tell(oneLine(text));
  }

  note(text: string): void {
    if (!this.options.quiet) writeLabelled(process.stderr, 'note', oneLine(text));
  }

  /** Under `--strict` a warning fails the run, so `--quiet` then lets it through. */
  warn(text: string): void {
    if (!this.options.quiet || this.options.strict) writeLabelled(process.stderr, 'warning', oneLine(text));
  }

  error(text: string, stack?: string): void {
    writeLabelled(process.stderr, 'error', stack ? `${oneLine(text)}\n${stack}` : oneLine(text));
  }

  /** A finding as data, for the command whose result it is. */
  printFinding({ severity, message, rule }: Finding): void {
    writeLabelled(process.stdout, severity, oneLine(`${message} [${rule}]`));
  }
}

function writeLabelled(stream: NodeJS.WriteStream, label: Finding['severity'], text: string): void {
  const colored = isLive(stream) && !process.env.NO_COLOR;
  stream.write(`${colored ? `\x1b[${COLORS[label]}m${label}:\x1b[39m` : `${label}:`} ${printable(text)}\n`);
}

export function jsonDocument(fields: object): string {
  const json = JSON.stringify({ formatVersion: 1, ...fields }, null, 2);
  // Both occur only in strings, where an escape means the same. No line of JSON starts with a colon.
  return `${json.replace(CONTROL, unicodeEscape).replace(INLINE_COMMAND, `$1${unicodeEscape('[')}`)}\n`;
}

function isLive(stream: NodeJS.WriteStream): boolean {
  return stream.isTTY === true && process.env.TERM !== 'dumb';
}
