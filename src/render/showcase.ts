import type { LoadedSubject } from '../assets/subject.js';
import { checkLimit } from '../diagnostics/limits.js';
import type { Picture } from '../formats/picture.js';
import type { DrawCall } from '../game/draw-call.js';
import type { Setting } from '../model/traits.js';
import { type Body, bodyOf } from '../thumbnail/showcase/body.js';
import { floorUnder, isSubmerged } from '../thumbnail/showcase/framing.js';
import { drawShowcase } from '../thumbnail/showcase/picture.js';
import type { BackgroundTile } from './background.js';
import { withBestPose } from './best-pose.js';
import { type Canvas, pictureOn, type RenderResult } from './compose.js';
import type { PictureSource } from './option-types.js';
import type { Settings, ShowcaseSettings } from './settings.js';

/** An aircraft climbs a little, and banks to show its back: in game units. */
const FLYING = { pitch: -0x0500, bank: 0x0900 };

/** The settings with what this view chooses where the look does not: the pose, and an aircraft's tilt. */
export function showcased(subject: LoadedSubject, asked: Settings): Settings {
  const settings = withBestPose(subject, asked);
  const { given, orientation } = settings;
  const isInSky = ['auto', 'sky', 'none'].includes(given.setting ?? 'auto');
  const isLevel = given.pitch === undefined && given.bank === undefined && !orientation.pitch && !orientation.bank;
  return subject.traits.canFly && isInSky && isLevel
    ? { ...settings, orientation: { ...orientation, ...FLYING } }
    : settings;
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
    source && pictureFrom(source, subject, role);
  const background: Picture | undefined = tile && {
    format: 'rgba',
    width,
    height,
    pixels: tile.rgba(width, height),
    warnings: [],
  };
  const backdrop = read(look.backdrop, 'the backdrop');
  const isBare = look.setting === 'none';

  const drawing = drawShowcase(bodies, {
    ...look,
    // With nothing around it, a ship is shown whole and a submarine in daylight.
    setting: isBare && setting !== 'sky' ? 'land' : setting,
    floor: floorUnder(
      bodies,
      isBare && setting !== 'sky' ? 'land' : setting,
      waterLine,
      medium !== 'land' && medium !== 'sea-bed',
    ),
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

function pictureFrom(source: PictureSource, { pictures }: LoadedSubject, role: string): Picture {
  if ('rgb' in source)
    return { format: 'rgba', width: 1, height: 1, pixels: Uint8Array.of(...source.rgb, 255), warnings: [] };
  return pictures.read('file' in source ? source.file : source.picture, role);
}
