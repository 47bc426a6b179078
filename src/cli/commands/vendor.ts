import { KINDS } from '../../assets/kinds.js';
import { usageError } from '../../diagnostics/error.js';
import { applyRules } from '../../diagnostics/finding.js';
import { printWarnings } from '../../diagnostics/printer.js';
import { Inputs } from '../../host/inputs.js';
import type { FullLook } from '../../look/look.js';
import { printSkipped } from '../../tools/skipped.js';
import { checkApartFromGame } from '../../tools/vendor/folder.js';
import { printVendored, unloadedWarning } from '../../tools/vendor/summary.js';
import { vendor } from '../../tools/vendor/vendor.js';
import { type Command, type Invocation, STANDARD_OUTPUT } from '../command.js';
import { interruptible } from '../interrupt.js';
import { FILE_FLAGS } from '../keys.js';
import { onlyLook } from '../looks.js';
import { NAMES_HELP, namesToTake, SOURCE_HELP, withSource } from '../source.js';
import { acceptanceOf, exitStatus } from '../verdict.js';

export const command: Command = {
  summary: "copy just the base game's files that a mod's pictures need, for CI",
  usage: '<source> [name...] --game <path> -o <dir>',
  arguments: { '[source]': SOURCE_HELP, '[name...]': NAMES_HELP },
  flags: {
    Output: [['out', '-o, --out <dir>', 'the folder for the copies, to give as --game where there is no game']],
    Source: [
      ['game', '--game <path>', 'the game to copy from; repeatable, and the earlier wins'],
      'palette',
      'engine',
      'allowMissing',
      ['kind', '--kind <kind>', `${KINDS.join(', ')} (default: without names, the first four and menu)`],
      'allLayers',
      ['effects', '--effects', 'also what effects and the minimap need'],
      ['product', '--product <name>', "also what this unit needs, for a factory's pad"],
    ],
    Files: FILE_FLAGS,
    General: ['json', 'strict'],
  },
  examples: [
    'vendor mymod --game totala -o mymod/base',
    'vendor retexture --game totala --all-layers --kind unit -o base',
  ],
  run,
};

function run(invocation: Invocation): Promise<number> {
  const { options, config, terminal, saving } = invocation;
  const { out: folder, game = [], allLayers } = options;
  const names = namesToTake(invocation);
  if (game.length === 0) throw usageError('Give the game to copy from: --game PATH.');
  if (folder === undefined || folder === STANDARD_OUTPUT) throw usageError('Give the folder for the copies: -o DIR.');
  checkApartFromGame(folder, game);
  const looks = [options, config.options, ...config.looks.values(), ...config.overrides.map(({ look }) => look)];
  const products = looks.flatMap(({ product }) => product ?? []);
  const ofLooks = [...config.looks.values()].map(({ kind }) => invocation.flags.kind ?? kind ?? options.kind);
  const kinds = ofLooks.length > 0 ? ofLooks : [options.kind];
  const { drawFor } = onlyLook(invocation);

  return withSource(invocation, async (source) => {
    const inputs = new Inputs(source.store, [], [config.file]).named;
    const request = {
      folder,
      names,
      kinds,
      allLayers,
      products,
      looks: borrowingLooks(looks),
      drawFor,
      inputs,
      saving,
      acceptance: acceptanceOf(invocation),
    };
    const report = await interruptible(() => vendor(source, request));
    const warnings = applyRules([...report.warnings, ...unloadedWarning(report)], config.rules);
    if (options.json) terminal.json({ ...report, warnings });
    printWarnings(terminal, warnings);
    const skipped = printSkipped(terminal, report.skipped);
    if (!saving.dryRun) printVendored(terminal, report, folder);
    // Mods often define features that have no model, so only a subject that was asked for fails the run.
    return exitStatus(
      invocation,
      skipped + report.damaged.length + report.mismatches.length + (names.length > 0 ? report.unloaded.length : 0),
      warnings,
    );
  });
}

/** Options from several parts of a config file can meet in one look, so each that borrows is taken on its own. */
function borrowingLooks(looks: readonly (FullLook & { format?: string })[]): FullLook[] {
  const isShowcase = looks.some(({ view = 'game', format }) => view !== 'game' || format === 'gaf');
  const hasEffects = looks.some(({ effects, minimap, action }) => effects || minimap || action === 'die');
  const withEffects = (['fire', 'die'] as const).map((action) => ({ effects: true, action }));
  return [...(isShowcase ? [{ view: 'showcase' as const }] : []), ...(hasEffects ? withEffects : [])];
}
