import { cyan, red, yellow } from 'yoctocolors';
import type { Finding } from '../diagnostics/finding.js';
import { jsonDocument, oneLine, type Printer, printable } from '../diagnostics/printer.js';
import { hideBar } from './progress.js';

export const EXIT = {
  done: 0,
  /** It ran, and something differed, failed or was found. */
  failed: 1,
  couldNotRun: 2,
} as const;

const COLORS = { error: red, warning: yellow, note: cyan };

/** A reader that leaves early, as `head` does, is no error. A full disk behind standard output is one. */
export function watchStreams(): void {
  process.stderr.on('error', () => {});
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code === 'EPIPE' || process.exitCode === EXIT.couldNotRun) return;
    new Terminal().error(`Cannot write to standard output: ${error.message}.`);
    process.exitCode = EXIT.couldNotRun;
  });
}

/** Data goes to standard output, and all else to standard error. */
export class Terminal implements Printer {
  constructor(private readonly options: { quiet?: boolean; strict?: boolean; json?: boolean; out?: string } = {}) {}

  /** A line of data, which `--quiet` does not hold back. */
  data(text: string): void {
    write(process.stdout, `${printable(text)}\n`);
  }

  /** A line of what the run found, on standard output unless that is taken. */
  result(text: string): void {
    const { json, out } = this.options;
    write(json || out === '-' ? process.stderr : process.stdout, `${printable(oneLine(text))}\n`);
  }

  /** A command of our own to GitHub Actions, which reads both streams. It is given without its leading `::`. */
  command(text: string, stream: 'stdout' | 'stderr'): void {
    write(process[stream], `::${printable(oneLine(text))}\n`);
  }

  json(fields: object): void {
    write(process.stdout, jsonDocument(fields));
  }

  /** Progress or a summary. */
  info(text: string): void {
    if (!this.options.quiet) write(process.stderr, `${printable(oneLine(text))}\n`);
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
  write(stream, `${stream.isTTY ? COLORS[label](`${label}:`) : `${label}:`} ${printable(text)}\n`);
}

function write(stream: NodeJS.WriteStream, text: string): void {
  hideBar();
  stream.write(text);
}
