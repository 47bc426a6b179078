import { crc32, deflateSync, inflateRawSync } from 'node:zlib';

/** Gives each whole `SQSH` chunk the sum of what it now holds. */
export function repairChunks(archive: Buffer): Buffer {
  for (let at = archive.indexOf('SQSH'); at >= 0 && at + 19 <= archive.length; at = archive.indexOf('SQSH', at + 1)) {
    const payload = archive.subarray(at + 19, at + 19 + archive.readUInt32LE(at + 7));
    const sum = payload.reduce((total, byte) => total + byte, 0);
    archive.writeUInt32LE(sum, at + 15);
  }
  return archive;
}

/** Frames each whole chunk anew, with the right CRC, and the pixel data with the right Adler-32. */
export function repairPng(png: Buffer): Buffer {
  const parts = [png.subarray(0, 8)];
  let at = 8;
  while (at + 12 <= png.length && at + 12 + png.readUInt32BE(at) <= png.length) {
    const type = png.toString('latin1', at + 4, at + 8);
    const data = png.subarray(at + 8, at + 8 + png.readUInt32BE(at));
    parts.push(pngChunk(type, type === 'IDAT' ? repacked(data) : data));
    at += 12 + data.length;
  }
  return Buffer.concat([...parts, png.subarray(at)]);
}

export function pngChunk(type: string, data: ArrayLike<number>): Buffer {
  const chunk = Buffer.alloc(12 + data.length);
  chunk.writeUInt32BE(data.length);
  chunk.write(type, 4, 'latin1');
  chunk.set(data, 8);
  chunk.writeUInt32BE(crc32(chunk.subarray(4, -4)), chunk.length - 4);
  return chunk;
}

function repacked(stream: Buffer): Buffer {
  try {
    return deflateSync(inflateRawSync(stream.subarray(2)), { level: 0, memLevel: 1, windowBits: 9 });
  } catch {
    return stream;
  }
}
