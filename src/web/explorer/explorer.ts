import { type LintReport, lintSteps, lintSubject } from '../../analysis/lint/lint.js';
import type { Kind } from '../../assets/kinds.js';
import { nameKey } from '../../assets/names.js';
import type { SubjectName } from '../../assets/select.js';
import type { AssetStore } from '../../assets/store.js';
import type { Subject } from '../../assets/subject.js';
import { attempt, fileError, TaRasterError, usageError } from '../../diagnostics/error.js';
import type { Finding, Rules } from '../../diagnostics/finding.js';
import type { FullLook, Look } from '../../look/look.js';
import { keepRecent } from '../../model/cache.js';
import { type Explanation, explain } from '../../views/explain.js';
import { Fallbacks } from './fallbacks.js';
import type { SubjectList } from './protocol.js';

/** What the command line or the dropped files have settled, and every route works from. */
export interface Explorer {
  source: LiveSource;
  /** The kind to list at first. */
  kind: Kind | undefined;
  allLayers: boolean | undefined;
  /** The map or scene whose own file `serve` was given. */
  given?: SubjectName;
  rules: Rules;
  looks: SubjectList['looks'];
  startingLook(subject: SubjectName): Look;
  /** What the config file alone gives it. */
  configuredLook(subject: SubjectName): FullLook;
  /** The command line that writes this picture to this file. */
  commandFor(subject: SubjectName, look: FullLook, file: string): string;
}

/** A scene can be named by its path elsewhere, but an address must not choose a file to read. */
export function checkedName({ source, given }: Explorer, subject: SubjectName): SubjectName {
  if (given?.kind === subject.kind && given.name === nameKey(subject.name)) return given;
  const found = attempt(() => source.store.one(subject.name, subject.kind));
  if (found instanceof TaRasterError) throw absenceOf(source.store, subject) ?? found;
  if (found.path === undefined) return found;
  throw usageError("An address cannot name a file. Give the scene to serve, or put it in the source's scenes folder.");
}

/** A unit that is open in the page goes while its file is being saved, and the model of its name is then no help. */
function absenceOf(store: AssetStore, { name, kind }: SubjectName): TaRasterError | undefined {
  if (kind === 'unit') {
    const fileName = `${nameKey(name)}.fbi`;
    const unread = store.warnings.find(({ file = '' }) => nameKey(file).split(/[/\\]/).at(-1) === fileName);
    if (unread) return new TaRasterError('not-found', unread.message, { file: unread.file });
    const own = store.files.holder(`units/${fileName}`);
    if (own?.isMask) return fileError('not-found', own.shown, 'the file is empty, and hides the unit beneath it.');
  }
  const other = attempt(() => store.one(name, undefined));
  if (other instanceof TaRasterError || other.path !== undefined) return undefined;
  return fileError('not-found', store.layers[0].name, `no ${kind} is named "${name}", but a ${other.kind} is.`);
}

export function loadSubject({ source }: Explorer, { name, kind, path }: SubjectName): Subject {
  return source.keep(['subject', kind, name], () => source.store.load(path ?? name, { kind }));
}

/** Of the unzoomed picture. Only the latest is kept, since its record of every pixel is large. */
export function explained({ source }: Explorer, subject: Subject, look: Look): Explanation {
  const unzoomed = { ...look, zoom: 1 };
  const key = JSON.stringify([subject.kind, subject.name, unzoomed]);
  const latest = source.keep(['explanation'], () => new Map<string, Explanation>());
  const explanation = latest.get(key) ?? explain(subject, unzoomed);
  latest.clear();
  latest.set(key, explanation);
  return explanation;
}

const MOST_KEPT = 16;

/** A source that is opened anew after each change on disk. */
export class LiveSource {
  /** Differs after each change, and from run to run. */
  version = Date.now();
  readonly fallbacks = new Fallbacks();
  private opened: AssetStore | undefined;
  private opener: (() => AssetStore) | undefined;
  private linting: { steps: Generator<undefined, LintReport>; checked: number; findings?: Finding[] } | undefined;
  private readonly kept = new Map<string, unknown>();
  private readonly linted = new Map<string, readonly Finding[]>();

  /** `connect` does what has to be awaited, and gives the way to open the store. */
  constructor(
    readonly path: string,
    private readonly connect: () => Promise<() => AssetStore>,
  ) {}

  /** Must be awaited before `store` is used, and again after each change. */
  async prepare(): Promise<void> {
    while (!this.opener) {
      const { version } = this;
      const opener = await this.connect().catch((error: Error) => () => {
        throw error;
      });
      if (version === this.version) this.opener = opener;
    }
  }

  /** Throws for as long as the source cannot be opened. */
  get store(): AssetStore {
    if (!this.opened) {
      this.opened = (this.opener as () => AssetStore)();
      this.fallbacks.remember(this.opened);
    }
    return this.opened;
  }

  /** What `make` gives, which is kept until the next change if it is asked for often enough. */
  keep<T>(key: unknown[], make: () => T): T {
    const text = JSON.stringify(key);
    const value = this.kept.has(text) ? (this.kept.get(text) as T) : make();
    keepRecent(this.kept, text, value, MOST_KEPT);
    return value;
  }

  /** Kept until the next change: lint runs every action, and the list, the panel and each reload all ask. */
  findingsOf(subject: SubjectName): readonly Finding[] {
    const key = `${subject.kind}/${subject.name}`;
    const findings = this.linted.get(key) ?? lintSubject(this.store, subject);
    this.linted.set(key, findings);
    return findings;
  }

  /** Takes the lint of the whole source one subject further. It has findings once it is done. */
  lintOn(allLayers: boolean | undefined): { checked: number; findings?: Finding[] } {
    const linting = this.linting ?? { steps: lintSteps(this.store, [], { allLayers }), checked: 0 };
    if (linting.findings) return linting;
    // A run that has thrown cannot go on.
    this.linting = undefined;
    const step = linting.steps.next();
    this.linting = { ...linting, checked: linting.checked + 1, findings: step.value?.findings };
    return this.linting;
  }

  /** Lets go of all that was read, the open archives included. */
  forget(): void {
    this.opened?.close();
    this.opened = undefined;
    this.opener = undefined;
    this.linting?.steps.return({ findings: [], subjects: [], unseen: [] });
    this.linting = undefined;
    this.kept.clear();
    this.linted.clear();
    this.version++;
  }
}
