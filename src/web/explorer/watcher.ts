import { lstatSync, type Stats, statSync } from 'node:fs';
import { basename, join, relative, sep } from 'node:path';
import { type FSWatcher, watch } from 'chokidar';
import { gameFolderName, homeOf, isBulkFolder } from '../../assets/layers.js';
import { extensionOf, isGameFile, isLitter } from '../../assets/names.js';
import { attempt, TaRasterError } from '../../diagnostics/error.js';
import { withFile } from '../../host/io.js';

/** An export writes in bursts, which count as one change. */
const GATHER_MS = 80;
const POLL_MS = 200;

interface Listeners {
  onChange(): void;
  onTrouble(message: string): void;
}

/**
 * Reports each change that can affect a picture. Folders are watched, and not the files in them: on some systems
 * each of those would cost a descriptor. The roots are polled as well, since no watch outlives what it watches.
 */
export class Watcher {
  private readonly roots: string[];
  private watchers: FSWatcher[] = [];
  /** Each with the time of its last change before it was listed. */
  private folders = new Map<string, number>();
  private starting: Promise<unknown> = Promise.resolve();
  private timer: NodeJS.Timeout | undefined;
  private foldersChanged = false;
  private closed = false;

  constructor(
    roots: readonly string[],
    private readonly listeners: Listeners,
  ) {
    this.roots = [...new Set(roots)];
  }

  async start(): Promise<void> {
    await this.watchAll();
  }

  async close(): Promise<void> {
    this.closed = true;
    clearTimeout(this.timer);
    await this.starting;
    await this.stopWatchers();
  }

  private onEntryChange(root: string, path: string): void {
    const { asFolder, asFile } = relevanceOf(root, path);
    if (asFolder && (this.folders.has(path) || statsOf(path, statSync)?.isDirectory())) this.changed(true);
    else if (asFile) this.changed(false);
  }

  private changed(isFolder: boolean): void {
    if (this.closed) return;
    this.foldersChanged ||= isFolder;
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      this.listeners.onChange();
      // A folder that was replaced needs a new watch. What changes until that is in place is reported afterwards.
      if (this.foldersChanged) this.starting = this.starting.then(() => this.watchAgain());
    }, GATHER_MS);
  }

  private async watchAgain(): Promise<void> {
    if (this.closed || !this.foldersChanged) return;
    this.foldersChanged = false;
    await this.stopWatchers();
    await this.watchAll();
    this.changed(false);
  }

  private async watchAll(): Promise<void> {
    const roots = this.roots.filter((root) => statsOf(root, statSync)?.isDirectory());
    this.folders = new Map();
    this.watchers = [...roots.map((root) => this.watchFolder(root)), ...this.roots.map((root) => this.pollRoot(root))];
    await Promise.all(this.watchers.map((watcher) => new Promise<void>((ready) => watcher.once('ready', ready))));
    // A folder is listed before it is watched, and may have gained a subfolder in between.
    const isStale = ([path, time]: [string, number]): boolean => statsOf(path, statSync)?.mtimeMs !== time;
    if ([...this.folders].some(isStale)) this.changed(true);
  }

  /** While a root is missing, chokidar polls the nearest folder above it. */
  private pollRoot(root: string): FSWatcher {
    let before = statsOf(root, statSync);
    const compare = (): void => {
      const now = statsOf(root, statSync);
      if (identityOf(now) !== identityOf(before)) this.changed(!now?.isFile() || !before?.isFile());
      before = now;
    };
    const ignored = (path: string): boolean => !join(root, sep).startsWith(join(path, sep));
    return watch(root, { usePolling: true, interval: POLL_MS, binaryInterval: POLL_MS, ignored, ignoreInitial: true })
      .on('raw', compare)
      .on('ready', compare)
      .on('error', (error) => this.onError(root, error));
  }

  private onError(root: string, error: unknown): void {
    this.listeners.onTrouble(`Changes in ${root} may go unseen: ${String(error)}`);
  }

  private watchFolder(root: string): FSWatcher {
    const ignored = (path: string, stats?: Stats): boolean => !this.needsWatch(root, path, stats);
    return watch(root, { ignored, ignoreInitial: true, ignorePermissionErrors: true, atomic: false })
      .on('raw', (event, name, details) => {
        const { watchedPath } = details as { watchedPath: string };
        if (!name || !this.folders.has(watchedPath)) return this.changed(false);
        // A folder that is moved reports its own name, and loses its watch even if it is back at once.
        if (event === 'rename' && name === basename(watchedPath)) return this.changed(true);
        // Windows reports a change to a folder whenever something in it changes.
        const path = join(watchedPath, name);
        if (event === 'rename' || !this.folders.has(path)) this.onEntryChange(root, path);
      })
      .on('error', (error) => this.onError(root, error));
  }

  /** A linked file changes where no watched folder sees it, so it has a watch of its own. */
  private needsWatch(root: string, path: string, stats: Stats | undefined): boolean {
    if (!stats) return true;
    const { asFolder, asFile } = relevanceOf(root, path);
    if (stats.isSymbolicLink()) return asFolder || asFile;
    if (!stats.isDirectory()) return asFile && statsOf(path, lstatSync)?.isSymbolicLink() === true;
    if (asFolder && !this.folders.has(path)) this.folders.set(path, stats.mtimeMs);
    return asFolder;
  }

  private async stopWatchers(): Promise<void> {
    await Promise.all(this.watchers.splice(0).map((watcher) => watcher.close()));
  }
}

/** Differs once a root has gone, come or been replaced, or if it is a file, has changed. */
function identityOf(stats: Stats | undefined): string | undefined {
  return stats && [stats.ino, stats.birthtimeMs, stats.mode, stats.isFile() && [stats.size, stats.mtimeMs]].join();
}

function statsOf(path: string, stat: (path: string) => Stats): Stats | undefined {
  const stats = attempt(() => withFile('read', path, () => stat(path)));
  return stats instanceof TaRasterError ? undefined : stats;
}

const FOLDER_OF_OURS =
  /^(objects3d|units.*|scripts|features|weapons|textures|unittextures|palettes|unitpics|anims|gamedata|maps|scenes)$/;
/** Scenes and their poses are JSON. */
const OF_BATTLEFIELDS = ['tnt', 'ota', 'json'];
/** These count only in a folder of ours. Elsewhere they are screenshots, notes, or the pictures that we drew. */
const EVERYDAY_TYPES = ['png', 'bmp', 'tga', 'pcx', 'txt'];

/** What a path under a watched folder would have to be, to affect a picture. */
export function relevanceOf(root: string, path: string): { asFolder: boolean; asFile: boolean } {
  const parts = relative(root, path).split(sep);
  const name = basename(path);
  // A mod may lie one folder down, so a game folder is the first part or the second.
  const tops = parts.slice(0, 2).map(gameFolderName);
  const isOfBattlefield = OF_BATTLEFIELDS.includes(extensionOf(name));
  if (parts.some(isLitter)) return { asFolder: false, asFile: false };
  if (tops[0] === 'maps') return { asFolder: parts.length === 1, asFile: isOfBattlefield };
  if (isBulkFolder(tops[0])) return { asFolder: false, asFile: false };
  const isOurs = [gameFolderName(basename(root)), ...tops].some((top) => FOLDER_OF_OURS.test(top));
  const isDistinctive = homeOf(name) !== undefined || !EVERYDAY_TYPES.includes(extensionOf(name));
  return {
    asFolder: parts.length === 1 || isOurs,
    asFile: isOfBattlefield || (isGameFile(name) && (isOurs || isDistinctive)),
  };
}
