// Which palette a subject is drawn with: the one given, the layers' own, its side's, or one made up.

import { attempt, fileError, TaRasterError } from '../diagnostics/error.js';
import { type Finding, findingFrom, findingOf, type Report } from '../diagnostics/finding.js';
import { checkLimit } from '../diagnostics/limits.js';
import { option } from '../diagnostics/option-names.js';
import { counted } from '../diagnostics/words.js';
import { plainBytes, sameBytes } from '../formats/bytes.js';
import { embeddedPalette, type PaletteFile, readPalette } from '../formats/palette.js';
import { isPictureColor } from '../formats/quantize.js';
import { BLEND_TABLE_BYTES, Colors, SHADE_TABLE_BYTES, TRANSPARENT } from '../model/colors.js';
import type { AssetRules } from './engines.js';
import { type FileSystem, isFolder } from './folder.js';
import type { GameFile, GameFiles } from './game-files.js';
import { nameKey, stemOf } from './names.js';
import { standInPalette, withSystemColors } from './stand-in-palette.js';

type NamedPalette = PaletteFile & { shown: string; diskPath?: string };
type LayerPalette = PaletteFile & { source: GameFile };

/** A palette and its tables, with where they came from. */
export interface Palette {
  colors: Colors;
  origin: 'option' | 'layers' | 'unit-pictures' | 'stand-in';
  /** The palette file as shown to users, and its form. The game reads only `native`, and `pcx` as PALETTE.PCX. */
  file?: Pick<NamedPalette, 'shown' | 'form'>;
  /** The files of the layers that it was made from, tables included. */
  sources: readonly GameFile[];
  warnings: readonly Finding[];
}

const SIDE_PREFIX_LENGTH = 3;

/** Reads the file that `--palette` names, or the bytes that a program gives in its place. */
export function readPaletteOption(palette: string | Uint8Array, fileSystem: FileSystem): NamedPalette {
  if (typeof palette !== 'string') return { ...readPalette(plainBytes(palette), 'palette'), shown: 'palette' };
  const file = fileSystem.open(palette);
  const { shown, diskPath } = file;
  if (isFolder(file)) throw fileError('usage', shown, 'it is a folder. Name a file, such as PALETTE.PAL.');
  checkLimit('textureFileBytes', file.size(), shown);
  return { ...readPalette(file.read(), shown), shown, diskPath };
}

/** Chooses the palette. Each is read once, with its tables. */
export class Palettes {
  readonly main: Palette;
  /** Whether some layer has a palette. A mod has none, so this tells that the base game is there. */
  readonly inLayers: boolean;
  private readonly sides: Map<string, GameFile[]>;
  private readonly byFile = new Map<GameFile, Palette>();

  constructor(
    private readonly files: GameFiles,
    rules: AssetRules,
    given: NamedPalette | undefined,
    report: Report,
  ) {
    this.sides = given ? new Map() : rules.sidePalettes(files, report);
    const candidates = [...rules.paletteFiles(files), ...[...this.sides.values()].flat()];
    const warnings: Finding[] = [];
    const own = firstReadable(candidates, warnings);
    this.inLayers = own !== undefined;
    if (given) this.main = this.fromOption(given, own);
    else this.main = own ? this.fromLayers(own, warnings) : this.madeUp(warnings);
  }

  /** Where sides have their own palettes, the first that one of these names or their prefixes gives. */
  forSide(names: () => Iterable<string>): Palette {
    if (this.sides.size === 0) return this.main;
    for (const name of names()) {
      const key = nameKey(name);
      const candidates = this.sides.get(key) ?? this.sides.get(key.slice(0, SIDE_PREFIX_LENGTH));
      if (candidates) return this.byFile.get(candidates[0]) ?? this.readSide(candidates);
    }
    return this.main;
  }

  private readSide(candidates: readonly GameFile[]): Palette {
    const warnings: Finding[] = [];
    const own = firstReadable(candidates, warnings);
    const palette = own
      ? this.fromLayers(own, warnings)
      : { ...this.main, warnings: [...warnings, ...this.main.warnings] };
    this.byFile.set(candidates[0], palette);
    return palette;
  }

  private fromLayers({ rgb, form, source }: LayerPalette, warnings: Finding[]): Palette {
    const tables = this.withTables(rgb, stemOf(source.path), [source], warnings);
    const palette: Palette = { ...tables, origin: 'layers', file: { shown: source.shown, form } };
    this.byFile.set(source, palette);
    return palette;
  }

