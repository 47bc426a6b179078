import type { LoadedSubject } from '../../assets/subject.js';
import { fileStem } from '../../batch/file-names.js';
import { applyRules } from '../../diagnostics/finding.js';
import { checkLimit, LIMITS } from '../../diagnostics/limits.js';
import type { Picture } from '../../formats/picture.js';
import { encodePng } from '../../formats/png.js';
import type { Box } from '../../raster/box.js';
import type { Look } from '../../render/look.js';
import { applicable } from '../../render/option-rules.js';
import { render } from '../../render/render.js';
import { type Explorer, explained } from './explorer.js';
import { lightPiece, piecesOf } from './pieces.js';
import type { Frame } from './protocol.js';
import { lookText } from './query.js';
import { boxOf, paintedIn, reachOf } from './reach.js';

/** All that the page shows of one look. It comes in one answer, so that no part can lag behind the picture. */
export function frameOf(explorer: Explorer, subject: LoadedSubject, wanted: Look, piece: string | undefined): Frame {
  const { look, disabled } = applicable(subject, wanted);
  const picture = render(subject, { ...look, zoom: 1 });
  const file = `${fileStem(subject.name)}.png`;
  const reach = (): Box => explorer.source.keep(['reach', subject.kind, subject.name], () => reachOf(subject));
  return {
    title: subject.title,
    description: [subject.side, subject.description].filter(Boolean).join(' · '),
    png: base64(picture),
    box: boxOf(picture),
    painted: paintedIn(picture),
    reach: look.size === undefined ? reach() : boxOf(picture),
    light: piece === undefined ? undefined : lightOf(explorer, subject, look, piece),
    look: lookText(look),
    disabled,
    structure: subject.traits.structure,
    warnings: applyRules(picture.warnings, explorer.rules),
    command: explorer.commandFor(subject, look, file),
    file: zoomedSide(picture, look) <= LIMITS.exploredSide.most ? file : undefined,
  };
}

/** The file that `ta-raster render` would write. */
export function pictureFile(subject: LoadedSubject, look: Look): Uint8Array {
  if (look.zoom !== undefined) checkLimit('exploredSide', zoomedSide(render(subject, { ...look, zoom: 1 }), look));
  return encodePng(render(subject, look));
}

const zoomedSide = ({ width, height }: Picture, { zoom = 1 }: Look): number => Math.max(width, height) * zoom;

const base64 = (picture: Picture): string => Buffer.from(encodePng(picture)).toString('base64');

/** Nothing for a piece that the model no longer has. */
function lightOf(explorer: Explorer, subject: LoadedSubject, look: Look, id: string): Frame['light'] {
  const piece = piecesOf(subject).findIndex((entry) => entry.id === id);
  if (piece < 0) return undefined;
  const { overlay, pixels } = lightPiece(explained(explorer, subject, look), subject.name, piece);
  return { png: base64(overlay), pixels };
}
