import { constants, deflateSync } from 'node:zlib';
import type { Picture } from './picture.js';
import { checkPicture } from './picture-check.js';
import { type Chunk, joinChunks, writeUint32 } from './png-chunks.js';
import { COLOR_TYPE } from './png-header.js';
import { textChunks } from './png-text.js';

/** An indexed picture keeps its indices and all 256 palette entries. The file holds no date and no version. */
export function encodePng(picture: Picture): Uint8Array {
  checkPicture(picture);
  return joinChunks([...leadingChunks(picture), { type: 'IDAT', data: packPixels(picture) }]);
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
  const colors = Buffer.allocUnsafe(768);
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

/** Rows stay unfiltered: a model's texels repeat exactly, and matching them packs better than any prediction. */
export function packPixels({ format, pixels, width, height }: Picture): Uint8Array {
  const rows = unfilteredRows(pixels, format === 'indexed' ? width : width * 4, height);
  const chunkSize = Math.max(constants.Z_MIN_CHUNK, rows.length >> 1);
  return deflateSync(rows, format === 'rgba' ? { level: 3, chunkSize } : { strategy: constants.Z_RLE, chunkSize });
}

function unfilteredRows(pixels: Uint8Array, rowBytes: number, height: number): Uint8Array {
  const rows = Buffer.allocUnsafe((rowBytes + 1) * height);
  // Spreading the rows in place needs no view of each.
  rows.set(pixels);
  for (let y = height - 1; y >= 0; y--) {
    rows.copyWithin(y * (rowBytes + 1) + 1, y * rowBytes, (y + 1) * rowBytes);
    rows[y * (rowBytes + 1)] = 0;
  }
  return rows;
}
