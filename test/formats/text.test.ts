import { expect, test } from 'vitest';
import { decodeText } from '../../src/formats/text.js';

const TEXT = 'Name=Café €5;\r\n';
const utf16 = (text: string) => Buffer.from(text, 'utf16le');

test.each([
  ['windows-1252', Buffer.from('Name=Caf\xe9 \x805;\r\n', 'latin1')],
  ['utf-8', Buffer.from(TEXT)],
  ['utf-8-bom', Buffer.from(`\ufeff${TEXT}`)],
  ['utf-16', utf16(`\ufeff${TEXT}`)],
  ['utf-16', utf16(`\ufeff${TEXT}`).swap16()],
  ['utf-16', utf16(TEXT)],
  ['utf-16', utf16(TEXT).swap16()],
])('reads %s (%#), and leaves the bytes as they were', (encoding, bytes) => {
  const before = Buffer.from(bytes);
  expect(decodeText(bytes)).toEqual({ text: TEXT, encoding, endedInCtrlZ: false });
  expect(bytes).toEqual(before);
});

test('0x80 to 0x9f are Windows-1252, not Latin-1', () => {
  const bytes = Uint8Array.of(0x80, 0x81, 0x85, 0x8e, 0x92, 0x99, 0x9f, 0xa0);
  expect(decodeText(bytes).text).toBe('\u20ac\x81\u2026\u017d\u2019\u2122\u0178\xa0');
});

test('the fallback applies to what is not valid UTF-8', () => {
  expect(decodeText(Uint8Array.of(65, 0xe9), 'utf-8')).toMatchObject({ text: 'A\ufffd', encoding: 'utf-8' });
  expect(decodeText(Buffer.from('plain')).encoding).toBe('windows-1252');
});

test('text ends at NUL, and junk after it does not change the encoding', () => {
  expect(decodeText(Uint8Array.of(0xc3, 0xa9, 0, 0xff)).text).toBe('é');
  expect(decodeText(Uint8Array.of(65, 0, 0, 0, 0, 0))).toMatchObject({ text: 'A', encoding: 'windows-1252' });
  expect(decodeText(utf16('abc\0junk')).text).toBe('abc');
});

test('only a final Ctrl-Z is removed', () => {
  for (const end of ['\x1a', '\x1a\x1a', '\x1a\r\n', '\x1a\0\0']) {
    expect(decodeText(Buffer.from(`a\n${end}`))).toMatchObject({ text: 'a\n', endedInCtrlZ: true });
  }
  expect(decodeText(Buffer.from('a\x1ab'))).toMatchObject({ text: 'a\x1ab', endedInCtrlZ: false });
});

test('reads nothing, and half a UTF-16 character', () => {
  expect(decodeText(new Uint8Array(0)).text).toBe('');
  expect(decodeText(Uint8Array.of(0xfe, 0xff, 0, 65, 0)).text).toBe('A');
});
