import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { pagesWithTables } from '../scripts/doc-tables.js';
import { jsonSchemas } from '../scripts/json-schemas.js';
import * as store from '../src/index.js';
import { useCli } from './support/cli.js';
import { projectPath } from './support/files.js';

const cli = useCli();

const read = (page: string) => readFileSync(projectPath(page), 'utf8');
const captured = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map(([, first]) => first);
const withoutCodeBlocks = (text: string) => text.replace(/^```[\s\S]*?^```$/gm, '');

const generated = { ...jsonSchemas(), ...pagesWithTables() };

test.each(Object.keys(generated))('%s is fresh: "npm run generate" remakes it', (file) => {
  expect(read(file)).toBe(generated[file]);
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
    // From a README, GitHub takes ../../releases to be those of its repository.
    expect(links.filter((link) => !/^([a-z]+:|\.\.\/\.\.\/releases\/)/.test(link) && !resolves(link, page))).toEqual(
      [],
    );
  });
});
