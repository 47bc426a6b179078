/** Projectiles, explosions, debris, particles and fog by the game's rules, written for plainness. `is` breaks a rule. */

import { div, runningFrame } from './literal-unit.js';

export const raw = (pixels) => Math.round(pixels * 65536);
export const lengthOf = (vector) => Math.trunc(Math.sqrt(vector.reduce((sum, value) => sum + value * value, 0)));
const range = (from, to) => Array.from({ length: to - from + 1 }, (_, n) => from + n);

export function chance(seed) {
  let s = seed;
  return (n) => {
    s = (Math.imul(s, 214013) + 2531011) | 0;
    return div(((s >> 16) & 32767) * n, 32768);
  };
}

/** Both ends, and the pixels between. */
export function linePixels(a, b) {
  const [from, to] = [a, b].sort((p, q) => p[0] - q[0]);
  const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
  const n = Math.max(dx, Math.abs(dy));
  const part = (k, length) => (n === 0 ? 0 : Math.sign(length) * div(2 * k * Math.abs(length) + n, 2 * n));
  return range(0, n).map((k) => [from[0] + part(k, dx), from[1] + part(k, dy)]);
}

/** Each frame of the three sets, as its side and the random number of each pixel. */
const FLASH_NOISE = (() => {
  const R = chance(1);
  return [
    [12, 64, 4],
    [15, 128, 7],
    [15, 200, 11],
  ].map(([count, first, less]) =>
    range(0, count - 1).map((k) => {
      const side = first - less * k;
      return { side, noise: Uint8Array.from({ length: side * side }, () => R(10)) };
    }),
  );
})();

/** The layer of each kind of particle, and its sprite unless it is a dot. */
export const PARTICLES = {
  wake: [2],
  steam: [4, 'smoke 1'],
  burning: [5, 'smoke 1'],
  spray: [6],
  thrust: [7, 'flamestream'],
  bubbles: [7],
  'grey-puff': [9, 'smoke 1'],
  'black-puff': [9, 'smoke 2'],
  muzzle: [9, 'smoke 1'],
  blast: [9, 'smoke 1'],
  flicker: [9, 'flamestream'],
};

export const penOf = ({ x, y, z }) => [Math.floor(x), Math.floor(z) - (Math.floor(y) >> 1)];

export function interfaceColor(game, is, color) {
  const rgb = [...game.GUIPAL.subarray(color * 4, color * 4 + 3)];
  const index = game.computed.mark(rgb);
  if (index !== color && is('interface-colors/index')) return color;
  return index !== game.computed.near(rgb) && is('interface-colors/squared') ? game.computed.near(rgb) : index;
}

