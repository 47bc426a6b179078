import type { AssetStore } from '../../assets/store.js';
import type { ModelSubject } from '../../assets/subject.js';
import type { TextureEntry } from '../../assets/textures.js';
import { attempt, TaRasterError } from '../../diagnostics/error.js';
import type { Finding } from '../../diagnostics/finding.js';
import { counted } from '../../diagnostics/words.js';
import { sameBytes } from '../../formats/bytes.js';
import { TRANSPARENT } from '../../model/colors.js';
import type { Texture, TextureFrame } from '../../model/texture.js';
import { isPolygon } from './model.js';
import { lintFinding } from './rules.js';

const MISREAD_WIDTH = 128;

const holeCounts = new WeakMap<Texture, number>();

/** Textures that the game would draw wrongly on this subject, each at the first face that shows it. */
export function misdrawnTextures({ mesh, file, traits, projectile }: ModelSubject): Finding[] {
  // A projectile goes straight to the screen, and that way has neither flaw.
  if (projectile) return [];
  const seen = new Set<Texture>();
  const findings: Finding[] = [];
  for (const { name: piece, faces } of mesh.pieces) {
    for (const { texture, index: face } of faces.filter(isPolygon)) {
      if (!texture || seen.has(texture)) continue;
      seen.add(texture);
      const holes = holesIn(texture);
      if (holes > 0) {
        const problem =
          `texture ${texture.name} of ${texture.file} has ${counted(holes, 'texel')} of index ${TRANSPARENT}. ` +
          'The game takes that index for transparent, so the ground shows through. Repaint with another dark red.';
        findings.push(lintFinding('transparent-texel', file, problem, { piece, face, texture: texture.name }));
      }
      if (!traits.keyPlane && texture.frames.some(({ width }) => width === MISREAD_WIDTH)) {
        const problem =
          `texture ${texture.name} is ${MISREAD_WIDTH} wide, and the unit lacks ZBuffer=1. The game then reads it as 64 ` +
          `wide${traits.structure ? ' when anti-aliasing is off' : ''}, and scrambles it. Set ZBuffer=1, or resize it.`;
        findings.push(lintFinding('misread-texture', file, problem, { piece, face }));
      }
    }
  }
  return findings;
}

function holesIn(texture: Texture): number {
  let count = holeCounts.get(texture);
  if (count === undefined) {
    count = 0;
    // Frames may share their pixels.
    for (const pixels of new Set(texture.frames.map((frame) => frame.pixels))) {
      for (let at = pixels.indexOf(TRANSPARENT); at >= 0; at = pixels.indexOf(TRANSPARENT, at + 1)) count++;
    }
    holeCounts.set(texture, count);
  }
  return count;
}

/** The entries of one name that the game never reaches. What the base game hides of its own is not the mod's doing. */
export function hiddenTextures({ textures, colors }: AssetStore, name: string): Finding[] {
  const [winner, ...others] = textures.rivals(name);
  const framesOf = (entry: TextureEntry): readonly TextureFrame[] | TaRasterError =>
    attempt(() => entry.decode(colors).frames);
  const names = [name];
  const losers = new Map(others.map((entry) => [entry.file, entry]));

  return [...losers].flatMap(([file, loser]) => {
    if (file.layer.isBase && winner.file.layer.isBase) return [];
    const hider = winner.file === file ? 'an earlier one in the same file' : `the one in ${winner.file.shown}`;
    const tell = (outcome: string, severity: Finding['severity']): Finding =>
      lintFinding('hidden-texture', file.shown, `texture ${name} is hidden by ${hider}. ${outcome}`, {
        severity,
        names,
      });
    const isCopy = areAlike(framesOf(winner), framesOf(loser));
    if (file.layer.isBase) return isCopy ? [] : tell("The game draws that one on the base game's models too.", 'note');
    if (isCopy) return tell('They are alike, so this one can go.', 'note');
    return tell('The game uses only the first that it finds, and they differ. Rename or remove one.', 'warning');
  });
}

function areAlike(a: readonly TextureFrame[] | TaRasterError, b: readonly TextureFrame[] | TaRasterError): boolean {
  if (a instanceof TaRasterError || b instanceof TaRasterError || a.length !== b.length) return false;
  return a.every(({ width, pixels }, at) => width === b[at].width && sameBytes(pixels, b[at].pixels));
}
