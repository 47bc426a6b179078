// What a subject's picture takes from the rest of its mod: its land and colour, its building, its product, its unit.

import { nameKey } from '../../assets/names.js';
import { storeOf } from '../../assets/store.js';
import type { ModelSubject } from '../../assets/subject.js';
import { PLAYER_COLORS } from '../../assets/textures.js';
import { attempt, TaRasterError } from '../../diagnostics/error.js';
import { type Finding, findingOf } from '../../diagnostics/finding.js';
import { option } from '../../diagnostics/option-names.js';
import type { TdfKeys } from '../../formats/tdf.js';
import { tdfFlag, tdfInteger, tdfReal } from '../../formats/tdf.js';
import type { LandName, Setting } from '../../model/traits.js';
import { LANDS } from '../../model/traits.js';
import type { Borrowed } from '../view.js';
import type { Body } from './body.js';
import { isSubmerged } from './framing.js';

/** An upgrade belongs to a building, and a wreck to a unit. Each is drawn where that one lives. */
export interface Home {
  resident: ModelSubject;
  role: 'itself' | 'upgrade' | 'wreck';
}

export function homeOf(subject: ModelSubject): Home {
  const { relations } = storeOf(subject);
  const isWreck = subject.kind === 'feature';
  const resident = unitNamed(subject, isWreck ? relations.unitOfWreck(subject.name) : buildingOf(subject));
  if (isWreck && resident) return { resident, role: 'wreck' };
  return resident?.traits.structure ? { resident, role: 'upgrade' } : { resident: subject, role: 'itself' };
}

/** An upgrade alone may be no more than a ring, or some loose parts. */
export function homeFindings(subject: ModelSubject, { role }: Home): Finding[] {
  const building = role === 'itself' && isUpgrade(subject) && buildingOf(subject);
  if (!building || unitNamed(subject, building)) return [];
  const problem = `it is an upgrade of ${building}, which no layer has, so it is drawn alone. Add the layer with ${option('game')}, or name another unit with "draw" in the config file.`;
  return [findingOf('missing-building', subject.definitionFile ?? subject.file, problem)];
}

/** Without its building's menu, an upgrade is known by the building's name with a customary ending. */
function buildingOf(subject: ModelSubject): string | undefined {
  if (!isStub(subject)) return undefined;
  const named = isUpgrade(subject) ? /^(.+?)_?up(grade)?\d*$/.exec(subject.name)?.[1] : undefined;
  return storeOf(subject).relations.upgrades(subject.name) ?? named;
}

/** The game has no upgrades. Mods make one as a mobile unit, and say what it is in its name or description. */
export function isUpgrade(subject: ModelSubject): boolean {
  const { name, title, description } = subject;
  return isStub(subject) && /upgrade/i.test(`${name} ${title} ${description}`);
}

/** A mobile unit that neither walks nor aims. Telling this first saves reading every menu for most units. */
const isStub = ({ kind, traits, script }: ModelSubject): boolean =>
  kind === 'unit' &&
  !traits.structure &&
  !script?.functions.some(({ name }) => /^(StartMoving|Aim|StartBuilding)/.test(name));

function unitNamed(near: ModelSubject, name: string | undefined): ModelSubject | undefined {
  const store = storeOf(near);
  if (name === undefined || store.catalogs.unit.resolve(name) === undefined) return undefined;
  const unit = attempt(() => store.load(name, { kind: 'unit' }));
  return unit instanceof TaRasterError ? undefined : unit;
}

/** `body` is the resident's, unless that is the unit of a wreck. */
export function settingOf({ resident, role }: Home, body: Body): Setting {
  const { medium, waterLine } = resident.habitat;
  if (role === 'wreck') return medium === 'water' || medium === 'sea-bed' ? 'underwater' : 'land';
  if (medium === 'air' || resident.projectile) return 'sky';
  if (hovers(resident)) return 'sea';
  // An upgrade's own keys are those of a vehicle, wherever its building stands.
  if (medium === 'land') return isUpgrade(resident) && isForSeaBed(resident) ? 'underwater' : 'land';
  return medium === 'sea-bed' || isSubmerged(body, waterLine) ? 'underwater' : 'sea';
}

/** A hovercraft is at home on land too, but the water is what tells it from a tank. */
export const hovers = (unit: ModelSubject): boolean =>
  !unit.traits.structure && tdfFlag({ fields: unit.definition }, 'canhover') && !isUpgrade(unit);

/** A vehicle, ship or aircraft, and no building or walker. */
export const hasHull = ({ traits, definition }: ModelSubject): boolean =>
  !traits.structure && !tdfFlag({ fields: definition }, 'upright');

