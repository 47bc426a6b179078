// Finds every subject in a whole screenshot. Patches vote for places; the guesses are refined in three ever more costly
// rounds; and after each round, one that mostly explains the same pixels as a much better one is dropped.

import { hasModel, type Kind } from '../../assets/kinds.js';
import type { SubjectName } from '../../assets/select.js';
import type { AssetStore } from '../../assets/store.js';
import type { ModelSubject } from '../../assets/subject.js';
import { attempt, TaRasterError, usageError } from '../../diagnostics/error.js';
import type { Finding } from '../../diagnostics/finding.js';
import { tracked } from '../../diagnostics/progress.js';
import type { Picture } from '../../formats/picture.js';
import type { Look } from '../../look/look.js';
import type { Orientation } from '../../model/pose.js';
import type { Laid } from './causes.js';
import { believedGuesses, contenders, followLeads, type Guess, type Lead } from './claims.js';
import { Evidence } from './evidence.js';
import { captureFaults } from './faults.js';
import { firstGuesses } from './leads.js';
import { Postures } from './postures.js';
import { refineClosely, refineFully, refineRoughly } from './refine.js';
import { type Agreement, isSameTemplate, type Rectangle, Screenshot } from './screenshot.js';

export interface Find extends Laid, Agreement, Orientation {
  /** 0 for a subject that has no team colour. */
  team: number;
  /** The unequal pixels that another find accounts for. */
  covered: number;
}

interface SurveyRequest {
  screenshot: Picture;
  /** The screenshot's name, for messages. */
  file?: string;
  ignore?: readonly Rectangle[];
  /** By default, all that the layers have. */
  names?: readonly string[];
  kind?: Kind;
  /** What is known. All else is searched. */
  look?: Look;
}

export interface Survey {
  /** The most equal pixels first. */
  found: Find[];
  searched: number;
  /** The other subjects, which could not be loaded or drawn. */
  skipped: (SubjectName & { message: string })[];
  /** If nothing was found: what about the screenshot may be why. */
  faults: Finding[];
}

export function surveyScreenshot(store: AssetStore, request: SurveyRequest): Survey {
  const { screenshot: picture, file = 'screenshot', ignore, look = {} } = request;
  // In Kingdoms each side has a palette of its own.
  const evidences = new Map<Uint8Array, Evidence>();
  const structures = new Map<string, Postures>();
  function leadsOf(subject: ModelSubject): Lead[] {
    const { palette } = subject.colors;
    const evidence = evidences.get(palette) ?? new Evidence(new Screenshot(picture, palette, ignore));
    evidences.set(palette, evidence);
    const postures = new Postures(subject, look);
    if (subject.kind === 'unit' && subject.traits.structure) structures.set(subject.file, postures);
    return firstGuesses(postures, evidence);
  }

  const leads: Lead[] = [];
  let searched = 0;
  const failures: (SubjectName & { error: TaRasterError })[] = [];
  for (const { name, kind, subject } of subjectsOf(store, request)) {
    const more = subject instanceof TaRasterError ? subject : attempt(() => leadsOf(subject));
    if (more instanceof TaRasterError) failures.push({ name, kind, error: more });
    else {
      searched++;
      leads.push(...more);
    }
  }
  if (searched === 0) throw failures[0].error;
  const skipped = failures.map(({ name, kind, error }) => ({ name, kind, message: error.message }));

  const rough = contenders(followLeads(leads, refineRoughly), { ratio: 2, share: 0.22, bits: 80, most: 500 });
  const close = Array.from(tracked('guesses', rough), refineClosely);
  const likely = contenders(close, { ratio: 1.4, share: 0.28, bits: 100, most: 400 });
  const guesses = Array.from(tracked('finds', likely), refineFully);
  const found = believedGuesses(guesses)
    .map(({ guess, covered }) => findOf(asStructure(guess, structures), covered))
    .sort((a, b) => b.equal - a.equal);
  const middle = { x: picture.width >> 1, y: picture.height >> 1 };
  const faults =
    found.length > 0 ? [] : captureFaults(new Screenshot(picture, store.colors.palette, ignore), middle, file);
  return { found, searched, skipped, faults };
}

/** Units first, since of two that draw the same pixels the earlier is named. A projectile is too small to be sure of. */
function* subjectsOf(
  store: AssetStore,
  { names = [], kind }: SurveyRequest,
): Generator<SubjectName & { subject: ModelSubject | TaRasterError }> {
  const listed = (each: Kind): SubjectName[] =>
    store.list({ kind: each, allLayers: true }).map((name) => ({ name, kind: each }));
  const isChosen = names.length > 0 || kind !== undefined;
  const all = isChosen ? [] : (['unit', 'feature', 'model'] as const).flatMap(listed);
  const wanted = all.length > 0 ? all : store.select(names, { kind, allLayers: true }).subjects;
  const models = new Set<string>();
  const ofFeatures = new Set<string>();
  for (const { name, kind } of tracked('subjects', wanted)) {
    if (!hasModel(kind)) throw usageError(`match searches for what has a model, but ${name} is a ${kind}.`);
    const subject = attempt(() => store.load(name, { kind }));
    if (!(subject instanceof TaRasterError)) {
      const model = subject.file;
      if (!isChosen && (kind === 'model' ? models : ofFeatures).has(model)) continue;
      models.add(model);
      if (kind === 'feature') ofFeatures.add(model);
    }
    yield { name, kind, subject };
  }
}

/** A wall and the feature that it turns into give the same pixels, and a row of them should have one name. */
function asStructure(guess: Guess, structures: ReadonlyMap<string, Postures>): Guess {
  const { subject } = guess.postures;
  const postures = structures.get(subject.file);
  if (!postures || subject.kind === 'unit') return guess;
  const appearance = { ...guess.appearance, posture: postures.usual[0], pitch: 0, bank: 0 };
  const template = postures.draw(appearance);
  return template && isSameTemplate(template, guess.template) ? { ...guess, postures, appearance } : guess;
}

function findOf({ postures, evidence: { screenshot }, appearance, hotspot, template }: Guess, covered: number): Find {
  const { drawn, equal, hidden } = screenshot.agreement(template, hotspot);
  const [heading, pitch, bank] = [appearance.heading, appearance.pitch, appearance.bank].map((angle) => angle & 0xffff);
  const { subject } = postures;
  const look = postures.lookOf(appearance);
  return {
    subject,
    team: postures.hasTeam ? appearance.team : 0,
    heading,
    pitch,
    bank,
    hotspot,
    drawn,
    equal,
    hidden,
    covered,
    look,
    template,
    screenshot,
  };
}
