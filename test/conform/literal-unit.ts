/**
 * One unit by the game's rules, written for plainness. `is('rule')` or `is('rule/variant')` breaks one of them.
 * An image is a Map of pixels, counted from the unit's origin, to colours and keys.
 */

export const div = (a, b) => Math.trunc(a / b);
export const cell = (x, y) => (y + 1024) * 2048 + x + 1024;
export const placeOf = (at) => [(at % 2048) - 1024, Math.floor(at / 2048) - 1024];
const f32 = Math.fround;
const sum = (values) => values.reduce((a, b) => a + b, 0);

export function runningFrame({ frames, loops }, tick) {
  let left = loops ? tick % sum(frames.map(({ ticks }) => ticks)) : tick;
  return frames.find(({ ticks }) => {
    left -= ticks;
    return left < 0;
  });
}

export function unitRenderer(game, is) {
  const blend = (a, b) => game.ALP[a * 256 + b];

  function whole(fixed) {
    if (is('rounding/nearest')) return Math.round(fixed / 65536);
    return is('rounding/truncated') ? div(fixed, 65536) : fixed >> 16;
  }
  const half = (y) => (is('projection') ? div(y, 2) : y >> 1);

  function rotate(point, [aboutX, aboutY, aboutZ]) {
    const result = [...point];
    const planes = [
      [0, 1, is('pitch-and-bank') ? -aboutZ : aboutZ],
      [1, 2, aboutX],
      [0, 2, is('heading') ? -aboutY : aboutY],
    ];
    const toEven = (value) => (Math.abs(value % 1) === 0.5 ? 2 * Math.round(value / 2) : Math.round(value));
    const round = is('rotation-rounding/floats') ? Number : is('rotation-rounding/truncated') ? Math.trunc : toEven;
    for (const [i, j, angle] of is('rotation-order') ? planes.reverse() : planes) {
      const radians = ((angle << 16) >> 16) * 9.587379924285e-5;
      const [p, q] = [result[i], result[j]];
      result[i] = round(p * Math.cos(radians) - q * Math.sin(radians));
      result[j] = round(p * Math.sin(radians) + q * Math.cos(radians));
    }
    return result;
  }

  const loaded = ([x, y, z]) => (is('half-turn/none') ? [x, y, z] : [is('half-turn/mirror') ? x : -x, y, -z]);
  const plus = (a, b) => a.map((value, i) => value + b[i]);

  function facesOf(piece) {
    const faces = [...piece.faces];
    let { selection } = piece;
    if (is('selection-face/drawn') || (is('child-selection') && piece.parent)) selection = -1;
    if (is('selection-face/zero') && selection === 0) selection = -1;
    if (selection >= 0 && is('selection-swap')) faces.unshift(...faces.splice(selection, 1));
    else if (selection >= 0) [faces[0], faces[selection]] = [faces[selection], faces[0]];
    const first = is('first-face') && selection < 0 ? [] : faces.splice(0, 1);
    const meanY = ({ corners }) => div(sum(corners.map((i) => piece.vertices[i][1])), corners.length);
    if (!is('face-order')) faces.sort((a, b) => meanY(a) - meanY(b));
    return selection < 0 ? [...first, ...faces] : faces;
  }

  /** The pieces in drawing order, each with its posed vertices. */
  function pose(name, slots, angles) {
    const pieces = game.model(name);
    const atRest = (piece) => ({ move: [0, 0, 0], turn: [0, 0, 0], cached: true, shaded: true, piece });
    const states = (slots ?? []).map((slot) => ({
      ...atRest(),
      ...slot,
      piece: pieces.find((each) => each.name === slot.piece),
    }));
    const stateOf = (piece) => states.find((state) => state.piece === piece) ?? atRest(piece);
    const ordered = states.length === pieces.length && !is('slot-order') ? states : pieces.map(stateOf);

    function place(point, piece) {
      let top = piece;
      while (top.parent) top = top.parent;
      if (top !== pieces[0] && !is('root-siblings')) return point;
      for (let at = piece; at; at = at.parent) {
        const { move, turn } = stateOf(at);
        const offset = plus(is('piece-tree') ? at.offset : loaded(at.offset), is('piece-moves') ? loaded(move) : move);
        const own = is('piece-turns') ? turn.map((angle) => -angle) : turn;
        if (at.parent) point = plus(rotate(point, own), offset);
        else if (is('root-offset')) point = rotate(plus(point, offset), plus(own, angles));
        else if (is('root-turn')) point = plus(rotate(rotate(point, own), angles), offset);
        else point = plus(rotate(point, plus(own, angles)), offset);
      }
      return point;
    }

    const posed = ordered.map((state) => {
      const { piece, visible = piece.vertices.length >= 3 } = state;
      const shows = visible || is(piece.vertices.length < 3 ? 'small-pieces' : 'hidden-pieces');
      const points = piece.vertices.map((vertex) => place(loaded(vertex), piece));
      const cached = state.cached || is('live-pieces');
      const faces = facesOf(piece);
      // The faces that count for normals, shadow and outline.
      const counted = is('selection-effects')
        ? piece.faces
        : is('unfilled-faces')
          ? faces.filter((face) => face.flags & 1 || face.texture)
          : faces;
      return {
        ...state,
        name: piece.name,
        visible: shows,
        cached,
        points,
        faces,
        counted,
        origin: place([0, 0, 0], piece),
      };
    });
    return is('piece-order') ? posed : posed.reverse();
  }

  /** A corner is [x, y, key, u, v, row]. Each row is its y, and the two sides' values in 16.16. */
  function rowsOf(corners) {
    const ys = corners.map(([, y]) => y);
    const [top, bottom] = [ys.indexOf(Math.min(...ys)), ys.indexOf(Math.max(...ys))];
    function side(direction) {
      const entries = [];
      for (let i = top; i !== bottom; i = (i + direction + corners.length) % corners.length) {
        const [p, q] = [corners[i], corners[(i + direction + corners.length) % corners.length]];
        for (let y = p[1]; y < q[1]; y++) {
          const entry = p.map((value, n) => value * 65536 + along((q[n] - value) * 65536, y - p[1], q[1] - p[1]));
          const bias = is('edge-rounding/down') ? 0 : is('edge-rounding/nearest') ? 32767 : 65535;
          entry[0] = (entry[0] + bias) >> 16;
          entries[is('folded-faces') ? y - ys[top] : entries.length] = entry;
        }
      }
      return entries;
    }
    const [lefts, rights] = [side(-1), side(1)];
    return Array.from({ length: ys[bottom] - ys[top] }, (_, n) => {
      const sides = [lefts[n], rights[n]];
      if (is('front-faces/both')) sides.sort((a, b) => a[0] - b[0]);
      return [ys[top] + n, ...(is('front-faces/back') ? sides.reverse() : sides)];
    }).filter(([, left, right]) => right[0] > left[0]);
  }
  const along = (change, steps, length) =>
    is('truncated-steps') ? div(change * steps, length) : steps * div(change, length);

  function scan(corners, plot, textured = false) {
    const area = sum(corners.map(([x, y], i) => x * corners.at(i - 1)[1] - y * corners.at(i - 1)[0]));
    if (is('crossed-faces') && area >= 0) return;
    const splits = is('whole-polygons') || (is('quad-mapping') && textured);
    const polygons = splits ? corners.slice(2).map((corner, i) => [corners[0], corners[i + 1], corner]) : [corners];
    for (const [y, left, right] of polygons.flatMap(rowsOf)) {
      for (let x = left[0]; x < right[0] + (is('edge-inclusion') ? 1 : 0); x++) {
        const value = (n) => (left[n] + along(right[n] - left[n], x - left[0], right[0] - left[0])) >> 16;
        plot(x, y, value(2), value(3), value(4), value(5));
      }
    }
  }

  function put(image, x, y, color, key) {
    if (color === 1 && is('transparent-index') && !image.direct) return;
    const byte = is('key-wrap') ? Math.max(0, Math.min(255, key)) : key & 255;
    const stored = image.pixels.get(cell(x, y))?.key ?? 0;
    if (image.keyed && !is('height-key') && (is('key-ties') ? stored >= byte : stored > byte)) return;
    image.pixels.set(cell(x, y), { color, key: byte });
  }

  function shadeRows({ points, counted, shaded }) {
    if (!shaded && !is('dont-shade')) return points.map(() => 15);
    const normals = points.map(() => []);
    for (const { corners, firstThree } of counted) {
      if (corners.length < 3 && is('short-faces')) continue;
      const [a, b] = [0, 2].map((n) => points[firstThree[n]].map((value, i) => f32(value - points[firstThree[1]][i])));
      const cross = [0, 1, 2].map((i) => f32(a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3]));
      const length = Math.sqrt(sum(cross.map((value) => value * value)));
      const isRepeated = new Set(firstThree).size < 3 && !is('degenerate-normals');
      for (const corner of corners)
        normals[corner].push(isRepeated ? [0, 1, 0] : cross.map((value) => f32(value / length)));
    }
    return normals.map((all) => {
      const mean = [0, 1, 2].map((i) => f32(all.reduce((total, normal) => f32(total + normal[i]), 0) / all.length));
      const [x, y, z] = mean.map((value) => (is('vertex-normals') ? value / Math.hypot(...mean) : value));
      const row = Math.trunc(5 * (x * f32(is('shading') ? 0.8 : -0.8) + y + z * 0.25)) | 0;
      return is('shade-rows') ? row : row & 31;
    });
  }

  /** A colour, a texture's frame, or nothing. */
  function fillOf({ texture, flags, color, corners }, team, tick) {
    const logo = game.gaf('textures/logos')[texture];
    const entry = game.gaf('textures/suite')[texture] ?? logo;
    if (texture && !entry) return is('missing-texture') ? undefined : 0xd1;
    if (flags & 1 && !(is('color-fill') && texture)) return color & 255;
    if (!texture) return is('no-fill') && color ? color & 255 : undefined;
    if (corners.length !== 4) return is('textured-quads') ? entry.frames[0].pixels[0] : undefined;
    if ((logo || is('team-colors')) && entry.frames.length === 10) return entry.frames[team];
    return runningFrame(entry, is('animated-textures') ? 0 : tick);
  }

  function drawPieces(image, pieces, { project, team = 0, tick = 0, shade = false }) {
    for (const piece of pieces) {
      const rows = shade ? shadeRows(piece) : [];
      for (const face of piece.faces) {
        const fill = fillOf(face, team, tick);
        if (fill === undefined) continue;
        const textured = typeof fill === 'object';
        const [w, h] = textured
          ? [fill.width, fill.height].map((size) => size - (is('texture-mapping') ? 0 : 1))
          : [0, 0];
        const corners = face.corners.map((index, i) => [
          ...project(piece.points[index]),
          [0, w, w, 0][i % 4],
          [0, 0, h, h][i % 4],
          rows[index] ?? 0,
        ]);
        const isKeyless = !image.keyed && !image.direct;
        const stride = fill.width === 128 && isKeyless && !is('keyless-wide-textures') ? 64 : fill.width;
        const isShaded = shade && !(textured && isKeyless && !is('keyless-shading'));
        const plot = (x, y, key, u, v, row) => {
          const color = textured ? fill.pixels[v * stride + u] : fill;
          if (textured && color === fill.key && is('opaque-texels')) return;
          put(image, x, y, isShaded ? game.SHD[(row & 31) * 256 + color] : color, key);
        };
        scan(corners, plot, textured);
      }
    }
    return image;
  }

  const newImage = (keyed, direct = false) => ({ keyed, direct, pixels: new Map() });
  const floored = ([x, y, z]) => [whole(x), whole(y), is('rounding/unnegated') ? -whole(z) : whole(-z)];
  const projector = (base) => (point) => {
    const [x, y, z] = floored(point);
    return [x, z - half(y), y + base];
  };
  const painted = (image) => [...image.pixels].filter(([, { color }]) => color !== 1);

  function cachedImage(unit, pieces, keyed) {
    const { base, team, look } = unit;
    const structure = unit.structure || is('mobile-units');
    const shade = structure && look.shading;
    if (!(structure && look.antialias))
      return drawPieces(newImage(keyed), pieces, { project: projector(base), team, shade });
    const project = (point) => {
      const [x, y, z] = floored(point);
      return [2 * x, 2 * z - (is('anti-aliasing') ? y & ~1 : y), y + base];
    };
    const doubled = drawPieces(newImage(true), pieces, { project, team, shade });
    const image = newImage(keyed);
    for (const at of doubled.pixels.keys()) {
      const [x, y] = placeOf(at).map((value) => value >> 1);
      const samples = [0, 1, 2, 3].map((i) => doubled.pixels.get(cell(2 * x + (i % 2), 2 * y + (i >> 1))));
      const empty = is('red-fringe') ? doubled.pixels.get(at).color : 1;
      const [a, b, c, d] = samples.map((sample) => sample?.color ?? empty);
      const color = is('blend-order') ? blend(blend(a, c), blend(b, d)) : blend(blend(a, b), blend(c, d));
      image.pixels.set(cell(x, y), { color, key: samples[0]?.key ?? 0 });
    }
    return image;
  }

  function construct(image, pieces, base, built, tick) {
    const ramp = (n) => (n & 16 && !is('construction-pulse') ? 0xaf - (n & 15) : 0xa0 + (n & 15));
    const [A, B] = [ramp(5 + div(tick * 33, 30)), ramp(9 + div(tick * 57, 30))];
    const p = Math.trunc(f32(1 - built / 100) * 255);
    const [, level, under, band, over] = [
      [236, div((p - 235) * 255, 20), 1, A, 1],
      [201, div((p - 200) * 255, 35), 1, A, 1],
      [116, 3 * (200 - p), A, B, 1],
      [31, 3 * (115 - p), undefined, B, A],
      [0, div(p * 255, 30), undefined, A, undefined],
    ].find(([least]) => p >= least);
    const thickness = is('construction-bands') ? 3 : 4;
    for (const [, pixel] of painted(image))
      pixel.color = (pixel.key < level - thickness ? under : pixel.key < level ? band : over) ?? pixel.color;
    for (const { counted, points } of pieces)
      for (const { corners } of counted)
        for (const [y, left, right] of rowsOf(corners.map((i) => projector(base)(points[i])))) {
          put(image, left[0], y, B, left[2] >> 16);
          put(image, right[0] - (is('construction-outline') ? 1 : 0), y, B, right[2] >> 16);
        }
  }

  function waterColor(color) {
    const rgb = (index) => [...game.PAL.subarray(index * 4, index * 4 + 3)];
    const order = Array.from({ length: 256 }, (_, index) => index);
    const sums = order.map((index) => sum(rgb(index)));
    for (let i = 0; i < 256; i++)
      for (let j = i + 1; j < 256; j++)
        if (sums[order[i]] > sums[order[j]]) [order[i], order[j]] = [order[j], order[i]];
    const wanted = rgb(color).map((value, i) => (value >> 1) + (i === 2 ? 50 : 0));
    const distance = (index) => sum(rgb(index).map((value, i) => (value - wanted[i]) ** 2));
    const near = order.filter((index) => is('nearest-color') || Math.abs(sums[index] - sum(wanted)) <= 40);
    return near.reduce((best, index) => (distance(index) < distance(best) ? index : best));
  }
  const waterColors = [];

  function shadowOf(unit, cached) {
    const { keys, structure, depth, isFeature } = unit;
    const outline = (level) => painted(cached).flatMap(([at, { key }]) => (cached.keyed && key <= level ? [] : at));
    if (keys.noshadow && !(is('no-shadow') && !unit.inScene)) return [];
    if (keys.digger) return outline(is('digger-shadow') ? -1 : 125);
    if (!structure && (keys.floater || keys.canhover)) return [];
    const isUnder = depth > 0 && !is('underwater-shadow');
    if (!structure && !is('silhouette-shadow')) return outline(isUnder ? depth + 50 : -1);
    if (isFeature && isUnder) return [];
    const mask = new Set();
    const quarter = (y) => y >> (is('slanted-shadow') ? 1 : 2);
    for (const { counted, points } of unit.pieces.filter((piece) => piece.visible && piece.cached))
      for (const { corners } of counted)
        scan(
          corners.map((i) => floored(points[i])).map(([x, y, z]) => [x + quarter(y), z - quarter(y)]),
          (x, y) => mask.add(cell(x, y)),
        );
    return [...mask].filter((at) => is('shadow-cutout') || (cached.pixels.get(at + 5)?.color ?? 1) === 1);
  }

  function newUnit(kind, name, look, slots, angles) {
    const keys =
      kind === 'unit' ? game.unit(name) : { bmcode: kind === 'feature' && !is('features') ? 0 : 1, zbuffer: 1 };
    const pieces = pose(name, slots, angles);
    const base = keys.digger && !is('digger') ? 125 : 50;
    const { team = 0, submerged: depth = 0 } = look;
    return {
      keys,
      pieces,
      base,
      team,
      look,
      depth,
      angles,
      structure: keys.bmcode === 0,
      isFeature: kind === 'feature',
    };
  }

  /** `screen` takes pixels counted from the unit's origin. `drop` is how much lower its shadow lies. */
  function drawUnit(screen, unit, drop, pad) {
    const { keys, base, team, look, depth } = unit;
    const { tick = 150 } = look;
    const built = look.product ? 100 : (look.built ?? 100);
    const visible = unit.pieces.filter((piece) => piece.visible);
    const live = built < 100 ? [] : visible.filter((piece) => !piece.cached);
    const keyed = keys.zbuffer === 1 || built < 100 || is('no-keys');
    const image = cachedImage(
      unit,
      visible.filter((piece) => !live.includes(piece)),
      keyed,
    );
    for (const at of look.shadow ? shadowOf(unit, image) : []) {
      const [x, y] = placeOf(at);
      screen.blend(x + (is('shadow') ? 4 : 5), y + drop, 0);
    }

    const direct = newImage(false, true);
    if (built < 100) construct(image, visible, base, built, tick);
    const isDirect = !keyed && !is('direct-pieces');
    const runs = !isDirect || keys.activatewhenbuilt;
    drawPieces(isDirect ? direct : image, live, { project: projector(base), team, tick: runs ? tick : 0 });
    if (look.product)
      addProduct(
        unit,
        image,
        direct,
        unit.pieces.find(({ name }) => name === pad),
      );

    for (const [at, pixel] of painted(image)) {
      let { color } = pixel;
      if (depth > 0 && pixel.key <= depth + base - (is('waterline') ? 1 : 0)) {
        waterColors[color] ??= waterColor(color);
        color = waterColors[color];
      }
      if (keys.digger && pixel.key <= base) continue;
      screen[look.cloaked && !is('cloak') ? 'blend' : 'set'](...placeOf(at), color);
    }
    for (const [at, { color }] of direct.pixels) screen.polygon(...placeOf(at), color);
  }

  function addProduct(factory, image, direct, pad) {
    const { look, angles, team } = factory;
    const turned = plus(angles, [0, is('cargo-heading') ? 0 : pad.turn[1], 0]);
    const product = newUnit('unit', look.product, look, undefined, turned);
    if (!image.keyed && !is('direct-cargo')) {
      drawPieces(direct, product.pieces, { project: (point) => projector(50)(plus(point, pad.origin)), team });
      return;
    }
    const own = cachedImage(product, product.pieces, true);
    if (look.built < 100) construct(own, product.pieces, 50, look.built, look.tick);
    const [dx, dy, lift] = projector(0)(pad.origin);
    const [outer, inner] = [factory, product].map(boundsOf);
    const grows =
      inner.left + dx < outer.left ||
      inner.top + dy < outer.top ||
      inner.right + dx > outer.right ||
      inner.bottom + dy > outer.bottom;
    for (const pixel of image.pixels.values()) if (grows && pixel.key === 1 && !is('cargo-growth')) pixel.key = 0;
    for (const [at, { color, key }] of painted(own)) {
      const [to, raised] = [at + dy * 2048 + dx, key + (is('cargo') ? 0 : lift)];
      if ((image.pixels.get(to)?.key ?? 0) <= raised) image.pixels.set(to, { color, key: raised & 255 });
    }
  }

  function boundsOf({ pieces }) {
    const points = [[0, 0], ...pieces.flatMap(({ visible, points }) => (visible ? points.map(projector(0)) : []))];
    const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
    const margin = is('image-bounds') ? 1 : 2;
    const [left, top] = [xs, ys].map((values) => Math.min(...values) - margin);
    const [right, bottom] = [xs, ys].map((values) => Math.max(...values) + margin);
    return { left, top, right, bottom };
  }

  function drawSprite(screen, { width, height, originX, originY, key, pixels }, x, y, blended) {
    for (let at = 0; at < width * height; at++)
      if (pixels[at] !== key)
        screen[blended ? 'blend' : 'set'](x - originX + (at % width), y - originY + div(at, width), pixels[at]);
  }

  function drawProjectile(screen, name, look, [pitch, heading, bank]) {
    const { rendertype, propeller } = game.weapon(name);
    const [root, child] = game.model(name);
    const extra = rendertype === 1 && !is('missile') ? 0x8000 : 0;
    const parts = [[root, bank]];
    if (child && (rendertype === 1 || is('projectile')))
      parts.push([child, propeller && !is('propeller') ? look.tick * 1024 : bank]);
    const pieces = parts.map(([piece, roll]) => {
      const angles =
        rendertype === 3 && !is('unturned-projectile') ? [0, 0, 0] : [pitch + extra, heading + extra, roll];
      return { faces: facesOf(piece), points: piece.vertices.map((vertex) => rotate(loaded(vertex), angles)) };
    });
    if (look.shadow)
      drawSprite(
        screen,
        game.gaf('anims/fx').shadow.frames[0],
        is('projectile-shadow') ? 5 : 0,
        look.altitude >> 1,
        true,
      );
    const image = drawPieces(newImage(false, true), pieces, { project: projector(0) });
    for (const [at, { color }] of image.pixels) screen.polygon(...placeOf(at), color);
  }

  return { blend, loaded, rotate, newUnit, boundsOf, drawUnit, drawSprite, drawProjectile };
}