export const isArmed = ({ definition }: ModelSubject): boolean =>
  !['', 'noweapon'].includes(nameKey(definition.get('weapon1') ?? ''));

const isForSeaBed = ({ definition }: ModelSubject): boolean =>
  /\bunderwater\b/i.test(definition.get('category') ?? '') ||
  tdfInteger({ fields: definition }, 'maxwaterdepth') >= 255;

/** Each from the first tier up. Arm's armour is the colour of sand, and Core's of snow, so each has the other's land. */
const FAMILIES: readonly (readonly LandName[])[] = [
  ['snow', 'grass', 'red'],
  ['rock', 'desert', 'metal'],
];

/** The metal that a unit of the second tier costs at least, and one of the third. */
const TIER_COSTS = [400, 3000];

/** By the unit's own keys alone, so that adding a unit changes no other's. */
export function landOf({ side, definition }: ModelSubject): LandName {
  const level = /\blev(?:el)?(\d+)\b/i.exec(definition.get('category') ?? '')?.[1];
  const cost = tdfReal({ fields: definition }, 'buildcostmetal');
  const tier = level ? Math.max(0, Math.min(2, Number(level) - 1)) : TIER_COSTS.filter((least) => cost >= least).length;
  const name = nameKey(side);
  if (name === 'arm' || name === 'core') return FAMILIES[Number(name === 'core')][tier];
  // Any other side starts somewhere among all six, by the letters of its name.
  const start = [...name].reduce((hash, letter) => (hash * 31 + (letter.codePointAt(0) as number)) % 1_000_003, 0);
  return FAMILIES.flat()[(start + tier) % LANDS.length];
}

export function teamOf(unit: ModelSubject): number {
  return unit.side === '' ? 0 : Math.max(0, storeOf(unit).relations.sides.indexOf(nameKey(unit.side))) % PLAYER_COLORS;
}

/** A decoy has only the class. */
const isCommander = ({ definition }: ModelSubject): boolean =>
  tdfFlag({ fields: definition }, 'commander') || nameKey(definition.get('tedclass') ?? '') === 'commander';

/** Whether building is its work. A commander is known by its figure, and a silo builds only its own missiles or upgrade. */
export function isBuilder(subject: ModelSubject): boolean {
  const { kind, name, traits, definition } = subject;
  if (kind !== 'unit' || !tdfFlag({ fields: definition }, 'builder')) return false;
  if (!traits.structure) return !isCommander(subject);
  const { relations } = storeOf(subject);
  const builds = relations.builds(name);
  if (builds.length > 0) return builds.length > 1 || relations.upgrades(builds[0]) !== name;
  // A factory's yard opens to let its product out, which takes more than one cell.
  return (definition.get('yardmap')?.match(/[cC]/g)?.length ?? 0) > 1;
}

/** Of the units on a factory's menu, the largest that leaves room around it and is no builder. */
export function productOf(factory: ModelSubject): ModelSubject | undefined {
  const store = storeOf(factory);
  const cellsOf = (keys: TdfKeys): number => tdfInteger(keys, 'footprintx') * tdfInteger(keys, 'footprintz');
  const room = cellsOf({ fields: factory.definition }) * 0.4;
  const ranked = store.relations.builds(factory.name).flatMap((name) => {
    const keys = store.soundBlueprint({ name, kind: 'unit' });
    if (!keys || keys.traits.structure) return [];
    const cells = cellsOf(keys);
    return { name, rank: (cells > room ? -cells : cells) - (tdfFlag(keys, 'builder') ? 1000 : 0) };
  });
  for (const { name } of ranked.sort((a, b) => b.rank - a.rank)) {
    const product = unitNamed(factory, name);
    if (product) return product;
  }
  return undefined;
}

/** All of the above for one subject, with the files that it follows from. */
export function castOf(subject: ModelSubject): Borrowed {
  const store = storeOf(subject);
  const { resident } = homeOf(subject);
  const builds = resident.traits.structure ? store.relations.builds(resident.name) : [];
  const product = builds.length > 0 && isBuilder(subject) ? productOf(subject) : undefined;
  const menu = builds.length > 0 ? attempt(() => store.load(resident.name, { kind: 'menu' })) : undefined;
  const definitions = builds.map((name) => store.soundBlueprint({ name, kind: 'unit' })?.definition);
  const sources = [
    ...(menu && 'sources' in menu ? menu.sources : []),
    ...definitions,
    store.catalogs.menu.sideData?.file,
  ];
  return {
    subjects: [resident === subject ? [] : resident, product ?? []].flat(),
    sources: sources.filter((file) => file !== undefined),
    facts: [
      teamOf(resident),
      landOf(resident),
      [isBuilder, isUpgrade, isArmed, hasHull, hovers].map((is) => is(subject)),
    ],
  };
}
