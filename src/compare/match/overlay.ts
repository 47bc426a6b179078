import type { Picture, Point } from '../../formats/picture.js';
import { TRANSPARENT } from '../../model/colors.js';
import { zoomed } from '../../render/compose.js';
import { dimmed } from '../diff-picture.js';
import { colorAt, pixelColor } from '../marks.js';
import { type Drawing, type Field, indexAt, UNCOUNTED } from './field.js';

/** Screenshot pixels around the drawing, in each panel. */
const MARGIN = 6;
/** A panel is enlarged to about this many pixels on its longer side. */
const PANEL_SIDE = 400;

/** As 0xRRGGBBAA. */
const RULE = 0xffffffff;
const NOTHING = [0x303030ff, 0x3c3c3cff];
const UNEQUAL = 0xff00ffff;
const NOT_COUNTED = 0x2850a0ff;

export const OVERLAY_LEGEND = 'the screenshot, our picture, and unequal pixels in magenta (blue ones do not count)';

/** Three panels side by side, enlarged. See `OVERLAY_LEGEND`. */
export function overlayPicture(
  screenshot: Picture,
  field: Field,
  drawing: Drawing,
  hotspot: Point,
  palette: Uint8Array,
): Picture {
  const nothing = (x: number, y: number): number => NOTHING[((x >> 1) + (y >> 1)) & 1];
  const theirs = (x: number, y: number): number => {
    const inside = x >= 0 && x < field.width && y >= 0 && y < field.height;
    const color = inside ? pixelColor(screenshot, y * field.width + x) : 0;
    return (color & 255) === 0 ? nothing(x, y) : color | 255;
  };
  const ours = (x: number, y: number, index: number): number =>
    index === TRANSPARENT ? nothing(x, y) : colorAt(palette, index);
  const verdict = (x: number, y: number, index: number): number => {
    if (index === TRANSPARENT) return dimmed(0);
    if (field.at(x, y) === UNCOUNTED) return NOT_COUNTED;
    return field.at(x, y) === field.colorOf[index] ? dimmed(colorAt(palette, index)) : UNEQUAL;
  };

  const panels = [theirs, ours, verdict];
  const [panelWidth, height] = [drawing.width + 2 * MARGIN, drawing.height + 2 * MARGIN];
  const width = panels.length * (panelWidth + 1) - 1;
  const pixels = new Uint8Array(width * height * 4);
  const view = new DataView(pixels.buffer);
  for (let row = 0; row < height; row++) {
    for (let column = 0; column < width; column++) {
      const [panel, inPanel] = [panels[Math.floor(column / (panelWidth + 1))], column % (panelWidth + 1)];
      const [dx, dy] = [inPanel - MARGIN - drawing.hotspot.x, row - MARGIN - drawing.hotspot.y];
      const color = inPanel === panelWidth ? RULE : panel(hotspot.x + dx, hotspot.y + dy, indexAt(drawing, dx, dy));
      view.setUint32((row * width + column) * 4, color);
    }
  }
  const zoom = Math.max(Math.floor(PANEL_SIDE / Math.max(panelWidth, height)), 1);
  return zoomed({ format: 'rgba', width, height, pixels, warnings: [] }, zoom);
}
