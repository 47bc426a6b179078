import { CommanderError, Option, Command as Parser } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { usageError } from '../diagnostics/error.js';
import { spellOptions } from '../diagnostics/option-names.js';
import { printable } from '../diagnostics/printer.js';
import { faultIn } from '../formats/fault.js';
import { failureOf } from '../host/jobs.js';
import { isKept } from '../host/save.js';
import { flag } from '../look/option-types.js';
import { isOptionName, optionFromText, readOptions } from '../look/options.js';
import { printFileChanges } from '../tools/file-changes.js';
import type { Command, FlagSpec, Invocation } from './command.js';
import { NO_CONFIG } from './config.js';
import { loadConfig } from './config-file.js';
import { asFlag } from './flag-names.js';
import { Interrupted } from './interrupt.js';
import { KEYS, type Key, type KeyInfo, type Options, pick } from './keys.js';
import { showingProgress } from './progress.js';
import { EXIT, Terminal, watchStreams } from './terminal.js';

export type CommandLoaders = Record<string, () => Promise<{ command: Command }>>;

const GENERAL = 'General:';
const CLOSING_HELP = `
Start with "ta-raster demo". Each command's --help has its options and examples.

Exit status: 0 done; 1 something differed, failed or was found; 2 could not run.`;

/** Runs this process's command line. Only a command that has finished can leave status 0. */
export async function runProcess(loaders: CommandLoaders): Promise<void> {
  // Node leaves with 0 when nothing is left to wait for, even if a promise has never settled.
  const onEarlyExit = (): void => {
    new Terminal().error('The run ended before it was finished, so its output is incomplete.');
    process.exitCode = EXIT.couldNotRun;
  };
  watchStreams();
  process.on('exit', onEarlyExit);
  process.on('uncaughtException', (error) => process.exit(statusAfter(error)));
  const status = await runProgram(loaders, process.argv.slice(2));
  process.off('exit', onEarlyExit);
  // Not process.exit, which would cut short what a pipe has yet to take.
  process.exitCode ||= status;
}

/** Gives the status, and leaves the process as it is. */
export async function runProgram(loaders: CommandLoaders, argv: string[]): Promise<number> {
  let status: number = EXIT.done;
  const restoreSpelling = spellOptions(asFlag);
  try {
    const program = newProgram();
    const names = Object.hasOwn(loaders, argv[0]) ? [argv[0]] : Object.keys(loaders);
    for (const name of names) {
      const { command } = await loaders[name]();
      const parser = program.command(name);
      const invocation = describe(parser, command);
      parser.action(async () => {
        status = await runCommand(command, invocation());
      });
    }
    await program.parseAsync(argv, { from: 'user' });
    return status;
  } catch (error) {
    return statusAfter(error);
  } finally {
    restoreSpelling();
  }
}

async function runCommand(command: Command, invocation: Invocation): Promise<number> {
  const { changes, dryRun = false } = invocation.saving;
  const run = async (): Promise<number> => command.run(invocation);
  const status = await (invocation.options.quiet || command.isEndless ? run() : showingProgress(run));
  printFileChanges(invocation.terminal, changes, dryRun);
  return changes.some(isKept) ? Math.max(status, EXIT.failed) : status;
}

function newProgram(): Parser {
  const { description, version } = manifest;
  return new Parser('ta-raster')
    .description(`${description}.`)
    .usage('<command> <source> [name...] [options]')
    .version(version, '-V, --version', 'print the version')
    .helpOption('-h, --help', 'print this help')
    .helpCommand('help [command]', "print a command's options and examples")
    .configureHelp({ subcommandTerm: (parser) => parser.name() })
    .addHelpText('after', CLOSING_HELP)
    .configureOutput({
      writeOut: (text) => process.stdout.write(printable(text)),
      writeErr: (text) => process.stderr.write(printable(text)),
    })
    .exitOverride();
}

