import { MATCH_LOOK_KEYS, type MatchLook, matchScreenshot } from '../../analysis/match/match.js';
import { OVERLAY_LEGEND, SURVEY_LEGEND, surveyOverlay } from '../../analysis/match/overlays.js';
import { surveyScreenshot } from '../../analysis/match/survey.js';
import { MODEL_KINDS } from '../../assets/kinds.js';
import { asModel } from '../../assets/subject.js';
import { usageError } from '../../diagnostics/error.js';
import { applyRules } from '../../diagnostics/finding.js';
import { printWarnings } from '../../diagnostics/printer.js';
import { angleText, counted, someOf } from '../../diagnostics/words.js';
import type { Point } from '../../formats/picture.js';
import { fileStem } from '../../host/file-names.js';
import type { OpenSource } from '../../host/jobs.js';
import { readScreenshot } from '../../host/read-picture.js';
import { sealedStill } from '../../output/formats.js';
import { keysIn } from '../../tools/batch/subjects.js';
import type { Command, Invocation } from '../command.js';
import { renderCommand } from '../command-lines.js';
import { FILE_FLAGS, pick } from '../keys.js';
import { singleLook } from '../looks.js';
import { adviceOn, findJson, findsText, matchText } from '../match-text.js';
import { inputsFor, saveOutput } from '../saving.js';
import { onlySubject, SOURCE_HELP, sourceAndNames, withSource } from '../source.js';
import { exitStatus } from '../verdict.js';

export const command: Command = {
  summary: 'find what a screenshot of the game shows, and how each subject stands',
  usage: '<source> [names...] --screenshot <file> [--near <X,Y>]',
  arguments: {
    '[source]': SOURCE_HELP,
    '[names...]': 'names or globs to search for (default: all, of every layer); with --near, one',
  },
  flags: {
    Search: [
      'screenshot',
      ['near', '--near <X,Y>', "about where one subject's origin is (default: search the whole screenshot)"],
      'radius',
      'ignore',
      ['heading', '--heading <angle>', 'try only this heading (default: search them all)'],
    ],
    Output: [['out', '-o, --out <file>', 'a PNG that marks the unequal pixels on what was found'], 'json'],
    Source: [
      'game',
      'palette',
      'engine',
      ['kind', '--kind <kind>', `${MODEL_KINDS.join(', ')} (default: all but weapons)`],
    ],
    Look: MATCH_LOOK_KEYS.filter((key) => key !== 'heading'),
    Files: FILE_FLAGS,
    General: ['strict'],
  },
  examples: [
    'match mymod --game totala --screenshot shot.pcx -o found.png',
    'match totala armcv --screenshot shot.pcx --near 412,230 --team 1 -o overlay.png',
    'match totala armsolar --screenshot shot.png --near 96,80 --radius 24 --ignore 70,100,122,106',
  ],
  run,
};

function run(invocation: Invocation): Promise<number> {
  const { flags, options } = invocation;
  const { screenshot: file, near, out, kind } = options;
  if (file === undefined) throw usageError('Give the screenshot to search: --screenshot FILE.');
  if (near === undefined && flags.radius !== undefined)
    throw usageError('--radius limits the search around a point. Add --near X,Y, or drop it to search everywhere.');
  if (out !== undefined && !/\.png$/i.test(out))
    throw usageError(`-o ${out}: the overlay is a PNG file. End it in .png.`);

  return withSource(invocation, (source) => {
    // A point in the config file is for one subject, so it does not stand in the way of a search for all.
    const meansOne = (): boolean =>
      flags.near !== undefined ||
      sourceAndNames(invocation).names.length > 0 ||
      source.store.list({ kind }).length === 1;
    return near && meansOne() ? matchOne(invocation, source, file, near) : matchAll(invocation, source, file);
  });
}

async function matchOne(invocation: Invocation, source: OpenSource, file: string, near: Point): Promise<number> {
  const { flags, options, config, terminal } = invocation;
  const { radius, ignore, out } = options;
  const { store } = source;
  const { name, kind } = onlySubject(invocation, source);
  // The config file's heading is how the mod's pictures face, which says nothing of a screenshot.
  const configured = singleLook(invocation, name, keysIn(store, { name, kind }));
  const look: MatchLook = { ...pick(configured, MATCH_LOOK_KEYS), heading: flags.heading };
  if (out !== undefined) inputsFor(invocation, store, [{ look }], file).refuse([out]);
  const screenshot = readScreenshot(file);
  const subject = asModel(store.load(name, { kind }), 'match');
  const match = matchScreenshot(subject, look, { screenshot, file, near, radius, ignore });
  const { hotspot, drawn, equal, hidden, faults } = match;
  const heading = angleText(match.heading);
  const render = renderCommand(invocation, store, {
    name,
    kind,
    look: { ...look, heading },
    file: `${fileStem(name)}.png`,
  });
  const warnings = applyRules([...store.warnings, ...match.warnings, ...screenshot.warnings, ...faults], config.rules);

  const isSaved =
    out !== undefined && (await saveOutput(invocation, { file: out, contents: sealedStill(match.overlay()) }));
  if (options.json)
    terminal.json({ name, kind, heading, hotspot, drawn, equal, hidden, unequal: match.unequal(), render, warnings });
  else terminal.data(`${kind} ${name}: ${matchText(match)}\nTo draw it: ${render}`);
  printWarnings(terminal, warnings);
  if (equal < drawn && faults.length === 0) terminal.note(adviceOn(match));
  if (isSaved) terminal.info(`Wrote ${out}: ${OVERLAY_LEGEND}.`);
  return exitStatus(invocation, drawn - equal, warnings);
}

async function matchAll(invocation: Invocation, { store }: OpenSource, file: string): Promise<number> {
  const { flags, options, config, terminal } = invocation;
  const { ignore, kind, out } = options;
  // What is typed is known of the screenshot. The config file's look is not, and would hide the other teams and poses.
  const look: MatchLook = pick(flags, MATCH_LOOK_KEYS);
  if (out !== undefined) inputsFor(invocation, store, [{ look }], file).refuse([out]);
  const screenshot = readScreenshot(file);
  const { names } = sourceAndNames(invocation);
  const { found, searched, skipped, faults } = surveyScreenshot(store, { screenshot, file, ignore, names, kind, look });
  const warnings = applyRules([...store.warnings, ...screenshot.warnings, ...faults], config.rules);

  const isSaved =
    out !== undefined &&
    (await saveOutput(invocation, { file: out, contents: sealedStill(surveyOverlay(screenshot, found)) }));
  if (options.json) terminal.json({ found: found.map(findJson), searched, skipped, warnings });
  else if (found.length > 0) terminal.data(findsText(found));
  printWarnings(terminal, warnings);
  terminal.info(`Found ${found.length || 'nothing'} in ${file}, having searched for ${counted(searched, 'subject')}.`);
  if (skipped.length > 0)
    terminal.note(`Left out, for errors that --json gives: ${someOf(skipped.map(({ name }) => name))}.`);
  if (found.length === 0 && faults.length === 0)
    terminal.note(
      'Check that the source is the mod that was running. If its graphics options were off, add --no-shading and --no-antialias.',
    );
  if (isSaved) terminal.info(`Wrote ${out}: ${SURVEY_LEGEND}.`);
  return exitStatus(invocation, Number(found.length === 0), warnings);
}
