import { fileError, usageError } from '../diagnostics/error.js';
import { checkLimit } from '../diagnostics/limits.js';
import { ByteReader, ByteWriter, nameBytes, plainBytes } from './bytes.js';
import { decodeName } from './text.js';

export const CELL_SIDE = 16;
export const TILE_SIDE = 32;
export const TILE_BYTES = TILE_SIDE * TILE_SIDE;

/** The codes of a cell that anchors no feature. A void cell also refuses to have one on it. */
export const NO_FEATURE = 0xffff;
export const VOID_CELL = 0xfffc;

/** A map's terrain. Every grid is stored row by row from the top. */
export interface Tnt {
  version: 0x2000 | 0x1020;
  /** In cells. */
  width: number;
  height: number;
  sea: number;
  /** A tile's number for each 2×2 cells. */
  tileMap: Uint16Array;
  /** The palette indices of each tile in turn. */
  tiles: Uint8Array;
  /** At the top left corner of each cell. */
  heights: Uint8Array;
  /** For each cell `NO_FEATURE`, `VOID_CELL`, or a position in `featureNames`, which may lie past their end. */
  codes: Uint16Array;
  featureNames: string[];
  /** The map fills its top left, in proportion. */
  minimap?: { width: number; height: number; pixels: Uint8Array };
}

/** What the two versions store differently: a cell, and where the header has the minimap's offset and flag. */
const LAYOUTS = {
  8192: { cellBytes: 4, minimapField: 40 },
  4128: { cellBytes: 8, minimapField: 56 },
};
const KINGDOMS = 0x4000;
const HEADER_BYTES = 64;
const NAME_RECORD_BYTES = 132;
const NAME_BYTES = 128;
const MOST_NAMES = 0xfffb;
const MOST_OLD_NAMES = 0xfc;

export function readTnt(bytes: Uint8Array, file: string): Tnt {
  const reader = new ByteReader(plainBytes(bytes), file);
  reader.require(0, HEADER_BYTES, 'the TNT header');
  const version = reader.u32(0);
  if (version === KINGDOMS) {
    throw fileError('unsupported', file, "this is a map of TA: Kingdoms. Only Total Annihilation's maps are read.");
  }
  if (version !== 0x2000 && version !== 0x1020) {
    throw reader.malformed(`this is no TNT map: its version is 0x${version.toString(16)}, not 0x2000 or 0x1020.`);
  }
  const [width, height] = [reader.u32(4), reader.u32(8)];
  checkLimit('mapSide', Math.max(width, height), file);
  if (width < 2 || height < 2) throw reader.malformed(`a map of ${width}×${height} cells has no room for one tile.`);

  const tileMapAt = reader.u32(12);
  const tileMap = new Uint16Array((width >> 1) * (height >> 1));
  reader.require(tileMapAt, tileMap.byteLength, 'the tile map');
  for (let i = 0; i < tileMap.length; i++) tileMap[i] = reader.view.getUint16(tileMapAt + i * 2, true);
  // A copy lets the rest of the file go, and starts on a whole word.
  const tiles = reader.slice(reader.u32(20), reader.u32(24) * TILE_BYTES, 'the block of tiles').slice();
  const cells = readCells(reader, version, width * height);
  const [featureNames, minimap] = [readNames(reader), readMinimap(reader, version)];
  return { version, width, height, sea: reader.u8(36), tileMap, tiles, ...cells, featureNames, minimap };
}

/** A map whose minimap is damaged can still be drawn, and so has none. */
function readMinimap(reader: ByteReader, version: Tnt['version']): Tnt['minimap'] {
  const { minimapField } = LAYOUTS[version];
  const at = reader.u32(minimapField);
  if (!(reader.u32(minimapField + 4) & 1) || !reader.holds(at, 8)) return undefined;
  const [width, height] = [reader.u32(at), reader.u32(at + 4)];
  if (!reader.holds(at + 8, width * height)) return undefined;
  return { width, height, pixels: reader.slice(at + 8, width * height, 'the minimap').slice() };
}

function readCells(reader: ByteReader, version: Tnt['version'], count: number): Pick<Tnt, 'heights' | 'codes'> {
  const { cellBytes } = LAYOUTS[version];
  const cells = reader.slice(reader.u32(16), count * cellBytes, 'the block of cells');
  const heights = new Uint8Array(count);
  const codes = new Uint16Array(count);
  for (let cell = 0, at = 0; cell < count; cell++, at += cellBytes) {
    heights[cell] = cells[at];
    const code = version === 0x2000 ? cells[at + 1] | (cells[at + 2] << 8) : cells[at + 2];
    const counts = version === 0x2000 ? code < MOST_NAMES || code === VOID_CELL : code < MOST_OLD_NAMES;
    codes[cell] = counts ? code : NO_FEATURE;
  }
  return { heights, codes };
}

function readNames(reader: ByteReader): string[] {
  const count = Math.min(reader.u32(28), MOST_NAMES);
  if (count === 0) return [];
  const records = reader.slice(reader.u32(32), count * NAME_RECORD_BYTES, 'the list of feature names');
  return Array.from({ length: count }, (_, i) => {
    const field = records.subarray((i + 1) * NAME_RECORD_BYTES - NAME_BYTES, (i + 1) * NAME_RECORD_BYTES);
    return decodeName(field.subarray(0, field.includes(0) ? field.indexOf(0) : undefined));
  });
}

/** Writes a TNT that reads back the same. */
export function writeTnt(tnt: Tnt, minimap = tnt.minimap): Uint8Array {
  const { version, width, height, tileMap, tiles, heights, codes, featureNames } = tnt;
  const { cellBytes, minimapField } = LAYOUTS[version];
  if (version === 0x1020 && codes.some((code) => code >= MOST_OLD_NAMES && code !== NO_FEATURE)) {
    throw usageError(`A TNT of version 0x1020 has no void cells, and names at most ${MOST_OLD_NAMES} features.`);
  }
  const out = new ByteWriter();
  const header = out.reserve(HEADER_BYTES);
  const setField = (at: number, value: number): void => header.setUint32(at, value, true);
  const addSection = (field: number, length: number): DataView => {
    setField(field, out.length);
    return out.reserve(length);
  };
  setField(0, version);
  setField(4, width);
  setField(8, height);
  setField(24, tiles.length / TILE_BYTES);
  setField(28, featureNames.length);
  setField(36, tnt.sea);

  const numbers = addSection(12, tileMap.byteLength);
  for (let i = 0; i < tileMap.length; i++) numbers.setUint16(i * 2, tileMap[i], true);
  const cells = addSection(16, heights.length * cellBytes);
  for (let cell = 0, at = 0; cell < heights.length; cell++, at += cellBytes) {
    cells.setUint8(at, heights[cell]);
    if (version === 0x2000) cells.setUint16(at + 1, codes[cell], true);
    else cells.setUint8(at + 2, codes[cell]);
  }
  setField(20, out.add(tiles));
  const names = addSection(32, featureNames.length * NAME_RECORD_BYTES);
  featureNames.forEach((name, i) => {
    names.setUint32(i * NAME_RECORD_BYTES, i, true);
    new Uint8Array(names.buffer).set(nameBytes(name, NAME_BYTES), (i + 1) * NAME_RECORD_BYTES - NAME_BYTES);
  });
  if (minimap) {
    const size = addSection(minimapField, 8);
    size.setUint32(0, minimap.width, true);
    size.setUint32(4, minimap.height, true);
    out.add(minimap.pixels);
    setField(minimapField + 4, 1);
  }
  return out.bytes();
}
