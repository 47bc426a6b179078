import type { SubjectName } from '../assets/select.js';
import type { LoadedSubject } from '../assets/subject.js';
import { usageError } from '../diagnostics/error.js';
import { angleText } from '../diagnostics/words.js';
import { type Picture, TICKS_PER_SECOND } from '../formats/picture.js';
import { type BandedView, bandedPicture } from '../render/battlefield.js';
import { bindSettings } from '../render/bind.js';
import type { RenderResult, SheetGrid } from '../render/compose.js';
import type { FullLook } from '../render/look.js';
import { renderAll } from '../render/render.js';
import { resolveLook, type Settings } from '../render/settings.js';
import { headingOf } from '../render/simulate.js';
import { type Format, formatOf } from './formats.js';

/** What a build-menu button looks like unless its look says otherwise. */
export const BUTTON_LOOK: FullLook = { size: 64, view: 'showcase' };

/** What goes into one picture file. */
export interface Output {
  /** The still, the sheet, or an animation's first frame. It has the warnings. */
  picture: Picture;
  frames: Picture[];
  /** Without a seal. */
  encode(): Uint8Array;
  /** For a sheet: the text of its JSON atlas. */
  atlas?: (imageName: string) => string;
  /** For a thumbnail: the largest `scale` at which the subject fits. */
  fitScale?: number;
  /** For the showcase view: where the subject stands. */
  setting?: RenderResult['setting'];
}

const animates = ({ frames, directions, sheet }: Settings): boolean => frames * directions > 1 && !sheet;

export function isAnimation(look: FullLook): boolean {
  return animates(resolveLook(look));
}

/** Throws every usage error that needs no subject. */
export function checkOutput(look: FullLook, format: Format): void {
  settingsFor(look, format);
}

function settingsFor(look: FullLook, format: Format): Settings {
  const settings = resolveLook(look);
  if (format === 'gaf' && (settings.sheet || animates(settings))) {
    const problem = 'A GAF button shows one still picture, so it cannot go with --frames, --directions or --sheet.';
    throw usageError(`${problem} Use png or gif.`);
  }
  if (!animates(settings)) return settings;
  if (settings.frames > 1 && settings.directions > 1) throw usageError('--frames with --directions needs --sheet.');
  if (!formatOf(format).animates)
    throw usageError(`A ${format.toUpperCase()} file cannot hold an animation. Use png or gif, or add --sheet.`);
  return settings;
}

/** The file goes by the name of `owner`, which may have another subject drawn in its place. */
export function renderOutput(
  subject: LoadedSubject,
  look: FullLook,
  format: Format,
  owner: SubjectName = subject,
): Output {
  const settings = bindSettings(subject, settingsFor(look, format));
  const { pictures, sheet, fitScale, setting } = renderAll(subject, settings);
  const [picture] = pictures;
  for (const each of pictures) each.subject = `${owner.kind}/${owner.name}`;
  const cell = { width: sheet?.cellWidth ?? picture.width, height: sheet?.cellHeight ?? picture.height };
  const dither = look.dither ? cell : undefined;
  const { palette } = subject.colors;
  return {
    picture,
    frames: pictures,
    fitScale,
    setting,
    atlas: sheet && ((imageName) => atlasOf(picture, sheet, owner.name, imageName, settings)),
    encode: () =>
      formatOf(format).encode(pictures, { name: owner.name, palette, ticksPerFrame: settings.step, dither }),
  };
}

/** Describes a sheet in TexturePacker's JSON-hash form. Frames are named `<name>_<direction>_<frame>`. */
function atlasOf(sheet: Picture, grid: SheetGrid, name: string, imageName: string, settings: Settings): string {
  const { columns } = grid;
  const size = { w: grid.cellWidth, h: grid.cellHeight };
  const hotspot = sheet.hotspot ?? { x: 0, y: 0 };
  const pivot = { x: hotspot.x / size.w, y: hotspot.y / size.h };
  const frames: Record<string, object> = {};
  const animations: Record<string, string[]> = {};
  for (let direction = 0; direction < settings.directions; direction++) {
    const names = Array.from({ length: settings.frames }, (_, frame) => `${name}_${direction}_${frame}`);
    animations[`${name}_${direction}`] = names;
    names.forEach((frameName, frame) => {
      const cell = direction * settings.frames + frame;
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
        duration: Math.round((settings.step * 1000) / TICKS_PER_SECOND),
        heading: angleText(headingOf(settings, direction)),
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
  subject: LoadedSubject,
  look: FullLook,
  format: Format,
  owner: SubjectName = subject,
): BandedView | undefined {
  const view = subject.battlefield && format === 'png' ? bandedPicture(subject, settingsFor(look, format)) : undefined;
  if (view) view.head.subject = `${owner.kind}/${owner.name}`;
  return view;
}
