import type { Check } from '../../batch/check/check.js';
import { fails } from '../../batch/check/check-result.js';
import { ReportFolder } from '../../batch/check/report-folder.js';
import { isSamePlace } from '../../batch/places.js';
import { TaRasterError, usageError } from '../../diagnostics/error.js';
import type { Invocation } from '../command.js';
import { withProgress } from '../progress.js';
import type { Outcome } from './outcome.js';
import { clearedReportFolder, refuseInside } from './report-place.js';
import { Review } from './review.js';

const DEFAULT_FOLDER = 'ta-raster-report';

/** The report of a check: always with `--report`, and otherwise in a default folder when something fails. */
export class CheckReport {
  private review: Review | undefined;

  private constructor(
    private readonly invocation: Invocation,
    private readonly folder: ReportFolder,
    private readonly isAsked: boolean,
  ) {}

  /** Clears the earlier report at once, so that not even a run that stops early leaves it to be taken for its own. */
  static async open(invocation: Invocation): Promise<CheckReport> {
    const { report, golden, actual, shard } = invocation.options;
    if (report !== undefined) {
      refuseInside('--report', report, [golden, actual]);
      return new CheckReport(invocation, clearedReportFolder('--report', report), true);
    }
    // Shards may run side by side in one working folder.
    const path = shard && shard.count > 1 ? `${DEFAULT_FOLDER}-${shard.index}-of-${shard.count}` : DEFAULT_FOLDER;
    if ([golden, actual].some((input) => input !== undefined && isSamePlace(input, path)))
      throw usageError(`${path} is being compared, so the report cannot go there. Give --report another folder.`);
    const opened = new CheckReport(invocation, new ReportFolder(path), false);
    await opened.leniently(() => {
      if (opened.folder.clear()) opened.folder.removeIfEmpty();
    });
    return opened;
  }

  /** Must come before the goldens are updated. */
  async gather(check: Check): Promise<void> {
    const { update, golden, actual } = this.invocation.options;
    const willFail = check.results.filter((result) => fails(result) && !(update && result.acceptable));
    if (!this.isAsked && willFail.length === 0) return;
    const labels = { expected: golden === undefined ? 'ta-raster' : 'Golden', actual: 'Actual' };
    const drawn = actual === undefined ? 'actual' : golden === undefined ? 'expected' : undefined;
    const review = new Review({ labels, folder: this.folder, drawn });
    await this.leniently(async () => {
      await withProgress(this.invocation, (control) =>
        review.gather(check.results, (result) => check.evidenceOf(result), control),
      );
      this.review = review;
    });
  }

  /** Writes the page, and gives a sentence that says where. */
  async finish(outcome: Outcome): Promise<string | undefined> {
    const { review, folder } = this;
    if (!review) return undefined;
    const page = await this.leniently(async () => folder.add('index', 'html', await review.page(outcome)));
    if (!page) return undefined;
    const pictures = `, with the ${review.isPartial ? 'first ' : ''}failures' pictures beside it`;
    return `The report is ${page}${folder.hasPictures ? pictures : ''}`;
  }

  /** A report that nobody asked for must not hide the verdict, as it would in a folder that cannot be written. */
  private async leniently<T>(work: () => T | Promise<T>): Promise<T | undefined> {
    try {
      return await work();
    } catch (error) {
      if (this.isAsked || !(error instanceof TaRasterError)) throw error;
      this.invocation.terminal.note(`${error.message} --report DIR puts the report elsewhere.`);
      return undefined;
    }
  }
}
