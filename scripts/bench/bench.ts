import type * as AssetStore from '../../src/index.js';

/** What every part of the benchmark works with. */
export interface Bench {
  /** The bundled library and command line, as users get them. */
  store: typeof AssetStore;
  cli: string;
  /** The game folder whose subjects are drawn. */
  game: string;
  /** An empty folder, removed afterwards. */
  scratch: string;
}

export const median = (values: readonly number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1];

export function printRow(label: string, ...cells: string[]): void {
  console.log(`  ${label.padEnd(48)}${cells.map((cell) => cell.padStart(14)).join('')}`);
}

export const verdict = (target: string, met: boolean): string => `  target ${target}: ${met ? 'met' : 'MISSED'}`;
