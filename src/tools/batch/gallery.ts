import { existsSync } from 'node:fs';
import { basename, dirname, join, normalize, resolve, sep } from 'node:path';
import { nameKey } from '../../assets/names.js';
import type { SubjectName } from '../../assets/select.js';
import type { AssetStore } from '../../assets/store.js';
import { KINDS } from '../../assets/subject.js';
import { fileError } from '../../diagnostics/error.js';
import { applyRules, type Finding, type Rules } from '../../diagnostics/finding.js';
import { jsonDocument } from '../../diagnostics/printer.js';
import type { Picture } from '../../formats/picture.js';
import { SOFTWARE } from '../../formats/png.js';
import type { TdfSection } from '../../formats/tdf.js';
import { packagePath } from '../../host/package.js';
import { realPath } from '../../host/places.js';
import { jsonIn, readIfPresent } from '../../host/read.js';
import { writeIfChanged } from '../../host/write.js';
import type { BatchReport, BatchResult } from './batch.js';
import type { Plan } from './plan.js';
import { pictureIn } from './save.js';

export const galleryPage = (folder: string): string => join(folder, 'index.html');
const manifestFile = (folder: string): string => join(folder, 'manifest.json');

/** The tag counts only where `pageHtml` puts it, and not where a page quotes it. A formatter may have been over it. */
const OUR_PAGE =
  /^\s*<!doctype html>\s*<html[^>]*>\s*<head>\s*(<meta[^>]*>\s*)*<meta name="generator" content="ta-raster"/i;

/** The start of an absolute path to a game file, on any system. */
const OLD_ROOT =
  /(?<![^\s"(])(\/|[a-z]:\\|\\\\)((?!\s\/|[:,] ).)*?[\\/](?=(units\w*|objects3d|scripts|(unit)?textures|palettes|features|weapon\w*|anims)[\\/])/gi;

export interface GalleryResult extends BatchResult {
  /** The keys of the unit, feature or weapon in lower case, with their values as text. */
  definition?: Record<string, string>;
  /** What the page shows for a file that no browser can. */
  preview?: Picture;
}

type Entry = Omit<GalleryResult, 'status' | 'preview'> & { status: 'ok' | 'error' };

interface Gallery {
  folder: string;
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

/** Both names are common on a web site, so the folder may hold files of the user's own. */
export function refuseForeignGallery(folder: string): void {
  const [manifest, page] = [manifestFile(folder), galleryPage(folder)].map(readIfPresent);
  const foreign =
    (manifest?.length && !entriesIn(manifest) && manifestFile(folder)) ||
    (page?.length && !OUR_PAGE.test(page.toString('utf8', 0, 1000)) && galleryPage(folder));
  if (foreign)
    throw fileError('io', foreign, '--gallery would overwrite this, which is not ours. Move it, or choose another -o.');
}

/** Undefined unless the manifest is ours. One without `generator` is known by its exact form. */
function entriesIn(manifest: Uint8Array | undefined): Entry[] | undefined {
  const { formatVersion, generator, results, ...others } = Object(jsonIn(manifest)) as Record<string, unknown>;
  const all: unknown[] = Array.isArray(results) ? results : [];
  const entries = all.filter(isEntry);
  if (generator === SOFTWARE) return entries;
  const isBare = formatVersion === 1 && generator === undefined && Object.keys(others).length === 0;
  if (!isBare || all.length === 0 || entries.length < all.length) return undefined;
  // It names files as they were typed, and its layers may have moved since.
  return entries.map((entry) => withPaths(entry, (text) => text.replace(OLD_ROOT, '')));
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

/** Neither file tells a picture that was written from one that was already there, so a second run changes nothing. */
export function writeGallery(gallery: Gallery, report: BatchReport): void {
  const { folder, looks, store } = gallery;
  const definitionOf = definitionReader(store);
  const keyOf = ({ kind, name, look }: Entry | BatchResult): string => JSON.stringify([kind, name, look]);
  const drawn = report.results
    .filter(({ removed }) => !removed)
    .map(
      ({ stack: _, replacedUnmarked: __, ...result }): Entry => ({
        ...result,
        status: result.status === 'error' ? 'error' : 'ok',
        definition: definitionOf(result),
      }),
    );
  const redrawn = new Set(drawn.map(keyOf));
  // What is left of an earlier entry's path may start like a relative root, and must not be cut again.
  const [shorten, shortenAbsolute] = [spellingsOf, absoluteSpellingsOf].map((spell) => pathShortener(gallery, spell));
  const spared = (entriesIn(readIfPresent(manifestFile(folder))) ?? [])
    .filter((entry) => gallery.spares(entry) && !redrawn.has(keyOf(entry)))
    .filter(({ status, file }) => status === 'error' || existsSync(join(folder, file)))
    .map((entry) =>
      withPaths({ ...entry, definition: soundDefinition(entry) ?? definitionOf(entry) }, shortenAbsolute),
    );
  const entries = [...spared, ...drawn.map((entry) => withPaths(entry, shorten))].sort(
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
      preview: entry.status === 'ok' ? previewOf(join(folder, entry.file), store) : undefined,
    }),
  );
  writeIfChanged(manifestFile(folder), jsonDocument({ generator: SOFTWARE, results: entries, warnings }));
  writeIfChanged(galleryPage(folder), gallery.html(cards, { warnings, findWeapon: weaponFinder(store) }));
}

/** A subject's looks come in a row, and share one reading. */
function definitionReader(store: AssetStore): (subject: SubjectName) => Entry['definition'] {
  let latest: (SubjectName & Pick<Entry, 'definition'>) | undefined;
  return ({ name, kind }) => {
    if (latest?.name !== name || latest.kind !== kind)
      latest = { name, kind, definition: Object.fromEntries(store.soundBlueprint({ name, kind })?.fields ?? []) };
    return latest.definition;
  };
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
  const all = [...report.warnings.filter(({ rule }) => rule !== 'not-pruned'), ...applyRules(store.warnings, rules)];
  const byMessage = new Map(all.map((warning) => [warning.message, warning]));
  return [...byMessage].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, warning]) => warning);
}

function previewOf(file: string, store: AssetStore): Picture | undefined {
  const bytes = /\.(pcx|gaf)$/i.test(file) ? readIfPresent(file) : undefined;
  return bytes && pictureIn(bytes, file, store.colors.palette);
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

/** A gallery gets published, so its texts give each path from its layer's root, and any other file by its name. */
function pathShortener(
  { folder, store, namedFiles }: Gallery,
  spell: (path: string) => string[],
): (text: string) => string {
  const roots = store.layers.map(({ form, name }) => (form === 'models' ? dirname(name) : name));
  const { homedir } = process.getBuiltinModule('node:os');
  const places = [...roots, folder, ...namedFiles, packagePath('.'), resolve('.'), homedir()];
  const paths = places
    .flatMap(spell)
    .map((path) => path.replace(/[\\/]+$/, ''))
    .filter((path) => path !== '' && path !== '.')
    .sort((a, b) => b.length - a.length)
    .map((path) => path.replace(/[^\w]/g, '\\$&'));
  const pattern = new RegExp(`(?<![^\\s"'(])(${paths.join('|')})(?:([\\\\/]+)|(?=[.,:;"')]*(?:\\s|$)))`, 'g');
  return (text) => text.replace(pattern, (_, path: string, slash?: string) => (slash ? '' : basename(path)));
}

const absoluteSpellingsOf = (path: string): string[] => [resolve(path), realPath(path)];
const spellingsOf = (path: string): string[] => [path, normalize(path), ...absoluteSpellingsOf(path)];
