import type { LoadedSubject } from '../../assets/subject.js';
import type { Look } from '../../render/look.js';
import type { Reasons } from './protocol.js';

/** Takes out of a look what this subject, or the rest of the look, leaves no room for, and says why. */
export function applicable(subject: LoadedSubject, wanted: Look): { look: Look; disabled: Reasons } {
  const { kind, script, traits } = subject;
  const look = { ...wanted };
  const disabled: Reasons = {};
  function disable(when: unknown, options: (keyof Look)[], reason: string): void {
    for (const option of when ? options : []) {
      disabled[option] ??= reason;
      delete look[option];
    }
  }
  const thumbnail = look.size !== undefined;
  const isFactory = script?.functions.some(({ name }) => name.toLowerCase() === 'querybuildinfo');

  // In this order, since each line may depend on what the earlier ones have left.
  disable(kind === 'weapon', ['team', 'structure', 'built', 'submerged', 'cloaked'], 'Not for a projectile');
  disable(!script, ['script', 'action', 'product'], `This ${kind} has no script`);
  disable(!isFactory, ['product'], 'Only for a factory');
  disable(look.script === false, ['action', 'product'], 'Needs the script');
  disable(thumbnail, ['zoom', 'built', 'submerged', 'product'], 'Only for the exact picture');
  disable(!thumbnail, ['samples', 'scale', 'view'], 'Only for a thumbnail');
  const portrait = look.view === 'portrait';
  const hasStructure = (look.structure ?? traits.structure) || look.product !== undefined;
  disable(portrait, ['shadow', 'altitude'], 'A portrait has no shadow');
  disable(!look.shadow, ['altitude'], 'Needs the shadow');
  disable(!hasStructure && !portrait, ['shading'], 'The game shades only structures');
  disable(!hasStructure && !thumbnail, ['antialias'], 'The game anti-aliases only structures');
  disable(look.antialias === false, ['samples'], 'Needs anti-aliasing');
  return { look, disabled };
}
