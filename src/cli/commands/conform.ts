import { join } from 'node:path';
import { usageError } from '../../diagnostics/error.js';
import { option } from '../../diagnostics/option-names.js';
import { counted } from '../../diagnostics/words.js';
import { refuseOverwriting } from '../../host/inputs.js';
import { namesIn } from '../../host/io.js';
import { isFolder } from '../../host/places.js';
import { sealedText } from '../../output/seal.js';
import { clearedReportFolder, refuseInside } from '../../tools/check/report-folder.js';
import { baselineDraft, outcomesOf, readBaseline } from '../../tools/conform/baseline.js';
import { exportSuite } from '../../tools/conform/export.js';
import { jsonOf, junitXml, reportOf, summaryLines } from '../../tools/conform/reporters.js';
import { checkRuleNames, failsRun, scoreFolder, withAllowances } from '../../tools/conform/score.js';
import { RULES, Suite } from '../../tools/conform/suite.js';
import { withoutAbsolutePaths, withTexts } from '../../tools/published-paths.js';
import type { Command, Invocation } from '../command.js';
import { interruptible } from '../interrupt.js';
import { FILE_FLAGS } from '../keys.js';
import { checkFile, reportPage, saveOutput } from '../saving.js';
import { EXIT } from '../terminal.js';

export const command: Command = {
  summary: 'tell which drawing rules another renderer breaks',
  usage: '--export <dir> | --actual <dir>',
  arguments: {},
  flags: {
    Suite: [
      'export',
      ['actual', '--actual <dir>', "score this folder of your renderer's pictures, a PNG for each case"],
    ],
    Score: [
      'expectFail',
      ['baseline', '--baseline <file>', 'fail only on a case that is not right, and not as this file records it'],
      ['update', '--update', 'record in the baseline what each case gives now'],
      'report',
      'junit',
    ],
    Files: FILE_FLAGS,
    General: ['json', ['strict', '--strict', 'let disputed rules fail the run too']],
  },
  examples: [
    'conform --export suite',
    'conform --actual my-engine/pictures --report report',
    'conform --actual my-engine/pictures --baseline conform.json --update',
    'conform --actual my-engine/pictures --baseline conform.json --junit results.xml',
  ],
  run,
};

async function run(invocation: Invocation): Promise<number> {
  const { flags, options } = invocation;
  // The config file may have both, and then a flag says which is meant.
  const { export: folder, actual } = (flags.export ?? flags.actual) === undefined ? options : flags;
  if (actual !== undefined && folder === undefined) return score(invocation, actual);
  if (folder === undefined || actual !== undefined)
    throw usageError('Give either --export DIR, to write the suite, or --actual DIR, to score your pictures of it.');
  const stray = (['expectFail', 'baseline', 'update', 'report', 'junit'] as const).find((key) => flags[key]);
  if (stray) throw usageError(`${option(stray)} is for a score, so it goes with --actual, not --export.`);
  return writeSuite(invocation, folder);
}

async function writeSuite({ options, terminal, saving }: Invocation, folder: string): Promise<number> {
  const suite = new Suite();
  const changes = await interruptible(() => exportSuite(suite, folder, saving));
  if (options.json) terminal.json(changes);
  for (const file of changes.kept.map((path) => join(folder, path)))
    if (!saving.changes.some((change) => change.file === file))
      terminal.note(`Kept ${file}, which you changed. The suite no longer has it.`);
  const size = `${counted(suite.cases.length, 'case')} for ${counted(RULES.length, 'rule')}`;
  terminal.info(`${folder} has ${size}; ${counted(changes.written.length, 'file')} written. Start with its README.md.`);
  return EXIT.done;
}

async function score(invocation: Invocation, actual: string): Promise<number> {
  const { flags, options, terminal, config } = invocation;
  const { expectFail = [], report, junit, strict } = options;
  // The config file's baseline is lint's.
  const { baseline: file, update } = flags;
  checkRuleNames(expectFail);
  if (update && file === undefined) throw usageError('--update records a baseline. Name its file with --baseline.');
  if (junit !== undefined) refuseOutput('--junit', junit, actual, [config.file, file]);
  if (file !== undefined) refuseOutput('--baseline', file, actual, [config.file]);
  if (report !== undefined) refuseInside('--report', report, [actual]);
  const earlier = file === undefined || update ? undefined : readBaseline(file);
  const folder = report === undefined ? undefined : clearedReportFolder('--report', report, invocation.saving);

  const scored = scoreFolder(new Suite(), actual);
  const today = outcomesOf(scored);
  const rules = withAllowances(scored, { expectFail, strict, baseline: update ? today : earlier });
  const status = rules.some(failsRun) ? EXIT.failed : EXIT.done;
  const line = (text: string): void => {
    if (status !== EXIT.done || !options.quiet) terminal.result(text);
  };
  if (options.json) terminal.json(jsonOf(rules));
  summaryLines(rules).forEach(line);
  const mended = [...today].filter(([name, now]) => now === 'right' && earlier && earlier.get(name) !== now).length;
  if (mended > 0) line(`The baseline does not yet hold you to ${counted(mended, 'right case')}. Add --update.`);
  if (status !== EXIT.done && file === undefined)
    terminal.info('To accept this score and fail only on what gets worse, add --baseline conform.json --update.');
  if (update && file !== undefined && (await saveOutput(invocation, baselineDraft(file, today))))
    line(`${file} records ${counted(today.size, 'case')}.`);
  const published = withoutAbsolutePaths([actual]);
  if (junit !== undefined) {
    const xml = junitXml(withTexts(rules, published));
    await saveOutput(invocation, { file: junit, contents: sealedText(xml) });
  }
  if (folder) {
    const contents = await reportPage(reportOf(rules, actual), published);
    const page = await interruptible(() => folder.addPage(contents), true);
    if (page) line(`The report is ${page}`);
  }
  return status;
}

function refuseOutput(flag: string, file: string, actual: string, others: (string | undefined)[]): void {
  checkFile(flag, file);
  const pictures = isFolder(actual) ? namesIn(actual).filter((name) => /\.png$/i.test(name)) : [];
  refuseOverwriting(
    [file],
    [...pictures.map((name) => join(actual, name)), ...others.filter((other) => other !== undefined)],
  );
}
