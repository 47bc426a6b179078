// Turns designs into ordinary game files.

import type { Kind } from '../../assets/kinds.js';
import { type Piece, write3do } from '../../formats/3do.js';
import { ByteWriter, nameBytes, viewOf } from '../../formats/bytes.js';
import { type FrameToWrite, writeGaf } from '../../formats/gaf.js';
import { NO_FEATURE, TILE_BYTES, TILE_SIDE, VOID_CELL, writeTnt } from '../../formats/tnt.js';
import { Colors, computeLightTable } from '../../model/colors.js';
import {
  type Bitmap,
  CYAN,
  type Design,
  type Face,
  type Fields,
  GAF_KEY,
  GROUND,
  type MapDesign,
  type Part,
  type Point,
  RED,
  RETOUCHED,
  TEXTURES,
  YELLOW,
} from './art.js';
import { ANIMS, INTERFACE_COLORS } from './effect-art.js';

export type GameFile = [path: string, bytes: Uint8Array];

export function kindOf({ scene, unit, feature, weapon }: Design): Kind {
  return scene ? 'scene' : unit ? 'unit' : feature ? 'feature' : weapon ? 'weapon' : 'model';
}

export const partsOf = (parts: readonly Part[] = []): Part[] =>
  parts.flatMap((part) => [part, ...partsOf(part.children)]);

export const pixelsOf = ({ width, height, paint }: Bitmap): Uint8Array =>
  new Uint8Array(width * height).map((_, at) => paint(at % width, Math.floor(at / width)));

/** The shade row of a level face. */
const LEVEL_ROW = 27;

/** What all cases share. */
export function commonFiles(palette: Uint8Array): GameFile[] {
  const colors = new Colors(palette.filter((_, at) => at % 4 < 3));
  const { shade, blend } = colors;
  // As in a mod's own tables, which need not follow from the palette or be symmetric.
  shade[LEVEL_ROW * 256 + RETOUCHED] = YELLOW;
  blend[RETOUCHED * 256 + GROUND] = RED;
  blend[RETOUCHED] = CYAN;
  const interfacePalette = palette.slice();
  for (const [index, rgb] of Object.entries(INTERFACE_COLORS)) interfacePalette.set(rgb, Number(index) * 4);
  return [
    ['palettes/PALETTE.PAL', palette],
    ['palettes/PALETTE.SHD', shade],
    ['palettes/PALETTE.ALP', blend],
    ['palettes/PALETTE.LHT', computeLightTable(colors.palette)],
    ['palettes/GUIPAL.PAL', interfacePalette],
    ...Object.entries(ANIMS).map(([name, entries]): GameFile => [`anims/${name}.gaf`, gafFile(entries)]),
    ...Object.entries(TEXTURES).map(([name, entries]): GameFile => [`textures/${name}.gaf`, gafFile(entries)]),
  ];
}

const UNIT_FIELDS = { BMcode: 1, ZBuffer: 1, FootprintX: 2, FootprintZ: 2, MaxDamage: 100, Version: 3.1 };

export function filesOf(name: string, design: Design): GameFile[] {
  const { model, unit, feature, weapon, sprite, scene, map } = design;
  const files: GameFile[] = [];
  const add = (path: string, contents: Uint8Array | string): number =>
    files.push([path, typeof contents === 'string' ? new TextEncoder().encode(contents) : contents]);
  if (model) add(`objects3d/${name}.3do`, modelFile(model));
  if (unit) {
    add(`units/${name}.fbi`, section('UNITINFO', { UnitName: name, ObjectName: name, ...UNIT_FIELDS, ...unit }));
    add(`scripts/${name}.cob`, scriptFile(design));
  }
  if (feature) {
    const shadow: Fields = sprite?.shadow ? { seqnameshad: 'shadow' } : {};
    const art: Fields = sprite ? { filename: name, seqname: 'body', ...shadow } : { object: name };
    add(`features/suite/${name}.tdf`, section(name, { ...art, footprintx: 1, footprintz: 1, ...feature }));
  }
  if (sprite) add(`anims/${name}.gaf`, gafFile(sprite));
  if (weapon) add(`weapons/${name}.tdf`, section(name, { ...(model && { model: name }), ...weapon }));
  if (scene) add(`scenes/${name}.json`, `${JSON.stringify(map ? { map: name, ...scene } : scene, null, 2)}\n`);
  if (map) {
    add(`maps/${name}.tnt`, terrainFile(map));
    add(`maps/${name}.ota`, missionFile(map));
  }
  return files;
}

function section(name: string, fields: Fields, inner: string[] = []): string {
  const lines = Object.entries(fields).map(([key, value]) => `\t${key}=${value};\r\n`);
  return `[${name}]\r\n{\r\n${[...lines, ...inner].join('')}}\r\n`;
}

function gafFile(entries: Record<string, readonly Bitmap[]>): Uint8Array {
  const frameOf = (bitmap: Bitmap): FrameToWrite => {
    const { width, height, origin: [originX, originY] = [0, 0] } = bitmap;
    return {
      width,
      height,
      originX,
      originY,
      key: GAF_KEY,
      packed: bitmap.packed ?? false,
      ticks: 10,
      pixels: pixelsOf(bitmap),
      blended: bitmap.blended,
      subFrames: bitmap.parts?.map(frameOf),
    };
  };
  return writeGaf(
    Object.entries(entries).map(([name, frames]) => ({
      name,
      loops: name !== 'once',
      frames: () => frames.map(frameOf),
    })),
  );
}

const fixed = (pixels: number): number => Math.round(pixels * 0x10000);
const inFile = ([x, y, z]: Point): number[] => [-x, y, z].map(fixed);

