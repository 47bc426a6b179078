import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { write3do } from '../../scripts/writers/3do.js';
import * as cob from '../../scripts/writers/cob.js';
import { writeGaf } from '../../scripts/writers/gaf.js';
import { describeSubject } from '../../src/analysis/inspect/subject.js';
import type { ModelSubject } from '../../src/assets/subject.js';
import { rgbaOf } from '../../src/formats/picture.js';
import { openStore } from '../../src/host/store.js';
import { decodePng, type Look, openAssets, render, renderFrames } from '../../src/index.js';
import { renderOutput } from '../../src/output/output.js';
import { explain } from '../../src/views/explain.js';
import { corpusPath, corpusTest } from '../support/corpus.js';
import { projectPath } from '../support/files.js';
import { unitFile } from '../support/small-mod.js';

const sample = openStore(projectPath('sample'));
const tank = sample.load('tank');
const slotsOf = (look: Look, subject = tank) => describeSubject(sample, subject, look).slots;
const shown = (look: Look) => slotsOf(look).flatMap(({ piece, visible }) => (visible ? piece : []));

const deck = (name: string, x: number, fill: object = { color: 100 }) => ({
  name,
  vertices: [
    [x, 2, -3],
    [x + 9, 2, -3],
    [x + 9, 2, 3],
    [x, 2, 3],
  ] as const,
  faces: [
    { corners: [0, 1, 2, 3], ...fill },
    { corners: [3, 2, 1, 0], ...fill },
  ],
});

/** A unit of a base, an arm and a lamp whose texture runs in 7 ticks. */
function unitWith(functions: cob.ScriptSpec['functions'], arm = 'arm') {
  const frame = (color: number, ticks: number) => ({
    width: 2,
    height: 2,
    pixels: new Uint8Array(4).fill(color),
    ticks,
  });
  const children = [deck(arm, 10), deck('lamp', -10, { texture: 'blink' })];
  const files = new Map([
    ['units/u.fbi', new TextEncoder().encode(unitFile('u'))],
    ['objects3d/u.3do', write3do({ ...deck('base', 0), children })],
    ['scripts/u.cob', cob.writeCob({ pieces: ['base', arm, 'lamp'], functions })],
    ['textures/t.gaf', writeGaf([{ name: 'blink', frames: [frame(40, 3), frame(80, 4)] }])],
  ]);
  return openAssets(files, { game: [projectPath('sample')] }).load('u') as ModelSubject;
}

