// The pictures that show where ours and a screenshot differ.

import type { Picture } from '../../formats/picture.js';
import { TRANSPARENT } from '../../model/colors.js';
import { zoomed } from '../../views/sheet.js';
import { dimmed } from '../compare/diff-picture.js';
import { colorAt, pixelColor } from '../compare/differences.js';
import type { Laid } from './causes.js';
import { indexAt, UNCOUNTED } from './screenshot.js';

/** Screenshot pixels around the template, in each panel. */
const MARGIN = 6;
/** A panel is enlarged to about this many pixels on its longer side. */
const PANEL_SIDE = 400;

/** As 0xRRGGBBAA. */
const DIVIDER = 0xffffffff;
const NOTHING = [0x303030ff, 0x3c3c3cff];
const UNEQUAL = 0xff00ffff;
const NOT_COUNTED = 0x2850a0ff;

export const OVERLAY_LEGEND = 'the screenshot, our picture, and unequal pixels in magenta (blue ones do not count)';

export const SURVEY_LEGEND = 'the screenshot in grey, with what was found in colour and its unequal pixels in magenta';

/** At the screenshot's own size. See `SURVEY_LEGEND`. */
export function surveyOverlay(picture: Picture, found: readonly Laid[]): Picture {
  const { width, height } = picture;
  const pixels = new Uint8Array(width * height * 4);
  const view = new DataView(pixels.buffer);
  for (let at = 0; at < width * height; at++) view.setUint32(at * 4, dimmed(pixelColor(picture, at)));
  // Equal pixels come last, since one subject may lie over another.
  for (const paintsEqual of [false, true]) {
    for (const { template, screenshot, hotspot } of found) {
      screenshot.eachCounted(template, hotspot, (ours, theirs, isEqual) => {
        if (isEqual === paintsEqual) view.setUint32(theirs * 4, isEqual ? pixelColor(template, ours) : UNEQUAL);
      });
    }
  }
  return { format: 'rgba', width, height, pixels, warnings: [] };
}

/** Three panels side by side, enlarged. See `OVERLAY_LEGEND`. */
export function matchOverlay({ subject, screenshot, template, hotspot }: Laid): Picture {
  const { palette } = subject.colors;
  const nothing = (x: number, y: number): number => NOTHING[((x >> 1) + (y >> 1)) & 1];
  const theirs = (x: number, y: number): number => {
    const inside = x >= 0 && x < screenshot.width && y >= 0 && y < screenshot.height;
    const color = inside ? pixelColor(screenshot.picture, y * screenshot.width + x) : 0;
    return (color & 255) === 0 ? nothing(x, y) : color | 255;
  };
  const ours = (x: number, y: number, index: number): number =>
    index === TRANSPARENT ? nothing(x, y) : colorAt(palette, index);
  const verdict = (x: number, y: number, index: number): number => {
    if (index === TRANSPARENT) return dimmed(0);
    if (screenshot.at(x, y) === UNCOUNTED) return NOT_COUNTED;
    return screenshot.at(x, y) === screenshot.colorOf[index] ? dimmed(colorAt(palette, index)) : UNEQUAL;
  };

  const panels = [theirs, ours, verdict];
  const [panelWidth, height] = [template.width + 2 * MARGIN, template.height + 2 * MARGIN];
  const width = panels.length * (panelWidth + 1) - 1;
  const pixels = new Uint8Array(width * height * 4);
  const view = new DataView(pixels.buffer);
  for (let row = 0; row < height; row++) {
    for (let column = 0; column < width; column++) {
      const [panel, inPanel] = [panels[Math.floor(column / (panelWidth + 1))], column % (panelWidth + 1)];
      const [dx, dy] = [inPanel - MARGIN - template.hotspot.x, row - MARGIN - template.hotspot.y];
      const color = inPanel === panelWidth ? DIVIDER : panel(hotspot.x + dx, hotspot.y + dy, indexAt(template, dx, dy));
      view.setUint32((row * width + column) * 4, color);
    }
  }
  const zoom = Math.max(Math.floor(PANEL_SIDE / Math.max(panelWidth, height)), 1);
  return zoomed({ format: 'rgba', width, height, pixels, warnings: [] }, zoom);
}
