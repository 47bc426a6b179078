// What a change does that its pictures do not show.

import { isDeepStrictEqual } from 'node:util';
import { findModel } from '../../assets/catalog.js';
import type { GameFile } from '../../assets/game-files.js';
import { hasModel } from '../../assets/kinds.js';
import type { SubjectName } from '../../assets/select.js';
import type { AssetStore } from '../../assets/store.js';
import type { Subject } from '../../assets/subject.js';
import { isModel, partsOf } from '../../assets/subject.js';
import { attempt, TaRasterError } from '../../diagnostics/error.js';
import type { Finding } from '../../diagnostics/finding.js';
import { foldCase } from '../../formats/text.js';
import { pathInMount } from '../baseline.js';
import { facesOf, fileKey, haveSameBytes } from './changes.js';

/** Whether the two are drawn from the same files. */
export function haveSameInputs(before: Subject, now: Subject): boolean {
  const [old, fresh] = [before, now].map((subject) => [
    ...new Set([subject, ...partsOf(subject)].flatMap(({ sources }) => sources)),
  ]);
  return old.length === fresh.length && old.every((file, at) => haveSameBytes(file, fresh[at]));
}

/** For a subject that cannot be drawn: whether its keys, model and script are as they were. */
export function haveSameOwnFiles(old: AssetStore, store: AssetStore, subject: SubjectName): boolean {
  const [before, now] = [old, store].map((side) => ownFilesOf(side, subject));
  return isDeepStrictEqual(before.keys, now.keys) && before.files.every((file, at) => areAlike(file, now.files[at]));
}

function ownFilesOf(store: AssetStore, subject: SubjectName): { keys: unknown; files: (GameFile | undefined)[] } {
  const { files } = store;
  if (subject.kind === 'map')
    return { keys: [], files: ['tnt', 'ota'].map((type) => files.find(`maps/${subject.name}.${type}`)) };
  if (subject.kind === 'scene') return { keys: [], files: [files.find(`scenes/${subject.name}.json`)] };
  const blueprint = attempt(() => store.blueprint(subject));
  if (blueprint instanceof TaRasterError) return { keys: undefined, files: [fileShownAs(store, blueprint.file)] };
  const { fields, model, script } = blueprint;
  const art = hasModel(subject.kind) ? findModel(files, model) : files.find(model);
  return { keys: [...fields], files: [art, script === undefined ? undefined : files.find(script)] };
}

/** Whether the files that these findings are about had the same faults, and the same bytes as far as can be told. */
export function haveSameFiles(old: AssetStore, store: AssetStore, findings: readonly Finding[]): boolean {
  return findings.every(({ file = '', message }) => {
    const [before, now] = [old, store].map((side) => fileShownAs(side, file));
    // An archive that cannot be opened is no game file.
    return before || now
      ? areAlike(before, now)
      : old.warnings.some((then) => fileKey(then.file ?? '') === fileKey(file) && then.message === message);
  });
}

function fileShownAs(store: AssetStore, shown: string | undefined): GameFile | undefined {
  const path = shown && pathInMount(store, shown);
  return path ? store.files.holder(path) : undefined;
}

const areAlike = (a: GameFile | undefined, b: GameFile | undefined): boolean => (!a && !b) || haveSameBytes(a, b);

/** What it had and now lacks, with the warning that says so. `warnings` are the new ones. */
export function lossBetween(
  before: Subject,
  now: Subject,
  warnings: readonly Finding[],
  isAccepted: (finding: Finding) => boolean,
): string | undefined {
  const found = new Set(
    facesOf(before).flatMap(({ texture, textureName = '' }) => (texture ? foldCase(textureName) : [])),
  );
  const whatIsLost = ({ rule, texture = '' }: Finding): string | false => {
    if (rule === 'missing-script') return hasScript(before) && !hasScript(now) && 'its script';
    if (rule === 'missing-texture') return found.has(foldCase(texture)) && 'a texture';
    const hadPalette = before.sources.some(({ path }) => path.startsWith('palettes/'));
    return (rule === 'stand-in-palette' || rule === 'guessed-palette') && hadPalette && 'its palette';
  };
  const loss = warnings.find((warning) => whatIsLost(warning) && !isAccepted(warning));
  return loss && `${whatIsLost(loss)}. ${loss.message}`;
}

const hasScript = (subject: Subject): boolean => isModel(subject) && subject.script !== undefined;

/** Every texture that is not found is the same amber, so a face that takes another looks as it did. */
export function hiddenChange(before: Subject, now: Subject): string | undefined {
  const [old, fresh] = [before, now].map((subject) =>
    facesOf(subject).flatMap(({ fill, textureName = '' }) => (fill === 'missing-texture' ? foldCase(textureName) : [])),
  );
  const at = fresh.findIndex((name, index) => name !== old[index]);
  if (at < 0 || old.length !== fresh.length) return undefined;
  return `A face now has the texture ${fresh[at]} in place of ${old[at]}. No layer has either, so the picture cannot show it.`;
}
