// A lone unit in the game's own pixels, with the effects that it starts: a battle of one, on a plain that is not drawn.

import { MODEL_KINDS } from '../assets/kinds.js';
import { storeOf } from '../assets/store.js';
import type { EffectAssets, ModelSubject } from '../assets/subject.js';
import type { Finding, Report } from '../diagnostics/finding.js';
import { checkLimit, checkPictureSize } from '../diagnostics/limits.js';
import { option } from '../diagnostics/option-names.js';
import { tracked } from '../diagnostics/progress.js';
import type { Point } from '../formats/picture.js';
import { rgbaOf } from '../formats/picture.js';
import { posedModel } from '../game/battlefield/bodies.js';
import type { Drawing } from '../game/battlefield/drawing.js';
import { boxAroundModel, hotspotOf, penAt, radiusOf, spriteDrawing } from '../game/battlefield/drawing.js';
import type { World } from '../game/battlefield/effects.js';
import { climateOf } from '../game/battlefield/effects.js';
import { spriteLayers } from '../game/battlefield/features.js';
import type { Footing } from '../game/battlefield/ground.js';
import { footingOf, Ground } from '../game/battlefield/ground.js';
import { drawingsInOrder } from '../game/battlefield/passes.js';
import type { Stage } from '../game/battlefield/stage.js';
import type { Weapon } from '../game/battlefield/weapons.js';
import { drawSubject } from '../game/unit/unit.js';
import type { Size } from '../look/request.js';
import { lastTickOf, sizeOf } from '../look/request.js';
import { poseMesh, restPose } from '../model/pose.js';
import type { Box } from '../raster/box.js';
import { boxBetween, intersection, unionOf } from '../raster/box.js';
import type { Origin, SavedImage } from '../raster/image.js';
import { shifted } from '../raster/image.js';
import { scope } from '../raster/memory.js';
import type { ScreenImage } from '../raster/screen.js';
import { isTranslucent, saveScreenImage } from '../raster/screen.js';
import { SETTLED_TICK } from '../script/actions.js';
import { Battle, corpseOf, framesFrom } from './battlefield/battle.js';
import type { Role } from './battlefield/roles.js';
import { armsOf, conditionOf, deathOf, ordersFor, targetAt } from './battlefield/roles.js';
import type { Canvas } from './canvas.js';
import { composeSaved, pictureOn, tracerOver } from './canvas.js';
import { posedOrAtRest } from './model/draw.js';
import { buildDrawCall, headingOf } from './model/draw-calls.js';
import type { ModelRequest } from './model/request.js';
import { MODEL_OPTIONS, modelRequest } from './model/request.js';
import type { FrameState } from './model/simulate.js';
import { IDLE, simulate } from './model/simulate.js';
import { checkPreviewSize, fitInto, fromPreview, resample } from './preview.js';
import type { Rendering, View } from './view.js';
import { borrowedEffects } from './view.js';

export interface EffectsRequest extends ModelRequest {
  view: 'effects';
  assets: EffectAssets;
  /** Without them, a unit that dies just gives way to its wreck. */
  startsEffects: boolean;
  size: Size | undefined;
}

/** A still of a death is taken while the explosion is young. */
const DYING_TICK = 8;

export const effectsView: View<EffectsRequest> = {
  title: 'a unit with its effects',
  kinds: MODEL_KINDS,
  chosenBy: { holds: ({ effects, action }) => effects || action === 'die', advice: () => `Add ${option('effects')}.` },
  takes: [...MODEL_OPTIONS, 'effects', 'built', 'product', 'submerged', 'zoom', 'size', 'scale', 'view'],
  ignores: ['samples'],
  checkLimits: checkPreviewSize,
  borrows: (subject, { action }) => borrowedEffects(storeOf(subject).effectsOf(subject, action)),
  request(subject, options) {
    const { action, frames, effects = true } = options;
    const isDying = action === 'die';
    const tick = options.tick ?? (isDying && frames === undefined ? DYING_TICK : undefined);
    const assets = storeOf(subject).effectsOf(subject, action);
    const request = modelRequest(subject, {
      ...options,
      tick,
      frames: frames === 'loop' && isDying ? Math.ceil(DEATH_TICKS / (options.step ?? 1)) : frames,
    });
    return { ...request, view: 'effects', assets, startsEffects: effects, size: sizeOf(options) };
  },
  draw: (request) => posedOrAtRest(request, drawWithEffects),
};

