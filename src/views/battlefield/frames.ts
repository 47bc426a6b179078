// From a map or scene and a look to frames: runs each script once for all units that share a type and a state, unless it
// asks where it stands.

import type { Battlefield, FeatureType, ModelSubject } from '../../assets/subject.js';
import { attempt, TaRasterError } from '../../diagnostics/error.js';
import type { Finding } from '../../diagnostics/finding.js';
import { LIMITS } from '../../diagnostics/limits.js';
import type { PoseFile } from '../../formats/pose-file.js';
import { modelStance, penOf, type SpriteLayer, spriteLayers } from '../../game/battlefield/features.js';
import { type BattlefieldFrame, drawingsInOrder, type PosedModel } from '../../game/battlefield/frame.js';
import type { Stance } from '../../game/battlefield/ground.js';
import type { DrawCall } from '../../game/unit/draw-call.js';
import { SHADOW_SHIFT } from '../../game/unit/shadow.js';
import { drawSubject } from '../../game/unit/unit.js';
import { poseEditor } from '../../look/pose-edits.js';
import type { Timeline } from '../../look/request.js';
import type { PosedMesh } from '../../model/pose.js';
import type { Box } from '../../raster/box.js';
import { posedVertices } from '../../raster/draw.js';
import { scope } from '../../raster/memory.js';
import { SETTLED_TICK } from '../../script/actions.js';
import { midPlain, type Site } from '../../script/site.js';
import { farFlungPose } from '../model/draw.js';
import { buildDrawCall } from '../model/draw-calls.js';
import { type Activity, IDLE, type Simulated, simulate } from '../model/simulate.js';
import { type PlacedUnit, type Population, warningAt } from './populate.js';

export interface FieldOptions {
  subject: Battlefield;
  population: Population;
  /** The part that is drawn, in map pixels. */
  area: Box;
  timeline: Timeline;
  script: boolean;
  shading: boolean;
  antialias: boolean;
}

/** A feature has the first player's colour. */
const NO_OWNER = { team: 0, cloaked: false };

/** The runs for the ticks that were drawn last, by type and state, and by unit. They live as long as the subject. */
const keptRuns = new WeakMap<Battlefield, { timing: string; runs: FieldFrames['runs'] }>();

/** The frames of one look. Only what is in view is simulated, so `warnings` grows as frames are made. */
export class FieldFrames {
  private readonly runs: Map<string | PlacedUnit, Simulated>;
  private readonly findings = new Map<string, Finding>();

  constructor(private readonly options: FieldOptions) {
    const { subject, population, timeline, script } = options;
    const timing = JSON.stringify([timeline, script]);
    const kept = keptRuns.get(subject);
    this.runs = kept?.timing === timing ? kept.runs : new Map();
    keptRuns.set(subject, { timing, runs: this.runs });
    this.report([...subject.warnings, ...population.warnings]);
  }

  get warnings(): Finding[] {
    return [...this.findings.values()];
  }

  frame(number: number): BattlefieldFrame {
    const { subject, population, area: view, timeline } = this.options;
    const { terrain, ground, features, units } = population;
    const { colors } = subject;
    const tick = timeline.tick + number * timeline.step;
    const sprites = new Map<FeatureType, SpriteLayer[]>();
    const drawings = drawingsInOrder({ ground, colors, features, units }, view, {
      ofUnit: (unit) => this.unitModel(unit, number, tick),
      ofFeature: (feature) => {
        const { type } = feature;
        if (type.subject?.kind === 'sprite') {
          const layers = sprites.get(type) ?? spriteLayers(type.subject.sprite, tick);
          sprites.set(type, layers);
          return { layers, pen: penOf(ground, feature) };
        }
        if (!type.subject) return undefined;
        const stance = modelStance(ground, feature);
        const model = this.modelOf(this.restRun(type.subject), number, stance, NO_OWNER, tick);
        return model instanceof TaRasterError ? this.leaveOut(type.subject, model) : { ...model, stance };
      },
    });
    return { terrain, colors, view, drawings };
  }

  /** A script that throws a piece too far off to draw costs its unit the pose, and not the picture. */
  private unitModel(unit: PlacedUnit, frame: number, tick: number): PosedModel | undefined {
    const { subject, stance, team, entry } = unit;
    const owner = { team, cloaked: entry?.cloaked ?? false };
    const run = this.runs.get(unit) ?? this.unitRun(unit);
    this.runs.set(unit, run);
    const posed = this.modelOf(run, frame, stance, owner, tick);
    if (!(posed instanceof TaRasterError)) return this.withFloatingProduct(posed, unit);
    const atRest = this.modelOf(this.restRun(subject), frame, stance, owner, tick);
    if (atRest instanceof TaRasterError) return this.leaveOut(subject, atRest);
    this.report([farFlungPose(subject.scriptFile ?? subject.file)]);
    return atRest;
  }

  private leaveOut({ file }: ModelSubject, { message }: TaRasterError): undefined {
    this.report([{ rule: 'damaged-model', severity: 'warning', message: `${message} It is left out.`, file }]);
    return undefined;
  }

