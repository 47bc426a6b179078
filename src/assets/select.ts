import { fileError, type TaRasterError } from '../diagnostics/error.js';
import type { FindingLog } from '../diagnostics/finding.js';
import { option } from '../diagnostics/option-names.js';
import { didYouMean } from '../diagnostics/suggestions.js';
import { type Catalog, type CatalogContext, Models } from './catalog.js';
import { KINDS, type Kind } from './kinds.js';
import type { Layer } from './layers.js';
import { Maps, Scenes } from './maps.js';
import { Menus } from './menus.js';
import { extensionOf, matcherOf, nameKey, stemOf } from './names.js';
import { FEATURES, Sections, weaponsOf } from './sections.js';
import { Units } from './units.js';

/** One for each of `KINDS`. None reads a file until it is asked something. */
export function openCatalogs(context: CatalogContext) {
  const features = new Sections(FEATURES, context);
  const units = new Units(context);
  return {
    unit: units,
    feature: features,
    weapon: new Sections(weaponsOf(context.rules), context),
    model: new Models(context),
    sprite: features.sprites,
    map: new Maps(context),
    scene: new Scenes(context),
    menu: new Menus(context, units),
  } satisfies Record<Kind, Catalog>;
}

export type Catalogs = ReturnType<typeof openCatalogs>;

export interface SelectOptions {
  kind?: Kind;
  /** Lets globs and an empty list of names range over every layer, and not the source alone. */
  allLayers?: boolean;
}

export interface SubjectName {
  name: string;
  kind: Kind;
  /** For a scene that was named by its file. */
  path?: string;
}

export interface Selection {
  /** Sorted by name, with no repeats. */
  subjects: SubjectName[];
  /** The kind chosen for globs or no names; with plain names alone, that of the first subject. */
  kind: Kind;
}

