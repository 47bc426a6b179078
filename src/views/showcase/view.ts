// The showcase view: a finished build picture of a unit at its work, or of several side by side.

import { MODEL_KINDS } from '../../assets/kinds.js';
import { storeOf } from '../../assets/store.js';
import type { ModelSubject } from '../../assets/subject.js';
import { checkLimit, LIMITS } from '../../diagnostics/limits.js';
import { option } from '../../diagnostics/option-names.js';
import type { Picture } from '../../formats/picture.js';
import type { DrawCall } from '../../game/unit/draw-call.js';
import { pictureFrom } from '../../look/background.js';
import { isShowcase } from '../../look/clashes.js';
import type { LookOptions } from '../../look/options.js';
import { sizeOf } from '../../look/request.js';
import type { MeshPiece } from '../../model/mesh.js';
import type { LandName } from '../../model/traits.js';
import { SETTLED_TICK } from '../../script/actions.js';
import type { ScriptEvent } from '../../script/events.js';
import type { Canvas } from '../canvas.js';
import { pictureOn } from '../canvas.js';
import type { ModelDrawing } from '../model/draw.js';
import { drawModel } from '../model/draw.js';
import type { ModelDefaults } from '../model/request.js';
import { MODEL_OPTIONS, modelRequest } from '../model/request.js';
import type { View } from '../view.js';
import type { PoseChoice } from './best-pose.js';
import { AT_WORK, choosePose, targetOf } from './best-pose.js';
import { castOf, homeFindings, homeOf, isArmed, isBuilder, isUpgrade, landOf, productOf, teamOf } from './casting.js';
import type { Shot } from './framing.js';
import type { Showcase } from './picture.js';
import { DEFAULT_FOV, DEFAULT_SUN, drawShowcase } from './picture.js';
import type { Performer } from './staging.js';
import { stage } from './staging.js';

/** The size of the game's unit pictures. */
const USUAL_SIZE = { width: 96, height: 96 };

/** An aircraft dips its nose, and banks to show its back: in game units. */
const FLYING = { pitch: 0x0300, bank: 0x0800 };

/** The names that modellers give to a muzzle's flash, which only a script would hide. */
const FLASH = /^\w*(flare|flash|muzzle)\w*$/i;

const AS_UPGRADE: PoseChoice = { pose: 'stored', tick: SETTLED_TICK, reason: "an upgrade's script only hides it" };

/** How much of its product a factory has built. */
const USUAL_PROGRESS = 62;

export interface ShowcaseRequest extends Performer {
  view: 'showcase';
  shot: Shot & Pick<Showcase, 'samples' | 'sun'>;
  land: LandName;
  ground: Picture | undefined;
  backdrop: Picture | undefined;
  overlay: Picture | undefined;
  /** Undefined if the look says what the pose is. */
  choice: PoseChoice | undefined;
}

const isPortrait = ({ view }: LookOptions): boolean => view === 'portrait';

export const showcaseView: View<ShowcaseRequest> = {
  title: 'the showcase view',
  kinds: MODEL_KINDS,
  chosenBy: { holds: isShowcase, advice: () => `Add ${option('view', 'showcase')}.` },
  takes: [
    ...MODEL_OPTIONS,
    ...(['size', 'samples', 'scale', 'view', 'setting', 'land', 'ground', 'backdrop', 'overlay'] as const),
    ...(['elevation', 'fov', 'sun', 'margin', 'effects', 'product', 'built'] as const),
  ],
  clashes: [
    {
      refuses: ['background'],
      because: ['view', 'setting', 'backdrop'],
      holds: (options) => withPreset(options).setting !== 'none' || options.backdrop,
      problem: () => `shows in the showcase view only with ${option('setting', 'none')}, and no ${option('backdrop')}.`,
    },
    {
      refuses: ['action'],
      because: ['view'],
      holds: ({ action }) => action === 'die',
      problem: () => `cannot be die in the showcase view. Draw the unit's wreck, or drop ${option('view')}.`,
    },
  ],
  checkLimits(options) {
    const { width, height, samples } = shotOf(options);
    checkLimit('showcaseSide', Math.max(width, height), undefined, ['size']);
    checkLimit('sampleSide', Math.max(width, height) * samples, undefined, ['size', 'samples']);
  },
  borrows: castOf,
  request: (subject, options) => showcaseRequest(subject, withPreset(options)),
  draw: (request) => drawModel(request, (calls, events) => drawCalls(calls, events, request)),
};

/** A portrait is this view with nothing around the unit. */
const withPreset = (options: LookOptions): LookOptions =>
  isPortrait(options) ? { setting: 'none', effects: false, ...options } : options;

