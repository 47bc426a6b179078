// The jobs of a batch that draw units' buttons. Their files are known before they run, and saved after all have.

import { dirname, join } from 'node:path';
import { ButtonPlaces } from '../../assets/button-places.js';
import type { AssetStore } from '../../assets/store.js';
import { attempt, TaRasterError, usageError } from '../../diagnostics/error.js';
import type { Finding } from '../../diagnostics/finding.js';
import { type Failure, failureOf, type Job, type JobResult } from '../../host/jobs.js';
import { inAnyCase } from '../../host/read.js';
import type { FileChange } from '../../host/save.js';
import { fileNameOf, isOwnFile, isUnitButton } from './button-art.js';
import { type PlacedButton, saveButtons } from './buttons.js';
import type { FolderOptions, Saved } from './save.js';

/** Gives each such job its places, or else the reason why it has none. */
export function withPlaces(store: AssetStore, jobs: readonly Job[]): { jobs: Job[]; failed: Map<Job, Failure> } {
  let index: ButtonPlaces | undefined;
  const failed = new Map<Job, Failure>();
  const placed = jobs.flatMap((job) => {
    if (!isUnitButton(job, job.format)) return job;
    index ??= new ButtonPlaces(store);
    const places = attempt(() => index?.of(job.name));
    if (!(places instanceof TaRasterError)) return { ...job, places };
    failed.set(job, failureOf(places));
    return [];
  });
  return { jobs: placed, failed };
}

export function refuseShards(store: AssetStore, jobs: readonly Job[]): void {
  const isShared = ({ name, places = [] }: Job): boolean => places.some(({ path }) => !isOwnFile(name, path));
  if (withPlaces(store, jobs).jobs.some(isShared))
    throw usageError(
      "--shard cannot go with --format gaf here, since the units share their menus' files. Drop --shard.",
    );
}

/** Saves what the jobs drew, and puts what became of it into their results. */
export function saveDrawnButtons(
  store: AssetStore,
  jobs: readonly Job[],
  results: JobResult<Saved>[],
  options: FolderOptions,
): { changes: FileChange[]; notes: Finding[] } {
  const byJob = results.map(({ outcome }, at) =>
    (outcome?.buttons ?? []).map((button): PlacedButton => {
      const { name, file } = jobs[at];
      const own = join(options.folder, file);
      return {
        ...button,
        isDamaged: !!outcome?.damage,
        file: isOwnFile(name, button.path) ? own : inAnyCase(dirname(own), fileNameOf(store, button)),
      };
    }),
  );
  const { changes, outcomes, notes } = saveButtons(store, byJob.flat(), { ...options, root: options.folder });
  for (const [at, buttons] of byJob.entries()) {
    const { facts, outcome } = results[at];
    const own = buttons.flatMap((button) => outcomes.get(button) ?? []);
    const failure = own.find((each) => each instanceof TaRasterError);
    if (failure) results[at] = { facts, failure: failureOf(failure) };
    else if (outcome?.buttons) outcome.changes = own as FileChange[];
  }
  return { changes, notes };
}
