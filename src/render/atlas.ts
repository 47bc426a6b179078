import type { Picture } from '../formats/picture.js';
import { TICKS_PER_SECOND } from '../formats/ticks.js';
import { angleText } from '../problems/words.js';
import type { Settings } from './settings.js';
import { headingOf } from './stage.js';

/** Describes a sheet in TexturePacker's JSON-hash form. Frames are named `<name>_<direction>_<frame>`. */
export function atlasOf(sheet: Picture, name: string, imageName: string, settings: Settings): string {
  const { frames: columns, directions: rows, step } = settings;
  const size = { w: sheet.width / columns, h: sheet.height / rows };
  const hotspot = sheet.hotspot ?? { x: 0, y: 0 };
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
        pivot: { x: hotspot.x / size.w, y: hotspot.y / size.h },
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
