import { expect, test } from 'vitest';
import { apparentEncoding, decodeText } from '../../src/formats/text.js';

const TEXT = 'Name=Café €5;\r\n';
const utf16 = (text: string) => Buffer.from(text, 'utf16le');

test.each([
  ['windows-1252', 'windows-1252', Buffer.from('Name=Caf\xe9 \x805;\r\n', 'latin1')],
  ['utf-8', 'utf-8', Buffer.from(TEXT)],
  ['utf-8-bom', 'windows-1252', Buffer.from(`\ufeff${TEXT}`)],
  ['utf-16-bom', 'windows-1252', utf16(`\ufeff${TEXT}`)],
  ['utf-16-bom', 'utf-8', utf16(`\ufeff${TEXT}`).swap16()],
] as const)('reads %s where %s is expected, and leaves the bytes as they were', (saved, encoding, bytes) => {
  const before = Buffer.from(bytes);
  expect([decodeText(bytes, encoding).text, apparentEncoding(bytes)]).toEqual([TEXT, saved]);
  expect(bytes).toEqual(before);
});

test('0x80 to 0x9f are Windows-1252, not Latin-1', () => {
  const bytes = Uint8Array.of(0x80, 0x81, 0x85, 0x8e, 0x92, 0x99, 0x9f, 0xa0);
  expect(decodeText(bytes).text).toBe('\u20ac\x81\u2026\u017d\u2019\u2122\u0178\xa0');
});

test('without a BOM, nothing is guessed', () => {
  expect(decodeText(Uint8Array.of(65, 0xe9), 'utf-8').text).toBe('A\ufffd');
  expect(decodeText(Buffer.from('é')).text).toBe('Ã©');
  expect(decodeText(utf16(TEXT)).text).toBe('N');
});

test('text ends at NUL, and what follows does not make it seem another encoding', () => {
  expect(decodeText(utf16('\ufeffabc\0junk')).text).toBe('abc');
  expect(apparentEncoding(Uint8Array.of(0xc3, 0xa9, 0, 0xff))).toBe('utf-8');
  expect(apparentEncoding(Uint8Array.of(65, 0, 0, 0, 0, 0))).not.toBe('utf-16');
});

test('only a final Ctrl-Z is removed', () => {
  for (const end of ['\x1a', '\x1a\x1a', '\x1a\r\n', '\x1a\0\0']) {
    expect(decodeText(Buffer.from(`a\n${end}`))).toMatchObject({ text: 'a\n', endedInCtrlZ: true });
  }
  expect(decodeText(Buffer.from('a\x1ab'))).toMatchObject({ text: 'a\x1ab', endedInCtrlZ: false });
});

test('reads nothing, and half a UTF-16 character', () => {
  expect(decodeText(new Uint8Array(0)).text).toBe('');
  expect(decodeText(Uint8Array.of(0xfe, 0xff, 0, 65, 0)).text).toBe('A\ufffd');
});
