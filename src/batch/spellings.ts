import { join, posix } from 'node:path';
import { diskKey } from './file-names.js';
import type { Plan } from './plan.js';
import { namesIn } from './write-whole.js';

/**
 * The plan's files that a folder holds in another letter case, each with its spelling there. Some disks ignore case,
 * so all are treated as if they did. A file that is spelt as we would spell it wins.
 */
export function spellingsIn(root: string, plan: Plan): Map<string, string> {
  const files = plan.folders.flatMap(({ folder }) =>
    namesIn(join(root, folder)).map((name) => posix.join(folder, name)),
  );
  const present = new Set(files);
  const byKey = new Map(files.map((file) => [diskKey(file), file]));
  const spellings = new Map<string, string>();
  for (const { file } of plan.jobs) {
    const spelling = present.has(file) ? undefined : byKey.get(diskKey(file));
    if (spelling !== undefined) spellings.set(file, spelling);
  }
  return spellings;
}
