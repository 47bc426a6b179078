import type { LoadedSubject } from '../../assets/subject.js';
import { attempt, TaRasterError } from '../../diagnostics/error.js';
import { type Picture, type Point, rgbaOf } from '../../formats/picture.js';
import { TRANSPARENT } from '../../model/colors.js';
import { type Box, unionOf } from '../../raster/box.js';
import { loadImage, paintedBox } from '../../raster/image.js';
import { scope } from '../../raster/memory.js';
import { turntable } from '../../render/render.js';

/** Every sixteenth of a turn. */
const HEADINGS = Array.from({ length: 16 }, (_, step) => step * 0x1000);

/** The room that a subject's painted pixels need to turn in. */
export function reachOf(subject: LoadedSubject): Box {
  const drawAt = turntable(subject, {});
  // A huge model may be past a limit at some headings only, which must not cost it the others.
  const boxes = HEADINGS.map((heading) => attempt(() => paintedIn(drawAt(heading))));
  const reach = unionOf(boxes.map((box) => (box instanceof TaRasterError ? undefined : box)));
  return reach ?? { left: 0, top: 0, width: 1, height: 1 };
}

export function boxOf({ width, height, hotspot }: Picture): Box {
  const { x, y } = hotspot as Point;
  return { left: -x, top: -y, width, height };
}

/** The game's picture also spans vertices that no drawn face uses, such as those of the selection plate. */
export function paintedIn(picture: Picture): Box | undefined {
  const rgba = rgbaOf(picture);
  const colors = new Uint8Array(rgba.length / 4).map((_, at) => (rgba[at * 4 + 3] === 0 ? TRANSPARENT : 0));
  return scope(() => paintedBox(loadImage({ ...boxOf(picture), colors })));
}
