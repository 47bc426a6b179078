import { join } from 'node:path';
import type { BatchResult } from '../batch/result.js';
import { readIfPresent, writeIfChanged } from '../batch/write-whole.js';
import { fileError } from '../problems/error.js';
import { jsonDocument } from './terminal.js';

export const galleryPage = (folder: string): string => join(folder, 'index.html');
const manifestFile = (folder: string): string => join(folder, 'manifest.json');

/** Both names are common on a web site, so the folder may hold files of the user's own. */
export function refuseForeignGallery(folder: string): void {
  const manifest = readIfPresent(manifestFile(folder));
  if (manifest?.includes('"formatVersion"')) return;
  const page = readIfPresent(galleryPage(folder));
  const foreign = manifest?.length
    ? manifestFile(folder)
    : page?.length && !page.includes('ta-raster') && galleryPage(folder);
  if (foreign)
    throw fileError('io', foreign, '--gallery would overwrite this, which is not ours. Move it, or choose another -o.');
}

/** Neither file tells a picture that was written from one that was already there, so a second run changes nothing. */
export async function writeGallery(folder: string, all: BatchResult[], title: string): Promise<void> {
  const { galleryHtml } = await import('../web/gallery.js');
  const results = all
    .filter(({ status }) => status !== 'removed')
    .map(
      ({ stack: _, ...result }): BatchResult => (result.status === 'error' ? result : { ...result, status: 'same' }),
    );
  const listed = results.map((result) => ({ ...result, status: result.status === 'error' ? 'error' : 'ok' }));
  writeIfChanged(manifestFile(folder), jsonDocument({ results: listed }));
  writeIfChanged(galleryPage(folder), galleryHtml(results, title));
}
