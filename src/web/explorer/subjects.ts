// What is true of the source and of its subjects in every look.

import { describeSubject } from '../../analysis/inspect/subject.js';
import { lackOfGame } from '../../analysis/lacks.js';
import { inOrder } from '../../analysis/lint/lint.js';
import { KINDS, type Kind } from '../../assets/kinds.js';
import type { SubjectName } from '../../assets/select.js';
import type { AssetStore } from '../../assets/store.js';
import type { Subject } from '../../assets/subject.js';
import { isBattlefield, isModel, type ModelSubject } from '../../assets/subject.js';
import { LOGOS, PLAYER_COLORS } from '../../assets/textures.js';
import { attempt, TaRasterError } from '../../diagnostics/error.js';
import { applyRules, isWarning } from '../../diagnostics/finding.js';
import { colorText } from '../../diagnostics/words.js';
import { readGaf } from '../../formats/gaf.js';
import { type Explorer, loadSubject } from './explorer.js';
import type { ListEntry, Marks, PieceEntry, SourceLint, SubjectDetails, SubjectList } from './protocol.js';
import { keyOf } from './protocol.js';
import { lookText } from './query.js';

function namesIn({ source, allLayers, given }: Explorer): SubjectName[] {
  function ofKind(kind: Kind): SubjectName[] {
    const listed = source.store.list({ kind, allLayers }).map((name) => ({ name, kind }));
    // The page opens the first of its kind.
    return given?.kind === kind ? [given, ...listed.filter(({ name }) => name !== given.name)] : listed;
  }
  return source.keep(['names'], () => KINDS.flatMap(ofKind));
}

/** Reads the definitions, and no model. */
export function listSubjects(explorer: Explorer): SubjectList {
  const { store } = explorer.source;
  const subjects = namesIn(explorer).map((subject) => entryOf(explorer, subject));
  const findings = applyRules(store.warnings, explorer.rules);
  const products = store
    .list({ kind: 'unit', allLayers: true })
    .map((name) => ({ name, title: store.soundBlueprint({ name, kind: 'unit' })?.title ?? '' }))
    .sort((a, b) => (a.title || a.name).localeCompare(b.title || b.name, 'en'));
  const listed = new Set(subjects.map(keyOf));
  const beneath = KINDS.flatMap((kind) => store.list({ kind, allLayers: true }).map((name) => ({ name, kind })))
    .filter((subject) => !listed.has(keyOf(subject)))
    .map((subject) => entryOf(explorer, subject));
  const isOff = (rule: string): boolean => ['off', false].includes(explorer.rules[rule]);
  const lack = lackOfGame(store, [], isOff('missing-texture'));
  return {
    subjects,
    beneath,
    kind: explorer.kind,
    findings,
    lack,
    products,
    teams: teamColors(store),
    looks: explorer.looks,
  };
}

function entryOf({ source, startingLook }: Explorer, subject: SubjectName): ListEntry {
  const { title = '', description = '', side = '' } = source.store.soundBlueprint(subject) ?? {};
  return { ...subject, title, keywords: `${description} ${side}`, look: lookText(startingLook(subject)) };
}

/** The mean colour of each frame, in the team texture whose frames differ most. */
function teamColors({ files, colors: { palette } }: AssetStore): string[] {
  const ignore = (): void => {};
  const textures = files.readOptional(LOGOS, ignore, (bytes, file) =>
    readGaf(bytes, file, ignore).flatMap((entry) => (entry.frameCount === PLAYER_COLORS ? [entry.frames()] : [])),
  );
  const meanOf = ({ pixels }: { pixels: Uint8Array }): number[] =>
    [0, 1, 2].map((channel) =>
      Math.round(pixels.reduce((sum, index) => sum + palette[index * 4 + channel], 0) / (pixels.length || 1)),
    );
  const spreadOf = (means: number[][]): number =>
    means.reduce((sum, mean) => sum + Math.hypot(...mean.map((value, channel) => value - means[0][channel])), 0);
  const [best = []] = (textures ?? []).map((frames) => frames.map(meanOf)).sort((a, b) => spreadOf(b) - spreadOf(a));
  return best.map((mean) => colorText(mean));
}

/** Linting a whole mod takes seconds, so it goes in slices between the pictures. */
const SLICE_MS = 30;

export function marksFrom(explorer: Explorer, from: number): Marks {
  const { store } = explorer.source;
  const names = namesIn(explorer);
  const general = new Set(store.palette.warnings.map(({ message }) => message));
  const { marks, rules }: Marks = { marks: {}, rules: {} };
  const end = performance.now() + SLICE_MS;
  let next = from;
  while (next < names.length && (next === from || performance.now() < end)) {
    const subject = names[next++];
    const all = applyRules(explorer.source.findingsOf(subject), explorer.rules);
    const own = inOrder(all.filter(({ message }) => !general.has(message)));
    const faults = own.filter(isWarning);
    if (faults.length > 0) marks[keyOf(subject)] = { count: faults.length, severity: faults[0].severity };
    if (own.length > 0) rules[keyOf(subject)] = [...new Set(own.map(({ rule }) => rule))];
  }
  return { marks, rules, next: next < names.length ? next : undefined };
}

export function lintFurther({ source, allLayers, rules }: Explorer): SourceLint {
  const end = performance.now() + SLICE_MS;
  let lint = source.lintOn(allLayers);
  while (!lint.findings && performance.now() < end) lint = source.lintOn(allLayers);
  return { checked: lint.checked, findings: lint.findings && inOrder(applyRules(lint.findings, rules)) };
}

export function detailsOf(explorer: Explorer, named: SubjectName): SubjectDetails {
  const { store } = explorer.source;
  const findings = applyRules(explorer.source.findingsOf(named), explorer.rules);
  const bare: SubjectDetails = { findings, files: [], pieces: [], textures: [], emptyFiles: [] };
  const subject = attempt(() => loadSubject(explorer, named));
  if (subject instanceof TaRasterError) return bare;
  const filesWith = (last: string | undefined): string[] =>
    [...new Set([subject.definitionFile, subject.file, last])].filter((file) => file !== undefined);
  if (!isModel(subject))
    return { ...bare, files: filesWith(isBattlefield(subject) ? subject.map?.files.tnt : undefined) };
  const files = filesWith(subject.scriptFile);
  const { textures } = describeSubject(store, subject, {});
  return { findings, files, pieces: piecesOf(subject), textures, emptyFiles: emptyTextureFiles(store, subject) };
}

/** Those that may be why a texture of the subject is not found. */
export function emptyTextureFiles({ textures }: AssetStore, { warnings }: Subject): string[] {
  const missing = warnings.flatMap(({ rule, texture }) => (rule === 'missing-texture' && texture ? texture : []));
  return [...new Set(missing.flatMap((name) => textures.emptyFiles(name).map(({ shown }) => shown)))];
}

/** In the order of the model's pieces. An id is made of the name, so that it outlives a new export of the model. */
export function piecesOf({ mesh, model }: ModelSubject): PieceEntry[] {
  const entries: PieceEntry[] = [];
  const uses = new Map<string, number>();
  mesh.pieces.forEach(({ name, parent }, at) => {
    const stem = name || '(no name)';
    const use = (uses.get(stem) ?? 0) + 1;
    uses.set(stem, use);
    const depth = parent < 0 ? 0 : entries[parent].depth + 1;
    entries.push({ id: use === 1 ? stem : `${stem} (${use})`, name, depth, faces: model.pieces[at].primitives.length });
  });
  return entries;
}
