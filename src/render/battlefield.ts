// The pictures of a map or scene: its exact view, a preview of that, and what drew each pixel.

import type { LoadedSubject } from '../assets/subject.js';
import { attempt, TaRasterError } from '../diagnostics/error.js';
import { checkLimit, checkPictureSize, LIMITS } from '../diagnostics/limits.js';
import type { BandedPicture, IndexedPicture, Picture } from '../formats/picture.js';
import { type BattlefieldFrame, type Drawing, overlaps, paint, paintBands, tileAt } from '../game/frame.js';
import { type Colors, TRANSPARENT } from '../model/colors.js';
import type { Box } from '../raster/box.js';
import { type Origin, type SavedImage, saveImage, type Thing } from '../raster/image.js';
import { scope } from '../raster/memory.js';
import type { ScreenImage } from '../raster/screen.js';
import type { BackgroundTile } from './background.js';
import { type Canvas, pictureOn, type Renderer, type RenderResult } from './compose.js';
import { FieldFrames } from './field-frames.js';
import { checkOptionRules } from './option-rules.js';
import { fitInto, fromPreview, resample } from './resample.js';
import type { Settings } from './settings.js';
import { markStarts } from './start-marks.js';

export function battlefieldRenderer(
  subject: LoadedSubject,
  settings: Settings,
  tile: BackgroundTile | undefined,
): Renderer {
  const { colors, files } = subject;
  const { thumbnail, zoom, frames: count, given } = settings;
  const field = new FieldFrames(subject, settings);
  const { view, population } = field;
  const fit = thumbnail && fitInto(view, thumbnail, colors, tile);
  const canvas: Canvas = fit?.canvas ?? exactCanvas(view, colors);
  checkRoom(canvas.box.width * zoom, canvas.box.height * zoom, count, files.model, fit !== undefined);

  function pictureOf(frame: BattlefieldFrame): Picture {
    if (!fit) return opaque(pictureOn(canvas, wholeFrame(frame)));
    const pixels = resample(fit, paintBands(frame), colors.palette);
    if (given.starts) markStarts(pixels, fit, population.schema?.starts ?? [], population.ground);
    return pictureOn(canvas, pixels);
  }

  const pictures = Array.from({ length: count }, (_, number) => pictureOf(field.frame(number)));
  const tracers: ReturnType<typeof tracerOf>[] = [];
  const originAt: RenderResult['originAt'] = (number, x, y) => {
    tracers[number] ??= tracerOf(field.frame(number));
    const point = fit ? fromPreview(fit, x, y) : { x: view.left + x, y: view.top + y };
    return point && tracers[number](point.x, point.y);
  };
  return {
    warnings: field.warnings,
    draw: () => ({ pictures, canvas, painted: true, fitScale: fit?.fitScale, trace: () => [], originAt }),
  };
}

/** An exact still that is never held whole. */
export interface BandedView extends BandedPicture {
  head: IndexedPicture;
  /** One pixel's palette index, and what drew it. */
  probe(x: number, y: number): { index: number; origin: Origin };
}

const MOST_PIXELS_HELD = 8 * 1024 * 1024;

/** The picture that a look gives, if it is a view of a map that is better not held whole. */
export function bandedPicture(subject: LoadedSubject, settings: Settings): BandedView | undefined {
  if (!subject.battlefield || settings.thumbnail || settings.zoom > 1 || settings.frames > 1 || settings.sheet) return;
  checkOptionRules(settings.given, subject);
  const field = new FieldFrames(subject, settings);
  const { left, top, width, height } = field.view;
  if (width * height <= MOST_PIXELS_HELD && Math.max(width, height) <= LIMITS.pictureSide.most) return undefined;
  const frame = field.frame(0);
  const head = opaque(pictureOn(exactCanvas(field.view, subject.colors), new Uint8Array())) as IndexedPicture;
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

function checkRoom(width: number, height: number, count: number, file: string, isPreview: boolean): void {
  const error = attempt(() => {
    checkPictureSize(width, height, file);
    checkLimit('picturePixels', width * height * count, file);
  });
  if (!error) return;
  const advice = isPreview ? '' : ' Draw a part with --rect, or a preview with --size. Only a still PNG can be larger.';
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

/** Pixels are explained a square of this side at a time. */
const SQUARE = 128;

interface Traced {
  thing: Thing;
  image: SavedImage;
  kind: ScreenImage['kind'];
  isShadow: boolean;
}

/** Gives the function that says what drew a map pixel. It keeps one row of squares, since callers go row by row. */
export function tracerOf(frame: BattlefieldFrame): (x: number, y: number) => Origin {
  let strip: { top: number; drawings: Drawing[]; squares: Map<number, Traced[]> } | undefined;
  const tiles = new Map<number, Thing>();

  function terrainAt(x: number, y: number): Thing {
    const [column, row] = [x >> 5, y >> 5];
    const { terrain } = frame;
    const key = 'color' in terrain ? 0 : row * 0x10000 + column;
    const thing: Thing =
      tiles.get(key) ??
      ('color' in terrain
        ? { type: 'ground' }
        : { type: 'tile', tile: tileAt(terrain, column, row) ?? null, column, row });
    tiles.set(key, thing);
    return thing;
  }

  return (x, y) => {
    const [left, top] = [x & -SQUARE, y & -SQUARE];
    if (strip?.top !== top) {
      const rows = { ...frame.view, top, height: SQUARE };
      strip = { top, drawings: frame.drawings.filter(({ box }) => overlaps(box, rows)), squares: new Map() };
      tiles.clear();
    }
    const layers = strip.squares.get(left) ?? traceSquare(strip.drawings, { left, top, width: SQUARE, height: SQUARE });
    strip.squares.set(left, layers);

    let origin: Origin = terrainAt(x, y);
    for (const { thing, image, kind, isShadow } of layers) {
      const [column, row] = [x - image.left, y - image.top];
      if (column < 0 || row < 0 || column >= image.width || row >= image.height) continue;
      const at = row * image.width + column;
      if (image.coverage ? image.coverage[at * 2] === 0 : image.colors[at] === TRANSPARENT) continue;
      const effect = isShadow ? 'shadow' : kind === 'cloak' && thing.type === 'unit' ? 'cloak' : undefined;
      origin = [thing, image.origins?.at(at), effect, kind === 'solid' ? undefined : origin];
    }
    return origin;
  };
}

function traceSquare(drawings: readonly Drawing[], square: Box): Traced[] {
  return drawings
    .filter(({ box }) => overlaps(box, square))
    .flatMap((drawing) => {
      const thing = drawing.thing();
      return scope(() =>
        drawing
          .images(square, true)
          .map(({ image, kind, isShadow = kind === 'shadow' }) => ({ thing, image: saveImage(image), kind, isShadow })),
      );
    });
}
