import type { Saving } from '../host/save.js';
import type { Config } from './config.js';
import type { Key, Options } from './keys.js';
import type { Terminal } from './terminal.js';

/** As the value of `-o`. */
export const STANDARD_OUTPUT = '-';

/** A flag by its key, alone or with what this command says of it: `['out', '-o, --out <file>', 'the picture']`. */
export type FlagSpec = Key | readonly [key: Key, flags: string, help: string];

/** What each file in commands/ exports as `command`. */
export interface Command {
  /** One line, for the list of commands. */
  summary: string;
  /** The arguments as the help shows them, where that differs from how they are parsed. */
  usage?: string;
  /** As in `{ '[source]': 'help' }`. A source is optional to the parser, since the config file may name it. */
  arguments: Record<string, string>;
  /** By heading. Every command also gets `--quiet`, and `--config` unless it `ignoresConfig`. */
  flags: Record<string, readonly FlagSpec[]>;
  /** Each without the leading `ta-raster`. */
  examples: string[];
  ignoresConfig?: boolean;
  /** It runs until it is stopped, so there is no progress to show. */
  isEndless?: boolean;
  /** Gives the exit status. A `TaRasterError` that it throws is printed, and means that it could not run. */
  run(invocation: Invocation): number | Promise<number>;
}

export interface Invocation {
  args: string[];
  /** Only what was typed. */
  flags: Options;
  /** What was typed, over the config file's values for this command's flags. The file's `out` is left to `batch`. */
  options: Options;
  config: Config;
  terminal: Terminal;
  /** What it does to files is told when the command ends, and a kept file fails the run. */
  saving: Saving;
}
