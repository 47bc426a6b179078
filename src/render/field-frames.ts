// From a map or scene and a look to frames: runs each script once for all units that share a type and a state, unless it
// asks where it stands.

import type { Battlefield, LoadedFeature, LoadedSubject } from '../assets/subject.js';
import { attempt, TaRasterError } from '../diagnostics/error.js';
import type { Finding } from '../diagnostics/finding.js';
import { checkLimit, LIMITS } from '../diagnostics/limits.js';
import { CELL_SIDE } from '../formats/tnt.js';
import type { DrawCall } from '../game/draw-call.js';
import { modelStance, penOf, type SpriteLayer, spriteLayers } from '../game/features.js';
import { type BattlefieldFrame, drawingsInOrder, hotspotOf, type PosedModel } from '../game/frame.js';
import type { Stance } from '../game/ground.js';
import { SHADOW_SHIFT } from '../game/shadow.js';
import { drawSubject } from '../game/unit.js';
import type { PosedMesh } from '../model/pose.js';
import { type Box, boxBetween, unionOf } from '../raster/box.js';
import { posedVertices } from '../raster/draw.js';
import { scope } from '../raster/memory.js';
import { SETTLED_TICK } from '../script/actions.js';
import { midPlain, type Site } from '../script/site.js';
import { bindSettings } from './bind.js';
import type { FullLook } from './look.js';
import { type PlacedUnit, type Population, populate, warningAt } from './populate.js';
import { resolveLook, type Settings } from './settings.js';
import { buildDrawCall, type Simulated, simulate } from './simulate.js';

/** A script's run: its state at each frame. */
interface Run extends Simulated {
  action: Settings['action'];
}

/** A feature has the first player's colour. */
const NO_OWNER = { team: 0, cloaked: false };

/** The runs for the ticks that were drawn last, by type and state, and by unit. They live as long as the subject. */
const keptRuns = new WeakMap<Battlefield, { timing: string; runs: FieldFrames['runs'] }>();

/** The frames of one look. Only what is in view is simulated, so `warnings` grows as frames are made. */
export class FieldFrames {
  readonly population: Population;
  readonly view: Box;
  private readonly field: Battlefield;
  private readonly timing: Pick<FullLook, 'frames' | 'step' | 'script'> & { tick: number };
  private readonly runs: Map<string | PlacedUnit, Run>;
  private readonly findings = new Map<string, Finding>();

  constructor(
    private readonly subject: LoadedSubject,
    private readonly settings: Settings,
  ) {
    const { given, frames, step, script } = settings;
    this.field = subject.battlefield as Battlefield;
    this.population = populate(this.field, given);
    const rect = given.rect ?? this.field.scene.rect;
    this.view = rect
      ? { left: rect[0], top: rect[1], width: rect[2], height: rect[3] }
      : wholeView(this.field, this.population);
    checkLimit('viewSide', Math.max(this.view.width, this.view.height), subject.files.model);

    this.timing = { tick: given.tick ?? this.field.scene.tick ?? SETTLED_TICK, frames, step, script };
    checkLimit('ticks', this.timing.tick + (frames - 1) * step);
    const timing = JSON.stringify(this.timing);
    const kept = keptRuns.get(this.field);
    this.runs = kept?.timing === timing ? kept.runs : new Map();
    keptRuns.set(this.field, { timing, runs: this.runs });
    this.report([...subject.warnings, ...this.population.warnings]);
  }

  get tick(): number {
    return this.timing.tick;
  }

  get warnings(): Finding[] {
    return [...this.findings.values()];
  }

