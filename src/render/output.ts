import type { LoadedSubject } from '../assets/subject.js';
import { usageError } from '../diagnostics/error.js';
import { angleText } from '../diagnostics/words.js';
import { encodeGif } from '../formats/gif.js';
import { encodePcx } from '../formats/pcx.js';
import { type Picture, TICKS_PER_SECOND } from '../formats/picture.js';
import { encodeApng, encodePng } from '../formats/png.js';
import { bindSettings } from './bind.js';
import type { FullLook } from './look.js';
import { renderAll } from './render.js';
import { resolveLook, type Settings } from './settings.js';
import { headingOf } from './simulate.js';

export const FORMATS = ['png', 'pcx', 'gif'] as const;
export type Format = (typeof FORMATS)[number];

/** What goes into one picture file. */
export interface Output {
  /** The still, the sheet, or an animation's first frame. It has the warnings. */
  picture: Picture;
  animated: boolean;
  encode(): Uint8Array;
  /** For a sheet: the text of its JSON atlas. */
  atlas?: (imageName: string) => string;
  /** For a thumbnail: the largest `scale` at which the subject fits. */
  fitScale?: number;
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
  if (!animates(settings)) return settings;
  if (settings.frames > 1 && settings.directions > 1) throw usageError('--frames with --directions needs --sheet.');
  if (format === 'pcx') throw usageError('A PCX file cannot hold an animation. Use png or gif, or add --sheet.');
  return settings;
}

export function renderOutput(subject: LoadedSubject, look: FullLook, format: Format): Output {
  const settings = bindSettings(subject, settingsFor(look, format));
  const { pictures, fitScale } = renderAll(subject, settings);
  const [picture] = pictures;
  const animated = animates(settings);
  return {
    picture,
    animated,
    fitScale,
    atlas: settings.sheet ? (imageName) => atlasOf(picture, subject.name, imageName, settings) : undefined,
    encode() {
      if (format === 'pcx') return encodePcx(picture, subject.colors.palette);
      if (format === 'gif') return encodeGif(pictures, settings.step, subject.colors.palette);
      return animated ? encodeApng(pictures, settings.step) : encodePng(picture);
    },
  };
}

/** Describes a sheet in TexturePacker's JSON-hash form. Frames are named `<name>_<direction>_<frame>`. */
export function atlasOf(sheet: Picture, name: string, imageName: string, settings: Settings): string {
  const { frames: columns, directions: rows, step } = settings;
  const size = { w: sheet.width / columns, h: sheet.height / rows };
  const hotspot = sheet.hotspot ?? { x: 0, y: 0 };
  const pivot = { x: hotspot.x / size.w, y: hotspot.y / size.h };
  const frames: Record<string, object> = {};
  const animations: Record<string, string[]> = {};
  for (let row = 0; row < rows; row++) {
    const names = Array.from({ length: columns }, (_, column) => `${name}_${row}_${column}`);
    animations[`${name}_${row}`] = names;
    names.forEach((frameName, column) => {
      frames[frameName] = {
        frame: { x: column * size.w, y: row * size.h, ...size },
        rotated: false,
        trimmed: false,
        spriteSourceSize: { x: 0, y: 0, ...size },
        sourceSize: size,
        pivot,
        // PixiJS reads only this name for it.
        anchor: pivot,
        hotspot,
        duration: Math.round((step * 1000) / TICKS_PER_SECOND),
        heading: angleText(headingOf(settings, row)),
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
