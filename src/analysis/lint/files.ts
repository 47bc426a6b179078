import type { DefinitionFile } from '../../assets/catalog.js';
import type { AssetRules } from '../../assets/engines.js';
import type { GameFile } from '../../assets/game-files.js';
import type { Layer } from '../../assets/layers.js';
import type { AssetStore } from '../../assets/store.js';
import { attempt, TaRasterError } from '../../diagnostics/error.js';
import type { Finding } from '../../diagnostics/finding.js';
import { readPalette } from '../../formats/palette.js';
import { type TdfKeys, tdfReal } from '../../formats/tdf.js';
import { lintFinding } from './rules.js';

const FORM_NAMES = { jasc: 'a JASC palette', riff: 'a RIFF palette', pcx: 'a PCX picture', rgb: 'plain RGB' };

/** The game takes the first 1,024 bytes of PALETTE.PAL for its colours, whatever they are. */
export function paletteFindings({ files }: AssetStore): Finding[] {
  const file = files.find('palettes/palette.pal');
  const palette = file && attempt(() => readPalette(file.read(), file.shown));
  if (!file || !palette || palette instanceof TaRasterError || palette.form === 'native') return [];
  const problem =
    `it is ${FORM_NAMES[palette.form]}, which the game misreads, so that all colours come out wrong. ` +
    'Save it as 1,024 bytes: red, green, blue and 0 for each colour.';
  return [lintFinding('palette-form', file.shown, problem)];
}

/** A folder or zip may be only the wrapping of a download, but the game mounts an HPI archive as it is. */
export function nestingFindings({ mounts }: Layer): Finding[] {
  return mounts.flatMap(({ name, format, nestedIn }) => {
    if (nestedIn === undefined) return [];
    const isWrapping = format === 'folder' || format === 'zip';
    const advice = isWrapping ? 'Install or pack the contents of that folder.' : 'Pack the contents of that folder.';
    const problem = `its game files lie one folder down, in ${nestedIn}, where the game does not look. ${advice}`;
    return lintFinding('nested-source', name, problem, isWrapping ? { severity: 'note' } : {});
  });
}

const GAME_VERSION = 3.1;
const COPYRIGHT = 'Copyright 1997 Humongous Entertainment. All rights reserved.';

/** Why the game would drop a unit that we draw. A mod's working folder is loose by nature, and is packed later. */
export function admissionFindings({ shown, mount, layer }: GameFile, unit: TdfKeys): Finding[] {
  const findings: Finding[] = [];
  if (tdfReal(unit, 'version') > GAME_VERSION) {
    const problem = `Version=${unit.fields.get('version')} is above the game's ${GAME_VERSION}, so it drops the unit.`;
    findings.push(lintFinding('unit-version', shown, `${problem} Set Version=${GAME_VERSION}.`));
  }
  if (mount.format === 'hpi1' && !/Humongous Entertainment/i.test(unit.fields.get('copyright') ?? '')) {
    const problem = `the game drops a unit that lacks its copyright line. Add: Copyright=${COPYRIGHT};`;
    findings.push(lintFinding('unit-copyright', shown, problem));
  }
  if (mount.format === 'folder' && layer.mounts.length > 1) {
    const problem = 'it lies loose beside the archives, and the game takes unit files only from an archive.';
    findings.push(lintFinding('loose-unit', shown, `${problem} Pack it into a .ufo.`));
  }
  return findings;
}

/** Features or weapons that lose to another in their own layer. To replace one of a lower layer is what mods are for. */
export function duplicateFindings(
  kind: 'feature' | 'weapon',
  { file, definitions }: DefinitionFile,
  rules: AssetRules,
): Finding[] {
  return definitions.flatMap(({ section, lostTo }) => {
    if (lostTo?.layer !== file.layer) return [];
    const rival = `another of the same ${kind === 'weapon' && !rules.weaponsGoByName ? 'name or ID' : 'name'}`;
    const place = lostTo === file ? 'this file' : lostTo.shown;
    const problem = `the game does not use the ${kind} [${section.name}], but ${rival} in ${place}. Change or remove one.`;
    return lintFinding('duplicate-definition', file.shown, problem, { names: [section.name] });
  });
}
