import { basename, extname } from 'node:path';
import { fileError } from '../diagnostics/error.js';
import { SOFTWARE } from '../formats/png.js';
import { jsonIn, readIfPresent, writeIfChanged } from './write-whole.js';

export function atlasPath(picturePath: string): string {
  return `${picturePath.slice(0, picturePath.length - extname(picturePath).length)}.json`;
}

/** Writes a sheet's atlas beside its picture, unless it is there already. Says whether it wrote. */
export function saveAtlas(picturePath: string, atlas: (imageName: string) => string): boolean {
  const file = atlasPath(picturePath);
  const existing = readIfPresent(file);
  if (existing?.length && !ourMeta(existing)) {
    const problem = "the sheet's atlas would overwrite this, which is no atlas of ta-raster's.";
    throw fileError('io', file, `${problem} Move it, or write elsewhere.`);
  }
  return writeIfChanged(file, atlas(basename(picturePath)));
}

/** Whether an atlas that we wrote for this picture lies beside it. */
export function hasAtlas(picturePath: string): boolean {
  return ourMeta(readIfPresent(atlasPath(picturePath)))?.image === basename(picturePath);
}

function ourMeta(bytes: Uint8Array | undefined): { image?: unknown } | undefined {
  const meta = (jsonIn(bytes) as { meta?: { app?: unknown; image?: unknown } } | undefined)?.meta;
  return meta?.app === SOFTWARE ? meta : undefined;
}
