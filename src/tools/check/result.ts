import { type Comparison, whyByColor } from '../../analysis/compare/compare.js';
import type { Kind } from '../../assets/kinds.js';
import type { TaRasterError } from '../../diagnostics/error.js';
import type { Finding } from '../../diagnostics/finding.js';
import type { Picture } from '../../formats/picture.js';
import type { Failure } from '../../host/jobs.js';
import type { Explanation } from '../../views/explain.js';
import type { Skipped } from '../skipped.js';
import { damageText } from '../stand-ins.js';
import type { Change } from './inputs.js';
import type { Sight } from './search.js';

export type Status = 'same' | 'changed' | 'new' | 'obsolete' | 'kept' | 'skipped' | 'error';

export interface Cause {
  pixels: number;
  text: string;
}

/** One line of `check --json` and `diff --json`, but for `symptoms`. Fields may be added, never renamed. */
export interface CheckResult extends PictureResult {
  name: string;
  /** Absent for `diff`, which knows only files. */
  kind?: Kind;
  look: string | null;
  /** Relative to the folders that are compared, with forward slashes. */
  file: string;
  /** Whether `--update` wrote or removed the golden. The status stays what it was before. */
  updated?: boolean;
  /** True if `--update --force` replaced a file that was not ours, or had been changed. */
  replacedUnmarked?: boolean;
  /** The files that `--update` removed, given like `file`. A sheet's atlas is among them. */
  removed?: string[];
  /** In a review: the revision. */
  against?: string;
  /** Where it went wrong, when the error is a bug of ours. */
  stack?: string;
  /** What it is shown as, where its name and look do not say enough. */
  label?: string;
}

/** What a comparison leaves behind: plain data, since it may come from a worker. */
export interface PictureResult {
  status: Status;
  /** How many pixels differ. */
  pixels: number;
  message: string;
  causes: Cause[];
  warnings: Finding[];
  /** For `skipped`: whether the user has accepted that, so that it does not fail the run. */
  accepted?: boolean;
  /** Whether `--update` would end this failure. */
  acceptable: boolean;
  symptoms: Symptoms;
  /** What differs among its inputs. Absent if that is not known, as for a golden without a record of them. */
  changes?: Change[];
  /** In a review: the view in which the change shows most, if that is not the look's own. */
  sight?: Sight;
  /** Small pictures as a report keeps them, so that it need not draw them again. */
  pngs?: Pngs;
  /** How long it took. Only JUnit shows this, so that all else is the same from run to run. */
  seconds?: number;
}

export type Role = 'expected' | 'actual' | 'diff';
export type Pngs = Partial<Record<Role, Uint8Array>>;

/** All that is known of one comparison. It is large, so it is made again for a report instead of being kept. */
export interface Evidence {
  status: Status;
  message: string;
  expected?: Picture;
  actual?: Picture;
  comparison?: Comparison;
  /** How many differ, where the comparison is only of a part. */
  pixels?: number;
  /** The part of a map that the pictures show. */
  rect?: number[];
  reason?: TaRasterError['reason'];
  /** Another renderer's folder lacks the picture, and nothing else is wrong. */
  absent?: boolean;
  /** Our own drawing, if one of the two pictures is that or equals it. */
  drawing?: { standsFor: 'expected' | 'actual'; explanation: Explanation };
  /** For a change of movement: both sides in each frame. */
  animate?(): Picture[] | undefined;
}

export function pictureResult(evidence: Evidence): PictureResult {
  const { status, message, comparison } = evidence;
  const pixels = evidence.pixels ?? comparison?.pixels ?? 0;
  return { status, pixels, message, causes: [], warnings: [], acceptable: false, symptoms: symptomsOf(evidence) };
}

export const failedResult = (failure: Failure): PictureResult => ({
  ...pictureResult({ status: 'error', ...failure }),
  ...failure,
});

