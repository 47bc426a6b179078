/** A command line of ours, as it must be typed into this system's shell. */
export function shellCommand(words: string[], { env, platform }: Pick<NodeJS.Process, 'env' | 'platform'>): string {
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
