import { basename } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { diffPicture } from '../../analysis/compare/diff-picture.js';
import type { Placed } from '../../analysis/compare/differences.js';
import { attempt, orNothing, TaRasterError } from '../../diagnostics/error.js';
import type { Finding } from '../../diagnostics/finding.js';
import { tracked } from '../../diagnostics/progress.js';
import { counted } from '../../diagnostics/words.js';
import type { Picture } from '../../formats/picture.js';
import { fileStem } from '../../host/file-names.js';
import type { RunControl } from '../../host/workers.js';
import { sealedStill } from '../../output/formats.js';
import {
  byImportance,
  changesText,
  groupByCause,
  notable,
  type Outcome,
  toleranceOf,
  unseenChanges,
} from './outcome.js';
import { type NoteBudget, type PixelNotes, pixelNotes } from './pixel-notes.js';
import type { ReportFolder } from './report-folder.js';
import {
  type Cause,
  type CheckResult,
  type Compared,
  type Evidence,
  labelOf,
  type Pngs,
  type Role,
  type Status,
} from './result.js';

export interface ReportGroup {
  cause: string;
  isFault?: boolean;
}

export interface ReportEntry {
  name: string;
  look?: string;
  /** Only `conform` has `blocked`: the picture differs, but so does one that it depends on. */
  status: Status | 'blocked';
  /** How many differ. */
  pixels: number;
  message: string;
  /** More to say than the message, each under its own label. */
  facts?: Record<string, string | undefined>;
  causes: Cause[];
  warnings?: Finding[];
  /** As in "walking, from behind". */
  view?: string;
  /** Entries with one cause have one object. */
  group?: ReportGroup;
  /** Its other causes, which more entries share. */
  alsoIn?: ReportGroup[];
  /** A change of movement, with both sides in each frame. */
  animation?: Picture[];
  /** The names of its pictures that lie beside the page. */
  files?: Partial<Record<Role, string>>;
  /** Each picture lies at (x, y) in a common area, which `diff` fills. All are absent for an exact match. */
  expected?: Placed;
  actual?: Placed;
  diff?: Picture;
  provenance?: PixelNotes;
}

/** All that the report's page shows. web/ makes the page of it. */
export interface ComparisonReport {
  title: string;
  /** Causes that explain many failures. */
  headline: string[];
  /** What the run and the page leave out. */
  footnotes?: string[];
  /** The changes that show in no view. */
  unseen?: string[];
  /** The command that accepts the new pictures. */
  accept?: string;
  labels: { expected: string; actual: string };
  /** Worst first. */
  entries: ReportEntry[];
  /** Two revisions are compared, so a difference is no failure. */
  isReview?: boolean;
  /** The entries are in the order in which to fix them, which the page keeps. */
  isOrdered?: boolean;
}

type Pictures = Pick<ReportEntry, 'expected' | 'actual' | 'diff' | 'provenance' | 'animation'>;

/** What is drawn again for a report at most, so that its time does not grow with the number of failures. */
const MOST_REDRAWN = 500;
const MOST_PIXELS_REDRAWN = 32_000_000;
/** What one page embeds at most, so that a run in which all fails still fits in memory and in a browser. */
const MOST_PIXELS = 8_000_000;
const MOST_ENTRIES = 30;
/** A page without a folder has nothing to link to. */
const MOST_ENTRIES_ALONE = 200;

/** Notes on pixels are most of a page's work. The entries share these evenly, and pass on what they do not use. */
const NOTE_BUDGETS: NoteBudget = { changed: 600_000, unchanged: 300_000 };

export interface BuilderOptions {
  labels: ComparisonReport['labels'];
  /** Where the PNGs go. Without it there is only the page. */
  folder?: ReportFolder;
  /** The picture that we drew, which exists nowhere else and so is kept too. */
  drawn?: 'expected' | 'actual' | 'both';
}

/** The pictures behind the failures: kept as files, and gathered for the report's page. */
export class ReportBuilder {
  private readonly embedded = new Map<CheckResult, Pictures>();
  private readonly files = new Map<CheckResult, ReportEntry['files']>();
  private readonly noteBudget = { ...NOTE_BUDGETS };
  private pixelsLeft = MOST_PIXELS;
  private pixelsRedrawn = 0;
  private skipped = 0;
  private leftOut = 0;
  private lacksNotes = false;

  constructor(private readonly options: BuilderOptions) {}

  /** Whether some results have no pictures, not even as files. */
  get isPartial(): boolean {
    return this.skipped > 0;
  }

  /** Looks at one result at a time, and lets go of what is not embedded. */
  async gather(compared: Compared, control: RunControl): Promise<void> {
    const results = byImportance(compared.results).filter(({ status }) => status !== 'skipped');
    const wanted = results.slice(0, MOST_REDRAWN);
    this.skipped = results.length;
    for (const [at, result] of tracked('pictures for the report', [...wanted.entries()])) {
      if (this.pixelsRedrawn >= MOST_PIXELS_REDRAWN) break;
      this.skipped--;
      if (result.pngs && this.embedded.size >= MOST_ENTRIES) {
        this.leftOut++;
        this.keep(result, result.pngs);
        continue;
      }
      // What cannot be drawn has no pictures, and its result already says why.
      const evidence = orNothing(() => compared.evidenceOf(result));
      if (evidence) this.take(result, evidence, wanted.length - at);
      await nextTurn();
      control.signal?.throwIfAborted();
    }
  }

