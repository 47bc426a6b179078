import { inflateSync } from 'node:zlib';
import { unicodeEscape } from '../problems/words.js';
import { asBuffer } from './byte-views.js';
import type { Picture, Point } from './picture.js';
import { type Chunk, chunksOf, hasSignature } from './png-chunks.js';

/** The `Software` chunk of every PNG that we write. */
export const SOFTWARE = 'ta-raster';

export interface PngText {
  hotspot?: Point;
  subject?: string;
  software?: string;
}

const TEXT_TYPES = ['tEXt', 'zTXt', 'iTXt'];

/** Far more than any of our three values takes. Longer chunks are other programs', and are not unpacked. */
const MOST_TEXT_BYTES = 16_384;

const SOFTWARE_CHUNK = textChunk('Software', SOFTWARE);

export function textChunks({ hotspot, subject }: Picture): Chunk[] {
  const chunks: Chunk[] = [];
  if (hotspot !== undefined) chunks.push(textChunk('hotspot', `${hotspot.x},${hotspot.y}`));
  if (subject !== undefined) chunks.push(textChunk('subject', toLatin1(subject)));
  chunks.push(SOFTWARE_CHUNK);
  return chunks;
}

function textChunk(keyword: string, text: string): Chunk {
  return { type: 'tEXt', data: Buffer.from(`${keyword}\0${text}`, 'latin1') };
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
  if (!hasSignature(bytes)) return found;
  for (const { type, data } of chunksOf(bytes)) {
    if (!TEXT_TYPES.includes(type) || data.length > MOST_TEXT_BYTES) continue;
    const chunk = asBuffer(data);
    const keyword = chunk.toString('latin1', 0, chunk.indexOf(0));
    if (keyword !== 'hotspot' && keyword !== 'subject' && keyword !== 'Software') continue;
    const text = textOf(type, chunk.subarray(keyword.length + 1));
    if (text === undefined) continue;
    if (keyword === 'subject') found.subject = fromLatin1(text);
    else if (keyword === 'Software') found.software = text;
    else Object.assign(found, hotspotIn(text));
  }
  return found;
}

/** An editor that keeps our tEXt chunks may save them in one of the other two forms. */
function textOf(type: string, body: Buffer): string | undefined {
  if (type === 'tEXt') return body.toString('latin1');
  if (type === 'zTXt') return unpack(body.subarray(1))?.toString('latin1');
  const afterLanguage = body.indexOf(0, 2) + 1;
  const text = body.subarray(body.indexOf(0, afterLanguage) + 1);
  return (body[0] === 0 ? text : unpack(text))?.toString('utf8');
}

function unpack(packed: Buffer): Buffer | undefined {
  try {
    return inflateSync(packed, { maxOutputLength: MOST_TEXT_BYTES });
  } catch {
    return undefined;
  }
}

function hotspotIn(text: string): Pick<PngText, 'hotspot'> {
  const match = /^\s*(-?\d{1,15})\s*,\s*(-?\d{1,15})\s*$/.exec(text);
  return match ? { hotspot: { x: Number(match[1]), y: Number(match[2]) } } : {};
}
