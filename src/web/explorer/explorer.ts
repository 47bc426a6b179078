import { basename, dirname } from 'node:path';
import { lintSubject } from '../../analysis/lint/lint.js';
import type { Kind } from '../../assets/kinds.js';
import { nameKey } from '../../assets/names.js';
import type { SubjectName } from '../../assets/select.js';
import type { AssetOptions } from '../../assets/source.js';
import type { AssetStore } from '../../assets/store.js';
import type { Subject } from '../../assets/subject.js';
import { attempt, fileError, TaRasterError, usageError } from '../../diagnostics/error.js';
import type { Finding, Rules } from '../../diagnostics/finding.js';
import type { ReadySource } from '../../host/store.js';
import { openStore, readySource } from '../../host/store.js';
import type { FullLook, Look } from '../../look/look.js';
import { keepRecent } from '../../model/cache.js';
import { type Explanation, explain } from '../../views/explain.js';
import { Fallbacks } from './fallbacks.js';

/** What the command line has settled, and every route works from. */
export interface Explorer {
  source: LiveSource;
  /** The kind to list at first. */
  kind: Kind | undefined;
  allLayers: boolean | undefined;
  /** The map or scene whose own file `serve` was given. */
  given?: SubjectName;
  rules: Rules;
  startingLook(subject: SubjectName): Look;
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
    const unread = store.warnings.find(({ file = '' }) => nameKey(basename(file)) === fileName);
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
  private ready: ReadySource | Error | undefined;
  private readonly kept = new Map<string, unknown>();
  private readonly linted = new Map<string, readonly Finding[]>();

  constructor(
    readonly path: string,
    private readonly options: AssetOptions,
  ) {}

  /** Must be awaited before `store` is used, and again after each change. */
  async prepare(): Promise<void> {
    while (!this.ready) {
      const { version } = this;
      const ready = await readySource(this.path).catch((error: Error) => error);
      if (version === this.version) this.ready = ready;
    }
  }

  /** Throws for as long as the source cannot be opened. */
  get store(): AssetStore {
    if (!this.opened) {
      if (this.ready instanceof Error) throw this.ready;
      this.opened = openStore(this.ready ?? this.path, this.options);
      this.fallbacks.remember(this.opened);
    }
    return this.opened;
  }

  /** The files and folders to watch. Textures may yet appear beside a lone model, so its whole folder counts. */
  get diskPaths(): string[] {
    const { layers, diskPaths } = this.store;
    const lone = layers.filter(({ form, name }) => form === 'models' && /\.3do$/i.test(name));
    return [...diskPaths, ...lone.map((layer) => dirname(layer.diskPaths[0]))];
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

  /** Lets go of all that was read, the open archives included. */
  forget(): void {
    this.opened?.close();
    this.opened = undefined;
    this.ready = undefined;
    this.kept.clear();
    this.linted.clear();
    this.version++;
  }
}
