/** Runs a scene's emitters tick by tick, by the game's rules. No case of the suite needs this. */

import { chance, lengthOf, PARTICLES, raw } from './literal-effects.js';
import { topOf } from './literal-sight.js';
import { div, runningFrame } from './literal-unit.js';

const GRAVITY = 8155;
const plus = (a, b) => a.map((value, axis) => value + b[axis]);
const minus = (a, b) => a.map((value, axis) => value - b[axis]);
const scaled = (vector, factor) => vector.map((value) => Math.floor((value * factor) / 65536));

/** The particles at the scene's tick. `groundAt` takes whole pixels. */
export function runEmitters(game, scene, sea, groundAt) {
  const { emitters = [], seed = 1, wind = [0, 0], tick: last, units, features } = scene;
  const R = chance(seed);
  const framesOf = (kind) => game.gaf('anims/fx')[PARTICLES[kind][1]].frames.length;
  const jittered = (point, n) => point.map((value) => value + raw(R(n) - (n >> 1)));
  let now = 0;

  /** For each axis, its start and length in pixels. */
  function boxOf(end) {
    if (Array.isArray(end)) return end.map((value) => [value, 0]);
    if (typeof end === 'number') {
      const { name, x, y, z } = units[end];
      const { footprintx: fx, footprintz: fz } = game.unit(name);
      return [
        [x - 8 * fx, 16 * fx],
        [y, topOf(game, name)],
        [z - 8 * fz, 16 * fz],
      ];
    }
    const { name, cell } = features[end.feature];
    const [{ footprintx: fx, footprintz: fz, height = 0 }, x, z] = [game.feature(name), 16 * cell[0], 16 * cell[1]];
    return [
      [x, 16 * fx],
      [groundAt(x, z), height],
      [z, 16 * fz],
    ];
  }

  const middleOf = (end) =>
    boxOf(end)
      .map((axis) => axis.map(raw))
      .map(([start, e]) => [start + div(4 * e, 11), div(7 * e, 11) - div(4 * e, 11)]);

  function puffOfFire({ name, cell, burning }) {
    const { footprintx, footprintz, filename, seqnameburn } = game.feature(name);
    if (!(now >= burning) || now % 3 !== 0) return undefined;
    const frame = runningFrame({ ...game.gaf(`anims/${filename}`)[seqnameburn], loops: false }, now - burning);
    if (!frame) return undefined;
    const { width: w, height: h, originX, originY } = frame;
    const [x, z] = [16 * cell[0] + 8 * footprintx, 16 * cell[1] + 8 * footprintz];
    const across = R(w >> 1) + (w >> 2) - originX;
    return { kind: 'burning', from: [x + across, groundAt(x, z) + 2 * (originY - R(h >> 1) - (h >> 2)), z] };
  }

  /** A particle moves `at`, and its `step` says whether it lives on. */
  function spray({ from, to }) {
    const one = (i) => {
      const [P, Q] = [from, to].map((end) => middleOf(end).map(([start, size]) => start + R(size)));
      const [n, birth] = [lengthOf(minus(Q, P)) >> 18, now];
      const velocity = minus(Q, P).map((value) => div(value, n));
      function step(dot) {
        dot.at = plus(dot.at, velocity);
        dot.color = dot.color === 0xa7 ? 0xa1 : dot.color + 1;
        return now <= birth + n;
      }
      return n === 0 ? [] : { at: P, color: 0xa1 + i, step };
    };
    return { span: 1, period: 1, emit: () => [0, 1, 2, 3, 4].flatMap(one) };
  }

  function smoke({ kind, from }) {
    const [F, hold] = kind === 'muzzle' ? [3, 30] : [framesOf(kind) - 1, 7];
    const [span, period] = { blast: [15, 7], steam: [Infinity, 5] }[kind] ?? [0, 1];
    function emit() {
      const limit = 2 + R(F - 2);
      let timer = hold;
      function step(puff) {
        puff.at = plus(puff.at, [8 * wind[0], (kind === 'steam' ? 16 : 4) * GRAVITY, 8 * wind[1]]);
        if (--timer === 0) [puff.frame, timer] = [puff.frame + 1, div(hold, 2) + R(div(hold, 2))];
        return puff.frame < limit;
      }
      return [{ at: from.map(raw), frame: 0, step }];
    }
    return { span, period, emit, lingers: true };
  }

  function wake({ kind, from, to, pace = kind === 'wake' ? 16 : 8 }) {
    const d = minus(to.map(raw), from.map(raw));
    const velocity = scaled(d, div(2 ** 31, lengthOf(d)));
    const colorAt = (k) => (kind === 'wake' ? 0x61 + div(k, pace) : 0x67 - div(k, pace));
    function emit() {
      let [k, birth] = [0, now];
      function step(dot) {
        dot.at = plus(dot.at, velocity);
        dot.color = colorAt(++k);
        return now <= birth + 6 * pace && groundAt(dot.at[0] >> 16, dot.at[2] >> 16) < sea;
      }
      return [{ at: jittered(from.map(raw), 7), color: colorAt(0), step }];
    }
    return { span: 1, period: 1, emit };
  }

  function thrust({ kind, from, to, pace = 6 }) {
    const A = kind === 'flicker' ? jittered(from.map(raw), 3) : from.map(raw);
    const [L, t] = [kind === 'flicker' ? 1 + R(3) : pace, now];
    const velocity = kind === 'flicker' ? [0, 0, 0] : scaled(minus(to.map(raw), A), div(65536, L));
    function step(flame) {
      flame.at = plus(flame.at, velocity);
      flame.frame = (flame.frame + 1) % (framesOf(kind) - 1);
      return now <= t + L;
    }
    return { span: L, period: 1, emit: () => [{ at: A, frame: 0, step }] };
  }

  const KINDS = { spray, wake, bubbles: wake, thrust, flicker: thrust };
  const layers = Array.from({ length: 10 }, () => []);
  function begin(entry) {
    const emitter = (KINDS[entry.kind] ?? smoke)(entry);
    const layer = layers[PARTICLES[entry.kind][0]];
    layer.push({ ...emitter, kind: entry.kind, t: now, particles: emitter.emit() });
    if (layer.length > 401) layer.shift();
  }
  for (; now <= last; now++) {
    for (const { start = last, until = start, ...entry } of emitters) if (now >= start && now <= until) begin(entry);
    for (const feature of scene.effects ? features : []) {
      const puff = puffOfFire(feature);
      if (puff) begin(puff);
    }
    for (const [number, layer] of layers.entries())
      layers[number] = layer.filter((emitter) => {
        const { t, span, period, lingers, particles } = emitter;
        if (particles.length === 0 && !(lingers && now <= t + span)) return false;
        emitter.particles = particles.filter((particle) => particle.step(particle));
        if (now > t && now <= t + span && (now - t) % period === 0) emitter.particles.push(...emitter.emit());
        return true;
      });
  }
  return layers.flat().flatMap(({ kind, particles }) =>
    particles.map(({ at: [x, y, z], color, frame }) => ({
      kind,
      x: x / 65536,
      y: y / 65536,
      z: z / 65536,
      color,
      frame,
    })),
  );
}
