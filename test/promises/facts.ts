// What is promised about an output: pixels and fields, but not wording, markup or compressed bytes.
// Pictures are decoded by other libraries, so that a fault in both our writer and our reader cannot hide.
import { createHash } from 'node:crypto';
import { GifReader } from 'omggif';
import { PNG } from 'pngjs';

/** Fields that hold prose or a command to copy. Only whether they are empty counts. */
const WORDING = ['message', 'text', 'commonCauses', 'mismatches', 'notes', 'effects', 'accept', 'render', 'command'];
/** Lists to which a later release may add, for a new rule, or a new kind of subject and its files. */
const GROWING = ['findings', 'warnings', 'subjects', 'files', 'written'];

const digest = (bytes: Uint8Array) => createHash('sha256').update(bytes).digest('hex').slice(0, 12);

/** `format` is a file's extension. Of a format that is not named here, only that there is something counts. */
export function factsOf(format: string, bytes: Buffer): unknown {
  if (format === 'png') return pngFacts(bytes);
  if (format === 'gif') return gifFacts(bytes);
  if (format === 'pcx') return digest(bytes);
  if (format === 'json') return JSON.parse(String(bytes), fieldFacts);
  if (format === 'xml') return String(bytes).match(/<(testcase|failure|error)\b| (class)?name="[^"]*"/g);
  return bytes.length > 0;
}

export const factsOfFile = (path: string, bytes: Uint8Array) => factsOf(path.split('.').at(-1), Buffer.from(bytes));

function fieldFacts(key: string, value: unknown) {
  const wording = (words: string | string[]) =>
    `${Array.isArray(words) ? 'list' : 'text'}${words.length ? '' : ', empty'}`;
  if (WORDING.includes(key) && (typeof value === 'string' || Array.isArray(value))) return wording(value);
  if (key === 'disabled')
    return Object.fromEntries(Object.entries(value).map(([option, why]) => [option, wording(why)]));
  if (typeof value !== 'string') return value;
  return key === 'png' ? pngFacts(Buffer.from(value, 'base64')) : value.replaceAll('\\', '/');
}

function pngFacts(file: Buffer) {
  const chunks: { type: string; data: Buffer }[] = [];
  for (let at = 8; at < file.length; at += 12 + file.readUInt32BE(at)) {
    const data = file.subarray(at + 8, at + 8 + file.readUInt32BE(at));
    chunks.push({ type: file.toString('latin1', at + 4, at + 8), data });
  }
  const all = (wanted: string) => chunks.filter(({ type }) => type === wanted).map(({ data }) => data);
  const [header] = all('IHDR');
  const frames = [Buffer.concat(all('IDAT')), ...all('fdAT').map((data) => data.subarray(4))];
  const [palette] = all('PLTE');
  const delays = all('fcTL').map((data) => Math.round((1000 * data.readUInt16BE(20)) / data.readUInt16BE(22)));
  return {
    size: `${header.readUInt32BE(0)}x${header.readUInt32BE(4)}`,
    pixels: digest(Buffer.concat(frames.map((frame) => unpack(file.subarray(0, 8), header, frame)))),
    palette: palette
      ? digest(Buffer.concat([palette, Buffer.alloc(256, 255).map((_, at) => all('tRNS')[0]?.[at] ?? 255)]))
      : null,
    ...(delays.length > 0 && { delays, plays: all('acTL')[0].readUInt32BE(4) }),
    ...Object.fromEntries(all('tEXt').map((data) => data.toString('latin1').split('\0'))),
  };
}

/** pngjs knows neither indices nor animation, so each frame goes to it as a still, and an indexed one as grey. */
function unpack(signature: Buffer, header: Buffer, frame: Buffer) {
  const [COLOR_TYPE, INDEXED, GREY] = [9, 3, 0];
  const still = Buffer.from(header);
  if (still[COLOR_TYPE] === INDEXED) still[COLOR_TYPE] = GREY;
  const chunks = Object.entries({ IHDR: still, IDAT: frame, IEND: Buffer.alloc(0) }).map(([type, data]) => {
    const chunk = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
    chunk.writeUInt32BE(data.length);
    return chunk;
  });
  return PNG.sync.read(Buffer.concat([signature, ...chunks]), { checkCRC: false }).data;
}

function gifFacts(file: Buffer) {
  const gif = new GifReader(file);
  const frames = Array.from({ length: gif.numFrames() }, (_, frame) => {
    const pixels = new Uint8Array(gif.width * gif.height * 4);
    gif.decodeAndBlitFrameRGBA(frame, pixels);
    return `${digest(pixels)} for ${gif.frameInfo(frame).delay}`;
  });
  return { size: `${gif.width}x${gif.height}`, frames, loops: gif.loopCount() };
}

/** Says where `now` lacks or changes something that was `promised`. Added fields are no break. */
export function breaks(promised: unknown, now: unknown, path = ''): string[] {
  const show = (value: unknown) => JSON.stringify(value)?.slice(0, 200) ?? 'missing';
  const changed = () => [`${path} was ${show(promised)}, and is ${show(now)}`];
  if (typeof promised !== 'object' || promised === null) return promised === now ? [] : changed();
  if (typeof now !== 'object' || now === null || Array.isArray(promised) !== Array.isArray(now)) return changed();
  if (Array.isArray(promised) && Array.isArray(now)) {
    if (GROWING.includes(path.split('.').at(-1))) {
      const lost = promised.filter((item) => now.every((other) => breaks(item, other).length > 0));
      return lost.map((item) => `${path} no longer has ${show(item)}`);
    }
    if (promised.length !== now.length) return [`${path} had ${promised.length} items, and has ${now.length}`];
  }
  return Object.entries(promised).flatMap(([key, value]) => breaks(value, now[key], path ? `${path}.${key}` : key));
}