/** Most debris has landed by then. */
const DEATH_TICKS = 90;
/** Where the unit stands, in the world. Its pixels are measured from there. */
const SPOT = { x: 2048, y: 80, z: 2048 };
const HOTSPOT = hotspotOf(SPOT);
/** Debris can fly for hundreds of pixels, so the picture ends this far from the unit. */
const ROOM = 96;

type Stack = ScreenImage<SavedImage>[];

function drawWithEffects(request: EffectsRequest): Rendering {
  const { subject, assets, timeline, size, background: tile } = request;
  const findings = new Map<string, Finding>();
  const report: Report = (finding) => findings.set(finding.message, finding);
  const world = worldFor(request, report);
  const clock = request.activity.action ? SETTLED_TICK : 0;

  const pictures = Array.from({ length: request.directions }, (_, direction) => {
    const role = roleOf(request, headingOf(request, direction));
    const arms = armsOf(role, assets, report);
    const orders = role.action && ordersFor(role, arms, world, lastTickOf(timeline));
    const activity = { ...request.activity, orders, effects: conditionOf(role, world.ground) };
    const { states, events, warnings } = simulate({ subject, activity, timeline });
    for (const warning of [...warnings, ...assets.warnings]) report(warning);
    const battle = new Battle({
      world,
      file: subject.file,
      actors: request.startsEffects ? [{ role, arms, events, clock }] : [],
    });
    const view = viewAround(role, world, arms);
    return states.map((state) => {
      const tick = state.tick - clock;
      const stage: Stage = { ...world, view, tick, colors: subject.colors, art: assets, sight: undefined };
      const body = tick < deathOf(role) ? unitDrawing(state, role, request) : wreckDrawing(role, request, report);
      const [standing, flying] = subject.traits.canFly && role.action === 'move' ? [[], body] : [body, []];
      return { view, drawings: drawingsInOrder(stage, { low: [], standing, flying, bars: [] }, battle.stateAt(tick)) };
    });
  }).flat();

  // A flash and a lens only change what lies beneath them, so over nothing they are left out.
  const stackOf = ({ view, drawings }: (typeof pictures)[number], traced: boolean): Stack =>
    drawings
      .flatMap((drawing) => (drawing.readsScreen ? [] : imagesOf(drawing, view, traced)))
      .filter(({ table }) => tile || !table);
  const stacks = Array.from(tracked('frames', pictures), (each) => stackOf(each, false));
  if (stacks.every(({ length }) => length === 0)) {
    const message = `The picture of ${subject.name} is empty: nothing is left of it at this tick. Try an earlier ${option('tick')}.`;
    report({ rule: 'empty-picture', severity: 'note', message, file: subject.file });
  }
  const painted = unionOf(stacks.flat().map(({ image }) => image)) ?? boxBetween(0, 0, 1, 1);
  const { left, top, width, height } = unionOf(pictures.map(({ view }) => view)) as Box;
  const box = intersection(painted, { left: left - HOTSPOT.x, top: top - HOTSPOT.y, width, height });
  checkPictureSize(box.width * request.zoom, box.height * request.zoom, subject.file);
  checkLimit('picturePixels', box.width * box.height * request.zoom ** 2 * pictures.length, subject.file);

  const isIndexed = tile ? true : !stacks.flat().some(isTranslucent);
  const hotspot = { x: 0 - box.left, y: 0 - box.top };
  const canvas: Canvas = {
    box,
    hotspot,
    format: isIndexed ? 'indexed' : 'rgba',
    samples: 1,
    colors: subject.colors,
    tile,
  };
  const exact = stacks.map((stack) => composeSaved(stack, canvas));
  const trace: Rendering['trace'] = (picture) => tracerOver(stackOf(pictures[picture], true), canvas);
  const rendering = { pictures: exact, canvas, trace, warnings: [...findings.values()] };
  return size ? previewOf(rendering, size) : rendering;
}

