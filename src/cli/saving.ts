import { existsSync } from 'node:fs';
import { type Draft, isKept, save } from '../host/save.js';
import type { Acceptance } from '../tools/acceptance.js';
import { Baseline } from '../tools/baseline.js';
import type { Invocation } from './command.js';
import { interruptible } from './interrupt.js';

/** Saves files that the user named, and that belong together. Says whether they now hold this. */
export async function saveOutput({ saving }: Invocation, ...drafts: Draft[]): Promise<boolean> {
  const isDrawn = drafts.every(({ contents }) => typeof contents !== 'function');
  const changes = await interruptible(() => save(drafts, saving), isDrawn);
  saving.changes.push(...changes);
  return !saving.dryRun && !changes.some(isKept);
}

export function acceptanceOf({ options, config }: Invocation, baseline?: Baseline): Acceptance {
  const { baseline: file } = config.options;
  const known = baseline ?? (file !== undefined && existsSync(file) ? Baseline.read(file) : undefined);
  return { allowMissing: options.allowMissing, rules: config.rules, recorded: known?.keys };
}
