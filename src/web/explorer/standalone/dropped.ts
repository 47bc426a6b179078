// From what is dropped on the page, or picked in a dialog, to files. None of them is read here.

import { gameFolderName, isBulkFolder } from '../../../assets/layers.js';
import { isLitter } from '../../../assets/names.js';
import type { Item } from './messages.js';

/** A place on disk, by whichever of the browsers' two interfaces. */
type Place = { name: string; file(): Promise<File> } | { name: string; children(): Promise<Place[]> };

/** An item, with the way to look at it again if the browser has one. */
export interface Watched extends Item {
  place?: Place;
}

/** Must be called during the event, after which the browser takes the items back. */
export function itemsDropped({ items }: DataTransfer): Promise<Watched[]> {
  const dropped = [...items].filter(({ kind }) => kind === 'file');
  return Promise.all(
    dropped.map(async (item) => {
      const file = item.getAsFile() as File;
      const place = await placeOf(item);
      return place ? itemAt(place) : { name: file.name, contents: file };
    }),
  );
}

/** Chromium gives a page on disk no entry that works. Its handles do, but they refuse folders such as Program Files. */
async function placeOf(
  item: DataTransferItem & { getAsFileSystemHandle?(): Promise<Handle | null> },
): Promise<Place | null> {
  const entry = item.webkitGetAsEntry();
  if (!entry || location.protocol !== 'file:' || !item.getAsFileSystemHandle) return entry && placeOfEntry(entry);
  const handle = await item.getAsFileSystemHandle();
  if (!handle && entry.isDirectory) throw new Error('The browser refused the folder.');
  return handle && placeOfHandle(handle);
}

type Handle = FileSystemFileHandle | FileSystemDirectoryHandle;

function placeOfHandle(handle: Handle): Place {
  const { name } = handle;
  if (handle.kind === 'file') return { name, file: () => handle.getFile() };
  async function children(): Promise<Place[]> {
    const found: Place[] = [];
    for await (const child of (handle as FileSystemDirectoryHandle).values()) found.push(placeOfHandle(child));
    return found;
  }
  return { name, children };
}

function placeOfEntry(entry: FileSystemEntry): Place {
  const { name } = entry;
  if (entry.isFile)
    return { name, file: () => new Promise((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject)) };
  async function children(): Promise<Place[]> {
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    const found: FileSystemEntry[] = [];
    // A reader gives a hundred entries at a time.
    for (let count = -1; count < found.length; ) {
      count = found.length;
      found.push(...(await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject))));
    }
    return found.map(placeOfEntry);
  }
  return { name, children };
}

export function itemsPicked(files: File[]): Item[] {
  const [folder] = files[0].webkitRelativePath.split('/');
  if (!folder) return files.map((file) => ({ name: file.name, contents: file }));
  const contents = new Map(files.map((file) => [file.webkitRelativePath.slice(folder.length + 1), file]));
  return [{ name: folder, contents }];
}

async function itemAt(place: Place): Promise<Watched> {
  const contents = 'file' in place ? await place.file() : new Map(await filesUnder(await place.children(), []));
  return { name: place.name, contents, place };
}

/** Deeper than any mod, and the end of a loop of links. */
const DEEPEST = 16;

async function filesUnder(places: Place[], above: string[]): Promise<[path: string, file: File][]> {
  const found = places.map(async (place): ReturnType<typeof filesUnder> => {
    const names = [...above, place.name];
    if (isLitter(place.name) || names.length > DEEPEST) return [];
    // A broken link is listed, and is then not there.
    if ('file' in place)
      return place.file().then(
        (file) => [[names.join('/'), file]],
        () => [],
      );
    const top = gameFolderName(names[0]);
    return isBulkFolder(top) && top !== 'maps' ? [] : filesUnder(await place.children(), names);
  });
  return (await Promise.all(found)).flat();
}

/** The item as it is on disk now, which is the same object if nothing has changed or can be told. */
export async function refreshed(item: Watched): Promise<Watched> {
  const now = item.place && (await itemAt(item.place).catch(() => undefined));
  return now && stampOf(now) !== stampOf(item) ? now : item;
}

function stampOf({ contents }: Item): string {
  const files: [string, File][] = contents instanceof File ? [['', contents]] : [...contents];
  return files
    .map(([path, { size, lastModified }]) => `${path} ${size} ${lastModified}`)
    .sort()
    .join('\n');
}
