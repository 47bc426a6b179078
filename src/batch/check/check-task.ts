import { join } from 'node:path';
import type { LoadedSubject } from '../../assets/subject.js';
import { compare } from '../../compare/compare.js';
import { readGolden } from '../../compare/golden-file.js';
import { judge, pictureOf, type Side } from '../../compare/judgement.js';
import { attempt, fileError, TaRasterError } from '../../diagnostics/error.js';
import { type Explanation, explain } from '../../render/explain.js';
import type { Job } from '../job.js';
import { refuseOtherKind } from '../save.js';
import { readIfPresent } from '../write-whole.js';
import { type Evidence, type Verdict, verdictOf } from './check-result.js';
import { blamePixels } from './pixel-causes.js';

export interface PictureFolder {
  path: string;
  /** The jobs' files that this folder holds in another letter case. */
  spellings: Map<string, string>;
}

/** At least one of the folders is given. Our own drawing stands in for the other. */
export interface CheckOrder {
  golden?: PictureFolder;
  actual?: PictureFolder;
  maxPixels: number;
}

interface Examined extends Evidence {
  acceptable?: boolean;
}

export const fileIn = ({ spellings }: PictureFolder, job: Job): string => spellings.get(job.file) ?? job.file;
const pathIn = (folder: PictureFolder, job: Job): string => join(folder.path, fileIn(folder, job));

/** Draws a job and compares it. Nothing is written. */
export function checkJob(subject: LoadedSubject, job: Job, order: CheckOrder): Verdict {
  const explanation = explain(subject, job.look);
  const examined = examine(explanation, job, order);
  const { comparison, drawing, acceptable = false } = examined;
  const verdict = { ...verdictOf(examined), acceptable, warnings: explanation.picture.warnings };
  if (!comparison?.pixels || !drawing) return verdict;
  const { causes, ...symptoms } = blamePixels(comparison, drawing, subject.name);
  return { ...verdict, causes, symptoms: { ...verdict.symptoms, ...symptoms } };
}

export function examine(explanation: Explanation, job: Job, { golden, actual, maxPixels }: CheckOrder): Examined {
  const goldenPath = golden && pathIn(golden, job);
  if (actual) return examineForeign(explanation, goldenPath, pathIn(actual, job), maxPixels);
  const drawing = { side: 'actual', explanation } as const;
  return { ...examineOurs(explanation, goldenPath as string, job, maxPixels), drawing };
}

function examineOurs({ picture }: Explanation, path: string, job: Job, maxPixels: number): Examined {
  const refusal = attempt(() => {
    const bytes = readIfPresent(path);
    if (bytes) refuseOtherKind(bytes, path, job.kind);
  });
  const golden = refusal ?? attempt(() => readGolden(path));
  if (isMissing(golden)) return { status: 'new', message: noGolden(path), actual: picture, acceptable: true };
  const judgement = judge(golden, picture, { mode: 'golden', maxPixels });
  // A damaged golden can be written anew, but not one that the system or the rule of kinds withholds.
  const withheld = golden instanceof TaRasterError && golden.code === 'io';
  return { ...judgement, acceptable: judgement.status !== 'same' && !withheld };
}

function examineForeign(
  explanation: Explanation,
  goldenPath: string | undefined,
  actualPath: string,
  maxPixels: number,
): Examined {
  const expected = goldenPath === undefined ? explanation.picture : attempt(() => readGolden(goldenPath));
  const actual = readActual(actualPath);
  if (goldenPath !== undefined && isMissing(expected))
    return { status: 'new', message: noGolden(goldenPath), actual: pictureOf(actual) };
  const judgement = judge(expected, actual, { mode: 'foreign', maxPixels });
  if (judgement.expected && compare(judgement.expected, explanation.picture).same)
    return { ...judgement, drawing: { side: 'expected', explanation } };
  if (!judgement.comparison?.pixels) return judgement;
  const unexplained = 'A fresh drawing differs from the golden, so the pixels cannot be traced to faces.';
  return { ...judgement, message: `${judgement.message} ${unexplained}` };
}

function readActual(path: string): Side {
  const picture = attempt(() => readGolden(path));
  if (!isMissing(picture)) return picture;
  return fileError('not-found', path, 'there is no such picture. Draw it, or name only the subjects that you have.');
}

const isMissing = (side: Side): boolean => side instanceof TaRasterError && side.code === 'not-found';
const noGolden = (path: string): string => `There is no golden ${path}.`;
