// Draws units' buttons and puts them into GAF files, in memory. The explorer's page bundles this, so it uses nothing of Node.

import { type ButtonPlace, ButtonPlaces } from '../../assets/button-places.js';
import { stemOf } from '../../assets/names.js';
import type { SubjectName } from '../../assets/select.js';
import type { AssetStore } from '../../assets/store.js';
import type { Subject } from '../../assets/subject.js';
import { joinEntries, type StoredEntry } from '../../formats/gaf-entries.js';
import { foldCase } from '../../formats/text.js';
import { fileStem } from '../../host/file-names.js';
import type { FullLook } from '../../look/look.js';
import { groupBy } from '../../model/group-by.js';
import { type Format, formatOf } from '../../output/formats.js';
import { type Output, renderOutput } from '../../output/output.js';
import { sealedAtEnd } from '../../output/seal.js';

/** A unit's button for one place, as a GAF with that one entry. */
export interface DrawnButton {
  unit: string;
  path: string;
  gaf: Uint8Array;
  /** If it is drawn from a damaged file, it replaces no art. */
  isDamaged?: boolean;
}

export const isUnitButton = ({ kind }: SubjectName, format: Format): boolean => kind === 'unit' && format === 'gaf';

export const isOwnFile = (unit: string, path: string): boolean => path === `anims/${unit}${formatOf('gaf').ending}`;

const indexes = new WeakMap<AssetStore, ButtonPlaces>();

/** The files from which the game takes a unit's button. All menus are read to tell, once. */
export function placesOf(store: AssetStore, unit: string): ButtonPlace[] {
  const index = indexes.get(store) ?? new ButtonPlaces(store);
  indexes.set(store, index);
  return index.of(unit);
}

/** Each size is drawn once. The output is that of the first place. */
export function drawButtons(
  subject: Subject,
  look: FullLook,
  owner: SubjectName,
  places: readonly ButtonPlace[],
): Output & { buttons: DrawnButton[] } {
  const drawn = [...groupBy(places, ({ size = '' }) => size)].map(([size, alike]) => {
    const output = renderOutput(subject, size ? { ...look, size } : look, 'gaf', owner);
    const gaf = output.bytes;
    return { output, buttons: alike.map(({ path }) => ({ unit: owner.name, path, gaf })) };
  });
  return { ...drawn[0].output, buttons: drawn.flatMap(({ buttons }) => buttons) };
}

/** A shared file keeps the spelling of the layer's, so that it can be copied over that. */
export function fileNameOf({ files }: AssetStore, { unit, path }: Pick<DrawnButton, 'unit' | 'path'>): string {
  if (isOwnFile(unit, path)) return fileStem(unit) + formatOf('gaf').ending;
  const spelt = (files.find(path)?.spelling ?? path).replace(/.*\//, '');
  return /^[\w-]+\.gaf$/i.test(spelt) && fileStem(spelt.toLowerCase()) === spelt.toLowerCase()
    ? spelt
    : `${fileStem(stemOf(path))}.gaf`;
}

/** What the seal says of a file that holds more than one unit's button. A copy's other entries are all from a layer's file. */
const SHARED = 'buttons';
export const COPY = 'buttons/copy';

export const named = (entries: readonly StoredEntry[], name: string): StoredEntry | undefined =>
  entries.find((entry) => foldCase(entry.name) === foldCase(name));

/** In the place and the spelling of the entry that the game would find, or else at the end. */
export function put(entries: StoredEntry[], entry: StoredEntry): void {
  const old = named(entries, entry.name);
  if (old) entries[entries.indexOf(old)] = { ...entry, name: old.name };
  else entries.push(entry);
}

/** The file with these entries, of which `first` is the first that was drawn. */
export function sealedButtons(
  entries: StoredEntry[],
  first: Pick<DrawnButton, 'unit' | 'path'>,
  isCopy: boolean,
): Uint8Array {
  const isOwn = entries.length === 1 && isOwnFile(first.unit, first.path);
  return sealedAtEnd(joinEntries(entries), isOwn ? `unit/${first.unit}` : isCopy ? COPY : SHARED);
}
