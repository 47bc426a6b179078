import { existsSync, lstatSync, readdirSync, rmdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { usageError } from '../../diagnostics/error.js';
import { entryAt, namesIn, readPlainFile, withFile } from '../../host/io.js';
import { checkFolder, isFolder, isSamePlace, isWithin } from '../../host/places.js';
import { isKept, type Saving, save } from '../../host/save.js';
import { isInUse, makeFolder, removeFile, startOfRun, temporaryIn } from '../../host/write.js';
import { markOf } from '../../output/seal.js';
import type { Shard } from '../batch/plan.js';

const OUR_NAMES = /^index(-\d+)?\.html$|\.(actual|expected|diff)(-\d+)?\.png$/;

/** A folder that a report shares with whatever else is there, the reports of other runs included. */
export class ReportFolder {
  hasPictures = false;
  /** While this file is there, no other run clears the folder. */
  private marker: string | undefined;

  /** A report that nobody asked for steps around what is in its way. */
  constructor(
    readonly path: string,
    private readonly options: Saving & { isAskedFor: boolean },
  ) {}

  /** Removes the sealed files of earlier reports. One that was written since this run began is not earlier. */
  clear(): void {
    if (!isFolder(this.path) || (!this.options.dryRun && isInUse(this.path))) return;
    const earlier = namesIn(this.path)
      .filter((name) => OUR_NAMES.test(name))
      .map((name) => join(this.path, name))
      .filter((file) => (entryAt(file)?.mtimeMs ?? Infinity) < startOfRun() && isSealed(file));
    for (const file of earlier) {
      if (this.options.dryRun) this.options.changes.push({ file, status: 'removed' });
      else removeFile(file);
    }
    if (earlier.length > 0 && !this.options.isAskedFor) this.removeIfEmpty();
  }

  /** Gives the file's path. */
  addPicture(stem: string, contents: Uint8Array): string {
    this.hasPictures = true;
    return this.add(stem, 'png', contents);
  }

  /** Ends the report. Gives the page's path, unless this is a dry run. */
  addPage(contents: Uint8Array): string | undefined {
    const { changes, isAskedFor, dryRun } = this.options;
    const index = join(this.path, 'index.html');
    const isInTheWay = isAskedFor && entryAt(index) !== undefined && !this.isAnotherRuns(index);
    const outcome = isInTheWay ? save([{ file: index, contents }], this.options) : [];
    changes.push(...outcome);
    const page = isInTheWay && !outcome.some(isKept) ? index : this.add('index', 'html', contents);
    if (this.marker) removeFile(this.marker);
    return dryRun ? undefined : page;
  }

  private isAnotherRuns(file: string): boolean {
    return isInUse(this.path) || (!this.options.dryRun && isSealed(file));
  }

  /** Writes a file under a name that nothing has, with a number after its stem if need be. */
  private add(stem: string, extension: string, contents: Uint8Array): string {
    const { dryRun, changes } = this.options;
    let file = join(this.path, `${stem}.${extension}`);
    if (dryRun) {
      changes.push({ file, status: 'written' });
      return file;
    }
    if (!this.marker) {
      makeFolder(this.path);
      this.marker = temporaryIn(this.path);
      create(this.marker, '');
    }
    for (let number = 2; !create(file, contents); number++) file = join(this.path, `${stem}-${number}.${extension}`);
    return file;
  }

  private removeIfEmpty(): void {
    withFile('remove', this.path, () => {
      if (lstatSync(this.path).isDirectory() && readdirSync(this.path).length === 0) rmdirSync(this.path);
    });
  }
}

function isSealed(file: string): boolean {
  const bytes = readPlainFile(file);
  return bytes !== undefined && markOf(bytes).state === 'sealed';
}

/** Makes a file, unless something has that name. Of two runs, only one can succeed. */
function create(file: string, contents: Uint8Array | string): boolean {
  return withFile('write', file, () => {
    try {
      writeFileSync(file, contents, { flag: 'wx' });
      return true;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false;
      throw error;
    }
  });
}

/** Refuses an output that is, or lies inside, one of the things that are compared. */
export function refuseInside(flag: string, output: string, inputs: (string | undefined)[]): void {
  const input = inputs.find((each) => each !== undefined && isWithin(output, each));
  if (input === undefined) return;
  const relation = isFolder(input) || !existsSync(input) ? 'is or lies inside' : 'would overwrite';
  throw usageError(`${flag} ${output} ${relation} ${input}, which is being compared. Choose a place outside it.`);
}

/** The folder that a user asked for, without its earlier report. */
export function clearedReportFolder(flag: string, path: string, saving: Saving): ReportFolder {
  checkFolder(flag, path);
  const folder = new ReportFolder(path, { ...saving, isAskedFor: true });
  folder.clear();
  return folder;
}

const DEFAULT_FOLDER = 'ta-raster-report';

/** For a report that nobody asked for. Shards may run side by side in one working folder. */
export function defaultReportFolder(
  shard: Shard | undefined,
  compared: (string | undefined)[],
  saving: Saving,
): ReportFolder {
  const path = shard && shard.count > 1 ? `${DEFAULT_FOLDER}-${shard.index}-of-${shard.count}` : DEFAULT_FOLDER;
  if (compared.some((input) => input !== undefined && isSamePlace(input, path)))
    throw usageError(`${path} is being compared, so the report cannot go there. Give --report another folder.`);
  return new ReportFolder(path, { ...saving, isAskedFor: false });
}
