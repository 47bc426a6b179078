// The `import` command's work: a glTF file becomes files in a mod's folder, which are then checked.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { inOrder, lintSubject } from '../../analysis/lint/lint.js';
import { nameKey } from '../../assets/names.js';
import type { AssetStore } from '../../assets/store.js';
import type { AssetOptions } from '../../assets/subject.js';
import { attempt, TaRasterError, usageError } from '../../diagnostics/error.js';
import { type Finding, findingOf } from '../../diagnostics/finding.js';
import { fileStem } from '../../host/file-names.js';
import { importFile, modelNameOf } from '../../host/gltf.js';
import { isFolder, isSamePlace, isWithin } from '../../host/places.js';
import { entryAt, namesIn } from '../../host/read.js';
import { openStore } from '../../host/store.js';
import { writeWhole } from '../../host/write.js';
import { bindPieces } from '../../script/pieces.js';

export interface ImportRequest {
  mod: string;
  name: string | undefined;
  scale: number | undefined;
  force: boolean;
  assets: AssetOptions;
}

export interface ImportReport {
  name: string;
  files: string[];
  pieces: number;
  faces: number;
  newTextures: number;
  /** What was changed or left out, and what lint says of the result. */
  findings: Finding[];
}

/** A unit file's `ObjectName` is cut to this. */
const LONGEST_NAME = 31;

/** Writes nothing unless it may write all. */
export function importInto(file: string, { mod, scale, force, assets, ...request }: ImportRequest): ImportReport {
  const name = request.name === undefined ? modelNameOf(file) : nameKey(request.name).replace(/\.3do$/, '');
  if (name.length > LONGEST_NAME || !/^[ -~]+$/.test(name) || fileStem(name) !== name) {
    const rule = `up to ${LONGEST_NAME} ASCII characters that a file's name can have`;
    throw usageError(`The game cannot load a model named ${JSON.stringify(name)}. Give --name, with ${rule}.`);
  }
  if (existsSync(mod) && !isFolder(mod)) throw usageError(`-o ${mod} is a file. Name the mod's folder.`);

  const { files, model, newTextures, findings, inputs } = withStore(
    existsSync(mod) ? mod : new Map(),
    assets,
    (game) => {
      const imported = importFile(file, game, { name, scale });
      const problem =
        "no layer has a palette, so its colours and textures are not the game's. Give the game with --game.";
      const isStandIn = game.palette.origin === 'stand-in';
      const ofPalette = isStandIn ? [findingOf('stand-in-palette', file, problem)] : game.palette.warnings;
      return { ...imported, findings: [...ofPalette, ...imported.findings] };
    },
  );
  const targets = [...files].map(([path, bytes]) => ({ path: path.split('/').reduce(inAnyCase, mod), bytes }));
  const taken = targets.map(({ path }) => path).filter(entryAt);
  if (taken.length > 0 && !force) {
    const [is, it] = taken.length > 1 ? ['exist', 'them'] : ['exists', 'it'];
    throw usageError(`${taken.join(' and ')} ${is}. Add --force to replace ${it}, or give another --name.`);
  }
  for (const { path } of targets) {
    // A mod may be someone else's, and its links may lead anywhere.
    if (
      !isWithin(path, mod) ||
      (entryAt(path) && !existsSync(path)) ||
      inputs.some((input) => isSamePlace(input, path))
    ) {
      throw usageError(
        `${path} is a link that leads out of ${mod}, or an input of this run. Remove it, or write elsewhere.`,
      );
    }
  }
  for (const { path, bytes } of targets) writeWhole(path, bytes);

  return {
    name,
    files: targets.map(({ path }) => path).reverse(),
    pieces: model.pieces.length,
    faces: model.totalPrimitives,
    newTextures,
    findings: inOrder([...findings, ...withStore(mod, assets, (store) => lint(store, name))]),
  };
}

function withStore<T>(
  source: Parameters<typeof openStore>[0],
  options: AssetOptions,
  work: (store: AssetStore) => T,
): T {
  const store = openStore(source, options);
  try {
    return work(store);
  } finally {
    store.close();
  }
}

/** The game ignores letter case, so `Objects3D/TANK.3DO` is the very file that we are about to write. */
function inAnyCase(folder: string, name: string): string {
  const names = isFolder(folder) ? namesIn(folder) : [];
  return join(folder, names.find((each) => nameKey(each) === name) ?? name);
}

/** The model, and whether the scripts of the units that use it still find their pieces. */
function lint(store: AssetStore, name: string): Finding[] {
  const ofScripts = store.list({ kind: 'unit', allLayers: true }).flatMap((unit) => {
    const loaded = attempt(() => {
      const { model } = store.blueprint({ name: unit, kind: 'unit' });
      return nameKey(model) === `objects3d/${name}.3do` ? store.load(unit, { kind: 'unit' }) : undefined;
    });
    return loaded instanceof TaRasterError || !loaded?.script ? [] : bindPieces(loaded.mesh, loaded.script).findings;
  });
  return [...lintSubject(store, { name, kind: 'model' }), ...ofScripts];
}
