// What a run did to files, in words. Every command tells it this way.

import type { Printer } from '../diagnostics/printer.js';
import { counted, someOf } from '../diagnostics/words.js';
import { type FileChange, isKept, type Obstacle } from '../host/save.js';
import { groupBy } from '../model/group-by.js';

const OR_ELSEWHERE = 'Add --force to replace what is there, or write elsewhere.';

/** Each reads after "a file" and after "2 files". */
const OBSTACLES: Record<Obstacle, { which: string; cure: string }> = {
  foreign: { which: 'without the seal of ta-raster', cure: OR_ELSEWHERE },
  changed: { which: 'that ta-raster wrote and somebody changed', cure: OR_ELSEWHERE },
  unsealed: { which: 'with our mark but no seal to rule out a retouch', cure: OR_ELSEWHERE },
  'other-kind': {
    which: 'showing a subject of another kind',
    cure: 'Give each kind a folder of its own, or add --force.',
  },
  link: {
    which: 'linked to a place outside the output folder',
    cure: 'Add --force to replace the link itself, or write elsewhere.',
  },
  'linked-folder': {
    which: 'in a folder that is linked to a place outside the output folder',
    cure: 'Remove the link, or write elsewhere.',
  },
  folder: { which: 'where a folder has the name', cure: 'Move the folder, or write elsewhere.' },
  damaged: {
    which: 'that would be replaced by one made from a damaged input',
    cure: 'Fix that input, or add --allow-missing.',
  },
};

/** For one result. */
export function keptText({ file, obstacle = 'foreign' }: FileChange): string {
  const { which, cure } = OBSTACLES[obstacle];
  return `${file} is kept, as a file ${which}. ${cure}`;
}

export function printFileChanges(printer: Printer, changes: readonly FileChange[], isDryRun: boolean): void {
  if (isDryRun) printPlan(printer, changes);
  else printLosses(printer, changes);
  for (const { files, which, cure } of byObstacle(changes.filter(isKept)))
    printer.error(
      `${isDryRun ? 'Would keep' : 'Kept'} ${counted(files.length, 'file')} ${which}: ${someOf(files)}. ${cure}`,
    );
}

const VERBS = { written: 'write', replaced: 'replace', kept: 'keep', removed: 'remove' };

function printPlan(printer: Printer, changes: readonly FileChange[]): void {
  for (const { file, status } of changes) if (status !== 'same') printer.result(`Would ${VERBS[status]} ${file}`);
  printer.info('This was a dry run, so no file has changed.');
}

function printLosses(printer: Printer, changes: readonly FileChange[]): void {
  for (const { file, status } of changes) if (status === 'removed') printer.info(`Removed ${file}`);
  for (const { files, which } of byObstacle(changes.filter(({ status }) => status === 'replaced')))
    printer.info(`Replaced ${counted(files.length, 'file')} ${which}: ${someOf(files)}.`);
}

function byObstacle(changes: readonly FileChange[]): { files: string[]; which: string; cure: string }[] {
  return [...groupBy(changes, ({ obstacle }) => obstacle)].map(([obstacle, own]) => ({
    ...OBSTACLES[obstacle as Obstacle],
    files: own.map(({ file }) => file),
  }));
}
