// Subjects whose model is that of a game which is not here, and which so cannot be drawn through no fault of theirs.

import { findModel, modelName } from '../../assets/catalog.js';
import { ASSET_RULES } from '../../assets/engines.js';
import type { AssetStore } from '../../assets/store.js';
import { hasModel } from '../../assets/subject.js';
import type { Rules } from '../../diagnostics/finding.js';
import type { Job } from '../../host/jobs.js';
import type { Baseline } from './baseline.js';

/** A Spring mod needs no other game. */
export const lacksBaseGame = (store: AssetStore): boolean =>
  !store.hasBaseGame && ASSET_RULES[store.engine].buildsOnBaseGame;

/** The name of the job's model, if no layer has it. */
export function missingModelOf(store: AssetStore, job: Job): string | undefined {
  const blueprint = !job.draw && hasModel(job.kind) && store.soundBlueprint(job);
  return blueprint && !findModel(store.files, blueprint.model) ? modelName(blueprint.model) : undefined;
}

/** Whether the job's model is missing, and the rules or the baseline say that this is known. */
export function borrowsModel(
  store: AssetStore,
  job: Job,
  { rules, baseline }: { rules?: Rules; baseline?: Baseline },
): boolean {
  const isOff = rules?.['missing-model'] === 'off' || rules?.['missing-model'] === false;
  const model = isOff || baseline ? missingModelOf(store, job) : undefined;
  return model !== undefined && (isOff || baseline?.recordsMissingModel(model) === true);
}
