// A refusal for size says which of the look's options to lower.
import { attempt, TaRasterError } from '../diagnostics/error.js';
import { adviceToLower, type Limit } from '../diagnostics/limits.js';
import type { GivenOptions } from './options.js';

/** Each option that makes work larger, with the value at which it adds nothing. */
const LEAST = { zoom: 1, size: 0, samples: 1, altitude: 0, frames: 1, directions: 1, tick: 0, step: 1 };
type SizeOption = keyof typeof LEAST;

const OPTIONS_OF: Record<string, SizeOption[] | undefined> = {
  pictureSide: ['zoom', 'altitude'],
  picturePixels: ['zoom', 'size', 'altitude', 'frames', 'directions'],
  overdraw: ['size', 'samples'],
  drawingBytes: ['size', 'samples', 'altitude'],
  posedVertices: ['frames', 'directions'],
  ticks: ['tick', 'frames', 'step'],
} satisfies Partial<Record<Limit, SizeOption[]>>;

/** Does the work. If a limit refuses it, the error names those of the given options that bear on that limit. */
export function namingOptions<T>(given: GivenOptions, work: () => T): T {
  const result = attempt(work);
  if (!(result instanceof TaRasterError)) return result;
  const { code, message, file, limit = '' } = result;
  const ofSheet: SizeOption[] = limit === 'pictureSide' && given.sheet ? ['size', 'frames', 'directions'] : [];
  const options = [...(OPTIONS_OF[limit] ?? []), ...ofSheet].filter((key) => (given[key] ?? LEAST[key]) !== LEAST[key]);
  if (options.length === 0 || result.options) throw result;
  throw new TaRasterError(code, message + adviceToLower(options), { file, limit, options });
}
