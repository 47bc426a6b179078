// Finds every subject in a whole screenshot. Patches vote for places; the guesses are refined in three ever more costly
// rounds; and after each round, one that mostly explains the same pixels as a much better one is dropped.

import { hasModel, type Kind } from '../../assets/kinds.js';
import type { SubjectName } from '../../assets/select.js';
import type { AssetStore } from '../../assets/store.js';
import type { ModelSubject } from '../../assets/subject.js';
import { attempt, TaRasterError, usageError } from '../../diagnostics/error.js';
import type { Finding } from '../../diagnostics/finding.js';
import type { Picture } from '../../formats/picture.js';
import type { Look } from '../../look/look.js';
import { TRANSPARENT } from '../../model/colors.js';
import type { Orientation } from '../../model/pose.js';
import type { Laid } from './causes.js';
import { believedGuesses, contenders, followLeads, type Guess, type Lead } from './claims.js';
import { Evidence } from './evidence.js';
import { captureFaults } from './faults.js';
import { PatchIndex, type Peak } from './patches.js';
import { type Guise, headingGap, type Posture, Postures } from './postures.js';
import { DEGREE, freeAxes, refineClosely, refineFully, refineRoughly } from './refine.js';
import { type Agreement, isSameTemplate, type Rectangle, Screenshot, type Template } from './screenshot.js';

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
  const indexes = new Map<Uint8Array, { evidence: Evidence; patches: PatchIndex }>();
  const structures = new Map<string, Postures>();
  function leadsOf(subject: ModelSubject): Lead[] {
    const { palette } = subject.colors;
    let index = indexes.get(palette);
    if (!index) {
      const screenshot = new Screenshot(picture, palette, ignore);
      index = { evidence: new Evidence(screenshot), patches: new PatchIndex(screenshot) };
      indexes.set(palette, index);
    }
    const postures = new Postures(subject, look);
    if (subject.kind === 'unit' && subject.traits.structure) structures.set(subject.file, postures);
    return firstGuesses(postures, index.evidence, index.patches);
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

  let guesses = followLeads(leads, refineRoughly);
  guesses = contenders(guesses, { ratio: 2, share: 0.22, bits: 80, most: 500 }).map(refineClosely);
  guesses = contenders(guesses, { ratio: 1.4, share: 0.28, bits: 100, most: 400 }).map(refineFully);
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
  for (const { name, kind } of wanted) {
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

/** Peaks of one subject that are this close, in pixels, are taken for one place. */
const PLACE = 6;
/** A subject that looks alike from several sides gets a guess for each of this many. */
const SIDES = 3;
/** Past this many places of one subject, only those with many votes are kept. */
const MOST_PLACES = 48;
const MANY_VOTES = 24;
/** With more of its pixels than this in team colour, a subject is searched for in each. */
const MOSTLY_TEAM = 0.4;

function firstGuesses(postures: Postures, evidence: Evidence, patches: PatchIndex): Lead[] {
  const places = new Map<number, (Peak & { appearance: Guise })[]>();
  for (const appearance of appearancesOf(postures)) {
    const template = postures.draw(appearance);
    for (const peak of template ? patches.peaks(template) : []) {
      const key = Math.floor(peak.y / PLACE) * 0x10000 + Math.floor(peak.x / PLACE);
      const sides = places.get(key) ?? [];
      const same = sides.find((side) => isSameSide(side.appearance, appearance));
      if (same && same.votes >= peak.votes) continue;
      const kept = [...sides.filter((side) => side !== same), { ...peak, appearance }];
      places.set(key, kept.sort((a, b) => b.votes - a.votes).slice(0, SIDES));
    }
  }
  return [...places.values()]
    .sort(([a], [b]) => b.votes - a.votes)
    .filter(([{ votes }], rank) => rank < MOST_PLACES || votes >= MANY_VOTES)
    .flatMap((sides) => sides.filter(({ votes }) => votes * 2 > sides[0].votes))
    .flatMap(({ x, y, votes, appearance }) => {
      const template = postures.draw(appearance) as Template;
      const score = evidence.score(template, { x, y });
      const guess: Guess = { postures, evidence, appearance, hotspot: { x, y }, template, score };
      return score.equal >= score.drawn * 0.06 ? { guess, votes } : [];
    });
}

const isSameSide = (a: Guise, b: Guise): boolean => headingGap(a, b) < 20 * DEGREE;

/** Pitch and bank in degrees: of slopes, and of an aircraft as it turns and climbs. */
const SLOPES = [
  [12, 0],
  [-12, 0],
  [0, 12],
  [0, -12],
  [12, 12],
  [12, -12],
  [-12, 12],
  [-12, -12],
];
const FLIGHT = [...SLOPES, ...[-45, -35, -24, 24, 35, 45].map((bank) => [0, bank])];

function* appearancesOf(postures: Postures): Generator<Guise> {
  const { subject, usual, given, hasTeam } = postures;
  const axes = freeAxes(postures);
  const isBuilding = subject.kind === 'unit' && subject.traits.structure && axes.includes('heading');
  const plain = (posture: Posture): Guise => {
    const { orientation, appearance } = posture.request;
    return { posture, ...orientation, team: appearance.team, submerged: appearance.submerged, aim: undefined };
  };
  function* around(from: Guise, count: number, phase = 0): Generator<Guise> {
    if (!axes.includes('heading')) yield from;
    else
      for (let step = 0; step < count; step++)
        yield { ...from, heading: Math.round(((step + (phase % 1)) * 0x10000) / count) };
  }

  for (const [at, posture] of usual.entries()) {
    // The game builds a structure facing the viewer, give or take a few degrees.
    if (isBuilding) {
      for (let step = -8; step <= 8; step++) yield { ...plain(posture), heading: 0x8000 + step * 0x200 };
    }
    if (at === 0 || !isBuilding) yield* around(plain(posture), at > 0 ? 24 : isBuilding ? 32 : 64);
  }
  const first = plain(usual[0]);
  if (hasTeam && given.team === undefined && teamShare(postures, first) > MOSTLY_TEAM) {
    for (let team = 1; team < 10; team++) yield* around({ ...first, team }, 16);
  }
  if (!axes.includes('pitch') && !axes.includes('bank')) return;
  const tilts = subject.traits.canFly ? FLIGHT : subject.kind === 'unit' ? SLOPES : SLOPES.slice(0, 4);
  for (const [at, [pitch, bank]] of tilts.entries()) {
    const tilted = { ...first };
    if (axes.includes('pitch')) tilted.pitch = Math.round(pitch * DEGREE);
    if (axes.includes('bank')) tilted.bank = Math.round(bank * DEGREE);
    yield* around(tilted, 24, at / 2);
  }
}

function teamShare(postures: Postures, appearance: Guise): number {
  const [a, b] = [0, 1].map((team) => postures.draw({ ...appearance, team })?.pixels ?? new Uint8Array());
  return a.filter((index, at) => index !== b[at]).length / a.filter((index) => index !== TRANSPARENT).length;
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
