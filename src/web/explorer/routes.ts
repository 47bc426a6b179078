import type { SubjectName } from '../../assets/select.js';
import type { AssetStore } from '../../assets/store.js';
import { type LoadedSubject, MODEL_KINDS } from '../../assets/subject.js';
import { attempt, TaRasterError } from '../../diagnostics/error.js';
import { applyRules } from '../../diagnostics/finding.js';
import { checkLimit, LIMITS } from '../../diagnostics/limits.js';
import { type Picture, type Point, rgbaOf } from '../../formats/picture.js';
import { encodePng } from '../../formats/png.js';
import { lintSubject } from '../../inspect/lint.js';
import { describePixel } from '../../inspect/pixel.js';
import { describeSubject } from '../../inspect/subject.js';
import { TRANSPARENT } from '../../model/colors.js';
import { fileStem } from '../../node/file-names.js';
import { type Box, unionOf } from '../../raster/box.js';
import { loadImage, paintedBox } from '../../raster/image.js';
import { scope } from '../../raster/memory.js';
import type { Explanation } from '../../render/explain.js';
import type { Look } from '../../render/look.js';
import { applicable } from '../../render/option-rules.js';
import { render, turntable } from '../../render/render.js';
import { base64Png } from '../html.js';
import { type Explorer, explained, loadSubject } from './explorer.js';
import type { Frame, ListEntry, PieceEntry, SubjectDetails, SubjectList } from './protocol.js';
import { lookText, type Query } from './query.js';

export interface Reply {
  type: string;
  body: string | Uint8Array;
}

type Route = (explorer: Explorer, query: Query) => Reply;

const json = (value: object): Reply => ({ type: 'application/json', body: JSON.stringify(value) });
const png = (body: Uint8Array): Reply => ({ type: 'image/png', body });

/** What the page asks for. Subjects and textures go by name, and nothing goes by path. */
export const ROUTES: Record<string, Route> = {
  '/subjects.json': (explorer) => explorer.source.keep(['list'], () => json(listSubjects(explorer))),

  '/subject.json': (explorer, query) => json(detailsOf(explorer, query.subject())),

  '/view.json'(explorer, query) {
    const piece = query.take('piece');
    return json(frameOf(explorer, ...subjectAndLook(explorer, query), piece));
  },

  '/pixel.json'(explorer, query) {
    const [x, y] = [query.wholeNumber('x'), query.wholeNumber('y')];
    return json({ notes: describePixel(explained(explorer, ...subjectAndLook(explorer, query)).at(x, y)) });
  },

  '/picture.png': (explorer, query) => png(pictureFile(...subjectAndLook(explorer, query))),

  '/texture.png'(explorer, query) {
    const subject = loadSubject(explorer, query.subject());
    const { store } = explorer.source;
    return png(encodePng(texturePicture(store, subject, query.take('texture') ?? '', query.wholeNumber('frame'))));
  },
};

function subjectAndLook(explorer: Explorer, query: Query): [LoadedSubject, Look] {
  const named = query.subject();
  const look = query.look(explorer.startingLook(named));
  return [loadSubject(explorer, named), look];
}

/** Reads the definitions, and no model. */
function listSubjects(explorer: Explorer): SubjectList {
  const { store } = explorer.source;
  const subjects = MODEL_KINDS.flatMap((kind) =>
    store.list({ kind, allLayers: explorer.allLayers }).map((name) => entryOf(explorer, { name, kind })),
  );
  return { subjects, kind: explorer.kind, findings: applyRules(store.warnings, explorer.rules) };
}

function entryOf({ source, startingLook }: Explorer, subject: SubjectName): ListEntry {
  const blueprint = attempt(() => source.store.blueprint(subject));
  const { title = '', description = '', side = '' } = blueprint instanceof TaRasterError ? {} : blueprint;
  return { ...subject, title, keywords: `${description} ${side}`, look: lookText(startingLook(subject)) };
}

/** What is true of a subject in every look. */
function detailsOf(explorer: Explorer, { name, kind }: SubjectName): SubjectDetails {
  const { store } = explorer.source;
  const [named] = store.select([name], { kind }).subjects;
  const findings = applyRules(lintSubject(store, named), explorer.rules);
  const subject = attempt(() => loadSubject(explorer, named));
  if (subject instanceof TaRasterError) return { findings, files: [], pieces: [], textures: [] };
  const { files, textures } = describeSubject(store, subject, {});
  return { findings, files: Object.values(files).filter((file) => file !== null), pieces: piecesOf(subject), textures };
}

/** One frame of a texture, in the subject's palette. */
function texturePicture(store: AssetStore, { colors }: LoadedSubject, name: string, frame: number): Picture {
  const image = store.textures.match(name, colors).texture?.frames[frame];
  if (!image) throw new TaRasterError('not-found', `There is no frame ${frame} of a texture named "${name}".`);
  const { width, height, pixels } = image;
  return { format: 'indexed', width, height, pixels, palette: colors.palette, warnings: [] };
}

