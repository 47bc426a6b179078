import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, normalize, resolve, sep } from 'node:path';
import type { Layer } from '../assets/layers.js';
import { KINDS } from '../assets/subject.js';
import { fileError } from '../diagnostics/error.js';
import { jsonDocument } from '../diagnostics/printer.js';
import { SOFTWARE } from '../formats/png.js';
import { packagePath } from '../node/package.js';
import { realPath } from '../node/places.js';
import { jsonIn, readIfPresent, writeIfChanged } from '../node/write.js';
import type { BatchResult } from './batch.js';
import type { Plan } from './plan.js';

export const galleryPage = (folder: string): string => join(folder, 'index.html');
const manifestFile = (folder: string): string => join(folder, 'manifest.json');

/** The tag counts only where `pageHtml` puts it, and not where a page quotes it. A formatter may have been over it. */
const OUR_PAGE =
  /^\s*<!doctype html>\s*<html[^>]*>\s*<head>\s*(<meta[^>]*>\s*)*<meta name="generator" content="ta-raster"/i;

/** The start of an absolute path to a game file, on any system. */
const OLD_ROOT =
  /(?<![^\s"(])(\/|[a-z]:\\|\\\\)((?!\s\/|[:,] ).)*?[\\/](?=(units\w*|objects3d|scripts|(unit)?textures|palettes|features|weapon\w*|anims)[\\/])/gi;

type Entry = Omit<BatchResult, 'status'> & { status: 'ok' | 'error' };

interface Gallery {
  folder: string;
  /** Makes the page. */
  html(cards: BatchResult[]): string;
  /** In the order in which they are shown. */
  looks: (string | null)[];
  layers: readonly Layer[];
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
  const kinds = new Set(plan.jobs.map(({ kind }) => kind));
  return {
    looks: drawnLooks.length === looks.length ? drawnLooks : looks,
    spares: ({ kind, look }) => hasNames || (looks.includes(look) && !(kinds.has(kind) && drawnLooks.includes(look))),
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
export function writeGallery(gallery: Gallery, results: BatchResult[]): void {
  const { folder, looks } = gallery;
  const keyOf = ({ kind, name, look }: Entry | BatchResult): string => JSON.stringify([kind, name, look]);
  const drawn = results
    .filter(({ removed }) => !removed)
    .map(
      ({ stack: _, replacedUnmarked: __, ...result }): Entry => ({
        ...result,
        status: result.status === 'error' ? 'error' : 'ok',
      }),
    );
  const redrawn = new Set(drawn.map(keyOf));
  // What is left of an earlier entry's path may start like a relative root, and must not be cut again.
  const [shorten, shortenAbsolute] = [spellingsOf, absoluteSpellingsOf].map((spell) => pathShortener(gallery, spell));
  const spared = (entriesIn(readIfPresent(manifestFile(folder))) ?? [])
    .filter((entry) => gallery.spares(entry) && !redrawn.has(keyOf(entry)))
    .filter(({ status, file }) => status === 'error' || existsSync(join(folder, file)))
    .map((entry) => withPaths(entry, shortenAbsolute));
  const entries = [...spared, ...drawn.map((entry) => withPaths(entry, shorten))].sort(
    (a, b) =>
      Number(a.name > b.name) - Number(a.name < b.name) ||
      KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind) ||
      looks.indexOf(a.look) - looks.indexOf(b.look),
  );
  const cards = entries.map((entry): BatchResult => ({ ...entry, status: entry.status === 'ok' ? 'same' : 'error' }));
  writeIfChanged(manifestFile(folder), jsonDocument({ generator: SOFTWARE, results: entries }));
  writeIfChanged(galleryPage(folder), gallery.html(cards));
}

function withPaths(entry: Entry, change: (text: string) => string): Entry {
  const warnings = entry.warnings.map((warning) => ({
    ...warning,
    message: change(warning.message),
    file: warning.file && change(warning.file).replaceAll(sep, '/'),
  }));
  return { ...entry, warnings, message: entry.message && change(entry.message) };
}

/** A gallery gets published, so its texts give each path from its layer's root, and any other file by its name. */
function pathShortener(
  { folder, layers, namedFiles }: Gallery,
  spell: (path: string) => string[],
): (text: string) => string {
  const roots = layers.map(({ form, name }) => (form === 'models' ? dirname(name) : name));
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
