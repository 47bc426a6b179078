import { matcherOf } from '../assets/names.js';
import type { NamedLook } from '../batch/plan.js';
import { attempt, TaRasterError, usageError } from '../diagnostics/error.js';
import { didYouMean } from '../diagnostics/suggestions.js';
import type { FullLook } from '../render/look.js';
import { resolveLook } from '../render/settings.js';
import type { Invocation } from './command.js';
import { LOOK_KEYS, pick } from './keys.js';

type LookRequest = Pick<Invocation, 'flags' | 'options' | 'config'>;

/** The looks of a command that draws many: those that `--look` picks, or all of the config file's. */
export function chosenLooks(request: LookRequest): NamedLook[] {
  const { look = [] } = request.options;
  const names = look.length > 0 ? [...new Set(look)] : [...request.config.looks.keys()];
  return (names.length > 0 ? names : [undefined]).map((name) => layeredLook(request, name));
}

/** The look of a command that draws one picture. Without `--look`, none of the config file's looks applies. */
export function singleLook(request: LookRequest, subjectName: string): FullLook {
  const { look = [] } = request.options;
  if ((request.flags.look ?? []).length > 1) throw usageError('One picture has one look. Give --look once.');
  return layeredLook(request, look.length === 1 ? look[0] : undefined).lookFor(subjectName);
}

/** `singleLook`, refused if its options clash. The error names flags, so it tells which of them were never typed. */
export function checkedLook(request: LookRequest, subjectName: string): FullLook {
  const look = singleLook(request, subjectName);
  const error = attempt(() => resolveLook(look));
  if (!(error instanceof TaRasterError)) return look;
  const named = error.options ?? [];
  const untyped = LOOK_KEYS.filter((key) => named.includes(key) && key in look && request.flags[key] === undefined);
  if (untyped.length === 0) throw error;
  const origin = `${request.config.file} sets ${untyped.join(' and ')} for ${subjectName}`;
  throw usageError(`${error.message} ${origin}: change it there, or add --no-config.`);
}

/** Later wins: the config file's top level, the look, each override that matches, the flags. */
function layeredLook({ flags, config }: LookRequest, name: string | undefined): NamedLook {
  if (name !== undefined && !config.looks.has(name)) throw unknownLook(name, config);
  const base = { ...pick(config.options, LOOK_KEYS), ...(name === undefined ? {} : config.looks.get(name)) };
  const overrides = config.overrides.map(({ match, look }, at) => ({ at, look, matchers: match.map(matcherOf) }));
  const made = new Map<string, FullLook>();
  const lookFor = (subjectName: string): FullLook => {
    const applying = overrides.filter(({ matchers }) => matchers.some((matches) => matches(subjectName)));
    const key = applying.map(({ at }) => at).join();
    const look = made.get(key) ?? Object.assign({}, base, ...applying.map((each) => each.look), pick(flags, LOOK_KEYS));
    made.set(key, look);
    return look;
  };
  return { name, lookFor };
}

function unknownLook(name: string, { file, looks }: Invocation['config']): Error {
  if (looks.size === 0)
    return usageError(
      `--look ${name} picks one of a config file's "looks", and ${file ? `${file} has none` : 'there is no ta-raster.json here'}.`,
    );
  const names = [...looks.keys()];
  return usageError(`${file} has no look "${name}", only ${names.join(', ')}.${didYouMean(name, names)}`);
}
