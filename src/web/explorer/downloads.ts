// The files that the page downloads. Each is what the command line would write.

import { toBase64 } from '@exodus/bytes/base64.js';
import { damageAmong } from '../../analysis/lacks.js';
import { ButtonPlaces } from '../../assets/button-places.js';
import type { Subject } from '../../assets/subject.js';
import { applyRules } from '../../diagnostics/finding.js';
import { checkLimit } from '../../diagnostics/limits.js';
import { storedEntries } from '../../formats/gaf-entries.js';
import { fileStem } from '../../host/file-names.js';
import type { FullLook, Look } from '../../look/look.js';
import { type Format, formatOf } from '../../output/formats.js';
import { type Output, renderOutput } from '../../output/output.js';
import type { Box } from '../../raster/box.js';
import { drawButtons, fileNameOf, isUnitButton } from '../../tools/batch/button-art.js';
import { renderLook } from '../../views/render.js';
import { isInParts, viewOf } from './battlefield.js';
import { controlsFor } from './controls.js';
import type { Explorer } from './explorer.js';
import type { Files } from './protocol.js';
import { isFitted } from './protocol.js';

export function outputOf(subject: Subject, look: FullLook, format: Format): Output {
  if (isInParts(subject, look)) checkLimit('exploredSide', zoomedLength(viewOf(subject, look), look));
  else if (look.zoom !== undefined)
    checkLimit('exploredSide', zoomedLength(renderLook(subject, { ...look, zoom: 1 }).pictures[0], look));
  return renderOutput(subject, look, format);
}

export function zoomedLength({ width, height }: Pick<Box, 'width' | 'height'>, { zoom = 1 }: Look): number {
  return Math.max(width, height) * zoom;
}

/** One subject's part of a zip, in as much of the look as applies to it. */
export function filesOf({ source, rules }: Explorer, subject: Subject, wanted: FullLook, format: Format): Files {
  const { store } = source;
  const { look } = controlsFor(subject, lookIn(format, wanted));
  if (!formatOf(format).dithers) look.dither = undefined;
  const damageOf = ({ picture }: Output): string | undefined =>
    damageAmong(store, picture.warnings, (finding) => applyRules([finding], rules).length === 0)[0]?.message;

  if (!isUnitButton(subject, format)) {
    const output = outputOf(subject, look, format);
    const name = fileStem(subject.name) + formatOf(format).ending;
    return { files: [{ name, base64: toBase64(output.bytes) }], damage: damageOf(output) };
  }
  const places = source.keep(['places'], () => new ButtonPlaces(store)).of(subject.name);
  const output = drawButtons(subject, look, subject, places);
  const files = output.buttons.map(({ unit, path, gaf }) => {
    const file = store.files.find(path);
    const into = file?.read();
    // A file that cannot take the button must fail this unit, and not the whole zip.
    if (file && into) storedEntries(into, file.shown);
    const button = { unit, path, into: into && toBase64(into), isOfGame: file?.layer.isBase };
    return { name: fileNameOf(store, { unit, path }), base64: toBase64(gaf), button };
  });
  return { files, damage: damageOf(output) };
}

/** A format with a look of its own sets the size, and also the view of a picture that would be exact. */
function lookIn(format: Format, wanted: FullLook): FullLook {
  const own = formatOf(format).look;
  if (!own) return wanted;
  return { ...wanted, ...own, ...(isFitted(wanted) && { view: wanted.view }) };
}
