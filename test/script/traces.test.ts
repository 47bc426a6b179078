// Scripts as they were recorded in the running game: every thread that started or ended, with its tick and slot.
import { existsSync, readFileSync } from 'node:fs';
import { afterEach, expect, vi } from 'vitest';
import { openStore } from '../../src/host/store.js';
import { Faults } from '../../src/script/faults.js';
import { Interpreter } from '../../src/script/interpreter.js';
import { Machine } from '../../src/script/machine.js';
import { decode, Op } from '../../src/script/opcodes.js';
import { bindPieces } from '../../src/script/pieces.js';
import { Port, Ports } from '../../src/script/ports.js';
import { ScriptRunner } from '../../src/script/runner.js';
import { ALONE } from '../../src/script/site.js';
import { Thread, Threads } from '../../src/script/threads.js';
import { corpusPath, corpusTest } from '../support/corpus.js';

afterEach(() => vi.restoreAllMocks());

interface Event {
  tick: number;
  event: string;
  slot: number;
  name: string;
  by: string;
  values: number[];
}

function readTrace(trace: string) {
  const [title, , ...lines] = readFileSync(corpusPath('traces', trace, 'trace.tsv'), 'utf8').split(/\r?\n/);
  const events = lines.filter(Boolean).map((line): Event => {
    const [tick, event, slot, name, by, values] = line.split('\t');
    return {
      tick: Number(tick),
      event,
      slot: Number(slot),
      name,
      by,
      values: values ? values.split(',').map(Number) : [],
    };
  });
  const store = openStore(corpusPath('traces/game'));
  const { mesh, script, traits } = store.load(title.slice('# '.length), { kind: 'unit' });
  store.close();
  if (!script) throw new Error(`${trace} has no script`);
  return { unit: { mesh, script, traits }, events };
}

type Unit = ReturnType<typeof readTrace>['unit'];

/** Logs what any machine does from now on, in the form of a trace. `rand` gives `draws`. */
function record({ script }: Unit, now: () => number, draws: number[] = []): Event[] {
  const events: Event[] = [];
  let running: Thread | undefined;
  let started: { thread: Thread; event: Event } | undefined;
  const log = (event: string, { slot, functionIndex }: Thread, by: number | '', values: number[] = []) => {
    const name = event === 'rand' ? '' : script.functions[functionIndex].name;
    return events[events.push({ tick: now(), event, slot, name, by: String(by), values }) - 1];
  };
  const { start, end, signal } = Threads.prototype;
  const { push, handOver } = Thread.prototype;
  const { run } = Interpreter.prototype;
  let isSignalling = false;

  vi.spyOn(Interpreter.prototype, 'run').mockImplementation(function (this: Interpreter, thread) {
    [running, started] = [thread, undefined];
    run.call(this, thread);
    running = undefined;
  });
  vi.spyOn(Threads.prototype, 'start').mockImplementation(function (this: Threads, ...given) {
    const thread = start.apply(this, given);
    const op = running && decode(script.code[running.at - 3]);
    const kind = op === Op.CallScript ? 'call' : op === Op.StartScript ? 'start' : 'engine';
    started = thread && { thread, event: log(kind, thread, running && kind !== 'engine' ? running.slot : '') };
    return thread;
  });
  vi.spyOn(Thread.prototype, 'push').mockImplementation(function (this: Thread, value) {
    if (started?.thread === this) started.event.values.push(value);
    push.call(this, value);
  });
  vi.spyOn(Thread.prototype, 'handOver').mockImplementation(function (this: Thread, count, child) {
    handOver.call(this, count, child);
    started?.event.values.push(...child.cells.subarray(0, count));
  });
  vi.spyOn(Threads.prototype, 'signal').mockImplementation(function (this: Threads, mask) {
    isSignalling = true;
    signal.call(this, mask);
    isSignalling = false;
  });
  vi.spyOn(Threads.prototype, 'end').mockImplementation(function (this: Threads, thread) {
    if (isSignalling) log('kill', thread, (running as Thread).slot);
    else log('return', thread, '', [thread.cells[thread.depth]]);
    end.call(this, thread);
  });
  vi.spyOn(Ports.prototype, 'rand').mockImplementation(
    () => log('rand', running as Thread, '', draws.splice(0, 1)).values[0],
  );
  return events;
}

const BEFORE_THE_PASS = /^(SetDirection|SetSpeed|Aim.*|QueryPrimary|QuerySecondary|Fire.*|RockUnit)$/;
const QUERY = /^(Query.*|AimFrom.*|SweetSpot|Killed)$/;
const IMMEDIATE = /^(Create|StartMoving|StopMoving|MoveRate2)$/;
/** The tank is under fire, and smokes from this tick on. */
const HURT = { tick: 241, health: 34 };