function modelFile(model: readonly Part[]): Uint8Array {
  const [root, ...rootSiblings] = model.map(pieceOf);
  const bytes = write3do({ root, rootSiblings });
  // A `Model` has only bit 0 of a face's flags, and the rest are often junk in real files.
  const view = viewOf(bytes);
  for (const [at, { flags }] of facesOf(model[0]).entries())
    if (flags) view.setInt32(view.getInt32(40, true) + at * 32 + 28, flags, true);
  return bytes;
}

function facesOf({ faces, selection }: Part): readonly Face[] {
  if (selection !== undefined || faces.length === 0) return faces;
  const point: Point = [...faces[0].points[0]];
  return [{ points: [point, point, point, point] }, ...faces];
}

function pieceOf(part: Part): Piece {
  const faces = facesOf(part);
  const { name, offset = [0, 0, 0], loose = [], children = [], selection = faces.length > 0 ? 0 : -1 } = part;
  const points = [...new Set([...faces.flatMap(({ points, overrun = [] }) => [...points, ...overrun]), ...loose])];
  const indexOf = (point: Point): number => points.indexOf(point);
  const primitives = faces.map(({ points: corners, color, texture, flags, overrun }) => ({
    corners: corners.map(indexOf),
    texture,
    color: color ?? 0,
    colored: flags === undefined ? color !== undefined && texture === undefined : flags % 2 === 1,
    overrun: overrun?.map(indexOf),
  }));
  const [x, y, z] = inFile(offset);
  const vertices = Int32Array.from(points.flatMap(inFile));
  return { name, offset: { x, y, z }, vertices, primitives, selection, children: children.map(pieceOf) };
}

const PUSH = 0x10021001;
const NEW_LOCAL = 0x10022000;
const SET_LOCAL = 0x10023002;
const RETURN = 0x10065000;
const MOVE_NOW = 0x1000b000;
const TURN_NOW = 0x1000c000;
const FLAG_COMMANDS = { hidden: 0x10006000, live: 0x10008000, unshaded: 0x1000e000 };

/** A script that takes its pose at once, in `Create`, and may name a pad. */
function scriptFile({ model, scriptPieces, pad }: Design): Uint8Array {
  const parts = partsOf(model);
  const pieces = scriptPieces ?? parts.map(({ name }) => name);
  const create = parts.flatMap((part) => {
    const { name, move: [x, y, z] = [0, 0, 0], turn = [0, 0, 0] } = part;
    const piece = pieces.indexOf(name);
    const onAxes = (command: number, values: readonly number[]): number[] =>
      values.flatMap((value, axis) => (value === 0 ? [] : [PUSH, value, command, piece, axis]));
    const flags = Object.entries(FLAG_COMMANDS).flatMap(([flag, word]) => (flag in part ? [word, piece] : []));
    return [...onAxes(MOVE_NOW, [x, y, -z].map(fixed)), ...onAxes(TURN_NOW, turn), ...flags];
  });
  const query = pad && { QueryBuildInfo: [NEW_LOCAL, PUSH, pieces.indexOf(pad), SET_LOCAL, 0] };
  const functions = { Create: create, ...query };
  const bodies = Object.values(functions).map((words) => [...words, PUSH, 0, RETURN]);
  const names = [...Object.keys(functions), ...pieces];

  const code = bodies.flat();
  const entries = bodies.map((_, at) => bodies.slice(0, at).flat().length);
  const codeAt = 44;
  const entriesAt = codeAt + code.length * 4;
  const namesAt = entriesAt + entries.length * 4;
  const textAt = namesAt + names.length * 4;
  const out = new ByteWriter();
  const view = out.reserve(textAt);
  const nameOffsets = names.map((name) => out.add(nameBytes(`${name}\0`)));
  const counts = [entries.length, pieces.length, code.length, 0, 0];
  const offsets = [entriesAt, namesAt, namesAt + entries.length * 4, codeAt, textAt];
  for (const [at, word] of [4, counts, offsets, code, entries, nameOffsets].flat().entries())
    view.setInt32(at * 4, word, true);
  return out.bytes();
}

function terrainFile({
  side = 16,
  height = () => 0,
  sea = 0,
  tiled,
  tile,
  minimap,
  cells = [],
}: MapDesign): Uint8Array {
  const featureNames = [...new Set(cells.flatMap(([, , name]) => name ?? []))];
  const codes = new Uint16Array(side ** 2).fill(NO_FEATURE);
  for (const [i, j, name] of cells) codes[j * side + i] = name ? featureNames.indexOf(name) : VOID_CELL;
  const tiles = new Uint8Array((tiled ? 3 : 1) * TILE_BYTES).map((_, at) => {
    const [x, y] = [at % TILE_SIDE, Math.floor(at / TILE_SIDE) % TILE_SIDE];
    return tiled ? [0x52, 0x32, 0x82][Math.floor(at / TILE_BYTES)] + (x >> 3) + 2 * (y >> 3) : (tile?.(x, y) ?? GROUND);
  });
  return writeTnt({
    version: 0x2000,
    width: side,
    height: side,
    sea,
    tileMap: Uint16Array.from({ length: (side / 2) ** 2 }, (_, at) => (tiled ? at % 3 : 0)),
    tiles,
    heights: pixelsOf({ width: side, height: side, paint: height }),
    codes,
    featureNames,
    minimap: minimap && { ...minimap, pixels: pixelsOf(minimap) },
  });
}

function missionFile({ schema = { units: [], features: [] } }: MapDesign): string {
  const lists = Object.entries(schema).map(([list, entries]) =>
    section(
      list,
      {},
      entries.map((fields, at) => section(`${list.slice(0, -1)}${at}`, fields)),
    ),
  );
  return section('GlobalHeader', { SCHEMACOUNT: 1 }, [section('Schema 0', { Type: 'Easy' }, lists)]);
}
