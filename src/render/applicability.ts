import type { LoadedSubject } from '../assets/subject.js';
import { drawsModel } from '../model/projectile.js';
import { usageError } from '../problems/error.js';
import type { Finding } from '../problems/finding.js';
import { isUnfinished, type Settings } from './settings.js';

/** Refuses an option that this kind of subject cannot show, and warns of what the picture will lack. */
export function checkApplicable(subject: LoadedSubject, settings: Settings): Finding[] {
  const { kind, name, projectile } = subject;
  const needsScript = kind !== 'unit' && ((settings.action && '--action') || (settings.product && '--product'));
  if (needsScript) throw usageError(`${needsScript} needs a unit's script, but ${name} is a ${kind}.`);
  if (!projectile) return [];

  const needsImage =
    (settings.structure && '--structure') ||
    (isUnfinished(settings) && '--built') ||
    (settings.submerged > 0 && '--submerged') ||
    (settings.cloaked && '--cloaked');
  if (needsImage) throw usageError(`${needsImage} does not apply to a projectile, and ${name} is a weapon.`);

  const warnings: Finding[] = [];
  const warn = (rule: string, message: string): number =>
    warnings.push({ rule, severity: 'warning', message, file: subject.files.definition });
  if (!drawsModel(projectile)) {
    const { renderType } = projectile;
    warn(
      'undrawn-projectile',
      `The game draws no model for ${name}, whose rendertype is ${renderType} and not 1, 3 or 6.`,
    );
  }
  if (settings.shadow && !projectile.shadow()) {
    warn('missing-shadow', "No layer has anims/fx.gaf with the projectiles' shadow. Add the base game with --game.");
  }
  return warnings;
}

export function emptyPictureNote({ name, files }: LoadedSubject): Finding {
  const message = `The picture of ${name} is empty: no face of ${files.model} shows in this pose.`;
  return { rule: 'empty-picture', severity: 'note', message, file: files.model };
}
