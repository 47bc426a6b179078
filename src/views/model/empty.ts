// Why a picture is empty, and what would show the subject. Each remedy is tried before it is named.

import { attempt } from '../../diagnostics/error.js';
import type { Finding } from '../../diagnostics/finding.js';
import { option } from '../../diagnostics/option-names.js';
import { drawSubject } from '../../game/unit/unit.js';
import type { Orientation, Pose } from '../../model/pose.js';
import { paintedBox } from '../../raster/image.js';
import { scope } from '../../raster/memory.js';
import { ACTIONS, SETTLED_TICK } from '../../script/actions.js';
import { buildDrawCall } from './draw-calls.js';
import type { ModelRequest } from './request.js';
import { type Activity, IDLE, simulate } from './simulate.js';

interface Change {
  activity?: Partial<Activity>;
  orientation?: Partial<Orientation>;
  tick?: number;
}

type Remedy = [words: string, change: Change];

/** `pose` is that of the first frame. */
export function emptyPictureNote(request: ModelRequest, pose: Pose): Finding {
  const { name, file } = request.subject;
  const message = `The picture of ${name} is empty: ${explanation(request, pose)}`;
  return { rule: 'empty-picture', severity: 'note', message, file };
}

function explanation(request: ModelRequest, pose: Pose): string {
  const { subject, activity } = request;
  const { mesh, file, traits } = subject;
  const hasFaces = mesh.pieces.map(({ faces }) => faces.some(({ fill }) => fill !== 'none'));
  const working = (remedies: Remedy[]): string[] =>
    remedies.flatMap(([words, change]) => (paints(request, change) ? words : []));

  if (!hasFaces.includes(true)) return `${file} has no face that the game draws, so no option shows it.`;
  if (paints(request, {})) return `this view misses every face. Try another ${option('heading')} or ${option('size')}.`;
  if (activity.editPose && paints(request, { activity: { editPose: undefined } })) {
    const edits = `${option('hide')} or ${option('pose')}`;
    return `${edits} leaves no face in view. Hide less, or bring a piece back with ${option('show')}.`;
  }
  if (activity.built[0] < 100 && paints(request, { activity: { built: IDLE.built } }))
    return `nothing shows yet at ${activity.built[0]}% built. Raise ${option('built')}.`;

  const scripted = activity.script && subject.script;
  const poses = scripted ? working(otherPoses(activity)) : [];
  const isHidden = !pose.some(({ piece, visible }) => visible && hasFaces[piece]);
  if (scripted && (isHidden || poses.length > 0)) {
    const editPose = (from: Pose): Pose => from.map((state) => ({ ...state, visible: true }));
    const remedies = [...poses, ...(isHidden ? working([[option('show', '*'), { activity: { editPose } }]]) : [])];
    const deed = isHidden ? 'hides every piece that has a face' : 'puts every face out of view';
    const advice = remedies.length > 0 ? `It shows with ${remedies.join(' or ')}.` : 'No action shows it.';
    return `${subject.scriptFile} ${deed} at this tick. ${advice}`;
  }

  const views = working([
    [option('heading', 90), { orientation: { heading: 0x4000 } }],
    [option('heading', 0), { orientation: { heading: 0 } }],
    [option('bank', 180), { orientation: { bank: 0x8000 } }],
  ]);
  const cause = `every face of ${file} is ${traits.digger ? 'under the ground, ' : ''}turned away`;
  return views.length > 0
    ? `${cause} or edge on. It shows with ${views.join(' or ')}.`
    : `${cause}, under a pixel in size or of the transparent colour.`;
}

/** Whether the exact picture has a pixel after a change. */
function paints({ subject, activity, timeline, orientation, appearance }: ModelRequest, change: Change): boolean {
  const painted = attempt(() => {
    const [state] = simulate({
      subject,
      activity: { ...activity, ...change.activity, expectsRest: false },
      timeline: { tick: change.tick ?? timeline.tick, frames: 1, step: 1 },
    }).states;
    const call = buildDrawCall(state, { ...orientation, ...change.orientation }, { ...appearance, shadow: false });
    return scope(() => drawSubject(call).some(({ image }) => paintedBox(image)));
  });
  return painted === true;
}

function otherPoses({ action: tried }: Activity): Remedy[] {
  const actions = ACTIONS.filter((action) => action !== tried);
  return [
    ...actions.map((action): Remedy => [option('action', action), { activity: { action }, tick: 2 * SETTLED_TICK }]),
    [option('script', false), { activity: { script: false, product: undefined } }],
  ];
}
