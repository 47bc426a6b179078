// The map's files: its terrain, its description and the sprites that stand on it.

import { CELL_SIDE, NO_FEATURE, TILE_BYTES, TILE_SIDE, writeTnt } from '../../../src/formats/tnt.js';
import { writeGaf } from '../../writers/gaf.js';
import type { Files } from '../mod.js';
import { type Fields, tdfSection } from '../tdf.js';
import { HEIGHT, heightAt, SEA, WIDTH } from './land.js';
import { entriesOf, type SpriteDesign, sprites } from './sprites.js';
import { paintGround } from './tiles.js';

/** With the margins that the game never shows. */
const [COLUMNS, ROWS] = [(WIDTH + 32) / CELL_SIDE, (HEIGHT + 128) / CELL_SIDE];

/** The column and row of each one's top left cell. */
const FEATURES: Record<string, string> = {
  pine: '1,5 3,4 5,6 2,8 6,3 11,4 13,3 15,6 17,4 13,7 20,6 23,3 27,4 50,6 51,9 48,31 51,29',
  oak: '10,8 25,6 45,29 49,27 43,33 27,32',
  maple: '22,7 47,31 29,31',
  palm: '2,29 4,29 10,13 12,14 22,30 24,31',
  bush: '12,10 16,8 19,4 0,9 4,9 51,19 45,20 43,27 31,32 25,30 44,25 51,12 28,7',
  boulder: '9,11 39,24 1,15',
  stones: '6,31 14,16 28,10 37,24 47,24 19,27 43,20',
  crystal: '39,29',
};

function terrain(): Uint8Array {
  const pixels = paintGround();
  const [across, down] = [WIDTH / TILE_SIDE, HEIGHT / TILE_SIDE];
  const tiles = Uint8Array.from({ length: across * down * TILE_BYTES }, (_, at) => {
    const [tile, row] = [Math.floor(at / TILE_BYTES), Math.floor((at % TILE_BYTES) / TILE_SIDE)];
    return pixels[
      (Math.floor(tile / across) * TILE_SIDE + row) * WIDTH + (tile % across) * TILE_SIDE + (at % TILE_SIDE)
    ];
  });
  // The margins repeat the last tiles, and so cost no bytes.
  const tileMap = Uint16Array.from({ length: (COLUMNS * ROWS) / 4 }, (_, at) => {
    const [column, row] = [at % (COLUMNS / 2), Math.floor(at / (COLUMNS / 2))];
    return Math.min(row, down - 1) * across + Math.min(column, across - 1);
  });
  const heights = Uint8Array.from({ length: COLUMNS * ROWS }, (_, at) =>
    Math.round(heightAt((at % COLUMNS) * CELL_SIDE, Math.floor(at / COLUMNS) * CELL_SIDE)),
  );
  const codes = new Uint16Array(COLUMNS * ROWS).fill(NO_FEATURE);
  Object.values(FEATURES).forEach((cells, code) => {
    for (const [column, row] of cells.split(' ').map((cell) => cell.split(',').map(Number))) {
      codes[row * COLUMNS + column] = code;
    }
  });
  const size = { width: COLUMNS, height: ROWS, sea: SEA };
  return writeTnt({ version: 0x2000, ...size, tileMap, tiles, heights, codes, featureNames: Object.keys(FEATURES) });
}

const listOf = (name: string, entries: Fields[]): string =>
  tdfSection(`${name}s`, {}, ...entries.map((fields, at) => tdfSection(`${name}${at}`, fields)));

function description(): string {
  const starts = listOf('special', [
    { specialwhat: 'StartPos1', XPos: 330, ZPos: 290 },
    { specialwhat: 'StartPos2', XPos: 716, ZPos: 180 },
  ]);
  const mission = listOf('unit', [
    { Unitname: 'boat', XPos: 150, YPos: 0, ZPos: 350, Angle: 300, Player: 1 },
    { Unitname: 'walker', XPos: 330, YPos: 0, ZPos: 290, Angle: 270, Player: 1 },
    { Unitname: 'factory', XPos: 720, YPos: 0, ZPos: 160, Angle: 180, Player: 2 },
    { Unitname: 'tower', XPos: 560, YPos: 0, ZPos: 176, Angle: 180, Player: 2 },
  ]);
  const wrecks = listOf('feature', [{ Featurename: 'wreck', XPos: 28, ZPos: 22 }]);
  const header = {
    missionname: 'Kestrel Cove',
    missiondescription: 'A sheltered beach, wooded hills, and one ramp up to the plateau.',
    numplayers: 2,
    SCHEMACOUNT: 2,
  };
  return tdfSection(
    'GlobalHeader',
    header,
    tdfSection('Schema 0', { Type: 'Network 1' }, starts),
    tdfSection('Schema 1', { Type: 'Easy' }, starts, mission, wrecks),
  );
}

function spriteSection({ name, footprint, frames, fields }: SpriteDesign): string {
  const picture = { filename: 'cove', seqname: name, seqnameshad: `${name}shadow`, shadtrans: 1 };
  const animating = Number(frames.length > 1);
  return tdfSection(name, { ...picture, animating, footprintx: footprint, footprintz: footprint, ...fields });
}

export function mapFiles(): Files {
  const designs = sprites();
  return {
    'maps/cove.tnt': terrain(),
    'maps/cove.ota': description(),
    'features/sprites.tdf': designs.map(spriteSection).join('\r\n'),
    'anims/cove.gaf': writeGaf(designs.flatMap(entriesOf)),
  };
}
