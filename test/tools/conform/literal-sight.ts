/** What the viewer of a scene sees, and its minimap, by the game's rules. `is` breaks a rule. */

import { greyOf, interfaceColor, linePixels, penOf } from './literal-effects.js';
import { div } from './literal-unit.js';

/** The greatest height in a model at rest, in pixels. */
export function topOf(game, name) {
  const lift = (piece) => (piece ? piece.offset[1] + lift(piece.parent) : 0);
  return Math.max(0, ...game.model(name).flatMap((piece) => piece.vertices.map(([, y]) => y + lift(piece)))) / 65536;
}

export function sightOf(game, is, { fog = {}, ground }, map, units) {
  const { viewer = 0, lit, explored, permanent } = fog;
  const rows = lit ?? explored;
  const [columns, lines] = ground && rows ? [rows[0].length, rows.length] : [div(map.width, 2), div(map.height, 2)];

  function stamped() {
    const squares = new Set();
    const { frames } = game.gaf('anims/vismasks').vismask;
    for (const { x, y, z, team, keys } of units) {
      if (team !== viewer && !is('circular-sight/shared')) continue;
      const wanted = div(keys.sightdistance ?? 0, 32) - (is('circular-sight/frame') ? 4 : 5);
      if (!frames[wanted] && is('circular-sight/unclamped')) continue;
      const { width, height, originX, originY, key, pixels } = frames[Math.max(0, Math.min(frames.length - 1, wanted))];
      const raised = is('circular-sight/sunk') ? y : Math.max(y, map.sea + 1);
      const [i, j] = [div(x, 32), is('circular-sight/pen') ? (z - (raised >> 1)) >> 5 : div(z, 32) - div(raised, 64)];
      for (let at = 0; at < width * height; at++)
        if (pixels[at] !== key) squares.add(`${i + (at % width) - originX},${j + div(at, width) - originY}`);
    }
    return squares;
  }

  let squares: Set<string>;
  const isExplored = (i, j) => !explored || explored[j]?.[i] === '#';
  function isLit(i, j) {
    if (permanent && !is('permanent-sight/grey')) return true;
    if (lit) return lit[j]?.[i] === '#';
    squares ??= stamped();
    return squares.has(`${i},${j}`);
  }
  const isOnGrid = (i, j) => i >= 0 && j >= 0 && i < columns && j < lines;

  /** A square off the grid counts as the nearest one on it. */
  function near(holds, i, j) {
    if (!isOnGrid(i, j) && is('fog-border')) return false;
    return holds(Math.max(0, Math.min(columns - 1, i)), Math.max(0, Math.min(lines - 1, j)));
  }

  function sees(point) {
    const [i, j] = penOf(point).map((value) => value >> 5);
    if (!isOnGrid(i, j)) return is('hidden-projectiles/off-grid');
    return permanent ? isExplored(i, j) || is('permanent-sight/all') : isLit(i, j);
  }

  function seesUnit({ name, x, y, z, team, cloaked, keys }) {
    if (team === viewer && !is('hidden-units/own')) return true;
    const top = topOf(game, name);
    if (cloaked && !is('cloaked-enemies')) return false;
    if (y < map.sea && (is('sunken-enemies/foot') || y + top < map.sea) && !is('sunken-enemies/shown')) return false;
    if (is('hidden-units/shown')) return true;
    const [dx, dz] = is('hidden-units/middle') ? [0, 0] : [8 * keys.footprintx, 8 * keys.footprintz];
    const head = y + (is('hidden-units/flat') ? 0 : top);
    return [x - dx, x + dx].some((side) => sees({ x: side, y: head, z: z - dz }) || sees({ x: side, y, z: z + dz }));
  }

  function seesFeature({ name, keys, i, j }) {
    const isWall = /^(dragonsteeth|fortification)(_core)?$/i.test(name) && !is('hidden-features/walls');
    const isShy = isWall || (keys.nodrawundergray && !is('hidden-features/shown'));
    if (!isShy && !is('hidden-features/all')) return true;
    const [x, y, z] = [16 * i, map.h(i, j), 16 * j];
    const far = { x: x + 16 * keys.footprintx, y, z: z + 16 * keys.footprintz };
    return sees({ x, y, z }) || (sees(far) && !is('hidden-features/corner'));
  }

  return { viewer, isExplored, isLit, near, sees, seesUnit, seesFeature };
}

export function drawMinimap(game, is, { scene, map, sight, standing, newScreen, units: { blend, drawSprite } }) {
  const [pw, ph] = [16 * map.width - 32, 16 * map.height - 128];
  const [w, h] = [pw, ph].map((side) => div(126 * side, Math.max(pw, ph)));
  const screen = newScreen(0, 0, w, h, 0);
  const world = screen.at(0, 0);
  const fallsOn = ([x, y]) => [div(x * w, pw), div(y * h, ph)];
  const gui = (color) => interfaceColor(game, is, color);

  function large(i, j) {
    if (map.minimap) return map.minimap(i, j);
    const middle = is('minimap-terrain') ? 0.5 : 0;
    return map.pixel(div(pw * (i + middle), 2 * w), div(ph * (j + middle), 2 * h));
  }
  for (let j = 0; j < h; j++)
    for (let i = 0; i < w; i++) {
      const [a, b, c, d] = [0, 1, 2, 3].map((n) => large(2 * i + (n & 1), 2 * j + (n >> 1)));
      let color = map.minimap && is('minimap') ? a : blend(blend(a, b), blend(c, d));
      if (scene.fog) {
        const [across, down] = is('minimap-fog') ? [pw / 32, ph / 32] : [div(map.width, 2), div(map.height, 2)];
        const square = [div(i * across, w), div(j * down, h)];
        color = !sight.isExplored(...square) ? gui(0) : sight.isLit(...square) ? color : greyOf(game, is, color);
      }
      world.set(i, j, color);
    }

  const logo = (name, team, at) => drawSprite(game.gaf('anims/fx')[name].frames[team], screen.at(...fallsOn(at)).set);
  for (const unit of standing)
    if (!scene.fog || sight.seesUnit(unit) || is('minimap-units/hidden'))
      logo('radlogo', unit.team, penOf(is('minimap-units/ground') ? { ...unit, y: 0 } : unit));

  for (const shot of scene.projectiles ?? []) {
    const { team = 0 } = shot;
    const { noradar, targetable, interceptor } = game.weapon(shot.weapon);
    const isOwn = team === sight.viewer && !is('minimap-projectiles/own');
    if (scene.fog && !isOwn && !sight.sees(shot)) continue;
    if ((targetable || interceptor) && !is('minimap-projectiles/logo')) logo('nuclogo', team, penOf(shot));
    else if (!noradar || is('minimap-projectiles/noradar')) world.set(...fallsOn(penOf(shot)), gui(14));
  }

  if (scene.rect) {
    const [x, y] = fallsOn(scene.rect);
    const [across, down] = fallsOn(scene.rect.slice(2).map((side) => (is('minimap-view') ? side : side & ~15)));
    const [right, bottom] = [x + across - 1, y + down - 1];
    const corners = [
      [x, y],
      [right, y],
      [right, bottom],
      [x, bottom],
    ];
    for (const [n, corner] of corners.entries())
      for (const pixel of linePixels(corner, corners[(n + 1) % 4])) world.set(...pixel, gui(14));
  }
  return screen;
}