/** Sets a command's parser up. The function that it returns tells, after parsing, what was asked for. */
function describe(parser: Parser, command: Command): () => Invocation {
  const name = parser.name();
  const typed: Record<string, unknown> = {};
  parser
    .summary(command.summary)
    .description(`${command.summary[0].toUpperCase()}${command.summary.slice(1)}.`)
    .usage([command.usage ?? Object.keys(command.arguments), '[options]'].flat().join(' '))
    .showHelpAfterError(`Run "ta-raster ${name} --help" for its options and examples.`)
    .addHelpText('after', ['\nExamples:', ...command.examples.map((line) => `  ta-raster ${line}`)].join('\n'));
  for (const [argument, help] of Object.entries(command.arguments)) parser.argument(argument, help);

  const { General = [], ...own } = command.flags;
  const groups: Command['flags'] = { ...own, General: [...General.filter((spec) => spec !== 'quiet'), 'quiet'] };
  for (const [heading, specs] of Object.entries(groups))
    for (const spec of specs) addFlag(parser, spec, `${heading}:`, typed);
  parser.optionsGroup(GENERAL).helpOption('-h, --help', 'print this help');
  if (!command.ignoresConfig) {
    parser.option('--config <file>', 'the config file (default: ./ta-raster.json, if any)');
    parser.option('--no-config', 'read no config file');
  }
  return () => invocationOf(parser, command, Object.values(groups).flat(), typed);
}

function invocationOf(parser: Parser, command: Command, specs: FlagSpec[], flags: Options): Invocation {
  const warnings: string[] = [];
  const config = command.ignoresConfig
    ? NO_CONFIG
    : loadConfig(parser.getOptionValue('config'), (text) => warnings.push(text));
  // A config file that could accept changes would make CI approve everything.
  const keys = specs.map(keyOf).filter((key) => key !== 'out' && key !== 'update');
  const options = { ...pick(config.options, keys), ...flags };
  const terminal = new Terminal(options);
  for (const text of warnings) terminal.warn(text);
  return {
    args: parser.args,
    flags,
    options,
    config,
    terminal,
    saving: { force: flags.force, dryRun: flags.dryRun, changes: [] },
  };
}

function statusAfter(error: unknown): number {
  // The parser has already printed its message, the help or the version.
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.couldNotRun;
  if (error instanceof Interrupted) {
    new Terminal().info(error.message);
    return error.status;
  }
  const { message, stack } = failureOf(error);
  new Terminal().error(message, stack);
  return EXIT.couldNotRun;
}

const keyOf = (spec: FlagSpec): Key => (typeof spec === 'string' ? spec : spec[0]);

/** Teaches the parser a flag. Its value goes into `typed` only if it is typed, so no default can hide the config's. */
function addFlag(parser: Parser, spec: FlagSpec, heading: string, typed: Record<string, unknown>): void {
  const key = keyOf(spec);
  const { flags, help }: Omit<KeyInfo, 'type'> =
    typeof spec === 'string' ? KEYS[key] : { flags: [spec[1]], help: spec[2] };
  const options = flags.map((each) => new Option(each, helpFor(each, flags, help)).helpGroup(heading));
  // Every switch has its opposite, so that the command line can undo what the config file sets.
  if (KEYS[key].type === flag && options.length === 1) options.push(opposite(options[0]).hideHelp());
  for (const option of options) {
    parser.addOption(option).on(`option:${option.name()}`, (word: string) => {
      typed[key] = option.required ? readWord(key, option, word, typed[key]) : readSwitch(option, typed[key]);
    });
  }
}

/** A switch's help tells what it is when on, which its negative form must not claim. */
function helpFor(shown: string, all: readonly string[], help: string): string {
  if (!shown.startsWith('--no-')) return help;
  return all.length > 1 ? `the opposite of ${all[0]}` : `turn off ${help}`;
}

function opposite(option: Option): Option {
  return new Option(option.negate ? `--${option.name().slice('no-'.length)}` : `--no-${option.name()}`);
}

function readSwitch(option: Option, earlier: unknown): boolean {
  if (earlier === option.negate) throw usageError(`${option.long} contradicts ${opposite(option).long}. Drop one.`);
  return !option.negate;
}

function readWord(key: Key, option: Option, word: string, earlier: unknown): unknown {
  if (word.startsWith('--')) throw usageError(`${option.flags} needs a value, but ${word} follows it.`);
  if (isOptionName(key)) {
    const value = optionFromText(key, word);
    readOptions({ [key]: value });
    return Array.isArray(value) ? [earlier ?? [], value].flat() : value;
  }
  const { type }: KeyInfo = KEYS[key];
  const value = type.read(word) ?? type.read(Number(word.trim() || Number.NaN));
  if (value === undefined) throw usageError(faultIn(type, word, option.long as string).problem);
  return Array.isArray(value) ? [earlier ?? [], value].flat() : value;
}
