// The `import` command's work: a glTF file becomes files in a mod's folder, which are then checked.

import { existsSync } from 'node:fs';
import { inOrder, lintSubject } from '../../analysis/lint/lint.js';
import { listingOf } from '../../analysis/lint/script.js';
import { nameKey } from '../../assets/names.js';
import type { AssetOptions } from '../../assets/source.js';
import type { AssetStore } from '../../assets/store.js';
import { orNothing, usageError } from '../../diagnostics/error.js';
import { type Finding, findingOf } from '../../diagnostics/finding.js';
import { someOf } from '../../diagnostics/words.js';
import { sameBytes } from '../../formats/bytes.js';
import type { Script } from '../../formats/cob.js';
import { importGltf } from '../../gltf/import.js';
import { fileStem } from '../../host/file-names.js';
import { modelNameOf, readGltfFile } from '../../host/gltf.js';
import { refuseOverwriting } from '../../host/inputs.js';
import { inAnyCase } from '../../host/io.js';
import { checkFolder } from '../../host/places.js';
import { type Saving, saveInRun } from '../../host/save.js';
import { withStore } from '../../host/store.js';
import type { Mesh } from '../../model/mesh.js';
import { sealedAtEnd } from '../../output/seal.js';
import { bindPieces } from '../../script/pieces.js';
import type { Acceptance } from '../baseline.js';
import { refuseStandIns } from '../stand-ins.js';

export interface ImportRequest {
  mod: string;
  name: string | undefined;
  scale: number | undefined;
  saving: Saving;
  acceptance: Acceptance;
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
export async function importInto(
  file: string,
  { mod, scale = 1, saving, acceptance, assets, ...request }: ImportRequest,
): Promise<ImportReport> {
  const name = request.name === undefined ? modelNameOf(file) : nameKey(request.name).replace(/\.3do$/, '');
  if (name.length > LONGEST_NAME || !/^[ -~]+$/.test(name) || fileStem(name) !== name) {
    const rule = `up to ${LONGEST_NAME} ASCII characters that a file's name can have`;
    throw usageError(`The game cannot load a model named ${JSON.stringify(name)}. Give --name, with ${rule}.`);
  }
  checkFolder('-o', mod);

  const { scene, inputs } = await readGltfFile(file);
  const { files, model, newTextures, findings } = withStore(existsSync(mod) ? mod : new Map(), assets, (game) => {
    refuseStandIns(game, [], acceptance);
    const imported = importGltf(scene, { name, scale, game });
    const problem =
      "no layer has a palette, so its colours and textures are not the game's. Give the game with --game.";
    const isStandIn = game.palette.origin === 'stand-in';
    const ofPalette = isStandIn ? [findingOf('stand-in-palette', file, problem)] : game.palette.warnings;
    return { ...imported, findings: [...ofPalette, ...imported.findings] };
  });
  const drafts = [...files].map(([path, bytes]) => ({
    file: path.split('/').reduce(inAnyCase, mod),
    contents: sealedAtEnd(bytes),
    showsSame: (existing: Uint8Array) => sameBytes(existing, bytes),
    root: mod,
  }));
  refuseOverwriting(
    drafts.map((draft) => draft.file),
    [...inputs],
  );
  const isWritten = saveInRun(saving, ...drafts);

  return {
    name,
    files: isWritten ? drafts.map((draft) => draft.file).reverse() : [],
    pieces: model.pieces.length,
    faces: model.totalPrimitives,
    newTextures,
    findings: inOrder([...findings, ...(isWritten ? withStore(mod, assets, (store) => lint(store, name)) : [])]),
  };
}

/** The model, and whether the scripts of the units that use it still find their pieces. */
function lint(store: AssetStore, name: string): Finding[] {
  const ofScripts = store.list({ kind: 'unit', allLayers: true }).flatMap((unit) => {
    const usesIt = nameKey(store.soundBlueprint({ name: unit, kind: 'unit' })?.model ?? '') === `objects3d/${name}.3do`;
    const loaded = usesIt ? orNothing(() => store.load(unit, { kind: 'unit' })) : undefined;
    return loaded?.script ? scriptFindings(loaded.mesh, loaded.script) : [];
  });
  return [...lintSubject(store, { name, kind: 'model' }), ...ofScripts];
}

/** Hiding a piece does not hide its children, and some programs put each object's faces in a child. */
function scriptFindings(mesh: Mesh, script: Script): Finding[] {
  const { slots, findings } = bindPieces(mesh, script);
  const named = new Set(slots.slice(0, script.pieceNames.length));
  const hollow = [...listingOf(script).hiddenSlots].flatMap((slot) => {
    const piece = mesh.pieces[slots[slot]];
    if (!piece || piece.faces.length > 0) return [];
    const shown = mesh.pieces.filter(
      ({ parent, faces }, at) => parent === slots[slot] && faces.length > 0 && !named.has(at),
    );
    if (shown.length === 0) return [];
    const problem = `it hides ${piece.name}, which has no faces, so ${someOf(shown.map(({ name }) => name))} will still show.`;
    return findingOf('import-loss', script.file, `${problem} Give those faces to ${piece.name} itself.`);
  });
  return [...findings, ...hollow];
}
