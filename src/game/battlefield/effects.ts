// Effects as they run from tick to tick: shots in flight, debris, explosions, and the emitters that these start.

import { checkLimit } from '../../diagnostics/limits.js';
import type { SpritePart } from '../../formats/gaf.js';
import type { TdfKeys } from '../../formats/tdf.js';
import { tdfFlag, tdfInteger } from '../../formats/tdf.js';
import type { PiecePose } from '../../model/pose.js';
import { plus, posedPoint, vertexOf, ZERO } from '../../model/pose.js';
import { ticksOf } from '../../model/texture.js';
import type { Vector } from '../../model/vector.js';
import { byAxis, difference, sum } from '../../model/vector.js';
import type { Fling } from '../../script/events.js';
import { Explode, fling } from '../../script/events.js';
import { ONE, positionOf, whole } from './drawing.js';
import type { Debris, Explosion } from './explosions.js';
import { canShatter, FLASH_TICKS, isShard, shardOf } from './explosions.js';
import type { PlacedFeature } from './features.js';
import type { Stance } from './ground.js';
import { type Ground, middleOf } from './ground.js';
import type { EmitterSetup, Volume, Weather } from './particles.js';
import { Emitters, pointAt } from './particles.js';
import type { EffectState } from './passes.js';
import type { Projectile } from './projectiles.js';
import { Chance } from './stage.js';
import type { Flight, Weapon } from './weapons.js';
import { anglesOf } from './weapons.js';

export interface World extends Weather {
  seed: number;
  isLava: boolean;
}

const USUAL_GRAVITY = 8155;

/** `header` is that of the map's OTA. */
export function climateOf(header: TdfKeys): Pick<World, 'gravity' | 'isLava'> {
  const gravity = header.fields.has('gravity')
    ? Math.trunc((tdfInteger(header, 'gravity') * ONE) / 900)
    : USUAL_GRAVITY;
  return { gravity, isLava: tdfFlag(header, 'lavaworld') };
}

/** A unit at the moment when its script does something. */
export interface Doer {
  model: Debris['model'];
  stance: Stance;
  team: number;
  /** The state of the piece at which it happens, and of each above it. */
  chain: readonly PiecePose[];
}

/** Where a point of that piece lies in the world, whose Z runs against the model's. */
export function worldPoint({ model, stance, chain }: Doer, point = ZERO): Vector {
  const [x, y, z] = posedPoint(model.mesh, chain, stance, point);
  return sum(positionOf(stance), [x, y, -z]);
}

/** The codes of `emit-sfx` that go along a piece's first two vertices. */
const TRAILS: readonly (Pick<EmitterSetup, 'kind' | 'pace'> & { isReversed?: boolean })[] = [
  { kind: 'thrust', pace: 6 },
  { kind: 'thrust', pace: 7 },
  { kind: 'wake', pace: 16 },
  { kind: 'wake', pace: 8 },
  { kind: 'wake', pace: 16, isReversed: true },
  { kind: 'wake', pace: 8, isReversed: true },
];
const [GREY_PUFF, BLACK_PUFF, BUBBLES] = [257, 258, 259];

/** What a script's `emit-sfx` starts, if anything. */
export function sfxEmitter(code: number, doer: Doer, sea: number): EmitterSetup | undefined {
  if (doer.chain.length === 0) return undefined;
  if (code === GREY_PUFF || code === BLACK_PUFF) {
    return { kind: code === GREY_PUFF ? 'grey-puff' : 'black-puff', from: pointAt(worldPoint(doer)) };
  }
  if (code === BUBBLES) {
    const origin = worldPoint(doer);
    return { kind: 'bubbles', from: pointAt(origin), to: pointAt([origin[0], sea * ONE, origin[2]]) };
  }
  const { mesh } = doer.model;
  const { firstVertex, vertexCount } = mesh.pieces[doer.chain[0].piece];
  if (!TRAILS[code] || vertexCount < 2) return undefined;
  const { kind, pace, isReversed } = TRAILS[code];
  const [from, to] = (isReversed ? [1, 0] : [0, 1]).map((at) =>
    pointAt(worldPoint(doer, vertexOf(mesh, firstVertex + at))),
  );
  return { kind, pace, from, to };
}

/** The size and origin of a whole frame, whatever its sub-frames. */
export type FrameBounds = Pick<SpritePart, 'width' | 'height' | 'originX' | 'originY'>;