  /** A ship on a pad under water rides at its waterline. */
  private withFloatingProduct(model: PosedModel, { productFooting, stance }: PlacedUnit): PosedModel {
    const { cargo } = model.call;
    if (!cargo || !productFooting?.floater) return model;
    const [x, y, z] = cargo.position;
    const afloat = Math.max(y, (this.options.population.ground.sea - productFooting.waterLine - stance.y) * 0x10000);
    const call: DrawCall = { ...model.call, cargo: { ...cargo, position: [x, afloat, z] } };
    return { call, reach: model.reach + ((afloat - y) >> 16) };
  }

  private modelOf(
    run: Simulated,
    frame: number,
    stance: Stance,
    owner: typeof NO_OWNER,
    tick: number,
  ): PosedModel | TaRasterError {
    const { shading, antialias } = this.options;
    const submerged = Math.max(this.options.population.ground.sea - Math.floor(stance.y), 0);
    const call = buildDrawCall(run.states[frame], stance, {
      team: owner.team,
      cloaked: owner.cloaked,
      structure: undefined,
      shadow: true,
      altitude: 0,
      submerged,
      shading,
      antialias,
    });
    // An action's script has run for longer, but textures and pulses keep the time of the view.
    call.tick = tick;
    this.report(run.warnings);

    const { unit, cargo } = call;
    const carried = cargo ? radiusOf(cargo.unit) + Math.hypot(...cargo.position) / 0x10000 : 0;
    // Height adds to a point's distance on the screen, but by less than an eighth.
    const reach = Math.ceil(Math.max(radiusOf(unit), carried) * 1.125) + SHADOW_SHIFT + 4;
    const fault = 2 * reach > LIMITS.extent.most && attempt(() => scope(() => void drawSubject(call)));
    return fault || { call, reach };
  }

  private restRun(subject: ModelSubject): Simulated {
    const key = `${subject.kind}/${subject.name}`;
    const run = this.runs.get(key) ?? this.run(subject, { ...IDLE, script: false });
    this.runs.set(key, run);
    return run;
  }

  private unitRun(unit: PlacedUnit): Simulated {
    const { subject, entry, flying } = unit;
    const { action, built, product, pose, hide, show } = entry ?? {};
    const site = this.siteOf(unit);
    const anywhere = JSON.stringify([subject.name, flying, action, built, product, pose, hide, show]);
    const here = `${anywhere} ${site.x} ${site.y} ${site.z}`;
    const run = this.runs.get(anywhere) ?? this.runs.get(here) ?? this.scriptedRun(unit, site);
    this.runs.set(run.dependsOnSite ? here : anywhere, run);
    return run;
  }

  /** A plain has no edge, so all of it is the middle. */
  private siteOf({ stance: { x, y, z } }: PlacedUnit): Site {
    const { ground } = this.options.population;
    return this.options.subject.map
      ? { x, y, z, groundAt: (...point) => ground.at(...point) }
      : midPlain(ground.at(x, z), y);
  }

  private scriptedRun({ subject, entry, flying, product }: PlacedUnit, site: Site): Simulated {
    const { script } = this.options;
    const unit = flying ? { ...subject, traits: { ...subject.traits, activateWhenBuilt: true } } : subject;
    const { hide, show, built = 100 } = entry ?? {};
    const editor = poseEditor(subject, { pose: entry?.pose as PoseFile | undefined, hide, show });
    // What was built is the product, even if that is missing.
    const alone: Activity = {
      ...IDLE,
      script,
      action: script ? entry?.action : undefined,
      built: entry?.product ? IDLE.built : [built, built],
      editPose: editor?.apply,
    };
    const warnings = editor?.warnings ?? [];
    const withProduct =
      script && product && attempt(() => this.run(unit, { ...alone, product, built: [built, built] }, site));
    if (withProduct instanceof TaRasterError) {
      const problem = `its product is left out, since no QueryBuildInfo in a script of ${subject.name} names a pad.`;
      warnings.push(warningAt({ file: this.options.subject.file, place: entry?.place }, 'bad-placement', problem));
    }
    const run = withProduct && !(withProduct instanceof TaRasterError) ? withProduct : this.run(unit, alone, site);
    run.warnings.push(...warnings);
    return run;
  }

  private run(subject: ModelSubject, activity: Activity, site?: Site): Simulated {
    const { timeline } = this.options;
    // An action starts once the unit has settled.
    const tick = activity.action ? SETTLED_TICK + timeline.tick : timeline.tick;
    return simulate({ subject, activity, timeline: { ...timeline, tick } }, site);
  }

  private report(findings: readonly Finding[]): void {
    for (const finding of findings) this.findings.set(finding.message, finding);
  }
}

const radii = new WeakMap<PosedMesh['steps'], number>();

/** No vertex lies further from the unit's position than this, however the unit is turned. */
function radiusOf(posed: PosedMesh): number {
  let radius = radii.get(posed.steps);
  if (radius === undefined) {
    const vertices = posedVertices(posed);
    let most = 0;
    for (let at = 0; at < vertices.length; at += 3) {
      most = Math.max(most, vertices[at] ** 2 + vertices[at + 1] ** 2 + vertices[at + 2] ** 2);
    }
    // The root's own move does not turn with the rest.
    radius = (Math.sqrt(most) + 2 * Math.hypot(...(posed.steps.at(-1)?.move ?? []))) / 0x10000;
    radii.set(posed.steps, radius);
  }
  return radius;
}
