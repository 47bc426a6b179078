// A refusal for size says which of the look's options to lower.

import { TaRasterError } from '../diagnostics/error.js';
import { adviceToLower, type Limit } from '../diagnostics/limits.js';
import type { LookOptions } from './options.js';

/** Each option that makes work larger, with the value at which it adds nothing. */
const LEAST = { zoom: 1, size: 0, samples: 1, altitude: 0, frames: 1, directions: 1, tick: 0, step: 1, sheet: false };
export type CostlyOption = keyof typeof LEAST;

const OPTIONS_OF: Record<string, CostlyOption[] | undefined> = {
  pictureSide: ['zoom', 'altitude'],
  animationPixels: ['zoom', 'size', 'frames', 'directions'],
  picturePixels: ['zoom', 'size', 'altitude', 'frames', 'directions'],
  overdraw: ['size', 'samples'],
  drawingBytes: ['size', 'samples', 'altitude'],
  posedVertices: ['frames', 'directions'],
  ticks: ['tick', 'frames', 'step'],
} satisfies Partial<Record<Limit, CostlyOption[]>>;

export function costlyOptions(options: LookOptions): CostlyOption[] {
  const isCostly = (key: string): key is CostlyOption =>
    key in LEAST && options[key as CostlyOption] !== LEAST[key as CostlyOption];
  return Object.keys(options).filter(isCostly);
}

/** If the error is a limit's, it gains those of the `costly` options that bear on that limit. */
export function withAdvice(error: TaRasterError, costly: readonly CostlyOption[]): TaRasterError {
  const { code, message, file, limit = '' } = error;
  const isSheet = limit === 'pictureSide' && costly.includes('sheet');
  const bearing = (OPTIONS_OF[limit] ?? []).concat(isSheet ? ['size', 'frames', 'directions'] : []);
  const options = bearing.filter((key) => costly.includes(key));
  if (options.length === 0 || error.options) return error;
  return new TaRasterError(code, message + adviceToLower(options), { file, limit, options });
}
