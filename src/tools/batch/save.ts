import { basename, extname, join } from 'node:path';
import { compare } from '../../analysis/compare/compare.js';
import type { Kind, LoadedSubject } from '../../assets/subject.js';
import { attempt, fileError, TaRasterError } from '../../diagnostics/error.js';
import type { Finding } from '../../diagnostics/finding.js';
import { readButton, readButtonMark } from '../../formats/button.js';
import { readGaf } from '../../formats/gaf.js';
import { readPcx } from '../../formats/pcx.js';
import { type Picture, type Point, rgbaOf } from '../../formats/picture.js';
import { type PngText, readPng, readPngText, SOFTWARE } from '../../formats/png.js';
import { bandedPng, headOf, holdsParts } from '../../host/banded-png.js';
import type { Job, Task } from '../../host/jobs.js';
import { jsonIn, readIfPresent } from '../../host/read.js';
import { readGolden } from '../../host/read-picture.js';
import { writeIfChanged, writeWhole } from '../../host/write.js';
import type { BandedPicture } from '../../render/battlefield.js';
import { bandedOutput, type Output, renderOutput } from '../../render/output.js';

export interface Saved {
  status: 'written' | 'same' | 'kept';
  replacedUnmarked: boolean;
  width: number;
  height: number;
  hotspot: Point | undefined;
  warnings: Finding[];
  fitScale: number | undefined;
  setting: Output['setting'];
}

interface SaveOptions {
  folder: string;
  /** A golden of ours records what is drawn, so a blank picture may replace it. */
  areGoldens?: boolean;
}

export const SAVE: Task<SaveOptions, Saved> = { name: 'save', run: savePicture };

/** Draws a job into a folder. A file that already shows the same picture is left as it is, however it is encoded. */
function savePicture(subject: LoadedSubject, job: Job, { folder, areGoldens }: SaveOptions): Saved {
  const { format } = job;
  const { palette } = subject.colors;
  const file = join(folder, job.file);
  const banded = !job.draw && bandedOutput(subject, job.look, format);
  if (banded) return saveInBands(banded, file, job.kind);
  const existing = readIfPresent(file);
  if (existing) refuseOtherKind(existing, file, job.kind);
  if (existing && format === 'gaf') refuseOtherEntries(existing, file);
  const output = renderOutput(subject, job.look, format, job);
  const { picture, fitScale, setting } = output;
  const bytes = output.encode();
  const same = existing && (existing.equals(bytes) || (format === 'png' && showsSame(file, output)));
  const lost = same ? undefined : existing;
  const kept = lost && !(areGoldens && !isUnmarked(lost)) ? refusalOfBlank(picture, lost, file, palette) : undefined;
  if (lost && kept) {
    const { width, height, hotspot } = pictureIn(lost, file, palette) ?? picture;
    const warnings = [...picture.warnings, kept];
    return { status: 'kept', replacedUnmarked: false, width, height, hotspot, warnings, fitScale, setting };
  }
  const wroteAtlas = output.atlas && saveAtlas(file, output.atlas);
  if (!same) writeWhole(file, bytes);
  const { width, height, hotspot, warnings } = picture;
  const status = same && !wroteAtlas ? 'same' : 'written';
  return { status, replacedUnmarked: isUnmarked(lost), width, height, hotspot, warnings, fitScale, setting };
}

/** Neither the picture nor the file that is there is ever held whole, so they are the same by their bytes alone. */
function saveInBands(picture: BandedPicture, file: string, kind: Kind): Saved {
  const existing = headOf(file);
  if (existing) refuseOtherKind(existing, file, kind);
  const same = holdsParts(file, bandedPng(picture));
  if (!same) writeWhole(file, () => bandedPng(picture));
  const { width, height, hotspot, warnings } = picture.head;
  const [status, replacedUnmarked] = same ? (['same', false] as const) : (['written', isUnmarked(existing)] as const);
  return { status, replacedUnmarked, width, height, hotspot, warnings, fitScale: undefined, setting: undefined };
}

/** The files that jobs write under a folder. */
export function outputsOf(folder: string, jobs: Job[]): string[] {
  return jobs
    .flatMap(({ file, look }) => (look.sheet ? [file, atlasPath(file)] : file))
    .map((file) => join(folder, file));
}

