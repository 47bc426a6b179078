import type { LoadedSubject } from '../../assets/subject.js';
import { type Finding, findingOf, withDetails } from '../../diagnostics/finding.js';
import type { Script } from '../../formats/cob.js';
import { type Pose, restPose } from '../../model/pose.js';
import { ACTIONS, SETTLED_TICK } from '../../script/actions.js';
import { decode, INLINE_WORDS, Op } from '../../script/opcodes.js';
import { ScriptRunner } from '../../script/runner.js';

/** Half a minute of game time, which outlasts the engine's wait for a weapon or a builder. */
const LAST_TICK = SETTLED_TICK + 900;

/** Runs a unit's script from construction on, and through each action. Also gives the pose in which it settles. */
export function runScript({ mesh, script, traits }: LoadedSubject): { pose: Pose; findings: Finding[] } {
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

/** Follows every path of every function, since compilers leave words between them that are no code. */
export function dialectFindings({ file, functions, code }: Script): Finding[] {
  const visited = new Uint8Array(code.length);
  const findings = new Map<Op, Finding>();
  for (const { name, start } of functions) {
    const pending = [start];
    for (let at = pending.pop(); at !== undefined; at = pending.pop()) {
      if (visited[at] !== 0) continue;
      visited[at] = 1;
      const op = decode(code[at]);
      const later = LATER.get(op);
      if (later && !findings.has(op)) {
        const problem = `${name}() uses ${later[0]}, which only later engines have. The game ${later[1]}.`;
        const finding = findingOf('script-dialect', file, `${problem} Remove it, and compile the script for TA.`);
        findings.set(op, withDetails(finding, { names: [later[0]] }));
      }
      pending.push(...successors(op, at, code));
    }
  }
  return [...findings.values()];
}

function successors(op: Op, at: number, code: Int32Array): number[] {
  if (op === Op.Return || op === Op.Unknown || !(op in Op)) return [];
  const next = at + 1 + INLINE_WORDS[op];
  const places = op === Op.Jump ? [code[at + 1]] : op === Op.JumpIfZero ? [code[at + 1], next] : [next];
  return places.filter((place) => place >= 0 && place < code.length);
}
