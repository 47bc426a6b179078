import { write3do } from '../../writers/3do.js';
import type { Files } from '../mod.js';
import { paletteFile } from '../palette.js';
import { FILL_SCENES } from './fills.js';
import { PLACEMENT_SCENES } from './placement.js';
import { SCENE_TEXTURES } from './textures.js';
import { VISIBILITY_SCENES } from './visibility.js';

const SCENES = [...PLACEMENT_SCENES, ...VISIBILITY_SCENES, ...FILL_SCENES];

/** A game folder of its own, so that it can be handed to another renderer. */
export function sceneFiles(): Files {
  const overrides = SCENES.flatMap(({ name, look }) => (look ? [{ match: name, ...look }] : []));
  return {
    'ta-raster.json': `${JSON.stringify({ source: '.', overrides }, null, 2)}\n`,
    'palettes/PALETTE.PAL': paletteFile(),
    ...SCENE_TEXTURES,
    ...Object.fromEntries(SCENES.map(({ name, roots }) => [`objects3d/${name}.3do`, write3do(...roots)])),
  };
}
