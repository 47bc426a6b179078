// What the page shows of a subject in one look.

import { toBase64 } from '@exodus/bytes/base64.js';
import type { Subject } from '../../assets/subject.js';
import { isBattlefield, isModel, type ModelSubject } from '../../assets/subject.js';
import { attempt, TaRasterError } from '../../diagnostics/error.js';
import { applyRules } from '../../diagnostics/finding.js';
import { LIMITS } from '../../diagnostics/limits.js';
import { angleText } from '../../diagnostics/words.js';
import { encodePcx, readPcx } from '../../formats/pcx.js';
import { type Picture, type Point, rgbaOf } from '../../formats/picture.js';
import { encodePng } from '../../formats/png.js';
import type { CheckedScene } from '../../formats/scene.js';
import { fileStem } from '../../host/file-names.js';
import type { FullLook, Look } from '../../look/look.js';
import type { OptionName } from '../../look/options.js';
import { TRANSPARENT } from '../../model/colors.js';
import { type Box, unionOf } from '../../raster/box.js';
import { loadImage, paintedBox } from '../../raster/image.js';
import { scope } from '../../raster/memory.js';
import { SETTLED_TICK } from '../../script/actions.js';
import { turntable } from '../../views/exact.js';
import type { Explanation } from '../../views/explain.js';
import { simulate } from '../../views/model/simulate.js';
import { type Request, renderRequest, requestFor } from '../../views/render.js';
import { fieldOf, isInParts } from './battlefield.js';
import { overrideText } from './commands.js';
import { controlsFor } from './controls.js';
import { zoomedLength } from './downloads.js';
import { type Explorer, explained } from './explorer.js';
import { type Cycle, type Frame, isFitted, type LookText } from './protocol.js';
import { lookText } from './query.js';
import { emptyTextureFiles, piecesOf } from './subjects.js';

interface Extras {
  /** The piece to highlight. */
  piece: string | undefined;
  /** Whether to tell which pieces show, which costs more runs of the script. */
  withVisible: boolean;
  /** As a PCX, a thumbnail is shown in the game's palette. */
  format: 'png' | 'pcx';
}

/** It comes in one answer, so that no part can lag behind the picture. */
export function frameOf(explorer: Explorer, subject: Subject, wanted: FullLook, extras: Extras): Frame {
  const { store, fallbacks } = explorer.source;
  const { look, disabled, offered } = controlsFor(subject, wanted);
  const format = isFitted(look) ? extras.format : 'png';
  if (format === 'png' || !look.dither) look.dither = undefined;
  const drawn = isInParts(subject, look)
    ? fieldPart(explorer, subject, look)
    : picturePart(explorer, subject, look, { ...extras, format });
  const file = `${fileStem(subject.name)}.${format}`;
  const empty = emptyTextureFiles(store, subject);
  return {
    ...drawn,
    title: subject.title,
    description: [subject.side, subject.description].filter(Boolean).join(' · '),
    look: lookText(look),
    disabled,
    offered,
    overridden: subject.kind === 'scene' ? overriddenIn(subject.scene, look) : undefined,
    schemas: isBattlefield(subject) ? subject.map?.ota.schemas.length : undefined,
    pages: subject.kind === 'menu' ? subject.pages.map(({ page }) => page) : undefined,
    structure: isModel(subject) && subject.traits.structure,
    warnings: applyRules(drawn.warnings, explorer.rules),
    notices: [
      ...empty.map((each) => `${each} is empty, so the textures that it should hold are missing.`),
      ...fallbacks.noticesOf(store, subject),
    ],
    command: explorer.commandFor(subject, look, file),
    override: overrideText(subject.name, explorer.configuredLook(subject), look),
    file: zoomedLength(drawn.box, look) <= LIMITS.exploredSide.most ? file : undefined,
  };
}

/** What a scene's file says for each option that the look sets otherwise. */
function overriddenIn({ rect, tick, schema, mission, effects }: CheckedScene, look: FullLook): LookText {
  const [written, asked] = [lookText({ rect, tick, schema, mission, effects }), lookText(look)];
  return Object.fromEntries(
    Object.entries(written).filter(([key, text]) => (asked[key as OptionName]?.replaceAll(' ', '') ?? text) !== text),
  );
}

type Drawn = Pick<
  Frame,
  'png' | 'box' | 'painted' | 'reach' | 'light' | 'chosen' | 'showcase' | 'visible' | 'warnings'
