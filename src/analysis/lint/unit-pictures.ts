// What is wrong with the picture that the game shows on a unit's info screen.

import type { GameFile } from '../../assets/game-files.js';
import type { AssetStore } from '../../assets/store.js';
import { attempt, TaRasterError } from '../../diagnostics/error.js';
import { type Finding, findingFrom } from '../../diagnostics/finding.js';
import { counted } from '../../diagnostics/words.js';
import { type PcxHeader, readPcx, readPcxHeader } from '../../formats/pcx.js';
import type { IndexedPicture } from '../../formats/picture.js';
import type { Absences } from './absences.js';
import { lintFinding } from './rules.js';

const SIDE = 96;
const GAME_VERSION = 5;
/** In one channel. Paint programs round a palette by less than this, and the eye hardly sees it. */
const MOST_COLOR_ERROR = 32;

export function unitPictureFindings(
  store: AssetStore,
  absences: Absences,
  unit: string,
  definition: GameFile,
): Finding[] {
  const path = `unitpics/${unit}.pcx`;
  const file = store.files.find(path);
  if (file && !store.files.isReplaced('unitpics', file.layer)) return pictureFindings(store, file);
  if (absences.takes('unit picture', unit)) return [];
  const problem = `the picture ${path} is not found, so the unit's info screen is blank. Draw one with ta-raster batch.`;
  const series = { key: 'unit', noun: 'unit', item: unit };
  return [lintFinding('missing-unit-picture', definition.shown, problem, { series })];
}

function pictureFindings({ palette }: AssetStore, file: GameFile): Finding[] {
  const { shown } = file;
  const findings = attempt(() => {
    const bytes = file.read();
    const header = readPcxHeader(bytes, shown);
    const { version, bits, planes } = header;
    if (version !== GAME_VERSION) {
      const problem = `it is a PCX of version ${version}, which the game shows as a blank. Save it as version ${GAME_VERSION}.`;
      return [lintFinding('missing-unit-picture', shown, problem)];
    }
    if (bits !== 8 || planes !== 1) {
      const problem = `it has ${bits * planes} bits a pixel. The game reads it as 8, and shows garbage. Save it with the game's 256 colours.`;
      return [lintFinding('unit-picture-depth', shown, problem), ...sizeFindings(header, shown)];
    }
    const picture = readPcx(bytes, shown) as IndexedPicture;
    const isPaletteKnown = palette.origin === 'layers' || palette.origin === 'option';
    return [
      ...sizeFindings(header, shown),
      ...(isPaletteKnown ? colorFindings(picture, palette.colors.palette, shown) : []),
    ];
  });
  if (!(findings instanceof TaRasterError)) return findings;
  return [findingFrom(findings, 'missing-unit-picture', 'The game cannot show it.')];
}

function sizeFindings({ width, height, rowBytes }: PcxHeader, file: string): Finding[] {
  if (width === SIDE && height === SIDE) return [];
  const sheared = rowBytes > width ? ', and sheared, since its rows are padded' : '';
  const problem = `it is ${width}×${height}, and the game draws it unscaled${sheared}. Make it ${SIDE}×${SIDE}.`;
  return [lintFinding('unit-picture-size', file, problem)];
}

function colorFindings({ pixels, palette }: IndexedPicture, gamePalette: Uint8Array, file: string): Finding[] {
  const isUsed = new Uint8Array(256);
  for (let at = 0; at < pixels.length; at++) isUsed[pixels[at]] = 1;
  const isOff = (at: number): boolean => Math.abs(palette[at] - gamePalette[at]) > MOST_COLOR_ERROR;
  const wrong = isUsed.filter(
    (used, index) => used && (isOff(index * 4) || isOff(index * 4 + 1) || isOff(index * 4 + 2)),
  );
  if (wrong.length === 0) return [];
  const problem = `its palette is far from the game's in ${counted(wrong.length, 'colour')} that it uses. The game shows it in its own palette. Convert it to that.`;
  return [lintFinding('unit-picture-palette', file, problem)];
}
