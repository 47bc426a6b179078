import { usageError } from '../problems/error.js';
import { checkLimit, checkPictureSize } from '../problems/limits.js';
import { isBytes } from './byte-views.js';
import type { Picture } from './picture.js';

/** Pictures may be made by hand, so whatever takes one first makes sure that its fields fit together. */
export function checkPicture(picture: Picture): void {
  const fault = faultOf(picture);
  if (fault !== undefined) throw usageError(`This is not a valid picture: ${fault}.`);
  checkPictureSize(picture.width, picture.height);
}

function faultOf(picture: Picture): string | undefined {
  if (picture?.format !== 'indexed' && picture?.format !== 'rgba') {
    return "it must be an object whose format is 'indexed' or 'rgba', as render and decodePng return";
  }
  const { width, height, hotspot, subject } = picture;
  if (!Number.isInteger(width) || !Number.isInteger(height) || width < 1 || height < 1) {
    return `its width and height must be whole numbers from 1, not ${width} and ${height}`;
  }
  const needed = width * height * (picture.format === 'rgba' ? 4 : 1);
  if (!isBytes(picture.pixels, needed)) {
    return `its pixels must be a Uint8Array of ${needed} bytes, as it is ${width}×${height} and ${picture.format}`;
  }
  if (picture.format === 'indexed' && !isBytes(picture.palette, 1024)) {
    return 'its palette must be a Uint8Array of 1024 bytes, 256 entries of R, G, B, A';
  }
  if (hotspot !== undefined && !(Number.isSafeInteger(hotspot?.x) && Number.isSafeInteger(hotspot.y))) {
    return "its hotspot's x and y must be whole numbers";
  }
  return subject === undefined || typeof subject === 'string' ? undefined : 'its subject must be a string';
}

/** `mostTicks` is the longest frame time that the file format can state. */
export function checkAnimation(frames: Picture[], ticksPerFrame: number, mostTicks: number): void {
  if (frames.length === 0) throw usageError('An animation needs at least one frame.');
  frames.forEach(checkPicture);
  const { width, height } = frames[0];
  if (frames.some((frame) => frame.width !== width || frame.height !== height)) {
    throw usageError(`Every frame of an animation must have the size of the first, ${width}×${height}.`);
  }
  checkLimit('picturePixels', width * height * frames.length);
  if (!Number.isInteger(ticksPerFrame) || ticksPerFrame < 1 || ticksPerFrame > mostTicks) {
    throw usageError(`This format holds a frame for 1 to ${mostTicks} ticks, not ${ticksPerFrame}. Change --step.`);
  }
}
