import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { degrees, dontCache, hide, moveNow, pixels, turn } from '../../../scripts/writers/cob.js';
import { writeHpi } from '../../../scripts/writers/hpi.js';
import { decodePng } from '../../../src/formats/png.js';
import { useCli } from '../../support/cli.js';
import { deck, game, gameFiles, model, script, unit } from '../../support/faulty-game.js';
import { tempFolder } from '../../support/files.js';
import { plates } from '../../support/subjects.js';

const cli = useCli();
const json = async (cwd: string, ...args: string[]) =>
  JSON.parse((await cli(['inspect', ...args, '--json'], { cwd })).stdout);

function tank() {
  const faces = [
    { corners: [0, 1, 2, 3] },
    { corners: [0, 1, 2], color: 9 },
    { corners: [0, 1, 2, 3], texture: 'Steel' },
  ];
  const gun = { ...deck({ texture: 'gone' }), name: 'gun', offset: [20, 0, 0] as const };
  return game({
    ...model(deck({}, { faces, selection: 1, children: [gun] }), { name: 'stray' }),
    ...script({
      pieces: ['GUN', 'deck'],
      functions: {
        Create: [moveNow('GUN', 'z', pixels(2)), dontCache('GUN')],
        StartMoving: [turn('GUN', 'y', degrees(90), 3000), hide('deck')],
      },
    }),
  });
}

describe('a source', () => {
  const layered = () =>
    tempFolder({ 'mod/units/bee.fbi': '[UNITINFO]{ObjectName=ant;}', 'base/a.hpi': writeHpi(gameFiles()) });

  test('counts the maps that it does not list', async () => {
    const cwd = tempFolder({ 'pack/maps/isle.tnt': 'x', 'pack/maps/reef.tnt': 'x' });
    const { stdout } = await cli(['inspect', 'pack'], { cwd });
    expect(stdout).toContain('2 maps (listed with --kind map)');
    expect(stdout).not.toContain('scene');
  });

  test('has its layers, archives, palette and names', async () => {
    expect(await json(layered(), 'mod', '--game', 'base')).toMatchObject({
      formatVersion: 1,
      engine: 'ta',
      layers: [{ name: 'mod' }, { isBase: true, mounts: [{ format: 'folder' }, { format: 'hpi1', files: 6 }] }],
      palette: { origin: 'layers', file: `${join('base', 'a.hpi')}/palettes/palette.pal`, shadeTable: null },
      subjects: { unit: { names: ['bee'], count: 1, inAllLayers: 2 }, model: { names: [], inAllLayers: 1 } },
      textures: { count: 1 },
    });
  });

  test('reads as text', async () => {
    const { stdout, status } = await cli(['inspect', 'mod', '--game', 'base'], { cwd: layered() });
    expect(status).toBe(0);
    expect(stdout).toMatch(/a\.hpi +HPI archive, 6 files\n\n1 unit \(2 with --all-layers\)\n {2}bee\n/);
  });

  test('refuses an option that needs one of several subjects', async () => {
    const result = await cli(['inspect', 'mod', '--game', 'base', '--all-layers', '--tick', '3'], { cwd: layered() });
    expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining('--tick is about one subject') });
  });
});

