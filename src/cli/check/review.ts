import { setImmediate as nextTurn } from 'node:timers/promises';
import { type CheckResult, type Evidence, labelOf } from '../../batch/check/check-result.js';
import type { ReportFolder } from '../../batch/check/report-folder.js';
import { fileStem } from '../../batch/file-names.js';
import type { RunControl } from '../../batch/runner.js';
import { diffPicture } from '../../compare/diff-picture.js';
import { attempt, TaRasterError } from '../../diagnostics/error.js';
import { counted } from '../../diagnostics/words.js';
import type { Picture } from '../../formats/picture.js';
import { encodePng } from '../../formats/png.js';
import type { ReportEntry } from '../../web/report/html.js';
import { notable, type Outcome, toleranceOf } from './outcome.js';
import { pixelNotes } from './pixel-notes.js';

type Pictures = Pick<ReportEntry, 'expected' | 'actual' | 'diff' | 'provenance'>;
type SideName = 'expected' | 'actual';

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

export interface ReviewOptions {
  labels: Record<SideName, string>;
  /** Where the PNGs go. Without it there is only the page. */
  folder?: ReportFolder;
  /** The side that we drew, which exists nowhere else and so is kept too. */
  drawn?: SideName;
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

  async page(outcome: Outcome): Promise<string> {
    const { reportHtml } = await import('../../web/report/html.js');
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
      return {
        name,
        look: look ?? undefined,
        status,
        pixels,
        message,
        causes: pictures ? causes : causes.slice(0, 5),
        ...pictures,
      };
    });
    return reportHtml({ title, headline, accept, labels: this.options.labels, entries });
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
    const provenance = found instanceof TaRasterError ? undefined : found;
    this.lacksNotes ||= found instanceof TaRasterError || provenance?.index.includes(0) === true;
    this.noteBudget -= provenance?.cost ?? 0;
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
    return { expected: comparison.canvas.expected, actual: comparison.canvas.actual, diff: diffPicture(comparison) };
  return { expected: expected && { picture: expected, x: 0, y: 0 }, actual: actual && { picture: actual, x: 0, y: 0 } };
}
