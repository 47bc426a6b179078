import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';

/** Every file of a game folder, by its path in the game. */
export function filesOf(folder: string): Record<string, Uint8Array> {
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((path) =>
    statSync(join(folder, path)).isFile(),
  );
  return Object.fromEntries(paths.sort().map((path) => [path.replaceAll(sep, '/'), readFileSync(join(folder, path))]));
}

/** Makes new units from a game's own, each with a unit file, a model and a script of its own. */
export function unitCloner(files: Record<string, Uint8Array>): (serial: number) => Record<string, Uint8Array | string> {
  const byPath = new Map(Object.entries(files).map(([path, bytes]) => [path.toLowerCase(), bytes]));
  const originals = [...byPath]
    .filter(([path]) => /^units\/.*\.fbi$/.test(path))
    .map(([, bytes]) => Buffer.from(bytes).toString('latin1'));
  const field = (text: string, key: string): string =>
    new RegExp(`\\b${key}\\s*=\\s*([^;]*)`, 'i').exec(text)?.[1] ?? '';

  return (serial) => {
    const text = originals[serial % originals.length];
    const name = `clone${serial}`;
    return {
      [`units/${name}.fbi`]: text.replace(/\b(UnitName|ObjectName)\s*=[^;]*/gi, `$1=${name}`),
      [`objects3d/${name}.3do`]: byPath.get(`objects3d/${field(text, 'ObjectName')}.3do`.toLowerCase()) ?? '',
      [`scripts/${name}.cob`]: byPath.get(`scripts/${field(text, 'UnitName')}.cob`.toLowerCase()) ?? '',
    };
  };
}
