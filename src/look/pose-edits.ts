import { matcherOf, nameKey } from '../assets/names.js';
import type { ModelSubject } from '../assets/subject.js';
import { TaRasterError } from '../diagnostics/error.js';
import type { Finding } from '../diagnostics/finding.js';
import { option } from '../diagnostics/option-names.js';
import { didYouMean } from '../diagnostics/suggestions.js';
import { someOf } from '../diagnostics/words.js';
import type { PoseFile, PoseSlot } from '../formats/pose-file.js';
import { foldCase } from '../formats/text.js';
import type { PiecePose, Pose } from '../model/pose.js';
import type { Vector } from '../model/vector.js';

/** The options `pose`, `hide` and `show`. `poseFile` is where the pose came from. */
export interface PoseEdits {
  pose?: PoseFile;
  poseFile?: string;
  hide?: readonly string[];
  show?: readonly string[];
}

export interface PoseEditor {
  /** Gives a new pose, and leaves the one that it is given as it was. */
  apply(pose: Pose): Pose;
  /** One for each glob that matches no piece. */
  warnings: Finding[];
}

/**
 * Lays a pose, then `hide`, then `show` over any pose of one subject. Throws if the pose names a piece that it lacks.
 * Undefined if there is nothing to edit.
 */
export function poseEditor(subject: ModelSubject, edits: PoseEdits): PoseEditor | undefined {
  const { pose, poseFile, hide = [], show = [] } = edits;
  if (!pose && hide.length === 0 && show.length === 0) return undefined;
  const slots = pose?.slots ?? [];
  const listed = piecesOf(slots, subject, poseFile);
  const changes = subject.mesh.pieces.map((): Partial<PiecePose> => ({}));
  for (const [at, piece] of listed.entries()) changes[piece] = changeOf(slots[at]);

  const warnings: Finding[] = [];
  for (const [flag, globs] of Object.entries({ hide, show })) {
    for (const glob of globs) {
      const pieces = piecesMatching(glob, subject);
      for (const piece of pieces) changes[piece].visible = flag === 'show';
      if (pieces.length === 0) warnings.push(unmatched(flag, glob, subject));
    }
  }

  // A subject with no script has one pose at every tick, and what follows from a pose is kept by its identity.
  let last: { from: Pose; to: Pose } | undefined;
  function apply(from: Pose): Pose {
    if (last?.from === from) return last.to;
    const states = from.map((state) => ({ ...state, ...changes[state.piece] }));
    const byPiece = new Map(states.map((state) => [state.piece, state]));
    const to = listed.length === states.length ? listed.map((piece) => byPiece.get(piece) as PiecePose) : states;
    last = { from, to };
    return to;
  }
  return { apply, warnings };
}

function changeOf({ move, turn, visible, cached, shaded }: PoseSlot): Partial<PiecePose> {
  const vector = (from: readonly number[], mask: number): Vector => [from[0] & mask, from[1] & mask, from[2] & mask];
  const all = { move: move && vector(move, -1), turn: turn && vector(turn, 0xffff), visible, cached, shaded };
  return Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined));
}

/** For each slot, an index into `Mesh.pieces`. None comes twice. */
function piecesOf(slots: readonly PoseSlot[], subject: ModelSubject, file: string | undefined): number[] {
  const names = subject.mesh.pieces.map(({ name }) => foldCase(name));
  const free: (string | undefined)[] = names.slice();
  return slots.map(({ piece: name, pieceIndex = -1 }, at) => {
    const wanted = foldCase(name);
    const piece = Number.isInteger(pieceIndex) && free[pieceIndex] === wanted ? pieceIndex : free.indexOf(wanted);
    if (piece < 0) {
      const problem = names.includes(wanted)
        ? 'which an earlier slot has. List each piece once.'
        : `but ${subject.name} has no such piece.${adviceOn(name, subject)}`;
      throw new TaRasterError('usage', `${file ?? 'pose'}: slots[${at}].piece is "${name}", ${problem}`, { file });
    }
    free[piece] = undefined;
    return piece;
  });
}

/** A name that has brackets or the like in it also matches itself. */
function piecesMatching(glob: string, { mesh }: ModelSubject): number[] {
  const matches = matcherOf(glob);
  const isMeant = (name: string): boolean => name === nameKey(glob) || (name === '' ? glob === '*' : matches(name));
  return mesh.pieces.flatMap(({ name }, piece) => (isMeant(nameKey(name)) ? piece : []));
}

function unmatched(flag: string, glob: string, subject: ModelSubject): Finding {
  const file = subject.file;
  const message = `${option(flag)} "${glob}" matches no piece of ${file}.${adviceOn(glob.replace(/[*?]/g, ''), subject)}`;
  return { rule: 'unmatched-piece', severity: 'warning', message, file };
}

function adviceOn(name: string, { mesh }: ModelSubject): string {
  const names = mesh.pieces.map((piece) => piece.name);
  return didYouMean(name, names) || ` It has ${someOf(names)}.`;
}
