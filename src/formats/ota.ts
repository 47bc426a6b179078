import type { Report } from '../diagnostics/finding.js';
import { findSection, readTdf, type TdfSection, tdfInteger } from './tdf.js';
import { foldCase } from './text.js';

/** The text file beside a map's terrain. */
export interface Ota {
  /** The keys of `[GlobalHeader]`: labels and rules, none of which shows in the picture. */
  header: ReadonlyMap<string, string>;
  schemas: Schema[];
}

/** One way to play a map: a difficulty, or a number of players. */
export interface Schema {
  type: string;
  starts: StartPosition[];
  /** `x` and `z` are in cells. */
  features: { name: string; x: number; z: number }[];
  units: MissionUnit[];
}

/** In world pixels. Numbers count from 1. */
export interface StartPosition {
  number: number;
  x: number;
  z: number;
}

/** In world pixels. */
export interface MissionUnit {
  name: string;
  x: number;
  y: number;
  z: number;
  /** 0..65535 to a turn. */
  heading: number;
  /** From 1. It is not checked. */
  player: number;
}

export const NO_OTA: Ota = { header: new Map(), schemas: [] };

export const MOST_PLAYERS = 10;

export const isSkirmish = ({ type }: Schema): boolean => /^network/i.test(type);

/** The start of each player in turn, up to the first who has none. */
export function skirmishStarts({ starts }: Schema): StartPosition[] {
  const used: StartPosition[] = [];
  while (used.length < MOST_PLAYERS) {
    const next = starts.find(({ number }) => number === used.length + 1);
    if (!next) break;
    used.push(next);
  }
  return used;
}

export function readOta(bytes: Uint8Array, file: string, report: Report): Ota {
  const header = findSection(readTdf(bytes, file, 'windows-1252', report), 'GlobalHeader');
  if (!header) return NO_OTA;
  const byName = new Map(header.sections.toReversed().map((section) => [foldCase(section.name), section]));
  // The game counts up until a number is missing, whatever SCHEMACOUNT says.
  const schemas: Schema[] = [];
  for (let schema = byName.get('schema 0'); schema; schema = byName.get(`schema ${schemas.length}`)) {
    schemas.push(readSchema(schema));
  }
  return { header: header.fields, schemas };
}

function readSchema(schema: TdfSection): Schema {
  // A mod that renames its units folder renames this list with it.
  const units = schema.sections.find(({ name }) => foldCase(name).includes('units'));
  return {
    type: schema.fields.get('type') ?? '',
    starts: readStarts(findSection(schema, 'specials')?.sections ?? []),
    features: (findSection(schema, 'features')?.sections ?? []).flatMap(readFeature),
    units: (units?.sections ?? []).map(readUnit),
  };
}

function readStarts(specials: readonly TdfSection[]): StartPosition[] {
  const starts: StartPosition[] = [];
  for (const special of specials) {
    const digits = /^startpos(\d{0,9})/i.exec(special.fields.get('specialwhat') ?? '')?.[1];
    if (digits === undefined) continue;
    const number = digits === '' ? starts.length + 1 : Number(digits);
    starts.push({ number, x: tdfInteger(special, 'xpos'), z: tdfInteger(special, 'zpos') });
  }
  return starts;
}

function readFeature(entry: TdfSection): Schema['features'] {
  const name = entry.fields.get('featurename');
  const [x, z] = [tdfInteger(entry, 'xpos', -1), tdfInteger(entry, 'zpos', -1)];
  return name && x >= 0 && z >= 0 ? [{ name, x, z }] : [];
}

function readUnit(entry: TdfSection): MissionUnit {
  return {
    name: entry.fields.get('unitname') ?? '',
    x: tdfInteger(entry, 'xpos'),
    y: tdfInteger(entry, 'ypos'),
    z: tdfInteger(entry, 'zpos'),
    heading: Math.trunc((tdfInteger(entry, 'angle') * 0x10000) / 360) & 0xffff,
    player: tdfInteger(entry, 'player') || 1,
  };
}
