import { type Document, type Node, NodeIO } from '@gltf-transform/core';
import { afterAll, expect, test } from 'vitest';
import { write3do } from '../../scripts/writers/3do.js';
import * as cob from '../../scripts/writers/cob.js';
import { decodePng } from '../../src/formats/png.js';
import { recordClips } from '../../src/gltf/animations.js';
import { openStore } from '../../src/host/store.js';
import { poseMesh } from '../../src/model/pose.js';
import { posedVertices } from '../../src/raster/draw.js';
import { unitFile } from '../support/small-mod.js';
import { differences, glbOf, imported, SAMPLE } from './support.js';

const sample = openStore(SAMPLE);
afterAll(() => sample.close());

const silent = { debug() {}, info() {}, warn() {}, error() {} };
const read = (bytes: Uint8Array) => new NodeIO().setLogger(silent).readBinary(bytes);
const nodeOf = (document: Document, name: string) =>
  document
    .getRoot()
    .listNodes()
    .filter((node) => node.getName() === name)[0];
const seen = (node: Node) =>
  node
    .getMesh()
    ?.listPrimitives()
    .filter((each) => each.getMaterial()?.getAlpha() !== 0) ?? [];

/** Poses the nodes as a viewer would. */
function play(document: Document, name: string, tick: number) {
  const [animation] = document
    .getRoot()
    .listAnimations()
    .filter((each) => each.getName() === name);
  for (const channel of animation.listChannels()) {
    const sampler = channel.getSampler();
    const key = [...(sampler?.getInput()?.getArray() ?? [])].findLastIndex((time) => time * 30 < tick + 0.01);
    const value = sampler?.getOutput()?.getElement(key, []) as never;
    const node = channel.getTargetNode() as Node;
    if (channel.getTargetPath() === 'rotation') node.setRotation(value);
    else if (channel.getTargetPath() === 'scale') node.setScale(value);
    else node.setTranslation(value);
  }
}

const BOX = {
  vertices: [
    [0, 0, 0],
    [9, 0, 0],
    [9, 7, -5],
    [0, 7, -5],
  ],
  faces: [{ corners: [0, 1, 2, 3], color: 88 }],
} as const;
const modWith = (model: Uint8Array, functions: Parameters<typeof cob.writeCob>[0]['functions']) =>
  openStore(
    new Map([
      ['objects3d/thing.3do', model],
      ['units/thing.fbi', Buffer.from(unitFile('thing'))],
      ['scripts/thing.cob', cob.writeCob({ pieces: ['base', 'arm', 'hand'], functions })],
    ]),
    { game: [SAMPLE] },
  );
const ARM = write3do({
  name: 'base',
  ...BOX,
  children: [{ name: 'arm', offset: [3, 8, -2], ...BOX, children: [{ name: 'hand', offset: [5, 1, -9], ...BOX }] }],
});

test('an animation puts each vertex where the game does, as seen from the front', async () => {
  const turns = (['x', 'y', 'z'] as const).map((axis, at) => cob.turnNow('arm', axis, 5000 + 9000 * at));
  const subject = modWith(ARM, { StartMoving: [...turns, cob.moveNow('hand', 'x', cob.pixels(4))] }).load('thing');
  const document = await read(glbOf(subject));
  const { frames } = recordClips(subject, () => {}).clips.filter(({ name }) => name === 'move')[0];
  play(document, 'move', frames.length - 1);
  // At this heading X runs to the right of the screen, and −Z toward the viewer.
  const posed = posedVertices(
    poseMesh(subject.mesh, frames[frames.length - 1], { heading: 0x8000, pitch: 0, bank: 0 }),
  );
  const hand = nodeOf(document, 'hand');
  const matrix = hand.getWorldMatrix();
  for (let corner = 0; corner < 4; corner++) {
    const [x, y, z] = seen(hand)[0].getAttribute('POSITION')?.getElement(corner, []) ?? [];
    for (const [axis, sign] of [1, 1, -1].entries()) {
      const metres = matrix[axis] * x + matrix[4 + axis] * y + matrix[8 + axis] * z + matrix[12 + axis];
      expect(sign * metres * 16).toBeCloseTo(posed[(8 + corner) * 3 + axis] / 65536, 3);
    }
  }
});