  frame(number: number): BattlefieldFrame {
    const { population, view } = this;
    const { terrain, ground, features, units } = population;
    const { colors } = this.subject;
    const tick = this.timing.tick + number * this.settings.step;
    const sprites = new Map<LoadedFeature, SpriteLayer[]>();
    const drawings = drawingsInOrder({ ground, colors, features, units }, view, {
      ofUnit: (unit) => this.unitModel(unit, number, tick),
      ofFeature: (feature) => {
        const { type } = feature;
        if (type.subject?.sprite) {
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
    const file = subject.files.script ?? subject.files.model;
    const problem = `its pose is past the limit of ${LIMITS.extent.most} ${LIMITS.extent.of}, so it is drawn at rest.`;
    this.report([warningAt({ file }, 'script-fault', `${problem} Shorten the move, or hide the piece.`)]);
    return atRest;
  }

  private leaveOut({ files }: LoadedSubject, { message }: TaRasterError): undefined {
    this.report([
      { rule: 'damaged-model', severity: 'warning', message: `${message} It is left out.`, file: files.model },
    ]);
    return undefined;
  }

  /** A ship on a pad under water rides at its waterline. */
  private withFloatingProduct(model: PosedModel, { productFooting, stance }: PlacedUnit): PosedModel {
    const { cargo } = model.call;
    if (!cargo || !productFooting?.floater) return model;
    const [x, y, z] = cargo.position;
    const afloat = Math.max(y, (this.population.ground.sea - productFooting.waterLine - stance.y) * 0x10000);
    const call: DrawCall = { ...model.call, cargo: { ...cargo, position: [x, afloat, z] } };
    return { call, reach: model.reach + ((afloat - y) >> 16) };
  }

  private modelOf(
    run: Run,
    frame: number,
    stance: Stance,
    owner: typeof NO_OWNER,
    tick: number,
  ): PosedModel | TaRasterError {
    const { shading, antialias } = this.settings;
    const submerged = Math.max(this.population.ground.sea - Math.floor(stance.y), 0);
    const call = buildDrawCall(run.states[frame], stance, {
      team: owner.team,
      cloaked: owner.cloaked,
      action: run.action,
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

  private restRun(subject: LoadedSubject): Run {
    const key = `${subject.kind}/${subject.name}`;
    const run = this.runs.get(key) ?? this.run(subject, { script: false });
    this.runs.set(key, run);
    return run;
  }

  private unitRun(unit: PlacedUnit): Run {
    const { subject, entry, flying, product } = unit;
    const { script } = this.settings;
    const { built, pose, hide, show } = entry ?? {};
    const look: FullLook = {
      built,
      pose,
      hide,
      show,
      ...(script && { action: entry?.action, product: product?.name }),
    };
    // What was built is the product, even if that is missing.
    if (entry?.product && !look.product) look.built = undefined;
    const site = this.siteOf(unit);
    const anywhere = JSON.stringify([subject.name, flying, look]);
    const here = `${anywhere} ${site.x} ${site.y} ${site.z}`;
    const run = this.runs.get(anywhere) ?? this.runs.get(here) ?? this.scriptedRun(unit, look, site);
    this.runs.set(run.dependsOnSite ? here : anywhere, run);
    return run;
  }

  /** A plain has no edge, so all of it is the middle. */
  private siteOf({ stance: { x, y, z } }: PlacedUnit): Site {
    const { ground } = this.population;
    return this.field.map ? { x, y, z, groundAt: (...point) => ground.at(...point) } : midPlain(ground.at(x, z), y);
  }

  private scriptedRun({ subject, entry, flying, product }: PlacedUnit, look: FullLook, site: Site): Run {
    const traits = flying ? { ...subject.traits, activateWhenBuilt: true } : subject.traits;
    const unit = { ...subject, traits, loadUnit: () => product as LoadedSubject };
    const run = attempt(() => this.run(unit, look, site));
    if (!(run instanceof TaRasterError)) return run;
    if (!look.product || run.code !== 'usage') throw run;
    const alone = this.run(unit, { ...look, product: undefined, built: undefined }, site);
    const problem = `its product is left out, since no QueryBuildInfo in a script of ${subject.name} names a pad.`;
    alone.warnings.push(warningAt({ file: this.field.scene.file, place: entry?.place }, 'bad-placement', problem));
    return alone;
  }

  private run(subject: LoadedSubject, look: FullLook, site?: Site): Run {
    const settings = bindSettings(subject, resolveLook({ ...this.timing, ...look }));
    return { ...simulate(subject, settings, site), action: settings.action };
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

/** The game's camera stops short of a map's last 32 columns and 128 rows. */
const UNSEEN = { width: 32, height: 128 };
const MARGIN = 128;
const SMALLEST_SCREEN: Box = { left: 0, top: 0, width: 512, height: 416 };

/** All that the game can show of a map; on a plain, what stands there with some room around it. */
function wholeView({ map }: Battlefield, { ground, units, features }: Population): Box {
  if (map) {
    const seen = (side: 'width' | 'height'): number => {
      const pixels = map.tnt[side] * CELL_SIDE;
      return pixels > UNSEEN[side] ? pixels - UNSEEN[side] : pixels;
    };
    return { left: 0, top: 0, width: seen('width'), height: seen('height') };
  }
  const stances = [...units.map(({ stance }) => stance), ...features.map((each) => modelStance(ground, each))];
  const boxes = stances.map((stance) => {
    const [own, shadow] = [hotspotOf(stance), hotspotOf({ ...stance, y: ground.at(stance.x, stance.z) })];
    const [top, bottom] = [Math.min(own.y, shadow.y), Math.max(own.y, shadow.y)];
    return boxBetween(own.x - MARGIN, top - MARGIN, own.x + MARGIN, bottom + MARGIN);
  });
  return unionOf(boxes) ?? SMALLEST_SCREEN;
}
