// What a review cannot put down to pictures: new warnings, what a subject has lost, and what cannot be seen.

import { isDeepStrictEqual } from 'node:util';
import { findModel } from '../../assets/catalog.js';
import type { GameFile } from '../../assets/game-files.js';
import { nameKey } from '../../assets/names.js';
import type { SubjectName } from '../../assets/select.js';
import type { AssetStore } from '../../assets/store.js';
import { isModel, type Subject } from '../../assets/subject.js';
import { attempt, TaRasterError } from '../../diagnostics/error.js';
import type { Finding } from '../../diagnostics/finding.js';
import { foldCase } from '../../formats/text.js';
import { pathInMount } from '../baseline.js';
import { facesOf, haveSameBytes } from './inputs.js';

/** A file's folder may have changed. */
export const fileKey = (file: string): string => nameKey(file.replace(/.*[\\/]/s, ''));

/** A warning is old if there were as many of its rule about a file of its name. Its words and folder may have changed. */
export function newAmong(warnings: readonly Finding[], earlier: readonly Finding[]): Finding[] {
  const placeOf = ({ rule, file = '', texture, names }: Finding): string =>
    [rule, fileKey(file), texture, names].join('\0');
  const said = new Set(earlier.map(({ message }) => message));
  const saidNow = new Set(warnings.map(({ message }) => message));
  const reworded = earlier.filter(({ message }) => !saidNow.has(message)).map(placeOf);
  return warnings.filter((warning) => {
    if (said.has(warning.message)) return false;
    const at = reworded.indexOf(placeOf(warning));
    return at < 0 || reworded.splice(at, 1).length === 0;
  });
}

/** For a subject that cannot be drawn: the game paths of those of its definition, model and script that have changed. */
export function changedOwnFiles(old: AssetStore, store: AssetStore, subject: SubjectName): string[] {
  const [before, now] = [old, store].map((side) => ownFilesOf(side, subject));
  const changed = now.files.flatMap((file, at) =>
    haveSameBytes(file, before.files[at]) ? [] : (file ?? before.files[at]),
  );
  if (!isDeepStrictEqual(before.keys, now.keys)) changed.unshift(now.definition ?? before.definition);
  return changed.flatMap((file) => file?.path ?? []);
}

function ownFilesOf(
  store: AssetStore,
  subject: SubjectName,
): { definition?: GameFile; keys?: unknown; files: (GameFile | undefined)[] } {
  const blueprint = attempt(() => store.blueprint(subject));
  if (blueprint instanceof TaRasterError) return { files: [fileShownAs(store, blueprint.file)] };
  const { definition, fields, model, script = '' } = blueprint;
  return { definition, keys: fields, files: [findModel(store.files, model), store.files.find(script)] };
}

/** Whether the files that these findings are about had the same faults, and the same bytes as far as can be told. */
export function haveSameFiles(old: AssetStore, store: AssetStore, findings: readonly Finding[]): boolean {
  return findings.every(({ file = '', rule }) => {
    const now = fileShownAs(store, file);
    // An archive that cannot be opened is no game file.
    return now
      ? haveSameBytes(old.files.holder(now.path), now)
      : old.warnings.some((then) => fileKey(then.file ?? '') === fileKey(file) && then.rule === rule);
  });
}

function fileShownAs(store: AssetStore, shown: string | undefined): GameFile | undefined {
  const path = shown && pathInMount(store, shown);
  return path ? store.files.holder(path) : undefined;
}

/** What it had and now lacks, with the warning that says so. `warnings` are the new ones that are not accepted. */
export function lossSince(before: Subject, warnings: readonly Finding[]): string | undefined {
  const whatIsLost = ({ rule, texture = '' }: Finding): string | false => {
    if (rule === 'missing-script') return isModel(before) && !!before.script && 'its script';
    if (rule === 'missing-texture')
      return (
        facesOf(before).some((face) => face.texture && foldCase(face.texture.name) === foldCase(texture)) && 'a texture'
      );
    const hadPalette = before.sources.some(({ path }) => path.startsWith('palettes/'));
    return (rule === 'stand-in-palette' || rule === 'guessed-palette') && hadPalette && 'its palette';
  };
  const loss = warnings.find(whatIsLost);
  return loss && `${whatIsLost(loss)}. ${loss.message}`;
}

/** Every texture that is not found is the same flat amber, which hides what is done to its faces. */
export function hiddenChange(before: Subject, now: Subject): string | undefined {
  const [old, fresh] = [before, now].map(amberFacesOf);
  const changed = [...fresh].find(([face]) => !old.has(face)) ?? [...old].find(([face]) => !fresh.has(face));
  return (
    changed &&
    `A face with the texture ${changed[1]} has changed. No layer has that texture, so no picture can show it.`
  );
}

/** Each one's texture, by all that says how the face is drawn. */
function amberFacesOf(subject: Subject): Map<string, string> {
  if (!isModel(subject)) return new Map();
  const { pieces, vertices } = subject.mesh;
  return new Map(
    pieces.flatMap(({ faces, offset }, piece) =>
      faces
        .filter(({ fill }) => fill === 'missing-texture')
        .map(({ corners, textureName = '' }) => {
          const points = corners.map((corner) => vertices.subarray(corner * 3, corner * 3 + 3));
          return [`${piece} ${offset} ${foldCase(textureName)} ${points}`, textureName];
        }),
    ),
  );
}
