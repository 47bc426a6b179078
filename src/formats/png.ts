// PNG, in this order: chunks, the header, our text chunks, writing, reading, and files that are no PNG.

import { isomorphicDecode, isomorphicEncode, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { platform } from '#platform';
import { fileError, TaRasterError, usageError } from '../diagnostics/error.js';
import type { Finding } from '../diagnostics/finding.js';
import { checkPictureSize } from '../diagnostics/limits.js';
import { unicodeEscape } from '../diagnostics/words.js';
import { concatBytes, isBytes, viewOf } from './bytes.js';
import { lfsPointerError } from './lfs.js';
import { checkPicture, type Picture, type Point } from './picture.js';

const SIGNATURE = Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a);

/** The length, the type and the checksum. */
const FRAME_BYTES = 12;

export interface Chunk {
  type: string;
  data: Uint8Array;
}

interface StoredChunk extends Chunk {
  /** The offset of the byte after the chunk. */
  end: number;
}

function readUint32(bytes: Uint8Array, at: number): number {
  return ((bytes[at] << 24) | (bytes[at + 1] << 16) | (bytes[at + 2] << 8) | bytes[at + 3]) >>> 0;
}

function writeUint32(bytes: Uint8Array, at: number, value: number): void {
  bytes[at] = value >>> 24;
  bytes[at + 1] = value >>> 16;
  bytes[at + 2] = value >>> 8;
  bytes[at + 3] = value;
}

export function isPng(bytes: Uint8Array): boolean {
  return SIGNATURE.every((byte, at) => bytes[at] === byte);
}

/** The chunks after the signature, up to IEND or the first that the bytes do not hold whole. */
export function* chunksOf(bytes: Uint8Array): Generator<StoredChunk> {
  for (let at = SIGNATURE.length; at + FRAME_BYTES <= bytes.length; ) {
    const end = at + FRAME_BYTES + readUint32(bytes, at);
    if (end > bytes.length) return;
    const type = String.fromCharCode(bytes[at + 4], bytes[at + 5], bytes[at + 6], bytes[at + 7]);
    yield { type, data: bytes.subarray(at + 8, end - 4), end };
    if (type === 'IEND') return;
    at = end;
  }
}

function isIntact(bytes: Uint8Array, { data, end }: StoredChunk): boolean {
  return platform.crc32(bytes.subarray(end - 8 - data.length, end - 4)) === readUint32(bytes, end - 4);
}

const END: Chunk = { type: 'IEND', data: new Uint8Array(0) };

/** A whole file: the signature, these chunks and IEND. */
export function joinChunks(chunks: Chunk[]): Uint8Array {
  let length = SIGNATURE.length + FRAME_BYTES;
  for (const { data } of chunks) length += FRAME_BYTES + data.length;
  const bytes = new Uint8Array(length);
  bytes.set(SIGNATURE);
  let at = SIGNATURE.length;
  for (const chunk of chunks) at = writeChunk(bytes, at, chunk);
  writeChunk(bytes, at, END);
  return bytes;
}

function writeChunk(bytes: Uint8Array, at: number, { type, data }: Chunk): number {
  const checksumAt = at + 8 + data.length;
  writeUint32(bytes, at, data.length);
  for (let i = 0; i < 4; i++) bytes[at + 4 + i] = type.charCodeAt(i);
  bytes.set(data, at + 8);
  writeUint32(bytes, checksumAt, platform.crc32(bytes.subarray(at + 4, checksumAt)));
  return checksumAt + 4;
}

export const COLOR_TYPE = { grey: 0, rgb: 2, palette: 3, greyAlpha: 4, rgba: 6 } as const;

const LAYOUTS: Record<number, { channels: number; depths: number[] } | undefined> = {
  [COLOR_TYPE.grey]: { channels: 1, depths: [1, 2, 4, 8, 16] },
  [COLOR_TYPE.rgb]: { channels: 3, depths: [8, 16] },
  [COLOR_TYPE.palette]: { channels: 1, depths: [1, 2, 4, 8] },
  [COLOR_TYPE.greyAlpha]: { channels: 2, depths: [8, 16] },
  [COLOR_TYPE.rgba]: { channels: 4, depths: [8, 16] },
};

