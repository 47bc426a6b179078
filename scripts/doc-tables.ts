// The tables of the docs that come from the code. Each follows a line such as <!-- npm run generate: limits -->.

import { readFileSync } from 'node:fs';
import { ALL_RULES, holdsFor } from '../src/analysis/lint/rules.js';
import { CONFIG_KEYS, KEYS } from '../src/cli/keys.js';
import { LIMITS, type Limit } from '../src/diagnostics/limits.js';
import type { RuleName } from '../src/diagnostics/rules.js';
import { grouped } from '../src/diagnostics/words.js';
import { isOptionName } from '../src/look/options.js';

const ROOT = new URL('../', import.meta.url);

const read = (file: string): string => readFileSync(new URL(file, ROOT), 'utf8');
const code = (names: readonly string[]): string => names.map((name) => `\`${name}\``).join(', ');
const rowOf = (cells: string[]): string => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |\n`;
const tableOf = (head: string[], rows: string[][]): string =>
  `${rowOf(head)}${'|---'.repeat(head.length)}|\n${rows.map(rowOf).join('')}`;

/** The keys that take the same sort of value share a row. */
function keysTable(): string {
  const keys = CONFIG_KEYS.filter((key) => !isOptionName(key));
  const values = new Set(keys.map((key) => KEYS[key].type.expects));
  return tableOf(
    ['Keys', 'Value'],
    [...values].map((value) => [code(keys.filter((key) => KEYS[key].type.expects === value)), value]),
  );
}

/** The limits that a user with sound files can reach. The others are met only in a message, which names them. */
const REACHABLE: Limit[] = [
  'pictureSide',
  'picturePixels',
  'viewSide',
  'sampleSide',
  'showcaseSide',
  'frames',
  'ticks',
  'gltfTriangles',
  'exploredSide',
];

const limitsTable = (): string =>
  tableOf(
    ['At most', 'Of'],
    REACHABLE.map((limit) => [grouped(LIMITS[limit].most), LIMITS[limit].of]),
  );

const isRuleName = (name: string): name is RuleName => Object.hasOwn(ALL_RULES, name);

/** The page has the words about each rule. Which rules there are, their severity and their engine come from the code. */
function withRules(page: string): string {
  const row = /^\| `([a-z-]+)` \| (?:error|warning|note) \| (?:TA: )?(.*\n)/gm;
  const described = new Set(Array.from(page.matchAll(row), ([, rule]) => rule));
  const missing = Object.keys(ALL_RULES).filter((rule) => !described.has(rule));
  if (missing.length > 0) throw new Error(`docs/lint.md needs a row that explains ${missing.join(', ')}.`);
  return page.replace(row, (_, rule: string, words: string) =>
    isRuleName(rule)
      ? `| \`${rule}\` | ${ALL_RULES[rule].severity} | ${holdsFor('spring', rule) ? '' : 'TA: '}${words}`
      : '',
  );
}

/** The text that each page with such a table should have. */
export function pagesWithTables(): Record<string, string> {
  const tables: Record<string, string> = { keys: keysTable(), limits: limitsTable() };
  const marked = /^(<!-- npm run generate: (\w+) -->\n\n)(?:\|.*\n)*/gm;
  const filled = (file: string): string => read(file).replace(marked, (_, mark, name) => mark + tables[name]);
  return {
    'docs/config.md': filled('docs/config.md'),
    'docs/formats.md': filled('docs/formats.md'),
    'docs/lint.md': withRules(read('docs/lint.md')),
  };
}
