import { MODEL_KINDS } from '../../assets/kinds.js';
import { storeOf } from '../../assets/store.js';
import type { ModelSubject } from '../../assets/subject.js';
import { checkLimit } from '../../diagnostics/limits.js';
import { option } from '../../diagnostics/option-names.js';
import type { Picture } from '../../formats/picture.js';
import type { DrawCall } from '../../game/unit/draw-call.js';
import { pictureFrom } from '../../look/background.js';
import type { LookOptions } from '../../look/options.js';
import { sizeOf } from '../../look/request.js';
import type { Setting } from '../../model/traits.js';
import { type Canvas, pictureOn, tracerOver } from '../canvas.js';
import { drawModel, type ModelDrawing } from '../model/draw.js';
import { MODEL_OPTIONS, type ModelDefaults, type ModelRequest, modelRequest } from '../model/request.js';
import type { View } from '../view.js';
import { choosePose, type PoseChoice } from './best-pose.js';
import { type Body, bodyOf } from './body.js';
import { floorUnder, isSubmerged, type Shot } from './framing.js';
import { DEFAULT_FOV, DEFAULT_SUN, drawShowcase, type Showcase } from './picture.js';

/** The size of the game's unit pictures. */
const USUAL_SIZE = { width: 96, height: 96 };

/** An aircraft dips its nose, and banks to show its back: in game units. */
const FLYING = { pitch: 0x0300, bank: 0x0800 };

/** The names that modellers give to a muzzle's flash, which only a script would hide. */
const FLASH = /^\w*(flare|flash|muzzle)\w*$/i;

export interface ShowcaseRequest extends ModelRequest {
  view: 'showcase';
  shot: Shot & Pick<Showcase, 'samples' | 'sun' | 'neutralTeam'>;
  setting: Setting | 'auto' | 'none';
  ground: Picture | undefined;
  backdrop: Picture | undefined;
  overlay: Picture | undefined;
  /** Undefined if the look says what the pose is. */
  choice: PoseChoice | undefined;
}

export const showcaseView: View<ShowcaseRequest> = {
  title: 'the showcase view',
  kinds: MODEL_KINDS,
  chosenBy: { holds: ({ view }) => view === 'showcase', advice: () => `Add ${option('view', 'showcase')}.` },
  takes: [
    ...MODEL_OPTIONS,
    ...(['size', 'samples', 'scale', 'view', 'setting', 'ground', 'backdrop', 'overlay'] as const),
    ...(['elevation', 'fov', 'sun', 'margin'] as const),
  ],
  clashes: [
    {
      refuses: ['background'],
      because: ['view', 'setting', 'backdrop'],
      holds: ({ setting, backdrop }) => setting !== 'none' || backdrop,
      problem: () => `shows in the showcase view only with ${option('setting', 'none')}, and no ${option('backdrop')}.`,
    },
  ],
  checkLimits(options) {
    const { width, height, samples } = shotOf(options);
    checkLimit('showcaseSide', Math.max(width, height), undefined, ['size']);
    checkLimit('sampleSide', Math.max(width, height) * samples, undefined, ['size', 'samples']);
  },
  request(subject, options) {
    const { action, tick, script, pose, setting = 'auto' } = options;
    const isPosed = (action ?? tick ?? pose) !== undefined || script === false || subject.projectile;
    const choice = isPosed ? undefined : choosePose(subject);
    const isLevel = options.pitch === undefined && options.bank === undefined;
    const flies = subject.traits.canFly && isLevel && ['auto', 'sky', 'none'].includes(setting);
    const defaults = { ...(choice && defaultsFor(subject, choice)), tilt: flies ? FLYING : undefined };
    const read = (name: 'ground' | 'backdrop' | 'overlay'): Picture | undefined =>
      options[name] && pictureFrom(options[name], storeOf(subject).pictures, `the ${name}`);
    return {
      ...modelRequest(subject, options, defaults),
      view: 'showcase',
      shot: shotOf(options),
      setting,
      ground: read('ground'),
      backdrop: read('backdrop'),
      overlay: read('overlay'),
      choice,
    };
  },
  draw: (request) => drawModel(request, (calls) => drawCalls(calls, request)),
};

function shotOf(options: LookOptions): ShowcaseRequest['shot'] {
  const { scale, margin, elevation, fov = DEFAULT_FOV, sun = DEFAULT_SUN, team } = options;
  const { antialias = true, samples = antialias ? 3 : 1 } = options;
  const { width, height } = sizeOf(options) ?? USUAL_SIZE;
  return { width, height, samples, scale, margin, elevation, fov, sun, neutralTeam: team === 'none' };
}

function defaultsFor({ script, mesh }: ModelSubject, { pose, tick, actionStart, hide }: PoseChoice): ModelDefaults {
  if (pose !== 'stored') {
    const action = pose === 'rest' ? undefined : pose;
    return { activity: { action, actionStart, aimsAhead: true, expectsRest: false }, tick, hide };
  }
  const flashes = mesh.pieces.flatMap(({ name }, at) => (at > 0 && FLASH.test(name) ? name : []));
  // A script that is missing is still worth its warning.
  return { activity: { script: !script }, tick, hide: flashes };
}

/** Finished build pictures, all from one camera. */
function drawCalls(calls: readonly DrawCall[], request: ShowcaseRequest): ModelDrawing {
  const { subject, shot, ground, backdrop, overlay, background: tile } = request;
  const { width, height } = shot;
  checkLimit('picturePixels', width * height * calls.length);
  const bodies = calls.map(bodyOf);
  const { medium, waterLine } = subject.habitat;
  const isBare = request.setting === 'none';
  const setting =
    request.setting === 'auto' || request.setting === 'none' ? settingFor(subject, bodies[0]) : request.setting;
  const background: Picture | undefined = tile && {
    format: 'rgba',
    width,
    height,
    pixels: tile.rgba(width, height),
    warnings: [],
  };
  // With nothing around it, a ship is shown whole and a submarine in daylight.
  const shownIn = isBare && setting !== 'sky' ? 'land' : setting;

  const drawing = drawShowcase(bodies, {
    ...shot,
    setting: shownIn,
    floor: floorUnder(bodies, shownIn, waterLine, medium !== 'land' && medium !== 'sea-bed'),
    behind: backdrop ?? background ?? (isBare ? undefined : 'scenery'),
    ground,
    overlay,
    hasShadow: !isBare || request.appearance.shadow,
  });
  const box = { left: 0, top: 0, width, height };
  const canvas: Canvas = { box, hotspot: drawing.hotspot, format: 'rgba', samples: 1, colors: subject.colors, tile };
  return {
    pictures: drawing.pixels.map((pixels) => pictureOn(canvas, pixels)),
    canvas,
    painted: drawing.fitScale !== undefined,
    fitScale: drawing.fitScale,
    setting: isBare ? 'none' : setting,
    trace: (picture) => tracerOver([{ image: drawing.trace(picture), kind: 'solid' }], canvas),
  };
}

function settingFor(subject: ModelSubject, body: Body): Setting {
  const { medium, waterLine } = subject.habitat;
  if (medium === 'air' || subject.projectile) return 'sky';
  if (medium === 'land') return 'land';
  return medium === 'sea-bed' || isSubmerged(body, waterLine) ? 'underwater' : 'sea';
}
