import { readFileSync } from 'node:fs';
import { readPalette } from '../../src/formats/palette.js';
import { Colors } from '../../src/model/colors.js';
import { tdfSection } from '../sample/tdf.js';
import { paintFrame } from '../sample/textures.js';
import { type PieceSpec, type Triple, write3do } from '../writers/3do.js';
import * as cob from '../writers/cob.js';
import { type GafFrameSpec, writeGaf } from '../writers/gaf.js';
import type { Tree } from './tree.js';

/** The bundled worker lies as deep in the checkout as this file does. */
export const sampleFile = (path: string): Buffer => readFileSync(new URL(`../../sample/${path}`, import.meta.url));

export const PALETTE = sampleFile('palettes/PALETTE.PAL');
export const COLORS = new Colors(readPalette(PALETTE, 'PALETTE.PAL').rgb);

const CORNERS: Triple[] = [
  [-4, 0, -4],
  [4, 0, -4],
  [4, 0, 4],
  [-4, 0, 4],
  [0, 6, 0],
];

function pyramid(name: string, texture: string, rest: Partial<PieceSpec> = {}): PieceSpec {
  const faces = [
    { corners: [0, 1, 2, 3], texture },
    { corners: [3, 2, 1, 0], texture },
    { corners: [0, 4, 1], color: 40 },
    { corners: [2, 4, 3], texture },
  ];
  return { name, offset: [3, 2, -3], vertices: CORNERS, faces, ...rest };
}

export const MODEL = write3do(
  pyramid('base', 'plate', {
    selection: 0,
    children: [
      pyramid('turret', 'blink', { children: [pyramid('barrel', 'badge')] }),
      { name: 'flare', vertices: CORNERS.slice(0, 2), faces: [{ corners: [0, 1], color: 7 }] },
    ],
  }),
);

export const frame = (color: number, rest: Partial<GafFrameSpec> = {}): GafFrameSpec => ({
  ...paintFrame(4, 3, (x, y) => (x === y ? 9 : color + (x >> 1))),
  ...rest,
});

export const TEXTURES = writeGaf([
  { name: 'plate', frames: [frame(20)] },
  { name: 'blink', frames: [frame(30, { ticks: 2 }), frame(40)] },
  { name: 'badge', frames: Array(10).fill(frame(50)) },
]);

export const PACKED_TEXTURES = writeGaf([
  { name: 'plate', frames: [frame(20, { storage: 'rle' })] },
  {
    name: 'blink',
    loops: false,
    frames: [frame(0, { subFrames: [frame(30, { storage: 'rle', originX: 1 }), frame(40)] })],
  },
  { name: 'badge', frames: [] },
]);

const SIGNAL = 2;

export const SCRIPT = cob.writeCob({
  pieces: ['base', 'turret', 'barrel', 'flare'],
  statics: ['count'],
  functions: {
    Create: [cob.hide('flare'), cob.dontCache('barrel'), cob.dontShade('turret'), cob.call('Raise', 2)],
    Raise: (height) => [cob.moveNow('turret', 'y', cob.calc(height, '*', cob.pixels(1)))],
    Activate: [cob.spin('turret', 'y', cob.degrees(60), cob.degrees(5)), cob.set(cob.PORT.inBuildStance, 1)],
    Deactivate: [cob.stopSpin('turret', 'y', cob.degrees(5)), cob.explode('barrel', 1)],
    StartMoving: [cob.start('Bob')],
    Bob: [
      cob.forever([
        cob.move('base', 'y', cob.rand(0, cob.pixels(2)), cob.pixels(9)),
        cob.waitForMove('base', 'y'),
        cob.sleep(100),
      ]),
    ],
    AimPrimary: (heading) => [
      cob.signal(SIGNAL),
      cob.setSignalMask(SIGNAL),
      cob.turn('turret', 'y', heading, cob.degrees(300)),
      cob.waitForTurn('turret', 'y'),
      cob.returns(1),
    ],
    FirePrimary: [cob.show('flare'), cob.assign('count', cob.calc(cob.get(cob.PORT.pieceY, 1), '/', 'count'))],
    QueryBuildInfo: (piece) => [cob.assign(piece, 1)],
  },
});

export const UNIT = {
  units: { 'tank.fbi': Buffer.from(tdfSection('UNITINFO', { UnitName: 'tank', BMcode: 1, ZBuffer: 1, Side: 'ARA' })) },
  objects3d: { 'tank.3do': MODEL },
  scripts: { 'tank.cob': SCRIPT },
  textures: { 'logos.gaf': TEXTURES },
};

/** With the tables, which take far longer to compute than a case does to run. */
export const BASE_GAME: Tree = {
  palettes: { 'palette.pal': PALETTE, 'palette.shd': COLORS.shade, 'palette.alp': COLORS.blend },
};

/** One tiny unit that uses every kind of face and texture. Each case puts its damaged file into it. */
export const MOD: Tree = { ...UNIT, ...BASE_GAME };
