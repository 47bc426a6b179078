// What is wrong with a sprite, a map or a scene. The units and models on it are checked under their own names.

import { nameKey } from '../../assets/names.js';
import type { SubjectName } from '../../assets/select.js';
import type { AssetStore } from '../../assets/store.js';
import { type Battlefield, isBattlefield, type SpriteSubject } from '../../assets/subject.js';
import { unsupportedFinding } from '../../assets/unsupported.js';
import { attempt, TaRasterError } from '../../diagnostics/error.js';
import { type Finding, findingFrom, withDetails } from '../../diagnostics/finding.js';
import type { RuleName } from '../../diagnostics/rules.js';
import { counted } from '../../diagnostics/words.js';
import { isSkirmish, MOST_PLAYERS, type Ota, type StartPosition, skirmishStarts } from '../../formats/ota.js';
import { CELL_SIDE, TILE_BYTES } from '../../formats/tnt.js';
import { groupBy } from '../../model/group-by.js';
import { FieldFrames } from '../../views/battlefield/frames.js';
import { populate } from '../../views/battlefield/populate.js';
import { requestFor } from '../../views/render.js';
import type { Absences, Sort } from './absences.js';
import { lintFinding } from './rules.js';

const SORT_OF: Partial<Record<RuleName, Sort>> = { 'missing-feature': 'feature', 'missing-unit': 'unit' };

export function battlefieldFindings(
  store: AssetStore,
  { name, kind, path }: SubjectName,
  absences: Absences,
): Finding[] {
  const findings = attempt(() => {
    const subject = store.load(path ?? name, { kind });
    if (subject.kind === 'sprite') return spriteFindings(subject);
    if (!isBattlefield(subject)) return [];
    const all = kind === 'map' ? mapFindings(subject, store.hasBaseGame) : sceneFindings(subject);
    return all.filter(({ rule, names = [] }) => {
      const sort = SORT_OF[rule];
      return !sort || names.length === 0 || !absences.takes(sort, nameKey(names[0]));
    });
  });
  if (!(findings instanceof TaRasterError)) return findings;
  const { code } = findings;
  if (code === 'unsupported') return [unsupportedFinding(findings)];
  if (kind === 'sprite' && code === 'not-found' && absences.takes('feature', name)) return [];
  if (kind === 'sprite') return [findingFrom(findings, 'missing-sprite')];
  return [findingFrom(findings, kind === 'map' ? 'damaged-map' : 'damaged-scene', '', 'error')];
}

function spriteFindings({ name, sprite, definition, file, definitionFile }: SpriteSubject): Finding[] {
  const entries = [
    ['seqname', sprite.body, 'warning', 'so the game draws nothing for it'],
    ['seqnameshad', sprite.shadow, 'note', 'so it has no shadow'],
  ] as const;
  return entries.flatMap(([key, sequence, severity, outcome]) => {
    const entry = definition.get(key);
    if (sequence || !entry) return [];
    const problem = `the ${key} of ${name} is ${entry}, which ${file} lacks, ${outcome}. Correct the name.`;
    return lintFinding('missing-sprite', definitionFile ?? file, problem, { severity, names: [name, entry] });
  });
}

/** The game ends on a map that needs what no layer has. */
const FATAL: RuleName[] = ['missing-feature', 'missing-model', 'damaged-model'];