/** What floats, or hovers, is on the sea, so that it leaves a wake. */
function worldFor({ subject, assets, appearance }: EffectsRequest, report: Report): World {
  const { medium, waterLine } = subject.habitat;
  const depth = appearance.submerged || (medium === 'water' || subject.traits.floats ? waterLine : undefined);
  const floor = SPOT.y - appearance.altitude;
  const ground = new Ground(
    depth === undefined ? { height: floor, sea: 0 } : { height: floor - 1, sea: SPOT.y + depth },
  );
  return { ...climateOf({ fields: new Map() }), ground, seed: 1, wind: [0, 0], frames: framesFrom(assets, report) };
}

function roleOf({ subject, activity, orientation, appearance }: EffectsRequest, heading: number): Role {
  const footing = (unit: ModelSubject): Footing =>
    footingOf({ fields: unit.definition }, unit.model, unit.traits.structure);
  return {
    subject,
    team: appearance.team,
    footing: footing(subject),
    stance: { ...SPOT, ...orientation, heading },
    action: activity.action,
    start: 0,
    productFooting: activity.product && footing(activity.product),
  };
}

function viewAround(role: Role, { ground }: World, arms: readonly (Weapon | undefined)[]): Box {
  const around = (pen: Point, radius: number): Box => boxAroundModel(pen, radius + ROOM);
  const own = around(HOTSPOT, radiusOf(poseMesh(role.subject.mesh, restPose(role.subject.mesh), role.stance)));
  const targets =
    role.action === 'fire' ? arms.map((weapon) => around(penAt(targetAt(role, 0, ground, weapon).least), 0)) : [];
  return unionOf([own, around(hotspotOf({ ...SPOT, y: ground.at(SPOT.x, SPOT.z) }), 0), ...targets]) as Box;
}

function unitDrawing(
  state: FrameState,
  { stance }: Role,
  { appearance }: Pick<EffectsRequest, 'appearance'>,
): Drawing[] {
  const call = buildDrawCall(state, stance, appearance);
  const images: Drawing['images'] = (_, traced) =>
    drawSubject({ ...call, traced }).map(({ image, kind }) => ({ image: shifted(image, HOTSPOT.x, HOTSPOT.y), kind }));
  return [{ box: boxAroundModel(HOTSPOT, posedModel(call).radius), thing: () => ({ type: 'ground' }), images }];
}

function wreckDrawing(role: Role, { subject, assets, appearance }: EffectsRequest, report: Report): Drawing[] {
  const wreck = corpseOf(subject, assets, report)?.subject;
  if (!wreck) return [];
  if (wreck.kind === 'sprite')
    return [spriteDrawing(spriteLayers(wreck.sprite, 0), HOTSPOT, () => ({ type: 'sprite', name: wreck.name }))];
  const [state] = simulate({ subject: wreck, activity: IDLE, timeline: { tick: 0, frames: 1, step: 1 } }).states;
  return unitDrawing(state, role, { appearance: { ...appearance, team: 0, structure: undefined, cloaked: false } });
}

/** Measured from the unit. Each pixel of an effect has that effect among its origins. */
function imagesOf(drawing: Drawing, view: Box, traced: boolean): Stack {
  const thing = traced ? drawing.thing() : undefined;
  const saved = scope(() =>
    drawing
      .images(view, traced)
      .map((each) => saveScreenImage({ ...each, image: shifted(each.image, -HOTSPOT.x, -HOTSPOT.y) })),
  );
  if (!thing || thing.type === 'ground') return saved;
  return saved.map((each) => {
    const { coverage, origins } = each.image;
    const at = (pixel: number): Origin => (coverage?.[pixel * 2] ? [thing, origins?.at(pixel)] : undefined);
    return { ...each, image: { ...each.image, origins: { at } } };
  });
}

/** Effects are sprites, and cannot be drawn anew at another size. */
function previewOf({ pictures, canvas, trace, warnings }: Rendering, size: Size): Rendering {
  const fit = fitInto(canvas.box, size, canvas.colors, canvas.tile);
  checkLimit('picturePixels', size.width * size.height * pictures.length);
  return {
    pictures: pictures.map((picture) => pictureOn(fit.canvas, resample(fit, [rgbaOf(picture)]))),
    canvas: fit.canvas,
    fitScale: fit.fitScale,
    warnings,
    trace(picture) {
      const originAt = trace(picture);
      return (x, y) => {
        const point = fromPreview(fit, x, y);
        return point && originAt(point.x - canvas.box.left, point.y - canvas.box.top);
      };
    },
  };
}
