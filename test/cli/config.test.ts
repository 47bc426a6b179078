import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { loadConfig } from '../../src/cli/config-file.js';
import { chosenLooks } from '../../src/cli/looks.js';
import { decodePng } from '../../src/formats/png.js';
import { useCli } from '../support/cli.js';
import { tempFolder, writeFiles } from '../support/files.js';
import { filesIn, plate, smallMod } from '../support/small-mod.js';

const cli = useCli();
const load = (contents: string | Uint8Array) => loadConfig(join(tempFolder({ 'c.json': contents }), 'c.json'));
const configured = (config: object, more = {}) =>
  smallMod(undefined, { 'ta-raster.json': JSON.stringify({ source: 'mod', out: 'out', ...config }), ...more });

describe('reading', () => {
  const text = '{\n  "names": "café",\n  "team": 3\n}\n';
  test.each([
    ['CRLF', text.replaceAll('\n', '\r\n')],
    ['CR', text.replaceAll('\n', '\r')],
    ['a BOM', `\ufeff${text}`],
    ['UTF-16', Buffer.from(`\ufeff${text}`, 'utf16le')],
    ['big-endian UTF-16', Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
    ['a final Ctrl-Z', `${text}\x1a`],
  ])('%s changes nothing', (_, contents) => {
    expect(load(contents).options).toEqual({ names: ['café'], team: 3 });
  });

  test('a file in Windows-1252 opens', () => {
    const saved = Buffer.from('{ "$schema": "../Mes téléchargements/schema.json", "team": 3 }', 'latin1');
    expect(load(saved).options).toEqual({ team: 3 });
  });

  test.each([
    ['{\r\n  "team": 1\r\n  "zoom": 2 }', 'line 3, column 3: bad JSON: a comma is missing'],
    ['{ "team": 1, }', 'no comma after the last'],
    ['{ "game": "C:\\games" }', 'backslash must be doubled'],
    ['{ "game": "base\\totala" }', 'a path, or a list of them; got "base\\totala". Double each backslash'],
    ['', 'the file is empty'],
    ['[]', 'must be an object'],
    ['{\n "headng": 1 }', 'line 2, column 2: unknown key "headng". Did you mean heading'],
    ['{ "max-pixels": 1 }', 'Did you mean maxPixels?'],
    ['{ "noShading": true }', 'Write "shading": false'],
    ['{ "__proto__": {} }', 'unknown key "__proto__"'],
    ['{ "team": 1, "team": 2 }', '"team" is in the file twice'],
    ['{ "team": "3" }', 'team must be a whole number from 0 to 9, or none; got "3". Drop the quotes.'],
    ['{ "heading": 32768 }', 'write "0x8000"'],
    ['{ "looks": { "icon": { "veiw": 1 } } }', 'unknown key "veiw" in looks.icon'],
    ['{ "looks": { "icon": { "view": "portriat" } } }', 'looks.icon.view must be one of game, portrait'],
    ['{ "looks": { "icon": { "prune": true } } }', 'Move it to the top level'],
    ['{ "looks": { "icon": {}, "Icon": {} } }', 'would share a folder'],
    ['{ "overrides": {} }', 'overrides must be a list'],
    ['{ "overrides": [{ "team": 1 }] }', 'overrides[0] needs "match"'],
    ['{ "rules": { "missing-texture": "warn" } }', 'rules.missing-texture must be "off"'],
  ])('%j is named: %s', (contents, message) => {
    expect(() => load(contents)).toThrow(message);
  });

  test('paths lead from the file', () => {
    const looks = { a: { background: 'a.png' }, b: { background: '#102030' } };
    const written = { source: '.', game: ['..\\base'], looks, overrides: [{ match: 'x', background: 'x.png' }] };
    const folder = tempFolder({ 'ci/c.json': JSON.stringify(written) });
    const config = loadConfig(join(folder, 'ci/c.json'));
    expect(config.options).toEqual({ source: join(folder, 'ci'), game: [join(folder, 'base')] });
    expect([...config.looks.values()]).toEqual([{ background: join(folder, 'ci/a.png') }, looks.b]);
    expect(config.overrides[0].look).toEqual({ background: join(folder, 'ci/x.png') });
  });
});

test('later wins: top level, look, overrides in order, flags', () => {
  const config = load(`{
    "heading": 1, "pitch": 1, "bank": 1, "team": 1, "tick": 1,
    "looks": { "a": { "pitch": 2, "bank": 2, "team": 2, "tick": 2 } },
    "overrides": [{ "match": "*SOLAR", "bank": 3, "team": 3, "tick": 3 }, { "match": ["x", "arm*"], "team": 4, "tick": 4 }]
  }`);
  const [{ lookFor }] = chosenLooks({ config, options: {}, flags: { tick: 5 } });
  expect(lookFor('armsolar')).toEqual({ heading: 1, pitch: 2, bank: 3, team: 4, tick: 5 });
  expect(lookFor('a/solar')).toEqual({ heading: 1, pitch: 2, bank: 3, team: 3, tick: 5 });
  expect(lookFor('corak')).toEqual({ heading: 1, pitch: 2, bank: 2, team: 2, tick: 5 });
});

test('a look is found however its accent is spelt', () => {
  const config = load('{ "looks": { "ic\\u00f4ne": { "team": 2 } } }');
  const [{ lookFor }] = chosenLooks({ config, options: { look: ['ico\u0302ne'] }, flags: {} });
  expect(lookFor('tank')).toEqual({ team: 2 });
});

describe('on the command line', () => {
  const looks = { exact: {}, '../icon': { size: 20 } };

  test("each look gets a folder, --look picks some, and other commands' keys do no harm", async () => {
    const cwd = configured({ looks, names: ['b*'], golden: 'golden', update: true, port: 0 });
    expect((await cli(['batch'], { cwd })).status).toBe(0);
    expect(filesIn(cwd, 'out')).toEqual(['%2e.%2ficon/bee.png', 'exact/bee.png']);
    await cli(['batch', 'ant', '--look', 'exact', '-o', 'some'], { cwd });
    expect(filesIn(cwd, 'some')).toEqual(['exact/ant.png']);
    expect((await cli(['batch', '--look', 'exat'], { cwd })).stderr).toContain('Did you mean exact?');
  });

  test("render takes a look only when asked, and never the file's out", async () => {
    const cwd = configured({ looks: { icon: { size: 20 } }, format: 'gif' });
    const draw = async (...args: string[]) => {
      await cli(['render', 'ant', '-o', 'a.png', ...args], { cwd });
      return decodePng(readFileSync(join(cwd, 'a.png')));
    };
    expect(await draw('--look', 'icon')).toMatchObject({ format: 'rgba', width: 20 });
    expect(await draw()).toMatchObject({ format: 'indexed' });
    await cli(['render', 'ant'], { cwd });
    expect(filesIn(cwd)).toContain('ant.gif');
  });

  test('only a typed flag overrides the file, and every switch has an opposite', async () => {
    const cwd = configured({ structure: true, antialias: false, heading: 30, cloaked: true });
    writeFiles(cwd, { 'empty.json': '{}' });
    const draw = async (...args: string[]) => (await cli(['render', 'mod', 'cat', '-o', '-', ...args], { cwd })).bytes;
    const plain = ['--config', 'empty.json', '--structure', '--heading', '30'];
    expect(await draw()).toEqual(await draw(...plain, '--no-antialias', '--cloaked'));
    expect(await draw('--antialias', '--no-cloaked')).toEqual(await draw(...plain));
    expect(await draw()).not.toEqual(await draw(...plain));
  });

  test("one subject's conflict stops every shard before anything is written", async () => {
    const cwd = configured({ looks, overrides: [{ match: 'cat', zoom: 2 }] });
    const result = await cli(['batch', '--shard', '1/3'], { cwd });
    expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining('look "../icon", cat: --zoom') });
    expect(filesIn(cwd).filter((path) => path.startsWith('out'))).toEqual([]);
  });

  test.each(['render', 'inspect'])('%s tells when an option that clashes comes from the file', async (command) => {
    const cwd = configured({ team: 1, overrides: [{ match: 'cat', zoom: 2 }] });
    const fromFile = await cli([command, 'cat', '--size', '20'], { cwd });
    expect(fromFile).toMatchObject({ status: 2, stderr: expect.stringContaining('ta-raster.json sets zoom for cat') });
    const typed = await cli([command, 'cat', '--size', '20', '--zoom', '3'], { cwd });
    expect(typed).toMatchObject({ status: 2, stderr: expect.not.stringContaining('ta-raster.json') });
  });

  test('a rule that is off, or a note, passes --strict', async () => {
    for (const [setting, status] of [
      ['off', 0],
      ['note', 0],
      [true, 1],
    ]) {
      const cwd = configured(
        { rules: { 'missing-texture': setting } },
        { 'mod/objects3d/ant.3do': plate(4, { texture: 'gone' }) },
      );
      const result = await cli(['batch', '--strict'], { cwd });
      expect([result.status, result.stderr.includes('gone')]).toEqual([status, setting !== 'off']);
    }
  });

  test('a --config that is missing is an error', async () => {
    const result = await cli(['batch', '--config', 'gone.json']);
    expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining('gone.json') });
  });
});

test('--no-config leaves the config file unread', async () => {
  const cwd = configured({ size: 16, bogus: true });
  const { status, bytes } = await cli(['render', 'mod', 'ant', '--no-config', '-o', '-'], { cwd });
  expect([status, decodePng(bytes).format]).toEqual([0, 'indexed']);
});
