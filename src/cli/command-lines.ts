import { existsSync } from 'node:fs';
import { basename, delimiter, join, relative } from 'node:path';
import type { SubjectName } from '../assets/select.js';
import type { AssetStore } from '../assets/store.js';
import { isSamePlace, isWithin, realPath } from '../host/places.js';
import type { Look } from '../look/look.js';
import { quoted } from '../web/explorer/commands.js';
import type { Invocation } from './command.js';
import { renderWordsFor } from './explorer.js';
import { sourceAndNames } from './source.js';

type System = Pick<NodeJS.Process, 'env' | 'platform' | 'argv'>;

/** The `render` command that writes one picture of the invocation's source, when run in the same folder. */
export function renderCommand(
  invocation: Invocation,
  store: AssetStore,
  picture: SubjectName & { look: Look; file: string },
): string {
  return shellOf(process)(renderWordsFor(invocation, store, sourceAndNames(invocation).path, picture));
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
  return shellOf(system)(words);
}

/** Makes command lines of ours, as they must be typed into this system's shell. */
export function shellOf(system: System): (words: string[]) => string {
  const isWindows = system.platform === 'win32';
  const program = system.env.TA_RASTER_COMMAND || quoted(programWords(system), isWindows);
  return (words) => `${program} ${quoted(words, isWindows)}`;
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