/** Each grid's first pixel and its steps: left, top, across, down. */
const WHOLE = [[0, 0, 1, 1]];
const INTERLACED = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
];

/** A grid of pixels that is stored as one run of rows. A PNG has one, or up to seven when interlaced. */
export interface Grid {
  left: number;
  top: number;
  across: number;
  down: number;
  columns: number;
  rows: number;
  /** Without the filter byte that leads each row. */
  rowBytes: number;
}

export interface PngHeader {
  width: number;
  height: number;
  depth: number;
  colorType: number;
  grids: Grid[];
}

export function damagedPng(file: string, problem: string): TaRasterError {
  return fileError('malformed', file, `the PNG is damaged: ${problem}. Restore the file or make it again.`);
}

function readHeader(data: Uint8Array, file: string): PngHeader {
  const width = readUint32(data, 0);
  const height = readUint32(data, 4);
  const [depth, colorType, compression, filter, interlace] = data.subarray(8);
  const layout = LAYOUTS[colorType];
  if (data.length !== 13 || !layout?.depths.includes(depth) || compression !== 0 || filter !== 0 || interlace > 1) {
    throw damagedPng(file, 'its header describes no valid pixel format');
  }
  if (width === 0 || height === 0) throw damagedPng(file, `its size is ${width}×${height}`);
  const grids = (interlace ? INTERLACED : WHOLE).map(([left, top, across, down]): Grid => {
    const columns = Math.ceil((width - left) / across);
    const rows = Math.ceil((height - top) / down);
    return { left, top, across, down, columns, rows, rowBytes: Math.ceil((columns * layout.channels * depth) / 8) };
  });
  return { width, height, depth, colorType, grids: grids.filter(({ columns, rows }) => columns > 0 && rows > 0) };
}

/** The `Software` chunk of every PNG that we write. */
export const SOFTWARE = 'ta-raster';

export interface PngText {
  hotspot?: Point;
  subject?: string;
  software?: string;
  seal?: string;
  /** A golden's record of what it was drawn from. */
  inputs?: string;
}

const TEXT_TYPES = ['tEXt', 'zTXt', 'iTXt'];

/** Far more than any of our values takes. Longer chunks are other programs', and are not unpacked. */
const MOST_TEXT_BYTES = 16_384;

const SOFTWARE_CHUNK = textChunk('Software', SOFTWARE);

function textChunks({ hotspot, subject }: Picture): Chunk[] {
  const chunks: Chunk[] = [];
  if (hotspot !== undefined) chunks.push(textChunk('hotspot', `${hotspot.x},${hotspot.y}`));
  if (subject !== undefined) chunks.push(textChunk('subject', toLatin1(subject)));
  chunks.push(SOFTWARE_CHUNK);
  return chunks;
}

function textChunk(keyword: string, text: string): Chunk {
  return { type: 'tEXt', data: isomorphicEncode(`${keyword}\0${text}`) };
}

/** tEXt holds only printable Latin-1. The rest becomes `\uXXXX`, and so does a backslash that would read as that. */
function toLatin1(text: string): string {
  return text.replace(/[^ -~\xa1-\xff]|\\(?=u[\da-f]{4})/g, unicodeEscape);
}

function fromLatin1(text: string): string {
  return text.replace(/\\u([\da-f]{4})/g, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));
}

/** What a PNG says of itself, without decoding it. A damaged file gives what can still be read. */
export function readPngText(bytes: Uint8Array): PngText {
  const found: PngText = {};
  if (!isPng(bytes)) return found;
  for (const { type, data } of chunksOf(bytes)) {
    if (!TEXT_TYPES.includes(type) || data.length > MOST_TEXT_BYTES) continue;
    const keyword = isomorphicDecode(data.subarray(0, Math.max(data.indexOf(0), 0)));
    if (!['hotspot', 'subject', 'Software', 'seal', 'inputs'].includes(keyword)) continue;
    const text = textOf(type, data.subarray(keyword.length + 1));
    if (text === undefined) continue;
    if (keyword === 'subject') found.subject = fromLatin1(text);
    else if (keyword === 'Software') found.software = text;
    else if (keyword === 'seal' || keyword === 'inputs') found[keyword] = text;
    else Object.assign(found, hotspotIn(text));
  }
  return found;
}

