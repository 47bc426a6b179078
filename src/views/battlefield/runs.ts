// Runs the scripts of a battlefield's units: once for all that share a type and a state, unless a script asks where it stands.

import type { Battlefield, EffectAssets, ModelSubject } from '../../assets/subject.js';
import { attempt, TaRasterError } from '../../diagnostics/error.js';
import type { Report } from '../../diagnostics/finding.js';
import type { PoseFile } from '../../formats/pose-file.js';
import type { World } from '../../game/battlefield/effects.js';
import { poseEditor } from '../../look/pose-edits.js';
import type { Timeline } from '../../look/request.js';
import { lastTickOf } from '../../look/request.js';
import type { Orders } from '../../script/actions.js';
import { SETTLED_TICK } from '../../script/actions.js';
import type { Site } from '../../script/site.js';
import { midPlain } from '../../script/site.js';
import type { Activity, Replay } from '../model/simulate.js';
import { IDLE, replay } from '../model/simulate.js';
import type { PlacedUnit } from './populate.js';
import { warningAt } from './populate.js';
import { armsOf, conditionOf, ordersFor } from './roles.js';

interface RunOptions {
  field: Battlefield;
  timeline: Timeline;
  script: boolean;
  /** Whether units start effects. If nobody has said, only those that die do. */
  effects: boolean | undefined;
  assets: EffectAssets | undefined;
  world: World;
  report: Report;
}

export class Runs {
  private readonly runs = new Map<string | PlacedUnit, Replay>();

  constructor(private readonly options: RunOptions) {}

  startsEffects({ action }: PlacedUnit): boolean {
    return this.options.effects ?? action === 'die';
  }

  /** An action starts once the unit has settled, which is then the battle's tick 0. */
  clockOf({ action }: PlacedUnit): number {
    return action && this.options.script ? SETTLED_TICK : 0;
  }

  atRest(subject: ModelSubject): Replay {
    const key = `${subject.kind}/${subject.name}`;
    const run =
      this.runs.get(key) ?? replay({ subject, activity: { ...IDLE, script: false }, timeline: this.options.timeline });
    this.runs.set(key, run);
    return run;
  }

  of(unit: PlacedUnit): Replay {
    const run = this.runs.get(unit) ?? this.shared(unit);
    this.runs.set(unit, run);
    return run;
  }

  private shared(unit: PlacedUnit): Replay {
    const { subject, entry, flying, action, health } = unit;
    const { built, product, pose, hide, show } = entry ?? {};
    const effects = this.startsEffects(unit) ? conditionOf(unit, this.options.world.ground, health) : undefined;
    const orders = this.ordersOf(unit);
    const site = this.siteOf(unit);
    const state = [subject.name, flying, action, built, product, pose, hide, show, effects];
    const anywhere = JSON.stringify([...state, orders, orders && aimKey(unit, orders)]);
    const here = `${anywhere} ${site.x} ${site.y} ${site.z}`;
    const run = this.runs.get(anywhere) ?? this.runs.get(here) ?? this.scripted(unit, { orders, effects }, site);
    this.runs.set(run.dependsOnSite ? here : anywhere, run);
    return run;
  }

  /** Without them, a unit does its action as it does alone. */
  private ordersOf(unit: PlacedUnit): Orders | undefined {
    const { assets, world, report, timeline } = this.options;
    const { action, track, target, start, weapon } = unit;
    if (!action || !(track || target || start > 0 || weapon !== undefined || this.startsEffects(unit)))
      return undefined;
    return ordersFor(unit, armsOf(unit, assets, report), world, lastTickOf(timeline));
  }

  /** A plain has no edge, so all of it is the middle. */
  private siteOf({ stance: { x, y, z } }: PlacedUnit): Site {
    const { ground } = this.options.world;
    return this.options.field.map
      ? { x, y, z, groundAt: (...point) => ground.at(...point) }
      : midPlain(ground.at(x, z), y);
  }

  private scripted(unit: PlacedUnit, battle: Pick<Activity, 'orders' | 'effects'>, site: Site): Replay {
    const { script, field } = this.options;
    const { entry, flying, product } = unit;
    const subject = flying
      ? { ...unit.subject, traits: { ...unit.subject.traits, activateWhenBuilt: true } }
      : unit.subject;
    const timeline = { ...this.options.timeline, tick: this.options.timeline.tick + this.clockOf(unit) };
    const { hide, show, built = 100 } = entry ?? {};
    const editor = poseEditor(subject, { pose: entry?.pose as PoseFile | undefined, hide, show });
    // What was built is the product, even if that is missing.
    const alone: Activity = {
      ...IDLE,
      ...battle,
      script,
      action: script ? unit.action : undefined,
      built: entry?.product ? IDLE.built : [built, built],
      editPose: editor?.apply,
    };
    const runWith = (activity: Activity): Replay => replay({ subject, activity, timeline }, site);
    const warnings = editor?.warnings ?? [];
    const withProduct = script && product && attempt(() => runWith({ ...alone, product, built: [built, built] }));
    if (withProduct instanceof TaRasterError) {
      const problem = `its product is left out, since no QueryBuildInfo in a script of ${subject.name} names a pad.`;
      warnings.push(warningAt({ file: field.file, place: entry?.place }, 'bad-placement', problem));
    }
    const run = withProduct && !(withProduct instanceof TaRasterError) ? withProduct : runWith(alone);
    run.warnings.push(...warnings);
    return run;
  }
}

/** Two units with the same key point the same way at every tick. */
function aimKey(unit: PlacedUnit, { aimAt, weapons }: Orders): unknown {
  const { action, track, target, id } = unit;
  if (action !== 'aim' && action !== 'fire' && action !== 'build') return undefined;
  const changes = track || (target && 'subject' in target && (target.track || target.action === 'die'));
  return changes ? id : weapons.map(({ number }) => aimAt(0, number));
}
