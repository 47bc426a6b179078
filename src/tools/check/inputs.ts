// What a subject is drawn from: whether two revisions of it are alike, and which files are to blame if they are not.

import { platform } from '#platform';
import { gafPath } from '../../assets/effects.js';
import type { GameFile } from '../../assets/game-files.js';
import { storeOf } from '../../assets/store.js';
import {
  type EffectAssets,
  isBattlefield,
  isModel,
  type ModelSubject,
  partsOf,
  type Subject,
} from '../../assets/subject.js';
import { attempt } from '../../diagnostics/error.js';
import { unicodeEscape } from '../../diagnostics/words.js';
import { plainBytes, sameBytes } from '../../formats/bytes.js';
import { foldCase } from '../../formats/text.js';
import type { Sequence } from '../../game/battlefield/drawing.js';
import type { FullLook } from '../../look/look.js';
import { Colors } from '../../model/colors.js';
import { groupBy } from '../../model/group-by.js';
import type { Face } from '../../model/mesh.js';
import { borrowedBy } from '../../views/render.js';
import type { Rewrite } from '../published-paths.js';

/** All that a subject's pictures are drawn from. */
export interface SubjectInputs {
  /** Itself, and then those that its looks bring in. */
  subjects: Subject[];
  effects: EffectAssets[];
  sources: GameFile[];
  facts: unknown[];
}

/** With `searches`, also what a unit's shots and death are drawn from, but for models, which are subjects of their own. */
export function inputsOf(subject: Subject, looks: readonly FullLook[], searches = false): SubjectInputs {
  const borrowed = looks.flatMap((look) => borrowedBy(subject, look));
  const actions = searches && subject.kind === 'unit' ? (['fire', 'die'] as const) : [];
  const searched = actions.map((action) => withoutModels(storeOf(subject).effectsOf(subject as ModelSubject, action)));
  return {
    subjects: [subject, ...borrowed.flatMap(({ subjects }) => subjects)],
    effects: [...borrowed.flatMap(({ effects }) => effects ?? []), ...searched],
    sources: borrowed.flatMap(({ sources }) => sources),
    facts: borrowed.map(({ facts }) => facts),
  };
}

