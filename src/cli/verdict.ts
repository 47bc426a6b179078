// What decides a command's exit status: the config file's rules, its baseline, and --strict.

import { existsSync } from 'node:fs';
import type { SubjectName } from '../assets/select.js';
import type { AssetStore } from '../assets/store.js';
import { applyRules, type Finding, findingOf, isWarning } from '../diagnostics/finding.js';
import type { Job, OpenSource } from '../host/jobs.js';
import { type Acceptance, Baseline, loadingWarnings } from '../tools/baseline.js';
import { idlePatterns } from '../tools/batch/plan.js';
import type { NamedLook } from '../tools/batch/subjects.js';
import { unseenOfGame } from '../tools/skipped.js';
import type { Invocation } from './command.js';
import { namesToTake } from './source.js';
import { EXIT } from './terminal.js';

/** Takes the recorded warnings out of results, and out of whatever else holds some. Gives those that are left. */
type PassOver = (holders: (Partial<SubjectName> & { warnings: Finding[] })[]) => Finding[];

/** The config file's baseline, for a command that draws. It applies only where a finding can fail the run. */
export function strictBaseline({ options, config }: Invocation, store: AssetStore): PassOver {
  const { baseline: file } = config.options;
  const canFail = options.strict || Object.values(config.rules).includes('error');
  const baseline = canFail && file !== undefined ? Baseline.read(file) : undefined;
  return (holders) => {
    const all = holders.flatMap(({ warnings }) => warnings);
    if (!baseline) return all;
    const subjects = holders.flatMap(({ name, kind, warnings }) =>
      name && kind && warnings.length > 0 ? { name, kind } : [],
    );
    const known = baseline.knownWhileDrawing(store, all, loadingWarnings(store, subjects));
    for (const holder of holders) holder.warnings = holder.warnings.filter((warning) => !known.has(warning));
    return all.filter((warning) => !known.has(warning));
  };
}

export function acceptanceOf({ options, config }: Invocation, baseline?: Baseline): Acceptance {
  const { baseline: file } = config.options;
  const known = baseline ?? (file !== undefined && existsSync(file) ? Baseline.read(file) : undefined);
  return { allowMissing: options.allowMissing, rules: config.rules, recorded: known?.keys };
}

/** What a run over many subjects leaves out: overrides that apply to nothing, and the game's subjects that the mod changes. */
export function rangeWarnings(invocation: Invocation, source: OpenSource, jobs: Job[], looks: NamedLook[]): Finding[] {
  const { config, options } = invocation;
  const patterns = [...new Set(config.overrides.flatMap(({ match = [] }) => match))];
  const idle = idlePatterns(
    source,
    patterns,
    jobs.map(({ name }) => name),
  ).map((pattern) =>
    findingOf(
      'unmatched-override',
      config.file as string,
      `an override has "match": "${pattern}", which picks no subject. Correct or remove it.`,
    ),
  );
  const range = { names: namesToTake(invocation), allLayers: options.allLayers };
  return applyRules(
    [
      ...idle,
      ...unseenOfGame(
        source,
        range,
        looks.map(({ kind }) => kind),
      ),
    ],
    config.rules,
  );
}

/** The findings whose rule the config file sets to "error". They fail a run that draws, and this says so. */
export function reportRuleErrors({ config, terminal }: Invocation, findings: readonly Finding[]): Finding[] {
  const errors = findings.filter(({ rule, severity }) => severity === 'error' && config.rules[rule] === 'error');
  for (const rule of new Set(errors.map(({ rule }) => rule)))
    terminal.error(`${rule} was found, and ${config.file} sets that rule to "error".`);
  return errors;
}

/** The exit status of a command that ran to its end. */
export function exitStatus({ options }: Invocation, failures: number, findings: readonly Finding[] = []): number {
  return failures > 0 || (options.strict && findings.some(isWarning)) ? EXIT.failed : EXIT.done;
}
