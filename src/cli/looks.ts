import { hasModel, type Kind } from '../assets/kinds.js';
import { matcherOf, nameKey } from '../assets/names.js';
import { attempt, orNothing, TaRasterError, usageError } from '../diagnostics/error.js';
import { didYouMean } from '../diagnostics/suggestions.js';
import { realOf } from '../formats/tdf.js';
import type { FullLook } from '../look/look.js';
import { LOOK_KEYS } from '../look/options.js';
import { type Format, formatOf } from '../output/formats.js';
import { isAnimation } from '../output/output.js';
import { adapted, type KeysOf, type NamedLook } from '../tools/batch/subjects.js';
import { checkLook } from '../views/render.js';
import type { Invocation } from './command.js';
import type { Override } from './config.js';
import { pick } from './keys.js';

export type LookRequest = Pick<Invocation, 'flags' | 'options' | 'config'>;

/** The looks of a command that draws many: those that `--look` picks, or all of the config file's. */
export function chosenLooks(request: LookRequest): NamedLook[] {
  const { flags, options, config } = request;
  const { look = [] } = options;
  const names = look.length > 0 ? [...new Set(look)] : [...config.looks.keys()];
  if (names.length === 0) return [layeredLook(request, undefined)];
  // Unless they are asked for by name, --kind must not fill the folders of looks for another kind.
  const suits = (name: string): boolean => (config.looks.get(name)?.kind ?? flags.kind) === flags.kind;
  const suiting = flags.kind && !flags.look ? names.filter(suits) : names;
  if (suiting.length === 0)
    throw usageError(`Each look of ${config.file} is for another kind than ${flags.kind}. Pick one with --look.`);
  return suiting.map((name) => layeredLook(request, name));
}

/** `chosenLooks`, for goldens. They are still PNGs, so a look that names its format has its animation as a sheet. */
export function goldenLooks({ flags, options, config }: LookRequest): NamedLook[] {
  return chosenLooks({ flags, config, options: { ...options, format: config.options.format } }).map((named) => {
    const hasFormat = named.name !== undefined && config.looks.get(named.name)?.format;
    // A look that is refused is left to the plan, which says where.
    const still = (look: FullLook): FullLook => (orNothing(() => isAnimation(look)) ? { ...look, sheet: true } : look);
    return { ...(hasFormat ? adapted(named, still) : named), format: 'png' };
  });
}

/** The look of a command that draws one picture. Without `--look`, none of the config file's looks applies. */
export function onlyLook(request: LookRequest): NamedLook {
  const { look = [] } = request.options;
  if ((request.flags.look ?? []).length > 1) throw usageError('One picture has one look. Give --look once.');
  return layeredLook(request, look.length === 1 ? look[0] : undefined);
}

export function singleLook(request: LookRequest, subjectName: string, keysOf: KeysOf, kind?: Kind): FullLook {
  return onlyLook(request).lookFor(subjectName, keysOf, kind);
}

/** `singleLook`, refused if its options clash. The error names flags, so it tells which of them were never typed. */
export function checkedLook(request: LookRequest, subjectName: string, keysOf: KeysOf, kind: Kind): FullLook {
  const look = singleLook(request, subjectName, keysOf, kind);
  const error = attempt(() => checkLook(kind, look));
  if (!(error instanceof TaRasterError)) return look;
  const named = error.options ?? [];
  const { options, looks, overrides, file } = request.config;
  const configured = [options, ...looks.values(), ...overrides.map((override) => override.look)];
  const untyped = LOOK_KEYS.filter((key) => named.includes(key) && key in look && request.flags[key] === undefined);
  if (untyped.length === 0) throw error;
  if (!untyped.some((key) => configured.some((part) => key in part)))
    throw usageError(
      `${error.message} The format sets ${untyped.map((key) => `--${key} ${look[key]}`).join(' and ')}.`,
    );
  const origin = `${file} sets ${untyped.join(' and ')} for ${subjectName}`;
  throw usageError(`${error.message} ${origin}: change it there, or add --no-config.`);
}

/** The config file may set `dither` for all its looks, but typed for PNGs alone it is a mistake. */
export function refuseIdleDither({ flags }: LookRequest, looks: { format: Format }[]): void {
  if (flags.dither && !looks.some(({ format }) => formatOf(format).dithers))
    throw usageError('--dither is for PCX, GIF and GAF, and a PNG keeps its true colours. Drop it, or add --format.');
}

/** Later wins: the format's defaults, the config file's top level, the look, each override that matches, the flags. */
function layeredLook({ flags, options, config }: LookRequest, typed: string | undefined): NamedLook {
  // An accent may be one character or two, depending on where it was typed.
  const name = [...config.looks.keys()].find((each) => each.normalize() === typed?.normalize()) ?? typed;
  if (name !== undefined && !config.looks.has(name)) throw unknownLook(name, config);
  const own = (name !== undefined && config.looks.get(name)) || {};
  const format = flags.format ?? own.format ?? options.format ?? 'png';
  const ofFormat = formatOf(format).look ?? formatOf(own.format ?? format).look;
  const base = { ...pick(config.options, LOOK_KEYS), ...pick(own, LOOK_KEYS) };
  const overrides = config.overrides.map((override, at) => ({ ...override, at, applies: testOf(override) }));
  const applying = (subjectName: string, keysOf?: KeysOf): typeof overrides =>
    overrides.filter(({ applies }) => applies(subjectName, keysOf));
  const made = new Map<string, FullLook>();
  return {
    name,
    kind: flags.kind ?? own.kind ?? options.kind,
    format,
    lookFor(subjectName, keysOf, kind) {
      const layers = applying(subjectName, keysOf);
      // Only a model has a showcase view.
      const isFlat = ofFormat && kind !== undefined && !hasModel(kind);
      const defaults = isFlat ? pick(ofFormat, ['size']) : ofFormat;
      const key = [isFlat, ...layers.map(({ at }) => at)].join();
      const look =
        made.get(key) ?? Object.assign({}, defaults, base, ...layers.map((each) => each.look), pick(flags, LOOK_KEYS));
      made.set(key, look);
      return look;
    },
    drawFor: (subjectName, keysOf) =>
      applying(subjectName, keysOf)
        .flatMap(({ draw }) => draw ?? [])
        .at(-1),
  };
}

function testOf({ match, where }: Override): (subjectName: string, keysOf?: KeysOf) => boolean {
  const globs = match?.map(matcherOf);
  const conditions = where.map(([key, wanted]) => ({ key, tests: wanted.map(valueTest) }));
  return (subjectName, keysOf) =>
    (!globs || globs.some((matches) => matches(subjectName))) &&
    conditions.every(({ key, tests }) => tests.some((test) => test(keysOf?.()?.get(key) ?? '')));
}

/** As in the game, a key that is absent or is no number counts as 0. */
function valueTest(wanted: string | number | boolean): (value: string) => boolean {
  if (typeof wanted === 'boolean') return (value) => (realOf(value) !== 0) === wanted;
  if (typeof wanted === 'number') return (value) => realOf(value) === wanted;
  const matches = wanted === '' ? () => false : matcherOf(wanted);
  return (value) => nameKey(value) === nameKey(wanted) || matches(nameKey(value));
}

function unknownLook(name: string, { file, looks }: Invocation['config']): Error {
  if (looks.size === 0)
    return usageError(
      `--look ${name} picks one of a config file's "looks", and ${file ? `${file} has none` : 'there is no ta-raster.json here'}.`,
    );
  const names = [...looks.keys()];
  return usageError(`${file} has no look "${name}", only ${names.join(', ')}.${didYouMean(name, names)}`);
}