const ANY_KIND = 'unit, model, map or other subject';
export const isGlob = (pattern: string): boolean => /[*?[{]|^!|[@+!]\(/.test(pattern);
const LIST_ADVICE = ' To see what there is, run ta-raster inspect on the source.';

/** Turns what users type into subjects, or says why it names none. */
export class Selector {
  constructor(
    private readonly catalogs: Catalogs,
    private readonly layers: readonly Layer[],
    private readonly log: FindingLog,
  ) {}

  list(options: SelectOptions): string[] {
    return this.range(options).names.sort();
  }

  /** A plain name, from any layer. */
  one(name: string, kind: Kind | undefined): SubjectName {
    const subject = this.find(name, kind);
    if (subject) return subject;
    if ((kind ?? 'scene') === 'scene' && extensionOf(name) === 'json') {
      return { name: stemOf(nameKey(name).replaceAll('\\', '/')), kind: 'scene', path: name };
    }
    throw this.unknownName(name, kind);
  }

  select(patterns: readonly string[], options: SelectOptions): Selection {
    let range: ReturnType<Selector['range']> | undefined;
    const matching = (glob: string | undefined): SubjectName[] => {
      range ??= this.range(options);
      const { kind, names } = range;
      const matched = glob === undefined ? names : names.filter(matcherOf(glob));
      if (matched.length === 0) throw this.nothingMatches(glob, kind, options);
      return matched.map((name) => ({ name, kind }));
    };
    const subjectsOf = (pattern: string): SubjectName[] => {
      if (!isGlob(pattern)) return [this.one(pattern, options.kind)];
      const literal = this.find(pattern, options.kind);
      return literal ? [literal] : matching(pattern);
    };

    const found = patterns.length === 0 ? matching(undefined) : patterns.flatMap(subjectsOf);
    const subjects = inNameOrder(new Map(found.map((subject) => [subjectKey(subject), subject])));
    return { subjects, kind: range?.kind ?? subjects[0].kind };
  }

  private range({ kind, allLayers }: SelectOptions): { kind: Kind; names: string[] } {
    if (kind) return { kind, names: this.namesOf(kind, allLayers) };
    const units = this.namesOf('unit', allLayers);
    return units.length > 0 ? { kind: 'unit', names: units } : this.range({ kind: 'model', allLayers });
  }

  private namesOf(kind: Kind, allLayers: boolean | undefined): string[] {
    return this.catalogs[kind].names(allLayers ? this.layers : this.layers.slice(0, 1));
  }

  private find(typed: string, only: Kind | undefined): SubjectName | undefined {
    const key = nameKey(typed);
    // A source of model files means those models, and not the units of the game around them.
    const isOwnModel = this.layers[0].form === 'models' && this.catalogs.model.fileOf(key)?.layer === this.layers[0];
    for (const kind of only ? [only] : isOwnModel ? (['model'] as const) : KINDS) {
      const name = this.catalogs[kind].resolve(key);
      if (name !== undefined) return { name, kind };
    }
    return undefined;
  }

  private unknownName(typed: string, kind: Kind | undefined): TaRasterError {
    const problem = `no ${kind ?? ANY_KIND} is named "${typed}".`;
    const other = kind && this.find(typed, undefined);
    if (other)
      return this.notFound(`${problem} There is a ${other.kind} of that name: use ${option('kind', other.kind)}.`);
    const kinds = kind ? [kind] : KINDS;
    for (const each of kinds) {
      const catalog: Catalog = this.catalogs[each];
      const found = catalog.withoutModel?.(nameKey(typed));
      if (!found) continue;
      const cause = found.cause ? ` The cause may be on ${found.cause.problem}` : '';
      return this.notFound(
        `the ${each} "${typed}" of ${found.file.shown} has no model, so there is nothing to draw.${cause}`,
      );
    }
    const known = kinds.flatMap((each) => this.namesOf(each, true));
    return this.notFound(problem + (didYouMean(typed, known) || LIST_ADVICE));
  }

  private nothingMatches(glob: string | undefined, kind: Kind, options: SelectOptions): TaRasterError {
    const matches = glob === undefined ? () => true : matcherOf(glob);
    const has = (each: Kind, allLayers: boolean | undefined): boolean => this.namesOf(each, allLayers).some(matches);
    const problem =
      glob === undefined ? `it has no ${options.kind ?? 'units or model'}s.` : `no ${kind} of it matches "${glob}".`;

    const others = KINDS.filter((each) => has(each, options.allLayers));
    const beneath = !options.allLayers && this.range({ ...options, allLayers: true }).names.some(matches);
    const advice = [
      ...others.map(
        (other) => ` For the ${other}s${glob === undefined ? '' : ' that match'}, use ${option('kind', other)}.`,
      ),
      beneath ? ` The layers beneath it have some: add ${option('allLayers')}.` : '',
    ].join('');
    if (advice !== '') return this.notFound(problem + advice);
    if (glob === undefined) return this.notFound(problem + this.emptySourceAdvice());
    const near = didYouMean(glob.replace(/[*?]/g, ''), this.namesOf(kind, true));
    return this.notFound(problem + (near || LIST_ADVICE));
  }

  private emptySourceAdvice(): string {
    const passedOver = this.log.findings.filter(
      ({ rule }) => rule === 'unmounted-archive' || rule === 'unsupported-file',
    );
    if (passedOver.length > 0) return ` ${passedOver[0].message}`;
    return ' Name a game or mod folder, an archive, a folder of .3do files or one .3do.';
  }

  private notFound(problem: string): TaRasterError {
    const misread = this.log.findings.find(({ rule }) => rule === 'text-encoding');
    const [first, ...more] = this.log.unreadFiles;
    const unread = first
      ? ` Note that ${first}${more.length > 0 ? ` and ${more.length} more` : ''} could not be read.`
      : '';
    return fileError('not-found', this.layers[0].name, `${problem}${unread}${misread ? ` ${misread.message}` : ''}`);
  }
}

/** Tells subjects apart, and sorts them by name and then by kind. */
export const subjectKey = ({ name, kind, path }: SubjectName): string => `${name}\0${KINDS.indexOf(kind)}${path ?? ''}`;

export function inNameOrder<T>(bySubjectKey: ReadonlyMap<string, T>): T[] {
  return [...bySubjectKey].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, value]) => value);
}
