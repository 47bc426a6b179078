/** Draws the cases of an exported suite, and scenes by the game's order of a frame. `is` says which rule is broken. */

import { effectsRenderer, linePixels } from './literal-effects.js';
import { runEmitters } from './literal-emitters.js';
import { drawMinimap, sightOf } from './literal-sight.js';
import { div, runningFrame, unitRenderer } from './literal-unit.js';

/** An indexed picture. Index 1 is transparent unless it has a ground. */
export function drawLiterally(game, each, is = (_fault: string) => false) {
  const renderer = unitRenderer(game, is, each.without);
  const { blend, loaded, rotate, newUnit, boundsOf, drawUnit, drawSprite, drawProjectile } = renderer;

  /** `at(x, y)` gives the means to draw with that pixel as the origin. */
  function newScreen(left, top, width, height, color) {
    const pixels = new Uint8Array(width * height).fill(color);
    function at(originX, originY) {
      const writer =
        (mix, isPolygon = false) =>
        (dx, dy, color) => {
          const x = originX + dx - left;
          const y = originY + dy - top;
          if (x < 0 || y < 0 || x >= width || y >= height) return;
          if (isPolygon && (x === width - 1 || y === height - 1) && !is('view-edge')) return;
          pixels[y * width + x] = mix(color, pixels[y * width + x]);
        };
      const replace = (color) => color;
      const change = writer((table, color) => table(color));
      return { set: writer(replace), blend: writer(blend), polygon: writer(replace, true), change };
    }
    return { width, height, pixels, hotspot: { x: -left, y: -top }, at };
  }

  function drawSubject({ kind, subject, look, slots, pad }) {
    const angles = [look.pitch, look.heading, look.bank].map(Number);
    const unit = newUnit(kind, subject, look, slots, angles);
    const { left, top, right, bottom } = boundsOf(unit);
    // What lies outside the unit's own image gets more room than it needs.
    const room = look.shadow || look.product || kind === 'weapon' ? 40 : 0;
    const screen = newScreen(
      left - room,
      top - room,
      right - left + 2 * room,
      bottom - top + 2 * room,
      look.background ?? 1,
    );
    if (kind === 'weapon') drawProjectile(screen.at(0, 0), subject, look, angles);
    else drawUnit(screen.at(0, 0), unit, (look.altitude ?? 0) >> (look.altitude && is('shadow-altitude') ? 0 : 1), pad);
    return screen;
  }

  function groundAt({ h, width, height }, x, z) {
    const [i, j] = [x >> 4, z >> 4];
    if (i < 0 || j < 0 || i >= width - 1 || j >= height - 1) return -1;
    const mix = (a, b, t) => a + (b < a && is('ground-height/floored') ? Math.floor : Math.trunc)(((b - a) * t) / 16);
    if (h(i, j) !== h(i + 1, j + 1) && is('ground-height/down-first'))
      return mix(mix(h(i, j), h(i, j + 1), z & 15), mix(h(i + 1, j), h(i + 1, j + 1), z & 15), x & 15);
    return mix(mix(h(i, j), h(i + 1, j), x & 15), mix(h(i, j + 1), h(i + 1, j + 1), x & 15), z & 15);
  }

  const cellsOf = (i, j, across, down) =>
    Array.from({ length: across * down }, (_, n) => [i + (n % across), j + div(n, across)]);

  function cruisingHeight(map, keys, x, z) {
    const [near, far] = [is('cruising-range/near') ? 7 : 8, is('cruising-range/far') ? 15 : 16];
    const range = is('cruising-range/whole-map')
      ? cellsOf(0, 0, map.width, map.height)
      : cellsOf(8 * (x >> 7) - near, 8 * (z >> 7) - near, near + far + 1, near + far + 1);
    const around = is('cruising-height/beneath') ? [[x >> 4, z >> 4]] : range;
    const heights = around.map(([i, j]) => (i < 0 || j < 0 || i >= map.width || j >= map.height ? 0 : map.h(i, j)));
    const y = keys.cruisealt + Math.max(is('cruising-height/dry') ? 0 : map.sea, ...heights);
    return is('cruising-ceiling') ? y : Math.min(y, 511);
  }

  function footingOf(map, { footprintx: fx, footprintz: fz, yardmap, waterline }, i, j) {
    if ((i < 1 || j < 1 || i + fx >= map.width || j + fz >= map.height) && !is('edge-footing')) return 0;
    const letters = yardmap.replace(/[^oOcfyGwCY.]/g, '');
    const land = cellsOf(i, j, fx, fz).filter((_, n) => {
      if (n >= letters.length && is('yard-map/unrepeated')) return false;
      const letter = letters[n] ?? letters.at(-1);
      return 'oOcfyG'.includes(is('yard-letters') ? letter.toLowerCase() : letter) || is('yard-map/ignored');
    });
    if (land.length > 0) return Math.min(...land.flatMap((each) => cellsOf(...each, 2, 2)).map((at) => map.h(...at)));
    return waterline > 0 && is('water-yard') ? map.sea : (map.sea - (waterline ?? 0)) & 255;
  }

  /** Its height, pitch and bank. */
  function restOnPlate(map, name, x, z, heading) {
    const [root] = game.model(name);
    const corners = root.faces[root.selection].corners.map((index) => loaded(root.vertices[index]));
    const first = is('plate-corners') ? corners.findIndex(([x, , z]) => x > 0 && z > 0) : 0;
    const plate = corners.map((_, n) => corners.at((first + n) % 4));
    const g = plate
      .map((corner) => rotate(corner, [0, heading, 0]))
      .map(([dx, , dz]) => groundAt(map, x + (dx >> 16), z + (-dz >> 16)))
      .map((height) => (game.unit(name).canhover && !is('hover-plate') ? Math.max(height, map.sea) : height));
    const [front, back] = [div(g[0] + g[1], 2), div(g[2] + g[3], 2)];
    const angle = (rise, run) => Math.round(Math.atan2(rise, Math.abs(run) >> 16) * 10430.37835047);
    return [
      div(front + back, 2),
      angle(back - front, plate[0][2] - plate[3][2]),
      angle(g[0] - g[1], plate[0][0] - plate[1][0]),
    ];
  }

  function stand(map, entry) {
    const keys = game.unit(entry.name);
    const { footprintx: fx, footprintz: fz } = keys;
    const heading = Number(entry.heading);
    let [x, z] = [entry.x, entry.z].map((value) => (value % 1 && is('unit-position') ? Math.round : Math.floor)(value));
    let [y, pitch, bank] = [groundAt(map, x, z), 0, 0];
    const afloat = () => map.sea - (is('floating/waterline') ? 0 : keys.waterline);
    if (entry.flying) y = entry.y ?? cruisingHeight(map, keys, x, z);
    else if (keys.bmcode === 0) {
      const [i, j] = [(x - 8 * fx + 8) >> 4, (z - 8 * fz + 8) >> 4];
      if (!is('structure-footing')) [x, z] = [16 * i + 8 * fx, 16 * j + 8 * fz];
      y = footingOf(map, keys, i, j);
    } else if (keys.upright) y = keys.canhover && !is('floating/sunk') ? Math.max(y, afloat()) : y;
    else if (keys.floater) y = is('floating/beached') ? Math.max(y, afloat()) : afloat();
    else if (!is('ground-plate')) {
      const isResettled = !entry.isMission || (keys.canhover ? !is('mission-tilt/hover') : is('mission-tilt/turned'));
      const born = entry.isMission && is('mission-tilt/unborn') ? 0 : (keys.buildangle ?? 0);
      [y, pitch, bank] = restOnPlate(map, entry.name, x, z, isResettled ? heading : born);
    }
    y = entry.y ?? y;
    const remainder = [entry.x % 1, y & 1, -(entry.z % 1)].map((part) => part * 65536);
    return { team: 0, ...entry, keys, x, z, y, remainder, angles: [pitch, heading, bank] };
  }

  function placeFeatures(map, wanted) {
    const standing = new Set();
    const holders = new Map();
    let models = 0;
    for (const { name, cell, x, z, heading, ...times } of wanted) {
      const keys = game.feature(name);
      const { footprintx: fx, footprintz: fz } = keys;
      const [i, j] = cell ?? [(x - 8 * fx + 8) >> 4, (z - 8 * fz + 8) >> 4];
      if ((i < 0 || j < 0 || i + fx > map.width || j + fz > map.height) && !is('feature-edge')) continue;
      const cells = cellsOf(i, j, fx, fz);
      const fits = cells.every(([column, row]) => {
        if (column < map.width && row < map.height && map.code(column, row) === 0xfffc)
          return is('feature-overlap/void');
        const holder = holders.get(row * 1024 + column);
        if (!standing.has(holder) || is('feature-overlap/kept')) return true;
        if (holder.keys.indestructible) return false;
        if (holder.keys.object) models--;
        return standing.delete(holder);
      });
      const counts = keys.object || is('feature-limit/sprites');
      if (!fits || (counts && models >= 2048 && !is('feature-limit/none'))) continue;
      const wreck = !cell && { name, x, z, y: groundAt(map, x, z), angles: [0, Number(heading), 0] };
      const feature = { name, keys, i, j, wreck, times };
      standing.add(feature);
      for (const [column, row] of cells) holders.set(row * 1024 + column, feature);
      if (counts) models++;
    }
    return [...standing].sort((a, b) => a.j - b.j || (is('feature-order') ? b.i - a.i : a.i - b.i));
  }

  const markColor = game.computed.mark;

  function drawBox(pen, { name, angles }) {
    const pieces = game.model(name).slice(0, is('selection-box/children') ? undefined : 1);
    const points = pieces.flatMap(({ vertices, offset }) =>
      vertices.map((vertex) => loaded(vertex.map((value, axis) => value + offset[axis]))),
    );
    const green = markColor([85, 255, 85]);
    const [[minX, minY, minZ], [maxX, , maxZ]] = [Math.min, Math.max].map((pick) =>
      [0, 1, 2].map((axis) => pick(0, ...points.map((point) => point[axis]))),
    );
    const corners = [
      [minX, minZ],
      [maxX, minZ],
      [maxX, maxZ],
      [minX, maxZ],
    ]
      .map(([x, z]) => rotate([x, is('selection-box/raised') ? 0 : minY, z], angles))
      .map(([x, y, z]) => [x >> 16, (-z >> 16) - (y >> 17)]);
    for (const [i, corner] of corners.entries())
      for (const pixel of linePixels(corner, corners[(i + 1) % 4])) pen.set(...pixel, green);
  }

  function drawBar(pen, { health, keys: { maxdamage } }) {
    const third = is('health-bar/thirds') ? maxdamage / 3 + 1 : div(maxdamage, 3);
    const black = markColor([0, 0, 0]);
    const color = markColor(health > 2 * third ? [85, 255, 85] : health > third ? [255, 255, 85] : [255, 85, 85]);
    const length = div(health * 32, maxdamage) + (is('health-bar/short') ? 0 : 1);
    for (const [x, y] of cellsOf(-17, 8, 35, 5)) pen.set(x, y, black);
    for (const [x, y] of cellsOf(-16, 9, length, 3)) pen.set(x, y, color);
  }

  /** The TNT's, the schema's, the mission's corpses and the scene's own. */
  function wantedFeatures(map, schema, corpses, scene) {
    const own = [];
    for (let j = 0; map.names.length > 0 && j < map.height; j++)
      for (let i = 0; i < map.width; i++)
        if (map.code(i, j) < 0xfffb) own.push({ name: map.names[map.code(i, j)], cell: [i, j] });
    if (own.length > 1 && is('placing-order/columns')) own.sort((a, b) => a.cell[0] - b.cell[0]);
    const listed = Object.values(schema.features).map(({ featurename, xpos, zpos }) => {
      const { object, footprintx, footprintz } = game.feature(featurename);
      const isMiddle = object && !is('mission-models');
      return {
        name: featurename,
        cell: isMiddle ? [xpos - div(footprintx, 2), zpos - div(footprintz, 2)] : [xpos, zpos],
      };
    });
    const maps = listed.length > 0 && is('placing-order/schema') ? [listed, own] : [own, listed];
    return [...maps.flat(), ...corpses, ...scene.features];
  }

  function drawFeatureSprite(pen, keys, tick) {
    for (const [entry, isShadow, blended] of [
      [keys.seqnameshad, true, keys.shadtrans || is('sprite-blending/always')],
      [keys.seqname, false, keys.animtrans],
    ]) {
      if (!entry) continue;
      const runs = keys.animating ? !(isShadow && is('sprite-animation/shadow')) : is('sprite-animation/always');
      const frame = runningFrame(game.gaf(`anims/${keys.filename}`)[entry], runs ? tick : 0);
      const covered = new Set();
      const isFlattened = blended && frame.parts.length > 0 && is('sub-frame-blending/flattened');
      for (const part of frame.parts.length === 0 ? [frame] : isFlattened ? frame.parts.toReversed() : frame.parts) {
        const origin = part !== frame && is('sub-frames') ? { originX: frame.originX, originY: frame.originY } : {};
        const write = blended || (part.blended && !is('sub-frame-blending/solid')) ? pen.blend : pen.set;
        drawSprite({ ...part, ...origin }, (x, y, color) => {
          if (isFlattened && covered.size === covered.add(`${x},${y}`).size) return;
          if (!(isShadow && color === 1 && is('sprite-blending/red'))) write(x, y, color);
        });
      }
    }
  }

  /** A sprite that burns, dies or is reclaimed. Gives the keys of what stands there now, or nothing while it plays. */
  function drawEnding(pen, keys, { burning, dying, reclaimed }, tick) {
    const [start, entry, next] =
      [
        [burning, 'seqnameburn', 'featureburnt'],
        [is('dying-features/dying') ? undefined : dying, 'seqnamedie', 'featuredead'],
        [is('dying-features/reclaimed') ? undefined : reclaimed, 'seqnamereclamate', 'featurereclamate'],
      ].find(([since]) => since <= tick) ?? [];
    if (start === undefined) return keys;
    const [shadow, body] = [`${entry}shad`, entry].map((key) => {
      const art = game.gaf(`anims/${keys.filename}`)[keys[key]];
      return (
        art && runningFrame({ ...art, loops: is('burnt-features') }, is('burning/clock') ? tick % 30 : tick - start)
      );
    });
    if (!body) return keys[next] && game.feature(keys[next]);
    for (const frame of shadow ? [shadow, body] : [body])
      drawSprite(frame, keys.animtrans && is('burning/blended') ? pen.blend : pen.set);
  }

  function drawScene({ subject, look, pad }) {
    const scene = game.scene(subject);
    const { ground, tick, rect } = scene;
    const [left, top, width, height] = rect ?? [0, 0, 0, 0];
    const plain = { width: 64, height: 64, sea: ground?.sea, h: () => ground.height, code: () => 0xffff, names: [] };
    const map = ground ? plain : game.tnt(scene.map);
    const schema = ground || is('mission') ? { units: {}, features: {} } : game.ota(scene.map)['schema 0'];
    const screen = newScreen(left, top, width, height, ground?.color);
    const isDisplaced = !ground && is('terrain');
    for (let y = top, at = 0; !ground && y < top + height; y++)
      for (let x = left; x < left + width; x++)
        screen.pixels[at++] = map.pixel(x, y + (isDisplaced ? map.h(x >> 4, y >> 4) >> 1 : 0));

    const rowOf = ({ z }) => (top % 16 !== 0 && is('camera-rows') ? z >> 4 : div(top, 16) + div(z - top, 16));
    const [firstRow, endRow] = [div(top, 16) - 16, div(top, 16) + div(height, 16) + 16];
    /** Each limit is the name of its fault, and whether it is passed. */
    const isWithin = (limits) => Object.entries(limits).every(([fault, isPast]) => !isPast || is(fault));
    const showsFeature = ({ i, j }) =>
      (j < endRow || is('view-window/bottom')) &&
      isWithin({
        'view-window/left': i < div(left, 16) - 10,
        'view-window/right': i >= div(left, 16) + div(width, 16) + 2,
        'view-window/top': j < firstRow,
        'last-cells/features': i >= map.width - 1 || j >= map.height - 1,
      });
    function showsUnit(unit) {
      const { name, x, y, z, flying, keys } = unit;
      const heights = game.model(name).flatMap(({ vertices }) => vertices.map((vertex) => vertex[1] >> 16));
      const head = y + (is('unit-window/height') ? 0 : Math.max(0, ...heights));
      const foot = flying && !is('unit-window/flying') ? Math.min(y, map.h(x >> 4, z >> 4)) : y;
      return isWithin({
        'unit-window/left': x + 8 * keys.footprintx < left,
        'unit-window/right': x - 8 * keys.footprintx >= left + width,
        'unit-window/top': z + 8 * keys.footprintz - (foot >> 1) < top,
        'unit-window/bottom': z - 8 * keys.footprintz - (head >> 1) >= top + height,
        'unit-window/rows': rowOf(unit) < firstRow || rowOf(unit) >= endRow,
        'last-cells/units': !flying && rowOf(unit) > map.height - 2,
      });
    }

    const mission = Object.values(schema.units).map(({ unitname, xpos, zpos, angle }) => ({
      isMission: true,
      name: unitname,
      x: xpos,
      z: zpos,
      heading: div(angle * 65536, 360),
    }));
    const isCorpse = ({ name }) => game.unit(name).isfeature && !is('mission-corpses');
    const corpses = mission.filter(isCorpse).map((unit) => ({ ...unit, name: game.unit(unit.name).corpse }));
    const standing = [...mission.filter((unit) => !isCorpse(unit)), ...scene.units]
      .map((entry) => stand(map, entry))
      .sort((a, b) => (is('unit-ids') ? a.z - b.z : a.team - b.team))
      .map((unit, id) => ({ ...unit, id }));
    const sight = sightOf(game, is, scene, map, standing);
    const stage = { scene, map, screen, sight, units: renderer, without: each.without };
    if (look.minimap) return drawMinimap(game, is, { ...stage, standing, newScreen });

    const features = placeFeatures(map, wantedFeatures(map, schema, corpses, scene))
      .filter(showsFeature)
      .filter((feature) => !scene.fog || sight.seesFeature(feature));
    const units = standing.filter(showsUnit).filter((unit) => !scene.fog || sight.seesUnit(unit));
    const effects = effectsRenderer(game, is, stage);
    const particles = [...(scene.particles ?? []), ...runEmitters(game, scene, map.sea, (x, z) => groundAt(map, x, z))];
    const drawLayer = (layer) => effects.drawLayer(layer, particles);

    const penOf = ({ x, y, z }) => screen.at(x, z - (y >> 1));
    function drawModel(kind, placed) {
      const { id, team, built, product, remainder } = placed;
      const seaAbove = map.sea - placed.y;
      const submerged = seaAbove > 0 && is('sea-depth') ? 0 : seaAbove;
      const state = { id, team, built, product, remainder, tick, seaAbove, submerged, shadow: true, inScene: true };
      const unit = newUnit(kind, placed.name, { ...look, ...state }, placed.pose?.slots, placed.angles);
      if (placed.selected && !is('selection-box/late')) drawBox(penOf(placed), placed);
      const drop = (placed.y >> 1) - (groundAt(map, placed.x, placed.z) >> 1);
      drawUnit(penOf(placed), unit, drop !== 0 && is('shadow-order') ? 0 : drop, pad);
      if (placed.selected && is('selection-box/late')) drawBox(penOf(placed), placed);
      if (placed.health && is('health-bar/early')) drawBar(penOf(placed), placed);
    }
    function drawFeature({ name, keys, i, j, wreck, times }) {
      if (wreck && !is('wreck-position')) return drawModel('feature', wreck);
      const isCentred = !is(keys.object ? 'feature-position' : 'sprite-position');
      const [x, z] = [16 * i + (isCentred ? 8 * keys.footprintx : 0), 16 * j + 8 * keys.footprintz];
      if (keys.object) return drawModel('feature', { name, x, z, y: groundAt(map, x, z), angles: [0, 0, 0] });
      const lift = is('sprite-height')
        ? map.h(i, j) >> 1
        : cellsOf(i, j, 2, 2).reduce((total, corner) => total + map.h(...corner), 0) >> 3;
      const pen = screen.at(x, z - lift);
      const now = Object.keys(times).length > 0 ? drawEnding(pen, keys, times, tick) : keys;
      if (now) drawFeatureSprite(pen, now, tick);
    }

    const isTall = ({ keys: { height = 0 } }) => (height > 255 && is('tall-features') ? height : height & 255) >= 10;
    const flies = ({ flying }) => flying && !is('flying-order/grounded');
    const isInRow = (unit, row) => (units.length > 1 && is('unit-rows') ? row === 0 : rowOf(unit) === row);
    const shotsAt = ['early', 'late'].find(
      (when) => scene.projectiles && units.length > 0 && is(`projectile-order/${when}`),
    );
    drawLayer(2);
    features.filter((each) => !isTall(each)).forEach(drawFeature);
    drawLayer(4);
    if (shotsAt === 'early') effects.drawProjectiles();
    for (let row = 0; row < map.height; row++) {
      for (const unit of units) if (!flies(unit) && isInRow(unit, row)) drawModel('unit', unit);
      features.filter((each) => each.j === row && isTall(each)).forEach(drawFeature);
    }
    drawLayer(5);
    drawLayer(6);
    if (!shotsAt) effects.drawProjectiles();
    effects.drawExplosions();
    drawLayer(7);
    const flying = units.filter(flies).sort((a, b) => (is('flying-order/unsorted') ? 0 : rowOf(a) - rowOf(b)));
    for (const unit of flying) drawModel('unit', unit);
    for (const unit of units) if (unit.health && !is('health-bar/early')) drawBar(penOf(unit), unit);
    if (shotsAt === 'late') effects.drawProjectiles();
    drawLayer(9);
    if (scene.fog) effects.drawFog();
    return screen;
  }

  const { width, height, pixels, hotspot } = each.kind === 'scene' ? drawScene(each) : drawSubject(each);
  const palette = new Uint8Array(game.PAL);
  for (let at = 3; at < palette.length; at += 4) palette[at] = 255;
  if (each.kind !== 'scene' && each.look.background === undefined) palette[7] = 0;
  return { format: 'indexed' as const, width, height, pixels, palette, hotspot, warnings: [] };
}
