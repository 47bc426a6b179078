// Saves units' buttons into the files from which the game takes them. Many units may share a file, and one unit may be in several.

import { dirname, join } from 'node:path';
import type { GameFile } from '../../assets/game-files.js';
import type { AssetStore } from '../../assets/store.js';
import { attempt, orNothing, TaRasterError } from '../../diagnostics/error.js';
import { type Finding, findingOf } from '../../diagnostics/finding.js';
import { isSigned } from '../../formats/button.js';
import { sameBytes } from '../../formats/bytes.js';
import { type StoredEntry, storedEntries } from '../../formats/gaf-entries.js';
import { foldCase } from '../../formats/text.js';
import { inAnyCase, readIfPresent } from '../../host/io.js';
import { failureOf, type Job, type JobResult } from '../../host/jobs.js';
import { placeKey } from '../../host/places.js';
import { type FileChange, type Owner, ownerBySeal, type SaveOptions, type Saving, save } from '../../host/save.js';
import { groupBy } from '../../model/group-by.js';
import { markOf } from '../../output/seal.js';
import { COPY, type DrawnButton, fileNameOf, isOwnFile, named, put, sealedButtons } from './button-art.js';
import type { Saved } from './save.js';

/** A button and the file on disk that it goes into. */
export type PlacedButton = DrawnButton & { file: string };

interface SavedButtons {
  /** One for each file. */
  changes: FileChange[];
  /** What became of each button. */
  outcomes: Map<PlacedButton, FileChange | TaRasterError>;
  notes: Finding[];
}

export function saveButtons(
  store: AssetStore,
  buttons: readonly PlacedButton[],
  options: SaveOptions & { root?: string },
): SavedButtons {
  const saved: SavedButtons = { changes: [], outcomes: new Map(), notes: [] };
  for (const [file, own] of groupBy(buttons, (button) => button.file)) {
    const failure = attempt(() => new ButtonFile(file, store.files.find(own[0].path)).save(own, options, saved));
    if (failure) for (const button of own) saved.outcomes.set(button, failure);
  }
  return saved;
}

/** One file of the output folder, and the layers' file at the same game path. */
class ButtonFile {
  /** None if the file in the way is no GAF. */
  private readonly present: StoredEntry[] | undefined;
  /** The layers' files that stay, whatever is written here. */
  private readonly originals: GameFile[];
  /** The one from which the other entries are taken, unless those in place are kept. */
  private readonly copied: GameFile | undefined;

  constructor(
    private readonly file: string,
    holder: GameFile | undefined,
  ) {
    const existing = readIfPresent(file);
    this.present = existing?.length ? orNothing(() => storedEntries(existing, file)) : undefined;
    const isHere = ({ mount, shown }: GameFile): boolean =>
      !!existing && mount.format === 'folder' && placeKey(shown) === placeKey(file);
    this.originals = holder ? [holder, ...holder.hides].filter((each) => !isHere(each) && !each.isEmpty) : [];
    // A copy is made anew each time, so that it follows the layer's file.
    const mark = this.present && existing && markOf(existing);
    const isCopy = !mark || (mark.state === 'sealed' && mark.subject === COPY);
    this.copied = isCopy && this.originals[0] === holder ? holder : undefined;
  }

