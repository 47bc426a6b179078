import { shellCommand } from '../shell-command.js';

/** What only tells of a run, and so has no bearing on what is accepted. */
const TELLING_SWITCHES = ['--json', '--strict', '--no-update'];
const TELLING_OPTIONS = ['--report', '--junit'];

/** The command line that was typed, as it must be typed to accept its failures. */
export function acceptCommand(argv: string[], system: Pick<NodeJS.Process, 'env' | 'platform'>): string {
  const end = argv.includes('--') ? argv.indexOf('--') : argv.length;
  const kept = argv
    .slice(0, end)
    .filter((word, at) => !TELLING_SWITCHES.includes(word) && !TELLING_OPTIONS.includes(argv[at - 1]))
    .filter((word) => !TELLING_OPTIONS.includes(word.split('=')[0]));
  const words = [...kept, ...(kept.includes('--update') ? [] : ['--update']), ...argv.slice(end)];
  return shellCommand(words, system);
}