/** What a file says of who wrote it and what it shows. Only a PNG and a button can say so. */
export function markOf(bytes: Uint8Array): PngText {
  return { ...readButtonMark(bytes), ...readPngText(bytes) };
}

/** Whether a file holds something, and not our mark. */
export function isUnmarked(existing: Uint8Array | undefined): boolean {
  return existing !== undefined && existing.length > 0 && markOf(existing).software !== SOFTWARE;
}

/** The warning that keeps a file, if the new picture is blank and the file may show something. */
export function refusalOfBlank(
  picture: Picture,
  existing: Uint8Array,
  file: string,
  palette: Uint8Array,
): Finding | undefined {
  if (existing.length === 0 || !picture.warnings.some(({ rule }) => rule === 'empty-picture')) return undefined;
  const old = pictureIn(existing, file, palette);
  if (old && isOneColor(old)) return undefined;
  const message = `${file}: it is kept, since the new picture is blank. To have the blank one, remove the file.`;
  return { rule: 'not-replaced', severity: 'warning', message, file };
}

/** Undefined for a GIF, which we do not read, and for a damaged file. A button has no palette but the one given. */
export function pictureIn(bytes: Uint8Array, file: string, palette: Uint8Array): Picture | undefined {
  const read = /\.pcx$/i.test(file) ? readPcx : readPng;
  const picture = attempt(() => (/\.gaf$/i.test(file) ? readButton(bytes, file, palette) : read(bytes, file)));
  return picture instanceof TaRasterError ? undefined : picture;
}

/** Only an animation's first frame is read, which says nothing of the others. */
function isOneColor(picture: Picture): boolean {
  if (picture.warnings.some(({ rule }) => rule === 'animated-png')) return false;
  return rgbaOf(picture).every((value, at, all) => value === all[at % 4]);
}

/** A unit and its model often share a name, and one must not replace the other's picture unnoticed. */
export function refuseOtherKind(existing: Uint8Array, file: string, kind: Kind): void {
  const { subject } = markOf(existing);
  if (!isOfOtherKind(subject, kind)) return;
  const advice = 'Give each kind a folder of its own, or remove the file.';
  throw fileError('io', file, `this is the picture of ${subject}, which a ${kind}'s may not overwrite. ${advice}`);
}

/** A GAF may hold many pictures, and a button would replace them all. */
export function refuseOtherEntries(existing: Uint8Array, file: string): void {
  const entries = attempt(() => readGaf(existing, file, () => {}));
  if (entries instanceof TaRasterError || entries.length < 2) return;
  const problem = `it holds ${entries.length} entries, and a button has only one, so the others would be lost.`;
  throw fileError('io', file, `${problem} Move it, or write elsewhere.`);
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

export function atlasPath(picturePath: string): string {
  return `${picturePath.slice(0, picturePath.length - extname(picturePath).length)}.json`;
}

/** Writes a sheet's atlas beside its picture, unless it is there already. Says whether it tells anything new. */
export function saveAtlas(picturePath: string, atlas: (imageName: string) => string): boolean {
  const file = atlasPath(picturePath);
  const existing = readIfPresent(file);
  if (existing?.length && !ourMeta(existing)) {
    const problem = "the sheet's atlas would overwrite this, which is no atlas of ta-raster's.";
    throw fileError('io', file, `${problem} Move it, or write elsewhere.`);
  }
  const text = atlas(basename(picturePath));
  return writeIfChanged(file, text) && String(existing) !== withoutAnchors(text);
}

/** An atlas as format version 1 has it. Its anchors only repeat its pivots. */
function withoutAnchors(atlas: string): string {
  return atlas.replace(/^ *"anchor": \{[^}]*\},\n/gm, '');
}

/** Whether an atlas that we wrote for this picture lies beside it. */
export function hasAtlas(picturePath: string): boolean {
  return ourMeta(readIfPresent(atlasPath(picturePath)))?.image === basename(picturePath);
}

function ourMeta(bytes: Uint8Array | undefined): { image?: unknown } | undefined {
  const meta = (jsonIn(bytes) as { meta?: { app?: unknown; image?: unknown } } | undefined)?.meta;
  return meta?.app === SOFTWARE ? meta : undefined;
}
