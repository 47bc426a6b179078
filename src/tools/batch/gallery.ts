import { existsSync } from 'node:fs';
import { join, sep } from 'node:path';
import { KINDS } from '../../assets/kinds.js';
import { nameKey } from '../../assets/names.js';
import type { UnitRelations } from '../../assets/relations.js';
import type { SubjectName } from '../../assets/select.js';
import type { AssetStore } from '../../assets/store.js';
import { applyRules, type Finding, type Rules } from '../../diagnostics/finding.js';
import { jsonDocument } from '../../diagnostics/printer.js';
import type { Picture } from '../../formats/picture.js';
import { SOFTWARE } from '../../formats/png.js';
import type { TdfSection } from '../../formats/tdf.js';
import { jsonIn, readIfPresent } from '../../host/io.js';
import { type Saving, saveInRun } from '../../host/save.js';
import { formatOf, formatOfFile } from '../../output/formats.js';
import { sealedText } from '../../output/seal.js';
import { distinct } from '../baseline.js';
import { pathsFromRoots, rootsOf } from '../published-paths.js';
import type { BatchReport, BatchResult } from './batch.js';
import type { Plan } from './plan.js';
import { pictureIn } from './save.js';

export const galleryPage = (folder: string): string => join(folder, 'index.html');
const manifestFile = (folder: string): string => join(folder, 'manifest.json');

/** Only a unit has the relations. */
export interface GalleryResult extends BatchResult, Partial<UnitRelations> {
  /** The keys of the unit, feature or weapon in lower case, with their values as text. */
  definition?: Record<string, string>;
  /** What the page shows for a file that no browser can. */
  preview?: Picture;
}

type Entry = Omit<GalleryResult, 'status' | 'preview'> & { status: 'ok' | 'error' };

interface Gallery {
  folder: string;
  saving: Saving;
  /** Makes the page. */
  html(
    cards: GalleryResult[],
    source: { warnings: Finding[]; findWeapon(name: string): TdfSection | undefined },
  ): string;
  /** In the order in which they are shown. */
  looks: (string | null)[];
  store: AssetStore;
  rules: Rules;
  /** The other files that a message may name. */
  namedFiles: string[];
  /** Whether an earlier entry lies outside what this run answers for, and so stays. */
  spares(entry: Pick<Entry, 'kind' | 'look'>): boolean;
}

/**
 * A run with typed names answers only for those. Any other answers for every subject of its kinds in its looks.
 * `configured` are the config file's looks.
 */
export function galleryScope(plan: Plan, configured: string[], hasNames: boolean): Pick<Gallery, 'looks' | 'spares'> {
  const looks: Gallery['looks'] = configured.length > 0 ? configured : [null];
  const drawnLooks = plan.folders.map(({ lookName }) => lookName ?? null);
  const keyOf = (kind: string, look: string | null = null): string => JSON.stringify([kind, look]);
  const drawn = new Set(plan.jobs.map(({ kind, lookName }) => keyOf(kind, lookName)));
  return {
    looks: drawnLooks.length === looks.length ? drawnLooks : looks,
    spares: ({ kind, look }) => hasNames || (looks.includes(look) && !drawn.has(keyOf(kind, look))),
  };
}

/** Undefined unless the manifest is ours. One without `generator` is known by its exact form. */
function entriesIn(manifest: Uint8Array | undefined): Entry[] | undefined {
  const { formatVersion, generator, results, ...others } = Object(jsonIn(manifest)) as Record<string, unknown>;
  const all: unknown[] = Array.isArray(results) ? results : [];
  const entries = all.filter(isEntry);
  if (generator === SOFTWARE) return entries;
  const isBare = formatVersion === 1 && generator === undefined && Object.keys(others).length === 0;
  return isBare && all.length > 0 && entries.length === all.length ? entries : undefined;
}

function isEntry(value: unknown): value is Entry {
  const { name, kind, look, file, status, title, description, side, warnings, message = '' } = Object(value) as Entry;
  return (
    [name, file, title, description, side, message, look === null ? '' : look].every(isText) &&
    KINDS.includes(kind) &&
    (status === 'ok' || status === 'error') &&
    Array.isArray(warnings) &&
    warnings.every((warning) => [warning?.message, warning?.file ?? ''].every(isText))
  );
}

const isText = (value: unknown): boolean => typeof value === 'string';

/**
 * Says whether the page is now there. Neither file tells a picture that was written from one that was already there, so a
 * second run changes nothing.
 */
