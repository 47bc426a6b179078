import { existsSync } from 'node:fs';
import { basename, delimiter, join, relative } from 'node:path';
import type { SubjectName } from '../assets/select.js';
import type { AssetStore } from '../assets/store.js';
import { isSamePlace, isWithin, realPath } from '../host/places.js';
import type { Look } from '../look/look.js';
import { flag } from '../look/option-types.js';
import { LOOK_OPTIONS, type OptionName } from '../look/options.js';
import { keysIn } from '../tools/batch/subjects.js';
import { NEUTRAL } from '../web/explorer/protocol.js';
import type { Invocation } from './command.js';
import { DEFAULT_FILE } from './config.js';
import { onlyLook } from './looks.js';
import { sourceAndNames } from './source.js';

type System = Pick<NodeJS.Process, 'env' | 'platform' | 'argv'>;

/** The `render` command that writes one picture of the invocation's source, when run in the same folder. */
export function renderCommand(
  invocation: Invocation,
  store: AssetStore,
  picture: SubjectName & { look: Look; file: string },
): string {
  const { name, kind, look, file } = picture;
  const { config, options } = invocation;
  // `render` reads the config file too, so what that sets and the picture lacks has to be undone.
  const named = onlyLook({ flags: { format: 'png' }, options: config.options, config });
  const keysOf = keysIn(store, { name, kind });
  const { dither, ...undithered } = named.lookFor(name, keysOf);
  const configured = dither && file.endsWith('.pcx') ? { ...undithered, dither } : undithered;
  const values: Record<string, unknown> = {};
  for (const key of Object.keys(configured)) values[key] = NEUTRAL[key as keyof Look];
  for (const [key, value] of Object.entries(look)) values[key] = value ?? values[key];
  const cannotBeUndone =
    named.drawFor(name, keysOf) !== undefined || Object.keys(configured).some((key) => values[key] === undefined);

  const { game = [], palette, engine } = options;
  const flags = [
    ...game.flatMap((path) => flagWords('game', path)),
    ...Object.entries({ palette, engine, kind, ...values }).flatMap(([key, value]) => flagWords(key, value)),
    ...(cannotBeUndone ? ['--no-config'] : flagWords('config', config.file === DEFAULT_FILE ? undefined : config.file)),
    ...(file.startsWith('-') ? flagWords('out', file) : ['-o', file]),
  ];
  const subject = [sourceAndNames(invocation).path, name];
  const words = subject.some((word) => word.startsWith('-')) ? [...flags, '--', ...subject] : [...subject, ...flags];
  return shellCommand(['render', ...words], process);
}

function flagWords(key: string, value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap((each) => flagWords(key, each));
  // A pose that is written out in the config file has no flag, and `render` finds it there.
  if (value === undefined || typeof value === 'object') return [];
  const text = String(value);
  if (LOOK_OPTIONS[key as OptionName]?.type === flag) return [text === 'true' ? `--${key}` : `--no-${key}`];
  return [`--${key}`, text];
}

/** What only reports on a run, and so has no bearing on what is accepted. */
const REPORTING_SWITCHES = ['--json', '--strict', '--no-update'];
const REPORTING_OPTIONS = ['--report', '--junit'];

/** The command line that was typed, as it must be typed to accept its failures. */
export function acceptCommand(argv: string[], system: System): string {
  const end = argv.includes('--') ? argv.indexOf('--') : argv.length;
  const kept = argv
    .slice(0, end)
    .filter((word, at) => !REPORTING_SWITCHES.includes(word) && !REPORTING_OPTIONS.includes(argv[at - 1]))
    .filter((word) => !REPORTING_OPTIONS.includes(word.split('=')[0]));
  const words = [...kept, ...(kept.includes('--update') ? [] : ['--update']), ...argv.slice(end)];
  return shellCommand(words, system);
}

/** A command line of ours, as it must be typed into this system's shell. */
export function shellCommand(words: string[], system: System): string {
  const quoted = (all: string[]): string =>
    all.map(system.platform === 'win32' ? quotedForWindows : quotedForPosix).join(' ');
  return `${system.env.TA_RASTER_COMMAND || quoted(programWords(system))} ${quoted(words)}`;
}

/** The shortest way to start this very program from the working folder. */
function programWords({ env, argv: [node, script] }: System): string[] {
  const folders = (env.PATH ?? '').split(delimiter);
  const onPath = (name: string): string | undefined => folders.find((folder) => existsSync(join(folder, name)));
  const folder = onPath('ta-raster');
  if (folder !== undefined && isSamePlace(join(folder, 'ta-raster'), script)) {
    // npx and npm scripts put a folder on the path for their own run only. npx finds it again if it is the project's.
    if (!env.npm_command || basename(folder) !== '.bin') return ['ta-raster'];
    if (isWithin('.', join(folder, '..', '..'))) return ['npx', 'ta-raster'];
  }
  const path = isWithin(script, '.') ? relative(realPath('.'), realPath(script)) : realPath(script);
  return [onPath(basename(node)) === undefined ? node : basename(node, '.exe'), path];
}

function quotedForPosix(word: string): string {
  return /^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** Double quotes suit both cmd and PowerShell. Backslashes count double only before a quote. */
function quotedForWindows(word: string): string {
  return /^[\w+=:./\\-]+$/.test(word)
    ? word
    : `"${word.replace(/(\\*)("|$)/g, (_, slashes, quote) => `${slashes}${slashes}${quote && '\\"'}`)}"`;
}
