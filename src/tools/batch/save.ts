// One subject's picture, made ready for its file.

import { basename, extname, join } from 'node:path';
import { compareInBands } from '../../analysis/compare/bands.js';
import { compare } from '../../analysis/compare/compare.js';
import type { Kind } from '../../assets/kinds.js';
import type { SubjectName } from '../../assets/select.js';
import type { AssetStore } from '../../assets/store.js';
import type { Subject } from '../../assets/subject.js';
import { attempt, orNothing } from '../../diagnostics/error.js';
import type { Finding } from '../../diagnostics/finding.js';
import type { ShownFrame } from '../../formats/animation.js';
import type { Picture } from '../../formats/picture.js';
import { SOFTWARE, withEarlyText } from '../../formats/png.js';
import { readPngBands } from '../../formats/png-parts.js';
import { bandedPng } from '../../host/banded-png.js';
import { jsonIn, readIfPresent } from '../../host/io.js';
import type { Job, Task } from '../../host/jobs.js';
import {
  type Draft,
  type FileChange,
  isKept,
  type Owner,
  ownerBySeal,
  type SaveOptions,
  save,
} from '../../host/save.js';
import type { Contents } from '../../host/write.js';
import type { FullLook } from '../../look/look.js';
import { type Format, formatOf, formatOfFile } from '../../output/formats.js';
import { bandedOutput, type Output, renderOutput } from '../../output/output.js';
import { markOf, sealedText } from '../../output/seal.js';
import type { Acceptance } from '../baseline.js';
import { inputsOf, recordText } from '../check/inputs.js';
import { damageIn } from '../stand-ins.js';
import { type DrawnButton, drawButtons, isUnitButton, placesOf } from './button-art.js';

/** A picture with its files, or a unit's buttons. */
export type Drawn = Omit<Output, 'bytes'> & { drafts?: Draft[]; buttons?: DrawnButton[] };

/** The picture's file, and a sheet's atlas. They go by the name of `owner`, which may have another subject drawn for it. */
export function drawFiles(
  subject: Subject,
  look: FullLook,
  format: Format,
  owner: SubjectName,
  file: string,
  beside: readonly Subject[] = [],
): Drawn {
  const banded = beside.length === 0 && bandedOutput(subject, look, format, owner);
  if (banded) {
    const showsSame = (existing: Uint8Array): boolean =>
      attempt(() => compareInBands(readPngBands(existing, file), banded).same) === true;
    return { picture: banded.head, drafts: [{ file, contents: () => bandedPng(banded), showsSame }] };
  }

  const output = renderOutput(subject, look, format, owner, beside);
  const contents = output.bytes;
  const framesIn = (bytes: Uint8Array): Iterable<ShownFrame> =>
    formatOf(format).decode(bytes, file, subject.colors.palette);
  const showsSame = (existing: Uint8Array): boolean =>
    attempt(() => areSameFrames(framesIn(existing), framesIn(contents))) === true;
  const drafts: Draft[] = [{ file, contents, showsSame }];
  if (output.atlas) drafts.push({ file: atlasPath(file), contents: sealedText(output.atlas(basename(file))) });
  return { ...output, drafts };
}

function areSameFrames(old: Iterable<ShownFrame>, fresh: Iterable<ShownFrame>): boolean {
  const others = fresh[Symbol.iterator]();
  for (const frame of old) {
    const other = others.next();
    if (other.done || frame.milliseconds !== other.value.milliseconds || !compare(frame, other.value).same)
      return false;
  }
  return others.next().done === true;
}

/** What a file shows first, if it can be read. A button has no palette but the one given, and goes by `name`. */
export function pictureIn(file: string, palette: Uint8Array, name?: string): Picture | undefined {
  const [format, bytes] = [formatOfFile(file), readIfPresent(file)];
  if (!format || !bytes) return undefined;
  return orNothing(() => formatOf(format).decode(bytes, file, palette, name)[Symbol.iterator]().next().value);
}

export interface Saved {
  changes: FileChange[];
  /** An input that keeps this picture from being a result. */
  damage: Finding | undefined;
  /** Of the picture that the file now holds. */
  shows: Pick<Picture, 'width' | 'height' | 'hotspot'> & Pick<Output, 'setting' | 'land'>;
  warnings: Finding[];
  fitScale: number | undefined;
  /** A unit's buttons share their files with others, so they are saved once all are drawn. */
  buttons?: DrawnButton[];
}

export interface FolderOptions extends SaveOptions {
  folder: string;
  acceptance: Acceptance;
  areGoldens?: boolean;
}

export const SAVE: Task<FolderOptions, Saved> = { name: 'save', run: savePicture };

function savePicture(subject: Subject, job: Job, options: FolderOptions, store: AssetStore): Saved {
  const { folder, acceptance, areGoldens = false } = options;
  const file = join(folder, job.file);
  const {
    picture,
    drafts = [],
    buttons,
    fitScale,
    setting,
    land,
  }: Drawn = isUnitButton(job, job.format)
    ? drawButtons(subject, job.look, job, placesOf(store, job.name))
    : drawFiles(subject, job.look, job.format, job, file);
  if (areGoldens) drafts[0].contents = withInputs(drafts[0].contents, recordText(inputsOf(subject, [job.look])));
  const { warnings } = picture;
  const [damage] = damageIn(store, warnings, acceptance);
  const ownerOf = (existing: Uint8Array): Owner => {
    const mark = markOf(existing);
    // A unit and its model often share a name, and one must not replace the other's picture unnoticed.
    if (isOfOtherKind(mark.subject, job.kind)) return 'other-kind';
    const isOldGolden = mark.state === 'unsealed' ? mark.subject === picture.subject : isOldAtlas(existing, file);
    return areGoldens && isOldGolden ? 'ours' : ownerBySeal(mark);
  };
  const veto = damage && 'damaged';
  const changes = save(
    drafts.map((draft) => ({ ...draft, root: folder, ownerOf, veto })),
    options,
  );
  const { width, height, hotspot } = (changes.some(isKept) && pictureIn(file, subject.colors.palette)) || picture;
  return { changes, damage, shows: { width, height, hotspot, setting, land }, warnings, fitScale, buttons };
}

/** A golden says what it was drawn from, so that a failure can name the files that have changed since. */
function withInputs(png: Contents, record: string): Contents {
  if (typeof png !== 'function') return withEarlyText(png as Uint8Array, 'inputs', record);
  return function* () {
    let count = 0;
    for (const part of png()) yield count++ === 0 ? withEarlyText(part, 'inputs', record) : part;
  };
}

/** The files that jobs write under a folder. */
export function outputsOf(folder: string, jobs: Job[]): string[] {
  return jobs
    .flatMap(({ file, look }) => (look.sheet ? [file, atlasPath(file)] : file))
    .map((file) => join(folder, file));
}

/** `subject` is a picture's own word for what it shows, as in `unit/armcom`. */
export function isOfOtherKind(subject: string | undefined, kind: Kind): boolean {
  return !!subject && !subject.startsWith(`${kind}/`);
}

export function atlasPath(picturePath: string): string {
  return `${picturePath.slice(0, picturePath.length - extname(picturePath).length)}.json`;
}

/** Whether it is this picture's atlas, and from before seals. */
export function isOldAtlas(bytes: Uint8Array, picturePath: string): boolean {
  const { seal, meta } = Object(jsonIn(bytes)) as { seal?: unknown; meta?: { app?: unknown; image?: unknown } };
  return seal === undefined && meta?.app === SOFTWARE && meta.image === basename(picturePath);
}
