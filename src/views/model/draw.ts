// The steps that every view of a model takes around its own drawing.

import { attempt, TaRasterError } from '../../diagnostics/error.js';
import type { Finding } from '../../diagnostics/finding.js';
import { LIMITS } from '../../diagnostics/limits.js';
import type { Picture } from '../../formats/picture.js';
import type { DrawCall } from '../../game/unit/draw-call.js';
import type { ScriptEvent } from '../../script/events.js';
import type { Rendering } from '../view.js';
import { buildDrawCalls } from './draw-calls.js';
import { emptyPictureNote } from './empty.js';
import type { ModelRequest } from './request.js';
import { simulate } from './simulate.js';

export interface ModelDrawing<Pictures = Picture[]> extends Omit<Rendering<Pictures>, 'warnings'> {
  /** Whether any picture has a pixel of the model. */
  painted: boolean;
  /** Besides those of its own script. */
  warnings?: Finding[];
}

type Draw = (calls: DrawCall[], events: readonly ScriptEvent[]) => ModelDrawing<Iterable<Picture>>;
type Drawn = Rendering<Iterable<Picture>>;

/** Runs the scripts, and draws. */
export const drawModel = (request: ModelRequest, draw: Draw): Drawn =>
  posedOrAtRest(request, (each) => drawPosed(each, draw));

/** A script that throws a piece too far off to draw costs its pose, and not the picture. */
export function posedOrAtRest<Request extends ModelRequest>(
  request: Request,
  draw: (request: Request) => Drawn,
): Drawn {
  const posed = attempt(() => draw(request));
  if (!(posed instanceof TaRasterError)) return posed;
  const { subject, activity } = request;
  if (!subject.script || !activity.script || posed.limit !== 'extent') throw posed;

  const atRest = attempt(() => draw({ ...request, activity: { ...activity, script: false } }));
  if (atRest instanceof TaRasterError) throw posed;
  atRest.warnings.push(farFlungPose(subject.script.file));
  return atRest;
}

export function farFlungPose(file: string): Finding {
  const problem = `it spreads the pieces past the limit of ${LIMITS.extent.most} ${LIMITS.extent.of}`;
  const message = `${file}: ${problem}, so the unit is drawn in its rest pose. Shorten the move, or hide the piece.`;
  return { rule: 'script-fault', severity: 'warning', message, file };
}

function drawPosed(request: ModelRequest, draw: Draw): Drawn {
  const { states, events, warnings } = simulate(request);
  const drawing = draw(buildDrawCalls(states, request), events);
  if (!drawing.painted) warnings.push(emptyPictureNote(request, states[0].unit.pose));
  const { pictures, canvas, trace, fitScale, setting, land } = drawing;
  return { pictures, canvas, trace, fitScale, setting, land, warnings: warnings.concat(drawing.warnings ?? []) };
}
