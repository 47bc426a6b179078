import { statSync } from 'node:fs';
import { dirname, extname } from 'node:path';
import { diffPicture } from '../../analysis/compare/diff-picture.js';
import { usageError } from '../../diagnostics/error.js';
import { rgbaOf } from '../../formats/picture.js';
import { withFile } from '../../host/io.js';
import { isFolder, isSamePlace, realPath } from '../../host/places.js';
import { sealedStill } from '../../output/formats.js';
import { diffFiles, diffFolders } from '../../tools/check/diff.js';
import { findCommonCauses, jsonOf, type Outcome } from '../../tools/check/outcome.js';
import { ReportBuilder } from '../../tools/check/report.js';
import { clearedReportFolder, type ReportFolder, refuseInside } from '../../tools/check/report-folder.js';
import { type Compared, fails } from '../../tools/check/result.js';
import { OutcomeText } from '../../tools/check/summary.js';
import { withoutAbsolutePaths } from '../../tools/published-paths.js';
import { type Command, type Invocation, STANDARD_OUTPUT } from '../command.js';
import { withProgress } from '../interrupt.js';
import { FILE_FLAGS } from '../keys.js';
import { reportPage, saveOutput } from '../saving.js';
import { exitStatus } from '../verdict.js';

export const command: Command = {
  summary: 'compare two PNGs, or two folders of them',
  arguments: { '<A>': 'the expected picture, or a folder of them', '<B>': 'the actual one, or a folder of them' },
  flags: {
    Comparison: ['maxPixels'],
    Output: [
      ['out', '-o, --out <path>', 'the diff picture of two files (.png, or -), or the report (.html, or a folder)'],
    ],
    Files: FILE_FLAGS,
    General: ['json'],
  },
  examples: ['diff before.png after.png -o diff.png', 'diff golden my-engine/pictures -o report'],
  run,
};

type Target = { form: 'picture' | 'page'; file: string } | { form: 'folder'; folder: ReportFolder };

async function run(invocation: Invocation): Promise<number> {
  const { args, options, terminal } = invocation;
  const [a, b] = args;
  const { maxPixels = 0, out } = options;
  const areFolders = areBothFolders(a, b);
  const target = out === undefined ? undefined : targetOf(invocation, out, areFolders);
  const diff = areFolders
    ? await withProgress(invocation, (control) => diffFolders(a, b, maxPixels, control))
    : diffFiles(a, b, maxPixels);
  const { results } = diff;
  const outcome = { title: `${b} against ${a}`, results, commonCauses: findCommonCauses(results), maxPixels };

  if (options.json) terminal.json(jsonOf(outcome));
  const text = new OutcomeText(terminal, outcome, options);
  text.verdict();
  text.close(target && (await write(invocation, target, diff, outcome)));
  return exitStatus(invocation, results.filter(fails).length);
}

function areBothFolders(a: string, b: string): boolean {
  const [first, second] = [a, b].map((path) => withFile('read', path, () => statSync(path).isDirectory()));
  if (first === second) return first;
  throw usageError(`${first ? a : b} is a folder and ${first ? b : a} is a file. Give two files or two folders.`);
}

function targetOf({ args, options, saving }: Invocation, out: string, areFolders: boolean): Target {
  const extension = isFolder(out) || /[\\/]$/.test(out) ? '' : extname(out).toLowerCase();
  if (out !== STANDARD_OUTPUT) refuseInside('-o', out, args);
  if (extension === '.html' || extension === '.htm') return { form: 'page', file: out };
  if (extension === '.png' || out === STANDARD_OUTPUT) {
    if (areFolders)
      throw usageError(`-o ${out} takes one picture, and two folders make a report. Give a folder or an .html file.`);
    if (out === STANDARD_OUTPUT && (options.json || process.stdout.isTTY))
      throw usageError(
        `-o - cannot ${options.json ? 'share standard output with --json' : 'go to a terminal'}. Give -o FILE.`,
      );
    return { form: 'picture', file: out };
  }
  if (!areFolders && extension !== '')
    throw usageError(`-o ${out} names no format that can be written. End it in .png or .html, or in / for a folder.`);
  // Clearing the folder could remove a picture of its earlier report that is now to be compared.
  const held = areFolders ? undefined : args.find((file) => isSamePlace(dirname(realPath(file)), out));
  if (held)
    throw usageError(`-o ${out} holds ${held}, which is being compared. Give another folder, or a .png or .html file.`);
  return { form: 'folder', folder: clearedReportFolder('-o', out, saving) };
}

/** Gives a sentence that says where it wrote. */
async function write(
  invocation: Invocation,
  target: Target,
  diff: Compared,
  outcome: Outcome,
): Promise<string | undefined> {
  if (target.form === 'picture') return writePicture(invocation, target.file, diff);
  const [expected, actual] = invocation.args;
  const folder = target.form === 'folder' ? target.folder : undefined;
  const builder = new ReportBuilder({ labels: { expected, actual }, folder });
  await withProgress(invocation, (control) => builder.gather(diff, control));
  const contents = await reportPage(builder.data(outcome), withoutAbsolutePaths(invocation.args));
  const page =
    target.form === 'folder'
      ? target.folder.addPage(contents)
      : (await saveOutput(invocation, { file: target.file, contents })) && target.file;
  return page ? `The report is ${page}` : undefined;
}

async function writePicture(
  invocation: Invocation,
  file: string,
  { results, evidenceOf }: Compared,
): Promise<string | undefined> {
  const { comparison } = evidenceOf(results[0]);
  if (!comparison) return undefined;
  // Its indices mean nothing in the game.
  const picture = diffPicture(comparison);
  const contents = sealedStill({ ...picture, format: 'rgba', pixels: rgbaOf(picture) });
  if (file === STANDARD_OUTPUT) return void process.stdout.write(contents);
  return (await saveOutput(invocation, { file, contents })) ? `The diff picture is ${file}` : undefined;
}
