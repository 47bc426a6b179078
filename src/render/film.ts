import type { Picture } from '../formats/picture.js';
import type { Layer } from '../raster/scene.js';
import type { Canvas } from './compose.js';

/** The pictures of one call, before they are zoomed or laid out. */
export interface Film {
  pictures: Picture[];
  canvas: Canvas;
  /** Whether any of them has a pixel painted. */
  painted: boolean;
  /** Draws one picture's layers again, with the origin of every pixel. */
  trace(picture: number): Layer[];
  /** Thumbnails only: the largest scale at which the subject fits. */
  fitScale?: number;
}
