import { readTdf, type TdfSection } from '../../formats/tdf.js';
import { FILL_RULES } from '../../model/engines.js';
import type { Report } from '../../problems/finding.js';
import type { GameFile } from '../files/game-file.js';
import type { GameFiles } from '../files/game-files.js';
import { nameKey, stemOf, withoutExtension } from '../files/names.js';
import { gafSources } from '../textures/gaf-source.js';
import { type PictureRules, withPictures } from '../textures/picture-source.js';
import { laterEngineBody } from './later-body.js';
import type { AssetRules } from './rules.js';
import { TA } from './ta.js';

const SIDE_DATA = 'gamedata/sidedata.tdf';
const SIDE_SUFFIX = '_textures';

/** The game has no such textures, but its viewers and editors keep them so. */
const PICTURES: PictureRules = {
  folder: 'textures',
  extensions: ['png'],
  stemsOf: (name) => [name],
  nameOf: (stem) => stem,
  isTeamTexture: () => false,
  hole: FILL_RULES.kingdoms.transparentTexel,
};

export const KINGDOMS: AssetRules = {
  ...TA,
  recognizes: (layer) =>
    layer.layers[0].mounts.some(({ format }) => format === 'hpi2') || texturePalettes(layer).length > 0,
  archiveOrder: ['hpi', 'ufo', 'ccx', 'gp3'],
  newestWins: true,
  withoutScript: { severity: 'warning', consequence: 'The game needs one for every unit' },
  bodyOf: laterEngineBody,
  textureSources: (files) =>
    withPictures(
      gafSources(files, (path) => stemOf(path).includes('logo')),
      files,
      PICTURES,
    ),
  paletteFiles: (files) => [...TA.paletteFiles(files), ...texturePalettes(files)],
  sidePalettes,
  settingsFiles: [SIDE_DATA],
};

function texturePalettes(files: GameFiles): GameFile[] {
  const palettes = ['pal', 'pcx'].flatMap((type) => files.list('palettes', type));
  return palettes.filter(({ path }) => stemOf(path).endsWith(SIDE_SUFFIX));
}

function sidePalettes(files: GameFiles, report: Report): Map<string, GameFile[]> {
  const filesOf = (name: string): GameFile[] =>
    ['pal', 'pcx'].flatMap((type) => files.find(`palettes/${withoutExtension(name)}.${type}`) ?? []);
  const palettes = new Map<string, GameFile[]>();
  function offer(side: string | undefined, palette: GameFile[]): void {
    if (side && palette.length > 0 && !palettes.has(nameKey(side))) palettes.set(nameKey(side), palette);
  }

  for (const { fields } of sidesOf(files, report)) {
    const palette = filesOf(fields.get('palette') ?? '');
    offer(fields.get('nameprefix'), palette);
    offer(fields.get('name'), palette);
  }
  for (const stem of texturePalettes(files).map(({ path }) => stemOf(path))) {
    offer(stem.slice(0, -SIDE_SUFFIX.length), filesOf(stem));
  }
  return palettes;
}

function sidesOf(files: GameFiles, report: Report): TdfSection[] {
  // A fault in its text costs at most a side's entry, and then the palette's own name still finds it.
  const sideData = files.readOptional(SIDE_DATA, report, (bytes, file) => readTdf(bytes, file, () => {}));
  return (sideData?.sections ?? []).filter(({ name }) => /^side\d+$/i.test(name));
}
