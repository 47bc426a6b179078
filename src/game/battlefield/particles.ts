// Particles and the emitters that make them: spray, smoke, steam, wakes, bubbles and thrust.

import type { SpriteFrame } from '../../formats/gaf.js';
import type { ParticleKind } from '../../formats/scene.js';
import type { Vector } from '../../model/vector.js';
import { byAxis, difference, lengthOf, sum } from '../../model/vector.js';
import { overlaps } from '../../raster/box.js';
import type { Drawing } from './drawing.js';
import { layersOf, ONE, penAt, solidPart, spriteDrawing, whole } from './drawing.js';
import type { Ground } from './ground.js';
import type { Stage } from './stage.js';
import { type Chance, effectThing } from './stage.js';

/** The game's own numbers, which give the order of drawing and of running. */
export enum Layer {
  Wakes = 2,
  Steam = 4,
  Fires = 5,
  Spray = 6,
  Thrust = 7,
  Smoke = 9,
}

/** A box in the world. A point is one whose corners are equal. */
export interface Volume {
  least: Vector;
  most: Vector;
}

export const pointAt = (position: Vector): Volume => ({ least: position, most: position });

export interface EmitterSetup {
  kind: ParticleKind;
  from: Volume;
  /** Only spray, wakes, bubbles and thrust go anywhere. */
  to?: Volume;
  /** For a wake or bubbles, the steps for which each colour shows. For thrust, how long it burns. */
  pace?: number;
}

export interface Particle {
  kind: ParticleKind;
  position: Vector;
  /** A dot's colour, or a sprite's frame. */
  look: number;
}

/** What particles move in. Gravity and wind are in 16.16. */
export interface Weather {
  ground: Ground;
  gravity: number;
  wind: readonly [x: number, z: number];
  frames(sprite: string): readonly SpriteFrame[];
}

interface Air extends Weather {
  chance: Chance;
}

interface LiveParticle extends Particle {
  /** Gives whether it is still alive. */
  step(tick: number): boolean;
}

interface Source {
  /** It emits when it starts, and then once in each period until its span is over. */
  span: number;
  period: number;
  /** Whether it stays for its whole span, even while it has no particles. */
  lingers?: boolean;
  emit(tick: number): LiveParticle[];
}

interface Kind {
  layer: Layer;
  /** Without one, a particle is a dot. */
  sprite?: string;
  start(setup: EmitterSetup, air: Air, tick: number): Source | undefined;
}

const GREY_SMOKE = 'fx/smoke 1';
const FLAME = 'fx/flamestream';
const WAKE_COLORS = { first: 0x61, last: 0x67 };

const KINDS: Record<ParticleKind, Kind> = {
  spray: { layer: Layer.Spray, start: spray },
  'grey-puff': smoke(Layer.Smoke, {}),
  'black-puff': smoke(Layer.Smoke, { sprite: 'fx/smoke 2' }),
  muzzle: smoke(Layer.Smoke, { lastFrame: 3, hold: 30 }),
  blast: smoke(Layer.Smoke, { span: 15, period: 7 }),
  burning: smoke(Layer.Fires, {}),
  steam: smoke(Layer.Steam, { span: Infinity, period: 5, rise: 16 }),
  wake: { layer: Layer.Wakes, start: (setup, air) => foam(setup, air, 16, (fade) => WAKE_COLORS.first + fade) },
  bubbles: { layer: Layer.Thrust, start: (setup, air) => foam(setup, air, 8, (fade) => WAKE_COLORS.last - fade) },
  thrust: { layer: Layer.Thrust, sprite: FLAME, start: thrust },
  flicker: { layer: Layer.Smoke, sprite: FLAME, start: flicker },
};

const SPRAY_COLORS = { first: 0xa1, count: 7 };
const DOTS_PER_EMISSION = 5;

function spray({ kind, from, to = from }: EmitterSetup, { chance }: Air): Source {
  // Only the middle of a box is used.
  const within = ({ least, most }: Volume): Vector =>
    byAxis((axis) => {
      const [start, end] = [4, 7].map((share) => Math.trunc((share * (most[axis] - least[axis])) / 11));
      return least[axis] + start + chance.below(end - start);
    });
  function dot(number: number, birth: number): LiveParticle[] {
    const position = within(from);
    const way = difference(within(to), position);
    const steps = Math.floor(lengthOf(way) / (4 * ONE));
    if (steps === 0) return [];
    const velocity = byAxis((axis) => Math.trunc(way[axis] / steps));
    function step(this: Particle, tick: number): boolean {
      this.position = sum(this.position, velocity);
      this.look = SPRAY_COLORS.first + ((this.look + 1 - SPRAY_COLORS.first) % SPRAY_COLORS.count);
      return tick <= birth + steps;
    }
    return [{ kind, position, look: SPRAY_COLORS.first + number, step }];
  }
  const emit = (tick: number): LiveParticle[] =>
    Array.from({ length: DOTS_PER_EMISSION }, (_, number) => dot(number, tick)).flat();
  return { span: 1, period: 1, emit };
}

interface Smoke {
  sprite: string;
  span: number;
  period: number;
  /** The ticks for which its first frame shows. The others show for half as long, or more. */
  hold: number;
  lastFrame: number;
  /** As a multiple of gravity. */
  rise: number;
}

