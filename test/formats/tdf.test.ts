import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import type { Finding } from '../../src/diagnostics/finding.js';
import { findSection, readTdf, tdfFlag, tdfInteger, tdfReal } from '../../src/formats/tdf.js';
import type { Encoding } from '../../src/formats/text.js';
import { corpusPath, corpusTest } from '../support/corpus.js';
import { ourError } from '../support/our-error.js';

function read(text: string | Uint8Array, encoding: Encoding = 'windows-1252') {
  const findings: Finding[] = [];
  const top = readTdf(Buffer.from(text), 'u.fbi', encoding, (finding) => findings.push(finding));
  return { top, findings, fields: Object.fromEntries(top.sections[0]?.fields ?? []) };
}
const finding = (rule: string, severity: string) => (message: RegExp) => ({
  rule,
  severity,
  file: 'u.fbi',
  message: expect.stringMatching(message),
});
const lostKey = finding('lost-key', 'warning');

describe('sound files', () => {
  const LINES = ['// a tank', '[UNITINFO]', '{', '\tName=Big Gun; // label', '\tSide=ARM;', '}', ''];

  test.each([
    LINES.join('\n'),
    LINES.join('\r\n'),
    LINES.join('\r'),
    '[unitinfo]{NAME=Big Gun;side=ARM;}',
    ' [ UnitInfo ]\n\n{ name\t=  Big Gun ;\nSide\n=\nARM\n;}',
    '[UNITINFO]/* [A]{ */{Name=Big/**/Gun;Name=Big Gun;Side=/*/ ; */ARM;}/* never closed [B]{}',
    '[UNITINFO]{Name=Big Gun;Side=ARM;}\0[junk',
  ])('%j', (text) => {
    const { top, fields, findings } = read(text);
    expect(fields).toEqual({ name: 'Big Gun', side: 'ARM' });
    expect(top.sections).toEqual([findSection(top, 'Unitinfo')]);
    expect(findings).toEqual([]);
  });

  test('values have no quotes or escapes, and may be empty or hold brackets and "="', () => {
    const { fields, findings } = read('[A]{a="x\\";b=;c=[1] {2};d=range = 5;e=\xa0;f=1/**/2;g=x\r\ny;}', 'utf-8');
    expect(fields).toEqual({ a: '"x\\"', b: '', c: '[1] {2}', d: 'range = 5', e: '\xa0', f: '1    2', g: 'x\ny' });
    expect(findings).toEqual([]);
  });

  test('the last equal key wins, and the first equal section', () => {
    const { top, fields } = read('[A]{k=1;[In]{k=9;}K=2;}[a]{k=3;}');
    expect(fields).toEqual({ k: '2' });
    expect(top.sections.map(({ name }) => name)).toEqual(['A', 'a']);
    expect(findSection(top, 'a')).toBe(top.sections[0]);
    expect(findSection(top, 'in')).toBeUndefined();
    expect(findSection(top.sections[0], 'in')?.fields.get('k')).toBe('9');
  });

  corpusTest('no unit or feature file of the corpus has a fault', () => {
    const paths = readdirSync(corpusPath(), { recursive: true, encoding: 'utf8' }).filter((p) =>
      /\.(fbi|tdf)$/i.test(p),
    );
    expect(paths.length).toBeGreaterThan(180);
    for (const path of paths) {
      const { fields, findings } = read(readFileSync(corpusPath(path)));
      expect(findings, path).toEqual([]);
      if (/fbi$/i.test(path)) expect(fields, path).toHaveProperty('unitname');
    }
  });
});

describe('lost keys', () => {
  test.each([
    ['[A]{\na=1;;\nSide=2;c=3;}', /^u.fbi: line 3: the key "Side" is lost: .* ";" from line 2/],
    ['[A]{a=1;\r[B]{};\rSide=2;c=3;}', /line 3: the key "Side" is lost/],
    ['[A]{a=1; remark\r\nSide=2;c=3;}', /line 2: the key "Side" is lost: .* "remark"/],
    ['[A]{a=1;/*\n\n*/Floater;\nSide=2;c=3;}', /line 4: the key "Side" is lost: .* "Floater;" from line 3/],
  ])('stray text is glued to the next key: %j', (text, message) => {
    const { fields, findings } = read(text);
    expect(fields).toMatchObject({ a: '1', c: '3' });
    expect(fields).not.toHaveProperty('side');
    expect(findings).toEqual([lostKey(message)]);
  });

  test('a missing semicolon swallows each field up to the next', () => {
    const { fields, findings } = read('[A]{\nName=x\nSide=y\nZBuffer = 1;\nc=3;}');
    expect(fields).toEqual({ name: 'x\nSide=y\nZBuffer = 1', c: '3' });
    expect(findings).toEqual([
      lostKey(/line 3: .*"Side" .* "Name" on line 2 has no ";"/),
      lostKey(/line 4: .*"ZBuffer"/),
    ]);
  });

  test.each(['[A]{a=1 b=2;}', '[A]{a=\nb=2;}', '[A]{a=http://x;\nb=2;}'])('%j loses b', (text) => {
    expect(read(text).findings).toEqual([lostKey(/the key "b" is lost/)]);
  });

  test.each(['a=1;;', 'a=1'])('%j before a closing brace merges the next section into this one', (field) => {
    const { top, fields, findings } = read(`[A]{${field}\n}\n[B]\n{\nb=2;c=3;}`);
    expect(top.sections).toHaveLength(1);
    expect(fields.c).toBe('3');
    expect(findings).toEqual([lostKey(/line 5: the key "b" is lost, and so is the section \[B\]/)]);
  });

  test('an extra closing brace ends the file, which matters only if more follows', () => {
    expect(read('[A]{}\n}\n} junk').findings).toEqual([]);
    const { top, findings } = read('[A]{}\n}\n[B]{b=1;}');
    expect(top.sections).toHaveLength(1);
    expect(findings).toEqual([lostKey(/section \[B\].* extra "}" on line 2/)]);
  });

  test('repeats are capped, and reading goes on', () => {
    const { fields, findings } = read(`[A]{${';k=1;\n'.repeat(1000)}last=1;}`);
    expect(findings).toHaveLength(21);
    expect(findings[20].message).toMatch(/more than 20/);
    expect(fields.last).toBe('1');
  });
});