/** Where a fire or a vent is: on the ground, in the middle of the footprint. */
export function footOf(ground: Ground, { type, i, j }: PlacedFeature): Vector {
  const [x, z] = middleOf(type, i, j);
  return positionOf({ x, y: ground.at(x, z), z });
}

/** Where a burning feature's next puff starts: somewhere in the middle half of its flames. */
export function puffOfFire(
  [x, y, z]: Vector,
  { width, height, originX, originY }: FrameBounds,
  chance: Chance,
): Vector {
  const across = chance.below(width >> 1) + (width >> 2) - originX;
  const up = 2 * (originY - chance.below(height >> 1) - (height >> 2));
  return [x + across * ONE, y + up * ONE, z];
}

export function featureVolume(ground: Ground, { type, i, j }: PlacedFeature): Volume {
  const least = { x: 16 * i, y: ground.at(16 * i, 16 * j), z: 16 * j };
  const most = { x: least.x + 16 * type.footprintX, y: least.y + type.height, z: least.z + 16 * type.footprintZ };
  return { least: positionOf(least), most: positionOf(most) };
}

/** For the flags of `explode` from 256 up. */
const SCRIPT_ART = ['explosion', 'explode2', 'explode3', 'explode4', 'explode5', 'nuke1'];
const [SMALL_FLASH, LARGE_FLASH] = [0, 2];
const DEBRIS_TICKS = 900;
const MISSILE = 1;

/** What a weapon shows where it goes off. One with `endsmoke` has no flash on land, but only a puff. */
export function impactOf(
  { art, endSmoke }: Weapon,
  [x, y, z]: Vector,
  { ground, isLava }: World,
): { art?: string; flash?: number; smoke?: 'blast' } {
  const isOverWater = ground.rangeAt(whole(x), whole(z))[1] < ground.sea;
  if (isOverWater && whole(y) <= ground.sea) return { art: isLava ? art.lava : art.water, flash: SMALL_FLASH };
  return endSmoke ? {} : { art: art.land, flash: SMALL_FLASH, smoke: isOverWater ? undefined : 'blast' };
}

interface Shot {
  weapon: Weapon;
  flight: Flight;
  team: number;
  birth: number;
}

type Flying = Debris & Fling & { flags: number };

/** Units start their effects for a tick first, and then `advance` does the rest of it. */
export class Effects {
  tick = 0;
  readonly chance: Chance;
  /** For what the game leaves to no known rule, so that its own stream stays as the game would have it. */
  readonly ownChance: Chance;
  private readonly emitters: Emitters;
  private shots: Shot[] = [];
  private debris: Flying[] = [];
  private blasts: (Explosion | Flying)[] = [];
  private steps = 0;

  constructor(
    private readonly world: World,
    private readonly file: string,
  ) {
    this.chance = new Chance(world.seed);
    this.ownChance = new Chance(~world.seed);
    this.emitters = new Emitters(world, this.chance);
  }

  start(setup: EmitterSetup): void {
    this.emitters.start(setup, this.tick);
  }

  fire(weapon: Weapon, flight: Flight, team: number): void {
    this.shots.push({ weapon, flight, team, birth: this.tick });
  }

  /** A weapon goes off. */
  detonate(weapon: Weapon, position: Vector): void {
    const { art, flash, smoke } = impactOf(weapon, position, this.world);
    if (flash !== undefined) this.burst(position, art, flash, smoke === 'blast');
    else this.start({ kind: 'grey-puff', from: pointAt(position) });
  }

  /** A script's `explode`. */
  explode(doer: Doer, { flags, spin, velocity }: Fling & { flags: number }): void {
    const { model, stance, team, chain } = doer;
    if (chain.length === 0) return;
    if (flags & Explode.Shatter && !(flags & Explode.BitmapOnly)) this.shatter(doer);
    else if (!(flags & Explode.BitmapOnly)) {
      // The game forgets to negate Z here, so a piece flies off from the wrong side of its unit.
      const position = sum(positionOf(stance), posedPoint(model.mesh, chain, stance));
      const [{ piece, turn }] = chain;
      this.debris.push({ model, piece, team, position, turn, age: 0, flags, spin, velocity });
    }
    for (const [bit, art] of SCRIPT_ART.entries()) {
      if (flags & (256 << bit)) this.burst(worldPoint(doer), `fx/${art}`, LARGE_FLASH, true);
    }
  }

