/** A file on disk or in an archive. */
export interface StoredFile {
  readonly name: string;
  /** Its whole path, as shown to users. */
  readonly shown: string;
  /** In seconds since 1970. Only Kingdoms' archives keep one. */
  readonly date?: number;
  size(): number;
  read(): Uint8Array;
}

/** A folder on disk or in an archive. */
export interface Folder {
  readonly name: string;
  readonly shown: string;
  /** In the game's listing order, without litter. */
  entries(): readonly FolderEntry[];
}

export type FolderEntry = StoredFile | Folder;

export function isFolder(entry: FolderEntry): entry is Folder {
  return 'entries' in entry;
}

export function filesIn(folder: Folder): StoredFile[] {
  return folder.entries().filter((entry): entry is StoredFile => !isFolder(entry));
}

export function foldersIn(folder: Folder): Folder[] {
  return folder.entries().filter(isFolder);
}

/** A folder that holds just these entries. */
export function folderOf(name: string, shown: string, entries: readonly FolderEntry[]): Folder {
  return { name, shown, entries: () => entries };
}
