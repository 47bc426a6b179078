import { EXIT } from './command.js';

const COLORS = { red: 31, yellow: 33, cyan: 36 };

/** A reader that leaves early, as `head` does, is no error. A full disk behind standard output is one. */
export function watchStreams(): void {
  process.stderr.on('error', () => {});
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code === 'EPIPE') return;
    new Terminal().error(`Cannot write to standard output: ${error.message}.`);
    process.exitCode = EXIT.couldNotRun;
  });
}

/** Text from a mod must not be able to drive the terminal. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, '0')}`);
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
    if (!this.options.quiet) this.labelled('note', 'cyan', text);
  }

  /** Under `--strict` a warning fails the run, so `--quiet` then lets it through. */
  warn(text: string): void {
    if (!this.options.quiet || this.options.strict) this.labelled('warning', 'yellow', text);
  }

  error(text: string, stack?: string): void {
    this.labelled('error', 'red', stack ? `${text}\n${stack}` : text);
  }

  private labelled(label: string, color: keyof typeof COLORS, text: string): void {
    const colored = isLive(process.stderr) && !process.env.NO_COLOR;
    process.stderr.write(`${colored ? `\x1b[${COLORS[color]}m${label}:\x1b[39m` : `${label}:`} ${printable(text)}\n`);
  }
}

export function jsonDocument(fields: object): string {
  return `${JSON.stringify({ formatVersion: 1, ...fields }, null, 2)}\n`;
}

function isLive(stream: NodeJS.WriteStream): boolean {
  return stream.isTTY === true && process.env.TERM !== 'dumb';
}
