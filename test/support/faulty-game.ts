import { type FaceSpec, type PieceSpec, write3do } from '../../scripts/writers/3do.js';
import { type Block, type ScriptSpec, writeCob } from '../../scripts/writers/cob.js';
import { type GafFrameSpec, writeGaf } from '../../scripts/writers/gaf.js';
import { lintSource } from '../../src/analysis/lint/lint.js';
import type { AssetOptions } from '../../src/assets/source.js';
import { encodePcx } from '../../src/formats/pcx.js';
import { openStore } from '../../src/host/store.js';
import { tempFolder } from './files.js';
import { plates } from './subjects.js';

export type Files = Record<string, Uint8Array | string | undefined>;

export const COPYRIGHT = 'Copyright=Copyright 1997 Humongous Entertainment. All rights reserved.;';

export const fbi = (fields = '', name = 'ant') =>
  `[UNITINFO]\n{\nUnitName=${name};\nBMcode=1;\nZBuffer=1;\n${fields}\n}`;

export const gaf = (name: string, texel: number, frame: Partial<GafFrameSpec> = {}) => {
  const { width = 4 } = frame;
  return writeGaf([{ name, frames: [{ width, height: 4, pixels: new Uint8Array(width * 4).fill(texel), ...frame }] }]);
};

/** A level square above the ground, which faces up. */
export const deck = (face: Partial<FaceSpec> = { texture: 'steel' }, rest: Partial<PieceSpec> = {}, height = 6) => {
  const piece = plates('deck', [{ at: [-8, -8, 8, 8], height }], rest);
  return { ...piece, faces: rest.faces ?? [{ corners: [0, 1, 2, 3], ...face }] };
};

const GREYS = new Uint8Array(1024).map((_, at) => (at % 4 === 3 ? 255 : at >> 2));

/** All of index 90, in the faultless game's palette unless another is given. */
export function unitPicture(width = 96, palette = GREYS) {
  const pixels = new Uint8Array(width * 96).fill(90);
  return encodePcx({ format: 'indexed', width, height: 96, pixels, palette, warnings: [] }, palette);
}

/** A level square at this height, which the viewer sees over another at the height 0. */
export const overGround = (height: number) =>
  plates('deck', [
    { at: [-8, -8, 8, 8], height, color: 9 },
    { at: [-8, -130, 8, 130], height: 0, color: 90 },
  ]);

export const unit = (fields: string) => ({ 'units/ant.fbi': fbi(fields) });
export const model = (...roots: PieceSpec[]) => ({ 'objects3d/ant.3do': write3do(...roots) });
export const script = (spec: ScriptSpec) => ({ 'scripts/ant.cob': writeCob(spec) });
export const running = (name: string, body: Block) => script({ functions: { [name]: body } });

/** A faultless game with the one unit `ant`, and these changes to it. An undefined file is taken away. */
export function gameFiles(changes: Files = {}) {
  const files: Files = {
    'palettes/palette.pal': GREYS.map((value, at) => (at % 4 === 3 ? 0 : value)),
    'unitpics/ant.pcx': unitPicture(),
    'textures/main.gaf': gaf('steel', 90),
    ...unit(''),
    ...model(deck()),
    ...running('Create', []),
    ...changes,
  };
  return Object.fromEntries(
    Object.entries(files).flatMap(([path, bytes]) => (bytes === undefined ? [] : [[path, bytes]])),
  );
}

export const game = (changes: Files = {}) => tempFolder(gameFiles(changes));

export function lint(source: string, options: AssetOptions = {}, names: string[] = []) {
  const store = openStore(source, options);
  try {
    return lintSource(store, names).findings;
  } finally {
    store.close();
  }
}