/** All that the page shows of one look. It comes in one answer, so that no part can lag behind the picture. */
function frameOf(explorer: Explorer, subject: LoadedSubject, wanted: Look, piece: string | undefined): Frame {
  const { look, disabled } = applicable(subject, wanted);
  const picture = render(subject, { ...look, zoom: 1 });
  const file = `${fileStem(subject.name)}.png`;
  const reach = (): Box => explorer.source.keep(['reach', subject.kind, subject.name], () => reachOf(subject));
  return {
    title: subject.title,
    description: [subject.side, subject.description].filter(Boolean).join(' · '),
    png: base64Png(picture),
    box: boxOf(picture),
    painted: paintedIn(picture),
    reach: look.size === undefined ? reach() : boxOf(picture),
    light: piece === undefined ? undefined : lightOf(explorer, subject, look, piece),
    look: lookText(look),
    disabled,
    structure: subject.traits.structure,
    warnings: applyRules(picture.warnings, explorer.rules),
    command: explorer.commandFor(subject, look, file),
    file: zoomedLength(picture, look) <= LIMITS.exploredSide.most ? file : undefined,
  };
}

/** The file that `ta-raster render` would write. */
function pictureFile(subject: LoadedSubject, look: Look): Uint8Array {
  if (look.zoom !== undefined) checkLimit('exploredSide', zoomedLength(render(subject, { ...look, zoom: 1 }), look));
  return encodePng(render(subject, look));
}

const zoomedLength = ({ width, height }: Picture, { zoom = 1 }: Look): number => Math.max(width, height) * zoom;

/** Nothing for a piece that the model no longer has. */
function lightOf(explorer: Explorer, subject: LoadedSubject, look: Look, id: string): Frame['light'] {
  const piece = piecesOf(subject).findIndex((entry) => entry.id === id);
  if (piece < 0) return undefined;
  const { overlay, pixels } = lightPiece(explained(explorer, subject, look), subject.name, piece);
  return { png: base64Png(overlay), pixels };
}

/** Magenta, which hardly any unit uses. */
const LIT = [255, 64, 220, 48];
const LIT_EDGE = [255, 64, 220, 170];
const DIMMED = [16, 20, 24, 140];

/** In the order of the model's pieces. An id is made of the name, so that it outlives a new export of the model. */
function piecesOf({ mesh, model }: LoadedSubject): PieceEntry[] {
  const entries: PieceEntry[] = [];
  const uses = new Map<string, number>();
  mesh.pieces.forEach(({ name, parent }, at) => {
    const stem = name || '(no name)';
    const use = (uses.get(stem) ?? 0) + 1;
    uses.set(stem, use);
    const depth = parent < 0 ? 0 : entries[parent].depth + 1;
    entries.push({ id: use === 1 ? stem : `${stem} (${use})`, depth, faces: model.pieces[at].primitives.length });
  });
  return entries;
}

/** A picture to lay over the explained one, which tints the pixels of one piece and dims those of the others. */
function lightPiece(
  { picture, at }: Explanation,
  subject: string,
  piece: number,
): { overlay: Picture; pixels: number } {
  const { width, height } = picture;
  const colors = rgbaOf(picture);
  const overlay = new Uint8Array(colors.length);
  const lit = new Set<number>();
  for (let pixel = 0; pixel < width * height; pixel++) {
    if (colors[pixel * 4 + 3] === 0) continue;
    const { samples } = at(pixel % width, Math.floor(pixel / width));
    if (samples.some((sample) => sample.pieceIndex === piece && sample.subject === subject)) lit.add(pixel);
    else if (samples.length > 0) overlay.set(DIMMED, pixel * 4);
  }
  for (const pixel of lit) {
    const isInside = [-1, 1, -width, width].every((step) => lit.has(pixel + step));
    overlay.set(isInside ? LIT : LIT_EDGE, pixel * 4);
  }
  return { overlay: { format: 'rgba', width, height, pixels: overlay, warnings: [] }, pixels: lit.size };
}

/** Every sixteenth of a turn. */
const HEADINGS = Array.from({ length: 16 }, (_, step) => step * 0x1000);

/** The room that a subject's painted pixels need to turn in. */
function reachOf(subject: LoadedSubject): Box {
  const drawAt = turntable(subject, {});
  // A huge model may be past a limit at some headings only, which must not cost it the others.
  const boxes = HEADINGS.map((heading) => attempt(() => paintedIn(drawAt(heading))));
  const reach = unionOf(boxes.map((box) => (box instanceof TaRasterError ? undefined : box)));
  return reach ?? { left: 0, top: 0, width: 1, height: 1 };
}

function boxOf({ width, height, hotspot }: Picture): Box {
  const { x, y } = hotspot as Point;
  return { left: -x, top: -y, width, height };
}

/** The game's picture also spans vertices that no drawn face uses, such as those of the selection plate. */
function paintedIn(picture: Picture): Box | undefined {
  const rgba = rgbaOf(picture);
  const colors = new Uint8Array(rgba.length / 4).map((_, at) => (rgba[at * 4 + 3] === 0 ? TRANSPARENT : 0));
  return scope(() => paintedBox(loadImage({ ...boxOf(picture), colors })));
}
