import type { LoadedSubject } from '../assets/subject.js';
import { type Pose, restPose } from '../model/pose.js';
import { usageError } from '../problems/error.js';
import type { Finding } from '../problems/finding.js';
import type { Action } from '../script/actions.js';
import { Performance } from '../script/performance.js';
import type { Settings } from './settings.js';

/** A subject's state at one tick. */
export interface Role {
  subject: LoadedSubject;
  pose: Pose;
  percentBuilt: number;
  activated: boolean;
}

/** One frame's worth of state, which every direction shares. */
export interface Moment {
  tick: number;
  lead: Role;
  /** `pad` is the lead's piece on which the product stands. */
  product: { role: Role; pad: number } | undefined;
}

/** Runs the scripts once through, and keeps the state at each frame. */
export function playScripts(subject: LoadedSubject, settings: Settings): { moments: Moment[]; warnings: Finding[] } {
  const { frames, step, built } = settings;
  const productSubject = settings.product === undefined ? undefined : subject.loadUnit(settings.product);
  const product = productSubject && new Actor(productSubject, true, undefined, built[0]);
  const lead = new Actor(subject, settings.script, settings.action, product ? 100 : built[0]);

  const moments: Moment[] = [];
  for (let frame = 0; frame < frames; frame++) {
    const tick = settings.tick + frame * step;
    const percent = frame === frames - 1 ? built[1] : built[0] + ((built[1] - built[0]) * frame) / (frames - 1);
    moments.push({
      tick,
      lead: lead.roleAt(tick, product ? 100 : percent),
      product: product && { role: product.roleAt(tick, percent), pad: lead.pad() },
    });
  }
  const productWarnings = product?.warnings().filter((finding) => !subject.warnings.includes(finding)) ?? [];
  return { moments, warnings: [...lead.warnings(), ...productWarnings] };
}

class Actor {
  private readonly subject: LoadedSubject;
  private readonly scripted: boolean;
  private readonly performance: Performance | undefined;

  constructor(subject: LoadedSubject, scripted: boolean, action: Action | undefined, percentBuilt: number) {
    const { mesh, script, traits } = subject;
    this.subject = subject;
    this.scripted = scripted;
    this.performance =
      scripted && script
        ? new Performance({ mesh, script, traits }, { action, percentLeft: 100 - percentBuilt })
        : undefined;
  }

  roleAt(tick: number, percentBuilt: number): Role {
    const { subject, performance } = this;
    if (!performance) return { subject, pose: restPose(subject.mesh), percentBuilt, activated: false };
    performance.percentLeft = 100 - percentBuilt;
    performance.advanceTo(tick);
    return { subject, pose: performance.pose(), percentBuilt, activated: performance.activated };
  }

  pad(): number {
    const pad = this.performance?.padPiece();
    if (pad !== undefined) return pad;
    throw usageError(
      `--product needs a factory, but no QueryBuildInfo in a script of ${this.subject.name} names a pad.`,
    );
  }

  warnings(): Finding[] {
    const bearsOnPose = ({ rule }: Finding): boolean => this.scripted || !/^(missing|damaged)-script$/.test(rule);
    return [...this.subject.warnings.filter(bearsOnPose), ...(this.performance?.warnings ?? [])];
  }
}
