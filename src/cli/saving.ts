import type { AssetStore } from '../assets/store.js';
import { usageError } from '../diagnostics/error.js';
import { Inputs, type Pictured } from '../host/inputs.js';
import { isFolder } from '../host/places.js';
import { type Draft, saveInRun } from '../host/save.js';
import { sealedText } from '../output/seal.js';
import type { ComparisonReport } from '../tools/check/report.js';
import { type Rewrite, withTexts } from '../tools/published-paths.js';
import { type Invocation, STANDARD_OUTPUT } from './command.js';
import { interruptible } from './interrupt.js';

/** Saves files that the user named, and that belong together. Says whether they now hold this. */
export function saveOutput({ saving }: Invocation, ...drafts: Draft[]): Promise<boolean> {
  const isDrawn = drafts.every(({ contents }) => typeof contents !== 'function');
  return interruptible(() => saveInRun(saving, ...drafts), isDrawn);
}

/** What a run that draws these must not overwrite. */
export function inputsFor(
  { config }: Invocation,
  store: AssetStore,
  drawn: Pictured[] = [],
  ...more: string[]
): Inputs {
  return new Inputs(store, drawn, [config.file, config.options.baseline, ...more]);
}

/** Refuses what was given to `flag`, unless it can be the name of a file. */
export function checkFile(flag: string, file: string | undefined): void {
  if (file === STANDARD_OUTPUT || (file !== undefined && isFolder(file)))
    throw usageError(`${flag} needs the name of a file; got ${file}.`);
}

/** Only a run with a report loads the code for its page. */
export async function reportPage(report: ComparisonReport, published: Rewrite): Promise<Uint8Array> {
  const { reportHtml } = await import('../web/report/html.js');
  return sealedText(reportHtml(withTexts(report, published)));
}