/** `stage` has the scene, its map, the screen, what is in `sight`, and the `unitRenderer`. */
export function effectsRenderer(game, is, { scene, map, screen, sight, units, without }) {
  const [left, top, width, height] = scene.rect;
  const [right, bottom] = [left + width - 1, top + height - 1];
  const isInView = ([x, y]) => x >= left && x <= right && y >= top && y <= bottom;
  const world = screen.at(0, 0);
  const fx = game.gaf('anims/fx');
  const blit = (frame, pen, how) => frame && units.drawSprite(frame, screen.at(...pen)[how]);
  const anglesOf = ({ pitch = 0, heading = 0, bank = 0 }) => [pitch, heading, bank].map(Number);
  const remainderOf = ({ x, y, z }) => [x - Math.floor(x), y - 2 * Math.floor(y / 2), Math.floor(z) - z].map(raw);

  /** The ends after they are cut to the view, or nothing. */
  function cut(a, b) {
    const delta = [b[0] - a[0], b[1] - a[1]];
    const ends = [[...a], [...b]];
    const edges = [
      [0, left, 1],
      [1, top, 1],
      [0, right, -1],
      [1, bottom, -1],
    ];
    for (const [n, end] of ends.entries())
      for (const [axis, edge, inward] of edges) {
        if ((end[axis] - edge) * inward >= 0) continue;
        if (is('line-cutting')) return [a, b];
        if (delta[axis] * inward * (n === 0 ? 1 : -1) <= 0) return undefined;
        end[1 - axis] += div((edge - end[axis]) * delta[1 - axis], delta[axis]);
        end[axis] = edge;
      }
    return ends;
  }

  function drawLine(a, b, color) {
    const ends = cut(a, b);
    for (const pixel of ends ? linePixels(...ends) : []) world.set(...pixel, interfaceColor(game, is, color));
  }

  function drawLaser(shot, { color = 0, color2 = 0 }) {
    const [x, y, z] = shot.tail;
    let [a, b] = [penOf(shot), penOf({ x, y: y > 0 && is('laser/flat') ? 0 : y, z })];
    if (is('laser/short')) b = linePixels(a, b).at(a[0] <= b[0] ? -2 : 1);
    if (color2 !== 0 && Math.abs(a[0] - b[0]) > Math.abs(a[1] - b[1]) - (is('laser-glow/diagonal') ? 1 : 0)) {
      if (a[0] > b[0]) [a, b] = [b, a];
      const up = is('laser-glow/below') ? -1 : 1;
      drawLine([a[0], a[1] - up], [b[0], b[1] - up], color2);
    } else if (color2 !== 0) {
      if (a[1] > b[1] && !is('laser-glow/unswapped')) [a, b] = [b, a];
      drawLine([a[0] - 1, a[1]], [b[0] + (is('laser-glow/parallel') ? -1 : 1), b[1]], color2);
    }
    drawLine(a, b, color);
  }

  function drawLens([x, y]) {
    const before = screen.pixels.slice();
    const source = is('lens/in-place') ? screen.pixels : before;
    const whole = is('lens/floored') ? Math.floor : Math.trunc;
    for (const j of range(-5, 5))
      for (const i of range(-5, 5)) {
        const d = Math.sqrt(i * i + j * j);
        const k = (11 - d) / 8;
        const from = [x + whole(i / k), y + whole(j / k)];
        if (d < 5 && isInView(from)) world.set(x + i, y + j, source[(from[1] - top) * width + from[0] - left]);
      }
  }

  let boltChance = chance(scene.seed ?? 1);
  let bolts = 0;
  function drawLightning(shot, { color = 0 }) {
    if (bolts++ > 0 && is('lightning/restarted')) boltChance = chance(scene.seed ?? 1);
    const tail = shot.tail.map(raw);
    const d = [shot.x, shot.y, shot.z].map((value, axis) => raw(value) - tail[axis]);
    const N = div(lengthOf(d), 5);
    const pen = ([x, y, z]) => [x >> 16, (z >> 16) - (y >> 17)];
    for (const _ of range(1, is('lightning/one-strand') ? 1 : 2)) {
      let last = pen(tail);
      for (const k of range(1, N >> 16)) {
        const next = pen(tail.map((value, axis) => value + k * div(d[axis] * 65536, N) + raw(boltChance(11) - 5)));
        drawLine(last, next, color);
        last = next;
      }
    }
  }

  function drawShadow(shot) {
    const { rendertype = 0, color = 0 } = game.weapon(shot.weapon);
    const isHidden = rendertype === 4 && color === 255 && !is('unknown-shells/shadow');
    const casts = [1, 3, 4, 6].includes(rendertype) || (rendertype === 5 && is('flame/shadow'));
    if (!casts || isHidden) return;
    const [i, j] = [shot.x >> 4, shot.z >> 4];
    const corners = [map.h(i, j), map.h(i + 1, j), map.h(i, j + 1), map.h(i + 1, j + 1)];
    let g = div(Math.max(...corners) + Math.min(...corners), 2);
    if (new Set(corners).size > 1 && is('shadow-ground/mean'))
      g = div(corners[0] + corners[1] + corners[2] + corners[3], 4);
    if (g > 0 && is('shadow-ground/zero')) g = 0;
    if (!is('shell/shadowless')) blit(fx.shadow.frames[0], penOf({ ...shot, y: g }), 'blend');
  }

  function drawShell(shot, { color = 0 }) {
    const names = ['cannonshell', 'plasmasm', 'plasmamd', 'ultrashell', 'plasmasm'];
    const name = color > 0 && color < 5 && is('shell-sprites') ? names[0] : names[color];
    const entry = fx[name ?? (color < 255 && is('unknown-shells/drawn') && names[0])];
    if (!entry) return;
    const { age = 0 } = shot;
    const frame = age > 0 && is('shell-frames') ? runningFrame(entry, age) : entry.frames[age % entry.frames.length];
    blit(frame, penOf(shot), is('shell/blended') ? 'blend' : 'set');
  }

  function drawFlame(shot, { weapontimer = 0 }) {
    const { frames } = fx.flamestream;
    const [n, life] = [frames.length, Math.trunc(weapontimer * 30)];
    const frame = n - div(shot.left * n, life);
    const shown = frame >= n && is('flame/clamped') ? n - 1 : frame;
    blit(frames[shown], penOf(shot), is('flame/copied') ? 'set' : 'blend');
  }

  function drawModel(shot) {
    const remainder = remainderOf(shot);
    const look = {
      tick: scene.tick,
      age: shot.age ?? 0,
      remainder: remainder.some(Boolean) && is('shot-position') ? [0, 0, 0] : remainder,
      isSpent: shot.left === 0 && !is('missile-motor'),
    };
    units.drawProjectile(screen.at(...penOf(shot)), shot.weapon, look, anglesOf(shot));
  }

  function isShown(shot) {
    if (!scene.fog || is('hidden-projectiles/shown')) return true;
    return sight.sees(shot.y > 0 && is('hidden-projectiles/ground') ? { ...shot, y: 0 } : shot);
  }

  function drawProjectiles() {
    const shots = (scene.projectiles ?? []).filter(isShown);
    if (shots.length > 1 && is('projectile-order/newest')) shots.reverse();
    const areShadowsFirst = shots.length > 1 && is('projectile-order/shadows');
    if (areShadowsFirst) shots.forEach(drawShadow);
    for (const shot of shots) {
      const keys = game.weapon(shot.weapon);
      const { rendertype = 0 } = keys;
      if (rendertype === 2 && !isInView(penOf(shot)) && !is('stray-lens')) return;
      if (!areShadowsFirst) drawShadow(shot);
      const lens = () => drawLens(penOf(shot));
      const bodies = [drawLaser, drawModel, lens, drawModel, drawShell, drawFlame, drawModel, drawLightning];
      bodies[rendertype > 7 && is('unknown-projectiles') ? rendertype & 7 : rendertype]?.(shot, keys);
    }
  }

  function lit(row, color) {
    if (without !== 'palettes/PALETTE.LHT') return game.LHT[row * 256 + color];
    return game.computed.shade(row, color, 1 + row * (1 / (is('computed-lights') ? 32 : 30)));
  }

  function drawFlash({ flash, age = 1, weapon, ...at }) {
    const set = weapon && !is('weapon-explosion/flash') ? 0 : flash;
    if (set === undefined) return;
    const frames = FLASH_NOISE[set > 0 && is('flash-frames/set') ? 0 : set];
    const k = age > 1 && is('flash-frames/fast') ? age : div(age, 2);
    const frame = frames[k] ?? (is('flash-frames/kept') && frames.at(-1));
    if (!frame) return;
    const h = div(frame.side, 2);
    const squeeze = is('flash/round') ? 1 : 1.33;
    const pen = screen.at(...penOf(at));
    for (const [n, noise] of frame.noise.entries()) {
      const [x, y] = [n % frame.side, div(n, frame.side)];
      const v = Math.trunc(((noise + Math.sqrt((h - x) ** 2 + (h - y) ** 2 * squeeze)) / h) * 32);
      if (v <= 32) pen.change(x - h, y - h, (color) => lit(Math.min(31, 32 - v), color));
    }
  }

  function drawArt({ art, gaf = 'fx', age = 1, weapon, ...at }) {
    const keys = weapon && !is('weapon-explosion/art') ? game.weapon(weapon) : {};
    const entry = game.gaf(`anims/${keys.explosiongaf ?? gaf}`)[keys.explosionart ?? art];
    if (!entry) return;
    const tick = age > 1 && is('explosion-frames/late') ? age - 1 : age;
    const frame = runningFrame({ ...entry, loops: age > 1 && is('explosion-frames/looped') }, tick);
    blit(frame, penOf(at), is('explosion') ? 'blend' : 'set');
  }

  function shardOf({ points, face }) {
    const corners = face.corners.map((index) => points[index]);
    const inward = units.normalOf(corners).map((value) => Math.trunc(65535 * value));
    const moved = corners.map((corner) => corner.map((value, axis) => value + inward[axis]));
    const eight = [...corners, ...moved.reverse()];
    const mean = [0, 1, 2].map((axis) =>
      div(
        eight.reduce((sum, point) => sum + point[axis], 0),
        8,
      ),
    );
    const faces = ['0123', '2165', '0347', '1076', '3254', '4567'].slice(0, is('shards/flat') ? 1 : 6);
    return {
      points: is('shards/uncentred') ? eight : eight.map((point) => point.map((value, axis) => value - mean[axis])),
      faces: faces.map((digits) => ({ ...face, corners: [...digits].map(Number) })),
    };
  }

  function drawDebris(debris) {
    const all = game.model(debris.unit);
    const piece = all.find(({ name }) => name === debris.piece);
    const shapeOf = (each) => ({ points: each.vertices.map(units.loaded), faces: units.facesOf(each) });
    const children = all.filter(({ parent }) => parent === piece && is('debris/children'));
    const shapes =
      debris.face === undefined
        ? [piece, ...children].map(shapeOf)
        : [shardOf({ ...shapeOf(piece), face: piece.faces[debris.face] })];
    const angles = anglesOf(debris).some(Boolean) && is('debris/unturned') ? [0, 0, 0] : anglesOf(debris);
    const turned = shapes.map((shape) => ({ ...shape, points: shape.points.map((at) => units.rotate(at, angles)) }));
    const team = debris.team && is('debris/team') ? 0 : debris.team;
    units.drawDirectly(screen.at(...penOf(debris)), turned, { remainder: remainderOf(debris) }, team, scene.tick);
  }

  function drawExplosions() {
    const shows = (fault) => (each) =>
      (isInView(penOf(each)) || is(`explosion-window/${fault}`)) &&
      !(scene.fog && !sight.sees(each) && is('fogged-explosions'));
    const explosions = (scene.explosions ?? []).filter(shows('explosions')).sort((a, b) => b.age - a.age);
    const debris = (scene.debris ?? []).filter(shows('debris'));
    const [pieces, shards] = [true, false].map((isPiece) =>
      debris.filter(({ face }) => (face === undefined) === isPiece),
    );
    const isCrowded = explosions.length + debris.length > 1;
    if (isCrowded && is('explosion-order/newest')) explosions.reverse();
    const isLate = isCrowded && is('explosion-order/debris');
    const isEarly = isCrowded && is('explosion-order/shards');
    const isInTurn = isCrowded && is('explosion-order/flashes');
    [...(isLate ? [] : pieces), ...(isEarly ? shards : [])].forEach(drawDebris);
    if (!isInTurn) explosions.forEach(drawFlash);
    if (!isEarly) shards.forEach(drawDebris);
    for (const each of explosions) {
      if (isInTurn) drawFlash(each);
      drawArt(each);
    }
    if (isLate) pieces.forEach(drawDebris);
  }

  function drawLayer(layer, particles) {
    for (const particle of particles) {
      const { kind, color, frame = 0 } = particle;
      const [own, sprite] = PARTICLES[kind];
      if (layer !== (is(`particle-layers/${own}`) ? (own === 9 ? 2 : 9) : own)) continue;
      const isSeen = () => (kind === 'steam' && !is('hidden-particles/steam')) || sight.sees(particle);
      if (scene.fog && !isSeen() && !is('hidden-particles/shown')) continue;
      const [x, y] = penOf(particle);
      if (sprite) blit(fx[sprite].frames[frame], [x, y], is('particle-sprites') ? 'set' : 'blend');
      else for (const n of range(0, 3)) world.set(x + (n & 1) - (is('dots') ? 1 : 0), y + (n >> 1), color);
    }
  }

  function drawFog() {
    const dim = (x, y) => {
      if (!scene.fog.dithered || is('dithered-fog/ignored')) world.change(x, y, (color) => greyOf(game, is, color));
      else if (((x + y - (is('dithered-fog/view') ? left + top : 0)) & 1) === 0) world.set(x, y, 0);
    };
    for (const J of range((top - 16) >> 5, (bottom - 16) >> 5))
      for (const I of range((left - 16) >> 5, (right - 16) >> 5)) {
        const sumOf = (isClear) =>
          [0, 1, 2, 3].reduce((sum, n) => sum + (sight.near(isClear, I + (n & 1), J + (n >> 1)) ? 0 : 1 << n), 0);
        const [black, grey] = [sight.isExplored, sight.isLit].map(sumOf);
        const [x, y] = [32 * I + 16, 32 * J + 16];
        const wholeTile = (write) => range(0, 1023).map((n) => write(x + (n & 31), y + (n >> 5)));
        const v = () => (is('fog-edges/variant') ? 1 : 1 + ((I + J + 2) & 3));
        function edge(entry, sum, write) {
          const across = (sum & 9) | ((sum & 2) << 1) | ((sum & 4) >> 1);
          const frame = game.gaf('anims/fog')[`${entry}${v()}`].frames[(is('fog-edges/corners') ? across : sum) - 1];
          if (entry === 'Gray' && frame.packed && !is('packed-fog')) return;
          units.drawSprite(frame, (dx, dy, color) => {
            if ((dx >> 5 === 0 && dy >> 5 === 0) || !is('fog-overhang')) write(x + dx, y + dy, color);
          });
        }
        if (black === 15 && !is('black-fog')) {
          wholeTile((...pixel) => world.set(...pixel, interfaceColor(game, is, 0)));
          continue;
        }
        const hasEdge = black > 0 && black < 15;
        if (hasEdge && is('black-edges')) edge('Black', black, world.set);
        if (grey === 15) wholeTile(dim);
        else if (grey > 0) edge('Gray', grey, dim);
        if (hasEdge && !is('black-edges')) edge('Black', black, world.set);
      }
  }

  return { drawProjectiles, drawExplosions, drawLayer, drawFog };
}

export function greyOf(game, is, color) {
  const [r, g, b] = game.PAL.subarray(color * 4);
  const m = is('grey-fog') ? div(3 * r + 6 * g + b, 10) : div(r + g + b, 3);
  return game.computed.near([m, m, m]);
}
