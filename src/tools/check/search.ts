// Finds the view in which a change to a subject shows most.

import { isDeepStrictEqual } from 'node:util';
import { comparePictures } from '../../analysis/compare/compare.js';
import { storeOf } from '../../assets/store.js';
import { isBattlefield, isModel, type ModelSubject, type Subject } from '../../assets/subject.js';
import { orNothing } from '../../diagnostics/error.js';
import type { FullLook } from '../../look/look.js';
import type { Face, Mesh } from '../../model/mesh.js';
import type { Pose } from '../../model/pose.js';
import { ACTIONS, type Action, SETTLED_TICK } from '../../script/actions.js';
import { simulate } from '../../views/model/simulate.js';
import { applicable, renderLook, requestFor } from '../../views/render.js';

/** A named still. */
export interface Sight {
  /** As in "walking, from behind". */
  name: string;
  look: FullLook;
  /** For a change of movement: the frames around the still. */
  animation?: FullLook;
}

/** Its look may have several frames and directions, each of which is a sight. */
type Shot = Omit<Sight, 'animation'> & { moves?: boolean };

export type Pair<Of extends Subject = Subject> = readonly [before: Of, now: Of];

/**
 * Goes from the plainest views to the rarest, and stops at the first round in which more than `maxPixels` differ.
 * `fields` are those in which the two differ.
 */
export function findChange(pair: Pair, fields: readonly string[], maxPixels: number): Sight | undefined {
  let best: { sight?: Sight; pixels: number } = { pixels: 0 };
  for (const shots of rounds(pair, fields)) {
    for (const shot of shots) {
      const found = greatestIn(pair, shot);
      if (found && found.pixels > best.pixels) best = found;
    }
    if (best.pixels > maxPixels) break;
  }
  return best.sight;
}

/**
 * A texel or a corner of a face that is mostly covered may show from only a few headings, and no search is sure to meet
 * one. So this paints the changed faces in two colours, and finds where they can be seen at all.
 */
export function findChangedFaces([before, now]: Pair): Sight | undefined {
  if (!isModel(before) || !isModel(now)) return undefined;
  const shapeOf = ({ vertices }: Mesh, { corners, fill, color, texture }: Face): unknown => [
    corners.map((corner) => vertices.subarray(corner * 3, corner * 3 + 3)),
    fill === 'color' ? color : texture?.frames,
  ];
  const isChanged = (face: Face, piece: number): boolean => {
    const old = before.mesh.pieces[piece]?.faces.find(({ index }) => index === face.index);
    const isDrawn = face.fill === 'color' || face.fill === 'texture';
    return isDrawn && !(old && isDeepStrictEqual(shapeOf(before.mesh, old), shapeOf(now.mesh, face)));
  };
  const changed = new Set(
    now.mesh.pieces.flatMap(({ faces }, piece) => faces.filter((face) => isChanged(face, piece))),
  );
  function painted(subject: ModelSubject, color: number): Subject {
    const paint = (face: Face): Face =>
      changed.has(face) ? { ...face, fill: 'color', color, texture: undefined } : face;
    const pieces = subject.mesh.pieces.map((piece) => ({ ...piece, faces: piece.faces.map(paint) }));
    return storeOf(subject).own({ ...subject, mesh: { ...subject.mesh, pieces } });
  }
  return changed.size > 0 ? findChange([painted(now, 0), painted(now, 255)], ['mesh'], 0) : undefined;
}

function* rounds(pair: Pair, fields: readonly string[]): Generator<Shot[]> {
  const [before, now] = pair;
  if (isModel(before) && isModel(now)) yield* modelRounds([before, now], fields);
  else if (isBattlefield(now)) {
    // What stands on it is searched as a subject of its own.
    if (now.kind === 'map' && fields.includes('map')) yield [STARTS, MINIMAP];
    if (now.kind === 'scene' && fields.includes('scene')) yield [LATER];
  } else {
    yield [{ name: '', look: {} }];
    yield [{ name: 'with its shadow', look: { shadow: true } }];
    yield [{ name: 'animated', look: { shadow: true, tick: 0, frames: 300 }, moves: true }];
  }
}

const STARTS: Shot = { name: 'with its start positions', look: { size: 512, starts: true } };
const MINIMAP: Shot = { name: 'on the minimap', look: { minimap: true } };
const LATER: Shot = { name: 'later', look: { frames: 8, step: 7 }, moves: true };