/** An editor that keeps our tEXt chunks may save them in one of the other two forms. */
function textOf(type: string, body: Uint8Array): string | undefined {
  if (type === 'tEXt') return isomorphicDecode(body);
  if (type === 'zTXt') return unpackText(body.subarray(1), isomorphicDecode);
  const afterLanguage = body.indexOf(0, 2) + 1;
  const text = body.subarray(body.indexOf(0, afterLanguage) + 1);
  return body[0] === 0 ? legacyHookDecode(text) : unpackText(text, legacyHookDecode);
}

function unpackText(packed: Uint8Array, decode: (bytes: Uint8Array) => string): string | undefined {
  try {
    const bytes = platform.inflate(packed, MOST_TEXT_BYTES, 'zlib');
    return bytes && decode(bytes);
  } catch {
    return undefined;
  }
}

function hotspotIn(text: string): Pick<PngText, 'hotspot'> {
  const match = /^\s*(-?\d{1,15})\s*,\s*(-?\d{1,15})\s*$/.exec(text);
  return match ? { hotspot: { x: Number(match[1]), y: Number(match[2]) } } : {};
}

/** An indexed picture keeps its indices and all 256 palette entries. The file holds no date and no version. */
export function encodePng(picture: Picture): Uint8Array {
  checkPicture(picture);
  return joinChunks([...leadingChunks(picture), { type: 'IDAT', data: packPixels(picture) }]);
}

/** Adds it after the header, so the first part of a PNG is enough. */
export function withEarlyText(png: Uint8Array, keyword: string, text: string): Uint8Array {
  const [{ end }] = chunksOf(png);
  return concatBytes([png.subarray(0, end), chunkBytes(textChunk(keyword, text)), png.subarray(end)]);
}

/** Adds it as the last chunk but IEND. */
export function withTextChunk(png: Uint8Array, keyword: string, text: string): Uint8Array {
  return concatBytes([png.subarray(0, -FRAME_BYTES), chunkBytes(textChunk(keyword, text)), chunkBytes(END)]);
}

function chunkBytes(chunk: Chunk): Uint8Array {
  const bytes = new Uint8Array(FRAME_BYTES + chunk.data.length);
  writeChunk(bytes, 0, chunk);
  return bytes;
}

/** The parts of a PNG whose zlib stream comes in pieces, and whose seal is known only after them. */
export function* pngAround(head: Picture, packed: Iterable<Uint8Array>, seal: () => string): Generator<Uint8Array> {
  yield joinChunks(leadingChunks(head)).subarray(0, -FRAME_BYTES);
  for (const data of packed) yield chunkBytes({ type: 'IDAT', data });
  yield withTextChunk(chunkBytes(END), 'seal', seal());
}

/** All that comes before the pixels. */
export function leadingChunks(picture: Picture): Chunk[] {
  const header = new Uint8Array(13);
  writeUint32(header, 0, picture.width);
  writeUint32(header, 4, picture.height);
  header[8] = 8;
  header[9] = picture.format === 'indexed' ? COLOR_TYPE.palette : COLOR_TYPE.rgba;
  const palette = picture.format === 'indexed' ? paletteChunks(picture.palette) : [];
  return [{ type: 'IHDR', data: header }, ...palette, ...textChunks(picture)];
}

function paletteChunks(palette: Uint8Array): Chunk[] {
  const colors = new Uint8Array(768);
  let alphaCount = 0;
  for (let index = 0; index < 256; index++) {
    colors[index * 3] = palette[index * 4];
    colors[index * 3 + 1] = palette[index * 4 + 1];
    colors[index * 3 + 2] = palette[index * 4 + 2];
    if (palette[index * 4 + 3] !== 255) alphaCount = index + 1;
  }
  const chunks: Chunk[] = [{ type: 'PLTE', data: colors }];
  const alphas = new Uint8Array(alphaCount);
  for (let index = 0; index < alphaCount; index++) alphas[index] = palette[index * 4 + 3];
  if (alphaCount > 0) chunks.push({ type: 'tRNS', data: alphas });
  return chunks;
}

