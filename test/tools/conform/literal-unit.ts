/**
 * One unit by the game's rules, written for plainness. `is('rule')` or `is('rule/variant')` breaks one of them.
 * It is asked only where the answer can matter, since a case is drawn again for each fault that it asks about.
 * An image is a Map of pixels, counted from the unit's origin, to colours and keys.
 */

export const div = (a, b) => Math.trunc(a / b);
const cell = (x, y) => (y + 1024) * 2048 + x + 1024;
const columnOf = (at) => (at & 2047) - 1024;
const rowOf = (at) => (at >> 11) - 1024;
const sum = (values) => values.reduce((a, b) => a + b, 0);

export function runningFrame({ frames, loops }, tick) {
  let left = loops ? tick % sum(frames.map(({ ticks }) => ticks)) : tick;
  return frames.find(({ ticks }) => {
    left -= ticks;
    return left < 0;
  });
}

/** The places of a corner's values, after its x and y. */
const [KEY, U, V, ROW] = [2, 3, 4, 5];

const isZero = (vector) => vector.every((value) => value === 0);

/** `without` is a file to take for missing. */
export function unitRenderer(game, is, without) {
  const computed = () => (is('nearest-color') ? game.anyBrightness : game.computed);

  function shadeOf(row, color) {
    if (without === 'palettes/PALETTE.SHD')
      return computed().shade(row, color, is('computed-shades') ? row * 0.06875 : undefined);
    return is('table-files/computed') ? game.computed.shade(row, color) : game.SHD[row * 256 + color];
  }

  function blend(a, b) {
    if (without === 'palettes/PALETTE.ALP')
      return (is('computed-blends/stable') ? game.stablySorted : computed()).blend(
        a,
        b,
        is('computed-blends/rounded') ? 1 : 0,
      );
    if (is('table-files/computed')) return game.computed.blend(a, b);
    const [right, swapped] = [game.ALP[a * 256 + b], game.ALP[b * 256 + a]];
    return right !== swapped && is('table-files/swapped') ? swapped : right;
  }

  function whole(fixed) {
    if (fixed % 65536 === 0) return fixed >> 16;
    if (is('rounding/nearest')) return Math.round(fixed / 65536);
    return is('rounding/truncated') ? div(fixed, 65536) : fixed >> 16;
  }
  const half = (y) => (y < 0 && is('projection') ? div(y, 2) : y >> 1);

  function round(value) {
    if (is('rotation-rounding/floats')) return value;
    if (is('rotation-rounding/truncated')) return Math.trunc(value);
    if (Math.abs(value % 1) !== 0.5 || is('rotation-ties')) return Math.round(value);
    return 2 * Math.round(value / 2);
  }

  function rotate(point, [aboutX, aboutY, aboutZ]) {
    const result = [...point];
    const planes = [
      [0, 1, aboutZ && is('pitch-and-bank/bank') ? -aboutZ : aboutZ],
      [1, 2, aboutX && is('pitch-and-bank/pitch') ? -aboutX : aboutX],
      [0, 2, aboutY && (is('heading/backward') ? -aboutY : is('heading/ignored') ? 0 : aboutY)],
    ].filter(([, , angle]) => angle & 0xffff);
    for (const [i, j, angle] of planes.length > 1 && is('rotation-order') ? planes.reverse() : planes) {
      const units = is('angle-constant/unsigned') ? angle & 0xffff : (angle << 16) >> 16;
      const radians = units * (is('angle-constant/pi') ? Math.PI / 32768 : 9.587379924285e-5);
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
    const hasArea = new Set(faces[selection]?.corners).size > 1;
    if ((hasArea && is('selection-face/drawn')) || (piece.parent && is('child-selection'))) selection = -1;
    if (hasArea && selection === 0 && is('selection-face/zero')) selection = -1;
    if (selection < 0 && faces.length > 0 && is('selection-face/none')) selection = 0;
    if (selection > 1 && is('selection-swap')) faces.unshift(...faces.splice(selection, 1));
    else if (selection >= 0) [faces[0], faces[selection]] = [faces[selection], faces[0]];
    const first = selection < 0 && is('first-face') ? [] : faces.splice(0, 1);
    const meanY = ({ corners }) => div(sum(corners.map((i) => piece.vertices[i][1])), corners.length);
    const isSorted = faces.every((face, i) => i === 0 || meanY(faces[i - 1]) <= meanY(face));
    if (!isSorted && !is('face-order')) faces.sort((a, b) => meanY(a) - meanY(b));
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
    const ordered =
      states.length > 1 && states.length === pieces.length && !is('slot-order') ? states : pieces.map(stateOf);

    function place(point, piece) {
      let top = piece;
      while (top.parent) top = top.parent;
      if (top !== pieces[0] && !is('root-siblings')) return point;
      for (let at = piece; at; at = at.parent) {
        const { move, turn } = stateOf(at);
        const offset = plus(
          !isZero(at.offset) && is('piece-tree') ? at.offset : loaded(at.offset),
          !isZero(move) && is('piece-moves') ? loaded(move) : move,
        );
        const own = !isZero(turn) && is('piece-turns') ? turn.map((angle) => -angle) : turn;
        if (at.parent) point = plus(rotate(point, own), offset);
        else if (!isZero(offset) && is('root-offset')) point = rotate(plus(point, offset), plus(own, angles));
        else if (!isZero(own) && is('root-turn')) point = plus(rotate(rotate(point, own), angles), offset);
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
      const counted = () =>
        is('selection-effects')
          ? piece.faces
          : is('unfilled-faces')
            ? faces.filter((face) => face.flags & 1 || face.texture)
            : faces;
      return {
        ...state,
        name: piece.name,
        parent: piece.parent && stateOf(piece.parent),
        visible: shows,
        cached,
        points,
        faces,
        counted,
        origin: place([0, 0, 0], piece),
      };
    });
    return posed.length > 1 && is('piece-order') ? posed : posed.reverse();
  }

  /** Each row is its y, and the two sides' values in 16.16. */
  function rowsOf(corners) {
    const ys = corners.map(([, y]) => y);
    const [top, bottom] = [ys.indexOf(Math.min(...ys)), ys.indexOf(Math.max(...ys))];
    function side(direction) {
      const entries = [];
      for (let i = top; i !== bottom; i = (i + direction + corners.length) % corners.length) {
        const [p, q] = [corners[i], corners[(i + direction + corners.length) % corners.length]];
        for (let y = p[1]; y < q[1]; y++) {
          const entry = p.map((value, n) => value * 65536 + along((q[n] - value) * 65536, y - p[1], q[1] - p[1]));
          const isWhole = entry[0] % 65536 === 0;
          const bias = isWhole || is('edge-rounding/down') ? 0 : is('edge-rounding/nearest') ? 32767 : 65535;
          entry[0] = (entry[0] + bias) >> 16;
          entries[y - ys[top] !== entries.length && is('folded-faces') ? y - ys[top] : entries.length] = entry;
        }
      }
      return entries;
    }
    const [lefts, rights] = [side(-1), side(1)];
    return Array.from({ length: ys[bottom] - ys[top] }, (_, n) => {
      const sides = [lefts[n], rights[n]];
      if (lefts[n][0] > rights[n][0] && is('front-faces/both')) sides.reverse();
      return [ys[top] + n, ...(is('front-faces/back') ? sides.reverse() : sides)];
    }).filter(([, left, right]) => right[0] > left[0]);
  }
  const along = (change, steps, length) =>
    change % length !== 0 && is('truncated-steps') ? div(change * steps, length) : steps * div(change, length);

  function scan(corners, plot, textured = false) {
    const area = sum(corners.map(([x, y], i) => x * corners.at(i - 1)[1] - y * corners.at(i - 1)[0]));
    if (area >= 0 && is('crossed-faces')) return;
    const splits = is('whole-polygons') || (textured && is('quad-mapping'));
    const polygons = splits ? corners.slice(2).map((corner, i) => [corners[0], corners[i + 1], corner]) : [corners];
    for (const [y, left, right] of polygons.flatMap(rowsOf)) {
      const width = right[0] - left[0];
      const value = (n, x) => (left[n] + along(right[n] - left[n], x - left[0], width)) >> 16;
      const end = right[0] + (is('edge-inclusion') ? 1 : 0);
      for (let x = left[0]; x < end; x++) plot(x, y, value);
    }
  }

  function put(image, x, y, color, key) {
    if (color === 1 && !image.direct && is('transparent-index')) return;
    const byte = key !== (key & 255) && is('key-wrap') ? Math.max(0, Math.min(255, key)) : key & 255;
    const stored = image.pixels.get(cell(x, y))?.key ?? 0;
    if (image.keyed && (stored === byte ? is('key-ties') : stored > byte && !is('height-key'))) return;
    image.pixels.set(cell(x, y), { color, key: byte });
  }

  function normalOf(corners, f32 = Math.fround) {
    const [a, b] = [0, 2].map((n) => corners[n].map((value, i) => f32(value - corners[1][i])));
    const cross = [0, 1, 2].map((i) => f32(a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3]));
    const length = Math.sqrt(sum(cross.map((value) => value * value)));
    return cross.map((value) => f32(value / length));
  }

  function shadeRows({ points, counted, shaded }) {
    if (!shaded && !is('dont-shade')) return points.map(() => 15);
    const f32 = is('normal-precision') ? Number : Math.fround;
    const lists = points.map(() => []);
    const normals = is('vertex-normals/welded')
      ? points.map((point) => lists[points.map(String).indexOf(`${point}`)])
      : lists;
    for (const { corners, firstThree } of counted()) {
      if (corners.length < 3 && is('short-faces')) continue;
      const normal = normalOf(
        firstThree.map((index) => points[index]),
        f32,
      );
      const isUp =
        new Set(firstThree).size < 3
          ? !is('degenerate-normals/repeated')
          : Number.isNaN(normal[0]) && is('degenerate-normals/collinear');
      for (const corner of corners) normals[corner].push(isUp ? [0, 1, 0] : normal);
    }
    return normals.map((all) => {
      const mean = [0, 1, 2].map((i) => f32(all.reduce((total, normal) => f32(total + normal[i]), 0) / all.length));
      const [x, y, z] = mean.map((value) => (is('vertex-normals/unit') ? value / Math.hypot(...mean) : value));
      const row = Math.trunc(5 * (x * f32(is('shading/light') ? 0.8 : -0.8) + y + z * 0.25)) | 0;
      return is('shade-rows') ? row : row & 31;
    });
  }

  /** A colour, a texture's frame, or nothing. */
  function fillOf({ texture, flags, color, corners }, team, tick) {
    const logo = game.gaf('textures/logos')[texture];
    const entry = game.gaf('textures/suite')[texture] ?? logo;
    if (texture && !entry) return is('missing-texture') ? undefined : 0xd1;
    if (flags & 1 && !(texture && is('color-fill'))) return color & 255;
    if (!texture) return is('no-fill') && color ? color & 255 : undefined;
    if (corners.length !== 4) return is('textured-quads') ? entry.frames[0].pixels[0] : undefined;
    if (entry.frames.length === 10 && (logo || is('team-colors'))) return entry.frames[team];
    return runningFrame(entry, tick > 0 && is('animated-textures/still') ? 0 : tick);
  }

  function drawPieces(image, pieces, { project, team = 0, tick = 0, shade = false }) {
    for (const piece of pieces) {
      const rows = shade ? shadeRows(piece) : [];
      for (const face of piece.faces) {
        const fill = fillOf(face, team, tick);
        if (fill === undefined) continue;
        const textured = typeof fill === 'object';
        const [w, h] = textured
          ? [fill.width, fill.height].map((size) => size - (is('texture-mapping/size') ? 0 : 1))
          : [0, 0];
        const first = textured && is('texture-mapping/corner') ? 1 : 0;
        const corners = face.corners.map((index, i) => [
          ...project(piece.points[index]),
          [0, w, w, 0][(i + first) % 4],
          [0, 0, h, h][(i + first) % 4],
          rows[index] ?? 0,
        ]);
        const isKeyless = !image.keyed && !image.direct;
        const stride = fill.width === 128 && isKeyless && !is('keyless-wide-textures') ? 64 : fill.width;
        const isShaded =
          shade &&
          !is(textured ? 'shading/flat-only' : 'shading/textures-only') &&
          !(textured && isKeyless && !is('keyless-shading'));
        const plot = (x, y, value) => {
          const color = textured ? fill.pixels[value(V, x) * stride + value(U, x)] : fill;
          if (textured && color === fill.key && is('opaque-texels')) return;
          put(image, x, y, isShaded ? shadeOf(value(ROW, x) & 31, color) : color, value(KEY, x));
        };
        scan(corners, plot, textured);
      }
    }
    return image;
  }

  const newImage = (keyed, direct = false) => ({ keyed, direct, pixels: new Map() });
  const floored = ([x, y, z]) => [
    whole(x),
    whole(y),
    z % 65536 !== 0 && is('rounding/unnegated') ? -whole(z) : whole(-z),
  ];
  const projector = (base) => (point) => {
    const [x, y, z] = floored(point);
    return [x, z - half(y), y + base];
  };
  const painted = (image) => [...image.pixels].filter(([, { color }]) => color !== 1);

  function cachedImage(unit, pieces, keyed) {
    const { base, team, look } = unit;
    const structure = unit.structure || ((look.shading || look.antialias) && is('mobile-units'));
    const shade = structure && look.shading;
    const isAnimated = pieces.some(({ faces }) => faces.some(({ texture }) => texture));
    const tick = isAnimated && is('animated-textures/cached') ? look.tick : 0;
    if (!(structure && look.antialias))
      return drawPieces(newImage(keyed), pieces, { project: projector(base), team, tick, shade });
    const project = (point) => {
      const [x, y, z] = floored(point);
      if (is('anti-aliasing/unfloored')) return [point[0] >> 15, (-point[2] >> 15) - y, y + base];
      return [2 * x, 2 * z - (is('anti-aliasing/halved') ? y & ~1 : y), y + base];
    };
    const doubled = drawPieces(newImage(keyed || !is('no-keys/doubled')), pieces, { project, team, shade });
    const image = newImage(keyed);
    for (const at of doubled.pixels.keys()) {
      const [x, y] = [columnOf(at) >> 1, rowOf(at) >> 1];
      if (image.pixels.has(cell(x, y))) continue;
      const samples = [0, 1, 2, 3].map((i) => doubled.pixels.get(cell(2 * x + (i % 2), 2 * y + (i >> 1))));
      const empty = is('red-fringe') ? doubled.pixels.get(at).color : 1;
      const [a, b, c, d] = samples.map((sample) => sample?.color ?? empty);
      const color = is('blend-order') ? blend(blend(a, c), blend(b, d)) : blend(blend(a, b), blend(c, d));
      const keys = samples.map((sample) => sample?.key ?? 0);
      image.pixels.set(cell(x, y), { color, key: is('anti-aliased-keys') ? Math.max(...keys) : keys[0] });
    }
    return image;
  }

  function construct(image, pieces, base, { built, tick, id = 0 }) {
    const ramp = (n) => (n & 16 && !is('construction-pulse') ? 0xaf - (n & 15) : 0xa0 + (n & 15));
    const phase = id > 0 && is('pulse-ids') ? 0 : id;
    const [A, B] = [ramp((phase ^ 5) + div(tick * 33, 30)), ramp((phase ^ 9) + div(tick * 57, 30))];
    const p = Math.trunc(Math.fround(1 - built / 100) * 255);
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
      for (const { corners } of counted())
        for (const [y, left, right] of rowsOf(corners.map((i) => projector(base)(points[i])))) {
          put(image, left[0], y, B, left[KEY] >> 16);
          put(image, right[0] - (is('construction-outline') ? 1 : 0), y, B, right[KEY] >> 16);
        }
  }

  function shadowOf(unit, cached) {
    const { keys, structure, depth, isFeature } = unit;
    const outline = (image, level) =>
      painted(image).flatMap(([at, { key }]) => (image.keyed && key <= level ? [] : at));
    if (keys.noshadow && (unit.look.inScene || !is('no-shadow/flag'))) return [];
    if (keys.digger) return outline(cached, is('digger-shadow') ? -1 : 125);
    const floats = keys.floater || keys.canhover;
    if (floats && (structure ? is('slanted-shadow/afloat') : !is('no-shadow/afloat'))) return [];
    const isUnder = depth > 0 && !is('underwater-shadow/whole');
    const isUncovered = (at) => (cached.pixels.get(at + 5)?.color ?? 1) === 1;
    const visible = unit.pieces.filter((piece) => piece.visible);
    if (!structure && !is('silhouette-shadow/slanted')) {
      const source =
        visible.some((piece) => !piece.cached) && is('silhouette-shadow/live')
          ? cachedImage(unit, visible, cached.keyed)
          : cached;
      const mask = outline(source, isUnder ? depth + 50 : -1);
      return unit.look.cloaked && is('shadow-cutout/mobile') ? mask.filter(isUncovered) : mask;
    }
    if (isUnder && (isFeature || is('underwater-shadow/structures'))) return [];
    const mask = new Set();
    const quarter = (y) => y >> (is('slanted-shadow/steep') ? 1 : 2);
    for (const { counted, points } of visible.filter((piece) => piece.cached || is('slanted-shadow/live')))
      for (const { corners } of counted())
        scan(
          corners.map((i) => floored(points[i])).map(([x, y, z]) => [x + quarter(y), z - quarter(y)]),
          (x, y) => mask.add(cell(x, y)),
        );
    return [...mask].filter((at) => isUncovered(at) || is('shadow-cutout/none'));
  }

  function newUnit(kind, name, look, slots, angles) {
    const keys =
      kind === 'unit' ? game.unit(name) : { bmcode: kind === 'feature' && !is('features') ? 0 : 1, zbuffer: 1 };
    const pieces = pose(name, slots, angles);
    const base = keys.digger && !is('digger/key') ? 125 : 50;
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
    const isUnfinished = !look.product && look.built < 100;
    const visible = unit.pieces.filter((piece) => piece.visible);
    const live = isUnfinished && !is('unfinished-image/live') ? [] : visible.filter((piece) => !piece.cached);
    const keyed = keys.zbuffer === 1 || (isUnfinished && !is('unfinished-image/keyless')) || is('no-keys/kept');
    const image = cachedImage(
      unit,
      visible.filter((piece) => !live.includes(piece)),
      keyed,
    );
    for (const at of look.shadow ? shadowOf(unit, image) : [])
      screen.blend(columnOf(at) + (is('shadow') ? 4 : 5), rowOf(at) + drop, 0);

    const direct = newImage(false, true);
    if (isUnfinished) construct(image, visible, base, look);
    if (isUnfinished && !unit.structure && !is('unfinished-mobile'))
      drawPieces(image, visible, { project: projector(base), team, tick });
    if (keyed || is('direct-pieces')) drawPieces(image, live, { project: projector(base), team, tick });
    else {
      const isBusy = unit.structure ? keys.activatewhenbuilt : look.action === 'move';
      const runs = isBusy ? !is('direct-textures/never') : is('direct-textures/always');
      drawPieces(direct, live, { project: directly(look), team, tick: runs ? tick : 0 });
    }
    if (look.product)
      addProduct(
        unit,
        image,
        direct,
        unit.pieces.find(({ name }) => name === pad),
      );

    const cuts = keyed || is('keyless-depth');
    const waterline = depth + (keys.digger && is('digger/water') ? 50 : base);
    const write = look.cloaked && !is('cloak/solid') ? screen.blend : screen.set;
    image.pixels.forEach(({ color, key }, at) => {
      if (color === 1 || (cuts && keys.digger && key <= base && !is('digger/uncut'))) return;
      const isUnder = cuts && depth > 0 && key <= waterline - (is('waterline') ? 1 : 0);
      write(columnOf(at), rowOf(at), isUnder ? computed().water(color) : color);
    });
    for (const [at, { color }] of direct.pixels)
      screen[look.cloaked && is('cloak/direct') ? 'blend' : 'polygon'](columnOf(at), rowOf(at), color);
  }

  /** `remainder` is the part of a unit's position that its origin's pixel leaves out. */
  function directly({ remainder = [0, 0, 0] }) {
    return (point) => projector(50)(isZero(remainder) || is('direct-position') ? point : plus(point, remainder));
  }

  function addProduct(factory, image, direct, pad) {
    const { look, angles, team } = factory;
    const [x, y, z] = pad.turn;
    const own = [is('cargo-tilt/pad') ? 0 : x, is('cargo-heading/pad') ? 0 : y, is('cargo-tilt/pad') ? 0 : z];
    const inherited = angles.map((angle, axis) =>
      is(axis === 1 ? 'cargo-heading/factory' : 'cargo-tilt/factory') ? 0 : angle,
    );
    const turned = plus(plus(inherited, own), is('cargo-parents') ? pad.parent.turn : [0, 0, 0]);
    const product = newUnit('unit', look.product, look, undefined, turned);
    const origin = [...pad.origin];
    if (product.keys.floater && !is('floating-product'))
      origin[1] = Math.max(origin[1], (look.seaAbove - product.keys.waterline) * 65536);
    if (!image.keyed && !is('direct-cargo')) {
      drawPieces(direct, product.pieces, { project: (point) => directly(look)(plus(point, origin)), team });
      return;
    }
    const cargo = cachedImage(product, product.pieces, product.keys.zbuffer === 1 || !is('cargo-keys'));
    if (look.built < 100) construct(cargo, product.pieces, 50, look);
    const [dx, dy, lift] = projector(0)(origin);
    const [outer, inner] = [factory, product].map(boundsOf);
    const grows =
      inner.left + dx < outer.left ||
      inner.top + dy < outer.top ||
      inner.right + dx > outer.right ||
      inner.bottom + dy > outer.bottom;
    for (const pixel of image.pixels.values()) if (grows && pixel.key === 1 && !is('cargo-growth')) pixel.key = 0;
    for (const [at, { color, key }] of painted(cargo)) {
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

  function drawSprite({ width, height, originX, originY, key, pixels }, write) {
    for (let at = 0; at < width * height; at++)
      if (pixels[at] !== key) write((at % width) - originX, div(at, width) - originY, pixels[at]);
  }

  function drawProjectile(screen, name, look, [pitch, heading, bank]) {
    const { rendertype, propeller } = game.weapon(name);
    const [root, child] = game.model(name);
    const extra = rendertype === 1 && !is('missile/unturned') ? 0x8000 : 0;
    const parts = [[root, bank]];
    if (child && !look.isSpent && (rendertype === 1 || is('projectile/children')))
      parts.push([child, propeller && !is('propeller') ? (look.age ?? look.tick) * 1024 : bank]);
    const pieces = parts.map(([piece, roll]) => {
      const angles = (rendertype === 3 ? !is('unturned-projectile') : is('projectile/unturned'))
        ? [0, 0, 0]
        : [pitch + extra, heading + extra, roll];
      const offset = piece.parent && is('missile/offset') ? piece.offset : [0, 0, 0];
      return {
        faces: facesOf(piece),
        points: piece.vertices.map((vertex) => rotate(loaded(plus(vertex, offset)), angles)),
      };
    });
    if (look.shadow)
      drawSprite(game.gaf('anims/fx').shadow.frames[0], (x, y, color) =>
        screen.blend(x + (is('projectile-shadow') ? 5 : 0), y + (look.altitude >> 1), color),
      );
    const team = is('projectile-textures/team') ? look.team : 0;
    drawDirectly(screen, pieces, look, team, is('projectile-textures/still') ? 0 : look.tick, is('projectile-keys'));
  }

  function drawDirectly(screen, pieces, look, team, tick, keyed = false) {
    const image = drawPieces(newImage(keyed, true), pieces, { project: directly(look), team, tick });
    for (const [at, { color }] of image.pixels) screen.polygon(columnOf(at), rowOf(at), color);
  }

  return {
    blend,
    loaded,
    rotate,
    facesOf,
    normalOf,
    newUnit,
    boundsOf,
    drawUnit,
    drawSprite,
    drawProjectile,
    drawDirectly,
  };
}
