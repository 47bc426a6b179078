// The worker of ta-raster.html. It is to dropped files what commands/serve.ts is to typed arguments.

import { quoted } from '../web/explorer/commands.js';
import { LiveSource } from '../web/explorer/explorer.js';
import { readDefinitions } from '../web/explorer/standalone/file-system.js';
import type { Given } from '../web/explorer/standalone/messages.js';
import { type Arguments, argumentsOf, storeOpener } from '../web/explorer/standalone/open.js';
import { answerPage } from '../web/explorer/standalone/worker.js';
import { type Config, NO_CONFIG, readConfig } from './config.js';
import { explorerOf } from './explorer.js';

const shell = (words: string[]): string => quoted(['ta-raster', ...words], navigator.userAgent.includes('Windows'));

function configIn({ files, config }: Arguments): Config {
  if (config === undefined) return NO_CONFIG;
  return readConfig(files.peek(config).read(), config, (written) => files.beside(config, written));
}

/** The config file's source and game count only where they were dropped with it. */
function withConfig(dropped: Arguments, { options }: Config): Arguments {
  const present = (...paths: (string | undefined)[]): string[] =>
    paths.flatMap((path) => (path !== undefined && dropped.files.has(path) ? path : []));
  const [source = dropped.source] = present(options.source);
  const { game = [], palette = present(options.palette)[0], engine = options.engine } = dropped.options;
  const beneath = new Set([...present(...(options.game ?? [])), ...game].filter((path) => path !== source));
  return { ...dropped, source, options: { game: [...beneath], palette, engine } };
}

/** As `--look` would have it. A look may since have gone from the config file. */
function lookOption({ look }: Given, { looks }: Config): { look?: string[] } {
  return look === undefined ? {} : { look: looks.has(look) ? [look] : [] };
}

answerPage((latest) => {
  const source = new LiveSource('', async () => {
    const dropped = argumentsOf(latest());
    const config = configIn(dropped);
    const settled = withConfig(dropped, config);
    const options = { ...config.options, ...settled.options, ...lookOption(latest(), config) };
    const request = { flags: settled.look, options, config };
    Object.assign(explorer, explorerOf(request, { source, path: settled.source, given: settled.scene, shell }));
    await readDefinitions([...latest().mod, ...latest().game]);
    return storeOpener(settled);
  });
  // Until the files have been read, or for as long as they cannot be.
  const explorer = explorerOf(
    { flags: {}, options: {}, config: NO_CONFIG },
    { source, path: '', given: undefined, shell },
  );
  return explorer;
});
