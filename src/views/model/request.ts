// What the views of a model have in common: what it is doing, which way it faces, and how the game dresses it.

import { storeOf } from '../../assets/store.js';
import type { ModelSubject } from '../../assets/subject.js';
import type { Finding } from '../../diagnostics/finding.js';
import { checkLimit } from '../../diagnostics/limits.js';
import { option } from '../../diagnostics/option-names.js';
import type { LookOptions, OptionName } from '../../look/options.js';
import { poseEditor } from '../../look/pose-edits.js';
import { type BaseRequest, baseRequest, timelineOf } from '../../look/request.js';
import { FILL_RULES } from '../../model/engines.js';
import { drawsModel, FACING_VIEWER, type Orientation } from '../../model/pose.js';
import { SETTLED_TICK } from '../../script/actions.js';
import { type Appearance, appearanceOf } from './draw-calls.js';
import { findLoop } from './loop.js';
import { type Activity, IDLE } from './simulate.js';

export const MODEL_OPTIONS: readonly OptionName[] = [
  'heading',
  'pitch',
  'bank',
  'directions',
  'team',
  'structure',
  'shading',
  'antialias',
  'action',
  'script',
  'pose',
  'hide',
  'show',
  'cloaked',
  'shadow',
  'altitude',
];

export interface ModelRequest extends BaseRequest<ModelSubject> {
  activity: Activity;
  /** Of the first direction. */
  orientation: Orientation;
  appearance: Appearance;
}

/** What a view chooses where the look does not. */
export interface ModelDefaults {
  activity?: Partial<Activity>;
  /** Since creation. */
  tick?: number;
  tilt?: Pick<Orientation, 'pitch' | 'bank'>;
  hide?: readonly string[];
}

export function modelRequest(subject: ModelSubject, options: LookOptions, defaults: ModelDefaults = {}): ModelRequest {
  const { action, script = true, built = IDLE.built, frames } = options;
  const pose = options.pose === undefined ? undefined : storeOf(subject).readPose(options.pose);
  const editor = poseEditor(subject, {
    pose,
    poseFile: typeof options.pose === 'string' ? options.pose : undefined,
    hide: defaults.hide?.concat(options.hide ?? []) ?? options.hide,
    show: options.show,
  });
  const activity: Activity = {
    script,
    action,
    built,
    product: options.product === undefined ? undefined : storeOf(subject).load(options.product, { kind: 'unit' }),
    editPose: editor?.apply,
    expectsRest: (options.tick ?? frames ?? action ?? pose) === undefined,
    ...defaults.activity,
  };
  const orientation = {
    heading: (options.heading ?? pose?.orientation?.heading ?? FACING_VIEWER.heading) & 0xffff,
    pitch: (options.pitch ?? pose?.orientation?.pitch ?? defaults.tilt?.pitch ?? 0) & 0xffff,
    bank: (options.bank ?? pose?.orientation?.bank ?? defaults.tilt?.bank ?? 0) & 0xffff,
  };
  const appearance = appearanceOf(options);
  const warnings = projectileFindings(subject, appearance.shadow).concat(editor?.warnings ?? []);

  // An action starts once the unit has settled, and an animation of it starts with it.
  let timeline = timelineOf(options, action && frames !== undefined ? 0 : SETTLED_TICK);
  timeline.tick = defaults.tick ?? (action ? SETTLED_TICK + timeline.tick : timeline.tick);
  if (frames === 'loop') {
    const loop = findLoop({ subject, activity, timeline, orientation, appearance });
    checkLimit('ticks', (loop.timeline.frames - 1) * timeline.step, subject.file);
    timeline = loop.timeline;
    activity.script = loop.script;
    warnings.push(...loop.warnings);
  }
  const { directions, zoom, sheet, background, costly } = baseRequest(subject, options, timeline);
  return {
    subject,
    timeline,
    directions,
    zoom,
    sheet,
    background,
    costly,
    warnings,
    activity,
    orientation,
    appearance,
  };
}

/** What a weapon's picture will lack. */
export function projectileFindings(subject: ModelSubject, wantsShadow: boolean): Finding[] {
  const { name, projectile, mesh, definitionFile: file } = subject;
  const findings: Finding[] = [];
  if (projectile && FILL_RULES[mesh.engine].needsRenderType && !drawsModel(projectile)) {
    const message = `The game draws no model for ${name}, whose rendertype is ${projectile.renderType} and not 1, 3 or 6.`;
    findings.push({ rule: 'undrawn-projectile', severity: 'warning', message, file });
  }
  if (projectile && wantsShadow && !projectile.shadow) {
    const message = `No layer has anims/fx.gaf with the projectiles' shadow. Add the base game with ${option('game')}.`;
    findings.push({ rule: 'missing-shadow', severity: 'warning', message, file });
  }
  return findings;
}
