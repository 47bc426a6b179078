import type { AssetStore } from '../../assets/store.js';
import type { ModelSubject } from '../../assets/subject.js';
import { attempt, TaRasterError } from '../../diagnostics/error.js';
import type { Finding } from '../../diagnostics/finding.js';
import { readCob, type Script } from '../../formats/cob.js';
import { type Pose, restPose } from '../../model/pose.js';
import type { Traits } from '../../model/traits.js';
import { ACTIONS, type Action, SETTLED_TICK } from '../../script/actions.js';
import { decode, INLINE_WORDS, OPERATORS, Op, PLACE_MASK, Place } from '../../script/opcodes.js';
import { isPatchedPort, Port } from '../../script/ports.js';
import { ScriptRunner } from '../../script/runner.js';
import { lintFinding } from './rules.js';

/** Half a minute of game time, which outlasts the engine's wait for a weapon or a builder. */
const LAST_TICK = SETTLED_TICK + 900;
/** A walk waits for nothing, and has gone round several times by then. */
const LAST_TICK_OF_A_WALK = SETTLED_TICK + 240;

/** The callbacks that each action starts. */
const CALLBACKS: Record<(typeof ACTIONS)[number], RegExp> = {
  activate: /^(Activate|Deactivate)$/,
  deactivate: /^(Activate|Deactivate)$/,
  move: /^(StartMoving|MoveRate1)$/,
  aim: /^Aim(Primary|Weapon1)$/,
  fire: /^(Aim|AimFrom|Fire)(Primary|Weapon1)$/,
  build: /^(StartBuilding|QueryBuildInfo|QueryNanoPiece)$/,
};

/** The actions in which the script may do other than it does when left alone. */
function noticedActions(script: Script, { ports }: Listing, { canFly, activateWhenBuilt }: Traits): Action[] {
  const watches = (port: Port): boolean => ports.includes(port) || ports.includes(undefined);
  const isCalled = (action: keyof typeof CALLBACKS): boolean =>
    script.functions.some(({ name }) => CALLBACKS[action].test(name));
  const switches = isCalled('deactivate') || watches(Port.Activation);
  const isNoticedOtherwise: Partial<Record<Action, boolean>> = {
    activate: switches,
    deactivate: switches,
    move: watches(Port.CurrentSpeed) || (canFly && switches),
  };
  const isNews = (action: Action): boolean => action !== 'activate' || !activateWhenBuilt;
  return ACTIONS.filter((action) => isNews(action) && (isCalled(action) || isNoticedOtherwise[action]));
}

/** Reads a unit's script, and runs it from construction on, and through each action. Also gives the pose in which it settles. */
export function scriptFindings({ mesh, script, traits }: ModelSubject): { pose: Pose; findings: Finding[] } {
  if (!script) return { pose: restPose(mesh), findings: [] };
  const unit = { mesh, script, traits };
  const idle = new ScriptRunner(unit);
  idle.advanceTo(SETTLED_TICK);
  const pose = idle.pose();

  const built = new ScriptRunner(unit, { percentLeft: 100 });
  built.advanceTo(SETTLED_TICK);
  built.percentLeft = 0;
  const runs = [built, idle];
  for (const run of runs) run.advanceTo(LAST_TICK);
  const listing = listingOf(script);
  for (const action of noticedActions(script, listing, traits)) {
    const run = new ScriptRunner(unit, { action });
    run.advanceTo(action === 'move' ? LAST_TICK_OF_A_WALK : LAST_TICK);
    runs.push(run);
  }

  // A timeout may only mean that the script waits for something that a game has and we lack.
  const findings = runs.flatMap(({ warnings }) => warnings).filter(({ rule }) => rule !== 'script-timeout');
  return { pose, findings: [...findings, ...dialectFindings(script, listing)] };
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

function dialectFindings({ file }: Script, { firstUses }: Listing): Finding[] {
  return [...firstUses].flatMap(([op, functionName]) => {
    const [name, outcome] = LATER.get(op) ?? [];
    if (!name) return [];
    const problem = `${functionName}() uses ${name}, which only later engines have. The game ${outcome}. Remove it, and compile the script for TA.`;
    return lintFinding('script-dialect', file, problem, { names: [name] });
  });
}

/** Whether a script of any layer reads a port of the patched game, which is then the one that the mod is played in. */
export function needsPatchedGame(store: AssetStore): boolean {
  return store.files.list('scripts', 'cob').some((file) => {
    const script = attempt(() => readCob(file.read(), file.shown));
    return !(script instanceof TaRasterError) && listingOf(script).ports.some((port) => isPatchedPort(port ?? 0));
  });
}

/** What can be told of a script without running it. */
interface Listing {
  /** Those that it reads. One that it computes is undefined. */
  ports: (number | undefined)[];
  /** The pieces that it hides anywhere. */
  hiddenSlots: Set<number>;
  /** The function in which each instruction is first met. */
  firstUses: Map<Op, string>;
}

/** Follows every path of every function, since compilers leave words between them that are no code. */
export function listingOf({ functions, code }: Script): Listing {
  const listing: Listing = { ports: [], hiddenSlots: new Set(), firstUses: new Map() };
  const visited = new Uint8Array(code.length);
  // An expression has no jumps, so it is enough to follow the constants on the stack from one statement to the next.
  const stack: (number | undefined)[] = [];
  let depth = 0;
  for (const { name, start } of functions) {
    const pending = [start];
    for (let at = pending.pop(); at !== undefined; at = pending.pop()) {
      // A place outside the code has no mark, and so ends the path too.
      while (visited[at] === 0) {
        visited[at] = 1;
        const op = decode(code[at]);
        const isGet = op === Op.Get || op === Op.GetWithArguments;
        const taken =
          op === Op.GetWithArguments ? 5 : OPERATORS[op] ? 2 : +(isGet || op === Op.Not || op === Op.BitNot);
        if (op === Op.Push) stack[depth++] = (code[at] & PLACE_MASK) === Place.Constant ? code[at + 1] : undefined;
        else if (taken === 0) depth = 0;
        else {
          const first = Math.max(depth - taken, 0);
          if (isGet) listing.ports.push(depth > 0 ? stack[first] : undefined);
          stack[first] = undefined;
          depth = first + 1;
        }
        if (!listing.firstUses.has(op)) listing.firstUses.set(op, name);
        if (op === Op.Hide) listing.hiddenSlots.add(code[at + 1]);
        if (op === Op.Return || op === Op.Unknown || !(op in Op)) break;
        if (op === Op.JumpIfZero) pending.push(code[at + 1]);
        at = op === Op.Jump ? code[at + 1] : at + 1 + INLINE_WORDS[op];
      }
    }
  }
  return listing;
}
