// What differs between two revisions of a subject, besides its picture.

import { isDeepStrictEqual } from 'node:util';
import type { GameFile } from '../../assets/game-files.js';
import { nameKey } from '../../assets/names.js';
import type { Subject } from '../../assets/subject.js';
import { isModel } from '../../assets/subject.js';
import { attempt } from '../../diagnostics/error.js';
import type { Finding } from '../../diagnostics/finding.js';
import { sameBytes } from '../../formats/bytes.js';
import { foldCase } from '../../formats/text.js';
import type { Face } from '../../model/mesh.js';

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

/** What differs among the things that a subject is drawn from. A texture is named, since its file holds many. */
export function changesBetween(before: Subject, now: Subject): string[] {
  const [oldTextures, textures] = [before, now].map(texturesOf);
  const repainted = [...textures].flatMap(([name, frames]) =>
    oldTextures.has(name) && !isDeepStrictEqual(oldTextures.get(name), frames) ? `texture ${name}` : [],
  );
  const [oldFiles, files] = [before, now].map(ownFilesOf);
  const paths = [...new Set([...files.keys(), ...oldFiles.keys()])];
  const edited = paths.filter((path) => !haveSameBytes(oldFiles.get(path), files.get(path)));
  const definition = now.sources.find(({ shown }) => shown === now.definitionFile)?.path;
  // Most edits of a definition, such as a new cost, do not show. Naming another model is the definition's doing.
  const isRedefined = !isDeepStrictEqual(drawingKeysOf(before), drawingKeysOf(now));
  const isRenamed = edited.some((path) => !files.has(path)) && edited.some((path) => !oldFiles.has(path));
  const changes = [...(isRenamed ? edited.filter((path) => files.has(path)) : edited), ...repainted.sort()];
  return definition && (isRedefined || isRenamed || changes.length === 0) ? [definition, ...changes] : changes;
}

const drawingKeysOf = (subject: Subject): unknown =>
  isModel(subject) && [subject.traits, subject.projectile?.renderType];

export const facesOf = (subject: Subject): Face[] =>
  isModel(subject) ? subject.mesh.pieces.flatMap(({ faces }) => faces) : [];

function texturesOf(subject: Subject): Map<string, unknown> {
  return new Map(
    facesOf(subject).flatMap(({ textureName, texture }) =>
      textureName ? [[foldCase(textureName), texture?.frames]] : [],
    ),
  );
}

/** By game path, without the definition and the textures. */
function ownFilesOf({ sources, definitionFile }: Subject): Map<string, GameFile> {
  const own = sources.filter(({ path, shown }) => shown !== definitionFile && !/^(unit)?textures\//.test(path));
  return new Map(own.map((file) => [file.path, file]));
}

export const haveSameBytes = (a: GameFile | undefined, b: GameFile | undefined): boolean =>
  attempt(() => a !== undefined && b !== undefined && a.size === b.size && sameBytes(a.read(), b.read())) === true;