test.each([
  ['[A]{a=1;\n;\n}', /line 2: the stray text "; }" starts a key with no "="/],
  ['[A]{a=1;\n};', /line 2: the stray text ";"/],
  ['[A]{a=1;\nb=2\n}', /line 2: the value of "b" has no ";"/],
  ['[A]{a=1;}\n[B', /line 2: the section name "\[B" has no "]"/],
  ['[A]{a=1;}\n[B] b=2;', /line 2: the section "\[B\]" has no "{"/],
  ['\n[A]{a=1;\n', /line 2: the section "\[A\]" is never closed/],
  ['[A]{a=1;/* }', /line 1: the section "\[A\]" is never closed/],
])('what is fatal to the game keeps what was read: %j', (text, message) => {
  const { fields, findings } = read(text);
  expect(fields).toEqual({ a: '1' });
  expect(findings).toEqual([finding('text-syntax', 'error')(message)]);
});

test.each([
  [Buffer.from('\ufeff[A]{a=é;}'), /byte order mark/],
  [Buffer.from('\ufeff[A]{a=é;}', 'utf16le'), /UTF-16/],
  [Buffer.from('[A]{a=é;}\r\n\x1a', 'latin1'), /Ctrl-Z/],
])('an encoding that the game refuses is read, with a finding (%#)', (bytes, message) => {
  const { fields, findings } = read(bytes);
  expect(fields).toEqual({ a: 'é' });
  expect(findings).toEqual([finding('text-encoding', 'error')(message)]);
});

test('a file in the other encoding is read as the engine reads it, with a note that shows the result', () => {
  const note = finding('text-encoding', 'note');
  expect(read('[A]{\na=Le café;}')).toMatchObject({
    fields: { a: 'Le cafÃ©' },
    findings: [note(/line 2: .*is UTF-8.*"cafÃ©"/)],
  });
  expect(read(Buffer.from('[A]{a=é;}', 'latin1'), 'utf-8').findings).toEqual([note(/not UTF-8.*Save it as UTF-8/)]);
  expect(read('[A]{a=é;}', 'utf-8')).toMatchObject({ fields: { a: 'é' }, findings: [] });
  expect(read('[A]{a=1;} // é').findings).toEqual([]);
});

test('UTF-16 without a BOM is refused by name', () => {
  const bytes = Buffer.from('[A]{a=é;}', 'utf16le');
  expect(() => read(bytes)).toThrow(/u.fbi: is UTF-16 without a byte order mark/);
  expect(() => read(bytes.swap16())).toThrow(/UTF-16 without/);
});

test('a lost key is a field that JSON and equality do not see', () => {
  const [lost] = read('[A]{BMcode=1\nMaxDamage=5;}').findings;
  expect(lost.keys).toEqual(['maxdamage', 'bmcode']);
  expect(Object.keys(lost).sort()).toEqual(['file', 'message', 'rule', 'severity']);
  expect(lost).toStrictEqual(JSON.parse(JSON.stringify(lost)));
});

describe('numbers', () => {
  test.each([
    ['12abc', 12, false, 12],
    ['+3', 3, true, 3],
    ['-1', -1, true, -1],
    ['-0.3', 0, false, -0.3],
    ['.003', 0, false, 0.003],
    ['1e3', 1, true, 1000],
    ['true', 0, false, 0],
    ['Infinity', 0, false, 0],
    ['', 0, false, 0],
    ['4294967297', 1, true, 4294967297],
    ['2147483648', -2147483648, false, 2147483648],
    ['18446744073709551619', 3, true, 2 ** 64],
  ])('%j', (value, integer, flag, real) => {
    const { top } = read(`key=${value};`);
    expect([tdfInteger(top, 'Key', 7), tdfFlag(top, 'KEY'), tdfReal(top, 'Key')]).toEqual([integer, flag, real]);
  });

  test('only an absent key falls back', () => {
    const { top } = read('');
    expect([tdfInteger(top, 'k', 7), tdfInteger(top, 'k'), tdfFlag(top, 'k'), tdfReal(top, 'k')]).toEqual([
      7,
      0,
      false,
      0,
    ]);
  });
});

describe('limits', () => {
  test('deep nesting does not overflow the stack', () => {
    const { top, findings } = read(`${'[a]{'.repeat(100_000)}${'}'.repeat(100_000)}[b]{}`);
    expect(top.sections.map(({ name }) => name)).toEqual(['a', 'b']);
    expect(findings).toEqual([]);
  });

  test('too many bytes or sections are refused', () => {
    expect(() => read(Buffer.alloc(32 * 2 ** 20 + 1, ' '))).toThrow(ourError('limit', /bytes in a text file/));
    expect(() => read('[]{}'.repeat(1_000_001))).toThrow(ourError('limit', /sections in a text file/));
  });
});
