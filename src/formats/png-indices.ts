import { damagedPng, type Pass, type PngHeader } from './png-header.js';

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
export function readIndexed(
  header: PngHeader,
  rows: Uint8Array,
  chunks: Map<string, Uint8Array>,
  file: string,
): { pixels: Uint8Array; palette: Uint8Array } {
  const colors = chunks.get('PLTE');
  if (!colors?.length || colors.length > 768 || colors.length % 3 !== 0) {
    throw damagedPng(file, 'its palette is missing or has an impossible length');
  }
  const size = colors.length / 3;
  const pixels = readIndices(header, rows, file);
  if (size < 256 && pixels.some((index) => index >= size)) {
    throw damagedPng(file, `a pixel lies outside its palette of ${size} entries`);
  }
  const alphas = chunks.get('tRNS');
  const palette = new Uint8Array(1024);
  for (let index = 0; index < size; index++) {
    for (let channel = 0; channel < 3; channel++) palette[index * 4 + channel] = colors[index * 3 + channel];
    palette[index * 4 + 3] = alphas?.[index] ?? 255;
  }
  for (let index = size; index < 256; index++) palette.set(PADDING, index * 4);
  return { pixels, palette };
}

function readIndices(header: PngHeader, rows: Uint8Array, file: string): Uint8Array {
  const { width, height, depth } = header;
  const pixels = new Uint8Array(width * height);
  let at = 0;
  for (const pass of header.passes) {
    let above: Uint8Array = new Uint8Array(pass.rowBytes);
    for (let y = pass.top; y < height; y += pass.down) {
      const filter = rows[at++];
      const row = rows.subarray(at, at + pass.rowBytes);
      if (filter > 4) throw damagedPng(file, `a row has the unknown filter ${filter}`);
      if (filter > 0) unfilter(row, above, PREDICTORS[filter - 1]);
      spread(row, depth, pass, pixels, y * width + pass.left);
      above = row;
      at += pass.rowBytes;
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

function unfilter(row: Uint8Array, above: Uint8Array, predict: Predictor): void {
  row[0] += predict(0, above[0], 0);
  for (let i = 1; i < row.length; i++) row[i] += predict(row[i - 1], above[i], above[i - 1]);
}

function spread(row: Uint8Array, depth: number, { columns, across }: Pass, pixels: Uint8Array, start: number): void {
  if (depth === 8 && across === 1) {
    pixels.set(row, start);
    return;
  }
  const mask = (1 << depth) - 1;
  for (let column = 0, bit = 0; column < columns; column++, bit += depth) {
    pixels[start + column * across] = (row[bit >> 3] >> (8 - depth - (bit & 7))) & mask;
  }
}
