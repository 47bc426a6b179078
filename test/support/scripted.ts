import { type PieceSpec, write3do } from '../../scripts/writers/3do.js';
import { assign, type Block, calc, moveNow, type ScriptSpec, type Value, writeCob } from '../../scripts/writers/cob.js';
import { read3do } from '../../src/formats/3do.js';
import { readCob } from '../../src/formats/cob.js';
import type { Engine } from '../../src/model/engines.js';
import { buildMesh } from '../../src/model/mesh.js';
import { BARE_MODEL_TRAITS, type Traits } from '../../src/model/traits.js';
import type { Action } from '../../src/script/actions.js';
import { ScriptRunner } from '../../src/script/runner.js';

export const triangle = (name: string, rest: Partial<PieceSpec> = {}): PieceSpec => ({
  name,
  vertices: [
    [0, 0, 0],
    [1, 0, 0],
    [0, 0, 1],
  ],
  ...rest,
});

export const meshOf = (root: PieceSpec, engine: Engine = 'ta') =>
  buildMesh(read3do(write3do(root), 'unit.3do'), () => undefined, engine);
export const scriptOf = (spec: ScriptSpec) => readCob(writeCob(spec), 'unit.cob');

const MODEL = triangle('base', {
  children: [triangle('arm', { offset: [-3, 2, -5] }), { name: 'flare' }, triangle('gauge')],
});

export interface Setup extends Partial<ScriptSpec> {
  traits?: Partial<Traits>;
  action?: Action;
  engine?: Engine;
  percentLeft?: number;
}

/** A unit with the pieces base, arm, flare (no vertices) and gauge, and the statics n and log. */
export function play(functions: ScriptSpec['functions'], { traits, action, percentLeft, engine, ...spec }: Setup = {}) {
  const script = scriptOf({ pieces: ['base', 'arm', 'flare', 'gauge'], statics: ['n', 'log'], functions, ...spec });
  const unit = { mesh: meshOf(MODEL, engine), script, traits: { ...BARE_MODEL_TRAITS, ...traits } };
  return new ScriptRunner(unit, { action, percentLeft });
}

export function poseAt(runner: ScriptRunner, tick: number) {
  runner.advanceTo(tick);
  return runner.pose();
}

/** A script can show its values only through the pose, so these move the gauge, and `gauge` reads it. */
export const showValues = (...values: Value[]): Block =>
  values.map((value, axis) => moveNow('gauge', (['x', 'y', 'z'] as const)[axis], value));

/** Appends a decimal digit to the first value shown. */
export const logDigit = (digit: Value): Block => [
  assign('log', calc(calc('log', '*', 10), '+', digit)),
  showValues('log'),
];

export const gauge = (runner: ScriptRunner, tick = 0) => poseAt(runner, tick)[3].move;

/** The ticks at which the first value shown changes. */
export function changeTicks(runner: ScriptRunner, lastTick: number) {
  const values = Array.from({ length: lastTick + 1 }, (_, tick) => gauge(runner, tick)[0]);
  return [...values.keys()].filter((tick) => values[tick] !== (values[tick - 1] ?? 0));
}

/** The value of an expression, which must not fault. */
export function evaluate(value: Value, before: Block = []) {
  const runner = play({ Create: [before, showValues(value)] });
  if (runner.warnings.length > 0) throw new Error(runner.warnings[0].message);
  return gauge(runner)[0];
}
