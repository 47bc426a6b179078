// The ways in which a subject may appear in a screenshot, and its picture in each.

import type { ModelSubject } from '../../assets/subject.js';
import { attempt, TaRasterError } from '../../diagnostics/error.js';
import { angleText } from '../../diagnostics/words.js';
import { tdfInteger } from '../../formats/tdf.js';
import type { Look } from '../../look/look.js';
import { groupBy } from '../../model/group-by.js';
import type { Orientation, PiecePose, Pose } from '../../model/pose.js';
import type { Template } from '../../raster/matching.js';
import { ACTIONS, type Action, SETTLED_TICK } from '../../script/actions.js';
import { drawExact } from '../../views/exact.js';
import { buildDrawCall } from '../../views/model/draw-calls.js';
import type { ModelRequest } from '../../views/model/request.js';
import { type FrameState, simulate } from '../../views/model/simulate.js';
import { requestFor } from '../../views/render.js';

/** A subject in one pose, with the look that gives it. */
export interface Posture {
  look: Look;
  request: ModelRequest;
  state: FrameState;
}

/** All that decides a picture. */
export interface Guise extends Orientation {
  posture: Posture;
  team: number;
  submerged: number;
  /** The turret's turn about Y, if it is not the posture's. */
  aim: number | undefined;
}

/** The shorter way round, in the game's units. */
export const headingGap = (a: Guise, b: Guise): number => Math.abs(((a.heading - b.heading) << 16) >> 16);

/** The heading that the actions aim at. */
const AIMED = 0x2000;
/** Long enough for a stride, a turn of most dishes, or doors to open. */
const WATCHED_TICKS = 180;
/** A depth that covers any unit which stands on the sea bed. */
const DEEP = 120;

/** One subject's postures. What the `given` look sets is not varied. */
export class Postures {
  /** The few that the whole screenshot is searched for. The first is the commonest. */
  readonly usual: Posture[];
  readonly hasTeam: boolean;
  private every: Posture[] | undefined;
  private turretPiece: number | undefined;

  constructor(
    readonly subject: ModelSubject,
    readonly given: Look,
  ) {
    const { kind, traits, mesh } = subject;
    this.hasTeam = mesh.pieces.some(({ faces }) => faces.some(({ texture }) => texture?.kind === 'team'));
    const looks: Look[] = [{}];
    // Nothing tells whether a bare model is a unit's or a wreck's.
    if (kind === 'model' && given.structure === undefined) looks.unshift({ structure: true });
    if (this.isFreeToAct && traits.canFly) looks.unshift({ action: 'move' });
    if (this.isFreeToAct && traits.structure) looks.push({ action: 'activate' }, { action: 'deactivate' });
    if (this.isFreeToAct && !traits.canFly)
      looks.push({ action: traits.structure ? 'build' : 'move' }, { action: 'fire' });
    const postures = distinct(looks.flatMap((look) => this.posturesOf(look)));
    const numberOf = (key: string): number => tdfInteger({ fields: subject.definition }, key);
    const depth = numberOf('waterline') & 255 || (numberOf('minwaterdepth') > 0 && traits.structure ? DEEP : 0);
    const isWet = kind === 'unit' && depth > 0 && given.submerged === undefined;
    this.usual = isWet ? [...postures, ...this.posturesOf({ submerged: depth })] : postures;
  }

  private get isFreeToAct(): boolean {
    const { action, tick, script, pose } = this.given;
    return this.subject.script !== undefined && script !== false && (action ?? tick ?? pose) === undefined;
  }

  /** Every pose that the script takes early in each action. */
  get all(): Posture[] {
    const watch = (action: Action | undefined): Posture[] => this.posturesOf({ action }, WATCHED_TICKS);
    this.every ??= this.isFreeToAct ? distinct([...this.usual, ...[undefined, ...ACTIONS].flatMap(watch)]) : [];
    return this.every;
  }

  /** The piece that turns to a target, or −1. A script shows it only at the one angle that the actions aim at. */
  get turret(): number {
    const isAimed = (turn: number): boolean => turn === AIMED || turn === 0x10000 - AIMED;
    this.turretPiece ??=
      this.all
        .filter(({ look }) => look.action === 'aim' || look.action === 'fire' || look.action === 'build')
        .flatMap(({ state }) => state.unit.pose.filter(({ turn }) => isAimed(turn[1])).map(({ piece }) => piece))
        .find((piece) => piece > 0 && !isAimed(turnOf(this.usual[0], piece)[1])) ?? -1;
    return this.turretPiece;
  }

  private posturesOf(change: Look, frames?: number): Posture[] {
    const { subject } = this;
    const look = { ...this.given, ...change };
    const request = requestFor(subject, { ...look, frames });
    return simulate(request).states.map((state) => {
      const tick = look.action ? state.tick - SETTLED_TICK : state.tick;
      return { look: frames ? { ...look, tick } : look, request, state };
    });
  }

  /** Undefined if the picture is past a limit, as when the script throws a piece far away. */
  draw(appearance: Guise): Template | undefined {
    const { posture, team, submerged, aim } = appearance;
    const { unit } = posture.state;
    const state =
      aim === undefined ? posture.state : { ...posture.state, unit: { ...unit, pose: this.aimed(unit.pose, aim) } };
    const call = buildDrawCall(state, appearance, { ...posture.request.appearance, team, submerged });
    const template = attempt(() => drawExact([call]).pictures[0]);
    return template instanceof TaRasterError ? undefined : (template as Template);
  }

  private aimed(pose: Pose, aim: number): Pose {
    return pose.map((state) =>
      state.piece === this.turret ? { ...state, turn: [state.turn[0], aim & 0xffff, state.turn[2]] } : state,
    );
  }

  /** The look with which `render` gives the same picture. */
  lookOf({ posture, heading, pitch, bank, team, submerged, aim }: Guise): Look {
    const look: Look = { ...posture.look, heading: angleText(heading), pitch: angleText(pitch), bank: angleText(bank) };
    if (this.hasTeam) look.team = team;
    look.submerged = submerged || undefined;
    if (aim === undefined) return look;
    const [x, , z] = turnOf(posture, this.turret);
    const slot = { piece: this.subject.mesh.pieces[this.turret].name, pieceIndex: this.turret };
    return { ...look, pose: { slots: [{ ...slot, turn: [x, aim & 0xffff, z] }] } };
  }
}

export const turnOf = ({ state }: Posture, piece: number): Pose[number]['turn'] =>
  (state.unit.pose.find((each) => each.piece === piece) as Pose[number]).turn;

function distinct(postures: readonly Posture[]): Posture[] {
  // A piece that has not changed since the last tick is the same object.
  const ids = new Map<PiecePose | string, number>();
  function idOf(state: PiecePose): number {
    const known = ids.get(state);
    if (known !== undefined) return known;
    const { move, turn, visible, cached, shaded } = state;
    const key = `${move[0]} ${move[1]} ${move[2]} ${turn[0]} ${turn[1]} ${turn[2]} ${visible} ${cached} ${shaded}`;
    const id = ids.get(key) ?? ids.size;
    ids.set(key, id).set(state, id);
    return id;
  }
  const keyOf = ({ look, state }: Posture): string => `${look.structure} ${state.unit.pose.map(idOf)}`;
  return [...groupBy(postures, keyOf).values()].map(([first]) => first);
}
