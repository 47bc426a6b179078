import type { DefinitionFile } from '../../assets/catalog.js';
import type { GameFile } from '../../assets/game-files.js';
import type { Finding } from '../../diagnostics/finding.js';
import { findingOf } from '../../diagnostics/finding.js';
import { type TdfSection, tdfReal } from '../../formats/tdf.js';

const GAME_VERSION = 3.1;
const COPYRIGHT = 'Copyright 1997 Humongous Entertainment. All rights reserved.';

/** Why the game would drop a unit that we draw. A mod's working folder is loose by nature, and is packed later. */
export function admissionFindings({ shown, mount, layer }: GameFile, unit: TdfSection): Finding[] {
  const findings: Finding[] = [];
  if (tdfReal(unit, 'version') > GAME_VERSION) {
    const problem = `Version=${unit.fields.get('version')} is above the game's ${GAME_VERSION}, so it drops the unit.`;
    findings.push(findingOf('unit-version', shown, `${problem} Set Version=${GAME_VERSION}.`));
  }
  if (mount.format === 'hpi1' && !/Humongous Entertainment/i.test(unit.fields.get('copyright') ?? '')) {
    const problem = `the game drops a unit that lacks its copyright line. Add: Copyright=${COPYRIGHT};`;
    findings.push(findingOf('unit-copyright', shown, problem));
  }
  if (mount.format === 'folder' && layer.mounts.length > 1) {
    const problem = 'it lies loose beside the archives, and the game takes unit files only from an archive.';
    findings.push(findingOf('loose-unit', shown, `${problem} Pack it into a .ufo.`));
  }
  return findings;
}

/** Features or weapons that lose to another in their own layer. To replace one of a lower layer is what mods are for. */
export function duplicateFindings(kind: 'feature' | 'weapon', { file, definitions }: DefinitionFile): Finding[] {
  return definitions.flatMap(({ section, lostTo }) => {
    if (lostTo?.layer !== file.layer) return [];
    const rival = `another of the same ${kind === 'weapon' ? 'name or ID' : 'name'}`;
    const place = lostTo === file ? 'this file' : lostTo.shown;
    const problem = `the game does not use the ${kind} [${section.name}], but ${rival} in ${place}. Change or remove one.`;
    return findingOf('duplicate-definition', file.shown, problem);
  });
}
