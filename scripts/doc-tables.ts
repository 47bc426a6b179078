// The tables of the docs that come from the code. Each follows a line such as <!-- npm run generate: limits -->.

import { readdirSync, readFileSync } from 'node:fs';
import { ALL_RULES, holdsFor } from '../src/analysis/lint/rules.js';
import type { Command } from '../src/cli/command.js';
import { CONFIG_KEYS, KEYS } from '../src/cli/keys.js';
import { LIMITS } from '../src/diagnostics/limits.js';
import type { RuleName } from '../src/diagnostics/rules.js';
import { grouped } from '../src/diagnostics/words.js';
import { isOptionName, LOOK_KEYS, LOOK_OPTIONS } from '../src/look/options.js';
import { ALL_VIEWS, OF_EVERY_VIEW } from '../src/views/render.js';

const ROOT = new URL('../', import.meta.url);

const code = (names: readonly string[]): string => names.map((name) => `\`${name}\``).join(', ');
const rowOf = (cells: string[]): string => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |\n`;
const tableOf = (head: string[], rows: string[][]): string =>
  `${rowOf(head)}${'|---'.repeat(head.length)}|\n${rows.map(rowOf).join('')}`;

/** The help already says what is no number, such as a file or one of some words. */
const rangeIn = (expects: string): string => (/\d+ to /.test(expects) && !expects.includes('path') ? expects : '');

function lookTable(): string {
  const rows = Object.values(LOOK_OPTIONS).map(({ flags, type, help }) => [
    code(flags),
    flags[0].startsWith('--no-') ? `turn off ${help}` : help,
    rangeIn(type.expects).replace(/^a (whole )?number from /, ''),
  ]);
  return tableOf(['Option', 'Meaning', 'Range'], rows);
}

function viewsTable(): string {
  const flagsOf = (keys: readonly string[]): string =>
    code(LOOK_KEYS.filter((key) => keys.includes(key)).map((key) => LOOK_OPTIONS[key].flags[0].split(' ')[0]));
  const ofModels = ALL_VIEWS.filter(({ kinds }) => kinds.includes('model'));
  const shared = LOOK_KEYS.filter((key) => ofModels.every(({ takes }) => takes.includes(key)));
  const rows = ALL_VIEWS.map((view) => [
    view.title,
    flagsOf(view.takes.filter((key) => !(ofModels.includes(view) && shared.includes(key)))),
    flagsOf(view.ignores ?? []),
  ]);
  return tableOf(
    ['Picture', 'Takes', 'Accepts, with no effect'],
    [['any picture', flagsOf(OF_EVERY_VIEW), ''], ['any picture of a model', flagsOf(shared), ''], ...rows],
  );
}

async function keysTable(): Promise<string> {
  const folder = new URL('src/cli/commands/', ROOT);
  const commands = new Map<string, string[]>();
  for (const file of readdirSync(folder).sort()) {
    const { command }: { command: Command } = await import(new URL(file, folder).href);
    const keys = Object.values(command.flags).flatMap((specs) => specs.map((spec) => [spec].flat()[0]));
    if (!command.ignoresConfig) commands.set(file.replace(/\.ts$/, ''), keys);
  }
  const notByFlag: Record<string, string> = {
    source: 'all that take a source',
    names: 'all that take several names',
    out: code(['batch']),
    update: 'none: type `--update`',
    baseline: '`lint`, and [those that draw](lint.md#a-baseline)',
    quiet: 'all',
  };
  const rows = CONFIG_KEYS.filter((key) => !isOptionName(key)).map((key) => [
    code([key]),
    KEYS[key].type.expects,
    notByFlag[key] ?? code([...commands].filter(([, keys]) => keys.includes(key)).map(([name]) => name)),
  ]);
  return tableOf(['Key', 'Value', 'Commands that read it'], rows);
}

const limitsTable = (): string =>
  tableOf(
    ['At most', 'Of'],
    Object.values(LIMITS).map(({ most, of }) => [grouped(most), of]),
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
export async function pagesWithTables(): Promise<Record<string, string>> {
  const tables: Record<string, string> = {
    look: lookTable(),
    views: viewsTable(),
    keys: await keysTable(),
    limits: limitsTable(),
  };
  const marked = /^(<!-- npm run generate: (\w+) -->\n\n)(?:\|.*\n)*/gm;
  const filled = (file: string): string =>
    readFileSync(new URL(file, ROOT), 'utf8').replace(marked, (_, mark, name) => mark + tables[name]);
  return {
    ...Object.fromEntries(
      ['docs/commands.md', 'docs/config.md', 'docs/formats.md'].map((file) => [file, filled(file)]),
    ),
    'docs/lint.md': withRules(filled('docs/lint.md')),
  };
}
