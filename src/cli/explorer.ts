// What options and a config file mean to the explorer, for `serve` and for ta-raster.html alike.

import type { SubjectName } from '../assets/select.js';
import type { AssetStore } from '../assets/store.js';
import type { FullLook, Look } from '../look/look.js';
import { type KeysOf, keysIn } from '../tools/batch/subjects.js';
import { renderWords, valuesOver } from '../web/explorer/commands.js';
import type { Explorer, LiveSource } from '../web/explorer/explorer.js';
import { DEFAULT_FILE } from './config.js';
import { type LookRequest, onlyLook, singleLook } from './looks.js';

interface Explored {
  source: LiveSource;
  /** The source's, as a command would name it. */
  path: string;
  given: SubjectName | undefined;
  /** Makes a command line of what follows the program's name. */
  shell(words: string[]): string;
}

/** The `render` command that writes one picture of the source at `path`, without the program's name. */
export function renderWordsFor(
  { config, options }: LookRequest,
  store: AssetStore,
  path: string,
  picture: SubjectName & { look: FullLook; file: string },
): string[] {
  const { name, kind, look, file } = picture;
  // `render` reads the config file too, so what that sets and the picture lacks has to be undone.
  const named = onlyLook({ flags: { format: 'png' }, options: config.options, config });
  const keysOf = keysIn(store, { name, kind });
  const { dither, ...undithered } = named.lookFor(name, keysOf);
  const configured = dither && file.endsWith('.pcx') ? { ...undithered, dither } : undithered;
  const values = valuesOver(configured, look);
  const cannotBeUndone =
    named.drawFor(name, keysOf) !== undefined || Object.keys(configured).some((key) => values[key] === undefined);
  values.config = cannotBeUndone ? false : config.file === DEFAULT_FILE ? undefined : config.file;
  return renderWords({ source: path, name, kind, options, values, file });
}

export function explorerOf(request: LookRequest, { source, path, given, shell }: Explored): Explorer {
  const { config, options } = request;

  function commandFor({ name, kind }: SubjectName, look: FullLook, file: string): string {
    const typed = (given?.kind === kind && given.name === name && given.path) || name;
    return shell(renderWordsFor(request, source.store, path, { name: typed, kind, look, file }));
  }

  return {
    source,
    given,
    kind: given?.kind ?? options.kind,
    allLayers: options.allLayers,
    rules: config.rules,
    looks: { names: [...config.looks.keys()], chosen: options.look?.length === 1 ? options.look[0] : undefined },
    startingLook: (subject) => startingLook(request, subject.name, keysIn(source.store, subject)),
    configuredLook: (subject) => startingLook({ ...request, flags: {} }, subject.name, keysIn(source.store, subject)),
    commandFor,
  };
}

/** Of an animation in the config file, the page starts with the first frame. */
export function startingLook(request: LookRequest, name: string, keysOf: KeysOf): Look {
  const { frames, step, directions, sheet, dither, ...look } = singleLook(request, name, keysOf);
  const first = typeof look.built === 'string' ? { built: Number(look.built.split('..')[0]) } : {};
  return frames === undefined ? look : { ...(look.action && { tick: 0 }), ...look, ...first };
}