  /** `features` starts their emitters, which come after those of shots and debris. */
  advance(features: () => void): void {
    this.shots = this.shots.filter((shot) => this.fly(shot));
    this.debris = this.debris.filter((piece) => this.tumble(piece));
    features();
    this.blasts = this.blasts.filter((blast) => (isShard(blast) ? this.tumble(blast) : this.burn(blast)));
    this.steps += this.emitters.advance(this.tick) + this.shots.length + this.debris.length + this.blasts.length;
    checkLimit('effectSteps', this.steps, this.file);
  }

  state(): EffectState {
    return {
      projectiles: this.shots.map((shot) => projectileOf(shot, this.tick - shot.birth + 1)),
      debris: this.debris.map((each) => ({ ...each })),
      blasts: this.blasts.map((each) => ({ ...each })),
      particles: this.emitters.particles(),
    };
  }

  private burst(position: Vector, art: string | undefined, flash: number | undefined, smokes: boolean): void {
    this.blasts.push({ position, art, flash, age: 0 });
    if (smokes && whole(position[1]) > this.world.ground.sea) this.start({ kind: 'blast', from: pointAt(position) });
  }

  private shatter({ model, stance, team, chain }: Doer): void {
    const { mesh } = model;
    const [{ piece }] = chain;
    for (const face of mesh.pieces[piece].faces.filter(canShatter)) {
      const corners = face.corners.map((corner) => posedPoint(mesh, chain, stance, vertexOf(mesh, corner)));
      const shard = shardOf(mesh, piece, face, corners);
      const position = sum(positionOf(stance), [shard.middle[0], shard.middle[1], -shard.middle[2]]);
      const { spin, velocity } = fling((limit) => this.ownChance.below(limit));
      const slowed = byAxis((axis) => velocity[axis] >> 1);
      const state = { piece: 0, team, position, turn: ZERO, age: 0, flags: Explode.Fall };
      this.blasts.push({ ...state, model: { ...model, mesh: shard.mesh }, spin, velocity: slowed });
    }
  }

  /** Gives whether its art or its flash still shows. */
  private burn(explosion: Explosion): boolean {
    const { art } = explosion;
    return ++explosion.age < Math.max(FLASH_TICKS, art ? ticksOf(this.world.frames(art)) : 0);
  }

  /** Gives whether it is still in the air. */
  private fly({ weapon, flight, birth }: Shot): boolean {
    const age = this.tick - birth;
    if (age >= flight.ticks) this.detonate(weapon, flight.at(flight.ticks));
    else if (weapon.trailGap && age > 0 && age % weapon.trailGap === 0)
      this.start({ kind: 'grey-puff', from: pointAt(flight.at(age)) });
    return age < flight.ticks;
  }

  /** Gives whether it is still in the air. */
  private tumble(piece: Flying): boolean {
    const { ground, gravity, isLava } = this.world;
    const { position, flags } = piece;
    const explodes = flags & Explode.OnHit;
    if (piece.age++ >= DEBRIS_TICKS) return false;
    if (position[1] <= ground.sea * ONE) {
      if (explodes && ground.hasSea) this.burst(position, isLava ? 'fx/lavasplash' : 'fx/h2oboom2', undefined, false);
      return false;
    }
    let [vx, vy, vz] = piece.velocity;
    if (position[1] + vy <= ground.roughlyAt(whole(position[0]), whole(position[2])) * ONE) {
      [vx, vy, vz] = [vx >> 1, -(vy >> 1), vz >> 1];
      if (vy < 2 * ONE) {
        if (explodes) this.burst(position, 'fx/explosion', SMALL_FLASH, true);
        return false;
      }
    }
    piece.position = sum(position, [vx, vy, vz]);
    piece.turn = plus(piece.turn, piece.spin);
    piece.velocity = [vx, flags & Explode.Fall ? vy - gravity : vy, vz];
    if (flags & Explode.Smoke) this.start({ kind: 'grey-puff', from: pointAt(piece.position) });
    if (flags & Explode.Fire) this.start({ kind: 'flicker', from: pointAt(piece.position) });
    return true;
  }
}

/** A shot has made one step by the time of its first picture, so that a beam has a length. */
function projectileOf({ weapon, flight, team }: Shot, age: number): Projectile {
  const head = flight.at(age);
  const { heading, pitch } = anglesOf(difference(head, flight.at(age - 1)));
  const tail = flight.at(Math.max(0, age - weapon.duration));
  const left = Math.max(weapon.life, flight.ticks) - age + 1;
  // The game turns a missile over, so its pitch counts upward.
  return {
    weapon,
    head,
    tail,
    heading,
    pitch: weapon.renderType === MISSILE ? pitch : -pitch,
    bank: 0,
    age,
    left,
    team,
  };
}
