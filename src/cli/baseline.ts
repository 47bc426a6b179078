import type { SubjectName } from '../assets/select.js';
import type { AssetStore } from '../assets/store.js';
import type { Finding } from '../diagnostics/finding.js';
import { Baseline, loadingWarnings } from '../tools/baseline.js';
import type { Invocation } from './command.js';

/** Takes the recorded warnings out of results, and out of whatever else holds some. */
type PassOver = (holders: { name?: string; kind?: SubjectName['kind']; warnings: Finding[] }[]) => void;

/** The config file's baseline, for a command that draws. It applies only where a finding can fail the run. */
export function strictBaseline({ options, config }: Invocation, store: AssetStore): PassOver {
  const { baseline: file } = config.options;
  const canFail = options.strict || Object.values(config.rules).includes('error');
  if (!canFail || file === undefined) return () => {};
  const baseline = Baseline.read(file);
  return (holders) => {
    const all = holders.flatMap(({ warnings }) => warnings);
    const subjects = holders.flatMap(({ name, kind, warnings }) =>
      name && kind && warnings.length > 0 ? { name, kind } : [],
    );
    const known = baseline.knownWhileDrawing(store, all, loadingWarnings(store, subjects));
    for (const holder of holders) holder.warnings = holder.warnings.filter((warning) => !known.has(warning));
  };
}
