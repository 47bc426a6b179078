import type { SubjectName } from '../../assets/select.js';
import type { AssetStore } from '../../assets/store.js';
import type { LoadedSubject } from '../../assets/subject.js';
import { attempt, TaRasterError } from '../../diagnostics/error.js';
import { applyRules } from '../../diagnostics/finding.js';
import type { Picture } from '../../formats/picture.js';
import { describeSubject } from '../../inspect/describe-subject.js';
import { lintSubject } from '../../inspect/lint.js';
import { type Explorer, loadSubject } from './explorer.js';
import { piecesOf } from './pieces.js';
import type { SubjectDetails } from './protocol.js';

/** What is true of a subject in every look. */
export function detailsOf(explorer: Explorer, { name, kind }: SubjectName): SubjectDetails {
  const { store } = explorer.source;
  const [named] = store.select([name], { kind }).subjects;
  const findings = applyRules(lintSubject(store, named), explorer.rules);
  const subject = attempt(() => loadSubject(explorer, named));
  if (subject instanceof TaRasterError) return { findings, files: [], pieces: [], textures: [] };
  const { files, textures } = describeSubject(store, subject, {});
  return { findings, files: Object.values(files).filter((file) => file !== null), pieces: piecesOf(subject), textures };
}

/** One frame of a texture, in the subject's palette. */
export function texturePicture(store: AssetStore, { colors }: LoadedSubject, name: string, frame: number): Picture {
  const image = store.textures.match(name, colors).texture?.frames[frame];
  if (!image) throw new TaRasterError('not-found', `There is no frame ${frame} of a texture named "${name}".`);
  const { width, height, pixels } = image;
  return { format: 'indexed', width, height, pixels, palette: colors.palette, warnings: [] };
}
