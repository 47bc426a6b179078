import type { LoadedSubject } from '../assets/subject.js';
import { encodeApng } from '../formats/apng.js';
import { encodeGif } from '../formats/gif.js';
import { encodePcx } from '../formats/pcx.js';
import type { Picture } from '../formats/picture.js';
import { encodePng } from '../formats/png.js';
import { usageError } from '../problems/error.js';
import { atlasOf } from './atlas.js';
import type { FullLook } from './look.js';
import { shoot } from './render.js';
import { resolveLook, type Settings } from './settings.js';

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
  const settings = settingsFor(look, format);
  const { pictures, fitScale } = shoot(subject, settings);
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