describe('hide, show and pose', () => {
  test('globs ignore case and leave children alone, and show wins', () => {
    expect(shown({ hide: 'TUR*' })).toEqual(shown({}).filter((name) => name !== 'turret'));
    expect(shown({ hide: ['*'], show: 'turret', pose: { slots: [{ piece: 'turret', visible: false }] } })).toEqual([
      'turret',
    ]);
  });

  test.each([{}, { size: 48 }, { size: 48, view: 'portrait' }] as Look[])('they change the view %j', (view) => {
    const before = render(tank, view).pixels;
    expect(render(tank, { ...view, hide: 'turret' }).pixels).not.toEqual(before);
    expect(render(tank, view).pixels).toEqual(before);
  });

  test('a glob that matches nothing is a warning', () => {
    expect(render(tank, { show: 'turet' }).warnings).toMatchObject([
      { rule: 'unmatched-piece', message: expect.stringContaining('Did you mean turret?') },
    ]);
  });

  test("a missile's flame can be hidden", () => {
    const missile = sample.load('missile', { kind: 'weapon' });
    const painted = (look: Look) => render(missile, look).pixels.filter((index) => index !== 1).length;
    expect(painted({ hide: missile.mesh.pieces[1].name })).toBeLessThan(painted({}));
  });

  test("inspect's description is a pose, with its slot order and orientation", () => {
    const walker = sample.load('walker');
    const look = { action: 'move', tick: 31, heading: 70, bank: 5 } as const;
    const pose = describeSubject(sample, walker, look);
    expect(render(walker, { pose, script: false }).pixels).toEqual(render(walker, look).pixels);
    expect(render(walker, { pose, heading: 0 }).pixels).toEqual(render(walker, { ...look, heading: 0 }).pixels);
    const slots = [...pose.slots].reverse();
    expect(slotsOf({ pose: { slots } }, walker).map(({ piece }) => piece)).toEqual(slots.map(({ piece }) => piece));
  });

  test('a slot changes only the keys that it has', () => {
    const turned = slotsOf({}).map((slot) => (slot.piece === 'turret' ? { ...slot, turn: [0, 0xffff, 0] } : slot));
    expect(slotsOf({ pose: { slots: [{ piece: 'Turret', turn: [0, -1, 0] }] } })).toEqual(turned);
  });

  test('pieces of one name go by pieceIndex, or else in order', () => {
    const hidden = (slot: object) =>
      slotsOf({ script: false, pose: { slots: [{ piece: 'lamp', visible: false, ...slot }] } }, unitWith({}, 'lamp'))
        .filter(({ visible }) => !visible)
        .map(({ pieceIndex }) => pieceIndex);
    expect([hidden({}), hidden({ pieceIndex: 2 }), hidden({ pieceIndex: 0 })]).toEqual([[1], [2], [1]]);
  });

  test.each([
    [{}, 'needs "slots"'],
    [{ slots: {} }, 'slots must be a list'],
    [{ slots: [null] }, 'slots[0] must be an object'],
    [{ slots: [{ turn: [0, 0, 0] }] }, 'slots[0] needs "piece"'],
    [{ slots: [{ piece: 'turret', move: [0, 1.5, 0] }] }, 'slots[0].move must be three whole numbers'],
    [{ slots: [{ piece: 'turret', visible: 0 }] }, 'slots[0].visible must be true or false'],
    [{ slots: [{ piece: 'turet' }] }, 'slots[0].piece is "turet", but tank has no such piece. Did you mean turret?'],
    [{ slots: [{ piece: 'turret' }, { piece: 'turret' }] }, 'slots[1].piece is "turret", which an earlier slot has'],
    [{ orientation: { bank: '5' } }, 'orientation.bank must be a whole number'],
  ])('the pose %j is refused', (pose, message) => {
    expect(() => render(tank, { pose } as Look)).toThrow(message);
  });
});

