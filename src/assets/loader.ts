import { attempt, fileError, TaRasterError } from '../diagnostics/error.js';
import { type Finding, findingFrom, findingOf, type Report } from '../diagnostics/finding.js';
import { checkLimit } from '../diagnostics/limits.js';
import { option } from '../diagnostics/option-names.js';
import type { CoreRuleName } from '../diagnostics/rules.js';
import { suggester } from '../diagnostics/suggestions.js';
import { type Model, read3do } from '../formats/3do.js';
import { readCob, type Script } from '../formats/cob.js';
import { readGaf } from '../formats/gaf.js';
import { foldCase, NOT_ASCII } from '../formats/text.js';
import { TRANSPARENT } from '../model/colors.js';
import type { Engine } from '../model/engines.js';
import { buildMesh } from '../model/mesh.js';
import type { Sprite } from '../model/traits.js';
import type { Anims } from './anims.js';
import { type Blueprint, type CatalogContext, findModel, modelName } from './catalog.js';
import type { GameFile, GameFiles } from './game-files.js';
import { habitatOf, MOVEMENT_CLASSES, readMovementClasses } from './habitat.js';
import type { ModelKind } from './kinds.js';
import { emptyFileAdvice, indexFindings, textureFindings } from './mesh-findings.js';
import { stemOf, withoutExtension } from './names.js';
import type { Palette, Palettes } from './palettes.js';
import type { ModelSubject } from './subject.js';
import type { TextureMatch, Textures } from './textures.js';
import { isUnsupported, unsupportedError } from './unsupported.js';

export interface LoaderContext extends CatalogContext {
  engine: Engine;
  textures: Textures;
  anims: Anims;
  palettes: Palettes;
}

/** A unit's script, or why it stands in its rest pose. */
interface LoadedScript {
  file?: GameFile;
  script?: Script;
  findings: Finding[];
}

export const EFFECTS = 'anims/fx.gaf';
const NO_SCRIPT: LoadedScript = { findings: [] };
const REST_POSE = 'It is drawn in its rest pose';

/** Reads what a blueprint names. It keeps nothing of a subject. */
export class Loader {
  /** A sentence to append that offers near names of models; empty when there are none. */
  readonly suggestModel = suggester(() =>
    this.context.files.list('objects3d', '3do').map(({ path }) => modelName(path)),
  );
  private classes: ReturnType<typeof readMovementClasses> | undefined;
  private shadow: { sprite: Sprite | undefined } | undefined;

  constructor(private readonly context: LoaderContext) {}

  load(name: string, kind: ModelKind, blueprint: Blueprint): ModelSubject {
    const { files, textures, engine } = this.context;
    const { definition, title, description, side, traits, projectile } = blueprint;
    const modelFile = this.modelFile(blueprint.model, definition, blueprint.warnings);
    const model = read3do(modelFile.read(), modelFile.shown);
    const palette = this.paletteOf(side, modelFile, model);
    const match = (texture: string): TextureMatch => textures.match(texture, palette.colors);
    const mesh = buildMesh(model, (texture) => match(texture).texture, engine);
    const script = blueprint.script && definition ? this.script(blueprint.script, definition) : NO_SCRIPT;

    const classes = blueprint.fields.has('movementclass') ? files.find(MOVEMENT_CLASSES) : undefined;
    const own = [definition, modelFile, script.file, projectile && files.find(EFFECTS), classes];
    const sources = [...own, ...model.textures.map((each) => match(each).file), ...palette.sources];
    return {
      name,
      kind,
      title,
      description,
      side,
      definition: blueprint.fields,
      habitat: habitatOf(blueprint, traits, () => this.movementClasses()),
      traits,
      model,
      mesh,
      colors: palette.colors,
      script: script.script,
      projectile: projectile && { ...projectile, shadow: this.projectileShadow() },
      file: modelFile.shown,
      definitionFile: definition?.shown,
      scriptFile: script.file?.shown,
      sources: [...new Set(sources)].filter((file) => file !== undefined),
      warnings: [
        ...palette.warnings,
        ...blueprint.warnings,
        ...indexFindings(model, mesh, modelFile.shown),
        ...textureFindings(model, mesh, modelFile.shown, match, (each) => this.textureAdvice(each)),
        ...script.findings,
      ],
    };
  }

  /**
   * The file at a model's game path. Throws, naming the definition, if there is none that can be a 3DO. `faults` are
   * the definition's, one of which may be the cause. `owner` is the feature that uses the model.
   */
  modelFile(path: string, definition: GameFile | undefined, faults: readonly Finding[] = [], owner?: string): GameFile {
    const file = findModel(this.context.files, path);
    if (file && isUnsupported(file.path)) throw unsupportedError(file.shown);
    if (isUnsupported(path)) throw fileError('unsupported', `${definition?.shown}`, unsupportedError(path).message);
    if (file && !file.isMask) return file;
    const problem = file
      ? `the model ${path} is masked by the empty file ${file.shown}. Remove that file to use the one beneath.`
      : `the model ${path} is not found.${this.causeOfLoss(path, faults) ?? this.suggestModel(modelName(path), owner) + this.absenceAdvice()}`;
    throw fileError('not-found', definition?.shown ?? file?.shown ?? path, problem);
  }

