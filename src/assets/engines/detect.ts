import type { Engine } from '../../model/engines.js';
import { GameFiles } from '../files/game-files.js';
import type { Layer } from '../files/layer.js';
import { KINGDOMS } from './kingdoms.js';
import type { AssetRules } from './rules.js';
import { SPRING } from './spring.js';
import { TA } from './ta.js';

export const ASSET_RULES: Record<Engine, AssetRules> = { ta: TA, kingdoms: KINGDOMS, spring: SPRING };

/** TA's signs are tried last, since mods for the later engines often carry them too. */
const DETECTION_ORDER: readonly Engine[] = ['spring', 'kingdoms', 'ta'];

/** The engine of the highest layer that shows one. Models alone show none. */
export function detectEngine(layers: readonly Layer[]): Engine {
  for (const layer of layers) {
    const files = new GameFiles([layer], TA);
    const engine = DETECTION_ORDER.find((candidate) => ASSET_RULES[candidate].recognizes(files));
    if (engine) return engine;
  }
  return 'ta';
}