  data(outcome: Outcome): ComparisonReport {
    const { title, results, commonCauses, accept, notes = [] } = outcome;
    const updated = results.filter((result) => result.updated).length;
    const headline = [
      ...commonCauses.map(({ text }) => text),
      ...toleranceOf(outcome),
      ...(updated > 0 ? [`--update has accepted ${updated} of these. The page shows the goldens as they were.`] : []),
    ];
    const faulty = new Set(commonCauses.flatMap(({ isFault, explains }) => (isFault ? explains : [])));
    const groups = new Map<CheckResult, ReportGroup[]>();
    for (const { cause, results } of groupByCause(outcome)) {
      const group = { cause, isFault: results.every((result) => faulty.has(result)) };
      for (const result of results) groups.set(result, [group, ...(groups.get(result) ?? [])]);
    }
    const entries = [...new Set([...notable(results), ...results])].map((result): ReportEntry => {
      const { name, look, label, status, pixels, message, causes, warnings, changes, sight } = result;
      const [group, ...alsoIn] = groups.get(result) ?? [];
      const facts = changes?.length ? { 'What changed': changesText(changes) } : undefined;
      const pictures = this.embedded.get(result);
      return {
        ...(label === undefined ? { name, look: look ?? undefined } : { name: label }),
        ...{ status, pixels, message, warnings, causes: pictures ? causes : causes.slice(0, 5) },
        ...{ facts, view: sight?.name, group, alsoIn, files: this.files.get(result), ...pictures },
      };
    });
    const { labels } = this.options;
    return {
      title,
      headline,
      footnotes: [...notes, ...this.omissions()],
      unseen: unseenChanges(outcome),
      accept,
      labels,
      entries,
      isReview: results.every(({ against }) => against !== undefined),
    };
  }

  /** `toCome` counts this result too. */
  private take(result: CheckResult, evidence: Evidence, toCome: number): void {
    const pictures = panesOf(evidence);
    const { expected, actual, diff } = pictures;
    const area = Math.max(...[expected?.picture, actual?.picture, diff].map(areaOf));
    if (area === 0) return;
    this.pixelsRedrawn += area;
    const most = this.options.folder ? MOST_ENTRIES : MOST_ENTRIES_ALONE;
    const fits = this.embedded.size < most && area <= this.pixelsLeft;
    const { folder, drawn } = this.options;
    // What the page only links to needs all its pictures as files.
    const isWanted = (role: string): boolean => !fits || role === 'diff' || role === drawn || drawn === 'both';
    if (folder && (result.status !== 'same' || !fits)) this.keep(result, pngsOf(pictures, isWanted));
    if (!fits) {
      this.leftOut++;
      return;
    }
    this.pixelsLeft -= area;
    const share = 1 / Math.min(toCome, most - this.embedded.size);
    this.embedded.set(result, {
      ...pictures,
      animation: evidence.animate?.(),
      provenance: this.notesOn(evidence, share),
    });
  }

  private notesOn(evidence: Evidence, share: number): PixelNotes | undefined {
    const { changed, unchanged } = this.noteBudget;
    const found = attempt(() => pixelNotes(evidence, { changed: changed * share, unchanged: unchanged * share }));
    const notes = found instanceof TaRasterError ? undefined : found;
    this.lacksNotes ||= found instanceof TaRasterError || notes?.provenance.index.includes(0) === true;
    this.noteBudget.changed -= notes?.cost.changed ?? 0;
    this.noteBudget.unchanged -= notes?.cost.unchanged ?? 0;
    return notes?.provenance;
  }

  private keep(result: CheckResult, pngs: Pngs): void {
    const { folder } = this.options;
    const stem = fileStem(labelOf(result).replaceAll('/', '.').toLowerCase());
    const files = Object.entries(pngs).flatMap(([role, png]) =>
      folder ? [[role, basename(folder.addPicture(`${stem}.${role}`, png))]] : [],
    );
    this.files.set(result, Object.fromEntries(files));
  }

  private omissions(): string[] {
    const results = counted(this.leftOut, 'result');
    return [
      this.leftOut > 0 &&
        (this.options.folder
          ? `The pictures of ${results} are not in this page, but in the files beside it.`
          : `To stay usable, this page leaves out the pictures of ${results}.`),
      this.isPartial &&
        `To save time, no pictures were made for the last ${counted(this.skipped, 'result')}. Compare fewer at once to see them.`,
      this.lacksNotes &&
        'For lack of room, some pixels that did not change are not explained. "ta-raster inspect --at" explains any.',
    ].filter((line) => line !== false);
  }
}

const areaOf = (picture: { width: number; height: number } | undefined): number =>
  picture ? picture.width * picture.height : 0;

function pngsOf({ expected, actual, diff }: Pictures, isWanted = (_role: string) => true): Pngs {
  const all = Object.entries({ expected: expected?.picture, actual: actual?.picture, diff });
  return Object.fromEntries(
    all.flatMap(([role, picture]) => (picture && isWanted(role) ? [[role, sealedStill(picture)]] : [])),
  );
}

const MOST_PIXELS_CARRIED = 256 * 256;

/** For the thread that has just compared them. */
export function smallPngsOf(evidence: Evidence): Pngs | undefined {
  const { comparison, expected, actual } = evidence;
  const area = areaOf(comparison?.alignment ?? actual ?? expected);
  return area > 0 && area <= MOST_PIXELS_CARRIED ? pngsOf(panesOf(evidence)) : undefined;
}

export function panesOf({ expected, actual, comparison }: Evidence): Pictures {
  if (comparison)
    return {
      expected: comparison.alignment.expected,
      actual: comparison.alignment.actual,
      diff: diffPicture(comparison),
    };
  return { expected: expected && { picture: expected, x: 0, y: 0 }, actual: actual && { picture: actual, x: 0, y: 0 } };
}