/** Makes the engine's calls of a trace, and gives all that follows from them. */
function replay(trace: string) {
  const { unit, events } = readTrace(trace);
  const { mesh, script } = unit;
  const poseFile = corpusPath('traces', trace, 'pose.json');
  const gamePose = existsSync(poseFile) ? JSON.parse(readFileSync(poseFile, 'utf8')) : undefined;
  const faults = new Faults(script, 'ta', ({ message }) => expect.fail(message));
  const machine = new Machine(mesh, script, bindPieces(mesh, script).slots, ALONE, faults);
  const { get } = Ports.prototype;
  const first = events[0].tick;
  const last = (events.at(-1) as Event).tick;
  let tick = first;
  vi.spyOn(machine.ports, 'get').mockImplementation((port, ...rest) =>
    trace === 'tank' && port === Port.Health && tick >= HURT.tick
      ? HURT.health
      : get.call(machine.ports, port, ...rest),
  );
  const draws = events.flatMap(({ event, values }) => (event === 'rand' ? values : []));
  const ours = record(unit, () => tick, draws);

  const make = ({ name, values }: Event): unknown => {
    if (name === 'Activate') return machine.ports.set(Port.Activation, 1);
    if (QUERY.test(name)) return machine.query(name, values[0]);
    return IMMEDIATE.test(name) ? machine.runNow(name, ...values) : machine.queue(name, ...values);
  };
  let pose: unknown;
  for (; tick <= Math.max(last, gamePose?.tick ?? 0); tick++) {
    const calls = events.filter((each) => each.tick === tick && each.event === 'engine');
    const early = calls.filter(({ name }) => tick === first || BEFORE_THE_PASS.test(name));
    early.forEach(make);
    if (tick > first) machine.tick();
    calls.filter((call) => !early.includes(call)).forEach(make);
    if (tick !== gamePose?.tick) continue;
    pose = machine.pieces.pose().map(({ piece, move, turn, visible }) => {
      return { name: mesh.pieces[piece].name, move, turn, visible };
    });
  }
  // The game leaves stray memory in the second argument of Killed.
  for (const { event, name, values } of events) if (event === 'engine' && name === 'Killed') values[1] = 0;
  vi.restoreAllMocks();
  return { ours, events, pose, gamePose: gamePose?.pieces };
}

const TRACES = 'bomber builder building death fighter geo gunship kbot mex moho ship tank'.split(' ');

corpusTest("given the game's calls, every event has the game's tick, slot, value and order", () => {
  const totals = { events: 0, pieces: 0 };
  for (const trace of TRACES) {
    const { ours, events, pose, gamePose } = replay(trace);
    expect(ours, trace).toEqual(events);
    expect(pose, trace).toEqual(gamePose);
    totals.events += events.length;
    totals.pieces += gamePose?.length ?? 0;
  }
  expect(totals).toEqual({ events: 2175, pieces: 55 });
});

/** The names of the engine's calls, a list for each tick that has any. We never ask for a target's sweet spot. */
function callsByTick(events: Event[]): string[][] {
  const calls = events.filter(({ event, name }) => event === 'engine' && name !== 'SweetSpot');
  const ticks = [...new Set(calls.map(({ tick }) => tick))];
  return ticks.map((tick) => calls.filter((call) => call.tick === tick).map(({ name }) => name));
}

function ourCalls(unit: Unit, action: 'fire' | 'build' | undefined, ticks: number): string[][] {
  let tick = 0;
  const events = record(unit, () => tick, Array(ticks).fill(2));
  const runner = new ScriptRunner(unit, { action });
  while (tick < ticks) runner.advanceTo(++tick);
  vi.restoreAllMocks();
  return callsByTick(events);
}

corpusTest("a new unit gets the game's calls, in its order", () => {
  for (const trace of TRACES) {
    const { unit, events } = readTrace(trace);
    expect(ourCalls(unit, undefined, 0), trace).toEqual(callsByTick(events).slice(0, 1));
  }
});

corpusTest("aiming, firing and building make the game's calls, in its order", () => {
  const cases = [
    ['tank', 'fire', 'AimPrimary', 3],
    ['gunship', 'fire', 'FirePrimary', 3],
    ['builder', 'build', 'QueryNanoPiece', 20],
  ] as const;
  for (const [trace, action, first, count] of cases) {
    const { unit, events } = readTrace(trace);
    const from = (calls: string[][]) => calls.slice(calls.findIndex((names) => names.includes(first))).slice(0, count);
    expect(from(callsByTick(events)), trace).toHaveLength(count);
    expect(from(ourCalls(unit, action, 400)), trace).toEqual(from(callsByTick(events)));
  }
});
