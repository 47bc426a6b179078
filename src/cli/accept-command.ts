/** What only tells of a run, and so has no bearing on what is accepted. */
const TELLING_SWITCHES = ['--json', '--strict', '--no-update'];
const TELLING_OPTIONS = ['--report', '--junit'];

/** The command line that was typed, as it must be typed to accept its failures. */
export function acceptCommand(argv: string[], { env, platform }: Pick<NodeJS.Process, 'env' | 'platform'>): string {
  const end = argv.includes('--') ? argv.indexOf('--') : argv.length;
  const kept = argv
    .slice(0, end)
    .filter((word, at) => !TELLING_SWITCHES.includes(word) && !TELLING_OPTIONS.includes(argv[at - 1]))
    .filter((word) => !TELLING_OPTIONS.includes(word.split('=')[0]));
  const words = [...kept, ...(kept.includes('--update') ? [] : ['--update']), ...argv.slice(end)];
  // Under npx or an npm script, our program is on the path for this run only.
  const program = env.npm_command ? 'npx ta-raster' : 'ta-raster';
  return [program, ...words.map(platform === 'win32' ? quotedForWindows : quotedForPosix)].join(' ');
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