/** A model's texels repeat exactly, and matching them packs better than any prediction. Scenery is the other way round. */
export function packPixels({ format, pixels, width, height }: Picture): Uint8Array {
  if (format === 'rgba' && isSmooth(pixels.subarray(-4 * width)))
    return platform.deflate(rowsOfSteps(pixels, width, height), 'runs');
  const rows = unfilteredRows(pixels, format === 'indexed' ? width : width * 4, height);
  return platform.deflate(rows, format === 'rgba' ? 'fast' : 'runs');
}

const SMALL_STEP = 8;

/** Whether the colour of an RGBA row changes often, and mostly by little. */
function isSmooth(row: Uint8Array): boolean {
  let [small, large] = [0, 0];
  for (let at = 4; at < row.length; at++) {
    const step = Math.abs(row[at] - row[at - 4]);
    if (step > SMALL_STEP) large++;
    else if (step > 0) small++;
  }
  return small > Math.max(2 * large, row.length / 16);
}

const SUB_FILTER = 1;
const TOP_BITS = 0x80808080 | 0;

/** RGBA rows in which each byte is its difference from the pixel before. */
function rowsOfSteps(pixels: Uint8Array, width: number, height: number): Uint8Array {
  const rows = new Uint8Array((width * 4 + 1) * height);
  const [source, target] = [pixels, rows].map(viewOf);
  for (let y = 0, from = 0, to = 0; y < height; y++) {
    rows[to++] = SUB_FILTER;
    for (let x = 0, before = 0; x < width; x++, from += 4, to += 4) {
      const pixel = source.getInt32(from, true);
      // Four bytes at once. Their top bits are dealt with apart, so that none borrows from the next.
      target.setInt32(to, ((pixel | TOP_BITS) - (before & ~TOP_BITS)) ^ (~(pixel ^ before) & TOP_BITS), true);
      before = pixel;
    }
  }
  return rows;
}

export function unfilteredRows(pixels: Uint8Array, rowBytes: number, height: number): Uint8Array {
  const rows = new Uint8Array((rowBytes + 1) * height);
  for (let y = 0; y < height; y++) rows.set(pixels.subarray(y * rowBytes, (y + 1) * rowBytes), y * (rowBytes + 1) + 1);
  return rows;
}

/** The rule of the warning on a picture that is only the first frame of its file. */
export const ANIMATED_PNG = 'animated-png';

/** Reads any PNG. One with a palette keeps its indices; every other kind becomes 8-bit RGBA. */
export function decodePng(bytes: Uint8Array): Picture {
  if (!isBytes(bytes)) throw usageError("decodePng takes a file's bytes, as a Uint8Array or a Buffer.");
  return readPng(bytes, 'PNG data');
}

export function readPng(bytes: Uint8Array, file: string): Picture {
  const { chunks, header, packed } = readChunks(bytes, file);
  checkPictureSize(header.width, header.height, file);
  const rows = inflateRows(packed, header, file);
  const common = { width: header.width, height: header.height, ...labelsOf(bytes), warnings: warningsOf(chunks, file) };
  return header.colorType === COLOR_TYPE.palette
    ? { ...common, format: 'indexed', ...readIndexed(header, rows, chunks, file) }
    : { ...common, format: 'rgba', pixels: readColors(rows, chunks, file) };
}

export function labelsOf(bytes: Uint8Array): Pick<Picture, 'hotspot' | 'subject'> {
  const { hotspot, subject } = readPngText(bytes);
  return { ...(hotspot && { hotspot }), ...(subject !== undefined && { subject }) };
}

interface PngParts {
  header: PngHeader;
  /** The first chunk of each type. */
  chunks: Map<string, Uint8Array>;
  packed: Uint8Array;
}