  save(buttons: readonly PlacedButton[], options: SaveOptions & { root?: string }, saved: SavedButtons): undefined {
    const { file, present = [], copied } = this;
    const entries = copied ? storedEntries(copied.read(), copied.shown) : [...present];
    if (copied) for (const entry of present.filter(isSigned)) put(entries, entry);

    const changed: PlacedButton[] = [];
    const accepted: PlacedButton[] = [];
    for (const button of buttons) {
      const [entry] = storedEntries(button.gaf, file);
      const old = named(present, entry.name);
      const isSame = old !== undefined && looksTheSame(old, entry);
      if (!isSame && button.isDamaged && named(entries, entry.name)) {
        saved.outcomes.set(button, { file, status: 'kept', obstacle: 'damaged' });
        continue;
      }
      put(entries, entry);
      accepted.push(button);
      if (!isSame) changed.push(button);
    }
    if (accepted.length === 0) return void saved.changes.push({ file, status: 'kept', obstacle: 'damaged' });

    const [{ unit, path }] = accepted;
    const isOwn = entries.length === 1 && isOwnFile(unit, path);
    const contents = sealedButtons(entries, accepted[0], copied !== undefined);
    const showsSame = (): boolean => changed.length === 0 && (!copied || isOwn);
    const [change] = save(
      [{ file, contents, root: options.root, showsSame, ownerOf: (bytes) => this.ownerOf(bytes, changed) }],
      options,
    );
    saved.changes.push(change);
    for (const button of accepted)
      saved.outcomes.set(button, changed.includes(button) ? change : { file, status: 'same' });

    if (copied?.layer.isBase && entries.length > accepted.length && change.status === 'written') {
      const problem = `it is a copy of the base game's ${copied.shown} with new buttons. The game takes only whole files, so the mod must ship all of it.`;
      saved.notes.push(findingOf('copied-art', file, problem));
    }
  }

  /** That we sealed the file does not make each entry ours. One may go if we drew it, or if a layer still has it. */
  private ownerOf(existing: Uint8Array, changed: readonly PlacedButton[]): Owner {
    const mark = markOf(existing);
    if (mark.subject && !/^(unit\/|buttons)/.test(mark.subject)) return 'other-kind';
    if (mark.state !== 'sealed' || this.copied || mark.subject?.startsWith('unit/')) return ownerBySeal(mark);
    const others = changed
      .flatMap(({ unit }) => named(this.present ?? [], unit) ?? [])
      .filter((entry) => !isSigned(entry));
    const spares = others.length === 0 ? [] : this.originals.flatMap(entriesOrNone);
    const hasSpare = (entry: StoredEntry): boolean =>
      spares.some((spare) => foldCase(spare.name) === foldCase(entry.name) && looksTheSame(spare, entry));
    return others.every(hasSpare) ? 'ours' : 'foreign';
  }
}

const entriesOrNone = (file: GameFile): StoredEntry[] => orNothing(() => storedEntries(file.read(), file.shown)) ?? [];

function looksTheSame(a: StoredEntry, b: StoredEntry): boolean {
  const isSame = attempt(() => {
    const [old, fresh] = [a.frames(), b.frames()];
    return (
      old.length === fresh.length &&
      old.every(({ width, pixels }, at) => width === fresh[at].width && sameBytes(pixels, fresh[at].pixels))
    );
  });
  return isSame === true;
}

/** Saves what a batch's jobs drew, once all have run, and puts what became of it into their results. */
export function saveDrawnButtons(
  store: AssetStore,
  jobs: readonly Job[],
  results: JobResult<Saved>[],
  folder: string,
  saving: Saving,
): Finding[] {
  const byJob = results.map(({ outcome }, at) =>
    (outcome?.buttons ?? []).map((button): PlacedButton => {
      const { name, file } = jobs[at];
      const own = join(folder, file);
      return {
        ...button,
        isDamaged: !!outcome?.damage,
        file: isOwnFile(name, button.path) ? own : inAnyCase(dirname(own), fileNameOf(store, button)),
      };
    }),
  );
  const { changes, outcomes, notes } = saveButtons(store, byJob.flat(), { ...saving, root: folder });
  saving.changes.push(...changes);
  for (const [at, buttons] of byJob.entries()) {
    const { facts, outcome } = results[at];
    const own = buttons.flatMap((button) => outcomes.get(button) ?? []);
    const failure = own.find((each) => each instanceof TaRasterError);
    if (failure) results[at] = { facts, failure: failureOf(failure) };
    else if (outcome?.buttons) outcome.changes = own as FileChange[];
  }
  return notes;
}
