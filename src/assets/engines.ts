import { type Finding, findingOf, type Report } from '../diagnostics/finding.js';
import { sidesOf } from '../formats/gui.js';
import { readTdf, type TdfSection, tdfFlag, tdfInteger, tdfReal } from '../formats/tdf.js';
import { apparentEncoding, decodeText, type Encoding } from '../formats/text.js';
import { type Engine, FILL_RULES } from '../model/engines.js';
import type { Traits } from '../model/traits.js';
import { type GameFile, GameFiles, type MountRules } from './game-files.js';
import type { Layer } from './layers.js';
import { nameKey, stemOf, withoutExtension } from './names.js';
import { type PictureRules, pictureSource, withPictures } from './picture-textures.js';
import { gafSources, LOGOS, type TextureSource } from './textures.js';
import { FOREIGN_MODELS } from './unsupported.js';

/** All that the engines do differently in finding and reading files. Their fill rules are in model/engines.ts. */
export interface AssetRules extends MountRules {
  /** Whether the files of one layer show that they were made for this engine. */
  recognizes(layer: GameFiles): boolean;
  encoding: Encoding;
  /** Whether units, weapons and models are also listed from subfolders. */
  listsSubfolders: boolean;
  /** Whether a unit is named after its file, whatever its UnitName. */
  namesUnitsByFile: boolean;
  /** Whether weapons go by name alone: `ID` means nothing, and the later of two definitions wins. */
  weaponsGoByName: boolean;
  /** Whether a script or a feature that we do not find may be in a Lua file. */
  readsLua: boolean;
  /** How many characters of UnitName and ObjectName count. */
  nameLength: number;
  /** The extensions that ObjectName may have for a model that is no 3DO. Any other stands for `.3do`. */
  foreignModels: readonly string[];
  /** The file in `scripts/` that drives a unit. */
  scriptOf(unitName: string, unit: TdfSection): string;
  withoutScript: { severity: Finding['severity']; consequence: string };
  /** Whether a mod may leave its models and scripts to the base game. */
  buildsOnBaseGame: boolean;
  /** The names of the sections of moveinfo.tdf that count. */
  movementClassName: RegExp;
  /** Whether build menus are TA's GUI and download files. */
  hasMenus: boolean;
  bodyOf(unit: TdfSection): Pick<Traits, 'structure' | 'keyPlane'>;
  /** In search order. */
  textureSources(files: GameFiles, report: Report): TextureSource[];
  /** The files that may hold the palette, best first. Some may be empty. */
  paletteFiles(files: GameFiles): GameFile[];
  /** The files of each side's own palette, best first, by the side's names and prefix in lower case. */
  sidePalettes(files: GameFiles, report: Report): Map<string, GameFile[]>;
  /** The game paths of what the rules above read for themselves. */
  settingsFiles: readonly string[];
}

// Total Annihilation

const TA: AssetRules = {
  recognizes: (layer) =>
    layer.layers[0].mounts.some(({ format }) => format === 'hpi1') || TA.paletteFiles(layer).length > 0,
  archiveOrder: ['gp3', 'ccx', 'ufo', 'hpi'],
  newestWins: false,
  encoding: 'windows-1252',
  listsSubfolders: false,
  namesUnitsByFile: false,
  weaponsGoByName: false,
  readsLua: false,
  nameLength: 31,
  foreignModels: [],
  scriptOf: (unitName) => `${unitName}.cob`,
  withoutScript: { severity: 'error', consequence: 'The game crashes on such a unit' },
  buildsOnBaseGame: true,
  movementClassName: /^class([12]?\d|3[01])$/i,
  hasMenus: true,
  bodyOf: (unit) => ({ structure: (tdfInteger(unit, 'bmcode') & 255) === 0, keyPlane: tdfFlag(unit, 'zbuffer') }),
  textureSources: (files) => gafSources(files, (path) => path === LOGOS),
  paletteFiles: (files) => ['pal', 'pcx'].flatMap((type) => files.holder(`palettes/palette.${type}`) ?? []),
  sidePalettes: () => new Map(),
  settingsFiles: [],
};

/** The later engines always have a depth buffer, and their units need no BMcode: a structure is what cannot move. */
function laterEngineBody(unit: TdfSection): ReturnType<AssetRules['bodyOf']> {
  const moves = tdfReal(unit, 'maxvelocity') > 0 || tdfFlag(unit, 'canfly');
  return { structure: unit.fields.has('bmcode') ? TA.bodyOf(unit).structure : !moves, keyPlane: true };
}

// Kingdoms

export const SIDE_DATA = 'gamedata/sidedata.tdf';
const SIDE_SUFFIX = '_textures';

/** The game has no such textures, but its viewers and editors keep them so. */
const KINGDOMS_PICTURES: PictureRules = {
  folder: 'textures',
  extensions: ['png'],
  stemOf: (name) => name,
  otherStemOf: () => undefined,
  nameOf: (stem) => stem,
  isTeamTexture: () => false,
  hole: FILL_RULES.kingdoms.transparentTexel,
};

