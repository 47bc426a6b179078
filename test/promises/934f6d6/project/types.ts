// Only compiled, never run. It uses every public type, and each documented field.
import {
  type Assets,
  compare,
  decodePng,
  type Engine,
  encodePng,
  type Finding,
  type FrameOptions,
  type Kind,
  type Look,
  type Model,
  openAssets,
  type Picture,
  type Piece,
  type Primitive,
  parse3do,
  render,
  renderFrames,
  type Subject,
  TaRasterError,
} from 'ta-raster';

const kinds: Kind[] = ['unit', 'feature', 'weapon', 'model'];
const engines: Engine[] = ['ta', 'kingdoms', 'spring'];
const assets: Assets = openAssets('addon', { game: ['mod'], palette: 'a.pal', engine: engines[0] });
const names: string[] = [...assets.list(), ...assets.list({ kind: kinds[0], allLayers: true })];
const subject: Subject = assets.load(names[0], { kind: kinds[0] });
export const again: Subject = openAssets('mod').load(subject.name, { kind: subject.kind });

const actions: Look['action'][] = ['activate', 'deactivate', 'move', 'aim', 'fire', 'build'];
const looks: Look[] = [
  {},
  {
    heading: 135,
    pitch: '0x1000',
    bank: -5,
    team: 1,
    tick: 3,
    submerged: 2,
    altitude: 4,
    zoom: 2,
    samples: 2,
    scale: 1,
  },
  { structure: true, shading: false, antialias: false, script: true, cloaked: true, shadow: true },
  { action: actions[0], built: 50, product: 'tank', background: 90, size: 96, view: 'game' },
  { heading: '0x8000', built: '0..100', background: '#305020', size: '128x96', view: 'portrait' },
];
// @ts-expect-error There is no such action.
export const mistyped: Look = { action: 'dance' };
const film: FrameOptions = { frames: 2, step: 3, directions: 4, sheet: true };

const pictures: Picture[] = [
  render(subject),
  render(subject, looks[1]),
  ...renderFrames(subject, { ...looks[2], ...film }),
];
const bytes: Uint8Array = encodePng(pictures[0]);
const picture: Picture = decodePng(bytes);
export const format: 'indexed' | 'rgba' = picture.format;
export const planes: Uint8Array[] = picture.format === 'indexed' ? [picture.pixels, picture.palette] : [picture.pixels];
export const shown: { width: number; height: number; hotspot?: { x: number; y: number }; subject?: string } = picture;
export const own: Picture[] = [
  { width: 1, height: 1, format: 'rgba', pixels: bytes, warnings: [] },
  {
    width: 1,
    height: 1,
    format: 'indexed',
    pixels: bytes,
    palette: bytes,
    hotspot: { x: 0, y: 0 },
    subject: 'unit/a',
    warnings: [],
  },
];
export const verdicts: { same: boolean; pixels: number; message: string }[] = [
  compare(picture, own[0]),
  compare(picture, own[1], { maxPixels: 3 }),
];

const finding: Finding = picture.warnings[0];
export const severity: 'error' | 'warning' | 'note' = finding.severity;
export const said: (string | undefined)[] = [finding.rule, finding.message, finding.file, finding.piece];
export const face: number | undefined = finding.face;

const [model]: Model[] = [parse3do(bytes), subject.model];
const [piece]: Piece[] = [model.root, ...model.rootSiblings, ...model.pieces, ...model.root.children];
const primitive: Primitive = piece.primitives[0];
export const vertices: Int32Array = piece.vertices;
export const numbers: number[] = [
  model.totalVertices,
  model.totalPrimitives,
  piece.offset.x,
  piece.offset.y,
  piece.offset.z,
  piece.selection,
  primitive.color,
  ...primitive.corners,
  ...(primitive.overrun ?? []),
];
export const words: string[] = [piece.name, primitive.texture ?? '', ...model.textures];
export const colored: boolean = primitive.colored;

export const codes: TaRasterError['code'][] = ['usage', 'not-found', 'malformed', 'unsupported', 'limit', 'io'];
export function explain(error: unknown): string {
  return error instanceof TaRasterError ? `${error.code} ${error.file ?? ''} ${error.message}` : '';
}
assets.close();
