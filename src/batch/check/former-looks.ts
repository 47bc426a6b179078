import { readdirSync } from 'node:fs';
import { withFile } from '../../problems/io.js';
import { diskKey } from '../file-names.js';
import { findObsolete, type Obsolete } from '../obsolete.js';
import { isFolder } from '../places.js';
import type { Plan } from '../plan.js';

/** Our pictures in the folders that no look of the plan has. */
export function findFormerLooks(root: string, plan: Plan): Obsolete[] {
  const current = new Set(plan.folders.map(({ folder }) => diskKey(folder)));
  const folders = foldersIn(root)
    .filter((name) => !name.startsWith('.') && !current.has(diskKey(name)))
    .map((name) => ({ lookName: name, folder: name }));
  return findObsolete(root, { ...plan, folders }).filter(({ ours }) => ours);
}

/** A link is left out, since it may lead to the pictures of a current look. */
function foldersIn(root: string): string[] {
  const entries = isFolder(root) ? withFile('read', root, () => readdirSync(root, { withFileTypes: true })) : [];
  return entries.flatMap((entry) => (entry.isDirectory() ? entry.name : [])).sort();
}
