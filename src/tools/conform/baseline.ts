// What each case gave when the user accepted it, so that a renderer that is not finished can fail on new faults only.

import { attempt, fileError, TaRasterError } from '../../diagnostics/error.js';
import { jsonDocument } from '../../diagnostics/printer.js';
import { JsonFile } from '../../formats/json.js';
import { integer, named, object, required, text } from '../../formats/value-types.js';
import { readIfPresent } from '../../host/io.js';
import { type Draft, ownerBySeal } from '../../host/save.js';
import { markOf, sealedText } from '../../output/seal.js';
import type { Outcomes, RuleResult } from './score.js';

const BASELINE = object(
  {
    formatVersion: required(integer(1, 1), 'A later release may write another.'),
    outcomes: required(named(text), 'What each case gave.'),
  },
  { isOpen: true },
);

const parse = (bytes: Uint8Array, file: string): Outcomes | TaRasterError =>
  attempt(() => new JsonFile(bytes, file, 'malformed').read(BASELINE, 'a baseline of conform').outcomes);

export function readBaseline(file: string): Outcomes {
  const bytes = readIfPresent(file);
  if (!bytes) throw fileError('not-found', file, 'there is no such baseline. Add --update to record one.');
  const outcomes = parse(bytes, file);
  if (!(outcomes instanceof TaRasterError)) return outcomes;
  const advice = 'Name another file, or record this one anew with --update --force.';
  throw new TaRasterError(outcomes.code, `${outcomes.message} ${advice}`, { file });
}

export const outcomesOf = (rules: readonly RuleResult[]): Outcomes =>
  new Map(rules.flatMap(({ cases }) => cases.map(({ name, outcome }) => [name, outcome])));

export const baselineDraft = (file: string, outcomes: Outcomes): Draft => ({
  file,
  contents: sealedText(jsonDocument({ outcomes: Object.fromEntries(outcomes) })),
  // A sealed file of another sort, such as a manifest, was named by mistake.
  ownerOf: (existing) => (parse(existing, file) instanceof TaRasterError ? 'foreign' : ownerBySeal(markOf(existing))),
});
