import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { SubjectName } from '../assets/select.js';
import { usageError } from '../diagnostics/error.js';
import { counted, someOf } from '../diagnostics/words.js';
import type { OpenSource } from '../host/jobs.js';
import { isFile } from '../host/places.js';
import { openStore, readySource } from '../host/store.js';
import type { Invocation } from './command.js';
import { onlyLook } from './looks.js';

export const SOURCE_HELP = 'a game or mod folder, an archive, a folder of models, or one .3do or .glb';
export const NAMES_HELP = 'names or globs, in any letter case (default: all)';

/** Splits the arguments. When the config file names a source, a first one that is no existing path is a name. */
export function sourceAndNames({ args, config, options }: Invocation): { path: string; names: string[] } {
  const { source } = config.options;
  const [first = ''] = args;
  // A scene's or map's own file may stand for both.
  if (/\.json$/i.test(first) && isFile(first))
    return { path: source ?? gameAround(first, 'scenes') ?? options.game?.[0] ?? dirname(first), names: args };
  if (/\.(tnt|ota)$/i.test(first) && isFile(first) && args.length === 1)
    return { path: gameAround(first, 'maps') ?? dirname(first), names: [basename(first)] };
  if (source !== undefined && !(args.length > 0 && existsSync(args[0]))) return { path: source, names: args };
  if (args.length === 0)
    throw usageError(`No source was given. Name ${SOURCE_HELP}, or set "source" in ta-raster.json.`);
  return { path: args[0], names: args.slice(1) };
}

function gameAround(file: string, home: string): string | undefined {
  return basename(dirname(resolve(file))).toLowerCase() === home ? join(file, '..', '..') : undefined;
}

/** The names for a command that takes many: those that were typed, or else the config file's. */
export function namesToTake(invocation: Invocation): string[] {
  const { names } = sourceAndNames(invocation);
  return names.length > 0 ? names : (invocation.config.options.names ?? []);
}

/** Opens the source with its layers for the time of `work`. */
export async function withSource<T>(invocation: Invocation, work: (source: OpenSource) => T | Promise<T>): Promise<T> {
  const { path } = sourceAndNames(invocation);
  const { game, palette, engine } = invocation.options;
  const options = { game, palette, engine };
  const ready = await readySource(path);
  const store = openStore(ready, options);
  store.files.areFixed = true;
  try {
    return await work({ path, ready, options, store });
  } finally {
    store.close();
  }
}

/** The subject for a command that takes one: the one named, or else the source's only one. */
export function onlySubject(invocation: Invocation, { path, store }: OpenSource): SubjectName {
  const { names } = sourceAndNames(invocation);
  if (names.length > 1) {
    const problem =
      names[0] === invocation.args[0]
        ? `There is no file or folder ${names[0]}, and only one name can follow the source. Check the path.`
        : 'Only one name can follow the source.';
    throw usageError(
      `${problem} For several names use "ta-raster batch", or "render --view showcase" to stand them side by side.`,
    );
  }
  const { allLayers } = invocation.options;
  const { subjects, kind: chosen } = store.select(names, { kind: onlyLook(invocation).kind, allLayers });
  if (subjects.length === 1) return subjects[0];
  const found = `${counted(subjects.length, chosen)} (${someOf(subjects.map(({ name }) => name))})`;
  const problem = names.length > 0 ? `"${names[0]}" matches ${found}` : `${path} has ${found}`;
  throw usageError(`${problem}. Name one, or draw them all with "ta-raster batch".`);
}
