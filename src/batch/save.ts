import { join } from 'node:path';
import type { Kind, LoadedSubject } from '../assets/subject.js';
import { compare } from '../compare/compare.js';
import { readGolden } from '../compare/golden-file.js';
import type { Point } from '../formats/picture.js';
import { readPngText } from '../formats/png.js';
import { attempt, fileError, TaRasterError } from '../problems/error.js';
import type { Finding } from '../problems/finding.js';
import { type Format, type Output, renderOutput } from '../render/output.js';
import { saveAtlas } from './atlas-file.js';
import type { Job } from './job.js';
import { readIfPresent, writeWhole } from './write-whole.js';

export interface Saved {
  status: 'written' | 'same';
  width: number;
  height: number;
  hotspot: Point | undefined;
  warnings: Finding[];
  fitScale: number | undefined;
}

/** Draws a job into a folder. A file that already shows the same picture is left as it is, however it is encoded. */
export function savePicture(subject: LoadedSubject, job: Job, options: { folder: string; format: Format }): Saved {
  const file = join(options.folder, job.file);
  const existing = readIfPresent(file);
  if (existing) refuseOtherKind(existing, file, job.kind);
  const output = renderOutput(subject, job.look, options.format);
  const bytes = output.encode();
  const same = existing && (existing.equals(bytes) || (options.format === 'png' && showsSame(file, output)));
  const wroteAtlas = output.atlas && saveAtlas(file, output.atlas);
  if (!same) writeWhole(file, bytes);
  const { width, height, hotspot, warnings } = output.picture;
  return {
    status: same && !wroteAtlas ? 'same' : 'written',
    width,
    height,
    hotspot,
    warnings,
    fitScale: output.fitScale,
  };
}

/** A unit and its model often share a name, and one must not replace the other's picture unnoticed. */
export function refuseOtherKind(existing: Uint8Array, file: string, kind: Kind): void {
  const { subject } = readPngText(existing);
  if (!isOfOtherKind(subject, kind)) return;
  const advice = 'Give each kind a folder of its own, or remove the file.';
  throw fileError('io', file, `this is the picture of ${subject}, which a ${kind}'s may not overwrite. ${advice}`);
}

/** `subject` is a PNG's chunk of that name, as in `unit/armcom`. */
export function isOfOtherKind(subject: string | undefined, kind: Kind): boolean {
  return subject !== undefined && !subject.startsWith(`${kind}/`);
}

// Only an animation's first frame could be compared, so animations are the same by their bytes alone.
function showsSame(file: string, output: Output): boolean {
  if (output.animated) return false;
  const still = attempt(() => readGolden(file));
  return !(still instanceof TaRasterError) && compare(still, output.picture).same;
}
