import type { Finding } from '../problems/finding.js';
import { unicodeEscape } from '../problems/words.js';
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

const escaped = (control: string): string => `\\x${control.charCodeAt(0).toString(16).padStart(2, '0')}`;

/** Text from a mod must not be able to drive the terminal. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, escaped);
}

/** Nor may it start a line of its own, which a CI runner could take for a command. */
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

  json(fields: object): void {
    process.stdout.write(jsonDocument(fields));
  }

  /** Progress or a summary. */
  say(text: string): void {
    if (!this.options.quiet) this.tell(text);
  }

  note(text: string): void {
    if (!this.options.quiet) writeLabelled(process.stderr, 'note', text);
  }

  /** Under `--strict` a warning fails the run, so `--quiet` then lets it through. */
  warn(text: string): void {
    if (!this.options.quiet || this.options.strict) writeLabelled(process.stderr, 'warning', text);
  }

  error(text: string, stack?: string): void {
    writeLabelled(process.stderr, 'error', stack ? `${text}\n${stack}` : text);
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
  // JSON leaves these control characters as they are, and terminals obey some.
  return `${json.replace(/[\x7f-\x9f]/g, unicodeEscape)}\n`;
}

function isLive(stream: NodeJS.WriteStream): boolean {
  return stream.isTTY === true && process.env.TERM !== 'dumb';
}
