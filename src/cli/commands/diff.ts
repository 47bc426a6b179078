import { statSync } from 'node:fs';
import { dirname, extname } from 'node:path';
import { diffPicture } from '../../analysis/compare/diff-picture.js';
import { usageError } from '../../diagnostics/error.js';
import { encodePng } from '../../formats/png.js';
import { withFile } from '../../host/io.js';
import { isFolder, isSamePlace, realPath } from '../../host/places.js';
import { type Diff, diffFiles, diffFolders } from '../../tools/check/diff.js';
import { findCommonCauses, jsonOf, type Outcome } from '../../tools/check/outcome.js';
import { ReportBuilder } from '../../tools/check/report.js';
import { clearedReportFolder, type ReportFolder, refuseInside } from '../../tools/check/report-folder.js';
import { fails } from '../../tools/check/result.js';
import { OutcomeText } from '../../tools/check/summary.js';
import { type Command, exitStatus, type Invocation, STANDARD_OUTPUT } from '../command.js';
import { withProgress, writeOutput } from '../interrupt.js';

export const command: Command = {
  summary: 'compare two PNGs, or two folders of them',
  arguments: { '<A>': 'the expected picture, or a folder of them', '<B>': 'the actual one, or a folder of them' },
  flags: {
    Comparison: ['maxPixels'],
    Output: [
      ['out', '-o, --out <path>', 'the diff picture of two files (.png, or -), or the report (.html, or a folder)'],
    ],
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
  const text = new OutcomeText(terminal, outcome, {
    quiet: options.quiet,
    outputIsTaken: options.json || out === STANDARD_OUTPUT,
  });
  text.commonCauses();
  text.results();
  text.totals();
  text.close(target && (await write(invocation, target, diff, outcome)));
  return exitStatus(invocation, results.filter(fails).length, 0);
}

function areBothFolders(a: string, b: string): boolean {
  const [first, second] = [a, b].map((path) => withFile('read', path, () => statSync(path).isDirectory()));
  if (first === second) return first;
  throw usageError(`${first ? a : b} is a folder and ${first ? b : a} is a file. Give two files or two folders.`);
}

function targetOf({ args, options }: Invocation, out: string, areFolders: boolean): Target {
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
  return { form: 'folder', folder: clearedReportFolder('-o', out) };
}

/** Gives a sentence that says where it wrote. */
async function write(
  invocation: Invocation,
  target: Target,
  diff: Diff,
  outcome: Outcome,
): Promise<string | undefined> {
  if (target.form === 'picture') return writePicture(target.file, diff);
  const [expected, actual] = invocation.args;
  const folder = target.form === 'folder' ? target.folder : undefined;
  const builder = new ReportBuilder({ labels: { expected, actual }, folder });
  await withProgress(invocation, (control) => builder.gather(diff.results, diff.evidenceOf, control));
  const page = (await import('../../web/report/html.js')).reportHtml(builder.data(outcome));
  if (target.form === 'folder') return `The report is ${target.folder.add('index', 'html', page)}`;
  await writeOutput(target.file, page);
  return `The report is ${target.file}`;
}

async function writePicture(file: string, { results, evidenceOf }: Diff): Promise<string | undefined> {
  const { comparison } = evidenceOf(results[0]);
  if (!comparison) return undefined;
  const bytes = encodePng(diffPicture(comparison));
  if (file === STANDARD_OUTPUT) {
    process.stdout.write(bytes);
    return undefined;
  }
  await writeOutput(file, bytes);
  return `The diff picture is ${file}`;
}
