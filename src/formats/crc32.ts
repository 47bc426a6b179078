const TABLE = Int32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  return crc;
});

/** The checksum of PNG and zip, for where zlib has none: a browser, and Node 22.0 and 22.1. */
export const crc32 = (bytes: Uint8Array, before = 0): number =>
  ~bytes.reduce((crc, byte) => (crc >>> 8) ^ TABLE[(crc ^ byte) & 255], ~before) >>> 0;
