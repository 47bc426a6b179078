import { effectFiles } from './effects.js';
import { mapFiles } from './map/cove.js';
import { landingFiles } from './map/landing.js';
import { menuFiles } from './menus.js';
import { type Files, modFiles } from './mod.js';
import { sceneFiles } from './scenes/folder.js';

/** Everything in sample/ but its README. */
export function sampleFiles(): Files {
  const scenes = Object.entries(sceneFiles()).map(([path, contents]) => [`scenes/${path}`, contents]);
  const mod = modFiles();
  return {
    ...mod,
    ...menuFiles(mod),
    ...effectFiles(),
    ...mapFiles(),
    ...landingFiles(),
    ...Object.fromEntries(scenes),
  };
}
