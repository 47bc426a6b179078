import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { KEYS, type KeyInfo } from '../src/cli/keys.js';
import { LIMITS } from '../src/diagnostics/limits.js';
import * as store from '../src/index.js';
import { useCli } from './support/cli.js';
import { projectPath } from './support/files.js';

const cli = useCli();

const read = (page: string) => readFileSync(projectPath(page), 'utf8');
const captured = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map(([, first]) => first);
const withoutCodeBlocks = (text: string) => text.replace(/^```[\s\S]*?^```$/gm, '');
const numberIn = (cell: string) => Number(cell.replaceAll(',', '').replace('−', '-'));

/** The cells of the first table under a heading, without its head. */
function tableUnder(heading: string, page: string) {
  const [table] = captured(read(page).split(`# ${heading}\n`)[1], /((?:^\|.*\n)+)/gm);
  const rows = table.trim().split('\n').slice(2);
  return rows.map((row) => row.slice(2, -2).split(' | '));
}

test('the table of limits has each limit, at its value', () => {
  const documented = tableUnder('Limits', 'docs/formats.md').map(([most, of]) => ({ most: numberIn(most), of }));
  expect(documented).toEqual(Object.values(LIMITS));
});

test('each option that takes a number has its range in its row', () => {
  const rows = (read('docs/commands.md') + read('docs/explorer.md')).split('\n');
  const ranged = Object.values<KeyInfo>(KEYS).flatMap(({ flags, type: { schema } }) => {
    const [{ minimum, maximum }] = (schema.anyOf ?? [schema]) as (typeof schema)[];
    return minimum === undefined ? [] : { flag: flags[0].split(' ')[0], range: [minimum, maximum] };
  });
  expect(ranged.map(({ flag }) => flag)).toContain('--zoom');
  for (const { flag, range } of ranged) {
    const row = rows.find((each) => each.startsWith(`| \`${flag} `) && /\d to \d/.test(each));
    expect(
      /(−?\d[\d.,]*) to ([\d,]+)/
        .exec(row ?? '')
        ?.slice(1)
        .map(numberIn),
      flag,
    ).toEqual(range);
  }
});

test('the page of the library names each export and type', () => {
  const types = captured(read('src/browser.ts').replace(/^import .*/gm, ''), /type (\w+|\{.+?\})/g).flatMap((list) =>
    captured(list, /(\w+)/g),
  );
  const named = captured(read('docs/library.md'), /`(\w+)[`(]/g);
  expect(types).toContain('Picture');
  expect([...Object.keys(store), ...types].filter((name) => !named.includes(name))).toEqual([]);
});

describe('every flag is documented', () => {
  const OWN_PAGES: Record<string, string> = {
    export: 'gltf.md',
    import: 'gltf.md',
    inspect: 'inspect.md',
    lint: 'lint.md',
    serve: 'explorer.md',
  };
  const commands = readdirSync(projectPath('src/cli/commands')).map((file) => file.replace(/\.ts$/, ''));

  test.each(commands)('%s', async (command) => {
    const { stdout } = await cli([command, '--help']);
    const flags = captured(stdout, /^ {2}(?:-\w, )?(--[\w-]+)/gm);
    const text = ['commands.md', OWN_PAGES[command] ?? []].flat().map((page) => read(`docs/${page}`));
    const documented = captured(text.join('\n'), /(--[\w-]+)/g);
    expect(flags).toContain('--quiet');
    expect(text[0]).toContain(`[\`${command}\`](`);
    expect(flags.filter((flag) => !documented.includes(flag))).toEqual([]);
  });
});

describe('every relative link leads somewhere', () => {
  const docs = readdirSync(projectPath('docs')).map((name) => `docs/${name}`);
  const pages = ['README.md', ...docs].filter((page) => page.endsWith('.md') && existsSync(projectPath(page)));

  /** As GitHub makes them from headings. */
  function anchorsOf(page: string) {
    const headings = captured(withoutCodeBlocks(read(page)), /^#+ (.+)$/gm);
    return headings.map((heading) =>
      heading
        .toLowerCase()
        .replace(/[^\p{L}\p{N} _-]/gu, '')
        .replaceAll(' ', '-'),
    );
  }

  function resolves(link: string, page: string) {
    const [path, anchor] = decodeURI(link).split('#');
    const target = path === '' ? page : join(dirname(page), path);
    return existsSync(projectPath(target)) && (anchor === undefined || anchorsOf(target).includes(anchor));
  }

  test.each(pages)('%s', (page) => {
    const links = captured(withoutCodeBlocks(read(page)), /(?:\]\(|^\[.+\]: |\b(?:src|href)=")([^\s)"]+)/gm);
    expect(links.filter((link) => !/^[a-z]+:/.test(link) && !resolves(link, page))).toEqual([]);
  });
});
