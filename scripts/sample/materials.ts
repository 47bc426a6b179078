import type { Ink } from './palette.js';
import * as patterns from './patterns.js';

export interface Material {
  /** Starts the names of its textures. */
  name: string;
  /** The colour of a level face, and of any face that cannot take a texture. */
  ink: Ink;
  pattern?: patterns.Pattern;
  /** Takes the owner's colour in place of `ink`. */
  team?: boolean;
  /** Equally bright on every side. */
  glows?: boolean;
  frames?: number;
}

export const STEEL: Material = { name: 'steel', ink: ['steel', 12], pattern: patterns.panels };
export const DULL_STEEL: Material = { name: 'dullsteel', ink: ['steel', 9], pattern: patterns.panels };
export const STEEL_TRIM: Material = { name: 'steeltrim', ink: ['steel', 12] };
export const SAND: Material = { name: 'sand', ink: ['sand', 11], pattern: patterns.panels };
export const SAND_TRIM: Material = { name: 'sandtrim', ink: ['sand', 11] };
export const IRON: Material = { name: 'iron', ink: ['steel', 6], pattern: patterns.panels };
export const IRON_TRIM: Material = { name: 'irontrim', ink: ['steel', 6] };
export const CHROME: Material = { name: 'chrome', ink: ['gray', 11] };
export const SOOT: Material = { name: 'soot', ink: ['gray', 2] };
export const RIBBED: Material = { name: 'ribs', ink: ['gray', 8], pattern: patterns.ribs };
export const VENT: Material = { name: 'vent', ink: ['gray', 8], pattern: patterns.louvres };
export const TREAD: Material = { name: 'tread', ink: ['stone', 5], pattern: patterns.trackLinks };
export const WHEELS: Material = { name: 'wheels', ink: ['stone', 5], pattern: patterns.roadWheels };
export const HAZARD: Material = { name: 'hazard', ink: ['amber', 15], pattern: patterns.hazardStripes };
export const YELLOW: Material = { name: 'yellow', ink: ['amber', 13], pattern: patterns.panels };
export const GLASS: Material = { name: 'glass', ink: ['cyan', 9], pattern: patterns.reflection, glows: true };
export const GOLD_GLASS: Material = { ...GLASS, name: 'goldglass', ink: ['flame', 10] };
export const SKYLIGHTS: Material = { ...GOLD_GLASS, name: 'skylights', pattern: patterns.panes };
export const WINDOWS: Material = { name: 'windows', ink: ['steel', 6], pattern: patterns.windows };
export const CONCRETE: Material = { name: 'concrete', ink: ['stone', 9], pattern: patterns.slabs };
export const CELLS: Material = { name: 'cells', ink: ['blue', 4], pattern: patterns.solarCells };
export const ROCKETS: Material = { name: 'rockets', ink: ['steel', 7], pattern: patterns.rocketTubes };
export const PAD: Material = { name: 'pad', ink: ['gray', 5], pattern: patterns.landingMarks };
export const SCORCHED: Material = { name: 'scorched', ink: ['stone', 9], pattern: patterns.burns };
export const ROCK: Material = { name: 'rock', ink: ['stone', 10], pattern: patterns.mottle };
export const CRYSTAL: Material = { name: 'crystal', ink: ['purple', 11], pattern: patterns.facet };
export const OLIVE: Material = { name: 'olive', ink: ['olive', 11], pattern: patterns.grain };
export const RUST: Material = { name: 'rust', ink: ['rust', 8] };
export const RED: Material = { name: 'red', ink: ['red', 10] };

export const TEAM: Material = { name: 'team', ink: ['steel', 6], pattern: patterns.panel, team: true };
export const TEAM_TRIM: Material = { ...TEAM, name: 'teamtrim', pattern: patterns.grain };
export const EMBLEM: Material = { ...TEAM, name: 'emblem', pattern: patterns.chevron };

export const PLASMA: Material = { name: 'plasma', ink: ['cyan', 12], pattern: patterns.glow, glows: true };
export const EMBER: Material = { ...PLASMA, name: 'ember', ink: ['flame', 11] };
export const FLASH: Material = { name: 'flash', ink: ['flame', 14], glows: true };
export const FIRE: Material = { name: 'fire', ink: ['flame', 12], pattern: patterns.flicker, glows: true, frames: 4 };
export const LAMPS: Material = { ...FIRE, name: 'lamps', ink: ['green', 12], pattern: patterns.chasingLamps };
export const NANO: Material = { ...PLASMA, name: 'nano', ink: ['green', 12] };
