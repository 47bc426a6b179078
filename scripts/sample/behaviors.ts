import { Explode } from '../../src/script/events.js';
import {
  assign,
  type Block,
  calc,
  degrees,
  dontShade,
  emitSfx,
  explode,
  forever,
  get,
  hide,
  move,
  moveNow,
  PORT,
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
  when,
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

/** The codes of `emit-sfx`. */
export const SFX = { thrust: 0, wake: 2, greySmoke: 257, blackSmoke: 258 };

const PICTURES = { explosion: 256, explode2: 512, explode4: 2048 };

/** Adds that the unit smokes when it is damaged, and flies apart when it is killed. */
export function mortal(model: Part, functions: Functions): Functions {
  const [body, ...loose] = partsOf(model).filter(({ name, solids }) => solids && !/flare|beam|jets/.test(name));
  const flung = Explode.Fall | Explode.Smoke | Explode.Fire | Explode.OnHit;
  const flags = [flung | PICTURES.explosion, flung, Explode.Shatter | PICTURES.explode4];
  return {
    ...functions,
    Create: [functions.Create as Block, start('Smoke')],
    Smoke: [forever([when(calc(get(PORT.health), '<', 60), [emitSfx(body.name, SFX.blackSmoke)]), sleep(200)])],
    Killed: [
      explode(body.name, Explode.BitmapOnly | PICTURES.explode2),
      loose.slice(-4).map(({ name }, at) => explode(name, flags[at % flags.length])),
    ],
  };
}

const TRAILING = 8;

/** A wake or thrust from these pieces, for as long as the unit moves. */
export function trailing(pieces: readonly Part[], code: number, milliseconds: number): Functions {
  const emits = pieces.map(({ name }) => emitSfx(name, code));
  return {
    MoveRate1: [takeOver(TRAILING), forever([emits, sleep(milliseconds)])],
    EndTrail: [takeOver(TRAILING)],
  };
}
