// Puts together what each picture shows: a unit with its product or on its building, or several units in a line.

import type { Finding } from '../../diagnostics/finding.js';
import { ONE } from '../../game/battlefield/drawing.js';
import type { DrawCall } from '../../game/unit/draw-call.js';
import { ZERO } from '../../model/pose.js';
import type { Setting } from '../../model/traits.js';
import { axesAt, dot, scaled, sum } from '../../model/vector.js';
import type { Floor } from '../../raster/world.js';
import type { ScriptEvent } from '../../script/events.js';
import { buildDrawCalls } from '../model/draw-calls.js';
import type { ModelRequest } from '../model/request.js';
import { simulate } from '../model/simulate.js';
import type { Body } from './body.js';
import { bodyOf, joined, nothingOf, pointOf } from './body.js';
import type { Home } from './casting.js';
import { hovers, settingOf } from './casting.js';
import { CAMERA_AZIMUTH, floorUnder } from './framing.js';
import { glowsOf } from './glows.js';
import type { Tableau } from './picture.js';

/** A subject, and how it is to appear. */
export interface Performer extends ModelRequest {
  setting: Setting | 'auto' | 'none';
  isGrey: boolean;
  home: Home;
  /** The piece at which a still shows its gun firing. */
  muzzle: number | undefined;
  /** The building that an upgrade stands on. */
  building: Performer | undefined;
  /** The others of a line-up, which stand to its right. */
  beside: Performer[];
}

export interface Staged {
  /** One for each picture. */
  tableaux: Tableau[];
  setting: Setting;
  floor: Floor;
  /** Those of the other subjects that it shows. */
  warnings: Finding[];
}

/** `calls` and `events` are the performer's own. */
export function stage(performer: Performer, calls: readonly DrawCall[], events: readonly ScriptEvent[]): Staged {
  const first = stageAlone(performer, calls, events);
  if (performer.beside.length === 0) return first;
  const all = [first, ...performer.beside.map((each) => stageOther(each))];
  if (all.every(({ setting }) => setting === first.setting)) return inLine(all);
  // Those that do not share an element all stand on land.
  return stage(
    { ...performer, setting: 'land', beside: performer.beside.map((each) => ({ ...each, setting: 'land' })) },
    calls,
    events,
  );
}

function stageOther(performer: Performer): Staged {
  const { states, events, warnings } = simulate(performer);
  const staged = stageAlone(performer, buildDrawCalls(states, performer), events);
  return { ...staged, warnings: [...staged.warnings, ...warnings, ...performer.warnings] };
}

function stageAlone(performer: Performer, calls: readonly DrawCall[], events: readonly ScriptEvent[]): Staged {
  const { home, isGrey, subject, activity, muzzle } = performer;
  const own = calls.map((call) => bodyOf(call, isGrey));
  const building = performer.building && stageOther(performer.building);
  const bodies = own.map((body, at) => (building ? joined(building.tableaux[at].body, body, ZERO) : body));

  const asked = performer.setting;
  const natural = asked === 'auto' || asked === 'none' ? settingOf(home, bodies[0]) : asked;
  // With nothing around it, a ship is shown whole and a submarine in daylight.
  const setting = asked === 'none' && natural !== 'sky' ? 'land' : natural;
  const { medium, waterLine } = home.resident.habitat;
  const floor = floorUnder(
    bodies,
    setting,
    waterLine,
    home.role !== 'wreck' && medium !== 'land' && medium !== 'sea-bed',
  );
  const isMobile = subject.kind === 'unit' && !bodies[0].call.unit.structure && (medium !== 'land' || hovers(subject));

  const tableaux = bodies.map((body, at): Tableau => {
    const product = productOn(calls[at], performer, setting === 'sea' ? floor.height : undefined);
    const glows = activity.effects
      ? glowsOf({ body: own[at], product: product?.bounds, events, muzzle, setting, floor, isMobile })
      : [];
    return { body: product ? joined(body, product, ZERO) : body, glows };
  });
  return { tableaux, setting, floor, warnings: building?.warnings ?? [] };
}

/** A ship on a pad under water rides at its waterline. */
function productOn(call: DrawCall, { activity, isGrey }: Performer, sea = -Infinity): Body | undefined {
  if (!call.cargo || !activity.product) return undefined;
  const body = bodyOf({ ...call, unit: call.cargo.unit, cargo: undefined }, isGrey);
  const [x, y, z] = scaled(call.cargo.position, 1 / ONE);
  const draught = floorUnder([body], 'sea', activity.product.habitat.waterLine, true).height ?? 0;
  return joined(nothingOf(body), body, [x, Math.max(y, sea - draught), z]);
}

/** The gap between two in a line, as a share of the mean width of all. */
const GAP = 0.14;

/** Each stands on its own floor, and all those floors become one. */
function inLine(members: readonly Staged[]): Staged {
  const { right } = axesAt(CAMERA_AZIMUTH, 0);
  const spans = members.map(({ tableaux }) => {
    let [least, most] = [0, 0];
    for (const { body } of tableaux) {
      for (const vertex of body.outline) {
        const across = dot(pointOf(body, vertex), right);
        [least, most] = [Math.min(least, across), Math.max(most, across)];
      }
    }
    return { least, most };
  });
  const gap = (GAP * spans.reduce((total, { least, most }) => total + most - least, 0)) / members.length;
  let edge = 0;
  const offsets = spans.map(({ least, most }, at) => {
    const offset = sum(scaled(right, edge - least), [0, -(members[at].floor.height ?? 0), 0]);
    edge += most - least + gap;
    return offset;
  });

  const [{ setting, floor, tableaux }] = members;
  return {
    setting,
    floor: { height: floor.height === undefined ? undefined : 0, visibleDepth: floor.visibleDepth },
    warnings: members.flatMap(({ warnings }) => warnings),
    tableaux: tableaux.map(({ body }, picture) => {
      const shown = members.map((member) => member.tableaux[picture % member.tableaux.length]);
      return {
        body: shown.reduce((all, each, at) => joined(all, each.body, offsets[at]), nothingOf(body)),
        glows: shown.flatMap(({ glows }, at) =>
          glows.map((glow) => ({ ...glow, position: sum(glow.position, offsets[at]) })),
        ),
      };
    }),
  };
}