function mapFindings(subject: Battlefield, hasBaseGame: boolean): Finding[] {
  const { tnt, ota, files } = subject.map as NonNullable<Battlefield['map']>;
  const findings = subject.warnings.filter(({ file }) => file === files.ota);
  const warn = (rule: RuleName, file: string, problem: string): number =>
    findings.push(lintFinding(rule, file, problem, { severity: 'warning' }));

  if (ota.schemas.length === 0) {
    const lack = files.ota ? 'it has no [Schema 0] in a [GlobalHeader]' : `there is no ${subject.name}.ota beside it`;
    warn('damaged-map', files.ota ?? files.tnt, `${lack}, so the game cannot start the map. Save the map again.`);
  }
  const stray = tnt.tileMap.filter((tile) => tile * TILE_BYTES >= tnt.tiles.length).length;
  if (stray > 0) {
    const problem = `its tile map has ${counted(stray, 'number')} past the last tile, which we draw as index 0.`;
    warn('damaged-map', files.tnt, `${problem} Save the map again.`);
  }
  ota.schemas.forEach(({ starts }, schema) => {
    for (const { number, x, z } of starts) {
      if (x >= 0 && z >= 0 && x < tnt.width * CELL_SIDE && z < tnt.height * CELL_SIDE) continue;
      const problem = `in schema ${schema}, StartPos${number} is off the map, at ${x}, ${z}. Move it.`;
      warn('bad-placement', `${files.ota}`, problem);
    }
  });

  findings.push(...startFindings(ota, `${files.ota}`));

  for (let schema = 0; schema < Math.max(ota.schemas.length, 1); schema++) {
    for (const finding of populate(subject, { schema }).warnings) {
      // Without the base game, what seems to be missing is most likely in it.
      const isFatal = hasBaseGame && FATAL.includes(finding.rule);
      findings.push(isFatal ? withDetails({ ...finding, severity: 'error' }, { names: finding.names }) : finding);
    }
  }
  for (const feature of subject.features.values()) {
    if (typeof feature === 'string' || feature.subject?.kind !== 'sprite') continue;
    findings.push(...spriteFindings(feature.subject).filter(({ severity }) => severity !== 'note'));
  }
  return findings;
}

/** A skirmish puts each player at the start position with that player's number. */
function startFindings({ header, schemas }: Ota, file: string): Finding[] {
  const tell = (name: string, problem: string): Finding => lintFinding('bad-starts', file, problem, { names: [name] });
  const ofSchemas = schemas.flatMap((schema, at) => {
    if (!isSkirmish(schema)) return [];
    const repeated = (keyOf: (start: StartPosition) => string): StartPosition[][] =>
      [...groupBy(schema.starts, keyOf).values()].filter((alike) => alike.length > 1);
    const next = skirmishStarts(schema).length + 1;
    const hasGap = next <= MOST_PLAYERS && schema.starts.some(({ number }) => number > next);
    const faults = [
      ...repeated(({ number }) => String(number)).map(([{ number }]) => `StartPos${number} more than once`),
      ...(hasGap ? [`no StartPos${next} before the later ones`] : []),
      ...repeated(({ x, z }) => `${x} ${z}`).map(([{ x, z }]) => `several start positions at ${x}, ${z}`),
    ];
    const advice = 'Number them from 1, each once and in a place of its own.';
    return faults.length > 0 ? tell(`schema ${at}`, `schema ${at} has ${faults.join(', and ')}. ${advice}`) : [];
  });

  const skirmishes = schemas.filter(isSkirmish);
  const most = Math.max(...skirmishes.map(({ starts }) => starts.length));
  const offered = (header.get('numplayers')?.match(/\d+/g) ?? []).map(Number);
  const players = Math.min(
    offered.reduce((a, b) => Math.max(a, b), 2),
    MOST_PLAYERS,
  );
  if (skirmishes.length === 0 || most >= players) return ofSchemas;
  const problem = `it is a skirmish map for ${players} players, but has ${counted(most, 'start position')}. Add more, or lower numplayers.`;
  return [...ofSchemas, tell('players', problem)];
}

const OF_A_SCENE: RuleName[] = ['bad-placement', 'unmatched-piece'];

function sceneFindings(subject: Battlefield): Finding[] {
  const request = requestFor(subject, {});
  const field = new FieldFrames(request);
  field.frame(0);
  return [...request.population.warnings, ...field.warnings.filter(({ rule }) => OF_A_SCENE.includes(rule))];
}