>;

function fieldPart(explorer: Explorer, subject: Subject, look: Look): Drawn {
  const { frame, warnings } = fieldOf(explorer, subject, look);
  return { png: '', box: frame.view, reach: frame.view, chosen: chosenIn(requestFor(subject, look), look), warnings };
}

function picturePart(explorer: Explorer, subject: Subject, look: FullLook, extras: Extras): Drawn {
  const { piece, withVisible, format } = extras;
  const request = requestFor(subject, { ...look, zoom: 1 });
  const { pictures, setting, land } = renderRequest(request);
  const [picture] = pictures;
  const choice = request.view === 'showcase' ? request.choice : undefined;
  const model = isModel(subject) ? subject : undefined;
  const reach = (of: ModelSubject): Box => explorer.source.keep(['reach', of.kind, of.name], () => reachOf(of));
  const inPalette = (): Picture =>
    readPcx(encodePcx(picture, subject.colors.palette, look.dither ? picture : undefined), subject.name);
  return {
    png: base64Png(format === 'pcx' ? inPalette() : picture),
    box: boxOf(picture),
    painted: paintedIn(picture),
    reach: model && !isFitted(look) ? reach(model) : boxOf(picture),
    light: model && piece !== undefined ? lightOf(explorer, model, look, piece) : undefined,
    chosen: chosenIn(request, look),
    showcase: setting && {
      setting,
      land,
      product: 'activity' in request ? request.activity.product?.name : undefined,
      pose: choice?.pose,
      reason: choice?.reason,
    },
    visible:
      model && withVisible
        ? { now: visibleIn(model, look), unedited: visibleIn(model, { ...look, hide: undefined, show: undefined }) }
        : undefined,
    warnings: picture.warnings,
  };
}

/** As the option `tick` counts: from the start of the action, if there is one. */
function tickOf(request: Request): number {
  const { tick } = request.timeline;
  return 'activity' in request && request.activity.action ? tick - SETTLED_TICK : tick;
}

/** What the controls would say, where a scene, a pose file or the view chooses. */
function chosenIn(request: Request, look: Look): LookText {
  if (request.view === 'battlefield') {
    const { tick, schema = 0, mission = true, effects, rect } = request.subject.scene;
    return lookText({ tick, schema, mission, effects, rect });
  }
  if (!('activity' in request) || (!look.pose && request.view !== 'showcase')) return {};
  const { orientation, activity } = request;
  const angles = Object.entries(orientation).map(([name, angle]) => [
    name,
    angle % 0x2000 === 0 ? (angle * 360) / 0x10000 : angleText(angle),
  ]);
  const posed = { ...Object.fromEntries(angles), action: activity.action, tick: tickOf(request) };
  if (request.view !== 'showcase') return lookText(posed);
  const [{ setting, appearance }, [built]] = [request, activity.built];
  return lookText({ ...posed, setting, team: appearance.team, built, effects: look.view === 'showcase' });
}

function visibleIn(subject: ModelSubject, look: Look): boolean[] {
  const [{ unit }] = simulate(requestFor(subject, look)).states;
  return unit.pose.toSorted((a, b) => a.piece - b.piece).map(({ visible }) => visible);
}

export function cycleOf(explorer: Explorer, subject: Subject, wanted: Look): Cycle {
  const request = requestFor(subject, { ...controlsFor(subject, wanted).look, frames: 'loop' });
  return {
    tick: tickOf(request),
    frames: request.timeline.frames,
    warnings: applyRules(request.warnings, explorer.rules),
  };
}

const base64Png = (picture: Picture): string => toBase64(encodePng(picture));

/** Nothing for a piece that the model no longer has. */
function lightOf(explorer: Explorer, subject: ModelSubject, look: Look, id: string): Frame['light'] {
  const piece = piecesOf(subject).findIndex((entry) => entry.id === id);
  if (piece < 0) return undefined;
  const { overlay, pixels } = lightPiece(explained(explorer, subject, look), subject.name, piece);
  return { png: base64Png(overlay), pixels };
}

/** Magenta, which hardly any unit uses. */
const LIT = [255, 64, 220, 48];
const LIT_EDGE = [255, 64, 220, 170];
const DIMMED = [16, 20, 24, 140];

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
function reachOf(subject: ModelSubject): Box {
  const drawAt = turntable(requestFor(subject, {}));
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