describe('a subject', () => {
  test('has its pieces, faces, textures and script', async () => {
    expect(await json(tank(), '.', 'ANT')).toMatchObject({
      root: {
        name: 'deck',
        hiddenFace: 1,
        faces: [{ fill: 'none' }, { fill: 'selection' }, { fill: 'texture', texture: 'Steel', corners: [0, 1, 2, 3] }],
        drawOrder: [0, 2],
        children: [{ name: 'gun', offset: { x: 20 << 16 }, faces: [{ fill: 'missing-texture', color: 0xd1 }] }],
      },
      rootSiblings: [{ name: 'stray', index: 2 }],
      totalVertices: 8,
      totalPrimitives: 4,
      textures: [
        { name: 'Steel', file: join('textures', 'main.gaf'), width: 4, faces: 1 },
        { name: 'gone', file: null },
      ],
      script: { functions: ['Create', 'StartMoving'] },
      warnings: [{ rule: 'missing-texture' }],
    });
  });

  test("has the look's pose in slot order, and the hotspot of its picture", async () => {
    const [cwd, look] = [tank(), ['--action', 'move', '--tick', '7', '--heading', '90']];
    const described = await json(cwd, '.', 'ant', ...look);
    expect(described).toMatchObject({ tick: 157, action: 'move', orientation: { heading: 0x4000 } });
    expect(described.slots).toMatchObject([
      { piece: 'gun', pieceIndex: 1, scriptName: 'GUN', move: [0, 0, 2 << 16], turn: [0, 700, 0], cached: false },
      { piece: 'deck', visible: false, cached: true, shaded: true },
      { piece: 'stray', scriptName: null },
    ]);
    const { width, height, hotspot } = decodePng(
      (await cli(['render', '.', 'ant', '-o', '-', '--allow-missing', ...look], { cwd })).bytes,
    );
    expect(described).toMatchObject({ width, height, hotspot });
    expect((await json(cwd, '.', 'ant', '--no-script')).slots[0]).toMatchObject({ piece: 'deck', scriptName: null });
  });

  test('reads as a tree, with every face on request', async () => {
    const { stdout } = await cli(['inspect', tank(), 'ant', '--faces']);
    expect(stdout).toMatch(
      /deck +0, 0, 0 +4 +3 +1 textured, 1 not drawn, face 1 hidden \(selection\)\n {2}└─ gun +20, 0, 0/,
    );
    expect(stdout).toMatch(/Faces of gun\n.*\n {2}0 +amber \(texture not found\) +gone +0xd1 +0 1 2 3\n/);
    expect(stdout).toMatch(/0 +gun +0, 0, 131072 +0, 0, 0 +visible, dont-cache\n/);
  });

  test('may be one .3do, even one too large to draw', async () => {
    const cwd = game(model(plates('deck', [{ at: [-3000, 0, 3000, 5], color: 9 }])));
    expect(await json(cwd, 'objects3d/ant.3do')).toMatchObject({ kind: 'model', totalVertices: 4, hotspot: null });
  });

  test.each([[[]], [['--json']]])("keeps a mod's control characters from the terminal, with %j", async (flags) => {
    const name = 'a\x1b\x9b\n::b';
    const { stdout, stderr } = await cli([
      'inspect',
      game(model({ ...deck({ texture: name }), name })),
      'ant',
      '--faces',
      ...flags,
    ]);
    expect(stdout).toContain('::b');
    expect(stdout + stderr).not.toMatch(/[^\P{Cc}\n]|^::/mu);
  });
});

describe('--at', () => {
  test('explains a pixel', async () => {
    const cwd = game();
    const sample = { piece: 'deck', face: 0, fill: 'texture', texture: 'steel', texel: { u: 0, v: 0 }, key: 56 };
    const { pixel } = await json(cwd, '.', 'ant', '--at', '2,2');
    expect(pixel).toMatchObject({ x: 2, y: 2, index: 90, color: '#5a5a5a', alpha: 255, samples: [sample] });
    expect((await cli(['inspect', '.', '--at', '0,0'], { cwd })).stdout).toContain('transparent\n  nothing is drawn');
  });

  test("tells a structure's shade row and the texture's file", async () => {
    const { stdout } = await cli(['inspect', '.', '--at', '2,2', '--no-antialias'], { cwd: game(unit('BMcode=0;')) });
    expect(stdout).toMatch(/deck, face 0, texture steel, texel 0,0 \(0x5a\), shade row 27, key 56\n.*main\.gaf\n$/);
  });

  test.each(['20,0', '0,20', '-1,0'])('refuses %s, outside the picture', async (at) => {
    const result = await cli(['inspect', game(), 'ant', `--at=${at}`]);
    expect(result).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining('which is 20×20') });
  });
});
