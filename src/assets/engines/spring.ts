import { decodeText } from '../../formats/text.js';
import type { Report } from '../../problems/finding.js';
import type { GameFiles } from '../files/game-files.js';
import { nameKey } from '../files/names.js';
import { type PictureRules, withPictures } from '../textures/picture-source.js';
import { FOREIGN_MODELS } from '../unsupported.js';
import { laterEngineBody } from './later-body.js';
import type { AssetRules } from './rules.js';
import { TA } from './ta.js';

const TEXTURES = 'unittextures/tatex';
const TEAM_LIST = `${TEXTURES}/teamtex.txt`;

export const SPRING: AssetRules = {
  ...TA,
  recognizes: (layer) =>
    layer.folders().includes('unittextures') ||
    layer.layers[0].mounts.some(({ name, nestedIn }) => /\.sd[dz][\\/]*$/i.test(nestedIn ?? name)),
  listsSubfolders: true,
  nameLength: Infinity,
  foreignModels: FOREIGN_MODELS,
  scriptOf: (unitName, unit) => unit.fields.get('script') || `${unitName}.cob`,
  withoutScript: { severity: 'warning', consequence: 'In the game such a unit can neither aim nor build' },
  buildsOnBaseGame: false,
  bodyOf: laterEngineBody,
  // The engine brings TA's own textures with it, so those of a base game stand in for them.
  textureSources: (files, report) => withPictures(TA.textureSources(files, report), files, pictureRules(files, report)),
  paletteFiles: (files) => [...[files.holder(`${TEXTURES}/palette.pal`) ?? []].flat(), ...TA.paletteFiles(files)],
  settingsFiles: [TEAM_LIST],
};

function pictureRules(files: GameFiles, report: Report): PictureRules {
  const list = files.readOptional(TEAM_LIST, report, (bytes) => decodeText(bytes).text) ?? '';
  const team = new Set(list.split(/[\r\n]+/).map((line) => nameKey(line.trim())));
  return {
    folder: TEXTURES,
    extensions: ['tga', 'bmp'],
    // The files were cut from GAFs, and 00 is the number of the first frame.
    stemsOf: (name) => (team.has(name) ? [name, `${name}00`] : [`${name}00`, name]),
    nameOf: (stem) => (team.has(stem) ? stem : stem.replace(/00$/, '')),
    isTeamTexture: (stem) => team.has(stem),
    hole: undefined,
  };
}
