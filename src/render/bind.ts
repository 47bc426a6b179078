import type { LoadedSubject } from '../assets/subject.js';
import { checkLimit } from '../diagnostics/limits.js';
import { findLoop } from './loop.js';
import { poseEditor } from './pose-edits.js';
import type { Settings } from './settings.js';
import { showcaseDefaults } from './showcase.js';

/**
 * Fills in what only the subject can tell: the showcase view's pose, the pieces that `pose`, `hide` and `show` mean,
 * the pose file's orientation, and the frames of a loop. Settings that need none of it, or have had it, stay the same.
 */
export function bindSettings(subject: LoadedSubject, asked: Settings): Settings {
  const { given, showcase } = asked;
  const edits = given.pose ?? given.hide ?? given.show;
  if (asked.bound || (edits === undefined && given.frames !== 'loop' && !showcase)) return asked;

  const { settings, hide } = showcase ? showcaseDefaults(subject, asked) : { settings: asked, hide: [] };
  const editor = poseEditor(subject, { ...given, hide: [...hide, ...(given.hide ?? [])] });
  const angle = (name: keyof Settings['orientation']): number =>
    given[name] ?? editor.orientation[name] ?? settings.orientation[name];
  const orientation = { heading: angle('heading'), pitch: angle('pitch'), bank: angle('bank') };
  const bound = {
    editPose: edits === undefined && hide.length === 0 ? undefined : editor.apply,
    warnings: editor.warnings,
  };
  const posed = { ...settings, orientation, bound };
  if (given.frames !== 'loop') return posed;

  const { tick, frames, warnings } = findLoop(subject, posed);
  checkLimit('frames', frames * settings.directions, subject.files.model, ['frames', 'directions']);
  checkLimit('ticks', (frames - 1) * settings.step, subject.files.model);
  return { ...posed, tick, frames, bound: { ...bound, warnings: [...bound.warnings, ...warnings] } };
}