describe('frames: loop', () => {
  const loopOf = (Create: cob.Block, look = {}) => renderFrames(unitWith({ Create }), { frames: 'loop', ...look });
  const rulesOf = ([first]: ReturnType<typeof loopOf>) => first.warnings.map(({ rule }) => rule);
  const wave = cob.forever([cob.turnNow('arm', 'y', 9000), cob.sleep(200), cob.turnNow('arm', 'y', 0), cob.sleep(200)]);
  const spinAt = (perTick: number) => cob.spin('arm', 'y', perTick * 30);

  test('a walk is one stride, and the next stride is the same', () => {
    const walker = sample.load('walker');
    const look = { action: 'move', heading: 120 } as const;
    const loop = renderFrames(walker, { ...look, frames: 'loop' }).map(({ pixels }) => pixels.join());
    const { tick } = describeSubject(sample, walker, { ...look, frames: 'loop' });
    const next = renderFrames(walker, { ...look, tick: tick - 150 + loop.length, frames: loop.length });
    expect(loop).toHaveLength(24);
    expect(next.map(({ pixels }) => pixels.join())).toEqual(loop);
  });

  test('a sheet that would be too wide goes on in the next row', () => {
    const unit = unitWith({ Create: [spinAt(64)] });
    const look = { frames: 'loop', zoom: 2 } as const;
    const frames = renderFrames(unit, look);
    const { picture, atlas } = renderOutput(unit, { ...look, sheet: true }, 'png');
    const cells = Object.values<{ frame: Record<string, number> }>(JSON.parse(atlas?.('a.png') ?? '').frames);
    const { at } = explain(unit, { ...look, sheet: true });
    expect(frames.length * frames[0].width).toBeGreaterThan(16_384);
    expect(cells).toHaveLength(frames.length);
    for (const i of [0, frames.length >> 1, frames.length - 1]) {
      const { x, y, w, h } = cells[i].frame;
      const places = Array.from({ length: w * h }, (_, pixel) => [x + (pixel % w), y + Math.floor(pixel / w)]);
      expect(places.map(([x, y]) => picture.pixels[y * picture.width + x])).toEqual([...frames[i].pixels]);
      expect(places.map(([x, y]) => at(x, y).samples.length > 0)).toEqual(
        [...frames[i].pixels].map((color) => color !== 1),
      );
    }
    expect([picture.pixels.at(-1), at(picture.width - 9, picture.height - 9).samples]).toEqual([1, []]);
  });

  test('firing keeps its beat', () => {
    expect(renderFrames(tank, { action: 'fire', frames: 'loop' })).toHaveLength(45);
  });

  test('what comes to rest is one frame, of where it rests', () => {
    const Create = [cob.sleep(20_000), cob.turnNow('arm', 'y', 9000)];
    expect(loopOf(Create).map(({ pixels }) => pixels)).toEqual([render(unitWith({ Create }), { tick: 999 }).pixels]);
  });

  test('a spin closes exactly if it can, and else within half a tick', () => {
    expect([512, -24576, 364].map((rate) => loopOf([spinAt(rate)]).length)).toEqual([128, 8, 180]);
    expect(loopOf([spinAt(364)], { hide: 'arm' })).toHaveLength(1);
    expect(loopOf([cob.spin('base', 'y', 512 * 30)], { hide: 'base' })).toHaveLength(128);
  });

  test('a texture counts only while it runs and shows', () => {
    const live = cob.dontCache('lamp');
    const lengths = [loopOf([wave]), loopOf([live, wave]), loopOf([live, wave], { hide: 'lamp' })];
    expect(lengths.map(({ length }) => length)).toEqual([12, 84, 12]);
  });

  /** A hull that rocks every 12 ticks, and carries a rotor. */
  function rotorLoop(blades: number, perTick: number) {
    const vertices = Array.from({ length: blades }, (_, blade) =>
      [0, 0.3, 0.6].map((more, corner): [number, number, number] => {
        const [angle, reach] = [(blade * 2 * Math.PI) / blades + more, corner === 1 ? 4 : 8];
        return [reach * Math.cos(angle), 0, reach * Math.sin(angle)];
      }),
    ).flat();
    const faces = Array.from({ length: blades }, (_, at) => ({ corners: [at * 3, at * 3 + 1, at * 3 + 2], color: 90 }));
    const hull = {
      vertices: [
        [0, 0, 0],
        [20, 0, 0],
        [20, 0, 20],
      ],
      faces: [{ corners: [0, 1, 2], color: 40 }],
    } as const;
    const model = { name: 'arm', ...hull, children: [{ name: 'rotor', vertices, faces }] };
    const script = cob.writeCob({
      pieces: ['arm', 'rotor'],
      functions: { Create: [cob.spin('rotor', 'y', perTick * 30), wave] },
    });
    const files = {
      'objects3d/u.3do': write3do(model),
      'units/u.fbi': Buffer.from(unitFile('u')),
      'scripts/u.cob': script,
    };
    return renderFrames(openStore(new Map(Object.entries(files))).load('u'), { frames: 'loop' });
  }

  test('a dish at another rate ends the loop at the first stride at which it seems to be back', () => {
    // It takes 131 ticks for a turn, so both are back exactly only after 1,572.
    expect(rotorLoop(1, 500)).toHaveLength(132);
  });

  test('a rotor is back when the next blade is', () => {
    expect([1, 3, 4].map((blades) => rotorLoop(blades, 455).length)).toEqual([144, 48, 36]);
  });

  test('a dish that is too slow to wait for leaves the stride alone, with a note', () => {
    const frames = rotorLoop(1, 128);
    expect(frames).toHaveLength(12);
    expect(frames[0].warnings).toContainEqual(expect.objectContaining({ rule: 'no-loop', severity: 'note' }));
  });

  test('it is never empty because of the script', () => {
    const hideAll = ['base', 'arm', 'lamp'].map((piece) => cob.hide(piece));
    const rest = render(unitWith({ Create: hideAll }), { script: false }).pixels;
    expect(loopOf(hideAll).map(({ pixels }) => pixels)).toEqual([rest]);
    expect(loopOf([cob.sleep(6000), ...hideAll]).map(({ pixels }) => pixels)).toEqual(Array(30).fill(rest));
  });

  test('a step keeps the loop whole', () => {
    expect([3, 5].map((step) => loopOf([wave], { step }).length)).toEqual([4, 12]);
  });

  test('what never repeats is named, with the limit', () => {
    const twitch = cob.forever([cob.turnNow('arm', 'y', cob.rand(0, 60000)), cob.sleep(500)]);
    const frames = loopOf([twitch]);
    expect(frames).toHaveLength(150);
    expect(frames[0].warnings).toMatchObject([
      { rule: 'no-loop', message: expect.stringContaining('limit of 1,800 ticks, because of piece arm') },
    ]);
    expect(rulesOf(loopOf([spinAt(3)]))).toEqual(['no-loop']);
    expect(rulesOf(loopOf([twitch], { hide: 'arm' }))).toEqual([]);
  });
});

