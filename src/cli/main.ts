import { type CommandLoaders, runProcess } from './program.js';

/** In the order of the help. Only the command that runs is loaded. */
const COMMANDS: CommandLoaders = {
  render: () => import('./commands/render.js'),
  batch: () => import('./commands/batch.js'),
  check: () => import('./commands/check.js'),
  diff: () => import('./commands/diff.js'),
  conform: () => import('./commands/conform.js'),
  match: () => import('./commands/match.js'),
  inspect: () => import('./commands/inspect.js'),
  lint: () => import('./commands/lint.js'),
  vendor: () => import('./commands/vendor.js'),
  export: () => import('./commands/export.js'),
  import: () => import('./commands/import.js'),
  serve: () => import('./commands/serve.js'),
  demo: () => import('./commands/demo.js'),
};

void runProcess(COMMANDS);
