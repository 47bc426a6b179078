import { fileError } from '../problems/error.js';
import type { Report } from '../problems/finding.js';
import { checkLimit } from '../problems/limits.js';
import { type ArchiveEntry, damaged } from './archive.js';
import { ArchiveListing, type DirectoryReader, type FileRecord } from './archive-listing.js';
import { foldCase } from './names.js';

/** An array of records in the directory. A folder is one or more of these. */
export interface Table {
  at: number;
  count: number;
  recordBytes: number;
  name(at: number): string;
  open(at: number): FileRecord | Table[];
}

interface Child {
  path: string;
  table: Table;
  at: number;
}

/** No record is this small, so only folders that share their records can list so many. */
const DIRECTORY_BYTES_PER_ENTRY = 4;

/** Lists the files under the root folder of either HPI version. Throws if the root itself is damaged. */
export function listTree(root: Table[], directory: DirectoryReader, report: Report): ArchiveEntry[] {
  const listing = new ArchiveListing(directory.file, report);
  const walker = new TreeWalker(directory, listing);
  walker.walk(walker.checked(root), '');
  return listing.entries;
}

class TreeWalker {
  private readonly directory: DirectoryReader;
  private readonly listing: ArchiveListing;
  /** The offsets of the tables of the folders that the walk is inside. */
  private readonly ancestors = new Set<number>();
  private total = 0;

  constructor(directory: DirectoryReader, listing: ArchiveListing) {
    this.directory = directory;
    this.listing = listing;
  }

  /** The limit on a path's length bounds the depth of this recursion. */
  walk(tables: Table[], folder: string): void {
    for (const table of tables) {
      this.count(table);
      this.ancestors.add(table.at);
    }
    for (const child of this.children(tables, folder)) {
      const subfolder = this.listing.tolerate(child.path, () => this.open(child));
      if (subfolder) this.walk(subfolder, child.path);
    }
    for (const table of tables) this.ancestors.delete(table.at);
  }

  /** Leaves out empty tables, whose pointers are junk. */
  checked(tables: Table[]): Table[] {
    const { directory } = this;
    const filled = tables.filter((table) => table.count > 0);
    for (const { at, count, recordBytes } of filled) {
      checkLimit('archiveEntries', count, directory.file);
      directory.require(at, count * recordBytes, "a folder's list of entries");
      if (this.ancestors.has(at)) throw damaged(directory.file, 'a folder holds itself, so the folders form a cycle');
    }
    return filled;
  }

  private count(table: Table): void {
    const { file, length } = this.directory;
    this.total += table.count;
    checkLimit('archiveEntries', this.total, file);
    if (this.total * DIRECTORY_BYTES_PER_ENTRY <= length) return;
    const limit = `the limit of one entry for every ${DIRECTORY_BYTES_PER_ENTRY} bytes of directory`;
    throw fileError('limit', file, `its folders repeat each other's entries past ${limit}. Pack the archive again.`);
  }

  /** Of two equal names the later wins. */
  private children(tables: Table[], folder: string): Iterable<Child> {
    const byName = new Map<string, Child>();
    const what = `an entry of ${folder === '' ? 'the top folder' : folder}`;
    for (const table of tables) {
      for (let i = 0; i < table.count; i++) {
        const at = table.at + i * table.recordBytes;
        const path = this.listing.tolerate(what, () => this.listing.join(folder, table.name(at)));
        if (path === undefined) continue;
        const folded = foldCase(path);
        byName.delete(folded);
        byName.set(folded, { path, table, at });
      }
    }
    return byName.values();
  }

  /** Lists a file, or returns the tables of a folder. */
  private open({ path, table, at }: Child): Table[] | undefined {
    const opened = table.open(at);
    if (Array.isArray(opened)) return this.checked(opened);
    this.listing.add(path, opened);
    return undefined;
  }
}
