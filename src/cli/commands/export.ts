import { extname, join } from 'node:path';
import { hasModel, MODEL_KINDS } from '../../assets/kinds.js';
import { asModel } from '../../assets/subject.js';
import { TaRasterError, usageError } from '../../diagnostics/error.js';
import { applyRules, type Finding } from '../../diagnostics/finding.js';
import { printWarnings } from '../../diagnostics/printer.js';
import { tracked } from '../../diagnostics/progress.js';
import { counted } from '../../diagnostics/words.js';
import { exportGltf } from '../../gltf/export.js';
import { fileStem } from '../../host/file-names.js';
import { isGltfName } from '../../host/gltf.js';
import { isFolder } from '../../host/places.js';
import { fillSeal } from '../../output/seal.js';
import { printSkipped, skippedFiles } from '../../tools/skipped.js';
import { damageIn, damageText, refuseStandIns } from '../../tools/stand-ins.js';
import { type Command, type Invocation, STANDARD_OUTPUT } from '../command.js';
import { FILE_FLAGS } from '../keys.js';
import { inputsFor, saveOutput } from '../saving.js';
import { NAMES_HELP, namesToTake, SOURCE_HELP, withSource } from '../source.js';
import { acceptanceOf, exitStatus } from '../verdict.js';

export const command: Command = {
  summary: 'save models as glTF, with their textures and animations, for Blender',
  usage: '<source> [name...]',
  arguments: { '[source]': SOURCE_HELP, '[name...]': NAMES_HELP },
  flags: {
    Output: [['out', '-o, --out <path>', 'a .glb or .gltf file, or a folder for several (default <name>.glb)']],
    Source: [
      'game',
      'palette',
      'engine',
      'allowMissing',
      ['kind', '--kind <kind>', `${MODEL_KINDS.join(', ')} (default: units, or models if there are none)`],
      'allLayers',
    ],
    Look: [
      ['team', '--team <n>', 'the player colour of the textures, 0..9 (default 0)'],
      ['script', '--no-script', 'the animations, and the hiding of pieces'],
    ],
    Files: FILE_FLAGS,
    General: ['strict'],
  },
  examples: ['export totala armcom -o armcom.glb', 'export mymod "arm*" --game totala --team 1 -o models'],
  run,
};

function run(invocation: Invocation): Promise<number> {
  const { options, config, terminal } = invocation;
  const { kind, allLayers, team = 0, script = true } = options;
  if (team === 'none') throw usageError('--team none is only for the showcase view. Give export a colour, 0 to 9.');

  return withSource(invocation, async ({ store }) => {
    const names = namesToTake(invocation);
    const { subjects } = store.select(names, { kind, allLayers });
    const acceptance = acceptanceOf(invocation);
    const skipped = skippedFiles(store, { names, allLayers }, acceptance);
    const flat = subjects.find((subject) => !hasModel(subject.kind));
    if (flat)
      throw usageError(
        `${flat.name} is a ${flat.kind}, which has no model to export. Name a unit, feature, weapon or model.`,
      );
    const files = filesFor(
      options.out,
      subjects.map(({ name }) => name),
    );
    inputsFor(invocation, store).refuse(files);
    refuseStandIns(store, subjects, acceptance);
    let damaged = 0;
    const results: { name: string; warnings: Finding[] }[] = [];
    for (const [at, { name, kind }] of tracked('subjects', [...subjects.entries()])) {
      try {
        const subject = asModel(store.load(name, { kind }), 'export');
        const format = extname(files[at]).toLowerCase() === '.gltf' ? 'gltf' : 'glb';
        const { bytes, animations, warnings } = exportGltf(subject, { team, script, format });
        const [damage] = damageIn(store, warnings, acceptance);
        if (damage) {
          damaged++;
          terminal.error(`${name}: ${damageText(damage)}`);
        }
        results.push({ name, warnings: applyRules(warnings, config.rules) });
        const draft = { file: files[at], contents: fillSeal(bytes), veto: damage && ('damaged' as const) };
        if (!(await saveOutput(invocation, draft))) continue;
        const moves = animations.length > 0 ? `, with the animations ${animations.join(', ')}` : '';
        terminal.info(`Wrote ${files[at]}: ${kind} ${name}, ${counted(subject.model.pieces.length, 'piece')}${moves}.`);
      } catch (error) {
        if (subjects.length === 1 || !(error instanceof TaRasterError)) throw error;
        terminal.error(error.message);
      }
    }
    const general = applyRules(store.warnings, config.rules);
    printWarnings(terminal, general, results);
    const failures = subjects.length - results.length + damaged + printSkipped(terminal, skipped);
    return exitStatus(invocation, failures, [...general, ...results.flatMap(({ warnings }) => warnings)]);
  });
}

function filesFor(out: string | undefined, names: readonly string[]): string[] {
  if (out === STANDARD_OUTPUT) throw usageError('export does not write to standard output. Give -o FILE.glb.');
  const isOne = names.length === 1;
  if (out !== undefined && isGltfName(out) && !isFolder(out)) {
    if (isOne) return [out];
    throw usageError(`-o ${out} is one file, but there are ${names.length} subjects. Name one, or give a folder.`);
  }
  if (out === undefined && !isOne)
    throw usageError(`There are ${names.length} subjects. Name one, or give a folder: -o DIR.`);
  if (out !== undefined && isOne && extname(out) !== '' && !/[\\/]$/.test(out) && !isFolder(out)) {
    throw usageError(`-o ${out} names no format that can be written. End it in .glb or .gltf, or in / for a folder.`);
  }
  return names.map((name) => join(out ?? '', `${fileStem(name)}.glb`));
}
