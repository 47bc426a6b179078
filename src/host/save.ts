// The one rule for files: one is replaced or removed only if we wrote it, and nobody has changed it since.

import { readlinkSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { usageError } from '../diagnostics/error.js';
import { someOf } from '../diagnostics/words.js';
import { sameBytes } from '../formats/bytes.js';
import { isSameText, type Mark, markOf } from '../output/seal.js';
import { entryAt, readIfPresent, withFile } from './io.js';
import { isWithin, realPath } from './places.js';
import { type Contents, clearLeftovers, removeFile, writeStream, writeWhole } from './write.js';

export interface SaveOptions {
  /** Also replaces what is not ours, or has been changed. */
  force?: boolean;
  /** Only says what would be done. */
  dryRun?: boolean;
}

/** A run's options, and what it has done to files so far. */
export interface Saving extends SaveOptions {
  changes: FileChange[];
}

/** A file that is to be written. */
export interface Draft {
  file: string;
  contents: Contents;
  /** The output folder, which no link may lead out of. By default it is the file's own. */
  root?: string;
  /** Whether other bytes show the same, as a recompressed picture does. */
  showsSame?(existing: Uint8Array): boolean;
  /** In place of the seal, says whose the file in the way is. */
  ownerOf?(existing: Uint8Array): Owner;
  /** Why it may replace nothing. */
  veto?: Obstacle;
}

export type Owner = 'ours' | Obstacle;

/** Why a file is kept. */
export type Obstacle =
  'foreign' | 'changed' | 'unsealed' | 'other-kind' | 'link' | 'linked-folder' | 'folder' | 'damaged';

const FORCIBLE: Obstacle[] = ['foreign', 'changed', 'unsealed', 'other-kind', 'link'];

export interface FileChange {
  file: string;
  status: 'written' | 'replaced' | 'same' | 'kept' | 'removed';
  /** Why it is kept, or what `--force` overcame. */
  obstacle?: Obstacle;
}

export const ownerBySeal = ({ state }: Mark): Owner => (state === 'sealed' ? 'ours' : state);

export const isKept = ({ status }: FileChange): boolean => status === 'kept';

/** Saves files that belong together, such as a sheet and its atlas: if one is kept, none is written. */
export function save(drafts: Draft[], options: SaveOptions): FileChange[] {
  const plans = drafts.map((draft) => planFor(draft, options));
  const changes = plans.map(({ change }) => change);
  if (changes.some(isKept)) return changes.filter(isKept);
  if (options.dryRun) return changes;
  for (const { write } of plans) write?.();
  for (const { file } of drafts) clearLeftovers(dirname(file));
  return changes;
}

/** The same, as a part of a run. Says whether the files now hold this. */
export function saveInRun(saving: Saving, ...drafts: Draft[]): boolean {
  const changes = save(drafts, saving);
  saving.changes.push(...changes);
  return !saving.dryRun && !changes.some(isKept);
}

function planFor(draft: Draft, { force }: SaveOptions): { change: FileChange; write?(): void } {
  const { file, contents, root = dirname(file), veto } = draft;
  const stream = { change: { file, status: 'written' }, write: () => writeStream(file, contents) } as const;
  // These are links by nature, as /dev/stdout is.
  if (/^\/dev\/(std\w+|fd\/\d+)$/.test(file)) return stream;

  const target = linkTarget(file);
  const stats = withFile('write', file, () => statSync(target, { throwIfNoEntry: false }));
  const existing = stats?.size ? readIfPresent(target) : undefined;
  const same = { change: { file, status: 'same' } } as const;
  const bytes = typeof contents === 'string' ? Buffer.from(contents) : contents;
  if (existing && typeof bytes !== 'function' && sameBytes(existing, bytes)) return same;
  const showsSame =
    existing && ((typeof bytes !== 'function' && isSameText(existing, bytes)) || draft.showsSame?.(existing));
  if (showsSame && !force) return same;

  let owner: Owner = 'ours';
  if (dirname(file) !== root && !isWithin(dirname(file), root)) owner = 'linked-folder';
  else if (existing && veto) owner = veto;
  else if (target !== file && !isWithin(target, root)) owner = 'link';
  else if (stats?.isDirectory()) owner = 'folder';
  else if (stats && !stats.isFile()) return stream;
  else if (existing) owner = draft.ownerOf?.(existing) ?? ownerBySeal(markOf(existing));

  const obstacle = owner === 'ours' ? undefined : owner;
  const isForced = force && obstacle && FORCIBLE.includes(obstacle);
  // One forced run seals all that lacks a seal, so that no later change to it needs another.
  if (showsSame && (!isForced || obstacle === 'link')) return same;
  if (obstacle && !isForced) return { change: { file, status: 'kept', obstacle } };
  return {
    change: { file, status: existing || obstacle ? 'replaced' : 'written', obstacle },
    // Even by force, only the link gives way, and what it leads to stays.
    write: () => writeWhole(obstacle ? file : target, contents),
  };
}

/** Unlike `realpath`, this also follows a link to a file that does not exist yet. */
function linkTarget(file: string): string {
  if (!entryAt(file)?.isSymbolicLink()) return file;
  // Links that form a loop are refused here.
  withFile('write', file, () => statSync(file, { throwIfNoEntry: false }));
  return linkTarget(resolve(realPath(dirname(file)), readlinkSync(file)));
}

/** For a file that the caller has found to be ours and unchanged. */
export function remove(file: string, { dryRun }: SaveOptions): FileChange {
  if (!dryRun) removeFile(file);
  return { file, status: 'removed' };
}

/** A wrong source makes every file of a folder seem obsolete. `what` is as in "pictures in golden". */
export function refuseRemovingMost(doomed: string[], all: number, what: string, { force }: SaveOptions): void {
  if (force || doomed.length * 2 <= all) return;
  const problem = `This would remove ${doomed.length} of the ${all} ${what}: ${someOf(doomed)}.`;
  throw usageError(`${problem} Check that the source is the right one, and if so add --force.`);
}
