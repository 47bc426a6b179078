import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Shard } from '../batch/plan.js';
import { diffPicture } from '../compare/diff-picture.js';
import type { Placed } from '../compare/differences.js';
import { attempt, TaRasterError, usageError } from '../diagnostics/error.js';
import type { Printer } from '../diagnostics/printer.js';
import { counted } from '../diagnostics/words.js';
import type { Picture } from '../formats/picture.js';
import { encodePng } from '../formats/png.js';
import { describePixel } from '../inspect/pixel.js';
import { fileStem } from '../node/file-names.js';
import { isSamePlace } from '../node/places.js';
import type { RunControl } from '../node/workers.js';
import type { Check } from './check.js';
import { notable, type Outcome, toleranceOf } from './outcome.js';
import { clearedReportFolder, ReportFolder, refuseInside } from './report-folder.js';
import { type Cause, type CheckResult, type Evidence, fails, labelOf, type Status } from './result.js';

export interface ReportEntry {
  name: string;
  look?: string;
  status: Status;
  /** How many differ. */
  pixels: number;
  message: string;
  causes: Cause[];
  /** Each picture lies at (x, y) in a common area, which `diff` fills. All are absent for an exact match. */
  expected?: Placed;
  actual?: Placed;
  diff?: Picture;
  /** For each pixel of a rectangle of that area, `index` picks the lines of `notes` that explain it; 0 picks none. */
  provenance?: { x: number; y: number; width: number; height: number; notes: string[][]; index: Uint32Array };
}

/** All that the report's page shows. web/ makes the page of it. */
export interface ComparisonReport {
  title: string;
  /** Causes that explain many failures. */
  headline: string[];
  /** The command that accepts the new pictures. */
  accept?: string;
  labels: { expected: string; actual: string };
  entries: ReportEntry[];
}

interface ReportOptions {
  /** The folder that was asked for. */
  report?: string;
  golden?: string;
  actual?: string;
  shard?: Shard;
  update?: boolean;
}

const DEFAULT_FOLDER = 'ta-raster-report';

/** The report of a check: always with `--report`, and otherwise in a default folder when something fails. */
export class CheckReport {
  private review: Review | undefined;

  private constructor(
    private readonly options: ReportOptions,
    private readonly printer: Printer,
    private readonly folder: ReportFolder,
  ) {}

  /** Clears the earlier report at once, so that not even a run that stops early leaves it to be taken for its own. */
  static async open(options: ReportOptions, printer: Printer): Promise<CheckReport> {
    const { report, golden, actual, shard } = options;
    if (report !== undefined) {
      refuseInside('--report', report, [golden, actual]);
      return new CheckReport(options, printer, clearedReportFolder('--report', report));
    }
    // Shards may run side by side in one working folder.
    const path = shard && shard.count > 1 ? `${DEFAULT_FOLDER}-${shard.index}-of-${shard.count}` : DEFAULT_FOLDER;
    if ([golden, actual].some((input) => input !== undefined && isSamePlace(input, path)))
      throw usageError(`${path} is being compared, so the report cannot go there. Give --report another folder.`);
    const opened = new CheckReport(options, printer, new ReportFolder(path));
    await opened.leniently(() => {
      if (opened.folder.clear()) opened.folder.removeIfEmpty();
    });
    return opened;
  }

  /** Must come before the goldens are updated. */
  async gather(
    check: Check,
    withControl: (work: (control: RunControl) => Promise<void>) => Promise<void>,
  ): Promise<void> {
    const { update, golden, actual } = this.options;
    const willFail = check.results.filter((result) => fails(result) && !(update && result.acceptable));
    if (this.options.report === undefined && willFail.length === 0) return;
    const labels = { expected: golden === undefined ? 'ta-raster' : 'Golden', actual: 'Actual' };
    const drawn = actual === undefined ? 'actual' : golden === undefined ? 'expected' : undefined;
    const review = new Review({ labels, folder: this.folder, drawn });
    await this.leniently(async () => {
      await withControl((control) => review.gather(check.results, (result) => check.evidenceOf(result), control));
      this.review = review;
    });
  }

