import {
  assign,
  type Block,
  calc,
  degrees,
  dontShade,
  hide,
  move,
  moveNow,
  pixels,
  returns,
  type ScriptSpec,
  setSignalMask,
  show,
  signal,
  sleep,
  start,
  turn,
  type Value,
  waitForTurn,
} from '../writers/cob.js';
import { type Part, partsOf } from './parts.js';

type Functions = ScriptSpec['functions'];

const AIMING = 2;
/** Lets a new order end the threads of the last one. */
export const takeOver = (mask: number): Block => [signal(mask), setSignalMask(mask)];

/** A function that answers one of the game's questions with a piece. */
export function answerWith(model: Part, name: string): Functions[string] {
  return (piece) => [
    assign(
      piece,
      partsOf(model).findIndex((part) => part.name === name),
    ),
  ];
}

/** Keeps the game's shading off the parts of a structure whose light is already painted on. */
export const keepPaintedLight = (model: Part): Block =>
  partsOf(model)
    .filter((part) => part.solids && !part.shading)
    .map((part) => dontShade(part.name));

/** The primary weapon of a model in which `turret` turns, `gun` lifts, `barrel` recoils and `flare` flashes. */
export function gunnery(model: Part, recoil: number): Functions {
  const aim = (heading: Value, dip: Value): Block => [
    turn('turret', 'y', heading, degrees(90)),
    turn('gun', 'x', dip, degrees(45)),
  ];
  return {
    AimFromPrimary: answerWith(model, 'turret'),
    QueryPrimary: answerWith(model, 'flare'),
    AimPrimary: (heading, pitch) => [
      takeOver(AIMING),
      aim(heading, calc(0, '-', pitch)),
      waitForTurn('turret', 'y'),
      waitForTurn('gun', 'x'),
      returns(1),
    ],
    TargetCleared: [start('StandDown')],
    StandDown: [takeOver(AIMING), sleep(3000), aim(0, 0)],
    FirePrimary: [
      show('flare'),
      moveNow('barrel', 'z', pixels(-recoil)),
      sleep(150),
      hide('flare'),
      move('barrel', 'z', 0, pixels(recoil * 2)),
    ],
  };
}