export function readChunks(bytes: Uint8Array, file: string): PngParts {
  if (!isPng(bytes)) throw notPngError(bytes, file);
  const chunks = new Map<string, Uint8Array>();
  const packed: Uint8Array[] = [];
  for (const chunk of chunksOf(bytes)) {
    const name = /^[a-z]{4}$/i.test(chunk.type) ? `its ${chunk.type} chunk` : 'a chunk';
    if (!isIntact(bytes, chunk)) throw damagedPng(file, `${name} has a wrong checksum (CRC)`);
    if (chunk.type === 'IDAT') packed.push(chunk.data);
    else if (!chunks.has(chunk.type)) chunks.set(chunk.type, chunk.data);
  }
  if (!chunks.has('IEND')) {
    const problem = `the PNG is truncated: it ends after ${bytes.length} bytes. Restore the file or make it again.`;
    throw fileError('malformed', file, problem);
  }
  const header = chunks.get('IHDR');
  if (header === undefined) throw damagedPng(file, 'it has no header');
  if (packed.length === 0) throw damagedPng(file, 'it has no pixel data');
  return { header: readHeader(header, file), chunks, packed: packed.length === 1 ? packed[0] : concatBytes(packed) };
}

/** Never unpacks more than the header's size calls for. */
export function inflateRows(packed: Uint8Array, { grids, width, height }: PngHeader, file: string): Uint8Array {
  const needed = grids.reduce((sum, { rows, rowBytes }) => sum + rows * (rowBytes + 1), 0);
  let rows: Uint8Array | undefined;
  try {
    rows = platform.inflate(packed, needed, 'zlib');
  } catch (error) {
    throw damagedPng(file, `its pixel data cannot be unpacked (${(error as Error).message})`);
  }
  if (rows === undefined) throw damagedPng(file, `it holds more than its ${width}×${height} pixels`);
  if (rows.length < needed) throw damagedPng(file, `it holds fewer than its ${width}×${height} pixels`);
  return rows;
}

/**
 * pngjs gives no palette indices and needs Node, so it reads only the other kinds. It inflates without a bound and
 * refuses harmless oddities, so it gets a clean copy of what was checked.
 */
function readColors(rows: Uint8Array, chunks: Map<string, Uint8Array>, file: string): Uint8Array {
  const kept = ['IHDR', 'tRNS'].flatMap((type): Chunk[] => {
    const data = chunks.get(type);
    return data ? [{ type, data }] : [];
  });
  const clean = joinChunks([...kept, { type: 'IDAT', data: platform.deflate(rows, 'stored') }]);
  try {
    return platform.decodeTrueColor(clean, file);
  } catch (error) {
    if (error instanceof TaRasterError) throw error;
    throw damagedPng(file, `its pixels cannot be decoded (${(error as Error).message})`);
  }
}

function warningsOf(chunks: Map<string, Uint8Array>, file: string): Finding[] {
  const control = chunks.get('acTL');
  const frames = control ? readUint32(control, 0) : 1;
  if (frames <= 1) return [];
  const message = `${file}: this PNG is an animation of ${frames} frames, and only the first is read.`;
  return [{ rule: ANIMATED_PNG, severity: 'warning', message, file }];
}

/** Fills a short palette up to 256 entries. It is transparent, and its colour spells "pad" so that it can be told. */
const PADDING = [0x70, 0x61, 0x64, 0];

/** How many of the 256 entries are the picture's own, and not padding. */
export function paletteSize(palette: Uint8Array): number {
  let size = 256;
  const isPadding = (index: number): boolean => PADDING.every((byte, at) => palette[index * 4 + at] === byte);
  while (size > 0 && isPadding(size - 1)) size--;
  return size;
}

/** The indices and the 256 × RGBA palette of a palette PNG, from its inflated rows, which are overwritten. */
function readIndexed(
  header: PngHeader,
  rows: Uint8Array,
  chunks: Map<string, Uint8Array>,
  file: string,
): { pixels: Uint8Array; palette: Uint8Array } {
  const palette = paletteOf(chunks, file);
  const size = paletteSize(palette);
  const pixels = readIndices(header, rows, file);
  if (size < 256 && pixels.some((index) => index >= size)) {
    throw damagedPng(file, `a pixel lies outside its palette of ${size} entries`);
  }
  return { pixels, palette };
}

