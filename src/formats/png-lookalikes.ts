import { fileError, type TaRasterError } from '../problems/error.js';

/** What files with a PNG's name turn out to be, by their first bytes. */
const OTHER_FORMATS: [RegExp, string][] = [
  [/^\xff\xd8\xff/, 'a JPEG'],
  [/^GIF8[79]a/, 'a GIF'],
  [/^RIFF.{4}WEBP/s, 'a WebP'],
  [/^BM/, 'a BMP'],
  [/^(II\*\0|MM\0\*)/, 'a TIFF'],
  [/^.{4}ftyp/s, 'an AVIF or HEIF'],
  // biome-ignore lint/suspicious/noControlCharactersInRegex: these are the format's first bytes
  [/^\n[\0-\x05]\x01/, 'a PCX'],
];

/** Says what a file without the PNG signature is instead. */
export function notPngError(bytes: Uint8Array, file: string): TaRasterError {
  const start = String.fromCharCode(...bytes.subarray(0, 64));
  const format = OTHER_FORMATS.find(([pattern]) => pattern.test(start))?.[1];
  if (format === undefined) return fileError('malformed', file, problemOf(start));
  return fileError('unsupported', file, `this is ${format} picture, not a PNG. Save the original as a PNG.`);
}

function problemOf(start: string): string {
  if (start === '') return 'the file is empty, so it is not a PNG. Restore it or make it again.';
  if (/^version https:\/\/(git-lfs|hawser)/.test(start)) {
    return 'this is a Git LFS pointer, not the PNG itself. Run `git lfs pull`, or in GitHub Actions check out with `lfs: true`.';
  }
  if ('\x89PNG\r\n\x1a\n'.startsWith(start)) {
    return `the PNG is truncated: it ends after ${start.length} bytes. Restore the file or make it again.`;
  }
  if (/^.{1,3}PNG[\r\n]/s.test(start)) {
    return 'the PNG was damaged by being treated as text. Put `*.png binary` in .gitattributes, and restore the file.';
  }
  if (/^\s*<[!?a-z]/i.test(start)) return 'this is HTML or XML text, not a PNG. Fetch or export the picture again.';
  return 'this is not a PNG: it lacks the PNG signature. Save the picture as a PNG.';
}
