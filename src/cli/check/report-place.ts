import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ReportFolder } from '../../batch/check/report-folder.js';
import { isFolder, isWithin } from '../../batch/places.js';
import { fileError, usageError } from '../../diagnostics/error.js';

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
