import { appendFileSync, existsSync, lstatSync, readdirSync, rmdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileError, usageError } from '../../diagnostics/error.js';
import { withFile } from '../../host/io.js';
import { isFolder, isWithin } from '../../host/places.js';
import { entryAt, namesIn, readPlainFile, sha256 } from '../../host/read.js';
import { removeFile, writeWhole } from '../../host/write.js';

const LIST = '.ta-raster-report';
const HEADING = '# ta-raster wrote these files, and removes those that are unchanged before its next report.';
const OUR_NAMES = /^index(-\d+)?\.html$|\.(actual|expected|diff)(-\d+)?\.png$/;

/**
 * A folder that a report shares with whatever else is there. It has no subfolders of ours, and a list of what we wrote.
 * The list may come from a repository or a cache, so it is never taken for a source of paths.
 */
export class ReportFolder {
  hasPictures = false;
  private started = false;

  constructor(readonly path: string) {}

  /**
   * Removes an earlier report: each plain file that is on the list, is named like ours, and is as it was written.
   * Says whether there was one.
   */
  clear(): boolean {
    const list = this.readList();
    if (!list) return false;
    for (const name of namesIn(this.path)) {
      const bytes = OUR_NAMES.test(name) ? readPlainFile(join(this.path, name)) : undefined;
      if (bytes && list.has(`${sha256(bytes)}  ${name}`)) removeFile(join(this.path, name));
    }
    removeFile(join(this.path, LIST));
    return true;
  }

  removeIfEmpty(): void {
    withFile('remove', this.path, () => {
      if (lstatSync(this.path, { throwIfNoEntry: false })?.isDirectory() && readdirSync(this.path).length === 0)
        rmdirSync(this.path);
    });
  }

  /** Whether anything has this name, be it only a broken link. */
  holds(name: string): boolean {
    return entryAt(join(this.path, name)) !== undefined;
  }

  /** After `clear`, writes a file, with a number after its stem if its name is taken. Gives its path. */
  add(stem: string, extension: 'png' | 'html', contents: Uint8Array | string): string {
    let name = `${stem}.${extension}`;
    for (let number = 2; this.holds(name); number++) name = `${stem}-${number}.${extension}`;
    // It is listed first, so that a run that is killed leaves nothing unlisted.
    this.addToList(`${sha256(contents)}  ${name}`);
    writeWhole(join(this.path, name), contents);
    this.hasPictures ||= extension === 'png';
    return join(this.path, name);
  }

  private addToList(line: string): void {
    const file = join(this.path, LIST);
    if (!this.started && !this.readList()) writeWhole(file, `${HEADING}\n`);
    this.started = true;
    withFile('write', file, () => appendFileSync(file, `${line}\n`));
  }

  private readList(): Set<string> | undefined {
    if (!isFolder(this.path) || !this.holds(LIST)) return undefined;
    const lines = readPlainFile(join(this.path, LIST))?.toString().split(/\r?\n/);
    if (lines?.[0] === HEADING) return new Set(lines);
    const problem = 'a report keeps its list of files here, and this is no such list. Move or remove it.';
    throw fileError('io', join(this.path, LIST), problem);
  }
}

/** Refuses an output that is, or lies inside, one of the things that are compared. */
export function refuseInside(flag: string, output: string, inputs: (string | undefined)[]): void {
  const input = inputs.find((each) => each !== undefined && isWithin(output, each));
  if (input === undefined) return;
  const relation = isFolder(input) || !existsSync(input) ? 'is or lies inside' : 'would overwrite';
  throw usageError(`${flag} ${output} ${relation} ${input}, which is being compared. Choose a place outside it.`);
}

/** The folder that a user asked for, without its earlier report. What would stop the new one is refused now. */
export function clearedReportFolder(flag: string, path: string): ReportFolder {
  if (path === '-') throw usageError(`A report cannot go to standard output. Give ${flag} a folder.`);
  if (existsSync(path) && !isFolder(path)) throw usageError(`${flag} ${path} is a file, where a folder is needed.`);
  const folder = new ReportFolder(path);
  folder.clear();
  if (!folder.holds('index.html')) return folder;
  const problem = `the report would overwrite this, which is not as ta-raster wrote it. Move it, or choose another ${flag}.`;
  throw fileError('io', join(path, 'index.html'), problem);
}
