// The files that the page downloads. Each is what the command line would write.

import { toBase64 } from '@exodus/bytes/base64.js';
import { damageAmong } from '../../analysis/lacks.js';
import type { Subject } from '../../assets/subject.js';
import { applyRules } from '../../diagnostics/finding.js';
import { checkLimit } from '../../diagnostics/limits.js';
import { fileStem } from '../../host/file-names.js';
import type { FullLook, Look } from '../../look/look.js';
import { type Format, formatOf } from '../../output/formats.js';
import { type Output, renderOutput } from '../../output/output.js';
import type { Box } from '../../raster/box.js';
import { renderLook } from '../../views/render.js';
import { isInParts, viewOf } from './battlefield.js';
import { controlsFor } from './controls.js';
import type { Explorer } from './explorer.js';
import type { Files } from './protocol.js';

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
  const { look } = controlsFor(subject, wanted);
  const { dithers, ending } = formatOf(format);
  const output = outputOf(subject, dithers ? look : { ...look, dither: undefined }, format);
  const [damage] = damageAmong(source.store, output.picture.warnings, (one) => applyRules([one], rules).length === 0);
  return {
    files: [{ name: fileStem(subject.name) + ending, base64: toBase64(output.encode()) }],
    damage: damage?.message,
  };
}
