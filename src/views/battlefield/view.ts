// The pictures of a map or scene: its exact view, or a preview of that.

import { storeOf } from '../../assets/store.js';
import type { Battlefield } from '../../assets/subject.js';
import { attempt, fileError, TaRasterError } from '../../diagnostics/error.js';
import { checkLimit, checkPictureSize, LIMITS } from '../../diagnostics/limits.js';
import { option } from '../../diagnostics/option-names.js';
import { counting } from '../../diagnostics/progress.js';
import type { BandedPicture, IndexedPicture, Picture } from '../../formats/picture.js';
import { type BattlefieldFrame, paint, paintBands } from '../../game/battlefield/frame.js';
import { minimapSize } from '../../game/battlefield/minimap.js';
import { type BaseRequest, baseRequest, lastTickOf, type Size, sizeOf, timelineOf } from '../../look/request.js';
import { type Colors, TRANSPARENT } from '../../model/colors.js';
import type { Box } from '../../raster/box.js';
import type { Origin } from '../../raster/image.js';
import { type Canvas, pictureOn } from '../canvas.js';
import { checkPreviewSize, fitInto, fromPreview, resample } from '../preview.js';
import type { Rendering, Tracer, View } from '../view.js';
import { borrowedEffects } from '../view.js';
import { FieldFrames } from './frames.js';
import type { FieldOptions } from './happenings.js';
import { populate, wholeView } from './populate.js';
import { drawMarks, type MapMarks, marksOf, skirmishSchemaOf } from './start-marks.js';
import { tracerOf } from './trace.js';

export interface BattlefieldRequest extends BaseRequest<Battlefield>, FieldOptions {
  view: 'battlefield';
  size: Size | undefined;
  marks: MapMarks | undefined;
}

export const battlefieldView: View<BattlefieldRequest> = {
  title: 'a map or scene',
  kinds: ['map', 'scene'],
  takes: [
    'script',
    'shading',
    'antialias',
    'zoom',
    'size',
    'scale',
    'rect',
    'schema',
    'mission',
    'starts',
    'effects',
    'minimap',
  ],
  ignores: ['team', 'samples', 'shadow'],
  clashes: [
    {
      refuses: ['starts'],
      because: ['minimap'],
      holds: ({ minimap }) => minimap,
      problem: () => `marks a preview of the map, so it cannot go with ${option('minimap')}.`,
    },
    {
      refuses: ['frames'],
      holds: ({ frames }) => frames === 'loop',
      problem: (kind) => `must be a number for a ${kind}, which does not loop.`,
    },
  ],
  checkLimits: checkPreviewSize,
  borrows: (subject, { effects, minimap }) =>
    effects || minimap ? borrowedEffects(storeOf(subject).effectsOf(subject)) : undefined,
  request(subject, options) {
    const { scene, file } = subject;
    const { script = true, shading = true, antialias = true, starts = false, rect = scene.rect } = options;
    const timeline = timelineOf(options, scene.tick);
    checkLimit('ticks', lastTickOf(timeline));
    const { schema = starts && subject.kind === 'map' ? skirmishSchemaOf(subject) : undefined } = options;
    const population = populate(subject, { ...options, schema });
    const area = rect
      ? { left: rect[0], top: rect[1], width: rect[2], height: rect[3] }
      : wholeView(subject, population);
    checkLimit('viewSide', Math.max(area.width, area.height), file);
    const { effects = scene.effects } = options;
    const tnt = options.minimap ? subject.map?.tnt : undefined;
    if (options.minimap && !tnt)
      throw fileError('usage', file, `a plain has no minimap. Give the scene a "map", or drop ${option('minimap')}.`);
    return {
      ...baseRequest(subject, options, timeline),
      view: 'battlefield',
      population,
      area: tnt ? minimapSize(tnt).box : area,
      minimap: tnt && { tnt, camera: rect && area },
      effects,
      assets: effects || tnt ? storeOf(subject).effectsOf(subject) : subject.effects,
      script,
      shading,
      antialias,
      size: sizeOf(options),
      marks: starts ? marksOf(subject, population) : undefined,
    };
  },
  draw: drawBattlefield,
};