  /** The script at a game path, for the unit of this definition. */
  script(path: string, definition: GameFile): LoadedScript {
    const { files, rules } = this.context;
    const { severity, consequence } = rules.withoutScript;
    const without = (rule: CoreRuleName, problem: string): LoadedScript => ({
      findings: [findingOf(rule, definition.shown, problem, { severity })],
    });

    const file = files.find(path);
    const lua = `${withoutExtension(path)}.lua`;
    if (path === lua || (!file && rules.readsLua && files.find(lua))) {
      return without('unsupported-file', `Lua scripts such as ${lua} are not read, only .cob. ${REST_POSE}.`);
    }
    if (!file) {
      const problem = `the script ${path} is not found. ${consequence}. ${REST_POSE}.${this.absenceAdvice()}`;
      return without('missing-script', problem);
    }
    const script = attempt(() => readCob(file.read(), file.shown));
    if (!(script instanceof TaRasterError)) return { file, script, findings: [] };
    return { file, findings: [findingFrom(script, 'damaged-script', `${consequence}. ${REST_POSE}.`, severity)] };
  }

  /** What in the text of a definition, or in the names of an archive, may have spoilt a model's path. */
  private causeOfLoss(path: string, faults: readonly Finding[]): string | undefined {
    const lost = faults.find(({ keys }) => keys?.includes('objectname') || keys?.includes('unitname'));
    const fault = lost ?? faults.find(({ rule }) => rule === 'text-syntax');
    if (fault) return ` The cause may be on ${fault.problem}`;
    return this.misreadAdvice(path, faults);
  }

  private misreadAdvice(name: string, faults: readonly Finding[] = []): string | undefined {
    if (!NOT_ASCII.test(name)) return undefined;
    const misread = [...faults, ...this.context.log.findings].find(({ rule }) => rule === 'text-encoding');
    return misread && ` The cause may be in ${misread.message}`;
  }

  private paletteOf(side: string, modelFile: GameFile, model: Model): Palette {
    const { palettes, textures } = this.context;
    return palettes.forSide(() => [
      side,
      stemOf(modelFile.path),
      ...model.textures.flatMap((name) => textures.holders(name).slice(0, 1)).map(({ path }) => stemOf(path)),
    ]);
  }

  /** The keys of each class, by its name in lower case. */
  movementClasses(): ReturnType<typeof readMovementClasses> {
    const { files, rules, log } = this.context;
    this.classes ??= readMovementClasses(files, rules, log.report);
    return this.classes;
  }

  private projectileShadow(): Sprite | undefined {
    const { files, log } = this.context;
    this.shadow ??= { sprite: readProjectileShadow(files, log.report) };
    return this.shadow.sprite;
  }

  private textureAdvice(name: string): string {
    const { textures, files, engine } = this.context;
    const picture = engine === 'ta' && files.find(`textures/${name}.png`);
    if (picture) return ` Only ${option('engine', 'kingdoms')} reads ${picture.shown}; for TA, put it in a GAF.`;
    const empty = textures.emptyFiles(name).map(({ shown }) => shown);
    if (empty.length > 0) return textures.suggest(foldCase(name)) + emptyFileAdvice(empty);
    return this.misreadAdvice(name) ?? textures.suggest(foldCase(name)) + this.absenceAdvice(true);
  }

  private absenceAdvice(mayBeInBaseGame = this.context.rules.buildsOnBaseGame): string {
    if (this.context.palettes.inLayers || !mayBeInBaseGame) return ' Add it, or correct the name.';
    return ` No layer has a palette, so the base game seems to be missing: give it with ${option('game')}.`;
  }
}

/** The sprite that every projectile casts: frame 0 of the entry `shadow`. */
function readProjectileShadow(files: GameFiles, report: Report): Sprite | undefined {
  return files.readOptional(EFFECTS, report, (bytes, file) => {
    const entry = readGaf(bytes, file, report).find(({ name }) => foldCase(name) === 'shadow');
    const first = entry?.frames().at(0);
    if (!first) return undefined;
    const { width, height, originX, originY, key } = first;
    // The picture grows to hold the shadow, and so to span the way to a stray origin.
    checkLimit('textureSide', Math.max(width + Math.abs(originX), height + Math.abs(originY)), file);
    const pixels = first.pixels.map((pixel) => (pixel === key ? TRANSPARENT : pixel));
    return { width, height, originX, originY, pixels };
  });
}