function showcaseRequest(subject: ModelSubject, options: LookOptions): ShowcaseRequest {
  const { action, tick, script, pose, setting = 'auto', land = 'auto', effects = true } = options;
  const home = homeOf(subject);
  const isPosed = (action ?? tick ?? pose) !== undefined || script === false || subject.projectile;
  const isUnfinished = options.product === undefined && options.built?.some((percent) => percent < 100);
  const works =
    options.product !== undefined || (effects && isBuilder(subject) && (!isUnfinished || subject.traits.structure));
  const choice = isPosed
    ? undefined
    : isUpgrade(subject) || home.role === 'upgrade'
      ? AS_UPGRADE
      : choosePose(subject, works);
  const isLevel = options.pitch === undefined && options.bank === undefined;
  const flies = subject.traits.canFly && isLevel && ['auto', 'sky', 'none'].includes(setting);
  const defaults = { ...(choice && defaultsFor(subject, choice)), tilt: flies ? FLYING : undefined };

  const hasPad = choice ? choice.hasPad : action === 'build' && works && choosePose(subject, true).hasPad;
  const product = options.product === undefined && hasPad ? productOf(subject) : undefined;
  const isMaking = options.product !== undefined || product;
  const { team = teamOf(home.resident), built = isMaking ? [USUAL_PROGRESS, USUAL_PROGRESS] : undefined } = options;
  // A building may look best as it opens to make its upgrade, but it then makes nothing.
  const startsEffects = effects && (works || choice?.pose !== 'build');
  const activity = { ...defaults.activity, ...(product && { product }), effects: startsEffects ? AT_WORK : undefined };
  const request = modelRequest(subject, { ...options, team, built }, { ...defaults, activity });

  const { heading, pitch, bank, directions, step, shading } = options;
  const ofBuilding = {
    heading,
    pitch,
    bank,
    directions,
    step,
    shading,
    team,
    frames: request.timeline.frames,
    effects: false,
  };
  const building = home.role === 'upgrade' ? showcaseRequest(home.resident, ofBuilding) : undefined;
  const read = (name: 'ground' | 'backdrop' | 'overlay'): Picture | undefined =>
    options[name] && pictureFrom(options[name], storeOf(subject).pictures, `the ${name}`);
  return {
    ...request,
    view: 'showcase',
    warnings: request.warnings.concat(homeFindings(subject, home)),
    shot: shotOf(options),
    setting,
    land: land === 'auto' ? landOf(home.resident) : land,
    isGrey: team === 'none',
    ground: read('ground'),
    backdrop: read('backdrop'),
    overlay: read('overlay'),
    choice,
    home,
    muzzle: request.timeline.frames === 1 && isArmed(subject) && !works ? choice?.muzzle : undefined,
    building,
    beside: [],
  };
}

function shotOf(options: LookOptions): ShowcaseRequest['shot'] {
  const { scale, margin, elevation, fov = DEFAULT_FOV, sun = DEFAULT_SUN, antialias = true } = options;
  const { width, height } = sizeOf(options) ?? USUAL_SIZE;
  // In a large picture a texel spans several pixels, and only edges need samples.
  const { samples = !antialias ? 1 : Math.min(width, height) < 256 ? 3 : 2 } = options;
  return { width, height, samples, scale, margin, elevation, fov, sun };
}

function defaultsFor(subject: ModelSubject, choice: PoseChoice): ModelDefaults {
  const { script, mesh } = subject;
  const { pose, tick, actionStart, hide } = choice;
  if (pose !== 'stored') {
    const action = pose === 'rest' ? undefined : pose;
    return { activity: { action, actionStart, target: targetOf(subject, action), expectsRest: false }, tick, hide };
  }
  // In an upgrade, a piece of one face is a marker or a frame of some effect.
  const isEffect = ({ name, faces }: MeshPiece): boolean =>
    FLASH.test(name) || (choice === AS_UPGRADE && faces.length === 1);
  // A script that is missing is still worth its warning.
  return {
    activity: { script: !script },
    tick,
    hide: mesh.pieces
      .slice(1)
      .filter(isEffect)
      .map(({ name }) => name),
  };
}

/** Several subjects on one ground, seen without perspective so that their sizes compare. */
export function lineupRequest(subjects: readonly ModelSubject[], options: LookOptions): ShowcaseRequest {
  const size = options.size ?? [Math.min(LINEUP.height * subjects.length, LIMITS.showcaseSide.most), LINEUP.height];
  const shared: LookOptions = {
    effects: false,
    pitch: 0,
    fov: 0,
    elevation: LINEUP.elevation,
    margin: LINEUP.margin,
    size,
    ...withPreset(options),
  };
  const [first, ...beside] = subjects.map((subject) => showcaseRequest(subject, shared));
  return { ...first, beside };
}

const LINEUP = { height: 256, elevation: 20, margin: 6 };

/** Finished build pictures, all from one camera. */
function drawCalls(
  calls: readonly DrawCall[],
  events: readonly ScriptEvent[],
  request: ShowcaseRequest,
): ModelDrawing<Iterable<Picture>> {
  const { subject, shot, land, ground, backdrop, overlay, background: tile } = request;
  const { width, height } = shot;
  const isBare = request.setting === 'none';
  const { tableaux, setting, floor, warnings } = stage(request, calls, events);
  const background: Picture | undefined = tile && {
    format: 'rgba',
    width,
    height,
    pixels: tile.rgba(width, height),
    warnings: [],
  };

  const drawing = drawShowcase(tableaux, {
    ...shot,
    setting,
    land,
    floor,
    behind: backdrop ?? background ?? (isBare ? undefined : 'scenery'),
    ground,
    overlay,
    hasShadow: !isBare || request.appearance.shadow,
  });
  const box = { left: 0, top: 0, width, height };
  const canvas: Canvas = { box, hotspot: drawing.hotspot, format: 'rgba', samples: 1, colors: subject.colors, tile };
  function* pictures(): Generator<Picture> {
    for (const pixels of drawing.pixels) yield pictureOn(canvas, pixels);
  }
  return {
    pictures: pictures(),
    canvas,
    painted: drawing.fitScale !== undefined,
    fitScale: drawing.fitScale,
    setting: isBare ? 'none' : setting,
    land: isBare ? undefined : land,
    warnings,
    trace: drawing.trace,
  };
}
