/** Draws the cases of an exported suite, and scenes by the game's order of a frame. `is` says which rule is broken. */

import { div, runningFrame, unitRenderer } from './literal-unit.js';

export function literalRenderer(game, is = (_fault: string) => false) {
  const { blend, loaded, rotate, newUnit, boundsOf, drawUnit, drawSprite, drawProjectile } = unitRenderer(game, is);

  /** `at(x, y)` gives the means to draw with that pixel as the origin. */
  function newScreen(left, top, width, height, paint) {
    const pixels = Uint8Array.from({ length: width * height }, (_, i) =>
      paint(left + (i % width), top + div(i, width)),
    );
    function at(originX, originY) {
      const writer =
        (mix, inset = 0) =>
        (dx, dy, color) => {
          const [x, y] = [originX + dx - left, originY + dy - top];
          if (x >= 0 && y >= 0 && x < width - inset && y < height - inset)
            pixels[y * width + x] = mix(color, pixels[y * width + x]);
        };
      const replace = (color) => color;
      return { set: writer(replace), blend: writer(blend), polygon: writer(replace, is('view-edge') ? 0 : 1) };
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
      () => look.background ?? 1,
    );
    if (kind === 'weapon') drawProjectile(screen.at(0, 0), subject, look, angles);
    else drawUnit(screen.at(0, 0), unit, (look.altitude ?? 0) >> (is('shadow-altitude') ? 0 : 1), pad);
    return screen;
  }

  function groundAt({ h }, x, z) {
    const [i, j] = [x >> 4, z >> 4];
    const mix = (a, b, t) => a + (is('ground-height') ? Math.floor : Math.trunc)(((b - a) * t) / 16);
    return mix(mix(h(i, j), h(i + 1, j), x & 15), mix(h(i, j + 1), h(i + 1, j + 1), x & 15), z & 15);
  }

  const cellsOf = (i, j, across, down) =>
    Array.from({ length: across * down }, (_, n) => [i + (n % across), j + div(n, across)]);

  function stand(map, entry) {
    const keys = game.unit(entry.name);
    const { footprintx: fx, footprintz: fz } = keys;
    const heading = Number(entry.heading);
    let [x, z] = [entry.x, entry.z].map(is('unit-position') ? Math.round : Math.floor);
    let [y, pitch, bank] = [groundAt(map, x, z), 0, 0];
    const afloat = is('floating') ? y : map.sea - keys.waterline;
    if (entry.flying) {
      const around = is('cruising-height') ? [[x >> 4, z >> 4]] : cellsOf(0, 0, map.width, map.height);
      y = keys.cruisealt + Math.max(map.sea, ...around.map(([i, j]) => map.h(i, j)));
    } else if (keys.bmcode === 0) {
      const [i, j] = [(x - 8 * fx + 8) >> 4, (z - 8 * fz + 8) >> 4];
      if (!is('structure-footing')) [x, z] = [16 * i + 8 * fx, 16 * j + 8 * fz];
      y = Math.min(...cellsOf(i, j, fx + 1, fz + 1).map((corner) => map.h(...corner)));
    } else if (keys.upright) y = keys.canhover ? Math.max(y, afloat) : y;
    else if (keys.floater) y = afloat;
    else if (!is('ground-plate')) {
      const [root] = game.model(entry.name);
      const plate = root.faces[root.selection].corners.map((index) => loaded(root.vertices[index]));
      const g = plate
        .map((corner) => rotate(corner, [0, entry.isMission && !is('mission-tilt') ? 0 : heading, 0]))
        .map(([dx, , dz]) => groundAt(map, x + (dx >> 16), z + (-dz >> 16)));
      const [front, back] = [div(g[0] + g[1], 2), div(g[2] + g[3], 2)];
      const angle = (rise, run) => Math.round(Math.atan2(rise, Math.abs(run) >> 16) * 10430.37835047);
      y = div(front + back, 2);
      [pitch, bank] = [angle(back - front, plate[0][2] - plate[3][2]), angle(g[0] - g[1], plate[0][0] - plate[1][0])];
    }
    return { team: 0, ...entry, keys, x, z, y: entry.y ?? y, angles: [pitch, heading, bank] };
  }

  function placeFeatures(map, wanted) {
    let standing = [];
    for (const { name, cell, x, z, heading } of wanted) {
      const keys = game.feature(name);
      const [i, j] = cell ?? [(x - 8 * keys.footprintx + 8) >> 4, (z - 8 * keys.footprintz + 8) >> 4];
      const wreck = !cell && { name, x, z, y: groundAt(map, x, z), angles: [0, Number(heading), 0] };
      const cells = cellsOf(i, j, keys.footprintx, keys.footprintz);
      const fits = cells.every((each) => {
        const holder = is('feature-overlap')
          ? undefined
          : standing.find((other) => other.cells.some((own) => `${own}` === `${each}`));
        if (map.code(...each) === 0xfffc || holder?.keys.indestructible) return false;
        standing = standing.filter((other) => other !== holder);
        return true;
      });
      if (fits) standing.push({ name, keys, i, j, cells, wreck });
    }
    return standing.sort((a, b) => a.j - b.j || (is('feature-order') ? b.i - a.i : a.i - b.i));
  }

  function markColor(rgb) {
    const distances = Array.from({ length: 256 }, (_, index) =>
      rgb.reduce((total, value, i) => total + Math.abs(game.PAL[index * 4 + i] - value), 0),
    );
    return distances.indexOf(Math.min(...distances));
  }

  function drawBox(pen, { name, angles }) {
    const points = [[0, 0, 0], ...game.model(name)[0].vertices.map(loaded)];
    const [[minX, minY, minZ], [maxX, , maxZ]] = [Math.min, Math.max].map((pick) =>
      [0, 1, 2].map((axis) => pick(...points.map((point) => point[axis]))),
    );
    const corners = [
      [minX, minZ],
      [maxX, minZ],
      [maxX, maxZ],
      [minX, maxZ],
    ]
      .map(([x, z]) => rotate([x, minY, z], angles))
      .map(([x, y, z]) => [x >> 16, (-z >> 16) - (y >> 17)]);
    corners.forEach((corner, i) => {
      const [from, to] = [corner, corners[(i + 1) % 4]].sort((a, b) => a[0] - b[0]);
      const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
      const n = Math.max(dx, Math.abs(dy));
      const part = (k, length) => Math.sign(length) * div(2 * k * Math.abs(length) + n, 2 * n);
      for (let k = 0; k <= n; k++) pen.set(from[0] + part(k, dx), from[1] + part(k, dy), markColor([85, 255, 85]));
    });
  }

  function drawBar(pen, { health, keys: { maxdamage } }) {
    const third = div(maxdamage, 3);
    const color = markColor(health > 2 * third ? [85, 255, 85] : health > third ? [255, 255, 85] : [255, 85, 85]);
    const length = div(health * 32, maxdamage) + (is('health-bar') ? 0 : 1);
    for (const [x, y] of cellsOf(-17, 8, 35, 5)) pen.set(x, y, markColor([0, 0, 0]));
    for (const [x, y] of cellsOf(-16, 9, length, 3)) pen.set(x, y, color);
  }

  function drawScene({ subject, look }) {
    const scene = game.scene(subject);
    const { ground, tick, rect } = scene;
    const [left, top, width, height] = rect;
    const plain = {
      width: 16,
      height: 16,
      sea: ground?.sea,
      h: () => ground.height,
      code: () => 0xffff,
      names: [],
      pixel: () => ground.color,
    };
    const map = ground ? plain : game.tnt(scene.map);
    const schema = ground || is('mission') ? { units: {}, features: {} } : game.ota(scene.map)['schema 0'];
    const screen = newScreen(left, top, width, height, (x, y) =>
      map.pixel(x, y + (is('terrain') ? map.h(x >> 4, y >> 4) >> 1 : 0)),
    );

    const mission = Object.values(schema.units).map(({ unitname, xpos, zpos, angle }) => ({
      isMission: true,
      name: unitname,
      x: xpos,
      z: zpos,
      heading: div(angle * 65536, 360),
    }));
    const isCorpse = ({ name }) => game.unit(name).isfeature && !is('mission-corpses');
    const features = placeFeatures(map, [
      ...cellsOf(0, 0, map.width, map.height)
        .map((cell) => ({ name: map.names[map.code(...cell)], cell }))
        .filter(({ name }) => name),
      ...Object.values(schema.features).map(({ featurename, xpos, zpos }) => ({
        name: featurename,
        cell: [xpos, zpos],
      })),
      ...mission.filter(isCorpse).map((unit) => ({ ...unit, name: game.unit(unit.name).corpse })),
      ...scene.features,
    ]).filter(({ i }) => is('view-window') || i < div(left, 16) + div(width, 16) + 2);
    const units = [...mission.filter((unit) => !isCorpse(unit)), ...scene.units]
      .map((entry) => stand(map, entry))
      .filter(({ x, keys }) => x - 8 * keys.footprintx < left + width)
      .sort((a, b) => (is('unit-ids') ? a.z - b.z : a.team - b.team));

    const penOf = ({ x, y, z }) => screen.at(x, z - (y >> 1));
    function drawModel(kind, placed) {
      const unit = newUnit(
        kind,
        placed.name,
        { ...look, tick, team: placed.team, shadow: true, submerged: map.sea - placed.y },
        placed.pose?.slots,
        placed.angles,
      );
      if (placed.selected && !is('selection-box')) drawBox(penOf(placed), placed);
      const drop = is('shadow-order') ? 0 : (placed.y >> 1) - (groundAt(map, placed.x, placed.z) >> 1);
      drawUnit(penOf(placed), { ...unit, inScene: true }, drop);
      if (placed.selected && is('selection-box')) drawBox(penOf(placed), placed);
    }
    function drawFeature({ name, keys, i, j, wreck }) {
      if (wreck && !is('wreck-position')) return drawModel('feature', wreck);
      const isCentred = !is(keys.object ? 'feature-position' : 'sprite-position');
      const [x, z] = [16 * i + (isCentred ? 8 * keys.footprintx : 0), 16 * j + 8 * keys.footprintz];
      if (keys.object) return drawModel('feature', { name, x, z, y: groundAt(map, x, z), angles: [0, 0, 0] });
      const lift = is('sprite-height')
        ? map.h(i, j) >> 1
        : cellsOf(i, j, 2, 2).reduce((total, corner) => total + map.h(...corner), 0) >> 3;
      for (const [entry, blended] of [
        [keys.seqnameshad, keys.shadtrans || is('sprite-blending')],
        [keys.seqname, keys.animtrans],
      ]) {
        const frame =
          entry &&
          runningFrame(game.gaf(`anims/${keys.filename}`)[entry], keys.animating || is('sprite-animation') ? tick : 0);
        for (const part of frame?.parts.length ? frame.parts : frame ? [frame] : []) {
          const origin = part !== frame && is('sub-frames') ? { originX: frame.originX, originY: frame.originY } : {};
          drawSprite(screen.at(0, 0), { ...part, ...origin }, x, z - lift, blended);
        }
      }
    }

    const isTall = ({ keys: { height = 0 } }) => (is('tall-features') ? height : height & 255) >= 10;
    const rowOf = ({ z }) => (is('unit-rows') ? 0 : is('camera-rows') ? z >> 4 : div(top, 16) + div(z - top, 16));
    const flies = ({ flying }) => flying && !is('flying-order');
    features.filter((each) => !isTall(each)).forEach(drawFeature);
    for (let row = 0; row < 16; row++) {
      for (const unit of units) if (!flies(unit) && rowOf(unit) === row) drawModel('unit', unit);
      features.filter((each) => isTall(each) && each.j === row).forEach(drawFeature);
    }
    for (const unit of units.filter(flies)) drawModel('unit', unit);
    for (const unit of units) if (unit.health) drawBar(penOf(unit), unit);
    return screen;
  }

  /** An indexed picture. Index 1 is transparent unless it has a ground. */
  return (each) => {
    const { width, height, pixels, hotspot } = each.kind === 'scene' ? drawScene(each) : drawSubject(each);
    const isOpaque = each.kind === 'scene' || each.look.background !== undefined;
    const palette = Uint8Array.from(game.PAL, (value, at) => (at % 4 < 3 ? value : at === 7 && !isOpaque ? 0 : 255));
    return { format: 'indexed' as const, width, height, pixels, palette, hotspot, warnings: [] };
  };
}
