// The one picture of `render`, made ready for its file. Unlike a batch, it replaces a picture of any other subject.

import type { SubjectName } from '../../assets/select.js';
import type { LoadedSubject } from '../../assets/subject.js';
import type { Finding } from '../../diagnostics/finding.js';
import { bandedPng, headOf } from '../../host/banded-png.js';
import { readIfPresent } from '../../host/read.js';
import type { Contents } from '../../host/write.js';
import type { FullLook } from '../../render/look.js';
import { bandedOutput, type Format, type Output, renderOutput } from '../../render/output.js';
import { isUnmarked, refusalOfBlank, refuseOtherEntries } from './save.js';

interface Single extends Pick<Output, 'picture' | 'atlas'> {
  contents: Contents;
  /** Whether writing it changes a file that does not carry our mark. */
  replacesUnmarked: boolean;
  /** Why the file must stay as it is. */
  kept?: Finding;
}

/** Writes nothing. `file` is undefined for standard output. */
export function drawSingle(
  subject: LoadedSubject,
  look: FullLook,
  format: Format,
  owner: SubjectName,
  file: string | undefined,
): Single {
  const banded = bandedOutput(subject, look, format);
  if (banded) {
    const replacesUnmarked = file !== undefined && isUnmarked(headOf(file));
    return { picture: banded.head, contents: () => bandedPng(banded), replacesUnmarked };
  }
  const { picture, atlas, encode } = renderOutput(subject, look, format, owner);
  const contents = encode();
  const single = { picture, atlas, contents, replacesUnmarked: false };
  const existing = file === undefined ? undefined : readIfPresent(file);
  if (file === undefined || !existing || existing.equals(contents)) return single;
  if (format === 'gaf') refuseOtherEntries(existing, file);
  const kept = refusalOfBlank(picture, existing, file, subject.colors.palette);
  return { ...single, replacesUnmarked: isUnmarked(existing), kept };
}