export function paletteOf(chunks: Map<string, Uint8Array>, file: string): Uint8Array {
  const colors = chunks.get('PLTE');
  if (!colors?.length || colors.length > 768 || colors.length % 3 !== 0) {
    throw damagedPng(file, 'its palette is missing or has an impossible length');
  }
  const size = colors.length / 3;
  const alphas = chunks.get('tRNS');
  const palette = new Uint8Array(1024);
  for (let index = 0; index < size; index++) {
    for (let channel = 0; channel < 3; channel++) palette[index * 4 + channel] = colors[index * 3 + channel];
    palette[index * 4 + 3] = alphas?.[index] ?? 255;
  }
  for (let index = size; index < 256; index++) palette.set(PADDING, index * 4);
  return palette;
}

function readIndices(header: PngHeader, rows: Uint8Array, file: string): Uint8Array {
  const { width, height, depth } = header;
  const pixels = new Uint8Array(width * height);
  let at = 0;
  for (const grid of header.grids) {
    let above: Uint8Array = new Uint8Array(grid.rowBytes);
    for (let y = grid.top; y < height; y += grid.down) {
      const filter = rows[at++];
      const row = rows.subarray(at, at + grid.rowBytes);
      unfilter(filter, row, above, 1, file);
      spread(row, depth, grid, pixels, y * width + grid.left);
      above = row;
      at += grid.rowBytes;
    }
  }
  return pixels;
}

type Predictor = (left: number, up: number, corner: number) => number;

/** Filters 1 to 4: Sub, Up, Average and Paeth. */
const PREDICTORS: Predictor[] = [(left) => left, (_, up) => up, (left, up) => (left + up) >> 1, paeth];

function paeth(left: number, up: number, corner: number): number {
  const fromLeft = Math.abs(up - corner);
  const fromUp = Math.abs(left - corner);
  const fromCorner = Math.abs(left + up - 2 * corner);
  if (fromLeft <= fromUp && fromLeft <= fromCorner) return left;
  return fromUp <= fromCorner ? up : corner;
}

/** A filter predicts each byte from the same byte of the pixels around it. */
export function unfilter(filter: number, row: Uint8Array, above: Uint8Array, pixelBytes: number, file: string): void {
  if (filter === 0) return;
  if (filter > 4) throw damagedPng(file, `a row has the unknown filter ${filter}`);
  const predict = PREDICTORS[filter - 1];
  for (let i = 0; i < pixelBytes; i++) row[i] += predict(0, above[i], 0);
  for (let i = pixelBytes; i < row.length; i++) row[i] += predict(row[i - pixelBytes], above[i], above[i - pixelBytes]);
}

export function spread(
  row: Uint8Array,
  depth: number,
  { columns, across }: Grid,
  pixels: Uint8Array,
  start: number,
): void {
  if (depth === 8 && across === 1) {
    pixels.set(row, start);
    return;
  }
  const mask = (1 << depth) - 1;
  for (let column = 0, bit = 0; column < columns; column++, bit += depth) {
    pixels[start + column * across] = (row[bit >> 3] >> (8 - depth - (bit & 7))) & mask;
  }
}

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
function notPngError(bytes: Uint8Array, file: string): TaRasterError {
  const start = String.fromCharCode(...bytes.subarray(0, 64));
  const format = OTHER_FORMATS.find(([pattern]) => pattern.test(start))?.[1];
  if (format === undefined) return lfsPointerError(bytes, file) ?? fileError('malformed', file, problemOf(start));
  return fileError('unsupported', file, `this is ${format} picture, not a PNG. Save the original as a PNG.`);
}

function problemOf(start: string): string {
  if (start === '') return 'the file is empty, so it is not a PNG. Restore it or make it again.';
  if ('\x89PNG\r\n\x1a\n'.startsWith(start)) {
    return `the PNG is truncated: it ends after ${start.length} bytes. Restore the file or make it again.`;
  }
  if (/^.{1,3}PNG[\r\n]/s.test(start)) {
    return 'the PNG was damaged by being treated as text. Put `*.png binary` in .gitattributes, and restore the file.';
  }
  if (/^\s*<[!?a-z]/i.test(start)) return 'this is HTML or XML text, not a PNG. Fetch or export the picture again.';
  return 'this is not a PNG: it lacks the PNG signature. Save the picture as a PNG.';
}
