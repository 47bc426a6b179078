import { KINDS } from '../../assets/subject.js';
import { printRemoved } from '../../batch/summary.js';
import { usageError } from '../../diagnostics/error.js';
import type { Finding } from '../../diagnostics/finding.js';
import { applyRules } from '../../diagnostics/finding.js';
import { printWarnings } from '../../diagnostics/printer.js';
import { counted, someOf } from '../../diagnostics/words.js';
import { Inputs } from '../../node/inputs.js';
import { checkApartFromGame } from '../../vendor/folder.js';
import { OWNERSHIP, type VendorReport, vendor } from '../../vendor/vendor.js';
import type { Command, Invocation } from '../command.js';
import { exitStatus } from '../command.js';
import { interruptible } from '../interrupt.js';
import { NAMES_HELP, namesToTake, SOURCE_HELP, withSource } from '../source.js';

const MOST_MISMATCHES_SHOWN = 10;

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
      ['kind', '--kind <kind>', `${KINDS.join(', ')} (default: without names, every kind)`],
      'allLayers',
      ['product', '--product <name>', "also what this unit needs, for a factory's pad"],
    ],
    General: ['json', 'strict'],
  },
  examples: [
    'vendor mymod --game totala -o mymod/base',
    'vendor retexture --game totala --all-layers --kind unit -o base',
  ],
  run,
};

function run(invocation: Invocation): Promise<number> {
  const { options, config, terminal } = invocation;
  const { out: folder, game = [], kind, allLayers } = options;
  const names = namesToTake(invocation);
  if (game.length === 0) throw usageError('Give the game to copy from: --game PATH.');
  if (folder === undefined || folder === '-') throw usageError('Give the folder for the copies: -o DIR.');
  checkApartFromGame(folder, game);
  const looks = [options, config.options, ...config.looks.values(), ...config.overrides.map(({ look }) => look)];
  const products = looks.flatMap(({ product }) => product ?? []);

  return withSource(invocation, async (source) => {
    const inputs = new Inputs(source.store, [], [config.file]).named;
    const report = await interruptible(() => vendor(source, { folder, names, kind, allLayers, products, inputs }));
    const { mismatches } = report;
    const warnings = applyRules([...report.warnings, ...unloadedWarning(report)], config.rules);
    if (options.json) terminal.json({ ...report, warnings });
    const warned = printWarnings(terminal, warnings);
    printRemoved(terminal, folder, [report]);
    terminal.say(summaryOf(report, folder));
    for (const mismatch of mismatches.slice(0, MOST_MISMATCHES_SHOWN)) terminal.error(mismatch);
    if (mismatches.length > 0) {
      const advice =
        'Take out of it any game file that vendor did not write, and fix what "ta-raster lint" finds damaged.';
      terminal.error(
        `${folder} does not stand in for the game for ${counted(mismatches.length, 'subject')}. ${advice}`,
      );
    } else {
      terminal.say(`Checked: each is the same with --game ${folder} as with the game.`);
    }
    terminal.note(OWNERSHIP);
    // Mods often define features that have no model, so only a subject that was asked for fails the run.
    return exitStatus(invocation, mismatches.length + (names.length > 0 ? report.unloaded.length : 0), warned);
  });
}

function unloadedWarning({ unloaded }: VendorReport): Finding[] {
  if (unloaded.length === 0) return [];
  const which = `${counted(unloaded.length, 'subject')} (${someOf(unloaded.map(({ name }) => name))})`;
  const message = `Nothing is copied for ${which} that cannot be loaded even with the game. ${unloaded[0].message}`;
  return [{ rule: 'not-vendored', severity: 'warning', message }];
}

function summaryOf({ subjects, files, written, removed }: VendorReport, folder: string): string {
  const kinds = KINDS.flatMap((kind) => {
    const count = subjects.filter((subject) => subject.kind === kind).length;
    return count > 0 ? counted(count, kind) : [];
  });
  const bytes = files.reduce((sum, file) => sum + file.bytes, 0);
  const size = bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
  const copied = files.filter(({ path }) => written.includes(path)).length;
  const changes = copied + removed.length > 0 ? `${copied} written, ${removed.length} removed` : 'up to date';
  return `${folder} has ${counted(files.length, 'file')} of the game (${size}; ${changes}) for ${kinds.join(', ') || 'no subject'}.`;
}