export const skippedResult = ({ message, accepted }: Omit<Skipped, 'name'>): PictureResult => ({
  ...pictureResult({ status: 'skipped', message }),
  accepted,
});

/** For a file that may hold subjects, and could not be read. */
export const unreadResult = (skipped: Skipped): CheckResult => ({
  name: skipped.name,
  look: null,
  file: '',
  ...skippedResult(skipped),
});

/** A picture with a damaged input is no result, whether or not it is like its golden. */
export function withDamage(result: PictureResult, damage: Finding | undefined): PictureResult {
  if (!damage) return result;
  const symptoms = { damage: `${damage.rule} in ${damage.file}` };
  return { ...result, status: 'error', message: damageText(damage), acceptable: false, symptoms };
}

export const secondsSince = (start: number): number => (performance.now() - start) / 1000;

export const fails = ({ status, updated, accepted }: CheckResult): boolean =>
  status !== 'same' && !updated && !accepted;

/** Its inputs have changed, and that shows in no view. */
export const showsNowhere = ({ status, pixels, changes }: CheckResult): boolean =>
  status === 'same' && pixels === 0 && changes !== undefined;

/** It passed only by `--max-pixels`. */
export const isTolerated = ({ status, pixels }: CheckResult): boolean => status === 'same' && pixels > 0;

/** As in `tank`, or `icon/tank`. */
export const labelOf = ({ name, look, label }: Pick<CheckResult, 'name' | 'look' | 'label'>): string =>
  label ?? (look === null ? name : `${look}/${name}`);

/** What one result can tell of a cause that it shares with others. */
export interface Symptoms {
  lfsPointer?: boolean;
  /** As in "damaged-texture in textures/arm.gaf". */
  damage?: string;
  /** Another renderer's folder lacks the picture. */
  absent?: boolean;
  /** The actual picture has no transparent pixel, where the expected one has. */
  opaqueGround?: boolean;
  /** Why colours were compared, though one picture has indices. */
  byColor?: string;
  /** The palette changed, and that shows. */
  recolored?: boolean;
  /** The size or the outline changed, which no colour or texture explains. */
  reshaped?: boolean;
  /** Where the inputs do not tell: the file that most likely changed, by what drew the differing pixels. */
  suspect?: string;
}

/** A structure's fringe may mix to the transparent index, so new colours alone can move a few pixels of its outline. */
const FRINGE_SHARE = 0.05;

/** Those that the two pictures show without provenance. */
function symptomsOf({ absent, reason, comparison }: Evidence): Symptoms {
  if (!comparison) return { lfsPointer: reason === 'lfs-pointer', absent };
  const { alignment, comparedBy, counts, same, pixels } = comparison;
  const pictures = [alignment.expected.picture, alignment.actual.picture];
  const hasIndices = pictures.some(({ format }) => format === 'indexed');
  const byColor = comparedBy === 'color' && hasIndices ? whyByColor(alignment) : undefined;
  if (same || pixels === 0) return { byColor };
  const [, after] = pictures;
  return {
    byColor,
    opaqueGround: counts.extra > 0 && isOpaque(after),
    recolored: counts.palette > 0,
    reshaped: isReshaped(comparison),
  };
}

export function isReshaped({ alignment, counts, pixels }: Comparison): boolean {
  const [before, after] = [alignment.expected.picture, alignment.actual.picture];
  const resized = before.width !== after.width || before.height !== after.height;
  return resized || counts.extra + counts.missing > pixels * FRINGE_SHARE;
}

function isOpaque(picture: Picture): boolean {
  if (picture.format === 'indexed') return picture.pixels.every((index) => picture.palette[index * 4 + 3] !== 0);
  return picture.pixels.every((value, at) => at % 4 < 3 || value !== 0);
}

/** What was compared, with a way to get the pictures again. */
export interface Compared {
  results: CheckResult[];
  evidenceOf(result: CheckResult): Evidence;
}
