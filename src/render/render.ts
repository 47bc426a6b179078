import type { LoadedSubject, Subject } from '../assets/subject.js';
import { attempt, TaRasterError, usageError } from '../diagnostics/error.js';
import type { Finding } from '../diagnostics/finding.js';
import { LIMITS } from '../diagnostics/limits.js';
import type { Picture } from '../formats/picture.js';
import { FILL_RULES } from '../model/engines.js';
import { drawsModel } from '../model/pose.js';
import { type BackgroundTile, loadBackground } from './background.js';
import { battlefieldRenderer } from './battlefield.js';
import { bindSettings } from './bind.js';
import { gridOf, type Renderer, type RenderResult, sheetOf, zoomed } from './compose.js';
import { emptyPictureNote } from './empty.js';
import { renderExact } from './exact.js';
import type { FrameOptions, Look } from './look.js';
import { checkOptionRules } from './option-rules.js';
import { namingOptions } from './refusal.js';
import { resolveLook, type Settings } from './settings.js';
import { renderShowcase } from './showcase.js';
import { buildDrawCalls, simulate } from './simulate.js';
import { spriteRenderer } from './sprite.js';
import { renderThumbnails } from './thumbnail.js';

/** Draws one picture of a subject: the game's exact pixels, or with `size` a thumbnail. */
export function render(subject: Subject, look: Look = {}): Picture {
  const settings = resolveLook(look);
  if (settings.frames * settings.directions > 1) throw usageError('render() draws one picture. Use renderFrames().');
  return renderAll(loaded(subject), settings).pictures[0];
}

/** Draws each frame of each direction in turn, all of one size and hotspot; with `sheet`, one picture of them all. */
export function renderFrames(subject: Subject, look: Look & FrameOptions): Picture[] {
  return renderAll(loaded(subject), resolveLook(look)).pictures;
}

function loaded(subject: Subject): LoadedSubject {
  if (typeof subject === 'object' && subject !== null && 'mesh' in subject) return subject as LoadedSubject;
  throw usageError('The subject must come from openAssets(source).load(name).');
}

/**
 * A script that throws a piece too far off to draw costs its pose, and not the picture.
 * @internal
 */
export function renderAll(subject: LoadedSubject, settings: Settings): RenderResult {
  const posed = attempt(() => namingOptions(settings.given, () => pipeline(subject, settings)()));
  if (!(posed instanceof TaRasterError)) return posed;
  const file = subject.script?.file;
  if (file === undefined || !settings.script || posed.limit !== 'extent') throw posed;

  const atRest = attempt(() => pipeline(subject, { ...settings, script: false })());
  if (atRest instanceof TaRasterError) throw posed;
  const problem = `it spreads the pieces past the limit of ${LIMITS.extent.most} ${LIMITS.extent.of}`;
  const message = `${file}: ${problem}, so the unit is drawn in its rest pose. Shorten the move, or hide the piece.`;
  for (const { warnings } of atRest.pictures)
    warnings.push({ rule: 'script-fault', severity: 'warning', message, file });
  return atRest;
}

/**
 * A subject and its settings give poses, then draw calls, then images of indices, then pictures. The scripts run once,
 * and the rest each time that the result is called, with the look's own orientation or another.
 * @internal
 */
export function pipeline(
  subject: LoadedSubject,
  unbound: Settings,
): (turned?: Settings['orientation']) => RenderResult {
  const lacks = checkSubject(subject, unbound);
  const settings = bindSettings(subject, unbound);
  const { zoom, background } = settings;
  const tile = background && loadBackground(background, subject);
  const rendererOf = subject.battlefield ? battlefieldRenderer : subject.sprite ? spriteRenderer : modelRenderer;
  const { draw, warnings, whyEmpty } = rendererOf(subject, settings, tile);
  let emptyNote: Finding | undefined;

  return (orientation) => {
    const result = draw(orientation);
    const pictures = result.pictures.map((picture) => zoomed(picture, zoom));
    // Nobody chose the length of a loop, so it is no reason to refuse its sheet.
    result.sheet = settings.sheet ? gridOf(pictures, settings.frames, settings.given.frames === 'loop') : undefined;
    result.pictures = result.sheet ? [sheetOf(pictures, result.sheet, subject.files.model)] : pictures;
    if (!result.painted) emptyNote ??= whyEmpty?.();
    for (const picture of result.pictures) {
      picture.subject = `${subject.kind}/${subject.name}`;
      picture.warnings = warnings.concat(lacks, result.painted ? [] : (emptyNote ?? []));
    }
    return result;
  };
}

function modelRenderer(subject: LoadedSubject, settings: Settings, tile: BackgroundTile | undefined): Renderer {
  const { thumbnail, showcase, zoom } = settings;
  const { states, warnings } = simulate(subject, settings);
  return {
    warnings,
    whyEmpty: () => emptyPictureNote(subject, settings, states[0].unit.pose),
    draw(orientation) {
      const calls = buildDrawCalls(states, orientation ? { ...settings, orientation } : settings);
      if (showcase) return renderShowcase(subject, calls, showcase, tile);
      return thumbnail ? renderThumbnails(calls, thumbnail, tile) : renderExact(calls, zoom, tile);
    },
  };
}

/**
 * Draws the exact picture at many headings (0..65535), unzoomed and over nothing.
 * @internal
 */
export function turntable(subject: LoadedSubject, look: Look): (heading: number) => Picture {
  const settings = {
    ...bindSettings(subject, resolveLook(look)),
    zoom: 1,
    background: undefined,
    thumbnail: undefined,
    showcase: undefined,
  };
  const draw = pipeline(subject, settings);
  return (heading) => draw({ ...settings.orientation, heading }).pictures[0];
}

/**
 * Refuses an option that this kind of subject cannot show, and warns of what the picture will lack.
 * @internal
 */
export function checkSubject(subject: LoadedSubject, settings: Settings): Finding[] {
  const { name, projectile } = subject;
  checkOptionRules(settings.given, subject);
  if (!projectile) return [];

  const warnings: Finding[] = [];
  const warn = (rule: Finding['rule'], message: string): number =>
    warnings.push({ rule, severity: 'warning', message, file: subject.files.definition });
  if (FILL_RULES[subject.mesh.engine].needsRenderType && !drawsModel(projectile)) {
    const cause = `whose rendertype is ${projectile.renderType} and not 1, 3 or 6`;
    warn('undrawn-projectile', `The game draws no model for ${name}, ${cause}.`);
  }
  if (settings.shadow && !projectile.shadow()) {
    warn('missing-shadow', "No layer has anims/fx.gaf with the projectiles' shadow. Add the base game with --game.");
  }
  return warnings;
}
