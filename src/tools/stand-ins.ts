// A picture that is drawn from stand-ins, or from a damaged file, is not a result.

import { statSync } from 'node:fs';
import { damageAmong, lackOfGame } from '../analysis/lacks.js';
import type { SubjectName } from '../assets/select.js';
import type { AssetStore } from '../assets/store.js';
import { orNothing, TaRasterError } from '../diagnostics/error.js';
import type { Finding } from '../diagnostics/finding.js';
import { lfsPointerError, MOST_POINTER_BYTES } from '../formats/lfs.js';
import { readFile } from '../host/io.js';
import { isFile } from '../host/places.js';
import { type Acceptance, isAccepted, isOff } from './baseline.js';

/** Stops a run that seems to lack the game, before it writes anything. `subjects` are those that it will draw. */
export function refuseStandIns(store: AssetStore, subjects: readonly SubjectName[], acceptance: Acceptance): void {
  const problem = !acceptance.allowMissing && lackOfGame(store, subjects, isOff(acceptance, 'missing-texture'));
  if (!problem) return;
  const message = `${problem} Give the game with --game, or add --allow-missing to go on with stand-ins.`;
  throw new TaRasterError('not-found', message, { file: store.layers[0].name });
}

/** A pointer is a fault of the checkout and not of the mod, so a baseline must not come to accept it. */
export function refusePointers(findings: readonly Finding[], { allowMissing }: Acceptance): void {
  if (allowMissing) return;
  for (const file of new Set(findings.flatMap((finding) => finding.file ?? []))) {
    const isSmall = isFile(file) && statSync(file).size <= MOST_POINTER_BYTES;
    const bytes = isSmall && orNothing(() => readFile(file));
    const pointer = bytes && lfsPointerError(bytes, file);
    if (pointer) throw pointer;
  }
}

/** The damaged files that went into a picture with these warnings, but for those that the user has accepted. */
export function damageIn(store: AssetStore, warnings: readonly Finding[], acceptance: Acceptance): Finding[] {
  return damageAmong(store, warnings, (finding) => isAccepted(acceptance, store, finding));
}

export const damageText = ({ file, rule }: Finding): string =>
  `It is drawn from ${file}, which is damaged. Fix that file, or accept the picture with --allow-missing. [${rule}]`;
