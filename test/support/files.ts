import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

/** A path inside this checkout. */
export const projectPath = (...parts: string[]) => join(fileURLToPath(new URL('../..', import.meta.url)), ...parts);

export function writeFiles(folder: string, files: Record<string, Uint8Array | string>) {
  for (const [path, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), contents);
  }
}

/** A new folder holding the given files, removed when the running test ends. */
export function tempFolder(files: Record<string, Uint8Array | string> = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'ta-raster-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  writeFiles(folder, files);
  return folder;
}
