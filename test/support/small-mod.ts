import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { write3do } from '../../scripts/writers/3do.js';
import { writeCob } from '../../scripts/writers/cob.js';
import { tempFolder } from './files.js';

/** A square seen from above, `half` pixels each way from the origin, and wound both ways. */
export function plate(half: number, fill: { color: number } | { texture: string } = { color: 100 }) {
  const vertices = [
    [-half, 2, -half],
    [half, 2, -half],
    [half, 2, half],
    [-half, 2, half],
  ] as const;
  const faces = [
    { corners: [0, 1, 2, 3], ...fill },
    { corners: [3, 2, 1, 0], ...fill },
  ];
  return write3do({ name: 'deck', vertices, faces });
}

export const unitFile = (name: string, model = name) =>
  `[UNITINFO]{ UnitName=${name}; Objectname=${model}; Name=The ${name}; Description=Flat; Side=ARM; BMcode=1; ZBuffer=1; }`;

export const PALETTE = Uint8Array.from(
  { length: 1024 },
  (_, at) => [at >> 2, (at * 5) >> 2, 255 - (at >> 2), 0][at % 4],
);

/** A working folder whose `mod/` has a palette and, for each name, a unit with a model of its own size. */
export function smallMod(names = ['ant', 'bee', 'cat'], more: Record<string, Uint8Array | string> = {}) {
  const units = names.flatMap((name, at) => [
    [`mod/units/${name}.fbi`, unitFile(name)],
    [`mod/scripts/${name}.cob`, writeCob({ functions: { Create: [] } })],
    [`mod/objects3d/${name}.3do`, plate(4 + (at % 40) * 2)],
  ]);
  return tempFolder({ 'mod/palettes/palette.pal': PALETTE, ...Object.fromEntries(units), ...more });
}

/** The files under a folder, with forward slashes, sorted. */
export function filesIn(...parts: string[]) {
  return readdirSync(join(...parts), { recursive: true, encoding: 'utf8' })
    .filter((path) => statSync(join(...parts, path)).isFile())
    .map((path) => path.replaceAll(sep, '/'))
    .sort();
}

export const contentsOf = (...parts: string[]) =>
  Object.fromEntries(filesIn(...parts).map((path) => [path, readFileSync(join(...parts, path), 'base64')]));

/** What changes when a file is written again, even with the same bytes. */
export const stampsOf = (...parts: string[]) =>
  filesIn(...parts).map((path) => {
    const { ino, mtimeMs } = statSync(join(...parts, path));
    return { path, ino, mtimeMs };
  });

/** An environment in which some code runs before the command line does. */
export const preloading = (code: string) => ({
  NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(code)}`,
});
