import { tdfFlag, tdfInteger } from '../../formats/tdf.js';
import { gafSources, LOGOS } from '../textures/gaf-source.js';
import type { AssetRules } from './rules.js';

export const TA: AssetRules = {
  recognizes: (layer) =>
    layer.layers[0].mounts.some(({ format }) => format === 'hpi1') || TA.paletteFiles(layer).length > 0,
  archiveOrder: ['gp3', 'ccx', 'ufo', 'hpi'],
  newestWins: false,
  listsSubfolders: false,
  nameLength: 31,
  foreignModels: [],
  scriptOf: (unitName) => `${unitName}.cob`,
  withoutScript: { severity: 'error', consequence: 'The game crashes on such a unit' },
  buildsOnBaseGame: true,
  bodyOf: (unit) => ({ structure: (tdfInteger(unit, 'bmcode') & 255) === 0, keyPlane: tdfFlag(unit, 'zbuffer') }),
  textureSources: (files) => gafSources(files, (path) => path === LOGOS),
  paletteFiles: (files) => ['pal', 'pcx'].flatMap((type) => files.holder(`palettes/palette.${type}`) ?? []),
  sidePalettes: () => new Map(),
  settingsFiles: [],
};
