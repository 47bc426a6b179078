import type { Archive, ArchiveEntry } from '../../formats/archive.js';
import { readHpi } from '../../formats/hpi.js';
import { readZip } from '../../formats/zip.js';
import type { Report } from '../../problems/finding.js';
import type { Disk, DiskFile } from './disk.js';
import { type Folder, type FolderEntry, folderOf, type StoredFile } from './folder.js';
import { extensionOf, isLitter } from './names.js';

export interface OpenArchive {
  format: Archive['format'];
  fileCount: number;
  root: Folder;
}

/** Reads an archive's directory, and none of its files. */
export function openArchive(disk: Disk, file: DiskFile): OpenArchive {
  const read = ['sdz', 'zip'].includes(extensionOf(file.name)) ? readZip : readHpi;
  const { journal } = disk;
  // An entry that the reader had to skip may have been a definition.
  const report: Report = (finding) =>
    finding.rule === 'bad-archive-entry' ? journal.reportUnread(finding) : journal.report(finding);
  const { format, entries } = read(disk.randomAccess(file), file.shown, report);
  return { format, fileCount: entries.length, root: folderOf(file.name, file.shown, treeOf(entries, file.shown)) };
}

class PackedFile implements StoredFile {
  readonly name: string;
  readonly shown: string;
  readonly date: number | undefined;
  private readonly entry: ArchiveEntry;

  constructor(entry: ArchiveEntry, name: string, shown: string) {
    this.entry = entry;
    this.name = name;
    this.shown = shown;
    this.date = entry.date;
  }

  size(): number {
    return this.entry.size;
  }

  read(): Uint8Array {
    return this.entry.read();
  }
}

/** No game path is nearly this deep. */
const DEEPEST = 32;

function treeOf(entries: readonly ArchiveEntry[], archive: string): FolderEntry[] {
  const root: FolderEntry[] = [];
  const contents = new Map([['', root]]);

  function contentsOf(parts: readonly string[]): FolderEntry[] {
    const path = parts.join('/');
    let held = contents.get(path);
    if (held === undefined) {
      held = [];
      contents.set(path, held);
      contentsOf(parts.slice(0, -1)).push(folderOf(parts[parts.length - 1], `${archive}/${path}`, held));
    }
    return held;
  }

  for (const entry of entries) {
    const parts = entry.path.split('/');
    if (parts.length > DEEPEST || parts.some(isLitter)) continue;
    const name = parts.pop();
    if (name !== undefined) contentsOf(parts).push(new PackedFile(entry, name, `${archive}/${entry.path}`));
  }
  return root;
}
