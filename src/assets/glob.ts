import { createRequire } from 'node:module';
import type picomatch from 'picomatch';
import { usageError } from '../problems/error.js';
import { nameKey } from './files/names.js';

const LONGEST_GLOB = 1024;

/** picomatch is loaded here, since most runs have no glob. A name is no path, so `*` also matches a slash. */
export function matcherOf(glob: string): (name: string) => boolean {
  if (glob.length > LONGEST_GLOB) throw usageError(`A glob may have at most ${LONGEST_GLOB} characters.`);
  const compile: typeof picomatch = createRequire(import.meta.url)('picomatch');
  const matches = compile(nameKey(glob), { bash: true, dot: true, windows: false });
  return (name) => matches(name) || (glob.toLowerCase().endsWith('.3do') && matches(`${name}.3do`));
}
