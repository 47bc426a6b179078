import { ENGINES, type Engine } from '../model/engines.js';
import { usageError } from '../problems/error.js';
import { didYouMean } from '../problems/near-names.js';
import { KINDS } from './subject.js';

export interface AssetOptions {
  /** Sources to lay beneath this one, such as the base game. An earlier one wins. */
  game?: string[];
  /** A palette file to use instead of the layers' own. */
  palette?: string;
  /** Whose fill and texture rules apply. By default it is detected from the source. */
  engine?: Engine;
}

// Callers in plain JavaScript have no types to stop them, so each check below tells them what a compiler would.

export function checkAssetOptions(options: AssetOptions): void {
  if (typeof options !== 'object' || options === null) throw usageError('The options must be an object.');
  for (const key of Object.keys(options)) checkChoice(key, 'option', ['game', 'palette', 'engine']);
  const { game = [], palette, engine } = options;
  if (!Array.isArray(game)) throw usageError("The option game must be a list of paths, as in { game: ['totala'] }.");
  for (const path of game) checkText(path, 'Each path of game');
  if (palette !== undefined) checkText(palette, 'The path of the palette');
  if (engine !== undefined) checkChoice(engine, 'engine', ENGINES);
}

export function checkKind(kind: unknown): void {
  if (kind !== undefined) checkChoice(kind, 'kind', KINDS);
}

export function checkText(value: unknown, what: string): void {
  if (typeof value !== 'string' || value === '') throw usageError(`${what} must be a string that is not empty.`);
}

function checkChoice(value: unknown, what: string, choices: readonly string[]): void {
  if (choices.some((choice) => choice === value)) return;
  const near = didYouMean(String(value), choices);
  throw usageError(`There is no ${what} "${String(value)}". The choices are ${choices.join(', ')}.${near}`);
}
