import type { Kind } from '../assets/kinds.js';
import type { SubjectName } from '../assets/select.js';
import { isBattlefield, type Subject } from '../assets/subject.js';
import { usageError } from '../diagnostics/error.js';
import { option } from '../diagnostics/option-names.js';
import { angleText } from '../diagnostics/words.js';
import { type Picture, TICKS_PER_SECOND } from '../formats/picture.js';
import type { FullLook } from '../look/look.js';
import { readOptions } from '../look/options.js';
import { isAnimated } from '../look/request.js';
import { FACING_VIEWER } from '../model/pose.js';
import { type BandedView, bandedPicture, battlefieldView } from '../views/battlefield/view.js';
import { headingOf } from '../views/model/draw-calls.js';
import { checkLook, lineupFor, type Request, renderThrough, requestFor } from '../views/render.js';
import type { SheetGrid } from '../views/sheet.js';
import type { Rendering } from '../views/view.js';
import { type Format, formatOf } from './formats.js';

/** What goes into one picture file. */
export interface Output {
  /** The still, the sheet, or an animation's first frame. It has the warnings. */
  picture: Picture;
  /** The sealed file. */
  bytes: Uint8Array;
  /** For a sheet: the text of its JSON atlas. */
  atlas?: (imageName: string) => string;
  /** For a thumbnail: the largest `scale` at which the subject fits. */
  fitScale?: number;
  /** For the showcase view: where the subject stands. */
  setting?: Rendering['setting'];
  land?: Rendering['land'];
}

export function isAnimation(look: FullLook): boolean {
  return isAnimated(readOptions(look)) && !look.sheet;
}

/** Throws every usage error that needs no more of a subject than its kind. */
export function checkOutput(kind: Kind, look: FullLook, format: Format): void {
  const options = checkLook(kind, look);
  const { frames = 1, directions = 1, sheet } = options;
  const { animates, holdsSheets } = formatOf(format);
  const name = format.toUpperCase();
  if (kind === 'menu' && format === 'gaf')
    throw usageError(`A GAF file holds a unit's button. To remake those of a menu, drop ${option('kind', 'menu')}.`);
  if (sheet && !holdsSheets)
    throw usageError(`A ${name} file holds one still, and no ${option('sheet')}. Use png or gif.`);
  if (sheet || !isAnimated(options)) return;
  if (!animates) {
    const orSheet = holdsSheets ? `, or add ${option('sheet')}` : '';
    throw usageError(`A ${name} file cannot hold an animation. Use png or gif${orSheet}.`);
  }
  if (frames !== 1 && directions > 1)
    throw usageError(`${option('frames')} with ${option('directions')} needs ${option('sheet')}.`);
}

/** The file goes by the name of `owner`, which may have another subject drawn in its place. Others may stand `beside` it. */
export function renderOutput(
  subject: Subject,
  look: FullLook,
  format: Format,
  owner: SubjectName = subject,
  beside: readonly Subject[] = [],
): Output {
  checkOutput(subject.kind, look, format);
  const request = beside.length > 0 ? lineupFor([subject, ...beside], look) : requestFor(subject, look);
  const {
    pictures: file,
    sheet,
    fitScale,
    setting,
    land,
    warnings,
  } = renderThrough(request, 'animationPixels', (pictures, grid) => {
    const rest = pictures[Symbol.iterator]();
    const picture: Picture = rest.next().value;
    // A file takes its labels from its first frame.
    picture.subject = `${owner.kind}/${owner.name}`;
    const cell = { width: grid?.cellWidth ?? picture.width, height: grid?.cellHeight ?? picture.height };
    const bytes = formatOf(format).encode(startingWith(picture, rest), {
      name: owner.name,
      subject: picture.subject,
      palette: subject.colors.palette,
      ticksPerFrame: request.timeline.step,
      dither: look.dither ? cell : undefined,
    });
    return { picture, bytes };
  });
  const { picture, bytes } = file;
  picture.warnings = warnings.concat(request.warnings);
  return {
    picture,
    bytes,
    fitScale,
    setting,
    land,
    atlas: sheet && ((imageName) => atlasOf(picture, sheet, owner.name, imageName, request)),
  };
}

/** V8 keeps a generator function that is made inside another, with all that it can see, until a full collection. */
function* startingWith<T>(first: T, rest: Iterator<T>): Generator<T> {
  yield first;
  yield* { [Symbol.iterator]: () => rest };
}

/** Describes a sheet in TexturePacker's JSON-hash form. Frames are named `<name>_<direction>_<frame>`. */
function atlasOf(sheet: Picture, grid: SheetGrid, name: string, imageName: string, request: Request): string {
  const { timeline, directions } = request;
  const orientation = 'orientation' in request ? request.orientation : FACING_VIEWER;
  const { columns } = grid;
  const size = { w: grid.cellWidth, h: grid.cellHeight };
  const hotspot = sheet.hotspot ?? { x: 0, y: 0 };
  const pivot = { x: hotspot.x / size.w, y: hotspot.y / size.h };
  const frames: Record<string, object> = {};
  const animations: Record<string, string[]> = {};
  for (let direction = 0; direction < directions; direction++) {
    const names = Array.from({ length: timeline.frames }, (_, frame) => `${name}_${direction}_${frame}`);
    animations[`${name}_${direction}`] = names;
    names.forEach((frameName, frame) => {
      const cell = direction * timeline.frames + frame;
      frames[frameName] = {
        frame: { x: (cell % columns) * size.w, y: Math.floor(cell / columns) * size.h, ...size },
        rotated: false,
        trimmed: false,
        spriteSourceSize: { x: 0, y: 0, ...size },
        sourceSize: size,
        pivot,
        // PixiJS reads only this name for it.
        anchor: pivot,
        hotspot,
        duration: Math.round((timeline.step * 1000) / TICKS_PER_SECOND),
        heading: angleText(headingOf({ orientation, directions }, direction)),
      };
    });
  }
  const meta = {
    app: 'ta-raster',
    image: imageName,
    format: 'RGBA8888',
    size: { w: sheet.width, h: sheet.height },
    scale: '1',
  };
  return `${JSON.stringify({ frames, animations, meta }, null, 2)}\n`;
}

/** A view of a map that is written a band at a time, in place of `renderOutput`. Only a PNG can be. */
export function bandedOutput(
  subject: Subject,
  look: FullLook,
  format: Format,
  owner: SubjectName = subject,
): BandedView | undefined {
  if (!isBattlefield(subject) || !formatOf(format).takesBands) return undefined;
  const view = bandedPicture(battlefieldView.request(subject, checkLook(subject.kind, look)));
  if (view) view.head.subject = `${owner.kind}/${owner.name}`;
  return view;
}