/** Each shows something that a unit on level ground does not. */
const CONDITIONS: Shot[] = [
  ...[1, 2, 3, 4, 5, 6, 7, 8, 9].map((team) => ({ name: `in the colour of team ${team}`, look: { team } })),
  { name: 'with its shadow', look: { shadow: true } },
  ...[-30, 30].flatMap((angle) => [
    { name: 'tilted', look: { pitch: angle } },
    { name: 'tilted', look: { bank: angle } },
  ]),
  ...[5, 50].map((built) => ({ name: 'being built', look: { built } })),
  { name: 'cloaked', look: { cloaked: true, background: 0 } },
  { name: 'under water', look: { submerged: 255 } },
];

/** A texel or a corner that shows from only a few of the 65,536 headings shows plainly at this size. */
const CLOSE_UP: FullLook = { size: 320, samples: 1 };
const SIDES = 8;
const MANY_SIDES = 64;

function* modelRounds(pair: Pair<ModelSubject>, fields: readonly string[]): Generator<Shot[]> {
  const around = (directions: number) => (shot: Shot) => ({
    ...shot,
    look: { heading: 180, directions, ...shot.look },
  });
  const standing: Shot = { name: '', look: {} };
  const activities = activitiesOf(pair[1].script ? pair[1] : pair[0]);
  const mayMoveAnew = fields.includes('script') || fields.includes('traits');
  const moves = mayMoveAnew ? activities.map((activity) => changedMoments(pair, activity)) : [];

  yield [standing, ...moves.flatMap((moments) => spread(moments, 6))].map(around(SIDES));
  for (const moments of moves) yield spread(moments, 48).map(around(MANY_SIDES / 2));
  yield moves.flatMap((moments) => spread(moments, 6).map(closeUp).map(around(SIDES)));
  if (fields.includes('script') || fields.includes('effectAssets'))
    for (const shot of withEffects(pair[1])) yield [shot];
  if (fields.every((field) => ['script', 'definition', 'others', 'effectAssets'].includes(field))) return;

  yield [around(MANY_SIDES)(standing)];
  const posed = activities.map((activity) => ({ activity, poses: posesOf(pair[1], activity) }));
  // A muzzle flash shows for only a tick or two, which evenly spaced moments would miss.
  const glimpses = distinctMoments(posed, (pose) => pose.map(({ visible }) => +visible).join('')).flat();
  yield spread(glimpses, 24).map(around(MANY_SIDES / 2));
  yield spread(glimpses, 24).map(closeUp).map(around(SIDES));
  const poses = distinctMoments(posed, keyOf);
  // Each pose is seen from other headings than the last.
  const turned = (shot: Shot, at: number): Shot => ({ ...shot, look: { ...shot.look, heading: (at * 17) % 45 } });
  yield poses
    .flatMap((moments) => spread(moments, 16))
    .map(turned)
    .map(around(SIDES));
  for (const condition of CONDITIONS) yield [around(SIDES)(condition)];
  yield [{ name: 'animated', look: { frames: 64, directions: 4 }, moves: true }].map(around(SIDES));
  yield [around(2 * SIDES)(closeUp(standing))];
  yield poses
    .flatMap((moments) => spread(moments, 4))
    .map(turned)
    .map(closeUp)
    .map(around(SIDES));
}

const closeUp = ({ name, look }: Shot): Shot => ({ name: named(name, 'close up'), look: { ...look, ...CLOSE_UP } });
const named = (...parts: string[]): string => parts.filter(Boolean).join(', ');

/** Some of them, evenly spaced, with the first and the last. */
function spread<T>(all: readonly T[], count: number): T[] {
  if (all.length <= count) return [...all];
  return Array.from({ length: count }, (_, at) => all[Math.round((at * (all.length - 1)) / (count - 1))]);
}

const DOING: Record<string, string> = {
  activate: 'switching on',
  deactivate: 'switching off',
  aim: 'aiming',
  fire: 'firing',
  build: 'building',
  die: 'dying',
};

function nameOf(action: Action, { script, traits }: ModelSubject): string {
  if (action !== 'move') return DOING[action] ?? action;
  const walks = script?.pieceNames.some((piece) => /leg|thigh|foot|knee|shin/i.test(piece));
  return traits.canFly ? 'flying' : walks ? 'walking' : 'moving';
}

