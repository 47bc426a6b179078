import { join } from 'node:path';
import { usageError } from '../../diagnostics/error.js';
import { counted } from '../../diagnostics/words.js';
import { isFolder, isSamePlace } from '../../host/places.js';
import { namesIn } from '../../host/read.js';
import { sealedText } from '../../output/seal.js';
import { clearedReportFolder, refuseInside } from '../../tools/check/report-folder.js';
import { exportSuite } from '../../tools/conform/export.js';
import { isMissing, jsonOf, junitXml, reportOf, summaryLines } from '../../tools/conform/reporters.js';
import { checkRuleNames, isUnexpected, scoreFolder } from '../../tools/conform/score.js';
import { RULES, Suite } from '../../tools/conform/suite.js';
import { withoutAbsolutePaths, withTexts } from '../../tools/published-paths.js';
import { type Command, exitStatus, type Invocation, STANDARD_OUTPUT } from '../command.js';
import { interruptible } from '../interrupt.js';
import { FILE_FLAGS } from '../keys.js';
import { saveOutput } from '../saving.js';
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
    Score: ['expectFail', 'report', 'junit'],
    Files: FILE_FLAGS,
    General: ['json', ['strict', '--strict', 'exit with status 1 if a picture is absent']],
  },
  examples: [
    'conform --export suite',
    'conform --actual my-engine/pictures --report report',
    'conform --actual my-engine/pictures --expect-fail key-wrap --junit results.xml',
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
  const stray = flags.expectFail ? '--expect-fail' : flags.report ? '--report' : flags.junit && '--junit';
  if (stray) throw usageError(`${stray} is for a score, so it goes with --actual, not --export.`);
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
  const { options, terminal, config } = invocation;
  const { expectFail = [], report, junit, strict = false } = options;
  checkRuleNames(expectFail);
  if (junit !== undefined) refuseJunit(junit, actual, config.file);
  if (report !== undefined) refuseInside('--report', report, [actual]);
  const folder = report === undefined ? undefined : clearedReportFolder('--report', report, invocation.saving);

  const rules = scoreFolder(new Suite(), actual, expectFail);
  const status = exitStatus(invocation, rules.filter(isUnexpected).length, rules.filter(isMissing).length);
  const line = (text: string): void => {
    if (status !== EXIT.done || !options.quiet) terminal.result(text);
  };
  if (options.json) terminal.json(jsonOf(rules));
  summaryLines(rules).forEach(line);
  const published = withoutAbsolutePaths([actual]);
  if (junit !== undefined) {
    const xml = junitXml(withTexts(rules, published), strict);
    await saveOutput(invocation, { file: junit, contents: sealedText(xml) });
  }
  if (folder) {
    const { reportHtml } = await import('../../web/report/html.js');
    const html = reportHtml(withTexts(reportOf(rules, actual), published));
    const page = await interruptible(() => folder.addPage(sealedText(html)));
    if (page) line(`The report is ${page}`);
  }
  return status;
}

function refuseJunit(junit: string, actual: string, config: string | undefined): void {
  if (junit === STANDARD_OUTPUT || isFolder(junit))
    throw usageError(`--junit needs the name of a file, such as results.xml; got ${junit}.`);
  const pictures = isFolder(actual) ? namesIn(actual).filter((name) => /\.png$/i.test(name)) : [];
  const inputs = [...pictures.map((name) => join(actual, name)), ...(config === undefined ? [] : [config])];
  if (inputs.some((input) => isSamePlace(input, junit)))
    throw usageError(`--junit ${junit} would overwrite an input of this run. Write elsewhere.`);
}