export function writeGallery(gallery: Gallery, report: BatchReport): boolean {
  const { folder, looks, store, saving } = gallery;
  const definitionOf = ({ name, kind }: SubjectName): Entry['definition'] =>
    Object.fromEntries(store.soundBlueprint({ name, kind })?.fields ?? []);
  const keyOf = ({ kind, name, look }: Entry | BatchResult): string => JSON.stringify([kind, name, look]);
  const drawn = report.results
    .filter(({ removed, status }) => !removed && status !== 'skipped')
    .map(
      ({ stack: _, replacedUnmarked: __, damaged: ___, message, ...result }): Entry => ({
        ...result,
        message: result.status === 'error' ? message : undefined,
        status: result.status === 'error' ? 'error' : 'ok',
        definition: definitionOf(result),
      }),
    );
  const redrawn = new Set(drawn.map(keyOf));
  // What is left of an earlier entry's path may start like a relative root, and must not be cut again.
  const places = [...rootsOf(store), folder, ...gallery.namedFiles];
  const [shorten, shortenAbsolute] = [pathsFromRoots(places), pathsFromRoots(places, { onlyAbsolute: true })];
  const spared = (entriesIn(readIfPresent(manifestFile(folder))) ?? [])
    .filter((entry) => gallery.spares(entry) && !redrawn.has(keyOf(entry)))
    .filter(({ status, file }) => status === 'error' || existsSync(join(folder, file)))
    .map((entry) =>
      withPaths({ ...entry, definition: soundDefinition(entry) ?? definitionOf(entry) }, shortenAbsolute),
    );
  const withRelations = (entry: Entry): Entry =>
    entry.kind === 'unit' ? { ...entry, ...store.relations.of(entry.name) } : entry;
  const entries = [...spared, ...drawn.map((entry) => withPaths(entry, shorten))]
    .map(withRelations)
    .sort(
      (a, b) =>
        Number(a.name > b.name) - Number(a.name < b.name) ||
        KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind) ||
        looks.indexOf(a.look) - looks.indexOf(b.look),
    );
  const warnings = sourceWarnings(gallery, report, entries).map((warning) => findingWithPaths(warning, shorten));
  const cards = entries.map(
    (entry): GalleryResult => ({
      ...entry,
      status: entry.status === 'ok' ? 'same' : 'error',
      preview: entry.status === 'ok' ? previewOf(join(folder, entry.file), entry.name, store) : undefined,
    }),
  );
  const manifest = jsonDocument({ generator: SOFTWARE, results: entries, warnings });
  const page = gallery.html(cards, { warnings, findWeapon: weaponFinder(store) });
  saveInRun(saving, { file: manifestFile(folder), contents: sealedText(manifest) });
  return saveInRun(saving, { file: galleryPage(folder), contents: sealedText(page) });
}

/** Format version 1 may have none. */
function soundDefinition({ definition }: Entry): Entry['definition'] {
  return typeof definition === 'object' && definition && Object.values(definition).every(isText)
    ? definition
    : undefined;
}

/** The same whichever subjects the run named, and whichever thread found them. */
function sourceWarnings({ store, rules }: Gallery, report: BatchReport, entries: Entry[]): Finding[] {
  // Listing a kind reads its every file, which drawing a few names does not.
  for (const kind of new Set(entries.map((entry) => entry.kind))) store.list({ kind });
  const all = [
    ...report.warnings.filter(({ rule }) => rule !== 'not-pruned' && rule !== 'copied-art'),
    ...applyRules(store.warnings, rules),
  ];
  return distinct(all).sort((a, b) => (a.message < b.message ? -1 : 1));
}

function previewOf(file: string, name: string, store: AssetStore): Picture | undefined {
  const format = formatOfFile(file);
  return format && !formatOf(format).showsInBrowser ? pictureIn(file, store.colors.palette, name) : undefined;
}

/** Most weapons have no model, and so are no subjects. */
function weaponFinder(store: AssetStore): (name: string) => TdfSection | undefined {
  let sections: Map<string, TdfSection> | undefined;
  return (name) => {
    sections ??= new Map(
      [...store.definitionFiles('weapon', { allLayers: true })].flatMap(({ definitions }) =>
        definitions.filter(({ lostTo }) => !lostTo).map((each) => [each.name, each.section] as const),
      ),
    );
    return sections.get(nameKey(name));
  };
}

function withPaths(entry: Entry, change: (text: string) => string): Entry {
  const warnings = entry.warnings.map((warning) => findingWithPaths(warning, change));
  return { ...entry, warnings, message: entry.message && change(entry.message) };
}

function findingWithPaths(finding: Finding, change: (text: string) => string): Finding {
  const { message, file } = finding;
  return { ...finding, message: change(message), file: file && change(file).replaceAll(sep, '/') };
}