test('a hidden piece is out of sight, and its children are not', async () => {
  const store = modWith(ARM, { Create: [cob.hide('arm')], StartMoving: [cob.show('arm')] });
  const bytes = glbOf(store.load('thing'));
  const document = await read(bytes);
  const scales = () =>
    ['arm:mesh', 'hand'].map((name) => Math.hypot(...nodeOf(document, name).getWorldMatrix().slice(0, 3)));
  expect(scales()).toEqual([0, 1]);
  play(document, 'move', 1);
  expect(scales()).toEqual([1, 1]);
  expect((await imported(bytes, store)).model).toEqual(store.load('thing').model);
});

test('the walker has its actions, after one that holds the rest pose', async () => {
  const animations = (await read(glbOf(sample.load('walker')))).getRoot().listAnimations();
  expect(animations.map((each) => each.getName())).toEqual(['rest', 'move', 'aim', 'fire']);
  for (const channel of animations[0].listChannels()) {
    const node = channel.getTargetNode();
    const still = { translation: node?.getTranslation(), rotation: node?.getRotation(), scale: node?.getScale() };
    expect([...(channel.getSampler()?.getOutput()?.getArray() ?? [])]).toEqual(
      still[channel.getTargetPath() as 'scale'],
    );
  }
  const { frames } = recordClips(sample.load('walker'), () => {}).clips[1];
  expect(frames.at(-1)).toEqual(frames[0]);
  expect(frames[5]).not.toEqual(frames[0]);
});

test("textures are unfiltered, in the team's colour, and face outward with their first corner at the top left", async () => {
  const tank = sample.load('tank');
  const face = tank.mesh.pieces[0].faces.filter(({ texture }) => texture?.kind === 'team')[0];
  const primitives = seen(nodeOf(await read(glbOf(tank, 4)), 'base'));
  const [primitive] = primitives.filter((each) => each.getMaterial()?.getName() === face.textureName);
  const material = primitive.getMaterial();
  expect(decodePng(material?.getBaseColorTexture()?.getImage() as Uint8Array).pixels).toEqual(
    face.texture?.frames[4].pixels,
  );
  expect(material?.getBaseColorTextureInfo()?.getMagFilter()).toBe(9728);
  expect([...(primitive.getAttribute('TEXCOORD_0')?.getArray() ?? [])].slice(0, 8)).toEqual([0, 0, 1, 0, 1, 1, 0, 1]);
  // Clockwise in the image, so anticlockwise once V points up: no mirror image.
  expect([...(primitive.getIndices()?.getArray() ?? [])].slice(0, 6)).toEqual([0, 2, 1, 0, 3, 2]);
  expect(
    primitives.map((each) => each.getMaterial()?.getName()).filter((name) => /^(selection|undrawn)/.test(`${name}`)),
  ).toEqual([]);
});

test('far vertices, equal names, unused vertices and broken faces come back as they draw', async () => {
  const far = [
    [300 + 1 / 65536, 0, 0],
    [309, 3 / 65536, -700 - 5 / 65536],
    [0, 9, 0],
    [-40, 0, 0],
  ] as const;
  const faces = [{ corners: [0, 1, 9] }, { corners: [2, 1, 0], color: 30 }, { corners: [0, 1, 2], color: 31 }];
  const twin = { name: 'twin', offset: [-1 / 65536, 0, 0], ...BOX } as const;
  const store = modWith(write3do({ name: 'base', vertices: far, faces, children: [twin, twin, { name: '' }] }), {});
  const before = store.load('thing', { kind: 'model' });
  const { model, files } = await imported(glbOf(before), store);
  const outline = ({ pieces }: typeof model) =>
    pieces.map(({ name, offset, vertices }) => ({ name, offset, vertices }));
  expect(outline(model)).toEqual(outline(before.model));
  expect(differences(before, openStore(files, { game: [SAMPLE] }).load('thing'))).toEqual([]);
});