function smoke(layer: Layer, traits: Partial<Smoke>): Kind {
  const { sprite = GREY_SMOKE, span = 0, period = 1, hold = 7, rise = 4 } = traits;
  function start({ kind, from }: EmitterSetup, { chance, gravity, wind, frames }: Air): Source {
    const lastFrame = traits.lastFrame ?? frames(sprite).length - 1;
    const drift: Vector = [8 * wind[0], rise * gravity, 8 * wind[1]];
    function emit(): LiveParticle[] {
      const limit = 2 + chance.below(lastFrame - 2);
      let timer = hold;
      function step(this: Particle): boolean {
        this.position = sum(this.position, drift);
        if (--timer === 0) {
          this.look++;
          timer = (hold >> 1) + chance.below(hold >> 1);
        }
        return this.look < limit;
      }
      return [{ kind, position: from.least, look: 0, step }];
    }
    return { span, period, lingers: true, emit };
  }
  return { layer, sprite, start };
}

function foam(setup: EmitterSetup, air: Air, usualPace: number, colorOf: (fade: number) => number): Source | undefined {
  const { kind, from, to = from, pace = usualPace } = setup;
  const { ground, chance } = air;
  const way = difference(to.least, from.least);
  const length = Math.floor(lengthOf(way));
  // The game would divide by zero.
  if (length === 0) return undefined;
  const velocity = byAxis((axis) => whole(way[axis] * Math.trunc(2 ** 31 / length)));
  function emit(birth: number): LiveParticle[] {
    let steps = 0;
    function step(this: Particle, tick: number): boolean {
      this.position = sum(this.position, velocity);
      this.look = colorOf(Math.trunc(++steps / pace));
      return tick <= birth + 6 * pace && ground.at(whole(this.position[0]), whole(this.position[2])) < ground.sea;
    }
    return [{ kind, position: chance.scatter(from.least, 3), look: colorOf(0), step }];
  }
  return { span: 1, period: 1, emit };
}

function thrust({ kind, from, to = from, pace: span = 6 }: EmitterSetup, { frames }: Air, start: number): Source {
  const velocity = byAxis((axis) => whole((to.least[axis] - from.least[axis]) * Math.trunc(ONE / span)));
  // The last frame never shows.
  const cycle = Math.max(1, frames(FLAME).length - 1);
  function step(this: Particle, tick: number): boolean {
    this.position = sum(this.position, velocity);
    this.look = (this.look + 1) % cycle;
    return tick <= start + span;
  }
  return { span, period: 1, emit: () => [{ kind, position: from.least, look: 0, step }] };
}

function flicker({ kind, from }: EmitterSetup, air: Air, start: number): Source {
  const place = pointAt(air.chance.scatter(from.least, 1));
  return thrust({ kind, from: place, pace: 1 + air.chance.below(3) }, air, start);
}

interface Emitter {
  source: Source;
  start: number;
  particles: LiveParticle[];
}

const EMITTERS_PER_LAYER = 401;

/** All the emitters of a battle. They share one stream of random numbers, so the order of every call matters. */
export class Emitters {
  private readonly layers = Array.from({ length: Layer.Smoke + 1 }, (): Emitter[] => []);
  private readonly air: Air;

  constructor(weather: Weather, chance: Chance) {
    this.air = { ...weather, chance };
  }

  start(setup: EmitterSetup, tick: number): void {
    const { layer, start } = KINDS[setup.kind];
    const source = start(setup, this.air, tick);
    if (!source) return;
    const emitters = this.layers[layer];
    if (emitters.push({ source, start: tick, particles: source.emit(tick) }) > EMITTERS_PER_LAYER) emitters.shift();
  }

  /** The last step of a tick, which the emitters that started in it also take. Gives how many particles moved. */
  advance(tick: number): number {
    let steps = 0;
    for (const [layer, emitters] of this.layers.entries()) {
      if (emitters.length === 0) continue;
      this.layers[layer] = emitters.filter((emitter) => {
        const { source, particles } = emitter;
        const age = tick - emitter.start;
        if (particles.length === 0 && !(source.lingers && age <= source.span)) return false;
        steps += particles.length;
        let alive = 0;
        for (const particle of particles) if (particle.step(tick)) particles[alive++] = particle;
        if (alive < particles.length) particles.length = alive;
        if (age > 0 && age <= source.span && age % source.period === 0) particles.push(...source.emit(tick));
        return true;
      });
    }
    return steps;
  }

  particles(): Particle[] {
    const all = this.layers.flat().flatMap(({ particles }) => particles);
    return all.map(({ kind, position, look }) => ({ kind, position, look }));
  }
}

export const isDot = (kind: ParticleKind): boolean => KINDS[kind].sprite === undefined;

const DOTS = Array.from({ length: 256 }, (_, color) => layersOf({ ticks: 1, parts: [solidPart(color, 2)] }, false));

/** The particles that show, by layer. */
export function particleLayers(stage: Stage, particles: readonly Particle[]): Drawing[][] {
  const layers = Array.from({ length: Layer.Smoke + 1 }, (): Drawing[] => []);
  for (const { kind, position, look } of particles) {
    if (kind !== 'steam' && stage.sight?.sees(position) === false) continue;
    const { layer, sprite } = KINDS[kind];
    const art = sprite ? layersOf(stage.frames(sprite)[look], true) : DOTS[look & 255];
    const drawing = spriteDrawing(art, penAt(position), effectThing('particle', kind, position));
    if (overlaps(drawing.box, stage.view)) layers[layer].push(drawing);
  }
  return layers;
}
