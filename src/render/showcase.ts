import type { LoadedSubject } from '../assets/subject.js';
import { checkLimit } from '../diagnostics/limits.js';
import type { Picture } from '../formats/picture.js';
import type { DrawCall } from '../game/draw-call.js';
import type { Setting } from '../model/traits.js';
import { type Body, bodyOf } from '../thumbnail/showcase/body.js';
import { floorUnder, isSubmerged } from '../thumbnail/showcase/framing.js';
import { drawShowcase } from '../thumbnail/showcase/picture.js';
import { type BackgroundTile, pictureFrom } from './background.js';
import { poseChoiceFor } from './best-pose.js';
import { type Canvas, pictureOn, type RenderResult } from './compose.js';
import type { PictureSource } from './option-types.js';
import type { Settings, ShowcaseSettings } from './settings.js';

/** An aircraft dips its nose, and banks to show its back: in game units. */
const FLYING = { pitch: 0x0300, bank: 0x0800 };

/** The names that modellers give to a muzzle's flash, which only a script would hide. */
const FLASH = /^\w*(flare|flash|muzzle)\w*$/i;

/** What this view chooses where the look does not: the pose, the pieces to hide in it, and an aircraft's tilt. */
export function showcaseDefaults(subject: LoadedSubject, asked: Settings): { settings: Settings; hide: string[] } {
  const { given, orientation } = asked;
  const isInSky = ['auto', 'sky', 'none'].includes(given.setting ?? 'auto');
  const flies = subject.traits.canFly && isInSky && given.pitch === undefined && given.bank === undefined;
  const tilted = flies ? { ...asked, orientation: { ...orientation, ...FLYING } } : asked;
  const choice = poseChoiceFor(subject, asked);
  if (!choice) return { settings: tilted, hide: [] };

  const { pose, tick, actionStart, hide = [] } = choice;
  const action = pose === 'rest' || pose === 'stored' ? undefined : pose;
  const isStored = pose === 'stored';
  return {
    // A script that is missing is still worth its warning.
    settings: { ...tilted, action, actionStart, tick, aimsAhead: true, script: !isStored || !subject.script },
    hide: isStored ? subject.mesh.pieces.flatMap(({ name }, at) => (at > 0 && FLASH.test(name) ? name : [])) : hide,
  };
}

/** Finished build pictures, all from one camera. */
export function renderShowcase(
  subject: LoadedSubject,
  calls: readonly DrawCall[],
  look: ShowcaseSettings,
  tile: BackgroundTile | undefined,
): RenderResult {
  const { width, height } = look;
  checkLimit('picturePixels', width * height * calls.length);
  const bodies = calls.map(bodyOf);
  const { medium, waterLine } = subject.habitat();
  const setting = look.setting === 'auto' || look.setting === 'none' ? settingFor(subject, bodies[0]) : look.setting;
  const read = (source: PictureSource | undefined, role: string): Picture | undefined =>
    source && pictureFrom(source, subject.pictures, role);
  const background: Picture | undefined = tile && {
    format: 'rgba',
    width,
    height,
    pixels: tile.rgba(width, height),
    warnings: [],
  };
  const backdrop = read(look.backdrop, 'the backdrop');
  const isBare = look.setting === 'none';
  // With nothing around it, a ship is shown whole and a submarine in daylight.
  const shownIn = isBare && setting !== 'sky' ? 'land' : setting;

  const drawing = drawShowcase(bodies, {
    ...look,
    setting: shownIn,
    floor: floorUnder(bodies, shownIn, waterLine, medium !== 'land' && medium !== 'sea-bed'),
    behind: backdrop ?? background ?? (isBare ? undefined : 'scenery'),
    ground: read(look.ground, 'the ground'),
    overlay: read(look.overlay, 'the overlay'),
    hasShadow: !isBare || look.shadow,
  });
  const box = { left: 0, top: 0, width, height };
  const canvas: Canvas = { box, hotspot: drawing.hotspot, format: 'rgba', samples: 1, colors: subject.colors, tile };
  return {
    pictures: drawing.pixels.map((pixels) => pictureOn(canvas, pixels)),
    canvas,
    painted: drawing.fitScale !== undefined,
    fitScale: drawing.fitScale,
    setting: isBare ? 'none' : setting,
    trace: (picture) => [{ image: drawing.trace(picture), kind: 'solid' }],
  };
}

function settingFor(subject: LoadedSubject, body: Body): Setting {
  const { medium, waterLine } = subject.habitat();
  if (medium === 'air' || subject.projectile) return 'sky';
  if (medium === 'land') return 'land';
  return medium === 'sea-bed' || isSubmerged(body, waterLine) ? 'underwater' : 'sea';
}
