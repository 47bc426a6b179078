/** Reads an exported suite as an outsider would, by the layouts in docs/conformance.md. It uses nothing of src/. */

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { computedTables } from './literal-colors.js';

const text = (bytes, at) => bytes.toString('latin1', at, bytes.indexOf(0, at));
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));

function readPieces(bytes, first, parent, pieces = []) {
  for (let at = first; ; at = bytes.readInt32LE(at + 44)) {
    const field = (n) => bytes.readInt32LE(at + n * 4);
    const faces = times(field(2), (i) => {
      const word = (n) => bytes.readInt32LE(field(10) + i * 32 + n * 4);
      const indices = (count) => times(count, (j) => bytes.readUInt16LE(word(3) + j * 2));
      const texture = word(4) ? text(bytes, word(4)) : undefined;
      return { color: word(0), corners: indices(word(1)), firstThree: indices(3), texture, flags: word(7) };
    });
    const vertices = times(field(1), (i) => times(3, (axis) => bytes.readInt32LE(field(9) + i * 12 + axis * 4)));
    const offset = [field(4), field(5), field(6)];
    const piece = { name: text(bytes, field(7)), parent, selection: field(3), offset, vertices, faces };
    pieces.push(piece);
    if (field(12)) readPieces(bytes, field(12), piece, pieces);
    if (!field(11)) return pieces;
  }
}

function readFrame(bytes, at) {
  const [width, height, originX, originY] = times(4, (n) => bytes.readInt16LE(at + n * 2));
  const pixels = bytes.subarray(bytes.readInt32LE(at + 16));
  const parts = times(bytes[at + 10], (i) => readFrame(bytes, pixels.readInt32LE(i * 4)));
  const [key, packed, , blended] = bytes.subarray(at + 8);
  return { width, height, originX, originY, key, packed, blended, pixels, parts };
}

function readGaf(bytes) {
  const entries = times(bytes.readInt32LE(4), (i) => {
    const entry = bytes.readInt32LE(12 + i * 4);
    const frames = times(bytes.readUInt16LE(entry), (j) => ({
      ...readFrame(bytes, bytes.readInt32LE(entry + 40 + j * 8)),
      ticks: bytes.readUInt16LE(entry + 44 + j * 8),
    }));
    return [text(bytes, entry + 8), { frames, loops: bytes[entry + 2] !== 0 }];
  });
  return Object.fromEntries(entries);
}

/** Keys and sections in lower case; values are numbers where they can be. */
function readTdf(bytes) {
  const open = [{}];
  for (const [token, name, key, value] of bytes.toString().matchAll(/\[(.+?)\]|(\w+)=(.*?);|\}/g)) {
    if (token === '}') open.shift();
    else if (key) open[0][key.toLowerCase()] = Number.isNaN(Number(value)) ? value : Number(value);
    else {
      open.unshift({});
      open[1][name.toLowerCase()] = open[0];
    }
  }
  return Object.values(open[0])[0];
}

function readTnt(bytes) {
  const field = (at) => bytes.readInt32LE(at);
  const [width, height, tileMap, cells, tiles] = [4, 8, 12, 16, 20].map(field);
  const cell = (i, j) => cells + (j * width + i) * 4;
  const tile = (x, y) => bytes.readUInt16LE(tileMap + ((y >> 5) * (width >> 1) + (x >> 5)) * 2);
  return {
    width,
    height,
    sea: field(36),
    h: (i, j) => bytes[cell(i, j)],
    code: (i, j) => bytes.readUInt16LE(cell(i, j) + 1),
    names: times(field(28), (i) => text(bytes, field(32) + i * 132 + 4)),
    minimap: field(44) & 1 && ((x, y) => bytes[field(40) + 8 + y * field(field(40)) + x]),
    pixel: (x, y) => bytes[tiles + tile(x, y) * 1024 + (y & 31) * 32 + (x & 31)],
  };
}

export function openExport(folder: string) {
  function reader(pathOf, parse) {
    const known = new Map();
    return (name) => {
      if (!known.has(name)) known.set(name, parse(readFileSync(join(folder, 'game', pathOf(name)))));
      return known.get(name);
    };
  }
  const table = reader(
    (type) => `palettes/PALETTE.${type}`,
    (bytes) => bytes,
  );
  return {
    cases: JSON.parse(readFileSync(join(folder, 'cases.json'), 'utf8')).cases,
    PAL: table('PAL'),
    computed: computedTables(table('PAL')),
    anyBrightness: computedTables(table('PAL'), { anyBrightness: true }),
    stablySorted: computedTables(table('PAL'), { stable: true }),
    SHD: table('SHD'),
    ALP: table('ALP'),
    LHT: table('LHT'),
    GUIPAL: readFileSync(join(folder, 'game/palettes/GUIPAL.PAL')),
    model: reader(
      (name) => `objects3d/${name}.3do`,
      (bytes) => readPieces(bytes, 0, undefined),
    ),
    gaf: reader((path) => `${path}.gaf`, readGaf),
    unit: reader((name) => `units/${name}.fbi`, readTdf),
    feature: reader((name) => `features/suite/${name}.tdf`, readTdf),
    weapon: reader((name) => `weapons/${name}.tdf`, readTdf),
    scene: reader((name) => `scenes/${name}.json`, JSON.parse),
    tnt: reader((name) => `maps/${name}.tnt`, readTnt),
    ota: reader((name) => `maps/${name}.ota`, readTdf),
  };
}
