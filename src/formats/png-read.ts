import { createRequire } from 'node:module';
import { deflateSync, inflateSync } from 'node:zlib';
import { fileError, usageError } from '../problems/error.js';
import type { Finding } from '../problems/finding.js';
import { isBytes } from './byte-views.js';
import type { Picture } from './picture.js';
import { type Chunk, chunksOf, hasSignature, isIntact, joinChunks, readUint32 } from './png-chunks.js';
import { COLOR_TYPE, damagedPng, type PngHeader, readHeader } from './png-header.js';
import { readIndexed } from './png-indices.js';
import { notPngError } from './png-lookalikes.js';
import { readPngText } from './png-text.js';

/** The rule of the warning on a picture that is only the first frame of its file. */
export const ANIMATED_PNG = 'animated-png';

/** Reads any PNG. One with a palette keeps its indices; every other kind becomes 8-bit RGBA. */
export function decodePng(bytes: Uint8Array): Picture {
  if (!isBytes(bytes)) throw usageError("decodePng takes a file's bytes, as a Uint8Array or a Buffer.");
  return readPng(bytes, 'PNG data');
}

export function readPng(bytes: Uint8Array, file: string): Picture {
  const { chunks, header, packed } = readChunks(bytes, file);
  const rows = inflateRows(packed, header, file);
  const { software: _, ...labels } = readPngText(bytes);
  const common = { width: header.width, height: header.height, ...labels, warnings: warningsOf(chunks, file) };
  return header.colorType === COLOR_TYPE.palette
    ? { ...common, format: 'indexed', ...readIndexed(header, rows, chunks, file) }
    : { ...common, format: 'rgba', pixels: readColors(rows, chunks, file) };
}

interface PngParts {
  header: PngHeader;
  /** The first chunk of each type. */
  chunks: Map<string, Uint8Array>;
  packed: Uint8Array;
}

function readChunks(bytes: Uint8Array, file: string): PngParts {
  if (!hasSignature(bytes)) throw notPngError(bytes, file);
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
  return { header: readHeader(header, file), chunks, packed: Buffer.concat(packed) };
}

/** Never unpacks more than the header's size calls for. */
function inflateRows(packed: Uint8Array, { passes, width, height }: PngHeader, file: string): Uint8Array {
  const needed = passes.reduce((sum, { rows, rowBytes }) => sum + rows * (rowBytes + 1), 0);
  let rows: Uint8Array;
  try {
    rows = inflateSync(packed, { maxOutputLength: needed });
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === 'ERR_BUFFER_TOO_LARGE') throw damagedPng(file, `it holds more than its ${width}×${height} pixels`);
    throw damagedPng(file, `its pixel data cannot be unpacked (${message})`);
  }
  if (rows.length < needed) throw damagedPng(file, `it holds fewer than its ${width}×${height} pixels`);
  return rows;
}

/** pngjs inflates without a bound and refuses harmless oddities, so it gets a clean copy of what was checked. */
function readColors(rows: Uint8Array, chunks: Map<string, Uint8Array>, file: string): Uint8Array {
  const { PNG } = createRequire(import.meta.url)('pngjs') as typeof import('pngjs');
  const kept = ['IHDR', 'tRNS'].flatMap((type): Chunk[] => {
    const data = chunks.get(type);
    return data ? [{ type, data }] : [];
  });
  const clean = joinChunks([...kept, { type: 'IDAT', data: deflateSync(rows, { level: 0 }) }]);
  try {
    return new Uint8Array(PNG.sync.read(Buffer.from(clean.buffer), { checkCRC: false }).data);
  } catch (error) {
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