function drawBattlefield(request: BattlefieldRequest): Rendering<Iterable<Picture>> {
  const { subject, area, population, size, zoom, timeline } = request;
  const { colors, file } = subject;
  const field = new FieldFrames(request);
  const fit = size && fitInto(area, size, colors, request.background);
  const canvas: Canvas = fit?.canvas ?? exactCanvas(area, colors);
  checkRoom(canvas.box.width * zoom, canvas.box.height * zoom, file, fit !== undefined);

  function pictureOf(frame: BattlefieldFrame): Picture {
    if (!fit) return opaque(pictureOn(canvas, wholeFrame(frame)));
    const pixels = resample(fit, paintBands(frame), colors.palette);
    if (request.marks) drawMarks(pixels, fit, request.marks, population.ground);
    return pictureOn(canvas, pixels);
  }

  function trace(number: number): Tracer {
    const originAt = tracerOf(field.frame(number));
    return (x, y) => {
      const point = fit ? fromPreview(fit, x, y) : { x: area.left + x, y: area.top + y };
      return point && originAt(point.x, point.y);
    };
  }

  function* pictures(): Generator<Picture> {
    for (const number of counting('frames', timeline.frames)) yield pictureOf(field.frame(number));
  }
  return {
    pictures: pictures(),
    canvas,
    get warnings() {
      return field.warnings;
    },
    fitScale: fit?.fitScale,
    trace,
  };
}

/** An exact still that is never held whole. */
export interface BandedView extends BandedPicture {
  head: IndexedPicture;
  /** One pixel's palette index, and what drew it. */
  probe(x: number, y: number): { index: number; origin: Origin };
}

const MOST_PIXELS_HELD = 8 * 1024 * 1024;

/** The picture of a request, if it is better not held whole. */
export function bandedPicture(request: BattlefieldRequest): BandedView | undefined {
  const { subject, area, size, zoom, timeline, sheet } = request;
  if (size || zoom > 1 || timeline.frames > 1 || sheet) return undefined;
  const { left, top, width, height } = area;
  if (width * height <= MOST_PIXELS_HELD && Math.max(width, height) <= LIMITS.pictureSide.most) return undefined;
  const field = new FieldFrames(request);
  const frame = field.frame(0);
  const head = opaque(pictureOn(exactCanvas(area, subject.colors), new Uint8Array())) as IndexedPicture;
  return {
    head: { ...head, subject: `${subject.kind}/${subject.name}`, warnings: field.warnings },
    bands: () => paintBands(frame),
    probe(x, y) {
      const pixel = new Uint8Array(1);
      paint(frame, { left: left + x, top: top + y, width: 1, height: 1 }, pixel);
      return { index: pixel[0], origin: tracerOf(frame)(left + x, top + y) };
    },
  };
}

/** The hotspot is where the map's top left corner lies, which may be far outside the picture. */
function exactCanvas(view: Box, colors: Colors): Canvas {
  const hotspot = { x: 0 - view.left, y: 0 - view.top };
  return { box: view, hotspot, format: 'indexed', samples: 1, colors, tile: undefined };
}

function opaque(picture: Picture): Picture {
  if (picture.format === 'indexed') picture.palette[TRANSPARENT * 4 + 3] = 255;
  return picture;
}

function checkRoom(width: number, height: number, file: string, isPreview: boolean): void {
  const error = attempt(() => checkPictureSize(width, height, file));
  if (!error) return;
  const advice = isPreview
    ? ''
    : ` Draw a part with ${option('rect')}, or a preview with ${option('size')}. Only a still PNG file can be larger.`;
  throw new TaRasterError('limit', error.message + advice, { file, limit: error.limit });
}

function wholeFrame(frame: BattlefieldFrame): Uint8Array {
  const area = frame.view.width * frame.view.height;
  let pixels: Uint8Array | undefined;
  let at = 0;
  for (const band of paintBands(frame)) {
    if (band.length === area) return band;
    pixels ??= new Uint8Array(area);
    pixels.set(band, at);
    at += band.length;
  }
  return pixels as Uint8Array;
}