function withoutModels(effects: EffectAssets): EffectAssets {
  const weapons = [...effects.weapons].map(
    ([name, weapon]) => [name, typeof weapon === 'string' ? '' : { ...weapon, model: undefined }] as const,
  );
  const sources = effects.sources.filter(({ path }) => /^(anims|weapons|palettes)\//.test(path));
  return { ...effects, weapons: new Map(weapons), remains: new Map(), parts: [], sources };
}

/** The subject's own fields that differ, with `others` and `effectAssets` for the rest of its inputs. */
export function differingInputs(before: SubjectInputs, now: SubjectInputs, asToday: Rewrite): string[] {
  const [old, fresh] = [before, now].map(({ subjects: [subject, ...others], effects, facts }) => ({
    ...subject,
    others: [others, facts],
    effectAssets: effects,
  }));
  return differingFields(old, fresh, asToday);
}

/** The fields, at any depth, that say where something came from or what it is called. All others may be drawn. */
const NOT_DRAWN = /^(files?|\w+File|sources|warnings|title|description|header|place|lacks)$/;

/** The textures and sprites that were found alike. Many faces and subjects share each. */
const compared = new WeakMap<object, object>();

/**
 * The fields in which two revisions of a subject differ. The keys of a definition, its own or a part's, count as the
 * one field `definition`: most of them, such as a cost, are never drawn. `asToday` rewrites the old side's paths.
 */
export function differingFields(before: object, now: object, asToday: Rewrite): string[] {
  let keysDiffer = false;

  function fieldIsSame(key: string, a: unknown, b: unknown): boolean {
    if (a === b) return true;
    if (key === 'definition') keysDiffer ||= !isSame(a, b);
    return key === 'definition' || NOT_DRAWN.test(key) || isSame(a, b);
  }

  function isSame(a: unknown, b: unknown): boolean {
    if (a === b) return true;
    if (typeof a === 'string') return asToday(a) === b;
    if (typeof a !== 'object' || typeof b !== 'object' || !a || !b) return Object.is(a, b) || typeof a === 'function';
    if (Array.isArray(a))
      return Array.isArray(b) && a.length === b.length && a.every((each, at) => isSame(each, b[at]));
    if (ArrayBuffer.isView(a)) return ArrayBuffer.isView(b) && sameBytes(plainBytes(a), plainBytes(b));
    if (a instanceof Map)
      return b instanceof Map && a.size === b.size && [...a].every(([key, each]) => isSame(each, b.get(key)));
    if (a instanceof Set) return b instanceof Set && isSame([...a], [...b]);
    if (a instanceof Colors) return b instanceof Colors && digestOfColors(a) === digestOfColors(b);
    if (compared.get(a) === b) return true;
    const isAlike = haveSameFields(a as Fields, b as Fields);
    if (isAlike && 'frames' in a) compared.set(a, b);
    return isAlike;
  }

  function haveSameFields(a: Fields, b: Fields): boolean {
    for (const key in a) if (!fieldIsSame(key, a[key], b[key])) return false;
    for (const key in b) if (!(key in a) && !fieldIsSame(key, undefined, b[key])) return false;
    return true;
  }

  const [old, fresh]: Fields[] = [{ ...before }, { ...now }];
  const fields = Object.keys({ ...old, ...fresh }).filter((key) => !fieldIsSame(key, old[key], fresh[key]));
  return keysDiffer ? [...fields, 'definition'] : fields;
}

type Fields = Record<string, unknown>;

export const facesOf = (subject: Subject): Face[] =>
  isModel(subject) ? ([] as Face[]).concat(...subject.mesh.pieces.map(({ faces }) => faces)) : [];

export const haveSameBytes = (a: GameFile | undefined, b: GameFile | undefined): boolean =>
  a && b ? a.hasSameBytesAs(b) : a === b;

/**
 * A checksum of each input, by game path and then by the part of the file that is used. The part '' is the whole file,
 * and the path '' has the textures that are not found. Goldens keep this, so its form must not change.
 */
export type InputRecord = Record<string, Record<string, string>>;

export function recordOf({ subjects, effects, sources: borrowed }: SubjectInputs): InputRecord {
  const record: InputRecord = {};
  function add(path: string, part: string, digest: string): void {
    record[path] ??= {};
    record[path][part] = digest;
  }
  for (const subject of subjects.flatMap((each) => [each, ...partsOf(each)])) {
    const { kind, name, sources, definitionFile } = subject;
    const pathOf = (shown: string | undefined): string => sources.find((file) => file.shown === shown)?.path ?? '';
    for (const [textureName, [{ texture }]] of groupBy(facesOf(subject), (face) => face.textureName)) {
      const digest = texture ? cached(texture, () => digestOf([texture.loops, texture.frames.map(imageOf)])) : '';
      if (textureName) add(pathOf(texture?.file), `texture ${foldCase(textureName)}`, digest);
    }
    if (subject.kind === 'sprite')
      add(
        pathOf(subject.file),
        `sprite ${name}`,
        digestOfSequence(subject.sprite.body) + digestOfSequence(subject.sprite.shadow),
      );
    if (definitionFile === undefined || isBattlefield(subject)) continue;
    add(pathOf(definitionFile), `${kind} ${name}`, digestOf([pathOf(subject.file), drawingKeysOf(subject)]));
    add(pathOf(definitionFile), `keys of ${kind} ${name}`, digestOf([...subject.definition].sort()));
  }
  for (const { sprites, sources } of [
    ...effects,
    ...subjects.flatMap((each) => (isBattlefield(each) && each.effects) || []),
  ]) {
    for (const [name, sequence] of sprites) {
      const file = sources.find(({ path }) => path === gafPath(name));
      if (file) add(file.path, `sprite ${name}`, digestOfSequence(sequence));
    }
  }
  for (const file of [...subjects, ...effects].flatMap(({ sources }) => sources).concat(borrowed))
    record[file.path] ??= { '': digestOfFile(file) };
  return record;
}

const imageOf = ({ width, ticks, pixels }: { width: number; ticks: number; pixels: Uint8Array }): unknown[] => [
  width,
  ticks,
  pixels,
];

function digestOfSequence(sequence: Sequence | undefined): string {
  const framesOf = ({ frames }: Sequence): unknown =>
    frames.map(({ ticks, parts }) =>
      parts.map((part) => [imageOf({ ...part, ticks }), part.originX, part.originY, part.coverage]),
    );
  return sequence ? cached(sequence, () => digestOf(framesOf(sequence))) : '';
}

function drawingKeysOf(subject: Subject): unknown {
  if (!isModel(subject)) return [...subject.definition].filter(([key]) => /^(seqname|anim|shadtrans)/.test(key)).sort();
  const traits = Object.entries(subject.traits).flatMap(([trait, holds]) => (holds ? trait : []));
  return [traits.sort(), subject.projectile?.renderType, subject.projectile?.propeller];
}

const digests = new WeakMap<object, string>();

function cached(of: object, make: () => string): string {
  const digest = digests.get(of) ?? make();
  digests.set(of, digest);
  return digest;
}

function digestOf(value: unknown): string {
  const text = JSON.stringify(value, (_, each) => (each instanceof Uint8Array ? platform.crc32(each) : each));
  return platform.crc32(new TextEncoder().encode(text)).toString(36);
}

const digestOfColors = (colors: Colors): string =>
  cached(colors, () => digestOf([colors.palette, colors.shade, colors.blend]));

function digestOfFile(file: GameFile): string {
  return cached(file, () => {
    const bytes = attempt(() => new Uint8Array(file.read()));
    if (!(bytes instanceof Uint8Array)) return '';
    // Git gives a text the line ends of each machine.
    return digestOf(bytes.includes(0) ? bytes : bytes.filter((byte) => byte !== 13));
  });
}

/** For a PNG's text, which is ASCII. */
export const recordText = (inputs: SubjectInputs): string =>
  JSON.stringify(recordOf(inputs)).replace(/[^ -~]/g, unicodeEscape);

export function readRecord(text: string | undefined): InputRecord | undefined {
  try {
    const record: InputRecord = JSON.parse(text ?? '');
    return Object.values(record).every((parts) => Object.keys(parts).length > 0) ? record : undefined;
  } catch {
    return undefined;
  }
}

/** Definitions of which a subject uses only a few keys, or one section. */
const SHARED_TEXT = /^(units|weapons|features|gamedata)\//;

export interface Change {
  /** A game path. */
  file: string;
  /** As in "texture armbadge", if the file holds many. */
  part?: string;
}

/**
 * The inputs that differ. Those that are only `possible` need not show, or came and went with another: the keys of a
 * definition, a text that many subjects share, or a file that only one side uses. `hadFile` tells those from new files.
 */
export function changesSince(
  record: InputRecord,
  inputs: SubjectInputs,
  hadFile: (path: string) => boolean = () => true,
): { sure: Change[]; possible: Change[] } {
  const { files, textures } = storeOf(inputs.subjects[0]);
  const [before, now] = [record, recordOf(inputs)].map(inputsIn);
  const changes = { sure: [] as Change[], possible: [] as Change[] };
  for (const [key, { file, part }] of new Map([...before, ...now])) {
    const [old, fresh] = [before.get(key), now.get(key)];
    if (old?.digest === fresh?.digest) continue;
    if (!old || !fresh) {
      if (part === '') changes[(old ? files.find(file) : hadFile(file)) ? 'possible' : 'sure'].push({ file });
    } else if (part.startsWith('texture ')) {
      const holders = textures.holders(part.slice('texture '.length));
      const isLost = old.file !== '' && !holders.some(({ path }) => path === old.file);
      changes.sure.push({ file: isLost || file === '' ? old.file : file, part });
    } else if (part.startsWith('keys of ') || (part === '' && SHARED_TEXT.test(file))) changes.possible.push({ file });
    else changes.sure.push({ file });
  }
  return changes;
}

/** A part is the same one in whichever file it lies. */
function inputsIn(record: InputRecord): Map<string, Required<Change> & { digest: string }> {
  return new Map(
    Object.entries(record).flatMap(([file, parts]) =>
      Object.entries(parts).map(([part, digest]) => [part || file, { file, part, digest }] as const),
    ),
  );
}
