import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { KINDS } from '../../assets/kinds.js';
import type { AssetStore } from '../../assets/store.js';
import { attempt, TaRasterError } from '../../diagnostics/error.js';
import { applyRules } from '../../diagnostics/finding.js';
import { printWarnings } from '../../diagnostics/printer.js';
import { openStore, readySource } from '../../host/store.js';
import { filesOfLook } from '../../look/options.js';
import { checkFilesOf } from '../../tools/batch/plan.js';
import { checkLook } from '../../views/render.js';
import { type Explorer, LiveSource } from '../../web/explorer/explorer.js';
import { checkExplorable } from '../../web/explorer/query.js';
import { ExplorerServer } from '../../web/explorer/server.js';
import { Watcher } from '../../web/explorer/watcher.js';
import type { Command, Invocation } from '../command.js';
import { shellOf } from '../command-lines.js';
import { explorerOf, startingLook } from '../explorer.js';
import { Interrupted, interruptible } from '../interrupt.js';
import { LOOK_FLAGS, SINGLE_LOOK_FLAGS } from '../keys.js';
import { SOURCE_HELP, sourceAndNames } from '../source.js';
import { EXIT, type Terminal } from '../terminal.js';

/** The year of the game. */
const DEFAULT_PORT = 1997;

export const command: Command = {
  summary: 'explore a source in the browser, live as its files change',
  usage: '<source> [scene.json]',
  arguments: { '[source]': SOURCE_HELP, '[scene]': 'a scene file to open' },
  flags: {
    Server: [['port', '--port <n>', `the port on 127.0.0.1; 0 picks a free one (default ${DEFAULT_PORT})`]],
    Source: [
      'game',
      'palette',
      'engine',
      ['kind', '--kind <kind>', `start with the list of this kind: ${KINDS.join(', ')}`],
      ['allLayers', '--all-layers', 'list the subjects of the --game layers too'],
    ],
    'Starting view': [...SINGLE_LOOK_FLAGS, ...LOOK_FLAGS.Thumbnails, ...LOOK_FLAGS['Maps and scenes']],
  },
  examples: [
    'serve totala',
    'serve mymod --game totala --heading 135 --shadow',
    'serve mymod.ufo --port 0',
    'serve totala battle.json',
  ],
  isEndless: true,
  run,
};

async function run(invocation: Invocation): Promise<number> {
  const { options, config, terminal } = invocation;
  const explorer = await explorerFor(invocation);
  const { source } = explorer;
  try {
    const general = startingLook(invocation, '', () => undefined);
    checkExplorable(general);
    if (KINDS.every((kind) => attempt(() => checkLook(kind, general)) instanceof TaRasterError))
      checkLook('unit', general);
    checkFilesOf(source.store, general);
    const named = [general, ...config.overrides.map(({ look }) => look)].flatMap(filesOfLook);
    // A scene's poses may lie beside it.
    const besideScene = explorer.given?.path ? [dirname(explorer.given.path)] : [];
    printWarnings(terminal, applyRules(source.store.warnings, config.rules));
    const watched = [...pathsToWatch(source.store), ...[...named, ...besideScene].map((file) => resolve(file))];
    await interruptible((stop) => serve(explorer, { port: options.port ?? DEFAULT_PORT, watched, terminal, stop }));
  } catch (error) {
    // Ctrl-C is how this command is meant to end.
    if (!(error instanceof Interrupted)) throw error;
  } finally {
    source.forget();
  }
  return EXIT.done;
}

/** Textures may yet appear beside a lone model, so its whole folder counts. */
function pathsToWatch({ layers, diskPaths }: AssetStore): string[] {
  const lone = layers.filter(({ form, name }) => form === 'models' && /\.3do$/i.test(name));
  return [...diskPaths, ...lone.map((layer) => dirname(layer.diskPaths[0]))];
}

async function explorerFor(invocation: Invocation): Promise<Explorer> {
  const { path, names } = sourceAndNames(invocation);
  if (names.length > 1 || (names.length === 1 && !/\.(json|tnt|ota)$/i.test(names[0])))
    throw new TaRasterError(
      'not-found',
      `There is no file or folder ${names[0]}, and serve takes no name. Check the path.`,
    );
  const { game, palette, engine } = invocation.options;
  const source = new LiveSource(path, async () => {
    const ready = await readySource(path);
    return () => openStore(ready, { game, palette, engine });
  });
  await source.prepare();
  const [typed] = names;
  const given = typed ? source.store.one(typed, /\.json$/i.test(typed) ? 'scene' : 'map') : undefined;
  if (given?.path && !existsSync(given.path))
    throw new TaRasterError('not-found', `There is no scene file ${given.path}. Check the path.`);
  return explorerOf(invocation, { source, path, given, shell: shellOf(process) });
}

interface Serving {
  port: number;
  watched: string[];
  terminal: Terminal;
  stop: AbortSignal;
}

async function serve(explorer: Explorer, { port, watched, terminal, stop }: Serving): Promise<void> {
  const stopped = once(stop, 'abort');
  // Ctrl-C ends the work of a request by throwing, which is no bug.
  const server = new ExplorerServer(explorer, (message, stack) => stop.aborted || terminal.error(message, stack));
  const watcher = new Watcher(watched, { onChange: () => server.reload(), onTrouble: (text) => terminal.warn(text) });
  try {
    const address = await server.listen(port);
    await watcher.start();
    // What changed before the watch began must not stay unseen.
    server.reload();
    terminal.data(address);
    terminal.info(`Exploring ${explorer.source.path}. Open that address in a browser; Ctrl-C stops.`);
    await stopped;
  } finally {
    server.close();
    await watcher.close();
  }
}
