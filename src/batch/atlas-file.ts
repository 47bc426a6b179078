import { basename, extname } from 'node:path';
import { fileError } from '../problems/error.js';
import { readIfPresent, writeIfChanged } from './write-whole.js';

export function atlasPath(picturePath: string): string {
  return `${picturePath.slice(0, picturePath.length - extname(picturePath).length)}.json`;
}

/** Writes a sheet's atlas beside its picture, unless it is there already. Says whether it wrote. */
export function saveAtlas(picturePath: string, atlas: (imageName: string) => string): boolean {
  const file = atlasPath(picturePath);
  const existing = readJson(file);
  if (existing && !existing.frames)
    throw fileError(
      'io',
      file,
      "the sheet's atlas would overwrite this, which is no atlas. Move it, or write elsewhere.",
    );
  return writeIfChanged(file, atlas(basename(picturePath)));
}

export function hasAtlas(picturePath: string): boolean {
  return readJson(atlasPath(picturePath))?.meta?.image === basename(picturePath);
}

/** Undefined for a file that is absent or damaged. */
function readJson(file: string): { frames?: unknown; meta?: { image?: unknown } } | undefined {
  const text = readIfPresent(file)?.toString();
  try {
    return text && JSON.parse(text);
  } catch {
    return undefined;
  }
}
