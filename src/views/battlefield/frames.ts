// From a map or scene and a look to frames: where everything is at a tick, and how it looks.

import type { FeatureType, ModelSubject } from '../../assets/subject.js';
import { attempt, TaRasterError } from '../../diagnostics/error.js';
import type { Finding } from '../../diagnostics/finding.js';
import { LIMITS } from '../../diagnostics/limits.js';
import type { PosedModel } from '../../game/battlefield/bodies.js';
import { bodiesOf, posedModel } from '../../game/battlefield/bodies.js';
import type { SpriteLayer } from '../../game/battlefield/drawing.js';
import { boxAroundModel } from '../../game/battlefield/drawing.js';
import { modelStance, penOf, spriteLayers } from '../../game/battlefield/features.js';
import type { BattlefieldFrame } from '../../game/battlefield/frame.js';
import type { Stance } from '../../game/battlefield/ground.js';
import { minimapFrame } from '../../game/battlefield/minimap.js';
import { drawingsInOrder } from '../../game/battlefield/passes.js';
import type { Stage } from '../../game/battlefield/stage.js';
import type { DrawCall } from '../../game/unit/draw-call.js';
import { drawSubject } from '../../game/unit/unit.js';
import { looksAsBefore } from '../../model/pose.js';
import { scope } from '../../raster/memory.js';
import { farFlungPose } from '../model/draw.js';
import { buildDrawCall } from '../model/draw-calls.js';
import type { FrameState, Replay } from '../model/simulate.js';
import type { FieldOptions } from './happenings.js';
import { type Happenings, happeningsOf } from './happenings.js';
import type { PlacedUnit } from './populate.js';

/** A feature has the first player's colour. */
const NO_OWNER = { team: 0, cloaked: false };

const NO_ART: Stage['art'] = { gui: new Uint8Array(256), light: new Uint8Array() };

/** The frames of one look. Without effects only what is in view is simulated, so `warnings` grows as frames are made. */
export class FieldFrames {
  private readonly happenings: Happenings;
  private readonly findings = new Map<string, Finding>();
  /** What each unit, by id, and each feature was when it was last in view. */
  private readonly last = new Map<unknown, { state: FrameState; stance: Stance; model: PosedModel }>();

  constructor(private readonly options: FieldOptions) {
    this.happenings = happeningsOf(options);
    this.report([...options.subject.warnings, ...options.population.warnings]);
  }

  get warnings(): Finding[] {
    this.report([...this.happenings.findings.values()]);
    return [...this.findings.values()];
  }

  /** The units that are alive in a frame, each where it then stands. */
  units(number: number): PlacedUnit[] {
    return this.happenings.unitsAt(this.stage(number).tick);
  }

  frame(number: number): BattlefieldFrame {
    const { population, minimap } = this.options;
    const { scenery, runs } = this.happenings;
    const stage = this.stage(number);
    const { tick, ground, colors, view } = stage;
    const effects = this.happenings.effectsAt(tick);
    if (minimap) return minimapFrame(stage, minimap.tnt, this.units(number), effects.projectiles, minimap.camera);
    const sprites = new Map<FeatureType, SpriteLayer[]>();
    const field = { units: this.units(number), features: scenery?.featuresAt(tick) ?? population.features };
    const bodies = bodiesOf(stage, field, {
      ofUnit: (unit) => this.unitModel(unit, number, tick),
      ofFeature: (feature) => {
        const { type } = feature;
        if (type.subject?.kind === 'sprite') {
          const usual = sprites.get(type) ?? spriteLayers(type.subject.sprite, tick);
          sprites.set(type, usual);
          return { layers: feature.layers ?? usual, pen: penOf(ground, feature) };
        }
        if (!type.subject) return undefined;
        const stance = modelStance(ground, feature);
        const model = this.modelOf(runs.atRest(type.subject), number, stance, { ...NO_OWNER, id: feature }, tick);
        return model instanceof TaRasterError ? this.leaveOut(type.subject, model) : { ...model, stance };
      },
    });
    const drawings = drawingsInOrder(stage, bodies, effects);
    return { terrain: population.terrain, colors, view, drawings };
  }

  private stage(number: number): Stage {
    const { subject, area, timeline, assets = NO_ART } = this.options;
    const { ground, seed, frames } = this.happenings.world;
    const tick = timeline.tick + number * timeline.step;
    return {
      view: area,
      tick,
      colors: subject.colors,
      ground,
      seed,
      frames,
      art: assets,
      sight: this.happenings.sightAt(tick),
    };
  }

  /** A script that throws a piece too far off to draw costs its unit the pose, and not the picture. */
  private unitModel(unit: PlacedUnit, frame: number, tick: number): PosedModel | undefined {
    const { subject, stance, id } = unit;
    const { runs } = this.happenings;
    const posed = this.modelOf(runs.of(this.options.population.units[id]), frame, stance, unit, tick);
    if (!(posed instanceof TaRasterError)) return this.withFloatingProduct(posed, unit);
    const atRest = this.modelOf(runs.atRest(subject), frame, stance, unit, tick);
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
    return { call, radius: model.radius + ((afloat - y) >> 16) };
  }

  private modelOf(
    run: Replay,
    frame: number,
    stance: Stance,
    owner: typeof NO_OWNER & { id: unknown },
    tick: number,
  ): PosedModel | TaRasterError {
    const { shading, antialias, timeline } = this.options;
    const state = run.stateAt(frame);
    const last = this.last.get(owner.id);
    if (last && standsStill(last, { state, stance })) {
      last.model.kept ??= {};
      return last.model;
    }
    const submerged = Math.max(this.options.population.ground.sea - Math.floor(stance.y), 0);
    const call = buildDrawCall(state, stance, {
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

    const model = posedModel(call);
    const isHuge = boxAroundModel({ x: 0, y: 0 }, model.radius).width > LIMITS.extent.most;
    const error = isHuge && attempt(() => scope(() => void drawSubject(call)));
    if (!error && timeline.frames > 1) this.last.set(owner.id, { state, stance, model });
    return error || model;
  }

  private report(findings: readonly Finding[]): void {
    for (const finding of findings) this.findings.set(finding.message, finding);
  }
}

type Moment = { state: FrameState; stance: Stance };

const STANCE_KEYS = ['x', 'y', 'z', 'heading', 'pitch', 'bank'] as const;

/** Whether a model looks as it did. What is being built pulses. */
function standsStill(before: Moment, { state: { unit, product }, stance }: Moment): boolean {
  if (product || unit.percentBuilt < 100 || STANCE_KEYS.some((key) => stance[key] !== before.stance[key])) return false;
  return looksAsBefore(unit.subject.mesh, unit.pose, before.state.unit.pose);
}
