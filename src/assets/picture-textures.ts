import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { fileError } from '../diagnostics/error.js';
import { checkLimit } from '../diagnostics/limits.js';
import { readBmp } from '../formats/bmp.js';
import { type Picture, rgbaOf } from '../formats/picture.js';
import { readPng } from '../formats/png.js';
import { type ColorFinder, nearestColorFinder } from '../formats/quantize.js';
import { readTga } from '../formats/tga.js';
import { type Colors, TRANSPARENT } from '../model/colors.js';
import type { TextureFrame } from '../model/texture.js';
import type { GameFile, GameFiles } from './game-files.js';
import { extensionOf, nameKey, stemOf } from './names.js';
import { LOGOS, type TextureEntry, type TextureSource } from './textures.js';

type Rgb = readonly [red: number, green: number, blue: number];

/** How an engine keeps textures as ordinary picture files. */
export interface PictureRules {
  folder: string;
  /** In order of preference. */
  extensions: readonly PictureFormat[];
  /** The stem of the file that the engine takes for a texture's name. */
  stemOf(name: string): string;
  /** One that we take too, and why the engine does not. */
  otherStemOf(name: string): { stem: string; fault: string } | undefined;
  /** The name that models use for a file. */
  nameOf(stem: string): string;
  isTeamTexture(stem: string): boolean;
  /** The texel for alpha under half, where alpha means transparency. */
  hole: number | undefined;
}

const READERS = { png: readPng, bmp: readBmp, tga: readTga };
type PictureFormat = keyof typeof READERS;

/** Blue, red, white, green, navy, purple, yellow, black, light blue and tan, in the order of TA's players. */
const TEAM_COLORS: readonly Rgb[] = [
  [50, 110, 255],
  [240, 40, 20],
  [255, 255, 255],
  [40, 190, 30],
  [20, 35, 140],
  [160, 50, 200],
  [255, 230, 20],
  [50, 50, 50],
  [160, 205, 240],
  [190, 165, 120],
];

/** Puts each layer's pictures before its GAFs. */
export function withPictures(gafs: readonly TextureSource[], files: GameFiles, rules: PictureRules): TextureSource[] {
  const sources = [...gafs];
  for (const [depth, layer] of files.layers.entries()) {
    const source = pictureSource(files, rules, [layer]);
    const isBeneath = ({ files: [file] }: TextureSource): boolean =>
      file.path === LOGOS || files.layers.indexOf(file.layer) >= depth;
    const at = sources.findIndex(isBeneath);
    if (source.files.length > 0) sources.splice(at < 0 ? sources.length : at, 0, source);
  }
  return sources;
}

/** The picture files of some layers, as one folder. */
export function pictureSource(all: GameFiles, rules: PictureRules, layers = all.layers): TextureSource {
  const listed = rules.extensions.flatMap((extension) => all.list(rules.folder, extension));
  const files = listed.filter(({ layer }) => layers.includes(layer));
  const byPath = new Map(files.map((file) => [file.path, file]));
  const finders = new Map<Colors, ColorFinder>();
  function finderFor(colors: Colors): ColorFinder {
    const finder =
      finders.get(colors) ??
      nearestColorFinder(colors.palette, (index) => index !== TRANSPARENT && index !== rules.hole);
    finders.set(colors, finder);
    return finder;
  }

  const filesOf = (stem: string): GameFile[] =>
    rules.extensions.flatMap((type) => byPath.get(`${rules.folder}/${stem}.${type}`) ?? []);
  const entriesOf = (stem: string, misnamed?: string): TextureEntry[] =>
    filesOf(stem)
      .filter((file) => !file.isEmpty)
      .map((file) => ({ file, misnamed, decode: (colors) => decodePicture(file, rules, finderFor(colors)) }));
  return {
    files,
    entries: (name) =>
      spellingsOf(name).flatMap((spelling) => {
        const other = rules.otherStemOf(spelling);
        return [...entriesOf(rules.stemOf(spelling)), ...(other ? entriesOf(other.stem, other.fault) : [])];
      }),
    emptyFiles: (name) =>
      spellingsOf(name).flatMap((each) => filesOf(rules.stemOf(each)).filter((file) => file.isEmpty)),
    names: () => files.filter((file) => !file.isEmpty).map(({ path }) => rules.nameOf(stemOf(path))),
    faults: () => [],
  };
}

/** A model's names are bytes, one a character, in no stated encoding. A file answers to either reading of them. */
function spellingsOf(name: string): string[] {
  if (/[^\0-\xff]/.test(name)) return [nameKey(name)];
  const bytes = Uint8Array.from(name, (character) => character.charCodeAt(0));
  const readings = ['utf-8', 'windows-1252'].map((encoding) => legacyHookDecode(bytes, encoding));
  return [...new Set([...readings, name].map(nameKey))];
}

function decodePicture(file: GameFile, rules: PictureRules, nearest: ColorFinder): ReturnType<TextureEntry['decode']> {
  const picture = READERS[extensionOf(file.path) as PictureFormat](file.read(), file.shown);
  checkLimit('textureSide', Math.max(picture.width, picture.height), file.shown);
  if (picture.pixels.length === 0) throw fileError('malformed', file.shown, 'it has no pixels. Save it again.');
  if (!rules.isTeamTexture(stemOf(file.path))) {
    return { kind: 'static', frames: [frameOf(picture, nearest, rules.hole)], loops: true, packed: false };
  }
  const frames = TEAM_COLORS.map((team) => frameOf(picture, inTeamColor(team, nearest), rules.hole));
  return { kind: 'team', frames, loops: true, packed: false };
}

function frameOf(picture: Picture, nearest: ColorFinder, hole: number | undefined): TextureFrame {
  const { width, height } = picture;
  const rgba = rgbaOf(picture);
  const pixels = new Uint8Array(width * height);
  for (let i = 0, at = 0; i < pixels.length; i++, at += 4) {
    pixels[i] = hole !== undefined && rgba[at + 3] < 128 ? hole : nearest(rgba[at], rgba[at + 1], rgba[at + 2]);
  }
  return { width, height, pixels, ticks: 1 };
}

/** In a team texture, each shade of magenta stands for a shade of the team's colour. */
function inTeamColor(team: Rgb, nearest: ColorFinder): ColorFinder {
  return (red, green, blue) => {
    if (green !== 0 || red !== blue) return nearest(red, green, blue);
    const strength = Math.min(255, 1.5 * red) / 255;
    return nearest(Math.round(team[0] * strength), Math.round(team[1] * strength), Math.round(team[2] * strength));
  };
}
