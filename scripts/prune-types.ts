// tsc declares every module that the library runs. The package needs only those that its public types lead to.
import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';

const TYPES = resolve('dist/types');

const needed = new Set(['index.d.ts', 'vitest.d.ts'].map((name) => join(TYPES, name)));
for (const file of needed) {
  for (const [, path] of readFileSync(file, 'utf8').matchAll(/['"](\.\.?\/[^'"]+)\.js['"]/g)) {
    needed.add(resolve(dirname(file), `${path}.d.ts`));
  }
}

function prune(path: string): void {
  if (![...needed].some((file) => file === path || file.startsWith(path + sep))) rmSync(path, { recursive: true });
  else if (statSync(path).isDirectory()) for (const name of readdirSync(path)) prune(join(path, name));
}

prune(TYPES);
