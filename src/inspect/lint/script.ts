import type { LoadedSubject } from '../../assets/subject.js';
import type { Finding } from '../../diagnostics/finding.js';
import { type Pose, restPose } from '../../model/pose.js';
import { ACTIONS, SETTLED_TICK } from '../../script/actions.js';
import { ScriptRunner } from '../../script/runner.js';

/** Half a minute of game time, which outlasts the engine's wait for a weapon or a builder. */
const LAST_TICK = SETTLED_TICK + 900;

/** Runs a unit's script from construction on, and through each action. Also gives the pose in which it settles. */
export function rehearse({ mesh, script, traits }: LoadedSubject): { pose: Pose; findings: Finding[] } {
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