  /** Writes the page, and gives a sentence that says where. */
  async finish(outcome: Outcome, html: (data: ComparisonReport) => Promise<string>): Promise<string | undefined> {
    const { review, folder } = this;
    if (!review) return undefined;
    const page = await this.leniently(async () => folder.add('index', 'html', await html(review.data(outcome))));
    if (!page) return undefined;
    const pictures = `, with the ${review.isPartial ? 'first ' : ''}failures' pictures beside it`;
    return `The report is ${page}${folder.hasPictures ? pictures : ''}`;
  }

  /** A report that nobody asked for must not hide the verdict, as it would in a folder that cannot be written. */
  private async leniently<T>(work: () => T | Promise<T>): Promise<T | undefined> {
    try {
      return await work();
    } catch (error) {
      if (this.options.report !== undefined || !(error instanceof TaRasterError)) throw error;
      this.printer.note(`${error.message} --report DIR puts the report elsewhere.`);
      return undefined;
    }
  }
}

type Pictures = Pick<ReportEntry, 'expected' | 'actual' | 'diff' | 'provenance'>;

/** What is drawn again for a report at most, so that its time does not grow with the number of failures. */
const MOST_REVIEWED = 500;
const MOST_PIXELS_REVIEWED = 32_000_000;
/** What one page embeds at most, so that a run in which all fails still fits in memory and in a browser. */
const MOST_ENTRIES = 200;
const MOST_PIXELS = 8_000_000;
/** Notes on pixels are most of a page's work. The first entries share a budget, in the units of `pixelNotes`. */
const FULLY_NOTED_ENTRIES = 20;
const SHARED_NOTE_BUDGET = 10_000_000;
/** Each entry has this much in any case, which explains a small difference. */
const LEAST_NOTE_BUDGET = 10_000;

interface ReviewOptions {
  labels: ComparisonReport['labels'];
  /** Where the PNGs go. Without it there is only the page. */
  folder?: ReportFolder;
  /** The picture that we drew, which exists nowhere else and so is kept too. */
  drawn?: 'expected' | 'actual';
}

/** The pictures behind the failures: kept as files, and gathered for the report's page. */
export class Review {
  private readonly embedded = new Map<CheckResult, Pictures>();
  private pixelsLeft = MOST_PIXELS;
  private noteBudget = SHARED_NOTE_BUDGET;
  private pixelsReviewed = 0;
  private unreviewed = 0;
  private leftOut = 0;
  private lacksNotes = false;

  constructor(private readonly options: ReviewOptions) {}

  /** Whether some results have no pictures, not even as files. */
  get isPartial(): boolean {
    return this.unreviewed > 0;
  }

  /** Looks at one result at a time, and lets go of what is not embedded. */
  async gather(all: CheckResult[], evidenceOf: (result: CheckResult) => Evidence, control: RunControl): Promise<void> {
    const results = notable(all).filter(({ stack }) => !stack);
    const wanted = results.slice(0, MOST_REVIEWED);
    this.unreviewed = results.length;
    for (const [at, result] of wanted.entries()) {
      if (this.pixelsReviewed >= MOST_PIXELS_REVIEWED) break;
      this.unreviewed--;
      // What cannot be drawn has no pictures, and its result already says why.
      const evidence = attempt(() => evidenceOf(result));
      if (!(evidence instanceof TaRasterError)) this.take(result, evidence);
      control.onProgress?.(at + 1, wanted.length);
      await nextTurn();
      control.signal?.throwIfAborted();
    }
  }

  data(outcome: Outcome): ComparisonReport {
    const { title, results, commonCauses, accept } = outcome;
    const updated = results.filter((result) => result.updated).length;
    const headline = [
      ...commonCauses.map(({ text }) => text),
      ...toleranceOf(outcome),
      ...(updated > 0 ? [`--update has accepted ${updated} of these. The page shows the goldens as they were.`] : []),
      ...this.omissions(),
    ];
    const entries = [...new Set([...notable(results), ...results])].map((result): ReportEntry => {
      const { name, look, status, pixels, message, causes } = result;
      const pictures = this.embedded.get(result);
      const shown = pictures ? causes : causes.slice(0, 5);
      return { name, look: look ?? undefined, status, pixels, message, causes: shown, ...pictures };
    });
    return { title, headline, accept, labels: this.options.labels, entries };
  }

