import { createRequire } from 'node:module';
import type { AssetStore } from '../../src/assets/store.js';
import type { ModelSubject } from '../../src/assets/subject.js';
import { exportGltf } from '../../src/gltf/export.js';
import { importGltf } from '../../src/gltf/import.js';
import { readScene } from '../../src/gltf/read/read.js';
import { openStore } from '../../src/host/store.js';
import { render } from '../../src/library.js';
import type { Look } from '../../src/look/look.js';
import { projectPath } from '../support/files.js';

export const SAMPLE = projectPath('sample');

export function glbOf(subject: ModelSubject, team = 0) {
  return exportGltf(subject, { team, script: true, format: 'glb' }).bytes;
}

export async function imported(bytes: Uint8Array, game: AssetStore, name = 'thing', scale = 1) {
  const locate = () => () => new Uint8Array();
  return importGltf(await readScene({ name: `${name}.glb`, bytes, locate }), { name, scale, game });
}

export async function validatorErrors(bytes: Uint8Array) {
  const { issues } = await createRequire(import.meta.url)('gltf-validator').validateBytes(bytes, { maxIssues: 0 });
  return issues.messages.filter(({ severity }: { severity: number }) => severity === 0);
}

/** Each model of the top layer, as every unit that uses it, or else bare. */
export function subjectsOf(store: AssetStore) {
  const units = store.list({ kind: 'unit' }).map((name) => ({ name, kind: 'unit' as const }));
  return store.list({ kind: 'model' }).map((model) => {
    const users = units.filter((unit) => store.blueprint(unit).model.toLowerCase() === `objects3d/${model}.3do`);
    return { model, users: users.length > 0 ? users : [{ name: model, kind: 'model' as const }] };
  });
}

const STILLS: Look[] = [false, true].flatMap((structure) => [180, 40, 295].map((heading) => ({ structure, heading })));
const SCRIPTED: Look[] = [
  { action: 'move', tick: 40, heading: 120 },
  { action: 'fire', tick: 48, heading: 200, team: 3 },
  { action: 'build', tick: 60, shadow: true },
];

/** The looks in which the two subjects' exact pictures differ. */
export function differences(before: ModelSubject, after: ModelSubject) {
  const keyOf = (subject: ModelSubject, look: Look) => {
    const { width, hotspot, pixels } = render(subject, look);
    return `${width} ${hotspot?.x} ${hotspot?.y} ${Buffer.from(pixels).toString('base64')}`;
  };
  const looks = before.script ? [...STILLS, ...SCRIPTED] : STILLS;
  return looks.filter((look) => keyOf(before, look) !== keyOf(after, look)).map((look) => JSON.stringify(look));
}

/** Imports each model's file over the layers that it came from, and tells how its users' pictures changed. */
export async function changesAfterImport(layers: string[], glbs: ReadonlyMap<string, Uint8Array>) {
  const before = openStore(layers[0], { game: layers.slice(1) });
  const results = await Promise.all([...glbs].map(([model, bytes]) => imported(bytes, before, model)));
  const files = new Map(results.flatMap((result) => [...result.files]));
  const after = openStore(files, { game: layers, engine: before.engine });
  const changes = subjectsOf(before).flatMap(({ model, users }) =>
    (glbs.has(model) ? users : []).flatMap(({ name, kind }) => {
      const [old, now] = [before, after].map((store) => store.load(name, { kind }));
      if (now.file !== `source/objects3d/${model}.3do`) return `${name} is not drawn from the import`;
      return differences(old, now).map((look) => `${name} ${look}`);
    }),
  );
  const losses = results.flatMap(({ findings }) => findings.filter(({ rule }) => rule === 'import-loss'));
  const baked = [...files.keys()].filter((path) => path.startsWith('textures/'));
  for (const store of [before, after]) store.close();
  return [...changes, ...losses.map(({ message }) => message), ...baked];
}

/** The file of each model, or of those that are wanted. */
export function exportAll(layers: string[], wanted?: string[]) {
  const store = openStore(layers[0], { game: layers.slice(1) });
  const glbs = new Map<string, Uint8Array>();
  for (const { model, users } of subjectsOf(store)) {
    const [{ name, kind }] = users;
    if (wanted?.includes(model) ?? true) glbs.set(model, glbOf(store.load(name, { kind }), glbs.size % 10));
  }
  store.close();
  return glbs;
}
