// The suite: its rules in order, what each case needs, and the pictures that are expected.

import type { Kind } from '../../assets/kinds.js';
import type { AssetStore } from '../../assets/store.js';
import type { IndexedPicture, Picture } from '../../formats/picture.js';
import type { PoseSlot } from '../../formats/pose-file.js';
import { readFile } from '../../host/io.js';
import { packagePath } from '../../host/package.js';
import { openStore } from '../../host/store.js';
import type { Look } from '../../look/look.js';
import { simulate } from '../../views/model/simulate.js';
import { renderLook, requestFor } from '../../views/render.js';
import type { CaseDesign, Design, Known, Mistake, Rule } from './art.js';
import { commonFiles, filesOf, type GameFile, kindOf, partsOf, pixelsOf } from './game-files.js';
import { BATTLE_RULES } from './rules/battle.js';
import { BATTLEFIELD_RULES } from './rules/battlefield.js';
import { EFFECT_RULES } from './rules/effects.js';
import { FACE_RULES, FIRST_RULES } from './rules/faces.js';
import { FOG_RULES } from './rules/fog.js';
import { FRAME_RULES } from './rules/frame.js';
import { PIECE_RULES } from './rules/pieces.js';
import { STRUCTURE_RULES } from './rules/structures.js';

/** Simplest first. A rule needs only those before it. */
export const RULES = [
  FIRST_RULES,
  FACE_RULES,
  PIECE_RULES,
  STRUCTURE_RULES,
  EFFECT_RULES,
  BATTLEFIELD_RULES,
  FRAME_RULES,
  BATTLE_RULES,
  FOG_RULES,
].flat();

const EVIDENCE: Record<Known, string> = {
  seen: 'The real game confirms it: pictures that depend on it equal its screenshots.',
  measured: "The real game confirms it: numbers that depend on it equal those in the running game's memory.",
  published: 'The real game has not confirmed it: it comes from published analyses of the program.',
  disputed:
    'The real game has not confirmed it, and the published analyses of the program disagree. So it fails no renderer.',
};

/** What `cases.json` and `--json` say of a rule. */
export interface RuleInfo {
  rule: string;
  statement: string;
  confirmed: boolean;
  /** Our own reading may be the wrong one, so it fails no renderer. */
  disputed: boolean;
  evidence: string;
}

export function infoOf({ name, statement, known }: Rule): RuleInfo {
  const confirmed = known === 'seen' || known === 'measured';
  return { rule: name, statement, confirmed, disputed: known === 'disputed', evidence: EVIDENCE[known] };
}

export interface Case {
  /** Also that of its subject. */
  name: string;
  rule: string;
  needs: string[];
  kind: Kind;
  look: Look;
  design: CaseDesign;
}

/** At heading 0 nothing is turned, and with both options off it does not matter what counts as a structure. */
function lookOf({ look, scene }: Design): Look {
  // A scene turns its own units, and takes only the default.
  const heading = scene ? '0x8000' : '0x0000';
  return { heading, pitch: '0x0000', bank: '0x0000', shading: false, antialias: false, ...look };
}

/** The rules that a design cannot avoid, by what it is made of. */
function needsOfShape({ model, scene, props = {} }: Design): string[] {
  const { units = [], features = [], projectiles = [], debris = [] } = scene ?? {};
  const named = [
    ...[...units, ...features].map(({ name }) => name),
    ...projectiles.map(({ weapon }) => weapon),
    ...debris.map(({ unit }) => unit),
  ].flatMap((name) => props[name].model ?? []);
  const parts = partsOf(model ?? named);
  if (scene && parts.length === 0) return [];
  const points = parts.flatMap(({ faces, offset = [0, 0, 0], move = [0, 0, 0] }) => [
    ...faces.flatMap((face) => face.points),
    offset,
    move,
  ]);
  return [
    ...FIRST_RULES.map(({ name }) => name),
    points.some(([, y]) => y !== 0) && 'projection',
    !points.flat().every(Number.isInteger) && 'rounding',
    parts.some(({ children = [] }) => children.length > 0) && 'piece-tree',
  ].filter((name) => name !== false);
}

function listCases(): Case[] {
  /** What every case of a rule needs. Whatever needs the rule needs these too. */
  const inherited = new Map<string, string[]>();
  return RULES.flatMap(({ name: rule, needs: common = [], cases }) => {
    const earlier = [...inherited.keys()];
    const listed = cases.map((design): Case => {
      const direct = [...needsOfShape(design), ...common, ...(design.needs ?? [])].filter((each) =>
        inherited.has(each),
      );
      const all = new Set([...direct, ...direct.flatMap((each) => inherited.get(each) ?? [])]);
      const name = design.name === undefined ? rule : `${rule}-${design.name}`;
      const needs = earlier.filter((each) => all.has(each));
      return { name, rule, needs, kind: kindOf(design), look: lookOf(design), design };
    });
    inherited.set(
      rule,
      earlier.filter((each) => listed.every(({ needs }) => needs.includes(each))),
    );
    return listed;
  });
}

/** The game files are made in memory, and the expected pictures drawn from them, so the two cannot drift apart. */
export class Suite {
  readonly cases = listCases();
  readonly files: ReadonlyMap<string, Uint8Array>;
  private readonly common: GameFile[];
  private readonly store: AssetStore;
  private readonly pictures = new Map<Case | Mistake, IndexedPicture>();

  constructor() {
    const palette = packagePath('sample', 'palettes', 'PALETTE.PAL');
    this.common = commonFiles(new Uint8Array(readFile(palette)));
    const props = new Map(this.cases.flatMap(({ design }) => Object.entries(design.props ?? {})));
    const subjects = [...this.cases.map(({ name, design }) => [name, design] as const), ...props];
    this.files = new Map([...this.common, ...subjects.flatMap(([name, design]) => filesOf(name, design))]);
    this.store = openStore(this.files);
  }

  expected(each: Case): IndexedPicture {
    return this.drawnOnce(
      each,
      () => renderLook(this.store.load(each.name, { kind: each.kind }), each.look).pictures[0],
    );
  }

  /** A unit's pose, in the form of a pose file. */
  slotsOf(each: Case): PoseSlot[] | undefined {
    if (each.kind !== 'unit') return undefined;
    const subject = this.store.load(each.name, { kind: each.kind });
    const { pose } = simulate(requestFor(subject, each.look)).states[0].unit;
    return pose.map(({ piece, ...state }) => ({ piece: subject.mesh.pieces[piece].name, pieceIndex: piece, ...state }));
  }

  pictureOf(mistake: Mistake): IndexedPicture {
    return this.drawnOnce(mistake, () => {
      if ('paint' in mistake) {
        const { width, height } = mistake;
        const { palette } = this.expected(this.cases[0]);
        return { format: 'indexed', width, height, pixels: pixelsOf(mistake), palette, warnings: [] };
      }
      const store = openStore(new Map([...this.common, ...filesOf('mistake', mistake)]));
      return renderLook(store.load('mistake', { kind: kindOf(mistake) }), lookOf(mistake)).pictures[0];
    });
  }

  /** All are indexed, since a case with a shadow or a cloak has a background. */
  private drawnOnce(key: Case | Mistake, draw: () => Picture): IndexedPicture {
    const picture = this.pictures.get(key) ?? (draw() as IndexedPicture);
    this.pictures.set(key, picture);
    return picture;
  }
}
