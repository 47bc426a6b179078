// Why a picture is empty, and what would show the subject. Each remedy is tried before it is named.

import type { LoadedSubject } from '../assets/subject.js';
import { attempt } from '../diagnostics/error.js';
import type { Finding } from '../diagnostics/finding.js';
import type { Pose } from '../model/pose.js';
import { ACTIONS, SETTLED_TICK } from '../script/actions.js';
import { renderExact } from './exact.js';
import type { Settings } from './settings.js';
import { buildDrawCall, simulate } from './simulate.js';

type Remedy = [words: string, change: Partial<Settings>];

/** `pose` is that of the first frame. */
export function emptyPictureNote(subject: LoadedSubject, settings: Settings, pose: Pose): Finding {
  const message = `The picture of ${subject.name} is empty: ${explanation(subject, settings, pose)}`;
  return { rule: 'empty-picture', severity: 'note', message, file: subject.files.model };
}

function explanation(subject: LoadedSubject, settings: Settings, pose: Pose): string {
  const { mesh, files, traits } = subject;
  const { given, orientation, built } = settings;
  const hasFaces = mesh.pieces.map(({ faces }) => faces.some(({ fill }) => fill !== 'none'));
  const hidesAll = (pose: Pose): boolean => !pose.some(({ piece, visible }) => visible && hasFaces[piece]);
  const paints = (change: Partial<Settings>): boolean => {
    const tried = { ...settings, frames: 1, shadow: false, ...change };
    const painted = attempt(() => {
      const [state] = simulate(subject, tried).states;
      if (!state.product && hidesAll(state.unit.pose)) return false;
      return renderExact([buildDrawCall(state, tried.orientation, tried)], 1, undefined).painted;
    });
    return painted === true;
  };
  const working = (remedies: Remedy[]): string[] =>
    remedies.flatMap(([words, change]) => (paints(change) ? words : []));

  if (!hasFaces.includes(true))
    return `${files.model} has no face that the game draws, so no option shows it. "inspect --faces" gives each face's fill rule.`;
  if (settings.thumbnail && paints({}))
    return 'the thumbnail misses every face. Try another --heading or a larger --size.';
  if (settings.bound?.editPose && paints({ bound: undefined })) {
    const flags = (['pose', 'hide'] as const).filter((name) => given[name]).map((name) => `--${name}`);
    return `${flags.join(' with ')} leaves no face in view. Hide less, or bring a piece back with --show.`;
  }
  if (built[0] < 100 && paints({ built: [100, 100] })) return `nothing shows yet at ${built[0]}% built. Raise --built.`;

  const scripted = settings.script && subject.script;
  const poses = scripted ? working(otherPoses(settings)) : [];
  const isHidden = hidesAll(pose);
  if (scripted && (isHidden || poses.length > 0)) {
    const all = { editPose: (from: Pose) => from.map((state) => ({ ...state, visible: true })), warnings: [] };
    const remedies = [...poses, ...(isHidden ? working([['--show "*"', { bound: all }]]) : [])];
    const deed = isHidden ? 'hides every piece that has a face' : 'puts every face out of view';
    const advice = remedies.length > 0 ? `It shows with ${remedies.join(' or ')}.` : 'No action shows it.';
    return `${files.script} ${deed} at this tick. ${advice}`;
  }

  const views = working([
    ['--heading 90', { orientation: { ...orientation, heading: 0x4000 } }],
    ['--heading 0', { orientation: { ...orientation, heading: 0 } }],
    ['--bank 180', { orientation: { ...orientation, bank: 0x8000 } }],
  ]);
  const cause = `every face of ${files.model} is ${traits.digger ? 'under the ground, ' : ''}turned away`;
  return views.length > 0
    ? `${cause} or edge on. It shows with ${views.join(' or ')}.`
    : `${cause}, under a pixel in size or of the transparent colour. "inspect --faces" lists them.`;
}

function otherPoses({ action: tried }: Settings): Remedy[] {
  const actions = ACTIONS.filter((action) => action !== tried);
  return [
    ...actions.map((action): Remedy => [`--action ${action}`, { action, tick: 2 * SETTLED_TICK }]),
    ['--no-script', { script: false, product: undefined }],
  ];
}
