import { crc32 } from 'node:zlib';
import { TaRasterError } from '../../src/diagnostics/error.js';
import { checkMessage } from './draw.js';
import { checkKnownSubject } from './leaks.js';
import { mutate, seededRandom } from './mutate.js';
import { type Seed, TARGETS } from './targets.js';

export interface Case {
  seed: Seed;
  bytes: Uint8Array;
}

/** Most cases get their checksums repaired, since little else is reached behind a wrong one. */
export function damage(seed: Seed, edits: readonly number[]): Case {
  const mutated = mutate(seed.bytes, edits, seed.damage ?? 'binary');
  const repaired = seed.repair && edits[0] % 4 !== 0 ? seed.repair(mutated) : mutated;
  return { seed, bytes: new Uint8Array(seed.encipher?.(repaired) ?? repaired) };
}

/** Any case of a run can be made again from its number. */
export function numberedCase(format: string, runSeed: number, number: number): Case {
  const random = seededRandom(crc32(`${format} ${runSeed} ${number}`));
  const edits = Array.from({ length: 1 + random(1 + random(6)) }, () => random(2 ** 32));
  return damage(TARGETS[format][number % TARGETS[format].length], edits);
}

/** Throws what is not an error of ours. The bytes choose the look, so that they alone replay a case. */
export async function runCase({ seed, bytes }: Case, scratch: string): Promise<'results' | 'ownErrors'> {
  let error: TaRasterError | undefined;
  try {
    await seed.use(bytes, seededRandom(crc32(bytes)), scratch);
  } catch (thrown) {
    if (!(thrown instanceof TaRasterError)) throw thrown;
    error = thrown;
  }
  checkKnownSubject();
  if (!error) return 'results';
  checkMessage(error.message);
  return 'ownErrors';
}