const KINGDOMS: AssetRules = {
  ...TA,
  recognizes: (layer) =>
    layer.layers[0].mounts.some(({ format }) => format === 'hpi2') || texturePalettes(layer).length > 0,
  archiveOrder: ['hpi', 'ufo', 'ccx', 'gp3'],
  newestWins: true,
  movementClassName: /./,
  hasMenus: false,
  withoutScript: { severity: 'warning', consequence: 'The game needs one for every unit' },
  bodyOf: laterEngineBody,
  textureSources: (files) =>
    withPictures(
      gafSources(files, (path) => stemOf(path).includes('logo')),
      files,
      KINGDOMS_PICTURES,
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

  for (const { fields } of sideSections(files, report)) {
    const palette = filesOf(fields.get('palette') ?? '');
    offer(fields.get('nameprefix'), palette);
    offer(fields.get('name'), palette);
  }
  for (const stem of texturePalettes(files).map(({ path }) => stemOf(path))) {
    offer(stem.slice(0, -SIDE_SUFFIX.length), filesOf(stem));
  }
  return palettes;
}

function sideSections(files: GameFiles, report: Report): TdfSection[] {
  // A fault in its text costs at most a side's entry, and then the palette's own name still finds it.
  const read = (bytes: Uint8Array, file: string): TdfSection[] =>
    sidesOf(readTdf(bytes, file, KINGDOMS.encoding, () => {}));
  return files.readOptional(SIDE_DATA, report, read) ?? [];
}

// Spring

const SPRING_TEXTURES = 'unittextures/tatex';
const TEAM_LIST = `${SPRING_TEXTURES}/teamtex.txt`;

const SPRING: AssetRules = {
  ...TA,
  recognizes: (layer) =>
    layer.folders().includes('unittextures') ||
    layer.layers[0].mounts.some(({ name, nestedIn }) => /\.sd[dz][\\/]*$/i.test(nestedIn ?? name)),
  encoding: 'utf-8',
  listsSubfolders: true,
  namesUnitsByFile: true,
  weaponsGoByName: true,
  readsLua: true,
  nameLength: Infinity,
  foreignModels: FOREIGN_MODELS,
  scriptOf: (unitName, unit) => unit.fields.get('script') || `${unitName}.cob`,
  withoutScript: { severity: 'warning', consequence: 'In the game such a unit can neither aim nor build' },
  buildsOnBaseGame: false,
  movementClassName: /./,
  hasMenus: false,
  bodyOf: laterEngineBody,
  // The engine brings TA's own textures with it, so those of a base game stand in for them.
  textureSources: (files, report) => [
    pictureSource(files, springPictures(files, report)),
    ...TA.textureSources(files, report).map((source) => ({ ...source, isStandIn: true })),
  ],
  paletteFiles: (files) => [files.holder(`${SPRING_TEXTURES}/palette.pal`) ?? [], TA.paletteFiles(files)].flat(),
  settingsFiles: [TEAM_LIST],
};

function springPictures(files: GameFiles, report: Report): PictureRules {
  const list = files.readOptional(TEAM_LIST, report, (bytes, file) => readTeamList(bytes, file, report)) ?? '';
  const team = new Set(list.split(/[\r\n]+/).map((line) => nameKey(line.trim())));
  return {
    folder: SPRING_TEXTURES,
    extensions: ['tga', 'bmp'],
    // The files were cut from GAFs, and 00 is the number of the first frame.
    stemOf: (name) => (team.has(name) ? name : `${name}00`),
    otherStemOf: (name) =>
      team.has(name)
        ? { stem: `${name}00`, fault: `Spring looks only for ${name}, as teamtex.txt lists that name` }
        : { stem: name, fault: `Spring looks only for ${name}00, as ${name} is not in teamtex.txt` },
    nameOf: (stem) => (team.has(stem) ? stem : stem.replace(/00$/, '')),
    isTeamTexture: (stem) => team.has(stem),
    hole: undefined,
  };
}

function readTeamList(bytes: Uint8Array, file: string, report: Report): string {
  const saved = apparentEncoding(bytes);
  if (saved === 'utf-16' || saved === 'windows-1252') {
    const loss = saved === 'utf-16' ? 'it is UTF-16, so no name in it matches' : 'a name with an accent does not match';
    const problem = `the file is not UTF-8, which Spring reads: ${loss}, and such a texture takes no team colour. Save it as UTF-8.`;
    report(findingOf('text-encoding', file, problem, { severity: 'warning' }));
  }
  return decodeText(bytes, SPRING.encoding).text;
}

// Choosing the engine

export const ASSET_RULES: Record<Engine, AssetRules> = { ta: TA, kingdoms: KINGDOMS, spring: SPRING };

/** TA's signs are tried last, since mods for the later engines often carry them too. */
const DETECTION_ORDER: readonly Engine[] = ['spring', 'kingdoms', 'ta'];

/** The engine of the highest layer that shows one. Models alone show none. */
export function detectEngine(layers: readonly Layer[]): Engine {
  for (const layer of layers) {
    const files = new GameFiles([layer], TA);
    const engine = DETECTION_ORDER.find((candidate) => ASSET_RULES[candidate].recognizes(files));
    if (engine) return engine;
  }
  return 'ta';
}