  private take(result: CheckResult, evidence: Evidence): void {
    const pictures = picturesOf(evidence);
    this.keep(result, pictures);
    const { expected, actual, diff } = pictures;
    const area = Math.max(...[expected?.picture, actual?.picture, diff].map(areaOf));
    if (area === 0) return;
    this.pixelsReviewed += area;
    if (this.embedded.size === MOST_ENTRIES || area > this.pixelsLeft) {
      this.leftOut++;
      return;
    }
    this.pixelsLeft -= area;
    this.embedded.set(result, { ...pictures, provenance: this.notesOn(evidence) });
  }

  private notesOn(evidence: Evidence): Pictures['provenance'] {
    const shared = this.embedded.size < FULLY_NOTED_ENTRIES ? this.noteBudget : 0;
    const found = attempt(() => pixelNotes(evidence, Math.max(shared, LEAST_NOTE_BUDGET)));
    const { provenance, cost = 0 } = found instanceof TaRasterError ? {} : (found ?? {});
    this.lacksNotes ||= found instanceof TaRasterError || provenance?.index.includes(0) === true;
    this.noteBudget -= cost;
    return provenance;
  }

  private keep(result: CheckResult, pictures: Pictures): void {
    const { folder, drawn } = this.options;
    if (!folder || result.status === 'same') return;
    const stem = fileStem(labelOf(result).replaceAll('/', '.').toLowerCase());
    const drawing = drawn && pictures[drawn]?.picture;
    if (drawing) folder.add(`${stem}.${drawn}`, 'png', encodePng(drawing));
    if (pictures.diff) folder.add(`${stem}.diff`, 'png', encodePng(pictures.diff));
  }

  private omissions(): string[] {
    const beside = this.options.folder ? ' Their PNG files lie beside it.' : '';
    const results = counted(this.leftOut, 'result');
    return [
      this.leftOut > 0 && `To stay usable, this page leaves out the pictures of ${results}.${beside}`,
      this.isPartial &&
        `To save time, no pictures were made for the last ${counted(this.unreviewed, 'result')}. Compare fewer at once to see them.`,
      this.lacksNotes &&
        'Some pixels are not explained under the pointer, for lack of room. "ta-raster inspect --at" explains any.',
    ].filter((line) => line !== false);
  }
}

const areaOf = (picture: Picture | undefined): number => (picture ? picture.width * picture.height : 0);

function picturesOf({ expected, actual, comparison }: Evidence): Pictures {
  if (comparison)
    return {
      expected: comparison.alignment.expected,
      actual: comparison.alignment.actual,
      diff: diffPicture(comparison),
    };
  return { expected: expected && { picture: expected, x: 0, y: 0 }, actual: actual && { picture: actual, x: 0, y: 0 } };
}

interface Notes {
  provenance: NonNullable<ReportEntry['provenance']>;
  cost: number;
}

/**
 * What drew each pixel, for the report to show under the pointer. Each pixel, sample and stored character costs 1.
 * It stops at about `budget`, and so takes the pixels that differ first.
 */
export function pixelNotes({ drawing, comparison }: Evidence, budget: number): Notes | undefined {
  if (!drawing) return undefined;
  const { picture, at: provenanceAt } = drawing.explanation;
  const { width, height } = picture;
  const { x: left, y: top } = comparison?.alignment[drawing.standsFor] ?? { x: 0, y: 0 };
  const differs = (x: number, y: number): boolean =>
    comparison !== undefined && comparison.mask[(y + top) * comparison.alignment.width + x + left] !== 0;
  const numbers = new Map<string, number>();
  const notes: string[][] = [[]];
  const index = new Uint32Array(width * height);
  let cost = 0;
  for (const wanted of [true, false]) {
    for (let at = 0; at < index.length && cost < budget; at++) {
      const x = at % width;
      const y = Math.floor(at / width);
      if (differs(x, y) !== wanted) continue;
      const provenance = provenanceAt(x, y);
      cost += 1 + provenance.samples.length;
      const lines = describePixel(provenance);
      const key = lines.join('\n');
      if (!numbers.has(key)) {
        numbers.set(key, notes.push(lines) - 1);
        cost += key.length;
      }
      index[at] = numbers.get(key) ?? 0;
    }
  }
  return { provenance: { x: left, y: top, width, height, notes, index }, cost };
}