  /** Tables hold indices, so those of the layers fit no palette but their own. */
  private fromOption({ rgb, form, shown }: NamedPalette, own: LayerPalette | undefined): Palette {
    const fits = own && sameBytes(own.rgb, rgb);
    const tables = fits ? this.fromLayers(own, []) : { colors: new Colors(rgb), sources: [], warnings: [] };
    return { ...tables, origin: 'option', file: { shown, form } };
  }

  private madeUp(warnings: Finding[]): Palette {
    const source = this.files.layers[0].name;
    const shared = sharedPalette(this.files.list('unitpics', 'pcx'));
    const choice = shared
      ? `so it is taken from ${counted(shared.pictures.length, 'unit picture')}, and colours may not be the game's`
      : "so a stand-in is used, and colours are not the game's";
    const problem = `no palette (palettes/PALETTE.PAL) was found, ${choice}. Give the game with ${option('game')}, or its palette with ${option('palette')}.`;
    warnings.push(findingOf(shared ? 'guessed-palette' : 'stand-in-palette', source, problem, { severity: 'warning' }));
    const tables = this.withTables(shared?.rgb ?? standInPalette(), 'palette', shared?.pictures ?? [], warnings);
    return { ...tables, origin: shared ? 'unit-pictures' : 'stand-in' };
  }

  private withTables(
    rgb: Uint8Array,
    stem: string,
    paletteSources: readonly GameFile[],
    warnings: Finding[],
  ): Pick<Palette, 'colors' | 'sources' | 'warnings'> {
    const [shadeFile, blendFile] = ['shd', 'alp'].map((type) => this.files.find(`palettes/${stem}.${type}`));
    const shade = shadeFile && readTable(shadeFile, SHADE_TABLE_BYTES, warnings);
    const blend = blendFile && readTable(blendFile, BLEND_TABLE_BYTES, warnings);
    const sources = [...paletteSources, shadeFile ?? [], blendFile ?? []].flat();
    return { colors: new Colors(rgb, { shade, blend }), sources, warnings };
  }
}

function firstReadable(candidates: readonly GameFile[], warnings: Finding[]): LayerPalette | undefined {
  for (const source of new Set(candidates)) {
    if (source.isEmpty) continue;
    const palette = attempt(() => readPalette(source.read(), source.shown));
    if (!(palette instanceof TaRasterError)) return { ...palette, source };
    warnings.push(findingFrom(palette, 'damaged-palette', 'It is left out.'));
  }
  return undefined;
}

export function readTable(file: GameFile, size: number, warnings: Finding[]): Uint8Array | undefined {
  const table = attempt(() => {
    if (file.size === size) return file.read();
    throw fileError('malformed', file.shown, `it has ${file.size} bytes, where this table has ${size}.`);
  });
  if (!(table instanceof TaRasterError)) return table;
  warnings.push(
    findingFrom(table, 'damaged-table', 'The table is computed from the palette instead, as the game does.'),
  );
  return undefined;
}

interface SharedPalette {
  rgb: Uint8Array;
  /** The pictures that have it. */
  pictures: GameFile[];
}

/** The palette that most of these unit pictures share; the first wins a tie. */
function sharedPalette(pictures: readonly GameFile[]): SharedPalette | undefined {
  const groups = new Map<string, SharedPalette>();
  for (const picture of pictures) {
    const rgb = attempt(() => embeddedPalette(picture.read()));
    if (!rgb || rgb instanceof TaRasterError) continue;
    const key = String.fromCharCode(...rgb.filter((_, at) => isPictureColor(Math.floor(at / 3))));
    const group = groups.get(key) ?? { rgb: withSystemColors(rgb), pictures: [] };
    if (hasSystemColors(rgb)) group.rgb = rgb;
    groups.set(key, group);
    group.pictures.push(picture);
  }
  return [...groups.values()].sort((a, b) => b.pictures.length - a.pictures.length)[0];
}

/** Most pictures hold a marker colour in the entries that they never use, where the game has Windows' colours. */
function hasSystemColors(rgb: Uint8Array): boolean {
  const [red, green, blue] = rgb.subarray(TRANSPARENT * 3);
  return red >= 96 && red <= 160 && green === 0 && blue === 0;
}
