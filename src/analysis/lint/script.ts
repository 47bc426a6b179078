import type { AssetStore } from '../../assets/store.js';
import type { ModelSubject } from '../../assets/subject.js';
import { attempt, TaRasterError } from '../../diagnostics/error.js';
import { type Finding, withDetails } from '../../diagnostics/finding.js';
import { readCob, type Script } from '../../formats/cob.js';
import { type Pose, restPose } from '../../model/pose.js';
import { ACTIONS, SETTLED_TICK } from '../../script/actions.js';
import { isArithmetic } from '../../script/instructions.js';
import { decode, INLINE_WORDS, Op, PLACE_MASK, Place } from '../../script/opcodes.js';
import { isPatchedPort } from '../../script/ports.js';
import { ScriptRunner } from '../../script/runner.js';
import { lintFinding } from './rules.js';

/** Half a minute of game time, which outlasts the engine's wait for a weapon or a builder. */
const LAST_TICK = SETTLED_TICK + 900;

/** Runs a unit's script from construction on, and through each action. Also gives the pose in which it settles. */
export function runScript({ mesh, script, traits }: ModelSubject): { pose: Pose; findings: Finding[] } {
  if (!script) return { pose: restPose(mesh), findings: [] };
  const unit = { mesh, script, traits };
  const finished = new ScriptRunner(unit);
  finished.advanceTo(SETTLED_TICK);

  const built = new ScriptRunner(unit, { percentLeft: 100 });
  built.advanceTo(SETTLED_TICK);
  built.percentLeft = 0;
  const runs = [built, ...ACTIONS.map((action) => new ScriptRunner(unit, { action }))];
  for (const run of runs) run.advanceTo(LAST_TICK);

  // A timeout may only mean that the script waits for something that a game has and we lack.
  const findings = runs.flatMap(({ warnings }) => warnings).filter(({ rule }) => rule !== 'script-timeout');
  return { pose: finished.pose(), findings };
}

const ENDS = 'ends the thread there';

/** What later engines added and we run, each with what TA makes of it. */
const LATER = new Map<Op, [name: string, outcome: string]>([
  [Op.PlaySound, ['play-sound', ENDS]],
  [Op.MissionCommand, ['a mission command', ENDS]],
  [Op.Kingdoms39, ['operator 0x39', ENDS]],
  [Op.Kingdoms3A, ['operator 0x3a', ENDS]],
  [Op.Kingdoms3B, ['operator 0x3b', ENDS]],
  [Op.Scale, ['scale', ENDS]],
  [Op.ScaleNow, ['scale-now', ENDS]],
  [Op.WaitForScale, ['wait-for-scale', ENDS]],
  [Op.Modulo, ['modulo', 'divides instead']],
  [Op.LuaCall, ['a Lua call', "calls the script's own function instead"]],
]);

export function dialectFindings(script: Script): Finding[] {
  const findings = new Map<Op, Finding>();
  walk(script, (op, _, name) => {
    const later = LATER.get(op);
    if (!later || findings.has(op)) return;
    const problem = `${name}() uses ${later[0]}, which only later engines have. The game ${later[1]}.`;
    const finding = lintFinding('script-dialect', script.file, `${problem} Remove it, and compile the script for TA.`);
    findings.set(op, withDetails(finding, { names: [later[0]] }));
  });
  return [...findings.values()];
}

const patchedStores = new WeakMap<AssetStore, boolean>();

/** Whether a script of any layer reads a port of the patched game, which is then the one that the mod is played in. */
export function needsPatchedGame(store: AssetStore): boolean {
  const isPatched =
    patchedStores.get(store) ??
    store.files.list('scripts', 'cob').some((file) => {
      const script = attempt(() => readCob(file.read(), file.shown));
      return !(script instanceof TaRasterError) && portsRead(script).some(isPatchedPort);
    });
  patchedStores.set(store, isPatched);
  return isPatched;
}

/** An expression has no jumps, so it is enough to follow the constants on the stack from one statement to the next. */
export function portsRead(script: Script): number[] {
  const { code } = script;
  const ports: number[] = [];
  const stack: (number | undefined)[] = [];
  walk(script, (op, at) => {
    if (op === Op.Push) return void stack.push((code[at] & PLACE_MASK) === Place.Constant ? code[at + 1] : undefined);
    const isGet = op === Op.Get || op === Op.GetWithArguments;
    if (!isGet && !isArithmetic(op) && op !== Op.Not && op !== Op.BitNot) return void stack.splice(0);
    const [first] = stack.splice(op === Op.GetWithArguments ? -5 : isArithmetic(op) ? -2 : -1);
    if (isGet && first !== undefined) ports.push(first);
    stack.push(undefined);
  });
  return ports;
}

/** The script's pieces that it hides anywhere. */
export function hiddenSlots(script: Script): number[] {
  const slots = new Set<number>();
  walk(script, (op, at) => void (op === Op.Hide && slots.add(script.code[at + 1])));
  return [...slots];
}

/** Follows every path of every function, since compilers leave words between them that are no code. */
function walk({ functions, code }: Script, visit: (op: Op, at: number, functionName: string) => void): void {
  const visited = new Uint8Array(code.length);
  for (const { name, start } of functions) {
    const pending = [start];
    for (let at = pending.pop(); at !== undefined; at = pending.pop()) {
      if (visited[at] !== 0) continue;
      visited[at] = 1;
      const op = decode(code[at]);
      visit(op, at, name);
      pending.push(...successors(op, at, code));
    }
  }
}

function successors(op: Op, at: number, code: Int32Array): number[] {
  if (op === Op.Return || op === Op.Unknown || !(op in Op)) return [];
  const next = at + 1 + INLINE_WORDS[op];
  const places = op === Op.Jump ? [code[at + 1]] : op === Op.JumpIfZero ? [code[at + 1], next] : [next];
  return places.filter((place) => place >= 0 && place < code.length);
}