describe('the note on an empty picture', () => {
  const hideAll = ['base', 'arm', 'lamp'].map((piece) => cob.hide(piece));
  const noteOn = (subject: ModelSubject, look: Look = {}) =>
    render(subject, look).warnings.find(({ rule }) => rule === 'empty-picture')?.message;

  test('names the options that do show a hidden unit', () => {
    expect(noteOn(unitWith({ Create: hideAll, StartMoving: [cob.show('arm')] }))).toMatch(
      /u\.cob.*action: 'move'.*script: false.*show: '\*'/,
    );
  });

  test('blames the look when the look is the cause', () => {
    expect(noteOn(tank, { hide: '*' })).toContain('`hide`');
  });
});

corpusTest("posed vertices equal the running game's, to the bit", () => {
  const store = openStore(corpusPath('poses'), { game: [corpusPath('game')] });
  let count = 0;
  for (const name of ['armcom', 'armhawk', 'armpw', 'armstump']) {
    const pose = corpusPath('poses', `${name}.json`);
    const { slots } = describeSubject(store, store.load(name, { kind: 'model' }), { pose }, true);
    for (const { piece, vertices = [] } of JSON.parse(readFileSync(pose, 'utf8')).slots) {
      const ours = slots.find((slot) => slot.piece.toLowerCase() === piece.toLowerCase())?.vertices;
      expect(ours?.slice(0, vertices.length), `${name} ${piece}`).toEqual(vertices);
      count += vertices.length;
    }
  }
  expect(count).toBe(115);
});

corpusTest('a unit under construction and its builder equal a screenshot of the game', () => {
  const assets = openAssets(corpusPath('screenshots/game'));
  const shot = decodePng(readFileSync(corpusPath('screenshots/teeth.png')));
  const theirs = Buffer.from(rgbaOf(shot));
  function tally(name: string, kind: 'unit' | 'model', look: Look, [atX, atY]: number[], ignore: number[][]) {
    const picture = render(assets.load(name, { kind }), look);
    const { width, hotspot = { x: 0, y: 0 } } = picture;
    const ours = Buffer.from(rgbaOf(picture));
    const counts = { drawn: 0, equal: 0 };
    picture.pixels.forEach((index, at) => {
      const [x, y] = [atX - hotspot.x + (at % width), atY - hotspot.y + Math.floor(at / width)];
      if (index === 1 || ignore.some(([l, t, r, b]) => x >= l && y >= t && x < r && y < b)) return;
      counts.drawn++;
      counts.equal += Number(ours.readUIntBE(at * 4, 3) === theirs.readUIntBE((y * shot.width + x) * 4, 3));
    });
    return counts;
  }
  const tooth = { structure: true, built: 83, tick: 149, heading: '0x7430' };
  expect(tally('armdrag', 'model', tooth, [749, 349], [[742, 340, 762, 359]])).toEqual({ drawn: 165, equal: 165 });
  const pose = { slots: [{ piece: 'turret', turn: [0, 760, 0] }] };
  const builder = { team: 6, action: 'build', tick: 300, heading: '0x1121', pose } as const;
  const bars = [
    [757, 404, 792, 409],
    [732, 357, 767, 362],
  ];
  expect(tally('armcv', 'unit', builder, [774, 396], bars)).toEqual({ drawn: 1427, equal: 1425 });
});
