// What `inspect` tells of the subjects that have no model. Programs read these fields, so none may be renamed.

import type { Kind } from '../../assets/kinds.js';
import type { Battlefield, SpriteSubject } from '../../assets/subject.js';
import type { Finding } from '../../diagnostics/finding.js';
import type { StartPosition } from '../../formats/ota.js';
import type { Point } from '../../formats/picture.js';
import { CELL_SIDE, TILE_BYTES } from '../../formats/tnt.js';
import type { Sequence } from '../../game/battlefield/drawing.js';
import type { Stance } from '../../game/battlefield/ground.js';
import type { FullLook } from '../../look/look.js';
import { ticksOf } from '../../model/texture.js';
import { FieldFrames } from '../../views/battlefield/frames.js';
import { battlefieldView } from '../../views/battlefield/view.js';
import { checkLook, renderRequest, requestFor } from '../../views/render.js';

/** What a list of maps says of each. */
export interface MapFacts {
  /** In pixels, as stored. The game shows all but the last 32 columns and 128 rows. */
  width: number;
  height: number;
  /** As the game's menus count, as in "12 x 20". */
  size: string;
  /** The OTA's own words, as in "2, 4"; failing those, the most start positions of any schema. Empty if it has none. */
  players: string;
}

const SIZE_UNIT = 512;

export function mapFacts({ map }: Battlefield): MapFacts | undefined {
  if (!map) return undefined;
  const { tnt, ota } = map;
  const [width, height] = [tnt.width * CELL_SIDE, tnt.height * CELL_SIDE];
  const starts = ota.schemas.reduce((most, schema) => Math.max(most, schema.starts.length), 0);
  return {
    width,
    height,
    // The OTA's own `size` is a label, which is often empty or stale.
    size: [width, height].map((side) => Math.max(1, Math.round(side / SIZE_UNIT))).join(' x '),
    players: ota.header.get('numplayers') || (starts > 0 ? String(starts) : ''),
  };
}

interface Described {
  name: string;
  kind: Kind;
  title: string;
  description: string;
  /** Of the picture that `render` gives for the look. */
  width: number;
  height: number;
  tick: number;
  warnings: Finding[];
}

export interface SpriteDescription extends Described {
  files: { definition: string | null; gaf: string };
  hotspot: Point | null;
  animating: boolean;
  body: SequenceDescription | null;
  shadow: SequenceDescription | null;
}

export interface SequenceDescription {
  name: string;
  frames: number;
  /** How long all its frames show. */
  ticks: number;
  loops: boolean;
  blended: boolean;
}

export function describeSprite(subject: SpriteSubject, look: FullLook): SpriteDescription {
  const { name, kind, title, description, file, definitionFile, definition } = subject;
  const { body, shadow, animating } = subject.sprite;
  const request = requestFor(subject, look);
  const [{ width, height, hotspot = null, warnings }] = renderRequest(request).pictures;
  const describe = (key: string, { frames, loops, blended }: Sequence): SequenceDescription => {
    return { name: definition.get(key) ?? '', frames: frames.length, ticks: ticksOf(frames), loops, blended };
  };
  return {
    ...{ name, kind, title, description, files: { definition: definitionFile ?? null, gaf: file } },
    ...{ width, height, hotspot, tick: request.timeline.tick, animating },
    body: body ? describe('seqname', body) : null,
    shadow: shadow ? describe('seqnameshad', shadow) : null,
    warnings,
  };
}

export interface BattlefieldDescription extends Described {
  files: { scene: string | null; tnt: string | null; ota: string | null };
  /** Null for a plain. */
  map: (MapFacts & { version: number; tiles: number; schemas: SchemaDescription[] }) | null;
  sea: number;
  /** The view: x, y, width and height. */
  rect: number[];
  /** Of the schema that is drawn. */
  starts: StartPosition[];
  /** Those that stand anywhere on the map, by name. */
  features: { name: string; count: number; drawn: boolean }[];
  /** By id, where they came to stand. Angles are 65536 to a turn. */
  units: ({ id: number; name: string; team: number; flying: boolean } & Stance)[];
}

interface SchemaDescription {
  type: string;
  starts: number;
  features: number;
  units: number;
}

/** Nothing is painted, so the size of the view does not matter. */
export function describeBattlefield(subject: Battlefield, look: FullLook): BattlefieldDescription {
  const { name, kind, title, description, map, scene } = subject;
  const request = battlefieldView.request(subject, checkLook(kind, look));
  const field = new FieldFrames(request);
  field.frame(0);
  const { area, population, size, zoom, sheet, timeline } = request;
  const { width, height } = size ?? area;

  const features = new Map<string, BattlefieldDescription['features'][number]>();
  for (const { type } of population.features) {
    const entry = features.get(type.name) ?? { name: type.name, count: 0, drawn: type.subject !== undefined };
    entry.count++;
    features.set(type.name, entry);
  }
  return {
    ...{ name, kind, title, description },
    files: { scene: kind === 'scene' ? scene.file : null, tnt: map?.files.tnt ?? null, ota: map?.files.ota ?? null },
    map: map
      ? {
          ...(mapFacts(subject) as MapFacts),
          version: map.tnt.version,
          tiles: map.tnt.tiles.length / TILE_BYTES,
          schemas: map.ota.schemas.map((schema) => ({
            type: schema.type,
            starts: schema.starts.length,
            features: schema.features.length,
            units: schema.units.length,
          })),
        }
      : null,
    sea: population.ground.sea,
    rect: [area.left, area.top, area.width, area.height],
    width: width * zoom * (sheet ? timeline.frames : 1),
    height: height * zoom,
    tick: timeline.tick,
    starts: population.schema?.starts ?? [],
    features: [...features.values()].sort((a, b) => (a.name < b.name ? -1 : 1)),
    units: field.units(0).map(({ id, name, team, flying, stance: { x, y, z, heading, pitch, bank } }) => ({
      ...{ id, name, team, flying, x, y, z },
      ...{ heading: heading & 0xffff, pitch: pitch & 0xffff, bank: bank & 0xffff },
    })),
    warnings: field.warnings,
  };
}