function withEffects(subject: ModelSubject): Shot[] {
  const look = { effects: true, tick: 0, frames: 75, step: 2 };
  const actions = (['fire', 'die', 'move', 'build'] as const).map((action) => ({
    name: `${nameOf(action, subject)}, with effects`,
    look: { ...look, action },
  }));
  return [...actions, { name: 'with effects', look: { ...look, tick: SETTLED_TICK } }].map((shot) => ({
    ...shot,
    moves: true,
  }));
}

/** Each starts at its `tick`. */
function activitiesOf(subject: ModelSubject): Shot[] {
  if (!subject.script) return [];
  return [
    { name: 'standing', look: { tick: SETTLED_TICK, frames: WATCHED_TICKS } },
    ...ACTIONS.map((action) => ({
      name: nameOf(action, subject),
      look: { action, tick: 0, frames: WATCHED_TICKS },
    })),
    { name: 'newly made', look: { tick: 0, frames: SETTLED_TICK } },
    { name: 'being built', look: { built: 50, tick: 0, frames: SETTLED_TICK } },
  ];
}

/** Twenty seconds hold several cycles of nearly any action. */
const WATCHED_TICKS = 600;

function posesOf(subject: ModelSubject, { look }: Shot): Pose[] {
  return orNothing(() => simulate(requestFor(subject, look)).states.map(({ unit }) => unit.pose)) ?? [];
}

function momentOf({ name, look: { frames, tick = 0, ...look } }: Shot, frame: number): Shot {
  return { name, look: { ...look, tick: tick + frame }, moves: true };
}

const keyOf = (pose: Pose): string =>
  pose.map(({ move, turn, visible, cached, shaded }) => `${move} ${turn} ${+visible}${+cached}${+shaded}`).join();

/** The ticks of an activity at which the two are posed differently, each such pair of poses once. */
function changedMoments(pair: Pair<ModelSubject>, activity: Shot): Shot[] {
  const [before, now] = pair.map((subject) => posesOf(subject, activity).map(keyOf));
  const isNew = firstTimes();
  return now.flatMap((key, at) => (key !== before[at] && isNew(key + before[at]) ? momentOf(activity, at) : []));
}

/** For each activity, the ticks at which the pose has a key that none before it had. */
function distinctMoments(posed: { activity: Shot; poses: Pose[] }[], keyFor: (pose: Pose) => string): Shot[][] {
  const isNew = firstTimes();
  return posed.map(({ activity, poses }) =>
    poses.flatMap((pose, at) => (isNew(keyFor(pose)) ? { ...momentOf(activity, at), moves: false } : [])),
  );
}

function firstTimes(): (key: string) => boolean {
  const seen = new Set<string>();
  return (key) => !seen.has(key) && seen.add(key).has(key);
}

/** By heading, from 0. */
const SIDE_NAMES = [
  'behind',
  'the rear left',
  'the left',
  'the front left',
  'the front',
  'the front right',
  'the right',
  'the rear right',
];
const ANIMATION = { lead: 45, frames: 90 };

function greatestIn(pair: Pair, shot: Shot): { sight: Sight; pixels: number } | undefined {
  const { look, moves } = shot;
  if (!isDeepStrictEqual(applicable(pair[1].kind, look).look, look)) return undefined;
  // A view that is too large on either side shows nothing.
  const drawn = orNothing(() => pair.map((subject) => renderLook(subject, look).pictures));
  if (!drawn) return undefined;
  const counts = drawn[0].map((picture, at) => comparePictures(picture, drawn[1][at], { mode: 'golden' }).pixels);
  const pixels = Math.max(...counts);
  if (pixels === 0) return undefined;

  const { frames: frameCount = 1, step = 1, directions, ...still } = look;
  const [at, frames] = [counts.indexOf(pixels), Number(frameCount)];
  if (frames > 1) still.tick = requestFor(pair[1], look).timeline.tick + (at % frames) * step;
  let { name } = shot;
  if (directions) {
    still.heading = (Number(look.heading) + (Math.floor(at / frames) * 360) / directions) % 360;
    name = named(name, `from ${SIDE_NAMES[Math.round(still.heading / 45) % SIDES]}`);
  }
  const start = Math.max(0, (still.tick ?? 0) - ANIMATION.lead);
  const animation = moves ? { ...still, tick: start, frames: ANIMATION.frames } : undefined;
  return { sight: { name, look: still, animation }, pixels };
}
