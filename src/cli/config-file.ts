// The config file on disk. config.ts uses nothing of Node, since ta-raster.html reads a dropped one.

import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { readFile } from '../host/io.js';
import { type Config, DEFAULT_FILE, NO_CONFIG, readConfig } from './config.js';

/** Reads the named file, or else `./ta-raster.json` if there is one. `false` reads none. */
export function loadConfig(named: string | false | undefined, warn?: (text: string) => void): Config {
  if (named === false || (named === undefined && !existsSync(DEFAULT_FILE))) return NO_CONFIG;
  const file = named ?? DEFAULT_FILE;
  const bytes = readFile(file);
  return parseConfig(bytes, file, warn);
}

export function parseConfig(bytes: Uint8Array, file: string, warn?: (text: string) => void): Config {
  // The file travels between systems with its mod, so a backslash separates folders on all of them.
  const locate = (written: string): string =>
    isAbsolute(written) ? written : join(dirname(file), written.replaceAll('\\', '/'));
  return readConfig(bytes, file, locate, warn);
}
